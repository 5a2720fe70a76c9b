//! For losses that change: an alarm on each action, and patrols of those that are out of sight.

use serde::{Deserialize, Serialize};

use super::belief::Belief;
use super::evidence::{Evidence, Record, Tally, is_amount};
use super::trips::{Situation, Trip, rank};
use crate::LearnerError;
use crate::error::ensure;

/// The shift, in standard deviations, that an alarm's sum ignores.
const SLACK: f64 = 0.25;
/// The sum that sounds an alarm.
const ALARM: f64 = 32.0;
/// The most that one observation adds, so that no alarm rests on fewer than three.
const STEP: f64 = 12.0;
/// The sum, downwards, past which a rival is followed up.
const PROMISE: f64 = 1.5;
/// The share of rounds that patrols may take. A switch counts as the rounds that it is worth.
const SHARE: f64 = 0.005;
/// The rounds between two patrols of an action that is level with the leader. Each standard deviation that it is behind
/// adds as many again, up to `FAR` of them.
const LAP: f64 = 10_000.0;
const FAR: f64 = 3.0;
/// Early on, an action is patrolled when it has been unseen for this share of the game, and for `FIRST_LAP` rounds.
const EARLY: f64 = 0.67;
const FIRST_LAP: f64 = 2_000.0;
/// The most rounds of one patrol's look.
const LOOK: f64 = 4.0;

/// The watch kept on one action.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Sentry {
    /// Page's cumulative sum of standardised surprises: positive while the action loses more than its record says.
    sum: f64,
    /// What has been seen since the sum passed a quarter of the way to an alarm.
    recent: Tally,
    /// The standard deviation of a round, and 0 until a plan has estimated it.
    deviation: f32,
    /// The slack for a fall in loss, which is larger for an action that is far behind.
    slack: f32,
    /// The round in which it was last seen.
    seen_at: u64,
}

/// An action that led until its loss rose, and may recover.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Fallen {
    action: usize,
    round: u64,
    /// Its record before then.
    record: Record,
}

/// What `tracking` adds to the state.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Tracker {
    sentries: Vec<Sentry>,
    fallen: Vec<Fallen>,
    /// The rounds that patrols may still take.
    credit: f64,
}

impl Tracker {
    pub(super) fn new(action_count: usize) -> Self {
        Self { sentries: vec![Sentry::default(); action_count], ..Self::default() }
    }

    /// Takes an observation that is already in `evidence`. If the action has changed, restarts its record and says so.
    #[inline]
    pub(super) fn check(
        &mut self,
        evidence: &mut Evidence,
        action: usize,
        seen: Tally,
        round: u64,
        leads: bool,
    ) -> bool {
        let (sentry, mean) = (&mut self.sentries[action], evidence.records[action].mean);
        sentry.seen_at = round;
        if sentry.deviation == 0.0 {
            return false;
        }
        let surprise = (seen.total - seen.count * mean) / f64::from(sentry.deviation);
        let rise = sentry.sum.max(0.0) + (surprise - SLACK * seen.count).min(STEP);
        let fall = sentry.sum.min(0.0) + (surprise + f64::from(sentry.slack) * seen.count).max(-STEP);
        let before = std::mem::replace(&mut sentry.sum, if rise > -fall { rise.max(0.0) } else { fall.min(0.0) });
        if before.abs() < ALARM / 4.0 || before * sentry.sum <= 0.0 {
            sentry.recent = Tally::default();
        }
        sentry.recent.add(seen.count, seen.total);
        if sentry.sum.abs() < ALARM {
            return false;
        }
        let record = Record { open: Tally::default(), ..evidence.records[action] };
        evidence.restart(action, sentry.recent);
        if sentry.sum > 0.0 && leads && self.fallen.iter().all(|fallen| fallen.action != action) {
            self.fallen.push(Fallen { action, round, record });
        }
        *sentry = Sentry { seen_at: round, ..Sentry::default() };
        self.credit = self.credit.max(0.0);
        true
    }

    /// Sets each alarm by the latest beliefs, `rounds` after the last time.
    pub(super) fn arm(&mut self, now: &Situation<'_>, rounds: f64) {
        for (action, sentry) in
            self.sentries.iter_mut().enumerate().filter(|&(action, _)| now.records[action].is_seen())
        {
            let deviation = now.beliefs[action].noise.sqrt();
            (sentry.deviation, sentry.slack) = (deviation as f32, SLACK.max(0.5 * now.gap(action) / deviation) as f32);
        }
        // One whose mean is back within a tenth of its noise, or that could no longer lead, is like any other.
        self.fallen.retain(|&Fallen { action, record: Record { mean, .. }, .. }| {
            let Belief { mean: present, noise, .. } = now.beliefs[action];
            action != now.leader || present > mean + 0.1 * noise.sqrt()
        });
        self.credit = (self.credit + SHARE * rounds).min(SHARE * LAP * (1.0 + now.switch / now.scale));
    }

    /// The look that is due, or else the most rounds before one may be.
    pub(super) fn patrol(&mut self, now: &Situation<'_>, round: u64) -> Result<Trip, f64> {
        let is_hidden = |action: usize| now.standing.is_ready(action) && now.is_hidden(action);
        let unseen_for = |action: usize| (round - self.sentries[action].seen_at) as f64;
        // Enough rounds to tell its record from the leader's by one standard error.
        let look = |action: usize| (now.beliefs[action].noise / now.gap(action).powi(2)).ceil().clamp(1.0, LOOK);
        let price = |action: usize, rounds: f64| rounds * now.gap(action).max(0.0) + now.switch * now.switches(action);

        let mut wait = f64::INFINITY;
        for fallen in self.fallen.iter().filter(|fallen| is_hidden(fallen.action)) {
            // The interval of least cost, if it is as likely to recover in the next n rounds as it has been down for n.
            let (action, benefit) = (fallen.action, now.beliefs[now.leader].mean - fallen.record.mean);
            let price = look(action) * now.gap(action).max(0.0) + 2.0 * now.switch;
            let due = (2.0 * price * (round - fallen.round) as f64 / benefit).sqrt().max(8.0) - unseen_for(action);
            if benefit > 0.0 && due <= 0.0 {
                return Ok(Trip { action, rounds: look(action) as u64 });
            }
            wait = if benefit > 0.0 { wait.min(due) } else { wait };
        }

        let hidden = || (0..self.sentries.len()).filter(|&action| is_hidden(action));
        let is_promising = |action: usize| self.sentries[action].sum < -PROMISE;
        let overdue = |action: usize| {
            let behind = (now.gap(action) / now.beliefs[action].noise.sqrt()).clamp(0.0, FAR);
            unseen_for(action) / (EARLY * round as f64).clamp(FIRST_LAP, LAP * (1.0 + behind))
        };
        let is_stale = |action: usize| self.credit >= 0.0 && overdue(action) >= 1.0;
        let stalest = || hidden().max_by_key(|&action| (overdue(action).to_bits(), rank(action, now.salt)));
        let (target, rounds, is_wanted): (_, _, &dyn Fn(usize) -> bool) = match hidden().find(|&it| is_promising(it)) {
            Some(action) => (action, look(action) + (-self.sentries[action].sum / 4.0).floor(), &is_promising),
            None => stalest().filter(|&it| is_stale(it)).map(|it| (it, look(it), &is_stale as _)).ok_or(wait)?,
        };
        let price_of_each = |action: usize| {
            let wanted = now.graph.shows(action).iter().filter(|&&seen| is_hidden(seen) && is_wanted(seen));
            price(action, rounds) / wanted.count() as f64
        };
        let vantages = now.graph.shown_by(target).iter().filter(|&&action| now.standing.is_up(action));
        let priced = vantages.map(|&action| (price_of_each(action), action));
        let (_, action) = priced.min_by(|one, other| one.0.total_cmp(&other.0)).ok_or(wait)?;
        self.credit -= rounds + now.switches(action) * now.switch / now.scale;
        Ok(Trip { action, rounds: rounds as u64 })
    }

    /// Clears an action's alarm, and gives its record from before it fell, if it has.
    pub(super) fn pardon(&mut self, action: usize) -> Option<Record> {
        self.sentries[action] = Sentry { seen_at: self.sentries[action].seen_at, ..Sentry::default() };
        let place = self.fallen.iter().position(|fallen| fallen.action == action)?;
        Some(self.fallen.remove(place).record)
    }

    pub(super) fn resize(&mut self, count: usize) {
        self.sentries.resize(count, Sentry::default());
    }

    pub(super) fn forget(&mut self, action: usize) {
        self.sentries[action] = Sentry::default();
        self.fallen.retain(|fallen| fallen.action != action);
    }

    pub(super) fn validate(&self, action_count: usize, round: u64) -> Result<(), LearnerError> {
        let is_valid = |&Sentry { sum, recent, deviation, slack, seen_at }: &Sentry| {
            let are_amounts = is_amount(deviation.into()) && is_amount(slack.into());
            sum.abs() < ALARM && recent.is_valid() && are_amounts && seen_at <= round
        };
        ensure(self.sentries.len() == action_count && self.sentries.iter().all(is_valid), "the alarms")?;
        let is_valid =
            |fallen: &Fallen| fallen.action < action_count && fallen.round <= round && fallen.record.is_valid();
        ensure(self.fallen.iter().all(is_valid) && self.credit.is_finite(), "the patrols")
    }
}
