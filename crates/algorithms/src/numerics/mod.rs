//! Arithmetic that the learners share. It gives the same bits on every processor.

pub(crate) mod kernels;
mod random;
mod weights;

pub use random::Random;
pub(crate) use random::{Geometric, locate};
pub use weights::Weights;
