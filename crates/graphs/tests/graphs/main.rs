//! Tests of `sidelong-graphs` through its public interface.

mod blind;
mod files;
mod generators;
mod graph;
mod layouts;
mod solvers;
mod switching;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sidelong_graphs::Graph;

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Directed and undirected graphs of every density, with loops and repeats among the edges given.
fn graphs(most_vertices: usize) -> impl Strategy<Value = Graph> {
    (1..=most_vertices, any::<bool>()).prop_flat_map(|(vertices, directed)| {
        let edges = |most| prop::collection::vec((0..vertices, 0..vertices), 0..=most);
        prop_oneof![edges(3 * vertices), edges(vertices * vertices)].prop_map(move |edges| {
            if directed { Graph::directed(vertices, edges) } else { Graph::undirected(vertices, edges) }.unwrap()
        })
    })
}
