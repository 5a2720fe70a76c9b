//! The experiment that `sidelong run --losses` stands for.

use std::path::{Path, PathBuf};

use toml::{Table, Value, toml};

use crate::Failure;
use crate::reading::{GraphFlags, TableFlags};

#[derive(clap::Args)]
#[group(id = "table", requires = "losses", args = ["losses", "graph", "switching_cost", "learners", "repeats", "range", "rewards"])]
pub(crate) struct TableExperiment {
    /// A table with a row for each round and a column for each action
    #[arg(long, value_name = "TABLE")]
    losses: Option<PathBuf>,
    /// The feedback graph, whose vertices are named as the columns are [default: no edges]
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// What a change of action costs, where a loss is at most 1 [default: 1]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    switching_cost: Option<f64>,
    /// A learner to compare with `stay`; repeat it for more [default: scout, self-tuning, graph-batch and two baselines]
    #[arg(long = "learner", value_name = "KIND")]
    learners: Vec<String>,
    /// How many times each learner plays [default: 200]
    #[arg(long, value_name = "N")]
    repeats: Option<u32>,
    /// The values in the table that map to 0 and to 1 [default: 0,1]
    #[arg(long, value_name = "LO,HI", value_parser = range, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    /// The table holds rewards: higher is better
    #[arg(long)]
    rewards: bool,
    #[command(flatten, next_help_heading = "Reading the table")]
    table_flags: TableFlags,
    #[command(flatten, next_help_heading = "Reading the graph")]
    graph_flags: GraphFlags,
}

fn range(text: &str) -> Result<[f64; 2], String> {
    let ends = text.split_once(',').and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    ends.ok_or_else(|| "give two numbers with a comma between them, such as -5,12.5".into())
}

impl TableExperiment {
    pub(crate) fn losses(&self) -> Option<&Path> {
        self.losses.as_deref()
    }

    /// The experiment file, if a table was given. The report shows it, as a start for the user's own.
    pub(crate) fn text(&self) -> Result<Option<String>, Failure> {
        let Some(losses) = &self.losses else { return Ok(None) };
        let mut adversary = file_table("table", losses)?;
        adversary.extend(self.range.map(|range| ("range".into(), range.to_vec().into())));
        adversary.extend(self.rewards.then(|| ("rewards".into(), true.into())));
        adversary.extend(self.table_flags.keys());
        // A table is one fixed sequence and its runs are short, so many repeats are cheap, and `stay` needs them.
        let (repeats, cost) = (self.repeats.unwrap_or(200), self.switching_cost.unwrap_or(1.0));
        let learners = self.learners();
        let mut experiment = toml! {
            repeats = repeats
            switching_cost = cost
            adversary = adversary
            learners = learners
        };
        if let Some(path) = &self.graph {
            let mut graph = file_table("file", path)?;
            graph.extend(self.graph_flags.keys());
            experiment.insert("graph".into(), graph.into());
        }
        Ok(Some(experiment.to_string()))
    }

    fn learners(&self) -> Vec<Table> {
        let of_kind = |kind: &str| Table::from_iter([("kind".to_owned(), Value::from(kind))]);
        if self.learners.is_empty() && self.graph_flags.blind.is_some() {
            return ["self-tuning", "graph-batch", "exp3-g", "stay"].map(of_kind).into();
        }
        let mut learners: Vec<Table> = Vec::new();
        if self.learners.is_empty() {
            learners.extend(["scout", "self-tuning", "graph-batch", "tsallis-switch"].map(of_kind));
            learners.push(toml! {
                kind = "exp3-set"
                batch = "auto"
                label = "batched-exp3-set"
            });
        }
        for learner in self.learners.iter().map(String::as_str).chain(["stay"]).map(of_kind) {
            if !learners.contains(&learner) {
                learners.push(learner);
            }
        }
        learners
    }
}

fn file_table(kind: &str, path: &Path) -> Result<Table, Failure> {
    let text = path.to_str().ok_or_else(|| Failure::input(format!("{}: the path is not UTF-8", path.display())))?;
    Ok(toml! {
        kind = kind
        path = text
    })
}
