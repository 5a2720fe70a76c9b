//! The file of a saved learner.

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::live::Position;
use super::player::State;
use super::version_1;
use crate::decisions::{DecisionSet, Scratch};
use crate::game::changes::{SavedChanges, SavedRound};
use crate::saved::{self, Format, SavedError, SavedState};
use crate::{ActionSpace, Learner, Live, Player, Random, Setting, catalogue};

const FORMAT: Format = Format::new(*b"SDLGLIVE", 2);

#[derive(Serialize, Deserialize)]
struct LiveFile {
    setting: SavedSetting,
    position: Position,
    player: State,
    round: SavedRound,
    learner: SavedState,
}

/// A setting, with a fingerprint in place of its decision set.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedSetting {
    pub(crate) graph: Graph,
    /// Kept because a later release may find another cover.
    pub(crate) hubs: Option<Vec<usize>>,
    pub(crate) decisions: Option<Vec<usize>>,
    pub(crate) horizon: Option<u64>,
    pub(crate) switching_cost: f64,
    pub(crate) memory: u64,
    pub(crate) changes: SavedChanges,
}

impl SavedSetting {
    fn of(setting: &Setting) -> Self {
        Self {
            graph: setting.space().graph().clone(),
            hubs: setting.space().known_hubs().map(<[usize]>::to_vec),
            decisions: setting.space().decisions().map(fingerprint),
            horizon: setting.horizon().ok(),
            switching_cost: setting.switching_cost(),
            memory: setting.memory(),
            changes: setting.space().saved_changes(),
        }
    }

    fn restore(self, decisions: Option<Arc<dyn DecisionSet>>) -> Result<Setting, SavedError> {
        let space = decisions.map_or(Ok(ActionSpace::from(&self.graph)), ActionSpace::semi_bandit)?;
        if space.decisions().map(fingerprint) != self.decisions || *space.graph() != self.graph {
            return Err(SavedError::OtherDecisionSet);
        }
        let space = space.with_saved_changes(self.changes)?;
        let mut setting = Setting::new(space).with_switching_cost(self.switching_cost)?.with_memory(self.memory)?;
        if let Some(hubs) = &self.hubs {
            setting = setting.with_hubs(hubs)?;
        }
        if let Some(horizon) = self.horizon {
            setting = setting.with_horizon(horizon)?;
        }
        Ok(setting)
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
        FORMAT.seal(&LiveFile {
            setting: SavedSetting::of(self.setting()),
            position: self.position.clone(),
            player: self.player.state.clone(),
            round: self.setting().space().saved_round(),
            learner: SavedState::of(self.learner())?,
        })
    }

    /// Continues from [`to_bytes`](Self::to_bytes), with the decision set if the game is the semi-bandit one.
    pub fn from_bytes(bytes: &[u8], decisions: Option<Arc<dyn DecisionSet>>) -> Result<Self, SavedError> {
        let (setting, position, round, (learner, state)) = if FORMAT.version_of(bytes)? == 1 {
            let (setting, position, kind, player) = version_1::live(bytes)?;
            (
                setting.restore(decisions)?,
                position,
                SavedRound::default(),
                named(kind.clone(), version_1::player(kind, player))?,
            )
        } else {
            let LiveFile { setting, position, player, round, learner } = FORMAT.open(bytes)?;
            let (setting, kind) = (setting.restore(decisions)?, learner.kind().to_owned());
            (setting, position, round, named(kind, learner.into_learner().map(|learner| (learner, player)))?)
        };
        Ok(Self::resume(Player::from_state(setting, learner, state, round)?, position)?)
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

/// The oracle's answers to some fixed costs with no ties, which tell one decision set from another.
fn fingerprint(decisions: &dyn DecisionSet) -> Vec<usize> {
    let (mut random, mut scratch, mut decision) = (Random::new(0), Scratch::default(), Vec::new());
    let mut answers = vec![decisions.max_size()];
    for _ in 0..8 {
        let costs: Vec<f64> = (0..decisions.action_count()).map(|_| random.uniform() - 0.5).collect();
        decisions.minimise(&costs, &mut decision, &mut scratch);
        answers.extend(&decision);
    }
    answers
}
