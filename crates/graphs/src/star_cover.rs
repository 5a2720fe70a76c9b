//! A partition of the vertices into stars.

use std::ops::Range;

use crate::{Budget, Graph, GraphError, greedy, solve};

/// A dominating set (the *hubs*, R), with each vertex given to one hub that shows it.
///
/// Stars are numbered in the order of [`hubs`](Self::hubs). A hub belongs to its own star, and any other vertex to
/// the first hub that shows it. Methods that take a star or a vertex panic if there is none with that number.
///
/// A [blind](Graph::with_blind) hub also belongs to its own star, though it is another hub that shows it. A vertex that
/// nothing shows is a star by itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StarCover {
    hubs: Vec<usize>,
    members: Vec<usize>,
    starts: Vec<usize>,
    star_of: Vec<usize>,
}

impl StarCover {
    /// The paper's cover, by greedy set cover: at most (1 + ln K) γ hubs, in near-linear time.
    pub fn greedy(graph: &Graph) -> Self {
        Self::around(graph, greedy::cover(&graph.coverable()))
    }

    /// The cover that learners take by default: the [greedy](Self::greedy) one, unless [`domination`](crate::domination)
    /// finds fewer hubs within the default [`Budget`]. It is the same on every machine.
    pub fn best(graph: &Graph) -> Self {
        Self::around(graph, solve::hubs(graph, Budget::default()))
    }

    /// The cover with these hubs, which must differ and between them show every vertex.
    pub fn from_hubs(graph: &Graph, hubs: impl IntoIterator<Item = usize>) -> Result<Self, GraphError> {
        let vertices = graph.vertex_count();
        let (mut is_hub, mut shown) = (vec![false; vertices], vec![false; vertices]);
        let mut listed = Vec::new();
        for hub in hubs {
            if std::mem::replace(is_hub.get_mut(hub).ok_or(GraphError::NoSuchVertex { vertex: hub, vertices })?, true) {
                return Err(GraphError::RepeatedHub(graph.name(hub).into()));
            }
            graph.shows(hub).iter().for_each(|&vertex| shown[vertex] = true);
            listed.push(hub);
        }
        match shown.iter().position(|&shown| !shown) {
            Some(vertex) => Err(GraphError::Uncovered(graph.name(vertex).into())),
            None => Ok(Self::around(graph, listed)),
        }
    }

    /// Shares out the vertices among the members of a dominating set.
    fn around(graph: &Graph, hubs: Vec<usize>) -> Self {
        const UNCLAIMED: usize = usize::MAX;
        let mut star_of = vec![UNCLAIMED; graph.vertex_count()];
        hubs.iter().enumerate().for_each(|(star, &hub)| star_of[hub] = star);
        let mut members = Vec::with_capacity(graph.vertex_count());
        let mut starts = vec![0];
        for (star, &hub) in hubs.iter().enumerate() {
            members.push(hub);
            for &leaf in graph.shows(hub) {
                if star_of[leaf] == UNCLAIMED {
                    star_of[leaf] = star;
                    members.push(leaf);
                }
            }
            starts.push(members.len());
        }
        Self { hubs, members, starts, star_of }
    }

    /// The hub of each star.
    #[inline]
    pub fn hubs(&self) -> &[usize] {
        &self.hubs
    }

    /// The vertices of a star: its hub, then its leaves in rising order.
    #[inline]
    pub fn star(&self, star: usize) -> &[usize] {
        &self.members[self.span(star)]
    }

    /// The star that a vertex belongs to.
    #[inline]
    pub fn star_of(&self, vertex: usize) -> usize {
        self.star_of[vertex]
    }

    /// Whether a vertex is a hub.
    #[inline]
    pub fn is_hub(&self, vertex: usize) -> bool {
        self.hubs[self.star_of[vertex]] == vertex
    }

    /// How many hubs show a vertex of the graph that this covers.
    pub fn hubs_showing(&self, graph: &Graph, vertex: usize) -> usize {
        let showing = graph.shown_by(vertex);
        if self.hubs.len() < showing.len() {
            self.hubs.iter().filter(|hub| showing.binary_search(hub).is_ok()).count()
        } else {
            showing.iter().filter(|&&other| self.is_hub(other)).count()
        }
    }

    /// Every vertex, star after star. Data kept in this order has each star in one piece.
    #[inline]
    pub fn members(&self) -> &[usize] {
        &self.members
    }

    /// Where a star lies in [`members`](Self::members).
    #[inline]
    pub fn span(&self, star: usize) -> Range<usize> {
        self.starts[star]..self.starts[star + 1]
    }
}
