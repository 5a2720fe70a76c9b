//! Tickets, and the record of which are open.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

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
    /// Its identity within its service: how many choices came before it.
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

    /// The [probability](crate::Turn::probability) of the learner's round behind this choice. It is `None` where the
    /// learner has none, as `scout` has not, and for a stand-in for an unavailable action.
    ///
    /// It gives unbiased estimates only if each ticket is reported before the next choice. Otherwise one round may
    /// stand behind several tickets, or none.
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

    /// Values that were outside the range, and were clamped.
    pub fn clamped(&self) -> u64 {
        self.clamped
    }

    /// Losses that were not learnt from, because their action was retired or unavailable.
    pub fn set_aside(&self) -> u64 {
        self.set_aside
    }
}

/// What is kept of one ticket.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stub {
    /// Its action's number, or one of the two marks below. A graph has fewer vertices than either.
    pub(super) action: u32,
    pub(super) copy: u32,
}

pub(super) const CLOSED: u32 = u32::MAX;
pub(super) const NO_ACTION: u32 = u32::MAX - 1;

/// Gives tickets, and knows which are open.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// Tells this service from others, whatever their seeds.
    service: u32,
    /// Tells it from others that were loaded from the same file, and from itself before a restart.
    #[serde(skip, default = "fresh_mark")]
    copy: u32,
    expiry: u64,
    /// A stub for each of the latest tickets, back to the oldest open one at least.
    stubs: VecDeque<Stub>,
    pub(super) counts: Counts,
}

fn fresh_mark() -> u32 {
    RandomState::new().hash_one(0) as u32
}

impl Ledger {
    pub(super) fn new(expiry: u64) -> Self {
        Self::resume(fresh_mark(), expiry, VecDeque::new(), Counts::default())
    }

    pub(super) fn resume(service: u32, expiry: u64, stubs: VecDeque<Stub>, counts: Counts) -> Self {
        Self { service, copy: fresh_mark(), expiry, stubs, counts }
    }

    #[inline]
    pub(super) fn give(&mut self, order: Arc<Order>, probability: Option<f64>) -> Ticket {
        let Self { service, copy, counts: Counts { chosen: number, .. }, .. } = *self;
        if self.stubs.len() as u64 == self.expiry {
            self.counts.expired += u64::from(self.stubs.pop_front().is_some_and(|stub| stub.action != CLOSED));
        }
        self.stubs.push_back(Stub { action: order.action as u32, copy });
        self.counts.chosen += 1;
        Ticket { version: 1, service, copy, number, order, probability }
    }

    /// The number that an open ticket's action had. It may since have been retired.
    #[inline]
    pub(super) fn check(&self, ticket: &Ticket) -> Result<usize, ServiceError> {
        let Ticket { version, service, copy, number, .. } = *ticket;
        if version != 1 || service != self.service || number >= self.counts.chosen {
            return Err(ServiceError::Foreign(number));
        }
        let age = self.counts.chosen - number;
        match (self.stubs.len() as u64).checked_sub(age).map(|place| self.stubs[place as usize]) {
            Some(stub) if stub.copy != copy => Err(ServiceError::Foreign(number)),
            None if age > self.expiry => Err(ServiceError::Expired { number, expiry: self.expiry }),
            None | Some(Stub { action: CLOSED, .. }) => Err(ServiceError::Repeated(number)),
            Some(Stub { action, .. }) => Ok(action as usize),
        }
    }

    /// Closes a ticket that has passed [`check`](Self::check). The caller counts it.
    #[inline]
    pub(super) fn close(&mut self, ticket: &Ticket) {
        let place = self.stubs.len() - (self.counts.chosen - ticket.number) as usize;
        self.stubs[place].action = CLOSED;
        // Two at a time keeps up with the tickets that are given, and no call takes long.
        for _ in 0..2 {
            self.stubs.pop_front_if(|stub| stub.action == CLOSED);
        }
    }

    pub(super) fn validate(&self) -> Result<(), LearnerError> {
        let Counts { chosen, reported, abandoned, expired, clamped, set_aside } = self.counts;
        ensure(
            [chosen, reported, abandoned, expired, clamped, set_aside].iter().all(|&n| n < 8 * MAX_HORIZON),
            "the counts",
        )?;
        let open = self.stubs.iter().filter(|stub| stub.action != CLOSED).count() as u64;
        let fits = (1..=MAX_EXPIRY).contains(&self.expiry) && self.stubs.len() as u64 <= self.expiry.min(chosen);
        ensure(fits && chosen == reported + abandoned + expired + open, "the open tickets")
    }
}
