//! The run folder: results at the top and, in `state/`, what it takes to continue, to grow or to merge.
//!
//! `manifest.bin` holds the experiment that was last run and the names of our files, `runs.log` every finished run, and
//! `checkpoint-….bin` a run that is under way. A run is known by its series' key and its repeat, so it serves any
//! experiment that asks for it.

mod checkpoints;
mod earlier;
mod error;
mod journal;
mod lock;
mod manifest;
mod merge;
mod options;
mod owned;
mod record;
mod shard;
mod sorter;

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::FolderError;
use journal::Journal;
use lock::LOCK;
use manifest::Manifest;
pub use merge::merge;
pub use options::{RunOptions, Stale, Tally};
use owned::{JOURNAL, Owned, STATE};
pub(crate) use record::{Finished, Origin, Record};
pub use shard::Shard;
use sorter::Sorter;

use crate::Results;
use crate::description::KeysOf;
use crate::results::Outline;

/// The experiment that a folder takes up.
pub(crate) struct Tenant<'a> {
    pub(crate) outline: &'a Outline,
    /// The files that it reads.
    pub(crate) inputs: &'a [PathBuf],
    pub(crate) keys_of: KeysOf<'a>,
}

/// A run folder, locked for this process.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    manifest: Manifest,
    journal: Mutex<Journal>,
    _lock: File,
}

impl Folder {
    /// Opens or creates the folder of an experiment, and gives the runs that it has. A refusal changes nothing.
    ///
    /// `replay` plays runs afresh, to check those that an earlier release played on its own reading of the files.
    pub(crate) fn open<E: From<FolderError>>(
        path: &Path,
        tenant: &Tenant<'_>,
        options: &RunOptions<'_>,
        replay: impl FnOnce(Vec<u64>) -> Result<Finished, E>,
    ) -> Result<(Self, Finished, Tally), E> {
        if path.is_file() {
            return Err(FolderError::NotRunFolder(path.into()).into());
        }
        if !path.join(LOCK).exists() {
            // A folder that is refused is not even given a lock file.
            next_manifest(path, tenant, options)?;
        }
        fs::create_dir_all(path.join(STATE)).map_err(FolderError::io(path))?;
        let lock = lock::take(path, options)?;
        let mut manifest = next_manifest(path, tenant, options)?;
        if options.overwrite {
            Journal::open(path.join(JOURNAL), 0, Vec::new())?.sync()?;
            std::mem::take(&mut manifest.files).remove(path, |_| true)?;
        }
        let (mut sorter, length) = Sorter::read(path, &manifest, Some(options))?;
        let witnesses = sorter.witnesses();
        if !witnesses.is_empty() {
            let again = replay(witnesses.keys().copied().collect())?;
            if witnesses.iter().all(|(number, then)| again.get(number).is_some_and(|now| now.agrees_with(then))) {
                manifest.read_alike.extend(again.values().map(|record| record.origin.key));
                sorter = Sorter::read(path, &manifest, Some(options))?.0;
            }
        }
        sorter.judge_stale_runs(path, options)?;
        let (finished, stale) = sorter.choose();
        if options.discard_unused {
            sorter.discarded.append(&mut sorter.unused);
        }
        manifest.write(path)?;
        checkpoints::sort(path, &manifest, |origin| match sorter.number(origin) {
            _ if sorter.is_replayed(origin) => true,
            Some(number) => finished.get(&number).is_some_and(|done| done.origin == *origin),
            None => options.discard_unused,
        })?;
        manifest.files.remove(path, |_| false)?;
        let others = finished.values().filter(|record| record.origin.build.release != env!("CARGO_PKG_VERSION"));
        let [loaded, of_other_releases, unused, discarded] =
            [finished.len(), others.count(), sorter.unused.len(), sorter.discarded.len()].map(|count| count as u64);
        let tally = Tally { loaded, played: 0, unused, stale, of_other_releases, discarded };
        let journal = Mutex::new(Journal::open(path.join(JOURNAL), length, sorter.discarded)?);
        Ok((Self { path: path.into(), manifest, journal, _lock: lock }, finished, tally))
    }

    /// The numbers of the runs that the folder is to hold.
    pub(crate) fn share(&self) -> impl Iterator<Item = u64> {
        self.manifest.share()
    }

    /// Saves a finished run, and then drops its checkpoint.
    pub(crate) fn finish(&self, record: &Record) -> Result<(), FolderError> {
        self.journal().append(record)?;
        let checkpoint = checkpoints::path_of(&self.path, &record.origin);
        if checkpoint.exists() {
            self.journal().sync()?;
            fs::remove_file(&checkpoint).map_err(FolderError::io(&checkpoint))?;
        }
        Ok(())
    }

    /// Writes the results, given every run of the folder's share. One shard of several has none.
    pub(crate) fn close(mut self, finished: Finished) -> Result<Option<Results>, FolderError> {
        self.journal().sync()?;
        let Self { path, manifest, .. } = &mut self;
        if manifest.shard != Shard::WHOLE {
            return Ok(None);
        }
        let results = results(manifest.outline.clone(), finished);
        let mut kept: HashSet<String> = manifest.files.checkpoints().cloned().collect();
        manifest.claim(path, manifest.result_names())?;
        for (name, text) in results.files() {
            manifest.claim(path, vec![name.clone()])?;
            owned::write(&path.join(&name), Ok(text))?;
            kept.insert(name);
        }
        manifest.files.remove(path, |name| !kept.contains(name))?;
        manifest.files.refresh(path, &manifest.outline)?;
        manifest.write(path).map(|()| Some(results))
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The experiment that was last run in a folder, if it can be read. Nothing is changed.
pub(crate) fn outline(path: &Path) -> Option<Outline> {
    Some(Manifest::read(path, &|_| None).ok()??.outline)
}

/// The results of an outline, given all its runs.
pub(crate) fn results(outline: Outline, finished: Finished) -> Results {
    Results::new(outline, finished.into_values().map(|record| (record.run, record.origin.build)))
}

/// The manifest that the folder has once it takes up an experiment, unless it cannot. This only reads.
fn next_manifest(path: &Path, tenant: &Tenant<'_>, options: &RunOptions<'_>) -> Result<Manifest, FolderError> {
    let (&Tenant { outline, inputs, keys_of }, shard) = (tenant, options.shard.unwrap_or(Shard::WHOLE));
    let fresh = || Manifest::new(outline.clone(), shard, None);
    let mut manifest = match Manifest::read(path, keys_of) {
        Ok(None) if path.join(JOURNAL).metadata().is_ok_and(|log| log.len() > 0) => {
            return Err(FolderError::InTheWay(path.join(JOURNAL)));
        }
        Ok(None) => fresh(),
        Ok(Some(earlier)) if options.overwrite => fresh().with_files(earlier.files),
        Ok(Some(earlier)) => {
            if let Some(difference) = earlier.outline.other_game(outline) {
                return Err(FolderError::OtherExperiment(path.into(), difference));
            }
            if earlier.shard != shard {
                let holds = format!("{} holds shard {}, not {shard}", path.display(), earlier.shard);
                return Err(FolderError::Shards(holds + ": give each shard a folder of its own"));
            }
            Manifest::new(outline.clone(), shard, Some(earlier))
        }
        // The lock file shows that the unreadable manifest is ours.
        Err(FolderError::Damaged(..)) if options.overwrite && path.join(LOCK).exists() => {
            fresh().with_files(Owned(fresh().result_names().into_iter().collect()))
        }
        Err(error) => return Err(error),
    };
    manifest.keeps_stale = options.stale == Some(Stale::Keep);
    manifest.files.refresh(path, outline)?;
    let needed = manifest.result_names();
    manifest.files.spare_inputs(path, &needed, inputs)?;
    manifest.files.check_free(path, &needed)?;
    Ok(manifest)
}
