//! What an experiment's `[record]` asks for, beyond the usual results.

use serde::{Deserialize, Serialize};

use super::Backtest;
use crate::Run;
use crate::game::Recording;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// What every run records. Only the traced one has a trace.
    pub(crate) recording: Recording,
    /// The levels of the quantiles of regret, from 0 to 1.
    pub(crate) quantiles: Vec<f64>,
    /// Whether each run's own curve is written.
    pub(crate) each_run: bool,
    /// The number of the run whose stretches are written.
    pub(crate) traced: Option<u64>,
    /// The places of the swept keys over which the worst cases are taken.
    pub(crate) worst_over: Vec<usize>,
    /// The table that savings are given on, if they are asked for.
    pub(crate) backtest: Option<Backtest>,
}

/// A figure that a run has for each recorded round.
#[derive(Clone, Copy)]
pub(crate) struct Measure {
    pub(crate) column: &'static str,
    pub(crate) curve: fn(&Run) -> &[f64],
}

impl Measure {
    pub(crate) const REGRET: Self = Self { column: "regret", curve: |run| &run.curve };
    const SWITCHES: Self =
        Self { column: "switches", curve: |run| run.extras.as_ref().map_or(&[], |more| &more.switches) };
    const REALISED: Self =
        Self { column: "realised_regret", curve: |run| run.extras.as_ref().map_or(&[], |more| &more.realised) };
    const DYNAMIC: Self =
        Self { column: "dynamic_regret", curve: |run| run.extras.as_ref().map_or(&[], |more| &more.dynamic) };

    /// Its value at the horizon.
    pub(crate) fn at_end(self, run: &Run) -> f64 {
        (self.curve)(run).last().copied().unwrap_or(f64::NAN)
    }

    pub(crate) fn in_words(self) -> String {
        self.column.replace('_', " ")
    }
}

impl Request {
    /// The other kinds of regret that are asked for.
    pub(crate) fn other_regrets(&self) -> impl Iterator<Item = Measure> + use<> {
        let Recording { realised, dynamic, .. } = self.recording;
        [realised.then_some(Measure::REALISED), dynamic.map(|_| Measure::DYNAMIC)].into_iter().flatten()
    }

    /// Every curve that is asked for beside that of regret.
    pub(crate) fn other_curves(&self) -> impl Iterator<Item = Measure> + use<> {
        self.other_regrets().chain(self.recording.switches.then_some(Measure::SWITCHES))
    }

    /// Every curve, with that of regret first.
    pub(crate) fn curves(&self) -> impl Iterator<Item = Measure> + use<> {
        [Measure::REGRET].into_iter().chain(self.other_curves())
    }

    /// The name of each quantile's column, with its level in per cent.
    pub(crate) fn quantile_columns(&self) -> Vec<String> {
        self.quantiles.iter().map(|level| format!("regret_q{}", (level * 1e8).round() / 1e6)).collect()
    }

    /// Whether a request that was read from a file fits an experiment with this many runs.
    pub(super) fn is_sound(&self, runs: u64) -> bool {
        self.quantiles.iter().all(|level| (0.0..=1.0).contains(level)) && self.traced.is_none_or(|run| run < runs)
    }
}
