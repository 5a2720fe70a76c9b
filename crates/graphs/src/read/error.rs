//! Why a file could not be read.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use sidelong_text::{Fault, TextError, quote};

use super::{Format, MAX_BYTES};
use crate::GraphError;

/// Why a file could not be read, and where.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    path: PathBuf,
    located: Located,
}

impl ReadError {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, from 1, if a single one is.
    pub fn line(&self) -> Option<usize> {
        self.located.line
    }

    /// What is wrong.
    pub fn fault(&self) -> &ReadFault {
        &self.located.fault
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.located.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}", self.located.fault)?;
        match (self.located.guess, &self.located.fault) {
            (Some(format), ReadFault::Malformed(_)) => {
                write!(formatter, " (read as {format}; --format chooses another)")
            }
            _ => Ok(()),
        }
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadFault {
    /// It could not be opened, read or decompressed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It holds more than [`MAX_BYTES`].
    #[error("the file holds more than the limit of {MAX_BYTES} bytes")]
    TooLong,
    /// It is in another encoding, or is not text.
    #[error("the file is not UTF-8 text: save it with that encoding")]
    NotUtf8,
    /// It is of a kind that is not read, or has a line past the limit, as described.
    #[error("{0}")]
    Unsupported(String),
    /// It breaks the rules of its format, in the way described.
    #[error("{0}")]
    Malformed(String),
    /// It could be read in two ways, as described.
    #[error("{0}")]
    Ambiguous(String),
    /// It describes a graph that cannot be built.
    #[error(transparent)]
    Graph(#[from] GraphError),
}

/// A [`ReadError`] that does not yet know its file.
#[derive(Debug)]
pub(super) struct Located {
    line: Option<usize>,
    fault: ReadFault,
    /// The format, if it was recognised rather than given.
    guess: Option<Format>,
}

impl Located {
    pub(super) fn at(line: usize, fault: impl Into<ReadFault>) -> Self {
        Self { line: Some(line), fault: fault.into(), guess: None }
    }

    pub(super) fn malformed(line: usize, problem: impl Into<String>) -> Self {
        Self::at(line, ReadFault::Malformed(problem.into()))
    }

    pub(super) fn ambiguous(line: usize, problem: impl Into<String>) -> Self {
        Self::at(line, ReadFault::Ambiguous(problem.into()))
    }

    /// `found` stands where `wanted` should.
    pub(super) fn expected(line: usize, wanted: &str, found: Option<&str>) -> Self {
        Self::malformed(line, format!("expected {wanted}, found {}", found.map_or("nothing".into(), quote)))
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        matches!(self.fault, ReadFault::Ambiguous(_))
    }

    pub(super) fn guessed(self, format: Format) -> Self {
        Self { guess: Some(format), ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> ReadError {
        ReadError { path: path.into(), located: self }
    }
}

impl<C: Into<ReadFault>> From<C> for Located {
    fn from(fault: C) -> Self {
        Self { line: None, fault: fault.into(), guess: None }
    }
}

impl From<TextError> for Located {
    fn from(TextError { line, fault }: TextError) -> Self {
        let fault = match fault {
            Fault::Io(error) => ReadFault::Io(error),
            Fault::NotUtf8 => ReadFault::NotUtf8,
            Fault::Binary(..) | Fault::LongLine(_) => ReadFault::Unsupported(fault.to_string()),
            Fault::TwoSeparators(..) => ReadFault::Ambiguous(format!("{fault}: pass --graph-separator")),
            _ => ReadFault::Malformed(fault.to_string()),
        };
        Self { line, fault, guess: None }
    }
}
