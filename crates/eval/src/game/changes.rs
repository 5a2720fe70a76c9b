//! What changes from round to round besides the losses, and how a player is told of it.

use std::sync::Arc;

use sidelong_adversaries::{Adversary, Availability, GraphSequence};
use sidelong_algorithms::decisions::Scratch;
use sidelong_algorithms::{Feature, Learner, Player, Setting, Watch};

use super::{GameError, LONG, OpenStretch};

/// Each round's graph, or each round's available actions, for [`play_changing`](crate::play_changing).
pub struct Changes(Source);

enum Source {
    Graphs(Arc<dyn GraphSequence>, u64),
    Availability(Availability, Policy),
}

/// The best fixed policy: in each round, the available decision of least total loss over the whole horizon.
#[derive(Default)]
struct Policy {
    /// Each action's total, which is found when the first round is offered.
    totals: Vec<f64>,
    decision: Vec<usize>,
    scratch: Scratch,
}

/// What a round begins with.
pub(super) enum Opening {
    /// The learner is to play, and the comparator is a fixed action.
    Play,
    /// The learner is to play, and the best fixed policy has this mean loss.
    Offered(f64),
    /// No decision is available.
    Idle,
}

impl Changes {
    /// The graphs of `sequence` under this seed, for a game [whose graph
    /// changes](sidelong_algorithms::ActionSpace::with_changing_graphs).
    pub fn graphs(sequence: Arc<dyn GraphSequence>, seed: u64) -> Self {
        Self(Source::Graphs(sequence, seed))
    }

    /// These available actions, for a game [with availability](sidelong_algorithms::ActionSpace::with_availability).
    pub fn availability(availability: Availability) -> Self {
        Self(Source::Availability(availability, Policy::default()))
    }

    /// The number of rounds that it covers, if they end.
    pub(crate) fn round_count(&self) -> Option<u64> {
        match &self.0 {
            Source::Graphs(sequence, _) => sequence.round_count(),
            Source::Availability(availability, _) => availability.round_count(),
        }
    }

    /// Refuses a horizon that it does not reach.
    pub(crate) fn check_reaches(&self, horizon: u64) -> Result<(), GameError> {
        let what = if self.are_graphs() { "graphs" } else { "available actions" };
        match self.round_count() {
            Some(rounds) if rounds < horizon => Err(GameError::ChangesEnd { what, rounds, horizon }),
            _ => Ok(()),
        }
    }

    /// Checks that what is given is what the setting says will change.
    pub(super) fn check(changes: Option<&Self>, setting: &Setting) -> Result<(), GameError> {
        let (space, unfit) = (setting.space(), |reason| Err(GameError::Changes(reason)));
        let graphs_change = matches!(space.feature(), Some(Feature::InformedGraphs | Feature::UninformedGraphs));
        match (changes.map(|changes| &changes.0), space.feature() == Some(Feature::Availability)) {
            (Some(Source::Graphs(..)), _) if graphs_change => {}
            (Some(Source::Availability(given, _)), true) if given.action_count() == space.action_count() => {}
            (Some(Source::Availability(..)), true) => {
                return unfit("the availability is for another number of actions");
            }
            (_, true) => return unfit("the game's available actions change, so `play_changing` must be given them"),
            _ if graphs_change => {
                return unfit("the game's graph changes, so `play_changing` must be given its graphs");
            }
            (Some(_), _) => return unfit("neither the graph nor the available actions change in this game's setting"),
            (None, _) => {}
        }
        changes.map_or(Ok(()), |changes| changes.check_reaches(setting.horizon()?))
    }

    #[inline]
    pub(super) fn are_graphs(&self) -> bool {
        matches!(self.0, Source::Graphs(..))
    }

    /// Gives the player what it is owed before it plays a stretch from `round`.
    #[inline(never)]
    pub(super) fn open<A: Adversary + ?Sized>(
        &mut self,
        player: &mut Player<impl Learner>,
        adversary: &mut A,
        round: u64,
    ) -> Result<Opening, GameError> {
        let Source::Availability(availability, Policy { totals, decision, scratch }) = &mut self.0 else {
            return self.show(player, round).map(|()| Opening::Play);
        };
        let is_playable = player.offer(availability.available(round));
        let is_playable = is_playable.map_err(|cause| GameError::Play { round, cause })?;
        let Some(offered) = player.setting().space().round_decisions().filter(|_| is_playable) else {
            return Ok(Opening::Idle);
        };
        if totals.is_empty() {
            let horizon = player.setting().horizon()?;
            totals.extend((0..offered.action_count()).map(|action| adversary.mean_total(0..horizon, action)));
            if !totals.iter().all(|total| total.is_finite()) {
                return Err(GameError::Means(horizon));
            }
        }
        offered.minimise(totals, decision, scratch);
        Ok(Opening::Offered(decision.iter().map(|&action| adversary.mean_total(round..round + 1, action)).sum()))
    }

    /// Builds a round's graph, if the player is waiting for it.
    fn show(&self, player: &mut Player<impl Learner>, round: u64) -> Result<(), GameError> {
        match &self.0 {
            Source::Graphs(sequence, seed) if player.needs_graph() => {
                let graph = sequence.graph(*seed, round).map_err(|cause| GameError::Graph { round, cause })?;
                player.show_graph(graph).map_err(|cause| GameError::Play { round, cause })
            }
            _ => Ok(()),
        }
    }

    /// Teaches a watched stretch a round at a time, each on its own graph, and says whether it reached the end.
    #[inline(never)]
    pub(super) fn teach<A: Adversary + ?Sized>(
        &self,
        player: &mut Player<impl Learner>,
        adversary: &mut A,
        stretch: &mut OpenStretch,
        totals: &mut [f64],
    ) -> Result<bool, GameError> {
        // The union bounds what one graph costs to build and to learn from.
        let union = player.setting().space().graph();
        let piece = LONG.div_ceil((union.vertex_count() + union.edge_count()) as u64);
        let first = stretch.start + stretch.gathered;
        for round in first..stretch.end.min(first + piece) {
            self.show(player, round)?;
            let actions = player.watched();
            let losses = &mut totals[..actions.len()];
            adversary.loss_totals(round..round + 1, actions, losses);
            let own_loss = own_loss(stretch.watch, player.played(), actions, losses);
            player.learn(own_loss, 1, losses).map_err(|cause| GameError::Play { round, cause })?;
            stretch.gathered += 1;
        }
        Ok(stretch.start + stretch.gathered == stretch.end)
    }
}

/// The player's own share of the watched totals. A blind action has none among them, and what it gets is not used.
#[inline(always)]
pub(super) fn own_loss(watch: Watch, played: &[usize], watched: &[usize], totals: &[f64]) -> f64 {
    match watch {
        Watch::Own => totals.iter().sum(),
        Watch::Star => totals[0],
        _ => totals.get(watched.partition_point(|&action| action < played[0])).copied().unwrap_or(0.0),
    }
}

impl std::fmt::Debug for Changes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Changes").field("graphs", &self.are_graphs()).finish_non_exhaustive()
    }
}
