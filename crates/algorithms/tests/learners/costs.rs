//! Moves that cost by the pair.

use std::sync::Arc;

use sidelong_algorithms::baselines::{Exp3, Uniform};
use sidelong_algorithms::decisions::TopM;
use sidelong_algorithms::{ActionSpace, Batch, Batched, Cost, LearnerError, Live, Player, Setting};
use sidelong_graphs::generate;

fn bandit(actions: usize) -> Setting {
    Setting::new(&generate::empty(actions).unwrap())
}

fn top_two() -> Setting {
    Setting::new(ActionSpace::semi_bandit(Arc::new(TopM::new(5, 2).unwrap())).unwrap())
}

fn uphill() -> Cost {
    Cost::matrix(vec![vec![0.0, 1.0, 4.0], vec![0.5, 0.0, 2.0], vec![0.25, 0.0, 0.0]]).unwrap()
}

#[test]
fn each_kind_prices_a_move_and_knows_its_dearest() {
    let line = Cost::distance(0.5, 1.0, [3.0, -1.0, 3.0]).unwrap();
    assert_eq!([line.between(0, 1), line.between(0, 2), line.between(1, 1), line.greatest()], [3.0, 1.0, 0.0, 3.0]);
    assert_eq!([uphill().between(0, 2), uphill().between(2, 0), uphill().greatest()], [4.0, 0.25, 4.0]);
    assert_eq!([uphill().between_decisions(&[], &[1]), uphill().divided_by(4.0).between(1, 2)], [4.0, 0.5]);
    let setting = top_two().with_switching_cost(Cost::per_action(1.5).unwrap()).unwrap();
    let entering = |held: &[usize]| setting.cost().between_decisions(held, &[1, 3]);
    assert_eq!([entering(&[1, 3]), entering(&[0, 3]), entering(&[]), setting.switching_cost()], [0.0, 1.5, 3.0, 3.0]);
    assert_eq!([Cost::from(2.0).between_decisions(&[1, 3], &[1, 4]), Cost::from(2.0).between(1, 1)], [2.0, 0.0]);
}

#[test]
fn a_named_matrix_is_matched_by_name() {
    let rows = vec![vec![0.0, 0.0, 0.25], vec![1.0, 4.0, 0.0], vec![0.0, 2.0, 0.5]];
    assert_eq!(Cost::named_matrix(&["a", "b", "c"], &["c", "a", "b"], &["b", "c", "a"], rows), Ok(uphill()));
}

#[test]
fn a_cost_that_cannot_be_is_refused_with_its_place() {
    let named = |from: &[&str], to: &[&str], last: &[f64]| {
        Cost::named_matrix(&["a", "b"], from, to, vec![vec![0.0, 1.0], last.to_vec()])
    };
    let both = &["a", "b"];
    let cases = [
        (named(both, both, &[-1.0, 0.0]), Some(1), "from `b` to `a` is -1"),
        (named(both, both, &[f64::NAN, 0.0]), Some(1), "from `b` to `a` is NaN"),
        (named(both, both, &[f64::INFINITY, 0.0]), Some(1), "from `b` to `a` is inf"),
        (named(both, both, &[1.0, 2.0]), Some(1), "staying must cost 0"),
        (named(both, both, &[1.0]), Some(1), "the row of `b` has 1 costs, not 2"),
        (named(&["a", "a"], both, &[1.0, 0.0]), Some(1), "two rows for `a`"),
        (named(both, &["a", "B"], &[1.0, 0.0]), None, "a column for `B`, and no action"),
        (named(both, &["a"], &[1.0, 0.0]), None, "no column for `b`"),
        (Cost::distance(1.0, 0.0, [0.0, f64::NAN]), Some(1), "position 2 is NaN"),
        (Cost::distance(-1.0, 0.0, [0.0]), None, "`per_unit` is -1"),
        (Cost::distance(1.0, f64::INFINITY, [0.0]), None, "`fixed` is inf"),
        (Cost::distance(1.0, 0.0, [f64::MIN, f64::MAX]), None, "the longest move is inf"),
        (Cost::per_action(f64::NAN), None, "`each` is NaN"),
    ];
    for (outcome, place, words) in cases {
        let error = outcome.unwrap_err();
        assert!(
            matches!(&error, LearnerError::Cost { row, reason, .. } if *row == place && reason.contains(words)),
            "{error}"
        );
    }
    let misfits = [
        (bandit(4), uphill(), "3 rows for 4 actions"),
        (bandit(4), Cost::distance(1.0, 0.0, [0.0]).unwrap(), "1 positions for 4 actions"),
        (bandit(2), Cost::distance(1e12, 0.0, [0.0, 2.0]).unwrap(), "the greatest switching cost"),
        (bandit(4), Cost::per_action(1.0).unwrap(), "for a decision set"),
        (top_two(), uphill(), "one number or `per-action`"),
    ];
    for (setting, cost, words) in misfits {
        let error = setting.with_switching_cost(cost).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_player_adds_up_its_moves_and_keeps_the_total_in_a_snapshot() {
    let setting = bandit(3).with_switching_cost(uphill()).unwrap();
    let mut player = Player::new(setting.clone(), 1, Uniform::new).unwrap();
    let played = Vec::from_iter((0..50).map(|_| player.act().unwrap().action().unwrap()));
    let expected = 4.0 + played.windows(2).map(|pair| uphill().between(pair[0], pair[1])).sum::<f64>();
    assert_eq!(
        Player::<Uniform>::from_snapshot(setting, &player.snapshot().unwrap()).unwrap().paid_by_pair(),
        expected
    );
}

#[test]
fn other_learners_take_the_greatest_cost_and_the_file_keeps_every_one() {
    let start = |cost: Cost| {
        let setting = bandit(3).with_horizon(5_000).unwrap().with_switching_cost(cost).unwrap();
        Live::new(setting, 1, |setting| Batched::new(setting, Batch::Auto, Exp3::new)).unwrap()
    };
    for cost in [uphill(), Cost::distance(1.5, 1.0, [0.0, 1.0, 2.0]).unwrap()] {
        let mut by_pair = Live::<Batched<Exp3>>::from_bytes(&start(cost.clone()).to_bytes().unwrap(), None).unwrap();
        assert_eq!(by_pair.setting().cost(), &cost);
        let mut by_greatest = start(4.0.into());
        for _ in 0..5_000 {
            assert_eq!(by_pair.act().unwrap().action(), by_greatest.act().unwrap().action());
            by_pair.report_with(|action| action as f64 / 3.0).unwrap();
            by_greatest.report_with(|action| action as f64 / 3.0).unwrap();
        }
    }
}
