//! The unit of play, and what comes back from it.

use serde::{Deserialize, Serialize};

use crate::PlayError;

/// How far rounding may carry a total of losses past its number of rounds.
const ROUNDING: f64 = 1.0 + 1e-9;

/// Whose losses a learner wants to be told. Losses that nobody watches are never drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
// A whole word leaves a stretch no padding, which is slow to copy.
#[repr(u64)]
pub enum Watch {
    /// None, and [`Learner::learn`](crate::Learner::learn) is not called.
    Nothing,
    /// The action played, or each action of the decision.
    Own,
    /// Every action that the one played shows, in the order of [`Graph::shows`](sidelong_graphs::Graph::shows).
    Shown,
    /// The star of the hub played, in the order of [`StarCover::star`](sidelong_graphs::StarCover::star).
    Star,
}

/// A learner's move: one action or decision, held for some rounds, and watched or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    action: Option<usize>,
    rounds: u64,
    watch: Watch,
}

impl Stretch {
    /// Plays `action` for at least one round. The horizon cuts a stretch short, so `u64::MAX` means for ever.
    #[inline]
    pub fn new(action: usize, rounds: u64, watch: Watch) -> Self {
        Self { action: Some(action), rounds, watch }
    }

    /// Plays the learner's [`decision`](crate::Learner::decision), in the semi-bandit game.
    #[inline]
    pub fn of_decision(rounds: u64, watch: Watch) -> Self {
        Self { action: None, rounds, watch }
    }

    /// The action, or `None` if a decision is played.
    #[inline]
    pub fn action(&self) -> Option<usize> {
        self.action
    }

    /// How long it is held.
    #[inline]
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// Whose losses are wanted.
    #[inline]
    pub fn watch(&self) -> Watch {
        self.watch
    }

    /// The same move with each round lasting `batch` rounds.
    #[inline]
    pub fn slowed(self, batch: u64) -> Self {
        Self { rounds: self.rounds.saturating_mul(batch), ..self }
    }
}

/// What a watched stretch showed. Every number has been checked to be in range.
#[derive(Debug, Clone, Copy)]
pub struct Feedback<'a> {
    pub(crate) action: usize,
    pub(crate) rounds: u64,
    pub(crate) own_loss: f64,
    pub(crate) settled: u64,
    pub(crate) watched: &'a [usize],
    pub(crate) losses: &'a [f64],
    pub(crate) share: f64,
    pub(crate) is_last: bool,
}

impl<'a> Feedback<'a> {
    /// What a wrapper or a test tells a learner: `played` (an action, or a decision) was held for `rounds`, and the
    /// other numbers are as the methods below give them. They are checked as [`Player`](crate::Player) checks them.
    pub fn new(
        played: &[usize],
        rounds: u64,
        own_loss: f64,
        settled: u64,
        watched: &'a [usize],
        losses: &'a [f64],
    ) -> Result<Self, PlayError> {
        let &action = played.first().ok_or(PlayError::InvalidStretch("played an empty decision"))?;
        check_totals(played, rounds, own_loss, settled, watched, losses)?;
        Ok(Self { action, rounds, own_loss, settled, watched, losses, share: 1.0, is_last: true })
    }

    /// The action that was played, or the first of the decision.
    #[inline]
    pub fn action(&self) -> usize {
        self.action
    }

    /// The stretch's length, or 1 where graphs change.
    #[inline]
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The player's own total loss over all those rounds, without the switching cost. A blind action's is
    /// withheld, and this is 0.
    #[inline]
    pub fn own_loss(&self) -> f64 {
        self.own_loss
    }

    /// How many of the rounds were settled. Against an oblivious adversary they all are.
    #[inline]
    pub fn settled(&self) -> u64 {
        self.settled
    }

    /// The actions that were watched.
    #[inline]
    pub fn watched(&self) -> &'a [usize] {
        self.watched
    }

    /// Each watched action's total loss over the settled rounds.
    #[inline]
    pub fn losses(&self) -> &'a [f64] {
        self.losses
    }

    /// How much of one of the learner's own rounds this stands for. It is 1, unless graphs change and the learner is
    /// [batched](crate::Batched): it is then shown each of a batch's b rounds as it was, with a share of 1/b.
    #[inline]
    pub fn share(&self) -> f64 {
        self.share
    }

    /// Whether the stretch ends here. Only where graphs change is there feedback before that.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.is_last
    }
}

/// Checks what a whole stretch is said to have shown. `played` is not empty.
#[inline(always)]
pub(crate) fn check_totals(
    played: &[usize],
    rounds: u64,
    own_loss: f64,
    settled: u64,
    watched: &[usize],
    losses: &[f64],
) -> Result<(), PlayError> {
    if settled > rounds {
        return Err(PlayError::SettledCount { settled, rounds });
    }
    check_losses(watched, losses, settled, settled as f64 * ROUNDING)?;
    check_losses(&played[..1], &[own_loss], rounds, rounds as f64 * played.len() as f64 * ROUNDING)
}

/// Checks that there is one loss for each action, from 0 to `most`. `rounds` is for the message.
#[inline(always)]
pub(crate) fn check_losses(actions: &[usize], losses: &[f64], rounds: u64, most: f64) -> Result<(), PlayError> {
    if losses.len() != actions.len() {
        return Err(PlayError::LossCount { given: losses.len(), needed: actions.len() });
    }
    let allowed = |loss: f64| (loss >= 0.0) & (loss <= most);
    // The pass that every call makes has no exit, so that it vectorises.
    if losses.iter().fold(true, |all, &loss| all & allowed(loss)) {
        return Ok(());
    }
    let culprit = actions.iter().zip(losses).find(|&(_, &loss)| !allowed(loss));
    culprit.map_or(Ok(()), |(&action, &loss)| Err(PlayError::Loss { action, loss, rounds }))
}
