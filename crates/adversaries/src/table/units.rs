//! How a table's numbers become losses.

use sidelong_text::{Fault, ReadError};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Units {
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) rewards: bool,
    /// Whether the numbers are kept as they are, so that the range only guides the reading.
    pub(super) is_raw: bool,
}

/// Losses in [0, 1].
impl Default for Units {
    fn default() -> Self {
        Self { low: 0.0, high: 1.0, rewards: false, is_raw: false }
    }
}

impl Units {
    #[inline]
    pub(super) fn admits(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// How far the range reaches from 0.
    pub(super) fn reach(self) -> f64 {
        self.high.max(-self.low)
    }

    #[inline]
    pub(super) fn loss(self, value: f64) -> Result<f64, ReadError> {
        if self.admits(value) || self.is_raw && value.is_finite() {
            return Ok(self.scaled(value));
        }
        Err(Fault::OutOfRange.because(format_args!(
            "{value:?} is outside the range {} to {}; if the table is in other units, give its --range; if the column \
             is no action, list it in --labels",
            self.low, self.high
        )))
    }

    /// The loss for a value that is in the range.
    #[inline]
    pub(super) fn scaled(self, value: f64) -> f64 {
        if self.is_raw {
            return value;
        }
        if self.rewards { self.high - value } else { value - self.low }.abs() / (self.high - self.low)
    }
}
