//! A table from Python, handed to the one reader, and a reader's refusal as an exception.

use std::fmt;
use std::path::Path;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sidelong_adversaries::{Cell, Cells, Frame, FrameColumn, TableError};
use sidelong_eval::{BuildError, ExperimentError};
use sidelong_graphs::read::ReadError;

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
    fn cells(&self, py: Python<'_>) -> PyResult<Cells> {
        Ok(match self {
            Self::Next(_) => Cells::default(),
            Self::Times(times) => Cells::of_times(times.bind(py).try_readonly()?.as_slice()?),
            Self::Numbers(numbers) => numbers.bind(py).to_vec()?.into_iter().map(Cell::Number).collect(),
            Self::Texts(texts) => texts.iter().map(|text| Cell::Text(text)).collect(),
        })
    }
}

impl Table {
    /// Lends it to `LossTable::read` or `TableValues::read`. Its numbers are not copied.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&Frame<'_>) -> Result<T, TableError>) -> Result<T, BuildError> {
        Python::attach(|py| {
            let cells = self.columns.iter().map(|column| column.cells(py)).collect::<PyResult<Vec<_>>>()?;
            let columns = self.columns.iter().zip(&cells).map(|(column, cells)| match column {
                Column::Next(true) => FrameColumn::Flags,
                Column::Next(false) => FrameColumn::Numbers,
                _ => FrameColumn::Cells(cells),
            });
            let (numbers, names) = (self.numbers.bind(py).try_readonly()?, self.names.as_deref());
            let frame = Frame { numbers: numbers.as_slice()?, columns: columns.collect(), names, index: self.index };
            Ok(read(&frame).map_err(InMemory)?)
        })
    }
}

/// A fault in a table in memory, with its place counted from 0.
#[derive(Debug)]
struct InMemory(TableError);

impl fmt::Display for InMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column =
            self.0.heading().map(|name| format!("'{name}'")).or(self.0.column().map(|it| (it - 1).to_string()));
        let place = [self.0.line().map(|row| format!("row {}", row - 1)), column.map(|it| format!("column {it}"))];
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(", ");
        write!(formatter, "{}: {}", if place.is_empty() { "the table" } else { &place }, self.0.fault())
    }
}

impl std::error::Error for InMemory {}

/// An [`InputError`] if a reader found the fault, and otherwise a plain refusal.
pub(crate) fn unread(error: impl Into<BuildError>) -> PyErr {
    let message: BuildError = error.into();
    let fault = message.downcast_ref().map_or(&*message, ExperimentError::fault);
    const TABLE: &str =
        "In Python, `range`, `rewards` and `context` are keywords, and other flags are keys of `reading`.";
    const GRAPH: &str = "In Python, a flag is a keyword of Graph.read, such as `directed` or `header`.";
    let (path, line, row, column, advice) =
        match (fault.downcast_ref(), fault.downcast_ref::<TableError>(), fault.downcast_ref::<ReadError>()) {
            (Some(InMemory(table)), ..) => (None, None, table.line().map(|row| row - 1), table.column(), TABLE),
            (_, Some(table), _) => (table.path(), table.line(), None, table.column(), TABLE),
            (.., Some(graph)) => (Some(graph.path()), graph.line().map(|line| line as u64), None, None, GRAPH),
            _ => return refused(message),
        };
    let error = InputError::new_err(message.to_string());
    let describe = |py: Python<'_>| {
        let value = error.value(py);
        value.setattr("path", path.map(Path::as_os_str))?;
        value.setattr("line", line)?;
        value.setattr("row", row)?;
        value.setattr("column", column.map(|column| column - 1))?;
        error.add_note(py, advice)
    };
    Python::attach(describe).err().unwrap_or(error)
}

/// The columns whose headings name an edge's two ends, if any do.
#[pyfunction]
pub(crate) fn end_columns(headings: Vec<String>) -> Option<[usize; 2]> {
    sidelong_graphs::read::end_columns(headings.iter().map(String::as_str))
}
