//! The file of a saved learner and a player's snapshot, at each of their versions.
//!
//! In version 1 a learner's fields have no envelope, and the player's [`State`] follows them. Version 3 is version 2
//! with more at its end.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stored::{SavedChanges, SavedRound, SavedSetting, State};
use super::{Live, Player};
use crate::decisions::DecisionSet;
use crate::saved::{self, Format, SavedError, SavedState};
use crate::{Contexts, Learner, Setting, catalogue};

const LIVE: Format = Format::new(*b"SDLGLIVE", 3);

/// Version 1 had no header.
const SNAPSHOT: Format = Format::new(*b"SDLGPLAY", 3);

/// Opens version 3, or version 2, for which the `Rest` is the default.
fn open<Start: DeserializeOwned, Rest: DeserializeOwned + Default>(
    format: Format,
    bytes: &[u8],
) -> Result<(Start, Rest), SavedError> {
    match format.version_of(bytes)? {
        2 => Ok((format.at_version(2).open(bytes)?, Rest::default())),
        _ => format.open(bytes),
    }
}

impl<L: Learner + Serialize + DeserializeOwned> Player<L> {
    /// Everything but the setting, as bytes for a caller's own [`Format`].
    pub fn snapshot(&self) -> Result<Vec<u8>, SavedError> {
        let round = SavedRound::of(self.setting().space(), self.paid_by_pair());
        SNAPSHOT.seal(&(SavedState::of(self.learner())?, &self.state, round))
    }

    /// Continues from a [`snapshot`](Self::snapshot) that this release or an earlier one took in the same setting.
    pub fn from_snapshot(setting: Setting, snapshot: &[u8]) -> Result<Self, SavedError> {
        if let Err(SavedError::OtherFormat) = SNAPSHOT.version_of(snapshot) {
            let (learner, state) = SavedState::first(String::new(), snapshot.to_vec()).into_learner_and()?;
            return Ok(Self::from_state(setting, learner, state, Default::default())?);
        }
        let ((learner, state, round), added) = open(SNAPSHOT, snapshot)?;
        Ok(Self::from_state(setting, SavedState::into_learner(learner)?, state, (round, added))?)
    }
}

impl<L: Learner + Serialize + DeserializeOwned> Live<L> {
    /// Saves the learner with its setting, its generator and its place in the round, replacing the file atomically.
    ///
    /// ```
    /// # use sidelong_algorithms::{Live, SelfTuning, Setting};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("learner.bin");
    /// # let graph = sidelong_graphs::generate::stars(2, 3)?;
    /// let mut live = Live::new(Setting::new(&graph), 7, SelfTuning::new)?;
    /// live.save(&path)?;
    /// let mut later = Live::<SelfTuning>::load(&path)?;
    /// assert_eq!(later.act()?.action(), live.act()?.action());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SavedError> {
        saved::replace(path.as_ref(), &self.to_bytes()?)
    }

    /// Continues exactly where a [saved](Self::save) learner of the graph game stopped.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SavedError> {
        Self::from_bytes(&saved::read(path.as_ref())?, None)
    }

    /// Continues a saved learner of the semi-bandit game. A decision set is code, so it is given again. Its names,
    /// its sizes and a few of its oracle's answers are checked, which tells another set but may miss a small edit.
    pub fn load_semi_bandit(path: impl AsRef<Path>, decisions: Arc<dyn DecisionSet>) -> Result<Self, SavedError> {
        Self::from_bytes(&saved::read(path.as_ref())?, Some(decisions))
    }

    /// The bytes that [`save`](Self::save) writes, for storage other than a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SavedError> {
        self.to_bytes_with(&[])
    }

    /// [`to_bytes`](Self::to_bytes), with an annex of your own under the same checksum. Python keeps its names there.
    pub fn to_bytes_with(&self, annex: &[u8]) -> Result<Vec<u8>, SavedError> {
        let (Self { player, position, contexts, .. }, setting) = (self, self.setting());
        let (round, added) = SavedRound::of(setting.space(), player.paid_by_pair());
        let start = (SavedSetting::of(setting), position, &player.state, round, SavedState::of(self.learner())?);
        let pairs = Some(setting.cost()).filter(|cost| !cost.is_constant());
        LIVE.seal(&(start, (added, contexts, pairs, annex)))
    }

    /// Continues from [`to_bytes`](Self::to_bytes), with the decision set if the game is the semi-bandit one.
    pub fn from_bytes(bytes: &[u8], decisions: Option<Arc<dyn DecisionSet>>) -> Result<Self, SavedError> {
        Ok(Self::from_bytes_with_annex(bytes, decisions)?.0)
    }

    /// [`from_bytes`](Self::from_bytes), which also gives the annex. That is empty if there was none.
    pub fn from_bytes_with_annex(
        bytes: &[u8],
        decisions: Option<Arc<dyn DecisionSet>>,
    ) -> Result<(Self, Vec<u8>), SavedError> {
        if LIVE.version_of(bytes)? == 1 {
            let (kind, setting, position, player): (String, _, _, _) = LIVE.at_version(1).open(bytes)?;
            let setting = SavedSetting::restore(setting, SavedChanges::Nothing, None, decisions)?;
            let (learner, state) = named(kind.clone(), SavedState::first(kind, player).into_learner_and())?;
            let player = Player::from_state(setting, learner, state, Default::default())?;
            return Ok((Self::resume(player, position, Contexts::default())?, Vec::new()));
        }
        let ((setting, changes, position, state, round, learner), (added, contexts, pairs, annex)) = open(LIVE, bytes)?;
        let (setting, learner): (_, SavedState) = (SavedSetting::restore(setting, changes, pairs, decisions)?, learner);
        let (learner, state) = named(learner.kind.clone(), learner.into_learner().map(|learner| (learner, state)))?;
        Ok((Self::resume(Player::from_state(setting, learner, state, (round, added))?, position, contexts)?, annex))
    }
}

/// Refuses what was decoded as an `L`, or was not, if the file holds a learner of another type.
fn named<L: Learner>(kind: String, decoded: Result<(L, State), SavedError>) -> Result<(L, State), SavedError> {
    let is_other = match &decoded {
        Ok((learner, _)) => learner.name() != kind,
        Err(_) => catalogue::rules_out::<L>(&kind),
    };
    if is_other { Err(SavedError::OtherLearner(kind)) } else { decoded }
}
