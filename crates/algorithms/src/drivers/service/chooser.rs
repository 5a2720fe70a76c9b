//! What a service asks of its learner.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::error::ServiceError;
use super::news::Exchange;
use super::report::Report;
use super::roster::Roster;
use super::waiting::Waiting;
use crate::saved::SavedError;
use crate::{PlayError, Scout};

/// A learner that never waits for a report.
pub(super) trait Chooser: Debug + Send {
    /// Chooses for one request. If it does not name an action that the scene allows, the service finds a stand-in.
    fn choose(&mut self, scene: Scene<'_>, wanted: &mut Vec<usize>) -> Result<Choice, PlayError>;

    /// Takes what a ticket has shown, at any time after it was given, and whether or not the choice was its own.
    fn take(&mut self, report: &Report, graph: &Graph, now: u64);

    /// Makes way for a change to the actions, the graph or the cost, or for a log. The caller then makes it in the
    /// [`Scout`] that this returns. A learner that cannot follow refuses to do `what`, for this `reason`.
    fn amend(&mut self, what: &'static str, reason: &'static str) -> Result<&mut Scout, ServiceError>;

    /// Drops any plan, since other actions are now allowed. `down` has just been marked unavailable.
    fn reconsider(&mut self, down: Option<usize>);

    fn reseed(&mut self, seed: u64);

    /// The action that it thinks best, of those that are fit to lead.
    fn leader(&self, scene: Scene<'_>) -> Option<usize>;

    /// The factor by which all losses are now thought to have moved. It keeps each loss divided by that.
    fn tide(&self) -> f64 {
        1.0
    }

    /// All that it has been told of each action.
    fn known(&self) -> &Scout;

    fn store(&self) -> Result<Stored, SavedError>;
}

/// What a choice is made from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) roster: &'a Roster,
    pub(super) waiting: &'a Waiting,
    pub(super) exchange: &'a Exchange,
    /// The calls of `choose` so far.
    pub(super) now: u64,
    pub(super) context: Option<usize>,
}

impl Scene<'_> {
    /// Whether an action is available, and either answers its tickets or is due another try.
    #[inline]
    pub(super) fn allows(&self, action: usize) -> bool {
        self.roster.actions[action].is_available && !self.waiting.shuns(action, self.roster.available(), self.now)
    }

    /// Whether an action is available, and answers its tickets.
    pub(super) fn may_lead(&self, action: usize) -> bool {
        Self { now: 0, ..*self }.allows(action)
    }

    /// How many losses of an action are on the way.
    pub(super) fn pending(&self, action: usize) -> usize {
        self.roster.graph.shown_by(action).iter().map(|&played| self.waiting.pending(played)).sum()
    }
}

/// A learner's move for one request.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    pub(super) action: usize,
    /// Whether it has listed the losses that it wants. Otherwise it wants all that the action shows.
    pub(super) is_narrow: bool,
    pub(super) probability: Option<f64>,
}

/// A chooser in a file: which it is, and its own encoding of itself.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Stored {
    Scouting(Vec<u8>),
    Queued(Vec<u8>),
}
