//! The state of version 1, which had a plain form and a tracking form. Its layout never changes.

use serde::Deserialize;

use super::Scout;
use super::evidence::{Logs, Record, Tally};

/// The rounds, the degrees of freedom, the mean, the centred squares, and the open batch.
type OldRecord = (f64, f64, f64, f64, Tally);

/// Each action's alarm; the fallen leaders, each with the round and its record from before; and the patrols' credit.
type Tracker = (Vec<(f64, Tally, f32, f32, u64)>, Vec<(usize, u64, OldRecord)>, f64);

#[derive(Deserialize)]
pub(super) struct State {
    switching_cost: f64,
    warm_up: u64,
    warm_up_losses: Tally,
    records: Vec<OldRecord>,
    logs: Logs,
    _range: (f64, f64),
    tracker: Option<Tracker>,
    leader: Option<usize>,
    at: Option<usize>,
    round: u64,
    planned_at: u64,
    age: f64,
    _plan: (u64, Vec<(usize, u64)>),
    salt: Option<u64>,
}

/// Keeps all the evidence, and drops the plan. Either form goes on as the default does.
pub(super) fn upgrade(old: State) -> Scout {
    let State { switching_cost, warm_up, warm_up_losses, logs, leader, at, round, planned_at, age, salt, .. } = old;
    let record =
        |(count, freedom, mean, squares, open)| Record { count, freedom, mean, squares, open, ..Record::default() };
    let mut scout = Scout { switching_cost, warm_up, warm_up_losses, moves: true, logs, ..Scout::default() };
    scout = Scout { leader, at, round, planned_at, reviewed_at: planned_at, chosen_at: round, age, salt, ..scout };
    scout.records = old.records.into_iter().map(record).collect();
    scout.resize(scout.records.len());
    for (action, since, former) in old.tracker.map_or(Vec::new(), |tracker| tracker.1) {
        if let Some(sentry) = scout.sentries.get_mut(action) {
            (sentry.since, sentry.former) = (since, Some(Box::new(record(former))));
        }
    }
    scout
}
