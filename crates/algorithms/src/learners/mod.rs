//! The built-in learners. They know the rules of the game, and nothing of the catalogue or of what drives them.

pub mod baselines;
pub(crate) mod batched;
mod comb_scout;
mod comparison_probing;
mod perturbed;
mod probing;
pub(crate) mod scout;
mod slowly_moving;

pub use batched::{Batch, Batched};
pub use comb_scout::CombScout;
pub use comparison_probing::ComparisonProbing;
pub use perturbed::{FplGr, FplTrix, SleepingCat, TrixTuning};
pub use probing::{Corral, GraphBatch, PrintedBatch, SelfTuning, Tuning, log_barrier_step};
pub use scout::{Estimate, Scout};
pub use slowly_moving::SlowlyMoving;
