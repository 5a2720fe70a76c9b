//! Plays learners as a user would, each known by a label: its kind and then any keys, as in `exp3, batch = 'auto'`.

use sidelong_algorithms::catalogue::{Options, Value};
use sidelong_algorithms::{AnyLearner, Live, Setting};
use sidelong_eval::{Experiment, ExperimentFile, Registry, Results, RunOptions};

use crate::Result;

/// `exp3-set` in automatic batches, which has the rate that was known before the paper's.
pub const BATCHED_SET: &str = "exp3-set, batch = 'auto'";

/// The `learners` key of an experiment.
pub fn learners(labels: &[&str]) -> String {
    let entry = |label: &&str| {
        let (kind, keys) = label.split_at(label.find(',').unwrap_or(label.len()));
        format!("{{ kind = {kind:?}{keys}, label = {label:?} }},\n")
    };
    format!("learners = [\n{}]", String::from_iter(labels.iter().map(entry)))
}

/// Runs the text of an experiment.
pub fn run(experiment: &str, registry: &Registry) -> Result<Results> {
    Ok(Experiment::new(ExperimentFile::parse(experiment)?, registry)?.run(&RunOptions::new())?)
}

/// A learner to play a round at a time. Its only key may be `batch`.
pub fn live(label: &str, setting: &Setting, seed: u64) -> Result<Live<AnyLearner>> {
    let (kind, options) = label.split_once(", batch = ").map_or((label, Options::new()), |(kind, batch)| {
        (kind, Options::new().with("batch", batch.parse().map_or(batch.trim_matches('\'').into(), Value::Number)))
    });
    Ok(Live::new(setting.clone(), seed, |setting| AnyLearner::new(kind, &options, setting))?)
}
