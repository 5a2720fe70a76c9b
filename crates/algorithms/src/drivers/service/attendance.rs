//! Whether an action misses far more of its tickets than the others do.
//!
//! Each ticket is judged in turn as answered or missed. Page's cumulative sum tests whether the action misses a share
//! `FAULTY` of the tickets that the others answer, against a share `OCCASIONAL`. If so it is *stalled*: it gets one
//! ticket at a time, at growing intervals, until it answers.

use serde::{Deserialize, Serialize};

const OCCASIONAL: f64 = 0.05;
const FAULTY: f64 = 0.35;
/// The log-likelihood ratio that stalls an action: seven misses in a row, where the others miss none.
const ALARM: f64 = 12.0;
/// Where the others miss more than this share, silence is the rule, and blames no action.
const HOPELESS: f64 = 0.75;
/// The tickets that an action's share of misses rests on.
const MEMORY: f64 = 32.0;
/// The answers in a row that end a stall.
const ANSWERS: u8 = 3;
/// The wait before a stalled action's next ticket, as a share of the time since its trouble began, and its limits.
const BACK_OFF: f64 = 0.125;
const WAITS: (f64, f64) = (8.0, 2_000.0);

/// Fading counts of tickets.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Misses {
    missed: f64,
    judged: f64,
}

impl Misses {
    #[inline]
    pub(super) fn plus(self, other: Self, weight: f64) -> Self {
        Self { missed: self.missed + weight * other.missed, judged: self.judged + weight * other.judged }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.judged < 0.5
    }

    /// The share that is missed, unless it is too high or too little known to blame another action by.
    fn as_standard(self) -> Option<f64> {
        Some((self.missed.max(0.0) + 0.5) / (self.judged + 1.0)).filter(|&share| !self.is_empty() && share <= HOPELESS)
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Attendance {
    misses: Misses,
    suspicion: f64,
    /// When it was first stalled, since suspicion was last at 0.
    troubled_since: Option<u64>,
    stall: Option<Stall>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Stall {
    retry_at: u64,
    answers: u8,
    /// Whether it has missed next to all of its tickets, and not just a share.
    is_silent: bool,
}

impl Attendance {
    /// If the action is stalled, when it may have its next ticket.
    #[inline]
    pub(super) fn retry_at(&self) -> Option<u64> {
        self.stall.map(|stall| stall.retry_at)
    }

    #[inline]
    pub(super) fn is_silent(&self) -> bool {
        self.stall.is_some_and(|stall| stall.is_silent)
    }

    /// What it adds to the standard by which the others are judged.
    #[inline]
    pub(super) fn example(&self) -> Misses {
        if self.stall.is_none() { self.misses } else { Misses::default() }
    }

    /// Takes the verdict on its next ticket.
    #[inline]
    pub(super) fn judge(&mut self, is_answered: bool, others: Misses, now: u64) {
        // A trace of a miss keeps the count a normal number.
        let ticket = Misses { missed: if is_answered { 1e-12 } else { 1.0 }, judged: 1.0 };
        self.misses = ticket.plus(self.misses, 1.0 - 1.0 / MEMORY);
        if is_answered && self.suspicion == 0.0 && self.stall.is_none() {
            return;
        }
        let Some(usual) = others.as_standard() else {
            // With no other action to compare with, only an answer ends a stall.
            self.suspicion = 0.0;
            return if is_answered || !others.is_empty() { self.acquit() } else { self.put_off(now) };
        };
        let [occasional, faulty] = [OCCASIONAL, FAULTY].map(|share| usual + share * (1.0 - usual));
        let odds = if is_answered { (1.0 - FAULTY) / (1.0 - OCCASIONAL) } else { faulty / occasional };
        self.suspicion = (self.suspicion + libm::log(odds)).clamp(0.0, ALARM);
        if is_answered {
            self.troubled_since.take_if(|_| self.suspicion == 0.0);
            self.stall =
                self.stall.map(|stall| Stall { retry_at: now, answers: stall.answers.saturating_add(1), ..stall });
            self.review(others);
        } else if self.suspicion == ALARM || self.stall.is_some() {
            self.troubled_since.get_or_insert(now);
            self.misses.missed = self.misses.missed.max(faulty * self.misses.judged);
            let is_silent = self.is_silent() || self.misses.missed > 0.9 * self.misses.judged;
            self.stall = Some(Stall { retry_at: now, answers: 0, is_silent });
            self.put_off(now);
        }
    }

    /// Takes the answer to a ticket that was judged to be missed.
    pub(super) fn hear_late(&mut self, others: Misses) {
        self.misses.missed = (self.misses.missed - 1.0).max(0.0);
        self.review(others);
    }

    /// Ends a stall after enough answers in a row, or once its share of misses is much like the others'.
    fn review(&mut self, others: Misses) {
        let usual = others.as_standard().unwrap_or(HOPELESS);
        let is_like = self.misses.missed <= self.misses.judged * (usual + (OCCASIONAL + FAULTY) / 2.0 * (1.0 - usual));
        if self.stall.take_if(|stall| is_like || stall.answers >= ANSWERS).is_some() {
            self.misses.missed = self.misses.missed.min(usual * self.misses.judged);
        }
    }

    /// Makes a stalled action wait for its next ticket, from this time on.
    #[inline]
    pub(super) fn put_off(&mut self, time: u64) {
        if let Some(stall) = &mut self.stall {
            let troubled_for = time.saturating_sub(self.troubled_since.unwrap_or(time)) as f64;
            stall.retry_at = time.saturating_add((BACK_OFF * troubled_for).clamp(WAITS.0, WAITS.1) as u64);
        }
    }

    fn acquit(&mut self) {
        *self = Self { misses: self.misses, ..Self::default() };
    }
}
