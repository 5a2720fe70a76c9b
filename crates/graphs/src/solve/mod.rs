//! Domination and independence numbers, each with a set on one side and a proof on the other.
//!
//! Both are set-cover problems, so each reduces its graph and hands what is left to [`cover`].

mod budget;
mod cover;
mod domination;
mod independence;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use budget::Budget;
use budget::Meter;

use crate::greedy::Incidence;
use crate::{Graph, Observability};

/// A set that attains one bound on γ or α, and a proved bound on the other side.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Certificate {
    set: Vec<usize>,
    lower: usize,
    upper: usize,
}

impl Certificate {
    /// The best set found, in rising order. Its size is the upper bound on γ, or the lower bound on α.
    pub fn set(&self) -> &[usize] {
        &self.set
    }

    /// The number is at least this.
    pub fn lower(&self) -> usize {
        self.lower
    }

    /// The number is at most this.
    pub fn upper(&self) -> usize {
        self.upper
    }

    /// Whether the bounds meet, so that the set is optimal.
    pub fn is_proved(&self) -> bool {
        self.lower == self.upper
    }
}

/// The domination number γ: the fewest vertices that between them show every vertex.
///
/// The set is never larger than the greedy one. A blind member must be shown by another, and a vertex that nothing
/// shows counts as showing itself.
///
/// ```
/// use sidelong_graphs::{Budget, domination, generate};
///
/// let gamma = domination(&generate::grid(6, 6)?, Budget::default());
/// assert_eq!((gamma.lower(), gamma.upper(), gamma.set().len()), (10, 10, 10));
/// # Ok::<(), sidelong_graphs::GraphError>(())
/// ```
pub fn domination(graph: &Graph, budget: Budget) -> Certificate {
    Search::new(budget).domination(graph)
}

/// The weak domination number δ: the fewest vertices that between them show every [weakly](Observability::Weak)
/// observable one. It is 0 if there is none.
///
/// ```
/// use sidelong_graphs::{Budget, generate, weak_domination};
///
/// let delta = weak_domination(&generate::cycle(8)?.with_blind(0..8)?, Budget::default());
/// assert!(delta.is_proved() && delta.set().len() == 4);
/// # Ok::<(), sidelong_graphs::GraphError>(())
/// ```
pub fn weak_domination(graph: &Graph, budget: Budget) -> Certificate {
    Search::new(budget).weak_domination(graph)
}

/// The fewest vertices that between them show every blind one that can be shown. It is at most δ + 2.
pub fn blind_domination(graph: &Graph, budget: Budget) -> Certificate {
    showing(graph, |class| class != Observability::Unobservable, &mut Meter::new(budget, graph))
}

/// The least set that shows the blind vertices of the `wanted` classes.
fn showing(graph: &Graph, wanted: fn(Observability) -> bool, meter: &mut Meter) -> Certificate {
    let demands = graph.blind().filter(|&vertex| wanted(graph.observability_of(vertex)));
    let problem = cover::Cover::new(graph.vertex_count(), demands.map(|vertex| graph.candidates(vertex)));
    least_cover(&problem, meter)
}

fn least_cover(problem: &impl Incidence, meter: &mut Meter) -> Certificate {
    let cover::Bounds { mut best, lower } = domination::solve(problem, meter);
    best.sort_unstable();
    Certificate { lower, upper: best.len(), set: best }
}

/// The greedy dominating set in the order chosen, or a smaller one in rising order.
pub(crate) fn hubs(graph: &Graph, budget: Budget) -> Vec<usize> {
    domination::solve(&graph.coverable(), &mut Meter::new(budget, graph)).best
}

/// The independence number α: the most vertices of which none shows another. Direction and blindness are ignored.
///
/// ```
/// use sidelong_graphs::{Budget, generate, independence};
///
/// let alpha = independence(&generate::cycle(9)?, Budget::default());
/// assert!(alpha.is_proved() && alpha.set().len() == 4);
/// # Ok::<(), sidelong_graphs::GraphError>(())
/// ```
pub fn independence(graph: &Graph, budget: Budget) -> Certificate {
    Search::new(budget).independence(graph)
}

/// An upper bound on the size of the largest acyclic induced subgraph, which the regret bounds of Exp3-SET and its kin
/// depend on. For an undirected graph that size is α.
///
/// Two vertices that show each other form a cycle, so this is the upper bound on α for the graph of such pairs.
pub fn acyclic_bound(graph: &Graph, budget: Budget) -> usize {
    independence(&graph.blind_where(|_| false).two_way(), budget).upper
}

/// The solvers, with a flag by which another thread can end them as if their budget had run out.
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
/// use sidelong_graphs::{Budget, Search, generate};
///
/// let endless = Search::new(Budget::steps(u64::MAX));
/// let stopped = endless.with_stop(Arc::new(AtomicBool::new(true)));
/// assert!(!stopped.domination(&generate::erdos_renyi(500, 0.05, 1)?).is_proved());
/// # Ok::<(), sidelong_graphs::GraphError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Search {
    budget: Budget,
    stop: Option<Arc<AtomicBool>>,
}

impl Search {
    /// A search that only its budget ends.
    pub fn new(budget: Budget) -> Self {
        Self { budget, stop: None }
    }

    /// It also ends soon after `stop` is set.
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// As [`domination`](fn@crate::domination).
    pub fn domination(&self, graph: &Graph) -> Certificate {
        least_cover(&graph.coverable(), &mut self.meter(graph))
    }

    /// As [`weak_domination`].
    pub fn weak_domination(&self, graph: &Graph) -> Certificate {
        showing(graph, |class| class == Observability::Weak, &mut self.meter(graph))
    }

    /// As [`independence`](fn@crate::independence).
    pub fn independence(&self, graph: &Graph) -> Certificate {
        let mut meter = self.meter(graph);
        let (set, upper) = independence::solve(&graph.blind_where(|_| false).with_direction(false), &mut meter);
        Certificate { lower: set.len(), upper, set }
    }

    fn meter(&self, graph: &Graph) -> Meter {
        Meter::new(self.budget, graph).with_stop(self.stop.clone())
    }
}
