//! One action's latest tickets, which puts its reports back in the order of their requests.
//!
//! Where good news comes sooner than bad, or bad sooner than good, the reports that have arrived are no fair sample.
//! Those of all the tickets up to some point are one.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::report::Report;

/// The reports that an action's usual loss is a moving mean of.
const MEMORY: f64 = 64.0;

#[derive(Debug, Serialize, Deserialize)]
enum State {
    Open,
    /// Abandoned, or expired.
    Dropped,
    /// With its report, if that is being held back.
    Answered(Option<Box<Report>>),
}

/// The tickets of an action, from the oldest that is still to be judged or released.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Line {
    tickets: VecDeque<(u64, State)>,
    /// How many of them have been judged as answered or missed, and how many no longer hold back later reports.
    judged: usize,
    released: usize,
    /// How many reports are held back, and the total of their own losses.
    held: (usize, f64),
    /// A moving mean of the own losses that were released, their mean distance from it, and their number.
    usual: (f64, f64, f64),
}

impl Line {
    pub(super) fn is_empty(&self) -> bool {
        self.tickets.is_empty()
    }

    /// How many tickets may still bring the learner news.
    #[inline]
    pub(super) fn pending(&self) -> usize {
        self.tickets.len() - self.released
    }

    #[inline]
    pub(super) fn push(&mut self, number: u64) {
        self.tickets.push_back((number, State::Open));
    }

    /// Closes a ticket. Its report goes to `ready`, unless it `waits` for earlier ones. Says whether the ticket is still
    /// to be judged.
    #[inline]
    pub(super) fn close(&mut self, number: u64, report: Option<Box<Report>>, waits: bool, ready: &mut Ready) -> bool {
        let place = match self.tickets.front() {
            Some(first) if first.0 == number => Some(0),
            _ => self.tickets.binary_search_by_key(&number, |ticket| ticket.0).ok(),
        };
        let state = match report {
            None => State::Dropped,
            Some(report) if waits && place.is_some_and(|place| place > self.released) => {
                self.held = (self.held.0 + 1, self.held.1 + report.own_loss().unwrap_or(self.usual.0));
                State::Answered(Some(report))
            }
            // One that is out of its turn is no sample of what is usual.
            Some(report) if place.is_none_or(|place| place < self.released) => {
                ready.push(report);
                State::Answered(None)
            }
            Some(report) => {
                self.pass_on(report, ready);
                State::Answered(None)
            }
        };
        place.inspect(|&place| self.tickets[place].1 = state).is_some_and(|place| place >= self.judged)
    }

    /// Judges the next ticket, if it is closed or was given `before` that time: whether it was answered.
    #[inline]
    pub(super) fn judge_next(&mut self, before: u64) -> Option<bool> {
        let is_answered = match self.tickets.get(self.judged)? {
            (number, State::Open) if *number >= before => return None,
            (_, state) => matches!(state, State::Answered(_)),
        };
        self.judged += 1;
        Some(is_answered)
    }

    /// Releases reports in order, as far as the first open ticket that was not given `before` that time.
    #[inline]
    pub(super) fn release(&mut self, before: u64, ready: &mut Ready) {
        let is_urgent = self.is_urgent();
        while let Some((number, state)) = self.tickets.get_mut(self.released) {
            match state {
                State::Open if *number >= before && !(is_urgent && self.held.0 > 0) => break,
                State::Answered(report) if report.is_some() => {
                    let own = report.as_ref().and_then(|report| report.own_loss()).unwrap_or(self.usual.0);
                    self.held = if self.held.0 > 1 { (self.held.0 - 1, self.held.1 - own) } else { (0, 0.0) };
                    report.take().into_iter().for_each(|report| self.pass_on(report, ready));
                }
                _ => {}
            }
            self.released += 1;
        }
        while self.judged.min(self.released) > 0 {
            self.tickets.pop_front();
            (self.judged, self.released) = (self.judged - 1, self.released - 1);
        }
    }

    /// Whether most of the pending tickets have reported, and worse than usual. Such news waits for no straggler.
    #[inline]
    fn is_urgent(&self) -> bool {
        let ((count, total), (mean, spread, seen)) = (self.held, self.usual);
        2 * count > self.pending() && seen == MEMORY && total > count as f64 * (mean + spread)
    }

    #[inline]
    fn pass_on(&mut self, report: Box<Report>, ready: &mut Ready) {
        if let Some(loss) = report.own_loss() {
            let (mean, spread, seen) = &mut self.usual;
            *seen = MEMORY.min(*seen + 1.0);
            let step = seen.recip();
            *mean += step * (loss - *mean);
            *spread += step * ((loss - *mean).abs() - *spread);
        }
        ready.push(report);
    }

    /// Releases every report, and judges none of the tickets.
    pub(super) fn clear(&mut self, ready: &mut Ready) {
        self.judged = self.tickets.len();
        self.release(u64::MAX, ready);
    }

    pub(super) fn is_valid(&self, now: u64) -> bool {
        let is_whole = |(number, state): &(u64, State)| match state {
            State::Answered(Some(report)) => report.number == *number && *number < now && report.is_valid(),
            _ => *number < now,
        };
        let fits = [self.judged, self.released, self.held.0].iter().all(|&count| count <= self.tickets.len());
        fits && self.tickets.iter().all(is_whole)
    }
}

/// Reports that are due to the learner. They stay in their boxes, which are used again.
#[allow(clippy::vec_box)]
pub(super) type Ready = Vec<Box<Report>>;
