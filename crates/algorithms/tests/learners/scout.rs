//! What `scout` achieves: its regret, its scale, its size, and with tracking its speed at noticing a change.

use std::ops::Range;

use approx::assert_relative_eq;
use sidelong_algorithms::baselines::Stay;
use sidelong_algorithms::{Learner, LearnerError, Live, Random, Scout, SelfTuning, Setting, Watch};
use sidelong_graphs::generate;

use crate::table::{Table, constant, mean_and_margin, noisy, setting};

type Build<L> = fn(&Setting) -> Result<L, LearnerError>;

/// Uniform noise of standard deviation 0.1, which depends only on the seed, the round and the action.
fn noise(seed: u64, round: u64, action: usize) -> f64 {
    0.1 * 12f64.sqrt() * (Random::new(seed << 48 | round << 16 | action as u64).uniform() - 0.5)
}

/// Totals of `mean(round, action)` and [`noise`].
fn totals(seed: u64, mean: impl Fn(u64, usize) -> f64) -> impl Fn(Range<u64>, usize) -> f64 {
    move |rounds, action| rounds.map(|round| mean(round, action) + noise(seed, round, action)).sum()
}

/// For three stars of three leaves: dear hubs, and one good leaf.
fn on_stars(_: u64, action: usize) -> f64 {
    [0.8, 0.5, 0.5, 0.5, 0.8, 0.5, 0.4, 0.5, 0.8, 0.5, 0.5, 0.5][action]
}

fn regret<L: Learner + 'static>(setting: &Setting, build: Build<L>) -> (f64, f64) {
    mean_and_margin((0..10).map(|seed| Table::new(setting, seed, build, totals(seed, on_stars)).finish().regret()))
}

fn median(mut values: Vec<u64>) -> u64 {
    values.sort_unstable();
    values[values.len() / 2]
}

/// There is no bound to hold it to, so it is held to a learner that has one.
#[test]
fn regret_is_under_a_quarter_of_self_tunings_with_any_cost_or_memory() {
    for (cost, memory) in [(0.0, 1), (1.0, 1), (10.0, 1), (0.0, 5)] {
        let setting = setting(&generate::stars(3, 3).unwrap(), 20_000, cost, memory);
        let ((scout, margin), guarded) = (regret(&setting, Scout::new), regret(&setting, SelfTuning::new).0);
        assert!(scout + margin < guarded / 2.0 && scout < guarded / 4.0, "{scout} ± {margin} against {guarded}");
        assert!(scout + margin < regret(&setting, Stay::new).0 / 4.0);
    }
}

/// `stay` has a regret of 4,000 on a leaf, and more on a hub.
#[test]
fn one_good_leaf_is_found_among_a_thousand() {
    let setting = setting(&generate::stars(20, 50).unwrap(), 20_000, 1.0, 1);
    let mean = |_, action: usize| if action.is_multiple_of(51) { 0.8 } else { 0.5 - 0.2 * f64::from(action == 700) };
    for seed in 0..3 {
        let mut table = Table::new(&setting, seed, Scout::new, totals(seed, mean));
        while table.round < 20_000 {
            table.step_until(20_000);
        }
        let regret = table.loss + table.switches as f64 - 0.3 * 20_000.0;
        assert!(table.weights()[700] == 1.0 && regret < 1_000.0, "{regret}");
    }
}

/// The range of the first losses is then a poor guess at the scale. `stay` has a regret of 40,000 on those actions.
#[test]
fn first_losses_that_are_nearly_equal_do_not_commit_it_to_a_long_trip() {
    let losses = [0.5, 0.5 + 1e-7, 0.5 + 2e-7, 0.1];
    let setting = setting(&generate::empty(4).unwrap(), 100_000, 1.0, 1);
    for (build, seed) in [Scout::new, Scout::tracking].into_iter().flat_map(|build| (0..8).map(move |it| (build, it))) {
        let regret = Table::new(&setting, seed, build, constant(&losses)).finish().regret();
        assert!(regret < 400.0, "{regret} on seed {seed}");
    }
}

#[test]
fn dividing_the_losses_and_the_cost_divides_the_regret() {
    for build in [Scout::new, Scout::tracking] {
        let regret = |scale: f64| {
            let setting = setting(&generate::stars(3, 3).unwrap(), 5_000, 2.0 * scale, 1);
            let run = |seed| {
                let totals = totals(seed, on_stars);
                Table::new(&setting, seed, build, |rounds, action| scale * totals(rounds, action)).finish().regret()
            };
            (0..10).map(run).sum::<f64>()
        };
        assert_relative_eq!(regret(1.0), 20.0 * regret(0.05), max_relative = 0.01);
    }
}

#[test]
fn a_trillion_rounds_take_few_stretches_and_few_watched_rounds() {
    let losses: Vec<f64> = (0..12).map(|action| on_stars(0, action)).collect();
    let horizon = 1_000_000_000_000;
    let setting = setting(&generate::stars(3, 3).unwrap(), horizon, 1.0, 1);
    let (mut table, mut stretches, mut watched) = (Table::new(&setting, 1, Scout::new, constant(&losses)), 0, 0);
    while table.round < horizon {
        let played = table.step_until(horizon);
        (stretches, watched) = (stretches + 1, watched + u64::from(played.watch != Watch::Nothing) * played.length());
    }
    assert!(stretches < 3_000 && watched < 1_000_000, "{stretches} stretches, {watched} rounds watched");
    assert!(table.regret() < 200.0, "{}", table.regret());
}

#[test]
fn memory_is_at_most_200_bytes_an_action_and_80_an_arc_at_any_age() {
    for graph in [generate::empty(300), generate::stars(6, 50), generate::complete(30)].map(Result::unwrap) {
        let actions = graph.vertex_count();
        let arcs: usize = (0..actions).map(|action| graph.shows(action).len() - 1).sum();
        let mut live = Live::new(Setting::new(&graph), 1, Scout::tracking).unwrap();
        for round in 1..=100_000 {
            live.act().unwrap();
            live.report_with(|action| noisy(round, action)).unwrap();
            if round % 10_000 == 0 {
                let held = allocation_counter::measure(|| drop(live.learner().clone())).bytes_max as usize;
                assert!(held <= 200 * actions + 80 * arcs, "{held} bytes after {round} rounds on {actions} actions");
            }
        }
    }
}

#[test]
fn estimates_are_the_means_and_counts_of_what_was_shown() {
    let mut live = Live::new(Setting::new(&generate::complete(3).unwrap()), 1, Scout::new).unwrap();
    assert_eq!(live.learner().estimates(), [None; 3]);
    let loss = |round, action| 0.3 + 0.2 * action as f64 + noise(1, round, action);
    for round in 0..2_000 {
        assert_eq!(live.act().unwrap().probability(), None);
        live.report_with(|action| loss(round, action)).unwrap();
    }
    for (action, estimate) in live.learner().estimates().into_iter().map(Option::unwrap).enumerate() {
        // The stretch in play has not been learnt from yet.
        let count = estimate.count();
        assert!((1_940.0..=2_000.0).contains(&count));
        let total: f64 = (0..count as u64).map(|round| loss(round, action)).sum();
        assert_relative_eq!(estimate.mean(), total / count, max_relative = 1e-9);
        assert_relative_eq!(estimate.standard_error(), 0.1 / count.sqrt(), max_relative = 0.25);
    }
}

/// The rounds from `change` until the learner's leader is `action`, at most `patience`.
fn delay(build: Build<Scout>, seed: u64, change: u64, after: [f64; 3], action: usize, patience: u64) -> u64 {
    let mean = |round, action: usize| if round < change { [0.4, 0.5, 0.7][action] } else { after[action] };
    let setting = Setting::new(&generate::empty(3).unwrap());
    let mut table = Table::new(&setting, seed, build, totals(seed, mean));
    loop {
        let start = table.step().rounds.start.saturating_sub(change);
        if start >= patience || start > 0 && table.weights()[action] == 1.0 {
            return start;
        }
    }
}

#[test]
fn tracking_leaves_a_leader_that_jumps_two_deviations_within_100_rounds_at_any_age() {
    for change in [1_000, 200_000] {
        let delays = |build| (0..9).map(|seed| delay(build, seed, change, [0.6, 0.5, 0.7], 1, 500)).collect();
        assert!(median(delays(Scout::tracking)) <= 100, "{:?}", delays(Scout::tracking));
        assert!(median(delays(Scout::new)) >= 500);
    }
}

#[test]
fn tracking_finds_an_action_that_turns_good_unseen() {
    let delays = |build| (0..9).map(|seed| delay(build, seed, 50_000, [0.4, 0.5, 0.2], 2, 60_000)).collect();
    assert!(median(delays(Scout::tracking)) < 40_000, "{:?}", delays(Scout::tracking));
    assert!(median(delays(Scout::new)) >= 60_000);
}

#[test]
fn tracking_spends_under_a_hundredth_of_the_rounds_away_from_a_steady_leader() {
    let setting = setting(&generate::stars(3, 3).unwrap(), 100_000, 1.0, 1);
    let mut table = Table::new(&setting, 1, Scout::tracking, totals(1, on_stars));
    let played = std::iter::from_fn(|| (table.round < 100_000).then(|| table.step()));
    let away: u64 = played.filter(|it| it.action != 6 && it.rounds.start > 20_000).map(|it| it.length()).sum();
    assert!((1..800).contains(&away), "{away}");
}
