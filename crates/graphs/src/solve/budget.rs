//! How long a solver may work.

use std::time::{Duration, Instant};

use crate::Graph;

/// How long a solver may work. It stops early once its set is proved optimal.
///
/// However small the budget, a solver makes the few passes over the graph that a greedy set and a first bound need.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    limit: Limit,
    is_stopped: fn() -> bool,
}

#[derive(Debug, Clone, Copy)]
enum Limit {
    Steps(u64),
    Time(Duration),
}

impl Budget {
    /// A number of steps, each about one look at an edge, on top of an allowance for the reductions that grows with
    /// the graph. The result is the same on every run and every machine.
    pub fn steps(steps: u64) -> Self {
        Self { limit: Limit::Steps(steps), is_stopped: || false }
    }

    /// A time on the clock. The result depends on the machine unless it is proved.
    pub fn time(time: Duration) -> Self {
        Self { limit: Limit::Time(time), is_stopped: || false }
    }

    /// The budget also runs out once `is_stopped` says so, as after Ctrl-C. The solver asks it often, on its own thread.
    ///
    /// ```
    /// use sidelong_graphs::{Budget, domination, generate};
    ///
    /// let stopped = Budget::steps(u64::MAX).with_stop(|| true);
    /// assert!(!domination(&generate::erdos_renyi(500, 0.05, 1)?, stopped).is_proved());
    /// # Ok::<(), sidelong_graphs::GraphError>(())
    /// ```
    #[must_use]
    pub fn with_stop(self, is_stopped: fn() -> bool) -> Self {
        Self { is_stopped, ..self }
    }
}

/// The steps that experiments use: at most about a tenth of a second on a small graph.
impl Default for Budget {
    fn default() -> Self {
        Self::steps(8_000_000)
    }
}

/// The steps allowed for each vertex and edge, so that the reductions can finish on a graph of any size.
const ALLOWANCE: u64 = 16;

/// The steps between looks at the clock.
const TICK: u64 = 20_000;

/// Counts steps against a [`Budget`], and against the *turn* of whichever method is working.
pub(super) struct Meter {
    spent: u64,
    /// The budget without the allowance.
    steps: u64,
    limit: u64,
    turn_ends: u64,
    deadline: Option<Instant>,
    is_stopped: fn() -> bool,
    next_tick: u64,
}

impl Meter {
    pub(super) fn new(budget: Budget, graph: &Graph) -> Self {
        let size = (graph.vertex_count() + graph.edge_count()) as u64;
        let (steps, deadline) = match budget.limit {
            Limit::Steps(steps) => (steps, None),
            Limit::Time(time) => (u64::MAX, Instant::now().checked_add(time)),
        };
        let limit = steps.saturating_add(ALLOWANCE * size);
        Self { spent: 0, steps, limit, turn_ends: u64::MAX, deadline, is_stopped: budget.is_stopped, next_tick: 0 }
    }

    /// Takes back what the reductions left of their allowance.
    pub(super) fn withdraw_allowance(&mut self) {
        self.limit = self.limit.min(self.spent.saturating_add(self.steps));
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) {
        self.spent += steps as u64;
    }

    /// The steps left in the whole budget.
    #[inline]
    pub(super) fn left(&mut self) -> u64 {
        if self.spent >= self.next_tick {
            self.next_tick = self.spent + TICK;
            if (self.is_stopped)() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                self.limit = 0;
            }
        }
        self.limit.saturating_sub(self.spent)
    }

    pub(super) fn start_turn(&mut self, steps: u64) {
        self.turn_ends = self.spent.saturating_add(steps);
    }

    /// The steps left in this turn.
    #[inline]
    pub(super) fn turn(&mut self) -> u64 {
        self.left().min(self.turn_ends.saturating_sub(self.spent))
    }
}
