//! Folders whose experiment grows and shrinks.

use std::fs;

use crate::{Desk, EXPERIMENT};

const STAY: &str = r#"{ kind = "stay" }"#;

impl Desk {
    /// Runs an experiment into `out`, checks its tally, and compares what it wrote with a fresh run's files.
    #[track_caller]
    fn grow(&self, experiment: &str, flags: &str, tally: &str) {
        self.write("e.toml", experiment);
        let printed = self.run(&format!("run e.toml --out out {flags}"));
        assert!(printed.lines().any(|line| line == tally), "{printed}");
        self.run("run e.toml --out fresh --overwrite");
        assert_eq!(self.files("out"), self.files("fresh"));
    }

    /// The name and the text of every result in a folder.
    fn files(&self, folder: &str) -> std::collections::BTreeMap<std::ffi::OsString, String> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        entries.filter_map(|entry| Some((entry.file_name(), fs::read_to_string(entry.path()).ok()?))).collect()
    }
}

#[test]
fn only_the_missing_runs_are_played() {
    let desk = Desk::with(&[]);
    desk.grow(EXPERIMENT, "", "Loaded 0 runs and played 48 runs.");
    let mut text = EXPERIMENT.to_owned();
    for (old, new, tally) in [
        ("learners = [", r#"learners = [{ kind = "uniform" }, "#, "Loaded 48 runs and played 16 runs."),
        ("repeats = 4", "repeats = 5", "Loaded 64 runs and played 16 runs."),
        ("[300, 5_000]", "[5e3, 40, 300]", "Loaded 80 runs and played 40 runs."),
        ("[1, 4]", "[4, 2, 1]", "Loaded 120 runs and played 60 runs."),
        (STAY, r#"{ label = "idle", kind = "stay" }"#, "Loaded 180 runs and played 0 runs."),
        ("sweep = { ", "sweep = { switching_cost = [1, 3], ", "Loaded 180 runs and played 180 runs."),
    ] {
        text = text.replace(old, new);
        desk.grow(&text, "", tally);
    }
}

#[test]
fn runs_that_are_not_asked_for_stay_until_they_are_discarded() {
    let desk = Desk::with(&[]);
    let smaller = EXPERIMENT.replace("repeats = 4", "repeats = 2").replace("\"auto\"", "7");
    desk.grow(EXPERIMENT, "", "Loaded 0 runs and played 48 runs.");
    let kept = |runs| format!("The folder keeps {runs} runs that this experiment does not use.");
    desk.grow(&smaller, "", &format!("Loaded 16 runs and played 8 runs. {}", kept(32)));
    desk.grow(EXPERIMENT, "", &format!("Loaded 48 runs and played 0 runs. {}", kept(8)));
    desk.grow(&smaller, "--discard-unused", "Loaded 24 runs and played 0 runs. Discarded 32 runs.");
    assert_eq!(desk.read("out/state/runs.log").len(), desk.read("fresh/state/runs.log").len());
    desk.grow(EXPERIMENT, "", &format!("Loaded 16 runs and played 32 runs. {}", kept(8)));
}

#[test]
fn a_key_can_become_swept_and_a_swept_parameter_tells_runs_apart() {
    let desk = Desk::with(&[]);
    let plain = EXPERIMENT.replace("stars = 2", "stars = 2, leaves = 4").replace("sweep", "# sweep");
    desk.grow(&plain, "", "Loaded 0 runs and played 24 runs.");
    desk.grow(EXPERIMENT, "", "Loaded 24 runs and played 24 runs.");
    let tuned = EXPERIMENT.replace("sweep = { ", r#"sweep = { "learners.exp3.batch" = ["auto", 2], "#);
    desk.grow(&tuned, "", "Loaded 48 runs and played 48 runs.");
}

#[test]
fn one_learner_is_played_again_alone() {
    let desk = Desk::with(&[]);
    desk.grow(EXPERIMENT, "", "Loaded 0 runs and played 48 runs.");
    desk.grow(EXPERIMENT, "--replay exp3", "Loaded 32 runs and played 16 runs. Discarded 16 runs.");
    desk.grow(EXPERIMENT, "", "Loaded 48 runs and played 0 runs.");
    desk.refuse("run e.toml --out out --replay exp4", &["did you mean `exp3`"]);
}

#[test]
fn asking_for_more_figures_plays_only_the_runs_that_lack_them() {
    let desk = Desk::with(&[]);
    let asking = |record: &str| format!("{EXPERIMENT}record = {{ {record} }}");
    desk.grow(&asking("realised = true"), "", "Loaded 0 runs and played 48 runs.");
    desk.grow(&asking("quantiles = [0.5], each_run = true"), "", "Loaded 48 runs and played 0 runs.");
    let unused = "The folder keeps 1 run that this experiment does not use.";
    desk.grow(&asking("trace = true"), "", &format!("Loaded 47 runs and played 1 run. {unused}"));
    desk.grow(EXPERIMENT, "", &format!("Loaded 48 runs and played 0 runs. {unused}"));
}

#[test]
fn shards_grow_and_merge() {
    let desk = Desk::with(&[("e.toml", EXPERIMENT)]);
    let shard = |index: usize| desk.run(&format!("run e.toml --out s{index} --shard {index}/2"));
    assert!([0, 1].map(shard).iter().all(|printed| printed.contains("Loaded 0 runs and played 24 runs.")));
    desk.run("merge s0 s1 --out joined");

    let grown = EXPERIMENT.replace("repeats = 4", "repeats = 5").replace("rs = [", r#"rs = [{ kind = "uniform" }, "#);
    desk.write("e.toml", &grown);
    assert!(shard(0).contains("Loaded 24 runs and played 16 runs."));
    desk.refuse("merge s0 s1 --out joined", &["s1", "differs"]);
    assert!(shard(1).contains("Loaded 24 runs and played 16 runs."));
    desk.run("merge s1 s0 --out joined");
    desk.run("run e.toml --out fresh");
    assert_eq!(desk.files("joined"), desk.files("fresh"));
    assert!(desk.run("run e.toml --out joined").contains("Loaded 80 runs and played 0 runs."));

    // A shard that starts afresh deals the runs in another order.
    desk.run("run e.toml --out s1 --shard 1/2 --overwrite");
    desk.refuse("merge s0 s1 --out partial", &["run the experiment into that folder"]);
    desk.run("run e.toml --out partial");
    assert_eq!(desk.files("partial"), desk.files("fresh"));
}
