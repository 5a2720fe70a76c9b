//! What else may change from round to round: the feedback graph, and the actions that can be played.

mod availability;
mod graphs;

pub use availability::Availability;
pub use graphs::{Fading, GraphSequence, ListedGraphs, RovingHub};
