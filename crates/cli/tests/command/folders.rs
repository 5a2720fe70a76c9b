//! Threads, shards, and folders that hold something else.

use crate::{Desk, EXPERIMENT};

fn desk() -> Desk {
    Desk::with(&[("e.toml", EXPERIMENT)])
}

#[test]
fn threads_and_shards_give_the_same_bytes() {
    let desk = desk();
    desk.run("run e.toml --out one --threads 1");
    desk.run("run e.toml --out two --threads 2");
    (0..3).for_each(|shard| drop(desk.run(&format!("run e.toml --out s{shard} --shard {shard}/3"))));
    assert!(!desk.path("s0/summary.csv").exists(), "a shard's summary would pass for the whole");
    std::fs::remove_file(desk.path("e.toml")).unwrap();
    desk.run("merge s2 s0 s1 --out joined");
    assert_eq!(desk.results("one"), desk.results("two"));
    assert_eq!(desk.results("one"), desk.results("joined"));
    assert_eq!(desk.read("one/report.html"), desk.read("joined/report.html"));
}

#[test]
fn the_files_have_their_columns_and_agree_with_each_other() {
    let desk = desk();
    desk.run("run e.toml --out out");
    let [summary, runs, curves] = ["summary", "runs", "curves"].map(|name| desk.rows(&format!("out/{name}.csv")));
    assert_eq!([summary.len(), runs.len(), curves.len()], [12, 48, 1200]);
    for (index, row) in summary.iter().enumerate() {
        let own = &runs[4 * index..][..4];
        let last = &curves[100 * index + 99];
        assert!(
            ["graph.leaves", "learner", "horizon"].iter().all(|&key| own[3][key] == row[key] && last[key] == row[key])
        );
        assert_eq!(
            [&last["round"], &last["regret"], &last["regret_se"]],
            [&row["horizon"], &row["regret"], &row["regret_se"]]
        );
        assert_eq!((&*row["repeats"], &*own[3]["repeat"], &*row["bound"], &*row["best"]), ("4", "3", "", "1"));
        let column = |key: &str| own.iter().map(|run| run[key].parse().unwrap()).collect::<Vec<f64>>();
        let near = |key: &str, value: f64| (row[key].parse::<f64>().unwrap() - value).abs() < 1e-9;
        let mean = |key: &str| column(key).iter().sum::<f64>() / 4.0;
        assert!(["regret", "loss_regret", "switches", "best_loss"].iter().all(|key| near(key, mean(key))));
        let squares: f64 = column("regret").iter().map(|regret| (regret - mean("regret")).powi(2)).sum();
        assert!(near("regret_se", (squares / 12.0).sqrt()) && near("regret", mean("loss_regret") + mean("switches")));
    }
}

#[test]
fn merge_refuses_missing_repeated_foreign_and_unfinished_shards() {
    let desk = desk();
    desk.write("other.toml", EXPERIMENT.replace("0.6", "0.7"));
    for arguments in ["e.toml --out a --shard 0/2", "e.toml --out b --shard 1/2", "e.toml --out third --shard 1/3"] {
        desk.run(&format!("run {arguments}"));
    }
    desk.run("run other.toml --out foreign --shard 1/2");
    desk.run("run e.toml --seed 9 --out reseeded --shard 1/2");
    desk.refuse("merge a --out all", &["shard 1/2 is missing"]);
    desk.refuse("merge a b a --out all", &["shard 0/2 is given twice"]);
    desk.refuse("merge a foreign --out all", &["foreign", "`adversary` differs"]);
    desk.refuse("merge a reseeded --out all", &["its seed is 9"]);
    desk.refuse("merge a third --out all", &["one of 3 shards"]);
    desk.refuse("merge a nowhere --out all", &["nowhere is not a run folder"]);
    desk.refuse("merge a b --out a", &["holds shard 0/2"]);
    let log = desk.read("b/state/runs.log");
    desk.write("b/state/runs.log", &log[..log.len() - 1]);
    desk.refuse("merge a b --out all", &["b lacks 1 of its runs"]);
    assert!(!desk.path("all").exists());
}

#[test]
fn a_folder_of_another_experiment_is_left_alone_unless_told() {
    let desk = desk();
    desk.run("run e.toml --out out");
    let (results, log) = (desk.results("out"), desk.read("out/state/runs.log"));
    desk.refuse("run e.toml --out out --seed 1", &["another experiment", "seed", "--overwrite"]);
    desk.refuse("run e.toml --out out --shard 0/2", &["holds shard 0/1"]);
    desk.write("e.toml", format!("# A comment changes nothing.\n{EXPERIMENT}"));
    desk.run("run e.toml --out out");
    desk.write("e.toml", EXPERIMENT.replace("memory = 3", "memory = 4"));
    desk.refuse("run e.toml --out out", &["`adversary` differs"]);
    assert_eq!((desk.results("out"), desk.read("out/state/runs.log")), (results, log));

    desk.run("run e.toml --out out --overwrite");
    desk.run("run e.toml --out fresh");
    assert_eq!(desk.results("out"), desk.results("fresh"));

    desk.write("summary.csv", "the user's own");
    desk.refuse("run e.toml --out .", &["summary.csv"]);
    assert_eq!(desk.read("summary.csv"), b"the user's own");
}

#[test]
fn changed_input_data_is_refused() {
    let desk = Desk::with(&[("losses.csv", "a,b\n0.1,0.9\n0.2,0.8\n")]);
    desk.run("run --losses losses.csv --out out");
    desk.write("losses.csv", "a,b\n0.1,0.9\n0.2,0.7\n");
    desk.refuse("run --losses losses.csv --out out", &["losses.csv has changed"]);
}

#[test]
fn a_fault_at_the_last_point_of_a_sweep_stops_the_first_run() {
    let desk = Desk::with(&[("e.toml", &EXPERIMENT.replace("[1, 4]", "[1, 4, -1]"))]);
    desk.refuse("run e.toml --out out", &["e.toml, line 7", "graph.leaves = -1"]);
    assert!(!desk.path("out").exists());
}
