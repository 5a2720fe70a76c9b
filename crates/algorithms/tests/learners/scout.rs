//! What `scout` achieves: its regret, its scale, its size, and how it follows losses that move.

use std::ops::Range;

use approx::assert_relative_eq;
use sidelong_algorithms::baselines::Stay;
use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::{
    Cost, Learner, LearnerError, Live, Random, Scout, SelfTuning, Service, ServiceSetting, Setting, Watch,
};
use sidelong_graphs::{Graph, generate};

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

fn median<T: Copy + PartialOrd>(mut values: Vec<T>) -> T {
    values.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap());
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
    for (build, seed) in [Scout::new, Scout::still].into_iter().flat_map(|build| (0..8).map(move |it| (build, it))) {
        let regret = Table::new(&setting, seed, build, constant(&losses)).finish().regret();
        assert!(regret < 400.0, "{regret} on seed {seed}");
    }
}

#[test]
fn dividing_the_losses_and_the_cost_divides_the_regret() {
    for build in [Scout::new, Scout::still] {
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
    assert!(stretches < 500_000 && watched < 10_000_000, "{stretches} stretches, {watched} rounds watched");
    assert!(table.regret() < 20_000.0, "{}", table.regret());
}

#[test]
fn memory_is_at_most_400_bytes_an_action_and_80_an_arc_at_any_age() {
    for graph in [generate::empty(300), generate::stars(6, 50), generate::complete(30)].map(Result::unwrap) {
        let actions = graph.vertex_count();
        let arcs: usize = (0..actions).map(|action| graph.shows(action).len() - 1).sum();
        let mut live = Live::new(Setting::new(&graph), 1, Scout::new).unwrap();
        for round in 1..=100_000 {
            live.act().unwrap();
            live.report_with(|action| noisy(round, action)).unwrap();
            if round % 10_000 == 0 {
                let held = allocation_counter::measure(|| drop(live.learner().clone())).bytes_max as usize;
                assert!(held <= 400 * actions + 80 * arcs, "{held} bytes after {round} rounds on {actions} actions");
            }
        }
    }
}

#[test]
fn estimates_are_the_means_and_counts_of_what_was_shown() {
    // The default rule finds a trace of a shared swing in this noise, which moves its means a little.
    assert_estimates(Scout::still, 1e-9);
    assert_estimates(Scout::new, 1e-4);
}

fn assert_estimates(build: Build<Scout>, tolerance: f64) {
    let mut live = Live::new(Setting::new(&generate::complete(3).unwrap()), 1, build).unwrap();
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
        assert_relative_eq!(estimate.mean(), total / count, max_relative = tolerance);
        assert_relative_eq!(estimate.standard_error(), 0.1 / count.sqrt(), max_relative = 0.25);
    }
}

/// The rounds from `change` until the learner's leader is `action`, at most `patience`.
fn delay(seed: u64, change: u64, after: [f64; 3], action: usize, patience: u64) -> u64 {
    let mean = |round, action: usize| if round < change { [0.4, 0.5, 0.7][action] } else { after[action] };
    let setting = Setting::new(&generate::empty(3).unwrap());
    let mut table = Table::new(&setting, seed, Scout::new, totals(seed, mean));
    loop {
        let start = table.step().rounds.start.saturating_sub(change);
        if start >= patience || start > 0 && table.weights()[action] == 1.0 {
            return start.min(patience);
        }
    }
}

#[test]
fn it_leaves_a_leader_that_jumps_two_deviations_within_100_rounds_at_any_age() {
    for change in [1_000, 700_000] {
        let delays = Vec::from_iter((0..9).map(|seed| delay(seed, change, [0.6, 0.5, 0.7], 1, 1_000)));
        assert!(median(delays.clone()) <= 100 && !delays.contains(&1_000), "{delays:?}");
    }
}

#[test]
fn it_finds_an_action_that_turns_good_unseen() {
    let delays = Vec::from_iter((0..9).map(|seed| delay(seed, 50_000, [0.4, 0.5, 0.2], 2, 50_000)));
    assert!(median(delays.clone()) < 15_000 && !delays.contains(&50_000), "{delays:?}");
}

#[test]
fn it_spends_under_a_hundredth_of_the_rounds_away_from_a_steady_leader() {
    let setting = setting(&generate::stars(3, 3).unwrap(), 100_000, 1.0, 1);
    let mut table = Table::new(&setting, 1, Scout::new, totals(1, on_stars));
    let played = std::iter::from_fn(|| (table.round < 100_000).then(|| table.step()));
    let away: u64 = played.filter(|it| it.action != 6 && it.rounds.start > 20_000).map(|it| it.length()).sum();
    assert!((1..800).contains(&away), "{away}");
}

/// The mean losses of a game through `Live`, with its switches, over those of the best action of each round.
fn shortfall(setting: &Setting, seed: u64, rounds: u64, world: &World<'_>) -> f64 {
    let mut live = Live::new(setting.clone(), seed, Scout::new).unwrap();
    let (mut total, mut at) = (0.0, None);
    for round in 0..rounds {
        let turn =
            if let Some(context) = (world.context)(round) { live.act_in(&context.to_string()) } else { live.act() };
        let (action, mean) = (turn.unwrap().action(), |action| (world.mean)(round, action));
        total += mean(action) - (0..setting.space().action_count()).map(mean).fold(1.0, f64::min);
        total += at.replace(action).map_or(0.0, |from| setting.cost().between(from, action));
        live.report_with(|action| (world.loss)(seed, round, action, mean(action))).unwrap();
    }
    total
}

struct World<'a> {
    context: &'a dyn Fn(u64) -> Option<u64>,
    mean: &'a dyn Fn(u64, usize) -> f64,
    /// A loss, from the seed, the round, the action and its mean.
    loss: &'a dyn Fn(u64, u64, usize, f64) -> f64,
}

impl<'a> World<'a> {
    fn new(mean: &'a dyn Fn(u64, usize) -> f64) -> Self {
        Self { context: &|_| None, mean, loss: &|seed, round, action, mean| mean + noise(seed, round, action) }
    }

    fn shortfalls(&self, setting: &Setting, seeds: u64, rounds: u64) -> Vec<f64> {
        (0..seeds).map(|seed| shortfall(setting, seed, rounds, self)).collect()
    }

    fn worst(&self, setting: &Setting, seeds: u64, rounds: u64) -> f64 {
        self.shortfalls(setting, seeds, rounds).into_iter().fold(0.0, f64::max)
    }
}

/// A loss of 1 with the chance `mean`, and otherwise 0.
fn coin(seed: u64, round: u64, _: usize, mean: f64) -> f64 {
    f64::from(Random::new(seed << 32 | round).uniform() < mean)
}

fn bandit(actions: usize, cost: f64) -> Setting {
    Setting::new(&generate::empty(actions).unwrap()).with_switching_cost(cost).unwrap()
}

/// Staying on a worse action loses 600. About one run in 300 spends over half of its rounds on one, so
/// more than four of 400 would be chance at the level of 1.3%.
#[test]
fn rare_clicks_seldom_keep_it_from_the_best() {
    let world = World { loss: &coin, ..World::new(&|_, action| [0.97, 0.95, 0.97][action]) };
    let shortfalls = world.shortfalls(&bandit(3, 0.0), 400, 30_000);
    let (late, mean) = (shortfalls.iter().filter(|&&it| it > 300.0).count(), shortfalls.iter().sum::<f64>() / 400.0);
    assert!(late <= 4 && mean < 30.0, "{late} runs were late, and the mean is {mean}");
}

/// Each action's turn to be best comes every 3,000 rounds, so any fixed action loses 3,300.
#[test]
fn it_follows_means_that_swing() {
    let mean = |round: u64, action: usize| 0.5 + 0.2 * (round as f64 / 477.0 + 2.1 * action as f64).sin();
    let shortfalls = World::new(&mean).shortfalls(&bandit(3, 0.5), 41, 20_000);
    assert!(shortfalls.iter().all(|&it| it < 2_200.0) && median(shortfalls.clone()) < 800.0, "{shortfalls:?}");
}

/// The best action changes every five rounds. A fixed action loses 1,400, and following costs 200. Two of the contexts
/// come late, when their best actions look poor.
#[test]
fn it_follows_a_context_and_one_met_late() {
    let context = |round: u64| round / 5 % 2 + 2 * u64::from(round > 6_000);
    let mean = |round, action: usize| if action as u64 == context(round) { 0.3 } else { 0.5 };
    let world = World { context: &|round| Some(context(round)), ..World::new(&mean) };
    assert!(world.worst(&bandit(4, 0.1), 5, 10_000) < 700.0);
}

/// Action 0 is the same in every context, and best on average. Holding it falls short by 3,000.
#[test]
fn it_finds_actions_that_are_good_in_one_context_alone() {
    let context = |round: u64| Random::new(round).bits() % 4;
    let mean = |round, action: usize| match action as u64 {
        0 => 0.4,
        _ if action as u64 == 1 + context(round) => 0.25,
        _ => 0.7,
    };
    let world = World { context: &|round| Some(context(round)), ..World::new(&mean) };
    for graph in [generate::empty(5), generate::complete(5)] {
        let worst = world.worst(&Setting::new(&graph.unwrap()).with_switching_cost(0.0).unwrap(), 5, 20_000);
        assert!(worst < 750.0, "{worst}");
    }
}

/// Each action is best in one context, and their levels are equal. One context played wrongly falls short by 1,500.
#[test]
fn contexts_are_followed_through_the_noise_of_yes_or_no_outcomes() {
    let context = |round: u64| Random::new(!round).bits() % 3;
    let mean = |round, action: usize| if action as u64 == context(round) { 0.35 } else { 0.5 };
    let world = World { context: &|round| Some(context(round)), mean: &mean, loss: &coin };
    let shortfalls = world.shortfalls(&bandit(3, 0.0), 21, 30_000);
    assert!(shortfalls.iter().all(|&it| it < 1_500.0) && median(shortfalls.clone()) < 400.0, "{shortfalls:?}");
}

/// Each context's best action changes at its own times. Any fixed choice for each context falls short by over 4,000.
#[test]
fn it_follows_means_that_drift_within_contexts() {
    let context = |round: u64| Random::new(round).bits() % 6;
    let mean = |round, action| 0.5 + 0.15 * (round as f64 / 3e3 + 2.1 * action as f64 + context(round) as f64).sin();
    let worst = World { context: &|round| Some(context(round)), ..World::new(&mean) }.worst(&bandit(3, 0.0), 5, 40_000);
    assert!(worst < 1_000.0, "{worst}");
}

/// Missing the change falls short by 4,250.
#[test]
fn it_finds_an_action_that_turns_good_unseen_in_one_context() {
    let context = |round: u64| Random::new(round).bits() % 6;
    let mean = |round, action: usize| match (context(round), action as u64) {
        (0, 1) if round > 50_000 => 0.18,
        (context, action) => {
            if action == context % 3 {
                0.35
            } else {
                0.5
            }
        }
    };
    let worst =
        World { context: &|round| Some(context(round)), ..World::new(&mean) }.worst(&bandit(3, 0.0), 5, 200_000);
    assert!(worst < 2_500.0, "{worst}");
}

#[test]
fn a_context_that_tells_nothing_costs_little() {
    let world = World::new(&|_, action| if action == 3 { 0.4 } else { 0.5 });
    let told = World { context: &|round| Some(Random::new(round).bits() % 50), ..world };
    let mean = |world: &World<'_>| world.shortfalls(&bandit(6, 0.5), 10, 5_000).iter().sum::<f64>() / 10.0;
    assert!(mean(&told) < 1.5 * mean(&world), "{} against {}", mean(&told), mean(&world));
}

/// The best of twelve prices moves a step at a time, which costs an eleventh of the longest move.
#[test]
fn it_prices_each_move_by_its_own_cost() {
    let mean = |round: u64, action: usize| 0.2 + 0.05 * (action as f64 - 5.5 - 5.0 * (round as f64 / 40.0).sin()).abs();
    let world =
        World { loss: &|seed, round, action, mean| mean + noise(seed, round, action) / 10.0, ..World::new(&mean) };
    let setting = |cost: Cost| Setting::new(&generate::complete(12).unwrap()).with_switching_cost(cost).unwrap();
    let by_distance = setting(Cost::distance(0.2, 0.0, (0..12).map(f64::from)).unwrap());
    let [priced, blunt] = [by_distance, setting(2.2.into())].map(|setting| world.worst(&setting, 3, 5_000));
    assert!(priced < 0.9 * blunt, "{priced} against {blunt}");
}

/// Stock levels, where a level shows the lower ones. Demand has a daily cycle, and is higher than in last year's log.
#[test]
fn an_old_log_does_not_freeze_the_choice() {
    let names = Vec::from_iter((0..12).map(|level| level.to_string()));
    let graph = Graph::directed(12, (0..12).flat_map(|level| (0..level).map(move |lower| (level, lower)))).unwrap();
    let loss = |hour: u64, level: usize, growth: f64| {
        let demand = growth * (3.0 + 2.0 * (hour as f64 / 3.82).sin() + 5.0 * noise(0, hour, 0));
        (level as f64 - 4.0 * demand.min(level as f64) + 36.0) / 50.0
    };
    for seed in 0..4 {
        let setting =
            ServiceSetting::new(&names).unwrap().with_graph(&graph.clone().with_names(&names).unwrap()).unwrap();
        let service = Service::new("scout", &Options::new(), setting.with_switching_cost(1.0).unwrap(), seed).unwrap();
        for (hour, level) in (0..8_000).flat_map(|hour| (0..12).map(move |level| (hour, level))) {
            service.observe(&names[level], loss(hour, level, 1.0)).unwrap();
        }
        for hour in 0..3_000 {
            let ticket = service.choose().unwrap();
            let seen = Vec::from_iter(ticket.wanted().map(|name| (name, loss(hour, name.parse().unwrap(), 1.7))));
            service.report(&ticket, &seen).unwrap();
        }
        // The log's best level is 4 or 5, and this year's is 7.
        assert!(service.leader().unwrap().parse::<usize>().unwrap() >= 6, "seed {seed}");
    }
}
