//! `sidelong merge`.

use std::path::PathBuf;

use crate::Failure;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder of every shard, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the joined results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(crate) fn merge(arguments: &Arguments) -> Result<String, Failure> {
    let results = sidelong_eval::merge(&arguments.shards, &arguments.out)?;
    let runs = results.run_count();
    Ok(crate::run::conclusion(&results, &format!("Loaded every run from the shards, {runs} in all."), &arguments.out))
}
