//! The domination number: the least cover of the vertices by what each shows.

use super::Meter;
use super::cover::{Bounds, Branching, Cover, Elimination, LocalSearch, Methods, Reducer, Search, relaxation};
use super::independence::VertexCover;
use crate::greedy::{self, Incidence};

/// Every demand of `problem` has a candidate.
pub(super) fn solve(problem: &impl Incidence, meter: &mut Meter) -> Bounds {
    let mut bounds = first_bounds(problem);
    if bounds.is_closed() || meter.left() == 0 {
        return bounds;
    }
    let (mut set, kernel) = {
        let demands = (0..problem.demand_count()).map(|demand| problem.candidates(demand));
        let whole = Cover::new(problem.candidate_count(), demands);
        let mut reducer = Reducer::new(&whole);
        reducer.examine_all();
        reducer.settle(meter);
        (reducer.taken().to_vec(), reducer.rest())
    };
    let mut search = Search::new(&kernel.cover, first_bounds, methods);
    search.finish(meter);
    let rest = search.bounds();
    bounds.raise(set.len() + rest.lower);
    set.extend(rest.best.iter().map(|&candidate| kernel.candidates[candidate] as usize));
    set.sort_unstable();
    bounds.offer(set);
    bounds
}

fn methods(part: &Cover) -> Methods {
    if part.met_by.iter().all(|candidates| candidates.len() == 2) {
        return vec![Box::new(VertexCover::default())];
    }
    vec![Box::new(LocalSearch::new(part)), Box::new(Branching::new(part)), Box::new(Elimination::default())]
}

fn first_bounds(problem: &impl Incidence) -> Bounds {
    Bounds { best: greedy::cover(problem), lower: relaxation::first_bound(problem) }
}
