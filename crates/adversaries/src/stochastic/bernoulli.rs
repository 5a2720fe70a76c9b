//! Independent 0/1 losses.

use std::ops::Range;

use multiversion::multiversion;

use crate::adversary::length;
use crate::error::check_means;
use crate::noise::UNIT;
use crate::{Adversary, AdversaryError, Noise};

/// Each action loses 1 with its own fixed probability, and otherwise 0, independently in every round.
///
/// A draw and a total of means each cost O(1).
#[derive(Debug, Clone)]
pub struct Bernoulli {
    means: Vec<f64>,
    /// An action loses when its noise is below this.
    thresholds: Vec<u64>,
    noise: Noise,
}

impl Bernoulli {
    /// One action for each mean, which must lie in [0, 1].
    pub fn new(means: Vec<f64>, seed: u64) -> Result<Self, AdversaryError> {
        check_means(&means)?;
        let thresholds = means.iter().map(|mean| (mean * UNIT).ceil() as u64).collect();
        Ok(Self { noise: Noise::new(seed, means.len()), means, thresholds })
    }
}

impl Adversary for Bernoulli {
    fn action_count(&self) -> usize {
        self.means.len()
    }

    #[inline]
    fn loss(&mut self, round: u64, action: usize) -> f64 {
        f64::from(self.noise.bits(round, action) < self.thresholds[action])
    }

    #[inline]
    fn mean(&mut self, _round: u64, action: usize) -> f64 {
        self.means[action]
    }

    #[inline]
    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        self.means[action] * length(&rounds)
    }

    fn phase_end(&mut self, _round: u64) -> u64 {
        u64::MAX
    }

    #[inline]
    fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        match (actions, &mut *totals) {
            (&[action], [total]) if rounds.end.wrapping_sub(rounds.start) == 1 => {
                *total = self.loss(rounds.start, action)
            }
            _ => count_losses(self.noise, &self.thresholds, rounds, actions, totals),
        }
    }
}

/// Vectorises over the rounds of a long stretch, and over the actions of a short one if they are consecutive.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn count_losses(noise: Noise, thresholds: &[u64], rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
    const LONG: u64 = 32;
    if rounds.end.saturating_sub(rounds.start) >= LONG {
        for (total, &action) in totals.iter_mut().zip(actions) {
            let (threshold, mut count) = (thresholds[action], 0u64);
            for round in rounds.clone() {
                count += u64::from(noise.bits(round, action) < threshold);
            }
            *total = count as f64;
        }
        return;
    }
    totals.fill(0.0);
    let first = actions.first().copied().unwrap_or(0);
    let strays =
        actions.iter().enumerate().fold(0, |strays, (place, action)| strays | action ^ first.wrapping_add(place));
    for round in rounds {
        let loss = |action, threshold| f64::from(noise.bits(round, action) < threshold);
        if strays == 0 {
            let run = thresholds[first..][..actions.len()].iter().enumerate();
            totals
                .iter_mut()
                .zip(run)
                .for_each(|(total, (place, &threshold))| *total += loss(first + place, threshold));
        } else {
            totals.iter_mut().zip(actions).for_each(|(total, &action)| *total += loss(action, thresholds[action]));
        }
    }
}
