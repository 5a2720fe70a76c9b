//! The game loop, which plays one learner against one adversary and keeps the account.

mod account;
mod erased;
mod run;

use std::borrow::BorrowMut;
use std::marker::PhantomData;

pub(crate) use account::{Account, curve_rounds, timeline_rounds};
pub(crate) use erased::{AnyGame, Checkpoint, erased};
pub use run::{Choice, Run};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::{Learner, LearnerError, PlayError, Player, Watch};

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
}

/// Plays a learner to its setting's horizon, and returns the account.
///
/// It costs the stretches played, the losses watched and the unsettled rounds, plus K totals for each of the hundred
/// or so recorded rounds. Memory does not grow with the horizon.
///
/// ```
/// use sidelong_adversaries::Bernoulli;
/// use sidelong_algorithms::{GraphBatch, Player, Setting};
///
/// let setting = Setting::new(&sidelong_graphs::generate::stars(1, 2)?).with_horizon(1_000_000)?;
/// let mut losses = Bernoulli::new(vec![1.0, 0.5, 0.3], 1)?;
/// let run = sidelong_eval::play(Player::new(setting, 2, GraphBatch::new)?, &mut losses)?;
/// assert_eq!(run.best().actions(), [2]);
/// assert!(run.regret() < run.bound().unwrap().value());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn play<L: Learner, A: Adversary + ?Sized>(player: Player<L>, adversary: &mut A) -> Result<Run, GameError> {
    let mut game = Game::<L, A, _>::new(player, adversary)?;
    while !game.advance(u64::MAX)? {}
    Ok(game.outcome())
}

/// A game in progress, against an adversary `A` that is owned or borrowed as `H`.
pub(crate) struct Game<L, A: ?Sized, H> {
    pub(crate) player: Player<L>,
    pub(crate) account: Account,
    adversary: H,
    /// The watched actions' losses.
    totals: Vec<f64>,
    adversary_type: PhantomData<fn(&A)>,
}

impl<L: Learner, A: Adversary + ?Sized, H: BorrowMut<A>> Game<L, A, H> {
    pub(crate) fn new(player: Player<L>, adversary: H) -> Result<Self, GameError> {
        let (setting, losses): (_, &A) = (player.setting(), adversary.borrow());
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
        let account = Account::new(setting, horizon);
        Ok(Self { player, account, adversary, totals: vec![0.0; actions], adversary_type: PhantomData })
    }

    /// Plays up to `stretches` more stretches, and says whether the game is over.
    pub(crate) fn advance(&mut self, stretches: u64) -> Result<bool, GameError> {
        let Self { player, account, adversary, totals, .. } = self;
        let adversary: &mut A = adversary.borrow_mut();
        let horizon = player.setting().horizon()?;
        for _ in 0..stretches {
            let start = account.round();
            if start == horizon {
                break;
            }
            let refused = |cause| GameError::Play { round: start, cause };
            let stretch = player.act().map_err(refused)?;
            let end = start.saturating_add(stretch.rounds()).min(horizon);
            // A stretch that reaches the horizon has nothing left to teach.
            let watched = stretch.watch() != Watch::Nothing && end < horizon;
            account.count_switch(player.switched());
            let mut own_loss = 0.0;
            if player.setting().memory() > 1 {
                own_loss = account.charge_unsettled(adversary, player.setting(), player.played()[0], end, watched)?;
            }
            let settled = account.round()..end;
            account.charge_settled(adversary, player.setting(), player.played(), end)?;
            if watched {
                let actions = player.watched();
                let totals = &mut totals[..actions.len()];
                adversary.loss_totals(settled.clone(), actions, totals);
                own_loss += match stretch.watch() {
                    Watch::Own => totals.iter().sum(),
                    Watch::Star => totals[0],
                    _ => totals[actions.partition_point(|&action| action < player.played()[0])],
                };
                player.learn(own_loss, settled.end - settled.start, totals).map_err(refused)?;
            }
        }
        Ok(account.round() == horizon)
    }

    /// The account of a game that is over.
    pub(crate) fn outcome(&self) -> Run {
        self.account.close(self.player.setting(), self.player.learner())
    }
}
