//! The account, against sums done by hand and round by round.

use std::ops::Range;

use approx::assert_relative_eq;
use proptest::prelude::*;
use sidelong_adversaries::{Adversary, Bernoulli, History, Noise};
use sidelong_algorithms::baselines::{Exp3, Stay};
use sidelong_algorithms::{
    ActionSpace, Feedback, Learner, MAX_HORIZON, PlayError, Player, Random, SelfTuning, Setting, Stretch, Watch,
};
use sidelong_eval::{GameError, Run, play};
use sidelong_graphs::generate;

/// Plays a list of stretches, and then holds action 0.
struct Script(std::vec::IntoIter<Stretch>);

impl Learner for Script {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        self.0.next().unwrap_or(Stretch::new(0, u64::MAX, Watch::Nothing))
    }
    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}
}

fn scripted(setting: Setting, script: Vec<Stretch>, adversary: &mut dyn Adversary) -> Result<Run, GameError> {
    play(Player::new(setting, 0, |_| Ok(Script(script.into_iter()))).unwrap(), adversary, Default::default())
}

fn setting(actions: usize, horizon: u64) -> Setting {
    Setting::new(&generate::empty(actions).unwrap()).with_horizon(horizon).unwrap()
}

/// Three actions, whose loss depends on the round and on the whole history.
struct Tangled(u64);

impl Adversary for Tangled {
    fn action_count(&self) -> usize {
        3
    }
    fn memory(&self) -> u64 {
        self.0
    }
    fn loss(&mut self, round: u64, action: usize) -> f64 {
        Noise::new(1, 3).uniform(round, action)
    }
    fn unsettled_loss(&mut self, round: u64, history: &History) -> f64 {
        tangle(round, history.actions())
    }
}

fn tangle(round: u64, newest_first: impl Iterator<Item = usize>) -> f64 {
    Noise::new(newest_first.fold(2, |code, action| 4 * code + action as u64), 1).uniform(round, 0)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn stretches_give_the_round_by_round_account(
        moves in prop::collection::vec((0..3usize, 1..40u64, any::<bool>()), 1..20),
        memory in 1..7usize,
        cut in 0..30usize,
    ) {
        let mut actions: Vec<usize> = moves.iter().flat_map(|&(action, rounds, _)| (0..rounds).map(move |_| action)).collect();
        actions.truncate(actions.len().saturating_sub(cut).max(1));
        let watch = |watched| if watched { Watch::Own } else { Watch::Nothing };
        let script = moves.iter().map(|&(action, rounds, watched)| Stretch::new(action, rounds, watch(watched))).collect();
        let game = setting(3, actions.len() as u64).with_switching_cost(0.7).unwrap().with_memory(memory as u64).unwrap();
        let mut adversary = Tangled(memory as u64);
        let run = scripted(game, script, &mut adversary).unwrap();

        let (mut paid, mut totals, mut regrets) = (0.0, [0.0; 3], Vec::new());
        for (round, &action) in actions.iter().enumerate() {
            let recent = &actions[(round + 1).saturating_sub(memory)..=round];
            let settled = recent.len() == memory && recent.iter().all(|&other| other == action);
            paid += if settled { adversary.loss(round as u64, action) } else { tangle(round as u64, recent.iter().rev().copied()) };
            paid += if round == 0 || actions[round - 1] != action { 0.7 } else { 0.0 };
            (0..3).for_each(|fixed| totals[fixed] += adversary.loss(round as u64, fixed));
            regrets.push(paid - totals.into_iter().fold(f64::INFINITY, f64::min));
        }
        for (round, regret) in run.curve() {
            assert_relative_eq!(regret, regrets[round as usize - 1], epsilon = 1e-9);
        }
        prop_assert_eq!(run.timeline().count(), actions.len().min(100));
        prop_assert!(run.timeline().all(|(round, choice)| choice.actions() == [actions[round as usize - 1]]));
        prop_assert_eq!(run.switches() as usize, actions.chunk_by(|one, next| one == next).count());
        assert_relative_eq!(run.regret(), run.loss_regret() + 0.7 * run.switches() as f64, epsilon = 1e-9);
    }
}

/// Counts what the loop asks for.
struct Metered {
    coins: Bernoulli,
    draws: u64,
    totals: u64,
}

impl Adversary for Metered {
    fn action_count(&self) -> usize {
        self.coins.action_count()
    }
    fn loss(&mut self, round: u64, action: usize) -> f64 {
        self.draws += 1;
        self.coins.loss(round, action)
    }
    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        self.totals += 1;
        self.coins.mean_total(rounds, action)
    }
}

#[test]
fn unwatched_rounds_cost_nothing_even_at_the_longest_horizon() {
    let mut metered = Metered { coins: Bernoulli::new(vec![0.5, 0.25], 0).unwrap(), draws: 0, totals: 0 };
    let run = scripted(setting(2, MAX_HORIZON), Vec::new(), &mut metered).unwrap();
    assert_eq!((run.regret(), run.best().name()), (0.25e15 + 1.0, "1"));
    assert!(metered.draws == 0 && metered.totals <= 400, "{} draws, {} totals", metered.draws, metered.totals);

    let run =
        play(Player::new(setting(2, 1_000_000_000), 0, SelfTuning::new).unwrap(), &mut metered, Default::default())
            .unwrap();
    assert!(metered.draws <= run.switches() * 3, "{} draws for {} switches", metered.draws, run.switches());
}

#[test]
fn rounding_does_not_build_up_into_regret() {
    let game = setting(2, 2_000_000).with_switching_cost(0.0).unwrap();
    let run = play(
        Player::new(game, 0, Exp3::new).unwrap(),
        &mut Bernoulli::new(vec![0.1; 2], 0).unwrap(),
        Default::default(),
    )
    .unwrap();
    assert!(run.regret().abs() < 1e-9, "{}", run.regret());
}

#[test]
fn a_learner_that_breaks_the_rules_is_stopped_with_the_round() {
    let star = Setting::new(&generate::stars(1, 2).unwrap()).with_horizon(10).unwrap();
    for illegal in [Stretch::new(3, 1, Watch::Own), Stretch::new(0, 0, Watch::Own), Stretch::new(1, 1, Watch::Star)] {
        let outcome = scripted(star.clone(), vec![Stretch::new(0, 4, Watch::Star), illegal], &mut Tangled(1));
        assert!(
            matches!(outcome, Err(GameError::Play { round: 4, cause: PlayError::InvalidStretch(_) })),
            "{outcome:?}"
        );
    }
}

#[test]
fn an_adversary_that_does_not_fit_or_leaves_the_range_is_stopped() {
    struct Wild(f64);
    impl Adversary for Wild {
        fn action_count(&self) -> usize {
            1
        }
        fn loss(&mut self, _: u64, _: usize) -> f64 {
            self.0
        }
    }
    let stay = |actions| Player::new(setting(actions, 10), 0, Stay::new).unwrap();
    for loss in [f64::NAN, -0.5, 1.5] {
        assert_eq!(play(stay(1), &mut Wild(loss), Default::default()), Err(GameError::Means(1)));
    }
    assert!(matches!(
        play(stay(2), &mut Wild(0.5), Default::default()),
        Err(GameError::Mismatch { adversary: 1, setting: 2, .. })
    ));
    assert!(matches!(
        play(stay(3), &mut Tangled(4), Default::default()),
        Err(GameError::Mismatch { what: "memory", .. })
    ));
}
