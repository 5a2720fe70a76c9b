//! Drives a learner a stretch at a time, and holds both sides to the rules.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::decisions::{self, Scratch};
use crate::error::ensure;
use crate::saved::{Format, SavedError, SavedState, version_1};
use crate::{ActionSpace, Feedback, Learner, LearnerError, PlayError, Random, Setting, Stretch, Watch};

/// Version 1 had no header.
const SNAPSHOT: Format = Format::new(*b"SDLGPLAY", 2);

/// How far rounding may carry a total of losses past its number of rounds.
const ROUNDING: f64 = 1.0 + 1e-9;

/// A learner with its setting and its generator, played in stretches.
///
/// This is the interface for simulators, which can total losses over many rounds at once. It does not count rounds:
/// the caller stops at the horizon. [`Live`](crate::Live) is the same thing a round at a time.
#[derive(Debug, Clone)]
pub struct Player<L> {
    setting: Setting,
    learner: L,
    pub(super) state: State,
    scratch: Scratch,
}

/// All that a player holds but its setting and its learner.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) random: Random,
    /// The action or decision of the last stretch, and nothing before the first.
    pub(crate) played: Vec<usize>,
    pub(crate) switched: bool,
    /// The last stretch's length.
    pub(crate) rounds: u64,
    /// What the last stretch watches, until its losses arrive.
    pub(crate) due: Watch,
}

impl<L: Learner> Player<L> {
    /// Builds a learner for `setting`, and seeds its generator.
    pub fn new(
        setting: Setting,
        seed: u64,
        build: impl FnOnce(&Setting) -> Result<L, LearnerError>,
    ) -> Result<Self, LearnerError> {
        let learner = build(&setting)?;
        let random = Random::new(seed);
        let state = State { random, played: Vec::new(), switched: false, rounds: 0, due: Watch::Nothing };
        Self::from_state(setting, learner, state)
    }

    pub(super) fn from_state(setting: Setting, learner: L, state: State) -> Result<Self, LearnerError> {
        let space = setting.space();
        learner.validate(space)?;
        let fresh = state.played.is_empty() && state.due == Watch::Nothing;
        ensure(fresh || check_move(space, &state.played, state.rounds, state.due).is_ok(), "the current stretch")?;
        let is_member = |set| decisions::contains(set, &state.played);
        ensure(fresh || space.decisions().is_none_or(is_member), "the current decision")?;
        Ok(Self { setting, learner, state, scratch: Scratch::default() })
    }

    /// Asks the learner for its next stretch. Unless that watches nothing, [`learn`](Self::learn) must follow.
    #[inline]
    pub fn act(&mut self) -> Result<Stretch, PlayError> {
        let (space, state) = (self.setting.space(), &mut self.state);
        if state.due != Watch::Nothing {
            return Err(PlayError::ReportDue);
        }
        let stretch = self.learner.try_act(space, &mut state.random).map_err(PlayError::Failed)?;
        match (stretch.action(), space.decisions()) {
            (Some(action), None) => {
                check_move(space, &[action], stretch.rounds(), stretch.watch())?;
                state.switched = state.played.first() != Some(&action);
                match state.played.first_mut() {
                    Some(played) => *played = action,
                    None => state.played.push(action),
                }
            }
            (None, Some(set)) => {
                let decision = self.learner.decision();
                check_move(space, decision, stretch.rounds(), stretch.watch())?;
                let switched = state.played != decision;
                if switched && !set.contains(decision, &mut self.scratch) {
                    return Err(PlayError::InvalidStretch("played a decision that is not in the decision set"));
                }
                state.switched = switched;
                decision.clone_into(&mut state.played);
            }
            (Some(_), Some(_)) => return Err(PlayError::InvalidStretch("played one action in the semi-bandit game")),
            (None, None) => return Err(PlayError::InvalidStretch("played a decision in the graph game")),
        }
        (state.rounds, state.due) = (stretch.rounds(), stretch.watch());
        Ok(stretch)
    }

    /// Gives the learner what the whole of its last stretch showed: the player's own total loss, the number of settled
    /// rounds, and the total over those rounds for each action in [`watched`](Self::watched).
    #[inline]
    pub fn learn(&mut self, own_loss: f64, settled: u64, losses: &[f64]) -> Result<(), PlayError> {
        let State { played, rounds, due, .. } = &self.state;
        if *due == Watch::Nothing {
            return Err(PlayError::NothingDue);
        }
        check_totals(played, *rounds, own_loss, settled, self.watched(), losses)?;
        self.teach(own_loss, settled, losses)
    }

    /// [`learn`](Self::learn), for losses that are due and have been checked. If the learner fails, they are no longer
    /// due.
    #[inline(always)]
    pub(super) fn teach(&mut self, own_loss: f64, settled: u64, losses: &[f64]) -> Result<(), PlayError> {
        let (space, State { random, played, rounds, due, .. }) = (self.setting.space(), &mut self.state);
        let (action, rounds, watched) = (played[0], *rounds, watched(space, played, *due));
        *due = Watch::Nothing;
        let feedback = Feedback { action, rounds, own_loss, settled, watched, losses };
        self.learner.try_learn(&feedback, space, random).map_err(PlayError::Failed)
    }

    /// The action of the last stretch, or the actions of its decision.
    #[inline]
    pub fn played(&self) -> &[usize] {
        &self.state.played
    }

    /// Whether the last stretch began with a switch. The first one does.
    #[inline]
    pub fn switched(&self) -> bool {
        self.state.switched
    }

    /// The actions whose losses are due.
    #[inline(always)]
    pub fn watched(&self) -> &[usize] {
        watched(self.setting.space(), &self.state.played, self.state.due)
    }

    /// The learner.
    pub fn learner(&self) -> &L {
        &self.learner
    }

    /// The setting.
    #[inline]
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// The last stretch's length.
    #[inline]
    pub(super) fn rounds(&self) -> u64 {
        self.state.rounds
    }
}

impl<L: Learner + Serialize + DeserializeOwned> Player<L> {
    /// Everything but the setting, as bytes for a caller's own [`Format`].
    pub fn snapshot(&self) -> Result<Vec<u8>, SavedError> {
        SNAPSHOT.seal(&(SavedState::of(&self.learner)?, &self.state))
    }

    /// Continues from a [`snapshot`](Self::snapshot) that this release or an earlier one took in the same setting.
    pub fn from_snapshot(setting: Setting, snapshot: &[u8]) -> Result<Self, SavedError> {
        let (learner, state) = match SNAPSHOT.open::<(SavedState, State)>(snapshot) {
            Err(SavedError::OtherFormat) => version_1::player(String::new(), snapshot.to_vec())?,
            opened => opened.and_then(|(learner, state)| Ok((learner.into_learner()?, state)))?,
        };
        Ok(Self::from_state(setting, learner, state)?)
    }
}

#[inline(always)]
fn watched<'a>(space: &'a ActionSpace, played: &'a [usize], watch: Watch) -> &'a [usize] {
    match watch {
        Watch::Nothing => &[],
        Watch::Own => played,
        Watch::Shown | Watch::Star => neighbours(space, played[0], watch),
    }
}

fn neighbours(space: &ActionSpace, action: usize, watch: Watch) -> &[usize] {
    if watch == Watch::Star { space.cover().star(space.cover().star_of(action)) } else { space.graph().shows(action) }
}

#[inline(always)]
fn check_move(space: &ActionSpace, played: &[usize], rounds: u64, watch: Watch) -> Result<(), PlayError> {
    let refuse = |what| Err(PlayError::InvalidStretch(what));
    let decisions = space.decisions();
    match played.last() {
        _ if rounds == 0 => refuse("asked for a stretch of no rounds"),
        None => refuse("played an empty decision"),
        Some(&last) if last >= space.action_count() => refuse("played an action that does not exist"),
        _ if !played.is_sorted_by(|one, next| one < next) => refuse("did not list its decision in rising order"),
        _ if played.len() > 1 && played.len() > decisions.map_or(1, |set| set.max_size()) => {
            refuse("played too many actions at once")
        }
        _ if matches!(watch, Watch::Shown | Watch::Star) && decisions.is_some() => {
            refuse("asked for other actions' losses in the semi-bandit game")
        }
        Some(&action) if watch == Watch::Star && !space.cover().is_hub(action) => {
            refuse("asked for a star's losses from an action that is not a hub")
        }
        _ => Ok(()),
    }
}

/// Checks what a whole stretch is said to have shown. `played` is not empty.
#[inline(always)]
pub(super) fn check_totals(
    played: &[usize],
    rounds: u64,
    own_loss: f64,
    settled: u64,
    watched: &[usize],
    losses: &[f64],
) -> Result<(), PlayError> {
    if settled > rounds {
        return Err(PlayError::SettledCount { settled, rounds });
    }
    check_losses(watched, losses, settled, settled as f64 * ROUNDING)?;
    check_losses(&played[..1], &[own_loss], rounds, rounds as f64 * played.len() as f64 * ROUNDING)
}

/// Checks that there is one loss for each action, from 0 to `most`. `rounds` is for the message.
#[inline(always)]
pub(super) fn check_losses(actions: &[usize], losses: &[f64], rounds: u64, most: f64) -> Result<(), PlayError> {
    if losses.len() != actions.len() {
        return Err(PlayError::LossCount { given: losses.len(), needed: actions.len() });
    }
    let allowed = |loss: f64| (loss >= 0.0) & (loss <= most);
    // The pass that every call makes has no exit, so that it vectorises.
    if losses.iter().fold(true, |all, &loss| all & allowed(loss)) {
        return Ok(());
    }
    let culprit = actions.iter().zip(losses).find(|&(_, &loss)| !allowed(loss));
    culprit.map_or(Ok(()), |(&action, &loss)| Err(PlayError::Loss { action, loss, rounds }))
}
