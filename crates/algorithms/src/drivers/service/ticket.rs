//! Tickets, and the record of which are open.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::error::ServiceError;
use crate::error::ensure;
use crate::{LearnerError, MAX_HORIZON};

pub(super) const MAX_EXPIRY: u64 = 100_000_000;

/// One choice of a [`Service`](crate::Service). Serialise it to send it with a request, or to keep it in a queue. Its
/// whole numbers are below 2^53, so any reader of JSON keeps them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    /// The version of these fields.
    version: u8,
    service: u32,
    copy: u32,
    number: u64,
    #[serde(with = "shared")]
    order: Arc<Order>,
    probability: Option<f64>,
}

/// What to play and what to measure. Tickets for the same move share one.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) action: usize,
    pub(super) name: String,
    pub(super) wanted: Vec<String>,
}

/// Serialises an order as if it were not shared.
mod shared {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Order, Serialize};

    pub(super) fn serialize<S: Serializer>(order: &Order, serializer: S) -> Result<S::Ok, S::Error> {
        order.serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Order>, D::Error> {
        Order::deserialize(deserializer).map(Arc::new)
    }
}

impl Ticket {
    /// Its identity within its service: how many choices came before it, [refused](Counts::refused) ones included.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The action's number, which it keeps until it is retired. The first actions have 0, 1, 2, …, and one that is
    /// added takes the lowest number that is free.
    pub fn action(&self) -> usize {
        self.order.action
    }

    /// The action's name.
    pub fn name(&self) -> &str {
        &self.order.name
    }

    /// The actions whose losses the learner would use. It may be empty, and the ticket should be closed even so.
    pub fn wanted(&self) -> impl ExactSizeIterator<Item = &str> {
        self.order.wanted.iter().map(String::as_str)
    }

    /// With [exploration](crate::ServiceSetting::with_exploration), the exact chance that this request would get this
    /// action. Dividing a loss by it gives an unbiased estimate, however late the reports are.
    ///
    /// Without, it is the [probability](crate::Turn::probability) of the learner's round behind this choice, and `None`
    /// for `scout` or where the service chose in the learner's place. That gives unbiased estimates only if each ticket
    /// is reported before the next choice, since otherwise one round may stand behind several tickets, or none.
    pub fn probability(&self) -> Option<f64> {
        self.probability
    }
}

/// What has become of a [`Service`](crate::Service)'s tickets and losses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub(super) chosen: u64,
    pub(super) reported: u64,
    pub(super) abandoned: u64,
    pub(super) expired: u64,
    pub(super) clamped: u64,
    pub(super) set_aside: u64,
    pub(super) refused: u64,
}

impl Counts {
    /// Tickets given.
    pub fn chosen(&self) -> u64 {
        self.chosen
    }

    /// Tickets reported.
    pub fn reported(&self) -> u64 {
        self.reported
    }

    /// Tickets abandoned.
    pub fn abandoned(&self) -> u64 {
        self.abandoned
    }

    /// Tickets that expired while open.
    pub fn expired(&self) -> u64 {
        self.expired
    }

    /// Tickets still open.
    pub fn open(&self) -> u64 {
        self.chosen - self.reported - self.abandoned - self.expired
    }

    /// Values that were past the range. `scout` takes them as they are, unless clamping was asked for.
    pub fn clamped(&self) -> u64 {
        self.clamped
    }

    /// Losses that were not learnt from, because their action was retired, unavailable or warming up, or because every
    /// action was silent at the time.
    pub fn set_aside(&self) -> u64 {
        self.set_aside
    }

    /// Choices that were refused because every allowed action was [full](crate::ServiceError::Full).
    pub fn refused(&self) -> u64 {
        self.refused
    }
}

/// What is kept of one ticket.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stub {
    /// Its action's number, or one of the two marks below. A graph has fewer vertices than either.
    pub(super) action: u32,
    pub(super) copy: u32,
    /// Its context's number plus one, or 0.
    context: u32,
    /// Whether it wants the losses that the learner listed.
    pub(super) is_narrow: bool,
    pub(super) is_cold: bool,
}

pub(super) const CLOSED: usize = u32::MAX as usize;
pub(super) const NO_ACTION: usize = CLOSED - 1;

impl Stub {
    #[inline]
    pub(super) fn new(action: usize, context: Option<usize>, is_narrow: bool, is_cold: bool) -> Self {
        Self { action: action as u32, copy: 0, context: context.map_or(0, |it| it as u32 + 1), is_narrow, is_cold }
    }

    #[inline]
    pub(super) fn context(self) -> Option<usize> {
        (self.context as usize).checked_sub(1)
    }

    #[inline]
    fn is_open(self) -> bool {
        self.action as usize != CLOSED
    }
}

/// Gives tickets, and knows which are open.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// Tells this service from others, whatever their seeds.
    service: u32,
    /// Tells it from others that were loaded from the same file or forked, and from itself before a restart.
    #[serde(skip, default = "fresh_mark")]
    copy: u64,
    expiry: u64,
    /// A stub for each of the latest calls of `choose`, back to the oldest open ticket at least.
    stubs: VecDeque<Stub>,
    pub(super) counts: Counts,
}

/// A number that no other service or process has. Forked processes share `RandomState`'s keys.
pub(super) fn fresh_mark() -> u64 {
    RandomState::new().hash_one((std::process::id(), SystemTime::now()))
}

impl Ledger {
    pub(super) fn new(expiry: u64) -> Self {
        Self::resume(fresh_mark() as u32, expiry, VecDeque::new(), Counts::default())
    }

    pub(super) fn resume(service: u32, expiry: u64, stubs: VecDeque<Stub>, counts: Counts) -> Self {
        Self { service, copy: fresh_mark(), expiry, stubs, counts }
    }

    /// Makes the tickets that it gives from now on foreign to every other copy.
    pub(super) fn start_anew(&mut self) {
        self.copy = fresh_mark();
    }

    /// The calls of `choose` so far, by which all time is counted.
    #[inline]
    pub(super) fn now(&self) -> u64 {
        self.counts.chosen + self.counts.refused
    }

    /// Opens a ticket, and gives the number and action of one that expires by it.
    #[inline]
    pub(super) fn open(&mut self, stub: Stub) -> Option<(u64, usize)> {
        let expired = self.push(Stub { copy: self.copy as u32, ..stub });
        self.counts.chosen += 1;
        expired
    }

    /// The ticket that has just been opened.
    #[inline]
    pub(super) fn latest(&self, order: Arc<Order>, probability: Option<f64>) -> Ticket {
        Ticket { version: 1, service: self.service, copy: self.copy as u32, number: self.now() - 1, order, probability }
    }

    /// Counts a call that gets no ticket, and gives the number and action of one that expires by it.
    pub(super) fn refuse(&mut self) -> Option<(u64, usize)> {
        let expired = self.push(Stub::new(CLOSED, None, false, false));
        self.counts.refused += 1;
        expired
    }

    #[inline]
    fn push(&mut self, stub: Stub) -> Option<(u64, usize)> {
        let is_full = self.stubs.len() as u64 == self.expiry;
        let oldest = self.stubs.pop_front_if(|_| is_full).filter(|oldest| oldest.is_open());
        self.stubs.push_back(stub);
        self.counts.expired += u64::from(oldest.is_some());
        oldest.map(|oldest| (self.now() - self.expiry, oldest.action as usize))
    }

    /// An open ticket's stub. Its action may since have been retired.
    #[inline]
    pub(super) fn check(&self, ticket: &Ticket) -> Result<Stub, ServiceError> {
        let Ticket { version, service, copy, number, .. } = *ticket;
        if version != 1 || service != self.service || number >= self.now() {
            return Err(ServiceError::Foreign(number));
        }
        let age = self.now() - number;
        match (self.stubs.len() as u64).checked_sub(age).map(|place| self.stubs[place as usize]) {
            Some(stub) if stub.copy != copy => Err(ServiceError::Foreign(number)),
            None if age > self.expiry => Err(ServiceError::Expired { number, expiry: self.expiry }),
            stub => stub.filter(|stub| stub.is_open()).ok_or(ServiceError::Repeated(number)),
        }
    }

    /// Closes a ticket that has passed [`check`](Self::check). The caller counts it.
    #[inline]
    pub(super) fn close(&mut self, ticket: &Ticket) {
        let place = self.stubs.len() - (self.now() - ticket.number) as usize;
        self.stubs[place].action = CLOSED as u32;
        // Two at a time keeps up with the tickets that are given, and no call takes long.
        for _ in 0..2 {
            self.stubs.pop_front_if(|stub| !stub.is_open());
        }
    }

    pub(super) fn validate(&self, contexts: usize) -> Result<(), LearnerError> {
        let Counts { chosen, reported, abandoned, expired, clamped, set_aside, refused } = self.counts;
        let counts = [chosen, reported, abandoned, expired, clamped, set_aside, refused];
        ensure(counts.iter().all(|&count| count < 8 * MAX_HORIZON), "the counts")?;
        let open = self.stubs.iter().filter(|stub| stub.is_open()).count() as u64;
        let are_known = self.stubs.iter().all(|stub| stub.context as usize <= contexts);
        let fits = (1..=MAX_EXPIRY).contains(&self.expiry) && self.stubs.len() as u64 <= self.expiry.min(self.now());
        ensure(are_known && fits && chosen == reported + abandoned + expired + open, "the open tickets")
    }
}
