//! The user's units.

use serde::{Deserialize, Serialize};

use super::error::ServiceError;
use crate::MAX_SWITCHING_COST;
use crate::error::within;

/// Converts between the user's numbers and losses in [0, 1].
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Units {
    pub(super) least: f64,
    pub(super) most: f64,
    pub(super) are_rewards: bool,
    pub(super) clamps: bool,
}

impl Units {
    pub(super) fn is_valid(self) -> bool {
        self.least < self.most && self.width().is_finite()
    }

    #[inline]
    pub(super) fn width(self) -> f64 {
        self.most - self.least
    }

    /// The loss that `value` stands for, and whether it was clamped.
    #[inline]
    pub(super) fn loss(self, action: &str, value: f64) -> Result<(f64, bool), ServiceError> {
        let Self { least, most, are_rewards, clamps } = self;
        let kept = value.clamp(least, most);
        if value.is_nan() {
            Err(ServiceError::NotANumber(action.into()))
        } else if kept != value && !clamps {
            Err(ServiceError::OutOfRange { action: action.into(), value, least, most })
        } else {
            Ok((if are_rewards { most - kept } else { kept - least } / self.width(), kept != value))
        }
    }

    pub(super) fn value(self, loss: f64) -> f64 {
        if self.are_rewards { self.most - loss * self.width() } else { self.least + loss * self.width() }
    }

    /// A switching cost in units of the range's width.
    pub(super) fn cost(self, cost: f64) -> Result<f64, ServiceError> {
        let most = (MAX_SWITCHING_COST * self.width()).min(f64::MAX);
        Ok((within("the switching cost", cost, 0.0..=most)? / self.width()).min(MAX_SWITCHING_COST))
    }
}
