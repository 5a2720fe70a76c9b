//! Experiments, run folders and loss tables, through the binary.

mod backtests;
mod costs;
mod folders;
mod graph;
mod growth;
mod manual;
mod ownership;
mod records;
mod report;
mod resume;
mod tables;
mod usage;
mod versions;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A sweep with memory, a batched learner and more than one horizon.
const EXPERIMENT: &str = r#"
horizons = [300, 5_000]
repeats = 4
graph = { kind = "stars", stars = 2 }
adversary = { kind = "warm-up", memory = 3, base = { kind = "bernoulli", mean = 0.6, except = { 1 = 0.2 } } }
learners = [{ kind = "self-tuning" }, { kind = "exp3", batch = "auto" }, { kind = "stay" }]
sweep = { "graph.leaves" = [1, 4] }
"#;

/// A scratch folder to run the command in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    /// Has a fixture's experiment and its expected tables, and its saved state in the folder `out`.
    fn with_fixture(name: &str) -> Self {
        let (desk, fixture) =
            (Self::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name));
        fs::create_dir_all(desk.path("out/state")).unwrap();
        for (from, to) in [(fixture.join("state"), desk.path("out/state")), (fixture, desk.path(""))] {
            for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
                fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
            }
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sidelong"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Runs a command that must succeed, and returns what it printed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must be refused as bad input, with all these words.
    #[track_caller]
    fn refuse(&self, arguments: &str, words: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
        assert!(output.stdout.is_empty() && words.iter().all(|word| message.contains(word)), "{arguments}: {message}");
    }

    /// The three CSV files of a run folder.
    fn results(&self, folder: &str) -> [String; 3] {
        ["summary", "runs", "curves"].map(|name| String::from_utf8(self.read(&format!("{folder}/{name}.csv"))).unwrap())
    }

    fn rows(&self, name: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }
}
