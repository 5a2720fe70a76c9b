//! The commands and experiments that the README and the reference show.

use std::path::Path;

use sidelong::eval::{Experiment, ExperimentFile, Registry};

use crate::Desk;

/// The fenced blocks of one language in a page of the repository.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(String::from).collect()
}

#[test]
fn the_readmes_commands_run() {
    let desk = Desk::with(&[("losses.csv", "a,b,c\n0.1,0.5,0.9\n0.2,0.4,0.8\n"), ("graph.csv", "from,to\na,b\nb,c\n")]);
    desk.write("profit.csv", "hour,keep_40,keep_60\n8,80,120\n8,50,30\n");
    desk.write("shows.csv", "source,target\nkeep_60,keep_40\n");
    let shell = blocks("README.md", "sh").concat().replace("\\\n", "");
    let commands: Vec<&str> =
        shell.lines().filter_map(|line| line.split('#').next()?.strip_prefix("sidelong ")).collect();
    assert!(commands.len() >= 4);
    commands.into_iter().for_each(|command| assert!(!desk.run(command).is_empty()));
}

#[test]
fn the_references_experiment_runs() {
    let desk = Desk::with(&[("e.toml", &blocks("docs/experiments.md", "toml").concat())]);
    desk.run("run e.toml --out out");
    assert_eq!(desk.rows("out/summary.csv").len(), 2 * 3 * 2);
    assert_eq!(desk.rows("out/trace.csv")[0]["learner"], "self-tuning");
}

#[test]
fn the_corrections_experiments_are_valid() {
    let experiments = blocks("docs/corrections.md", "toml");
    assert_eq!(experiments.len(), 3);
    for text in experiments {
        Experiment::new(ExperimentFile::parse(text).unwrap(), &Registry::standard()).unwrap();
    }
}
