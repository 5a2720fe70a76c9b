//! Why a service refused a call.

use crate::{LearnerError, PlayError};

/// Why a [`Service`](crate::Service) refused a call, which then changed nothing.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ServiceError {
    /// Every action is marked unavailable.
    #[error("no action is available")]
    NoneAvailable,
    /// The ticket with this number has been closed already.
    #[error("ticket {0} has already been reported or abandoned")]
    Repeated(u64),
    /// The ticket is too old.
    #[error("ticket {number} expired, {expiry} choices after it was given")]
    #[non_exhaustive]
    Expired {
        /// Its number.
        number: u64,
        /// The number of choices for which a ticket stays open.
        expiry: u64,
    },
    /// The ticket with this number is another service's, or another copy's, or has been altered.
    #[error("ticket {0} was not given by this service")]
    Foreign(u64),
    /// No action has this name.
    #[error("there is no action named `{0}`")]
    UnknownAction(String),
    /// This name is given to two actions, or twice in one report.
    #[error("the action `{0}` is named twice")]
    NamedTwice(String),
    /// There are no actions, or the last was to be retired.
    #[error("a service needs at least one action")]
    NoActions,
    /// A report holds a loss that the ticket's action does not show.
    #[error("playing `{played}` does not show `{action}`; add that arc to the graph, or give the value to `observe`")]
    #[non_exhaustive]
    NotShown {
        /// The ticket's action.
        played: String,
        /// The action whose loss was reported.
        action: String,
    },
    /// A loss or reward is NaN.
    #[error("the value for `{0}` is not a number")]
    NotANumber(String),
    /// A loss or reward is outside the range, and clamping was not asked for.
    #[error("the value for `{action}` is {value}, outside the range {least} to {most}; widen it, or ask for clamping")]
    #[non_exhaustive]
    OutOfRange {
        /// The action.
        action: String,
        /// The value given.
        value: f64,
        /// The range's lower end.
        least: f64,
        /// The range's upper end.
        most: f64,
    },
    /// The range is empty or has no finite width.
    #[error("the range {0} to {1} must be finite, with the lower end first")]
    Range(f64, f64),
    /// The learner cannot do this.
    #[error("`{learner}` cannot {what}, because {reason}; `scout` with no batch can")]
    #[non_exhaustive]
    Unsupported {
        /// Its [name](crate::Learner::name).
        learner: String,
        /// What was asked.
        what: &'static str,
        /// Why not.
        reason: &'static str,
    },
    /// The learner could not be built, or a number is out of range.
    #[error(transparent)]
    Learner(#[from] LearnerError),
    /// The learner could not play, as when its horizon has been reached.
    #[error(transparent)]
    Play(#[from] PlayError),
}

impl From<sidelong_graphs::GraphError> for ServiceError {
    fn from(error: sidelong_graphs::GraphError) -> Self {
        Self::Learner(error.into())
    }
}
