//! Sudden changes: an alarm on each action that is seen, and a hope for each that is not.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::evidence::{Record, Tally, is_amount};

/// Sounds when an action's losses have left their forecast, upwards or downwards.
///
/// It bets on each surprise z, in standard deviations, and keeps the logarithm of its winnings since they were last at
/// their lowest. With x = `BET` z, a bet pays (1 + x + x²/2) or eˣ, whichever is less, over e^(`BET`²/2) (Catoni 2012). That
/// has a mean of at most 1 for *any* noise of the forecast variance, so rare outcomes and heavy tails ring no false alarms.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Alarm {
    /// Positive while the action loses more than was forecast.
    pub(crate) sum: f64,
    /// What has been seen since the sum was last near 0.
    pub(crate) recent: Tally,
}

/// The sum at which an alarm is no longer near 0.
const STIRRED: f64 = 2.0;

#[inline]
fn winnings(surprise: f64, most: impl Fn() -> f64) -> f64 {
    let x = BET * surprise;
    let won = if x <= 0.0 { x } else { libm::log(1.0 + x + 0.5 * x * x).min(most()) };
    won - 0.5 * BET * BET
}

impl Alarm {
    /// Takes a surprise about an action whose record has so many `rounds` and `wild` losses, and says whether it sounds.
    #[inline]
    pub(crate) fn check(&mut self, surprise: f64, seen: Tally, rounds: f64, wild: f64) -> bool {
        // Wild losses are left out of the variance, so their own rate limits what one may win.
        let most = || if surprise > WILD { libm::log(1.0 + 0.2 * (rounds + 100.0) / wild).min(STEP) } else { STEP };
        let (rise, fall) =
            (self.sum.max(0.0) + winnings(surprise, most), self.sum.min(0.0) - winnings(-surprise, most));
        let before = std::mem::replace(&mut self.sum, if rise > -fall { rise.max(0.0) } else { fall.min(0.0) });
        if before.abs() < STIRRED || before * self.sum <= 0.0 {
            self.recent = Tally::default();
        }
        self.recent.add(seen.count, seen.total);
        self.sum.abs() > ALARM && self.sum.abs() > ALARM + libm::log(1.0 + rounds)
    }

    /// Whether the action may be failing.
    pub(super) fn is_stirring(&self) -> bool {
        self.sum > STIRRED
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.sum.abs() < 1e3 && self.recent.is_valid()
    }
}

/// What a look at a hidden action may find.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Hope {
    /// The chance that it has turned good.
    pub(super) chance: f64,
    /// What finding out now is expected to save over finding out later.
    pub(super) worth: f64,
}

/// The watch kept on one action.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Sentry {
    pub(super) alarm: Alarm,
    /// Its wild losses until the alarm stirred.
    pub(super) calm: Tally,
    /// The round of its last change.
    pub(super) since: u64,
    /// If that was for the worse, its record from before. It has then *fallen*, and may recover.
    pub(super) former: Option<Box<Record>>,
    /// The odds that it has turned good unseen (Shiryaev 1963). Time raises them, and a poor loss lowers them.
    pub(super) odds: f64,
    /// How far its level would have dropped.
    pub(super) shift: f64,
}

impl Sentry {
    /// Weighs a loss that is `residual` above the action's level, and has this `variance`.
    #[inline]
    pub(super) fn weigh(&mut self, residual: f64, variance: f64) {
        if self.odds > 0.0 {
            let evidence = -self.shift * (residual + 0.5 * self.shift) / variance;
            self.odds = (self.odds * libm::exp(evidence.min(3.0))).min(1e3);
        }
    }

    /// Lets `elapsed` rounds pass unseen, up to `round`. A state is as likely to end in the next n rounds as it has lasted
    /// for n, so changes come at `rate` over the time since the last. A change would beat the leader by `prize`.
    pub(super) fn wait(&mut self, round: u64, elapsed: f64, rate: f64, prize: f64, horizon: f64) -> Hope {
        let lasted = round.saturating_sub(self.since) as f64;
        let hazard = rate / (lasted + 3.0);
        self.odds = (self.odds + hazard * elapsed.min(lasted) * (1.0 + self.odds)).min(1e3);
        let chance = self.odds / (1.0 + self.odds);
        // The next look would come after as long again as these odds took to build up.
        Hope { chance, worth: prize * chance * (self.odds.min(1.0) / hazard).min(horizon) }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.alarm.is_valid()
            && self.calm.is_valid()
            && is_amount(self.odds)
            && is_amount(self.shift)
            && self.former.iter().all(|record| record.is_valid())
    }
}
