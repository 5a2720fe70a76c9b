//! Starts a learner's game, in batches if they are asked for.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sidelong_adversaries::Adversary;
use sidelong_algorithms::{Batch, Batched, Learner, Player, Setting};

use crate::BuildError;
use crate::game::{AnyGame, Changes, erased};

/// How one learner enters one run.
pub(crate) struct Entry {
    pub(crate) setting: Setting,
    pub(crate) batch: Option<Batch>,
    pub(crate) seed: u64,
    pub(crate) changes: Changes,
}

impl Entry {
    pub(super) fn start<L: Learner + Serialize + DeserializeOwned + 'static>(
        self,
        build: &dyn Fn(&Setting) -> Result<L, BuildError>,
        adversary: Box<dyn Adversary>,
    ) -> Result<Box<dyn AnyGame>, BuildError> {
        let Some(batch) = self.batch else {
            let learner = build(&self.setting)?;
            return self.seat(learner, adversary);
        };
        let batched = Batched::new(&self.setting, batch, build)?;
        self.seat(batched, adversary)
    }

    fn seat<L: Learner + Serialize + DeserializeOwned + 'static>(
        self,
        learner: L,
        adversary: Box<dyn Adversary>,
    ) -> Result<Box<dyn AnyGame>, BuildError> {
        Ok(erased(Player::new(self.setting, self.seed, |_| Ok(learner))?, adversary, self.changes)?)
    }
}
