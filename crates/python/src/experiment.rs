//! An experiment, its playing and its results.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::channel;
use std::time::Duration;

use pyo3::prelude::*;
use sidelong_eval::{
    self as eval, Comparison, ExperimentError, ExperimentFile, FolderError, GameError, OpenDirection, Reopening,
    RunError, RunOptions, Shard, Stale,
};

use crate::errors::{guarded, keep, our_fault, refused, system_error};
use crate::registry::Registry;
use crate::table::unread;
use crate::values::{self, Document};
use crate::waiting::{wait, watch};

#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Experiment(Arc<eval::Experiment>, Advice);

/// What to add if the folder is refused as another experiment's.
type Advice = String;

/// How to play it: the keywords of `sidelong.run`.
#[derive(FromPyObject)]
struct Manner {
    out: Option<PathBuf>,
    threads: usize,
    shard: Option<String>,
    overwrite: bool,
    replay: Vec<String>,
    discard_unused: bool,
    stale: Option<String>,
    unpickle: bool,
    checkpoint_every: f64,
}

impl Manner {
    /// `own_learners` are the kinds that are saved as pickles.
    fn options(&self, own_learners: &[String]) -> PyResult<RunOptions> {
        let options = match self.stale.as_deref() {
            None => RunOptions::new(),
            Some("refuse") => RunOptions::new().with_stale(Stale::Refuse),
            Some("replay") => RunOptions::new().with_stale(Stale::Replay),
            Some("keep") => RunOptions::new().with_stale(Stale::Keep),
            Some(other) => Err(refused(format!("`stale` must be \"refuse\", \"replay\" or \"keep\", not {other:?}")))?,
        };
        let options = options
            .with_threads(self.threads)
            .with_shard(self.shard.as_deref().unwrap_or("0/1").parse::<Shard>().map_err(refused)?)
            .with_overwrite(self.overwrite)
            .with_discard_unused(self.discard_unused)
            .with_checkpoint_every(Duration::try_from_secs_f64(self.checkpoint_every).unwrap_or(Duration::MAX));
        let never_saved = own_learners.iter().filter(|_| !self.unpickle);
        let options = never_saved.fold(options, RunOptions::without_checkpoints_of);
        Ok(self.replay.iter().fold(options, RunOptions::with_replay))
    }
}

/// The results, unless it was one shard of several, how many runs were loaded and played, and any warnings.
type Outcome = (Option<Results>, u64, u64, Vec<String>);

#[pymethods]
impl Experiment {
    #[new]
    fn new(py: Python<'_>, document: &Document, seed: Option<u64>, kinds: &Registry) -> PyResult<Self> {
        let file = seed.into_iter().fold(document.0.clone(), ExperimentFile::with_seed);
        checked(py, kinds, move |registry| eval::Experiment::new(file, registry).map_err(unread), Advice::new())
    }

    /// The experiment for `compare`, whose keywords are the fields of a [`Comparison`].
    #[staticmethod]
    fn comparing(
        keywords: &Bound<'_, PyAny>,
        seed: Option<u64>,
        kinds: &Registry,
        out: Option<PathBuf>,
    ) -> PyResult<Self> {
        let misread = |error: toml::de::Error| refused(error.to_string().trim().replace('\n', " "));
        let comparison = Comparison { seed, ..values::table(keywords)?.try_into().map_err(misread)? };
        let advice = out.and_then(|out| comparison.reopening(&out)).map(reopening).unwrap_or_default();
        let options =
            "Give directed=True if `u,v` means only that u shows v, or directed=False if each shows the other";
        let options = format!("{options}{advice}");
        let explained = move |error: ExperimentError| match error.fault().is::<OpenDirection>() {
            true => refused(format!("{error}. {options}")),
            false => unread(error),
        };
        checked(keywords.py(), kinds, move |registry| comparison.experiment(registry).map_err(explained), advice)
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn cautions(&self) -> Vec<String> {
        self.0.cautions()
    }

    /// Plays on other threads, while this one calls `progress` with the share that is done.
    fn play(&self, py: Python<'_>, manner: Manner, progress: Py<PyAny>) -> PyResult<Outcome> {
        let (options, show) = shown_by(progress, manner.options(&[])?);
        let experiment = Self(self.0.clone(), self.1.clone());
        watch(
            py,
            move |stop| play(&experiment, manner.out, options.with_cancel(move || stop.load(Ordering::Relaxed))),
            show,
        )
    }

    /// Plays on this thread, which keeps the interpreter's lock, as parts that are written in Python need. To take the
    /// lock for each call would cost 5 ms whenever another thread is busy. It is offered to them between slices.
    fn play_here(&self, manner: Manner, progress: Py<PyAny>, own_learners: Vec<String>) -> PyResult<Outcome> {
        let (options, show) = shown_by(progress, manner.options(&own_learners)?.with_threads(1));
        let look_up = move |py: Python<'_>| {
            py.detach(|| ());
            py.check_signals().and_then(|()| show(py)).map_err(keep).is_err()
        };
        guarded(|| play(self, manner.out, options.with_cancel(move || Python::attach(&look_up))))
    }
}

/// Checks an experiment. That builds each of its kinds, so with a class of the user's it stays on the caller's thread.
fn checked(
    py: Python<'_>,
    kinds: &Registry,
    check: impl FnOnce(&eval::Registry) -> PyResult<eval::Experiment> + Send + 'static,
    advice: Advice,
) -> PyResult<Experiment> {
    let (registry, has_classes) = (kinds.0.clone(), kinds.1);
    let check = move || Ok(Experiment(Arc::new(check(&registry)?), advice));
    if has_classes { py.detach(|| guarded(check)) } else { wait(py, check) }
}

fn reopening(Reopening { switching_cost, directed, .. }: Reopening) -> Advice {
    let direction = directed.map_or("", |is_directed| if is_directed { ", directed=True" } else { ", directed=False" });
    format!(
        ". `out` holds a backtest of an earlier release, which played another game. To reopen it whole, give no \
         `current`, and histories=\"fixed\", switching_cost={switching_cost}{direction}"
    )
}

/// Options that record the share that is done, and what hands the latest to `progress`.
fn shown_by(progress: Py<PyAny>, options: RunOptions) -> (RunOptions, impl Fn(Python<'_>) -> PyResult<()> + use<>) {
    let done = Arc::new(AtomicU64::new(0));
    let seen = done.clone();
    // The bits of positive numbers are in the numbers' order.
    let options = options.with_progress(move |share| _ = done.fetch_max(share.to_bits(), Ordering::Relaxed));
    (options, move |py| progress.call1(py, (f64::from_bits(seen.load(Ordering::Relaxed)),)).map(drop))
}

fn play(Experiment(experiment, advice): &Experiment, out: Option<PathBuf>, options: RunOptions) -> PyResult<Outcome> {
    let failed = |error| match error {
        RunError::Folder(error) => unusable(error, advice),
        RunError::Threads(_) => system_error(error),
        RunError::Failed(run) if !run.fault().is::<GameError>() => our_fault(&run.to_string()),
        RunError::Cancelled => our_fault(""),
        _ => refused(error),
    };
    let Some(out) = out else {
        let results = experiment.run(&options).map_err(failed)?;
        let played = run_count(&results);
        return Ok((Some(Results(Arc::new(results))), 0, played, Vec::new()));
    };
    let (sender, warnings) = channel();
    let options = options.with_warnings(move |warning| _ = sender.send(warning.to_owned()));
    let (results, tally) = experiment.run_in(out, &options).map_err(failed)?;
    Ok((
        results.map(|results| Results(Arc::new(results))),
        tally.loaded(),
        tally.played(),
        warnings.try_iter().collect(),
    ))
}

fn run_count(results: &eval::Results) -> u64 {
    results.series().iter().map(|series| series.runs().len() as u64).sum()
}

fn unusable(error: FolderError, advice: &str) -> PyErr {
    match error {
        FolderError::Io { .. } | FolderError::InUse(_) => system_error(error),
        FolderError::OtherExperiment { .. } => {
            refused(format!("{error}. Choose another `out`, or give overwrite=True{advice}"))
        }
        FolderError::Stale { .. } => {
            refused(format!("{error}. Give stale=\"replay\" to play them again, or stale=\"keep\""))
        }
        _ => refused(error),
    }
}

/// The joined results, and how many runs they have.
#[pyfunction]
pub(crate) fn merge(py: Python<'_>, folders: Vec<PathBuf>, out: PathBuf) -> PyResult<(Results, u64)> {
    let results = wait(py, move || eval::merge(&folders, out).map_err(|error| unusable(error, "")))?;
    let runs = run_count(&results);
    Ok((Results(Arc::new(results)), runs))
}

#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Results(Arc<eval::Results>);

#[pymethods]
impl Results {
    fn file(&self, py: Python<'_>, name: String) -> PyResult<Option<String>> {
        let results = self.0.clone();
        wait(py, move || Ok(results.file(&name)))
    }

    fn files(&self, py: Python<'_>) -> PyResult<Vec<(String, String)>> {
        let results = self.0.clone();
        wait(py, move || Ok(results.files().collect()))
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }
}

/// A cell of a CSV file, without the mark that keeps a spreadsheet from running it.
#[pyfunction]
pub(crate) fn unguarded(cell: &str) -> &str {
    sidelong_graphs::write::unguarded(cell)
}
