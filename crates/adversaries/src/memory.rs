//! Adversaries with memory, each of which blends an oblivious base's loss with a penalty.

use std::ops::Range;

use crate::adversary::length;
use crate::error::{check_fraction, check_switching_cost, require};
use crate::{Adversary, AdversaryError, History, MAX_MEMORY};

/// An action needs m − 1 rounds to warm up: a settled round has the base's loss, and any other loses 1.
///
/// ```
/// use sidelong_adversaries::{Adversary, Bernoulli, History, WarmUp};
///
/// let mut machines = WarmUp::new(Bernoulli::new(vec![0.5, 0.25], 7)?, 3)?;
/// let mut history = History::new(3);
/// history.push(1, 2);
/// assert_eq!(machines.unsettled_mean(1, &history), 1.0);
/// assert_eq!(machines.mean(2, 1), 0.25);
/// # Ok::<(), sidelong_adversaries::AdversaryError>(())
/// ```
#[derive(Debug, Clone)]
pub struct WarmUp<A> {
    base: A,
    memory: u64,
}

impl<A: Adversary> WarmUp<A> {
    /// Takes an oblivious base and the memory m, from 1 (no warm-up) to [`MAX_MEMORY`].
    pub fn new(base: A, memory: u64) -> Result<Self, AdversaryError> {
        check(&base, memory)?;
        Ok(Self { base, memory })
    }

    fn blend(&self, unsettled: Option<&History>) -> Blend {
        Blend { weight: f64::from(unsettled.is_some()), penalty: 1.0 }
    }
}

/// An action gets worse the more it was played lately.
///
/// The loss is (1 − s) ℓ + s f, where ℓ is the base's, s the strength, and f the share of the previous m − 1 rounds
/// in which this action was played. Every fixed action tires, so a learner that rotates can have negative regret.
#[derive(Debug, Clone)]
pub struct Fatigue<A> {
    base: A,
    memory: u64,
    strength: f64,
}

impl<A: Adversary> Fatigue<A> {
    /// Takes an oblivious base, the memory m, from 2 to [`MAX_MEMORY`], and the strength, in [0, 1].
    pub fn new(base: A, memory: u64, strength: f64) -> Result<Self, AdversaryError> {
        require(memory >= 2, "the memory", memory as f64, "at least 2 for fatigue")?;
        check(&base, memory)?;
        check_fraction("the strength", strength)?;
        Ok(Self { base, memory, strength })
    }

    fn blend(&self, unsettled: Option<&History>) -> Blend {
        let share = |history: &History| (history.count(history.current()) - 1) as f64 / (self.memory - 1) as f64;
        Blend { weight: self.strength, penalty: unsettled.map_or(1.0, share) }
    }
}

/// A switching cost c written as memory 2: the loss is (ℓ + c)/(1 + c) on a switch and in the first round, and
/// ℓ/(1 + c) otherwise.
///
/// Policy regret against it, times 1 + c, is regret against the base with switches charged at c.
#[derive(Debug, Clone)]
pub struct SwitchingCost<A> {
    base: A,
    memory: u64,
    cost: f64,
}

impl<A: Adversary> SwitchingCost<A> {
    /// Takes an oblivious base and the cost c ≥ 0.
    pub fn new(base: A, cost: f64) -> Result<Self, AdversaryError> {
        let memory = 2;
        check(&base, memory)?;
        check_switching_cost(cost)?;
        Ok(Self { base, memory, cost })
    }

    fn blend(&self, unsettled: Option<&History>) -> Blend {
        Blend { weight: self.cost / (1.0 + self.cost), penalty: f64::from(unsettled.is_some()) }
    }
}

fn check(base: &impl Adversary, memory: u64) -> Result<(), AdversaryError> {
    require((1..=MAX_MEMORY).contains(&memory), "the memory", memory as f64, "from 1 to 1,000,000")?;
    match base.memory() {
        1 => Ok(()),
        own => Err(AdversaryError::BaseHasMemory(own)),
    }
}

/// A penalty in [0, 1], and its weight against the base's loss.
#[derive(Clone, Copy)]
struct Blend {
    weight: f64,
    penalty: f64,
}

impl Blend {
    /// Blends the base's total over so many rounds. Rounding never lifts it above their number.
    #[inline]
    fn of(self, total: f64, rounds: f64) -> f64 {
        ((1.0 - self.weight) * total + self.weight * self.penalty * rounds).min(rounds)
    }
}

/// Implements [`Adversary`] from a `base`, a `memory`, and a `blend` that takes the history of an unsettled round.
macro_rules! blended_adversaries {
    ($($wrapper:ident),*) => {$(
        impl<A: Adversary> Adversary for $wrapper<A> {
            fn action_count(&self) -> usize {
                self.base.action_count()
            }

            fn loss(&mut self, round: u64, action: usize) -> f64 {
                self.blend(None).of(self.base.loss(round, action), 1.0)
            }

            fn mean(&mut self, round: u64, action: usize) -> f64 {
                self.blend(None).of(self.base.mean(round, action), 1.0)
            }

            fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
                self.blend(None).of(self.base.mean_total(rounds.clone(), action), length(&rounds))
            }

            fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
                let (blend, length) = (self.blend(None), length(&rounds));
                self.base.loss_totals(rounds, actions, totals);
                totals.iter_mut().for_each(|total| *total = blend.of(*total, length));
            }

            fn prepare_totals(&mut self, rounds: Range<u64>, actions: &[usize], progress: &mut Vec<f64>) -> bool {
                self.base.prepare_totals(rounds, actions, progress)
            }

            fn phase_end(&mut self, round: u64) -> u64 {
                self.base.phase_end(round)
            }

            fn round_count(&self) -> Option<u64> {
                self.base.round_count()
            }

            fn memory(&self) -> u64 {
                self.memory
            }

            fn unsettled_loss(&mut self, round: u64, history: &History) -> f64 {
                self.blend(Some(history)).of(self.base.loss(round, history.current()), 1.0)
            }

            fn unsettled_mean(&mut self, round: u64, history: &History) -> f64 {
                self.blend(Some(history)).of(self.base.mean(round, history.current()), 1.0)
            }
        }
    )*};
}

blended_adversaries!(WarmUp, Fatigue, SwitchingCost);
