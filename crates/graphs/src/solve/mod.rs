//! Domination and independence numbers, each with a set on one side and a proof on the other.
//!
//! Both are set-cover problems, so each reduces its graph and hands what is left to [`cover`].

mod budget;
mod cover;
mod domination;
mod few_observers;
mod independence;
#[cfg(test)]
mod tests;

pub use budget::Budget;
use budget::Meter;
pub use few_observers::{FewObservers, few_observers};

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
    least_cover(&graph.coverable(), &mut Meter::new(budget, graph))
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
    showing(graph, |class| class == Observability::Weak, &mut Meter::new(budget, graph))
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
    let mut meter = Meter::new(budget, graph);
    let (set, upper) = independence::solve(&graph.blind_where(|_| false).with_direction(false), &mut meter);
    Certificate { lower: set.len(), upper, set }
}

/// An upper bound on the size of the largest acyclic induced subgraph, which the regret bounds of Exp3-SET and its kin
/// depend on. For an undirected graph that size is α.
///
/// Two vertices that show each other form a cycle, so this is the upper bound on α for the graph of such pairs.
pub fn acyclic_bound(graph: &Graph, budget: Budget) -> usize {
    independence(&graph.blind_where(|_| false).two_way(), budget).upper
}
