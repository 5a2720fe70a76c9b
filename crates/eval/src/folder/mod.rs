//! The run folder: results at the top and, in `state/`, what it takes to continue, to grow or to merge.
//!
//! `manifest.bin` holds the experiment that was last run, `runs.log` every finished run, and `checkpoint-….bin` a run
//! that is under way. A run is known by its series' key and its repeat, so it serves any experiment that asks for it.

mod checkpoints;
mod error;
mod journal;
mod manifest;
mod merge;
mod record;
mod shard;
mod sorter;
mod version_1;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::FolderError;
use journal::Journal;
use manifest::{MANIFEST, Manifest};
pub use merge::merge;
pub use record::Stale;
pub(crate) use record::{Finished, Origin, Record};
pub use shard::{Shard, ShardError};
use sidelong_algorithms::saved::{self, SavedError};
use sorter::{Sorter, without_places};

use crate::Results;
use crate::description::KeysOf;
use crate::results::Outline;

const STATE: &str = "state";
const JOURNAL: &str = "state/runs.log";

/// Which runs a folder is to hold, and which of those that it has are to go.
#[derive(Debug, Clone)]
pub(crate) struct Policy {
    pub(crate) shard: Shard,
    /// Every run goes.
    pub(crate) overwrite: bool,
    /// The runs of the learners with these labels go.
    pub(crate) replay: Vec<String>,
    /// The runs that the experiment does not use go.
    pub(crate) discard_unused: bool,
    pub(crate) stale: Stale,
}

impl Default for Policy {
    fn default() -> Self {
        Self { shard: Shard::WHOLE, overwrite: false, replay: Vec::new(), discard_unused: false, stale: Stale::Refuse }
    }
}

/// What a folder held when it was opened.
pub(crate) struct Held {
    pub(crate) finished: Finished,
    /// How many of the finished runs are stale.
    pub(crate) stale: u64,
    /// How many other runs it keeps, and how many it has just discarded.
    pub(crate) unused: u64,
    pub(crate) discarded: u64,
    /// Why it is not locked, if it is not.
    pub(crate) warning: Option<String>,
}

/// A run folder, locked for this process.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    manifest: Manifest,
    journal: Mutex<Journal>,
}

impl Folder {
    /// Opens or creates the folder of an experiment that reads the files `inputs`. A refusal changes nothing.
    pub(crate) fn open(
        path: &Path,
        outline: &Outline,
        policy: &Policy,
        (inputs, keys_of): (&[PathBuf], KeysOf<'_>),
    ) -> Result<(Self, Held), FolderError> {
        let other = |difference| FolderError::OtherExperiment { folder: path.into(), difference };
        if path.is_file() {
            return Err(FolderError::NotRunFolder(path.into()));
        }
        let fresh = Manifest::new(outline.clone(), policy.shard, None);
        let results = if path.exists() { files_where(path, |name| fresh.owns(name))? } else { Vec::new() };
        spare_inputs(path, &results, inputs)?;
        if let Some(stranger) = results.first().filter(|_| !policy.overwrite && !path.join(MANIFEST).exists()) {
            return Err(other(format!("it has {}, and no record of what made that", stranger.display())));
        }
        fs::create_dir_all(path.join(STATE)).map_err(FolderError::io(path))?;
        let mut journal = Journal::lock(path, path.join(JOURNAL))?;
        let earlier = match Manifest::read(path, keys_of) {
            Err(_) if policy.overwrite => None,
            read => read?,
        };
        let own = files_where(path, |name| earlier.as_ref().is_some_and(|earlier| earlier.owns(name)))?;
        spare_inputs(path, &own, inputs)?;
        let mut manifest = match earlier {
            Some(earlier) if !policy.overwrite => {
                if let Some(difference) = earlier.outline.other_game(outline) {
                    return Err(other(difference));
                }
                if earlier.shard != policy.shard {
                    let (found, wanted) = (earlier.shard, policy.shard);
                    return Err(FolderError::OtherShard { folder: path.into(), found, wanted });
                }
                if let Some(stranger) = results.into_iter().find(|file| !own.contains(file)) {
                    return Err(FolderError::InTheWay(stranger));
                }
                Manifest::new(fresh.outline, policy.shard, Some(earlier))
            }
            None if !policy.overwrite && !journal.is_empty()? => {
                return Err(other("it has saved runs, and no record of what made them".into()));
            }
            earlier => {
                journal.clear()?;
                remove_where(&path.join(STATE), checkpoints::is_checkpoint)?;
                remove_where(path, |name| fresh.owns(name) || earlier.iter().any(|earlier| earlier.owns(name)))?;
                fresh
            }
        };
        manifest.keeps_stale = policy.stale == Stale::Keep;
        let folder = Self { path: path.into(), manifest, journal: Mutex::new(journal) };
        let held = folder.take_stock(policy)?;
        Ok((folder, held))
    }

    /// Reads the log, and then puts the folder in order for its manifest.
    fn take_stock(&self, policy: &Policy) -> Result<Held, FolderError> {
        let Self { path, manifest, .. } = self;
        let mut sorter = Sorter::new(manifest, &policy.replay);
        self.journal().recover(manifest.numbering.as_ref(), &mut sorter)?;
        let mut stale = std::mem::take(&mut sorter.stale);
        match (policy.stale, stale.first_key_value()) {
            (Stale::Refuse, Some((&number, (record, _)))) => {
                let series = manifest.outline.locate(number).0;
                let (folder, runs, learner) = (path.clone(), stale.len(), series.label.clone());
                let difference = record.origin.build.staleness(&series.build).unwrap_or_default();
                return Err(FolderError::Stale { folder, runs, learner, difference });
            }
            (Stale::Replay, _) => sorter.unused.extend(std::mem::take(&mut stale).into_values().map(|kept| kept.1)),
            _ => {}
        }
        let stale_count = stale.len() as u64;
        sorter.current.append(&mut stale);
        if policy.discard_unused {
            sorter.discarded.append(&mut sorter.unused);
        }
        manifest.write(path)?;
        self.sort_checkpoints(|origin| match sorter.number(origin) {
            _ if sorter.is_replayed(origin) => true,
            Some(number) => sorter.current.get(&number).is_some_and(|(done, _)| done.origin == *origin),
            None => policy.discard_unused,
        })?;
        let (unused, discarded) = (sorter.unused.len() as u64, sorter.discarded.len() as u64);
        self.journal().discard(path, sorter.discarded)?;
        for folder in [path, &path.join(STATE)] {
            remove_where(folder, is_partial)?;
        }
        let warning = self.journal().warning.clone();
        Ok(Held { finished: without_places(sorter.current).collect(), stale: stale_count, unused, discarded, warning })
    }

    /// The numbers of the runs that the folder is to hold.
    pub(crate) fn share(&self) -> impl Iterator<Item = u64> {
        self.manifest.share()
    }

    /// Saves a finished run, and then drops its checkpoint.
    pub(crate) fn finish(&self, record: &Record) -> Result<(), FolderError> {
        self.journal().append(record)?;
        let checkpoint = self.checkpoint_path(&record.origin);
        if checkpoint.exists() {
            self.journal().sync()?;
            fs::remove_file(&checkpoint).map_err(FolderError::io(&checkpoint))?;
        }
        Ok(())
    }

    /// Writes the results, given every run of the folder's share. One shard of several has none.
    pub(crate) fn close(self, finished: Finished) -> Result<Option<Results>, FolderError> {
        self.journal().sync()?;
        if self.manifest.shard != Shard::WHOLE {
            return Ok(None);
        }
        let (results, mut written) = (results(self.manifest.outline.clone(), finished), HashSet::new());
        for (name, text) in results.files() {
            write(&self.path.join(&name), Ok(text.into_bytes()))?;
            written.insert(name);
        }
        remove_where(&self.path, |name| self.manifest.owns(name) && !written.contains(name))?;
        Ok(Some(results))
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The results of an outline, given all its runs.
pub(crate) fn results(outline: Outline, finished: Finished) -> Results {
    Results::new(outline, finished.into_values().map(|record| (record.run, record.origin.build)))
}

/// Refuses to go on if an input is one of these results or of the folder's state, under any name.
fn spare_inputs(folder: &Path, results: &[PathBuf], inputs: &[PathBuf]) -> Result<(), FolderError> {
    let is_state = |name: &str| checkpoints::is_checkpoint(name) || ["manifest.bin", "runs.log"].contains(&name);
    let state = files_where(&folder.join(STATE), |name| is_state(name) || is_partial(name)).unwrap_or_default();
    let partial = files_where(folder, is_partial).unwrap_or_default();
    let ours: HashSet<PathBuf> =
        results.iter().chain(&state).chain(&partial).filter_map(|file| file.canonicalize().ok()).collect();
    match inputs.iter().find(|input| input.canonicalize().is_ok_and(|input| ours.contains(&input))) {
        Some(input) => Err(FolderError::WouldReplaceInput { folder: folder.into(), input: input.clone() }),
        None => Ok(()),
    }
}

/// Whether a kill left this file, in the middle of replacing another.
fn is_partial(name: &str) -> bool {
    name.starts_with(".partial-")
}

fn write(path: &Path, bytes: Result<Vec<u8>, SavedError>) -> Result<(), FolderError> {
    bytes.and_then(|bytes| saved::replace(path, &bytes)).map_err(FolderError::unwritable(path))
}

fn files_where(folder: &Path, has_name: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>, FolderError> {
    let entries: Vec<_> = fs::read_dir(folder).and_then(Iterator::collect).map_err(FolderError::io(folder))?;
    let is_named = |entry: &&fs::DirEntry| entry.file_name().to_str().is_some_and(&has_name);
    Ok(entries.iter().filter(is_named).map(fs::DirEntry::path).collect())
}

fn remove_where(folder: &Path, unwanted: impl Fn(&str) -> bool) -> Result<(), FolderError> {
    files_where(folder, unwanted)?.iter().try_for_each(|path| fs::remove_file(path).map_err(FolderError::io(path)))
}
