//! The set behind the floor on regret of an [observable](SwitchingClass::Observable) graph.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Budget, Meter};
use crate::{Graph, SwitchingClass, greedy};

/// Unless n/m reaches γ the search cannot prove a set the best, so it ends by itself: after this many sweeps for each vertex, or with the
/// first sweep that ends past this many steps.
const SWEEPS_PER_VERTEX: usize = 20;
const STEPS: usize = 4_000_000;

/// Two vertices or more, of which each shows at most one, itself included, and any other vertex shows few.
///
/// The set is its own certificate of a [floor](Self::floor).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FewObservers {
    graph: Graph,
    set: Vec<usize>,
    observers: usize,
}

impl FewObservers {
    /// The graph that it was found in.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The n members, in rising order.
    pub fn set(&self) -> &[usize] {
        &self.set
    }

    /// The most members that any vertex shows, m ≥ 1.
    pub fn observers(&self) -> usize {
        self.observers
    }

    /// F = (n/m)^(1/3) T^(2/3)/(256 log₂(2T)). Where a switch costs 1 or more, no learner's worst mean regret is less
    /// (Cesa-Bianchi et al. 2026, Proposition 4).
    ///
    /// The proposition needs 2 ≤ n ≤ T, so at most T members count, and the floor of one round is 0.
    pub fn floor(&self, horizon: u64) -> f64 {
        let rounds = horizon as f64;
        let share = rounds.min(self.set.len() as f64) / self.observers as f64;
        if horizon < 2 { 0.0 } else { libm::cbrt(share * rounds * rounds) / (256.0 * libm::log2(2.0 * rounds)) }
    }

    /// Takes each vertex in turn, unless a member would then show two members, or any vertex more than `cap`. Adds its
    /// looks at an arc to `steps`.
    fn greedy<'a>(graph: &Graph, order: impl Iterator<Item = &'a usize>, cap: usize, steps: &mut usize) -> Self {
        let (mut is_member, mut shown) = (vec![false; graph.vertex_count()], vec![0; graph.vertex_count()]);
        let mut set = Vec::new();
        for &vertex in order {
            let has_room = |&viewer: &usize| {
                *steps += 1;
                shown[viewer] < if is_member[viewer] || viewer == vertex { 1 } else { cap }
            };
            if !is_member[vertex] && shown[vertex] <= 1 && graph.shown_by(vertex).iter().all(has_room) {
                graph.shown_by(vertex).iter().for_each(|&viewer| shown[viewer] += 1);
                is_member[vertex] = true;
                set.push(vertex);
            }
        }
        *steps += 2 * graph.vertex_count();
        Self { graph: graph.clone(), set, observers: shown.into_iter().max().unwrap_or(1) }
    }
}

/// A set with a large n/m, which is at most γ, or `None` unless the graph is [observable](SwitchingClass::Observable).
///
/// The search is our own. For each cap on m up to ⌈ln K⌉ + 1 it adds vertices greedily, the least shown first. It then
/// forces in one random vertex after another, and keeps any set that is no smaller. It ends by itself after a few
/// million steps, or on a large graph after one pass for each cap, and the result is then the same on every machine.
///
/// ```
/// use sidelong_graphs::{Budget, few_observers, generate};
///
/// let found = few_observers(&generate::cycle(12)?, Budget::default()).expect("a cycle is observable");
/// assert_eq!((found.set().len(), found.observers()), (4, 1));
/// assert!((found.floor(1_000_000) - 2.96).abs() < 0.005);
/// # Ok::<(), sidelong_graphs::GraphError>(())
/// ```
pub fn few_observers(graph: &Graph, budget: Budget) -> Option<FewObservers> {
    let mut meter = Meter::new(budget, graph);
    let SwitchingClass::Observable(pair) = graph.switching_class() else { return None };
    let (vertices, mut steps) = (graph.vertex_count(), 0);
    let mut best = FewObservers::greedy(graph, pair.iter(), 2, &mut steps);
    let hubs = greedy::cover(graph).len();
    let mut largest = vec![Vec::new(); libm::log(vertices as f64).ceil() as usize + 1];
    let (mut order, mut random) = (Vec::from_iter(0..vertices), Xoshiro256PlusPlus::seed_from_u64(0));
    'search: for sweep in 0..SWEEPS_PER_VERTEX * vertices {
        if sweep > 0 {
            order.shuffle(&mut random);
        }
        if sweep % 2 == 0 {
            order.sort_by_key(|&vertex| graph.shown_by(vertex).len());
        }
        for (cap, largest) in (1..).zip(&mut largest) {
            let (forced, before) = ((sweep > 0).then(|| random.random_range(0..vertices as u32) as usize), steps);
            let found = FewObservers::greedy(graph, forced.iter().chain(&*largest).chain(&order), cap, &mut steps);
            if found.set.len() >= largest.len() {
                largest.clone_from(&found.set);
            }
            // Of two sets with the same floor, the one with the lesser m is the plainer.
            let merit = |one: &FewObservers, other: &FewObservers| (one.set.len() * other.observers, other.observers);
            if found.set.len() > 1 && merit(&found, &best) > merit(&best, &found) {
                best = found;
            }
            meter.spend(steps - before);
            if meter.left() == 0 || best.set.len() == hubs * best.observers {
                break 'search;
            }
        }
        if steps >= STEPS {
            break;
        }
    }
    best.set.sort_unstable();
    Some(best)
}
