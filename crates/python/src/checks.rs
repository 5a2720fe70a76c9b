//! The conformance checks, for parts that are written in Python.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sidelong_algorithms::{ActionSpace, LearnerError, Setting};
use sidelong_eval::conformance;

use crate::adversary::OwnAdversary;
use crate::errors::{guarded, kept, or_unwind};
use crate::graph::Graph;
use crate::learner::OwnLearner;
use crate::live::Live;

pyo3::import_exception!(sidelong, Violation);

fn broken(violation: conformance::Violation) -> PyErr {
    let message = violation.to_string();
    kept(&message).unwrap_or_else(|| Violation::new_err(message))
}

/// How many cases it played, and why it refused the others. The settings of any `games` replace the usual ones.
#[pyfunction]
pub(crate) fn check_learner(
    make: &Bound<'_, PyAny>,
    semi_bandit: bool,
    games: Option<Vec<PyRef<'_, Live>>>,
) -> PyResult<(usize, Vec<String>)> {
    let build = |setting: &Setting| {
        if games.is_none() && setting.space().decisions().is_some() != semi_bandit {
            return Err(LearnerError::Unfit("`semi_bandit` chose the other game".into()));
        }
        match OwnLearner::new(make, setting) {
            Err(error) if error.is_instance_of::<PyValueError>(make.py()) => {
                Err(LearnerError::Unfit(error.value(make.py()).to_string()))
            }
            built => Ok(or_unwind(built)),
        }
    };
    let check = || match &games {
        Some(games) => conformance::check_learner_in(games.iter().map(|game| game.game().clone()), build),
        None => conformance::check_learner(build),
    };
    let coverage = guarded(|| check().map_err(broken))?;
    Ok((coverage.played, coverage.refusals))
}

#[pyfunction]
pub(crate) fn check_adversary(make: &Bound<'_, PyAny>, graph: &Graph, horizon: u64) -> PyResult<()> {
    let space = ActionSpace::from(&graph.0);
    let build = |seed| or_unwind(OwnAdversary::new(make, Some(&space), (horizon, 1.0), seed));
    guarded(|| conformance::check_adversary(build).map_err(broken))
}
