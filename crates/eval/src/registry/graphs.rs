//! The kinds for `[graph]`.

use std::sync::Arc;

use sidelong_algorithms::ActionSpace;
use sidelong_graphs::read::ReadOptions;
use sidelong_graphs::{Graph, GraphError, generate};

use super::{Built, files};
use crate::{Kind, Parameters, Registry};

pub(super) fn add(mut registry: Registry) -> Registry {
    let sized = |name, about| Kind::new(name, about).with_parameter("vertices", "how many");
    let random = |name, about, key, meaning| {
        sized(name, about)
            .with_parameter(key, meaning)
            .with_parameter("seed", "derived from the experiment's by default")
    };
    let stars = Kind::new("stars", "Separate stars, each hub numbered just before its leaves")
        .with_parameter("stars", "how many")
        .with_parameter("leaves", "how many each star has");
    let cliques = Kind::new("cliques", "Separate cliques")
        .with_parameter("cliques", "how many")
        .with_parameter("size", "the vertices in each");
    let grid = Kind::new("grid", "A grid").with_parameter("rows", "how many").with_parameter("columns", "how many");
    let file = Kind::new("file", "An edge list, a matrix, or DIMACS, PACE, METIS, Matrix Market, GraphML or GML");
    let file = files::with_keys(file.with_parameter("path", files::PATH), ReadOptions::KEYS);
    registry.graphs.put(file, Arc::new(|given, _| Ok(ActionSpace::from(&files::graph(given)?).into())));
    registry
        .with_graph(stars, |given, _| Ok(generate::stars(given.required("stars")?, given.required("leaves")?)?))
        .with_graph(sized("empty", "No edges: plain bandit feedback"), of_size(generate::empty))
        .with_graph(sized("complete", "Every edge: full information"), of_size(generate::complete))
        .with_graph(sized("path", "A path"), of_size(generate::path))
        .with_graph(sized("cycle", "A cycle"), of_size(generate::cycle))
        .with_graph(grid, |given, _| Ok(generate::grid(given.required("rows")?, given.required("columns")?)?))
        .with_graph(cliques, |given, _| Ok(generate::cliques(given.required("cliques")?, given.required("size")?)?))
        .with_graph(sized("total-order", "Each action shows all lower ones"), of_size(generate::total_order))
        .with_graph(
            sized("revealing", "Action 0 shows all, and the others are blind and show nothing"),
            of_size(generate::revealing),
        )
        .with_graph(
            random("erdos-renyi", "Independent random edges", "probability", "of each edge"),
            at_random("probability", generate::erdos_renyi),
        )
        .with_graph(
            random("preferential-attachment", "New vertices favour well-linked ones", "links", "from each new vertex"),
            at_random("links", generate::preferential_attachment),
        )
        .with_graph(
            random("geometric", "Random points in the unit square, joined when near", "radius", "how near"),
            at_random("radius", generate::geometric),
        )
}

fn of_size(generate: fn(usize) -> Result<Graph, GraphError>) -> impl Fn(&Parameters<'_>, u64) -> Built<Graph> {
    move |parameters, _| Ok(generate(parameters.required("vertices")?)?)
}

fn at_random<T: serde::de::DeserializeOwned>(
    key: &'static str,
    generate: fn(usize, T, u64) -> Result<Graph, GraphError>,
) -> impl Fn(&Parameters<'_>, u64) -> Built<Graph> {
    move |parameters, seed| {
        let seed = parameters.optional("seed")?.unwrap_or(seed);
        Ok(generate(parameters.required("vertices")?, parameters.required(key)?, seed)?)
    }
}
