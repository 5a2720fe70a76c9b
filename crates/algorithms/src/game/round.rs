//! What a learner is told of the round that it is playing.

use sidelong_graphs::{Graph, StarCover};

use super::ActionSpace;
use crate::decisions::DecisionSet;

/// The round that is being played: its graph, its available actions and its context.
///
/// A learner gets it from [`ActionSpace::round`]. A part that the game does not change answers as the whole game does,
/// so a learner that always asks the round needs no second path for fixed games.
///
/// ```
/// use sidelong_algorithms::{ActionSpace, Feedback, Learner, Live, Random, Setting, Stretch, Watch};
///
/// /// Gives each context an action of its own.
/// struct Sorter;
///
/// impl Learner for Sorter {
///     fn act(&mut self, space: &ActionSpace, _: &mut Random) -> Stretch {
///         Stretch::new(space.round().context().unwrap_or(0) % space.action_count(), 1, Watch::Nothing)
///     }
///     fn learn(&mut self, _: &Feedback, _: &ActionSpace, _: &mut Random) {}
/// }
///
/// let mut live = Live::new(Setting::new(&sidelong_graphs::generate::empty(3)?), 1, |_| Ok(Sorter))?;
/// for (context, action) in [("night", 0), ("day", 1), ("night", 0)] {
///     assert_eq!(live.act_in(context)?.action(), action);
///     live.report(&[])?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Round<'a>(&'a ActionSpace);

impl ActionSpace {
    /// The round that is being played.
    #[inline]
    pub fn round(&self) -> Round<'_> {
        Round(self)
    }
}

impl<'a> Round<'a> {
    /// This round's graph: in [`learn`](crate::Learner::learn), and in the `act` of an informed learner that
    /// [looks ahead](crate::Learner::looks_ahead). At other times, and if it never changes, it is the
    /// [space's](ActionSpace::graph).
    #[inline]
    pub fn graph(self) -> &'a Graph {
        self.0.parts.shown().map_or(self.0.graph(), |(graph, _)| graph)
    }

    /// Whether [`graph`](Self::graph) is one round's own.
    #[inline]
    pub(crate) fn has_own_graph(self) -> bool {
        self.0.parts.shown().is_some()
    }

    /// A cover of [`graph`](Self::graph). That of a single round is the greedy one.
    #[inline]
    pub fn cover(self) -> &'a StarCover {
        match self.0.parts.shown() {
            Some((graph, cover)) => cover.get_or_init(|| StarCover::greedy(graph)),
            None => self.0.cover(),
        }
    }

    /// The decisions that can be played in this round, S_t, of which there is at least one. Between rounds, and if
    /// they never change, they are the [space's](ActionSpace::decisions).
    #[inline]
    pub fn decisions(self) -> Option<&'a dyn DecisionSet> {
        self.0.parts.offered().map_or(self.0.decisions(), |offer| Some(offer))
    }

    /// [`decisions`](Self::decisions), for a learner whose constructor and `validate` require them.
    #[inline]
    pub(crate) fn accepted_decisions(self) -> &'a dyn DecisionSet {
        self.decisions().expect("the constructor and `validate` refuse the graph game")
    }

    /// Whether an action can be played in this round.
    #[inline]
    pub fn is_available(self, action: usize) -> bool {
        self.0.parts.offered().is_none_or(|offer| offer.available[action])
    }

    /// In `act`, how many rounds have passed since the last stretch because no decision was available in them.
    #[inline]
    pub fn idle(self) -> u64 {
        self.0.parts.availability.as_ref().map_or(0, |availability| availability.idle)
    }

    /// The context of the stretch's first round, if it has one. Contexts are numbered from 0 in the order in which they
    /// are first met, and there are at most [`MAX_CONTEXTS`](crate::MAX_CONTEXTS).
    ///
    /// It is the context of every round of the stretch if the learner [follows](crate::Feature::Contexts) contexts.
    #[inline]
    pub fn context(self) -> Option<usize> {
        self.0.parts.context
    }

    /// In `act`, how many rounds of the last stretch were not played, because the context changed.
    #[inline]
    pub fn unplayed(self) -> u64 {
        self.0.parts.unplayed
    }
}
