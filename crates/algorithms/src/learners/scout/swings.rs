//! Swings about an action's level, and how long they last.
//!
//! A loss is its level, plus one swing for each of eight *memories*, plus noise. The swing of memory τ is a first-order
//! autoregression, which fades by e^(−1/τ) in a round. Each action has a Kalman filter over its swings, which leaves out
//! their covariances. The memories' shares of the variance are common to all actions, and are learnt by recursive maximum
//! likelihood: a share rises while the filter's errors echo at that memory. On still losses they are all 0.

use std::array::from_fn;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::evidence::is_amount;

/// A number for each memory.
pub(super) type Lanes = [f32; 8];

/// The memories, in rounds.
const MEMORIES: Lanes = [2.0, 8.0, 32.0, 128.0, 512.0, 2048.0, 8192.0, 32768.0];
/// The lengths of stay that a move is judged over.
const SPANS: Lanes = [1.0, 2.0, 4.0, 8.0, 20.0, 64.0, 256.0, 2048.0];

#[inline]
pub(super) fn sum(x: Lanes) -> f32 {
    ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
}

/// What is left of each swing after so many rounds. Less than 10⁻⁵ is nothing, so that products stay normal numbers.
fn left(rounds: f64) -> Lanes {
    MEMORIES.map(|memory| libm::exp(-rounds / f64::from(memory)) as f32).map(|it| if it < 1e-5 { 0.0 } else { it })
}

/// [`left`], from tables for the digits of `rounds` in base 64.
#[inline]
fn fade(rounds: u64) -> Lanes {
    static DIGITS: LazyLock<[[Lanes; 64]; 3]> =
        LazyLock::new(|| from_fn(|place| from_fn(|digit| left((digit << (6 * place)) as f64))));
    let (digits, rounds) = (&*DIGITS, rounds.min((1 << 18) - 1) as usize);
    from_fn(|j| digits[0][rounds & 63][j] * digits[1][rounds >> 6 & 63][j] * digits[2][rounds >> 12][j])
}

/// The least total, over the lengths of stay, of these `swings` as they fade, and of a `gap` in each round but the first.
pub(super) fn best_stay(mut swings: Lanes, gap: f64) -> f64 {
    static TOTALS: LazyLock<[Lanes; 8]> =
        LazyLock::new(|| from_fn(|j| SPANS.map(|span| (1.0 - left(span.into())[j]) / (1.0 - left(1.0)[j]))));
    swings[1] *= BRIEF as f32;
    weigh(SPANS.map(|span| gap as f32 * (span - 1.0)), &TOTALS, &swings)
        .into_iter()
        .fold(f32::INFINITY, f32::min)
        .into()
}

/// Adds to `totals` each of the `rows` times its weight. Only out of line is this compiled to vector instructions.
#[inline(never)]
fn weigh(totals: Lanes, rows: &[Lanes; 8], weights: &Lanes) -> Lanes {
    rows.iter().zip(weights).fold(totals, |totals, (row, weight)| from_fn(|span| totals[span] + weight * row[span]))
}

/// A filter over one series' swings.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Filter {
    /// Their estimates.
    pub(super) swings: Lanes,
    /// The share of each one's variance that its estimate explains.
    pub(super) known: Lanes,
    pub(super) seen_at: u64,
}

impl Filter {
    /// The same filter at a later round.
    #[inline]
    pub(super) fn at(&self, round: u64) -> Self {
        let left = fade(round.saturating_sub(self.seen_at));
        let known = from_fn(|j| self.known[j] * left[j] * left[j]);
        Self { swings: from_fn(|j| self.swings[j] * left[j]), known, seen_at: round.max(self.seen_at) }
    }

    /// Takes the `error` of its forecast. Returns the gains, and the error's variance as a share of a round's.
    #[inline]
    fn correct(&mut self, shares: &Lanes, noise: f32, error: f32) -> (Lanes, f32) {
        let doubt: Lanes = from_fn(|j| shares[j] * (1.0 - self.known[j]));
        let variance = sum(doubt) + noise;
        let gains = doubt.map(|it| it / variance);
        self.swings = from_fn(|j| self.swings[j] + gains[j] * error);
        self.known = from_fn(|j| self.known[j] + gains[j] * (1.0 - self.known[j]));
        (gains, variance)
    }
}

/// One action's swings.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Trail {
    /// What is left of them after the part that all actions share.
    pub(super) own: Filter,
    /// How its forecast would change with each memory's share: a fading sum of its past errors.
    echo: Lanes,
    /// The standard deviation of one round about its level and context, swings included.
    pub(super) deviation: f64,
    /// The mean square that this comes from, and the number of looks in it.
    scatter: f64,
    looks: f32,
    /// How many of those looks were far enough apart to be separate.
    visits: f32,
}

impl Trail {
    /// One of which nothing is known in this round, but the `variance` of all actions.
    pub(super) fn fresh(round: u64, variance: f64) -> Self {
        Self { own: Filter { seen_at: round, ..Filter::default() }, deviation: variance.sqrt(), ..Self::default() }
    }
}

/// A look at an action. Its losses are means over its rounds.
pub(super) struct Look {
    pub(super) round: u64,
    pub(super) rounds: f64,
    /// The loss, less the action's level and context.
    pub(super) residual: f64,
    /// The variance of the belief about that level, and the rounds that it rests on.
    pub(super) doubt: f64,
    pub(super) record: f64,
    pub(super) is_played: bool,
}

/// What has been learnt of how losses swing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Swings {
    /// Each memory's share of the variance: its estimate, the information in that, and what is proved of it.
    estimates: Lanes,
    information: Lanes,
    pub(super) shares: Lanes,
    /// The swings of whichever action was played, in its standard deviations.
    pub(super) common: Filter,
    /// The sums of a regression on those, of what an action lost when it was first seen again.
    sharing: (f64, f64),
    /// How much of each memory's forecast the shorter ones leave to it.
    reach: Lanes,
    /// The share of a forecast that turns over in a round, and the variance of its lasting steps as a share of a round's.
    pub(super) turnover: f32,
    pub(super) step: f32,
    /// The variance of a round over all actions.
    pub(super) pooled: f64,
}

impl Swings {
    /// The share of the variance that is not noise.
    #[inline]
    pub(super) fn share(&self) -> f64 {
        sum(self.shares).into()
    }

    /// The variance of an action's round, taken to be no less than everyone's, and never 0.
    #[inline]
    pub(super) fn variance(&self, trail: &Trail) -> f64 {
        trail.deviation.powi(2).max(self.pooled).max(f64::MIN_POSITIVE)
    }

    /// How far an unseen action swings with the one that is played, κ, from 0 to 1.
    #[inline]
    fn sharing(&self) -> f64 {
        ((self.sharing.0 + 1.0) / (self.sharing.1 + 2.0)).clamp(0.0, 1.0)
    }

    /// How far the slow swings that all actions share have now moved this one. Records leave that out, so that an action
    /// is not judged by the hours in which it happened to be seen. It stays short of the action's whole `swing`, so a
    /// level cannot run away from its losses.
    #[inline]
    pub(super) fn tide(&self, trail: &Trail, swing: f64) -> f64 {
        if self.share() == 0.0 {
            return 0.0;
        }
        // A swing of 32 rounds is part of a slow one, unless the quicker ones outweigh it.
        let first = if self.shares[0] + self.shares[1] > self.shares[2] { 3 } else { 2 };
        let slow = self.common.swings[first..].iter().sum::<f32>();
        (self.sharing() * trail.deviation * f64::from(slow)).max(swing.min(0.0)).min(swing.max(0.0)) * 0.9
    }

    /// Returns each action's whole filter at `round`, with the shared part.
    #[inline]
    pub(super) fn forecaster(&self, round: u64) -> impl Fn(&Trail) -> Filter + use<> {
        let (sharing, common) = (self.sharing(), self.common.at(round));
        move |trail| {
            let (own, part) = (trail.own.at(round), (sharing * trail.deviation) as f32);
            Filter { swings: from_fn(|j| own.swings[j] + part * common.swings[j]), ..own }
        }
    }

    /// Pools the actions' scatter, where the losses have this `scale`.
    pub(super) fn pool(&mut self, trails: &mut [Trail], scale: f64) {
        let add = |(looks, total), it: &Trail| (looks + f64::from(it.looks), total + f64::from(it.looks) * it.scatter);
        let (looks, total) = trails.iter().fold((1.0, 0.1 * scale * scale), add);
        self.pooled = total / looks;
        trails.iter_mut().for_each(|trail| self.blend(trail));
    }

    /// Sets an action's deviation between its own scatter and everyone's. Looks within one swing count as few.
    #[inline]
    fn blend(&self, trail: &mut Trail) {
        let (looks, lasting) = (f64::from(trail.looks), self.share() - f64::from(self.shares[0] + self.shares[1]));
        let crowding = if lasting > 0.0 { looks * lasting / (1.0 + f64::from(trail.visits)) } else { 0.0 };
        let trust = looks / (looks + SCATTER * (1.0 + crowding));
        trail.deviation = (trust * trail.scatter + (1.0 - trust) * self.pooled).sqrt();
    }

    /// Adds to an action's scatter the `square` of a residual, which was a mean over `rounds`.
    #[inline]
    pub(super) fn measure(&self, trail: &mut Trail, square: f64, rounds: f64) {
        trail.looks = trail.looks.min(RECALL as f32) + 1.0;
        let square = square * rounds / (1.0 + self.share() * (rounds - 1.0));
        trail.scatter += (square - trail.scatter) * f64::from(trail.looks).recip();
    }

    /// Learns from a look at an action whose `whole` filter was forecast. The played action's must come first.
    #[inline]
    pub(super) fn learn(&mut self, trail: &mut Trail, mut whole: Filter, look: &Look) {
        let (unseen, rounds) = (look.round.saturating_sub(trail.own.seen_at), look.rounds as f32);
        let (deviation, residual, left) = (trail.deviation as f32, look.residual as f32, fade(unseen));
        let mut common = self.common.at(look.round);
        let noise = (1.0 - sum(self.shares)) / rounds + (look.doubt / trail.deviation.powi(2)) as f32;
        let (error, known) = (residual - sum(whole.swings), whole.known);
        let (gains, variance) = whole.correct(&self.shares, noise, error);
        let (error, echo): (_, Lanes) = (error / deviation, from_fn(|j| trail.echo[j] * left[j]));
        if look.is_played && unseen as f64 > look.rounds {
            let since = f64::from(sum(from_fn(|j| common.swings[j] * (1.0 - left[j]))));
            let moved = f64::from(error) + self.sharing() * since;
            self.sharing = (self.sharing.0 + since * moved, self.sharing.1 + since * since);
        }
        let is_told = |j: usize| rounds <= MEMORIES[j] && SEASONED as f32 * MEMORIES[j] <= look.record as f32;
        self.score(from_fn(|j| if is_told(j) { echo[j] * self.reach[j] } else { 0.0 }), error, variance);
        trail.echo = from_fn(|j| echo[j] * (1.0 - gains[j] * self.reach[j]) + (1.0 - known[j]) * error / variance);
        if look.is_played {
            // It takes only the error that time alone would have brought. So the step from one action to the next stays
            // with the new action, and is not blamed on all.
            let steady = sum(from_fn(|j| self.shares[j] * (1.0 - common.known[j]))) + noise;
            let (gains, variance) = common.correct(&self.shares, noise, error * steady / variance);
            self.common = common;
            self.turnover = sum(gains) / rounds;
            self.step = (sum(gains) - gains[0]).powi(2) * variance / rounds;
            let mut taken = 1.0;
            for (j, memory) in MEMORIES.into_iter().enumerate() {
                self.reach[j] = 1.0 / taken;
                taken += gains[j] * (memory / rounds - 0.5).max(0.0);
            }
        }
        trail.visits += 0.5 * (1.0 - left[3]);
        self.blend(trail);
        let part = (self.sharing() * trail.deviation) as f32;
        trail.own = Filter { swings: from_fn(|j| whole.swings[j] - part * common.swings[j]), ..whole };
    }

    /// A step of Fisher's scoring, for a forecast with this `error` and `variance`, and these derivatives by the shares.
    /// The information is half what the model expects and half what the scores show, which allows for heavy tails.
    #[inline]
    fn score(&mut self, slopes: Lanes, error: f32, variance: f32) {
        let (precision, kept) = (1.0 / variance, 1.0 - 1.0 / RECALL as f32);
        let weight = 0.5 * precision * (1.0 + error * error * precision);
        self.information = from_fn(|j| kept * self.information[j] + weight * slopes[j] * slopes[j]);
        self.estimates = from_fn(|j| {
            // The forecast used the proved share, so the estimate's own error would have been this.
            let error = error - (self.estimates[j] - self.shares[j]) * slopes[j];
            // What is forgotten gives way to the prior, which is 0.
            let pull = RATE as f32 * precision * error * slopes[j] - (1.0 - kept) * CAUTION as f32 * self.estimates[j];
            self.estimates[j] + pull / (self.information[j] + CAUTION as f32)
        });
    }

    /// Takes of each estimate what is proved, and leaves a twentieth of the variance to noise.
    #[inline]
    pub(super) fn settle(&mut self) {
        let shares = from_fn(|j| {
            let bar = (PROOF * PROOF) as f32 / (self.information[j] + CAUTION as f32);
            (self.estimates[j] - bar / self.estimates[j].max(1e-9)).max(0.0)
        });
        let excess = (sum(shares) / 0.95).max(1.0);
        self.shares = shares.map(|share| share / excess);
    }

    pub(super) fn are_valid(&self, trails: &[Trail]) -> bool {
        let are_finite = |lanes: &[Lanes]| lanes.as_flattened().iter().all(|it| it.is_finite());
        let is_valid = |it: &Trail| {
            let amounts = [it.deviation, it.scatter, it.looks.into(), it.visits.into()];
            are_finite(&[it.own.swings, it.own.known, it.echo]) && amounts.into_iter().all(is_amount)
        };
        let amounts = [self.sharing.0.abs(), self.sharing.1, self.turnover.into(), self.step.into(), self.pooled];
        are_finite(&[self.estimates, self.information, self.shares, self.common.swings, self.common.known, self.reach])
            && amounts.into_iter().all(is_amount)
            && trails.iter().all(is_valid)
    }
}
