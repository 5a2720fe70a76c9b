//! From the evidence to a belief about each action's level: scale, noise, pairing, shrinking and tails.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::constants::*;
use super::evidence::{Logs, Record, Tally, is_amount};

/// What is believed of one action.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Belief {
    /// Its level: its mean loss, μ.
    pub(super) mean: f64,
    /// The variance of that belief, σ². Before shrinking it is infinite for an unseen action.
    pub(super) variance: f64,
    /// The variance of one round's loss, v. It is 0 until a plan has judged the action.
    pub(super) noise: f64,
    /// What is left of that in a round that also shows the leader, r.
    #[serde(skip)]
    pub(super) paired_noise: f64,
    /// The part of the level that wild losses make.
    pub(super) tail: f64,
}

impl Belief {
    /// The level without wild losses.
    #[inline]
    pub(super) fn usual(&self) -> f64 {
        self.mean - self.tail
    }
}

/// Sums over the rows that showed both an action and the leader. x is the leader's mean in a row and y the action's,
/// each less its overall mean.
#[derive(Debug, Clone, Copy, Default)]
struct Pair {
    action: usize,
    rows: f64,
    count: f64,
    x: f64,
    y: f64,
    xx: f64,
    xy: f64,
    yy: f64,
}

/// A belief for each action, as of the last plan.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Beliefs {
    pub(super) of: Vec<Belief>,
    /// The variance of a round over all actions, v̄.
    pub(super) noise: f64,
    /// The distance from the least level to the median.
    pub(super) spread: f64,
    /// The scale of the losses, S. Neither a wild loss nor a very poor action moves it.
    pub(super) scale: f64,
    /// A level above this is wild among the others.
    pub(super) ceiling: f64,
    /// Whether no action stands out from the others by more than chance would make it.
    #[serde(skip)]
    pub(super) are_alike: bool,
    #[serde(skip)]
    pairs: Vec<Pair>,
    /// Each action's place in `pairs`, from 1, while they are being summed.
    #[serde(skip)]
    places: Vec<u32>,
}

impl Beliefs {
    /// Finds the noise and the scale, from each action's record and level. The scale is 1 while all losses are the same.
    pub(super) fn survey<'a>(&mut self, actions: impl Iterator<Item = (&'a Record, f64)>) {
        let (mut squares, mut freedom, mut levels) = (0.0, 0.0_f64, Vec::with_capacity(self.of.len()));
        for (record, level) in actions {
            (squares, freedom) = (squares + record.squares, freedom + record.freedom);
            levels.extend(record.is_seen().then_some(level));
        }
        self.noise = squares / freedom.max(1.0);
        if levels.is_empty() {
            levels.push(0.0);
        }
        let (half, is_even) = (levels.len() / 2, levels.len().is_multiple_of(2));
        let (lower, &mut median, higher) = levels.select_nth_unstable_by(half, f64::total_cmp);
        let least = lower.iter().copied().fold(median, f64::min);
        let low_median = if is_even { lower.iter().copied().fold(least, f64::max) } else { median };
        let (range, rounding) = (higher.iter().copied().fold(median, f64::max) - least, 1e-9 * least.abs());
        self.spread = median - least;
        let scale = (SCALE_NOISE * self.noise + SCALE_LEVELS * self.spread.powi(2)).sqrt();
        self.scale = [scale, range].into_iter().find(|&it| it > rounding.max(1e-30)).unwrap_or(1.0);
        self.ceiling = low_median + rounding + WILD * (self.noise + (low_median - least).powi(2)).sqrt();
    }

    /// The variance of one round of an action, by its own record and a little by everyone's.
    pub(super) fn noise_of(&self, record: &Record) -> f64 {
        (record.squares + POOLED * self.noise) / (record.freedom + POOLED)
    }

    /// The noise that is added for rare losses that so many rounds have not shown.
    pub(super) fn unseen_noise(&self, rounds: f64) -> f64 {
        // Levels that are far apart say nothing of rare losses.
        let most = if self.noise > 0.0 { 16.0 * self.noise } else { f64::INFINITY };
        RARE * self.scale.powi(2).min(most) / (rounds + 1.0)
    }

    /// How far an action that is better than it seems would beat one that has this `loss`. That is never past 0.
    pub(super) fn prize(&self, loss: f64) -> f64 {
        (PRIZE * self.scale + PRIZE_LEVELS * self.spread).min(if loss > 0.0 { loss } else { f64::INFINITY })
    }

    /// Works out every belief, after a survey. Some action must have been seen.
    pub(super) fn update(&mut self, records: &[Record], logs: &Logs, graph: &Graph, leader: Option<usize>) {
        // A rival that is as good as the leader is about as noisy. So a run of misses does not look like certainty.
        let least_noise = leader.map_or(0.0, |leader| self.noise_of(&records[leader]));
        let (mut rounds, mut wild) = (1.0, Tally::default());
        for (action, record) in records.iter().enumerate() {
            if record.is_seen() {
                rounds += record.count;
                wild.add(record.wild.count, record.wild.total);
            }
            let noise = self.noise_of(record).max(least_noise) + self.unseen_noise(record.count);
            let (mean, variance) = (record.mean, noise / record.count);
            self.of[action] = Belief { mean, variance, noise, paired_noise: noise, tail: 0.0 };
        }
        if let Some(leader) = leader {
            self.pair(records, logs, graph, leader);
        }
        self.shrink();
        self.add_tails(records, rounds, wild);
    }

    /// Takes from each estimate what its losses shared with the leader's.
    fn pair(&mut self, records: &[Record], logs: &Logs, graph: &Graph, leader: usize) {
        self.sum_pairs(records, logs, graph, leader);
        let ridge = RIDGE * self.of[leader].noise;
        for &Pair { action, rows, count, x, y, xx, xy, yy } in &self.pairs {
            self.places[action] = 0;
            let (xx, xy, yy) = (xx - x * x / count, xy - x * y / count, yy - y * y / count);
            let slope = (xy + ridge) / (xx.max(0.0) + ridge);
            let residual = (yy - 2.0 * slope * xy + slope * slope * xx).max(0.0);
            let belief = &mut self.of[action];
            let left = (residual + belief.noise) / ((rows - 2.0).max(0.0) + 1.0);
            belief.paired_noise = belief.noise.min(left);
            // The other rounds' deviations from the overall mean sum to −y.
            let others = (records[action].count - count).max(0.0);
            belief.variance = 1.0 / (count / belief.paired_noise + others / belief.noise);
            belief.mean += belief.variance * ((y - slope * x) / belief.paired_noise - y / belief.noise);
            // The further those rounds were from the leader's usual ones, the more rests on the slope.
            let reach = belief.variance * x / belief.paired_noise;
            let slope_variance = belief.paired_noise / (xx.max(0.0) + belief.paired_noise);
            belief.variance += reach * reach * slope_variance;
        }
    }

    fn sum_pairs(&mut self, records: &[Record], logs: &Logs, graph: &Graph, leader: usize) {
        self.pairs.clear();
        self.places.resize(records.len(), 0);
        for &played in graph.shown_by(leader) {
            let shown = graph.shows(played);
            let Ok(lead) = shown.binary_search(&leader) else { continue };
            for (rounds, totals) in logs.rows(played, graph) {
                let each = 1.0 / rounds;
                let x = totals[lead] * each - records[leader].mean;
                for (&action, total) in shown.iter().zip(totals).filter(|&(&action, _)| action != leader) {
                    if self.places[action] == 0 {
                        self.pairs.push(Pair { action, ..Pair::default() });
                        self.places[action] = self.pairs.len() as u32;
                    }
                    let (pair, y) =
                        (&mut self.pairs[self.places[action] as usize - 1], total * each - records[action].mean);
                    pair.rows += 1.0;
                    pair.count += rounds;
                    pair.x += rounds * x;
                    pair.y += rounds * y;
                    pair.xx += rounds * x * x;
                    pair.xy += rounds * x * y;
                    pair.yy += rounds * y * y;
                }
            }
        }
    }

    /// Draws the estimates towards their average. The prior's variance is mostly the squared distances on its own side
    /// of that, since very poor actions say little of good ones.
    fn shrink(&mut self) {
        let (scale, ceiling) = (self.scale, self.ceiling);
        let seen = || self.of.iter().filter(|it| it.variance.is_finite()).map(|it| (it.mean.min(ceiling), it.variance));
        let add = |(count, sum, least): (f64, f64, f64), (mean, _)| (count + 1.0, sum + mean, least.min(mean));
        let (count, sum, least) = seen().fold((0.0, 0.0, f64::INFINITY), add);
        let centre = sum / count;
        let (mut below, mut above, mut are_alike, chance) = (0.0, 0.0, true, 2.0 * libm::log(count) + 3.0);
        for (mean, variance) in seen() {
            let square = (mean - centre).powi(2);
            let low = square * f64::from(mean < centre);
            (below, above) = (below + low, above + (square - low));
            are_alike &= square < chance * variance;
        }
        self.are_alike = are_alike;
        let floor = scale * scale * SPREAD / count + LEAD * (centre - least).powi(2);
        let prior = |own: f64| ((1.0 - SIDED) * (below + above) + SIDED * 2.0 * own) / count + floor;
        let (below, above) = (prior(below), prior(above));
        for belief in &mut self.of {
            if belief.variance.is_finite() {
                let above = above + (belief.mean - ceiling).max(0.0).powi(2);
                let prior = select_unpredictable(belief.mean < centre, below, above);
                let trust = prior / (prior + belief.variance);
                belief.mean += (1.0 - trust) * (centre - belief.mean);
                belief.variance *= trust;
            } else {
                (belief.mean, belief.variance) = (centre, below);
            }
        }
    }

    /// Adds what wild losses cost each action in a round. Its rate has a gamma prior about that of all actions, so one
    /// timeout blames nobody, and many do. All actions have had these `wild` losses in so many `rounds`.
    fn add_tails(&mut self, records: &[Record], rounds: f64, wild: Tally) {
        let Some(size) = wild.mean() else { return };
        for (belief, record) in self.of.iter_mut().zip(records) {
            belief.tail = (record.wild.total + TAILS * size) / (record.count + TAILS * rounds / wild.count);
            belief.mean += belief.tail;
            belief.variance += belief.tail.powi(2) / (TAILS + record.wild.count);
            belief.noise += belief.tail * size;
            belief.paired_noise += belief.tail * size;
        }
    }

    pub(super) fn are_valid(&self) -> bool {
        let numbers = self.of.iter().flat_map(|it| [it.mean.abs(), it.variance, it.noise, it.tail.abs()]);
        numbers.chain([self.noise, self.spread, self.scale, self.ceiling.abs()]).all(is_amount)
    }
}
