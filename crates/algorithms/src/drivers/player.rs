//! Drives a learner a stretch at a time, and holds both sides to the rules.

use sidelong_graphs::Graph;

use super::stored::{Added, SavedRound, State};
use crate::decisions::{self, Scratch};
use crate::error::ensure;
use crate::game::check_totals;
use crate::{ActionSpace, Feedback, Learner, LearnerError, MAX_CONTEXTS, PlayError, Random, Setting, Stretch, Watch};

/// A learner with its setting and its generator, played in stretches.
///
/// This is the interface for simulators, which can total losses over many rounds at once. It does not count rounds:
/// the caller stops at the horizon. [`Live`](crate::Live) is the same thing a round at a time.
///
/// Where graphs change, [`show_graph`](Self::show_graph) whenever it [needs one](Self::needs_graph), and
/// [`learn`](Self::learn) from each round of a watched stretch in turn. Where the available actions change,
/// [`offer`](Self::offer) them before each stretch. Where rounds have a context, [`set_context`](Self::set_context)
/// before each stretch, and [`cut`](Self::cut) a stretch where it changes, if the learner
/// [follows](crate::Feature::Contexts) it.
#[derive(Debug, Clone)]
pub struct Player<L> {
    setting: Setting,
    learner: L,
    pub(super) state: State,
    paid_by_pair: f64,
    scratch: Scratch,
}

impl<L: Learner> Player<L> {
    /// Builds a learner for `setting`, and seeds its generator.
    pub fn new(
        setting: Setting,
        seed: u64,
        build: impl FnOnce(&Setting) -> Result<L, LearnerError>,
    ) -> Result<Self, LearnerError> {
        setting.space().require_observable()?;
        let learner = build(&setting)?;
        let random = Random::new(seed);
        let state = State { random, played: Vec::new(), switched: false, rounds: 0, due: Watch::Nothing };
        Self::from_state(setting, learner, state, Default::default())
    }

    pub(super) fn from_state(
        mut setting: Setting,
        learner: L,
        state: State,
        (round, added): (SavedRound, Added),
    ) -> Result<Self, LearnerError> {
        round.restore(&added, &mut setting.space)?;
        let space = setting.space();
        space.require_observable()?;
        space.require_support(&learner)?;
        learner.validate(space)?;
        let fresh = state.played.is_empty() && state.due == Watch::Nothing;
        ensure(fresh || check_move(space, &state.played, state.rounds, state.due).is_ok(), "the current stretch")?;
        let is_member = |set| decisions::contains(set, &state.played);
        ensure(fresh || space.decisions().is_none_or(is_member), "the current decision")?;
        let is_due = state.due != Watch::Nothing;
        ensure(
            space.parts.rounds_left().is_none_or(|left| left <= state.rounds && (left > 0) == is_due),
            "the rounds left",
        )?;
        Ok(Self { setting, learner, state, paid_by_pair: added.paid_by_pair, scratch: Scratch::default() })
    }

    /// Says that this action is being played already, so that a first stretch at it is no switch. Call it before the
    /// first [`act`](Self::act), in the graph game. The learner is not told.
    pub fn start_at(&mut self, action: usize) -> Result<(), PlayError> {
        if !self.state.played.is_empty() || self.setting.space().decisions().is_some() {
            return Err(PlayError::Unwanted("only a graph game that has not begun can be given an action to start at"));
        }
        check_move(self.setting.space(), &[action], 1, Watch::Nothing)?;
        (self.state.played, self.state.rounds) = (vec![action], 1);
        Ok(())
    }

    /// Whether the next call, of [`act`](Self::act) or of [`learn`](Self::learn), waits for this round's graph.
    pub fn needs_graph(&self) -> bool {
        let space = self.setting.space();
        let is_read = match self.state.due {
            Watch::Nothing => {
                space.parts.graphs.as_ref().is_some_and(|it| it.rules.informed) && self.learner.looks_ahead()
            }
            due => due == Watch::Shown && space.graphs_change(),
        };
        is_read && !space.round().has_own_graph()
    }

    /// Gives this round's graph, where graphs change. An uninformed learner does not see it until it has played.
    pub fn show_graph(&mut self, graph: Graph) -> Result<(), PlayError> {
        if self.is_due() && self.setting.space().round().has_own_graph() {
            return Err(PlayError::Unwanted("this round is being played on the graph that was shown already"));
        }
        self.replace_graph(graph)
    }

    pub(super) fn replace_graph(&mut self, graph: Graph) -> Result<(), PlayError> {
        let space = &mut self.setting.space;
        space.parts.show_graph(graph, space.action_count())
    }

    /// Gives the actions that are available in this round, where they change, and says whether they make any decision.
    /// If they do not, the round is over, and has cost nothing.
    pub fn offer(&mut self, available: impl IntoIterator<Item = usize>) -> Result<bool, PlayError> {
        if self.is_due() {
            return Err(PlayError::ReportDue);
        }
        self.setting.space.parts.offer(&mut available.into_iter(), &mut self.scratch)
    }

    /// Gives the context of the stretches that follow, as its number from a [`Contexts`](crate::Contexts).
    #[inline]
    pub fn set_context(&mut self, context: Option<usize>) -> Result<(), PlayError> {
        if self.is_due() {
            return Err(PlayError::ReportDue);
        }
        if context.is_some_and(|context| context >= MAX_CONTEXTS) {
            return Err(PlayError::TooManyContexts { limit: MAX_CONTEXTS });
        }
        self.setting.space.parts.context = context;
        Ok(())
    }

    /// Ends the last stretch after its first `rounds`, or after one if that is 0. Only those are then learnt from, and
    /// the next [`act`](Self::act) is told how many were [not played](crate::Round::unplayed).
    pub fn cut(&mut self, rounds: u64) {
        let (parts, unplayed) = (&mut self.setting.space.parts, self.state.rounds.saturating_sub(rounds.max(1)));
        self.state.rounds -= unplayed;
        parts.cut(unplayed);
        if parts.rounds_left() == Some(0) {
            self.state.due = Watch::Nothing;
        }
    }

    /// Asks the learner for its next stretch. Unless that watches nothing, [`learn`](Self::learn) must follow.
    #[inline]
    pub fn act(&mut self) -> Result<Stretch, PlayError> {
        let stretch = self.start()?;
        if !self.is_due() {
            self.end_round();
        }
        Ok(stretch)
    }

    /// [`act`](Self::act), which leaves the round open even if it is not watched.
    #[inline]
    pub(super) fn start(&mut self) -> Result<Stretch, PlayError> {
        if self.is_due() {
            return Err(PlayError::ReportDue);
        }
        if !self.setting.space().is_plain() {
            self.setting.space.parts.before_move(self.learner.looks_ahead())?;
        }
        let (space, state) = (self.setting.space(), &mut self.state);
        let stretch = self.learner.try_act(space, &mut state.random).map_err(PlayError::Failed)?;
        match (stretch.action(), space.decisions()) {
            (Some(action), None) => {
                check_move(space, &[action], stretch.rounds(), stretch.watch())?;
                state.switched = state.played.first() != Some(&action);
                if !space.cost().is_constant() {
                    self.paid_by_pair += space.cost().between_decisions(&state.played, &[action]);
                }
                match state.played.first_mut() {
                    Some(played) => *played = action,
                    None => state.played.push(action),
                }
            }
            (None, Some(set)) => {
                let decision = self.learner.decision();
                check_move(space, decision, stretch.rounds(), stretch.watch())?;
                if !space.is_plain() && !decision.iter().all(|&action| space.round().is_available(action)) {
                    return Err(PlayError::InvalidStretch("played an action that is not available"));
                }
                let switched = state.played != decision;
                if switched && !set.contains(decision, &mut self.scratch) {
                    return Err(PlayError::InvalidStretch("played a decision that is not in the decision set"));
                }
                state.switched = switched;
                if switched && !space.cost().is_constant() {
                    self.paid_by_pair += space.cost().between_decisions(&state.played, decision);
                }
                decision.clone_into(&mut state.played);
            }
            (Some(_), Some(_)) => return Err(PlayError::InvalidStretch("played one action in the semi-bandit game")),
            (None, None) => return Err(PlayError::InvalidStretch("played a decision in the graph game")),
        }
        (state.rounds, state.due) = (stretch.rounds(), stretch.watch());
        if !space.is_plain() {
            self.setting.space.parts.after_move(stretch);
        }
        self.setting.space.parts.unplayed = 0;
        Ok(stretch)
    }

    /// Gives the learner what the whole of its last stretch showed: the player's own total loss, the number of settled
    /// rounds, and the total over those rounds for each action in [`watched`](Self::watched). A blind action's own loss
    /// is not passed on, so any number will do.
    #[inline(always)]
    pub fn learn(&mut self, own_loss: f64, settled: u64, losses: &[f64]) -> Result<(), PlayError> {
        if !self.is_due() {
            return Err(PlayError::NothingDue);
        }
        if !self.setting.space().is_plain() && self.needs_graph() {
            return Err(PlayError::GraphDue);
        }
        let (rounds, own_loss, _) = self.lesson(own_loss);
        check_totals(self.played(), rounds, own_loss, settled, self.watched(), losses)?;
        self.teach(own_loss, settled, losses)
    }

    /// The rounds that the next losses are for, the own loss that is passed on, and whether the stretch ends there.
    #[inline(always)]
    fn lesson(&self, own_loss: f64) -> (u64, f64, bool) {
        let (space, State { played, rounds, .. }) = (self.setting.space(), &self.state);
        if space.is_plain() {
            return (*rounds, own_loss, true);
        }
        let own_loss = if space.graph().is_blind(played[0]) { 0.0 } else { own_loss };
        space.parts.rounds_left().map_or((*rounds, own_loss, true), |left| (1, own_loss, left == 1))
    }

    /// [`learn`](Self::learn), for losses that are due and have been checked. If the learner fails, they are no longer
    /// due.
    #[inline(always)]
    pub(super) fn teach(&mut self, own_loss: f64, settled: u64, losses: &[f64]) -> Result<(), PlayError> {
        let (rounds, own_loss, is_last) = self.lesson(own_loss);
        let (space, State { random, played, due, .. }) = (self.setting.space(), &mut self.state);
        let (action, watched) = (played[0], watched(space, played, *due));
        *due = if is_last { Watch::Nothing } else { *due };
        let feedback = Feedback { action, rounds, own_loss, settled, watched, losses, share: 1.0, is_last };
        let taught = self.learner.try_learn(&feedback, space, random);
        self.end_round();
        taught.map_err(PlayError::Failed)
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

    /// What all its moves have cost, where the [cost](crate::Cost) is not one number. Where it is, this stays 0, and the
    /// total is that number times the switches.
    #[inline]
    pub fn paid_by_pair(&self) -> f64 {
        self.paid_by_pair
    }

    /// The actions whose losses are due. While it [needs a graph](Self::needs_graph), none is known to be.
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

    /// Whether the last stretch is watched, and has not been learnt from. It may show no loss even so.
    #[inline(always)]
    pub(super) fn is_due(&self) -> bool {
        self.state.due != Watch::Nothing
    }

    #[inline(always)]
    pub(super) fn end_round(&mut self) {
        if !self.setting.space().is_plain() {
            self.setting.space.parts.end_round();
        }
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
    match watch {
        Watch::Star => space.cover().star(space.cover().star_of(action)),
        _ if space.is_plain() => space.graph().shows(action),
        _ if space.graphs_change() && !space.round().has_own_graph() => &[],
        _ => space.round().graph().shows(action),
    }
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
        _ if space.is_plain() => Ok(()),
        Some(&action) if matches!(watch, Watch::Own | Watch::Star) && space.graph().is_blind(action) => {
            refuse("asked for the loss of the blind action that it played")
        }
        _ if watch == Watch::Star && space.graphs_change() => refuse("asked for a star's losses where graphs change"),
        _ if rounds > 1 && space.availability_changes() => {
            refuse("asked for more than one round where the available actions change")
        }
        _ => Ok(()),
    }
}
