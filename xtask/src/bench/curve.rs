//! One learner's regret as something grows.

use sidelong_eval::report::{Axis, Plot};
use sidelong_eval::statistics::{Estimate, PowerLaw};
use sidelong_eval::{Results, Series};

use crate::verdict::greatest;

/// One learner's means as something grows, with its bound on regret where it has one.
#[derive(Debug)]
pub(super) struct Curve {
    label: String,
    means: Vec<(f64, Estimate)>,
    bounds: Vec<(f64, f64)>,
}

impl Curve {
    /// Regret against the horizon.
    pub(super) fn by_horizon(results: &Results, label: &str) -> Self {
        Self::new(results.series(), label, |series| series.horizon() as f64)
    }

    /// The worst regret over the sweep's `worst_over`, against the horizon.
    pub(super) fn worst_by_horizon(results: &Results, label: &str) -> Self {
        Self::new(results.worst(), label, |series| series.horizon() as f64)
    }

    /// Regret against `places`, which has a number for each point of the sweep.
    pub(super) fn by_point(results: &Results, label: &str, places: &[f64]) -> Self {
        Self::new(results.series(), label, |series| places[series.point()])
    }

    fn new<'a>(
        series: impl IntoIterator<Item = &'a Series, IntoIter: Clone>,
        label: &str,
        place: impl Fn(&Series) -> f64,
    ) -> Self {
        let series = series.into_iter().filter(|series| series.label() == label);
        let bound = |series: &Series| series.bound().filter(|bound| bound.includes_switching());
        Self {
            label: label.into(),
            means: series.clone().map(|series| (place(series), series.regret())).collect(),
            bounds: series.filter_map(|series| Some((place(series), bound(series)?.value()))).collect(),
        }
    }

    pub(super) fn fit(&self) -> Option<PowerLaw> {
        PowerLaw::fit(self.means.iter().copied())
    }

    /// The greatest ratio of a mean to its bound, or NaN unless every point has one.
    pub(super) fn share_of_bound(&self) -> f64 {
        let shares = self.means.iter().zip(&self.bounds).map(|((_, mean), (_, bound))| mean.mean() / bound);
        if self.bounds.len() == self.means.len() { greatest(shares) } else { f64::NAN }
    }

    /// Curves on logarithmic axes, with their bounds, and their exponents in the legend.
    pub(super) fn plot<'a>(title: &str, x: &str, curves: impl IntoIterator<Item = &'a Self>) -> Plot {
        let mut plot = Plot::new(title, Axis::log(x), Axis::log("regret"));
        for curve in curves {
            let label = curve.fit().map_or(curve.label.clone(), |fit| format!("{}: exponent {fit}", curve.label));
            plot.means(label, curve.means.iter().copied()).bound(curve.bounds.iter().copied());
        }
        plot
    }
}
