//! One learner's regret as something grows.

use sidelong_eval::report::{Axis, Plot};
use sidelong_eval::statistics::{Estimate, PowerLaw};
use sidelong_eval::{Results, Series};

use crate::verdict::greatest;

/// One learner's means as something grows, with its bound on regret where it has one.
#[derive(Debug, Default)]
pub struct Curve {
    pub label: String,
    pub means: Vec<(f64, Estimate)>,
    pub bounds: Vec<(f64, f64)>,
}

impl Curve {
    /// Regret against the horizon.
    pub fn by_horizon(results: &Results, label: &str) -> Self {
        Self::new([results], label, |_, series| series.horizon() as f64)
    }

    /// Regret in some experiments, at the `place` of each series, which is also told the experiment's number. Where a
    /// sweep has `worst_over`, it is the worst regret.
    pub fn new<'a>(
        experiments: impl IntoIterator<Item = &'a Results>,
        label: &str,
        place: impl Fn(usize, &Series) -> f64,
    ) -> Self {
        let mut curve = Self { label: label.into(), ..Self::default() };
        for (number, results) in experiments.into_iter().enumerate() {
            let judged = Some(results.worst()).filter(|worst| !worst.is_empty());
            for series in judged.unwrap_or(results.series().iter().collect()).iter().filter(|it| it.label() == label) {
                let (place, bound) = (place(number, series), series.bound().filter(|it| it.includes_switching()));
                curve.means.push((place, series.regret()));
                curve.bounds.extend(bound.map(|bound| (place, bound.value())));
            }
        }
        curve
    }

    pub fn fit(&self) -> Option<PowerLaw> {
        PowerLaw::fit(self.means.iter().copied())
    }

    /// The greatest ratio of a mean to its bound, or NaN unless every point has one.
    pub fn share_of_bound(&self) -> f64 {
        let shares = self.means.iter().zip(&self.bounds).map(|((_, mean), (_, bound))| mean.mean() / bound);
        if self.bounds.len() == self.means.len() { greatest(shares) } else { f64::NAN }
    }

    /// Curves on logarithmic axes, with their bounds, and their exponents in the legend.
    pub fn plot<'a>(title: &str, x: &str, curves: impl IntoIterator<Item = &'a Self>) -> Plot {
        let mut plot = Plot::new(title, Axis::log(x), Axis::log("regret"));
        for curve in curves {
            let label = curve.fit().map_or(curve.label.clone(), |fit| format!("{}: exponent {fit}", curve.label));
            plot.means(label, curve.means.iter().copied()).bound(curve.bounds.iter().copied());
        }
        plot
    }
}
