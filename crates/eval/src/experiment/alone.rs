//! Builds an experiment's actions by themselves, for a program that describes them in the same words.

use std::sync::Arc;

use sidelong_algorithms::decisions::DecisionSet;
use sidelong_algorithms::{ActionSpace, Cost};
use sidelong_graphs::Graph;

use super::sweep_point::{Role, stream};
use crate::description::{Inputs, Sweep};
use crate::{BuildError, ExperimentError, ExperimentFile, Parameters, Registry};

impl Registry {
    /// The fixed `[graph]` of `file`, at the first point of any sweep, and what was assumed or left out in reading it.
    ///
    /// ```
    /// use sidelong_eval::{ExperimentFile, Registry};
    ///
    /// let file = ExperimentFile::parse(r#"graph = { kind = "stars", stars = 2, leaves = 4 }"#)?;
    /// assert_eq!(Registry::standard().build_graph(&file)?.0.vertex_count(), 10);
    /// # Ok::<(), sidelong_eval::ExperimentError>(())
    /// ```
    pub fn build_graph(&self, file: &ExperimentFile) -> Result<(Graph, Vec<String>), ExperimentError> {
        self.build_alone(file, "graph", Self::graph)
    }

    /// The same for its `[decisions]`.
    pub fn build_decision_set(
        &self,
        file: &ExperimentFile,
    ) -> Result<(Arc<dyn DecisionSet>, Vec<String>), ExperimentError> {
        self.build_alone(file, "decisions", Self::decision_set)
    }

    /// The same for its `switching_cost`, which is a table, on these actions.
    pub fn build_cost(
        &self,
        file: &ExperimentFile,
        space: &ActionSpace,
    ) -> Result<(Cost, Vec<String>), ExperimentError> {
        self.build_alone(file, "switching_cost", |registry, given, _| registry.cost(given, space))
    }

    fn build_alone<T>(
        &self,
        file: &ExperimentFile,
        key: &str,
        build: impl Fn(&Self, &Parameters<'_>, u64) -> Result<T, BuildError>,
    ) -> Result<(T, Vec<String>), ExperimentError> {
        let (variant, inputs) =
            (Sweep::new(file)?.variant(file, 0, &|kind| self.learner_keys(kind))?, Inputs::default());
        let top = Parameters::top(file, &variant, &inputs);
        let seed = stream(file.seed.or(top.optional("seed")?).unwrap_or(0), Role::Graph, 0);
        let table = top.table(key)?.ok_or_else(|| top.missing(key))?;
        Ok((build(self, &table, seed).map_err(|cause| table.place(cause))?, inputs.cautions()))
    }
}
