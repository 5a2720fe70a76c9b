//! The multi-scale walk and the constructions on it. `cargo xtask lower-bounds` checks their statistics.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use proptest::prelude::*;
use sidelong_adversaries::*;
use sidelong_graphs::{Graph, generate};

use crate::assert_mean;

#[test]
fn the_walk_follows_its_definition_in_any_order() {
    fn defined(time: u64) -> f64 {
        if time == 0 { 0.0 } else { defined(time & (time - 1)) + 0.1 * Noise::new(9, 1).normal(time, 0) }
    }
    let mut walk = MultiScaleWalk::new(0.1, 9).unwrap();
    let jumps = (0..2_000u64).map(|step| step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (step % 64));
    for time in jumps.chain([u64::MAX, 0, 0, 6, 4, 5, 4]) {
        assert_eq!(walk.at(time), defined(time));
        let mut times = time..time.saturating_add(time % 19);
        walk.for_each(times.clone(), |value| assert_eq!(Some(value), times.next().map(defined)));
        assert!(times.is_empty());
    }
}

#[test]
fn the_defaults_are_those_of_the_proof() {
    let construction = Construction::new(&generate::empty(4).unwrap(), ActiveSet::All).unwrap();
    let mut losses = construction.clone().with_switching_cost(2.0).draw(1 << 15, 3).unwrap();
    assert_relative_eq!(losses.sigma(), 1.0 / 135.0);
    assert_relative_eq!(losses.epsilon(), 1.0 / 135.0 / 16.0);
    let (best, other) = (losses.best(), (losses.best() + 1) % 4);
    assert_abs_diff_eq!(losses.loss(99, other) - losses.loss(99, best), losses.epsilon(), epsilon = 1e-15);
    assert!(construction.draw(1, 0).unwrap().loss(0, 0).is_finite());
    assert!(
        construction.clone().with_epsilon(-0.1).draw(9, 0).is_err()
            && construction.with_sigma(f64::NAN).draw(9, 0).is_err()
    );
}

#[test]
fn independent_noise_has_its_variance_and_is_left_out_of_the_means() {
    let construction = Construction::new(&generate::stars(1, 2).unwrap(), ActiveSet::Pair).unwrap().with_sigma(0.01);
    let (mut noisy, mut bare) =
        (construction.draw(99, 1).unwrap(), construction.with_independent_noise(false).draw(99, 1).unwrap());
    assert_eq!(noisy.mean_total(0..99, 1), bare.mean_total(0..99, 1));
    let mut noise = |round, action| noisy.loss(round, action) - bare.loss(round, action);
    assert_mean((0..20_000).map(|round| noise(round, 1).powi(2)), 1e-4);
    assert_mean((0..20_000).map(|round| noise(round, 1) * noise(round, 2)), 0.0);
}

#[test]
fn few_observers_has_the_propositions_parameters_and_range() {
    // Blind actions make this graph observable, and both members are shown by action 0.
    let graph = generate::complete(3).unwrap().with_blind([1, 2]).unwrap();
    let construction = Construction::new(&graph, ActiveSet::FewObservers).unwrap();
    let mut losses = construction.draw(1 << 15, 3).unwrap();
    assert_eq!((losses.active(), losses.has_independent_noise()), (&[1, 2][..], true));
    assert_relative_eq!(losses.sigma(), 1.0 / 256.0);
    assert_relative_eq!(losses.epsilon(), 1.0 / 32.0 / 512.0);
    assert_eq!(losses.loss(7, 0), 1.0);

    let mut wild = construction.with_sigma(0.3).draw(999, 3).unwrap();
    let seen = Vec::from_iter((0..999).flat_map(|round| [wild.loss(round, 1), wild.mean(round, 2)]));
    assert!(seen.iter().all(|loss| (0.25..=0.75).contains(loss)) && seen.contains(&0.25) && seen.contains(&0.75));
    assert_relative_eq!(wild.mean_total(0..999, 2), seen.iter().skip(1).step_by(2).sum::<f64>(), max_relative = 1e-12);
}

#[test]
fn every_pair_is_as_likely_as_another() {
    let path = Graph::directed(4, [(0, 1), (2, 1), (2, 3)]).unwrap();
    let construction = Construction::new(&path, ActiveSet::Pair).unwrap();
    for pair in [[0, 2], [0, 3], [1, 3]] {
        assert_mean((0..6_000).map(|seed| f64::from(construction.draw(9, seed).unwrap().active() == pair)), 1.0 / 3.0);
    }
}

#[test]
fn a_graph_that_cannot_carry_a_construction_is_refused_with_the_reason() {
    let refusals = [
        (generate::empty(1), ActiveSet::All, "one vertex"),
        (generate::stars(2, 1), ActiveSet::All, "no edges"),
        (generate::complete(3), ActiveSet::Pair, "every pair is joined"),
        (generate::stars(1, 5), ActiveSet::Leaves, "one star"),
        (Graph::undirected(5, [(0, 1), (1, 2), (2, 3)]), ActiveSet::Leaves, "union of stars"),
        (generate::stars(1, 5), ActiveSet::Packing, "shown together"),
        (generate::total_order(4), ActiveSet::FewObservers, "strongly revealing"),
        (generate::empty(2).unwrap().with_blind([0]), ActiveSet::FewObservers, "needs an observable graph"),
    ];
    for (graph, active, reason) in refusals {
        let message = Construction::new(&graph.unwrap(), active).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(1_000))]

    #[test]
    fn a_packing_is_maximal_and_is_refused_only_where_none_has_two_members(
        vertices in 2..8usize,
        arcs in prop::collection::vec((0..8usize, 0..8usize), 0..16),
        directed: bool,
        seed: u64,
    ) {
        let arcs = arcs.into_iter().map(|(from, to)| (from % vertices, to % vertices));
        let graph = if directed { Graph::directed(vertices, arcs) } else { Graph::undirected(vertices, arcs) }.unwrap();
        let clash = |one: usize, other: usize| graph.shown_by(one).iter().any(|viewer| graph.shown_by(other).contains(viewer));
        let possible = (0..vertices).any(|one| (0..one).any(|other| !clash(one, other)));
        let construction = Construction::new(&graph, ActiveSet::Packing);
        prop_assert_eq!(construction.is_ok(), possible);
        if let Ok(construction) = construction {
            let losses = construction.draw(9, seed).unwrap();
            prop_assert!(losses.active().len() >= 2 && !losses.has_independent_noise());
            for vertex in 0..vertices {
                let clashes = losses.active().iter().filter(|&&active| clash(vertex, active)).count();
                let fits = if losses.active().contains(&vertex) { clashes == 1 } else { clashes >= 1 };
                prop_assert!(fits);
            }
        }
    }
}
