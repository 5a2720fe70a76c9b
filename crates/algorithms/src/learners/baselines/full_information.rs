//! Learners for the complete graph, where every loss is seen.

use serde::{Deserialize, Serialize};

use super::{HedgeAnalysis, plays_its_weights};
use crate::error::ensure;
use crate::numerics::Weights;
use crate::{ActionSpace, Bound, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

fn require_complete(space: &ActionSpace) -> Result<(), LearnerError> {
    space.require_graph_game()?;
    let (graph, actions) = (space.graph(), space.action_count());
    match (0..actions).find(|&action| graph.shows(action).len() < actions) {
        None => Ok(()),
        Some(action) => Err(LearnerError::Unfit(format!(
            "this learner needs the complete graph, and action `{}` shows only {} of the {actions} losses",
            graph.name(action),
            graph.shows(action).len(),
        ))),
    }
}

/// `hedge` (Freund and Schapire 1997): draws from q(i) ∝ exp(−η L(i)) on the true total losses.
///
/// With η = √(8 ln K/T), loss regret is at most √(T ln K/2). A round costs O(K).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hedge {
    weights: Weights,
}

impl Hedge {
    /// Tuned for the setting's horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Self::with_learning_rate(setting, Self::analysis(setting).best_rate()?)
    }

    /// With this η, and no need of a horizon.
    pub fn with_learning_rate(setting: &Setting, learning_rate: f64) -> Result<Self, LearnerError> {
        require_complete(setting.space())?;
        Ok(Self { weights: Weights::new(setting.space().action_count(), learning_rate)? })
    }

    /// Hoeffding's lemma puts 1/4 in the place of the second moment.
    fn analysis(setting: &Setting) -> HedgeAnalysis<'_> {
        HedgeAnalysis { setting, variance: 0.25 }
    }
}

impl Learner for Hedge {
    plays_its_weights!("hedge");

    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        Stretch::new(self.weights.draw(random), 1, Watch::Shown)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        self.weights.add_run(0..space.action_count(), feedback.losses(), 1.0);
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        require_complete(space)?;
        self.weights.validate(space.action_count())
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        Self::analysis(setting).bound(self.weights.learning_rate())
    }

    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        Some(Self::analysis(setting).root_constant())
    }
}

/// `shrinking-dartboard` † (Geulen, Vöcking and Winkler 2010): Hedge's distribution with few switches.
///
/// The weights are (1 − η)^L. It keeps its action with probability (1 − η)^(its last loss), and otherwise redraws.
/// With η = min(1/2, √(ln K/(max(c, 1) T))), regret is O(√(cT ln K)), switches included.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ShrinkingDartboard {
    weights: Weights,
    kept: Option<usize>,
}

impl ShrinkingDartboard {
    /// Tuned for the setting's horizon and switching cost.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        require_complete(setting.space())?;
        let cost = setting.switching_cost().max(1.0);
        let shrinkage = (setting.log_actions() / (cost * setting.horizon()? as f64)).sqrt().min(0.5);
        Ok(Self { weights: Weights::new(setting.space().action_count(), -libm::log1p(-shrinkage))?, kept: None })
    }
}

impl Learner for ShrinkingDartboard {
    plays_its_weights!("shrinking-dartboard");

    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        Stretch::new(self.kept.unwrap_or_else(|| self.weights.draw(random)), 1, Watch::Shown)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        let own = feedback.losses().get(feedback.action()).copied().unwrap_or(0.0);
        let keeps = random.uniform() < libm::exp(-self.weights.learning_rate() * own);
        self.kept = keeps.then_some(feedback.action());
        self.weights.add_run(0..space.action_count(), feedback.losses(), 1.0);
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        require_complete(space)?;
        ensure(self.kept < Some(space.action_count()), "the kept action")?;
        self.weights.validate(space.action_count())
    }
}
