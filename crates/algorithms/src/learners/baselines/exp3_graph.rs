//! Exponential weights on every loss that the graph shows.
//!
//! They divide a loss by o(i), the total probability of the actions that show i in that round's graph.

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::{HedgeAnalysis, plays_its_weights};
use crate::error::{IMPLICIT_EXPLORATION, ensure, within};
use crate::numerics::Weights;
use crate::saved::{SavedError, SavedState};
use crate::{ActionSpace, Batch, Bound, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// o(action) under q.
#[inline]
pub(super) fn chance_of_seeing(weights: &Weights, graph: &Graph, action: usize) -> f64 {
    let showing = graph.shown_by(action);
    if showing.len() == graph.vertex_count() { 1.0 } else { weights.mass(showing) }
}

/// Adds ℓ(i)/divisor(i) to each watched action's estimate, with every divisor taken before any weight changes.
#[inline]
pub(super) fn learn_shown(
    weights: &mut Weights,
    estimates: &mut Vec<f64>,
    feedback: &Feedback<'_>,
    divisor: impl Fn(&Weights, usize) -> f64,
) {
    estimates.clear();
    let seen = feedback.watched().iter().zip(feedback.losses());
    estimates.extend(seen.map(|(&action, &loss)| if loss > 0.0 { loss / divisor(weights, action) } else { 0.0 }));
    weights.add_each(feedback.watched(), estimates);
}

/// Estimates on their way to the weights.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Estimates {
    /// In a batch whose graphs change, each action's sum so far. It is empty between batches.
    pending: Vec<f64>,
    #[serde(skip)]
    of_round: Vec<f64>,
}

impl Estimates {
    /// [`learn_shown`], but a batch's estimates wait for its last round, since all are for the q that drew its action.
    #[inline]
    fn learn(&mut self, weights: &mut Weights, feedback: &Feedback<'_>, divisor: impl Fn(&Weights, usize) -> f64) {
        if feedback.share() == 1.0 {
            return learn_shown(weights, &mut self.of_round, feedback, divisor);
        }
        self.pending.resize(weights.unscaled().len(), 0.0);
        for (&action, &loss) in feedback.watched().iter().zip(feedback.losses()).filter(|seen| *seen.1 > 0.0) {
            self.pending[action] += feedback.share() * loss / divisor(weights, action);
        }
        if feedback.is_last() {
            weights.add_run(0..self.pending.len(), &self.pending, 1.0);
            self.pending.clear();
        }
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let in_range = self.pending.iter().all(|estimate| (0.0..=1e150).contains(estimate));
        let is_whole = space.graphs_change() && self.pending.len() == space.action_count();
        ensure(in_range && (self.pending.is_empty() || is_whole), "the batch's estimates")
    }
}

/// `exp3-set` † (Alon et al. 2013): Hedge on ℓ(i)/o(i) for each action i shown.
///
/// With η = √(2 ln K/(αT)), loss regret is at most √(2αT ln K), where α is the
/// [independence bound](ActionSpace::independence_bound). A round costs the in-degrees of the actions shown.
///
/// Where graphs change, α is the mean of theirs. In [batches](crate::Batched) it then sums ℓ(i)/o(i) with each round's
/// own graph, and at the automatic length, regret is at most 3 (c α T² ln K / 2)^(1/3) + c ‡, up to rounding.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exp3Set {
    weights: Weights,
    estimates: Estimates,
}

impl Exp3Set {
    /// Tuned for the setting's horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Self::with_learning_rate(setting, Self::analysis(setting).best_rate()?)
    }

    /// With this η, and no need of a horizon.
    pub fn with_learning_rate(setting: &Setting, learning_rate: f64) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        Ok(Self {
            weights: Weights::new(setting.space().action_count(), learning_rate)?,
            estimates: Estimates::default(),
        })
    }

    /// The bound on regret, switches included, of this learner in [automatic batches](Batch::Auto) where α is at most
    /// `independence`. It grows as α^(1/3) T^(2/3), the rate of Rangi and Franceschetti (2019).
    pub fn batched_bound(actions: usize, independence: usize, horizon: u64, switching_cost: f64) -> f64 {
        let constant = (2.0 * independence as f64 * libm::log(actions.max(2) as f64)).sqrt();
        let batch = Batch::balanced(constant, switching_cost, horizon);
        let batches = (horizon as f64 / batch).ceil();
        batch * constant * batches.sqrt() + switching_cost * batches
    }

    fn analysis(setting: &Setting) -> HedgeAnalysis<'_> {
        HedgeAnalysis { setting, variance: setting.space().independence_bound() as f64 }
    }
}

impl Learner for Exp3Set {
    plays_its_weights!("exp3-set");

    #[inline]
    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        Stretch::new(self.weights.draw(random), 1, Watch::Shown)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        let graph = space.round().graph();
        let divisor = |weights: &Weights, action| chance_of_seeing(weights, graph, action);
        self.estimates.learn(&mut self.weights, feedback, divisor);
    }

    fn supports(&self, feature: Feature) -> bool {
        matches!(feature, Feature::UninformedGraphs | Feature::InformedGraphs)
    }

    fn state_version(&self) -> u32 {
        2
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.upgrade(1, |weights: Weights| (weights, Estimates::default()))
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        self.estimates.validate(space)?;
        self.weights.validate(space.action_count())
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        Self::analysis(setting).bound(self.weights.learning_rate()).filter(|_| setting.space().allows_bounds())
    }

    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        Some(Self::analysis(setting).root_constant())
    }
}

/// `exp3-ix` (Kocák et al. 2014): Hedge on ℓ(i)/(o(i) + γ), which explores implicitly. It needs no horizon.
///
/// By default γ = η = √(ln K/(K + ΣQ)), where each past round adds Q = Σ q(i)/(o(i) + γ). Loss regret is then at most
/// 4 E √((K + ΣQ) ln K), which depends on the run, so no bound is reported. A round costs O(K + edges).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exp3Ix {
    log_actions: f64,
    /// K + ΣQ.
    variance: f64,
    weights: Weights,
    estimates: Estimates,
    is_rate_fixed: bool,
    /// γ, unless it is η.
    exploration: Option<f64>,
}

impl Exp3Ix {
    /// The learner for this graph.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let (actions, log_actions) = (setting.space().action_count(), setting.log_actions());
        let weights = Weights::new(actions, (log_actions / actions as f64).sqrt())?;
        let (variance, estimates) = (actions as f64, Estimates::default());
        Ok(Self { log_actions, variance, weights, estimates, is_rate_fixed: false, exploration: None })
    }

    /// With this η in every round.
    pub fn with_learning_rate(mut self, learning_rate: f64) -> Result<Self, LearnerError> {
        self.weights.retune(learning_rate)?;
        Ok(Self { is_rate_fixed: true, ..self })
    }

    /// With this γ, from 0 to 1, in every round.
    pub fn with_implicit_exploration(self, exploration: f64) -> Result<Self, LearnerError> {
        Ok(Self { exploration: Some(within(IMPLICIT_EXPLORATION, exploration, 0.0..=1.0)?), ..self })
    }
}

impl Learner for Exp3Ix {
    plays_its_weights!("exp3-ix");

    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        Stretch::new(self.weights.draw(random), 1, Watch::Shown)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        let (graph, exploration) = (space.round().graph(), self.exploration.unwrap_or(self.weights.learning_rate()));
        let divisor = |weights: &Weights, action| chance_of_seeing(weights, graph, action) + exploration;
        if self.is_rate_fixed {
            return self.estimates.learn(&mut self.weights, feedback, divisor);
        }
        // At γ = 0, a weight that has underflowed would add 0/0.
        let term = |(action, q): (usize, f64)| q / divisor(&self.weights, action).max(f64::MIN_POSITIVE);
        self.variance += feedback.share() * self.weights.probabilities().enumerate().map(term).sum::<f64>();
        self.estimates.learn(&mut self.weights, feedback, divisor);
        if feedback.is_last() {
            self.weights.set_learning_rate((self.log_actions / self.variance).sqrt());
        }
    }

    fn supports(&self, feature: Feature) -> bool {
        matches!(feature, Feature::UninformedGraphs | Feature::InformedGraphs)
    }

    fn state_version(&self) -> u32 {
        3
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.upgrade(1, |fields: (f64, f64, Weights)| (fields, Estimates::default()))?;
        state.upgrade(2, |fields: (f64, f64, Weights, Estimates)| (fields, false, None::<f64>))
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        let rate = (self.log_actions / self.variance).sqrt();
        // Within a batch the sum has moved on, and the rate has not.
        let is_behind = !self.estimates.pending.is_empty() && (1e-50..=self.weights.learning_rate()).contains(&rate);
        let is_sound = self.is_rate_fixed || self.weights.learning_rate() == rate || is_behind;
        ensure(self.variance >= 1.0 && is_sound, "the learning rate")?;
        within(IMPLICIT_EXPLORATION, self.exploration.unwrap_or(0.0), 0.0..=1.0)?;
        self.estimates.validate(space)?;
        self.weights.validate(space.action_count())
    }

    /// Q is α up to a logarithm.
    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        Some(4.0 * (setting.space().independence_bound() as f64 * self.log_actions).sqrt())
    }
}
