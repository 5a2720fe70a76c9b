//! What each learner would have saved, in the table's own units, and whether that could be chance.

use super::{Backtest, Results, Series};
use crate::game::PARTS;
use crate::statistics::{Estimate, quantile};
use crate::{Choice, Run};

/// The share of histories that a saving's range leaves out at each end.
const TAIL: f64 = 0.05;

/// How often, at most, any learner should pass the test over the tenths when none saves anything.
const FALSE_ALARMS: f64 = 0.05;

/// What one learner of a backtest saved, in the table's units and with its switches paid.
#[derive(Debug, Clone)]
pub struct Saving<'a> {
    series: &'a Series,
    backtest: &'a Backtest,
    /// In each history, from the least to the greatest.
    sorted: Vec<f64>,
    mean: f64,
    /// The name of the action that it holds, if it is a `stay` that was given one.
    pub(crate) holds: Option<String>,
    /// How many comparisons the test over the tenths allows for.
    pub(crate) comparisons: usize,
}

impl Results {
    /// Each learner's saving, in the experiment's order. Only a backtest has any.
    pub fn savings(&self) -> Vec<Saving<'_>> {
        let Some(backtest) = &self.outline.request.backtest else { return Vec::new() };
        let keys = self.outline.table();
        let saving = |series| {
            let holds = Series::held_action(series, &keys);
            let mut saving = Saving { series, backtest, sorted: Vec::new(), mean: 0.0, holds, comparisons: 1 };
            let total = |run: &Run| if backtest.current.is_some() { run.savings.iter().sum() } else { -run.regret() };
            saving.sorted = series.runs().iter().map(|run| saving.in_units(total(run))).collect();
            saving.sorted.sort_by(f64::total_cmp);
            Saving { mean: saving.in_units(series.mean_of(total).mean()), ..saving }
        };
        let mut savings: Vec<Saving<'_>> = self.series.iter().map(saving).collect();
        let rivals = savings.iter().filter(|saving| saving.is_rival()).count().max(1);
        for saving in &mut savings {
            // Whoever names an action to hold may have picked it from all the others, having seen the table.
            saving.comparisons = rivals.max(if saving.holds.is_some() { backtest.actions.len() - 1 } else { 1 });
        }
        savings
    }
}

impl<'a> Saving<'a> {
    /// The learner's runs.
    pub fn series(&self) -> &'a Series {
        self.series
    }

    /// The name of the current action or, if there is none, of the best in hindsight. This is the user's text.
    pub fn against(&self) -> &'a str {
        self.backtest.current.as_ref().unwrap_or(self.series.runs()[0].best()).name()
    }

    /// The mean over the histories.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The least and the greatest saving of nine histories in ten. With under 19 histories it is that of them all.
    pub fn range(&self) -> [f64; 2] {
        self.range_of(&self.sorted)
    }

    /// In how many histories it did worse than what it is [against](Self::against).
    pub fn lost(&self) -> usize {
        self.sorted.partition_point(|&saving| saving < 0.0)
    }

    /// The mean number of switches.
    pub fn switches(&self) -> f64 {
        self.series.mean_of(|run| run.switches() as f64).mean()
    }

    /// The mean saving on each tenth of the table's rows. Runs that were stored without their savings give none.
    pub fn tenths(&self) -> Option<[f64; 10]> {
        let on = |tenth: usize, run: &Run| run.savings[tenth * PARTS / 10..][..PARTS / 10].iter().sum();
        let mean = |tenth| self.in_units(self.series.mean_of(|run| on(tenth, run)).mean());
        self.has_parts().then(|| std::array::from_fn(mean))
    }

    /// Whether it can be recommended: its range is above zero, and so is its mean over the [tenths](Self::tenths), by
    /// a one-sided Student test at 5%, divided by the number of learners that it was picked from.
    pub fn is_clear(&self) -> bool {
        let level = 1.0 - 2.0 * FALSE_ALARMS / self.comparisons as f64;
        let interval = self.tenths().and_then(|tenths| Estimate::of(tenths).interval(level));
        self.is_rival() && self.range()[0] > 0.0 && interval.is_some_and(|interval| *interval.start() > 0.0)
    }

    /// Whether it is something to switch to, unlike holding the current action or a random one.
    pub(crate) fn is_rival(&self) -> bool {
        let current = self.backtest.current.as_ref().map(Choice::name);
        self.series.kind() != "stay" || self.holds.as_deref().is_some_and(|held| Some(held) != current)
    }

    /// For each history, what it has saved by the end of each part of the table, in the table's order.
    pub(crate) fn accumulated(&self) -> Vec<Vec<f64>> {
        let add = |total: &mut f64, part: &f64| {
            *total += part;
            Some(self.in_units(*total))
        };
        let runs = if self.has_parts() { self.series.runs() } else { &[] };
        runs.iter().map(|run| run.savings.iter().scan(0.0, add).collect()).collect()
    }

    /// Another history falls below the k-th least of n with probability k/(n + 1), so the ends are taken at those ranks.
    /// The usual sample quantiles would cover too little.
    pub(crate) fn range_of(&self, sorted: &[f64]) -> [f64; 2] {
        let count = sorted.len() as f64;
        let share = ((TAIL * (count + 1.0) - 1.0) / (count - 1.0).max(1.0)).max(0.0);
        [share, 1.0 - share].map(|share| self.tidied(quantile(sorted, share)))
    }

    pub(crate) fn in_units(&self, share: f64) -> f64 {
        self.tidied(share * self.backtest.width())
    }

    /// Keeps 12 figures of the greatest total that the table could have. What lies beyond is the rounding of sums, and
    /// would make a tie a loss.
    fn tidied(&self, saving: f64) -> f64 {
        let size = libm::log10(self.series.horizon() as f64 * self.backtest.width()).ceil();
        let scale = libm::exp10((12.0 - size).clamp(-300.0, 300.0));
        (saving * scale).round() / scale + 0.0
    }

    fn has_parts(&self) -> bool {
        self.series.runs().iter().all(|run| run.savings.len() == PARTS)
    }
}
