//! Follow the perturbed leader among the decisions that are available.

use std::f64::consts::E;

use serde::{Deserialize, Serialize};

use super::Sizes;
use super::engine::{Engine, plays_its_engine};
use super::gr::Fixed;
use crate::decisions::{DecisionSet, Scratch};
use crate::error::ensure;
use crate::{ActionSpace, Bound, Feature, Feedback, Learner, LearnerError, MAX_HORIZON, Random, Setting, Stretch};

/// `sleeping-cat` (Neu and Valko 2014): the semi-bandit learner for decision sets that change, with a bound against
/// the best fixed policy.
///
/// It plays argmin v·(ηL − Z) over the round's decisions, with each Z(i) exponential. An action that is in one of them
/// gets the estimate x(i): 0 if it was not played, and otherwise ℓ(i) times the number of redraws until it comes up
/// again, capped at M. Any other action keeps its last x(i), which *counts its time asleep*. Every round adds x to L.
///
/// With Λ = ln d + 1 and C = (2m²d²T²Λ/e)^(1/3), it takes η = mΛ/C and M = ⌈dT/(eC)⌉. If each round's available actions
/// are drawn independently from one distribution, loss regret is at most 3C ‡. That follows from their Theorem 3; their
/// Corollary 3 prints a constant that we could not get from it. A round calls the oracle at most M times.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SleepingCat {
    engine: Engine<Fixed>,
    /// Each action's last estimate, x.
    last: Vec<f64>,
    /// Whether each action is in some decision of this round.
    #[serde(skip)]
    awake: Vec<bool>,
    #[serde(skip)]
    scratch: Scratch,
}

/// C, with the η and M that go with it.
fn tuning(set: &dyn DecisionSet, horizon: u64) -> (f64, Fixed) {
    let Sizes { actions, largest, .. } = Sizes::of(set);
    let (log_actions, cells) = (libm::log(actions) + 1.0, actions * horizon as f64);
    let scale = libm::cbrt(2.0 * largest * largest * cells * cells * log_actions / E);
    (scale, Fixed { learning_rate: largest * log_actions / scale, cap: (cells / (E * scale)).ceil() as u64 })
}

impl SleepingCat {
    /// Tuned for the setting's horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        let set = setting.space().require_decisions()?;
        let engine = Engine::new(set, tuning(set, setting.horizon()?).1);
        Ok(Self { engine, last: vec![0.0; set.action_count()], awake: Vec::new(), scratch: Scratch::default() })
    }

    /// Each action's summed estimate, L(i).
    pub fn estimates(&self) -> &[f64] {
        self.engine.estimates()
    }
}

impl Learner for SleepingCat {
    plays_its_engine!("sleeping-cat");

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        let (Self { engine, last, awake, scratch }, set) = (self, space.accepted_decisions());
        awake.clear();
        awake.resize(last.len(), true);
        // In a fixed set an action that is in no decision has no estimate to keep.
        if !space.is_plain() {
            set.keep_usable(awake, scratch);
        }
        last.iter_mut().zip(awake).filter(|(_, awake)| **awake).for_each(|(estimate, _)| *estimate = 0.0);
        engine.resample(set, feedback, random, |_, action, estimate| last[action] = estimate);
        engine.add(last);
    }

    fn sit_out(&mut self) {
        self.engine.add(&self.last);
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::Availability
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let (set, Fixed { learning_rate, cap }) = (space.require_decisions()?, &self.engine.schedule);
        let (shortest, longest) = (tuning(set, 1).1, tuning(set, MAX_HORIZON).1);
        ensure((longest.learning_rate..=shortest.learning_rate).contains(learning_rate), "the learning rate")?;
        ensure((shortest.cap..=longest.cap).contains(cap), "the cap on redraws")?;
        let in_range = |estimate| (0.0..=*cap as f64 * (1.0 + 1e-6)).contains(estimate);
        ensure(self.last.len() == set.action_count() && self.last.iter().all(in_range), "the last estimates")?;
        self.engine.validate(set)
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        let set = setting.space().decisions().filter(|_| setting.space().allows_bounds())?;
        Some(Bound::on_loss_regret(3.0 * tuning(set, setting.horizon().ok()?).0))
    }
}
