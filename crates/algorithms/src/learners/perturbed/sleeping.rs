//! Follow the perturbed leader among the decisions that are available.

use std::f64::consts::E;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Sizes;
use super::engine::{Engine, plays_its_engine};
use super::gr::Fixed;
use crate::decisions::Scratch;
use crate::error::{CAP, LEARNING_RATE, ensure, within};
use crate::{ActionSpace, Bound, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch};

const LEARNING_RATES: RangeInclusive<f64> = 1e-20..=1e6;

/// More than the M of any set and horizon.
const MAX_CAP: u64 = 100_000_000;

/// `sleeping-cat` (Neu and Valko 2014): the semi-bandit learner for decision sets that change, with a bound against
/// the best fixed policy.
///
/// It plays argmin v·(ηL − Z) over the round's decisions, with each Z(i) exponential. An action that is in one of them
/// gets the estimate x(i): 0 if it was not played, and otherwise ℓ(i) times the number of redraws until it comes up
/// again, capped at M. Any other action keeps its last x(i), which *counts its time asleep*. Every round adds x to L.
///
/// If each round's available actions are drawn independently from one distribution, loss regret is at most
/// mΛ/η + 2ηMmdT + dT/(eM), where Λ = ln d + 1. With C = (2m²d²T²Λ/e)^(1/3), it takes η = mΛ/C and M = ⌈dT/(eC)⌉, which
/// make that 3C but for the rounding of M ‡. This follows from their Theorem 3; their Corollary 3 prints a constant that
/// we could not get from it. A round calls the oracle at most M times.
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

impl SleepingCat {
    /// Tuned for the setting's horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        let set = setting.space().require_decisions()?;
        let Sizes { actions, largest, .. } = Sizes::of(set);
        let (log_actions, cells) = (libm::log(actions) + 1.0, actions * setting.horizon()? as f64);
        let scale = libm::cbrt(2.0 * largest * largest * cells * cells * log_actions / E);
        let schedule = Fixed { learning_rate: largest * log_actions / scale, cap: (cells / (E * scale)).ceil() as u64 };
        let (engine, last) = (Engine::new(set, schedule), vec![0.0; set.action_count()]);
        Ok(Self { engine, last, awake: Vec::new(), scratch: Scratch::default() })
    }

    /// Sets η, from 10^−20 to 10^6. The default is best for the bound, and slow to learn ordinary losses.
    pub fn with_learning_rate(mut self, learning_rate: f64) -> Result<Self, LearnerError> {
        self.engine.schedule.learning_rate = within(LEARNING_RATE, learning_rate, LEARNING_RATES)?;
        Ok(self)
    }

    /// Sets M, from 1 to 10^8. An action that is played less often than once in M rounds looks better than it is.
    pub fn with_cap(mut self, cap: u64) -> Result<Self, LearnerError> {
        self.engine.schedule.cap = within(CAP, cap as f64, 1.0..=MAX_CAP as f64)? as u64;
        Ok(self)
    }

    /// Each action's summed estimate, L(i).
    pub fn estimates(&self) -> &[f64] {
        &self.engine.estimates
    }

    /// In a round with no decision, every action was asleep.
    fn sleep_through_idle_rounds(&mut self, space: &ActionSpace) {
        (0..space.round().idle()).for_each(|_| self.engine.add(&self.last));
    }
}

impl Learner for SleepingCat {
    plays_its_engine!("sleeping-cat", sleep_through_idle_rounds);

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        let (Self { engine, last, awake, scratch }, set) = (self, space.round().accepted_decisions());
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

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::Availability
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let (set, Fixed { learning_rate, cap }) = (space.require_decisions()?, &self.engine.schedule);
        ensure(LEARNING_RATES.contains(learning_rate), "the learning rate")?;
        ensure((1..=MAX_CAP).contains(cap), CAP)?;
        let in_range = |estimate| (0.0..=*cap as f64 * (1.0 + 1e-6)).contains(estimate);
        ensure(self.last.len() == set.action_count() && self.last.iter().all(in_range), "the last estimates")?;
        self.engine.validate(set)
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        let set = setting.space().decisions().filter(|_| setting.space().allows_bounds())?;
        let Sizes { actions, largest, .. } = Sizes::of(set);
        let (rate, cap) = (self.engine.schedule.learning_rate, self.engine.schedule.cap as f64);
        let each_cell = 2.0 * rate * cap * largest + 1.0 / (E * cap);
        let start = largest * (libm::log(actions) + 1.0) / rate;
        Some(Bound::on_loss_regret(start + each_cell * actions * setting.horizon().ok()? as f64))
    }
}
