//! Exponential weights with explicit exploration, which blind actions need.

use serde::{Deserialize, Serialize};
use sidelong_graphs::Observability;

use super::exp3_graph::{chance_of_seeing, learn_shown};
use crate::error::ensure;
use crate::numerics::Weights;
use crate::saved::{SavedError, SavedState};
use crate::{ActionSpace, Bound, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// `exp3-g` (Alon et al. 2015): plays (1 − g) q + g · uniform(U), with Hedge on ℓ(i)/o(i). It tunes itself by the
/// graph's [class](sidelong_graphs::Graph::observability), and g is never above 1/2.
///
/// | graph | U | g | η | loss regret |
/// |---|---|---|---|---|
/// | no blind action | the hubs | (\|U\| ln K/T)^(1/3) | g²/\|U\| | O((\|U\| ln K)^(1/3) T^(2/3)) |
/// | weakly observable | a set that shows every blind action | the same | the same | the same, with \|U\| ≤ δ + 2 |
/// | the loopless clique | all | √(2 ln K/T) | g/2 | ≤ 5 √(T ln K) |
/// | otherwise strongly observable | all | 1/√(αT) | g/2 | O(√(αT) ln KT) |
///
/// In the last row the paper prints η = 2g, and its proof needs g = 2η.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exp3G {
    /// The chance of exploring, g.
    exploration: f64,
    weights: Weights,
    /// U, in rising order. It is empty where no action is blind, and U is then the hubs.
    explored: Vec<usize>,
    /// The share of U that shows each action, filled when first needed.
    #[serde(skip)]
    shares: Vec<f64>,
    #[serde(skip)]
    estimates: Vec<f64>,
}

fn is_loopless_clique(space: &ActionSpace) -> bool {
    space.graph().is_complete() && space.graph().blind().count() == space.action_count()
}

fn is_blind_but_strong(space: &ActionSpace) -> bool {
    space.graph().has_blind() && space.graph().observability() == Observability::Strong
}

/// U, given the field that holds it.
#[inline]
fn explored<'a>(listed: &'a [usize], space: &'a ActionSpace) -> &'a [usize] {
    if listed.is_empty() { space.cover().hubs() } else { listed }
}

impl Exp3G {
    /// Tuned for the setting's graph and horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        let space = setting.space();
        space.require_graph_game()?;
        space.require_observable()?;
        let (horizon, log_actions) = (setting.horizon()? as f64, setting.log_actions());
        let (listed, exploration, learning_rate);
        if is_blind_but_strong(space) {
            let independence = || space.undirected_independence_bound() as f64;
            let squared = if is_loopless_clique(space) { 2.0 * log_actions } else { 1.0 / independence() } / horizon;
            listed = (0..space.action_count()).collect();
            exploration = squared.sqrt().min(0.5);
            learning_rate = exploration / 2.0;
        } else {
            listed = if space.graph().has_blind() { space.showing_blind().to_vec() } else { Vec::new() };
            let size = explored(&listed, space).len() as f64;
            exploration = libm::cbrt(size * log_actions / horizon).min(0.5);
            learning_rate = exploration * exploration / size;
        }
        let weights = Weights::new(space.action_count(), learning_rate)?;
        Ok(Self { exploration, weights, explored: listed, shares: Vec::new(), estimates: Vec::new() })
    }
}

impl Learner for Exp3G {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let (set, explores) = (explored(&self.explored, space), random.uniform() < self.exploration);
        Stretch::new(if explores { set[random.below(set.len())] } else { self.weights.draw(random) }, 1, Watch::Shown)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        let (graph, exploration) = (space.graph(), self.exploration);
        if self.shares.is_empty() {
            let set = explored(&self.explored, space);
            self.shares.resize(space.action_count(), 0.0);
            let shown = set.iter().flat_map(|&action| graph.shows(action));
            shown.for_each(|&action| self.shares[action] += 1.0 / set.len() as f64);
        }
        learn_shown(&mut self.weights, &mut self.estimates, feedback, |weights, action| {
            (1.0 - exploration) * chance_of_seeing(weights, graph, action) + exploration * self.shares[action]
        });
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::BlindActions
    }

    fn name(&self) -> String {
        "exp3-g".into()
    }

    fn state_version(&self) -> u32 {
        2
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.upgrade(1, |fields: (f64, Weights)| (fields, Vec::<usize>::new()))
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        ensure((1e-12..=0.5).contains(&self.exploration), "the exploration rate")?;
        let (graph, set) = (space.graph(), &self.explored);
        let is_shown = |action| graph.shown_by(action).iter().any(|other| set.binary_search(other).is_ok());
        let is_a_set = set.is_sorted_by(|one, next| one < next) && set.last() < Some(&space.action_count());
        ensure(is_a_set && graph.blind().all(is_shown), "the actions to explore")?;
        self.weights.validate(space.action_count())
    }

    fn weights(&self, _: &ActionSpace) -> Option<Vec<f64>> {
        Some(self.weights.probabilities().collect())
    }

    fn probability(&self, space: &ActionSpace, action: usize, _: u64) -> Option<f64> {
        let listed = &self.explored;
        let is_explored =
            if listed.is_empty() { space.cover().is_hub(action) } else { listed.binary_search(&action).is_ok() };
        let explored = f64::from(is_explored) / explored(listed, space).len() as f64;
        Some((1.0 - self.exploration) * self.weights.probability(action) + self.exploration * explored)
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        let horizon = setting.oblivious_horizon().filter(|_| is_loopless_clique(setting.space()))?;
        Some(Bound::on_loss_regret(5.0 * (horizon * setting.log_actions()).sqrt()))
    }

    /// Off the loopless clique it is the rate without its constant, which the paper does not give.
    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        let (space, log_actions) = (setting.space(), setting.log_actions());
        if is_loopless_clique(space) {
            return Some(5.0 * log_actions.sqrt());
        }
        let log_horizon = libm::log(setting.horizon().ok().filter(|_| is_blind_but_strong(space))? as f64);
        Some((space.undirected_independence_bound() as f64).sqrt() * (log_actions + log_horizon))
    }
}
