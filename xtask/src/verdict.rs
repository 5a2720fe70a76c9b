//! A claim, held against a measurement.

use std::fmt::Display;
use std::ops::RangeInclusive;

use sidelong_eval::report::Table;
use sidelong_eval::statistics::{Estimate, PowerLaw};

/// How far a fitted exponent may lie from the theory's, since lower-order terms show at any finite size. It is
/// chosen, not derived: under a third of the gap between the nearest rates that the claims tell apart, 1/2 and 2/3.
pub const EXPONENT_TOLERANCE: f64 = 0.05;

/// How many standard errors a figure may lie from its exact value: a level of 7 × 10⁻⁶ for each comparison.
pub const TOLERATED_ERRORS: f64 = 4.5;

/// A claim, the figure measured for it, its limit, and whether the figure is inside the limit. NaN never is.
#[derive(Debug, Clone)]
pub struct Verdict {
    claim: String,
    measured: String,
    limit: String,
    passed: bool,
    is_known_miss: bool,
}

impl Verdict {
    /// Passes if `measured` is `limit` or less.
    pub fn at_most(claim: impl Into<String>, measured: f64, limit: f64) -> Self {
        Self::within(claim, measured, f64::NEG_INFINITY..=limit)
    }

    /// Passes if `measured` is `limit` or more.
    pub fn at_least(claim: impl Into<String>, measured: f64, limit: f64) -> Self {
        Self::within(claim, measured, limit..=f64::INFINITY)
    }

    /// Passes if a figure that is so many standard `errors` from its exact value is within [`TOLERATED_ERRORS`].
    pub fn agrees(claim: &str, errors: f64) -> Self {
        Self::at_most(claim, errors, TOLERATED_ERRORS)
    }

    /// Passes if a mean is under `limit` by two standard errors.
    pub fn below(claim: &str, mean: Estimate, limit: f64) -> Self {
        Self::at_most(claim, shifted(mean, 2.0), limit).shown_as(mean)
    }

    /// Passes if a mean is over `limit` by two standard errors.
    pub fn above(claim: &str, mean: Estimate, limit: f64) -> Self {
        Self::at_least(claim, shifted(mean, -2.0), limit).shown_as(mean)
    }

    /// Passes if `measured` is in the range.
    pub fn within(claim: impl Into<String>, measured: f64, limits: RangeInclusive<f64>) -> Self {
        let limit = match (*limits.start(), *limits.end()) {
            (f64::NEG_INFINITY, high) => format!("≤ {}", figure(high)),
            (low, f64::INFINITY) => format!("≥ {}", figure(low)),
            (low, high) => format!("{} … {}", figure(low), figure(high)),
        };
        let passed = limits.contains(&measured);
        Self { claim: claim.into(), measured: figure(measured), limit, passed, is_known_miss: false }
    }

    /// Passes if the exponent's whole 95% interval is within [`EXPONENT_TOLERANCE`] of `expected`.
    pub fn exponent(claim: impl Into<String>, fit: Option<PowerLaw>, expected: f64) -> Self {
        Self::exponent_within(claim, fit, expected - EXPONENT_TOLERANCE..=expected + EXPONENT_TOLERANCE)
    }

    /// Passes if the exponent's whole 95% interval is in the range, so data too noisy to tell fails. Either end of
    /// the range may be infinite.
    pub fn exponent_within(claim: impl Into<String>, fit: Option<PowerLaw>, limits: RangeInclusive<f64>) -> Self {
        let interval = fit.and_then(|fit| fit.interval(0.95));
        let shown = |limit: &f64| (limit * 1e3).round() / 1e3;
        Self {
            passed: interval.is_some_and(|span| limits.contains(span.start()) && limits.contains(span.end())),
            measured: fit.map_or("no fit".into(), |fit| fit.to_string()),
            ..Self::within(claim, f64::NAN, shown(limits.start())..=shown(limits.end()))
        }
    }

    /// Shows the measured figure another way, such as with its error. The verdict stands.
    pub fn shown_as(self, measured: impl Display) -> Self {
        Self { measured: measured.to_string(), ..self }
    }

    /// For a claim that is known to miss its limit. While it is `no_worse` than was recorded, it shows as a miss, and
    /// does not fail the command.
    pub fn known_to_miss(self, no_worse: bool) -> Self {
        Self { is_known_miss: no_worse && !self.passed, ..self }
    }

    /// Whether the claim missed its limit, by no more than it is known to.
    pub fn is_known_miss(&self) -> bool {
        self.is_known_miss
    }

    /// Whether the claim held.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// A row for each verdict.
    pub fn table<'a>(verdicts: impl IntoIterator<Item = &'a Self>) -> Table {
        let mut table = Table::new(["claim", "measured", "limit", "verdict"]);
        for Self { claim, measured, limit, passed, is_known_miss } in verdicts {
            let miss = if *is_known_miss { "MISS (known)" } else { "FAIL" };
            table.row([claim.as_str(), measured, limit, if *passed { "pass" } else { miss }]);
        }
        table
    }
}

/// The greatest of some figures, or NaN if any is NaN or there are none. `f64::max` would pass over a NaN.
pub fn greatest(figures: impl IntoIterator<Item = f64>) -> f64 {
    figures.into_iter().reduce(|most, next| if next > most || next.is_nan() { next } else { most }).unwrap_or(f64::NAN)
}

/// The least figure, with NaN as in [`greatest`].
pub fn least(figures: impl IntoIterator<Item = f64>) -> f64 {
    -greatest(figures.into_iter().map(|figure| -figure))
}

/// The mean plus so many standard errors.
pub fn shifted(estimate: Estimate, errors: f64) -> f64 {
    estimate.mean() + errors * estimate.standard_error().unwrap_or(f64::NAN)
}

/// How many standard errors an estimate lies from `expected`.
pub fn errors_from(estimate: Estimate, expected: f64) -> f64 {
    (estimate.mean() - expected).abs() / estimate.standard_error().unwrap_or(f64::NAN)
}

/// A number as reports show it: four significant figures, with the thousands marked.
pub fn figure(value: f64) -> String {
    Estimate::of([value]).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_outside_its_limit_fails_and_so_does_nan() {
        let passes = |value| {
            [Verdict::at_most("", value, 2.0), Verdict::at_least("", value, 1.0), Verdict::within("", value, 1.0..=2.0)]
                .map(|verdict| verdict.passed())
        };
        assert_eq!(passes(1.5), [true, true, true]);
        assert_eq!(passes(0.9), [true, false, false]);
        assert_eq!(passes(2.1), [false, true, false]);
        assert_eq!(passes(f64::NAN), [false, false, false]);
    }

    #[test]
    fn a_missing_figure_is_never_passed_over() {
        assert_eq!((greatest([1.0, 3.0, 2.0]), least([2.0, 1.0, 3.0])), (3.0, 1.0));
        assert!(least([f64::NAN, 1.0]).is_nan());
        assert!([&[f64::NAN, 1.0][..], &[1.0, f64::NAN, 2.0], &[]].iter().all(|all| greatest(all.to_vec()).is_nan()));
    }

    #[test]
    fn an_exponent_fails_if_it_is_wrong_too_noisy_or_missing() {
        let passes = |exponent: i32, noise: f64| {
            let samples = |x: f64| [1.0 - noise, 1.0, 1.0 + noise].map(|factor| factor * x.powi(exponent));
            let fit = PowerLaw::fit([1.0, 10.0, 100.0].map(|x| (x, Estimate::of(samples(x)))));
            Verdict::exponent("", fit, 1.0).passed()
        };
        assert!(passes(1, 0.01));
        assert!(!passes(0, 0.01) && !passes(2, 0.01) && !passes(1, 0.5) && !passes(1, f64::NAN));
    }
}
