//! The classes under switching costs, the revealing order and the floor's set, against their definitions.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use sidelong_graphs::{Budget, FewObservers, Graph, SwitchingClass, domination, few_observers, generate};

use crate::{cases, graphs};

/// Every directed graph on up to four vertices, with every choice of loops.
fn small_graphs() -> impl Iterator<Item = Graph> {
    (1..=4usize).flat_map(|size| {
        (0..1u32 << (size * size)).map(move |bits| {
            let has = move |from: usize, to: usize| bits >> (from * size + to) & 1 == 1;
            let arcs = (0..size * size).map(|arc| (arc / size, arc % size)).filter(|&(from, to)| has(from, to));
            Graph::directed(size, arcs).unwrap().with_blind((0..size).filter(|&vertex| !has(vertex, vertex))).unwrap()
        })
    })
}

fn shown(graph: &Graph, viewer: usize, set: &[usize]) -> usize {
    set.iter().filter(|member| graph.shows(viewer).contains(member)).count()
}

fn one_shows_all(graph: &Graph, set: &[usize]) -> bool {
    set.iter().any(|&viewer| shown(graph, viewer, set) == set.len())
}

fn subsets(graph: &Graph) -> impl Iterator<Item = Vec<usize>> {
    let size = graph.vertex_count();
    (0..1usize << size).map(move |bits| (0..size).filter(|place| bits >> place & 1 == 1).collect())
}

/// The m of a set that meets the proposition's conditions.
fn observers(graph: &Graph, set: &[usize]) -> Option<usize> {
    let is_valid = set.len() >= 2 && set.iter().all(|&member| shown(graph, member, set) <= 1);
    (0..graph.vertex_count()).map(|viewer| shown(graph, viewer, set)).max().filter(|&most| is_valid && most >= 1)
}

#[track_caller]
fn checked_share(graph: &Graph, found: &FewObservers) -> f64 {
    assert!(found.set().is_sorted_by(|one, next| one < next));
    assert_eq!(observers(graph, found.set()), Some(found.observers()), "{graph:?}");
    found.set().len() as f64 / found.observers() as f64
}

#[test]
fn the_class_and_its_witness_follow_the_definition_on_every_small_graph() {
    let mut counts = [0; 3];
    for graph in small_graphs() {
        let is_unseen = |vertex: usize| (0..graph.vertex_count()).all(|viewer| shown(&graph, viewer, &[vertex]) == 0);
        let all_are_seen = !(0..graph.vertex_count()).any(is_unseen);
        let is_revealing = subsets(&graph).filter(|set| set.len() == 2).all(|pair| one_shows_all(&graph, &pair));
        let (class, holds) = match graph.switching_class() {
            SwitchingClass::Unobservable(unseen) => (0, is_unseen(unseen)),
            SwitchingClass::Observable(pair) => {
                (1, all_are_seen && pair[0] != pair[1] && !one_shows_all(&graph, &pair))
            }
            SwitchingClass::StronglyRevealing => (2, all_are_seen && is_revealing),
        };
        assert!(holds, "{graph:?}");
        counts[class] += 1;
    }
    assert!(counts.iter().all(|&count| count > 1_000), "{counts:?}");
}

#[test]
fn every_small_graph_has_a_revealing_order_or_a_witness_that_there_is_none() {
    for graph in small_graphs() {
        for choose in [|_| 0, |ties| ties - 1] {
            match graph.revealing_order(choose) {
                Ok(order) => {
                    assert!((0..graph.vertex_count()).all(|vertex| order.contains(&vertex)));
                    assert!((1..order.len()).all(|place| shown(&graph, order[place], &order[..=place]) == place + 1));
                }
                // The last of these in any order would have to show them all.
                Err(witness) => assert!(witness.vertices.len() > 1 && !one_shows_all(&graph, &witness.vertices)),
            }
        }
    }
}

#[test]
fn the_set_is_the_best_on_small_graphs_and_exists_only_on_observable_ones() {
    for graph in small_graphs().step_by(7) {
        let found = few_observers(&graph, Budget::default());
        assert_eq!(found.is_some(), matches!(graph.switching_class(), SwitchingClass::Observable(_)));
        let shares = subsets(&graph).filter_map(|set| Some(set.len() as f64 / observers(&graph, &set)? as f64));
        assert!(found.is_none_or(|found| checked_share(&graph, &found) == shares.fold(0.0, f64::max)), "{graph:?}");
    }
}

#[test]
fn two_observers_beat_one_where_every_pair_has_a_common_neighbour() {
    let petersen = (0..5).flat_map(|at| [(at, (at + 1) % 5), (at, at + 5), (at + 5, (at + 2) % 5 + 5)]);
    let cells = (0..400).flat_map(|from| (0..from).map(move |to| (from, to)));
    let rook = cells.filter(|(from, to)| from / 20 == to / 20 || from % 20 == to % 20);
    for (graph, size, floor) in [(Graph::undirected(10, petersen), 4, 2.35), (Graph::undirected(400, rook), 20, 4.02)] {
        let found = few_observers(&graph.unwrap(), Budget::default()).unwrap();
        assert_eq!((found.set().len(), found.observers()), (size, 2));
        assert!((found.floor(1_000_000) - floor).abs() < 0.005);
    }
}

#[test]
fn a_floor_counts_no_more_members_than_rounds() {
    let found = few_observers(&generate::empty(1_000).unwrap(), Budget::default()).unwrap();
    assert_eq!([found.floor(1), found.floor(8)], [0.0, 8.0 / (256.0 * 4.0)]);
}

#[test]
fn large_graphs_are_classed_at_once_and_an_endless_budget_ends() {
    let (order, star) = (generate::total_order(2_000).unwrap(), generate::stars(1, 200_000).unwrap());
    let start = Instant::now();
    assert_eq!(order.switching_class(), SwitchingClass::StronglyRevealing);
    assert_eq!(order.revealing_order(|_| 0), Ok(Vec::from_iter(0..2_000)));
    assert_eq!(few_observers(&star, Budget::time(Duration::MAX)).unwrap().set().len(), 2);
    // Cubic work on the first graph, or quadratic on the second, would take minutes.
    assert!(start.elapsed() < Duration::from_secs(20));
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn any_budget_gives_a_valid_set_within_gamma(graph in graphs(14), blind in any::<[u16; 2]>(), steps in 0..2_000u64) {
        let is_blind = |vertex: &usize| (blind[0] & blind[1]) >> vertex & 1 == 1;
        let graph = graph.clone().with_blind((0..graph.vertex_count()).filter(is_blind)).unwrap();
        for budget in [Budget::steps(steps), Budget::time(Duration::ZERO), Budget::default()] {
            if let Some(found) = few_observers(&graph, budget) {
                prop_assert!(checked_share(&graph, &found) <= domination(&graph, Budget::default()).lower() as f64);
            }
        }
    }
}
