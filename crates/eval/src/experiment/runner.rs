//! Plays an experiment's runs in parallel.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::folder::{Finished, Folder};
use crate::game::Stop;
use crate::{Experiment, ExperimentError, FolderError, GameError, Results, Run, Shard};

/// The most threads that can be asked for.
const MAX_THREADS: usize = 4096;

/// A game is played in slices of about this long, between which it reports progress and may be checkpointed.
const SLICE: Duration = Duration::from_millis(20);

/// Progress is counted in this many parts of a run.
const PARTS: u64 = 10_000;

/// Why an experiment that had been checked did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A constructor failed in a later repeat, having worked in the first.
    #[error(transparent)]
    Experiment(#[from] ExperimentError),
    /// A learner or an adversary broke the rules.
    #[error("learner `{learner}`, horizon {horizon}, repeat {repeat}: {cause}")]
    Game {
        /// The learner's label.
        learner: String,
        /// The horizon.
        horizon: u64,
        /// The repeat, from 0.
        repeat: u64,
        /// What was wrong.
        cause: GameError,
    },
    /// The run folder could not be used.
    #[error(transparent)]
    Folder(#[from] FolderError),
    /// The threads could not be started.
    #[error("could not start the threads: {0}")]
    Threads(String),
}

/// How to run an experiment. None of it changes a result.
pub struct RunOptions {
    threads: usize,
    shard: Shard,
    checkpoint_every: Duration,
    overwrite: bool,
    on_progress: Box<dyn Fn(f64) + Send + Sync>,
}

impl Default for RunOptions {
    fn default() -> Self {
        let checkpoint_every = Duration::from_secs(10);
        Self { threads: 0, shard: Shard::WHOLE, checkpoint_every, overwrite: false, on_progress: Box::new(|_| {}) }
    }
}

impl RunOptions {
    /// Every core, every run, and in a folder a checkpoint every ten seconds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads, up to 4,096; 0 means one for each core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// In a folder, plays only this share of the runs, for [`merge`](crate::merge) to join.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// In a folder, saves an unfinished run this often.
    pub fn with_checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: interval, ..self }
    }

    /// Discards whatever runs the folder holds, and starts again.
    pub fn with_overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// Calls `report`, from any thread, with the share of the runs that has been played, from 0 to 1.
    pub fn with_progress(self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { on_progress: Box::new(report), ..self }
    }
}

impl std::fmt::Debug for RunOptions {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("RunOptions").field("threads", &self.threads).finish_non_exhaustive()
    }
}

impl Experiment {
    /// Plays every run, and touches no file.
    pub fn run(&self, options: &RunOptions) -> Result<Results, RunError> {
        let finished = self.play_rest(Finished::new(), Shard::WHOLE, None, options)?;
        Ok(Results::new(self.outline.clone(), finished.into_values()))
    }

    /// Plays the runs that `folder` does not yet hold, saving them as it goes, then writes the CSV files and the
    /// report there. After any interruption the same call continues, and gives the same bytes.
    ///
    /// One shard of several has no results of its own, and gives `None`.
    pub fn run_in(&self, folder: impl AsRef<Path>, options: &RunOptions) -> Result<Option<Results>, RunError> {
        let (folder, finished) = Folder::open(folder.as_ref(), &self.outline, options.shard, options.overwrite)?;
        let finished = self.play_rest(finished, options.shard, Some(&folder), options)?;
        Ok(folder.close(finished)?)
    }

    fn play_rest(
        &self,
        mut finished: Finished,
        shard: Shard,
        folder: Option<&Folder>,
        options: &RunOptions,
    ) -> Result<Finished, RunError> {
        if options.threads > MAX_THREADS {
            return Err(RunError::Threads(format!("the limit is {MAX_THREADS}")));
        }
        let pending: Vec<u64> =
            shard.runs(self.outline.run_count()).filter(|run| !finished.contains_key(run)).collect();
        let work = SharedWork {
            experiment: self,
            folder,
            options,
            parts_done: AtomicU64::new(finished.len() as u64 * PARTS),
            parts: (finished.len() + pending.len()) as u64 * PARTS,
            failed: AtomicBool::new(false),
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build();
        let play = |run| work.play(run).inspect_err(|_| work.failed.store(true, Ordering::Relaxed)).transpose();
        let played: Result<Vec<(u64, Run)>, RunError> = (pool.map_err(|error| RunError::Threads(error.to_string()))?)
            .install(|| pending.into_iter().par_bridge().filter_map(play).collect());
        finished.extend(played?);
        Ok(finished)
    }
}

/// What the threads share.
struct SharedWork<'a> {
    experiment: &'a Experiment,
    folder: Option<&'a Folder>,
    options: &'a RunOptions,
    parts_done: AtomicU64,
    parts: u64,
    failed: AtomicBool,
}

impl SharedWork<'_> {
    /// Plays one run from its checkpoint or its start. It gives up, with `None`, once another has failed.
    fn play(&self, run: u64) -> Result<Option<(u64, Run)>, RunError> {
        let (series, repeat) = self.experiment.outline.locate(run);
        let broken = |cause| RunError::Game { learner: series.label.clone(), horizon: series.horizon, repeat, cause };
        let mut game = self.experiment.start(run)?;
        if let Some(folder) = self.folder {
            folder.restore(run, &mut *game)?;
        }
        let (mut stretches, mut parts, mut saved_at) = (16u64, 0, Instant::now());
        while !self.failed.load(Ordering::Relaxed) {
            let began = Instant::now();
            let stop = game.advance(stretches).map_err(broken)?;
            stretches = match stop {
                _ if began.elapsed() >= SLICE => stretches.div_ceil(2),
                Stop::Done => stretches.saturating_mul(2),
                _ => stretches,
            };
            let reached = (game.round() as f64 / series.horizon as f64 * PARTS as f64) as u64;
            self.report(reached - std::mem::replace(&mut parts, reached));
            if stop == Stop::Over {
                let outcome = game.outcome().kept_as_repeat(repeat);
                self.folder.map_or(Ok(()), |folder| folder.finish(run, &outcome))?;
                return Ok(Some((run, outcome)));
            }
            if let Some(folder) = self.folder.filter(|_| saved_at.elapsed() >= self.options.checkpoint_every) {
                folder.checkpoint(run, &*game)?;
                saved_at = Instant::now();
            }
        }
        Ok(None)
    }

    fn report(&self, more_parts: u64) {
        if more_parts > 0 {
            let done = self.parts_done.fetch_add(more_parts, Ordering::Relaxed) + more_parts;
            (self.options.on_progress)(done as f64 / self.parts as f64);
        }
    }
}
