//! Why a decision set could not be built.

use sidelong_graphs::MAX_VERTICES;

// The limits that these errors state. `Paths` and `Matchings` publish and explain them.
pub(super) const MAX_LISTED_STEPS: usize = 1_000_000;
pub(super) const MAX_SEARCH_STEPS: usize = 200_000_000;
pub(super) const MAX_PAIRS: usize = 2_000;

/// Why a decision set could not be built. Groups and listed decisions are counted from 1, and actions from 0.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecisionError {
    /// There are no actions, or no decisions.
    #[error("the decision set is empty: there is nothing to choose from")]
    Empty,
    /// There are more actions than a graph may have vertices.
    #[error("a decision set may have at most {MAX_VERTICES} actions")]
    TooManyActions,
    /// m is 0, or more than d.
    #[error("m is {size}, but must be from 1 to the number of actions, d = {action_count}")]
    Size {
        /// The m given.
        size: usize,
        /// The d given.
        action_count: usize,
    },
    /// This group has size 0.
    #[error("group {0} has no actions")]
    EmptyGroup(usize),
    /// This listed decision has size 0.
    #[error("decision {0} has no actions")]
    EmptyDecision(usize),
    /// A listed decision has an action that does not exist.
    #[error("decision {decision} has action {action}, but the {action_count} actions are numbered from 0")]
    UnknownAction {
        /// Its place in the list.
        decision: usize,
        /// The action.
        action: usize,
        /// How many there are.
        action_count: usize,
    },
    /// A listed decision has an action twice.
    #[error("decision {decision} has action {action} twice")]
    RepeatedAction {
        /// Its place in the list.
        decision: usize,
        /// The action.
        action: usize,
    },
    /// These two listed decisions have the same actions.
    #[error("decisions {0} and {1} are the same")]
    RepeatedDecision(usize, usize),
    /// The source or the target is on no arc.
    #[error("no arc starts or ends at `{name}`; the vertices include {examples}")]
    UnknownVertex {
        /// The name given.
        name: String,
        /// The first few names that there are.
        examples: String,
    },
    /// The source and the target are both this vertex.
    #[error("the source and the target are both `{0}`, so the only path has no arcs")]
    SameEnds(String),
    /// No path leads from the first vertex to the second.
    #[error("no path leads from `{0}` to `{1}`; an arc goes one way, so list a two-way link in both directions")]
    NoPath(String, String),
    /// The network has cycles, and its simple paths pass the limits of [`Paths`](super::Paths).
    #[error(
        "the network has cycles, and its simple paths are too many to list (the limits are {} steps kept and {} \
         searched); at any size, `routes = \"efficient\"` (`Paths::efficient`) keeps to the arcs that lead nearer the \
         target",
        MAX_LISTED_STEPS,
        MAX_SEARCH_STEPS
    )]
    TooManyPaths,
    /// An arc's length is negative, or is not a finite number.
    #[error("arc {arc}, `{name}`, has the length {length}, but a length must be finite and at least 0")]
    #[non_exhaustive]
    Length {
        /// Its place in the list, from 1.
        arc: usize,
        /// Its name.
        name: String,
        /// The length given.
        length: String,
    },
    /// No chain of links joins these two vertices.
    #[error("there is no spanning tree: no chain of links joins `{0}` to `{1}`")]
    Disconnected(String, String),
    /// No matching gives a partner to this vertex and to all those before it on the smaller side.
    #[error("no matching covers the smaller side: there is no partner left for `{0}`")]
    NoMatching(String),
    /// A matching would have more pairs than [`Matchings::MAX_SIZE`](super::Matchings::MAX_SIZE).
    #[error("a matching would have {0} pairs, and the limit is {limit}", limit = MAX_PAIRS)]
    MatchingTooLarge(usize),
}

/// Returns `count` if a decision set may have that many actions.
pub(super) fn check_action_count(count: usize) -> Result<usize, DecisionError> {
    match count {
        0 => Err(DecisionError::Empty),
        1..=MAX_VERTICES => Ok(count),
        _ => Err(DecisionError::TooManyActions),
    }
}
