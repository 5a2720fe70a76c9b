//! What an experiment found.

mod outline;
mod tables;

pub use outline::{MAX_RUNS, Point};
pub(crate) use outline::{Outline, SeriesOutline};
use sidelong_algorithms::Bound;

use crate::statistics::Estimate;
use crate::{Choice, Run};

/// Every run of an experiment, grouped by sweep point, learner and horizon.
#[derive(Debug, Clone)]
pub struct Results {
    outline: Outline,
    series: Vec<Series>,
}

impl Results {
    /// `runs` holds every run of the outline, in order.
    pub(crate) fn new(outline: Outline, mut runs: impl Iterator<Item = Run>) -> Self {
        let gather = |series: &SeriesOutline| Series {
            outline: series.clone(),
            runs: runs.by_ref().take(outline.repeats as usize).collect(),
        };
        Self { series: outline.series.iter().map(gather).collect(), outline }
    }

    /// The points of the sweep. An experiment with no sweep has one.
    pub fn points(&self) -> &[Point] {
        &self.outline.points
    }

    /// A series for each point, learner and horizon, in that order of precedence and otherwise in the file's.
    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// The experiment's text, the version that began it and its input files.
    pub(crate) fn outline(&self) -> &Outline {
        &self.outline
    }
}

/// The repeats of one learner at one sweep point and horizon.
#[derive(Debug, Clone)]
pub struct Series {
    outline: SeriesOutline,
    runs: Vec<Run>,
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
        let rounds = self.runs[0].spacing.rounds(self.horizon()).into_iter().enumerate();
        rounds.map(|(mark, round)| (round, self.mean_of(|run| run.regrets()[mark]))).collect()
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
