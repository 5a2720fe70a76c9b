//! The run folder: results at the top and, in `state/`, what it takes to continue, to grow or to merge.
//!
//! `manifest.bin` holds the experiment that was last run and the names of our files, `runs.log` every finished run, and
//! `checkpoint-….bin` a run that is under way. A run is known by its series' key and its repeat, so it serves any
//! experiment that asks for it.

mod checkpoints;
mod error;
mod journal;
mod lock;
mod manifest;
mod merge;
mod owned;
mod policy;
mod record;
mod shard;
mod sorter;
mod version_1;
mod version_2;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::FolderError;
use journal::Journal;
use lock::{LOCK, Lock};
use manifest::Manifest;
pub use merge::merge;
use owned::{JOURNAL, Owned, STATE};
pub(crate) use policy::Policy;
pub use policy::Stale;
pub(crate) use record::{Finished, Origin, Record};
pub use shard::{Shard, ShardError};
use sorter::Sorter;

use crate::Results;
use crate::description::KeysOf;
use crate::number::counted;
use crate::results::Outline;

/// What a folder held when it was opened.
pub(crate) struct Held {
    pub(crate) finished: Finished,
    /// How many of the finished runs are stale.
    pub(crate) stale: u64,
    /// How many other runs it keeps, and how many it has just discarded.
    pub(crate) unused: u64,
    pub(crate) discarded: u64,
}

/// A run folder, locked for this process.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    manifest: Manifest,
    journal: Mutex<Journal>,
    _lock: Lock,
}

impl Folder {
    /// Opens or creates the folder of an experiment that reads the files `inputs`. A refusal changes nothing.
    pub(crate) fn open(
        path: &Path,
        outline: &Outline,
        policy: &Policy,
        (inputs, keys_of): (&[PathBuf], KeysOf<'_>),
        warn: &dyn Fn(&str),
    ) -> Result<(Self, Held), FolderError> {
        if path.is_file() {
            return Err(FolderError::NotRunFolder(path.into()));
        }
        if !path.join(LOCK).exists() {
            // A folder that is refused is not even given a lock file.
            next_manifest(path, outline, policy, (inputs, keys_of))?;
        }
        fs::create_dir_all(path.join(STATE)).map_err(FolderError::io(path))?;
        let lock = Lock::take(path, warn)?;
        let mut manifest = next_manifest(path, outline, policy, (inputs, keys_of))?;
        if policy.overwrite {
            Journal::open(path.join(JOURNAL), 0, Vec::new())?.sync()?;
            std::mem::take(&mut manifest.files).remove(path, |_| true)?;
        }
        let mut sorter = Sorter::new(&manifest, Some(policy));
        let length = journal::read(&path.join(JOURNAL), manifest.numbering.as_ref(), &mut sorter)?;
        judge_stale_runs(path, &sorter, policy, warn)?;
        let (finished, stale) = sorter.choose();
        if policy.discard_unused {
            sorter.discarded.append(&mut sorter.unused);
        }
        manifest.write(path)?;
        checkpoints::sort(path, &manifest, |origin| match sorter.number(origin) {
            _ if sorter.is_replayed(origin) => true,
            Some(number) => finished.get(&number).is_some_and(|done| done.origin == *origin),
            None => policy.discard_unused,
        })?;
        manifest.files.remove(path, |_| false)?;
        let held =
            Held { finished, stale, unused: sorter.unused.len() as u64, discarded: sorter.discarded.len() as u64 };
        let journal = Mutex::new(Journal::open(path.join(JOURNAL), length, sorter.discarded)?);
        Ok((Self { path: path.into(), manifest, journal, _lock: lock }, held))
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

/// The manifest that the folder has once it takes up `outline`, unless it cannot. This only reads.
fn next_manifest(
    path: &Path,
    outline: &Outline,
    policy: &Policy,
    (inputs, keys_of): (&[PathBuf], KeysOf<'_>),
) -> Result<Manifest, FolderError> {
    let fresh = || Manifest::new(outline.clone(), policy.shard, None);
    let mut manifest = match Manifest::read(path, keys_of) {
        Ok(None) if path.join(JOURNAL).metadata().is_ok_and(|log| log.len() > 0) => {
            return Err(FolderError::InTheWay(path.join(JOURNAL)));
        }
        Ok(None) => fresh(),
        Ok(Some(earlier)) if policy.overwrite => fresh().with_files(earlier.files),
        Ok(Some(earlier)) => {
            if let Some(difference) = earlier.outline.other_game(outline) {
                return Err(FolderError::OtherExperiment { folder: path.into(), difference });
            }
            if earlier.shard != policy.shard {
                let (found, wanted) = (earlier.shard, policy.shard);
                return Err(FolderError::OtherShard { folder: path.into(), found, wanted });
            }
            Manifest::new(outline.clone(), policy.shard, Some(earlier))
        }
        // The lock file shows that the unreadable manifest is ours.
        Err(FolderError::Damaged { .. }) if policy.overwrite && path.join(LOCK).exists() => {
            fresh().with_files(Owned::assumed(fresh().result_names()))
        }
        Err(error) => return Err(error),
    };
    manifest.keeps_stale = policy.stale == Some(Stale::Keep);
    manifest.files.refresh(path, outline)?;
    let needed = manifest.result_names();
    manifest.files.spare_inputs(path, &needed, inputs)?;
    manifest.files.check_free(path, &needed)?;
    Ok(manifest)
}

/// Refuses the stale runs that the user must decide about, and says which are played again unasked.
fn judge_stale_runs(path: &Path, sorter: &Sorter<'_>, policy: &Policy, warn: &dyn Fn(&str)) -> Result<(), FolderError> {
    let refused: Vec<_> = match policy.stale {
        None => sorter.unplayed(&sorter.stale).collect(),
        Some(Stale::Refuse) => sorter.unplayed(&sorter.stale).chain(sorter.unplayed(&sorter.revised)).collect(),
        Some(Stale::Replay | Stale::Keep) => return Ok(()),
    };
    if let Some((series, record)) = refused.first() {
        let (folder, runs, learner) = (path.into(), refused.len(), series.label.clone());
        let difference = record.origin.build.staleness(&series.build).unwrap_or_default();
        return Err(FolderError::Stale { folder, runs, learner, difference });
    }
    let mut revised = BTreeMap::<&str, u64>::new();
    sorter.unplayed(&sorter.revised).for_each(|(series, _)| *revised.entry(&series.kind).or_default() += 1);
    let old = match policy.discard_unused {
        true => "are discarded",
        false => "stay in the folder, for --stale keep (in Python, stale=\"keep\")",
    };
    for (kind, count) in revised {
        let (runs, folder) = (counted(count, "stale run"), path.display());
        warn(&format!("`{kind}` has a new rule, so its runs are played again: {runs} in {folder}. The old ones {old}"));
    }
    Ok(())
}
