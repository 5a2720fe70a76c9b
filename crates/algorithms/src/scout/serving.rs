//! What a service asks of the learner beyond the game: actions that come and go, and losses that come late.

use sidelong_graphs::Graph;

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
    /// Takes one row of a log. No plan ends an action's batch, so that ends once it is a fair part of all.
    pub(crate) fn note(&mut self, _context: Option<usize>, seen: &[usize], losses: &[f64]) {
        self.observe(None, 1.0, seen, losses);
        for &action in seen {
            let Record { count, open, .. } = self.evidence.records[action];
            if open.count > count / 32.0 {
                self.evidence.close_batch(action);
            }
        }
    }

    /// Takes the mean of some losses that another replica saw, the last of them `_age` rounds ago.
    pub(crate) fn hear(&mut self, action: usize, _context: Option<usize>, _age: u64, count: f64, mean: f64) {
        self.observe(None, count, &[action], &[count * mean]);
    }

    /// Takes the own loss of a round that came too soon after a switch.
    pub(crate) fn observe_unsettled(&mut self, loss: f64) {
        self.warm_up_losses.add(1.0, loss);
    }

    /// An action's mean loss and a rough standard error, if it has been seen.
    pub(crate) fn outlook(&self, action: usize, _context: Option<usize>) -> Option<(f64, f64)> {
        let Record { count, freedom, mean, squares, open } = self.evidence.records[action];
        let rounds = Some(count + open.count).filter(|&rounds| rounds > 0.0)?;
        let noise = (squares + 0.1 * self.evidence.scale().powi(2)) / (freedom + 1.0);
        Some(((count * mean + open.total) / rounds, (noise / rounds).sqrt()))
    }

    /// The action that a plan would now take for its leader.
    pub(crate) fn lead(&self, graph: &Graph, is_allowed: &dyn Fn(usize) -> bool) -> Option<usize> {
        let (mut scout, status) =
            (self.clone(), |action| if is_allowed(action) { Status::Ready } else { Status::Down });
        scout.evidence.close(graph);
        scout.elect(graph, Standing::new(&status, 0.0), self.salt.unwrap_or(0))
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
