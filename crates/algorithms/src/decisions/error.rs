//! Why a decision set could not be built.

use sidelong_graphs::MAX_VERTICES;

/// Why a decision set could not be built. Groups and listed decisions are counted from 1, and actions from 0.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecisionError {
    /// There are no actions, or they make no decision, for this reason.
    #[error("{0}")]
    Empty(String),
    /// It passes the limit that this names.
    #[error("{0}")]
    TooLarge(String),
    /// A listed decision has an action that does not exist, or repeats an action or another decision.
    #[error("{0}")]
    Listing(String),
    /// m is 0, or more than d.
    #[error("m is {size}, but must be from 1 to the number of actions, d = {action_count}")]
    Size {
        /// The m given.
        size: usize,
        /// The d given.
        action_count: usize,
    },
    /// The source or the target is on no arc.
    #[error("no arc starts or ends at `{name}`; the vertices include {examples}")]
    UnknownVertex {
        /// The name given.
        name: String,
        /// The first few names that there are.
        examples: String,
    },
    /// An arc's length is negative, or is not a finite number. This names the arc, and its place from 1.
    #[error("{0}, but a length must be finite and at least 0")]
    Length(String),
}

/// Returns `count` if a decision set may have that many actions.
pub(super) fn check_action_count(count: usize) -> Result<usize, DecisionError> {
    match count {
        0 => Err(DecisionError::Empty("the decision set is empty: there is nothing to choose from".into())),
        1..=MAX_VERTICES => Ok(count),
        _ => Err(DecisionError::TooLarge(format!("a decision set may have at most {MAX_VERTICES} actions"))),
    }
}
