//! What a choice is made among: the graph, the actions that can be used, the context, and what moves cost.

use sidelong_graphs::Graph;

use crate::Cost;

/// Whether an action can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Ready,
    /// It can be played, but news of it is on the way, so no trip is made for more.
    Awaited,
    Down,
}

/// All that the learner is told before it chooses.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub(crate) graph: &'a Graph,
    /// What each move costs as a share of the greatest, if they differ.
    pub(crate) cost: Option<&'a Cost>,
    pub(crate) context: Option<usize>,
    pub(crate) status: &'a dyn Fn(usize) -> Status,
    /// The rounds that news takes to arrive.
    pub(crate) delay: f64,
    /// How many times likelier than usual it is that an action turns good unseen, and that a fallen one recovers.
    pub(crate) wariness: (f64, f64),
}

impl<'a> Stage<'a> {
    /// Every action is ready, every move costs the same, and there is no context.
    pub(crate) fn new(graph: &'a Graph) -> Self {
        Self { graph, cost: None, context: None, status: &|_| Status::Ready, delay: 0.0, wariness: (1.0, 1.0) }
    }

    pub(super) fn is_up(&self, action: usize) -> bool {
        (self.status)(action) != Status::Down
    }

    pub(super) fn is_ready(&self, action: usize) -> bool {
        (self.status)(action) == Status::Ready
    }
}

/// The price of each move.
#[derive(Clone, Copy)]
pub(super) struct Fares<'a> {
    pub(super) cost: Option<&'a Cost>,
    /// The switching cost of the dearest.
    pub(super) greatest: f64,
    /// What the unsettled rounds after any move lose over the leader's.
    pub(super) toll: f64,
}

impl Fares<'_> {
    /// A switching cost that no move is under. Where moves differ in cost, it is taken to be 0.
    #[inline]
    pub(super) fn least(&self) -> f64 {
        if self.cost.is_some() { 0.0 } else { self.greatest }
    }

    #[inline]
    pub(super) fn between(&self, from: usize, to: usize) -> f64 {
        let share = self.cost.map_or(1.0, |cost| cost.between(from, to) / cost.greatest().max(f64::MIN_POSITIVE));
        if from == to { 0.0 } else { share * self.greatest + self.toll }
    }

    /// What going by way of an action adds to the price of a move.
    #[inline]
    pub(super) fn detour(&self, from: usize, by: usize, to: usize) -> f64 {
        (self.between(from, by) + self.between(by, to) - self.between(from, to)).max(0.0)
    }
}
