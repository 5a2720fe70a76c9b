//! The built-in learners. They know the rules of the game, and nothing of the catalogue or of what drives them.

pub mod baselines;
pub(crate) mod batched;
mod perturbed;
mod probing;

pub use batched::{Batch, Batched};
pub use perturbed::{FplGr, FplTrix, SleepingCat, TrixTuning};
pub use probing::{Corral, GraphBatch, PrintedBatch, SelfTuning, Tuning, log_barrier_step};
