//! What a game may have beyond a fixed graph or decision set.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that a game may have beyond a fixed graph or decision set. See [`Learner::supports`](crate::Learner::supports).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Feature {
    /// Each round has its own graph, which the learner sees after it plays. It learns after every round of a watched
    /// stretch, from [`Round::graph`](crate::Round::graph): see [`Feedback::share`](crate::Feedback::share).
    UninformedGraphs,
    /// The same, but a learner that [looks ahead](crate::Learner::looks_ahead) sees the graph of a stretch's first round
    /// before it plays.
    InformedGraphs,
    /// Some actions do not show their own loss. From those, a learner watches what is [shown](crate::Watch::Shown), or
    /// nothing.
    BlindActions,
    /// Only some actions can be played in each round: those of [`Round::decisions`](crate::Round::decisions). Every
    /// stretch is one round.
    Availability,
    /// Each round may have a [context](crate::Round::context). A learner that supports this *follows* the context: when
    /// it changes, the stretch ends there and the learner is asked afresh. One that does not is never refused, and its
    /// stretches run their course.
    Contexts,
}

/// A clause, as in "some actions do not show their own loss".
impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::UninformedGraphs => "each round has its own graph, which is seen only after the play",
            Self::InformedGraphs => "each round has its own graph, which is seen before the play",
            Self::BlindActions => "some actions do not show their own loss",
            Self::Availability => "the available actions change from round to round",
            Self::Contexts => "each round has a context",
        })
    }
}
