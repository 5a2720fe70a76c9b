//! The adversaries, through their public interface.
//!
//! Statistical tests are seeded and allow five standard errors, a level of 6 × 10⁻⁷ for each comparison.

mod changing;
mod contract;
mod lower_bound;
mod memory;
mod stochastic;
mod table;
mod table_layouts;
mod table_rounds;

/// Asserts that the mean of independent samples is within five standard errors of `expected`.
#[track_caller]
fn assert_mean(samples: impl IntoIterator<Item = f64>, expected: f64) {
    let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for sample in samples {
        (count, sum, squares) = (count + 1.0, sum + (sample - expected), squares + (sample - expected).powi(2));
    }
    assert!(sum.abs() <= 5.0 * f64::sqrt(squares), "a mean of {}, not {expected}", expected + sum / count);
}

/// So many cases of a property, the same ones every time.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config { cases, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() }
}
