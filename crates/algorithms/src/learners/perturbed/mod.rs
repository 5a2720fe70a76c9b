//! Following the perturbed leader in the semi-bandit game.
//!
//! The three learners share one engine, and differ in how they set its rates and when they stop resampling.

mod engine;
mod gr;
mod perturbation;
mod sleeping;
mod trix;

pub use gr::FplGr;
pub use sleeping::SleepingCat;
pub use trix::{FplTrix, TrixTuning};

use crate::decisions::DecisionSet;

/// The sizes that the tunings and the bounds are made of.
#[derive(Debug, Clone, Copy)]
struct Sizes {
    /// The number of actions, d.
    actions: f64,
    /// The most actions in a decision, m.
    largest: f64,
    /// D = ln(d/m) + 1.
    log_ratio: f64,
}

impl Sizes {
    fn of(set: &dyn DecisionSet) -> Self {
        let (actions, largest) = (set.action_count() as f64, set.max_size() as f64);
        Self { actions, largest, log_ratio: libm::log(actions / largest) + 1.0 }
    }
}
