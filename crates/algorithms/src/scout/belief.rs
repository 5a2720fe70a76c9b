//! From the evidence to a belief about each action's mean loss: noise, pairing and shrinking.

use sidelong_graphs::Graph;

use super::evidence::{Evidence, Record};

/// How many batches the noise of all actions counts for, in the noise of each.
const POOLED: f64 = 4.0;
/// The noise that is added for rare losses not yet seen, in S² over the rounds seen.
const RARE: f64 = 0.13;
/// The same, for what is left after pairing.
const RARE_PAIRED: f64 = 0.7;
/// The weight of the assumption that an action's loss moves one for one with the leader's.
const RIDGE: f64 = 0.01;
/// The doubt about a paired gap, in its square over the rounds seen: a round unlike those could reverse it.
const REVERSAL: f64 = 2.5;
/// How much of an estimate's own variance is discounted from its distance to the average.
const DEBIAS: f64 = 0.3;
/// The share of the prior's variance that comes from the actions on the same side of the average.
const SIDED: f64 = 0.8;
/// The least that the actions' squared deviations are taken to sum to, in S².
const SPREAD: f64 = 0.06;
/// What a long game adds to the prior's variance, in S², so that no action is written off for good.
const DOUBT: f64 = 0.003;
/// What the best estimate adds to it, as a share of its squared deviation: where one stands out, others may.
const LEAD: f64 = 0.15;
/// An action stands out from the average if the square of its distance, in standard errors, is this much over 2 ln K.
const CHANCE: f64 = 3.0;

/// What is believed of one action.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Belief {
    /// Its mean loss, μ.
    pub(super) mean: f64,
    /// The variance of that belief, σ². Before shrinking it is infinite for an unseen action.
    pub(super) variance: f64,
    /// The variance of one round's loss, v.
    pub(super) noise: f64,
    /// What is left of that in a round that also shows the leader, r.
    pub(super) paired_noise: f64,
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

/// A belief for each action. It is worked out afresh from the evidence, and is never saved.
#[derive(Debug, Clone, Default)]
pub(super) struct Beliefs {
    pub(super) of: Vec<Belief>,
    /// Whether no action stands out from the others by more than chance would make it.
    pub(super) are_alike: bool,
    pairs: Vec<Pair>,
    /// Each action's place in `pairs`, from 1, while they are being summed.
    places: Vec<u32>,
}

impl Beliefs {
    /// Estimates each action from its own losses.
    pub(super) fn estimate(&mut self, evidence: &Evidence) {
        let unit = evidence.scale().powi(2);
        let add = |(squares, freedom), record: &Record| (squares + record.squares, freedom + record.freedom);
        let (squares, freedom): (f64, f64) = evidence.records.iter().fold((0.0, 0.0), add);
        let pooled = POOLED * squares / freedom.max(1.0);
        self.of.clear();
        self.of.extend(evidence.records.iter().map(|record| {
            let noise = (record.squares + pooled) / (record.freedom + POOLED) + RARE * unit / (record.count + 1.0);
            Belief { mean: record.mean, variance: noise / record.count, noise, paired_noise: noise }
        }));
    }

    /// Takes from each estimate what its losses shared with the leader's.
    pub(super) fn pair(&mut self, evidence: &Evidence, graph: &Graph, leader: usize) {
        let unit = evidence.scale().powi(2);
        self.sum_pairs(evidence, graph, leader);
        let ridge = RIDGE * self.of[leader].noise;
        for &Pair { action, rows, count, x, y, xx, xy, yy } in &self.pairs {
            self.places[action] = 0;
            let (xx, xy, yy) = (xx - x * x / count, xy - x * y / count, yy - y * y / count);
            let slope = (xy + ridge) / (xx.max(0.0) + ridge);
            let residual = (yy - 2.0 * slope * xy + slope * slope * xx).max(0.0);
            let belief = &mut self.of[action];
            let left = (residual + belief.noise) / ((rows - 2.0).max(0.0) + 1.0) + RARE_PAIRED * unit / (count + 1.0);
            belief.paired_noise = belief.noise.min(left);
            // The other rounds' deviations from the overall mean sum to −y.
            let others = (evidence.records[action].count - count).max(0.0);
            belief.variance = 1.0 / (count / belief.paired_noise + others / belief.noise);
            belief.mean += belief.variance * ((y - slope * x) / belief.paired_noise - y / belief.noise);
            // The further those rounds were from the leader's usual ones, the more rests on the slope.
            let reach = belief.variance * x / belief.paired_noise;
            let slope_variance = belief.paired_noise / (xx.max(0.0) + belief.paired_noise);
            let gap = belief.mean - evidence.records[leader].mean;
            belief.variance += reach * reach * slope_variance + REVERSAL * gap * gap / (count + others);
        }
    }

    fn sum_pairs(&mut self, evidence: &Evidence, graph: &Graph, leader: usize) {
        let records = &evidence.records;
        self.pairs.clear();
        self.places.resize(records.len(), 0);
        for &played in graph.shown_by(leader) {
            let shown = graph.shows(played);
            let Ok(lead) = shown.binary_search(&leader) else { continue };
            for (rounds, totals) in evidence.rows(played, graph) {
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

    /// Draws the estimates towards their average. Some action must have been seen.
    pub(super) fn shrink(&mut self, scale: f64, age: f64) {
        let seen = || self.of.iter().filter(|belief| belief.variance.is_finite());
        let add = |(count, sum, least): (f64, f64, f64), it: &Belief| (count + 1.0, sum + it.mean, least.min(it.mean));
        let (count, sum, least) = seen().fold((0.0, 0.0, f64::INFINITY), add);
        let centre = sum / count;
        let add = |(below, above), belief: &Belief| {
            let square = (belief.mean - centre).powi(2);
            let square = square * square / (square + DEBIAS * belief.variance);
            if belief.mean < centre { (below + square, above) } else { (below, above + square) }
        };
        let (below, above): (f64, f64) = seen().fold((0.0, 0.0), add);
        let chance = 2.0 * libm::log(count) + CHANCE;
        self.are_alike = seen().all(|belief| (belief.mean - centre).powi(2) < chance * belief.variance);
        let doubt = DOUBT * age / (age + 1000.0 * self.of.len() as f64);
        let floor = scale * scale * (SPREAD / count + doubt) + LEAD * (centre - least).powi(2);
        let prior = |own: f64| ((1.0 - SIDED) * (below + above) + SIDED * 2.0 * own) / count + floor;
        let (below, above) = (prior(below), prior(above));
        for belief in &mut self.of {
            if belief.variance.is_finite() {
                let prior = if belief.mean < centre { below } else { above };
                let trust = prior / (prior + belief.variance);
                belief.mean += (1.0 - trust) * (centre - belief.mean);
                belief.variance *= trust;
            } else {
                (belief.mean, belief.variance) = (centre, below);
            }
        }
    }
}
