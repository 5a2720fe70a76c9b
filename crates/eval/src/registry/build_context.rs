//! What a constructor is told.

use std::cell::OnceCell;
use std::sync::Arc;

use sidelong_adversaries::{Adversary, GraphSequence, LossTable};
use sidelong_algorithms::ActionSpace;
use sidelong_graphs::Graph;

use super::Built;
use crate::{ExperimentError, Parameters, Registry};

/// What a `[graph]` or `[decisions]` describes: the actions, and each round's graph if it changes.
#[derive(Clone)]
pub(crate) struct Actions {
    pub(crate) space: ActionSpace,
    pub(crate) graphs: Option<Arc<dyn GraphSequence>>,
}

impl From<ActionSpace> for Actions {
    fn from(space: ActionSpace) -> Self {
        Self { space, graphs: None }
    }
}

impl std::fmt::Debug for Actions {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.space.fmt(formatter)
    }
}

/// The run that an adversary, or another part of a game, is being built for.
#[derive(Debug)]
pub struct BuildContext<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) space: Option<&'a ActionSpace>,
    pub(crate) horizon: Option<u64>,
    pub(crate) switching_cost: f64,
    pub(crate) seed: u64,
    /// The table that the losses come from, if they do. It may also have names, labels and contexts.
    pub(crate) table: OnceCell<LossTable>,
}

impl<'a> BuildContext<'a> {
    pub(crate) fn new(registry: &'a Registry, space: Option<&'a ActionSpace>, seed: u64) -> Self {
        Self { registry, space, horizon: None, switching_cost: 1.0, seed, table: OnceCell::new() }
    }

    /// This repeat's seed, which is the same for every learner.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The actions and their graph. If the experiment gives none, the adversary decides how many there are, or passes
    /// this error on.
    pub fn space(&self) -> Built<&'a ActionSpace> {
        self.space.ok_or_else(|| "this adversary needs a [graph] or [decisions] to say what the actions are".into())
    }

    /// The number of rounds. If the experiment gives none, the adversary's losses must end, or it passes this error on.
    pub fn horizon(&self) -> Built<u64> {
        self.horizon.ok_or_else(|| "this adversary needs `horizons`".into())
    }

    /// What the learner pays for a change of action.
    pub fn switching_cost(&self) -> f64 {
        self.switching_cost
    }

    /// Builds the adversary described by the table under `key`, such as the base of one that wraps another.
    pub fn build(&self, parameters: &Parameters<'_>, key: &str) -> Result<Box<dyn Adversary>, ExperimentError> {
        self.registry.adversaries.build(&parameters.required_table(key)?, self)
    }

    /// The same for a graph that must be fixed.
    pub(crate) fn graph(&self, parameters: &Parameters<'_>, key: &str) -> Result<Graph, ExperimentError> {
        let given = parameters.required_table(key)?;
        match self.registry.graphs.build(&given, self)? {
            Actions { space, graphs: None } => Ok(space.graph().clone()),
            _ => Err(given.error("kind", "this kind changes from round to round, and a fixed graph is needed")),
        }
    }
}
