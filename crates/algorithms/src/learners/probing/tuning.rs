//! The choice of learning rate and batch length.

use crate::error::{BATCH_SCALE, within};
use crate::{LearnerError, Setting};

/// The greatest τ.
pub(super) const MAX_BATCH_SCALE: f64 = 1e30;

/// How [`GraphBatch`](crate::GraphBatch), [`PrintedBatch`](crate::PrintedBatch) and [`Corral`](crate::Corral) set
/// their parameters. Each documents its formulas. The exploration rate is always β = |R|/τ.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tuning {
    pub(super) printed: bool,
    learning_rate: Option<f64>,
    batch_scale: Option<f64>,
}

impl Tuning {
    /// The paper's parameters, in place of this project's where the two differ.
    pub fn printed() -> Self {
        Self { printed: true, ..Self::default() }
    }

    /// Overrides the learning rate, η.
    pub fn with_learning_rate(self, learning_rate: f64) -> Self {
        Self { learning_rate: Some(learning_rate), ..self }
    }

    /// Overrides τ, which the length of a batch is proportional to. It must be at least |R|, or 1 for the corral.
    pub fn with_batch_scale(self, batch_scale: f64) -> Self {
        Self { batch_scale: Some(batch_scale), ..self }
    }

    /// Whether no number is overridden.
    pub(super) fn is_formula(&self) -> bool {
        self.learning_rate.is_none() && self.batch_scale.is_none()
    }

    /// τ: the override, or else the formula's value raised to `least`.
    pub(super) fn batch_scale(&self, least: usize, formula: f64) -> Result<f64, LearnerError> {
        let least = least as f64;
        within(BATCH_SCALE, self.batch_scale.unwrap_or(formula.max(least)), least..=MAX_BATCH_SCALE)
    }

    /// η: the override, or else the formula's value.
    pub(super) fn learning_rate(&self, formula: f64) -> f64 {
        self.learning_rate.unwrap_or(formula)
    }

    /// Theorem 3.2's η = (|R| T²)^(−1/3) and τ = (|R|² T)^(1/3), under the overrides.
    pub(super) fn of_theorem(&self, setting: &Setting, horizon: f64) -> Result<(f64, f64), LearnerError> {
        let hubs = setting.space().cover().hubs().len();
        let learning_rate = self.learning_rate(1.0 / libm::cbrt(hubs as f64 * horizon * horizon));
        Ok((learning_rate, self.batch_scale(hubs, libm::cbrt(hubs as f64 * hubs as f64 * horizon))?))
    }
}
