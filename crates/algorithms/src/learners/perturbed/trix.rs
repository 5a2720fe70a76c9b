//! Follow the perturbed leader with truncated perturbations and implicit exploration.

use serde::{Deserialize, Serialize};

use super::Sizes;
use super::engine::{Engine, Rates, Schedule, plays_its_engine};
use crate::decisions::DecisionSet;
use crate::error::{BEST_LOSS, LEARNING_RATE, within};
use crate::numerics::Geometric;
use crate::numerics::kernels::sums;
use crate::{ActionSpace, Bound, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch};

/// The least η that can be set, and the greatest L*, which gives an η above it.
const MIN_LEARNING_RATE: f64 = 1e-20;
const MAX_BEST_LOSS: f64 = 1e30;

/// The cap on resampling without implicit exploration. An estimate's mean is then ℓ (1 − (1 − q)^cap).
const ABLATION_CAP: u64 = 1_000_000;

/// `fpl-trix` (Neu 2015): a semi-bandit learner whose regret grows with the best decision's loss L*, not with T.
///
/// It plays argmin v·(ηL − Z), where the Z(i) are independent exponentials truncated at ln(1/β), and adds
/// ℓ(i)/(q(i) + g) to L(i) for each action played. Here q(i) is the chance of playing i, g = mη and β = mη/d.
///
/// The default rate is self-confident, and needs no horizon: η = √(D/S), where D = ln(d/m) + 1 and S is 1/D plus all
/// the estimates so far. Loss regret is at most 13m √(d L* D) + O(m² d ln dT), and at most 13m √(dTD) + 9.49m
/// (Theorem 5). The second is its [`bound`](Learner::bound). [`TrixTuning`] has the other rates.
///
/// q has no closed form, so it resamples ‡. Each trial stops with probability g/(1 + g), and otherwise redraws and
/// stops if i comes up. After N trials, N/(1 + g) has mean exactly 1/(q(i) + g). A round calls the oracle at most
/// d + 1 times on average, and once if it loses nothing.
///
/// ```
/// use std::sync::Arc;
/// use sidelong_algorithms::{ActionSpace, FplTrix, Live, Setting, decisions::TopM};
///
/// let space = ActionSpace::semi_bandit(Arc::new(TopM::new(5, 2)?))?;
/// let mut live = Live::new(Setting::new(space), 7, FplTrix::new)?;
/// for _ in 0..2_000 {
///     live.act()?; // play the turn's `decision()`
///     live.report_with(|action| [0.6, 0.1, 0.5, 0.0, 0.9][action])?;
/// }
/// assert_eq!(live.leader(), Some(vec![1, 3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FplTrix {
    engine: Engine<Trix>,
}

/// How [`FplTrix`] sets its rate, and which of its two devices it uses. The default is self-confident, with both.
///
/// At a static η, loss regret is at most mD/η + 3ηmdL* + 3m²d (D + ln(1/β)) + 3d. No bound is claimed without both
/// devices.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrixTuning {
    best_loss: Option<f64>,
    learning_rate: Option<f64>,
    truncate: bool,
    implicit_exploration: bool,
}

impl Default for TrixTuning {
    fn default() -> Self {
        Self { best_loss: None, learning_rate: None, truncate: true, implicit_exploration: true }
    }
}

impl TrixTuning {
    /// The poster's static rate for a known L*: η = min(1, √(3D/(dL*))). In batches of b rounds, give L*/b.
    pub fn with_best_loss(self, best_loss: f64) -> Self {
        Self { best_loss: Some(best_loss), ..self }
    }

    /// This static η, whatever the best loss. It can be at most d/m, where β reaches 1.
    pub fn with_learning_rate(self, learning_rate: f64) -> Self {
        Self { learning_rate: Some(learning_rate), ..self }
    }

    /// Whether to truncate the perturbations. If not, β = 0.
    pub fn with_truncation(self, truncate: bool) -> Self {
        Self { truncate, ..self }
    }

    /// Whether to explore implicitly. If not, g = 0, and resampling stops after 10^6 trials.
    pub fn with_implicit_exploration(self, implicit_exploration: bool) -> Self {
        Self { implicit_exploration, ..self }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Trix {
    /// `None` for the self-confident rate.
    static_rate: Option<f64>,
    truncate: bool,
    implicit_exploration: bool,
}

impl Trix {
    pub(super) fn new(set: &dyn DecisionSet, tuning: TrixTuning) -> Result<Self, LearnerError> {
        let TrixTuning { best_loss, learning_rate, truncate, implicit_exploration } = tuning;
        let Sizes { actions, log_ratio, .. } = Sizes::of(set);
        let best_loss = best_loss.map(|loss| within(BEST_LOSS, loss, 0.0..=MAX_BEST_LOSS)).transpose()?;
        let tuned = best_loss.map(|loss| (3.0 * log_ratio / (actions * loss).max(3.0 * log_ratio)).sqrt());
        let schedule = Self { static_rate: learning_rate.or(tuned), truncate, implicit_exploration };
        schedule.validate(set).map(|()| schedule)
    }

    fn validate(&self, set: &dyn DecisionSet) -> Result<(), LearnerError> {
        let Sizes { actions, largest, .. } = Sizes::of(set);
        let allowed = MIN_LEARNING_RATE..=actions / largest;
        self.static_rate.map_or(Ok(()), |rate| within(LEARNING_RATE, rate, allowed).map(drop))
    }

    fn has_both_devices(&self) -> bool {
        self.truncate && self.implicit_exploration
    }
}

impl Schedule for Trix {
    fn rates(&self, set: &dyn DecisionSet, estimates: &[f64]) -> Rates {
        let Sizes { actions, largest, log_ratio } = Sizes::of(set);
        let learning_rate = self.static_rate.unwrap_or_else(|| {
            let [total] = sums(estimates, |estimate| [estimate]);
            (log_ratio / (1.0 / log_ratio + total)).sqrt()
        });
        Rates {
            learning_rate,
            truncation: if self.truncate { largest * learning_rate / actions } else { 0.0 },
            exploration: if self.implicit_exploration { largest * learning_rate } else { 0.0 },
        }
    }

    /// The first trial whose coin says stop. One coin serves all the actions.
    fn last_trial(&self, Rates { exploration, .. }: Rates, random: &mut Random) -> u64 {
        if self.implicit_exploration {
            Geometric::new(exploration / (1.0 + exploration)).draw(random).saturating_add(1)
        } else {
            ABLATION_CAP
        }
    }
}

impl FplTrix {
    /// With the self-confident rate.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Self::tuned(setting, TrixTuning::default())
    }

    /// With a static rate, or without one of its devices.
    pub fn tuned(setting: &Setting, tuning: TrixTuning) -> Result<Self, LearnerError> {
        let set = setting.space().require_decisions()?;
        Ok(Self { engine: Engine::new(set, Trix::new(set, tuning)?) })
    }

    /// Each action's summed estimate, L(i). Implicit exploration biases it downwards, and most for unlikely actions.
    pub fn estimates(&self) -> &[f64] {
        &self.engine.estimates
    }
}

impl Learner for FplTrix {
    plays_its_engine!("fpl-trix");

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        self.engine.learn(space.round().accepted_decisions(), feedback, random);
    }

    /// It asks the oracle for the best of each round's decisions, and claims no bound.
    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::Availability
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let set = space.require_decisions()?;
        self.engine.schedule.validate(set)?;
        self.engine.validate(set)
    }

    fn bound(&self, setting: &Setting, best_loss: f64) -> Option<Bound> {
        let Sizes { actions, largest, log_ratio } = Sizes::of(setting.space().decisions()?);
        let schedule = Some(&self.engine.schedule).filter(|it| it.has_both_devices() && setting.space().is_plain())?;
        Some(Bound::on_loss_regret(match schedule.static_rate {
            None => self.root_regret_constant(setting)? * setting.oblivious_horizon()?.sqrt() + 9.49 * largest,
            Some(rate) => {
                let reach = log_ratio + libm::log(actions / (largest * rate));
                largest * log_ratio / rate
                    + 3.0 * actions * (rate * largest * best_loss + largest * largest * reach + 1.0)
            }
        }))
    }

    /// Theorem 5's constant, which is for the self-confident rate with both devices.
    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        let Sizes { actions, largest, log_ratio } = Sizes::of(setting.space().decisions()?);
        let schedule = &self.engine.schedule;
        (schedule.static_rate.is_none() && schedule.has_both_devices())
            .then(|| 13.0 * largest * (actions * log_ratio).sqrt())
    }
}
