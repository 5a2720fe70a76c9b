//! Every oracle against brute force, and every random draw against the uniform distribution.

use std::collections::BTreeMap;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sidelong_algorithms::Random;
use sidelong_algorithms::decisions::{
    DecisionError, DecisionSet, Groups, List, Matchings, Paths, Scratch, SpanningTrees, TopM,
};

use crate::brute_force::{self, Members, cheapest, total};
use crate::{NETWORK, every_kind};

/// Checks that the set is refused just when it has no members, and otherwise has exactly these.
fn check(set: Result<impl DecisionSet, DecisionError>, members: &Members) {
    assert_eq!(set.is_ok(), !members.is_empty(), "{:?}", set.err());
    let Ok(set) = set else { return };
    assert_eq!(Some(set.max_size()), members.iter().map(Vec::len).max());
    let (mut random, mut decision, mut scratch) = (Random::new(1), vec![99], Scratch::default());
    for trial in 0..24 {
        // Mixed signs, all negative, all positive, and many ties.
        let mut cost = || match (trial % 4, random.uniform()) {
            (0, uniform) => uniform - 0.5,
            (1, uniform) => -uniform,
            (2, uniform) => 1e3 * uniform,
            (_, uniform) => (3.0 * uniform - 1.5).round(),
        };
        let costs: Vec<f64> = (0..set.action_count()).map(|_| cost()).collect();
        set.minimise(&costs, &mut decision, &mut scratch);
        assert!(members.contains(&decision), "{decision:?} is not a member");
        assert!(total(&decision, &costs) <= total(cheapest(members, &costs), &costs) + 1e-9, "{costs:?}");
        set.draw(&mut random, &mut decision, &mut scratch);
        assert!(members.contains(&decision), "{decision:?} was drawn, and is not a member");
    }
    for member in members {
        let costs: Vec<f64> = (0..set.action_count()).map(|at| if member.contains(&at) { -1.0 } else { 1.0 }).collect();
        set.minimise(&costs, &mut decision, &mut scratch);
        assert_eq!(&decision, member);
    }
}

fn named(arcs: &[(usize, usize)]) -> Vec<(String, String)> {
    arcs.iter().map(|(from, to)| (from.to_string(), to.to_string())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn top_m(count in 1..10_usize, size in 0..10_usize) {
        check(TopM::new(count, size), &brute_force::subsets(count, |subset| subset.len() == size));
    }

    #[test]
    fn groups(sizes in vec(0..4_usize, 0..4)) {
        check(Groups::new(sizes.clone()), &brute_force::groups(&sizes));
    }

    #[test]
    fn list(members in btree_set(btree_set(0..7_usize, 1..5), 0..9)) {
        check(List::new(7, members.clone()), &members.into_iter().map(Vec::from_iter).collect());
    }

    #[test]
    fn paths_with_cycles(arcs in vec((0..9_usize, 0..9_usize), 0..40)) {
        check(Paths::new(named(&arcs), "0", "8"), &brute_force::paths(&arcs, 0, 8));
    }

    /// Arcs go a short way, mostly forwards, which makes a chain of components, or no cycle at all.
    #[test]
    fn paths_through_several_components(steps in vec((0..9_usize, 0..4_usize), 8..26)) {
        let arcs: Vec<_> = steps.into_iter().map(|(from, step)| (from + 1, from + [0, 2, 2, 3][step])).collect();
        check(Paths::new(named(&arcs), "1", "9"), &brute_force::paths(&arcs, 1, 9));
    }

    #[test]
    fn efficient_paths(arcs in vec((0..7_usize, 0..7_usize, 1..4_u8), 0..30)) {
        let mut distances = [f64::INFINITY; 7];
        distances[6] = 0.0;
        for &(from, to, length) in arcs.iter().cycle().take(7 * arcs.len()) {
            distances[from] = distances[from].min(distances[to] + f64::from(length));
        }
        let mut members = brute_force::paths(&Vec::from_iter(arcs.iter().map(|arc| (arc.0, arc.1))), 0, 6);
        members.retain(|path| path.iter().all(|&arc| distances[arcs[arc].1] < distances[arcs[arc].0]));
        let named = arcs.iter().map(|&(from, to, length)| (from.to_string(), to.to_string(), f64::from(length)));
        check(Paths::efficient(named, "0", "6"), &members);
    }

    #[test]
    fn spanning_trees(links in vec((0..5_usize, 0..5_usize), 0..10)) {
        check(SpanningTrees::new(named(&links)), &brute_force::trees(&links));
    }

    #[test]
    fn matchings(pairs in vec((0..4_usize, 0..4_usize), 0..12)) {
        check(Matchings::new(named(&pairs)), &brute_force::matchings(&pairs));
    }
}

#[test]
fn complete_matchings_of_every_shape() {
    for (left, right) in [(0, 3), (1, 1), (1, 5), (5, 2), (3, 4), (4, 4)] {
        let pairs: Vec<_> = (0..left * right).map(|pair| (pair / right, pair % right)).collect();
        check(Matchings::complete(left, right), &brute_force::matchings(&pairs));
    }
}

/// Each member's count is within 4.9 standard deviations of its share: a level of 10^−6 a member.
#[test]
fn draws_are_uniform() {
    for (set, members) in every_kind().iter().zip(brute_force::of_every_kind()) {
        let (mut random, mut decision, mut scratch) = (Random::new(2), Vec::new(), Scratch::default());
        let mut counts = BTreeMap::new();
        for _ in 0..2_000 * members.len() {
            set.draw(&mut random, &mut decision, &mut scratch);
            *counts.entry(decision.clone()).or_insert(0.0_f64) += 1.0;
        }
        assert_eq!(counts.len(), members.len());
        assert!(counts.values().all(|count| (count - 2_000.0).abs() < 4.9 * 2_000.0_f64.sqrt()), "{counts:?}");
    }
}

#[test]
fn arcs_and_routes_have_names() {
    let paths = Paths::new(NETWORK, "s", "t").unwrap();
    assert_eq!(paths.action_names().unwrap()[4..8], ["a->t", "b->t", "b->t#2", "a->a"]);
    assert_eq!(paths.describe(&[1, 3, 4]).unwrap(), "s -> b -> a -> t");
    assert_eq!(paths.describe(&[1, 6]).unwrap(), "s -> b -> t#2");
    assert_eq!([paths.describe(&[1, 4]), paths.describe(&[77])], [None, None]);
    assert_eq!(Matchings::complete(2, 3).unwrap().action_names().unwrap()[5], "1->2");
}

/// 2^3000 paths, with a cycle at the far end.
#[test]
fn only_the_paths_inside_cycles_are_listed() {
    let mut arcs: Vec<_> = (0..6_000).map(|arc| (arc / 2, arc / 2 + 1)).collect();
    arcs.push((2_999, 2_998));
    let paths = Paths::new(named(&arcs), "0", "3000").unwrap();
    let costs: Vec<f64> = (0..=6_000).map(|arc| if arc % 2 == 1 { -1.0 } else { -0.5 }).collect();
    let mut decision = Vec::new();
    paths.minimise(&costs, &mut decision, &mut Scratch::default());
    assert!(decision.iter().copied().eq((1..6_000).step_by(2)));
    // The number of odd arcs is binomial, with a standard deviation of 27.
    paths.draw(&mut Random::new(1), &mut decision, &mut Scratch::default());
    assert!(decision.iter().filter(|&arc| arc % 2 == 1).count().abs_diff(1_500) < 135);
}

/// The clique's only way out is through vertex 1, so a plain search would try its 58! orders and find nothing.
#[test]
fn a_region_with_no_way_out_is_searched_once() {
    let clique = (1..60).flat_map(|from| (1..60).map(move |to| (from, to)));
    let arcs: Vec<_> = clique.chain([(0, 1), (1, 60)]).collect();
    assert_eq!(Paths::new(named(&arcs), "0", "60").unwrap().max_size(), 2);
}

#[test]
fn too_many_paths_around_cycles_are_refused() {
    let clique = |size: usize| named(&Vec::from_iter((0..size * size).map(|arc| (arc / size, arc % size))));
    // 109,601 paths, and then about 10^36.
    assert_eq!(Paths::new(clique(10), "0", "1").unwrap().max_size(), 9);
    assert!(matches!(Paths::new(clique(34), "0", "1"), Err(DecisionError::TooLarge(it)) if it.contains("too many")));
}

#[test]
fn efficient_paths_cross_links_of_no_length_and_refuse_lengths_that_are_not_lengths() {
    let paths = |length| Paths::efficient([("s", "a", length), ("a", "s", 0.0), ("a", "t", 1.0)], "s", "t");
    assert_eq!(paths(0.0).unwrap().max_size(), 2);
    for length in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(paths(length).unwrap_err().to_string().contains("`s->a`"));
    }
}
