//! Every learner of the graph game, run through experiment files as a user would.

use sidelong_eval::{Experiment, ExperimentFile, Registry, RunOptions, Series};

use crate::Result;

/// A learner's label, and the keys of its entry in an experiment.
pub type Entry = (&'static str, &'static str);

/// The learners that play on any graph and hold their actions.
pub const HOLDING: [Entry; 14] = [
    ("graph-batch", "kind = 'graph-batch'"),
    ("self-tuning", "kind = 'self-tuning'"),
    ("corral", "kind = 'corral'"),
    ("exp3-set, batched", "kind = 'exp3-set', batch = 'auto'"),
    ("tsallis-switch", "kind = 'tsallis-switch'"),
    ("policy-batch", "kind = 'policy-batch'"),
    ("corral, as printed", "kind = 'corral', tuning = 'printed'"),
    ("graph-batch-printed", "kind = 'graph-batch-printed'"),
    ("policy-batch-printed", "kind = 'policy-batch-printed'"),
    ("exp3, batched", "kind = 'exp3', batch = 'auto'"),
    ("tsallis-inf, batched", "kind = 'tsallis-inf', batch = 'auto'"),
    ("scout", "kind = 'scout'"),
    ("try-then-hold", "kind = 'try-then-hold'"),
    ("stay", "kind = 'stay'"),
];

/// Those that draw afresh in every round. They cost ten times as much to run, so they get fewer runs.
pub const RESTLESS: [Entry; 9] = [
    ("exp3", "kind = 'exp3'"),
    ("exp3-set", "kind = 'exp3-set'"),
    ("exp3-ix", "kind = 'exp3-ix'"),
    ("exp3-g", "kind = 'exp3-g'"),
    ("tsallis-inf", "kind = 'tsallis-inf'"),
    ("ucb-n", "kind = 'ucb-n'"),
    ("thompson-n", "kind = 'thompson-n'"),
    ("slowly-moving", "kind = 'slowly-moving'"),
    ("uniform", "kind = 'uniform'"),
];

/// Needs a single star.
pub const STAR_BATCH: Entry = ("star-batch", "kind = 'star-batch'");

/// Needs the complete graph.
pub const DARTBOARD: Entry = ("shrinking-dartboard", "kind = 'shrinking-dartboard'");

/// A union of stars, played for one horizon.
#[derive(Debug, Clone, Copy)]
pub struct Stars {
    pub stars: usize,
    pub leaves: usize,
    pub horizon: u64,
}

impl Stars {
    /// The `graph` key of an experiment.
    pub fn graph(&self) -> String {
        format!("graph = {{ kind = 'stars', stars = {}, leaves = {} }}", self.stars, self.leaves)
    }

    /// Runs an experiment with these learners and other `keys`. Each game has its own seed, so fits see independent
    /// points.
    pub fn run(&self, keys: &str, learners: &[(&str, &str)], repeats: u64, registry: &Registry) -> Result<Vec<Series>> {
        run(self.horizon, self.horizon + self.stars as u64, keys, learners, repeats, registry)
    }
}

/// Runs an experiment of one horizon, with these learners and other `keys`.
pub fn run(
    horizon: u64,
    seed: u64,
    keys: &str,
    learners: &[(&str, &str)],
    repeats: u64,
    registry: &Registry,
) -> Result<Vec<Series>> {
    let learners: String = learners.iter().map(|(label, keys)| format!("{{ label = '{label}', {keys} }},")).collect();
    let text = format!("horizons = [{horizon}]\nrepeats = {repeats}\nseed = {seed}\nlearners = [{learners}]\n{keys}");
    Ok(Experiment::new(ExperimentFile::parse(&text)?, registry)?.run(&RunOptions::new())?.series().to_vec())
}

/// How many runs a learner's mean regret needs, at the default ε.
pub fn repeats(&(label, _): &Entry) -> u64 {
    match label {
        // These settle on an action, so their regret hangs on a few draws and its mean needs many runs.
        "stay" | "try-then-hold" | "scout" | "ucb-n" | "thompson-n" => 48,
        _ if RESTLESS.iter().any(|restless| restless.0 == label) => 3,
        _ => 8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_that_plays_on_stars_is_listed() {
        let (game, registry) = (Stars { stars: 2, leaves: 2, horizon: 10 }, Registry::standard());
        let keys = format!("{}\nadversary = {{ kind = 'multi-scale', active = 'leaves' }}", game.graph());
        for kind in registry.learners() {
            let entry = format!("kind = '{}'", kind.name());
            let listed = HOLDING.iter().chain(&RESTLESS).any(|(_, keys)| *keys == entry);
            assert_eq!(game.run(&keys, &[("it", &entry)], 1, &registry).is_ok(), listed, "{entry}");
        }
    }
}
