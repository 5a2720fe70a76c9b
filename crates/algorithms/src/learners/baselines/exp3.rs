//! Exponential weights under bandit feedback.

use serde::{Deserialize, Serialize};

use super::{HedgeAnalysis, plays_its_weights};
use crate::numerics::Weights;
use crate::{ActionSpace, Bound, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// `exp3` (Auer et al. 2002): Hedge on the estimate ℓ(a)/q(a). It ignores the graph.
///
/// With η = √(2 ln K/(KT)), loss regret is at most √(2KT ln K). A round costs O(log K).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exp3 {
    weights: Weights,
}

impl Exp3 {
    /// Tuned for the setting's horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Self::with_learning_rate(setting, Self::analysis(setting).best_rate()?)
    }

    /// With this η, and no need of a horizon.
    pub fn with_learning_rate(setting: &Setting, learning_rate: f64) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        Ok(Self { weights: Weights::new(setting.space().action_count(), learning_rate)? })
    }

    fn analysis(setting: &Setting) -> HedgeAnalysis<'_> {
        HedgeAnalysis { setting, variance: setting.space().action_count() as f64 }
    }
}

impl Learner for Exp3 {
    plays_its_weights!("exp3");

    #[inline]
    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        Stretch::new(self.weights.draw(random), 1, Watch::Own)
    }

    #[inline]
    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        let (action, loss) = (feedback.action(), feedback.own_loss());
        if loss > 0.0 {
            self.weights.add(action, loss * self.weights.total() / self.weights.unscaled()[action]);
        }
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        self.weights.validate(space.action_count())
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        Self::analysis(setting).bound(self.weights.learning_rate())
    }

    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        Some(Self::analysis(setting).root_constant())
    }
}
