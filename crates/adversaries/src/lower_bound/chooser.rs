//! Draws the actions that follow the walk.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use sidelong_graphs::{Budget, FewObservers, Graph, StarCover, SwitchingClass, few_observers};

use crate::ActiveSet;

/// What is worked out once from a graph, so that every draw succeeds.
#[derive(Debug)]
pub(super) enum Chooser {
    All,
    /// For each vertex, the ordered pairs that start at it or before it.
    Pair {
        pairs_so_far: Vec<u64>,
    },
    Leaves(StarCover),
    /// The same actions in every draw.
    Fixed(Vec<usize>),
    FewObservers(FewObservers),
    /// A vertex that is in some packing of two.
    Packing {
        starter: usize,
    },
}

impl Chooser {
    /// Fails with the reason why the graph cannot carry two or more active actions of this kind.
    pub(crate) fn new(graph: &Graph, active: ActiveSet) -> Result<Self, &'static str> {
        let vertices = graph.vertex_count();
        if vertices < 2 {
            return Err("it needs two active actions, and the graph has one vertex");
        }
        match active {
            ActiveSet::All if graph.edge_count() == 0 => Ok(Self::All),
            ActiveSet::All => {
                Err("it needs a graph with no edges, since an edge compares two actions without a switch")
            }
            ActiveSet::Pair => {
                let mut pairs = 0;
                let pairs_so_far = Vec::from_iter((0..vertices).map(|vertex| {
                    let one_way = graph.shown_by(vertex).iter().filter(|&&other| !shows(graph, vertex, other)).count();
                    pairs += (vertices - graph.shows(vertex).len() - one_way) as u64;
                    pairs
                }));
                let reason = "it needs two actions of which neither shows the other, and every pair is joined";
                (pairs > 0).then_some(Self::Pair { pairs_so_far }).ok_or(reason)
            }
            ActiveSet::Leaves => {
                let cover = StarCover::greedy(graph);
                let is_spoke =
                    |(from, to)| cover.star_of(from) == cover.star_of(to) && (cover.is_hub(from) || cover.is_hub(to));
                if !graph.edges().all(is_spoke) {
                    return Err("it needs a union of stars; `packing` is the same idea on any graph");
                }
                let reason = "it needs two active actions, and one star gives one; `pair` can use two of its leaves";
                (cover.hubs().len() > 1).then_some(Self::Leaves(cover)).ok_or(reason)
            }
            ActiveSet::Packing => find_starter(graph)
                .map(|starter| Self::Packing { starter })
                .ok_or("it needs two active actions, and every two actions are shown together by some action"),
            ActiveSet::Independent => Some(independent(graph))
                .filter(|active| active.len() > 1)
                .map(Self::Fixed)
                .ok_or("it needs two actions of which neither shows the other, and every pair is joined"),
            ActiveSet::FewObservers => {
                few_observers(graph, Budget::default()).map(Self::FewObservers).ok_or_else(|| {
                    match graph.switching_class() {
                        SwitchingClass::Unobservable(_) => {
                            "it needs an observable graph, and no action shows some action"
                        }
                        _ => "it needs two actions of which neither shows both, and this graph is strongly revealing",
                    }
                })
            }
        }
    }

    /// Two or more active actions, in rising order.
    pub(crate) fn draw(&self, graph: &Graph, random: &mut impl Rng) -> Vec<usize> {
        let vertices = 0..graph.vertex_count();
        let mut active = match self {
            Self::All => vertices.collect(),
            Self::Fixed(active) => active.clone(),
            Self::FewObservers(found) => found.set().to_vec(),
            Self::Pair { pairs_so_far } => {
                let pair = random.random_range(0..pairs_so_far[vertices.end - 1]);
                let first = pairs_so_far.partition_point(|&pairs| pairs <= pair);
                let partners = vertices.filter(|&other| !shows(graph, first, other) && !shows(graph, other, first));
                partners.skip((pairs_so_far[first] - pair - 1) as usize).take(1).chain([first]).collect()
            }
            Self::Leaves(cover) => {
                let stars = (0..cover.hubs().len()).map(|star| cover.star(star));
                stars.map(|star| star[random.random_range(usize::from(star.len() > 1)..star.len())]).collect()
            }
            Self::Packing { starter } => {
                let mut order: Vec<usize> = vertices.collect();
                order.shuffle(random);
                // A central vertex, if it comes first, can shut out all the others.
                Some(pack(graph, &order))
                    .filter(|packing| packing.len() > 1)
                    .unwrap_or_else(|| pack(graph, [starter].into_iter().chain(&order)))
            }
        };
        active.sort_unstable();
        active
    }
}

fn shows(graph: &Graph, from: usize, to: usize) -> bool {
    graph.shows(from).binary_search(&to).is_ok()
}

fn independent(graph: &Graph) -> Vec<usize> {
    let neighbours = |vertex: usize| graph.shows(vertex).iter().chain(graph.shown_by(vertex));
    let mut order: Vec<usize> = (0..graph.vertex_count()).collect();
    order.sort_by_cached_key(|&vertex| neighbours(vertex).count());
    let mut is_taken = vec![false; order.len()];
    order.retain(|&vertex| {
        is_taken[vertex] = neighbours(vertex).all(|&other| !is_taken[other]);
        is_taken[vertex]
    });
    order
}

/// Takes each vertex in turn, unless some action would then show two.
pub(super) fn pack<'a>(graph: &Graph, order: impl IntoIterator<Item = &'a usize>) -> Vec<usize> {
    let mut shows_one = vec![false; graph.vertex_count()];
    let claim = |vertex: &usize| {
        let viewers = graph.shown_by(*vertex);
        let free = viewers.iter().all(|&viewer| !shows_one[viewer]);
        if free {
            viewers.iter().for_each(|&viewer| shows_one[viewer] = true);
        }
        free
    };
    order.into_iter().copied().filter(claim).collect()
}

/// A vertex that is never shown together with some other. This is quadratic only where nearly no such pair exists.
fn find_starter(graph: &Graph) -> Option<usize> {
    let vertices = graph.vertex_count();
    if (0..vertices).any(|vertex| graph.shows(vertex).len() == vertices) {
        return None;
    }
    let mut last_seen_with = vec![usize::MAX; vertices];
    (0..vertices).find(|&vertex| {
        let companions = graph.shown_by(vertex).iter().flat_map(|&viewer| graph.shows(viewer));
        let mut distinct = companions.filter(|&&other| std::mem::replace(&mut last_seen_with[other], vertex) != vertex);
        distinct.nth(vertices - 1).is_none()
    })
}
