//! Sequences of graphs, availability and random walks.

use nalgebra::DMatrix;
use sidelong_adversaries::{
    ActiveSet, Adversary, Availability, Construction, Fading, GraphSequence, ListedGraphs, LossTable, RovingHub,
    random_walks,
};
use sidelong_graphs::{Graph, GraphError, generate};

use crate::assert_mean;

#[test]
fn fading_keeps_each_edge_independently_and_is_a_function_of_seed_and_round() {
    for base in [generate::cycle(5).unwrap(), generate::total_order(4).unwrap()] {
        let fading = Fading::new(&base, 0.3).unwrap();
        let graphs: Vec<Graph> = (0..3_000).map(|round| fading.graph(7, round).unwrap()).collect();
        let has = |graph: &Graph, (from, to): (usize, usize)| f64::from(graph.shows(from).contains(&to));
        let edges: Vec<_> = base.edges().collect();
        for pair in edges.windows(2) {
            assert_mean(graphs.iter().map(|graph| has(graph, pair[0])), 0.3);
            assert_mean(graphs.iter().map(|graph| has(graph, pair[0]) * has(graph, pair[1])), 0.09);
            assert_mean(graphs.chunks(2).map(|two| has(&two[0], pair[1]) * has(&two[1], pair[0])), 0.09);
        }
        assert!(graphs.iter().all(|graph| graph.edges().all(|edge| edges.contains(&edge))));
        assert_eq!((&fading.graph(7, 1_234).unwrap(), graphs[0].is_directed()), (&graphs[1_234], base.is_directed()));
        assert!((0..20).any(|round| fading.graph(8, round).unwrap() != graphs[round as usize]));
    }
    let base = generate::complete(6).unwrap();
    let sampled = |keep| Fading::new(&base, keep).unwrap().sampled_independence(1_000).unwrap();
    assert_eq!([sampled(0.0), sampled(1.0)], [6, 1]);
    assert!([-0.1, 1.1, f64::NAN].iter().all(|&keep| Fading::new(&base, keep).is_err()));
}

#[test]
fn the_roving_hub_is_uniform_shows_all_and_leaves_the_first_half_active() {
    for size in [3, 130] {
        let roving = RovingHub::new(size).unwrap();
        assert_mean((0..20_000).map(|round| f64::from(roving.hub(1, round) == 2 * size - 1)), 1.0 / size as f64);
        for round in 0..8 {
            let (graph, hub) = (roving.graph(1, round).unwrap(), roving.hub(1, round));
            assert_eq!((graph.shows(hub).len(), graph.shows(0)), (2 * size, &[0, hub][..]));
        }
        let losses = Construction::new(roving.union(), ActiveSet::Independent).unwrap().draw(100, 0).unwrap();
        assert!(losses.active().iter().copied().eq(0..size) && losses.has_independent_noise());
    }
    assert_eq!(RovingHub::new(0).unwrap_err(), GraphError::NoVertices);
    assert_eq!(RovingHub::new(usize::MAX).unwrap_err(), GraphError::TooManyEdges);
}

#[test]
fn listed_graphs_come_in_their_rounds_and_may_start_again() {
    let actions = Graph::directed(3, []).unwrap().with_names(["a", "b", "c"]).unwrap();
    let listed = ListedGraphs::new(&actions, [(2, 1, 2), (0, 0, 1), (2, 2, 0)]).unwrap();
    assert_eq!((listed.round_count(), listed.union().edge_count(), listed.union().find("c")), (Some(3), 3, Some(2)));
    let listed = listed.with_repeat(true);
    let edges = |round| listed.graph(0, round).unwrap().edges().collect::<Vec<_>>();
    assert_eq!([0, 1, 2, 3].map(edges), [vec![(0, 1)], vec![], vec![(1, 2), (2, 0)], vec![(0, 1)]]);
    assert!(listed.round_count().is_none() && ListedGraphs::new(&actions, [(0, 0, 3)]).is_err());
}

#[test]
fn availability_has_its_probabilities_or_its_table() {
    let mut independent = Availability::independent(vec![0.2, 0.9], 3).unwrap();
    assert_mean((0..5_000).map(|round| f64::from(independent.available(round).eq([1]))), 0.8 * 0.9);
    assert!(Availability::independent(vec![1.5], 3).is_err());
    let table = |last| LossTable::from_matrix(&DMatrix::from_row_slice(2, 2, &[1.0, 0.0, 1.0, last])).unwrap();
    let mut listed = Availability::table(table(1.0)).unwrap();
    assert!(listed.available(0).eq([0]) && listed.available(1).eq([0, 1]));
    assert!(Availability::table(table(0.5)).unwrap_err().to_string().contains("`1` has 0.5 in round 2"));
}

#[test]
fn random_walks_start_uniform_and_take_steps_of_the_size_given() {
    let mut walks = random_walks(4_000, 3, 1e-5, 1).unwrap();
    assert_mean((0..4_000).map(|action| f64::from(walks.loss(0, action) < 0.25)), 0.25);
    assert_mean((0..4_000).map(|action| ((walks.loss(2, action) - walks.loss(0, action)) / 1e-5).powi(2)), 2.0);
    assert!(random_walks(2, 500, 1.0, 1).is_ok() && random_walks(2, 1 << 40, 0.1, 1).is_err());
}
