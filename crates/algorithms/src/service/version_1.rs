//! The layout of a service's file at version 1. It is frozen, and shares no type that may change with the service.

use std::collections::{BTreeMap, VecDeque};

use serde::Deserialize;
use sidelong_graphs::Graph;

use super::chooser::Chooser;
use super::dispatcher::Dispatcher;
use super::queues::{self, Queued};
use super::roster::{self, Roster};
use super::scouting::{self, Scouting};
use super::{ticket, units};
use crate::Random;
use crate::saved::{Format, SavedError, SavedState};

const FORMAT: Format = Format::new(*b"SDLGSERV", 1);

#[derive(Deserialize)]
struct File {
    actions: Vec<Action>,
    graph: Graph,
    units: Units,
    ledger: Ledger,
    scout: SavedState,
    course: Course,
    /// The file of a `Live` and its queues, unless `scout` chooses.
    queued: Option<(Vec<u8>, Queues)>,
}

#[derive(Deserialize)]
struct Action {
    name: String,
    is_available: bool,
    since: u64,
    asked: u64,
    answered: u64,
    seen_at: u64,
}

#[derive(Deserialize)]
struct Units {
    least: f64,
    most: f64,
    are_rewards: bool,
    clamps: bool,
}

#[derive(Deserialize)]
struct Ledger {
    service: u32,
    expiry: u64,
    /// For each of the latest tickets, its action or one of the two marks below, and the copy that gave it.
    stubs: VecDeque<(u32, u32)>,
    /// Tickets chosen, reported, abandoned and expired, and values clamped and set aside.
    counts: [u64; 6],
}

const CLOSED: u32 = u32::MAX;
const RETIRED: u32 = u32::MAX - 1;

#[derive(Deserialize)]
struct Course {
    random: Random,
    action: usize,
    left: u64,
    delay: f64,
}

/// By action and by the number of actions watched: those actions, and their losses report after report.
type Queues = BTreeMap<(usize, usize), (Vec<usize>, VecDeque<f64>)>;

pub(super) fn open(bytes: &[u8]) -> Result<Dispatcher, SavedError> {
    let File { actions, graph, units, ledger, scout, course, queued } = FORMAT.open(bytes)?;
    let actions = (0..).zip(actions).map(|(rank, Action { name, is_available, since, asked, answered, seen_at })| {
        roster::Action { is_available, since, asked, answered, seen_at, ..roster::Action::new(&name, rank, 0) }
    });
    let roster = Roster::resume(actions.collect(), graph)?;
    let Units { least, most, are_rewards, clamps } = units;

    let [chosen, reported, abandoned, expired, clamped, set_aside] = ledger.counts;
    let counts = ticket::Counts { chosen, reported, abandoned, expired, clamped, set_aside };
    let stubs = ledger.stubs.into_iter().map(|(action, copy)| match action {
        CLOSED => ticket::Stub { action: ticket::CLOSED, copy },
        RETIRED => ticket::Stub { action: ticket::NO_ACTION, copy },
        action => ticket::Stub { action, copy },
    });
    let ledger = ticket::Ledger::resume(ledger.service, ledger.expiry, stubs.collect(), counts);

    let Course { random, action, left, delay } = course;
    let chooser: Box<dyn Chooser> = match queued {
        None => Box::new(Scouting::resume((scout, scouting::Course { random, action, left }), &roster.graph)?),
        Some((live, queues)) => {
            let queues = queues.into_iter().map(|(key, (watched, losses))| (key, queues::Queue { watched, losses }));
            Box::new(Queued::resume((scout, live, queues.collect()), &roster.graph)?)
        }
    };
    let units = units::Units { least, most, are_rewards, clamps };
    Ok(Dispatcher { roster, units, ledger, delay, chooser, scratch: Default::default() })
}
