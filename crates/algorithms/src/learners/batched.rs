//! Mini-batching.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::saved::{SavedError, SavedState};
use crate::{
    ActionSpace, Bound, Failure, Feature, Feedback, Learner, LearnerError, MAX_HORIZON, Random, Setting, Stretch,
};

/// What the name of a learner in batches starts with.
pub(crate) const PREFIX: &str = "batched ";

/// The length of a mini-batch, b.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Batch {
    /// This many rounds.
    Rounds(u64),
    /// For a learner with loss regret C√T, the b that balances it against switching:
    /// max(1, round((2(c + m − 1)/C)^(2/3) T^(1/3))).
    Auto,
}

impl Batch {
    /// [`Batch::Auto`]'s b, where a switch costs `price`.
    pub(crate) fn balanced(root_regret_constant: f64, price: f64, horizon: u64) -> f64 {
        let ratio = 2.0 * price / root_regret_constant;
        libm::cbrt(ratio * ratio * horizon as f64).round().clamp(1.0, MAX_HORIZON as f64)
    }
}

/// Any learner, with each of its rounds held for b rounds (Arora, Dekel and Tewari 2012).
///
/// The base learner is tuned for T/b rounds and fed mean losses. Under memory, others' losses are means over the
/// settled rounds. Where graphs change it is fed every round, each for a [share](Feedback::share) of 1/b, and it is
/// not informed.
///
/// ```
/// # use sidelong_algorithms::{Batch, Batched, Live, Setting, baselines::Exp3Set};
/// let setting = Setting::new(&sidelong_graphs::generate::stars(2, 4)?).with_horizon(100_000)?;
/// let live = Live::new(setting, 7, |setting| Batched::new(setting, Batch::Auto, Exp3Set::new))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Batched<L> {
    batch: u64,
    base: L,
    #[serde(skip)]
    means: Vec<f64>,
}

impl<L: Learner> Batched<L> {
    /// Wraps the learner that `build` makes, which may have an error type of its own.
    pub fn new<E: From<LearnerError>>(
        setting: &Setting,
        batch: Batch,
        build: impl Fn(&Setting) -> Result<L, E>,
    ) -> Result<Self, E> {
        let batch = match batch {
            Batch::Rounds(rounds) => rounds,
            Batch::Auto => {
                let constant = build(setting)?.root_regret_constant(setting).ok_or_else(|| {
                    let reason = "an automatic batch is for learners whose regret grows as √T: give a number of rounds";
                    LearnerError::Unfit(reason.into())
                })?;
                let price = setting.switching_cost() + setting.warm_up() as f64;
                Batch::balanced(constant, price, setting.horizon()?) as u64
            }
        };
        Ok(Self { batch, base: build(&setting.in_batches_of(batch)?)?, means: Vec::new() })
    }

    /// Gives `teach` the base learner, and the feedback in its rounds.
    #[inline]
    fn in_means<T>(
        &mut self,
        feedback: &Feedback<'_>,
        space: &ActionSpace,
        teach: impl FnOnce(&mut L, &Feedback<'_>) -> T,
    ) -> T {
        if space.graphs_change() {
            return teach(&mut self.base, &Feedback { share: feedback.share / self.batch as f64, ..*feedback });
        }
        // A batch counts as settled if any of its rounds is.
        let settled = feedback.settled.div_ceil(self.batch);
        let rounds_each = if settled == 0 { 1.0 } else { feedback.settled as f64 / settled as f64 };
        self.means.clear();
        self.means.extend(feedback.losses.iter().map(|total| total / rounds_each));
        let (rounds, own_loss) = (feedback.rounds / self.batch, feedback.own_loss / self.batch as f64);
        teach(&mut self.base, &Feedback { rounds, own_loss, settled, losses: &self.means, ..*feedback })
    }
}

impl<L: Learner> Learner for Batched<L> {
    #[inline]
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        self.base.act(space, random).slowed(self.batch)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        self.in_means(feedback, space, |base, means| base.learn(means, space, random));
    }

    #[inline]
    fn try_act(&mut self, space: &ActionSpace, random: &mut Random) -> Result<Stretch, Failure> {
        Ok(self.base.try_act(space, random)?.slowed(self.batch))
    }

    fn try_learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) -> Result<(), Failure> {
        self.in_means(feedback, space, |base, means| base.try_learn(means, space, random))
    }

    fn supports(&self, feature: Feature) -> bool {
        match feature {
            // What one round's graph says is no guide to a batch, and what one round offers may be gone in the next.
            Feature::UninformedGraphs | Feature::InformedGraphs => self.base.supports(Feature::UninformedGraphs),
            Feature::BlindActions => self.base.supports(feature),
            // A batch is played whole, in the context of its first round.
            Feature::Availability | Feature::Contexts => false,
        }
    }

    fn decision(&self) -> &[usize] {
        self.base.decision()
    }

    fn name(&self) -> String {
        format!("{PREFIX}{}", self.base.name())
    }

    fn state_version(&self) -> u32 {
        self.base.state_version()
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.migrate_base::<u64, L>(PREFIX)
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        ensure((1..=MAX_HORIZON).contains(&self.batch), "the batch")?;
        self.base.validate(space)
    }

    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        self.base.weights(space)
    }

    fn leader(&self, space: &ActionSpace) -> Option<Vec<usize>> {
        self.base.leader(space)
    }

    fn probability(&self, space: &ActionSpace, action: usize, elapsed: u64) -> Option<f64> {
        self.base.probability(space, action, elapsed / self.batch)
    }

    /// b times the base's bound, and a switch for every batch if that does not cover them.
    fn bound(&self, setting: &Setting, best_loss: f64) -> Option<Bound> {
        let batch = self.batch as f64;
        let batches = (setting.oblivious_horizon()? / batch).ceil();
        let base = self.base.bound(&setting.in_batches_of(self.batch).ok()?, best_loss / batch)?;
        let switching = if base.includes_switching() { 0.0 } else { setting.switching_cost() * batches };
        Some(Bound::on_regret(batch * base.value() + switching))
    }
}
