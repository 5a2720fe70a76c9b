//! The file of a saved service.

use super::dispatcher::{Course, Dispatcher, Scratch};
use super::queues::Queued;
use super::roster::{Action, Roster};
use super::setting::Units;
use super::ticket::Ledger;
use crate::error::ensure;
use crate::saved::{Format, SavedError, SavedState};
use crate::{ActionSpace, Learner, LearnerError, Live, Scout};

const FORMAT: Format = Format::new(*b"SDLGSERV", 1);

pub(super) fn seal(service: &Dispatcher) -> Result<Vec<u8>, SavedError> {
    let Dispatcher { roster, units, ledger, scout, course, queued, .. } = service;
    let queued = queued.as_ref().map(|queued| queued.live.to_bytes().map(|live| (live, &queued.queues))).transpose()?;
    FORMAT.seal(&(&roster.actions, &roster.graph, units, ledger, SavedState::of(scout)?, course, queued))
}

pub(super) fn open(bytes: &[u8]) -> Result<Dispatcher, SavedError> {
    type File<Graph, Queues> = (Vec<Action>, Graph, Units, Ledger, SavedState, Course, Option<(Vec<u8>, Queues)>);
    let (actions, graph, units, ledger, scout, course, queued): File<_, _> = FORMAT.open(bytes)?;
    let roster = Roster::of(actions, graph).map_err(|_| LearnerError::State("the actions' names"))?;
    let (count, now) = (roster.actions.len(), ledger.counts.chosen());
    let is_past = |action: &Action| action.asked.max(action.seen_at) <= now;
    ensure(roster.graph.vertex_count() == count && roster.actions.iter().all(is_past), "the actions")?;
    ensure(units.is_valid(), "the range")?;
    ensure(course.action < count && (0.0..=now as f64).contains(&course.delay), "the current stretch")?;
    ledger.validate(count)?;

    let (scout, space): (Scout, _) = (scout.into_learner()?, ActionSpace::from(&roster.graph));
    scout.validate(&space)?;
    let queued =
        queued.map(|(live, queues)| Live::from_bytes(&live, None).map(|live| Queued { live, queues })).transpose()?;
    queued.as_ref().map_or_else(|| space.require_support(&scout), |queued| queued.validate(count))?;
    Ok(Dispatcher { roster, units, ledger, scout, course, queued, scratch: Scratch::default() })
}
