//! The part of an [`ActionSpace`] that belongs to one round: its graph, or its available actions.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use sidelong_graphs::{Graph, StarCover};

use crate::decisions::{DecisionSet, Offer, Scratch};
use crate::error::{ensure, within};
use crate::{ActionSpace, Feature, LearnerError, PlayError, Stretch, Watch};

/// What changes in a game that has a [`Feature`].
#[derive(Clone, Default)]
pub(crate) enum Changes {
    /// Some actions are blind, and always the same ones.
    #[default]
    Nothing,
    Graphs(GraphRules, RoundGraph),
    /// Whether rounds are independent; the last actions offered; and whether they are this round's.
    Availability {
        independent: bool,
        offer: Offer,
        is_current: bool,
    },
}

/// What a learner is told of graphs that change, before the first round.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct GraphRules {
    informed: bool,
    pub(crate) independence: usize,
    is_proved: bool,
}

#[derive(Clone, Default)]
pub(crate) struct RoundGraph {
    graph: Option<Graph>,
    cover: OnceLock<StarCover>,
    /// Whether it is being kept from a learner that is about to play.
    hidden: bool,
    /// The rounds of the watched stretch that have not been learnt from.
    left: u64,
}

/// What changes in a game, as a saved learner's file has it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) enum SavedChanges {
    #[default]
    Nothing,
    Graphs(GraphRules),
    Availability {
        independent: bool,
    },
}

/// What has been given for the round that a player was saved in.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedRound {
    graph: Option<Graph>,
    left: u64,
    available: Option<Vec<usize>>,
}

impl ActionSpace {
    /// The game in which each round has a graph of its own, which [`Live::show_graph`](crate::Live::show_graph) takes.
    /// An `informed` learner may see it before it plays, and any other only afterwards.
    ///
    /// This space's graph names the actions, and is meant to have every arc that a round may have.
    pub fn with_changing_graphs(self, informed: bool) -> Result<Self, LearnerError> {
        let refuse = |reason: &str| Err(LearnerError::Unfit(reason.into()));
        if self.decisions.is_some() {
            return refuse("the semi-bandit game has no graph to change");
        }
        if self.graph().has_blind() {
            return refuse("a graph that changes cannot have blind actions");
        }
        let rules = GraphRules { informed, independence: self.action_count(), is_proved: true };
        Ok(self.with_changes(Changes::Graphs(rules, RoundGraph::default())))
    }

    /// Where graphs change, takes the mean of their α for learners to be tuned by, in place of K. They claim a bound
    /// only if it `is_proved` to be no less than the true mean.
    pub fn with_independence(mut self, independence: usize, is_proved: bool) -> Result<Self, LearnerError> {
        within("the independence number", independence as f64, 1.0..=self.action_count() as f64)?;
        let Some(Changes::Graphs(rules, _)) = self.changes.as_deref_mut() else {
            return Err(LearnerError::Unfit("a fixed graph has its own independence number".into()));
        };
        *rules = GraphRules { independence, is_proved, ..*rules };
        Ok(self)
    }

    /// The semi-bandit game in which only some actions can be played in each round, which
    /// [`Live::offer`](crate::Live::offer) takes. A bound is claimed only if every round's are drawn from one
    /// distribution, `independent` of the other rounds'.
    pub fn with_availability(self, independent: bool) -> Result<Self, LearnerError> {
        let reason = "availability needs a decision set: for one action a round, take the top 1 of the d actions";
        let offer = Offer::new(self.decisions.clone().ok_or_else(|| LearnerError::Unfit(reason.into()))?);
        Ok(self.with_changes(Changes::Availability { independent, offer, is_current: false }))
    }

    fn with_changes(mut self, changes: Changes) -> Self {
        self.changes = Some(Box::new(changes));
        self
    }

    /// What this game has beyond a fixed graph or decision set. No game has two such features.
    #[inline]
    pub fn feature(&self) -> Option<Feature> {
        self.changes.as_deref().map(|changes| match changes {
            Changes::Nothing => Feature::BlindActions,
            Changes::Graphs(GraphRules { informed: true, .. }, _) => Feature::InformedGraphs,
            Changes::Graphs(..) => Feature::UninformedGraphs,
            Changes::Availability { .. } => Feature::Availability,
        })
    }

    /// This round's graph: in [`learn`](crate::Learner::learn), and in the `act` of an informed learner that
    /// [looks ahead](crate::Learner::looks_ahead). At other times, and if it never changes, it is
    /// [`graph`](Self::graph).
    #[inline]
    pub fn round_graph(&self) -> &Graph {
        self.shown().map_or(self.graph(), |(graph, _)| graph)
    }

    /// A cover of [`round_graph`](Self::round_graph). That of a single round is the greedy one.
    #[inline]
    pub fn round_cover(&self) -> &StarCover {
        match self.shown() {
            Some((graph, cover)) => cover.get_or_init(|| StarCover::greedy(graph)),
            None => self.cover(),
        }
    }

    /// The decisions that can be played in this round, S_t, of which there is at least one. Between rounds, and if
    /// they never change, it is [`decisions`](Self::decisions).
    #[inline]
    pub fn round_decisions(&self) -> Option<&dyn DecisionSet> {
        self.offered().map_or(self.decisions(), |offer| Some(offer))
    }

    /// [`round_decisions`](Self::round_decisions), for a learner whose constructor and `validate` require decisions.
    #[inline]
    pub(crate) fn accepted_decisions(&self) -> &dyn DecisionSet {
        self.round_decisions().expect("the constructor and `validate` refuse the graph game")
    }

    /// Whether an action can be played in this round.
    #[inline]
    pub fn is_available(&self, action: usize) -> bool {
        self.offered().is_none_or(|offer| offer.available()[action])
    }

    /// Whether the game is as the bounds assume: α is not merely estimated, and availability is independent.
    pub(crate) fn allows_bounds(&self) -> bool {
        match self.changes.as_deref() {
            Some(Changes::Graphs(rules, _)) => rules.is_proved,
            Some(Changes::Availability { independent, .. }) => *independent,
            _ => true,
        }
    }

    /// Whether the game has no [feature](Self::feature).
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.changes.is_none()
    }

    #[inline]
    pub(crate) fn graphs_change(&self) -> bool {
        self.graph_rules().is_some()
    }

    /// Whether [`round_graph`](Self::round_graph) is one round's own.
    #[inline]
    pub(crate) fn knows_round_graph(&self) -> bool {
        self.shown().is_some()
    }

    #[inline]
    pub(crate) fn graph_rules(&self) -> Option<&GraphRules> {
        if let Some(Changes::Graphs(rules, _)) = self.changes.as_deref() { Some(rules) } else { None }
    }

    /// Where graphs change, the rounds of the watched stretch that have not been learnt from.
    pub(crate) fn rounds_left(&self) -> Option<u64> {
        if let Some(Changes::Graphs(_, round)) = self.changes.as_deref() { Some(round.left) } else { None }
    }

    #[inline]
    fn shown(&self) -> Option<(&Graph, &OnceLock<StarCover>)> {
        match self.changes.as_deref()? {
            Changes::Graphs(_, RoundGraph { graph: Some(graph), cover, hidden: false, .. }) => Some((graph, cover)),
            _ => None,
        }
    }

    #[inline]
    fn offered(&self) -> Option<&Offer> {
        match self.changes.as_deref()? {
            Changes::Availability { offer, is_current: true, .. } => Some(offer),
            _ => None,
        }
    }

    pub(crate) fn show_graph(&mut self, graph: Graph) -> Result<(), PlayError> {
        let (given, needed) = (graph.vertex_count(), self.action_count());
        match self.changes.as_deref_mut() {
            Some(Changes::Graphs(..)) if given != needed => Err(PlayError::GraphSize { given, needed }),
            Some(Changes::Graphs(..)) if graph.has_blind() => {
                Err(PlayError::Unwanted("a round's graph has blind actions"))
            }
            Some(Changes::Graphs(_, round)) => {
                *round = RoundGraph { graph: Some(graph), left: round.left, ..RoundGraph::default() };
                Ok(())
            }
            _ => Err(PlayError::Unwanted("a round's graph was given, but this game's graph does not change")),
        }
    }

    /// Takes this round's actions, and says whether they make any decision.
    pub(crate) fn offer(
        &mut self,
        actions: &mut dyn Iterator<Item = usize>,
        scratch: &mut Scratch,
    ) -> Result<bool, PlayError> {
        let Some(Changes::Availability { offer, is_current, .. }) = self.changes.as_deref_mut() else {
            return Err(PlayError::Unwanted("actions were offered, but in this game all are always available"));
        };
        *is_current = offer.replace(actions, scratch)?;
        Ok(*is_current)
    }

    /// Checks that the learner has what it is owed before it plays, and hides what it is not.
    pub(crate) fn before_move(&mut self, looks_ahead: bool) -> Result<(), PlayError> {
        match self.changes.as_deref_mut() {
            Some(Changes::Graphs(rules, round)) if rules.informed && looks_ahead => {
                round.graph.as_ref().map(drop).ok_or(PlayError::GraphDue)
            }
            Some(Changes::Graphs(_, round)) => {
                round.hidden = true;
                Ok(())
            }
            Some(Changes::Availability { is_current: false, .. }) => Err(PlayError::OfferDue),
            _ => Ok(()),
        }
    }

    /// Refuses a stretch that this game's feature rules out. `played` is not empty, and its actions exist.
    pub(crate) fn check_feature(&self, played: &[usize], rounds: u64, watch: Watch) -> Result<(), PlayError> {
        let refuse = |what| Err(PlayError::InvalidStretch(what));
        match self.changes.as_deref() {
            Some(Changes::Nothing) if matches!(watch, Watch::Own | Watch::Star) && self.graph().is_blind(played[0]) => {
                refuse("asked for the loss of the blind action that it played")
            }
            Some(Changes::Graphs(..)) if watch == Watch::Star => {
                refuse("asked for a star's losses where graphs change")
            }
            Some(Changes::Availability { .. }) if rounds > 1 => {
                refuse("asked for more than one round where the available actions change")
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn after_move(&mut self, stretch: Stretch) {
        if let Some(Changes::Graphs(_, round)) = self.changes.as_deref_mut() {
            (round.hidden, round.left) = (false, if stretch.watch() == Watch::Nothing { 0 } else { stretch.rounds() });
        }
    }

    /// Forgets what was given for a round that is over.
    pub(crate) fn end_round(&mut self) {
        match self.changes.as_deref_mut() {
            Some(Changes::Graphs(_, round)) => {
                *round = RoundGraph { left: round.left.saturating_sub(1), ..RoundGraph::default() };
            }
            Some(Changes::Availability { is_current, .. }) => *is_current = false,
            _ => {}
        }
    }

    pub(crate) fn saved_changes(&self) -> SavedChanges {
        match self.changes.as_deref() {
            Some(&Changes::Graphs(rules, _)) => SavedChanges::Graphs(rules),
            Some(&Changes::Availability { independent, .. }) => SavedChanges::Availability { independent },
            _ => SavedChanges::Nothing,
        }
    }

    pub(crate) fn with_saved_changes(self, changes: SavedChanges) -> Result<Self, LearnerError> {
        match changes {
            SavedChanges::Nothing => Ok(self),
            SavedChanges::Graphs(GraphRules { informed, independence, is_proved }) => {
                self.with_changing_graphs(informed)?.with_independence(independence, is_proved)
            }
            SavedChanges::Availability { independent } => self.with_availability(independent),
        }
    }

    pub(crate) fn saved_round(&self) -> SavedRound {
        let available = |_| (0..self.action_count()).filter(|&action| self.is_available(action)).collect();
        SavedRound {
            graph: self.shown().map(|(graph, _)| graph.clone()),
            left: self.rounds_left().unwrap_or(0),
            available: self.offered().map(available),
        }
    }

    /// Puts back a saved round, in place of anything that a setting taken from another player holds.
    pub(crate) fn restore_round(
        &mut self,
        SavedRound { graph, left, available }: SavedRound,
    ) -> Result<(), LearnerError> {
        self.end_round();
        if let Some(Changes::Graphs(_, round)) = self.changes.as_deref_mut() {
            round.left = left;
        }
        ensure(graph.is_none_or(|graph| self.show_graph(graph).is_ok()), "the round's graph")?;
        let is_playable =
            |actions: Vec<usize>| self.offer(&mut actions.into_iter(), &mut Scratch::default()) == Ok(true);
        ensure(available.is_none_or(is_playable), "the round's available actions")
    }
}
