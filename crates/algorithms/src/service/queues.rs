//! Plays a learner that needs each round's losses before the next, when reports come late.
//!
//! This is the queued reduction of Joulani, György and Szepesvári (2013).

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::roster::Roster;
use crate::error::ensure;
use crate::{AnyLearner, LearnerError, Live, PlayError, Scout};

/// The reports for one action that no round has used yet.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Queue {
    watched: Vec<usize>,
    /// A loss for each watched action, report after report.
    losses: VecDeque<f64>,
}

/// A learner, and its queues by action and by the number of actions watched.
#[derive(Debug)]
pub(super) struct Queued {
    pub(super) live: Live<AnyLearner>,
    pub(super) queues: BTreeMap<(usize, usize), Queue>,
}

impl Queued {
    /// The action for one request, and its probability. `wanted` becomes the actions to watch.
    pub(super) fn choose(
        &mut self,
        roster: &Roster,
        known: &Scout,
        wanted: &mut Vec<usize>,
    ) -> Result<(usize, Option<f64>), PlayError> {
        loop {
            let turn = match self.live.turn() {
                Some(turn) => turn,
                None => self.live.act()?,
            };
            let (action, needed) = (turn.action(), turn.needed());
            let queue = self.queues.get_mut(&(action, needed.len())).filter(|queue| !queue.losses.is_empty());
            if let Some(Queue { watched, losses }) = queue {
                self.live.report(&losses.make_contiguous()[..watched.len()])?;
                losses.drain(..watched.len());
                continue;
            }
            wanted.clear();
            if !roster.actions[action].is_available {
                // The round is told what is usual, so that the outage changes no action's standing.
                self.live.report_with(|action| known.usual_loss(action))?;
                let available = (0..roster.actions.len()).filter(|&action| roster.actions[action].is_available);
                let best = available.min_by(|&one, &other| known.usual_loss(one).total_cmp(&known.usual_loss(other)));
                return Ok((best.unwrap_or(action), None));
            }
            wanted.extend(needed);
            let probability = turn.probability();
            if wanted.is_empty() {
                self.live.report(&[])?;
            } else {
                let empty = || Queue { watched: wanted.clone(), losses: VecDeque::new() };
                self.queues.entry((action, wanted.len())).or_insert_with(empty);
            }
            return Ok((action, probability));
        }
    }

    /// Queues a report for a ticket that wanted `width` losses. One that is missing is taken to be what is usual.
    pub(super) fn report(&mut self, played: usize, width: usize, seen: &[usize], losses: &[f64], known: &Scout) {
        let Some(queue) = self.queues.get_mut(&(played, width)) else { return };
        let loss =
            |action: &usize| seen.binary_search(action).map_or_else(|_| known.usual_loss(*action), |at| losses[at]);
        queue.losses.extend(queue.watched.iter().map(loss));
    }

    pub(super) fn validate(&self, action_count: usize) -> Result<(), LearnerError> {
        let is_valid = |(&(_, width), Queue { watched, losses }): (&(usize, usize), &Queue)| {
            let fits = width > 0 && watched.len() == width && losses.len() % width == 0;
            fits && watched.iter().all(|&it| it < action_count) && losses.iter().all(|loss| (0.0..=1.0).contains(loss))
        };
        let space = self.live.setting().space();
        ensure(space.action_count() == action_count && self.queues.iter().all(is_valid), "the queues")
    }
}
