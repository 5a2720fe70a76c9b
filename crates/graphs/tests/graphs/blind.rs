//! Graphs in which some vertices do not show their own loss.

use proptest::prelude::*;
use sidelong_graphs::Observability::{Strong, Unobservable, Weak};
use sidelong_graphs::{
    Budget, Graph, GraphError, StarCover, acyclic_bound, blind_domination, domination, generate, independence,
    weak_domination, write,
};

use crate::{cases, graphs};

fn shows_all(graph: &Graph, set: &[usize], wanted: &[usize]) -> bool {
    wanted.iter().all(|vertex| set.iter().any(|&member| graph.shows(member).contains(vertex)))
}

/// The least size of a set that shows `wanted`, by trying every set.
fn least_showing(graph: &Graph, wanted: &[usize]) -> usize {
    let count = graph.vertex_count();
    let sets = (0..1_usize << count).map(|bits| (0..count).filter(|place| bits >> place & 1 == 1).collect::<Vec<_>>());
    sets.filter(|set| shows_all(graph, set, wanted)).map(|set| set.len()).min().unwrap()
}

#[test]
fn the_papers_examples_have_their_classes() {
    let loopless = |graph: Graph| graph.clone().with_blind(0..graph.vertex_count()).unwrap();
    for (graph, class, delta) in [
        (generate::empty(3).unwrap(), Strong, 0),
        (generate::revealing(2).unwrap(), Strong, 0),
        (loopless(generate::complete(5).unwrap()), Strong, 0),
        (generate::revealing(5).unwrap(), Weak, 1),
        (loopless(generate::stars(3, 2).unwrap()), Weak, 6),
        (loopless(generate::empty(1).unwrap()), Unobservable, 0),
        (loopless(generate::total_order(3).unwrap()), Unobservable, 1),
    ] {
        assert_eq!(
            (graph.observability(), weak_domination(&graph, Budget::default()).upper()),
            (class, delta),
            "{graph}"
        );
    }
}

#[test]
fn blindness_is_checked_shown_and_written() {
    let path = generate::path(3).unwrap();
    assert_eq!(path.clone().with_blind([3]), Err(GraphError::NoSuchVertex { vertex: 3, vertices: 3 }));
    let graph = path.with_blind([1]).unwrap();
    assert_eq!(graph.to_string(), "3 vertices, 2 edges, undirected, 1 blind");
    assert_eq!(StarCover::from_hubs(&graph, [1]), Err(GraphError::Uncovered("1".into())));
    let mut text = Vec::new();
    write::edges(&graph, &mut text).unwrap();
    assert!(text.ends_with(b"0,1\n1,2\n0,0\n2,2\n"));
    assert!(write::edges(&generate::empty(2).unwrap().with_blind([0]).unwrap(), &mut text).is_err());
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn blind_vertices_lose_their_loops_and_nothing_else(sighted in graphs(9), bits in any::<u16>()) {
        let (count, budget) = (sighted.vertex_count(), Budget::default());
        let blind: Vec<usize> = (0..count).filter(|vertex| bits >> vertex & 1 == 1).collect();
        let graph = sighted.clone().with_blind(blind.clone()).unwrap();
        prop_assert_eq!(&graph.blind().collect::<Vec<_>>(), &blind);
        prop_assert!(graph.edges().eq(sighted.edges()) && graph.edge_count() == sighted.edge_count());
        prop_assert_eq!(graph.is_complete(), sighted.is_complete());
        prop_assert_eq!(&graph.clone().with_blind([]).unwrap(), &sighted);
        prop_assert_eq!(&serde_json::from_str::<Graph>(&serde_json::to_string(&graph).unwrap()).unwrap(), &graph);
        prop_assert_eq!(independence(&graph, budget), independence(&sighted, budget));
        prop_assert_eq!(acyclic_bound(&graph, budget), acyclic_bound(&sighted, budget));

        let viewers = |vertex: usize| (0..count).filter(|&other| graph.shows(other).contains(&vertex)).count();
        let seen_blind: Vec<usize> = blind.iter().copied().filter(|&vertex| viewers(vertex) > 0).collect();
        let weak: Vec<usize> = seen_blind.iter().copied().filter(|&vertex| viewers(vertex) < count - 1).collect();
        let class = if seen_blind != blind { Unobservable } else if weak.is_empty() { Strong } else { Weak };
        prop_assert_eq!(graph.observability(), class);
        let mut found = vec![(weak_domination(&graph, budget), weak), (blind_domination(&graph, budget), seen_blind)];
        found.extend((class != Unobservable).then(|| (domination(&graph, budget), (0..count).collect())));
        for (certificate, wanted) in found {
            prop_assert!(certificate.is_proved() && shows_all(&graph, certificate.set(), &wanted));
            prop_assert_eq!(certificate.upper(), least_showing(&graph, &wanted));
        }
        for cover in [StarCover::greedy(&graph), StarCover::best(&graph)] {
            prop_assert_eq!(cover.members().len(), count);
            for vertex in 0..count {
                let hubs = cover.hubs().iter().filter(|&&hub| graph.shows(hub).contains(&vertex)).count();
                prop_assert_eq!(cover.hubs_showing(&graph, vertex), hubs);
                prop_assert_eq!(hubs > 0, viewers(vertex) > 0);
            }
        }
    }
}
