//! The layout of a service's file at version 1. It is frozen, and shares no type that may change with the service.

use std::collections::{BTreeMap, VecDeque};

use serde::Deserialize;
use sidelong_graphs::Graph;

use super::chooser::Chooser;
use super::dispatcher::{Dispatcher, Steering};
use super::queues::{self, Queued};
use super::roster::{self, Roster};
use super::scouting::{self, Scouting};
use super::ticket::{self, Stub};
use super::units::{self, Outside};
use super::waiting::Waiting;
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
    /// The last ticket that showed it, and the last of those to be closed.
    _tickets: (u64, u64),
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
    let actions = (0..).zip(actions).map(|(rank, Action { name, is_available, since, seen_at, .. })| roster::Action {
        is_available,
        since,
        seen_at,
        ..roster::Action::new(&name, rank, 0)
    });
    let roster = Roster::resume(actions.collect(), graph, None)?;
    let Units { least, most, are_rewards, clamps } = units;
    // The file does not say whether a range was given, so only the default is taken not to have been.
    let unclamped = if (least, most) == (0.0, 1.0) { Outside::Refused } else { Outside::Kept };
    let units = units::Units { least, most, are_rewards, outside: if clamps { Outside::Clamped } else { unclamped } };

    let [chosen, reported, abandoned, expired, clamped, set_aside] = ledger.counts;
    let counts = ticket::Counts { chosen, reported, abandoned, expired, clamped, set_aside, refused: 0 };
    let Course { mut random, action, left, delay } = course;
    let mut waiting =
        Waiting::resume(roster.actions.len(), ledger.stubs.iter().map(|stub| stub.0 as usize), reported, delay);
    let stubs = ledger.stubs.into_iter().map(|(action, copy)| {
        let action = match action {
            CLOSED => ticket::CLOSED,
            RETIRED => ticket::NO_ACTION,
            action => action as usize,
        };
        let mut stub = Stub::new(action, None, queued.is_some(), false);
        stub.copy = copy;
        stub
    });
    let ledger = ticket::Ledger::resume(ledger.service, ledger.expiry, stubs.collect(), counts);

    let steering = Steering { last: queued.is_none().then_some((action, 1)), ..Steering::new(random.bits()) };
    let chooser: Box<dyn Chooser> = match queued {
        None => {
            let course = scouting::Course {
                random,
                action,
                left,
                context: None,
                time: chosen,
                lag: delay,
                tide: Default::default(),
            };
            Box::new(Scouting::resume((scout, course), &roster.graph)?)
        }
        Some((live, queues)) => {
            let queues = queues.into_iter().map(|(key, (watched, losses))| (key, queues::Queue { watched, losses }));
            Box::new(Queued::resume((scout, live, queues.collect()), &roster.graph)?)
        }
    };
    waiting.learn(chooser.known().estimates().iter().flatten().map(|it| it.count().ceil()).sum::<f64>() as u64);
    let (rules, contexts, exchange, scratch) = Default::default();
    Ok(Dispatcher { roster, units, rules, contexts, ledger, waiting, steering, exchange, chooser, scratch })
}
