//! The counting learners and `sleeping-cat`, on fixed sets and on sets that change.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Distribution, Gamma, StandardNormal};
use rand_xoshiro::SplitMix64;
use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::decisions::{DecisionSet, Scratch, TopM};
use sidelong_algorithms::{
    ActionSpace, AnyLearner, CombScout, Feature, Feedback, Learner, LearnerError, Live, PlayError, Random, Setting,
    Stretch, Watch,
};

use crate::brute_force::{self, Members, cheapest, total};
use crate::{every_kind, loss};

const ROUNDS: u64 = 300;
const KINDS: [&str; 7] = ["uniform", "stay", "fpl-trix", "comb-scout", "comb-ucb", "comb-thompson", "sleeping-cat"];

/// A game in which each action is available with this chance. At 1 the set is fixed.
struct Game {
    set: Arc<dyn DecisionSet>,
    members: Members,
    chance: f64,
}

impl Game {
    fn of_every_kind(chance: f64) -> impl Iterator<Item = Self> {
        every_kind().into_iter().zip(brute_force::of_every_kind()).map(move |(set, members)| Self {
            set,
            members,
            chance,
        })
    }

    fn top(count: usize, size: usize, chance: f64) -> Self {
        let members = brute_force::subsets(count, |subset| subset.len() == size);
        Self { set: Arc::new(TopM::new(count, size).unwrap()), members, chance }
    }

    fn all() -> impl Iterator<Item = Self> {
        Self::of_every_kind(1.0).chain(Self::of_every_kind(0.6))
    }

    fn setting(&self, horizon: u64, cost: f64) -> Setting {
        let space = ActionSpace::semi_bandit(self.set.clone()).unwrap();
        let space = if self.chance < 1.0 { space.with_availability(true).unwrap() } else { space };
        Setting::new(space).with_horizon(horizon).unwrap().with_switching_cost(cost).unwrap()
    }

    fn start(&self, kind: &str, horizon: u64, cost: f64, seed: u64) -> Live<AnyLearner> {
        Live::new(self.setting(horizon, cost), seed, |it| AnyLearner::new(kind, &Options::new(), it)).unwrap()
    }

    fn available(&self, round: u64) -> Vec<usize> {
        let mut random = Random::new(!round);
        (0..self.set.action_count()).filter(|_| random.uniform() < self.chance).collect()
    }

    /// S_t.
    fn offered(&self, round: u64) -> Members {
        let available = self.available(round);
        self.members.iter().filter(|member| member.iter().all(|action| available.contains(action))).cloned().collect()
    }

    /// Starts a round, and gives its decision if there is one.
    fn open(&self, live: &mut Live<AnyLearner>) -> Option<Vec<usize>> {
        let is_playable = self.chance == 1.0 || live.offer(self.available(live.round())).unwrap();
        is_playable.then(|| live.act().unwrap().decision().to_vec())
    }

    /// Plays a round against `loss(round, action)`.
    fn step(&self, live: &mut Live<AnyLearner>, loss: impl Fn(u64, usize) -> f64) -> Option<Vec<usize>> {
        let round = live.round();
        self.open(live).inspect(|_| live.report_with(|action| loss(round, action)).unwrap())
    }
}

#[test]
fn every_oracle_agrees_with_brute_force_on_the_available_actions() {
    let (mut random, mut decision, mut scratch) = (Random::new(1), Vec::new(), Scratch::default());
    for game in [0.3, 0.6, 0.9].into_iter().flat_map(Game::of_every_kind) {
        let actions = 0..game.set.action_count();
        for round in 0..100 {
            let (offered, available) = (game.offered(round), game.available(round));
            let mut marks = Vec::from_iter(actions.clone().map(|action| available.contains(&action)));
            let scale = [1.0, 1e-9, 1e9, 0.0][round as usize % 4];
            let costs = Vec::from_iter(actions.clone().map(|_| scale * (random.uniform() - 0.5)));
            let found = game.set.minimise_available(&costs, &marks, &mut decision, &mut scratch);
            assert_eq!(found, !offered.is_empty());
            if found {
                assert!(offered.contains(&decision));
                assert!(total(&decision, &costs) <= total(cheapest(&offered, &costs), &costs) + 1e-9 * scale);
            }
            game.set.keep_usable(&mut marks, &mut scratch);
            assert!(actions.clone().all(|action| marks[action] == offered.iter().any(|it| it.contains(&action))));
        }
    }
}

#[test]
fn sleeping_cat_follows_its_definition() {
    for (seed, game) in (0..).zip(Game::all()) {
        let (d, m, t) = (game.set.action_count() as f64, game.set.max_size() as f64, ROUNDS as f64);
        let (lambda, e) = (d.ln() + 1.0, std::f64::consts::E);
        let c = (2.0 * m * m * d * d * t * t * lambda / e).cbrt();
        let (eta, cap, options) = match seed % 5 {
            0 => (0.2, 9, Options::new().with("eta", 0.2).with("cap", 9.0)),
            _ => (m * lambda / c, (d * t / (e * c)).ceil() as usize, Options::new()),
        };
        let build = |setting: &Setting| AnyLearner::new("sleeping-cat", &options, setting);
        let (mut live, mut random) = (Live::new(game.setting(ROUNDS, 0.0), seed, build).unwrap(), Random::new(seed));
        let (mut totals, mut last) = (vec![0.0; d as usize], vec![0.0; d as usize]);
        for round in 0..ROUNDS {
            let offered = game.offered(round);
            let mut draw = || {
                let mut stream = SplitMix64::seed_from_u64(random.bits());
                let mut z = || -libm::log(1.0 - (stream.next_u64() >> 12) as f64 / (1u64 << 52) as f64);
                cheapest(&offered, &Vec::from_iter(totals.iter().map(|total| eta * total - z())))
            };
            let decision = (!offered.is_empty()).then(|| draw().clone());
            assert_eq!(game.step(&mut live, loss), decision);
            offered.iter().flatten().for_each(|&action| last[action] = 0.0);
            let mut redraws = Vec::new();
            for action in decision.into_iter().flatten().filter(|&action| loss(round, action) > 0.0) {
                let comes_up = |trial: &usize| {
                    redraws.extend((redraws.len() < *trial).then(&mut draw));
                    redraws[trial - 1].contains(&action)
                };
                last[action] = loss(round, action) * (1..cap).find(comes_up).unwrap_or(cap) as f64;
            }
            totals.iter_mut().zip(&last).for_each(|(total, estimate)| *total += estimate);
        }
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn scatter(values: &[f64]) -> f64 {
    values.iter().map(|value| (value - mean(values)).powi(2)).sum()
}

#[test]
fn comb_ucb_follows_its_definition() {
    for (seed, game) in (0..).zip(Game::all()) {
        let (mut live, mut rounds) = (game.start("comb-ucb", ROUNDS, 0.0, seed), 0.0_f64);
        let mut seen = vec![Vec::new(); game.set.action_count()];
        for round in 0..ROUNDS {
            let Some(decision) = game.step(&mut live, loss) else { continue };
            rounds += 1.0;
            let index = |losses: &Vec<f64>| match losses.len() as f64 {
                0.0 => -1e3,
                count => mean(losses) - (1.5 * rounds.ln() / count).sqrt(),
            };
            let costs = Vec::from_iter(seen.iter().map(index));
            assert!(total(&decision, &costs) <= total(cheapest(&game.offered(round), &costs), &costs) + 1e-8);
            decision.iter().for_each(|&action| seen[action].push(loss(round, action)));
        }
    }
}

#[test]
fn comb_thompson_follows_its_definition() {
    for (seed, game) in (0..).zip(Game::all()) {
        let (mut live, mut random) = (game.start("comb-thompson", ROUNDS, 0.0, seed), Random::new(seed));
        let mut ones_and_zeros = vec![[1.0, 1.0]; game.set.action_count()];
        for round in 0..ROUNDS {
            let Some(decision) = game.step(&mut live, loss) else { continue };
            let mut gamma = |shape: f64| Gamma::new(shape, 1.0).unwrap().sample(&mut random);
            let drawn =
                ones_and_zeros.iter().map(|shapes| shapes.map(&mut gamma)).map(|[one, zero]| one / (one + zero));
            assert_eq!(&decision, cheapest(&game.offered(round), &Vec::from_iter(drawn)));
            for action in decision {
                ones_and_zeros[action][usize::from(random.uniform() >= loss(round, action))] += 1.0;
            }
        }
    }
}

/// The prior's variance, and each action's posterior mean and variance and its noise, from all its losses.
fn posteriors(seen: &[Vec<f64>]) -> (f64, Vec<(f64, f64, f64)>) {
    let known = Vec::from_iter(seen.iter().filter(|losses| !losses.is_empty()));
    let means = Vec::from_iter(known.iter().map(|losses| mean(losses)));
    let freedom: f64 = known.iter().map(|losses| losses.len() as f64 - 1.0).sum();
    let pooled = known.iter().map(|losses| scatter(losses)).sum::<f64>() / freedom.max(1.0);
    let (centre, spread) = match known.len() as f64 {
        0.0 => (0.5, 1.0 / 12.0),
        count => (mean(&means), (scatter(&means) + 0.01) / count),
    };
    let posterior = |losses: &Vec<f64>| {
        let n = losses.len() as f64;
        let noise = (scatter(losses) + 4.0 * pooled) / (n - 1.0 + 4.0) + 2.0 * (pooled + spread) / (n + 1.0);
        let precision = 1.0 / spread + n / noise;
        ((centre / spread + losses.iter().sum::<f64>() / noise) / precision, 1.0 / precision, noise)
    };
    (spread, seen.iter().map(posterior).collect())
}

#[test]
fn comb_scout_follows_its_definition() {
    for (seed, (game, cost)) in (0..).zip([0.0, 0.7].into_iter().flat_map(|c| Game::all().map(move |it| (it, c)))) {
        let (mut live, mut random) = (game.start("comb-scout", ROUNDS, cost, seed), Random::new(seed));
        let actions = game.set.action_count();
        let (mut seen, mut held, mut debt, mut t) = (vec![Vec::new(); actions], Vec::new(), 0.0, 0.0);
        // Each alarm's winnings, and the losses since it stirred. None sounds on these losses.
        let mut alarms = vec![(0.0_f64, Vec::new()); actions];
        for round in 0..ROUNDS {
            let Some(decision) = game.step(&mut live, loss) else { continue };
            let ((spread, beliefs), offered) = (posteriors(&seen), game.offered(round));
            let draw = |(&(level, variance, _), (sum, recent)): (&(f64, f64, f64), &(f64, Vec<f64>))| {
                (if *sum < -3.0 { mean(recent) } else { level })
                    + variance.sqrt() * random.sample::<f64, _>(StandardNormal)
            };
            let mut drawn = Vec::from_iter(beliefs.iter().zip(&alarms).map(draw));
            t += 1.0;
            if random.uniform() < 0.15 * (actions as f64 / t).sqrt().min(1.0) {
                drawn[random.below(actions)] =
                    drawn.iter().copied().fold(f64::INFINITY, f64::min) - 2.0 * spread.sqrt();
            }
            let best = cheapest(&offered, &drawn);
            debt += total(&held, &drawn) - total(best, &drawn);
            if debt >= cost || !offered.contains(&held) {
                (held, debt) = (best.clone(), 0.0);
            }
            assert_eq!(decision, held);
            for action in decision {
                let (x, n, (sum, recent)) = (loss(round, action), seen[action].len() as f64, &mut alarms[action]);
                let z = if n > 0.0 {
                    (x - mean(&seen[action])) / (beliefs[action].2 * (1.0 + 1.0 / n)).sqrt() / 2.0
                } else {
                    0.0
                };
                let pay = |x: f64| (1.0 + x.abs() + x * x / 2.0).powf(x.signum()) / 1.245;
                let (rise, fall) =
                    ((1.0 + sum.max(0.0)) * pay(0.7 * z) - 1.0, (1.0 - sum.min(0.0)) * pay(-0.7 * z) - 1.0);
                let before = std::mem::replace(sum, if rise > fall { rise.max(0.0) } else { -fall.max(0.0) });
                if before.abs() < 7.0 || before * *sum <= 0.0 {
                    recent.clear();
                }
                recent.push(x);
                seen[action].push(x);
            }
        }
    }
}

/// Mean regret against the best fixed policy over four seeds, where the actions' mean losses rise evenly from 0 to 1.
fn regret(game: &Game, kind: &str, horizon: u64, cost: f64) -> f64 {
    let count = game.set.action_count();
    let means = Vec::from_iter((0..count).map(|action| action as f64 / (count - 1) as f64));
    let mut regret = 0.0;
    for seed in 0..4 {
        let coin = |round: u64, action: usize| Random::new(seed << 40 | round << 8 | action as u64).uniform();
        let (mut live, mut held) = (game.start(kind, horizon, cost, seed), Vec::new());
        for round in 0..horizon {
            let loss = |round, action| f64::from(coin(round, action) < means[action]);
            let Some(decision) = game.step(&mut live, loss) else { continue };
            regret += total(&decision, &means) - total(&game.available(round)[..decision.len()], &means);
            regret += cost * f64::from(decision != held);
            held = decision;
        }
    }
    regret / 4.0
}

#[test]
fn regret_is_under_bounds_that_the_controls_break() {
    let (game, horizon) = (Game::top(2, 1, 0.9), 10_000);
    let live = game.start("sleeping-cat", horizon, 0.0, 0);
    let bound = live.learner().bound(live.setting(), 0.0).unwrap().value();
    approx::assert_relative_eq!(bound, 2_382.8, max_relative = 1e-3);
    for kind in KINDS {
        let regret = regret(&game, kind, horizon, 0.0);
        assert_eq!(regret < bound, !matches!(kind, "uniform" | "stay"), "{kind}: {regret}");
    }
    assert!(game.start("fpl-trix", horizon, 0.0, 0).learner().bound(live.setting(), 0.0).is_none());

    // At m = 1, UCB1's bound applies: Σ 8 ln T/Δ + (1 + π²/3) Δ, where Δ is 1/2 and 1. `uniform` has T/2.
    let (game, bound) = (Game::top(3, 1, 1.0), 3.0 * 8.0 * 5_000_f64.ln() + 4.29 * 1.5);
    for (kind, cost) in [("comb-ucb", 0.0), ("comb-thompson", 0.0), ("comb-scout", 0.0), ("comb-scout", 2.0)] {
        assert!(regret(&game, kind, 5_000, cost) < bound && bound < 2_500.0, "{kind}");
    }
}

/// At first actions 0 and 1 are best. Then action 0 fails, or action 4 turns good unseen.
#[test]
fn comb_scout_leaves_an_action_that_fails_and_finds_one_that_turns_good() {
    for (changed, after, best, patience) in [(0, 0.6, [1, 2], 150), (4, 0.1, [0, 4], 30_000)] {
        for (seed, cost) in (0..6).zip([0.0, 1.0].into_iter().cycle()) {
            let space = ActionSpace::semi_bandit(Arc::new(TopM::new(5, 2).unwrap())).unwrap();
            let mut live =
                Live::new(Setting::new(space).with_switching_cost(cost).unwrap(), seed, CombScout::new).unwrap();
            let (mut means, mut random) = ([0.2, 0.3, 0.4, 0.6, 0.7], Random::new(seed));
            for round in 0..20_000 + patience {
                means[changed] = if round < 20_000 { means[changed] } else { after };
                live.act().unwrap();
                live.report_with(|action| means[action] + 0.2 * (random.uniform() - 0.5)).unwrap();
            }
            assert_eq!(live.leader().unwrap(), best, "seed {seed}");
        }
    }
}

/// Plays action 0 for this many rounds, and says that it can play any game or none.
struct Stubborn(u64, bool);

impl Learner for Stubborn {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        Stretch::of_decision(self.0, Watch::Own)
    }

    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}

    fn decision(&self) -> &[usize] {
        &[0]
    }

    fn supports(&self, _: Feature) -> bool {
        self.1
    }
}

#[test]
fn a_learner_or_a_move_that_ignores_availability_is_refused() {
    let setting = Game::top(3, 1, 0.5).setting(9, 0.0);
    assert_eq!(Feature::Availability.kinds(), KINDS);
    let refusal = Live::new(setting.clone(), 0, |_| Ok(Stubborn(1, false))).err().unwrap().to_string();
    assert!(refusal.contains("available actions change") && refusal.contains("sleeping-cat"), "{refusal}");
    for (kind, options) in [("fpl-gr", Options::new()), ("comb-ucb", Options::new().with("batch", 2.0))] {
        let refusal = Live::new(setting.clone(), 0, |it| AnyLearner::new(kind, &options, it));
        assert!(matches!(refusal, Err(LearnerError::Unsupported { .. })), "{kind}");
    }
    for (key, value) in [("eta", 0.0), ("eta", f64::NAN), ("cap", 0.0), ("cap", 2.5), ("cap", f64::NAN)] {
        let refusal = AnyLearner::new("sleeping-cat", &Options::new().with(key, value), &setting).unwrap_err();
        assert!(refusal.to_string().starts_with(&format!("`{key}`")), "{refusal}");
    }
    for (rounds, offered, fault) in [(1, [1, 2], "not available"), (2, [0, 1], "more than one round")] {
        let mut live = Live::new(setting.clone(), 0, |_| Ok(Stubborn(rounds, true))).unwrap();
        assert_eq!(live.act().unwrap_err(), PlayError::OfferDue);
        assert!(matches!(live.offer([0, 3]), Err(PlayError::OtherActions(it)) if it.starts_with("action 3")));
        assert!(live.offer(offered).unwrap());
        assert!(matches!(live.act(), Err(PlayError::InvalidStretch(what)) if what.contains(fault)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_decision_is_on_offer_and_a_reloaded_twin_keeps_step(
        chance in prop_oneof![Just(1.0), 0.2..1.0],
        cost in prop_oneof![Just(0.0), 0.0..3.0],
        horizon in 1..40u64,
        losses in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 1..20),
        seed: u64,
    ) {
        for game in Game::of_every_kind(chance) {
            let reloaded = |live: &Live<AnyLearner>| Live::from_bytes(&live.to_bytes()?, Some(game.set.clone()));
            for kind in KINDS {
                let mut live = game.start(kind, horizon, cost, seed);
                let mut twin = live.clone();
                for round in 0..horizon {
                    let loss = |round, action| losses[(round as usize * 7 + action) % losses.len()];
                    let (decision, offered) = (game.step(&mut live, loss), game.offered(round));
                    prop_assert!(decision.as_ref().map_or(offered.is_empty(), |it| offered.contains(it)), "{}", kind);
                    prop_assert_eq!(&game.open(&mut twin), &decision, "{}", kind);
                    if round % 6 == seed % 6 {
                        twin = reloaded(&twin)?;
                    }
                    if decision.is_some() {
                        twin.report_with(|action| loss(round, action))?;
                    }
                }
                prop_assert_eq!(live.to_bytes()?, reloaded(&twin)?.to_bytes()?, "{}", kind);
                prop_assert!(game.members.contains(&live.leader().unwrap()));
            }
        }
    }
}
