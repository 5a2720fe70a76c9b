//! What a move costs, from Python's values.

use pyo3::prelude::*;
use sidelong_algorithms::{ActionSpace, Cost};
use sidelong_eval::Registry;

use crate::errors::refused;
use crate::values::Document;

/// One number, or a document with the `switching_cost` of an experiment. `_cost.described` gives either.
#[derive(FromPyObject)]
pub(crate) enum GivenCost {
    Number(f64),
    Described(Py<Document>),
}

impl GivenCost {
    /// The cost for these actions. What was assumed in reading it becomes a warning.
    pub(crate) fn on(&self, space: &ActionSpace) -> PyResult<Cost> {
        match self {
            Self::Number(cost) => Ok(Cost::from(*cost)),
            Self::Described(document) => {
                let (cost, notes) = Registry::standard().build_cost(&document.get().0, space).map_err(refused)?;
                Python::attach(|py| py.import("sidelong._input")?.call_method1("pass_on", (notes,)).map(|_| cost))
            }
        }
    }
}
