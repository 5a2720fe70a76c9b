//! The learners for actions in order: their bounds, refusals and extremes.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sidelong_algorithms::baselines::Stay;
use sidelong_algorithms::{
    Batch, Batched, ComparisonProbing, Cost, Learner, LearnerError, Live, MAX_HORIZON, MAX_SWITCHING_COST, Setting,
    SlowlyMoving,
};
use sidelong_graphs::{Graph, generate};

use crate::table::{Table, Tally, constant, mean_and_margin, noisy, noisy_total, setting};

type Build = fn(&Setting) -> Result<Box<dyn Learner>, LearnerError>;

const LEARNERS: [Build; 3] = [
    |setting| Ok(Box::new(ComparisonProbing::new(setting)?)),
    |setting| Ok(Box::new(ComparisonProbing::anytime(setting)?)),
    |setting| Ok(Box::new(SlowlyMoving::new(setting)?)),
];

#[test]
fn comparison_probing_nearly_meets_its_bound_on_the_ambush_where_staying_put_fails() {
    let horizon = 100_000;
    // Actions 0 and 1 lose 0 and the rest 1, until in the last fifth action 0 loses 1 too.
    let ambush = |rounds: Range<u64>, action: usize| {
        let from = [horizon / 5 * 4, horizon, 0, 0][action];
        rounds.end.saturating_sub(rounds.start.max(from)) as f64
    };
    let setting = setting(&generate::total_order(4).unwrap(), horizon, 1.0, 1);
    let regret = |build: Build| {
        mean_and_margin((0..1_000).map(|seed| Table::new(&setting, seed, build, ambush).finish().regret()))
    };
    for (build, stated) in LEARNERS.into_iter().zip([1_898.4, 2_684.3]) {
        let (bound, (mean, margin)) = (build(&setting).unwrap().bound(&setting, 0.0).unwrap(), regret(build));
        assert!((bound.value() - stated).abs() < 0.1 && bound.includes_switching());
        assert!((0.85 * stated..=stated + margin).contains(&mean), "{mean} ± {margin}, for a bound of {stated}");
    }
    assert!(regret(|setting| Ok(Box::new(Stay::new(setting)?))).0 > 20.0 * 1_898.4);
}

#[test]
fn comparison_probing_refuses_any_other_graph_with_a_witness_and_memory_without_a_batch() {
    let triangle = Graph::directed(3, [(0, 1), (1, 2), (2, 0)]).unwrap().with_names(["a", "b", "c"]).unwrap();
    let tournament = Graph::directed(11, (0..11).flat_map(|from| (1..=5).map(move |step| (from, (from + step) % 11))));
    for (graph, witness) in [
        (generate::path(3).unwrap(), "neither `0` nor `2` shows both"),
        (generate::total_order(3).unwrap().with_blind([1]).unwrap(), "neither `0` nor `1` shows both"),
        (generate::total_order(3).unwrap().with_blind([2]).unwrap(), "no action shows `2`"),
        (triangle, "of `a`, `b`, `c`, none shows them all"),
        (tournament.unwrap(), "`7` and 3 more, none shows them all"),
    ] {
        let error = ComparisonProbing::new(&Setting::new(&graph)).unwrap_err().to_string();
        assert!(error.ends_with(witness), "{error}");
    }
    let remembering = setting(&generate::total_order(3).unwrap(), 100_000, 1.0, 4);
    assert!(ComparisonProbing::new(&remembering).unwrap_err().to_string().contains("`batch`"));
    let batched = |setting: &Setting| Batched::new(setting, Batch::Rounds(4), ComparisonProbing::new);
    assert!(Table::new(&remembering, 1, batched, constant(&[0.9, 0.1, 0.5])).finish().regret() < 10_000.0);
}

#[test]
fn equal_losses_favour_no_position() {
    let setting = setting(&generate::complete(5).unwrap(), 60, 1.0, 1);
    for build in LEARNERS {
        let mut tally = Tally::default();
        for seed in 0..2_000 {
            let mut table = Table::new(&setting, seed, build, constant(&[0.5; 5]));
            let last = std::iter::from_fn(|| (table.round < 60).then(|| table.step_until(60))).last().unwrap();
            tally.record(last.action, &[0.2; 5]);
        }
        tally.assert_fair("the last action");
    }
}

#[test]
fn slowly_moving_follows_the_line_however_its_actions_are_listed() {
    let moved = |positions: Vec<f64>| {
        let cost = Cost::distance(1.0, 0.0, positions.clone()).unwrap();
        let setting = Setting::new(&generate::empty(32).unwrap()).with_switching_cost(cost).unwrap();
        let mut live = Live::new(setting.with_horizon(40_000).unwrap(), 1, SlowlyMoving::new).unwrap();
        let path = Vec::from_iter((0..40_000).map(|_| {
            let position = positions[live.act().unwrap().action()];
            live.report(&[0.0]).unwrap();
            position
        }));
        path.windows(2).map(|step| (step[1] - step[0]).abs()).sum::<f64>() / 40_000.0
    };
    // Two uniform draws from a block of n are (n² − 1)/(3n) apart, and from the whole line 10.7.
    let apart = |level: i32| (4f64.powi(level) - 1.0) / (3.0 * 2f64.powi(level));
    let expected: f64 = (0..=5).map(|level| apart(level) / 2f64.powi((level + 1).min(5))).sum();
    for step in [1, 13] {
        let found = moved((0..32).map(|action| f64::from((action * step + 5) % 32)).collect());
        // A round's move has a deviation under 3, so this is five standard errors.
        assert!((found - expected).abs() < 0.075, "{found} a round, against {expected}");
    }
}

#[test]
fn slowly_moving_survives_ten_million_rounds() {
    let setting = setting(&generate::empty(3).unwrap(), 10_000_000, 1.0, 1);
    let table = Table::new(&setting, 1, SlowlyMoving::new, constant(&[1.0, 0.0, 1.0])).finish();
    assert!(table.weights()[1] > 0.99 && table.loss_regret() < 50_000.0, "{:?}", table.weights());
    table.player.learner().validate(setting.space()).unwrap();
}

#[test]
fn a_state_is_refused_on_actions_that_it_does_not_fit() {
    let order = setting(&generate::total_order(4).unwrap(), 100, 1.0, 1);
    let reversed = Graph::directed(4, order.space().graph().edges().map(|(from, to)| (to, from))).unwrap();
    for (build, other) in LEARNERS.into_iter().zip([reversed, generate::empty(4).unwrap(), generate::empty(3).unwrap()])
    {
        let table = Table::new(&order, 1, build, noisy_total).finish();
        assert!(table.player.learner().validate(Setting::new(&other).space()).is_err());
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_state_is_valid_in_any_setting(
        build in prop::sample::select(&LEARNERS[..]),
        actions in 1..12usize,
        horizon in prop::sample::select(&[1, 2, 300, MAX_HORIZON][..]),
        cost in prop::sample::select(&[0.0, 1.0, MAX_SWITCHING_COST][..]),
        seed: u64,
    ) {
        let setting = setting(&generate::total_order(actions).unwrap(), horizon, cost, 1);
        let totals = |rounds: Range<u64>, action| noisy(rounds.start >> 20, action) * (rounds.end - rounds.start) as f64;
        let mut table = Table::new(&setting, seed, build, totals);
        for _ in 0..200 {
            if table.round < horizon {
                table.step_until(horizon);
                prop_assert_eq!(table.player.learner().validate(setting.space()), Ok(()));
            }
        }
    }
}
