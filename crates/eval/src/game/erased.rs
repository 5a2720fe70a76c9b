//! A game whose learner's type has been forgotten.
//!
//! The type is erased around the whole loop, not around each call, so the loop is compiled for each learner.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::saved::SavedError;
use sidelong_algorithms::{Batch, Batched, Learner, Player, Setting};

use super::{Account, Changes, Game, GameError, Ledger, OpenStretch, Recording, Run, Stop};
use crate::BuildError;

pub(crate) trait AnyGame {
    /// Plays up to `stretches` more stretches.
    fn advance(&mut self, stretches: u64) -> Result<Stop, GameError>;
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

/// All of one run but its learner.
pub(crate) struct Entry {
    pub(crate) setting: Setting,
    pub(crate) batch: Option<Batch>,
    pub(crate) seed: u64,
    pub(crate) adversary: Box<dyn Adversary>,
    pub(crate) changes: Changes,
    pub(crate) recording: Recording,
    /// A backtest's, which also says which action is held before the first round.
    pub(crate) ledger: Option<Ledger>,
}

type Started = Result<Box<dyn AnyGame>, BuildError>;

impl Entry {
    /// The game before its first round, in batches if they are asked for.
    pub(crate) fn start<L>(self, build: &dyn Fn(&Setting) -> Result<L, BuildError>) -> Started
    where
        L: Learner + Serialize + DeserializeOwned + 'static,
    {
        match self.batch {
            Some(batch) => Batched::new(&self.setting, batch, build).and_then(|batched| self.seat(batched)),
            None => build(&self.setting).and_then(|learner| self.seat(learner)),
        }
    }

    fn seat(self, learner: impl Learner + Serialize + DeserializeOwned + 'static) -> Started {
        let player = Player::new(self.setting, self.seed, |_| Ok(learner))?;
        let mut game = Game::new(player, self.adversary, self.changes, self.recording)?;
        if let Some(current) = self.ledger.as_ref().and_then(|ledger| ledger.current) {
            game.player.start_at(current)?;
            game.account.history.push(current, game.player.setting().memory());
        }
        game.account.ledger = self.ledger.map(Box::new);
        Ok(Box::new(game))
    }
}

impl<L: Learner + Serialize + DeserializeOwned> AnyGame for Game<L, Box<dyn Adversary>> {
    fn advance(&mut self, stretches: u64) -> Result<Stop, GameError> {
        Game::advance(self, stretches)
    }

    fn round(&self) -> u64 {
        self.account.round
    }

    fn outcome(&self) -> Run {
        self.account.close(&self.player)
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
