//! The levels and trips of `scout`, which are all of it when it is told that the means never change.
//!
//! The learner reads f from a table that is good to 2%, so a trip passes if its worth is within 5% of the greatest.

use approx::assert_relative_eq;
use sidelong_algorithms::Scout;
use sidelong_graphs::{Graph, generate};

use self::constants::*;
use super::graphs;
use crate::table::{Table, noisy, setting};

#[allow(dead_code)]
#[path = "../../../src/learners/scout/constants.rs"]
mod constants;

/// s f(|gap|/s).
fn overshoot(s: f64, gap: f64) -> f64 {
    let z = gap.abs() / s;
    s * ((-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt() - z * libm::erfc(z / 2f64.sqrt()) / 2.0)
}

/// Some rounds at one action, and the mean in them of every action, shown or not.
#[derive(Clone)]
struct Row {
    played: usize,
    n: f64,
    x: Vec<f64>,
}

fn average(rows: &[&Row], of: impl Fn(&Row) -> f64) -> f64 {
    rows.iter().map(|row| row.n * of(row)).sum::<f64>() / rounds(rows)
}

fn rounds(rows: &[&Row]) -> f64 {
    rows.iter().map(|row| row.n).sum()
}

/// The weighted, centred sum of products of two actions' means.
fn products(rows: &[&Row], i: usize, j: usize) -> f64 {
    let (a, b) = (average(rows, |row| row.x[i]), average(rows, |row| row.x[j]));
    rows.iter().map(|row| row.n * (row.x[i] - a) * (row.x[j] - b)).sum()
}

#[derive(Clone, Copy)]
struct Belief {
    mu: f64,
    sigma2: f64,
    v: f64,
    r: f64,
}

struct Naive<'a> {
    graph: &'a Graph,
    c: f64,
    t: f64,
    at: usize,
    stretches: Vec<Row>,
    /// The same, merged to eight for each played action.
    logs: Vec<Vec<Row>>,
}

impl Naive<'_> {
    fn shows(&self, i: usize, j: usize) -> bool {
        self.graph.shows(i).contains(&j)
    }

    fn actions(&self) -> std::ops::Range<usize> {
        0..self.graph.vertex_count()
    }

    fn batches(&self, j: usize) -> Vec<&Row> {
        self.stretches.iter().filter(|row| self.shows(row.played, j)).collect()
    }

    fn freedom(&self, j: usize) -> f64 {
        self.batches(j).len().saturating_sub(1) as f64
    }

    fn pooled(&self) -> f64 {
        let squares: f64 = self.actions().map(|j| products(&self.batches(j), j, j)).sum();
        squares / self.actions().map(|j| self.freedom(j)).sum::<f64>().max(1.0)
    }

    /// The seen actions' means, in order.
    fn levels(&self) -> Vec<f64> {
        let seen = self.actions().filter(|&j| !self.batches(j).is_empty());
        let mut levels = Vec::from_iter(seen.map(|j| average(&self.batches(j), |row| row.x[j])));
        levels.sort_by(f64::total_cmp);
        levels
    }

    fn scale(&self) -> f64 {
        let levels = self.levels();
        let scale =
            (SCALE_NOISE * self.pooled() + SCALE_LEVELS * (levels[levels.len() / 2] - levels[0]).powi(2)).sqrt();
        if scale > 0.0 { scale } else { 1.0 }
    }

    fn ceiling(&self) -> f64 {
        let levels = self.levels();
        let median = levels[(levels.len() - 1) / 2];
        median + WILD * (self.pooled() + (median - levels[0]).powi(2)).sqrt()
    }

    fn record(&mut self, row: Row) {
        let log = &mut self.logs[row.played];
        log.push(row.clone());
        self.stretches.push(row);
        if log.len() > 8 {
            let first = (0..8).min_by_key(|&i| (log[i].n + log[i + 1].n) as u64).unwrap();
            let pair = [&log[first], &log[first + 1]];
            let x = (0..pair[0].x.len()).map(|j| average(&pair, |row| row.x[j])).collect();
            log[first] = Row { played: pair[0].played, n: rounds(&pair), x };
            log.remove(first + 1);
        }
    }

    /// Noise and pairing.
    fn estimates(&self, leader: Option<usize>) -> Vec<Belief> {
        let s2 = self.scale().powi(2);
        let own = |j| (products(&self.batches(j), j, j) + POOLED * self.pooled()) / (self.freedom(j) + POOLED);
        let rare = if self.pooled() > 0.0 { s2.min(16.0 * self.pooled()) } else { s2 };
        let noise = |j| own(j).max(leader.map_or(0.0, own)) + RARE * rare / (rounds(&self.batches(j)) + 1.0);
        let mean = |j| average(&self.batches(j), |row| row.x[j]);
        let estimate = |j| {
            let (n, v) = (rounds(&self.batches(j)), noise(j));
            let shows_both =
                |row: &&Row| leader.is_some_and(|l| l != j && self.shows(row.played, l) && self.shows(row.played, j));
            let both: Vec<&Row> = self.logs.iter().flatten().filter(shows_both).collect();
            let (Some(l), false) = (leader, both.is_empty()) else {
                return Belief { mu: mean(j), sigma2: v / n, v, r: v };
            };
            let (xx, xy, yy) = (products(&both, l, l), products(&both, l, j), products(&both, j, j));
            let beta = (xy + RIDGE * noise(l)) / (xx + RIDGE * noise(l));
            let (paired, residual) = (rounds(&both), yy - 2.0 * beta * xy + beta * beta * xx);
            let r = v.min((residual + v) / (both.len().saturating_sub(2) + 1) as f64);
            let shift = average(&both, |row| row.x[l]) - mean(l);
            let own = average(&both, |row| row.x[j]);
            let precision = paired / r + (n - paired) / v;
            let mu = (paired / r * (own - beta * shift) + (n * mean(j) - paired * own) / v) / precision;
            let slope_doubt = (paired / r / precision * shift).powi(2) * r / (xx + r);
            Belief { mu, sigma2: 1.0 / precision + slope_doubt, v, r }
        };
        self.actions().map(estimate).collect()
    }

    /// Shrinking, and whether no action stands out.
    fn beliefs(&self, leader: Option<usize>) -> (Vec<Belief>, bool) {
        let estimates = self.estimates(leader);
        let ceiling = self.ceiling();
        let capped = |it: &Belief| Belief { mu: it.mu.min(ceiling), ..*it };
        let seen: Vec<Belief> = estimates.iter().filter(|it| it.sigma2.is_finite()).map(capped).collect();
        let k = seen.len() as f64;
        let m = seen.iter().map(|it| it.mu).sum::<f64>() / k;
        let side = |is_below: bool| -> f64 {
            let those = seen.iter().filter(|it| (it.mu < m) == is_below);
            those.map(|it| (it.mu - m).powi(2)).sum()
        };
        let least = seen.iter().map(|it| it.mu).fold(f64::INFINITY, f64::min);
        let floor = self.scale().powi(2) * SPREAD / k;
        let prior = |is_below| {
            ((1.0 + SIDED) * side(is_below) + (1.0 - SIDED) * side(!is_below)) / k + floor + LEAD * (m - least).powi(2)
        };
        let posterior = |it: &Belief| {
            if it.sigma2.is_infinite() {
                return Belief { mu: m, sigma2: prior(true), ..*it };
            }
            let prior = prior(it.mu < m) + (it.mu - ceiling).max(0.0).powi(2);
            let sigma2 = 1.0 / (1.0 / it.sigma2 + 1.0 / prior);
            Belief { mu: sigma2 * (it.mu / it.sigma2 + m / prior), sigma2, ..*it }
        };
        let are_alike = seen.iter().all(|it| (it.mu - m).powi(2) / it.sigma2 < 2.0 * k.ln() + 3.0);
        (estimates.iter().map(posterior).collect(), are_alike)
    }

    /// The election.
    fn elect(&self, leader: Option<usize>) -> usize {
        let (beliefs, are_alike) = self.beliefs(leader);
        let seen = self.actions().filter(|&j| !self.batches(j).is_empty());
        let best = seen.min_by(|&i, &j| beliefs[i].mu.total_cmp(&beliefs[j].mu)).unwrap();
        let keeps = |&l: &usize| {
            let margin = if self.at == l { INERTIA * self.c / self.t } else { 0.0 };
            beliefs[l].mu <= beliefs[best].mu + margin || are_alike && self.actions().all(|j| self.shows(l, j))
        };
        leader.filter(keeps).unwrap_or(best)
    }

    /// Each trip's worth, its action, and how much of it is played.
    fn trips(&self, l: usize, b: &[Belief]) -> Vec<(f64, usize, f64)> {
        let (g, unit) = (|j: usize| b[j].mu - b[l].mu, self.c / self.scale());
        let free = self.graph.shows(l).iter().map(|&j| overshoot(b[j].sigma2.sqrt(), g(j))).fold(0.0, f64::max);
        let own = |j| products(&self.batches(j), j, j) / self.freedom(j);
        let is_known = |j| self.freedom(j) > 0.0 && self.freedom(l) > 0.0;
        let quietness = |j| if is_known(j) && own(j) < own(l) { 1.0 - own(j) / own(l) } else { 0.0 };
        let to_close =
            Vec::from_iter(self.actions().map(|j| (g(j).max(0.0) + FREE * free) * (1.0 - QUIET * quietness(j))));
        let mut trips = Vec::new();
        for a in self.actions().filter(|&a| a != l) {
            let switches = [(a, 0.0), (l, 2.0)].iter().find(|it| it.0 == self.at).map_or(1.0, |it| it.1);
            let horizon = FORESIGHT * (self.t + HEAD_START * (1.0 + unit)) * if self.at == a { STAYING } else { 1.0 };
            let p = g(a).max(0.0) + overshoot(b[a].sigma2.sqrt(), g(a));
            let longest = (LONGEST * self.t).max(LONGEST_EARLY * (1.0 + unit));
            for n in (0..60).map(|power| 2f64.powi(power)).filter(|&n| n <= longest) {
                let gain = self.graph.shows(a).iter().filter(|&&j| !self.shows(l, j)).map(|&j| {
                    let w = if self.shows(a, l) { b[j].r } else { b[j].v };
                    overshoot(b[j].sigma2 / (b[j].sigma2 + w / n).sqrt(), to_close[j])
                });
                let arrives = f64::from(self.at != a);
                let played = (PIECE * n).max(n.min(arrives * BALANCE * self.c / p)).max(arrives * SHORTEST * unit);
                let played = played
                    .min(if self.batches(a).is_empty() {
                        (1000.0 / b.len() as f64).min(100.0)
                    } else {
                        100.0 + self.t / 4.0
                    })
                    .ceil();
                trips.push((horizon * gain.sum::<f64>() / (n * p + self.c * switches), a, played));
            }
        }
        trips
    }
}

#[test]
fn scout_follows_its_rule() {
    // Every action shares a swing, which pairing removes. No two means are equal, so there are no ties.
    let loss = |round, action| 0.3 * noisy(round, action) + 0.5 * noisy(round, 101) + 0.003 * action as f64;
    let totals = |rounds: std::ops::Range<u64>, action| rounds.map(|round| loss(round, action)).sum::<f64>();
    let (mut trips, mut holds, mut handovers) = (0, 0, 0);
    let graphs = graphs().into_iter().chain([generate::complete(4).unwrap()]);
    for (graph, c) in graphs.flat_map(|graph| [(graph.clone(), 0.0), (graph, 1.5)]) {
        let (actions, horizon) = (graph.vertex_count(), if graph.vertex_count() > 5 { 1_500 } else { 6_000 });
        let mut table = Table::new(&setting(&graph, horizon, c, 1), 5, Scout::still, totals);
        let mut naive = Naive { graph: &graph, c, t: 0.0, at: 0, stretches: vec![], logs: vec![vec![]; actions] };
        let (mut played, mut leader) = (table.step(), None);
        assert_eq!(played.length(), 2);
        assert!((0..actions).all(|other| graph.shows(other).len() <= graph.shows(played.action).len()));
        while table.round < horizon {
            let n = played.length() as f64;
            let x = (0..actions).map(|j| totals(played.rounds.clone(), j) / n).collect();
            naive.record(Row { played: played.action, n, x });
            (naive.t, naive.at) = (naive.t + n, played.action);
            let l = naive.elect(leader);
            handovers += usize::from(leader.replace(l).is_some_and(|before| before != l));
            let beliefs = naive.beliefs(leader).0;
            let options = naive.trips(l, &beliefs);
            let greatest = options.iter().map(|option| option.0).fold(1.0, f64::max);

            played = table.step();
            let n = played.length() as f64;
            assert_eq!(table.weights()[l], 1.0, "the leader at {played:?}");
            if played.action == l {
                let hold = (HOLD * naive.t).min(rounds(&naive.batches(l)).max(naive.t / 1000.0) / 2.0);
                assert!(greatest < 1.05, "a trip was worth {greatest} at {played:?}");
                assert_relative_eq!(n, hold, epsilon = 0.25 * hold + 1.0);
                holds += 1;
            } else {
                let fits = |&(worth, action, length): &(f64, usize, f64)| {
                    worth > 0.95 * greatest && action == played.action && (n - length).abs() <= (0.02 * n).ceil()
                };
                assert!(options.iter().any(fits), "{played:?} is not the best of {options:?}");
                trips += 1;
            }
        }
    }
    assert!(trips > 50 && holds > 500 && handovers > 8, "{trips} {holds} {handovers}");
}
