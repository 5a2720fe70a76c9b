//! A comparison of learners on a table, and the experiment that it stands for.

use serde::Deserialize;
use toml::{Table, Value, toml};

use super::sweep_point::SweepPoint;
use crate::description::{Inputs, Parameters, Sweep};
use crate::{Experiment, ExperimentError, ExperimentFile, Registry};

/// What `sidelong run --losses` and Python's `compare` are asked. The flags and the keywords are these fields, and
/// every default is decided here. A field that is a [`Table`] has the keys of that part of an experiment file.
///
/// ```no_run
/// use sidelong_eval::{Comparison, Registry, RunOptions};
///
/// let losses = toml::toml! { kind = "table" path = "latencies.csv" };
/// let comparison = Comparison { losses, range: Some([0.0, 250.0]), ..Comparison::default() };
/// let results = comparison.experiment(&Registry::standard())?.run(&RunOptions::new())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Comparison {
    /// The table of losses, as an `[adversary]`.
    pub losses: Table,
    /// The least and the greatest value that the table can hold, which are 0 and 1 by default.
    pub range: Option<[f64; 2]>,
    /// Whether higher values are better.
    pub rewards: bool,
    /// Which losses each action shows. Without it, an action shows only its own.
    pub graph: Option<Table>,
    /// In place of a graph, a decision set.
    pub decisions: Option<Table>,
    /// What a change of action costs, where a loss is at most 1. It is 1 by default.
    pub switching_cost: Option<f64>,
    /// By default, those of the usual learners that can play the game.
    pub learners: Option<Vec<Table>>,
    /// How many times each learner plays. A table's runs are short, so the default is 200.
    pub repeats: Option<u64>,
    /// What every random stream derives from.
    pub seed: Option<u64>,
    /// What to record beyond the usual results.
    pub record: Option<Table>,
}

impl Comparison {
    /// The learner of this kind, with every default.
    pub fn learner(kind: &str) -> Table {
        toml! { kind = kind }
    }

    /// Reads the inputs, and checks the experiment. The report quotes it, as a start for the user's own.
    pub fn experiment(&self, registry: &Registry) -> Result<Experiment, ExperimentError> {
        let inputs = Inputs::default();
        let learners = match &self.learners {
            Some(learners) => learners.clone(),
            None => self.usual_learners(registry, &inputs)?,
        };
        Experiment::reading(self.file(learners)?, registry, inputs)
    }

    fn usual_learners(&self, registry: &Registry, inputs: &Inputs) -> Result<Vec<Table>, ExperimentError> {
        let mut usual = Vec::from(["scout", "self-tuning", "graph-batch", "tsallis-switch"].map(Self::learner));
        usual.push(toml! { kind = "exp3-set" batch = "auto" label = "batched-exp3-set" });
        usual.extend(["exp3-g", "comb-scout", "fpl-trix"].map(Self::learner));
        let file = self.file(usual.clone())?;
        let variant = Sweep::new(&file)?.variant(&file, 0, &|_| None)?;
        let top = Parameters::top(&file, &variant, inputs);
        let point = SweepPoint::new(&top, file.seed, registry)?;
        // `exp3-g` stands in for the two baselines before it, which cannot play with blind actions.
        let is_wanted =
            |learner: &Table| *learner != Self::learner("exp3-g") || point.setting.space().graph().has_blind();
        let plays = |place| point.start(&top, registry, (place, point.horizons[0], 0)).is_ok();
        let kept = usual.into_iter().enumerate().filter(|(place, learner)| is_wanted(learner) && plays(*place));
        Ok(kept.map(|(_, learner)| learner).chain([Self::learner("stay")]).collect())
    }

    /// Run folders keep a digest of these keys, so one that has its default is left out.
    fn file(&self, learners: Vec<Table>) -> Result<ExperimentFile, ExperimentError> {
        let mut losses = self.losses.clone();
        losses.extend(given([
            ("range", self.range.map(|range| range.to_vec().into())),
            ("rewards", self.rewards.then_some(true.into())),
        ]));
        let table = given([
            ("repeats", Some(i64::try_from(self.repeats.unwrap_or(200)).unwrap_or(i64::MAX).into())),
            ("switching_cost", self.switching_cost.map(Value::from)),
            ("adversary", Some(losses.into())),
            ("graph", self.graph.clone().map(Value::from)),
            ("decisions", self.decisions.clone().map(Value::from)),
            ("learners", Some(learners.into())),
            ("record", self.record.clone().map(Value::from)),
        ]);
        Ok(self.seed.into_iter().fold(ExperimentFile::of(table, &[])?, ExperimentFile::with_seed))
    }
}

fn given<const N: usize>(keys: [(&str, Option<Value>); N]) -> Table {
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}
