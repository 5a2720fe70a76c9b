//! Every learner of the graph game, by its [label](crate::runs).

use sidelong_eval::{Registry, Results, Series};

use crate::Result;
use crate::runs::{self, BATCHED_SET};

/// The learners that play on any graph and hold their actions.
pub const HOLDING: [&str; 14] = [
    "graph-batch",
    "self-tuning",
    "corral",
    BATCHED_SET,
    "tsallis-switch",
    "policy-batch",
    "corral, tuning = 'printed'",
    "graph-batch-printed",
    "policy-batch-printed",
    "exp3, batch = 'auto'",
    "tsallis-inf, batch = 'auto'",
    "scout",
    "try-then-hold",
    "stay",
];

/// Those that draw afresh in every round. They cost ten times as much to run, so they get fewer runs.
pub const RESTLESS: [&str; 9] =
    ["exp3", "exp3-set", "exp3-ix", "exp3-g", "tsallis-inf", "ucb-n", "thompson-n", "slowly-moving", "uniform"];

/// A union of stars, played for one horizon.
#[derive(Debug, Clone, Copy)]
pub struct Stars {
    pub stars: usize,
    pub leaves: usize,
    pub horizon: u64,
}

impl Stars {
    /// The keys of an experiment on it. Each game has its own seed, so fits see independent points.
    pub fn keys(&self) -> [String; 2] {
        let graph = format!("graph = {{ kind = 'stars', stars = {}, leaves = {} }}", self.stars, self.leaves);
        [format!("horizons = [{}]\nseed = {}", self.horizon, self.horizon + self.stars as u64), graph]
    }
}

/// Runs an experiment with these learners and other `keys`.
pub fn run(keys: &str, learners: &[&str], repeats: u64, registry: &Registry) -> Result<Results> {
    runs::run(&format!("repeats = {repeats}\n{}\n{keys}", runs::learners(learners)), registry)
}

/// Runs every learner that plays on any graph, and some `others`, as often as its mean regret needs at the default ε.
pub fn run_all(keys: &str, others: Option<&str>, registry: &Registry) -> Result<Vec<Series>> {
    let mut series = Vec::new();
    for label in HOLDING.into_iter().chain(RESTLESS).chain(others) {
        let repeats = match label {
            // These settle on an action, so their regret hangs on a few draws and its mean needs many runs.
            "stay" | "try-then-hold" | "scout" | "ucb-n" | "thompson-n" => 48,
            _ if RESTLESS.contains(&label) => 3,
            _ => 8,
        };
        series.extend_from_slice(run(keys, &[label], repeats, registry)?.series());
    }
    Ok(series)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_that_plays_on_stars_is_listed() {
        let (game, registry) = (Stars { stars: 2, leaves: 2, horizon: 10 }, Registry::standard());
        let keys = game.keys().join("\n") + "\nadversary = { kind = 'multi-scale', active = 'leaves' }";
        for kind in registry.learners().map(|kind| kind.name()) {
            let is_listed = HOLDING.contains(&kind) || RESTLESS.contains(&kind);
            assert_eq!(run(&keys, &[kind], 1, &registry).is_ok(), is_listed, "{kind}");
        }
    }
}
