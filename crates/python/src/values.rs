//! Python's values as those of an experiment.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyMapping, PyRange, PyString, PyTuple};
use sidelong_eval::ExperimentFile;
use toml::{Table, Value};

use crate::errors::refused;

const MAX_DEPTH: usize = 32;

/// An experiment, or a part of one, that has not been checked yet.
#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Document(pub(crate) ExperimentFile);

#[pymethods]
impl Document {
    /// Takes a dict of the shape of a file, whose sweep has dotted keys. An error in it is placed by key.
    #[new]
    fn new(keys: &Bound<'_, PyAny>) -> PyResult<Self> {
        let swept = keys.get_item("sweep").and_then(|sweep| sweep.call_method0("keys")?.try_iter());
        let swept: Vec<String> = swept.into_iter().flatten().filter_map(|key| key.ok()?.extract().ok()).collect();
        ExperimentFile::of(table(keys)?, &swept).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn read(path: std::path::PathBuf) -> PyResult<Self> {
        ExperimentFile::read(path).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn parse(text: String) -> PyResult<Self> {
        ExperimentFile::parse(text).map(Self).map_err(refused)
    }

    #[getter]
    fn text(&self) -> &str {
        self.0.text()
    }
}

/// A dict, less the keys whose value is `None`.
pub(crate) fn table(keys: &Bound<'_, PyAny>) -> PyResult<Table> {
    entries(keys.cast()?, "", 0)
}

fn entries(keys: &Bound<'_, PyMapping>, place: &str, depth: usize) -> PyResult<Table> {
    let mut table = Table::new();
    for item in keys.items()? {
        let (key, item): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract()?;
        let owner = if place.is_empty() { "the experiment" } else { place };
        let key: String = key.extract().map_err(|_| wrong_type(&format!("a key of {owner}"), "text", &key))?;
        if !item.is_none() {
            let place = if place.is_empty() { key.clone() } else { format!("{place}.{key}") };
            table.insert(key, value(&item, &place, depth + 1)?);
        }
    }
    Ok(table)
}

fn value(given: &Bound<'_, PyAny>, place: &str, depth: usize) -> PyResult<Value> {
    if depth > MAX_DEPTH {
        return Err(refused(format!("{place:.40}…: nothing in an experiment is nested so deeply")));
    }
    // These turn numpy's and pandas' values, and paths, into Python's own.
    let method = ["tolist", "__fspath__"].into_iter().find(|&method| given.hasattr(method).unwrap_or(false));
    let given = &method.map_or_else(|| Ok(given.clone()), |method| given.call_method0(method))?;
    if given.is_instance_of::<PyBool>() {
        given.extract().map(Value::Boolean)
    } else if given.is_instance_of::<PyInt>() {
        given.extract().map(Value::Integer).map_err(|_| refused(format!("{place}: a whole number must be below 2**63")))
    } else if given.is_instance_of::<PyFloat>() {
        given.extract().map(Value::Float)
    } else if given.is_instance_of::<PyString>() {
        given.extract().map(Value::String)
    } else if let Ok(keys) = given.cast::<PyMapping>() {
        entries(keys, place, depth).map(Value::Table)
    } else if given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>() || given.is_instance_of::<PyRange>()
    {
        let items = given.try_iter()?.enumerate().map(|(at, item)| value(&item?, &format!("{place}[{at}]"), depth + 1));
        items.collect::<PyResult<_>>().map(Value::Array)
    } else {
        Err(wrong_type(place, "a number, text, True or False, a list or a dict", given))
    }
}

fn wrong_type(what: &str, wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    let kind = given.get_type().name().map_or_else(|_| "object".into(), |name| name.to_string());
    PyTypeError::new_err(format!("{what} must be {wanted}, not the {kind} {:.60}", format!("{given:?}")))
}
