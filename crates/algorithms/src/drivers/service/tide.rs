//! A sudden rise that all actions suffer together, such as a short outage.
//!
//! Only the action in play is seen, so a jump in its loss may be its own or everyone's. It is first taken to be
//! everyone's: the *tide* is the factor by which the loss has jumped, and the learner gets each loss divided by it. The
//! rivals are then *checked*, the best first. If one has not jumped too, the tide is taken back and the learner sees the
//! rise. Slow swings need none of this, since `scout` tells for itself how far they are shared.

use serde::{Deserialize, Serialize};

/// The losses that the level of the action in play is a moving mean of.
const MEMORY: f64 = 64.0;
/// A loss this many mean deviations from the level is wild. `JUMP` of them in a row are a new level, which is one fewer
/// than `scout` needs for an alarm.
const WILD: f64 = 5.0;
const JUMP: i32 = 3;
/// A tide above this is an incident. After `MEMORY` losses that is left to the learner, which looks out for the first
/// action to recover.
const INCIDENT: f64 = 4.0;
/// The most rivals that are checked, and the most losses that each check takes.
const RIVALS: usize = 8;
const LOSSES: f64 = 16.0;
/// The choices for which there is no tide after a jump that was not shared. They double each time.
const REST: u64 = 1_000;

/// The losses of the action in play.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Gauge {
    action: usize,
    /// How many there have been, and how many since the last jump.
    count: (f64, f64),
    /// Their moving mean, and their mean deviation as a share of that.
    level: f64,
    deviation: f64,
    /// The wild losses in a row, negative if they are low, and their total.
    wild: (i32, f64),
    /// The reports in a row that were of other actions.
    absent: f64,
}

/// A look at whether a rival has jumped too.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Check {
    action: usize,
    since: u64,
    /// The loss halfway between the rival's without the jump and with it.
    bar: f64,
    count: f64,
    total: f64,
}

/// A jump that has not been taken back.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Flood {
    /// The level before it, and the tide.
    calm: f64,
    height: f64,
    /// The rivals that have jumped too, whether there may be more to check, and the one that is being checked.
    checked: Vec<usize>,
    is_due: bool,
    check: Option<Check>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Tide {
    gauge: Gauge,
    flood: Option<Flood>,
    /// When there may be a tide again, and the length of the last rest.
    rest: (u64, u64),
}

impl Tide {
    #[inline]
    pub(super) fn height(&self) -> f64 {
        self.flood.as_ref().map_or(1.0, |flood| flood.height)
    }

    /// Takes the loss of the ticket with this number, which showed no other. Says whether the learner should have it.
    #[inline]
    pub(super) fn take(&mut self, action: usize, number: u64, loss: f64, now: u64) -> bool {
        let check = self.flood.as_ref().and_then(|flood| flood.check);
        if let Some(check) = check.filter(|check| check.action == action && number >= check.since) {
            self.weigh(check, loss, now);
            return false;
        }
        if action != self.gauge.action && self.gauge.absent < self.gauge.count.0.min(MEMORY) {
            self.gauge.absent += f64::from(check.is_none());
        } else if action != self.gauge.action || loss <= 0.0 || now < self.rest.0 {
            // A factor means nothing for outcomes that can be 0.
            self.let_go();
            self.gauge.action = action;
        } else {
            self.follow(loss, now);
        }
        true
    }

    #[inline]
    fn follow(&mut self, loss: f64, now: u64) {
        let Gauge { count, level, deviation, wild, absent, .. } = &mut self.gauge;
        (*count, *absent) = ((count.0 + 1.0, count.1 + 1.0), 0.0);
        let bound = 1.0 + WILD * *deviation + 1e-9;
        let tame = if count.0 <= MEMORY { loss } else { loss.clamp(*level / bound, *level * bound) };
        let side = i32::from(loss > tame) - i32::from(loss < tame);
        *wild = if side * wild.0 > 0 { (wild.0 + side, wild.1 + loss) } else { (side, loss) };
        if wild.0.abs() == JUMP {
            let calm = self.flood.as_ref().map_or(*level, |flood| flood.calm);
            (*level, count.1, *wild) = (wild.1 / f64::from(JUMP), JUMP.into(), (0, 0.0));
            self.flood = (*level > calm * bound.sqrt()).then(|| Flood { calm, is_due: true, ..Flood::default() });
        } else {
            *level += (tame - *level) * count.1.min(MEMORY).recip();
            *deviation += ((tame / *level - 1.0).abs() - *deviation) * count.0.min(MEMORY).recip();
        }
        match &mut self.flood {
            Some(flood) if count.1 <= MEMORY => flood.height = (*level / flood.calm).clamp(1.0, 1e12),
            Some(flood) if flood.height > INCIDENT => self.take_back(now),
            Some(flood) if *level < flood.calm * flood.height.sqrt() => self.flood = None,
            _ => {}
        }
    }

    /// The rival that is being checked, which should get this request. `usual` gives an action's loss at a tide of 1,
    /// if it is fit to lead.
    #[inline]
    pub(super) fn steer(&mut self, actions: usize, usual: impl Fn(usize) -> Option<f64>, now: u64) -> Option<usize> {
        let (flood, Gauge { action: played, level, .. }) = (self.flood.as_mut()?, self.gauge);
        if std::mem::take(&mut flood.is_due) && flood.checked.len() < RIVALS {
            let rivals = (0..actions).filter(|action| *action != played && !flood.checked.contains(action));
            let best = rivals.filter_map(|it| Some((it, usual(it)?))).min_by(|one, other| one.1.total_cmp(&other.1));
            flood.check = best.filter(|best| best.1 < level || flood.checked.is_empty()).map(|(action, usual)| {
                let bar = (usual + (usual + level - flood.calm).min(usual * flood.height)) / 2.0;
                Check { action, since: now, bar, count: 0.0, total: 0.0 }
            });
        }
        let rival = flood.check.map(|check| check.action);
        let is_fit = |action: usize| action < actions && usual(action).is_some();
        if !is_fit(played) || rival.map_or(flood.checked.is_empty(), |rival| !is_fit(rival)) {
            self.let_go();
            return None;
        }
        rival
    }

    /// Takes a loss of the rival that is being checked, and gives the verdict once that is two standard errors clear.
    fn weigh(&mut self, check: Check, loss: f64, now: u64) {
        let (Some(flood), deviation) = (&mut self.flood, self.gauge.deviation) else { return };
        let (count, total) = (check.count + 1.0, check.total + loss.min(2.0 * check.bar));
        let mean = total / count;
        if count < 2.0 || count < LOSSES && (mean - check.bar).abs() * count.sqrt() < 2.5 * deviation * mean {
            flood.check = Some(Check { count, total, ..check });
        } else if mean > check.bar {
            flood.checked.push(check.action);
            (flood.check, flood.is_due, self.gauge.absent, self.rest.1) = (None, true, 0.0, self.rest.1 / 2);
        } else {
            self.take_back(now);
        }
    }

    /// Lets the learner see the rise after all.
    fn take_back(&mut self, now: u64) {
        let rest = self.rest.1.saturating_mul(2).max(REST);
        *self = Self { rest: (now.saturating_add(rest), rest), ..Self::default() };
    }

    /// Stops following the action in play.
    #[inline]
    pub(super) fn let_go(&mut self) {
        (self.gauge, self.flood) = Default::default();
    }

    pub(super) fn is_valid(&self) -> bool {
        let Gauge { count, level, deviation, wild, .. } = self.gauge;
        let are_sizes = [count.0, count.1, level, deviation, wild.1].iter().all(|it| (0.0..=1e18).contains(it));
        let is_gauge = are_sizes && wild.0.unsigned_abs() < JUMP as u32 && (count.0 == 0.0 || level > 0.0);
        is_gauge && self.flood.as_ref().is_none_or(|flood| flood.calm > 0.0 && (1.0..=1e12).contains(&flood.height))
    }
}
