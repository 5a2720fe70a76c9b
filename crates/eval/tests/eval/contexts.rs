//! Experiments whose rounds have a context.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sidelong_algorithms::{ActionSpace, Feature, Feedback, Learner, Random, Stretch, Watch};
use sidelong_eval::{Experiment, ExperimentFile, Kind, Registry, Results, RunOptions};

/// Plays the action with its context's number, for as long as it is let.
#[derive(Serialize, Deserialize)]
struct Sorter {
    follows: bool,
    /// The rounds that it has asked for and not been told of.
    owed: u64,
}

impl Learner for Sorter {
    fn act(&mut self, space: &ActionSpace, _: &mut Random) -> Stretch {
        assert_eq!(std::mem::replace(&mut self.owed, 5), space.round().unplayed());
        Stretch::new(space.round().context().unwrap(), 5, Watch::Own)
    }
    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        assert_eq!(space.round().context(), Some(feedback.action()));
        self.owed -= feedback.rounds();
    }
    fn supports(&self, feature: Feature) -> bool {
        self.follows && feature == Feature::Contexts
    }
}

fn experiment(text: &str) -> Result<Experiment, String> {
    let kind = Kind::new("sorter", "").with_parameter("follows", "");
    let registry = Registry::standard()
        .with_learner(kind, |given, _| Ok(Sorter { follows: given.optional("follows")?.unwrap_or(true), owed: 0 }));
    ExperimentFile::parse(text).and_then(|file| Experiment::new(file, &registry)).map_err(|error| error.to_string())
}

fn run(text: &str) -> Results {
    experiment(text).unwrap().run(&RunOptions::new()).unwrap()
}

/// Each learner's switches and total loss in its first run.
fn accounts(results: &Results) -> Vec<(u64, f64)> {
    let runs = results.series().iter().map(|series| &series.runs()[0]);
    runs.map(|run| (run.switches(), run.loss_regret() + run.best_loss())).collect()
}

const GAME: &str = "repeats = 1\nadversary = { kind = 'bernoulli', means = [0, 0.5, 1] }\n";
const SORTERS: &str = "learners = [{ kind = 'sorter' }, { kind = 'sorter', follows = false, label = 'other' }]\n";

#[test]
fn a_follower_moves_with_a_cycle_and_any_other_learner_only_between_its_stretches() {
    let results =
        run(&format!("{GAME}{SORTERS}horizons = [20]\ncontext = {{ kind = 'cycle', period = 3, rounds = 7 }}"));
    // The other's stretches start in rounds 0, 5, 10 and 15, whose contexts are 0, 0, 1 and 2.
    assert_eq!(accounts(&results), [(3, 3.5 + 6.0), (3, 2.5 + 5.0)]);
}

#[test]
fn the_other_built_in_learners_have_the_same_results_with_a_context() {
    let learners =
        "learners = [{ kind = 'self-tuning' }, { kind = 'exp3', batch = 3 }, { kind = 'ucb-n' }, { kind = 'stay' }]";
    let game = format!("{GAME}{learners}\nhorizons = [2_000]\n");
    let (plain, told) = (run(&game), run(&format!("{game}context = {{ kind = 'cycle', period = 5 }}")));
    for (plain, told) in plain.series().iter().zip(told.series()) {
        assert_eq!(plain.runs(), told.runs());
    }
}

#[test]
fn a_run_with_a_context_and_a_cost_by_the_pair_resumes_exactly() {
    let game = "horizons = [4_000_000]\nswitching_cost = { kind = 'distance', per_unit = 0.3 }\n\
        context = { kind = 'cycle', period = 3, rounds = 2 }\nlearners = [{ kind = 'sorter' }]";
    let (experiment, folder) = (experiment(&format!("{GAME}{game}")).unwrap(), tempfile::tempdir().unwrap());
    let asked = AtomicU64::new(0);
    let options = || RunOptions { threads: 1, checkpoint_every: Some(Duration::ZERO), ..RunOptions::new() };
    let stopped = RunOptions { is_cancelled: Some(&|| asked.fetch_add(1, Ordering::Relaxed) > 2), ..options() };
    assert!(experiment.run_in(folder.path(), &stopped).is_err());
    let mut kept = folder.path().join("state").read_dir().unwrap();
    assert!(kept.any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with("checkpoint")));
    let resumed = experiment.run_in(folder.path(), &options()).unwrap().0.unwrap();
    assert_eq!(resumed.series()[0].runs(), experiment.run(&RunOptions::new()).unwrap().series()[0].runs());
}

#[test]
fn a_cycle_that_cannot_be_is_refused() {
    for (keys, words) in
        [("period = 0", "at least 1"), ("period = 250_001", "limit of 250000"), ("", "`period` is missing")]
    {
        let error =
            experiment(&format!("{GAME}{SORTERS}horizons = [9]\n[context]\nkind = 'cycle'\n{keys}")).unwrap_err();
        assert!(error.starts_with("line 5") && error.contains(words), "{error}");
    }
}

#[test]
fn each_distinct_row_of_a_table_or_of_its_columns_is_a_context() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("context.csv");
    std::fs::write(&path, "day,part\nsat,night\nsat,night\nsat,day\nsun,night\nsat,day\nsat,night\n").unwrap();
    let path = toml::Value::from(path.to_str().unwrap());
    let with = |keys: &str| {
        format!("{GAME}learners = [{{ kind = 'sorter' }}]\n{keys}\ncontext.path = {path}\ncontext.kind = 'table'")
    };
    assert_eq!(accounts(&run(&with(""))), [(5, 0.5 + 1.0 + 0.5)]);
    assert_eq!(accounts(&run(&with("context.columns = ['part']"))), [(5, 0.5 + 0.5)]);
    assert_eq!(accounts(&run(&with("context.columns = [1]"))), [(3, 0.5)]);
    assert!(experiment(&with("horizons = [7]")).unwrap_err().contains("the contexts end after 6"));
    assert!(experiment(&with("context.columns = ['hour']")).unwrap_err().contains("no column `hour`"));
}
