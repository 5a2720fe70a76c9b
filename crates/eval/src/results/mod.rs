//! What an experiment found.

mod backtest;
mod outline;
mod request;
mod savings;
mod worst;

use std::collections::BTreeSet;

pub(crate) use backtest::Backtest;
pub(crate) use outline::{Build, MAX_RUNS, Outline, READING, SeriesOutline};
pub use outline::{Point, UNKNOWN_VERSION};
pub(crate) use request::{Measure, Request};
pub use savings::Saving;
use sidelong_algorithms::Bound;
pub(crate) use worst::WorstCases;

use crate::statistics::Estimate;
use crate::{Choice, Run};

/// Every run of an experiment, grouped by sweep point, learner and horizon.
#[derive(Debug, Clone)]
pub struct Results {
    pub(crate) outline: Outline,
    series: Vec<Series>,
    /// Each build that played any of the runs.
    pub(crate) builds: BTreeSet<Build>,
}

impl Results {
    /// `runs` holds every run of the outline, in order, with what played it.
    pub(crate) fn new(outline: Outline, runs: impl Iterator<Item = (Run, Build)>) -> Self {
        let mut builds = BTreeSet::new();
        let mut runs = runs.map(|(run, build)| {
            builds.insert(build);
            run
        });
        let gather = |series: &SeriesOutline| {
            let runs: Vec<Run> = runs.by_ref().take(outline.repeats as usize).collect();
            let rounding = 64.0 * f64::EPSILON * runs.iter().map(Run::best_loss).fold(0.0, f64::max);
            Series { outline: series.clone(), runs, rounding }
        };
        Self { series: outline.series.iter().map(gather).collect(), outline, builds }
    }

    /// How many runs there are in all.
    pub fn run_count(&self) -> u64 {
        self.outline.run_count()
    }

    /// The points of the sweep. An experiment with no sweep has one.
    pub fn points(&self) -> &[Point] {
        &self.outline.points
    }

    /// A series for each point, learner and horizon, in that order of precedence and otherwise in the file's.
    pub fn series(&self) -> &[Series] {
        &self.series
    }
}

/// The repeats of one learner at one sweep point and horizon.
#[derive(Debug, Clone)]
pub struct Series {
    pub(crate) outline: SeriesOutline,
    runs: Vec<Run>,
    /// The most that rounding can leave of a regret of zero.
    rounding: f64,
}

impl Series {
    /// Its index in [`Results::points`].
    pub fn point(&self) -> usize {
        self.outline.point
    }

    /// The learner's label. This is the user's text, so escape it.
    pub fn label(&self) -> &str {
        &self.outline.label
    }

    /// The learner's kind.
    pub fn kind(&self) -> &str {
        &self.outline.kind
    }

    /// This learner's table in the experiment's `keys`.
    pub(crate) fn table_in<'a>(&self, keys: &'a toml::Table) -> Option<&'a toml::Table> {
        keys.get("learners")?.get(self.outline.learner)?.as_table()
    }

    /// The action that those keys give it, if it is a `stay`.
    pub(crate) fn held_action(&self, keys: &toml::Table) -> Option<String> {
        self.table_in(keys)?.get("action").filter(|_| self.kind() == "stay").map(crate::description::word)
    }

    /// The number of rounds.
    pub fn horizon(&self) -> u64 {
        self.outline.horizon
    }

    /// One run for each repeat. Every learner meets the same losses in the same repeat.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Mean regret, switching costs included.
    pub fn regret(&self) -> Estimate {
        self.mean_of(Run::regret)
    }

    /// The mean of this learner's regret less that of another, paired by repeat.
    pub fn regret_minus(&self, other: &Self) -> Estimate {
        Estimate::of_differences(self.runs.iter().map(Run::regret).zip(other.runs.iter().map(Run::regret)))
    }

    /// The mean over the runs of any of their figures, such as [`Run::loss_regret`].
    pub fn mean_of(&self, figure: impl Fn(&Run) -> f64) -> Estimate {
        Estimate::of(self.runs.iter().map(figure))
    }

    /// The mean of one of the runs' curves, which all of them have.
    pub(crate) fn curve_of(&self, measure: Measure) -> Vec<(u64, Estimate)> {
        let rounds = self.recorded_rounds().into_iter().enumerate();
        rounds.map(|(mark, round)| (round, self.mean_of(|run| (measure.curve)(run)[mark]))).collect()
    }

    pub(crate) fn recorded_rounds(&self) -> Vec<u64> {
        self.runs[0].spacing.rounds(self.horizon())
    }

    /// A mean regret as people should read it. Regret is a difference of two totals, and what is left of their
    /// rounding is shown as 0.
    pub(crate) fn shown(&self, regret: Estimate) -> Estimate {
        regret.zero_within(self.rounding)
    }

    /// The same for the mean of one of the runs' regrets.
    pub(crate) fn shown_mean(&self, regret: impl Fn(&Run) -> f64) -> Estimate {
        self.shown(self.mean_of(regret))
    }

    /// The learner's proved bound. One that depends on the best loss is averaged over the runs.
    pub fn bound(&self) -> Option<Bound> {
        let bounds: Vec<Bound> = self.runs.iter().map(Run::bound).collect::<Option<_>>()?;
        let value = Estimate::of(bounds.iter().map(Bound::value)).mean();
        Some(if bounds.first()?.includes_switching() { Bound::on_regret(value) } else { Bound::on_loss_regret(value) })
    }

    /// The best fixed action or decision, if it is the same in every repeat.
    pub fn best(&self) -> Option<&Choice> {
        self.runs.first().map(Run::best).filter(|&best| self.runs.iter().all(|run| run.best() == best))
    }
}
