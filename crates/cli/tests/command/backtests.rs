//! `sidelong run --losses` as the answer to "should I switch?".

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use sidelong::eval::{Comparison, Registry, RunOptions};

use crate::Desk;

const PAIRS: &str = "source,target\nold,new\n";

fn steady() -> String {
    format!("old,new\n{}", "100,60\n".repeat(50))
}

#[test]
fn the_terminal_and_the_report_lead_with_the_answer() {
    let desk = Desk::with(&[("t.csv", &steady())]);
    let printed = desk.run("run --losses t.csv --range 0,200 --switching-cost 50 --current old --repeats 20 --out out");
    assert!(printed.starts_with("Switch to ") && printed.contains("stay (at old)"), "{printed}");
    assert!(printed.starts_with(&*String::from_utf8_lossy(&desk.read("out/answer.txt"))));
    let page = String::from_utf8(desk.read("out/report.html")).unwrap();
    let places = ["Switch to ", "Saving so far", "played from the first row", "sl.Service(", "Regret so far"];
    assert!(places.map(|text| page.find(text).expect(text)).is_sorted());

    let savings = desk.rows("out/savings.csv");
    let of = |learner: &str| savings.iter().find(|row| row["learner"] == learner).unwrap();
    assert_eq!(["saving", "switches", "holds"].map(|column| &of("stay")[column]), ["0", "0", "old"]);
    // Each action is tried for 9 rounds. To start at `old` takes one switch, and to start at `new` takes three.
    assert_eq!(["low", "high"].map(|column| &of("try-then-hold")[column]), ["1490", "1590"]);
}

#[test]
fn a_list_of_pairs_needs_a_direction_here_and_nowhere_else() {
    let experiment = "graph = { kind = 'file', path = 'g.csv' }\nlearners = [{ kind = 'stay' }]\n\
                      adversary = { kind = 'table', path = 't.csv', range = [0, 200] }";
    let desk = Desk::with(&[("t.csv", &steady()), ("g.csv", PAIRS), ("e.toml", experiment)]);
    desk.write("both.csv", format!("{PAIRS}new,old\n"));
    desk.write("matrix.csv", ",old,new\nold,1,1\nnew,0,1\n");
    let run = "run --losses t.csv --range 0,200 --repeats 1 --overwrite --graph";
    desk.refuse(&format!("{run} g.csv"), &["g.csv", "--directed", "--undirected"]);
    desk.refuse(&format!("{run} g.csv --directed --undirected"), &["cannot be used with"]);
    for (flags, direction) in [
        ("g.csv --directed", "directed"),
        ("g.csv --undirected", "undirected"),
        ("both.csv", "undirected"),
        ("matrix.csv", "directed"),
    ] {
        let printed = desk.run(&format!("{run} {flags}")).replace('\n', " ");
        assert!(printed.contains(&format!("The graph is {direction}")), "{flags}: {printed}");
    }
    assert!(desk.run("run e.toml").contains("drawn at random") && !desk.path("sidelong-out/e/savings.csv").exists());
    desk.run("graph g.csv");
}

#[test]
fn shards_and_growth_give_the_same_savings() {
    let rows: String = (0..137).map(|row| format!("{},{}\n", row * 3 % 7, row * row % 5)).collect();
    let desk = Desk::with(&[("t.csv", &format!("a,b\n{rows}"))]);
    let run = "run --losses t.csv --range 0,7 --switching-cost 1 --current a --repeats";
    for rest in ["6 --out whole", "3 --out grown", "6 --out grown", "6 --out 0 --shard 0/2", "6 --out 1 --shard 1/2"] {
        desk.run(&format!("{run} {rest}"));
    }
    fs::remove_file(desk.path("t.csv")).unwrap();
    desk.run("merge 0 1 --out merged");
    for file in ["savings.csv", "answer.txt", "start_service.py", "report.html"] {
        let [whole, grown, merged] = ["whole", "grown", "merged"].map(|folder| desk.read(&format!("{folder}/{file}")));
        assert!(whole == grown && whole == merged, "{file}");
    }
}

/// The fixture was written by df3b08b, with the command below.
#[test]
fn an_earlier_backtest_is_reopened_by_the_flags_that_its_refusal_gives() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-2-backtest");
    let desk = Desk::with(&[]);
    fs::create_dir_all(desk.path("out/state")).unwrap();
    ["losses.csv", "graph.csv"].iter().for_each(|name| desk.write(name, fs::read(fixture.join(name)).unwrap()));
    for name in ["state/manifest.bin", "state/runs.log"] {
        desk.write(&format!("out/{name}"), fs::read(fixture.join(name)).unwrap());
    }
    let run = "run --losses losses.csv --graph graph.csv --range 0,3 --learner self-tuning --learner exp3 --repeats 2";
    let flags = "--histories fixed --switching-cost 0.3 --undirected";
    desk.refuse(&format!("{run} --out out --switching-cost 0.1"), &[flags]);
    desk.refuse(&format!("{run} --out out --switching-cost 0.1 --undirected"), &[flags]);
    let printed = desk.run(&format!("{run} --out out {flags}"));
    assert!(printed.contains("Loaded 6 runs and played 0"), "{printed}");
    assert_eq!(desk.read("out/runs.csv"), fs::read(fixture.join("runs.csv")).unwrap());
    // The runs were found to be of today's game, and the folder remembers that: a merge has no inputs to check them on.
    assert!(desk.run("merge out --out merged").contains("6 in all"));
    desk.run(&format!("{run} --out fresh {flags}"));
    let savings = |folder| desk.rows(&format!("{folder}/savings.csv")).into_iter().map(|row| row["saving"].clone());
    assert!(savings("out").eq(savings("fresh")));
}

#[test]
fn availability_turns_with_the_table() {
    // In each row the one action that is available loses nothing, so any other pairing of rows would lose.
    let rows = |marks: [&str; 2]| (0..23).fold("a,b\n".to_owned(), |text, row| text + marks[usize::from(row % 5 < 2)]);
    let experiment = r#"
        histories = "rotated"
        switching_cost = 0
        decisions = { kind = "top-m", d = 2, m = 1 }
        adversary = { kind = "table", path = "t.csv" }
        availability = { kind = "table", path = "open.csv" }
        learners = [{ kind = "uniform" }]
        record = { savings = true }
    "#;
    let (losses, open) = (rows(["0,1\n", "1,0\n"]), rows(["1,0\n", "0,1\n"]));
    let desk = Desk::with(&[("e.toml", experiment), ("t.csv", &losses), ("open.csv", &open)]);
    desk.run("run e.toml --out out");
    assert!(desk.rows("out/runs.csv").iter().all(|run| run["best_loss"] == "0" && run["regret"] == "0"));
    desk.write("e.toml", format!("horizons = [10]\n{experiment}"));
    desk.refuse("run e.toml --out other", &["leave out `horizons`"]);
}

#[test]
fn a_run_that_is_stopped_goes_on_with_its_savings() {
    let rows: String = (0..211).map(|row| format!("{},{}\n", row * 3 % 7, row * row % 5)).collect();
    let desk = Desk::with(&[("t.csv", &format!("a,b\n{rows}"))]);
    let path = desk.path("t.csv").display().to_string();
    let comparison = Comparison {
        losses: toml::toml! { kind = "table" path = path },
        range: Some([0.0, 7.0]),
        current: Some("b".into()),
        learners: Some(vec![Comparison::learner("exp3")]),
        repeats: Some(3),
        ..Comparison::default()
    };
    let experiment = comparison.experiment(&Registry::standard()).unwrap();
    let resumed = (0..1_000).find_map(|stops| {
        let asked = AtomicU32::new(0);
        let options = RunOptions {
            threads: 1,
            is_cancelled: Some(&|| asked.fetch_add(1, Ordering::Relaxed) > 4),
            ..RunOptions::new()
        };
        Some((experiment.run_in(desk.path("out"), &options).ok()?.0?, stops))
    });
    let (resumed, stops) = resumed.unwrap();
    assert!(stops > 3);
    assert_eq!(resumed.file("savings.csv"), experiment.run(&RunOptions::new()).unwrap().file("savings.csv"));
}
