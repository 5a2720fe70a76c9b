//! What `[record]` adds to the results, the ranking as LaTeX, and keys that move together.

use std::collections::HashMap;

use crate::{Desk, EXPERIMENT};

type Row = HashMap<String, String>;

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[track_caller]
fn assert_near(one: f64, other: f64) {
    assert!((one - other).abs() < 1e-7, "{one} is not {other}");
}

fn run(experiment: &str) -> Desk {
    let desk = Desk::with(&[("e.toml", experiment)]);
    desk.run("run e.toml --out out");
    desk
}

#[test]
fn recording_more_changes_no_usual_figure() {
    let all = "realised = true, dynamic = 50, switches = true, quantiles = [0.1], each_run = true, trace = true";
    let (plain, rich) = (run(EXPERIMENT), run(&format!("{EXPERIMENT}record = {{ {all} }}")));
    assert!(!plain.path("out/trace.csv").exists() && !plain.path("out/run-curves.csv").exists());
    for (usual, longer) in plain.results("out").iter().zip(rich.results("out")) {
        assert_eq!(usual.lines().count(), longer.lines().count());
        assert!(usual.lines().zip(longer.lines()).all(|(usual, longer)| longer.starts_with(&format!("{usual},"))));
    }
}

#[test]
fn dynamic_regret_is_against_the_best_of_each_round_or_phase() {
    // The best of each round loses 0.2 in all, of each pair of rounds 0.8 + 0.3, and the best fixed action 1.3.
    let table = "a,b\n0.1,0.9\n0.7,0.0\n0.9,0.1\n0.0,0.3\n";
    for (dynamic, comparator) in [("true", 0.2), ("2", 0.8 + 0.4), ("4", 1.3)] {
        let experiment = format!(
            r#"repeats = 3
            adversary = {{ kind = "table", path = "t.csv" }}
            learners = [{{ kind = "uniform" }}]
            record = {{ dynamic = {dynamic}, realised = true }}"#
        );
        let desk = Desk::with(&[("e.toml", &experiment), ("t.csv", table)]);
        assert!(desk.run("run e.toml --out out").contains("dynamic regret"));
        for row in desk.rows("out/runs.csv") {
            assert_near(number(&row, "dynamic_regret"), number(&row, "regret") + 1.3 - comparator);
            assert_near(number(&row, "realised_regret"), number(&row, "regret"));
        }
    }
    let desk = run(r#"horizons = [1e9]
        repeats = 2
        learners = [{ kind = "stay" }]
        record.dynamic = true
        [adversary]
        kind = "phases"
        phases = [{ share = 0.5, means = [0.25, 0.75] }, { share = 0.5, means = [0.75, 0.25] }]"#);
    assert_eq!(desk.rows("out/summary.csv")[0]["dynamic_regret"], "250000001");
}

#[test]
fn realised_regret_is_on_the_losses_that_were_drawn() {
    // Between two fair coins, staying trails the better one by 0 or by the gap, whose mean is √(T/π) = 56.4.
    let desk = run(r#"horizons = [10_000]
        repeats = 400
        switching_cost = 0
        adversary = { kind = "bernoulli", means = [0.5, 0.5] }
        learners = [{ kind = "stay" }]
        record.realised = true"#);
    let summary = &desk.rows("out/summary.csv")[0];
    assert_eq!(summary["regret"], "0");
    // Four standard errors: a level of 10^−4.
    assert!((number(summary, "realised_regret") - 56.4 / 2.0).abs() < 4.0 * number(summary, "realised_regret_se"));
    let is_a_count = |regret: f64| regret >= 0.0 && regret.fract() == 0.0;
    assert!(desk.rows("out/runs.csv").iter().all(|row| is_a_count(number(row, "realised_regret"))));
}

#[test]
fn curves_quantiles_and_the_trace_agree_with_the_runs() {
    let desk = run(r#"horizons = [1_000]
        repeats = 5
        graph = { kind = "stars", stars = 1, leaves = 2 }
        adversary = { kind = "warm-up", memory = 2, base = { kind = "bernoulli", means = [0.9, 0.2, 0.5] } }
        learners = [{ kind = "stay" }, { kind = "self-tuning" }]
        [record]
        switches = true
        quantiles = [0, 0.5, 0.875]
        each_run = true
        spacing = "even"
        points = 4
        trace = { learner = "self-tuning", repeat = 3 }"#);
    let [runs, curves, each, trace] =
        ["runs", "curves", "run-curves", "trace"].map(|name| desk.rows(&format!("out/{name}.csv")));
    assert_eq!(curves[4..].iter().map(|row| &row["round"]).collect::<Vec<_>>(), ["250", "500", "750", "1000"]);
    for point in &curves {
        let own = each.iter().filter(|row| row["learner"] == point["learner"] && row["round"] == point["round"]);
        assert_near(number(point, "switches"), own.clone().map(|row| number(row, "switches")).sum::<f64>() / 5.0);
        let mut regrets: Vec<f64> = own.map(|row| number(row, "regret")).collect();
        regrets.sort_by(f64::total_cmp);
        let expected = [("regret_q0", regrets[0]), ("regret_q50", regrets[2])];
        expected.into_iter().for_each(|(column, value)| assert_near(number(point, column), value));
        assert_near(number(point, "regret_q87.5"), (regrets[3] + regrets[4]) / 2.0);
    }
    let (traced, last) = (&runs[5 + 3], &each[4 * (5 + 3) + 3]);
    assert_eq!([&last["regret"], &last["switches"]], [&traced["regret"], &traced["switches"]]);
    let total = |column| trace.iter().map(|row| number(row, column)).sum::<f64>();
    assert_eq!([total("rounds"), total("switched")], [1000.0, number(traced, "switches")]);
    assert_near(total("loss"), number(traced, "loss_regret") + number(traced, "best_loss"));
    assert!(
        trace.windows(2).all(|two| number(&two[0], "round") + number(&two[0], "rounds") == number(&two[1], "round"))
    );
}

#[test]
fn a_bad_request_is_refused_on_its_line() {
    for (record, words) in [
        ("realized = true", "did you mean `realised`"),
        ("quantiles = [50]", "from 0 to 1"),
        ("dynamic = 0", "`dynamic` must be"),
        ("points = 1", "from 2"),
        ("spacing = 'linear'", "log, even"),
        ("trace.learner = 'exp'", "did you mean `exp3`"),
        ("trace.repeat = 4", "from 0 to 3"),
        ("trace.horizon = 7", "one of the experiment's"),
    ] {
        let desk = Desk::with(&[("e.toml", &format!("{EXPERIMENT}[record]\n{record}"))]);
        desk.refuse("run e.toml --out out", &["line 9", words]);
    }
}

#[test]
fn the_ranking_is_also_latex_and_zero_is_zero() {
    let desk = Desk::with(&[(
        "e.toml",
        r#"horizons = [33]
        switching_cost = 0
        adversary = { kind = "bernoulli", means = [0.1, 0.1] }
        learners = [{ kind = "stay", label = 'a_b & \x' }, { kind = "uniform" }]"#,
    )]);
    let printed = desk.run("run e.toml --out out");
    let [latex, page] = ["ranking.tex", "report.html"].map(|name| String::from_utf8(desk.read(&format!("out/{name}"))));
    let (latex, page) = (latex.unwrap(), page.unwrap());
    assert!(latex.contains(r"{a\_b \& \textbackslash{}x} & $0 \pm 0$ &"), "{latex}");
    assert!(desk.rows("out/runs.csv").iter().any(|row| number(row, "regret") != 0.0), "there is rounding to hide");
    assert!([printed, page].iter().all(|text| !text.contains("e-1") && !text.contains('`')));
}

#[test]
fn keys_can_move_together() {
    let text = r#"horizons = [1_000]
        repeats = 1
        graph = { kind = "stars", stars = 1 }
        adversary = { kind = "bernoulli", mean = 0.5 }
        learners = [{ kind = "stay" }]
        [sweep]
        "graph.leaves" = [2, 8, 32]
        switching_cost = [1, 2]
        "adversary.except.1" = [0.125, 0.25, 0.375]
        together = ["graph.leaves", "adversary.except.1"]"#;
    let desk = run(text);
    let cells = |row: &Row| ["graph.leaves", "switching_cost", "best_loss"].map(|key| &*row[key]).join(" ");
    let points: Vec<String> = desk.rows("out/summary.csv").iter().map(cells).collect();
    assert_eq!(points, ["2 1 125", "2 2 125", "8 1 250", "8 2 250", "32 1 375", "32 2 375"]);
    assert!(
        String::from_utf8_lossy(&desk.read("out/report.html")).contains("against graph.leaves, at switching_cost = 1")
    );
    desk.write("e.toml", text.replace(", 0.375", ""));
    desk.refuse("run e.toml --out other", &["line 10", "cannot pair off"]);
}
