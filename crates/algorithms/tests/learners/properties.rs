//! What holds for every learner on any graph, with any losses.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sidelong_algorithms::{LearnerError, Random};
use sidelong_graphs::Graph;

use crate::catalogue::{catalogue, every_learner};
use crate::table::setting;

fn graphs() -> impl Strategy<Value = Graph> {
    (1..12usize, any::<bool>(), 0.0..1.3, any::<u64>()).prop_map(|(actions, directed, density, seed)| {
        let mut random = Random::new(seed);
        let pairs = (0..actions * actions).map(|pair| (pair / actions, pair % actions));
        let edges = pairs.filter(|_| random.uniform() < density * density);
        if directed { Graph::directed(actions, edges) } else { Graph::undirected(actions, edges) }.unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn play_is_legal_weights_are_a_distribution_and_a_reloaded_twin_keeps_step(
        graph in graphs(),
        horizon in 1..150u64,
        cost in prop_oneof![Just(0.0), 0.0..5.0],
        memory in prop_oneof![Just(1), 1..5u64],
        losses in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 1..40),
        seed: u64,
    ) {
        let setting = setting(&graph, horizon, cost, memory);
        for entry in every_learner() {
            let mut live = match (entry.live)(setting.clone(), seed) {
                Err(LearnerError::Unfit(_)) if !graph.is_complete() => continue,
                built => built?,
            };
            let (mut twin, mut losses) = ((entry.live)(setting.clone(), seed)?, losses.iter().copied().cycle());
            for round in 0..horizon {
                let played = live.act()?;
                prop_assert_eq!(&twin.act()?, &played, "{}", entry.name);
                prop_assert!(played.probability > 0.0 && played.probability <= 1.0, "{}: {played:?}", entry.name);
                prop_assert!(played.needed.iter().all(|seen| graph.shows(played.action).contains(seen)));
                let seen: Vec<f64> = losses.by_ref().take(played.needed.len()).collect();
                live.report(&seen)?;
                twin.report(&seen)?;
                let weights = live.weights();
                prop_assert!(weights.iter().all(|weight| (0.0..=1.0).contains(weight)), "{}: {weights:?}", entry.name);
                prop_assert!((weights.iter().sum::<f64>() - 1.0).abs() < 1e-9);
                if round % 16 == seed % 16 {
                    twin = twin.read(&twin.bytes())?;
                }
            }
            prop_assert_eq!(live.bytes(), twin.bytes(), "{}", entry.name);
        }
    }
}

#[test]
fn seeds_differ() {
    for entry in catalogue() {
        let runs: Vec<_> = (1..8).map(|seed| entry.start(200, 1, seed).play(200)).collect();
        assert!(runs.iter().any(|run| *run != runs[0]), "{}", entry.name);
        assert!(entry.name == "stay" || runs[0] != runs[1], "{}", entry.name);
    }
}
