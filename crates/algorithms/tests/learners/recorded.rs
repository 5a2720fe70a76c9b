//! Stored learners go on as they were recorded to: the files of versions 1 and 2 under the code of version 2, and later
//! ones under the code that wrote them. No fixture, and no line of `fixtures/recorded.txt`, is ever regenerated.

use std::sync::Arc;

use sidelong_algorithms::decisions::{DecisionSet, TopM};
use sidelong_algorithms::{AnyLearner, CombScout, Live, Scout};
use sidelong_graphs::Graph;

const ACTIONS: usize = 6;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

fn top_two() -> Arc<dyn DecisionSet> {
    Arc::new(TopM::new(ACTIONS, 2).unwrap())
}

/// The actions of the next 60 rounds, with that round's graph or available actions where the game needs them.
fn play_on(live: &mut Live<AnyLearner>) -> String {
    let (mut played, space) = (String::new(), live.setting().space().clone());
    for round in live.round() as usize..live.round() as usize + 60 {
        if live.turn().is_none() {
            let available = (0..ACTIONS).filter(|action| (round + action) % 3 != 0 && round % 7 != 0);
            if space.availability_changes() && !live.offer(available).unwrap() {
                continue;
            }
            if space.graphs_change() {
                let edges = [(round, round + 1), (5 * round + 2, 5 * round + 5)];
                let graph = Graph::undirected(ACTIONS, edges.map(|(one, other)| (one % ACTIONS, other % ACTIONS)));
                live.show_graph(graph.unwrap()).unwrap();
            }
            live.act().unwrap();
        }
        played.extend(live.turn().unwrap().decision().iter().map(usize::to_string));
        live.report_with(|action| ((round * 7 + action * 13) % 10) as f64 / 20.0 + action as f64 / 12.0).unwrap();
    }
    played
}

/// Each line has a fixture, the weight of its action 0 after [`play_on`], and what it played.
#[test]
fn each_file_plays_on_as_it_was_recorded_to() {
    let recorded = String::from_utf8(fixture("recorded.txt")).unwrap();
    assert_eq!(recorded.lines().count(), 55);
    for line in recorded.lines() {
        let [name, weight, played] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let decisions = (name.contains("/comb-") || name.ends_with("sleeping-cat")).then(top_two);
        let stored = Live::<AnyLearner>::from_bytes(&fixture(&format!("{name}.bin")), decisions.clone()).expect(name);
        let saved_again = Live::from_bytes(&stored.to_bytes().unwrap(), decisions).unwrap();
        for mut live in [stored, saved_again] {
            assert_eq!(play_on(&mut live), played, "{name}");
            assert_eq!(live.weights().unwrap()[0], weight.parse::<f64>().unwrap(), "{name}");
        }
    }
}

/// Either form of version 2 keeps the means and counts that it had then, and goes on to leave its leader if that fails.
#[test]
fn a_stored_scout_keeps_its_evidence() {
    let means = [0.72066, 0.42706, 0.27170, 0.44789, 0.75899, 0.66483];
    for (name, counts) in [
        ("scout", [3.0, 4.0, 291.0, 4.0, 291.0, 291.0]),
        ("scout-tracking", [2.991, 3.988, 290.572, 3.988, 290.572, 290.572]),
    ] {
        let bytes = fixture(&format!("version-2/{name}.bin"));
        let typed = Live::<Scout>::from_bytes(&bytes, None).unwrap();
        assert_eq!((typed.round(), typed.leader()), (300, Some(vec![2])));
        for (action, estimate) in typed.learner().estimates().into_iter().map(Option::unwrap).enumerate() {
            approx::assert_abs_diff_eq!(estimate.mean(), means[action], epsilon = 1e-4);
            approx::assert_abs_diff_eq!(estimate.count(), counts[action], epsilon = 1e-3);
        }
        let mut live = Live::<AnyLearner>::from_bytes(&bytes, None).unwrap();
        for _ in 0..1_000 {
            live.report_with(|action| if action == 2 { 1.0 } else { means[action] }).unwrap();
            live.act().unwrap();
        }
        assert_eq!(live.leader(), Some(vec![1]), "{name}");
    }
}

/// Its rule may change, so only its evidence is recorded: 95 losses of action 0, 82 of action 1, and 5 to 7 of each other.
#[test]
fn a_stored_comb_scout_keeps_its_evidence() {
    let live = Live::<CombScout>::from_bytes(&fixture("version-2/comb-scout.bin"), Some(top_two())).unwrap();
    assert_eq!((live.round(), live.leader()), (100, Some(vec![0, 1])));
    assert_eq!(live.turn().unwrap().decision(), [0, 1]);
    let estimates = Vec::from_iter(live.learner().estimates());
    for (action, (&(mean, error), seen)) in estimates.iter().zip([0.226, 0.305, 0.347, 0.493, 0.543, 0.608]).enumerate()
    {
        let (off, unsure) = if action < 2 { (0.01, 0.03) } else { (0.1, 0.15) };
        assert!((mean - seen).abs() < off && error < unsure, "{estimates:?}");
    }
}

#[test]
fn a_file_of_version_3_keeps_its_contexts_and_its_costs() {
    for (name, costs) in [("distance", [1.25, 1.25, 1.75]), ("matrix", [2.0, 4.25, 6.0])] {
        let live = Live::<AnyLearner>::from_bytes(&fixture(&format!("version-3/{name}.bin")), None).unwrap();
        let (space, contexts) = (live.setting().space(), live.contexts());
        assert_eq!([space.cost().between(1, 4), space.cost().between(4, 1), space.cost().greatest()], costs);
        assert_eq!((contexts.len(), contexts.name(1), space.round().context()), (2, Some("day"), Some(1)));
    }
}
