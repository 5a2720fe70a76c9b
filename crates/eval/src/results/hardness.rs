//! What the theory says of a game's graph.

use serde::{Deserialize, Serialize};
use sidelong_algorithms::ActionSpace;
use sidelong_graphs::SwitchingClass;

/// The most members of the floor's set whose names are kept.
const MAX_NAMED: usize = 12;

/// A graph's class under switching costs, with the reason in words and any floor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Hardness {
    pub(crate) class: SwitchingClass,
    pub(crate) reason: String,
    pub(crate) floor: Option<Floor>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Floor {
    pub(crate) value: f64,
    /// The set's n and m, and the names of its first members.
    pub(crate) size: usize,
    pub(crate) observers: usize,
    pub(crate) names: Vec<String>,
}

impl Hardness {
    /// The classes are for one fixed graph, on which there is a choice to make.
    pub(crate) fn of(space: &ActionSpace, horizon: u64) -> Option<Self> {
        if space.decisions().is_some() || space.graphs_change() || space.action_count() == 1 {
            return None;
        }
        let (graph, class) = (space.graph(), space.graph().switching_class());
        let floor = space.few_observers().map(|found| Floor {
            value: found.floor(horizon),
            size: found.set().len(),
            observers: found.observers(),
            names: found.set().iter().take(MAX_NAMED).map(|&member| graph.name(member).into()).collect(),
        });
        Some(Self { class, reason: class.reason(graph, '"'), floor })
    }
}
