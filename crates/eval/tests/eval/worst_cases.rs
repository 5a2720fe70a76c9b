//! `worst_over`, and what the report says of the graph's class.

use sidelong_eval::{Experiment, ExperimentError, ExperimentFile, Registry, Results, RunOptions};

/// The given keys start on line 5.
fn run(keys: &str) -> Result<Results, ExperimentError> {
    let text = format!(
        "horizons = [100, 10_000]\nrepeats = 3\nadversary = {{ kind = 'bernoulli', mean = 0.5 }}\n\
         learners = [{{ kind = 'stay', action = '0' }}, {{ kind = 'stay', action = '1', label = 'one' }}]\n{keys}"
    );
    Ok(Experiment::new(ExperimentFile::parse(&text)?, &Registry::standard())?.run(&RunOptions::new()).unwrap())
}

const SWEEP: &str = "graph = { kind = 'empty' }\n[sweep]\n'adversary.except.0' = [0.5, 0.75, 0.25]\n\
                     'graph.vertices' = [2, 16]\n";

#[test]
fn the_worst_file_has_the_summarys_row_of_greatest_regret_for_each_remaining_case() {
    let results = run(&format!("{SWEEP}worst_over = ['adversary.except.0']")).unwrap();
    let [summary, worst] = ["summary.csv", "worst.csv"].map(|name| results.file(name).unwrap());
    let mut expected = Vec::from_iter(summary.lines().take(1));
    for vertices in [2, 16] {
        for (mean, learner) in [(0.75, "stay"), (0.25, "one")] {
            expected.extend(summary.lines().filter(|line| line.starts_with(&format!("{mean},{vertices},{learner},"))));
        }
    }
    assert_eq!((Vec::from_iter(worst.lines()), results.worst().len()), (expected, 8));

    // Regret is 26 and then 2,501, and the same for any number of actions.
    let report = results.file("report.html").unwrap();
    for words in ["horizon, at graph.vertices = 16", "stay: exponent 0.99", "Worst regret against graph.vertices<"] {
        assert!(report.contains(words), "{words}");
    }
    let plain = run(SWEEP).unwrap();
    assert!(
        plain.file("worst.csv").is_none()
            && plain.worst().is_empty()
            && !plain.file("report.html").unwrap().contains("Worst")
    );
}

#[test]
fn keys_that_move_together_are_taken_together() {
    let sweep = "graph = { kind = 'empty', vertices = 2 }\n[sweep]\n'adversary.except.0' = [0.4, 0.9]\n\
                 'adversary.except.1' = [0.5, 0.1]\ntogether = ['adversary.except.0', 'adversary.except.1']\n\
                 worst_over = 'adversary.except.1'";
    let results = run(sweep).unwrap();
    assert_eq!(Vec::from_iter(results.worst().iter().map(|series| series.point())), [1, 1, 0, 0]);
}

#[test]
fn a_key_that_is_not_swept_is_refused_at_its_line() {
    for (value, words) in [("['adversary.mean']", "graph.vertices"), ("[]", "list of swept keys"), ("3", "list of")] {
        let error = run(&format!("{SWEEP}worst_over = {value}")).unwrap_err().to_string();
        assert!(error.contains("line 9") && error.contains(words), "{error}");
    }
}

#[test]
fn the_report_claims_two_thirds_only_where_it_holds() {
    let report = |graph: &str| run(&format!("graph = {{ {graph} }}")).unwrap().file("report.html").unwrap();
    let (order, cycle) = (report("kind = 'total-order', vertices = 4"), report("kind = 'cycle', vertices = 12"));
    assert!(order.contains("is strongly-revealing") && order.contains("√T") && !order.contains("2/3"));
    for words in [
        "is observable, since neither &quot;0&quot; nor &quot;2&quot;",
        "T^(2/3)",
        "under 0.2014",
        "4 actions (0, 3, 6, 9)",
    ] {
        assert!(cycle.contains(words), "{words}");
    }
}
