//! Seeds, sweeps, and the errors of experiment files.

use proptest::prelude::*;
use sidelong_eval::{Experiment, ExperimentError, ExperimentFile, Kind, Registry, Results, Run, RunOptions};

const BASE: &str = r#"horizons = [2_000]
repeats = 4

[graph]
kind = "stars"
stars = 2
leaves = 3

[adversary]
kind = "bernoulli"
mean = 0.5
except = { 1 = 0.2 }

[[learners]]
kind = "graph-batch"
"#;

fn check(text: &str) -> Result<Experiment, ExperimentError> {
    Experiment::new(ExperimentFile::parse(text)?, &Registry::standard())
}

fn run(text: &str) -> Results {
    check(text).unwrap().run(&RunOptions::new()).unwrap()
}

#[test]
fn each_repeat_and_each_seed_has_its_own_regret() {
    let results = [1, 2].map(|seed| run(&format!("seed = {seed}\n{BASE}")));
    let mut regrets: Vec<f64> =
        results.iter().flat_map(|results| results.series()[0].runs()).map(Run::regret).collect();
    regrets.sort_by(f64::total_cmp);
    regrets.dedup();
    assert_eq!(regrets.len(), 8);
}

#[test]
fn adding_a_learner_or_a_repeat_changes_no_other_run() {
    let wider = BASE.replace("[[learners]]", "[[learners]]\nkind = \"exp3\"\n[[learners]]").replace("= 4", "= 6");
    assert_eq!(run(BASE).series()[0].runs(), &run(&wider).series()[1].runs()[..4]);
}

#[test]
fn each_point_of_a_sweep_is_the_experiment_written_out() {
    let sweep = "[sweep]\nswitching_cost = [0, 2.5]\ngraph.leaves = [1, 5]\n\"learners.eta\" = [0.01]\n";
    let swept = run(&format!("{BASE}[[learners]]\nkind = \"stay\"\n{sweep}"));
    assert_eq!(swept.series().len(), 8);
    for (index, (cost, leaves)) in [("0", "1"), ("0", "5"), ("2.5", "1"), ("2.5", "5")].into_iter().enumerate() {
        let keys = [("switching_cost", cost), ("graph.leaves", leaves), ("learners.eta", "0.01")];
        assert_eq!(swept.points()[index].swept().collect::<Vec<_>>(), keys);
        let alone =
            format!("switching_cost = {cost}\n{BASE}eta = 0.01").replace("leaves = 3", &format!("leaves = {leaves}"));
        assert_eq!(swept.series()[2 * index].runs(), run(&alone).series()[0].runs());
    }
}

#[test]
fn a_sweep_can_pick_out_one_learner_by_its_label() {
    let both = format!("{BASE}[[learners]]\nkind = \"graph-batch\"\nlabel = \"v1.5\"\n");
    let results = run(&format!("{both}[sweep]\n\"learners.v1.5.batch\" = [1, 50]"));
    let runs = |index: usize| results.series()[index].runs();
    assert!(runs(0) == runs(2) && runs(1) != runs(3));
}

#[test]
fn whole_numbers_may_be_written_as_floats() {
    assert_eq!(run(&BASE.replace("2_000", "2e3")).series()[0].runs(), run(BASE).series()[0].runs());
}

#[test]
fn the_greedy_cover_is_the_papers_and_the_default_is_smaller() {
    let grid = BASE.replace("\"stars\"\nstars = 2\nleaves = 3", "\"grid\"\nrows = 4\ncolumns = 4");
    let bound = |text: &str| run(text).series()[0].bound().unwrap().value();
    assert!(bound(&grid) < bound(&format!("{grid}cover = \"greedy\"")));
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    let learner = "kind = \"graph-batch\"";
    let with = |more: &str| format!("{learner}\n{more}");
    for (from, to, line, words) in [
        ("repeats = 4", "repeets = 4".into(), 2, "did you mean `repeats`"),
        ("repeats = 4", "repeats = 0".into(), 2, "at least 1"),
        ("repeats = 4", "repeats = 9e18".into(), 2, "`repeats`"),
        ("repeats = 4", "repeats = 3_000_000".into(), 2, "limit of 2000000 runs"),
        ("repeats = 4", "version = 2".into(), 2, "reads version 1"),
        ("repeats = 4", "switching_cost = nan".into(), 2, "switching cost is NaN"),
        ("repeats = 4", "repeats = = 4".into(), 2, ""),
        ("[2_000]", "[0]".into(), 1, "from 1 to"),
        ("[2_000]", "[1e17]".into(), 1, "from 1 to"),
        ("[2_000]", "[5, 5]".into(), 1, "listed twice"),
        ("[2_000]", "[2.5]".into(), 1, "`horizons`"),
        ("\"stars\"", "\"Star\"".into(), 5, "did you mean `stars`"),
        ("leaves = 3", "leafs = 3".into(), 7, "kind, stars, leaves"),
        ("leaves = 3", "leaves = -3".into(), 7, "expected a whole number, 0 or more"),
        ("leaves = 3", "leaves = 1e15".into(), 4, "limit"),
        ("leaves = 3", String::new(), 4, "`leaves` is missing"),
        ("mean = 0.5", "mean = 1.5".into(), 11, "not in [0, 1]"),
        ("mean = 0.5", "means = [0.5]".into(), 11, "8"),
        ("1 = 0.2", "8 = 0.2".into(), 12, "`8`"),
        (learner, "kind = \"graph_batch\"".into(), 15, "did you mean `graph-batch`"),
        (learner, "kind = \"hedge\"".into(), 14, "needs the complete graph"),
        (learner, "kind = \"star-batch\"".into(), 14, "has 2 hubs"),
        (learner, with("eta = -1"), 16, "learning rate is -1"),
        (learner, with("batch = 2\ntau = 0.5"), 17, "tau is 0.5"),
        (learner, with("tuning = \"paper\""), 16, "default, printed"),
        (learner, with("batch = \"some\""), 16, "\"auto\""),
        (learner, with("batch = \"auto\""), 14, "give a number of rounds"),
        (learner, with("[[learners]]\nkind = \"graph-batch\""), 16, "another `label`"),
        (learner, with("[sweep]\n\"graph.leafs\" = [1]"), 17, "did you mean `leaves`"),
        (learner, with("[sweep]\n\"graph.leaves\" = [1, -1]"), 17, "with graph.leaves = -1"),
        (learner, with("[sweep]\n\"graph.leaves\" = []"), 17, "one value or more"),
        (learner, with("[sweep]\n\"learners.etta\" = [1]"), 17, "did you mean `eta`"),
        (learner, with("[sweep]\nhorizons = [[1]]"), 17, "a list already"),
    ] {
        let error = check(&BASE.replacen(from, &to, 1)).expect_err(&to);
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{to}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// Every parameter of every learner and graph, set to an awkward value, is refused or gives finite regret.
    #[test]
    fn no_value_of_any_parameter_panics(kind in 0..1000usize, key in 0..1000usize, value in prop::sample::select(vec![
        "0", "1", "-1", "3", "0.5", "1e-300", "1e300", "9e17", "nan", "inf", "true", "\"\"", "[]", "{}", "2026-01-01",
    ])) {
        let registry = Registry::standard();
        let graphs = registry.kinds().into_iter().filter(|(key, _)| *key == "graph").flat_map(|(_, kinds)| kinds);
        let kinds: Vec<_> = registry.learners().map(|kind| (true, kind)).chain(graphs.map(|kind| (false, kind))).collect();
        let (is_learner, kind) = kinds[kind % kinds.len()];
        let keys: Vec<&str> = kind.parameters().map(|(key, _)| key).chain(is_learner.then_some("batch")).collect();
        let chosen = keys[key % keys.len()];
        let others = keys.iter().filter(|&&other| !is_learner && other != chosen).map(|other| format!("\n{other} = 2"));
        let table = format!("\"{}\"\n{chosen} = {value}{}", kind.name(), others.collect::<String>());
        let text = BASE.replace(if is_learner { "\"graph-batch\"" } else { "\"stars\"\nstars = 2\nleaves = 3" }, &table);
        match check(&text) {
            Ok(experiment) => prop_assert!(experiment.run(&RunOptions::new()).unwrap().series()[0].regret().mean().is_finite()),
            Err(error) => prop_assert!(error.line().is_some(), "{}", error),
        }
    }
}

#[test]
fn a_constructor_reads_only_its_own_keys_and_shares_values_by_name() {
    let check = |declared: &str, read: &'static str| {
        let kind = Kind::new("graph-batch", "").with_parameter(declared, "");
        let registry = Registry::standard().with_learner(kind, move |parameters, setting| {
            parameters.optional::<u64>(read)?;
            assert_eq!([parameters.once("one", || Ok(1))?, parameters.once("other", || Ok(2))?], [1, 2]);
            assert_eq!(parameters.once("one", || Ok(3))?, 1);
            Ok(sidelong_algorithms::SelfTuning::new(setting)?)
        });
        Experiment::new(ExperimentFile::parse(BASE)?, &registry).map(drop)
    };
    check("block", "block").unwrap();
    assert!(check("block", "blok").unwrap_err().to_string().contains("reads `blok`"));
    assert!(check("batch", "batch").unwrap_err().to_string().contains("every learner has that key"));
}
