//! What changes from round to round besides the losses, and how a player is told of it.

use std::ops::Range;
use std::sync::Arc;

use sidelong_adversaries::{Adversary, Availability, GraphSequence};
use sidelong_algorithms::decisions::Scratch;
use sidelong_algorithms::{Feature, Learner, Player, Watch};

use super::{ContextSequence, GameError, LONG, OpenStretch, Rotation};

/// Each round's graph, available actions and context, for [`play`](crate::play). The default changes nothing.
///
/// Only the rounds that the learner looks at build a graph. With availability, regret is against the best fixed
/// policy, which plays the available decision of least total loss over the whole horizon, and a round in which no
/// decision is available costs nothing. A context leaves the comparator as it is.
///
/// ```
/// use std::sync::Arc;
/// use sidelong_adversaries::{Bernoulli, Fading, GraphSequence};
/// use sidelong_algorithms::{ActionSpace, Player, SelfTuning, Setting};
/// use sidelong_eval::{Changes, play};
///
/// let graphs = Arc::new(Fading::new(&sidelong_graphs::generate::complete(3)?, 0.5)?);
/// let informed = ActionSpace::from(graphs.union()).with_changing_graphs(true)?;
/// let player = Player::new(Setting::new(informed).with_horizon(1_000_000)?, 2, SelfTuning::new)?;
/// let run = play(player, &mut Bernoulli::new(vec![1.0, 0.5, 0.3], 1)?, Changes::default().with_graphs(graphs, 3))?;
/// assert!(run.regret() < 10_000.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Changes {
    graphs: Option<(Arc<dyn GraphSequence>, u64)>,
    availability: Option<(Availability, Policy)>,
    contexts: Option<ContextSequence>,
    /// Whether the learner's stretches end where the context changes.
    is_followed: bool,
    rotation: Rotation,
    /// Each context's number in a rotated history, where they are first met in another order.
    renumbered: Vec<Option<usize>>,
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
    pub fn with_graphs(self, sequence: Arc<dyn GraphSequence>, seed: u64) -> Self {
        Self { graphs: Some((sequence, seed)), ..self }
    }

    /// These available actions, for a game [with availability](sidelong_algorithms::ActionSpace::with_availability).
    pub fn with_availability(self, availability: Availability) -> Self {
        Self { availability: Some((availability, Policy::default())), ..self }
    }

    /// These [contexts](sidelong_algorithms::Round::context), which any game may have.
    pub fn with_contexts(self, contexts: ContextSequence) -> Self {
        Self { contexts: Some(contexts), ..self }
    }

    /// The same changes in a history that starts at another row. They must reach the last.
    pub(crate) fn rotated(self, rotation: Rotation) -> Self {
        let (mut renumbered, mut met) = (Vec::new(), 0..);
        if let Some(contexts) = &self.contexts {
            for context in (0..rotation.rows).map(|round| contexts.at(rotation.row(round))) {
                renumbered.resize(renumbered.len().max(context + 1), None);
                renumbered[context] = renumbered[context].or_else(|| met.next());
            }
        }
        Self { rotation, renumbered, ..self }
    }

    /// The part that ends first, and the number of rounds that it covers.
    pub(crate) fn first_end(&self) -> Option<(u64, &'static str)> {
        let ends = [
            (self.graphs.as_ref().and_then(|(sequence, _)| sequence.round_count()), "graphs"),
            (self.availability.as_ref().and_then(|(given, _)| given.round_count()), "available actions"),
            (self.contexts.as_ref().and_then(ContextSequence::round_count), "contexts"),
        ];
        ends.into_iter().filter_map(|(rounds, what)| Some((rounds?, what))).min()
    }

    /// Refuses a horizon that it does not reach.
    pub(crate) fn check_reaches(&self, horizon: u64) -> Result<(), GameError> {
        match self.first_end() {
            Some((rounds, what)) if rounds < horizon => {
                Err(GameError::Changes(format!("the horizon is {horizon}, but the {what} end after {rounds}")))
            }
            _ => Ok(()),
        }
    }

    /// Checks that what is given is what the player's setting says will change. It is `None` if nothing does.
    pub(super) fn fitted(self, player: &Player<impl Learner>) -> Result<Option<Box<Self>>, GameError> {
        let (space, unfit) = (player.setting().space(), |reason: &str| Err(GameError::Changes(reason.into())));
        let offered = self.availability.as_ref().map(|(given, _)| given.action_count());
        match (space.graphs_change(), self.has_graphs(), space.availability_changes(), offered) {
            (true, false, ..) => return unfit("the game's graph changes, so `play` must be given its graphs"),
            (false, true, ..) => return unfit("graphs were given, but the graph of this game's setting is fixed"),
            (.., true, None) => return unfit("the game's available actions change, so `play` must be given them"),
            (.., false, Some(_)) => return unfit("availability was given, but this game's setting has none"),
            (.., Some(count)) if count != space.action_count() => {
                return unfit("the availability is for another number of actions");
            }
            (_, false, _, None) if self.contexts.is_none() => return Ok(None),
            _ => self.check_reaches(player.setting().horizon()?)?,
        }
        let is_followed = self.contexts.is_some() && player.learner().supports(Feature::Contexts);
        Ok(Some(Box::new(Self { is_followed, ..self })))
    }

    #[inline]
    pub(super) fn has_graphs(&self) -> bool {
        self.graphs.is_some()
    }

    /// Gives the player what it is owed before it plays a stretch from `round`.
    #[inline(never)]
    pub(super) fn open<A: Adversary + ?Sized>(
        &mut self,
        player: &mut Player<impl Learner>,
        adversary: &mut A,
        round: u64,
    ) -> Result<Opening, GameError> {
        let row = self.rotation.row(round);
        let context = self.contexts.as_ref().map(|contexts| contexts.at(row));
        let context = context.and_then(|context| self.renumbered.get(context).copied().unwrap_or(Some(context)));
        player.set_context(context).map_err(|cause| GameError::Play { round, cause })?;
        self.show(player, round)?;
        let Some((availability, Policy { totals, decision, scratch })) = &mut self.availability else {
            return Ok(Opening::Play);
        };
        let is_playable = player.offer(availability.available(row));
        let is_playable = is_playable.map_err(|cause| GameError::Play { round, cause })?;
        let Some(offered) = player.setting().space().round().decisions().filter(|_| is_playable) else {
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

    /// Where the stretch that has begun on these `rounds` ends, having cut it if its context changes sooner.
    #[inline(never)]
    pub(super) fn end_of(&self, player: &mut Player<impl Learner>, rounds: Range<u64>) -> u64 {
        let Some(contexts) = self.contexts.as_ref().filter(|_| self.is_followed) else { return rounds.end };
        let (rows, wrapped) = self.rotation.rows_of(rounds.clone());
        let mut end = rounds.start + (contexts.first_change(rows.clone()) - rows.start);
        if !wrapped.is_empty() && end + wrapped.end == rounds.end && contexts.at(0) == contexts.at(rows.start) {
            end += contexts.first_change(wrapped);
        }
        if end < rounds.end {
            player.cut(end - rounds.start);
        }
        end
    }

    /// Builds a round's graph, if the player is waiting for it.
    fn show(&self, player: &mut Player<impl Learner>, round: u64) -> Result<(), GameError> {
        let Some((sequence, seed)) = self.graphs.as_ref().filter(|_| player.needs_graph()) else { return Ok(()) };
        let graph = sequence.graph(*seed, self.rotation.row(round));
        let graph = graph.map_err(|cause| GameError::Changes(format!("the graph of round {}: {cause}", round + 1)))?;
        player.show_graph(graph).map_err(|cause| GameError::Play { round, cause })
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
        formatter.debug_struct("Changes").field("graphs", &self.has_graphs()).finish_non_exhaustive()
    }
}
