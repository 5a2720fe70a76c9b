//! A setting, a round and a driver's place, as files hold them. The layouts never change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use crate::decisions::{DecisionSet, Scratch};
use crate::error::ensure;
use crate::game::GraphRules;
use crate::saved::SavedError;
use crate::{ActionSpace, Cost, LearnerError, MAX_CONTEXTS, Random, Setting, Watch};

/// Where a player has got to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) random: Random,
    /// The action or decision of the last stretch, and nothing before the first.
    pub(super) played: Vec<usize>,
    pub(super) switched: bool,
    /// The last stretch's length.
    pub(super) rounds: u64,
    /// What the last stretch watches, until its losses arrive.
    pub(super) due: Watch,
}

/// How far the current stretch has got, and what it has shown so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Position {
    /// Rounds reported, in all and since the learner last learnt.
    pub(super) round: u64,
    pub(super) elapsed: u64,
    /// Whether this round has been acted and not yet reported.
    pub(super) open: bool,
    /// Rounds of the stretch not yet reported.
    pub(super) remaining: u64,
    /// Rounds to go before play is settled.
    pub(super) unsettled: u64,
    pub(super) own_loss: f64,
    pub(super) settled: u64,
    /// Empty until a settled round of a watched stretch is reported.
    pub(super) totals: Vec<f64>,
}

/// Which part of a round changes in a game. A file of version 1 does not say, and nothing does.
#[derive(Serialize, Deserialize)]
pub(super) enum SavedChanges {
    Nothing,
    Graphs(GraphRules),
    Availability { independent: bool },
}

/// A setting, with a fingerprint in place of its decision set.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedSetting {
    graph: Graph,
    /// Kept because a later release may find another cover.
    hubs: Option<Vec<usize>>,
    decisions: Option<Vec<usize>>,
    horizon: Option<u64>,
    switching_cost: f64,
    memory: u64,
}

impl SavedSetting {
    pub(super) fn of(setting: &Setting) -> (Self, SavedChanges) {
        let (space, horizon, memory) = (setting.space(), setting.horizon().ok(), setting.memory());
        let (graph, switching_cost) = (space.graph().clone(), setting.switching_cost());
        let (hubs, decisions) = (space.known_hubs().map(<[usize]>::to_vec), space.decisions().map(fingerprint));
        let changes = match (&space.parts.graphs, &space.parts.availability) {
            (Some(graphs), _) => SavedChanges::Graphs(graphs.rules),
            (_, Some(part)) => SavedChanges::Availability { independent: part.independent },
            _ => SavedChanges::Nothing,
        };
        (Self { graph, hubs, decisions, horizon, switching_cost, memory }, changes)
    }

    /// The setting, with the cost by the pair that version 3 may hold beside it.
    pub(super) fn restore(
        self,
        changes: SavedChanges,
        pairs: Option<Cost>,
        decisions: Option<Arc<dyn DecisionSet>>,
    ) -> Result<Setting, SavedError> {
        let space = decisions.map_or(Ok(ActionSpace::from(&self.graph)), ActionSpace::semi_bandit)?;
        if space.decisions().map(fingerprint) != self.decisions || *space.graph() != self.graph {
            return Err(SavedError::OtherDecisionSet);
        }
        let space = match changes {
            SavedChanges::Nothing => space,
            SavedChanges::Graphs(GraphRules { informed, independence, is_proved }) => {
                space.with_changing_graphs(informed)?.with_independence(independence, is_proved)?
            }
            SavedChanges::Availability { independent } => space.with_availability(independent)?,
        };
        let cost = pairs.unwrap_or(self.switching_cost.into());
        let setting = Setting::new(space).with_switching_cost(cost)?.with_memory(self.memory)?;
        let setting = self.hubs.as_deref().into_iter().try_fold(setting, Setting::with_hubs)?;
        Ok(self.horizon.into_iter().try_fold(setting, Setting::with_horizon)?)
    }
}

/// What has been given for the round that a player was saved in.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedRound {
    graph: Option<Graph>,
    left: u64,
    available: Option<Vec<usize>>,
}

/// What version 3 adds to a player's state. A file of an earlier version has the default.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Added {
    context: Option<usize>,
    unplayed: u64,
    idle: u64,
    pub(super) paid_by_pair: f64,
}

impl SavedRound {
    pub(super) fn of(space: &ActionSpace, paid_by_pair: f64) -> (Self, Added) {
        let (round, parts) = (space.round(), &space.parts);
        let available = |_| (0..space.action_count()).filter(|&action| round.is_available(action)).collect();
        let saved = Self {
            graph: round.has_own_graph().then(|| round.graph().clone()),
            left: parts.rounds_left().unwrap_or(0),
            available: parts.offered().map(available),
        };
        (saved, Added { context: round.context(), unplayed: round.unplayed(), idle: round.idle(), paid_by_pair })
    }

    /// Puts the round back, in place of anything that a setting taken from another player holds.
    pub(super) fn restore(self, added: &Added, space: &mut ActionSpace) -> Result<(), LearnerError> {
        let (actions, parts) = (space.action_count(), &mut space.parts);
        parts.end_round();
        ensure(self.graph.is_none_or(|graph| parts.show_graph(graph, actions).is_ok()), "the round's graph")?;
        let is_playable = |actions: Vec<_>| parts.offer(&mut actions.into_iter(), &mut Scratch::default()) == Ok(true);
        ensure(self.available.is_none_or(is_playable), "the round's available actions")?;
        ensure(added.context.is_none_or(|context| context < MAX_CONTEXTS), "the round's context")?;
        ensure((0.0..=f64::MAX).contains(&added.paid_by_pair), "the cost of the moves so far")?;
        (parts.context, parts.unplayed) = (added.context, added.unplayed);
        parts.graphs.iter_mut().for_each(|graphs| graphs.left = self.left);
        parts.availability.iter_mut().for_each(|availability| availability.idle = added.idle);
        Ok(())
    }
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
