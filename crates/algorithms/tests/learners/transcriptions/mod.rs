//! Each learner against its formulas, written out with no thought for speed.
//!
//! A transcription follows the learner's actions and sees the same losses. It must arrive at the same weights, batch
//! lengths and probabilities, and the learner's draws must be fair samples of its distributions.

mod baselines;
mod corral;
mod games;
mod ordered;
mod probing;
mod scout;

use sidelong_graphs::Graph;

/// q(i) ∝ exp(−η L(i)).
fn hedge(estimates: &[f64], eta: f64) -> Vec<f64> {
    let least = estimates.iter().copied().fold(f64::INFINITY, f64::min);
    normalised(estimates.iter().map(|estimate| (-eta * (estimate - least)).exp()).collect())
}

fn normalised(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// (1 − β) q + β · uniform(hubs).
fn mixed(q: &[f64], beta: f64, hubs: &[usize]) -> Vec<f64> {
    let explored = |action| f64::from(hubs.contains(&action)) / hubs.len() as f64;
    (0..q.len()).map(|action| (1.0 - beta) * q[action] + beta * explored(action)).collect()
}

/// The point between `low` and `high` where `is_past` becomes true.
pub fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    loop {
        let middle = low + (high - low) / 2.0;
        if middle <= low || middle >= high {
            return low;
        }
        *if is_past(middle) { &mut high } else { &mut low } = middle;
    }
}

/// Importance weights magnify the two sides' rounding from step to step, hence the tolerance.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    approx::assert_relative_eq!(found, expected, epsilon = 1e-12, max_relative = 1e-4);
}

/// Unequal stars whose members are not in order, with edges between them; a directed graph; and one with no edges.
fn graphs() -> [Graph; 3] {
    let star = |hub, leaves: &'static [usize]| leaves.iter().map(move |&leaf| (hub, leaf));
    let stars = star(7, &[0, 2, 3, 8, 9, 10, 11, 12, 13, 14]).chain(star(1, &[4, 6])).chain([(2, 4), (0, 3)]);
    let arcs = [(3, 0), (3, 1), (1, 2), (4, 2), (2, 0)];
    [Graph::undirected(15, stars), Graph::directed(5, arcs), Graph::undirected(3, [])].map(Result::unwrap)
}
