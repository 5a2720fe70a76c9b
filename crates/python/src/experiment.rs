//! An experiment, its playing and its results.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::time::Duration;

use pyo3::prelude::*;
use sidelong_eval::{
    self as eval, Comparison, ExperimentError, ExperimentFile, FolderError, GameError, OpenDirection, Reopening,
    RunError, RunOptions,
};

use crate::errors::{guarded, keep, our_fault, refused, system_error};
use crate::registry::Objects;
use crate::table::unread;
use crate::values::{self, Document};
use crate::waiting::{wait, watch};

#[pyclass(frozen, module = "sidelong._native")]
#[derive(Clone)]
pub(crate) struct Experiment {
    checked: Arc<eval::Experiment>,
    /// What to add if the folder is refused as another experiment's.
    advice: String,
    /// Whether it has a class of the user's.
    has_classes: bool,
}

/// How to play it: the keywords of `sidelong.run`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Manner {
    out: Option<PathBuf>,
    threads: usize,
    shard: Option<String>,
    overwrite: bool,
    replay: Vec<String>,
    discard_unused: bool,
    stale: Option<String>,
    never_saved: Vec<String>,
    checkpoint_every: f64,
}

/// The results, unless it was one shard of several, how many runs were loaded and played, and any warnings.
type Outcome = (Option<Results>, u64, u64, Vec<String>);

#[pymethods]
impl Experiment {
    #[new]
    fn new(py: Python<'_>, document: &Document, seed: Option<u64>, objects: Objects) -> PyResult<Self> {
        let file = seed.into_iter().fold(document.0.clone(), ExperimentFile::with_seed);
        checked(py, objects, move |registry| eval::Experiment::new(file, registry).map_err(unread), String::new())
    }

    /// The experiment for `compare`, whose keywords are the fields of a [`Comparison`].
    #[staticmethod]
    fn comparing(keys: &Bound<'_, PyAny>, seed: Option<u64>, objects: Objects, out: Option<PathBuf>) -> PyResult<Self> {
        let misread = |error: toml::de::Error| refused(error.to_string().trim().replace('\n', " "));
        let comparison = Comparison { seed, ..values::table(keys)?.try_into().map_err(misread)? };
        let advice = out.and_then(|out| comparison.reopening(&out)).map(reopening).unwrap_or_default();
        let options =
            "Give directed=True if `u,v` means only that u shows v, or directed=False if each shows the other";
        let options = format!("{options}{advice}");
        let explained = move |error: ExperimentError| match error.fault().is::<OpenDirection>() {
            true => refused(format!("{error}. {options}")),
            false => unread(error),
        };
        checked(keys.py(), objects, move |registry| comparison.experiment(registry).map_err(explained), advice)
    }

    fn notes(&self) -> Vec<String> {
        self.checked.notes()
    }

    fn cautions(&self) -> Vec<String> {
        self.checked.cautions()
    }

    /// Plays on other threads, while this one calls `progress` with the share that is done.
    ///
    /// Parts that are written in Python play on this thread, which keeps the interpreter's lock. To take the lock for
    /// each call would cost 5 ms whenever another thread is busy. It is offered to them between slices.
    fn play(&self, py: Python<'_>, manner: Manner, progress: Py<PyAny>) -> PyResult<Outcome> {
        let (experiment, done) = (self.clone(), Arc::new(AtomicU64::new(0)));
        let seen = done.clone();
        let show = move |py: Python<'_>| progress.call1(py, (f64::from_bits(seen.load(Relaxed)),)).map(drop);
        if !self.has_classes {
            return watch(py, move |stop| play(&experiment, manner, &done, &|| stop.load(Relaxed)), show);
        }
        let look_up = |py: Python<'_>| {
            py.detach(|| ());
            py.check_signals().and_then(|()| show(py)).map_err(keep).is_err()
        };
        guarded(|| play(self, Manner { threads: 1, ..manner }, &done, &|| Python::attach(look_up)))
    }
}

/// Checks an experiment. That builds each of its kinds, so with a class of the user's it stays on the caller's thread.
fn checked(
    py: Python<'_>,
    objects: Objects,
    check: impl FnOnce(&eval::Registry) -> PyResult<eval::Experiment> + Send + 'static,
    advice: String,
) -> PyResult<Experiment> {
    let (has_classes, registry) = (objects.has_classes(), objects.registry());
    let check = move || Ok(Experiment { checked: Arc::new(check(&registry)?), advice, has_classes });
    if has_classes { py.detach(|| guarded(check)) } else { wait(py, check) }
}

fn reopening(Reopening { switching_cost, directed, .. }: Reopening) -> String {
    let direction = directed.map_or("", |is_directed| if is_directed { ", directed=True" } else { ", directed=False" });
    format!(
        ". `out` holds a backtest of an earlier release, which played another game. To reopen it whole, give no \
         `current`, and histories=\"fixed\", switching_cost={switching_cost}{direction}"
    )
}

/// `done` gets the bits of the share that is done. Those of positive numbers are in the numbers' order.
fn play(it: &Experiment, manner: Manner, done: &AtomicU64, stop: &(dyn Fn() -> bool + Sync)) -> PyResult<Outcome> {
    let unknown = |word| refused(format!("`stale` must be \"refuse\", \"replay\" or \"keep\", not {word:?}"));
    let stale = |word: String| toml::Value::from(word.as_str()).try_into().map_err(|_| unknown(word));
    let (sender, warnings) = channel();
    let options = RunOptions {
        threads: manner.threads,
        stale: manner.stale.map(stale).transpose()?,
        shard: manner.shard.map(|shard| shard.parse()).transpose().map_err(refused)?,
        checkpoint_every: Some(Duration::try_from_secs_f64(manner.checkpoint_every).unwrap_or(Duration::MAX)),
        never_saved: manner.never_saved,
        overwrite: manner.overwrite,
        replay: manner.replay,
        discard_unused: manner.discard_unused,
        on_warning: Some(&|warning| _ = sender.send(warning.to_owned())),
        on_progress: Some(&|share| _ = done.fetch_max(share.to_bits(), Relaxed)),
        is_cancelled: Some(stop),
    };
    let outcome = match manner.out {
        Some(out) => it.checked.run_in(out, &options).map(|(results, tally)| (tally.loaded, tally.played, results)),
        None => it.checked.run(&options).map(|results| (0, results.run_count(), Some(results))),
    };
    let (loaded, played, results) = outcome.map_err(|error| match error {
        RunError::Folder(error) => unusable(error, &it.advice),
        RunError::Threads(_) => system_error(error),
        RunError::Failed(run) if !run.fault().is::<GameError>() => our_fault(&run.to_string()),
        RunError::Cancelled => our_fault(""),
        _ => refused(error),
    })?;
    Ok((results.map(|results| Results(Arc::new(results))), loaded, played, warnings.try_iter().collect()))
}

fn unusable(error: FolderError, advice: &str) -> PyErr {
    match error {
        FolderError::Io(..) | FolderError::InUse(_) => system_error(error),
        FolderError::OtherExperiment(..) => {
            refused(format!("{error}. Choose another `out`, or give overwrite=True{advice}"))
        }
        FolderError::Stale(..) => {
            refused(format!("{error}. Give stale=\"replay\" to play them again, or stale=\"keep\""))
        }
        _ => refused(error),
    }
}

/// How many runs the shards have, and their joined results.
#[pyfunction]
pub(crate) fn merge(py: Python<'_>, folders: Vec<PathBuf>, out: PathBuf) -> PyResult<(u64, Results)> {
    let results = wait(py, move || eval::merge(&folders, out).map_err(|error| unusable(error, "")))?;
    Ok((results.run_count(), Results(Arc::new(results))))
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
