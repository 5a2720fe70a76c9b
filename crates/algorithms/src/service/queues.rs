//! Plays a learner that needs each round's losses before the next, when reports come late.
//!
//! This is the queued reduction of Joulani, György and Szepesvári (2013).

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::chooser::{Choice, Chooser, Report, Scene, Stored};
use super::error::ServiceError;
use super::roster::Roster;
use crate::error::ensure;
use crate::saved::{self, SavedError, SavedState};
use crate::{ActionSpace, AnyLearner, Learner, LearnerError, Live, PlayError, Scout};

/// The reports for one action that no round has used yet.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Queue {
    pub(super) watched: Vec<usize>,
    /// A loss for each watched action, report after report.
    pub(super) losses: VecDeque<f64>,
}

/// The queues by action, and by the number of actions watched.
type Queues = BTreeMap<(usize, usize), Queue>;

#[derive(Debug)]
pub(super) struct Queued {
    live: Live<AnyLearner>,
    queues: Queues,
    /// Keeps what has been seen, and chooses nothing.
    known: Scout,
    /// Room for the actions to watch.
    wanted: Vec<usize>,
}

impl Queued {
    pub(super) fn new(live: Live<AnyLearner>) -> Result<Self, LearnerError> {
        Ok(Self { known: Scout::new(live.setting())?, live, queues: Queues::new(), wanted: Vec::new() })
    }

    pub(super) fn resume(
        (known, live, queues): (SavedState, Vec<u8>, Queues),
        graph: &Graph,
    ) -> Result<Self, SavedError> {
        let (known, live): (Scout, Live<AnyLearner>) = (known.into_learner()?, Live::from_bytes(&live, None)?);
        known.validate(&ActionSpace::from(graph))?;
        let count = graph.vertex_count();
        let is_valid = |(&(_, width), Queue { watched, losses }): (&(usize, usize), &Queue)| {
            let fits = width > 0 && watched.len() == width && losses.len() % width == 0;
            fits && watched.iter().all(|&it| it < count) && losses.iter().all(|loss| (0.0..=1.0).contains(loss))
        };
        ensure(live.setting().space().action_count() == count && queues.iter().all(is_valid), "the queues")?;
        Ok(Self { live, queues, known, wanted: Vec::new() })
    }
}

impl Chooser for Queued {
    fn choose(&mut self, Scene { roster, .. }: Scene<'_>) -> Result<Choice<'_>, PlayError> {
        let Self { live, queues, known, wanted } = self;
        loop {
            let turn = match live.turn() {
                Some(turn) => turn,
                None => live.act()?,
            };
            let (action, needed) = (turn.action(), turn.needed());
            let queue = queues.get_mut(&(action, needed.len())).filter(|queue| !queue.losses.is_empty());
            if let Some(Queue { watched, losses }) = queue {
                live.report(&losses.make_contiguous()[..watched.len()])?;
                losses.drain(..watched.len());
                continue;
            }
            if !roster.actions[action].is_available {
                // The round is told what is usual, so that the outage changes no action's standing.
                live.report_with(|action| known.usual_loss(action))?;
                let available = (0..roster.actions.len()).filter(|&action| roster.actions[action].is_available);
                let best = available.min_by(|&one, &other| known.usual_loss(one).total_cmp(&known.usual_loss(other)));
                return Ok(Choice { action: best.unwrap_or(action), wanted: Some(&[]), probability: None });
            }
            needed.clone_into(wanted);
            let probability = turn.probability();
            if wanted.is_empty() {
                live.report(&[])?;
            } else {
                let empty = || Queue { watched: wanted.clone(), losses: VecDeque::new() };
                queues.entry((action, wanted.len())).or_insert_with(empty);
            }
            return Ok(Choice { action, wanted: Some(wanted), probability });
        }
    }

    /// A loss that was wanted and is missing is taken to be what is usual.
    fn take(&mut self, Report { played, width, seen, losses }: Report<'_>, _: &Graph) {
        seen.iter().zip(losses).for_each(|(&action, &loss)| self.known.note(action, loss));
        let queue = played.filter(|_| !seen.is_empty()).and_then(|played| self.queues.get_mut(&(played, width)));
        let Some(queue) = queue else { return };
        let loss = |action: &usize| {
            seen.binary_search(action).map_or_else(|_| self.known.usual_loss(*action), |at| losses[at])
        };
        queue.losses.extend(queue.watched.iter().map(loss));
    }

    fn amend(&mut self, what: &'static str, reason: &'static str) -> Result<&mut Scout, ServiceError> {
        Err(ServiceError::Unsupported { learner: self.live.learner().name(), what, reason })
    }

    fn reconsider(&mut self, down: Option<usize>) {
        down.into_iter().for_each(|action| self.known.pardon(action));
    }

    fn reseed(&mut self, seed: u64) {
        self.live.reseed(seed);
    }

    fn leader(&self, _: &Roster) -> Option<usize> {
        Some(self.live.leader()?[0])
    }

    fn known(&self) -> &Scout {
        &self.known
    }

    fn store(&self) -> Result<Stored, SavedError> {
        saved::encode(&(SavedState::of(&self.known)?, self.live.to_bytes()?, &self.queues)).map(Stored::Queued)
    }
}
