//! What a service asks of the learner beyond the game: actions that come and go, and losses that come late.

use super::Scout;
use super::evidence::{Record, Tally};

/// Whether an action can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Ready,
    /// It can be played, but news of it is on the way, so no trip is made for more.
    Awaited,
    Down,
}

/// Each action's status. By default all are ready.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing<'a> {
    status: Option<&'a dyn Fn(usize) -> Status>,
    /// The rounds that news takes to arrive.
    pub(super) delay: f64,
}

impl<'a> Standing<'a> {
    pub(crate) fn new(status: &'a dyn Fn(usize) -> Status, delay: f64) -> Self {
        Self { status: Some(status), delay }
    }

    fn of(self, action: usize) -> Status {
        self.status.map_or(Status::Ready, |status| status(action))
    }

    pub(super) fn is_up(self, action: usize) -> bool {
        self.of(action) != Status::Down
    }

    pub(super) fn is_ready(self, action: usize) -> bool {
        self.of(action) == Status::Ready
    }

    pub(super) fn is_awaited(self, action: usize) -> bool {
        self.of(action) == Status::Awaited
    }
}

impl Scout {
    /// Takes one loss from outside its own play. No plan ends its batch, so that ends once it is a fair part of all.
    pub(crate) fn note(&mut self, action: usize, loss: f64) {
        self.observe(None, 1.0, &[action], &[loss]);
        let Record { count, open, .. } = self.evidence.records[action];
        if open.count > count / 32.0 {
            self.evidence.close_batch(action);
            self.interrupt();
        }
    }

    /// Whether a plan is still being followed.
    pub(crate) fn has_plan(&self) -> bool {
        self.held_until > 0 || !self.trips.is_empty()
    }

    /// An action's mean loss, or the middle of the range if it has not been seen.
    pub(crate) fn usual_loss(&self, action: usize) -> f64 {
        let record = &self.evidence.records[action];
        if record.is_seen() { record.mean.clamp(0.0, 1.0) } else { 0.5 }
    }

    pub(crate) fn lead(&self) -> Option<usize> {
        self.leader
    }

    /// Takes back an alarm that an outage may have raised before it was known of.
    pub(crate) fn pardon(&mut self, action: usize) {
        let Some(tracker) = &mut self.tracker else { return };
        let record = &mut self.evidence.records[action];
        match tracker.pardon(action) {
            Some(before) => *record = before,
            None if record.count > record.open.count => record.open = Tally::default(),
            None => {}
        }
    }

    /// Makes room for just this many actions. Any that go must have been forgotten.
    pub(crate) fn resize(&mut self, count: usize) {
        self.evidence.records.resize(count, Record::default());
        self.tracker.iter_mut().for_each(|tracker| tracker.resize(count));
    }

    pub(crate) fn forget(&mut self, gone: usize) {
        self.evidence.records[gone] = Record::default();
        self.tracker.iter_mut().for_each(|tracker| tracker.forget(gone));
        for held in [&mut self.leader, &mut self.at] {
            held.take_if(|action| *action == gone);
        }
    }

    /// Forgets which losses were seen together, as it must when the graph changes.
    pub(crate) fn unpair(&mut self) {
        self.evidence.unpair();
    }

    pub(crate) fn set_switching_cost(&mut self, cost: f64) {
        self.switching_cost = cost;
    }

    pub(crate) fn redraw_ties(&mut self) {
        self.salt = None;
    }
}
