//! Runs that fail, that are cancelled, and whose code has changed.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use sidelong_adversaries::Bernoulli;
use sidelong_algorithms::{ActionSpace, Failure, Feedback, Learner, Random, Stretch, Watch};
use sidelong_eval::{
    Experiment, ExperimentFile, FolderError, GameError, Kind, Registry, Results, RunError, RunOptions, Stale, merge,
};

/// Plays its action, unless it is built to go wrong.
#[derive(Serialize, Deserialize)]
struct Scripted {
    action: usize,
    fault: String,
}

impl Learner for Scripted {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        self.try_act(space, random).unwrap()
    }

    fn try_act(&mut self, _: &ActionSpace, _: &mut Random) -> Result<Stretch, Failure> {
        match &*self.fault {
            "panic" => panic!("out of ideas"),
            "error" => Err(std::fmt::Error.into()),
            "cheat" => Ok(Stretch::new(99, 1, Watch::Own)),
            _ => Ok(Stretch::new(self.action, 1, Watch::Own)),
        }
    }

    fn learn(&mut self, _: &Feedback, _: &ActionSpace, _: &mut Random) {}
}

/// `mine` plays the action that is its version, and `coins` is an adversary with a version of its own.
fn registry(action: usize, coins: &str) -> Registry {
    let mine = Kind::new("mine", "").with_parameter("fault", "").with_version(action.to_string());
    Registry::standard()
        .with_learner(mine, move |parameters, _| {
            let fault: String = parameters.optional("fault")?.unwrap_or_default();
            assert!(fault != "constructor", "no plan");
            Ok(Scripted { action, fault })
        })
        .with_adversary(Kind::new("coins", "").with_version(coins), |_, context| {
            Ok(Bernoulli::new(vec![0.25, 0.75], context.seed())?)
        })
}

const TEXT: &str = r#"
horizons = [100]
repeats = 3
adversary = { kind = "warm-up", memory = 1, base.kind = "coins" }
learners = [{ kind = "stay" }, { kind = "mine", label = "ours" }]
"#;

fn experiment(text: &str, registry: &Registry) -> Experiment {
    Experiment::new(ExperimentFile::parse(text).unwrap(), registry).unwrap()
}

fn files(results: Option<Results>) -> Vec<(String, String)> {
    results.unwrap().files().collect()
}

#[test]
fn a_learner_that_goes_wrong_is_named_with_its_run() {
    let with_fault = |fault| format!("{TEXT}sweep = {{ 'learners.fault' = ['none', '{fault}'] }}");
    let options = RunOptions::new().with_threads(1);
    for (fault, words) in [("panic", "out of ideas"), ("error", "the learner failed"), ("cheat", "does not exist")] {
        let experiment = experiment(&with_fault(fault), &registry(0, "1"));
        let Err(RunError::Failed(run)) = experiment.run(&options) else { panic!("{fault}") };
        assert_eq!(run.fault().is::<std::fmt::Error>(), fault == "error");
        let message = run.to_string();
        assert!(message.starts_with(&format!("with learners.fault = {fault}, learner `ours`, horizon 100, repeat 0")));
        assert!(message.contains(words), "{message}");
        assert_eq!(matches!(run.fault().downcast_ref(), Some(GameError::Play { .. })), fault == "cheat");
    }
    let refusal = Experiment::new(ExperimentFile::parse(with_fault("constructor")).unwrap(), &registry(0, "1"));
    let message = refusal.unwrap_err().to_string();
    assert_eq!(message, "line 5: with learners.fault = constructor, learner `ours`: a panic: no plan");
}

#[test]
fn stale_runs_are_used_or_played_again_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let run = |action, coins, stale| {
        let options = RunOptions { stale: Some(stale), ..RunOptions::new() };
        let (results, tally) = experiment(TEXT, &registry(action, coins)).run_in(&folder, &options)?;
        let results = results.unwrap();
        assert!(results.file("report.html").unwrap().contains(&format!("Version {coins} of the adversary coins")));
        Ok::<_, RunError>((results.series()[1].regret().mean(), tally.loaded, tally.played))
    };
    assert_eq!(run(0, "1", Stale::Refuse).unwrap(), (1.0, 0, 6));
    let refusal = run(1, "1", Stale::Refuse).unwrap_err();
    assert!(matches!(refusal, RunError::Folder(FolderError::Stale(_, 3, _))));
    assert!(refusal.to_string().ends_with("`ours`: the learner mine had version 0, and has version 1"), "{refusal}");
    assert_eq!(run(1, "1", Stale::Keep).unwrap(), (1.0, 6, 0));
    assert_eq!(run(1, "1", Stale::Replay).unwrap(), (51.0, 3, 3));
    assert_eq!(run(1, "1", Stale::Refuse).unwrap(), (51.0, 6, 0));
    assert_eq!(run(0, "1", Stale::Refuse).unwrap(), (1.0, 6, 0));
    assert!(matches!(run(0, "2", Stale::Refuse), Err(RunError::Folder(FolderError::Stale(_, 6, _)))));
}

#[test]
fn shards_of_different_versions_do_not_merge() {
    let folder = tempfile::tempdir().unwrap();
    let shards = [0, 1].map(|index| {
        let path = folder.path().join(index.to_string());
        let options = RunOptions { shard: Some(format!("{index}/2").parse().unwrap()), ..RunOptions::new() };
        experiment(TEXT, &registry(index, "1")).run_in(&path, &options).unwrap();
        path
    });
    assert!(merge(&shards, folder.path().join("all")).unwrap_err().to_string().contains("the learner mine had"));
}

/// Each of these is one stretch, or draws one long total, so play must pause inside it.
#[test]
fn a_cancelled_run_continues_from_inside_a_stretch() {
    for game in [
        "adversary = { kind = 'multi-scale', active = 'all' }\ngraph = { kind = 'empty', vertices = 2 }",
        "adversary = { kind = 'bernoulli', means = [0.5, 0.4] }\nrecord.realised = true",
    ] {
        let text = format!("horizons = [2e7]\nrepeats = 1\nlearners = [{{ kind = 'stay' }}]\n{game}");
        let (experiment, folder) = (experiment(&text, &Registry::standard()), tempfile::tempdir().unwrap());
        let mut cancellations = 0;
        let results = loop {
            let asked = AtomicU64::new(0);
            let options =
                RunOptions { is_cancelled: Some(&|| asked.fetch_add(1, Ordering::Relaxed) >= 20), ..RunOptions::new() };
            match experiment.run_in(&folder, &options) {
                Err(RunError::Cancelled) if cancellations < 100 => cancellations += 1,
                outcome => break outcome.unwrap().0,
            }
        };
        assert!(cancellations >= 2);
        assert_eq!(files(results), files(experiment.run(&RunOptions::new()).ok()));
    }
}

#[test]
fn the_files_in_memory_are_those_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let results = experiment(TEXT, &registry(0, "1")).run_in(&folder, &RunOptions::new()).unwrap().0.unwrap();
    for (name, text) in results.files() {
        assert_eq!(std::fs::read_to_string(folder.path().join(&name)).unwrap(), text);
        assert_eq!(results.file(&name), Some(text));
    }
    assert_eq!(results.files().count() + 1, std::fs::read_dir(&folder).unwrap().count());
}
