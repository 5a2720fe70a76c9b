//! The one trait that every loss sequence implements.

use std::ops::Range;

use crate::History;

/// The longest memory that an adversary may have.
pub const MAX_MEMORY: u64 = 1_000_000;

/// Losses in [0, 1] for each round and action, which may depend on the last few actions played.
///
/// Rounds and actions count from 0. Only [`action_count`](Self::action_count) and [`loss`](Self::loss) are required.
/// Give random losses a [`mean`](Self::mean) as well, because regret is counted on means, and override the two totals
/// where there is something faster than a loop.
///
/// Every answer must be a pure function of the arguments and of what the adversary was built from. Methods take
/// `&mut self` so that it can keep a cursor or a cache, never so that it can remember the play. They may panic on an
/// action past the last, or a round past [`round_count`](Self::round_count).
///
/// # Memory
/// With [`memory`](Self::memory) m, a round is *settled* when the last m actions, its own included, are all the same.
/// `loss`, `mean` and their totals describe settled rounds, ℓ(a, …, a), and
/// [`unsettled_loss`](Self::unsettled_loss) describes the rest.
pub trait Adversary: Send {
    /// The number of actions, K.
    fn action_count(&self) -> usize;

    /// The loss that a learner sees for `action` in a settled round.
    fn loss(&mut self, round: u64, action: usize) -> f64;

    /// The loss that regret is counted on: the mean of [`loss`](Self::loss), after any clipping.
    fn mean(&mut self, round: u64, action: usize) -> f64 {
        self.loss(round, action)
    }

    /// The sum of [`mean`](Self::mean) over `rounds`. An unwatched stretch costs one call of this.
    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        rounds.map(|round| self.mean(round, action)).sum()
    }

    /// Sets `totals[i]` to the sum of [`loss`](Self::loss) over `rounds` for `actions[i]`.
    fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        totals.fill(0.0);
        for round in rounds {
            for (total, &action) in totals.iter_mut().zip(actions) {
                *total += self.loss(round, action);
            }
        }
    }

    /// Does a few milliseconds of the work that [`mean_total`](Self::mean_total) needs for `rounds` and these
    /// `actions`, and says whether it is all done. Override it if totals visit every round, so that a game can be saved
    /// or stopped inside a long stretch.
    ///
    /// `progress` starts empty. The caller keeps it, perhaps in a file, and gives it back with the same arguments until
    /// the answer is `true`. No total may depend on whether this was called.
    fn prepare_totals(&mut self, _rounds: Range<u64>, _actions: &[usize], _progress: &mut Vec<f64>) -> bool {
        true
    }

    /// The next round after `round` whose means may differ from its own. By default each round is a phase to itself.
    fn phase_end(&mut self, round: u64) -> u64 {
        round.saturating_add(1)
    }

    /// The number of rounds that it has losses for, if they end.
    fn round_count(&self) -> Option<u64> {
        None
    }

    /// How many actions a loss depends on, this round's included: m, from 1 (oblivious) to [`MAX_MEMORY`].
    fn memory(&self) -> u64 {
        1
    }

    /// The player's loss in a round that is not settled. `history` ends with this round's action.
    fn unsettled_loss(&mut self, round: u64, history: &History) -> f64 {
        self.loss(round, history.current())
    }

    /// The mean of [`unsettled_loss`](Self::unsettled_loss). Override it too if those losses are random.
    fn unsettled_mean(&mut self, round: u64, history: &History) -> f64 {
        self.unsettled_loss(round, history)
    }
}

/// How many rounds a range holds.
#[inline]
pub(crate) fn length(rounds: &Range<u64>) -> f64 {
    rounds.end.saturating_sub(rounds.start) as f64
}

impl<A: Adversary + ?Sized> Adversary for Box<A> {
    fn action_count(&self) -> usize {
        (**self).action_count()
    }
    fn loss(&mut self, round: u64, action: usize) -> f64 {
        (**self).loss(round, action)
    }
    fn mean(&mut self, round: u64, action: usize) -> f64 {
        (**self).mean(round, action)
    }
    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        (**self).mean_total(rounds, action)
    }
    fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        (**self).loss_totals(rounds, actions, totals);
    }
    fn prepare_totals(&mut self, rounds: Range<u64>, actions: &[usize], progress: &mut Vec<f64>) -> bool {
        (**self).prepare_totals(rounds, actions, progress)
    }
    fn phase_end(&mut self, round: u64) -> u64 {
        (**self).phase_end(round)
    }
    fn round_count(&self) -> Option<u64> {
        (**self).round_count()
    }
    fn memory(&self) -> u64 {
        (**self).memory()
    }
    fn unsettled_loss(&mut self, round: u64, history: &History) -> f64 {
        (**self).unsettled_loss(round, history)
    }
    fn unsettled_mean(&mut self, round: u64, history: &History) -> f64 {
        (**self).unsettled_mean(round, history)
    }
}
