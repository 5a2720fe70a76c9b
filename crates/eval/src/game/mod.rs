//! The game loop, which plays one learner against one adversary and keeps the account.

mod account;
mod changes;
mod comparator;
mod contexts;
mod erased;
mod ledger;
mod marks;
mod recorder;
mod rotation;
mod run;

use std::ops::{DerefMut, Range};

pub(crate) use account::Account;
use account::Holding;
pub use changes::Changes;
use changes::Opening;
pub(crate) use comparator::Sum;
pub use contexts::ContextSequence;
pub(crate) use erased::{AnyGame, Checkpoint, Entry};
pub(crate) use ledger::{Ledger, PARTS, best_of, part};
pub(crate) use marks::Spacing;
pub(crate) use recorder::{Phase, Recording};
pub(crate) use rotation::Rotation;
pub(crate) use run::Trace;
pub use run::{Choice, Run};
use serde::{Deserialize, Serialize};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::{Learner, LearnerError, PlayError, Player, Watch};

/// Work on more rounds, or more losses, than this is done in pieces, between which a game can be saved or stopped.
const LONG: u64 = 1 << 20;

// Learners and adversaries know nothing of each other, so each states the limit, and here they meet.
const _: () = assert!(sidelong_algorithms::MAX_MEMORY == sidelong_adversaries::MAX_MEMORY);

/// Why a game could not be played to its end.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The setting has no horizon.
    #[error(transparent)]
    Setting(#[from] LearnerError),
    /// The adversary and the setting disagree.
    #[error("the adversary has {adversary} for its {what}, but the game has {setting}")]
    Mismatch {
        /// What they disagree on.
        what: &'static str,
        /// The adversary's number.
        adversary: u64,
        /// The setting's.
        setting: u64,
    },
    /// The learner made a move, or the adversary gave a loss, that the rules do not allow.
    #[error("in round {}: {cause}", round + 1)]
    Play {
        /// The first round of the stretch, from 0.
        round: u64,
        /// What was wrong.
        cause: PlayError,
    },
    /// The adversary's mean losses are not in [0, 1].
    #[error("the adversary's mean losses over the first {0} rounds are not all in [0, 1]")]
    Means(u64),
    /// The [`Changes`] do not fit the setting, end before its horizon, or could not be built, for this reason.
    #[error("{0}")]
    Changes(String),
}

/// Plays a learner to its setting's horizon, and returns the account.
///
/// It costs the stretches played, the losses watched and the unsettled rounds, plus K totals for each of the hundred
/// or so recorded rounds. Memory does not grow with the horizon.
///
/// ```
/// use sidelong_adversaries::Bernoulli;
/// use sidelong_algorithms::{GraphBatch, Player, Setting};
/// use sidelong_eval::{Changes, play};
///
/// let setting = Setting::new(&sidelong_graphs::generate::stars(1, 2)?).with_horizon(1_000_000)?;
/// let mut losses = Bernoulli::new(vec![1.0, 0.5, 0.3], 1)?;
/// let run = play(Player::new(setting, 2, GraphBatch::new)?, &mut losses, Changes::default())?;
/// assert_eq!(run.best().actions(), [2]);
/// assert!(run.regret() < run.bound().unwrap().value());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn play<L: Learner, A: Adversary + ?Sized>(
    player: Player<L>,
    adversary: &mut A,
    changes: Changes,
) -> Result<Run, GameError> {
    let mut game = Game::new(player, adversary, changes, Recording::default())?;
    while game.advance(u64::MAX)? != Stop::Over {}
    Ok(game.account.close(&game.player))
}

/// Why [`Game::advance`] came back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It played all the stretches that it was allowed.
    Done,
    /// It did a piece of a long stretch.
    Paused,
    /// The horizon is reached.
    Over,
}

/// A stretch that has begun and is not yet paid for, or not yet learnt from.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct OpenStretch {
    start: u64,
    end: u64,
    /// What the learner is to be told. A stretch that reaches the horizon has nothing left to teach.
    watch: Watch,
    /// The loss drawn for its unsettled rounds.
    own_loss: f64,
    /// Its first settled round, once that is known.
    settled_from: Option<u64>,
    /// How many settled rounds' losses the game's `totals` hold or, where graphs change, have been learnt from.
    gathered: u64,
    /// Whether it is a round in which no decision is available, so that nothing is played.
    is_idle: bool,
}

impl OpenStretch {
    #[inline(always)]
    fn new(rounds: Range<u64>, watch: Watch) -> Self {
        let Range { start, end } = rounds;
        Self { start, end, watch, own_loss: 0.0, settled_from: None, gathered: 0, is_idle: false }
    }
}

/// A game in progress, against an adversary that is owned or borrowed as `H`.
struct Game<L, H> {
    player: Player<L>,
    account: Account,
    /// The stretch that play paused in.
    open: Option<OpenStretch>,
    adversary: H,
    changes: Option<Box<Changes>>,
    /// The watched actions' losses.
    totals: Vec<f64>,
}

impl<L: Learner, H: DerefMut<Target: Adversary>> Game<L, H> {
    fn new(player: Player<L>, adversary: H, changes: Changes, recording: Recording) -> Result<Self, GameError> {
        let (setting, losses) = (player.setting(), &*adversary);
        let (horizon, actions) = (setting.horizon()?, setting.space().action_count());
        for (what, adversary, setting) in [
            ("number of actions", losses.action_count() as u64, actions as u64),
            ("memory", losses.memory(), setting.memory()),
            ("number of rounds", losses.round_count().unwrap_or(horizon).min(horizon), horizon),
        ] {
            if adversary != setting {
                return Err(GameError::Mismatch { what, adversary, setting });
            }
        }
        let (account, changes) = (Account::new(setting, horizon, recording), changes.fitted(&player)?);
        let totals = vec![0.0; actions];
        Ok(Self { player, account, open: None, adversary, changes, totals })
    }

    /// Plays up to `stretches` more stretches.
    fn advance(&mut self, stretches: u64) -> Result<Stop, GameError> {
        let horizon = self.player.setting().horizon()?;
        if let Some(open) = self.open.take()
            && !self.resume(open)?
        {
            return Ok(Stop::Paused);
        }
        for _ in 0..stretches {
            let start = self.account.round;
            if start == horizon {
                break;
            }
            if let Some(changes) = &mut self.changes {
                match changes.open(&mut self.player, &mut *self.adversary, start)? {
                    Opening::Play => {}
                    Opening::Offered(loss) => self.account.charge_policy(loss),
                    Opening::Idle if self.sit_out(start)? => continue,
                    Opening::Idle => return Ok(Stop::Paused),
                }
            }
            let stretch = self.player.act().map_err(|cause| GameError::Play { round: start, cause })?;
            let end = start.saturating_add(stretch.rounds()).min(horizon);
            let end = self.changes.as_ref().map_or(end, |changes| changes.end_of(&mut self.player, start..end));
            let watch = if end < horizon { stretch.watch() } else { Watch::Nothing };
            self.account.begin(self.player.played(), stretch.watch(), self.player.switched());
            if !self.finish(OpenStretch::new(start..end, watch))? {
                return Ok(Stop::Paused);
            }
        }
        Ok(if self.account.round == horizon { Stop::Over } else { Stop::Done })
    }

    #[cold]
    fn resume(&mut self, open: OpenStretch) -> Result<bool, GameError> {
        if !open.is_idle {
            return self.finish(open);
        }
        let nothing = Holding { played: &[], ..Holding::of(&self.player) };
        let is_paid = self.account.charge_settled(&mut *self.adversary, nothing, open.end)?;
        self.open = (!is_paid).then_some(open);
        Ok(is_paid)
    }

    /// Passes a round in which no decision is available.
    #[cold]
    fn sit_out(&mut self, round: u64) -> Result<bool, GameError> {
        self.account.begin(&[], Watch::Nothing, false);
        self.resume(OpenStretch { is_idle: true, ..OpenStretch::new(round..round + 1, Watch::Nothing) })
    }

    /// Pays for a stretch and teaches the learner, or pauses, keeps the stretch open and answers `false`.
    #[inline(always)]
    fn finish(&mut self, mut stretch: OpenStretch) -> Result<bool, GameError> {
        let Self { player, account, open, adversary, changes, totals } = self;
        let adversary = &mut **adversary;
        let (held @ Holding { setting, played, .. }, OpenStretch { start, end, watch, .. }) =
            (Holding::of(player), stretch);
        let mut pause = |stretch| {
            *open = Some(stretch);
            Ok(false)
        };
        if setting.memory() > 1 && stretch.settled_from.is_none() {
            let mut own_loss = stretch.own_loss;
            let drawn = (watch != Watch::Nothing).then_some(&mut own_loss);
            let charged = account.charge_unsettled(adversary, held, end, drawn)?;
            (stretch.own_loss, stretch.settled_from) = (own_loss, charged.then_some(account.round));
            if !charged {
                return pause(stretch);
            }
        }
        if !account.charge_settled(adversary, held, end)? {
            return pause(stretch);
        }
        if watch == Watch::Nothing {
            return Ok(true);
        }
        if let Some(changes) = changes.as_deref().filter(|changes| changes.has_graphs()) {
            let mut taught = stretch;
            return if changes.teach(player, adversary, &mut taught, totals)? { Ok(true) } else { pause(taught) };
        }
        let (actions, settled) = (player.watched(), stretch.settled_from.unwrap_or(start)..end);
        let (totals, length) = (&mut totals[..actions.len()], settled.end - settled.start);
        if length.saturating_mul(actions.len() as u64) <= MAX_DRAWS {
            adversary.loss_totals(settled, actions, totals);
        } else {
            stretch.gathered = gather(adversary, settled, stretch.gathered, actions, totals);
            if stretch.gathered < length {
                return pause(stretch);
            }
        }
        let own_loss = stretch.own_loss + changes::own_loss(watch, played, actions, totals);
        player.learn(own_loss, length, totals).map_err(|cause| GameError::Play { round: start, cause })?;
        Ok(true)
    }
}

/// The most watched losses that are drawn without a pause.
const MAX_DRAWS: u64 = 16 * LONG;

/// Adds one more piece of `rounds` to `totals`, which hold the first `gathered` of them, and says how many they now hold.
#[cold]
fn gather<A: Adversary + ?Sized>(
    adversary: &mut A,
    rounds: Range<u64>,
    gathered: u64,
    actions: &[usize],
    totals: &mut [f64],
) -> u64 {
    // Where no machine could draw them all, totals have a closed form, and the number of pieces must stay small.
    let length = (MAX_DRAWS / actions.len() as u64).max(rounds.end / MAX_DRAWS).max(1);
    let (start, mut piece) = (rounds.start + gathered, vec![0.0; actions.len()]);
    let end = rounds.end.min(start + length);
    adversary.loss_totals(start..end, actions, &mut piece);
    totals.iter_mut().zip(piece).for_each(|(total, part)| *total = if gathered == 0 { part } else { *total + part });
    end - rounds.start
}
