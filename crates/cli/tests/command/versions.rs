//! Folders that earlier releases wrote. No fixture may ever be regenerated.

use std::collections::HashMap;

use crate::Desk;

const RUN: &str = "run experiment.toml --out out";

impl Desk {
    /// Whether each row of a table has the cells that the fixture's has. A later release may add columns.
    fn rows_are_as_saved(&self, name: &str) -> Vec<bool> {
        let (saved, rows) = (self.rows(name), self.rows(&format!("out/{name}")));
        assert_eq!(rows.len(), saved.len());
        let agree = |(then, now): (&HashMap<_, _>, HashMap<_, _>)| then.iter().all(|(key, cell)| now[key] == *cell);
        saved.iter().zip(rows).map(agree).collect()
    }
}

/// These two were killed with finished runs in their logs and others at checkpoints.
#[test]
fn a_folder_of_each_version_continues() {
    for (fixture, tally, tables) in [
        ("version-1", "Loaded 3 runs and played 1 run.", &["runs.csv"][..]),
        ("version-2", "Loaded 6 runs and played 2 runs.", &["runs.csv", "curves.csv", "trace.csv"]),
    ] {
        let desk = Desk::with_fixture(fixture);
        let saved = desk.read("out/state/runs.log");
        let printed = desk.run(RUN);
        assert!(printed.contains(tally), "{printed}");
        assert!(desk.read("out/state/runs.log").starts_with(&saved));
        assert_eq!(std::fs::read_dir(desk.path("out/state")).unwrap().count(), 3, "no checkpoint is left");
        tables.iter().for_each(|name| assert!(!desk.rows_are_as_saved(name).contains(&false), "{fixture}: {name}"));
    }
}

#[test]
fn the_runs_of_an_earlier_rule_are_played_again_and_kept() {
    for (kind, runs) in [("scout", 4), ("comb-scout", 2)] {
        let desk = Desk::with_fixture(&format!("version-2-{kind}"));
        let saved = desk.read("out/state/runs.log");
        let says = |flags: &str, words: &[&str]| {
            let output = desk.command(&format!("{RUN} {flags}")).output().unwrap();
            let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
            assert!(output.status.success() && words.iter().all(|word| text.contains(word)), "{flags}: {text}");
            text
        };
        let keeps = || {
            says("--stale keep", &["played 0 runs", &format!("Used {runs} runs from another version")]);
            assert!(!desk.rows_are_as_saved("runs.csv").contains(&false));
        };
        desk.refuse(&format!("{RUN} --stale refuse"), &[&format!("{runs} stale runs"), kind]);
        keeps();

        says("", &[&format!("`{kind}` has a new rule"), "--stale keep", &format!("Loaded 2 runs and played {runs}")]);
        desk.run("run experiment.toml --out fresh");
        assert_eq!(desk.results("out"), desk.results("fresh"));
        assert_eq!(desk.rows_are_as_saved("runs.csv")[runs..], [true, true]);
        assert!(desk.read("out/state/runs.log").starts_with(&saved));

        keeps();
        assert!(!says("", &["played 0 runs"]).contains("new rule"));
        assert_eq!(desk.results("out"), desk.results("fresh"));
    }
}

/// Their files are as they were, but the long table is now sorted, the header dropped, and the nodes put in order.
#[test]
fn the_runs_of_a_file_that_is_now_read_otherwise_are_stale() {
    for fixture in ["version-2-long", "version-2-header", "version-2-gml"] {
        let desk = Desk::with_fixture(fixture);
        let saved = desk.read("out/state/manifest.bin");
        desk.refuse(RUN, &["4 stale runs", "read the input files otherwise"]);
        assert_eq!(desk.read("out/state/manifest.bin"), saved);
        assert!(desk.run(&format!("{RUN} --stale keep")).contains("Used 4 runs from another version"));
        assert!(!desk.rows_are_as_saved("runs.csv").contains(&false));

        // Neither keeping them nor merging them makes them current.
        desk.refuse(RUN, &["4 stale runs"]);
        let old = Desk::with_fixture(fixture);
        old.run("merge out --out merged");
        old.refuse("run experiment.toml --out merged", &["4 stale runs"]);

        assert!(desk.run(&format!("{RUN} --stale replay")).contains("played 4 runs"));
        assert!(desk.run(RUN).contains("played 0 runs"));
        desk.run("run experiment.toml --out fresh");
        assert_eq!(desk.results("out"), desk.results("fresh"));
    }
}

#[test]
fn an_old_folder_owns_the_results_and_plots_of_its_experiment_and_no_more() {
    for (fixture, has_page) in [("version-1", false), ("version-2-scout", false), ("version-2-scout", true)] {
        let desk = Desk::with_fixture(fixture);
        let ours = ["summary.csv", "runs.csv", "curves.csv", "plot-01.svg", "plot-06.svg"];
        let theirs = ["plot-2024.svg", "plot-30.svg", "trace.csv", ".partial-AbC123", "state/checkpoint-77.bin"];
        ours.iter().chain(&theirs).for_each(|name| desk.write(&format!("out/{name}"), "old"));
        if has_page {
            let links: String = (1..=20).map(|plot| format!("<a href=\"plot-{plot:02}.svg\">")).collect();
            desk.write("out/report.html", links);
            desk.write("out/plot-20.svg", "old");
        }
        desk.run(RUN);
        assert!(ours.iter().all(|name| desk.read(&format!("out/{name}")) != b"old"));
        assert!(theirs.iter().all(|name| desk.read(&format!("out/{name}")) == b"old"));
        assert!(!desk.path("out/plot-20.svg").exists());
    }
}
