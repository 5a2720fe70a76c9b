//! `cargo xtask bench`: the papers' claims, a function each.

mod changing_graphs;
mod classes;
mod paper;
mod routes;
mod scout;
mod self_tuning;
mod semi_bandits;
mod service;
mod traffic;

use std::process::ExitCode;
use std::time::Instant;

use sidelong_eval::{Registry, Results, Series};

use crate::curve::Curve;
use crate::findings::{Section, conclude, output_folder};
use crate::{Result, runs};

/// Runs a claim's experiments, and judges them.
type Claim = fn(&Bench) -> Result<Section>;

/// The claims, in the order of their numbers.
const CLAIMS: [Claim; 14] = [
    paper::rates,
    paper::wide_star,
    paper::ties,
    paper::memory,
    paper::printed,
    self_tuning::claim,
    semi_bandits::claim,
    scout::claim,
    changing_graphs::claim,
    classes::blind,
    routes::sleeping,
    routes::rerouting,
    service::claim,
    classes::ordered,
];

/// An adversary under which every look at the leaves is paid for, and the graph that it is usually played on.
const DEAR_HUBS: &str = "{ kind = 'bernoulli', mean = 0.5, hub_mean = 1.0, except = { 1 = 0.3 } }";
const FOUR_STARS: &str = "graph = { kind = 'stars', stars = 4, leaves = 8 }";

/// What grows in an experiment.
#[derive(Clone, Copy)]
enum Along<'a> {
    Horizon,
    /// What an axis calls it, and its value at each point of the sweep.
    Sweep(&'a str, &'a [f64]),
}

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
        let sections = CLAIMS.iter().map(timed).collect::<Result<Vec<Section>>>()?;
        eprintln!();
        let length = self.pick("short", "long");
        let introduction =
            format!("{INTRODUCTION} Sidelong {}, seed {}, {length} horizons.", env!("CARGO_PKG_VERSION"), self.seed);
        conclude("Sidelong: does the theory hold?", &introduction, &sections, &output_folder("bench"))
    }

    /// The first, or under `--full` the second.
    fn pick<T>(&self, usual: T, full: T) -> T {
        if self.full { full } else { usual }
    }

    /// Runs an experiment on the bench's seed. Returns its results, and a file that `sidelong run` repeats it from.
    fn run(&self, experiment: &str) -> Result<(Results, String)> {
        let lines: Vec<&str> = experiment.trim().lines().map(str::trim).collect();
        let text = format!("seed = {}\n{}\n", self.seed, lines.join("\n"));
        Ok((runs::run(&text, &self.registry)?, text))
    }

    /// Runs the learners with these [labels](runs) in an experiment with other `keys`, and lists it in the section.
    fn trial(&self, section: &mut Section, title: &str, labels: &[&str], keys: &str) -> Result<Results> {
        let (results, file) = self.run(&format!("{keys}\n{}", runs::learners(labels)))?;
        section.listing(format!("The experiment: {title}"), file);
        Ok(results)
    }

    /// A [`trial`](Self::trial) in which something grows. It plots and returns each learner's curve.
    fn growth<const N: usize>(
        &self,
        section: &mut Section,
        title: &str,
        along: Along<'_>,
        labels: [&str; N],
        keys: &str,
    ) -> Result<[Curve; N]> {
        let results = self.trial(section, title, &labels, keys)?;
        let axis = if let Along::Sweep(axis, _) = along { axis } else { "horizon T" };
        let place = |_, series: &Series| match along {
            Along::Horizon => series.horizon() as f64,
            Along::Sweep(_, places) => places[series.point()],
        };
        let curves = labels.map(|label| Curve::new([&results], label, place));
        section.plot(Curve::plot(title, axis, &curves));
        Ok(curves)
    }

    /// The key `horizons`, with the powers of ten from the `first` to the `usual` last, or under `--full` the `full`.
    fn horizons(&self, first: u32, usual: u32, full: u32) -> String {
        format!("horizons = {}", powers_of_ten(first, self.pick(usual, full)))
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
            // The others are about decision sets and the service, which the impostor cannot play.
            let claims = [1, 2, 3, 4, 5, 6, 8, 9, 10, 14].into_iter().map(|number| CLAIMS[number - 1]);
            claims.flat_map(|claim| claim(&bench).unwrap().verdicts().to_vec()).collect::<Vec<Verdict>>()
        };
        let (worst, best) = (passes(0), passes(1));
        assert!(worst.len() >= CLAIMS.len());
        for (worst, best) in worst.iter().zip(&best) {
            assert!(!worst.passed() || !best.passed(), "{worst:?}");
        }
    }
}
