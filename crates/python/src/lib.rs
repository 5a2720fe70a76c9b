//! `sidelong._native`: the compiled half of the Python package. The other half, in `python/sidelong`, checks and
//! converts what people pass, and `_native.pyi` there states this module's types.

#![cfg(feature = "bindings")]

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

mod errors;

mod table;

mod values;

mod waiting;

mod graph;

mod names;

mod setting;

mod adversary;

mod learner;

mod cost;

mod registry;

mod experiment;

mod live;

mod checks;

mod service;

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
    use crate::registry::kinds;
    #[pymodule_export]
    use crate::service::{Service, ServiceFullError, Ticket};
    #[pymodule_export]
    use crate::setting::Setting;
    #[pymodule_export]
    use crate::table::{InputError, end_columns};
    #[pymodule_export]
    use crate::values::Document;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
