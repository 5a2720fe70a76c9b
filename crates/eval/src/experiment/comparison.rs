//! A comparison of learners on a table, and the experiment that it stands for.

use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value, toml};

use super::sweep_point::SweepPoint;
use crate::description::{Digest, Inputs, Parameters, Sweep};
use crate::game::Recording;
use crate::{Experiment, ExperimentError, ExperimentFile, Registry, folder, number};

/// What `sidelong run --losses` and Python's `compare` are asked. The flags and the keywords are these fields, and
/// every default is decided here. A field that is a [`Table`] has the keys of that part of an experiment file.
///
/// ```no_run
/// use sidelong_eval::{Comparison, Registry, RunOptions};
///
/// let losses = toml::toml! { kind = "table" path = "latencies.csv" };
/// let comparison = Comparison { losses, range: Some([0.0, 250.0]), current: Some("eu".into()), ..Default::default() };
/// let results = comparison.experiment(&Registry::standard())?.run(&RunOptions::new())?;
/// results.savings().iter().for_each(|saving| println!("{}: {} ms", saving.series().label(), saving.mean()));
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
    /// How to read a graph's file of pairs that does not say whether it is directed.
    pub directed: Option<bool>,
    /// In place of a graph, a decision set.
    pub decisions: Option<Table>,
    /// Which actions can be played in each round.
    pub availability: Option<Table>,
    /// What a change of action costs, in the table's units: a number, or a table for a cost by the pair. By default it
    /// is the width of the range.
    pub switching_cost: Option<Value>,
    /// The action that is played today, which savings are against and which `stay` holds.
    pub current: Option<String>,
    /// `rotated`, the default, in which each repeat starts at another row and wraps round; or `fixed`.
    pub histories: Option<String>,
    /// By default, those of the usual learners that can play the game.
    pub learners: Option<Vec<Table>>,
    /// How many times each learner plays. A table's runs are short, so the default is 200.
    pub repeats: Option<u64>,
    /// What every random stream derives from.
    pub seed: Option<u64>,
    /// What to record beyond the usual results.
    pub record: Option<Table>,
}

/// The [fault](ExperimentError::fault) of a [`Comparison`] whose graph's file needs `directed`.
#[derive(Debug, thiserror::Error)]
#[error("{0}: this list of pairs does not say whether it is directed, which decides what a learner sees")]
pub struct OpenDirection(String);

/// What a [`Comparison`] needs, beside fixed histories and no current action, to play the game of a folder that was
/// written before backtests gave savings.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Reopening {
    /// The folder's cost, which was a share of the range, in the table's units.
    pub switching_cost: f64,
    /// How the graph's file was read, if there was one.
    pub directed: Option<bool>,
}

impl Comparison {
    /// The learner of this kind, with every default.
    pub fn learner(kind: &str) -> Table {
        toml! { kind = kind }
    }

    /// Reads the inputs, and checks the experiment. The report quotes it, as a start for the user's own.
    pub fn experiment(&self, registry: &Registry) -> Result<Experiment, ExperimentError> {
        let inputs = Inputs::default();
        let mut learners = match &self.learners {
            Some(learners) => learners.clone(),
            None => self.usual_learners(registry, &inputs)?,
        };
        for learner in learners.iter_mut().filter(|learner| text(learner, "kind") == Some("stay")) {
            self.current.iter().for_each(|current| _ = learner.entry("action").or_insert(current.as_str().into()));
        }
        let experiment = Experiment::reading(self.file(learners)?, registry, inputs)?;
        let is_open = self.directed.is_none() && experiment.inputs.contents().assumes_direction;
        match self.graph_file().filter(|_| is_open) {
            Some(path) => Err(ExperimentError::at_key(None, OpenDirection(path.into()))),
            None => Ok(experiment),
        }
    }

    /// What reopens `folder`, if it holds an earlier release's comparison on this table.
    pub fn reopening(&self, folder: &Path) -> Option<Reopening> {
        let earlier = folder::outline(folder).filter(|earlier| earlier.request.backtest.is_none())?;
        let (theirs, share) = (earlier.table(), earlier.points[0].switching_cost);
        let digest = |losses: &Table| Digest::of(losses, &[]);
        let is_same = digest(theirs.get("adversary")?.as_table()?) == digest(&self.adversary());
        let graph = theirs.get("graph").filter(|_| self.graph_file().is_some());
        let directed = graph.map(|graph| graph.get("directed") == Some(&true.into()));
        // A run is known by the very bits of its cost, so the way back must end on them.
        let cost = share * self.width();
        let mut costs = [number::tidied(cost), cost, cost.next_up(), cost.next_down()].into_iter();
        let switching_cost = costs.find(|&cost| is_same && self.share(cost) == share)?;
        Some(Reopening { switching_cost, directed })
    }

    fn usual_learners(&self, registry: &Registry, inputs: &Inputs) -> Result<Vec<Table>, ExperimentError> {
        let mut usual = Vec::from(["scout", "self-tuning", "graph-batch", "tsallis-switch"].map(Self::learner));
        usual.push(toml! { kind = "exp3-set" batch = "auto" label = "batched-exp3-set" });
        usual.extend(["exp3-g", "comb-scout", "fpl-trix", "try-then-hold"].map(Self::learner));
        let file = self.file(usual.clone())?;
        let variant = Sweep::new(&file)?.variant(&file, 0, &|_| None)?;
        let top = Parameters::top(&file, &variant, inputs);
        let point = SweepPoint::new(&top, file.seed, registry)?;
        // `exp3-g` stands in for the two baselines before it, which cannot play with blind actions.
        let is_wanted =
            |learner: &Table| *learner != Self::learner("exp3-g") || point.setting.space().graph().has_blind();
        let plays = |place| point.start(&top, registry, (place, point.horizons[0], 0), Recording::default()).is_ok();
        let kept = usual.into_iter().enumerate().filter(|(place, learner)| is_wanted(learner) && plays(*place));
        Ok(kept.map(|(_, learner)| learner).chain([Self::learner("stay")]).collect())
    }

    /// Run folders keep a digest of the game's keys, so one that has an experiment's default is left out.
    fn file(&self, learners: Vec<Table>) -> Result<ExperimentFile, ExperimentError> {
        if self.directed.is_some() && self.graph_file().is_none() {
            return Err(ExperimentError::at_key(None, "`directed` is only for a graph that is given as a file"));
        }
        let (mut graph, mut record) = (self.graph.clone(), self.record.clone().unwrap_or_default());
        if let Some(graph) = graph.as_mut().filter(|_| self.directed == Some(true)) {
            graph.insert("directed".into(), true.into());
        }
        record.entry("savings").or_insert(true.into());
        let histories = self.histories.as_deref().unwrap_or("rotated");
        let table = given([
            ("repeats", Some(i64::try_from(self.repeats.unwrap_or(200)).unwrap_or(i64::MAX).into())),
            ("switching_cost", self.switching_cost.clone().map(|cost| self.cost_in_shares(cost))),
            ("current", self.current.clone().map(Value::from)),
            ("histories", (histories != "fixed").then(|| histories.into())),
            ("adversary", Some(self.adversary().into())),
            ("graph", graph.map(Value::from)),
            ("decisions", self.decisions.clone().map(Value::from)),
            ("availability", self.availability.clone().map(Value::from)),
            ("learners", Some(learners.into())),
            ("record", Some(record.into())),
        ]);
        Ok(self.seed.into_iter().fold(ExperimentFile::of(table, &[])?, ExperimentFile::with_seed))
    }

    fn adversary(&self) -> Table {
        let mut losses = self.losses.clone();
        losses.extend(given([
            ("range", self.range.map(|range| range.to_vec().into())),
            ("rewards", self.rewards.then_some(true.into())),
        ]));
        losses
    }

    fn graph_file(&self) -> Option<&str> {
        text(self.graph.as_ref().filter(|graph| text(graph, "kind") == Some("file"))?, "path")
    }

    /// It is 1 for a range that is the wrong way round, which the table then refuses.
    fn width(&self) -> f64 {
        self.range.map(|[low, high]| high - low).filter(|width| width.is_finite() && *width > 0.0).unwrap_or(1.0)
    }

    /// A cost as a share of the range. The same table in other units should play the very same game.
    fn share(&self, cost: f64) -> f64 {
        if self.width() == 1.0 { cost } else { number::tidied(cost / self.width()) }
    }

    /// A cost that will be refused is left as the user gave it.
    fn cost_in_shares(&self, cost: Value) -> Value {
        match cost {
            Value::Integer(cost @ 0..) => self.share(cost as f64).into(),
            Value::Float(cost @ 0.0..) => self.share(cost).into(),
            Value::Table(mut cost) => {
                cost.insert("unit".into(), self.width().into());
                cost.into()
            }
            other => other,
        }
    }
}

fn text<'a>(table: &'a Table, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

fn given<const N: usize>(keys: [(&str, Option<Value>); N]) -> Table {
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}
