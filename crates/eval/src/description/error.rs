//! What is wrong with an experiment, and where.

use std::error::Error;
use std::fmt;
use std::path::{Path, PathBuf};

/// What a constructor in the [`Registry`](crate::Registry) may fail with. `?` turns any error or text into it.
pub type BuildError = Box<dyn Error + Send + Sync>;

/// A fault in an experiment or in a file that it names.
#[derive(Debug)]
pub struct ExperimentError {
    file: Option<PathBuf>,
    line: Option<usize>,
    /// In place of a line, for an experiment that was given as values: a key such as `learners[1]`.
    key: Option<String>,
    /// The part of the experiment that was being built, such as ``learner `hedge` ``.
    part: Option<String>,
    cause: BuildError,
}

impl ExperimentError {
    /// Places `cause`, unless it is already an error with a place.
    pub(crate) fn new(file: Option<&Path>, line: Option<usize>, cause: impl Into<BuildError>) -> Self {
        match cause.into().downcast::<Self>() {
            Ok(placed) => *placed,
            Err(cause) => Self { file: file.map(Path::to_path_buf), line, key: None, part: None, cause },
        }
    }

    /// Places `cause` at a key, unless it is already an error with a place.
    pub(crate) fn at_key(key: Option<String>, cause: impl Into<BuildError>) -> Self {
        match cause.into().downcast::<Self>() {
            Ok(placed) => *placed,
            Err(cause) => Self { file: None, line: None, key, part: None, cause },
        }
    }

    /// Says which part of the experiment the fault is in, outside any part already named.
    pub(crate) fn in_part(self, outer: String) -> Self {
        let part = self.part.as_ref().map_or(outer.clone(), |inner| format!("{outer}, {inner}"));
        Self { part: Some(part), ..self }
    }

    /// The line of the experiment, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The fault without its place. It can be downcast to the error of the layer that found it.
    pub fn fault(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.cause
    }

    /// The same error with no line or key, for an experiment whose user gave it in other words.
    pub fn without_place(self) -> Self {
        Self { line: None, key: None, ..self }
    }
}

impl fmt::Display for ExperimentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(formatter, "{}: ", file.display())?,
            (None, Some(line)) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        for part in self.key.iter().chain(&self.part) {
            write!(formatter, "{part}: ")?;
        }
        self.cause.fmt(formatter)
    }
}

impl Error for ExperimentError {}
