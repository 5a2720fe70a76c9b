//! Random numbers that can be read in any order.

pub(crate) use sidelong_graphs::splitmix::UNIT;
use sidelong_graphs::splitmix::{self, INCREMENT};

use crate::ziggurat::Ziggurat;

/// An independent random number for each round and action, with nothing stored.
///
/// It is one SplitMix64 stream (Steele, Lea and Flood 2014), laid out a round at a time and read by index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Noise {
    origin: u64,
    round_step: u64,
}

impl Noise {
    /// The numbers for `actions` actions under this seed.
    pub fn new(seed: u64, actions: usize) -> Self {
        // An odd row length keeps each action's own sequence at the full period.
        Self { origin: splitmix::output(seed, 1), round_step: INCREMENT.wrapping_mul(actions as u64 | 1) }
    }

    /// A uniform number in [0, 1).
    #[inline]
    pub fn uniform(&self, round: u64, action: usize) -> f64 {
        self.bits(round, action) as f64 / UNIT
    }

    /// A standard normal number. It is made from the same bits as [`uniform`](Self::uniform), so use only one of the
    /// two for each round and action.
    #[inline]
    pub fn normal(&self, round: u64, action: usize) -> f64 {
        Ziggurat::shared().normal(self.word(round, action))
    }

    /// A uniform whole number below [`UNIT`].
    #[inline(always)]
    pub(crate) fn bits(&self, round: u64, action: usize) -> u64 {
        self.word(round, action) >> 11
    }

    /// 64 uniform bits.
    #[inline(always)]
    pub(crate) fn word(&self, round: u64, action: usize) -> u64 {
        splitmix::output(self.origin.wrapping_add(round.wrapping_mul(self.round_step)), action as u64)
    }
}
