//! Means with their uncertainty, and power laws fitted to them.
//!
//! ```
//! use sidelong_eval::statistics::{Estimate, PowerLaw};
//!
//! let short = Estimate::of([98.0, 100.0, 102.0]);
//! let long = Estimate::of([9_900.0, 10_000.0, 10_100.0]);
//! assert_eq!(long.to_string(), "10,000 ± 58");
//!
//! let growth = PowerLaw::fit([(1e3, short), (1e6, long)]).unwrap();
//! assert!(growth.interval(0.95).unwrap().contains(&(2.0 / 3.0)));
//! ```

use std::fmt;
use std::ops::RangeInclusive;

use nalgebra::DMatrix;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::number;

/// The mean of independent samples, and how well they determine it.
///
/// It displays as the mean ± one standard error.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    mean: f64,
    standard_error: Option<f64>,
    count: usize,
}

impl Estimate {
    /// Summarises samples. They are added in the order given, so the same samples give the same bits.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let samples: Vec<f64> = samples.into_iter().collect();
        let count = samples.len() as f64;
        let rough = samples.iter().sum::<f64>() / count;
        // A second pass takes out the first one's rounding, so equal samples have their own mean and no error.
        let rounding = samples.iter().map(|sample| sample - rough).sum::<f64>() / count;
        let mean = if rough.is_finite() { rough + rounding } else { rough };
        let squares: f64 = samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum();
        let standard_error = (samples.len() > 1).then(|| (squares / (count - 1.0) / count).sqrt());
        Self { mean, standard_error, count: samples.len() }
    }

    /// The mean of `first − second` over pairs. Luck that the two members of a pair share cancels out.
    pub fn of_differences(pairs: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::of(pairs.into_iter().map(|(first, second)| first - second))
    }

    /// The mean, which is NaN if there were no samples.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard error of the mean. It takes two samples to have one.
    pub fn standard_error(&self) -> Option<f64> {
        self.standard_error
    }

    /// Student's two-sided confidence interval for the mean, at a level such as 0.95.
    ///
    /// There is none for fewer than two samples, or for a level that is not strictly between 0 and 1.
    pub fn interval(&self, level: f64) -> Option<RangeInclusive<f64>> {
        student_interval(self.mean, self.standard_error?, self.degrees_of_freedom(), level)
    }

    /// Exactly zero, if neither the mean nor its error is larger than `rounding`.
    pub(crate) fn zero_within(self, rounding: f64) -> Self {
        let is_zero = self.mean.abs() <= rounding && self.standard_error.is_none_or(|error| error <= rounding);
        if is_zero { Self { mean: 0.0, standard_error: self.standard_error.map(|_| 0.0), ..self } } else { self }
    }

    fn degrees_of_freedom(&self) -> f64 {
        self.count as f64 - 1.0
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self.standard_error {
            Some(error) => number::with_error(self.mean, error),
            None => number::rounded(self.mean),
        })
    }
}

/// The curve y = coefficient · x^exponent that fits a set of means best, by least squares on their logarithms.
///
/// It displays as the exponent and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PowerLaw {
    log_coefficient: f64,
    exponent: f64,
    standard_error: Option<f64>,
    degrees_of_freedom: f64,
}

impl PowerLaw {
    /// Fits the points `(x, y)`. Each has the same weight, so that a precise end of the range does not set the slope
    /// of the whole.
    ///
    /// There is no fit unless x takes two values or more, and every x and every mean is positive and finite.
    pub fn fit(points: impl IntoIterator<Item = (f64, Estimate)>) -> Option<Self> {
        let points: Vec<(f64, Estimate)> = points.into_iter().collect();
        let logs: Vec<(f64, f64)> = points.iter().map(|(x, y)| (libm::log(*x), libm::log(y.mean))).collect();
        if logs.iter().any(|(x, y)| !x.is_finite() || !y.is_finite()) || logs.iter().all(|(x, _)| *x == logs[0].0) {
            return None;
        }
        let design = DMatrix::from_fn(logs.len(), 2, |point, column| [1.0, logs[point].0][column]);
        let (orthogonal, triangular) = design.qr().unpack();
        // Each parameter is a weighted sum of the log-means, and the same weights carry their errors.
        let weights = triangular.solve_upper_triangular(&orthogonal.transpose())?;
        let parameter = |row: usize| weights.row(row).iter().zip(&logs).map(|(weight, (_, y))| weight * y).sum();
        let shares: Option<Vec<f64>> = (weights.row(1).iter().zip(&points))
            .map(|(weight, (_, y))| y.standard_error.map(|error| weight * error / y.mean).map(|error| error * error))
            .collect();
        let variance = shares.as_ref().map(|shares| shares.iter().sum::<f64>());
        // The Welch–Satterthwaite approximation.
        let unevenness: f64 =
            shares.iter().flatten().zip(&points).map(|(share, (_, y))| share * share / y.degrees_of_freedom()).sum();
        Some(Self {
            log_coefficient: parameter(0),
            exponent: parameter(1),
            standard_error: variance.map(f64::sqrt),
            degrees_of_freedom: variance.map_or(0.0, |variance| variance * variance / unevenness),
        })
    }

    /// The slope on logarithmic axes.
    pub fn exponent(&self) -> f64 {
        self.exponent
    }

    /// A two-sided confidence interval for the exponent, from the points' own standard errors.
    ///
    /// It treats the points as independent and their errors as small beside their means. It covers sampling error
    /// alone: where the true curve bends, it is an interval for the average slope over these x. There is none if a
    /// point has no standard error, or for a level that is not strictly between 0 and 1.
    pub fn interval(&self, level: f64) -> Option<RangeInclusive<f64>> {
        student_interval(self.exponent, self.standard_error?, self.degrees_of_freedom, level)
    }

    /// The fitted value at `x`.
    pub fn at(&self, x: f64) -> f64 {
        libm::exp(self.log_coefficient + self.exponent * libm::log(x))
    }
}

impl fmt::Display for PowerLaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |value| number::fixed(value, 3);
        formatter.pad(&match self.interval(0.95) {
            Some(interval) => {
                format!("{} [{}, {}]", show(self.exponent), show(*interval.start()), show(*interval.end()))
            }
            None => show(self.exponent),
        })
    }
}

/// The value this share of the way through sorted values, interpolated: Hyndman and Fan's definition 7.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + place.fract() * (above - below)
}

fn student_interval(centre: f64, error: f64, degrees_of_freedom: f64, level: f64) -> Option<RangeInclusive<f64>> {
    /// Past this the quantiles move by under a part in 10,000, and their search loses accuracy.
    const NEARLY_NORMAL: f64 = 50_000.0;
    if !(level > 0.0 && level < 1.0) {
        return None;
    }
    if error == 0.0 {
        return Some(centre..=centre);
    }
    let distribution = StudentsT::new(0.0, 1.0, degrees_of_freedom.min(NEARLY_NORMAL)).ok()?;
    let reach = error * distribution.inverse_cdf(0.5 + level / 2.0);
    Some(centre - reach..=centre + reach)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn intervals_match_the_tables_of_students_t() {
        for (count, level, quantile) in
            [(2, 0.95, 12.7062), (10, 0.95, 2.2622), (20, 0.99, 2.8609), (2_000_000, 0.95, 1.96)]
        {
            let estimate = Estimate::of((0..count).map(|sample| f64::from(sample % 2)));
            assert_eq!(estimate.mean(), 0.5);
            let error = 0.5 / f64::from(count - 1).sqrt();
            assert_relative_eq!(estimate.standard_error().unwrap(), error, max_relative = 1e-12);
            assert_relative_eq!((estimate.interval(level).unwrap().end() - 0.5) / error, quantile, max_relative = 1e-4);
        }
    }

    #[test]
    fn too_few_samples_claim_no_precision() {
        let one = Estimate::of([3.0]);
        assert_eq!((one.mean(), one.standard_error(), one.interval(0.95)), (3.0, None, None));
        assert!(Estimate::of([]).mean().is_nan());
        assert_eq!(PowerLaw::fit([(1.0, one), (2.0, one)]).unwrap().interval(0.95), None);
        for level in [0.0, 1.0, 95.0, f64::NAN] {
            assert_eq!(Estimate::of([1.0, 2.0]).interval(level), None);
        }
    }

    #[test]
    fn equal_samples_and_shared_luck_leave_no_error() {
        assert_eq!(Estimate::of([0.1; 20]).interval(0.95), Some(0.1..=0.1));
        let difference = Estimate::of_differences([(1e9, 1e9 + 2.0), (5.0, 7.0), (-3.0, -1.0)]);
        assert_eq!(difference.interval(0.95), Some(-2.0..=-2.0));
    }

    #[test]
    fn an_exact_power_law_is_recovered() {
        let fit = PowerLaw::fit([1.0, 4.0, 100.0].map(|x: f64| (x, Estimate::of([3.0 * x.sqrt(); 2])))).unwrap();
        assert_relative_eq!(fit.at(25.0), 15.0, max_relative = 1e-12);
        assert_eq!(fit.to_string(), "0.500 [0.500, 0.500]");
    }

    #[test]
    fn points_without_logarithms_or_a_slope_have_no_fit() {
        let fit = |points: &[(f64, f64)]| PowerLaw::fit(points.iter().map(|&(x, y)| (x, Estimate::of([y]))));
        assert_eq!(fit(&[]), None);
        assert_eq!(fit(&[(2.0, 1.0), (2.0, 3.0)]), None);
        for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert_eq!(fit(&[(1.0, 1.0), (2.0, 2.0), (3.0, bad)]), None);
            assert_eq!(fit(&[(1.0, 1.0), (2.0, 2.0), (bad, 3.0)]), None);
        }
    }

    /// The margin is four binomial standard errors: a level of about 10^-4.
    #[test]
    fn the_exponents_interval_covers_at_its_level() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let covers = |_: &u32| {
            let points = [(1.0, 0.4), (10.0, 0.1), (100.0, 0.2)].map(|(x, noise)| {
                (x, Estimate::of((0..12).map(|_| x * (1.0 + noise * random.random_range(-1.0..1.0)))))
            });
            PowerLaw::fit(points).unwrap().interval(0.9).unwrap().contains(&1.0)
        };
        assert_relative_eq!((0..4_000).filter(covers).count() as f64 / 4_000.0, 0.9, epsilon = 0.019);
    }
}
