//! Algorithm 1, and the repairs of Algorithms 2 and 5.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sidelong_graphs::StarCover;

use super::cycle::{Cycle, shared};
use super::mixture::{Mixture, by_action};
use crate::{ActionSpace, Bound, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch, Tuning};

/// Adaptive mini-batches on a feedback graph: Algorithm 2 of Arora, Marinov and Mohri (2019), repaired ‡.
///
/// With Hedge's distribution q, each cycle goes:
/// 1. p = (1 − β) q + β · uniform(R). A batch has n = ⌊τ · min p(hub)⌋ rounds, and π = n/τ.
/// 2. Draw an action from p with π taken off each hub. Hold it, unwatched, until a batch is a probe, which each one is
///    with probability |R| π.
/// 3. Probe a uniform hub for one batch, and add each loss in its star, over π, to that action's estimate.
///
/// By default τ = max(|R|, (2 P² |R|² T / ln K)^(1/3)) and η = √(2 ln K/(τT)), and mean regret, switches included, is
/// at most 3 (P |R| T² ln K / 2)^(1/3) + 3c. [`Tuning::printed`] takes η = (|R| T²)^(−1/3) and τ = (|R|² T)^(1/3).
///
/// Where actions are blind, every action has a hub that shows it, which for a blind hub is another. A loss that n hubs
/// show is then taken from all of them, over nπ, and the bounds hold as they are ‡.
///
/// A cycle costs O(star + log K), however long it holds. Every variant needs a horizon.
#[doc(alias = "StarBatch", alias = "PolicyBatch")]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GraphBatch {
    variant: Variant,
    /// Whether η and τ are this project's defaults, which the closed-form bound is for.
    default_tuning: bool,
    pub(super) mixture: Mixture,
    cycle: Cycle,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Variant {
    Star,
    Graph,
    Policy,
}

impl GraphBatch {
    /// `graph-batch` with the default tuning.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Self::tuned(setting, Tuning::default())
    }

    /// `graph-batch`. It takes no account of memory.
    pub fn tuned(setting: &Setting, tuning: Tuning) -> Result<Self, LearnerError> {
        Self::build(Variant::Graph, &setting.clone().with_memory(1)?, tuning)
    }

    /// `policy-batch`: Algorithm 5, repaired ‡. It waits m − 1 rounds at the hub before each probe, and counts them in
    /// the price P. Policy regret is O((m |R| ln K)^(1/3) T^(2/3)).
    pub fn policy(setting: &Setting, tuning: Tuning) -> Result<Self, LearnerError> {
        Self::build(Variant::Policy, setting, tuning)
    }

    /// `star-batch`: Algorithm 1, for a graph in which one action shows all the others. Its π is p(hub), unrounded.
    ///
    /// Both tunings are η = T^(−2/3) and τ = T^(1/3); the paper prints τ = T^(2/3), which makes its bound linear.
    /// Loss regret is at most ln K/η + ητT + T/τ, with about 2T/τ switches, and provably at most twice that.
    pub fn star(setting: &Setting, tuning: Tuning) -> Result<Self, LearnerError> {
        let learner = Self::build(Variant::Star, &setting.clone().with_memory(1)?, tuning)?;
        learner.require_fit(setting.space())?;
        Ok(learner)
    }

    /// The bound of the default tuning, 3 (P |R| T² ln K / 2)^(1/3) + 3c, for a cover with this many hubs.
    pub fn default_bound(actions: usize, hubs: usize, horizon: u64, switching_cost: f64) -> f64 {
        let (price, horizon) = (1.0 + 2.0 * switching_cost, horizon as f64);
        let log_actions = libm::log(actions as f64);
        3.0 * libm::cbrt(price * hubs as f64 * horizon * horizon * log_actions / 2.0) + 3.0 * switching_cost
    }

    fn build(variant: Variant, setting: &Setting, tuning: Tuning) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let (cover, horizon) = (setting.space().cover(), setting.horizon()? as f64);
        let hubs = cover.hubs().len();
        let printed = tuning.printed || variant == Variant::Star;
        let parameters = if printed {
            tuning.of_theorem(setting, horizon)?
        } else {
            let (visits, log_actions) = (setting.visit_price() * hubs as f64, setting.log_actions());
            let batch_scale = tuning.batch_scale(hubs, libm::cbrt(2.0 * visits * visits * horizon / log_actions))?;
            (tuning.learning_rate((2.0 * log_actions / (batch_scale * horizon)).sqrt()), batch_scale)
        };
        let mixture = Mixture::new(cover, 0..hubs, parameters)?;
        let default_tuning = !printed && tuning.is_formula();
        Ok(Self { variant, default_tuning, mixture, cycle: Cycle::new(setting.warm_up()) })
    }

    fn require_fit(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        match space.cover().hubs().len() {
            hubs if hubs > 1 && self.variant == Variant::Star => Err(LearnerError::Unfit(format!(
                "star-batch needs one action that shows all the others, and this graph's cover has {hubs} hubs: \
                 use graph-batch"
            ))),
            _ => space.require_graph_game(),
        }
    }

    /// Algorithm 1 on one star of a larger cover, as a base of the corral.
    pub(super) fn on_star(cover: &StarCover, star: usize, parameters: (f64, f64)) -> Result<Self, LearnerError> {
        let mixture = Mixture::new(cover, star..star + 1, parameters)?;
        Ok(Self { variant: Variant::Star, default_tuning: false, mixture, cycle: Cycle::new(0) })
    }

    pub(super) fn validate_on(&self, cover: &StarCover, stars: Range<usize>) -> Result<(), LearnerError> {
        self.cycle.validate(stars.clone())?;
        self.mixture.validate(cover, stars)
    }

    /// Learns from a probe of `star`.
    #[inline]
    pub(super) fn learn_star(&mut self, cover: &StarCover, star: usize, losses: &[f64]) {
        self.mixture.learn(cover, star, losses, self.cycle.hub_chance);
    }

    pub(super) fn restart(&mut self, learning_rate: f64) {
        self.mixture.weights.restart(learning_rate);
        self.cycle.abandon();
    }
}

impl Learner for GraphBatch {
    #[inline]
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let (cover, mixture) = (space.cover(), &self.mixture);
        if self.cycle.is_starting() {
            let least = mixture.least_hub_probability();
            let batch = mixture.batch_length(least);
            let hub_chance = if self.variant == Variant::Star { least } else { batch as f64 / mixture.batch_scale };
            self.cycle.plan(batch, hub_chance);
        }
        let hub_chance = self.cycle.hub_chance;
        // Rejection takes π off each hub. A hold is as rare as an acceptance, so it costs one draw a cycle on average.
        self.cycle.act(space, mixture.stars.clone(), random, |random| {
            loop {
                let place = mixture.draw(cover, random);
                let action = cover.members()[place];
                if !cover.is_hub(action) || random.uniform() * mixture.hub_probability(place) >= hub_chance {
                    return action;
                }
            }
        })
    }

    #[inline]
    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        let cover = space.cover();
        if space.is_plain() {
            return self.learn_star(cover, cover.star_of(feedback.action()), feedback.losses());
        }
        for (action, loss, share) in shared(space, feedback) {
            self.mixture.charge(cover, action, loss * share / self.cycle.hub_chance);
        }
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::BlindActions
    }

    fn name(&self) -> String {
        match self.variant {
            Variant::Star => "star-batch".into(),
            Variant::Graph => "graph-batch".into(),
            Variant::Policy => "policy-batch".into(),
        }
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        self.require_fit(space)?;
        self.validate_on(space.cover(), 0..space.cover().hubs().len())
    }

    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        Some(by_action(space.cover(), self.mixture.weights.probabilities()))
    }

    fn probability(&self, space: &ActionSpace, action: usize, elapsed: u64) -> Option<f64> {
        let is_hub = space.cover().is_hub(action);
        let probed = if is_hub { self.cycle.hub_chance } else { 0.0 };
        let unprobed = (self.mixture.probability(space.cover(), action) - probed).max(0.0);
        Some(self.cycle.probability(self.mixture.stars.len(), is_hub, unprobed, elapsed))
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        let (horizon, cost, hubs) = (setting.oblivious_horizon()?, setting.switching_cost(), self.mixture.stars.len());
        if self.default_tuning {
            let actions = setting.space().action_count();
            return Some(Bound::on_regret(Self::default_bound(actions, hubs, horizon as u64, cost)));
        }
        let (learning_rate, batch_scale) = (self.mixture.weights.learning_rate(), self.mixture.batch_scale);
        // Algorithm 1's analysis is looser by two, in the variance and, through the floor, in the switches.
        let slack = if self.variant == Variant::Star { 2.0 } else { 1.0 };
        let probes = self.mixture.exploration() * horizon;
        let loss_regret = setting.log_actions() / learning_rate + slack * learning_rate * batch_scale * horizon / 2.0;
        Some(Bound::on_regret(loss_regret + probes + cost * (2.0 * slack * probes + 3.0)))
    }
}
