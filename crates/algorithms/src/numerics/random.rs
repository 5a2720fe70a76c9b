//! The learners' generator.

use std::convert::Infallible;

use rand::{Rng, SeedableRng, TryRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

/// A seeded stream of random numbers (xoshiro256++), which is saved with the learner that draws from it.
///
/// It is a [`rand::Rng`], so any of `rand_distr`'s distributions can draw from it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream with this seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number in [0, 1).
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A whole number below `count`, uniform to within 2^−64. It is 0 if `count` is.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }
}

impl TryRng for Random {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

/// The number of failures before the first success. The default is a placeholder, not to be drawn from.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Geometric {
    success: f64,
    log_failure: f64,
}

impl Geometric {
    /// For trials that succeed with this probability, which is positive.
    pub(crate) fn new(success: f64) -> Self {
        Self { success, log_failure: libm::log1p(-success) }
    }

    /// Becomes [`new`](Self::new), at no cost if the probability is unchanged.
    #[inline]
    pub(crate) fn retune(&mut self, success: f64) {
        if success != self.success {
            *self = Self::new(success);
        }
    }

    #[inline]
    pub(crate) fn draw(&self, random: &mut Random) -> u64 {
        let uniform = random.uniform();
        if uniform < self.success { 0 } else { (libm::log(1.0 - uniform) / self.log_failure) as u64 }
    }
}

/// Lays `lengths` end to end, and says which one holds `point` and how far into it. Rounding can put a point past the
/// end, and it then falls to the last length that is not zero.
#[inline]
pub(crate) fn locate(mut point: f64, lengths: impl Iterator<Item = f64>) -> (usize, f64) {
    let mut found = (0, point);
    for (index, length) in lengths.enumerate().filter(|&(_, length)| length > 0.0) {
        found = (index, point);
        point -= length;
        if point < 0.0 {
            break;
        }
    }
    found
}

#[derive(Deserialize)]
struct Unchecked(Xoshiro256PlusPlus);

impl TryFrom<Unchecked> for Random {
    type Error = &'static str;

    fn try_from(Unchecked(generator): Unchecked) -> Result<Self, Self::Error> {
        // The all-zero state is the only one that a step leaves unchanged.
        let mut stepped = generator.clone();
        stepped.next_u64();
        if stepped == generator { Err("the generator's state is all zeros") } else { Ok(Self(generator)) }
    }
}
