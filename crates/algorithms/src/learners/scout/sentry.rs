//! Sudden changes: an alarm on each action that is seen, and a hope for each that is not.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::evidence::{Record, Tally, is_amount};

/// Sounds when an action's losses have left their forecast, upwards or downwards.
///
/// It stakes 1 on each surprise z, in standard deviations, and lets its winnings ride. With x = `BET` z, a bet pays
/// 1 + x + x²/2 if it is right, and one over that for |x| if it is wrong, each over 1 + `BET`²/2 (after Catoni 2012). That has
/// a mean of at most 1 for *any* noise of the forecast variance, so rare outcomes and heavy tails ring no false alarms.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Alarm {
    /// What it has won: positive by betting on a rise in the loss, and negative by betting on a fall.
    pub(crate) won: f64,
    /// What has been seen since that was last small.
    pub(crate) recent: Tally,
}

/// The winnings that are no longer small.
const STIRRED: f64 = 7.0;

impl Alarm {
    /// Takes a surprise about an action whose record has so many `rounds` and `wild` losses, and says whether it sounds.
    #[inline]
    pub(crate) fn check(&mut self, surprise: f64, seen: Tally, rounds: f64, wild: f64) -> bool {
        let (x, fair) = (BET * surprise.abs(), 1.0 / (1.0 + 0.5 * BET * BET));
        // Wild losses are left out of the variance, so their own rate limits what one may win.
        let most = if surprise > WILD { (1.0 + 0.2 * (rounds + 100.0) / wild).min(STEP) } else { STEP };
        let (pay, before) = (1.0 + x + 0.5 * x * x, self.won * surprise.signum());
        let right = (1.0 + before.max(0.0)) * pay.min(most) * fair - 1.0;
        let wrong = (1.0 - before.min(0.0)) / pay * fair - 1.0;
        let after = if right > wrong { right.max(0.0) } else { -wrong.max(0.0) };
        if before.abs() < STIRRED || before * after <= 0.0 {
            self.recent = Tally::default();
        }
        self.won = after * surprise.signum();
        self.recent.add(seen.count, seen.total);
        after.abs() > ALARM * (1.0 + rounds)
    }

    /// Whether the action may be failing.
    pub(super) fn is_stirring(&self) -> bool {
        self.won > STIRRED
    }

    pub(crate) fn is_valid(&self) -> bool {
        is_amount(self.won.abs()) && self.recent.is_valid()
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
    /// The round of its last loss from a log.
    pub(super) noted_at: u64,
    /// If it changed for the worse, its record from before. It has then *fallen*, and may recover.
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
