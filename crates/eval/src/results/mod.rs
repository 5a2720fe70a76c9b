//! What an experiment found.

mod backtest;
mod hardness;
mod outline;
mod request;
mod savings;
mod tables;
mod worst;

use std::collections::BTreeSet;

pub(crate) use backtest::Backtest;
pub(crate) use hardness::{Floor, Hardness};
pub(crate) use outline::{Build, Outline, SeriesOutline};
pub use outline::{MAX_RUNS, Point, UNKNOWN_VERSION};
pub(crate) use request::{Measure, Request};
pub use savings::Saving;
pub(crate) use savings::held_action;
use sidelong_algorithms::Bound;
pub(crate) use tables::Contents;
pub(crate) use worst::WorstCases;

use crate::statistics::Estimate;
use crate::{Choice, Run};

/// Every run of an experiment, grouped by sweep point, learner and horizon.
#[derive(Debug, Clone)]
pub struct Results {
    outline: Outline,
    series: Vec<Series>,
    builds: BTreeSet<Build>,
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

    /// The points of the sweep. An experiment with no sweep has one.
    pub fn points(&self) -> &[Point] {
        &self.outline.points
    }

    /// A series for each point, learner and horizon, in that order of precedence and otherwise in the file's.
    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// Each build that played any of the runs.
    pub(crate) fn builds(&self) -> &BTreeSet<Build> {
        &self.builds
    }

    /// The experiment's text, its input files, and what it asked to have recorded.
    pub(crate) fn outline(&self) -> &Outline {
        &self.outline
    }
}

/// The repeats of one learner at one sweep point and horizon.
#[derive(Debug, Clone)]
pub struct Series {
    outline: SeriesOutline,
    runs: Vec<Run>,
    /// The most that rounding can leave of a regret of zero.
    rounding: f64,
}

impl Series {
    /// Its index in [`Results::points`].
    pub fn point(&self) -> usize {
        self.outline.point
    }

    /// The learner's place in the experiment's list.
    pub(crate) fn learner(&self) -> usize {
        self.outline.learner
    }

    /// The learner's label. This is the user's text, so escape it.
    pub fn label(&self) -> &str {
        &self.outline.label
    }

    /// The learner's kind.
    pub fn kind(&self) -> &str {
        &self.outline.kind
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

    /// Mean regret after each round of [`Run::curve`].
    pub fn curve(&self) -> Vec<(u64, Estimate)> {
        self.curve_of(Run::regrets)
    }

    /// The mean of one of the runs' curves, which all of them have.
    pub(crate) fn curve_of(&self, curve: fn(&Run) -> &[f64]) -> Vec<(u64, Estimate)> {
        let rounds = self.recorded_rounds().into_iter().enumerate();
        rounds.map(|(mark, round)| (round, self.mean_of(|run| curve(run)[mark]))).collect()
    }

    fn recorded_rounds(&self) -> Vec<u64> {
        self.runs[0].spacing.rounds(self.horizon())
    }

    /// A mean regret as people should read it. Regret is a difference of two totals, and what is left of their
    /// rounding is shown as 0.
    pub(crate) fn shown(&self, regret: Estimate) -> Estimate {
        regret.zero_within(self.rounding)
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
