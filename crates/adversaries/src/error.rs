//! Why an adversary could not be built.

use crate::ActiveSet;

/// Why an adversary could not be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AdversaryError {
    /// There is nothing to play.
    #[error("an adversary needs at least one action")]
    NoActions,
    /// A mean loss is outside [0, 1], or is not a number.
    #[error("the mean loss of action {action} is {mean}, which is not in [0, 1]")]
    Mean {
        /// The action, from 0.
        action: usize,
        /// The value given.
        mean: f64,
    },
    /// A parameter is outside its range.
    #[error("{name} must be {allowed}, but is {}", format!("{value:?}").trim_end_matches(".0"))]
    Parameter {
        /// The parameter, in words.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The values that it may take, in words.
        allowed: &'static str,
    },
    /// Two parts of one adversary disagree on the number of actions.
    #[error("{part} has {found} actions, where {expected} are needed")]
    ActionCount {
        /// The part that disagrees, in words.
        part: &'static str,
        /// The number of actions elsewhere.
        expected: usize,
        /// The number of actions in this part.
        found: usize,
    },
    /// A matrix cannot be a covariance.
    #[error("the covariance matrix must be finite, symmetric and positive definite")]
    Covariance,
    /// An adversary with memory was given a base with a memory of its own.
    #[error("the base adversary must be oblivious, but it has a memory of {0}")]
    BaseHasMemory(u64),
    /// A table of availability has an entry that is neither 0 nor 1.
    #[error("action `{action}` has {value} in round {}, where 1 must mean available and 0 not", round + 1)]
    #[non_exhaustive]
    NotZeroOrOne {
        /// The round, from 0.
        round: u64,
        /// The action's name, or its number from 0.
        action: String,
        /// The entry.
        value: f64,
    },
    /// The graph cannot carry a lower-bound construction.
    #[error("this graph cannot carry the construction `{active}`: {reason}")]
    UnfitGraph {
        /// The construction asked for.
        active: ActiveSet,
        /// What is wrong with the graph, in words.
        reason: &'static str,
    },
}

/// Refuses a parameter unless it is `valid`.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    value: f64,
    allowed: &'static str,
) -> Result<(), AdversaryError> {
    if valid { Ok(()) } else { Err(AdversaryError::Parameter { name, value, allowed }) }
}

/// Refuses a parameter outside [0, 1].
pub(crate) fn check_fraction(name: &'static str, value: f64) -> Result<(), AdversaryError> {
    require((0.0..=1.0).contains(&value), name, value, "in [0, 1]")
}

/// Refuses a switching cost that is negative or not finite.
pub(crate) fn check_switching_cost(cost: f64) -> Result<(), AdversaryError> {
    require(cost >= 0.0 && cost.is_finite(), "the switching cost", cost, "finite and at least 0")
}

/// Refuses a part with the wrong number of actions.
pub(crate) fn check_count(part: &'static str, found: usize, expected: usize) -> Result<(), AdversaryError> {
    if found == expected { Ok(()) } else { Err(AdversaryError::ActionCount { part, expected, found }) }
}

/// Refuses an empty list of means, or one outside [0, 1].
pub(crate) fn check_means(means: &[f64]) -> Result<(), AdversaryError> {
    match means.iter().position(|mean| !(0.0..=1.0).contains(mean)) {
        Some(action) => Err(AdversaryError::Mean { action, mean: means[action] }),
        None if means.is_empty() => Err(AdversaryError::NoActions),
        None => Ok(()),
    }
}
