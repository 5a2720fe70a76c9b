//! The arcs that lead nearer a target (Dial 1971).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::decisions::network::{Network, Step, exits};

/// Whether each arc ends nearer `target` than it starts. Such arcs have no cycle, and include every shortest path.
///
/// An arc that adds no length counts if it ends fewer arcs from the target, since a network may depend on one.
pub(super) fn leading_nearer(network: &Network, lengths: &[f64], target: usize) -> Vec<bool> {
    let entries = exits(network.names.len(), network.numbered_arcs().map(|(action, (from, to))| (action, (to, from))));
    // Dijkstra's search, on distance and then arcs. Numbers that are not negative are in the order of their bits.
    let mut nearness = vec![None; network.names.len()];
    let mut queue = BinaryHeap::from([Reverse(((0.0_f64.to_bits(), 0_usize), target))]);
    while let Some(Reverse(((distance, hops), vertex))) = queue.pop() {
        if nearness[vertex].is_none() {
            nearness[vertex] = Some((distance, hops));
            let further = |&Step { action, to }| ((f64::from_bits(distance) + lengths[action]).to_bits(), to);
            queue.extend(entries[vertex].iter().map(further).map(|(distance, to)| Reverse(((distance, hops + 1), to))));
        }
    }
    let leads_nearer = |(&(from, to), length): (&(usize, usize), &f64)| match (nearness[from], nearness[to]) {
        (Some(start), Some(end)) => {
            end.0 < start.0 || end < start && (f64::from_bits(end.0) + length).to_bits() == start.0
        }
        _ => false,
    };
    network.arcs.iter().zip(lengths).map(leads_nearer).collect()
}
