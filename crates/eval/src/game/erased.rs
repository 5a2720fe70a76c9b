//! A game whose learner's type has been forgotten.
//!
//! The type is erased around the whole loop, not around each call, so the loop is compiled for each learner.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::saved::SavedError;
use sidelong_algorithms::{Learner, Player};

use super::{Account, Game, GameError, Run};

pub(crate) trait AnyGame {
    /// Plays up to `stretches` more stretches, and says whether the game is over.
    fn advance(&mut self, stretches: u64) -> Result<bool, GameError>;
    fn round(&self) -> u64;
    fn outcome(&self) -> Run;
    fn checkpoint(&self) -> Result<Checkpoint, SavedError>;
    fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), SavedError>;
}

/// All that changes in a game. An adversary is a pure function, and has nothing to save.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// Kept because a later release may find another cover.
    hubs: Vec<usize>,
    account: Account,
    player: Vec<u8>,
}

type BoxedGame<L> = Game<L, dyn Adversary, Box<dyn Adversary>>;

/// The game before its first round.
pub(crate) fn erased<L: Learner + Serialize + DeserializeOwned + 'static>(
    player: Player<L>,
    adversary: Box<dyn Adversary>,
) -> Result<Box<dyn AnyGame>, GameError> {
    Ok(Box::new(BoxedGame::new(player, adversary)?))
}

impl<L: Learner + Serialize + DeserializeOwned> AnyGame for BoxedGame<L> {
    fn advance(&mut self, stretches: u64) -> Result<bool, GameError> {
        Game::advance(self, stretches)
    }

    fn round(&self) -> u64 {
        self.account.round()
    }

    fn outcome(&self) -> Run {
        Game::outcome(self)
    }

    fn checkpoint(&self) -> Result<Checkpoint, SavedError> {
        let hubs = self.player.setting().space().cover().hubs().to_vec();
        Ok(Checkpoint { hubs, account: self.account.clone(), player: self.player.snapshot()? })
    }

    fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), SavedError> {
        if !checkpoint.account.can_replace(&self.account) {
            return Err(SavedError::Malformed("its account is for another game".into()));
        }
        let setting = self.player.setting().clone().with_hubs(&checkpoint.hubs)?;
        self.player = Player::from_snapshot(setting, &checkpoint.player)?;
        self.account = checkpoint.account;
        Ok(())
    }
}
