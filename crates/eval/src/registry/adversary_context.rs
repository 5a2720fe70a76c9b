//! What an adversary's constructor is told.

use std::cell::OnceCell;

use sidelong_adversaries::{Adversary, LossTable};
use sidelong_algorithms::ActionSpace;

use crate::{BuildError, ExperimentError, Parameters, Registry};

/// The run that an adversary is being built for.
#[derive(Debug)]
pub struct AdversaryContext<'a> {
    registry: &'a Registry,
    space: Option<&'a ActionSpace>,
    horizon: Option<u64>,
    switching_cost: f64,
    seed: u64,
    names: OnceCell<Vec<String>>,
    table: OnceCell<LossTable>,
}

impl<'a> AdversaryContext<'a> {
    pub(crate) fn new(
        registry: &'a Registry,
        space: Option<&'a ActionSpace>,
        horizon: Option<u64>,
        switching_cost: f64,
        seed: u64,
    ) -> Self {
        Self { registry, space, horizon, switching_cost, seed, names: OnceCell::new(), table: OnceCell::new() }
    }

    /// This repeat's seed, which is the same for every learner.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The actions and their graph. If the experiment gives none, the adversary decides how many there are, or passes
    /// this error on.
    pub fn space(&self) -> Result<&'a ActionSpace, BuildError> {
        self.space.ok_or_else(|| "this adversary needs a [graph] or [decisions] to say what the actions are".into())
    }

    /// The number of rounds. If the experiment gives none, the adversary's losses must end, or it passes this error on.
    pub fn horizon(&self) -> Result<u64, BuildError> {
        self.horizon.ok_or_else(|| "this adversary needs `horizons`".into())
    }

    /// What the learner pays for a change of action.
    pub fn switching_cost(&self) -> f64 {
        self.switching_cost
    }

    /// Builds the adversary described by the table under `key`, such as the base of one that wraps another.
    pub fn build(&self, parameters: &Parameters<'_>, key: &str) -> Result<Box<dyn Adversary>, ExperimentError> {
        let table = parameters.table(key)?.ok_or_else(|| parameters.missing(key))?;
        let (_, build, table) = self.registry.adversaries.find(&table)?;
        build(&table, self).map_err(|cause| table.place(cause))
    }

    /// Names the actions of an experiment that has no graph to name them.
    pub(super) fn name_actions(&self, names: &[String]) {
        self.names.get_or_init(|| names.to_vec());
    }

    /// Says that the losses come from this table, which may also have its rows' labels and contexts.
    pub(super) fn plays_table(&self, table: &LossTable) {
        self.table.get_or_init(|| table.clone());
    }

    pub(crate) fn table(&self) -> Option<&LossTable> {
        self.table.get()
    }

    pub(crate) fn into_names(self) -> Option<Vec<String>> {
        self.names.into_inner()
    }
}
