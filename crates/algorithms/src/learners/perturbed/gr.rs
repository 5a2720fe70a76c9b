//! Follow the perturbed leader with geometric resampling.

use serde::{Deserialize, Serialize};

use super::Sizes;
use super::engine::{Engine, Rates, Schedule, plays_its_engine};
use crate::decisions::DecisionSet;
use crate::error::ensure;
use crate::{ActionSpace, Bound, Feedback, Learner, LearnerError, MAX_HORIZON, Random, Setting, Stretch};

/// `fpl-gr` (Neu and Bartók 2016): the semi-bandit baseline, whose regret grows as √T however little the best decision
/// loses.
///
/// It plays argmin v·(ηL − Z), with each Z(i) exponential. It estimates a loss as ℓ(i) times the number of redraws
/// until i comes up again, capped at M. With D = ln(d/m) + 1, η = √(D/(2dT)) and M = ⌈√(dT)/(e m √(2D))⌉, loss regret
/// is at most 3m √(2dTD). A round calls the oracle at most d + 1 times on average.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FplGr {
    engine: Engine<Fixed>,
}

/// η and M.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Fixed {
    pub(super) learning_rate: f64,
    pub(super) cap: u64,
}

impl Fixed {
    pub(super) fn new(set: &dyn DecisionSet, horizon: u64) -> Self {
        let (Sizes { actions, largest, log_ratio }, horizon) = (Sizes::of(set), horizon as f64);
        let cap = (actions * horizon).sqrt() / (std::f64::consts::E * largest * (2.0 * log_ratio).sqrt());
        Self { learning_rate: (log_ratio / (2.0 * actions * horizon)).sqrt(), cap: cap.ceil() as u64 }
    }
}

impl Schedule for Fixed {
    fn rates(&self, _: &dyn DecisionSet, _: &[f64]) -> Rates {
        Rates { learning_rate: self.learning_rate, truncation: 0.0, exploration: 0.0 }
    }

    fn last_trial(&self, _: Rates, _: &mut Random) -> u64 {
        self.cap
    }
}

impl FplGr {
    /// Tuned for the setting's horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        let set = setting.space().require_decisions()?;
        Ok(Self { engine: Engine::new(set, Fixed::new(set, setting.horizon()?)) })
    }
}

impl Learner for FplGr {
    plays_its_engine!("fpl-gr");

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        self.engine.learn(space.round().accepted_decisions(), feedback, random);
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let (set, Fixed { learning_rate, cap }) = (space.require_decisions()?, &self.engine.schedule);
        let (shortest, longest) = (Fixed::new(set, 1), Fixed::new(set, MAX_HORIZON));
        ensure((longest.learning_rate..=shortest.learning_rate).contains(learning_rate), "the learning rate")?;
        ensure((shortest.cap..=longest.cap).contains(cap), "the cap on redraws")?;
        self.engine.validate(set)
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        Some(Bound::on_loss_regret(self.root_regret_constant(setting)? * setting.oblivious_horizon()?.sqrt()))
    }

    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        let Sizes { actions, largest, log_ratio } = Sizes::of(setting.space().decisions()?);
        Some(3.0 * largest * (2.0 * actions * log_ratio).sqrt())
    }
}
