//! A feedback graph for each round.

use std::sync::OnceLock;

use sidelong_graphs::{Budget, Graph, GraphError, MAX_EDGES, acyclic_bound};

use crate::Noise;

/// A feedback graph for each round, fixed in advance as the losses are. The first two methods are required.
///
/// It is a pure function of a seed and the round, so every learner meets the same graphs, and a round that nobody
/// watches builds none. Rounds count from 0, and no vertex may be blind.
///
/// ```
/// use sidelong_adversaries::GraphSequence;
/// use sidelong_graphs::{Graph, generate};
///
/// /// Each action shows all the others in its turn.
/// struct Rota(Graph);
///
/// impl GraphSequence for Rota {
///     fn union(&self) -> &Graph {
///         &self.0
///     }
///     fn graph(&self, _seed: u64, round: u64) -> Result<Graph, sidelong_graphs::GraphError> {
///         let count = self.0.vertex_count();
///         Graph::directed(count, (0..count).map(|shown| (round as usize % count, shown)))
///     }
/// }
///
/// assert_eq!(Rota(generate::complete(3)?).graph(0, 4)?.shows(1), [0, 1, 2]);
/// # Ok::<(), sidelong_graphs::GraphError>(())
/// ```
pub trait GraphSequence: Send + Sync {
    /// Every arc that some round may have. It names the actions, and learners are told it.
    fn union(&self) -> &Graph;

    /// The graph of a round, on the same vertices. It need not name them.
    fn graph(&self, seed: u64, round: u64) -> Result<Graph, GraphError>;

    /// The number of rounds that it has graphs for, if they end.
    fn round_count(&self) -> Option<u64> {
        None
    }

    /// A number that no round's α exceeds, or on directed graphs no round's largest acyclic induced subgraph.
    ///
    /// Without one, learners are tuned for [`sampled_independence`](Self::sampled_independence), and claim no bound.
    fn independence_bound(&self) -> Option<usize> {
        None
    }

    /// The mean of a quick upper bound on α, rounded up, over at most 64 of the first `rounds` rounds under seed 0.
    fn sampled_independence(&self, rounds: u64) -> Result<usize, GraphError> {
        let rounds = rounds.min(self.round_count().unwrap_or(rounds)).max(1);
        let (samples, noise, mut total) = (rounds.min(64), Noise::new(0, 1), 0);
        for sample in 0..samples {
            // One from anywhere in each equal part, since even steps could keep time with a cycle.
            let round = ((sample as f64 + noise.uniform(sample, 0)) * (rounds as f64 / samples as f64)) as u64;
            total += acyclic_bound(&self.graph(0, round.min(rounds - 1))?, Budget::steps(100_000));
        }
        Ok(total.div_ceil(samples as usize))
    }
}

/// A graph on the vertices of `union`, and directed if it is.
fn like(union: &Graph, edges: impl Iterator<Item = (usize, usize)>) -> Result<Graph, GraphError> {
    let vertices = union.vertex_count();
    if union.is_directed() { Graph::directed(vertices, edges) } else { Graph::undirected(vertices, edges) }
}

/// `fading`: in each round, each edge or arc of a base graph is there with one probability, independently.
///
/// A round costs the size of the base.
#[derive(Debug, Clone)]
pub struct Fading {
    base: Graph,
    keep: f64,
}

impl Fading {
    /// Keeps each edge of `base` with the probability `keep`.
    pub fn new(base: &Graph, keep: f64) -> Result<Self, GraphError> {
        match keep {
            0.0..=1.0 => Ok(Self { base: base.clone(), keep }),
            _ => Err(GraphError::Parameter { name: "keep", range: "from 0 to 1", value: keep }),
        }
    }
}

impl GraphSequence for Fading {
    fn union(&self) -> &Graph {
        &self.base
    }

    fn graph(&self, seed: u64, round: u64) -> Result<Graph, GraphError> {
        let noise = Noise::new(seed, self.base.edge_count());
        let kept = self.base.edges().enumerate().filter(|&(place, _)| noise.uniform(round, place) < self.keep);
        like(&self.base, kept.map(|(_, edge)| edge))
    }
}

/// `roving-hub` †: the graphs of the lower bound in Appendix I of Arora, Marinov and Mohri (2019), from memory of an
/// appendix that we could not read.
///
/// Of 2a actions, the first a have no edges among them, and the others form a clique. In each round one of the clique,
/// drawn afresh, is joined to all the first a. So γ = 1 and α = a + 1 in every round (but α = 1 at a = 1), and a
/// learner that is not told the graph in advance meets the hub once in a tries.
#[derive(Debug, Clone)]
pub struct RovingHub {
    union: Graph,
    /// The graph for each hub once it is built, if they are small enough to keep.
    built: Vec<OnceLock<Graph>>,
}

impl RovingHub {
    /// The greatest a whose a graphs are kept, in about 17 MB. Beyond it a round costs a².
    const MAX_KEPT: usize = 128;

    /// The sequence with a = `size`.
    pub fn new(size: usize) -> Result<Self, GraphError> {
        if size.saturating_mul(size) > MAX_EDGES / 3 * 2 {
            return Err(GraphError::TooManyEdges);
        }
        let built = vec![OnceLock::new(); if size <= Self::MAX_KEPT { size } else { 0 }];
        Ok(Self { union: Self::joining(size, size..2 * size)?, built })
    }

    /// The action that shows all the others in a round.
    pub fn hub(&self, seed: u64, round: u64) -> usize {
        self.size() + (Noise::new(seed, 1).uniform(round, 0) * self.size() as f64) as usize
    }

    fn size(&self) -> usize {
        self.union.vertex_count() / 2
    }

    fn joining(size: usize, hubs: std::ops::Range<usize>) -> Result<Graph, GraphError> {
        let clique = (size..2 * size).flat_map(|to| (size..to).map(move |from| (from, to)));
        Graph::undirected(2 * size, clique.chain(hubs.flat_map(|hub| (0..size).map(move |leaf| (hub, leaf)))))
    }
}

impl GraphSequence for RovingHub {
    fn union(&self) -> &Graph {
        &self.union
    }

    fn graph(&self, seed: u64, round: u64) -> Result<Graph, GraphError> {
        let hub = self.hub(seed, round);
        let kept = self.built.get(hub - self.size());
        if let Some(graph) = kept.and_then(OnceLock::get) {
            return Ok(graph.clone());
        }
        let graph = Self::joining(self.size(), hub..hub + 1)?;
        Ok(kept.map_or(&graph, |kept| kept.get_or_init(|| graph.clone())).clone())
    }

    fn independence_bound(&self) -> Option<usize> {
        Some(self.size() + 1)
    }
}

/// `sequence`: graphs whose edges are listed, each with its round. A round costs its vertices and edges.
#[derive(Debug, Clone)]
pub struct ListedGraphs {
    union: Graph,
    /// In the order of their rounds.
    edges: Vec<(u64, usize, usize)>,
    rounds: u64,
    repeats: bool,
}

impl ListedGraphs {
    /// The graphs on the vertices of `actions`, with its names and its direction, whose edges are these: a round from
    /// 0, and two ends. They end with the last round listed, and a round that is not listed has no edges.
    pub fn new(actions: &Graph, edges: impl IntoIterator<Item = (u64, usize, usize)>) -> Result<Self, GraphError> {
        let mut edges = Vec::from_iter(edges);
        edges.sort_unstable();
        let names = (0..actions.vertex_count()).map(|vertex| actions.name(vertex));
        let union = like(actions, edges.iter().map(|&(_, from, to)| (from, to)))?.with_names(names)?;
        Ok(Self { union, rounds: edges.last().map_or(1, |last| last.0.saturating_add(1)), edges, repeats: false })
    }

    /// Whether the graphs start again after the last.
    #[must_use]
    pub fn with_repeat(self, repeats: bool) -> Self {
        Self { repeats, ..self }
    }
}

impl GraphSequence for ListedGraphs {
    fn union(&self) -> &Graph {
        &self.union
    }

    fn graph(&self, _: u64, round: u64) -> Result<Graph, GraphError> {
        let round = round % self.rounds;
        let onward = self.edges[self.edges.partition_point(|edge| edge.0 < round)..].iter();
        like(&self.union, onward.take_while(|edge| edge.0 == round).map(|&(_, from, to)| (from, to)))
    }

    fn round_count(&self) -> Option<u64> {
        (!self.repeats).then_some(self.rounds)
    }
}
