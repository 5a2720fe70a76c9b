//! What replicas tell each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ticket::fresh_mark;
use crate::Random;
use crate::saved::{Format, SavedError};

const FORMAT: Format = Format::new(*b"SDLGNEWS", 1);

/// The most bytes in one piece of [news](crate::Service::news), which therefore fits in a datagram.
pub const MAX_NEWS: usize = 60_000;
/// The bytes of a piece without its items, and of an item without its names.
const OVERHEAD: (usize, usize) = (49, 41);
/// The most pairs of an action and a context that are gathered for one piece.
const MAX_ITEMS: usize = 1024;
/// The most losses that an item stands for. Past that the older ones fade, so that news is always of late.
const MAX_COUNT: f64 = 1024.0;
/// The most replicas that are remembered. The one that has been silent for longest makes way.
const MAX_SENDERS: usize = 1024;
/// A replica still counts as company after so many of its pieces have been lost.
const LATELY: u64 = 4;

/// A piece of news. Names are bytes, since for a `String` bincode fills as much memory as is claimed before it reads any.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Piece {
    sender: u64,
    /// How many pieces the sender made before it, and how many choices since the last.
    serial: u64,
    span: u64,
    pub(super) are_rewards: bool,
    pub(super) items: Vec<Item>,
}

/// What was seen of one action in one context.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Item {
    pub(super) action: Vec<u8>,
    pub(super) context: Option<Vec<u8>>,
    pub(super) count: f64,
    /// In the user's units, so that replicas need not have the same range.
    pub(super) mean: f64,
    /// The sender's choices since the last of them was asked for.
    pub(super) age: u64,
}

impl Piece {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, SavedError> {
        if bytes.len() > MAX_NEWS {
            return Err(SavedError::Malformed(format!("it is longer than {MAX_NEWS} bytes")));
        }
        let piece: Self = FORMAT.open(bytes)?;
        let is_valid = |item: &Item| (1.0..=MAX_COUNT).contains(&item.count) && item.mean.is_finite();
        let malformed = || SavedError::Malformed("a count or a mean is out of range".into());
        if piece.items.iter().all(is_valid) { Ok(piece) } else { Err(malformed()) }
    }
}

/// Some losses: how many, their total, and the time of the last.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sighting {
    pub(super) count: f64,
    pub(super) total: f64,
    pub(super) time: u64,
}

impl Sighting {
    #[inline]
    fn add(&mut self, loss: f64, time: u64) {
        let kept = if self.count < MAX_COUNT { 1.0 } else { 1.0 - 1.0 / MAX_COUNT };
        *self = Self { count: kept * self.count + 1.0, total: kept * self.total + loss, time };
    }
}

/// Which of one sender's pieces have been heard.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Heard {
    newest: u64,
    /// Bit i stands for the piece that is i older than the newest. Any that is older than them all is of no use.
    window: u64,
    time: u64,
}

/// One replica's side of the exchange. A copy, loaded or forked, keeps only what it has heard: it is another sender, and
/// what its original saw is for the original to tell.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Exchange {
    heard: BTreeMap<u64, Heard>,
    /// How many replicas have been heard of late, this one included, and until when that stands.
    company: (usize, u64),
    /// This replica's place in the order in which they look round, from 0 to 1, and until when it keeps that.
    zeal: (f64, u64),
    /// This sender, its next serial number and the time of its last piece, once it has made one.
    #[serde(skip)]
    own: Option<(u64, u64, u64)>,
    /// What it has seen since, by action and context.
    #[serde(skip)]
    fresh: BTreeMap<(usize, Option<usize>), Sighting>,
}

impl Exchange {
    #[inline]
    pub(super) fn gather(&mut self, action: usize, context: Option<usize>, loss: f64, time: u64) {
        if let Some(seen) = self.fresh.get_mut(&(action, context)) {
            seen.add(loss, time);
        } else if self.fresh.len() < MAX_ITEMS {
            self.fresh.entry((action, context)).or_default().add(loss, time);
        }
    }

    /// How many replicas share their news, if this one has company, and its place among them from 0 to 1.
    pub(super) fn company(&self, now: u64) -> Option<(f64, f64)> {
        let (count, until) = self.company;
        (count > 1 && now <= until).then(|| (count as f64, self.zeal.0.clamp(0.0, 1.0)))
    }

    /// Takes a new place from time to time. Copies of one service share their generator, but not their losses.
    pub(super) fn redraw(&mut self, random: &mut Random, now: u64) {
        if now >= self.zeal.1 {
            let seed = self.fresh.values().fold(random.bits(), |seed, seen| seed.rotate_left(7) ^ seen.total.to_bits());
            self.zeal = (Random::new(seed).uniform(), now + now / 2 + 1);
        }
    }

    pub(super) fn forget(&mut self, action: usize) {
        self.fresh.extract_if((action, None)..(action + 1, None), |_, _| true).for_each(drop);
    }

    pub(super) fn start_anew(&mut self) {
        (self.own, self.fresh) = Default::default();
    }

    /// Makes a piece of what has been gathered, leaving out what does not fit.
    pub(super) fn tell(
        &mut self,
        now: u64,
        are_rewards: bool,
        item: impl Fn(usize, Option<usize>, Sighting) -> Item,
    ) -> Result<Vec<u8>, SavedError> {
        let (sender, serial, time) = self.own.unwrap_or_else(|| (fresh_mark(), 0, 0));
        self.own = Some((sender, serial + 1, now));
        let mut room = MAX_NEWS - OVERHEAD.0;
        let items = std::mem::take(&mut self.fresh).into_iter().map(|(key, seen)| item(key.0, key.1, seen));
        let items = items.filter(|item| {
            let size = OVERHEAD.1 + item.action.len() + item.context.as_ref().map_or(0, Vec::len);
            room.checked_sub(size).inspect(|&left| room = left).is_some()
        });
        let piece = Piece { sender, serial, span: now - time, are_rewards, items: items.collect() };
        self.admit(&piece, now);
        FORMAT.seal(&piece)
    }

    /// If a piece is new here, notes it and says by about how many choices it is out of date.
    pub(super) fn admit(&mut self, piece: &Piece, now: u64) -> Option<u64> {
        if self.heard.len() >= MAX_SENDERS && !self.heard.contains_key(&piece.sender) {
            let quietest = self.heard.iter().min_by_key(|(_, heard)| heard.time).map(|(&sender, _)| sender);
            self.heard.remove(&quietest?);
        }
        let heard = self.heard.entry(piece.sender).or_default();
        let shifted = |bits: u64, by: u64| if by < 64 { bits << by } else { 0 };
        let window = shifted(heard.window, piece.serial.saturating_sub(heard.newest));
        let behind = heard.newest.saturating_sub(piece.serial);
        let bit = Some(shifted(1, behind) & !window).filter(|&bit| bit != 0)?;
        *heard = Heard { newest: heard.newest.max(piece.serial), window: window | bit, time: now };
        let window = piece.span.saturating_add(1).saturating_mul(LATELY);
        let count = self.heard.values().filter(|heard| heard.time >= now.saturating_sub(window)).count();
        self.company = (count, now.saturating_add(window));
        Some(behind.saturating_mul(piece.span))
    }
}
