//! `sidelong run`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sidelong_eval::{
    Experiment, ExperimentError, ExperimentFile, FolderError, OpenDirection, Registry, Results, RunError, RunOptions,
    Shard,
};

use crate::table_experiment::{TableExperiment, reopening};
use crate::{Failure, ranking, seconds, tell};

const EXAMPLE: &str = include_str!("example.toml");

/// The progress bar's length.
const STEPS: u64 = 10_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The experiment file
    #[arg(value_name = "EXPERIMENT.toml", conflicts_with = "table")]
    experiment: Option<PathBuf>,
    /// The folder for results. Running again into it plays only the runs that it lacks [default: sidelong-out/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many threads to use; no result depends on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// A seed in place of the experiment's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play only share I of N of the runs, with I from 0, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How often an unfinished run is saved [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    checkpoint_every: Option<Duration>,
    /// Discard the runs that the folder holds, and start again
    #[arg(long)]
    overwrite: bool,
    /// Discard the folder's runs of the learner with this label, and play them again; repeat it for more
    #[arg(long, value_name = "LABEL")]
    replay: Vec<String>,
    /// Discard the folder's runs that the experiment no longer asks for
    #[arg(long)]
    discard_unused: bool,
    /// What to do with runs that another version of a kind played [default: replay for a built-in learner, or else refuse]
    #[arg(long, value_name = "WHAT", value_parser = ["refuse", "replay", "keep"])]
    stale: Option<String>,
    #[command(flatten, next_help_heading = "With a loss table and no experiment file")]
    table: TableExperiment,
}

pub(crate) fn run(arguments: &Arguments, registry: &Registry) -> Result<String, Failure> {
    let source = arguments.experiment.as_deref().or(arguments.table.losses());
    let name = source.and_then(Path::file_stem).unwrap_or("example".as_ref());
    let out = arguments.out.clone().unwrap_or_else(|| Path::new("sidelong-out").join(name));
    let comparison = arguments.table.comparison(arguments.seed)?;
    let reopening = || comparison.as_ref().map(|comparison| reopening(comparison, &out)).unwrap_or_default();
    let experiment = match comparison.as_ref().map(|comparison| comparison.experiment(registry)) {
        Some(Err(error)) if error.fault().is::<OpenDirection>() => {
            let options = "Give --directed if `u,v` means only that u shows v, or --undirected if each shows the other";
            return Err(Failure::input(format!("{error}. {options}{}", reopening())));
        }
        Some(checked) => checked.map_err(ExperimentError::without_place)?,
        None => from_file(arguments, registry)?,
    };
    experiment.notes().iter().for_each(|note| tell(note));

    // It draws on standard error, and only if that is a terminal.
    let bar = ProgressBar::new(STEPS);
    bar.set_style(ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed_precise}").map_err(Failure::other)?);
    let options = RunOptions {
        threads: arguments.threads.map_or(0, usize::from),
        shard: arguments.shard,
        checkpoint_every: arguments.checkpoint_every,
        overwrite: arguments.overwrite,
        replay: arguments.replay.clone(),
        discard_unused: arguments.discard_unused,
        stale: arguments.stale.as_deref().and_then(|word| toml::Value::from(word).try_into().ok()),
        on_warning: Some(&tell),
        on_progress: Some(&|share| bar.set_position((share * STEPS as f64) as u64)),
        ..RunOptions::default()
    };
    let outcome = experiment.run_in(&out, &options);
    bar.finish_and_clear();
    let (results, tally) = outcome.map_err(|error| match error {
        RunError::Folder(FolderError::OtherExperiment(..)) => Failure::from(error).followed_by(&reopening()),
        _ => error.into(),
    })?;
    Ok(match results {
        Some(results) => conclusion(&results, &tally.to_string(), &out),
        None => {
            format!("{tally}\nThis shard is finished in {}. Join all of them with `sidelong merge`.\n", out.display())
        }
    })
}

/// The answer or the ranked table, where its runs came from, and where the rest is.
pub(crate) fn conclusion(results: &Results, origin: &str, out: &Path) -> String {
    results.notes().iter().for_each(|note| tell(note));
    format!("{}\n{origin}\nReport: {}\n", ranking::ranking(results), out.join("report.html").display())
}

fn from_file(arguments: &Arguments, registry: &Registry) -> Result<Experiment, Failure> {
    let file = arguments.experiment.as_ref().map_or_else(|| ExperimentFile::parse(EXAMPLE), ExperimentFile::read)?;
    Ok(Experiment::new(arguments.seed.into_iter().fold(file, ExperimentFile::with_seed), registry)?)
}
