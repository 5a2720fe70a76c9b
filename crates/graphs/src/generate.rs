//! Families of graphs. Vertices are named "0", "1", ….
//!
//! Each takes time in proportion to the graph's size, and a seed gives the same graph on every machine.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::graph::check_size;
use crate::{Graph, GraphError};

/// No edges: plain bandit feedback.
pub fn empty(vertices: usize) -> Result<Graph, GraphError> {
    Graph::undirected(vertices, [])
}

/// Every edge: full information.
pub fn complete(vertices: usize) -> Result<Graph, GraphError> {
    cliques(1, vertices)
}

/// Each vertex is joined to the next. γ = ⌈K/3⌉ and α = ⌈K/2⌉.
pub fn path(vertices: usize) -> Result<Graph, GraphError> {
    Graph::undirected(vertices, (1..vertices).map(|vertex| (vertex - 1, vertex)))
}

/// A [`path`] whose last vertex is joined to its first.
pub fn cycle(vertices: usize) -> Result<Graph, GraphError> {
    Graph::undirected(vertices, (0..vertices).map(|vertex| (vertex, (vertex + 1) % vertices)))
}

/// A rectangular grid, numbered row by row, in which a vertex has up to four neighbours.
pub fn grid(rows: usize, columns: usize) -> Result<Graph, GraphError> {
    let vertices = rows.saturating_mul(columns);
    let across = (1..vertices).filter(|vertex| vertex % columns != 0).map(|vertex| (vertex - 1, vertex));
    let down = (columns..vertices).map(|vertex| (vertex - columns, vertex));
    Graph::undirected(vertices, across.chain(down))
}

/// A union of `stars` stars with `leaves` leaves each. Each hub is numbered just before its leaves.
pub fn stars(stars: usize, leaves: usize) -> Result<Graph, GraphError> {
    let size = leaves.saturating_add(1);
    let vertices = stars.saturating_mul(size);
    Graph::undirected(vertices, (0..vertices).map(|vertex| (vertex - vertex % size, vertex)))
}

/// A union of `cliques` complete graphs with `size` vertices each, numbered clique by clique. γ = α = `cliques`.
pub fn cliques(cliques: usize, size: usize) -> Result<Graph, GraphError> {
    let vertices = cliques.saturating_mul(size);
    check_size(vertices, vertices.saturating_mul(size.saturating_sub(1)) / 2)?;
    Graph::undirected(vertices, (0..vertices).flat_map(|to| (to - to % size..to).map(move |from| (from, to))))
}

/// One-sided feedback, as with stock levels: each vertex shows every lower one. Directed, with γ = 1.
pub fn total_order(vertices: usize) -> Result<Graph, GraphError> {
    check_size(vertices, vertices.saturating_mul(vertices.saturating_sub(1)) / 2)?;
    Graph::directed(vertices, (0..vertices).flat_map(|from| (0..from).map(move |to| (from, to))))
}

/// Vertex 0 shows every vertex, and the others are blind and show nothing. From three vertices it is weakly
/// observable, with δ = 1. With two it is apple tasting.
pub fn revealing(vertices: usize) -> Result<Graph, GraphError> {
    Graph::directed(vertices, (1..vertices).map(|to| (0, to)))?.with_blind(1..vertices)
}

/// The Erdős–Rényi graph G(K, p): each pair is joined independently with this probability.
pub fn erdos_renyi(vertices: usize, probability: f64, seed: u64) -> Result<Graph, GraphError> {
    if !(0.0..=1.0).contains(&probability) {
        return Err(GraphError::Parameter { name: "probability", range: "from 0 to 1", value: probability });
    }
    check_size(vertices, (probability * pair_count(vertices)) as usize)?;
    if probability == 0.0 {
        return empty(vertices);
    }
    // The gaps between edges, in the list of all pairs, are geometric (Batagelj and Brandes 2005).
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let log_miss = libm::log1p(-probability);
    let (mut from, mut to) = (0_u64, 1);
    let edges = std::iter::from_fn(|| {
        from = from.saturating_add((libm::log1p(-random.random::<f64>()) / log_miss) as u64);
        while from >= to as u64 && to < vertices {
            from -= to as u64;
            to += 1;
        }
        (to < vertices).then(|| {
            from += 1;
            (from as usize - 1, to)
        })
    });
    Graph::undirected(vertices, edges)
}

/// The Barabási–Albert graph. From a clique on `links + 1` vertices, each new vertex is joined to `links` different
/// earlier ones, drawn in proportion to their degrees.
pub fn preferential_attachment(vertices: usize, links: usize, seed: u64) -> Result<Graph, GraphError> {
    check_size(vertices, 0)?;
    if !(1..vertices).contains(&links) {
        let range = "at least 1 and less than the number of vertices";
        return Err(GraphError::Parameter { name: "links", range, value: links as f64 });
    }
    check_size(vertices, links.saturating_mul(2 * vertices - links - 1) / 2)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut edges: Vec<_> = (0..=links as u32).flat_map(|to| (0..to).map(move |from| (from, to))).collect();
    let mut last_joined_to = vec![0; vertices];
    for new in links as u32 + 1..vertices as u32 {
        let earlier = edges.len();
        while edges.len() < earlier + links {
            let edge = edges[random.random_range(0..earlier as u32) as usize];
            let old = if random.random() { edge.0 } else { edge.1 };
            if std::mem::replace(&mut last_joined_to[old as usize], new) != new {
                edges.push((old, new));
            }
        }
    }
    Graph::from_pairs(vertices, &edges, false)
}

/// Uniform points in the unit square, joined where they are at most `radius` apart.
pub fn geometric(vertices: usize, radius: f64, seed: u64) -> Result<Graph, GraphError> {
    if !(0.0..f64::INFINITY).contains(&radius) {
        return Err(GraphError::Parameter { name: "radius", range: "finite and at least 0", value: radius });
    }
    // The chance that two points are joined, exact up to a radius of 1 and a slight underestimate beyond.
    let reach = radius.min(1.0);
    let chance = reach * reach * (std::f64::consts::PI - reach * 8.0 / 3.0 + reach * reach / 2.0);
    check_size(vertices, (chance * pair_count(vertices)) as usize)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    // Cells are at least `radius` wide, so a point's neighbours lie in the nine around it.
    let side = ((1.0 / radius.abs()) as usize).clamp(1, vertices.isqrt());
    let cell = |coordinate: f64| ((coordinate * side as f64) as usize).min(side - 1);
    let mut points: Vec<(usize, f64, f64, usize)> = (0..vertices)
        .map(|vertex| {
            let (x, y) = (random.random(), random.random());
            (cell(y) * side + cell(x), x, y, vertex)
        })
        .collect();
    points.sort_unstable_by_key(|point| point.0);
    let starts: Vec<usize> = (0..=side * side).map(|cell| points.partition_point(|point| point.0 < cell)).collect();
    let (points, starts) = (&points, &starts);
    let edges = points.iter().flat_map(|&(cell, x, y, from)| {
        let around = |place: usize| place.saturating_sub(1)..(place + 2).min(side);
        let columns = around(cell % side);
        around(cell / side)
            .flat_map(move |row| &points[starts[row * side + columns.start]..starts[row * side + columns.end]])
            .filter(move |&&(_, u, v, to)| from < to && (x - u) * (x - u) + (y - v) * (y - v) <= radius * radius)
            .map(move |point| (from, point.3))
    });
    Graph::undirected(vertices, edges)
}

fn pair_count(vertices: usize) -> f64 {
    vertices as f64 * (vertices as f64 - 1.0) / 2.0
}
