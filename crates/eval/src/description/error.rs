//! What is wrong with an experiment, and where.

use std::error::Error;
use std::path::Path;

use sidelong_algorithms::PlayError;

use crate::{BuildError, GameError};

/// A fault in an experiment, in a file that it names, or in one of its runs.
#[derive(Debug, thiserror::Error)]
#[error("{}{}{cause}", lead(.place), lead(.parts))]
pub struct ExperimentError {
    line: Option<usize>,
    /// The file and the line or, for an experiment that was given as values, a key such as `learners[1]`.
    place: Vec<String>,
    /// The part of the experiment that was being built or played, such as ``learner `hedge` ``, from the outside in.
    parts: Vec<String>,
    cause: BuildError,
}

impl ExperimentError {
    /// Places `cause` in a file and on a line, unless it is already an error with a place.
    pub(crate) fn new(file: Option<&Path>, line: Option<usize>, cause: impl Into<BuildError>) -> Self {
        let place = [file.map(|file| file.display().to_string()), line.map(|line| format!("line {line}"))];
        let placed = |cause| Self { line, place: place.into_iter().flatten().collect(), parts: Vec::new(), cause };
        cause.into().downcast().map_or_else(placed, |known| *known)
    }

    /// The same at a key, if there is one.
    pub(crate) fn at_key(key: Option<String>, cause: impl Into<BuildError>) -> Self {
        let placed = |cause| Self { line: None, place: Vec::from_iter(key), parts: Vec::new(), cause };
        cause.into().downcast().map_or_else(placed, |known| *known)
    }

    /// Says which part of the experiment the fault is in, outside any part already named.
    pub(crate) fn in_part(mut self, outer: String) -> Self {
        self.parts.insert(0, outer);
        self
    }

    /// The line of the experiment, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The fault without its place. It can be downcast to the error of the layer that found it. For a run, that is the
    /// learner's own error, the [`GameError`] of a broken rule, or the message of a panic.
    ///
    /// An adversary's methods cannot fail, but one that unwinds with a [`BuildError`] as its payload has that here.
    pub fn fault(&self) -> &(dyn Error + Send + Sync + 'static) {
        match self.cause.downcast_ref() {
            Some(GameError::Play { cause: PlayError::Failed(failure), .. }) => failure.cause(),
            _ => &*self.cause,
        }
    }

    /// The same error with no line or key, for an experiment whose user gave it in other words.
    pub fn without_place(self) -> Self {
        Self { line: None, place: Vec::new(), ..self }
    }
}

fn lead(words: &[String]) -> String {
    if words.is_empty() { String::new() } else { words.join(", ") + ": " }
}
