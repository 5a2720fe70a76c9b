//! The perturbation, and the vector loops that apply it.
//!
//! One draw for all the actions is a pure function of a 64-bit seed: action i takes the ith output of SplitMix64. The
//! actions can therefore be drawn side by side in vector lanes, or one of them alone.

use sidelong_graphs::splitmix;

use crate::numerics::kernels::{LANES, decay, vectorised};

/// Independent exponential variables Z(i), truncated to [0, ln(1/β)].
#[derive(Debug, Clone, Copy)]
pub(super) struct Perturbation {
    pub(super) seed: u64,
    /// β, which is 0 for no truncation.
    pub(super) truncation: f64,
}

impl Perturbation {
    /// e^(−Z(i)) = 1 − U(1 − β), for a uniform U in [0, 1). It is from 2^−52 to 1.
    #[inline(always)]
    pub(super) fn discount(self, action: usize) -> f64 {
        let bits = splitmix::output(self.seed, action as u64 + 1);
        let uniform = f64::from_bits(1.0_f64.to_bits() | bits >> 12) - 1.0;
        1.0 - uniform * (1.0 - self.truncation)
    }
}

/// Values for each action, in whole vectors. The places past the last action hold values too great to be chosen.
pub(super) type Padded = [[f64; LANES]];

/// Sets `out` to `combine` of each value and its action's discount.
#[inline(always)]
fn apply(perturbation: Perturbation, values: &Padded, out: &mut Padded, combine: impl Fn(f64, f64) -> f64) {
    for (action, (out, &value)) in out.as_flattened_mut().iter_mut().zip(values.as_flattened()).enumerate() {
        *out = combine(value, perturbation.discount(action));
    }
}

vectorised! {
    /// Sets `perturbed` to cost − Z.
    pub(super) fn subtract(perturbation: Perturbation, costs: &Padded, perturbed: &mut Padded) {
        apply(perturbation, costs, perturbed, |cost, discount| cost + logarithm(discount));
    }
}

vectorised! {
    /// Sets `perturbed` to level · e^(−Z). Where a level is e^cost, these are in the order of cost − Z.
    pub(super) fn discount(perturbation: Perturbation, levels: &Padded, perturbed: &mut Padded) {
        apply(perturbation, levels, perturbed, |level, discount| level * discount);
    }
}

vectorised! {
    /// How many of `values` are less than `limit`.
    pub(super) fn count_below(values: &Padded, limit: f64) -> usize {
        values.as_flattened().iter().filter(|&&value| value < limit).count()
    }
}

vectorised! {
    /// Replaces each cost by its level, a multiple of e^cost, and returns the level of `centre`.
    ///
    /// Costs are first brought to within 64 of `centre`. No Z exceeds 37, so if `centre` is the mth least cost this
    /// changes no choice of the m least.
    pub(super) fn to_levels(costs: &mut Padded, centre: f64) -> f64 {
        let level = |cost: f64| decay(64.0 - (cost - centre).clamp(-64.0, 64.0));
        costs.as_flattened_mut().iter_mut().for_each(|cost| *cost = level(*cost));
        level(centre)
    }
}

/// ln x for a positive normal x, without branches, to within a few units in the last place.
#[inline(always)]
fn logarithm(x: f64) -> f64 {
    /// A whole number below this, put in its low bits, is added to it.
    const CARRIER: f64 = (1u64 << 52) as f64;
    /// 2/(2n + 1).
    const C: [f64; 10] = {
        let (mut terms, mut n) = ([0.0; 10], 0);
        while n < terms.len() {
            terms[n] = 2.0 / (2 * n + 1) as f64;
            n += 1;
        }
        terms
    };
    // x = 2^k f with √½ ≤ f < √2, and ln f = 2 artanh s is its series in Estrin's order.
    let root_half = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    let shifted = x.to_bits().wrapping_add(1.0_f64.to_bits() - root_half);
    let k = f64::from_bits(CARRIER.to_bits() | shifted >> 52) - (CARRIER + 1023.0);
    let f = f64::from_bits((shifted & ((1 << 52) - 1)) + root_half);
    let s = (f - 1.0) / (f + 1.0);
    let s2 = s * s;
    let s4 = s2 * s2;
    let s8 = s4 * s4;
    let low = (C[0] + s2 * C[1]) + s4 * (C[2] + s2 * C[3]);
    let middle = (C[4] + s2 * C[5]) + s4 * (C[6] + s2 * C[7]);
    k * std::f64::consts::LN_2 + s * (low + s8 * (middle + s8 * (C[8] + s2 * C[9])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    const DRAWS: usize = 20_000;

    /// Z for sixteen actions, in each of many draws.
    fn draws(truncation: f64) -> Vec<Vec<f64>> {
        let (mut random, mut out) = (Random::new(1), [[0.0; LANES]; 2]);
        let draw = |_| {
            subtract(Perturbation { seed: random.bits(), truncation }, &[[0.0; LANES]; 2], &mut out);
            out.as_flattened().iter().map(|cost| -cost).collect()
        };
        (0..DRAWS).map(draw).collect()
    }

    #[test]
    fn the_logarithm_is_within_four_units_of_libm() {
        let mut random = Random::new(1);
        for step in 0..200_000 {
            let x = (1.0 - random.uniform()) / (1u64 << (step % 53)) as f64;
            approx::assert_ulps_eq!(logarithm(x), libm::log(x), epsilon = 0.0, max_ulps = 4);
        }
        assert_eq!(logarithm(1.0), 0.0);
    }

    /// Kolmogorov and Smirnov's test, at a level of 10^−5 for each action and truncation.
    #[test]
    fn each_action_has_a_truncated_exponential() {
        for truncation in [0.0, 0.01, 0.6] {
            let draws = draws(truncation);
            for action in 0..16 {
                let mut sample: Vec<f64> = draws.iter().map(|draw| draw[action]).collect();
                sample.sort_by(f64::total_cmp);
                assert!(sample[0] >= 0.0 && sample[DRAWS - 1] <= -libm::log(truncation));
                let gap =
                    |(rank, &z): (usize, &f64)| -libm::expm1(-z) / (1.0 - truncation) - rank as f64 / DRAWS as f64;
                assert!(sample.iter().enumerate().all(|point| gap(point).abs() < 2.48 / (DRAWS as f64).sqrt()));
            }
        }
    }

    /// A χ² test on the quartiles of each pair, with 15 degrees of freedom, at a level of 10^−6 a pair.
    #[test]
    fn actions_are_independent() {
        let draws = draws(0.0);
        let quartile = |z: f64| (-4.0 * libm::expm1(-z)) as usize;
        for (one, other) in (0..16).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let (mut counts, expected) = ([0.0; 16], DRAWS as f64 / 16.0);
            draws.iter().for_each(|draw| counts[4 * quartile(draw[one]) + quartile(draw[other])] += 1.0);
            assert!(counts.iter().map(|count| (count - expected) * (count - expected) / expected).sum::<f64>() < 56.5);
        }
    }

    #[test]
    fn vector_lanes_give_the_bits_of_one_action_alone() {
        let perturbation = Perturbation { seed: 7, truncation: 0.1 };
        let (values, mut costs, mut levels) = ([[0.3; LANES]; 13], [[0.0; LANES]; 13], [[0.0; LANES]; 13]);
        subtract(perturbation, &values, &mut costs);
        discount(perturbation, &values, &mut levels);
        for (action, (&cost, &level)) in costs.as_flattened().iter().zip(levels.as_flattened()).enumerate() {
            let alone = perturbation.discount(std::hint::black_box(action));
            assert_eq!((cost, level), (0.3 + logarithm(alone), 0.3 * alone));
        }
    }
}
