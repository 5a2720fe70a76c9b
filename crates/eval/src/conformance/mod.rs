//! The checks that every built-in learner, adversary and decision set passes, for your own tests to call.
//!
//! They test that a part keeps the rules of the game, not that it learns well. All are seeded, and take moments.
//!
//! ```
//! use sidelong_algorithms::baselines::Hedge;
//!
//! let coverage = sidelong_eval::conformance::check_learner(Hedge::new)?;
//! assert!(coverage.refusals.iter().any(|reason| reason.contains("needs the complete graph")));
//! # Ok::<(), sidelong_eval::conformance::Violation>(())
//! ```

mod adversary;
mod decision_set;
mod learner;
mod probability;

pub use adversary::check_adversary;
pub use decision_set::check_decision_set;
pub use learner::{Coverage, check_learner, check_learner_in};

use crate::BuildError;

/// A rule that was broken, and the case that showed it.
#[derive(Debug, thiserror::Error)]
#[error("{case}: {cause}")]
pub struct Violation {
    case: String,
    cause: BuildError,
}

type Checked<T = ()> = Result<T, BuildError>;

fn in_case<T>(case: impl Into<String>, outcome: Checked<T>) -> Result<T, Violation> {
    outcome.map_err(|cause| Violation { case: case.into(), cause })
}

/// `fault` says what is wrong if the rule does not hold.
fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.into()) }
}

/// Equal but for the order of a sum.
fn close(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * (1.0 + one.abs())
}
