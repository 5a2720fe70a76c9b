//! The game loop and the experiment runner.

use std::cell::LazyCell;

use criterion::Criterion;
use sidelong_adversaries::Adversary;
use sidelong_algorithms::baselines::Exp3;
use sidelong_algorithms::{GraphBatch, Live, Player};
use sidelong_benches::games::Game;
use sidelong_eval::{Experiment, ExperimentFile, Registry, RunOptions};
use sidelong_graphs::generate;

use crate::row::{Side, compare};

const HORIZON: u64 = 1_000_000;
const REPEATS: u64 = 4;

pub fn rows(criterion: &mut Criterion) {
    for actions in [10, 100, 1000] {
        let game = Game::one_best(&generate::empty(actions).unwrap(), HORIZON);
        compare(
            criterion,
            &format!("whole-run-{actions}"),
            Side::new(REPEATS * HORIZON, || run_with_files(actions)),
            Side::new(HORIZON, || game.round_by_round(Exp3::new)),
        );
    }
    let on_threads = |threads| {
        Side::by_the_clock(1, move || {
            experiment(100, 4 * REPEATS).run(&RunOptions::new().with_threads(threads)).unwrap()
        })
    };
    compare(criterion, "two-threads", on_threads(2), on_threads(1));
    stretches(criterion);
    compare(criterion, "fatigue", with_memory("kind = 'fatigue', strength = 0.5"), with_memory("kind = 'warm-up'"));
    compare(criterion, "many-learners", with_learners(4_000), with_learners(1_000));
}

/// `uniform` switches in most rounds, so none is settled.
fn with_memory(kind: &str) -> Side<'_> {
    let base = "base = { kind = 'bernoulli', means = [0.3, 0.5, 0.7] }";
    let losses = format!("adversary = {{ {kind}, memory = 10_000, {base} }}");
    whole(HORIZON, format!("horizons = [{HORIZON}]\nrepeats = 1\nlearners = [{{ kind = 'uniform' }}]\n{losses}"))
}

fn with_learners(count: u64) -> Side<'static> {
    let learners: String = (0..count).map(|label| format!("{{ kind = 'stay', label = '{label}' }},")).collect();
    let losses = "adversary = { kind = 'bernoulli', means = [0.3, 0.5] }";
    whole(count, format!("horizons = [10]\nrepeats = 2\nlearners = [{learners}]\n{losses}"))
}

/// From an experiment's text to that of its files, on one thread.
fn whole(units: u64, text: String) -> Side<'static> {
    Side::new(units, move || {
        let experiment = Experiment::new(ExperimentFile::parse(&text).unwrap(), &Registry::standard()).unwrap();
        experiment.run(&RunOptions::new().with_threads(1)).unwrap().files().count()
    })
}

/// The game of [`Game::one_best`], read from text.
fn experiment(actions: usize, repeats: u64) -> Experiment {
    let text = format!(
        "horizons = [{HORIZON}]
        repeats = {repeats}
        graph = {{ kind = 'stars', stars = {actions}, leaves = 0 }}
        adversary = {{ kind = 'bernoulli', mean = 0.5, except = {{ {} = 0.3 }} }}
        learners = [{{ kind = 'exp3' }}]",
        actions / 2 + 1,
    );
    Experiment::new(ExperimentFile::parse(text).unwrap(), &Registry::standard()).unwrap()
}

/// What `sidelong run` does, from the experiment's text to its journal, CSV files and report.
fn run_with_files(actions: usize) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    experiment(actions, REPEATS).run_in(folder.path(), &RunOptions::new().with_threads(1)).unwrap();
}

/// Round by round the whole game takes too long to repeat, so slices of it are timed. They come after the hubs have
/// faded, when rounds are at their cheapest.
fn stretches(criterion: &mut Criterion) {
    const SLICE: u64 = 10_000_000;
    let game = Game::dear_hubs(&generate::stars(4, 8).unwrap(), 10_000_000_000);
    let play = |mut live: Live<GraphBatch>, rounds: u64| {
        let (mut losses, mut regret, mut previous) = (game.losses.clone(), 0.0, None);
        for round in live.round()..live.round() + rounds {
            let action = live.act().unwrap().action();
            regret += losses.mean(round, action) + f64::from(previous.replace(action) != Some(action));
            live.report_with(|action| losses.loss(round, action)).unwrap();
        }
        (live, regret)
    };
    let under_way = LazyCell::new(|| play(Live::new(game.setting.clone(), 1, GraphBatch::new).unwrap(), 10 * SLICE).0);
    let in_stretches = || {
        let player = Player::new(game.setting.clone(), 1, GraphBatch::new).unwrap();
        sidelong_eval::play(player, &mut game.losses.clone(), Default::default()).unwrap()
    };
    let round_by_round = Side::on(SLICE, &under_way, |live| play(live.clone(), SLICE));
    compare(criterion, "stretches", Side::new(game.horizon, in_stretches), round_by_round);
}
