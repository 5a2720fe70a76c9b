//! Plays a learner that needs each round's losses before the next, when reports come late.
//!
//! This is the queued reduction of Joulani, György and Szepesvári (2013).

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::chooser::{Choice, Chooser, Scene, Stored};
use super::error::ServiceError;
use super::report::Report;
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
}

impl Queued {
    pub(super) fn new(live: Live<AnyLearner>) -> Result<Self, LearnerError> {
        Ok(Self { known: Scout::new(live.setting())?, live, queues: Queues::new() })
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
        Ok(Self { live, queues, known })
    }
}

impl Chooser for Queued {
    fn choose(&mut self, scene: Scene<'_>, wanted: &mut Vec<usize>) -> Result<Choice, PlayError> {
        let Self { live, queues, known } = self;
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
            if !scene.allows(action) {
                // The round is told what is usual, so that the outage changes no action's standing.
                live.report_with(|action| usual_loss(known, action))?;
                return Ok(Choice { action, is_narrow: false, probability: None });
            }
            needed.clone_into(wanted);
            let probability = turn.probability();
            if wanted.is_empty() {
                live.report(&[])?;
            } else {
                let empty = || Queue { watched: wanted.clone(), losses: VecDeque::new() };
                queues.entry((action, wanted.len())).or_insert_with(empty);
            }
            return Ok(Choice { action, is_narrow: true, probability });
        }
    }

    /// A loss that was wanted and is missing is taken to be what is usual, and one past the range to be at its end.
    fn take(&mut self, report: &Report, graph: &Graph, _: u64) {
        let Report { played, width, seen, losses, .. } = report;
        if report.is_cold || seen.is_empty() {
            return;
        }
        self.known.note(graph, None, seen, losses);
        let Some(queue) = played.and_then(|played| self.queues.get_mut(&(played, *width))) else { return };
        let loss = |action: &usize| match seen.binary_search(action) {
            Ok(place) => losses[place].clamp(0.0, 1.0),
            Err(_) => usual_loss(&self.known, *action),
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

    fn leader(&self, scene: Scene<'_>) -> Option<usize> {
        self.live.leader().map(|leader| leader[0]).filter(|&leader| scene.may_lead(leader)).or_else(|| {
            let fit = self.live.weights()?.into_iter().enumerate().filter(|&(action, _)| scene.may_lead(action));
            fit.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(action, _)| action)
        })
    }

    fn known(&self) -> &Scout {
        &self.known
    }

    fn store(&self) -> Result<Stored, SavedError> {
        saved::encode(&(SavedState::of(&self.known)?, self.live.to_bytes()?, &self.queues)).map(Stored::Queued)
    }
}

/// An action's mean loss, or the middle of the range if it has not been seen.
fn usual_loss(known: &Scout, action: usize) -> f64 {
    known.outlook(action, None).map_or(0.5, |(mean, _)| mean.clamp(0.0, 1.0))
}
