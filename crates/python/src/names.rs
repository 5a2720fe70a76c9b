//! The Python objects that stand for actions, and the losses that are reported for them.

use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::errors::refused;

/// Each action's name, in order.
pub(crate) struct Names(pub(crate) Py<PyTuple>);

impl Names {
    #[inline]
    pub(crate) fn one<'py>(&self, py: Python<'py>, action: usize) -> PyResult<Bound<'py, PyAny>> {
        self.0.bind(py).get_item(action)
    }

    #[inline]
    pub(crate) fn list<'py>(&self, py: Python<'py>, actions: &[usize]) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        actions.iter().try_for_each(|&action| list.append(self.one(py, action)?))?;
        Ok(list)
    }

    /// Fills `into` from a sequence that is in the order of `needed`, or from a mapping with those actions' names.
    #[inline]
    pub(crate) fn losses(&self, given: &Bound<'_, PyAny>, needed: &[usize], into: &mut Vec<f64>) -> PyResult<()> {
        let py = given.py();
        into.clear();
        if let Ok(list) = given.cast::<PyList>() {
            for loss in list {
                into.push(number(&loss, || format!("loss {}", into.len()))?);
            }
        } else if given.is_instance_of::<PyTuple>() || !given.hasattr(intern!(py, "keys"))? {
            let advice = "give a list of losses in the order of `turn.needed`, or a mapping from names to losses";
            let ordered = given.hasattr(intern!(py, "__getitem__"))?;
            let losses = given.try_iter().ok().filter(|_| ordered).ok_or_else(|| wrong_type(advice, given))?;
            return self.losses(&*PyList::new(py, losses.collect::<PyResult<Vec<_>>>()?)?, needed, into);
        } else {
            for &action in needed {
                let name = self.one(py, action)?;
                let loss = given.get_item(&name).map_err(|error| match error.is_instance_of::<PyKeyError>(py) {
                    true => refused(format!("the loss of {name:?} is needed, and was not reported")),
                    false => error,
                })?;
                into.push(number(&loss, || format!("the loss of {name:?}"))?);
            }
        }
        Ok(())
    }
}

#[inline]
pub(crate) fn number(value: &Bound<'_, PyAny>, what: impl FnOnce() -> String) -> PyResult<f64> {
    value.extract().map_err(|_| wrong_type(&format!("{} must be a number", what()), value))
}

/// A count or a position. Python's own refusal of a negative one is an `OverflowError` that names nothing.
#[inline]
pub(crate) fn whole(value: &Bound<'_, PyAny>, what: &str) -> PyResult<u64> {
    value.extract().map_err(|error: PyErr| match error.is_instance_of::<PyTypeError>(value.py()) {
        true => wrong_type(&format!("{what} must be a whole number"), value),
        false => refused(format!("{what} must be from 0 to 2**64 - 1, not {value}")),
    })
}

/// A context as text. Numbers that are equal have one name whatever their types, and a tuple is its parts between
/// commas, as a row of a table's columns is.
pub(crate) fn context_name(context: &Bound<'_, PyAny>) -> PyResult<String> {
    if context.is_instance_of::<PyString>() {
        return context.extract();
    }
    if context.hash().is_err() {
        return Err(wrong_type("a context must be a name, such as text, a number or a tuple of those", context));
    }
    let (mut parts, mut names) = (vec![context.clone()], Vec::new());
    while let Some(part) = parts.pop() {
        if let Ok(tuple) = part.cast::<PyTuple>() {
            parts.extend(tuple.iter().rev());
        } else if let Ok(whole) = part.extract::<i128>() {
            names.push(whole.to_string());
        } else {
            // Adding 0 turns −0 into 0.
            let number = part.extract::<f64>().map(|number| (number + 0.0).to_string());
            names.push(number.or_else(|_| part.str()?.extract())?);
        }
    }
    Ok(names.join(", "))
}

#[cold]
pub(crate) fn wrong_type(wanted: &str, value: &Bound<'_, PyAny>) -> PyErr {
    PyTypeError::new_err(format!("{wanted}, not {:.80}", format!("{value:?}")))
}
