//! What a service asks of its learner.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::error::ServiceError;
use super::roster::Roster;
use crate::saved::SavedError;
use crate::{PlayError, Scout};

/// A learner that never waits for a report.
pub(super) trait Chooser: Debug + Send {
    /// Chooses for one request, among the actions that the scene allows. There is at least one.
    fn choose(&mut self, scene: Scene<'_>) -> Result<Choice<'_>, PlayError>;

    /// Takes what a ticket has shown, at any time after it was given.
    fn take(&mut self, report: Report<'_>, graph: &Graph);

    /// Makes way for a change to the actions, the graph or the cost, or for a log. The caller then makes it in the
    /// [`Scout`] that this returns. A learner that cannot follow refuses to do `what`, for this `reason`.
    fn amend(&mut self, what: &'static str, reason: &'static str) -> Result<&mut Scout, ServiceError>;

    /// Drops any plan, since other actions are now allowed. `down` has just been marked unavailable.
    fn reconsider(&mut self, down: Option<usize>);

    fn reseed(&mut self, seed: u64);

    /// The action that it thinks best.
    fn leader(&self, roster: &Roster) -> Option<usize>;

    /// All that it has been told of each action.
    fn known(&self) -> &Scout;

    fn store(&self) -> Result<Stored, SavedError>;
}

/// What a choice is made from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) roster: &'a Roster,
    /// The choices made so far.
    pub(super) now: u64,
    /// How many choices are usually made between a ticket and its report.
    pub(super) delay: f64,
}

/// A learner's move for one request.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice<'a> {
    pub(super) action: usize,
    /// The actions whose losses it wants, or `None` for all that the action shows.
    pub(super) wanted: Option<&'a [usize]>,
    pub(super) probability: Option<f64>,
}

/// The losses of one ticket that are to be learnt from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Report<'a> {
    /// The ticket's action, unless that has been retired.
    pub(super) played: Option<usize>,
    /// How many losses the ticket wanted.
    pub(super) width: usize,
    /// Actions in rising order, and a loss for each.
    pub(super) seen: &'a [usize],
    pub(super) losses: &'a [f64],
}

/// A chooser in a file: which it is, and its own encoding of itself.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Stored {
    Scouting(Vec<u8>),
    Queued(Vec<u8>),
}
