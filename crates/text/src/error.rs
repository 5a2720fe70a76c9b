//! Why a table or a graph could not be read, and where.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a table or a graph could not be read. Its message names the file, line and column, as far as they apply.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// What kind of fault it is.
    pub fault: Fault,
    /// What is wrong, in words, with any option that would settle it.
    pub cause: String,
    /// The file, unless the data was in memory.
    pub path: Option<PathBuf>,
    /// The file's line, or the row in memory, from 1, if a single one is at fault.
    pub line: Option<usize>,
    /// The column, from 1. Columns of row labels count.
    pub column: Option<usize>,
    /// That column's heading, if it has one.
    pub heading: Option<String>,
}

/// The kind of a [`ReadError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The file could not be opened, read or decompressed.
    Io(io::ErrorKind),
    /// It is of a kind that is not read: a workbook, text in another encoding, a log of plays.
    Unsupported,
    /// It is past a limit, or past the memory there is.
    TooLarge,
    /// It has no losses, or no vertices.
    Empty,
    /// It breaks the rules of its format, as a cell that is missing does.
    Malformed,
    /// A number is outside the range.
    OutOfRange,
    /// It can be read in two ways, until an option settles it.
    Ambiguous,
    /// An option cannot be followed, as when it names a column that is not there.
    Options,
    /// A table's columns do not pair off with a graph's vertices.
    Mismatch,
}

impl Fault {
    /// An error of this kind, with no place.
    #[cold]
    pub fn because(self, cause: impl ToString) -> ReadError {
        ReadError { fault: self, cause: cause.to_string(), path: None, line: None, column: None, heading: None }
    }

    /// An error of this kind on a line.
    pub fn at(self, line: usize, cause: impl ToString) -> ReadError {
        self.because(cause).on_line(line)
    }
}

impl ReadError {
    /// Gives it a line, from 1. A frame's header, which is on none, has 0.
    pub fn on_line(self, line: usize) -> Self {
        Self { line: (line > 0).then_some(line), ..self }
    }

    /// Gives it a column, from 0, and as much of its heading as a message should quote.
    pub fn in_column(self, column: usize, heading: Option<&str>) -> Self {
        Self { column: Some(column + 1), heading: heading.map(|it| it.chars().take(60).collect()), ..self }
    }

    /// Gives it a file, if there is one.
    pub fn in_file(self, path: Option<&Path>) -> Self {
        Self { path: path.map(Into::into), ..self }
    }

    /// Adds to its cause, if it is of this kind.
    pub fn advising(self, fault: Fault, advice: &str) -> Self {
        if self.fault == fault { Self { cause: self.cause + advice, ..self } } else { self }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Fault::Io(error.kind()).because(format!("cannot be read: {error}"))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.path.is_some() { "line" } else { "row" };
        let heading = self.heading.as_ref().map(|heading| format!(" ({heading:?})")).unwrap_or_default();
        let place = [
            Some(self.path.as_ref().map_or("the table".into(), |path| path.display().to_string())),
            self.line.map(|line| format!("{unit} {line}")),
            self.column.map(|column| format!("column {column}{heading}")),
        ];
        write!(formatter, "{}: {}", Vec::from_iter(place.into_iter().flatten()).join(", "), self.cause)
    }
}
