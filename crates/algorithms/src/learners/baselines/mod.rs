//! The standard learners, to judge the others by.
//!
//! Apart from [`TsallisInf::switch`], [`ShrinkingDartboard`] and [`TryThenHold`] they ignore the switching cost, and may switch in
//! every round: wrap them in [`Batched`](crate::Batched). They ignore memory too. Those that use others' losses learn
//! from settled rounds only, and no bound is claimed.

mod controls;
mod counting;
mod exp3;
mod exp3_g;
mod exp3_graph;
mod full_information;
mod trial;
mod tsallis;

pub use controls::{Stay, Uniform};
pub use counting::Counting;
pub use exp3::Exp3;
pub use exp3_g::Exp3G;
pub use exp3_graph::{Exp3Ix, Exp3Set};
pub use full_information::{Hedge, ShrinkingDartboard};
pub use trial::TryThenHold;
pub use tsallis::TsallisInf;

use crate::{Bound, LearnerError, Setting};

/// Hedge's analysis, for estimates whose second moment under q is at most `variance` a round: the loss regret is at
/// most ln K/η + η · variance · T/2.
struct HedgeAnalysis<'a> {
    setting: &'a Setting,
    variance: f64,
}

impl HedgeAnalysis<'_> {
    /// The η that minimises the bound.
    fn best_rate(&self) -> Result<f64, LearnerError> {
        Ok((2.0 * self.setting.log_actions() / (self.variance * self.setting.horizon()? as f64)).sqrt())
    }

    fn bound(&self, learning_rate: f64) -> Option<Bound> {
        let spread = learning_rate * self.variance * self.setting.oblivious_horizon()? / 2.0;
        Some(Bound::on_loss_regret(self.setting.log_actions() / learning_rate + spread))
    }

    /// The bound at the best η, over √T.
    fn root_constant(&self) -> f64 {
        (2.0 * self.variance * self.setting.log_actions()).sqrt()
    }
}

/// The methods of [`Learner`](crate::Learner) that are alike for every learner that plays from its `weights` field.
macro_rules! plays_its_weights {
    ($name:literal) => {
        fn name(&self) -> String {
            $name.into()
        }

        fn weights(&self, _: &ActionSpace) -> Option<Vec<f64>> {
            Some(self.weights.probabilities().collect())
        }

        fn probability(&self, _: &ActionSpace, action: usize, _: u64) -> Option<f64> {
            Some(self.weights.probability(action))
        }
    };
}
use plays_its_weights;
