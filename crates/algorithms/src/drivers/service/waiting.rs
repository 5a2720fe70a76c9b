//! What open tickets say, whatever the learner: which reports to wait for, and which actions have stopped answering.
//!
//! Time is counted in calls of `choose`, so nothing here depends on a clock.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::attendance::{Attendance, Misses};
use super::line::{Line, Ready};
use super::report::Report;
use crate::LearnerError;
use crate::error::ensure;

/// A ticket is missed once it is this many times as old as nine reports in ten are, and `GRACE` older.
const OVERDUE: f64 = 1.5;
const GRACE: f64 = 2.0;
/// The shares by which an action's own delay rises for a report that was overdue, and falls for one that was quicker.
const OWN_STEPS: (f64, f64) = (0.2, 0.003);
/// An open ticket holds back later reports for this many times the longest recent delay. While most tickets are open,
/// that delay is still growing, and the second number applies.
const PATIENCE: (f64, f64) = (1.25, 8.0);
/// With fewer requests than this at stake, early reports can do little harm, and none is held back.
const FEW: u64 = 16;
/// While all losses are at one end of the range, so many open tickets may be only lost. With more, later reports wait for all of them.
const STRAYS: u64 = 2;
/// The learner knows too little to choose while it awaits this many reports for each that it has had.
const IN_THE_DARK: u64 = 8;

/// What is kept for one action.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Lane {
    /// Its open tickets, those that have left the line included.
    open: u64,
    line: Line,
    attendance: Attendance,
    /// The delay that its own reports have needed of late, where that is more than the others'.
    delay: f64,
    is_busy: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Waiting {
    lanes: Vec<Lane>,
    /// The actions that may have tickets in line. One is tended at each choice.
    busy: VecDeque<usize>,
    stalled: BTreeSet<usize>,
    /// When a stalled action is next due a ticket, or has changed.
    wake_at: Option<u64>,
    /// When the last report came. Once every action is silent, the first ticket to be answered in time ends the silence.
    answered_at: u64,
    silent_until: u64,
    /// The total over the actions that are not stalled.
    misses: Misses,
    /// Over all actions: the tickets that are open and pending, the reports that have come, and those that the learner
    /// has had, a log's included.
    open: u64,
    pending: u64,
    answers: u64,
    learnt: u64,
    /// The delay within which nine reports in ten come, and the longest of late.
    delay: f64,
    longest: f64,
    /// Whether any loss has been other than the range's best end, and than its worst. Until both, one kind of outcome may
    /// be all still to come.
    has_left_ends: (bool, bool),
    #[serde(skip)]
    pub(super) ready: Ready,
}

impl Waiting {
    pub(super) fn new(actions: usize) -> Self {
        let mut waiting = Self::default();
        waiting.resize(actions);
        waiting
    }

    /// For a service that kept only which actions have `open` tickets, its number of `answers`, and their mean `delay`.
    pub(super) fn resume(actions: usize, open: impl Iterator<Item = usize>, answers: u64, delay: f64) -> Self {
        let mut waiting = Self { answers, delay, longest: delay, ..Self::new(actions) };
        for action in open.filter(|&action| action < actions) {
            waiting.lanes[action].open += 1;
            waiting.open += 1;
        }
        waiting
    }

    /// Any action that goes must have been [forgotten](Self::forget).
    pub(super) fn resize(&mut self, actions: usize) {
        if actions < self.lanes.len() {
            self.busy.retain(|&action| action < actions);
        }
        self.lanes.resize_with(actions, Lane::default);
    }

    #[inline]
    pub(super) fn open(&self, action: usize) -> u64 {
        self.lanes[action].open
    }

    /// How many of an action's tickets may still bring the learner news.
    #[inline]
    pub(super) fn pending(&self, action: usize) -> usize {
        self.lanes[action].line.pending()
    }

    pub(super) fn all_pending(&self) -> u64 {
        self.pending
    }

    /// The choices that are usually made between a ticket and its report. Before the first, it is at least the time so far.
    #[inline]
    pub(super) fn delay(&self, now: u64) -> f64 {
        if self.answers == 0 { now as f64 } else { self.delay }
    }

    #[inline]
    pub(super) fn is_in_the_dark(&self) -> bool {
        self.pending > self.learnt.saturating_mul(IN_THE_DARK)
    }

    /// Whether an action is stalled, and not due a ticket at this time. When all that are `available` are stalled, none is
    /// worse than the others.
    #[inline]
    pub(super) fn shuns(&self, action: usize, available: usize, time: u64) -> bool {
        (1..available).contains(&self.stalled.len()) && self.lanes[action].attendance.retry_at() > Some(time)
    }

    /// Whether a ticket was given before the end of a silence that all shared. Its timeout then says nothing of its own action.
    #[inline]
    pub(super) fn was_in_silence(&self, number: u64) -> bool {
        number < self.silent_until
    }

    /// Notes losses that came with no ticket.
    pub(super) fn learn(&mut self, count: u64) {
        self.learnt = self.learnt.saturating_add(count);
        self.has_left_ends = if count > 0 { (true, true) } else { self.has_left_ends };
    }

    #[inline]
    pub(super) fn give(&mut self, action: usize, number: u64) {
        let lane = &mut self.lanes[action];
        lane.line.push(number);
        lane.open += 1;
        self.open += 1;
        self.pending += 1;
        if !std::mem::replace(&mut lane.is_busy, true) {
            self.busy.push_back(action);
        }
        if lane.attendance.retry_at().is_some() {
            let due_at = number.saturating_add(self.overdue(action) as u64);
            self.attend(action, number, |attendance, _| attendance.put_off(due_at));
        }
    }

    /// Closes a ticket, with its report unless it was abandoned or has expired.
    #[inline]
    pub(super) fn close(&mut self, action: usize, number: u64, report: Option<Box<Report>>, now: u64) {
        let is_answered = report.is_some();
        if let Some(report) = &report {
            self.has_left_ends.0 |= report.losses.iter().any(|&loss| loss != 0.0);
            self.has_left_ends.1 |= report.losses.iter().any(|&loss| loss != 1.0);
            self.time(action, (now - 1 - number) as f64);
        }
        let waits = self.longest >= FEW as f64 || self.may_be_one_sided();
        let (lane, before) = (&mut self.lanes[action], self.ready.len());
        (lane.open, self.open) = (lane.open.saturating_sub(1), self.open.saturating_sub(1));
        let is_in_time = lane.line.close(number, report, waits, &mut self.ready);
        self.learnt = self.learnt.saturating_add((self.ready.len() - before) as u64);
        self.answered_at = if is_answered { now } else { self.answered_at };
        if is_answered && is_in_time && self.silent_until == u64::MAX {
            self.silent_until = number;
        } else if is_answered && !is_in_time {
            self.attend(action, now, |attendance, others| attendance.hear_late(others));
        }
        self.tend(action, now);
    }

    /// Moves the estimates of the delay towards one report's. A quantile of 0.9 takes nine steps up for one down.
    #[inline]
    fn time(&mut self, action: usize, delay: f64) {
        // The common one remembers for longer than its own length, so that reports in batches do not sway it.
        let step = if self.answers == 0 { delay } else { 0.125 + self.delay / (16.0 + 2.0 * self.answers as f64) };
        self.delay = delay.clamp(self.delay - step, self.delay + 9.0 * step);
        // An action's own rises only for a report that was overdue. After a sudden slowing, the last reports to come in
        // are the slowest of the old ones, and must not put off the alarm.
        let (is_late, own) = (delay > self.overdue(action), self.lanes[action].delay);
        let rise = if is_late { OWN_STEPS.0 * own.max(self.delay).max(4.0) } else { 0.0 };
        self.lanes[action].delay = delay.clamp(own * (1.0 - OWN_STEPS.1), own + rise);
        self.longest = delay.max(self.longest - 0.125);
        self.answers = self.answers.saturating_add(1);
    }

    /// The age at which an action's ticket is missed.
    #[inline]
    fn overdue(&self, action: usize) -> f64 {
        if self.answers == 0 { f64::INFINITY } else { OVERDUE * self.delay.max(self.lanes[action].delay) + GRACE }
    }

    #[inline]
    fn may_be_one_sided(&self) -> bool {
        self.has_left_ends != (true, true) && self.open > STRAYS
    }

    /// Lets time pass. Says whether the actions that are shunned may have changed.
    #[inline]
    pub(super) fn tick(&mut self, now: u64) -> bool {
        if let Some(action) = self.busy.pop_front() {
            self.tend(action, now);
            let lane = &mut self.lanes[action];
            lane.is_busy = !lane.line.is_empty();
            if lane.is_busy {
                self.busy.push_back(action);
            }
        }
        let wakes = self.wake_at.is_some_and(|time| time <= now);
        if wakes {
            let times = self.stalled.iter().filter_map(|&action| self.lanes[action].attendance.retry_at());
            self.wake_at = times.filter(|&time| time > now).min();
        }
        wakes
    }

    /// Judges an action's tickets that are closed or overdue, and releases the reports that need wait no longer.
    #[inline]
    fn tend(&mut self, action: usize, now: u64) {
        if self.lanes[action].line.is_empty() {
            return;
        }
        let overdue = self.overdue(action);
        while let Some(is_answered) = self.lanes[action].line.judge_next(now.saturating_sub(overdue as u64)) {
            let mut is_last = !is_answered && !self.stalled.is_empty() && now > self.answered_at.saturating_add(FEW);
            self.attend(action, now, |attendance, others| {
                attendance.judge(is_answered, others, now);
                is_last &= others.is_empty();
            });
            self.silent_until = if is_last { u64::MAX } else { self.silent_until };
        }
        let patience = match self.lanes[action].attendance.is_silent() {
            true => overdue,
            false if self.may_be_one_sided() => f64::INFINITY,
            false => overdue.max(self.longest * if self.open > self.answers { PATIENCE.1 } else { PATIENCE.0 }),
        };
        self.release(action, |line, ready| line.release(now.saturating_sub(patience as u64), ready));
    }

    /// Changes an action's line, and keeps the totals.
    #[inline]
    fn release(&mut self, action: usize, change: impl FnOnce(&mut Line, &mut Ready)) {
        let line = &mut self.lanes[action].line;
        let (pending, ready) = (line.pending(), self.ready.len());
        change(line, &mut self.ready);
        self.pending -= (pending - line.pending()) as u64;
        self.learnt = self.learnt.saturating_add((self.ready.len() - ready) as u64);
    }

    /// Changes an action's attendance, which is given the others' misses, and keeps the totals.
    #[inline]
    fn attend(&mut self, action: usize, now: u64, change: impl FnOnce(&mut Attendance, Misses)) {
        let attendance = &mut self.lanes[action].attendance;
        let (others, before) = (self.misses.plus(attendance.example(), -1.0), attendance.retry_at());
        change(attendance, others);
        self.misses = others.plus(attendance.example(), 1.0);
        let after = attendance.retry_at();
        if after != before {
            _ = if after.is_some() { self.stalled.insert(action) } else { self.stalled.remove(&action) };
            self.wake_at = Some(self.wake_at.unwrap_or(u64::MAX).min(after.unwrap_or(now)));
        }
    }

    /// Stops awaiting an action's open tickets, and holds none of them against it.
    pub(super) fn excuse(&mut self, action: usize, now: u64) {
        self.release(action, Line::clear);
        self.attend(action, now, |attendance, _| *attendance = Attendance::default());
    }

    pub(super) fn forget(&mut self, action: usize, now: u64) {
        self.excuse(action, now);
        let lane = &mut self.lanes[action];
        self.open = self.open.saturating_sub(lane.open);
        *lane = Lane { is_busy: lane.is_busy, ..Lane::default() };
    }

    pub(super) fn validate(&self, actions: usize, now: u64) -> Result<(), LearnerError> {
        let is_delay = |delay: f64| (0.0..=now as f64).contains(&delay);
        let is_valid = |lane: &Lane| lane.line.is_valid(now) && lane.open <= now && is_delay(lane.delay);
        let are_known = self.busy.iter().chain(&self.stalled).all(|&action| action < actions);
        ensure(self.lanes.len() == actions && are_known && self.lanes.iter().all(is_valid), "the awaited tickets")?;
        let adds_up = self.pending == (0..actions).map(|action| self.pending(action) as u64).sum();
        ensure(adds_up && self.open <= now && is_delay(self.delay) && is_delay(self.longest), "the delays")
    }
}
