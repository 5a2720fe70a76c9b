//! Plays an experiment's runs in parallel.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::failure::{RunError, caught};
use crate::description::{Parameters, Variant, unknown};
use crate::folder::{self, Finished, Folder, Origin, Record, Tenant};
use crate::game::Stop;
use crate::{BuildError, Experiment, ExperimentError, Results, RunOptions, Tally};

/// The most threads that can be asked for.
const MAX_THREADS: usize = 4096;

/// A game is played in slices of about this long, between which it reports progress and may be saved or stopped.
const SLICE: Duration = Duration::from_millis(20);

/// How often an unfinished run is saved, by default.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(10);

/// Progress is counted in this many parts of a run.
const PARTS: u64 = 10_000;

impl Experiment {
    /// Plays every run, and touches no file.
    pub fn run(&self, options: &RunOptions<'_>) -> Result<Results, RunError> {
        let finished = self.play_all(Vec::from_iter(0..self.outline.run_count()), 0, None, options)?;
        Ok(folder::results(self.outline.clone(), finished))
    }

    /// Plays the runs that `folder` does not yet hold, saving them as it goes, then writes the CSV files and the
    /// report there. After any interruption the same call continues, and gives the same bytes. So does a folder of
    /// this experiment with other learners, repeats, horizons or sweep points.
    ///
    /// The tally says how many runs were played. One shard of several has no results of its own, and gives `None`.
    pub fn run_in(
        &self,
        folder: impl AsRef<Path>,
        options: &RunOptions<'_>,
    ) -> Result<(Option<Results>, Tally), RunError> {
        let known = BTreeSet::from_iter(self.outline.series.iter().map(|series| series.label.as_str()));
        if let Some(label) = options.replay.iter().find(|label| !known.contains(label.as_str())) {
            return Err(ExperimentError::at_key(None, unknown("learner to play again", label, known)).into());
        }
        let inputs = [self.inputs.contents().paths.clone(), Vec::from_iter(self.file.path.clone())].concat();
        let keys_of = &|kind: &str| self.registry.learners.keys_of(kind);
        let tenant = Tenant { outline: &self.outline, inputs: &inputs, keys_of };
        let replay = |runs| self.play_all(runs, 0, None, &RunOptions { on_progress: None, ..options.clone() });
        let (folder, mut finished, mut tally) = Folder::open(folder.as_ref(), &tenant, options, replay)?;
        let pending: Vec<u64> = folder.share().filter(|run| !finished.contains_key(run)).collect();
        tally.played = pending.len() as u64;
        finished.append(&mut self.play_all(pending, tally.loaded, Some(&folder), options)?);
        Ok((folder.close(finished)?, tally))
    }

    fn play_all(
        &self,
        pending: Vec<u64>,
        loaded: u64,
        folder: Option<&Folder>,
        options: &RunOptions<'_>,
    ) -> Result<Finished, RunError> {
        if options.threads > MAX_THREADS {
            return Err(RunError::Threads(format!("the limit is {MAX_THREADS}")));
        }
        let work = SharedWork {
            experiment: self,
            folder,
            options,
            parts_done: AtomicU64::new(loaded * PARTS),
            parts: (loaded + pending.len() as u64) * PARTS,
            failed: AtomicBool::new(false),
        };
        // Runs are handed out in order, so only the points that are being played have a copy of the file.
        let mut last: Option<(usize, Arc<Variant>)> = None;
        let runs = pending.into_iter().map(|run| -> Result<_, RunError> {
            let point = self.outline.locate(run).0.point;
            let variant = match last.take().filter(|(at, _)| *at == point) {
                Some((_, variant)) => variant,
                None => Arc::new(self.variant(point)?),
            };
            last = Some((point, variant.clone()));
            Ok((run, variant))
        });
        let play = |next: Result<(u64, Arc<Variant>), RunError>| {
            let played = next.and_then(|(run, variant)| work.play(run, &variant));
            played.inspect_err(|_| work.failed.store(true, Ordering::Relaxed)).transpose()
        };
        if options.threads == 1 {
            return runs.filter_map(play).collect();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build();
        pool.map_err(|error| RunError::Threads(error.to_string()))?
            .install(|| runs.par_bridge().filter_map(play).collect())
    }
}

/// What the threads share.
struct SharedWork<'a> {
    experiment: &'a Experiment,
    folder: Option<&'a Folder>,
    options: &'a RunOptions<'a>,
    parts_done: AtomicU64,
    parts: u64,
    failed: AtomicBool,
}

impl SharedWork<'_> {
    /// Plays one run from its checkpoint or its start. It gives up, with `None`, once another has failed.
    fn play(&self, run: u64, variant: &Variant) -> Result<Option<(u64, Record)>, RunError> {
        let (series, repeat) = self.experiment.outline.locate(run);
        let failed = |cause| {
            let run = format!("learner `{}`, horizon {}, repeat {repeat}", series.label, series.horizon);
            RunError::Failed(variant.name_in(ExperimentError::at_key(None, cause).in_part(run)))
        };
        let record = caught(|| self.play_out(run, variant, &failed)).map_err(failed)??;
        Ok(record.map(|record| (run, record)))
    }

    fn play_out(
        &self,
        run: u64,
        variant: &Variant,
        failed: &dyn Fn(BuildError) -> RunError,
    ) -> Result<Option<Record>, RunError> {
        let is_cancelled = || self.options.is_cancelled.is_some_and(|is_cancelled| is_cancelled());
        if is_cancelled() {
            return Err(RunError::Cancelled);
        }
        let Experiment { file, registry, inputs, points, outline, .. } = self.experiment;
        let ((series, repeat), origin) = (outline.locate(run), Origin::of(outline, run));
        let (top, which) = (Parameters::top(file, variant, inputs), (series.learner, series.horizon, repeat));
        let mut game = (points[series.point].start(&top, registry, which, outline.recording(run)))
            .map_err(|error| variant.name_in(error.in_part(format!("horizon {}, repeat {repeat}", series.horizon))))?;
        let is_resumable = !series.build.is_unknown() && !self.options.never_saved.contains(&series.kind);
        if let Some(folder) = self.folder.filter(|_| is_resumable) {
            folder.restore(&origin, &mut *game)?;
        }
        let interval = self.options.checkpoint_every.unwrap_or(CHECKPOINT_EVERY);
        let (mut stretches, mut parts, mut saved_at) = (1u64, 0, Instant::now());
        loop {
            let began = Instant::now();
            let stop = game.advance(stretches).map_err(|cause| failed(cause.into()))?;
            stretches = match stop {
                _ if began.elapsed() >= SLICE => (stretches as f64 * SLICE.div_duration_f64(began.elapsed())) as u64,
                Stop::Done => stretches.saturating_mul(2),
                _ => stretches,
            }
            .max(1);
            let reached = (game.round() as f64 / series.horizon as f64 * PARTS as f64) as u64;
            self.report(reached - std::mem::replace(&mut parts, reached));
            if stop == Stop::Over {
                let record = Record { origin, run: game.outcome().kept_as_repeat(repeat) };
                self.folder.map_or(Ok(()), |folder| folder.finish(&record))?;
                return Ok(Some(record));
            }
            let (is_cancelled, has_failed) = (is_cancelled(), self.failed.load(Ordering::Relaxed));
            let is_due = is_cancelled || has_failed || saved_at.elapsed() >= interval;
            if let Some(folder) = self.folder.filter(|_| is_resumable && is_due) {
                folder.checkpoint(&origin, &*game)?;
                saved_at = Instant::now();
            }
            if is_cancelled || has_failed {
                return if has_failed { Ok(None) } else { Err(RunError::Cancelled) };
            }
        }
    }

    fn report(&self, more_parts: u64) {
        if let Some(report) = self.options.on_progress.filter(|_| more_parts > 0) {
            let done = self.parts_done.fetch_add(more_parts, Ordering::Relaxed) + more_parts;
            report(done as f64 / self.parts as f64);
        }
    }
}
