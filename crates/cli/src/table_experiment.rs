//! The flags of `sidelong run --losses`.

use std::path::{Path, PathBuf};

use sidelong_eval::{Comparison, Reopening};
use toml::{Table, Value};

use crate::Failure;
use crate::reading::{GraphFlags, TableFlags};

#[derive(clap::Args)]
#[group(id = "table", requires = "losses", args = ["losses", "graph", "undirected", "switching_cost", "current", "histories", "learners", "repeats", "range", "rewards"])]
pub(crate) struct TableExperiment {
    /// A table with a row for each round and a column for each action
    #[arg(long, value_name = "TABLE")]
    losses: Option<PathBuf>,
    /// The feedback graph, whose vertices are named as the columns are [default: no edges]
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// Read a pair `u v` as "each shows the other". A list of pairs that does not say needs this or --directed
    #[arg(long, requires = "graph", conflicts_with = "directed")]
    undirected: bool,
    /// The action that you play today. Savings are against holding it [default: the best in hindsight]
    #[arg(long, value_name = "ACTION", allow_negative_numbers = true)]
    current: Option<String>,
    /// What a change of action costs, in the table's units, or a cost by the pair such as
    /// '{ kind = "distance", per_unit = 2 }' [default: the width of the range]
    #[arg(long, value_name = "C", value_parser = cost, allow_negative_numbers = true)]
    switching_cost: Option<Value>,
    /// Whether each repeat starts at another row and wraps round, or all start at the first [default: rotated]
    #[arg(long, value_name = "WHICH", value_parser = ["rotated", "fixed"])]
    histories: Option<String>,
    /// A learner to compare with `stay`; repeat it for more [default: scout, self-tuning, graph-batch and three baselines]
    #[arg(long = "learner", value_name = "KIND")]
    learners: Vec<String>,
    /// How many times each learner plays [default: 200]
    #[arg(long, value_name = "N")]
    repeats: Option<u64>,
    /// The least and the greatest value that the table can hold [default: 0,1]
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

fn cost(text: &str) -> Result<Value, &'static str> {
    let table = || text.parse().ok().filter(Value::is_table);
    text.parse().ok().map(Value::Float).or_else(table).ok_or("give a number, or a table as in an experiment file")
}

/// The flags that reopen `out`, after a full stop, if an earlier release's backtest of this table is there.
pub(crate) fn reopening(comparison: &Comparison, out: &Path) -> String {
    let Some(Reopening { switching_cost, directed, .. }) = comparison.reopening(out) else { return String::new() };
    let direction = directed.map_or("", |is_directed| if is_directed { " --directed" } else { " --undirected" });
    format!(
        ".\n{} holds a backtest of an earlier release, which played another game. To reopen it whole, give no \
         --current, and these flags: --histories fixed --switching-cost {switching_cost}{direction}",
        out.display()
    )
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
            directed: self.undirected.then_some(false),
            switching_cost: self.switching_cost.clone(),
            current: self.current.clone(),
            histories: self.histories.clone(),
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
