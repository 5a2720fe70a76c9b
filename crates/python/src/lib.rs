//! `sidelong._native`: the compiled half of the Python package. The other half, in `python/sidelong`, checks and
//! converts what people pass, and `_native.pyi` there states this module's types.

#![cfg(feature = "bindings")]

mod adversary;
mod checks;
mod cost;
mod errors;
mod experiment;
mod graph;
mod learner;
mod live;
mod names;
mod registry;
mod service;
mod setting;
mod table;
mod values;
mod waiting;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::checks::{check_adversary, check_learner};
    #[pymodule_export]
    use crate::experiment::{Experiment, Results, merge, unguarded};
    #[pymodule_export]
    use crate::graph::{Decisions, Graph};
    #[pymodule_export]
    use crate::learner::{Feedback, Stretch};
    #[pymodule_export]
    use crate::live::{Live, Started, Turn};
    #[pymodule_export]
    use crate::registry::{Registry, kinds};
    #[pymodule_export]
    use crate::service::{Service, Ticket};
    #[pymodule_export]
    use crate::setting::Setting;
    #[pymodule_export]
    use crate::table::{InputError, end_columns};
    #[pymodule_export]
    use crate::values::Document;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
