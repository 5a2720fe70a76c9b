//! An experiment costs what its runs need. The heap is counted, so these do not depend on the machine's load.

use allocation_counter::{AllocationInfo, measure};
use sidelong_eval::{Experiment, ExperimentFile, Registry, RunOptions};

const STAY: &str = "learners = [{ kind = 'stay' }]";

/// What it takes to check an experiment, play it for one round on this thread, and make its files.
fn heap(text: &str) -> AllocationInfo {
    let (file, registry) = (ExperimentFile::parse(format!("horizons = [1]\n{text}")).unwrap(), Registry::standard());
    measure(|| {
        let results = Experiment::new(file, &registry).unwrap().run(&RunOptions::new().with_threads(1)).unwrap();
        results.files().for_each(drop);
    })
}

/// The whole numbers from 1, as a list.
fn up_to(last: u64) -> String {
    format!("{:?}", Vec::from_iter(1..=last))
}

fn coins(count: usize) -> String {
    format!("adversary = {{ kind = 'bernoulli', means = {:?} }}", vec![0.5; count])
}

#[test]
fn a_sweep_over_seeds_builds_a_fixed_graph_once() {
    let game = "graph = { kind = 'stars', stars = 50, leaves = 99 }\nadversary = { kind = 'bernoulli', mean = 0.5 }";
    let [seeds, costs] = ["seed", "switching_cost"]
        .map(|key| heap(&format!("repeats = 1\n{game}\n{STAY}\nsweep.{key} = {}", up_to(20))));
    assert!(seeds.bytes_max < costs.bytes_max * 11 / 10, "{seeds:?} against {costs:?}");
    assert!(seeds.bytes_total < costs.bytes_total * 11 / 10, "{seeds:?} against {costs:?}");
}

#[test]
fn too_many_runs_are_refused_at_the_first_point() {
    let sweep = format!("sweep = {{ seed = {0}, switching_cost = {0} }}", up_to(316));
    let text = format!("horizons = [1]\nrepeats = 100\n{}\n{STAY}\n{sweep}", coins(2_000));
    let (file, registry) = (ExperimentFile::parse(text).unwrap(), Registry::standard());
    let heap = measure(|| assert!(Experiment::new(file, &registry).unwrap_err().to_string().contains("2000000 runs")));
    assert!(heap.bytes_total < 5_000_000, "{heap:?}");
}

#[test]
fn a_sweep_point_keeps_no_copy_of_the_file() {
    const MEANS: usize = 2_000;
    let peak =
        |points| heap(&format!("repeats = 1\n{}\n{STAY}\nsweep.seed = {}", coins(MEANS), up_to(points))).bytes_max;
    let for_each_point = peak(110).saturating_sub(peak(10)) / 100;
    assert!(for_each_point < 4 * MEANS as u64, "{for_each_point} bytes");
}

#[test]
fn a_covariance_is_factorised_once() {
    const ACTIONS: usize = 100;
    let row = |row| Vec::from_iter((0..ACTIONS).map(|column| if row == column { 0.02 } else { 0.01 }));
    let (means, covariance) = (vec![0.5; ACTIONS], Vec::from_iter((0..ACTIONS).map(row)));
    let losses = format!("adversary = {{ kind = 'gaussian', means = {means:?}, covariance = {covariance:?} }}");
    let total = |repeats| heap(&format!("repeats = {repeats}\n{losses}\n{STAY}")).bytes_total;
    let for_each_run = (total(110) - total(10)) / 100;
    assert!(for_each_run < (8 * ACTIONS * ACTIONS) as u64, "{for_each_run} bytes");
}

#[test]
fn learners_cost_in_proportion_to_their_number() {
    let total = |count| {
        let learners: String = (0..count).map(|label| format!("{{ kind = 'stay', label = '{label}' }},")).collect();
        heap(&format!("repeats = 2\n{}\nlearners = [{learners}]", coins(2))).bytes_total
    };
    let (few, many) = (total(250), total(1_000));
    assert!(many < few * 9 / 2, "{many} bytes against {few}");
}
