//! A table from Python, handed to the one reader, and a reader's refusal as an exception.

use std::fmt;
use std::path::Path;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sidelong_adversaries::{Frame, FrameColumn, ReadError};
use sidelong_eval::{BuildError, ExperimentError};

use crate::errors::refused;

pyo3::create_exception!(
    sidelong,
    InputError,
    PyValueError,
    "A table or a graph's file was refused. Its `path`, `line`, `row` and `column` say where, or are None."
);

/// What `_table.table` gives.
#[derive(FromPyObject)]
pub(crate) struct Table {
    numbers: Py<PyArray2<f64>>,
    columns: Vec<Column>,
    names: Option<Vec<String>>,
    index: usize,
}

#[derive(FromPyObject)]
enum Column {
    /// The next column of the table's numbers, and whether it is of flags.
    Next(bool),
    /// Microseconds since 1970.
    Times(Py<PyArray1<i64>>),
    Numbers(Py<PyArray1<f64>>),
    Texts(Vec<String>),
}

impl Column {
    fn lent(&self, py: Python<'_>) -> PyResult<FrameColumn<'_>> {
        Ok(match self {
            Self::Next(true) => FrameColumn::Flags,
            Self::Next(false) => FrameColumn::Numbers,
            Self::Times(times) => FrameColumn::Times(times.bind(py).to_vec()?),
            Self::Numbers(numbers) => FrameColumn::Apart(numbers.bind(py).to_vec()?),
            Self::Texts(texts) => FrameColumn::Texts(texts),
        })
    }
}

impl Table {
    /// Lends it to `Frame::losses` or `Frame::values`. Its numbers are not copied.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&Frame<'_>) -> Result<T, ReadError>) -> Result<T, BuildError> {
        Python::attach(|py| {
            let columns = self.columns.iter().map(|column| column.lent(py)).collect::<PyResult<_>>()?;
            let (numbers, names) = (self.numbers.bind(py).try_readonly()?, self.names.as_deref());
            let frame = Frame { numbers: numbers.as_slice()?, columns, names, index: self.index };
            Ok(read(&frame).map_err(InMemory)?)
        })
    }
}

/// A fault in a table in memory, with its place counted from 0.
#[derive(Debug)]
struct InMemory(ReadError);

impl fmt::Display for InMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ReadError { line, column, heading, cause, .. } = &self.0;
        let column = heading.as_ref().map(|name| format!("'{name}'")).or(column.map(|it| (it - 1).to_string()));
        let place = [line.map(|row| format!("row {}", row - 1)), column.map(|it| format!("column {it}"))];
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(", ");
        write!(formatter, "{}: {cause}", if place.is_empty() { "the table" } else { &place })
    }
}

impl std::error::Error for InMemory {}

/// An [`InputError`] if a reader found the fault, and otherwise a plain refusal.
pub(crate) fn unread(error: impl Into<BuildError>) -> PyErr {
    let message: BuildError = error.into();
    let fault = message.downcast_ref().map_or(&*message, ExperimentError::fault);
    let (read, line, row) = match (fault.downcast_ref(), fault.downcast_ref::<ReadError>()) {
        (Some(InMemory(read)), _) => (read, None, read.line.map(|row| row - 1)),
        (_, Some(read)) => (read, read.line, None),
        _ => return refused(message),
    };
    let advice = "In Python, a graph's flags are keywords of Graph.read. For a table, `range`, `rewards` and `context` \
                  are keywords, and other flags are keys of `reading`.";
    let error = InputError::new_err(message.to_string());
    let describe = |py: Python<'_>| {
        let value = error.value(py);
        value.setattr("path", read.path.as_deref().map(Path::as_os_str))?;
        value.setattr("line", line)?;
        value.setattr("row", row)?;
        value.setattr("column", read.column.map(|column| column - 1))?;
        error.add_note(py, advice)
    };
    Python::attach(describe).err().unwrap_or(error)
}

/// The columns whose headings name an edge's two ends, if any do.
#[pyfunction]
pub(crate) fn end_columns(headings: Vec<String>) -> Option<[usize; 2]> {
    sidelong_graphs::read::end_columns(headings.iter().map(String::as_str))
}
