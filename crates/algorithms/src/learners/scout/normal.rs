//! What a normal variable is expected to exceed a level by.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::sync::LazyLock;

const STEPS_A_UNIT: f64 = 32.0;
/// The table ends at z = 10, where f is 10⁻²⁴.
const STEPS: usize = 320;

static TABLE: LazyLock<[f64; STEPS + 1]> =
    LazyLock::new(|| std::array::from_fn(|step| exact(step as f64 / STEPS_A_UNIT)));

/// f(z) = E max(Z − z, 0), for a standard normal Z.
fn exact(z: f64) -> f64 {
    libm::exp(-0.5 * z * z) / TAU.sqrt() - 0.5 * z * libm::erfc(z * FRAC_1_SQRT_2)
}

/// s f(|gap|/s), to within 2%: how far a normal variable of deviation s is expected to go past `gap`.
#[inline]
pub(super) fn overshoot(deviation: f64, gap: f64) -> f64 {
    let place = STEPS_A_UNIT * gap.abs() / deviation;
    if place < STEPS as f64 {
        let (table, step) = (&*TABLE, place as usize);
        deviation * (table[step] + (place - step as f64) * (table[step + 1] - table[step]))
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn the_table_agrees_with_the_integral() {
        for z in (0..70).map(|step| f64::from(step) * 0.137) {
            let density = |x: f64| (-0.5 * x * x).exp() / TAU.sqrt();
            let integral: f64 = (0..8000).map(|step| (f64::from(step) + 0.5) * 1e-3).map(|x| x * density(z + x)).sum();
            assert_relative_eq!(overshoot(3.0, -3.0 * z), 3e-3 * integral, max_relative = 0.02, epsilon = 0.0);
        }
        assert_eq!([overshoot(1.0, 11.0), overshoot(0.0, 0.0)], [0.0; 2]);
    }
}
