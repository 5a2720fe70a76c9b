//! The one trait that every learner implements.

use crate::saved::{SavedError, SavedState};
use crate::{ActionSpace, Failure, Feature, Feedback, LearnerError, Random, Setting, Stretch};

/// An online learner. Only [`act`](Self::act) and [`learn`](Self::learn) are required.
///
/// A learner is built from a [`Setting`], and holds plain data: the actions and the generator are lent to it on each
/// call. Deriving `Serialize` and `Deserialize` is therefore all that it needs to be saved and resumed. Drive it with
/// [`Live`](crate::Live) or [`Player`](crate::Player), which check both sides of the game. Called directly, out of
/// turn or with another game's actions, these methods may panic.
///
/// ```
/// use sidelong_algorithms::{ActionSpace, Feedback, Learner, Live, Random, Setting, Stretch, Watch};
///
/// /// Keeps its action until ten rounds of it go badly.
/// struct Restless(usize);
///
/// impl Learner for Restless {
///     fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
///         Stretch::new(self.0, 10, Watch::Own)
///     }
///     fn learn(&mut self, feedback: &Feedback, space: &ActionSpace, random: &mut Random) {
///         if feedback.own_loss() > 5.0 {
///             self.0 = random.below(space.action_count());
///         }
///     }
/// }
///
/// let graph = sidelong_graphs::generate::empty(3)?;
/// let mut live = Live::new(Setting::new(&graph), 1, |_| Ok(Restless(0)))?;
/// for _ in 0..500 {
///     live.act()?;
///     live.report_with(|action| [0.9, 0.8, 0.1][action])?;
/// }
/// assert_eq!(live.act()?.action(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Learner: Send {
    /// The next stretch. All randomness must come from `random`.
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch;

    /// Takes what the last stretch showed. It is called once for each watched stretch that is played to its end,
    /// or where graphs change, once for each of its rounds.
    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random);

    /// [`act`](Self::act), for a learner that can fail. [`Player`](crate::Player) calls this one, so the `act` of a
    /// learner that implements it may simply unwrap it. A wrapper passes it on.
    #[inline(always)]
    fn try_act(&mut self, space: &ActionSpace, random: &mut Random) -> Result<Stretch, Failure> {
        Ok(self.act(space, random))
    }

    /// [`learn`](Self::learn), for a learner that can fail, as [`try_act`](Self::try_act) is for `act`.
    #[inline(always)]
    fn try_learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) -> Result<(), Failure> {
        self.learn(feedback, space, random);
        Ok(())
    }

    /// Whether it knows how to play a game that has this feature. One that does not is refused there, unless the
    /// feature is [`Contexts`](Feature::Contexts), which any learner may ignore.
    fn supports(&self, _feature: Feature) -> bool {
        false
    }

    /// Where graphs change and it is informed of them, whether its next [`act`](Self::act) reads the
    /// [round's](crate::Round::graph). If not, the graph is kept from it, and need not be built.
    fn looks_ahead(&self) -> bool {
        false
    }

    /// In the semi-bandit game, the actions that the last stretch plays, in rising order.
    fn decision(&self) -> &[usize] {
        &[]
    }

    /// What a saved file calls this learner. The default, the type's name, may change with the compiler.
    fn name(&self) -> String {
        std::any::type_name::<Self>().into()
    }

    /// The version of its serialised fields, from 1. Raise it when they change, and implement
    /// [`migrate`](Self::migrate). A wrapper gives its base's.
    fn state_version(&self) -> u32 {
        1
    }

    /// Brings a saved state of an earlier version up to this one: [`SavedState`] has an example. Loading calls it first.
    /// A `Box` cannot pass it on, so save the learner itself.
    fn migrate(_state: &mut SavedState) -> Result<(), SavedError>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Checks that this state could have come from the constructor and from play on these actions. Loading calls it.
    fn validate(&self, _space: &ActionSpace) -> Result<(), LearnerError> {
        Ok(())
    }

    /// How much it favours each action: see [`Live::weights`](crate::Live::weights).
    fn weights(&self, _space: &ActionSpace) -> Option<Vec<f64>> {
        None
    }

    /// The action or decision that it thinks best. By default, the first action of the greatest weight.
    fn leader(&self, space: &ActionSpace) -> Option<Vec<usize>> {
        let weights = self.weights(space)?;
        (0..weights.len()).rev().max_by(|&one, &other| weights[one].total_cmp(&weights[other])).map(|best| vec![best])
    }

    /// The probability of `action`, which is being played, in the round that follows `elapsed` rounds without a call
    /// of [`learn`](Self::learn). [`Turn::probability`](crate::Turn::probability) gives its meaning.
    fn probability(&self, _space: &ActionSpace, _action: usize, _elapsed: u64) -> Option<f64> {
        None
    }

    /// Its proved bound on mean regret, where one has constants, in the setting that it was built for. `best_loss` is
    /// the comparator's total loss, which only first-order bounds use.
    fn bound(&self, _setting: &Setting, _best_loss: f64) -> Option<Bound> {
        None
    }

    /// The C for which its loss regret grows as C√T, if it does. [`Batch::Auto`](crate::Batch::Auto) needs it.
    fn root_regret_constant(&self, _setting: &Setting) -> Option<f64> {
        None
    }
}

/// Every method of [`Learner`] but those of saving, passed on to the learner that `$this` holds.
macro_rules! passed_on {
    ($this:ident => $held:expr) => {
        fn act(&mut $this, space: &ActionSpace, random: &mut Random) -> Stretch {
            $held.act(space, random)
        }
        fn learn(&mut $this, feedback: &Feedback, space: &ActionSpace, random: &mut Random) {
            $held.learn(feedback, space, random);
        }
        fn try_act(&mut $this, space: &ActionSpace, random: &mut Random) -> Result<Stretch, Failure> {
            $held.try_act(space, random)
        }
        fn try_learn(&mut $this, feedback: &Feedback, space: &ActionSpace, random: &mut Random) -> Result<(), Failure> {
            $held.try_learn(feedback, space, random)
        }
        fn supports(&$this, feature: Feature) -> bool {
            $held.supports(feature)
        }
        fn looks_ahead(&$this) -> bool {
            $held.looks_ahead()
        }
        fn decision(&$this) -> &[usize] {
            $held.decision()
        }
        fn name(&$this) -> String {
            $held.name()
        }
        fn validate(&$this, space: &ActionSpace) -> Result<(), LearnerError> {
            $held.validate(space)
        }
        fn weights(&$this, space: &ActionSpace) -> Option<Vec<f64>> {
            $held.weights(space)
        }
        fn leader(&$this, space: &ActionSpace) -> Option<Vec<usize>> {
            $held.leader(space)
        }
        fn probability(&$this, space: &ActionSpace, action: usize, elapsed: u64) -> Option<f64> {
            $held.probability(space, action, elapsed)
        }
        fn bound(&$this, setting: &Setting, best_loss: f64) -> Option<Bound> {
            $held.bound(setting, best_loss)
        }
        fn root_regret_constant(&$this, setting: &Setting) -> Option<f64> {
            $held.root_regret_constant(setting)
        }
    };
}
pub(crate) use passed_on;

impl<L: Learner + ?Sized> Learner for Box<L> {
    passed_on!(self => (**self));

    fn state_version(&self) -> u32 {
        (**self).state_version()
    }
}

/// A proved upper bound on regret, averaged over runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bound {
    value: f64,
    includes_switching: bool,
}

impl Bound {
    /// A bound on regret with its switching costs.
    pub fn on_regret(value: f64) -> Self {
        Self { value, includes_switching: true }
    }

    /// A bound on the losses' part of regret alone.
    pub fn on_loss_regret(value: f64) -> Self {
        Self { value, includes_switching: false }
    }

    /// The bound.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Whether it covers the switching costs too.
    pub fn includes_switching(&self) -> bool {
        self.includes_switching
    }
}
