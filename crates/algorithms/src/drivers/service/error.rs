//! Why a service refused a call.

use crate::{LearnerError, PlayError};

/// Why a [`Service`](crate::Service) refused a call. Only [`Full`](Self::Full) changes anything.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ServiceError {
    /// Every action is marked unavailable.
    #[error("no action is available")]
    NoneAvailable,
    /// The request rules out every action that is available.
    #[error("none of the actions that this request allows is available")]
    NoneAllowed,
    /// Every allowed action has this many open tickets, which is the limit. The call counts toward their expiry, so that
    /// lost tickets cannot block the service for ever.
    #[error("every allowed action has its limit of {0} open tickets")]
    Full(u64),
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
    /// A loss or reward is infinite, and clamping was not asked for.
    #[error("the value for `{0}` is infinite; report what was measured, or ask for clamping")]
    Infinite(String),
    /// A loss is outside [0, 1], and no range was given.
    #[error(
        "the value for `{action}` is {value}, outside the range {least} to {most}; give the service your own, with \
         `range` in Python or `with_losses` in Rust"
    )]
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
    /// The range is wider than 10^13.
    #[error("the range {0:e} to {1:e} is wider than 1e13; give the usual range, since a value past it is still taken")]
    TooWide(f64, f64),
    /// A table's values do not fill its rows, or it has contexts for another number of rows.
    #[error("{values} values and {contexts} contexts do not make whole rows for {actions} actions")]
    #[non_exhaustive]
    Table {
        /// The number of values.
        values: usize,
        /// The number of actions named.
        actions: usize,
        /// The number of contexts.
        contexts: usize,
    },
    /// A value in a table is refused.
    #[error("in row {row}, counted from 0 in order of time: {cause}")]
    #[non_exhaustive]
    Row {
        /// The row.
        row: usize,
        /// Why.
        cause: Box<ServiceError>,
    },
    /// What was given as another replica's news is damaged, of a later version, or no news at all.
    #[error("this news cannot be used: {0}")]
    News(String),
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
