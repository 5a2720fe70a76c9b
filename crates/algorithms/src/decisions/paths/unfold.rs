//! Turns a network into one with no cycle that has the same simple paths.
//!
//! A depth-first search makes a *node* for each way of arriving at a vertex. A path never returns to a strongly
//! connected component that it has left, so all the ways of entering a component at one vertex share a node. Where
//! there is no cycle that is a node for each vertex; inside a component it is a tree of the simple paths.
//!
//! A plain search can spend exponential time in a region whose way out is already on the path. Johnson's blocking
//! (1975) prevents that: a vertex that led nowhere stays blocked until one of its exits is released.

use super::Paths;
use super::components::components;
use crate::decisions::DecisionError;
use crate::decisions::network::{Network, Step, exits};

/// The target's node.
pub(super) const END: usize = 0;

/// Nodes whose steps all lead to earlier nodes, and in the end to [`END`].
#[derive(Debug, Clone)]
pub(super) struct Unfolded {
    steps: Vec<Step>,
    /// Where each node's steps end, and the next one's start.
    ends: Vec<usize>,
}

/// A vertex on the search's path.
struct Visit<'a> {
    arrival: Step,
    /// Whether the arrival came from another component.
    enters: bool,
    untried: std::slice::Iter<'a, Step>,
    /// Where its steps start, among those that have been found and have no node yet.
    first_found: usize,
}

impl Unfolded {
    /// The paths along the arcs that are `open`.
    pub(super) fn new(network: &Network, open: &[bool], source: usize, target: usize) -> Result<Self, DecisionError> {
        let (vertex_count, arc_count) = (network.names.len(), network.arcs.len());
        let usable = network.numbered_arcs().filter(|&(action, _)| open[action]);
        let usable = usable.filter(|&(_, (from, to))| from != to && from != target && to != source);
        let entries = exits(vertex_count, usable.clone().map(|(action, (from, to))| (action, (to, from))));
        let exits = exits(vertex_count, usable);
        let component = components(&exits, &entries);

        let mut unfolded = Self { steps: Vec::new(), ends: vec![0] };
        let mut entry_nodes = vec![None; vertex_count];
        entry_nodes[target] = Some(END);
        let mut blocks = Blocks::new(vertex_count, arc_count);
        let visit = |arrival: Step, enters, first_found| Visit {
            arrival,
            enters,
            untried: exits[arrival.to].iter(),
            first_found,
        };
        let (mut path, mut found, mut searched) = (vec![visit(Step { action: 0, to: source }, true, 0)], Vec::new(), 0);
        while let Some(&mut Visit { arrival, enters, ref mut untried, first_found }) = path.last_mut() {
            let vertex = arrival.to;
            if let Some(&step) = untried.next() {
                let enters = component[step.to] != component[vertex];
                match entry_nodes[step.to] {
                    Some(node) if enters => found.push(Step { to: node, ..step }),
                    _ if blocks.block(step.to) => path.push(visit(step, enters, found.len())),
                    _ => {}
                }
                continue;
            }
            path.pop();
            if found.len() == first_found {
                blocks.wait(vertex, &exits[vertex]);
            } else {
                blocks.release(vertex);
                unfolded.steps.extend(found.drain(first_found..));
                unfolded.ends.push(unfolded.steps.len());
                found.push(Step { to: unfolded.start(), ..arrival });
                if enters {
                    entry_nodes[vertex] = Some(unfolded.start());
                }
            }
            searched += 1 + exits[vertex].len();
            let (most_kept, most_searched) = (Paths::MAX_LISTED_STEPS, Paths::MAX_SEARCH_STEPS);
            if unfolded.steps.len() > arc_count + most_kept || searched > 2 * arc_count + most_searched {
                return Err(DecisionError::TooLarge(format!(
                    "the network has cycles, and its simple paths are too many to list (the limits are {most_kept} \
                     steps kept and {most_searched} searched); at any size, `routes = \"efficient\"` \
                     (`Paths::efficient`) keeps to the arcs that lead nearer the target"
                )));
            }
        }
        Ok(unfolded)
    }

    /// The last node, which is the source's. It is [`END`] if there is no path.
    pub(super) fn start(&self) -> usize {
        self.ends.len() - 1
    }

    /// The steps out of a node other than [`END`].
    pub(super) fn steps(&self, node: usize) -> &[Step] {
        &self.steps[self.ends[node - 1]..self.ends[node]]
    }

    /// The nodes after [`END`], in order, with their steps.
    pub(super) fn nodes(&self) -> impl Iterator<Item = (usize, &[Step])> {
        (1..).zip(self.ends.windows(2).map(|ends| &self.steps[ends[0]..ends[1]]))
    }
}

/// The vertices that the search must not enter: those on its path, and those that reach the target only through it.
struct Blocks {
    blocked: Vec<bool>,
    /// For each vertex, the arcs into it, reversed, whose starts are to be released with it.
    waiting: Vec<Vec<Step>>,
    /// Whether each arc is among those.
    listed: Vec<bool>,
}

impl Blocks {
    fn new(vertex_count: usize, arc_count: usize) -> Self {
        let waiting = vec![Vec::new(); vertex_count];
        Self { blocked: vec![false; vertex_count], waiting, listed: vec![false; arc_count] }
    }

    /// Blocks a vertex, and says whether it was free.
    fn block(&mut self, vertex: usize) -> bool {
        !std::mem::replace(&mut self.blocked[vertex], true)
    }

    /// Leaves a vertex blocked until one of its exits is released.
    fn wait(&mut self, vertex: usize, exits: &[Step]) {
        for &Step { action, to } in exits {
            if !std::mem::replace(&mut self.listed[action], true) {
                self.waiting[to].push(Step { action, to: vertex });
            }
        }
    }

    fn release(&mut self, vertex: usize) {
        let mut released = vec![vertex];
        while let Some(vertex) = released.pop() {
            self.blocked[vertex] = false;
            for Step { action, to } in self.waiting[vertex].drain(..) {
                self.listed[action] = false;
                released.push(to);
            }
        }
    }
}
