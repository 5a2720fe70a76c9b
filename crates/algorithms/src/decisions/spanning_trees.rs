//! Links that connect a network.

use super::error::check_action_count;
use super::network::{Network, Step, exits};
use super::{DecisionError, DecisionSet, Scratch};
use crate::Random;

/// `spanning-trees`: every set of links that connects all the vertices with no cycle.
///
/// The oracle is Kruskal's algorithm. Random draws are uniform, by Wilson's algorithm, and take as long as a random
/// walk needs to reach the first vertex: up to n² steps on a chain of n.
#[derive(Debug, Clone)]
pub struct SpanningTrees {
    network: Network,
    exits: Vec<Vec<Step>>,
}

impl SpanningTrees {
    /// The trees of these links, which are the actions, in order, named as the arcs of [`Paths`](super::Paths) are.
    ///
    /// Direction is ignored, so a link that is listed both ways is two actions, of which a tree takes at most one. A
    /// loop is in no tree.
    pub fn new<S: AsRef<str>>(links: impl IntoIterator<Item = (S, S)>) -> Result<Self, DecisionError> {
        let network = Network::new(links)?;
        let vertices = 0..network.names.len();
        let mut parents: Vec<usize> = vertices.clone().collect();
        network.arcs.iter().for_each(|&link| _ = join(&mut parents, link));
        if let Some(apart) = vertices.clone().find(|&vertex| join(&mut parents, (0, vertex))) {
            let gap = format!("no chain of links joins `{}` to `{}`", network.names[0], network.names[apart]);
            return Err(DecisionError::Empty(format!("there is no spanning tree: {gap}")));
        }
        check_action_count(vertices.len() - 1)?;
        let links = network.numbered_arcs().filter(|(_, (from, to))| from != to);
        let both_ways = links.flat_map(|(action, (from, to))| [(action, (from, to)), (action, (to, from))]);
        Ok(Self { exits: exits(vertices.len(), both_ways), network })
    }
}

/// Joins a link's ends in a union-find forest, and says whether they were apart.
fn join(parents: &mut [usize], link: (usize, usize)) -> bool {
    let [one, other] = [link.0, link.1].map(|mut vertex| {
        while parents[vertex] != vertex {
            parents[vertex] = parents[parents[vertex]];
            vertex = parents[vertex];
        }
        vertex
    });
    parents[one.max(other)] = one.min(other);
    one != other
}

impl DecisionSet for SpanningTrees {
    fn action_count(&self) -> usize {
        self.network.arcs.len()
    }

    fn max_size(&self) -> usize {
        self.exits.len() - 1
    }

    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) {
        let ([], [order, parents]) = scratch.slices([], [costs.len(), self.exits.len()]);
        for numbers in [&mut *order, &mut *parents] {
            numbers.iter_mut().zip(0..).for_each(|(place, number)| *place = number);
        }
        order.sort_unstable_by(|&one, &other| costs[one].total_cmp(&costs[other]).then(one.cmp(&other)));
        decision.clear();
        decision.extend(order.iter().filter(|&&link| join(parents, self.network.arcs[link])).take(self.max_size()));
        decision.sort_unstable();
    }

    fn action_names(&self) -> Option<Vec<String>> {
        Some(self.network.action_names())
    }

    fn draw(&self, random: &mut Random, decision: &mut Vec<usize>, scratch: &mut Scratch) {
        const IN_TREE: usize = usize::MAX;
        let ([], [last_exit]) = scratch.slices([], [self.exits.len()]);
        last_exit.fill(0);
        last_exit[0] = IN_TREE;
        decision.clear();
        for start in 1..self.exits.len() {
            // Walk to the tree. Keeping only the last exit from each vertex erases the walk's loops.
            let mut vertex = start;
            while last_exit[vertex] != IN_TREE {
                last_exit[vertex] = random.below(self.exits[vertex].len());
                vertex = self.exits[vertex][last_exit[vertex]].to;
            }
            vertex = start;
            while last_exit[vertex] != IN_TREE {
                let step = self.exits[vertex][std::mem::replace(&mut last_exit[vertex], IN_TREE)];
                decision.push(step.action);
                vertex = step.to;
            }
        }
        decision.sort_unstable();
    }
}
