//! A game whose learner's type has been forgotten.
//!
//! The type is erased around the whole loop, not around each call, so the loop is compiled for each learner.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::saved::SavedError;
use sidelong_algorithms::{Learner, Player};

use super::{Account, Changes, Game, GameError, Ledger, OpenStretch, Recording, Run, Stop};

pub(crate) trait AnyGame {
    /// Plays up to `stretches` more stretches.
    fn advance(&mut self, stretches: u64) -> Result<Stop, GameError>;
    /// Chooses what is recorded, before the first round. A ledger also says which action is held then.
    fn record(&mut self, recording: Recording, ledger: Option<Ledger>) -> Result<(), GameError>;
    fn round(&self) -> u64;
    fn outcome(&self) -> Run;
    fn checkpoint(&self) -> Result<Checkpoint, SavedError>;
    fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), SavedError>;
}

/// All that changes in a game. An adversary is a pure function, and has nothing to save.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// Kept because a later release may find another cover.
    pub(crate) hubs: Vec<usize>,
    pub(crate) account: Account,
    pub(crate) player: Vec<u8>,
    /// The stretch that play paused in, with the watched losses drawn for it so far.
    pub(crate) open: Option<(OpenStretch, Vec<f64>)>,
}

type BoxedGame<L> = Game<L, dyn Adversary, Box<dyn Adversary>>;

/// The game before its first round.
pub(crate) fn erased<L: Learner + Serialize + DeserializeOwned + 'static>(
    player: Player<L>,
    adversary: Box<dyn Adversary>,
    changes: Changes,
) -> Result<Box<dyn AnyGame>, GameError> {
    Ok(Box::new(BoxedGame::new(player, adversary, changes)?))
}

impl<L: Learner + Serialize + DeserializeOwned> AnyGame for BoxedGame<L> {
    fn advance(&mut self, stretches: u64) -> Result<Stop, GameError> {
        Game::advance(self, stretches)
    }

    fn record(&mut self, recording: Recording, ledger: Option<Ledger>) -> Result<(), GameError> {
        if self.account.policy_loss.is_some() && (recording.realised || recording.dynamic.is_some()) {
            return Err(GameError::Changes("realised and dynamic regret are not defined where availability changes"));
        }
        if recording != Recording::default() {
            self.account = Account::new(self.player.setting(), self.player.setting().horizon()?, recording);
        }
        if let Some(current) = ledger.as_ref().and_then(|ledger| ledger.current) {
            self.player.start_at(current).map_err(|cause| GameError::Play { round: 0, cause })?;
            self.account.history.push(current, self.player.setting().memory());
        }
        self.account.ledger = ledger.map(Box::new);
        Ok(())
    }

    fn round(&self) -> u64 {
        self.account.round()
    }

    fn outcome(&self) -> Run {
        Game::outcome(self)
    }

    fn checkpoint(&self) -> Result<Checkpoint, SavedError> {
        let hubs = self.player.setting().space().cover().hubs().to_vec();
        let open = self.open.map(|open| (open, self.totals[..self.player.watched().len()].to_vec()));
        Ok(Checkpoint { hubs, open, account: self.account.clone(), player: self.player.snapshot()? })
    }

    fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), SavedError> {
        if !checkpoint.account.can_replace(&self.account) {
            return Err(SavedError::Malformed("its account is for another game".into()));
        }
        let setting = self.player.setting().clone().with_hubs(&checkpoint.hubs)?;
        self.player = Player::from_snapshot(setting, &checkpoint.player)?;
        self.account = checkpoint.account;
        if let Some((open, totals)) = checkpoint.open {
            self.open = Some(open);
            self.totals.iter_mut().zip(totals).for_each(|(total, saved)| *total = saved);
        }
        Ok(())
    }
}
