//! The file of a saved learner.

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stored::{Added, Position, SavedRound, SavedSetting, State};
use super::{Live, Player, version_1};
use crate::decisions::DecisionSet;
use crate::saved::{self, Format, SavedError, SavedState};
use crate::{Contexts, Cost, Learner, catalogue};

const FORMAT: Format = Format::new(*b"SDLGLIVE", 3);

/// The whole of version 2, and the start of version 3.
#[derive(Serialize, Deserialize)]
struct LiveFile {
    setting: SavedSetting,
    position: Position,
    player: State,
    round: SavedRound,
    learner: SavedState,
}

/// The rest of version 3.
#[derive(Default, Serialize, Deserialize)]
struct Rest {
    added: Added,
    contexts: Contexts,
    /// The cost, if it is not one number.
    pairs: Option<Cost>,
    annex: Vec<u8>,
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
        let ((round, added), cost) = (self.player.saved_round(), self.setting().cost());
        let file = LiveFile {
            setting: SavedSetting::of(self.setting()),
            position: self.position.clone(),
            player: self.player.state.clone(),
            round,
            learner: SavedState::of(self.learner())?,
        };
        let pairs = (!cost.is_constant()).then(|| cost.clone());
        FORMAT.seal(&(file, Rest { added, contexts: self.contexts.clone(), pairs, annex: annex.into() }))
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
        let version = FORMAT.version_of(bytes)?;
        if version == 1 {
            let (setting, position, kind, player) = version_1::live(bytes)?;
            let setting = setting.restore(None, decisions)?;
            let (learner, state) = named(kind.clone(), version_1::player(kind, player))?;
            let player = Player::from_state(setting, learner, state, Default::default())?;
            return Ok((Self::resume(player, position, Contexts::default())?, Vec::new()));
        }
        let (LiveFile { setting, position, player, round, learner }, Rest { added, contexts, pairs, annex }) =
            match version {
                2 => (FORMAT.at_version(2).open(bytes)?, Rest::default()),
                _ => FORMAT.open(bytes)?,
            };
        let (setting, kind) = (setting.restore(pairs, decisions)?, learner.kind().to_owned());
        let (learner, state) = named(kind, learner.into_learner().map(|learner| (learner, player)))?;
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
