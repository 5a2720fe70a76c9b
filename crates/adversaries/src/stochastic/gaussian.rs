//! Correlated normal losses, clipped to [0, 1].

use std::f64::consts::{SQRT_2, TAU};
use std::ops::Range;
use std::sync::Arc;

use nalgebra::DMatrix;

use crate::adversary::length;
use crate::error::{check_count, check_fraction, check_means, require};
use crate::{Adversary, AdversaryError, Noise};

/// Losses that are jointly normal within a round, independent between rounds, and clipped to [0, 1].
///
/// Clipping moves each mean from its centre towards 1/2. [`mean`](Adversary::mean) is the exact mean after clipping,
/// and its totals cost O(1).
///
/// ```
/// use sidelong_adversaries::{Adversary, Gaussian};
///
/// let mut losses = Gaussian::equicorrelated(vec![0.0, 0.5], 0.1, 0.9, 7)?;
/// assert!((losses.mean(0, 0) - 0.039_894).abs() < 1e-6);
/// # Ok::<(), sidelong_adversaries::AdversaryError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Gaussian {
    model: Arc<Model>,
    /// Holds each round's shared factors, and then a number for each action.
    noise: Noise,
    factors: Vec<f64>,
    factors_round: Option<u64>,
}

/// Before clipping, a loss is its centre, plus its loadings times the round's factors, plus noise of its own.
#[derive(Debug)]
struct Model {
    centres: Vec<f64>,
    /// A row for each factor and a column for each action.
    loadings: DMatrix<f64>,
    own_deviation: f64,
    clipped_means: Vec<f64>,
}

impl Gaussian {
    /// Takes the means before clipping, in [0, 1], and their positive definite covariance, with variances up to 1.
    ///
    /// This costs O(K³), so build it once and use [`reseeded`](Self::reseeded) for further runs. A draw costs O(K).
    pub fn new(centres: Vec<f64>, covariance: &DMatrix<f64>, seed: u64) -> Result<Self, AdversaryError> {
        check_means(&centres)?;
        check_count("the covariance matrix", covariance.nrows(), centres.len())?;
        check_count("the covariance matrix", covariance.ncols(), centres.len())?;
        let widest = covariance.diagonal().iter().fold(0.0, |widest, &variance| variance.max(widest));
        require(widest <= 1.0, "a variance", widest, "at most 1")?;
        // NaN and infinite entries fail this too.
        let tolerance = 1e-12 * widest;
        let symmetric = (covariance - covariance.transpose()).iter().all(|gap| gap.abs() <= tolerance);
        let factor = symmetric.then(|| covariance.clone().cholesky()).flatten().ok_or(AdversaryError::Covariance)?;
        Ok(Self::assemble(centres, factor.unpack().transpose(), 0.0, seed))
    }

    /// Every action has the same standard `deviation`, and every pair the same `correlation`, both in [0, 1] and
    /// before clipping. A draw costs O(1).
    pub fn equicorrelated(
        centres: Vec<f64>,
        deviation: f64,
        correlation: f64,
        seed: u64,
    ) -> Result<Self, AdversaryError> {
        check_means(&centres)?;
        check_fraction("the deviation", deviation)?;
        check_fraction("the correlation", correlation)?;
        let loadings = DMatrix::from_element(1, centres.len(), deviation * correlation.sqrt());
        Ok(Self::assemble(centres, loadings, deviation * (1.0 - correlation).sqrt(), seed))
    }

    /// The same distribution under another seed. The two share their matrices.
    #[must_use]
    pub fn reseeded(&self, seed: u64) -> Self {
        Self::seeded(self.model.clone(), seed)
    }

    /// The same covariance round other centres, and under another seed. This costs O(K²) at most.
    pub fn recentred(&self, centres: Vec<f64>, seed: u64) -> Result<Self, AdversaryError> {
        check_means(&centres)?;
        check_count("the list of centres", centres.len(), self.action_count())?;
        Ok(match centres == self.model.centres {
            true => self.reseeded(seed),
            false => Self::assemble(centres, self.model.loadings.clone(), self.model.own_deviation, seed),
        })
    }

    fn assemble(centres: Vec<f64>, loadings: DMatrix<f64>, own_deviation: f64, seed: u64) -> Self {
        let deviations = loadings
            .column_iter()
            .map(|column| column.iter().fold(own_deviation * own_deviation, |sum, load| sum + load * load).sqrt());
        let clipped_means =
            centres.iter().zip(deviations).map(|(&centre, deviation)| clipped_mean(centre, deviation)).collect();
        Self::seeded(Arc::new(Model { centres, loadings, own_deviation, clipped_means }), seed)
    }

    fn seeded(model: Arc<Model>, seed: u64) -> Self {
        let (factors, actions) = model.loadings.shape();
        Self { model, noise: Noise::new(seed, factors + actions), factors: vec![0.0; factors], factors_round: None }
    }
}

/// The mean of N(`centre`, `deviation`²) clipped to [0, 1]: that of its excess over 0, less that of its excess over 1.
fn clipped_mean(centre: f64, deviation: f64) -> f64 {
    let mean_excess = |lead: f64| {
        let score = lead / deviation;
        lead * 0.5 * libm::erfc(-score / SQRT_2) + deviation * libm::exp(-0.5 * score * score) / TAU.sqrt()
    };
    if deviation == 0.0 { centre } else { mean_excess(centre) - mean_excess(centre - 1.0) }
}

impl Adversary for Gaussian {
    fn action_count(&self) -> usize {
        self.model.centres.len()
    }

    fn loss(&mut self, round: u64, action: usize) -> f64 {
        if self.factors_round.replace(round) != Some(round) {
            self.factors.iter_mut().enumerate().for_each(|(place, factor)| *factor = self.noise.normal(round, place));
        }
        let Model { centres, loadings, own_deviation, .. } = &*self.model;
        let own = centres[action] + own_deviation * self.noise.normal(round, self.factors.len() + action);
        // Summed in a fixed order, since the bits of a matrix product vary with the CPU.
        let loss =
            loadings.column(action).iter().zip(&self.factors).fold(own, |sum, (load, factor)| sum + load * factor);
        loss.clamp(0.0, 1.0)
    }

    fn mean(&mut self, _round: u64, action: usize) -> f64 {
        self.model.clipped_means[action]
    }

    fn phase_end(&mut self, _round: u64) -> u64 {
        u64::MAX
    }

    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        self.model.clipped_means[action] * length(&rounds)
    }
}
