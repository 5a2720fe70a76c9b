//! `cargo xtask bench`: the papers' claims, a module each.

mod blind;
mod changing_graphs;
mod curve;
mod memory;
mod ordered;
mod printed;
mod rates;
mod routes;
mod scout;
mod self_tuning;
mod semi_bandits;
mod service;
mod ties;
mod traffic;
mod wide_star;

use std::process::ExitCode;
use std::time::Instant;

use sidelong_eval::{Experiment, ExperimentFile, Registry, Results, RunOptions};

use crate::Result;
use crate::findings::{self, Section};

/// Runs a claim's experiments, and judges them.
type Claim = fn(&Bench) -> Result<Section>;

/// The claims about feedback graphs and switching costs.
const GRAPH_CLAIMS: [Claim; 6] =
    [rates::claim, wide_star::claim, ties::claim, memory::claim, printed::claim, self_tuning::claim];

/// The claims about `scout`, graphs that change and blind actions, and then about routes.
const GAME_CLAIMS: [Claim; 3] = [scout::claim, changing_graphs::claim, blind::claim];
const ROUTE_CLAIMS: [Claim; 2] = [routes::sleeping, routes::rerouting];

const INTRODUCTION: &str = "Each claim is simulated afresh and held to a limit, which comes from the theory unless its \
    verdict calls it chosen. T is the horizon, K the number of actions, γ = |R| the number of hubs and P the price of \
    a visit to one. Regret includes switching costs. Bands and brackets are 95% intervals. An exponent passes only if \
    its whole interval is inside the limit, which allows a chosen ±0.05 for lower-order terms. ‡ marks what was \
    derived for this project and has had no peer review. A simulation can refute a bound, and cannot prove one.";

/// How the claims are run.
#[derive(Debug)]
pub struct Bench {
    full: bool,
    seed: u32,
    registry: Registry,
}

impl Bench {
    /// The standard learners on one seed, at long horizons if `full`.
    pub fn new(full: bool, seed: u32) -> Self {
        Self { full, seed, registry: Registry::standard() }
    }

    /// Runs every claim, prints the verdicts and writes the report.
    pub fn conclude(&self) -> Result<ExitCode> {
        let timed = |claim: &Claim| {
            let start = Instant::now();
            claim(self).inspect(|section| eprintln!("{:5.1} s  {}", start.elapsed().as_secs_f64(), section.heading()))
        };
        let claims = GRAPH_CLAIMS.iter().chain([&(semi_bandits::claim as Claim)]);
        let claims = claims.chain(&GAME_CLAIMS).chain(&ROUTE_CLAIMS).chain(&[service::claim as Claim, ordered::claim]);
        let sections = claims.map(timed).collect::<Result<Vec<Section>>>()?;
        eprintln!();
        let length = self.pick("short", "long");
        let introduction =
            format!("{INTRODUCTION} Sidelong {}, seed {}, {length} horizons.", env!("CARGO_PKG_VERSION"), self.seed);
        findings::conclude(
            "Sidelong: does the theory hold?",
            &introduction,
            &sections,
            &findings::output_folder("bench"),
        )
    }

    /// The first, or under `--full` the second.
    fn pick<T>(&self, usual: T, full: T) -> T {
        if self.full { full } else { usual }
    }

    /// Runs an experiment on the bench's seed. Returns its results, and a file that `sidelong run` repeats it from.
    fn run(&self, experiment: &str) -> Result<(Results, String)> {
        let lines: Vec<&str> = experiment.trim().lines().map(str::trim).collect();
        let text = format!("seed = {}\n{}\n", self.seed, lines.join("\n"));
        let results = Experiment::new(ExperimentFile::parse(&text)?, &self.registry)?.run(&RunOptions::new())?;
        Ok((results, text))
    }
}

/// The powers of ten from 10^`first` to 10^`last`, as a list in TOML.
fn powers_of_ten(first: u32, last: u32) -> String {
    format!("{:?}", (first..=last).map(|power| 10u64.pow(power)).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};
    use sidelong_algorithms::{ActionSpace, Bound, Feature, Feedback, Learner, Random, Setting, Stretch, Watch};
    use sidelong_eval::Kind;

    use super::*;
    use crate::verdict::Verdict;

    /// Plays one action for ever, under the name of a real learner.
    #[derive(Debug, Serialize, Deserialize)]
    struct Impostor(usize);

    impl Learner for Impostor {
        fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
            Stretch::new(self.0, u64::MAX, Watch::Nothing)
        }

        fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}

        fn supports(&self, _: Feature) -> bool {
            true
        }

        fn bound(&self, _: &Setting, _: f64) -> Option<Bound> {
            Some(Bound::on_regret(1e3))
        }

        fn root_regret_constant(&self, _: &Setting) -> Option<f64> {
            Some(1.0)
        }
    }

    /// Action 0 is never better than another, and action 1 is the best, or the best until an ambush.
    #[test]
    fn every_verdict_fails_for_a_learner_that_never_learns_or_for_one_that_need_not() {
        let passes = |action| {
            let standard = Registry::standard();
            let registry = standard.learners().fold(standard.clone(), |registry, kind| {
                registry.with_learner(Kind::new(kind.name(), ""), move |_, _| Ok(Impostor(action)))
            });
            let bench = Bench { registry, ..Bench::new(false, 0) };
            let claims = GRAPH_CLAIMS.iter().chain(&GAME_CLAIMS).chain([&(ordered::claim as Claim)]);
            claims.flat_map(|claim| claim(&bench).unwrap().verdicts().to_vec()).collect::<Vec<Verdict>>()
        };
        let (worst, best) = (passes(0), passes(1));
        assert!(worst.len() >= GRAPH_CLAIMS.len());
        for (worst, best) in worst.iter().zip(&best) {
            assert!(!worst.passed() || !best.passed(), "{worst:?}");
        }
    }
}
