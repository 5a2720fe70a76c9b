//! Exponential weights, with draws and updates in O(log K).

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::kernels::{decay, least, sums, vectorised, weighted_sum};
use crate::error::{LEARNING_RATE, ensure, within};
use crate::{LearnerError, Random};

/// When the total weight falls below this, the least estimate is taken off all of them.
const FAINT: f64 = 1e-30;

const RATES: RangeInclusive<f64> = 1e-100..=1e100;

/// Hedge's distribution: q(i) ∝ exp(−η L(i)).
///
/// Each weight is recomputed from its estimate, and each sum from its two parts, so nothing drifts, and a weight that
/// has underflowed comes back when the others catch up. The estimates are kept only up to a common shift. A draw
/// and a change to one estimate each cost O(log K). Methods that take a slot panic if there is no such slot.
///
/// ```
/// let mut weights = sidelong_algorithms::Weights::new(2, 0.5)?;
/// weights.charge(0, 2.0 * 3f64.ln())?;
/// assert!((weights.probability(1) - 0.75).abs() < 1e-12);
/// # Ok::<(), sidelong_algorithms::LearnerError>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Weights {
    learning_rate: f64,
    estimates: Vec<f64>,
    /// A binary heap of sums: node n has children 2n and 2n + 1, and the second half holds the weights.
    #[serde(skip_serializing)]
    tree: Vec<f64>,
}

impl Weights {
    /// Uniform weights on `count` ≥ 1 slots, with the learning rate η.
    pub fn new(count: usize, learning_rate: f64) -> Result<Self, LearnerError> {
        Self::try_from(Stored { learning_rate, estimates: vec![0.0; count] })
    }

    /// Checks that loaded weights have `count` slots, for [`Learner::validate`](crate::Learner::validate).
    pub fn validate(&self, count: usize) -> Result<(), LearnerError> {
        ensure(self.estimates.len() == count, "the number of weights")
    }

    /// The learning rate, η.
    pub fn learning_rate(&self) -> f64 {
        self.learning_rate
    }

    /// L(slot), up to the common shift.
    #[inline]
    pub(crate) fn estimate(&self, slot: usize) -> f64 {
        self.estimates[slot]
    }

    /// The weights before they are divided by [`total`](Self::total).
    #[inline]
    pub(crate) fn unscaled(&self) -> &[f64] {
        &self.tree[self.tree.len() / 2..][..self.estimates.len()]
    }

    #[inline]
    pub(crate) fn total(&self) -> f64 {
        self.tree[1]
    }

    /// q(slot).
    #[inline]
    pub fn probability(&self, slot: usize) -> f64 {
        self.unscaled()[slot] / self.total()
    }

    /// q, slot by slot.
    pub fn probabilities(&self) -> impl Iterator<Item = f64> {
        self.unscaled().iter().map(|weight| weight / self.total())
    }

    /// Σ q over `slots`. Four sums run side by side, since one would wait on each addition.
    #[inline]
    pub(crate) fn mass(&self, slots: &[usize]) -> f64 {
        let (unscaled, (fours, rest)) = (self.unscaled(), slots.as_chunks::<4>());
        let mut lanes = [rest.iter().map(|&slot| unscaled[slot]).sum(), 0.0, 0.0, 0.0];
        for four in fours {
            lanes.iter_mut().zip(four).for_each(|(lane, &slot)| *lane += unscaled[slot]);
        }
        ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) / self.total()
    }

    /// Σ q and Σ q · value, over `slots`.
    pub(crate) fn weigh(&self, slots: Range<usize>, values: &[f64]) -> (f64, f64) {
        let (mass, sum) = weighted_sum(&self.unscaled()[slots], values);
        (mass / self.total(), sum / self.total())
    }

    /// A slot drawn from q.
    #[inline(always)]
    pub fn draw(&self, random: &mut Random) -> usize {
        let leaves = self.tree.len() / 2;
        loop {
            let (mut rest, mut node) = (random.uniform() * self.total(), 1);
            // Each step waits on the last, so it takes two levels at once, and has no branch to mispredict.
            while 2 * node < leaves {
                let (left, quarters) = (self.tree[2 * node], &self.tree[4 * node..][..4]);
                let starts = [0.0, quarters[0], left, left + quarters[2]];
                let quarter = starts[1..].iter().map(|&start| usize::from(rest >= start)).sum::<usize>();
                (rest, node) = (rest - starts[quarter], 4 * node + quarter);
            }
            if node < leaves {
                node = 2 * node + usize::from(rest >= self.tree[2 * node]);
            }
            // Rounding can, very rarely, walk off the last positive weight.
            if self.tree[node] > 0.0 {
                return node - leaves;
            }
        }
    }

    /// Adds an estimated loss, which is not negative, to one slot's L.
    #[inline]
    pub fn charge(&mut self, slot: usize, loss: f64) -> Result<(), LearnerError> {
        self.add(slot, within("an estimated loss", loss, 0.0..=1e150)?);
        Ok(())
    }

    /// Takes a new learning rate, in O(K).
    pub fn retune(&mut self, learning_rate: f64) -> Result<(), LearnerError> {
        self.set_learning_rate(within(LEARNING_RATE, learning_rate, RATES)?);
        Ok(())
    }

    /// Adds `amount` ≥ 0 to one estimate.
    #[inline]
    pub(crate) fn add(&mut self, slot: usize, amount: f64) {
        self.estimates[slot] += amount;
        let mut node = self.tree.len() / 2 + slot;
        let mut sum = decay(self.learning_rate * self.estimates[slot]);
        while node > 1 {
            self.tree[node] = sum;
            sum += self.tree[node ^ 1];
            node /= 2;
        }
        self.tree[1] = sum;
        self.keep_in_range();
    }

    /// Adds `scale · loss` ≥ 0 to each of a run of estimates, in O(its length + log K).
    #[inline]
    pub(crate) fn add_run(&mut self, slots: Range<usize>, losses: &[f64], scale: f64) {
        add_scaled(&mut self.estimates[slots.clone()], losses, 0.0, scale);
        rebuild(&mut self.tree, &self.estimates, slots, self.learning_rate);
        self.keep_in_range();
    }

    /// Adds each amount ≥ 0 to its slot's estimate, by whichever way is quicker for so many.
    pub(crate) fn add_each(&mut self, slots: &[usize], amounts: &[f64]) {
        let changes = slots.iter().zip(amounts);
        if slots.len() * 16 < self.estimates.len().max(64) {
            changes.filter(|change| *change.1 > 0.0).for_each(|(&slot, &amount)| self.add(slot, amount));
        } else {
            changes.for_each(|(&slot, amount)| self.estimates[slot] += amount);
            self.recentre();
        }
    }

    /// Adds x = `scale · (loss − baseline)`, of either sign, to a run of estimates, and takes the learning rate that
    /// `next_rate` gives for the mix loss −ln(Σ q e^(−ηx))/η. It costs O(K).
    pub(crate) fn add_and_retune(
        &mut self,
        slots: Range<usize>,
        losses: &[f64],
        (baseline, scale): (f64, f64),
        next_rate: impl FnOnce(f64) -> f64,
    ) {
        add_scaled(&mut self.estimates[slots], losses, baseline, scale);
        // Through the estimates, not q, since x can revive a weight that has underflowed.
        let least = least(&self.estimates);
        let total = total_above(&self.estimates, least, self.learning_rate);
        self.learning_rate = next_rate(least - libm::log(total / self.total()) / self.learning_rate);
        self.shift_down(least);
    }

    /// Changes η, in O(K).
    pub(crate) fn set_learning_rate(&mut self, learning_rate: f64) {
        self.learning_rate = learning_rate;
        self.recentre();
    }

    /// Forgets the estimates, and takes a new η.
    pub(crate) fn restart(&mut self, learning_rate: f64) {
        self.estimates.fill(0.0);
        self.set_learning_rate(learning_rate);
    }

    #[inline]
    fn keep_in_range(&mut self) {
        if self.total() < FAINT {
            self.recentre();
        }
    }

    #[inline(never)]
    fn recentre(&mut self) {
        self.shift_down(least(&self.estimates));
    }

    fn shift_down(&mut self, least: f64) {
        if least != 0.0 {
            self.estimates.iter_mut().for_each(|estimate| *estimate -= least);
        }
        rebuild(&mut self.tree, &self.estimates, 0..self.estimates.len(), self.learning_rate);
    }
}

vectorised! {
    fn add_scaled(estimates: &mut [f64], losses: &[f64], baseline: f64, scale: f64) {
        for (estimate, loss) in estimates.iter_mut().zip(losses) {
            *estimate += (loss - baseline) * scale;
        }
    }
}

vectorised! {
    fn total_above(estimates: &[f64], least: f64, learning_rate: f64) -> f64 {
        sums(estimates, #[inline(always)] |estimate| [decay(learning_rate * (estimate - least))])[0]
    }
}

vectorised! {
    /// Recomputes the weights of `slots`, and every sum above them.
    fn rebuild(tree: &mut [f64], estimates: &[f64], slots: Range<usize>, learning_rate: f64) {
        let leaves = tree.len() / 2;
        let mut nodes = leaves + slots.start..leaves + slots.end;
        for (weight, estimate) in tree[nodes.clone()].iter_mut().zip(&estimates[slots]) {
            *weight = decay(learning_rate * estimate);
        }
        while nodes.start > 1 {
            nodes = nodes.start / 2..nodes.end.div_ceil(2);
            let (above, below) = tree.split_at_mut(2 * nodes.start);
            add_pairs(&mut above[nodes.clone()], below);
        }
    }
}

#[inline(always)]
fn add_pairs(sums: &mut [f64], parts: &[f64]) {
    let (pairs, rest) = parts[..2 * sums.len()].as_chunks::<2>().0.as_chunks::<4>();
    let (fours, last) = sums.as_chunks_mut::<4>();
    fours.iter_mut().zip(pairs).for_each(|(four, pairs)| *four = pairs.map(|[left, right]| left + right));
    last.iter_mut().zip(rest).for_each(|(sum, [left, right])| *sum = left + right);
}

#[derive(Deserialize)]
struct Stored {
    learning_rate: f64,
    estimates: Vec<f64>,
}

impl TryFrom<Stored> for Weights {
    type Error = LearnerError;

    fn try_from(Stored { learning_rate, estimates }: Stored) -> Result<Self, LearnerError> {
        within(LEARNING_RATE, learning_rate, RATES)?;
        let in_range = |estimate| (0.0..=1e200).contains(estimate);
        ensure(!estimates.is_empty() && estimates.iter().all(in_range), "the estimates")?;
        let mut tree = vec![0.0; 2 * estimates.len().next_power_of_two()];
        rebuild(&mut tree, &estimates, 0..estimates.len(), learning_rate);
        ensure(tree[1] >= FAINT, "the total weight")?;
        Ok(Self { learning_rate, estimates, tree })
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn vector_and_scalar_updates_give_the_same_bits() {
        let mut random = Random::new(1);
        for count in [1, 2, 3, 8, 100, 1025] {
            let (mut scalar, mut vector) = (Weights::new(count, 0.37).unwrap(), Weights::new(count, 0.37).unwrap());
            for _ in 0..20 {
                let start = random.below(count);
                let slots = start..start + 1 + random.below(count - start);
                let losses: Vec<f64> = slots.clone().map(|_| random.uniform()).collect();
                slots.clone().zip(&losses).for_each(|(slot, loss)| scalar.add(slot, loss * 3.0));
                vector.add_run(slots, &losses, 3.0);
                assert_eq!(scalar.tree, vector.tree);
            }
            let (estimates, rate) = (&vector.estimates, vector.learning_rate);
            assert_eq!(total_above(estimates, 0.0, rate), sums(estimates, |estimate| [decay(rate * estimate)])[0]);
        }
    }

    #[test]
    fn an_underflowed_weight_comes_back() {
        let mut weights = Weights::new(2, 1.0).unwrap();
        weights.add(0, 1e6);
        assert_eq!(weights.probability(0), 0.0);
        weights.add(1, 1e6 + 1.0);
        assert_relative_eq!(weights.probability(0), 1.0 / (1.0 + libm::exp(-1.0)), max_relative = 1e-12);
    }

    #[test]
    fn the_mix_loss_counts_a_weight_that_had_underflowed() {
        let mut weights = Weights::new(2, 1.0).unwrap();
        weights.add(0, 5_000.0);
        weights.add_and_retune(0..1, &[0.0], (1.0, 7_000.0), |mix_loss| {
            assert_relative_eq!(mix_loss, -2_000.0);
            1.0
        });
        assert_eq!(weights.probability(0), 1.0);
    }
}
