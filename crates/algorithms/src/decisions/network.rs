//! Named arcs in order: what paths, spanning trees and matchings take their actions from.

use std::collections::HashMap;

use super::DecisionError;
use super::error::check_action_count;

/// One way out of a vertex: the action that takes it, and where it leads.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub(super) action: usize,
    pub(super) to: usize,
}

/// Arcs between vertices that are numbered in order of first appearance. Arc i is action i, loops and repeats included.
#[derive(Debug, Clone)]
pub(super) struct Network {
    pub(super) names: Vec<String>,
    pub(super) arcs: Vec<(usize, usize)>,
    /// How many times each arc has been listed, up to and including that time.
    repeats: Vec<usize>,
}

impl Network {
    pub(super) fn new<S: AsRef<str>>(arcs: impl IntoIterator<Item = (S, S)>) -> Result<Self, DecisionError> {
        let (mut names, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |name: &str| {
            numbers.get(name).copied().unwrap_or_else(|| {
                numbers.insert(name.to_owned(), names.len());
                names.push(name.to_owned());
                names.len() - 1
            })
        };
        let numbered = arcs
            .into_iter()
            .zip(1..)
            .map(|((from, to), count)| check_action_count(count).map(|_| (number(from.as_ref()), number(to.as_ref()))));
        let arcs = numbered.collect::<Result<Vec<_>, _>>()?;
        check_action_count(arcs.len())?;
        let mut seen = HashMap::new();
        let repeats = arcs.iter().map(|arc| *seen.entry(arc).and_modify(|times| *times += 1).or_insert(1)).collect();
        Ok(Self { names, arcs, repeats })
    }

    pub(super) fn vertex(&self, name: &str) -> Result<usize, DecisionError> {
        self.names.iter().position(|known| known == name).ok_or_else(|| {
            let examples: Vec<_> = self.names.iter().take(12).map(|known| format!("`{known}`")).collect();
            DecisionError::UnknownVertex { name: name.into(), examples: examples.join(", ") }
        })
    }

    /// `from->to` for each arc, with `#2`, `#3`, … after its repeats.
    pub(super) fn action_names(&self) -> Vec<String> {
        self.numbered_arcs()
            .map(|(action, (from, _))| format!("{}->{}", self.names[from], self.arrival(action)))
            .collect()
    }

    /// What follows the arrow in an action's name.
    pub(super) fn arrival(&self, action: usize) -> String {
        match (&self.names[self.arcs[action].1], self.repeats[action]) {
            (to, 1) => to.clone(),
            (to, repeat) => format!("{to}#{repeat}"),
        }
    }

    /// Each action with its arc.
    pub(super) fn numbered_arcs(&self) -> impl Iterator<Item = (usize, (usize, usize))> + Clone {
        self.arcs.iter().copied().enumerate()
    }
}

/// The steps out of each vertex, given each action with its arc.
pub(super) fn exits(vertex_count: usize, arcs: impl Iterator<Item = (usize, (usize, usize))>) -> Vec<Vec<Step>> {
    let mut exits = vec![Vec::new(); vertex_count];
    arcs.for_each(|(action, (from, to))| exits[from].push(Step { action, to }));
    exits
}
