//! Algorithm 4.

use crate::LearnerError;
use crate::error::within;

/// One step of mirror descent under the log barrier: Algorithm 4 of Arora, Marinov and Mohri (2019).
///
/// It sets 1/q(j) ← 1/q(j) + η(j) (ℓ(j) − λ), for the one λ that keeps every q(j) positive and makes them sum to 1.
/// `distribution` must be positive and sum to 1, losses may be anything up to 10^300 in size, and rates from 10^−100
/// to 10^100. An error leaves `distribution` as it was. A probability too small for an `f64` becomes the least one.
///
/// ```
/// let mut distribution = [0.5, 0.5];
/// sidelong_algorithms::log_barrier_step(&mut distribution, &[1e12, 0.0], &[1.0, 1.0])?;
/// approx::assert_relative_eq!(distribution[0], 1e-12, max_relative = 1e-9);
/// # Ok::<(), sidelong_algorithms::LearnerError>(())
/// ```
pub fn log_barrier_step(distribution: &mut [f64], losses: &[f64], learning_rates: &[f64]) -> Result<(), LearnerError> {
    let count = distribution.len() as f64;
    within("the number of losses", losses.len() as f64, count..=count)?;
    within("the number of learning rates", learning_rates.len() as f64, count..=count)?;
    check(distribution, learning_rates)?;
    losses.iter().try_for_each(|&loss| within("a loss", loss, -1e300..=1e300).map(drop))?;
    step(distribution, |index| losses[index], learning_rates);
    Ok(())
}

/// Checks the two arguments that [`step`] carries from call to call.
pub(super) fn check(distribution: &[f64], learning_rates: &[f64]) -> Result<(), LearnerError> {
    for (&probability, &learning_rate) in distribution.iter().zip(learning_rates) {
        within("a probability", probability, f64::MIN_POSITIVE..=1.0)?;
        within("a learning rate", learning_rate, 1e-100..=1e100)?;
    }
    within("the sum of the probabilities", distribution.iter().sum(), 1.0 - 1e-6..=1.0 + 1e-6).map(drop)
}

/// The step itself, in place.
///
/// Let λ(j) be the λ at which q(j) would reach 1, and write λ = min λ(j) − slack. Each denominator is then 1 plus
/// terms that are not negative, so none can cancel or change sign. 1/Σq is concave in the slack, so Newton's method
/// on it climbs from 0 to the root without passing it.
pub(super) fn step(distribution: &mut [f64], loss: impl Fn(usize) -> f64, learning_rates: &[f64]) {
    let least_loss = (0..distribution.len()).map(&loss).fold(f64::INFINITY, f64::min);
    let limits = distribution;
    for (index, (limit, rate)) in limits.iter_mut().zip(learning_rates).enumerate() {
        *limit = (loss(index) - least_loss) + (1.0 - *limit) / *limit / rate;
    }
    let least_limit = limits.iter().copied().fold(f64::INFINITY, f64::min);
    let probability = |limit: f64, rate: f64, slack: f64| 1.0 / (1.0 + rate * ((limit - least_limit) + slack));
    let mut slack = 0.0;
    let total = loop {
        let (mut total, mut slope) = (0.0, 0.0);
        for (&limit, &rate) in limits.iter().zip(learning_rates) {
            let probability = probability(limit, rate, slack);
            total += probability;
            slope += rate * probability * probability;
        }
        let next = slack + total * (total - 1.0) / slope;
        if total <= 1.0 + 1e-15 || next <= slack {
            break total;
        }
        slack = next;
    };
    for (limit, &rate) in limits.iter_mut().zip(learning_rates) {
        *limit = (probability(*limit, rate, slack) / total).max(f64::MIN_POSITIVE);
    }
}
