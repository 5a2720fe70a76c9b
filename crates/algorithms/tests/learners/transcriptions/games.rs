//! The learners where graphs change or actions are blind, and the counting learners.

use rand_distr::{Distribution, Gamma};
use sidelong_algorithms::baselines::{Counting, Exp3G, Exp3Ix, Exp3Set};
use sidelong_algorithms::{Batch, Batched, GraphBatch, Learner, Live, Random, SelfTuning, Tuning, Watch};
use sidelong_graphs::{Graph, StarCover, generate};

use super::{assert_close, graphs, hedge, mixed};
use crate::games::{any_graph, changing, open};
use crate::table::{Table, Tally, noisy, noisy_total, setting};

const ACTIONS: usize = 7;
const ROUNDS: u64 = 1_500;

/// The probability of the actions that show one.
fn chance_of_seeing(graph: &Graph, p: &[f64], action: usize) -> f64 {
    (0..p.len()).filter(|&other| graph.shows(other).contains(&action)).map(|other| p[other]).sum()
}

/// Each batch's draw is held, and its rounds' estimates are averaged, each on its own graph.
fn follow_exp3(mut live: Live<impl Learner>, batch: u64, is_implicit: bool) {
    let (k, steps) = (ACTIONS as f64, ROUNDS / batch);
    let (mut estimates, mut total_q, mut draws) = (vec![0.0; ACTIONS], 0.0, Tally::default());
    for step in 0..steps {
        let eta = if is_implicit { k.ln() / (k + total_q) } else { 2.0 * k.ln() / (k * steps as f64) }.sqrt();
        let (q, mut held) = (live.weights().unwrap(), None);
        assert_close(&q, &hedge(&estimates, eta));
        for round in step * batch..(step + 1) * batch {
            let graph = any_graph(ACTIONS, round);
            let action = open(&mut live, || graph.clone());
            assert_eq!(action, *held.get_or_insert(action));
            assert_close(&[live.turn().unwrap().probability().unwrap()], &[q[action]]);
            live.report_with(|action| noisy(round, action)).unwrap();
            for other in 0..ACTIONS {
                let divisor = batch as f64 * (chance_of_seeing(&graph, &q, other) + eta * f64::from(is_implicit));
                estimates[other] += f64::from(graph.shows(action).contains(&other)) * noisy(round, other) / divisor;
                total_q += q[other] / divisor;
            }
        }
        draws.record(held.unwrap(), &q);
    }
    draws.assert_fair("the draws");
}

#[test]
fn exp3_set_and_exp3_ix_where_graphs_change() {
    for (informed, batch) in [(false, 1), (true, 1), (false, 5)] {
        let (setting, length) = (changing(ACTIONS, informed, ROUNDS), Batch::Rounds(batch));
        follow_exp3(Live::new(setting.clone(), 1, |it| Batched::new(it, length, Exp3Set::new)).unwrap(), batch, false);
        follow_exp3(Live::new(setting, 2, |it| Batched::new(it, length, Exp3Ix::new)).unwrap(), batch, true);
    }
}

/// The part of `self-tuning` that follows a probe.
struct AdaHedge {
    estimates: Vec<f64>,
    gap: f64,
    seen_loss: f64,
    seen_mass: f64,
}

impl AdaHedge {
    fn new(actions: usize) -> Self {
        Self { estimates: vec![0.0; actions], gap: 1.0, seen_loss: 0.5, seen_mass: 1.0 }
    }

    fn log_actions(&self) -> f64 {
        (self.estimates.len() as f64).ln()
    }

    fn weights(&self) -> Vec<f64> {
        hedge(&self.estimates, self.log_actions() / self.gap)
    }

    /// π in round t, on so many hubs, where a visit costs 2.
    fn hub_chance(&self, hubs: f64, t: f64) -> f64 {
        let least = 2.0 / (2.0 * hubs * t * t * self.log_actions()).cbrt();
        least.max(self.gap / (4.0 * hubs * t)).min(1.0 / hubs)
    }

    fn learn(&mut self, round: u64, shares: &[f64], hub_chance: f64) {
        let (q, eta, baseline) = (self.weights(), self.log_actions() / self.gap, self.seen_loss / self.seen_mass);
        let mix = |estimates: &[f64]| {
            let least = estimates.iter().copied().fold(f64::INFINITY, f64::min);
            least - estimates.iter().map(|estimate| (-eta * (estimate - least)).exp()).sum::<f64>().ln() / eta
        };
        self.gap += mix(&self.estimates);
        for (action, share) in shares.iter().enumerate() {
            let x = share * (noisy(round, action) - baseline) / hub_chance;
            self.estimates[action] += x;
            self.gap += q[action] * x;
            self.seen_loss += share * q[action] * noisy(round, action);
            self.seen_mass += share * q[action];
        }
        self.gap -= mix(&self.estimates);
    }
}

/// What each action's loss counts for in a probe of `hub`: one over the number of hubs that show it.
fn shares(graph: &Graph, hubs: &[usize], hub: usize) -> Vec<f64> {
    let shows = |hub: usize, action| f64::from(graph.shows(hub).contains(&action));
    let share = |action| shows(hub, action) / hubs.iter().map(|&hub| shows(hub, action)).sum::<f64>();
    (0..graph.vertex_count()).map(share).collect()
}

#[test]
fn informed_self_tuning() {
    let mut live = Live::new(changing(ACTIONS, true, 20_000), 3, SelfTuning::new).unwrap();
    let (mut naive, mut rate, mut cover_sizes) = (AdaHedge::new(ACTIONS), 1.0, Vec::new());
    let (mut probes, mut hubs_drawn, mut holds, mut held) =
        (Tally::default(), Tally::default(), Tally::default(), None);
    for round in 0..20_000 {
        let is_probe = live.needs_graph();
        probes.record(usize::from(is_probe), &[1.0 - rate, rate]);
        let action = open(&mut live, || any_graph(ACTIONS, round));
        assert_eq!(live.turn().unwrap().needed().is_empty(), !is_probe);
        let stated = live.turn().unwrap().probability();
        live.report_with(|action| noisy(round, action)).unwrap();
        if !is_probe {
            match held.replace(action) {
                Some(earlier) => assert_eq!(action, earlier),
                None => holds.record(action, &naive.weights()),
            }
            continue;
        }
        let graph = any_graph(ACTIONS, round);
        let hubs = StarCover::greedy(&graph).hubs().to_vec();
        hubs_drawn.record(action, &mixed(&naive.weights(), 1.0, &hubs));
        assert_close(&[stated.unwrap()], &[mixed(&naive.weights(), rate, &hubs)[action]]);
        naive.learn(round, &shares(&graph, &hubs, action), rate / hubs.len() as f64);
        assert_close(&live.weights().unwrap(), &naive.weights());
        cover_sizes.push(hubs.len() as f64);
        let mean = cover_sizes.iter().sum::<f64>() / cover_sizes.len() as f64;
        (rate, held) = ((mean * naive.hub_chance(mean, round as f64 + 2.0)).min(1.0), None);
    }
    [probes, hubs_drawn, holds].iter().for_each(|tally| tally.assert_fair("informed self-tuning"));
}

fn blind_cycle() -> Graph {
    generate::cycle(ACTIONS).unwrap().with_blind(0..ACTIONS).unwrap()
}

#[test]
fn self_tuning_where_actions_are_blind() {
    for graph in [blind_cycle(), generate::revealing(5).unwrap()] {
        let setting = setting(&graph, 20_000, 0.5, 1);
        let (hubs, mut naive) = (setting.space().cover().hubs(), AdaHedge::new(graph.vertex_count()));
        let mut table = Table::new(&setting, 4, SelfTuning::new, noisy_total);
        while table.round < 20_000 {
            let hub_chance = naive.hub_chance(hubs.len() as f64, table.round as f64 + 1.0);
            let probe = std::iter::repeat_with(|| table.step()).find(|played| played.watch != Watch::Nothing).unwrap();
            naive.learn(probe.rounds.start, &shares(&graph, hubs, probe.action), hub_chance);
            assert_close(&table.weights(), &naive.weights());
        }
    }
}

#[test]
fn graph_batch_where_actions_are_blind() {
    let (graph, eta, tau) = (blind_cycle(), 0.002, 30.0);
    let (setting, tuning) = (setting(&graph, 20_000, 0.5, 1), Tuning::default().with_learning_rate(eta));
    let (hubs, mut estimates) = (setting.space().cover().hubs(), vec![0.0; ACTIONS]);
    let mut table = Table::new(&setting, 4, |it| GraphBatch::tuned(it, tuning.with_batch_scale(tau)), noisy_total);
    while table.round < 20_000 {
        let probe = std::iter::repeat_with(|| table.step()).find(|played| played.watch != Watch::Nothing).unwrap();
        for (action, share) in shares(&graph, hubs, probe.action).into_iter().enumerate() {
            estimates[action] += share * noisy_total(probe.rounds.clone(), action) * tau / probe.length() as f64;
        }
        assert_close(&table.weights(), &hedge(&estimates, eta));
    }
}

#[test]
fn exp3_g_in_each_class() {
    let (t, log) = (ROUNDS as f64, f64::ln);
    let apple_tasting = Graph::directed(2, [(0, 1)]).unwrap().with_blind([1]).unwrap();
    let loopless = generate::complete(5).unwrap().with_blind(0..5).unwrap();
    let two_revealers = Graph::directed(6, [(1, 0), (1, 2), (4, 3), (4, 5)]).unwrap().with_blind([0, 2, 3, 5]).unwrap();
    let strong = |g: f64| (g, g / 2.0);
    let weak = |size: f64, k| ((size * log(k) / t).cbrt(), (size * log(k) / t).cbrt().powi(2) / size);
    for (graph, explored, (g, eta)) in [
        (apple_tasting, vec![0, 1], strong(1.0 / t.sqrt())),
        (loopless, vec![0, 1, 2, 3, 4], strong(2.0 * (log(5.0) / (2.0 * t)).sqrt())),
        (generate::revealing(6).unwrap(), vec![0], weak(1.0, 6.0)),
        (two_revealers, vec![1, 4], weak(2.0, 6.0)),
    ] {
        let mut live = Live::new(setting(&graph, ROUNDS, 0.0, 1), 5, Exp3G::new).unwrap();
        let (mut estimates, mut draws) = (vec![0.0; graph.vertex_count()], Tally::default());
        for round in 0..ROUNDS {
            let q = live.weights().unwrap();
            assert_close(&q, &hedge(&estimates, eta));
            let (p, turn) = (mixed(&q, g, &explored), live.act().unwrap());
            assert_close(&[turn.probability().unwrap()], &[p[turn.action()]]);
            draws.record(turn.action(), &p);
            for &shown in graph.shows(turn.action()) {
                estimates[shown] += noisy(round, shown) / chance_of_seeing(&graph, &p, shown);
            }
            live.report_with(|action| noisy(round, action)).unwrap();
        }
        draws.assert_fair("exp3-g");
    }
}

#[test]
fn ucb_n_and_thompson_n_on_fixed_graphs_and_on_graphs_that_change() {
    let fixed = graphs().map(|graph| (setting(&graph, ROUNDS, 0.0, 1), Some(graph)));
    for (setting, fixed) in fixed.into_iter().chain([(changing(ACTIONS, false, ROUNDS), None)]) {
        let graph = |round| fixed.clone().unwrap_or_else(|| any_graph(ACTIONS, round));
        let actions = setting.space().action_count();

        let mut live = Live::new(setting.clone(), 6, Counting::ucb_n).unwrap();
        let mut seen = vec![Vec::new(); actions];
        for round in 0..ROUNDS {
            let index = |losses: &Vec<f64>| match losses.len() as f64 {
                0.0 => f64::NEG_INFINITY,
                count => losses.iter().sum::<f64>() / count - (2.0 * (round as f64 + 1.0).ln() / count).sqrt(),
            };
            let action = open(&mut live, || graph(round));
            assert!(index(&seen[action]) <= seen.iter().map(index).fold(f64::INFINITY, f64::min) + 1e-9);
            graph(round).shows(action).iter().for_each(|&shown| seen[shown].push(noisy(round, shown)));
            live.report_with(|action| noisy(round, action)).unwrap();
        }

        // This one draws in the learner's order, from the same seed.
        let (mut live, mut random) = (Live::new(setting, 7, Counting::thompson_n).unwrap(), Random::new(7));
        let mut ones_and_zeros = vec![[1.0, 1.0]; actions];
        for round in 0..ROUNDS {
            let mut gamma = |shape: f64| Gamma::new(shape, 1.0).unwrap().sample(&mut random);
            let drawn =
                ones_and_zeros.iter().map(|shapes| shapes.map(&mut gamma)).map(|[one, zero]| one / (one + zero));
            let least = drawn.enumerate().min_by(|one, other| one.1.total_cmp(&other.1)).unwrap().0;
            assert_eq!(open(&mut live, || graph(round)), least);
            for &shown in graph(round).shows(least) {
                ones_and_zeros[shown][usize::from(random.uniform() >= noisy(round, shown))] += 1.0;
            }
            live.report_with(|action| noisy(round, action)).unwrap();
        }
    }
}
