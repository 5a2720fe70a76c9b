//! The semi-bandit game: its decision sets, its learners and its controls.

mod availability;
mod brute_force;
mod learners;
mod oracles;
mod refusals;
mod saving;
mod transcription;

use std::sync::Arc;

use sidelong_algorithms::decisions::{DecisionSet, Groups, List, Matchings, Paths, SpanningTrees, TopM};
use sidelong_algorithms::{ActionSpace, Learner, Live, Random, Setting};

/// A network with a cycle, a repeated arc, a loop and a dead end.
const NETWORK: [(&str, &str); 10] = [
    ("s", "a"),
    ("s", "b"),
    ("a", "b"),
    ("b", "a"),
    ("a", "t"),
    ("b", "t"),
    ("b", "t"),
    ("a", "a"),
    ("b", "x"),
    ("s", "t"),
];

/// A small set of each kind.
fn every_kind() -> [Arc<dyn DecisionSet>; 6] {
    [
        Arc::new(TopM::new(9, 3).unwrap()),
        Arc::new(Groups::new([3, 1, 4]).unwrap()),
        Arc::new(Paths::new(NETWORK, "s", "t").unwrap()),
        Arc::new(SpanningTrees::new(NETWORK).unwrap()),
        Arc::new(Matchings::complete(3, 3).unwrap()),
        Arc::new(List::new(6, [vec![0, 1, 2], vec![2, 3], vec![4], vec![0, 4], vec![3, 1]]).unwrap()),
    ]
}

fn setting(set: &Arc<dyn DecisionSet>, horizon: u64) -> Setting {
    Setting::new(ActionSpace::semi_bandit(set.clone()).unwrap()).with_horizon(horizon).unwrap()
}

/// A loss that is 0 about a third of the time, and tends to be greater for later actions.
fn loss(round: u64, action: usize) -> f64 {
    let uniform = Random::new(round * 1_000 + action as u64).uniform();
    (uniform * (1.0 + action as f64 / 8.0) - 0.45).clamp(0.0, 1.0)
}

/// Plays some rounds against `loss(round, action)`, and returns each round's decision.
fn play(live: &mut Live<impl Learner>, rounds: u64, loss: impl Fn(u64, usize) -> f64) -> Vec<Vec<usize>> {
    let mut play_one = || {
        let (round, decision) = (live.round(), live.act().unwrap().decision().to_vec());
        live.report_with(|action| loss(round, action)).unwrap();
        decision
    };
    (0..rounds).map(|_| play_one()).collect()
}
