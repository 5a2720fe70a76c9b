//! The baselines and mini-batching.

use sidelong_algorithms::baselines::{Exp3, Exp3G, Exp3Ix, Exp3Set, Hedge, ShrinkingDartboard, TsallisInf};
use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::{AnyLearner, Batch, Batched, Learner, LearnerError, Setting};
use sidelong_graphs::{Graph, generate};

use super::{assert_close, bisect, graphs, hedge, mixed};
use crate::table::{Table, Tally, noisy_total, setting};

const STEPS: u64 = 1_500;
const COST: f64 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Rule {
    Exp3,
    Exp3Set,
    /// With the η and the γ that are given, if any.
    Exp3Ix(Option<f64>, Option<f64>),
    Exp3G,
    Tsallis,
    ReducedVariance,
    Switch,
    Hedge,
    Dartboard,
}

/// A baseline tuned for `horizon` steps.
struct Naive {
    rule: Rule,
    graph: Graph,
    hubs: Vec<usize>,
    alpha: f64,
    horizon: f64,
    step: f64,
    estimates: Vec<f64>,
    total_q: f64,
}

impl Naive {
    fn new(rule: Rule, setting: &Setting, horizon: u64) -> Self {
        let space = setting.space();
        let (graph, hubs, alpha) = (space.graph().clone(), space.cover().hubs().to_vec(), space.independence_bound());
        let estimates = vec![0.0; graph.vertex_count()];
        Self { rule, graph, hubs, alpha: alpha as f64, horizon: horizon as f64, step: 1.0, estimates, total_q: 0.0 }
    }

    fn k(&self) -> f64 {
        self.estimates.len() as f64
    }

    fn g(&self) -> f64 {
        (self.hubs.len() as f64 * self.k().ln() / self.horizon).cbrt().min(0.5)
    }

    fn a(&self) -> f64 {
        if self.rule == Rule::Switch { 1.5 * COST * (self.step / self.k()).sqrt() } else { 0.0 }
    }

    fn eta(&self) -> f64 {
        let (k, t, n) = (self.k(), self.horizon, self.step);
        match self.rule {
            Rule::Exp3 => (2.0 * k.ln() / (k * t)).sqrt(),
            Rule::Exp3Set => (2.0 * k.ln() / (self.alpha * t)).sqrt(),
            Rule::Exp3Ix(eta, _) => eta.unwrap_or((k.ln() / (k + self.total_q)).sqrt()),
            Rule::Exp3G => self.g().powi(2) / self.hubs.len() as f64,
            Rule::Tsallis => 2.0 / n.sqrt(),
            Rule::ReducedVariance => 4.0 / n.sqrt(),
            Rule::Switch => 2.0 * (2.0 / n).sqrt() / (self.a() + 1.0),
            Rule::Hedge => (8.0 * k.ln() / t).sqrt(),
            Rule::Dartboard => (k.ln() / (COST * t)).sqrt().min(0.5),
        }
    }

    fn weights(&self) -> Vec<f64> {
        let eta = self.eta();
        match self.rule {
            Rule::Tsallis | Rule::ReducedVariance | Rule::Switch => {
                let w = |x: f64| self.estimates.iter().map(move |estimate| 4.0 / (eta * (estimate - x)).powi(2));
                let least = self.estimates.iter().copied().fold(f64::INFINITY, f64::min);
                w(bisect(least - 2.0 * self.k() / eta, least, |x| w(x).sum::<f64>() > 1.0)).collect()
            }
            Rule::Dartboard => hedge(&self.estimates, -(1.0 - eta).ln()),
            _ => hedge(&self.estimates, eta),
        }
    }

    fn plays(&self) -> Vec<f64> {
        mixed(&self.weights(), if self.rule == Rule::Exp3G { self.g() } else { 0.0 }, &self.hubs)
    }

    /// `p` is the learner's own distribution, once checked against [`plays`](Self::plays). Dividing by this side's
    /// would magnify the two sides' rounding from step to step.
    fn learn(&mut self, played: usize, p: &[f64], loss: impl Fn(usize) -> f64) {
        let eta = self.eta();
        let gamma = if let Rule::Exp3Ix(_, Some(gamma)) = self.rule { gamma } else { eta };
        let shows = |from: usize, to: usize| self.graph.shows(from).contains(&to);
        let o = |i| (0..p.len()).filter(|&j| shows(j, i)).map(|j| p[j]).sum::<f64>();
        for (i, &chance) in p.iter().enumerate() {
            let (own, shown) = (f64::from(i == played), f64::from(shows(played, i)));
            let b = if chance >= eta * eta { 0.5 } else { 0.0 };
            self.estimates[i] += match self.rule {
                Rule::Exp3 | Rule::Tsallis | Rule::Switch => own * loss(i) / chance,
                Rule::ReducedVariance => own * (loss(i) - b) / chance + b,
                Rule::Exp3Set | Rule::Exp3G => shown * loss(i) / o(i),
                Rule::Exp3Ix(..) => shown * loss(i) / (o(i) + gamma),
                Rule::Hedge | Rule::Dartboard => loss(i),
            };
            self.total_q += chance / (o(i) + gamma);
        }
        self.step += 1.0;
    }
}

/// Follows a learner whose steps each last `batch` rounds.
fn follow<L: Learner + 'static>(
    rule: Rule,
    setting: &Setting,
    batch: u64,
    build: impl Fn(&Setting) -> Result<L, LearnerError>,
) {
    let (space, steps) = (setting.space(), setting.horizon().unwrap().div_ceil(batch));
    let (mut table, mut naive) = (Table::new(setting, 1, build, noisy_total), Naive::new(rule, setting, steps));
    let (mut draws, mut moves, mut kept) = (Tally::default(), Tally::default(), (0, 0.0));
    for _ in 0..steps {
        let p = naive.plays();
        assert_close(&table.weights(), &naive.weights());
        let stated = (0..p.len()).map(|action| table.player.learner().probability(space, action, 0).unwrap());
        let stated: Vec<f64> = stated.collect();
        approx::assert_relative_eq!(stated[..], p[..], epsilon = 1e-12, max_relative = 1e-8);

        let played = table.step();
        assert_eq!(played.length(), batch * (naive.a().ceil() as u64).max(1));
        let next = mixed(&p, kept.1, &[kept.0]);
        draws.record(played.action, &next);
        moves.record(usize::from(played.action != kept.0), &[next[kept.0], 1.0 - next[kept.0]]);

        let loss = |action| noisy_total(played.rounds.clone(), action) / batch as f64;
        let keeps = if rule == Rule::Dartboard { (1.0 - naive.eta()).powf(loss(played.action)) } else { 0.0 };
        kept = (played.action, keeps);
        naive.learn(played.action, &stated, loss);
    }
    draws.assert_fair(&format!("the draws of {rule:?}"));
    moves.assert_fair(&format!("the switches of {rule:?}"));
}

#[test]
fn the_exp3_family() {
    for graph in graphs() {
        let setting = setting(&graph, STEPS, COST, 1);
        follow(Rule::Exp3, &setting, 1, Exp3::new);
        follow(Rule::Exp3Set, &setting, 1, Exp3Set::new);
        follow(Rule::Exp3Ix(None, None), &setting, 1, Exp3Ix::new);
        follow(Rule::Exp3G, &setting, 1, Exp3G::new);
    }
}

#[test]
fn exp3_ix_with_either_of_its_parameters_or_both() {
    for graph in graphs() {
        for (eta, gamma) in [(Some(0.02), Some(0.01)), (Some(0.02), None), (None, Some(0.1)), (None, Some(0.0))] {
            let given = [("eta", eta), ("gamma", gamma)].into_iter().filter_map(|(key, value)| Some((key, value?)));
            let options = given.fold(Options::new(), |options, (key, value)| options.with(key, value));
            let build = |setting: &Setting| AnyLearner::new("exp3-ix", &options, setting);
            follow(Rule::Exp3Ix(eta, gamma), &setting(&graph, STEPS, COST, 1), 1, build);
        }
    }
}

#[test]
fn exp3_set_on_graphs_that_are_larger_sparser_and_denser() {
    for chance in [0.02, 0.3, 0.9] {
        follow(Rule::Exp3Set, &setting(&generate::erdos_renyi(70, chance, 1).unwrap(), 100, COST, 1), 1, Exp3Set::new);
    }
}

#[test]
fn the_tsallis_family() {
    for (actions, steps) in [(2, STEPS), (5, STEPS), (150, 400)] {
        let setting = setting(&generate::empty(actions).unwrap(), steps, COST, 1);
        follow(Rule::Tsallis, &setting, 1, TsallisInf::new);
        follow(Rule::ReducedVariance, &setting, 1, TsallisInf::reduced_variance);
        follow(Rule::Switch, &setting, 1, TsallisInf::switch);
    }
}

#[test]
fn full_information() {
    let setting = setting(&generate::complete(11).unwrap(), 4 * STEPS, COST, 1);
    follow(Rule::Hedge, &setting, 1, Hedge::new);
    follow(Rule::Dartboard, &setting, 1, ShrinkingDartboard::new);
}

#[test]
fn mini_batches() {
    let [graph, ..] = graphs();
    let setting = setting(&graph, 10_000, COST, 1);
    let (k, alpha) = (graph.vertex_count() as f64, setting.space().independence_bound() as f64);
    let auto = |constant: f64| ((2.0 * COST / constant).powf(2.0 / 3.0) * 10_000f64.cbrt()).round() as u64;
    follow(Rule::Exp3G, &setting, 7, |setting| Batched::new(setting, Batch::Rounds(7), Exp3G::new));
    let batch = auto((2.0 * alpha * k.ln()).sqrt());
    follow(Rule::Exp3Set, &setting, batch, |setting| Batched::new(setting, Batch::Auto, Exp3Set::new));
    follow(Rule::Tsallis, &setting, auto(4.0 * k.sqrt()), |setting| {
        Batched::new(setting, Batch::Auto, TsallisInf::new)
    });
}

#[test]
fn an_automatic_batch_counts_memory_as_a_cost_and_feeds_settled_means() {
    let setting = setting(&generate::complete(4).unwrap(), 8_000, COST, 6);
    let batch = ((2.0 * (COST + 5.0) / (4f64.ln() / 2.0).sqrt()).powf(2.0 / 3.0) * 20.0).round() as u64;
    let mut table = Table::new(&setting, 1, |setting| Batched::new(setting, Batch::Auto, Hedge::new), noisy_total);
    let mut naive = Naive::new(Rule::Hedge, &setting, 8_000u64.div_ceil(batch));
    for _ in 0..50 {
        let played = table.step();
        assert_eq!(played.length(), batch);
        let settled = played.settled.clone().count() as f64;
        naive.learn(played.action, &table.weights(), |action| noisy_total(played.settled.clone(), action) / settled);
        assert_close(&table.weights(), &naive.weights());
    }
}
