//! The user's units.

use serde::{Deserialize, Serialize};

use super::error::ServiceError;
use crate::error::within;
use crate::{Cost, MAX_SWITCHING_COST};

/// The most widths of the range by which a loss is taken to lie past it. Sums of squares then stay finite.
pub(super) const FARTHEST: f64 = 1e9;

/// What becomes of a value outside the range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Outside {
    /// No range was given, so such a value is more likely in other units than unusual.
    Refused,
    Kept,
    Clamped,
}

/// Converts between the user's numbers and losses, for which the range is [0, 1].
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Units {
    pub(super) least: f64,
    pub(super) most: f64,
    pub(super) are_rewards: bool,
    pub(super) outside: Outside,
}

impl Units {
    pub(super) fn is_valid(self) -> bool {
        self.least < self.most && self.width().is_finite()
    }

    #[inline]
    pub(super) fn width(self) -> f64 {
        self.most - self.least
    }

    /// The loss that `value` stands for, and whether it is past the range.
    #[inline]
    pub(super) fn loss(self, action: &str, value: f64) -> Result<(f64, bool), ServiceError> {
        let Self { least, most, outside, .. } = self;
        match outside {
            _ if (least..=most).contains(&value) => Ok((self.scaled(value), false)),
            _ if value.is_nan() => Err(ServiceError::NotANumber(action.into())),
            Outside::Refused => Err(ServiceError::OutOfRange { action: action.into(), value, least, most }),
            Outside::Kept if value.is_infinite() => Err(ServiceError::Infinite(action.into())),
            Outside::Kept => Ok((self.scaled(value), true)),
            Outside::Clamped => Ok((self.scaled(value.clamp(least, most)), true)),
        }
    }

    #[inline]
    pub(super) fn scaled(self, value: f64) -> f64 {
        let from_best = if self.are_rewards { self.most - value } else { value - self.least };
        (from_best / self.width()).clamp(-FARTHEST, FARTHEST)
    }

    pub(super) fn value(self, loss: f64) -> f64 {
        if self.are_rewards { self.most - loss * self.width() } else { self.least + loss * self.width() }
    }

    /// A switching cost in units of the range's width.
    pub(super) fn cost(self, cost: &Cost) -> Result<Cost, ServiceError> {
        within("the switching cost", cost.greatest(), 0.0..=(MAX_SWITCHING_COST * self.width()).min(f64::MAX))?;
        let scaled = cost.divided_by(self.width());
        Ok(if scaled.greatest() > MAX_SWITCHING_COST { MAX_SWITCHING_COST.into() } else { scaled })
    }
}
