//! Builds an experiment's actions by themselves, for a program that describes them in the same words.

use std::sync::Arc;

use sidelong_algorithms::decisions::DecisionSet;
use sidelong_algorithms::{ActionSpace, Cost};
use sidelong_graphs::Graph;

use super::sweep_point::{Role, stream};
use crate::description::{Inputs, Sweep};
use crate::{BuildContext, ExperimentError, ExperimentFile, Parameters, Registry};

/// A part, and what was assumed or left out in reading it.
type Noted<T> = Result<(T, Vec<String>), ExperimentError>;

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
    pub fn build_graph(&self, file: &ExperimentFile) -> Noted<Graph> {
        self.build_alone(file, None, |top, context| context.graph(top, "graph"))
    }

    /// The same for its `[decisions]`.
    pub fn build_decision_set(&self, file: &ExperimentFile) -> Noted<Arc<dyn DecisionSet>> {
        self.build_alone(file, None, |top, context| {
            let actions = self.decision_sets.build(&top.required_table("decisions")?, context)?;
            actions.space.shared_decisions().ok_or_else(|| top.missing("decisions"))
        })
    }

    /// The same for its `switching_cost`, which is a table, on these actions.
    pub fn build_cost(&self, file: &ExperimentFile, space: &ActionSpace) -> Noted<Cost> {
        self.build_alone(file, Some(space), |top, on| self.costs.build(&top.required_table("switching_cost")?, on))
    }

    fn build_alone<T>(
        &self,
        file: &ExperimentFile,
        space: Option<&ActionSpace>,
        build: impl Fn(&Parameters<'_>, &BuildContext<'_>) -> Result<T, ExperimentError>,
    ) -> Noted<T> {
        let (variant, inputs) =
            (Sweep::new(file)?.variant(file, 0, &|kind| self.learners.keys_of(kind))?, Inputs::default());
        let top = Parameters::top(file, &variant, &inputs);
        let seed = stream(file.seed.or(top.optional("seed")?).unwrap_or(0), Role::Graph, 0);
        Ok((build(&top, &BuildContext::new(self, space, seed))?, inputs.notes(true)))
    }
}
