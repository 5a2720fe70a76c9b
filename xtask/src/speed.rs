//! `cargo xtask bench --speed`: the criterion benchmarks, and their ratios against the targets.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use serde_json::Value;
use sidelong_eval::report::Table;

use crate::Result;
use crate::findings::{Section, conclude, output_folder};
use crate::verdict::{Verdict, figure, greatest};

/// A row's name in `benches/benches/speed`, what it compares, and the least ratio of speeds that passes.
type Row = (&'static str, &'static str, f64);

const ROWS: &[Row] = &[
    ("exp3-10", "exp3 through Live, K = 10, against the peer", 2.0),
    ("exp3-100", "exp3 through Live, K = 100, against the peer", 8.0),
    ("exp3-1000", "exp3 through Live, K = 1000, against the peer", 50.0),
    ("whole-run-10", "a whole run of exp3 on one thread, K = 10, against Live", 0.5),
    ("whole-run-100", "a whole run of exp3 on one thread, K = 100, against Live", 0.5),
    ("whole-run-1000", "a whole run of exp3 on one thread, K = 1000, against Live", 0.5),
    ("two-threads", "repeats on two threads, against one", 1.6),
    ("walk", "the multi-scale walk in sequence, against drawing its normals", 0.5),
    ("stretches", "graph-batch on four stars, T = 10^10, against round by round", 60.0),
    ("fatigue", "a run against fatigue with m = 10^4, against warm-up", 0.5),
    ("many-learners", "each of 4,000 learners, against each of 1,000", 0.7),
    ("graph-batch-star", "graph-batch on a star of 1024 leaves, against plain", 3.0),
    ("self-tuning-star", "self-tuning on a star of 1024 leaves, against plain", 3.0),
    ("graph-batch-forest", "graph-batch on 1000 stars of 100 leaves, against plain", 50.0),
    ("scout-forest", "scout on 1000 stars of 100 leaves, T = 10^6, against graph-batch", 0.5),
    ("tsallis-inf", "tsallis-inf, K = 1000, against plain", 3.0),
    ("exp3-set-stars", "exp3-set on 10 stars of 99 leaves, against plain", 3.0),
    ("exp3-set-random", "exp3-set on a random graph, K = 1000, against plain", 3.0),
    ("fpl-trix-small-loss", "fpl-trix, top 5 of 100 with small best losses, against plain", 4.0),
    ("fpl-trix-equal", "fpl-trix, top 5 of 100 with equal means, against plain", 4.0),
];

/// The rows that are known to miss their targets, each with its recorded ratio or cost. Such a row fails once it takes
/// half as long again, which is more than timing wanders.
const KNOWN_MISSES: &[(&str, f64)] = &[("scout-forest", 0.04), ("service-mean", 210.0), ("service-wide", 340.0)];

/// The rows of `benches/benches/budgets.rs`, each with the greatest cost that passes.
const BUDGETS: &[Row] = &[
    ("scout-horizon", "scout on four stars, T = 10^12: seconds", 1.0),
    ("scout-live", "scout through Live, K = 100: ns a round", 100.0),
    ("scout-moving", "the same, where the losses keep moving: ns a round", 1000.0),
    ("scout-contexts", "scout in 10^5 contexts: bytes for each pair of a context and an action seen", 400.0),
    ("comparison-probing", "comparison-probing on 16 ordered actions, T = 10^12: seconds", 5.0),
    ("service-mean", "choose and report, 12 actions: mean ns", 200.0),
    ("service-wide", "choose and report, 1,000 actions: mean ns", 200.0),
    ("service-tail", "choose and report, 12 actions: µs at the 99.9th percentile", 20.0),
    ("service-growth", "a service's heap over 10^8 requests: bytes gained", 1000.0),
];

/// On a shared host, speed wanders for seconds at a time. So every row is timed in each of these passes, its two sides
/// one after the other, and the pass with the middle ratio counts.
const PASSES: [&str; 3] = ["first", "second", "third"];

/// The row that `benches/benches/memory.rs` measures, and the most bytes an action that pass: for the others, and for `scout`.
const MEMORY: (&str, f64, f64) = ("memory", 200.0, 400.0);

/// Runs the rows whose names contain `filter`, or all of them, and holds each to its target.
pub fn run(filter: Option<&str>) -> Result<ExitCode> {
    let is_wanted = |name: &str| name.contains(filter.unwrap_or(""));
    let (folder, mut sections) = (output_folder("speed"), Vec::new());
    let wanted = |rows: &[Row]| -> Vec<Row> { rows.iter().copied().filter(|&(name, ..)| is_wanted(name)).collect() };
    let (rows, budgeted) = (wanted(ROWS), wanted(BUDGETS));
    if !rows.is_empty() {
        sections.push(ratios(&rows, &folder.join("criterion"))?);
    }
    if !budgeted.is_empty() {
        sections.push(budgets(&budgeted)?);
    }
    if is_wanted(MEMORY.0) {
        sections.push(memory()?);
    }
    if sections.is_empty() {
        let rows = names(&[ROWS, BUDGETS].concat(), ", ");
        return Err(format!("no row's name contains that; the rows are {rows}, {}", MEMORY.0).into());
    }
    conclude(
        "Speed",
        "Each ratio is of two median times, from the middle one of three passes in one run.",
        &sections,
        &folder,
    )
}

fn ratios(rows: &[Row], results: &Path) -> Result<Section> {
    if results.exists() {
        std::fs::remove_dir_all(results)?;
    }
    let (pattern, passes) = (format!("^({})/", names(rows, "|")), PASSES.map(|pass| results.join(pass)));
    for pass in &passes {
        output_of(bench("speed").args(["--noplot", &pattern]).env("CRITERION_HOME", pass).stdout(std::io::stderr()))?;
    }
    let middle_times = |name: &str| -> Result<(f64, f64)> {
        let time = |pass: &Path, side| nanoseconds_a_unit(&pass.join(name).join(side));
        let times = passes.iter().map(|pass| Ok((time(pass, "library")?, time(pass, "baseline")?)));
        let mut times = times.collect::<Result<Vec<_>>>()?;
        times.sort_by(|one, other| (one.1 / one.0).total_cmp(&(other.1 / other.0)));
        Ok(times[times.len() / 2])
    };

    let mut section = Section::new("Ratios of speed");
    let mut times = Table::new(["row", "library, ns a unit", "baseline, ns a unit"]);
    for &(name, claim, target) in rows {
        let (library, baseline) = middle_times(name)?;
        times.row([name.into(), figure(library), figure(baseline)]);
        let ratio = baseline / library;
        let no_worse = known_miss(name).is_some_and(|recorded| ratio >= recorded * 2.0 / 3.0);
        section.verdict(Verdict::at_least(claim, ratio, target).known_to_miss(no_worse));
    }
    println!("{times}");
    section.table(times);
    Ok(section)
}

fn budgets(rows: &[Row]) -> Result<Section> {
    let output = output_of(bench("budgets").args(rows.iter().map(|&(name, ..)| name)))?;
    let mut section = Section::new("Costs with a limit of their own");
    for &(name, claim, most) in rows {
        let cost = output.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        let cost = cost.ok_or_else(|| format!("{name} was not measured"))?;
        let no_worse = known_miss(name).is_some_and(|recorded| cost <= recorded * 1.5);
        section.verdict(Verdict::at_most(claim, cost, most).known_to_miss(no_worse));
    }
    Ok(section)
}

fn memory() -> Result<Section> {
    let (mut table, mut sizes) = (Table::new(["learner", "bytes an action"]), [Vec::new(), Vec::new()]);
    for line in output_of(&mut bench("memory"))?.lines() {
        let (learner, bytes) = line.split_once(' ').ok_or_else(|| format!("the memory benchmark printed `{line}`"))?;
        let bytes = bytes.parse()?;
        table.row([learner.into(), figure(bytes)]);
        sizes[usize::from(learner == "scout")].push(bytes);
    }
    let (mut section, [others, scout]) = (Section::new("Memory"), sizes.map(greatest));
    section
        .verdict(Verdict::at_most("bytes an action beyond the graph, K = 10^6", others, MEMORY.1))
        .verdict(Verdict::at_most("the same for scout", scout, MEMORY.2))
        .table(table);
    Ok(section)
}

/// The recorded figure of a row that is known to miss.
fn known_miss(name: &str) -> Option<f64> {
    KNOWN_MISSES.iter().find(|&&(row, _)| row == name).map(|&(_, recorded)| recorded)
}

fn names(rows: &[Row], separator: &str) -> String {
    rows.iter().map(|&(name, ..)| name).collect::<Vec<_>>().join(separator)
}

/// The command that runs one benchmark target. Further arguments go to the target.
fn bench(target: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(["bench", "--package", "sidelong-benches", "--bench", target, "--"]);
    command.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit());
    command
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("the benchmarks failed: {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// One side's median time over its units of work, from criterion's files.
fn nanoseconds_a_unit(side: &Path) -> Result<f64> {
    let number = |file: &str, pointer: &str| -> Result<f64> {
        let path = side.join("new").join(file);
        let text = std::fs::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        let value = serde_json::from_slice::<Value>(&text)?.pointer(pointer).and_then(Value::as_f64);
        Ok(value.ok_or_else(|| format!("{} has no {pointer}", path.display()))?)
    };
    Ok(number("estimates.json", "/median/point_estimate")? / number("benchmark.json", "/throughput/Elements")?)
}
