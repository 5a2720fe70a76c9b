//! What may differ from one round to the next. Each part is there or not, whatever the others are.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use sidelong_graphs::{Graph, StarCover};

use crate::decisions::{Offer, Scratch};
use crate::{PlayError, Stretch, Watch};

/// The state behind a [`Round`](crate::Round). A driver writes it, and a learner only reads it.
#[derive(Clone, Default)]
pub(crate) struct Parts {
    pub(crate) graphs: Option<Box<Graphs>>,
    pub(crate) availability: Option<Box<Availability>>,
    pub(crate) context: Option<usize>,
    /// The rounds that were cut from the learner's last stretch.
    pub(crate) unplayed: u64,
}

/// Each round's graph.
#[derive(Clone)]
pub(crate) struct Graphs {
    pub(crate) rules: GraphRules,
    /// This round's, and its cover once that is asked for.
    shown: Option<(Graph, OnceLock<StarCover>)>,
    /// Whether it is being kept from a learner that is about to play.
    is_hidden: bool,
    /// The rounds of the watched stretch that have not been learnt from.
    pub(crate) left: u64,
}

/// What a learner is told of graphs that change, before the first round. Saved learners hold it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct GraphRules {
    pub(crate) informed: bool,
    pub(crate) independence: usize,
    pub(crate) is_proved: bool,
}

/// Each round's available actions.
#[derive(Clone)]
pub(crate) struct Availability {
    /// Whether one round's are independent of another's.
    pub(crate) independent: bool,
    /// The last actions offered, and whether they are this round's.
    offer: Offer,
    is_current: bool,
    /// The rounds since the learner last played in which no decision was available.
    pub(crate) idle: u64,
}

impl Graphs {
    pub(crate) fn new(rules: GraphRules) -> Self {
        Self { rules, shown: None, is_hidden: false, left: 0 }
    }
}

impl Availability {
    pub(crate) fn new(independent: bool, offer: Offer) -> Self {
        Self { independent, offer, is_current: false, idle: 0 }
    }
}

impl Parts {
    /// This round's own graph, if the learner may see it now.
    #[inline]
    pub(crate) fn shown(&self) -> Option<&(Graph, OnceLock<StarCover>)> {
        self.graphs.as_ref().filter(|graphs| !graphs.is_hidden)?.shown.as_ref()
    }

    /// This round's available actions, once they are offered.
    #[inline]
    pub(crate) fn offered(&self) -> Option<&Offer> {
        self.availability.as_ref().filter(|part| part.is_current).map(|part| &part.offer)
    }

    /// Where graphs change, the rounds of the watched stretch that have not been learnt from.
    pub(crate) fn rounds_left(&self) -> Option<u64> {
        self.graphs.as_ref().map(|graphs| graphs.left)
    }

    /// Takes this round's graph, which must be on the `needed` number of actions.
    pub(crate) fn show_graph(&mut self, graph: Graph, needed: usize) -> Result<(), PlayError> {
        let Some(graphs) = &mut self.graphs else {
            return Err(PlayError::Unwanted("a round's graph was given, but this game's graph does not change"));
        };
        if graph.vertex_count() != needed {
            let given = graph.vertex_count();
            let reason = format!("a round's graph has {given} vertices, but there are {needed} actions");
            return Err(PlayError::OtherActions(reason));
        }
        if graph.has_blind() {
            return Err(PlayError::Unwanted("a round's graph has blind actions"));
        }
        (graphs.shown, graphs.is_hidden) = (Some((graph, OnceLock::new())), false);
        Ok(())
    }

    /// Takes this round's actions, and says whether they make any decision.
    pub(crate) fn offer(
        &mut self,
        actions: &mut dyn Iterator<Item = usize>,
        scratch: &mut Scratch,
    ) -> Result<bool, PlayError> {
        let Some(part) = &mut self.availability else {
            return Err(PlayError::Unwanted("actions were offered, but in this game all are always available"));
        };
        part.is_current = part.offer.replace(actions, scratch)?;
        part.idle += u64::from(!part.is_current);
        Ok(part.is_current)
    }

    /// Checks that the learner has what it is owed before it plays, and hides what it is not.
    pub(crate) fn before_move(&mut self, looks_ahead: bool) -> Result<(), PlayError> {
        if self.availability.as_ref().is_some_and(|part| !part.is_current) {
            return Err(PlayError::OfferDue);
        }
        if let Some(graphs) = &mut self.graphs {
            let may_look = graphs.rules.informed && looks_ahead;
            if may_look && graphs.shown.is_none() {
                return Err(PlayError::GraphDue);
            }
            graphs.is_hidden = !may_look;
        }
        Ok(())
    }

    pub(crate) fn after_move(&mut self, stretch: Stretch) {
        if let Some(graphs) = &mut self.graphs {
            graphs.is_hidden = false;
            graphs.left = if stretch.watch() == Watch::Nothing { 0 } else { stretch.rounds() };
        }
        if let Some(availability) = &mut self.availability {
            availability.idle = 0;
        }
    }

    /// Takes so many rounds off the end of the learner's stretch.
    pub(crate) fn cut(&mut self, rounds: u64) {
        self.unplayed = self.unplayed.saturating_add(rounds);
        if let Some(graphs) = &mut self.graphs {
            graphs.left = graphs.left.saturating_sub(rounds);
        }
    }

    /// Forgets the graph and the available actions of a round that is over.
    pub(crate) fn end_round(&mut self) {
        if let Some(graphs) = &mut self.graphs {
            (graphs.shown, graphs.is_hidden, graphs.left) = (None, false, graphs.left.saturating_sub(1));
        }
        if let Some(availability) = &mut self.availability {
            availability.is_current = false;
        }
    }
}
