//! Games whose graph changes or whose actions are blind: who may play them, what is told, and what it comes to.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sidelong_algorithms::catalogue::{Options, kinds};
use sidelong_algorithms::{
    ActionSpace, AnyLearner, Batch, Batched, Feature, Feedback, Learner, LearnerError, Live, PlayError, Player, Random,
    Setting, Stretch, Watch,
};
use sidelong_graphs::{Graph, Observability, generate};

use crate::table::{Table, constant, mean_and_margin, noisy, setting};

const UNINFORMED: [&str; 4] = ["exp3-set", "exp3-ix", "ucb-n", "thompson-n"];
const BLIND: [&str; 5] = ["self-tuning", "graph-batch", "policy-batch", "star-batch", "exp3-g"];

/// A game in which any arc may appear, with a switching cost of 1/2.
pub fn changing(actions: usize, informed: bool, horizon: u64) -> Setting {
    let space = ActionSpace::from(&generate::complete(actions).unwrap()).with_changing_graphs(informed).unwrap();
    Setting::new(space).with_horizon(horizon).unwrap().with_switching_cost(0.5).unwrap()
}

/// A directed graph, whose density is drawn too.
pub fn any_graph(actions: usize, seed: u64) -> Graph {
    let mut random = Random::new(seed);
    let (density, pairs) = (random.uniform(), (0..actions * actions).map(|pair| (pair / actions, pair % actions)));
    Graph::directed(actions, pairs.filter(|_| random.uniform() < density)).unwrap()
}

fn start(kind: &str, batch: u64, setting: &Setting, seed: u64) -> Result<Live<AnyLearner>, LearnerError> {
    let options = if batch > 1 { Options::new().with("batch", batch as f64) } else { Options::new() };
    Live::new(setting.clone(), seed, |setting| AnyLearner::new(kind, &options, setting))
}

fn reloaded(live: &Live<AnyLearner>) -> Live<AnyLearner> {
    Live::from_bytes(&live.to_bytes().unwrap(), None).unwrap()
}

/// Starts a round, and shows its graph only if the learner waits for it.
pub fn open(live: &mut Live<impl Learner>, graph: impl Fn() -> Graph) -> usize {
    if live.needs_graph() {
        live.show_graph(graph()).unwrap();
    }
    let action = live.act().unwrap().action();
    if live.needs_graph() {
        live.show_graph(graph()).unwrap();
    }
    action
}

/// Plays one stretch over and over, and writes down all that it is told.
#[derive(Debug)]
struct Spy {
    stretch: Stretch,
    graphs_at_play: Vec<Graph>,
    told: Vec<String>,
}

impl Spy {
    fn new(action: usize, rounds: u64, watch: Watch) -> Result<Self, LearnerError> {
        Ok(Self { stretch: Stretch::new(action, rounds, watch), graphs_at_play: Vec::new(), told: Vec::new() })
    }
}

impl Learner for Spy {
    fn act(&mut self, space: &ActionSpace, _: &mut Random) -> Stretch {
        self.graphs_at_play.push(space.round().graph().clone());
        self.stretch
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        self.told.push(format!("{feedback:?}"));
    }

    fn supports(&self, _: Feature) -> bool {
        true
    }

    fn looks_ahead(&self) -> bool {
        true
    }
}

/// A learner with only the required methods.
struct Unaware;

impl Learner for Unaware {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        Stretch::new(0, 1, Watch::Shown)
    }

    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}
}

#[test]
fn a_learner_that_does_not_know_a_game_is_refused_with_the_reason_and_those_that_do() {
    let games = [
        (Feature::UninformedGraphs, changing(3, false, 50), UNINFORMED.to_vec()),
        (Feature::InformedGraphs, changing(3, true, 50), [&UNINFORMED[..], &["self-tuning"]].concat()),
        (
            Feature::BlindActions,
            setting(&generate::revealing(2).unwrap(), 50, 1.0, 1),
            [&BLIND[..], &["comparison-probing"]].concat(),
        ),
    ];
    for (feature, setting, able) in games {
        let refusal = Live::new(setting.clone(), 0, |_| Ok(Unaware)).err().unwrap().to_string();
        assert!(refusal.contains(&feature.to_string()) && able.iter().all(|kind| refusal.contains(kind)), "{refusal}");
        assert!(Player::new(setting.clone(), 0, |it| Batched::new(it, Batch::Rounds(2), |_| Ok(Unaware))).is_err());
        for kind in kinds().map(|kind| kind.name()) {
            assert_eq!(start(kind, 1, &setting, 0).is_ok(), feature.kinds().contains(&kind), "{kind}: {feature}");
        }
        for kind in ["exp3", "tsallis-inf", "tsallis-switch", "corral", "graph-batch-printed"] {
            assert!(matches!(start(kind, 1, &setting, 0), Err(LearnerError::Unsupported { .. })), "{kind}");
        }
    }
    let batched = start("self-tuning", 2, &changing(3, true, 50), 0).unwrap_err().to_string();
    assert!(batched.contains("use `self-tuning` without one"), "{batched}");
}

#[test]
fn an_action_that_nothing_shows_is_refused_by_name() {
    let graph = Graph::directed(3, [(0, 1)]).unwrap().with_names(["a", "b", "c"]).unwrap().with_blind([1, 2]).unwrap();
    for kind in BLIND {
        let refusal = start(kind, 1, &setting(&graph, 50, 1.0, 1), 0).unwrap_err();
        assert_eq!(refusal, LearnerError::Unobservable("c".into()));
    }
}

#[test]
fn only_an_informed_learner_sees_the_graph_before_it_plays() {
    for informed in [false, true] {
        let mut live = Live::new(changing(4, informed, 9), 0, |_| Spy::new(1, 1, Watch::Shown)).unwrap();
        let path = generate::path(4).unwrap();
        live.show_graph(path.clone()).unwrap();
        assert_eq!(live.act().unwrap().needed(), [0, 1, 2]);
        let expected = if informed { path } else { generate::complete(4).unwrap() };
        assert_eq!(live.learner().graphs_at_play, [expected]);
    }
}

#[test]
fn a_graph_that_is_missing_late_or_unfit_is_refused_and_changes_nothing() {
    let path = || generate::path(3).unwrap();
    let mut informed = start("self-tuning", 1, &changing(3, true, 9), 0).unwrap();
    assert_eq!(informed.act().unwrap_err(), PlayError::GraphDue);

    let mut live = start("exp3-ix", 1, &changing(3, false, 9), 0).unwrap();
    assert!(live.act().unwrap().needed().is_empty());
    let before = live.to_bytes().unwrap();
    assert_eq!(live.report(&[]), Err(PlayError::GraphDue));
    let larger = live.show_graph(generate::path(4).unwrap());
    assert!(matches!(larger, Err(PlayError::OtherActions(reason)) if reason.contains("has 4 vertices")));
    assert!(matches!(live.show_graph(path().with_blind([0]).unwrap()), Err(PlayError::Unwanted(_))));
    assert_eq!(live.to_bytes().unwrap(), before);
    live.show_graph(path()).unwrap();
    assert!(matches!(live.show_graph(path()), Err(PlayError::Unwanted(_))));

    let mut fixed = start("exp3-ix", 1, &setting(&path(), 9, 1.0, 1), 0).unwrap();
    assert!(matches!(fixed.show_graph(path()), Err(PlayError::Unwanted(_))));
}

/// Action 1 is blind, and shows `others`. Two games differ in its loss alone, so they must tell a learner the same.
#[test]
fn a_blind_action_is_never_told_its_own_loss() {
    for others in [&[][..], &[2], &[0, 2]] {
        let arcs = others.iter().map(|&other| (1, other)).chain([(0, 1)]);
        let graph = Graph::directed(3, arcs).unwrap().with_blind([1]).unwrap();
        for (rounds, batch, memory) in [(1, 1, 1), (4, 1, 1), (1, 3, 1), (1, 1, 3), (4, 2, 3)] {
            let setting = setting(&graph, 48, 1.0, memory);
            let build = |it: &Setting| Batched::new(it, Batch::Rounds(batch), |_| Spy::new(1, rounds, Watch::Shown));
            let told = |own: f64| {
                let loss = |action| if action == 1 { own } else { 0.25 };
                let mut live = Live::new(setting.clone(), 0, build).unwrap();
                let mut player = Player::new(setting.clone(), 0, build).unwrap();
                for _ in 0..48 {
                    assert!(!live.act().unwrap().needed().contains(&1));
                    live.report_with(loss).unwrap();
                    let length = player.act().unwrap().rounds();
                    let totals = Vec::from_iter(player.watched().iter().map(|&action| loss(action) * length as f64));
                    player.learn(own * length as f64, length, &totals).unwrap();
                }
                [format!("{:?}", live.learner()), format!("{:?}", player.learner())]
            };
            assert!(told(0.125).iter().all(|told| told.contains("own_loss: 0.0")));
            assert_eq!(told(0.125), told(0.875));
        }
        for watch in [Watch::Own, Watch::Star] {
            let setting = setting(&graph, 9, 1.0, 1).with_hubs(&[0, 1, 2]).unwrap();
            let mut live = Live::new(setting, 0, |_| Spy::new(1, 1, watch)).unwrap();
            assert!(matches!(live.act(), Err(PlayError::InvalidStretch(what)) if what.contains("blind")));
        }
    }
}

/// Mean regret over 12 seeds, with its margin, and the learner's bound.
fn blind_regret(kind: &str, setting: &Setting, losses: &[f64]) -> ((f64, f64), Option<f64>) {
    let build = |setting: &Setting| AnyLearner::new(kind, &Options::new(), setting);
    let regrets = (0..12).map(|seed| Table::new(setting, seed, build, constant(losses)).finish().regret());
    (mean_and_margin(regrets), build(setting).unwrap().bound(setting, 0.0).map(|bound| bound.value()))
}

/// `stay` loses at least half the horizon on each of these, on average.
#[test]
fn blind_learners_keep_bounds_that_stay_breaks() {
    let losses = [1.0, 0.9, 0.0, 0.9, 0.9];
    let loopless = generate::complete(5).unwrap().with_blind(0..5).unwrap();
    let ((regret, margin), bound) = blind_regret("exp3-g", &setting(&loopless, 4_000, 0.0, 1), &losses);
    assert!(regret + margin < bound.unwrap() && bound.unwrap() < 2_000.0, "{regret} against {bound:?}");

    for graph in [loopless, generate::revealing(5).unwrap(), generate::cycle(5).unwrap().with_blind(0..5).unwrap()] {
        // ln K/η, the exploration and the estimates' variance each cost at most (|U| ln K)^(1/3) T^(2/3).
        let explored = sidelong_graphs::blind_domination(&graph, Default::default()).upper() as f64;
        let ((regret, margin), _) = blind_regret("exp3-g", &setting(&graph, 8_000, 0.0, 1), &losses);
        assert!(regret + margin < 3.0 * (explored * 5f64.ln()).cbrt() * 400.0, "{regret}");

        let setting = setting(&graph, 200_000, 1.0, 1);
        let bound = blind_regret("graph-batch", &setting, &losses).1.unwrap();
        for kind in ["graph-batch", "self-tuning"] {
            let ((regret, margin), _) = blind_regret(kind, &setting, &losses);
            assert!(regret + margin < bound && bound < 100_000.0, "{kind}: {regret} against {bound}");
        }
    }
}

/// The graphs have α ≤ 6 and γ ≤ 6, and `stay` has a mean regret of 3/4 of the horizon.
#[test]
fn learners_keep_their_bounds_where_graphs_change() {
    let graphs: Vec<Graph> = (0..37).map(|seed| any_graph(6, seed)).collect();
    let regret = |kind, batch, setting: &Setting| {
        let run = |seed| {
            let (mut live, mut held, mut regret) = (start(kind, batch, setting, seed).unwrap(), None, 0.0);
            for round in 0..setting.horizon().unwrap() as usize {
                let action = open(&mut live, || graphs[round % graphs.len()].clone());
                live.report_with(|action| if action == 2 { 0.0 } else { 0.9 }).unwrap();
                regret += 0.9 * f64::from(action != 2);
                regret += setting.switching_cost() * f64::from(held.replace(action) != Some(action));
            }
            regret
        };
        let (mean, margin) = mean_and_margin((0..8).map(run));
        mean + margin
    };
    let (rounds, log_actions) = (5_000.0, 6f64.ln());
    let free = changing(6, false, 5_000).with_switching_cost(0.0).unwrap();
    let root = (2.0 * 6.0 * rounds * log_actions).sqrt();
    let stated = start("exp3-set", 1, &free, 0).unwrap().learner().bound(&free, 0.0).unwrap();
    approx::assert_relative_eq!(stated.value(), root, max_relative = 1e-12);
    UNINFORMED.into_iter().for_each(|kind| assert!(regret(kind, 1, &free) < root, "{kind}"));

    let batch = (2.0 * 0.25 * rounds / (6.0 * log_actions)).cbrt().round() as u64;
    let bound = 3.0 * (0.5 * 6.0 * rounds * rounds * log_actions / 2.0).cbrt() + 0.5;
    assert!(regret("exp3-set", batch, &changing(6, false, 5_000)) < bound && bound < 0.75 * rounds);
    assert!(regret("self-tuning", 1, &changing(6, true, 5_000)) < bound);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// One twin is shown every graph early, and the other only those that it waits for, and is saved and loaded.
    #[test]
    fn play_is_legal_and_a_reloaded_twin_keeps_step_where_graphs_change(
        actions in 1..8usize,
        informed: bool,
        batch in 1..4u64,
        horizon in 1..80u64,
        seed: u64,
    ) {
        let setting = changing(actions, informed, horizon);
        for kind in setting.space().features().next().unwrap().kinds() {
            let batch = if UNINFORMED.contains(&kind) { batch } else { 1 };
            let (mut live, mut twin) = (start(kind, batch, &setting, seed)?, start(kind, batch, &setting, seed)?);
            for round in 0..horizon {
                let graph = any_graph(actions, seed ^ round);
                live.show_graph(graph.clone())?;
                let turn = live.act()?;
                prop_assert_eq!(open(&mut twin, || graph.clone()), turn.action(), "{}", kind);
                prop_assert!(turn.needed().is_empty() || turn.needed() == graph.shows(turn.action()));
                prop_assert!(turn.probability().is_none_or(|chance| chance > 0.0 && chance <= 1.0));
                if round % 7 == seed % 7 {
                    twin = reloaded(&twin);
                }
                live.report_with(|action| noisy(round, action))?;
                twin.report_with(|action| noisy(round, action))?;
                if round % 5 == seed % 5 {
                    twin = reloaded(&twin);
                }
            }
            prop_assert_eq!(live.to_bytes()?, twin.to_bytes()?, "{}", kind);
            prop_assert!((live.weights().unwrap().iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }

    /// The counting learners are here too, on the same graphs with every loop.
    #[test]
    fn play_is_legal_and_a_reloaded_twin_keeps_step_on_a_fixed_graph(
        actions in 1..8usize,
        blind: u8,
        batch in 1..3u64,
        memory in 1..4u64,
        horizon in 1..80u64,
        seed: u64,
    ) {
        let sighted = any_graph(actions, seed);
        let blind = sighted.clone().with_blind((0..actions).filter(|action| blind >> action & 1 == 1))?;
        let games = BLIND.map(|kind| (kind, &blind)).into_iter().chain([("ucb-n", &sighted), ("thompson-n", &sighted)]);
        for (kind, graph) in games {
            let mut live = match start(kind, batch, &setting(graph, horizon, 0.5, memory), seed) {
                Err(LearnerError::Unobservable(_)) if graph.observability() == Observability::Unobservable => continue,
                Err(LearnerError::Unfit(_)) if kind == "star-batch" => continue,
                built => built?,
            };
            let mut twin = live.clone();
            for round in 0..horizon {
                let turn = live.act()?;
                prop_assert_eq!(twin.act()?.action(), turn.action(), "{}", kind);
                prop_assert!(turn.needed().iter().all(|seen| graph.shows(turn.action()).contains(seen)));
                prop_assert!(turn.probability().is_none_or(|chance| chance > 0.0 && chance <= 1.0));
                if round % 7 == seed % 7 {
                    twin = reloaded(&twin);
                }
                live.report_with(|action| noisy(round, action))?;
                twin.report_with(|action| noisy(round, action))?;
            }
            prop_assert_eq!(live.to_bytes()?, twin.to_bytes()?, "{}", kind);
            prop_assert!((live.weights().unwrap().iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
}
