//! The flags of `sidelong run --losses`.

use std::path::{Path, PathBuf};

use sidelong_eval::Comparison;
use toml::Table;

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
    repeats: Option<u64>,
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

    /// What the flags ask for, if a table was given.
    pub(crate) fn comparison(&self, seed: Option<u64>) -> Result<Option<Comparison>, Failure> {
        let Some(losses) = &self.losses else { return Ok(None) };
        let graph = self.graph.as_ref().map(|path| file_table("file", path, self.graph_flags.keys()));
        let mut learners = Vec::new();
        for learner in self.learners.iter().map(String::as_str).chain(["stay"]).map(Comparison::learner) {
            if !learners.contains(&learner) {
                learners.push(learner);
            }
        }
        Ok(Some(Comparison {
            losses: file_table("table", losses, self.table_flags.keys())?,
            range: self.range,
            rewards: self.rewards,
            graph: graph.transpose()?,
            switching_cost: self.switching_cost,
            learners: (!self.learners.is_empty()).then_some(learners),
            repeats: self.repeats,
            seed,
            ..Comparison::default()
        }))
    }
}

fn file_table(kind: &str, path: &Path, mut keys: Table) -> Result<Table, Failure> {
    let text = path.to_str().ok_or_else(|| Failure::input(format!("{}: the path is not UTF-8", path.display())))?;
    keys.extend([("kind".into(), kind.into()), ("path".into(), text.into())]);
    Ok(keys)
}
