//! The run folder: results at the top and, in `state/`, what it takes to continue or to merge.
//!
//! `manifest.bin` says whose runs these are, `runs.log` holds the finished ones, and `checkpoint-N.bin` holds run N
//! while it is under way. Every file but the log is replaced atomically.

mod error;
mod journal;
mod merge;
mod shard;
mod version_1;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::FolderError;
use journal::Journal;
pub use merge::merge;
use serde::{Deserialize, Serialize};
pub use shard::{Shard, ShardError};
use sidelong_algorithms::saved::{self, Format, SavedError};

use crate::game::{AnyGame, Checkpoint};
use crate::report::{self, Page};
use crate::results::Outline;
use crate::{Results, Run};

const MANIFEST_FORMAT: Format = Format::new(*b"SDLGPLAN", 1);
const CHECKPOINT_FORMAT: Format = Format::new(*b"SDLGGAME", 2);

const STATE: &str = "state";
const MANIFEST: &str = "state/manifest.bin";
const JOURNAL: &str = "state/runs.log";
const RESULTS: [&str; 4] = ["summary.csv", "runs.csv", "curves.csv", "report.html"];

/// Finished runs, by their numbers.
pub(crate) type Finished = BTreeMap<u64, Run>;

#[derive(Debug, Serialize, Deserialize)]
struct Manifest {
    outline: Outline,
    shard: Shard,
}

impl Manifest {
    fn read(folder: &Path) -> Result<Option<Self>, FolderError> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let manifest = saved::read(&path).and_then(|bytes| match MANIFEST_FORMAT.open::<Self>(&bytes)? {
            manifest if manifest.outline.is_sound() => Ok(Some(manifest)),
            _ => Err(SavedError::Malformed("its list of runs does not hold together".into())),
        });
        manifest.map_err(FolderError::unreadable(&path, "Restore it from a copy, or start again in another folder"))
    }

    fn holds(&self, number: u64, run: &Run) -> bool {
        number < self.outline.run_count()
            && self.shard.holds(number)
            && run.is_for(self.outline.locate(number).0.horizon)
    }
}

/// A run folder, locked for this process.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    manifest: Manifest,
    journal: Mutex<Journal>,
}

impl Folder {
    /// Opens or creates the folder of one shard of an experiment, and returns the runs that it holds.
    pub(crate) fn open(
        path: &Path,
        outline: &Outline,
        shard: Shard,
        overwrite: bool,
    ) -> Result<(Self, Finished), FolderError> {
        let other = |difference| FolderError::OtherExperiment { folder: path.into(), difference };
        if path.is_file() {
            return Err(FolderError::NotRunFolder(path.into()));
        }
        if path.exists()
            && !overwrite
            && !path.join(MANIFEST).exists()
            && let Some(stranger) = files_where(path, is_result)?.first()
        {
            return Err(other(format!("it has {}, and no record of what made that", stranger.display())));
        }
        fs::create_dir_all(path.join(STATE)).map_err(FolderError::io(path))?;
        let mut journal = Journal::lock(path, path.join(JOURNAL))?;
        let manifest = match if overwrite { None } else { Manifest::read(path)? } {
            Some(manifest) => manifest,
            None if !overwrite && !journal.is_empty()? => {
                return Err(other("it has saved runs, and no record of what made them".into()));
            }
            None => {
                // The manifest goes last, so that no old run is ever found under a new one.
                journal.clear()?;
                remove_where(&path.join(STATE), |name| name.starts_with("checkpoint-"))?;
                remove_where(path, is_result)?;
                let manifest = Manifest { outline: outline.clone(), shard };
                write(&path.join(MANIFEST), MANIFEST_FORMAT.seal(&manifest))?;
                manifest
            }
        };
        if let Some(difference) = manifest.outline.difference(outline) {
            return Err(other(difference));
        }
        if manifest.shard != shard {
            return Err(FolderError::OtherShard { folder: path.into(), found: manifest.shard, wanted: shard });
        }
        let finished = journal.recover(|number, run| manifest.holds(number, run))?;
        for folder in [path, &path.join(STATE)] {
            remove_where(folder, |name| name.starts_with(".partial-"))?;
        }
        Ok((Self { path: path.into(), manifest, journal: Mutex::new(journal) }, finished))
    }

    /// Moves a game on to its checkpoint, if it has one.
    pub(crate) fn restore(&self, number: u64, game: &mut dyn AnyGame) -> Result<(), FolderError> {
        let path = self.checkpoint_path(number);
        if !path.exists() {
            return Ok(());
        }
        let open = |bytes: &[u8]| match CHECKPOINT_FORMAT.open::<(_, Checkpoint)>(bytes) {
            Err(SavedError::Version { found: 1, .. }) => version_1::checkpoint(bytes),
            opened => opened,
        };
        let restored = saved::read(&path).and_then(|bytes| match open(&bytes)? {
            (owner, checkpoint) if self.owner(number) == owner => game.restore(checkpoint),
            _ => Err(SavedError::Malformed("it is the checkpoint of another run".into())),
        });
        restored.map_err(FolderError::unreadable(&path, "Delete it, and that one run starts again"))
    }

    pub(crate) fn checkpoint(&self, number: u64, game: &dyn AnyGame) -> Result<(), FolderError> {
        let sealed = game.checkpoint().and_then(|checkpoint| CHECKPOINT_FORMAT.seal(&(self.owner(number), checkpoint)));
        write(&self.checkpoint_path(number), sealed)
    }

    /// Saves a finished run, and then drops its checkpoint.
    pub(crate) fn finish(&self, number: u64, run: &Run) -> Result<(), FolderError> {
        self.journal().append(number, run)?;
        let checkpoint = self.checkpoint_path(number);
        if checkpoint.exists() {
            self.journal().sync()?;
            fs::remove_file(&checkpoint).map_err(FolderError::io(&checkpoint))?;
        }
        Ok(())
    }

    /// Writes the results, given every run of the folder's shard. One shard of several has none.
    pub(crate) fn close(self, finished: Finished) -> Result<Option<Results>, FolderError> {
        self.journal().sync()?;
        remove_where(&self.path.join(STATE), |name| name.starts_with("checkpoint-"))?;
        if self.manifest.shard != Shard::WHOLE {
            return Ok(None);
        }
        let results = Results::new(self.manifest.outline, finished.into_values());
        for (name, bytes) in results.tables() {
            write(&self.path.join(name), bytes.map_err(|error| SavedError::Malformed(error.to_string())))?;
        }
        for (name, text) in report::experiment::page(&results).files() {
            write(&self.path.join(name), Ok(text.into_bytes()))?;
        }
        Ok(Some(results))
    }

    /// What ties a checkpoint to its run: the run's number, its seed and a checksum of the experiment.
    fn owner(&self, number: u64) -> (u64, u64, u32) {
        let outline = &self.manifest.outline;
        (number, outline.points[outline.locate(number).0.point].seed, crc32fast::hash(outline.text.as_bytes()))
    }

    fn checkpoint_path(&self, number: u64) -> PathBuf {
        self.path.join(STATE).join(format!("checkpoint-{number}.bin"))
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write(path: &Path, bytes: Result<Vec<u8>, SavedError>) -> Result<(), FolderError> {
    bytes.and_then(|bytes| saved::replace(path, &bytes)).map_err(FolderError::unwritable(path))
}

fn is_result(name: &str) -> bool {
    RESULTS.contains(&name) || Page::is_plot_file(name)
}

fn files_where(folder: &Path, has_name: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>, FolderError> {
    let entries: Vec<_> = fs::read_dir(folder).and_then(Iterator::collect).map_err(FolderError::io(folder))?;
    let is_named = |entry: &&fs::DirEntry| entry.file_name().to_str().is_some_and(&has_name);
    Ok(entries.iter().filter(is_named).map(fs::DirEntry::path).collect())
}

fn remove_where(folder: &Path, unwanted: impl Fn(&str) -> bool) -> Result<(), FolderError> {
    files_where(folder, unwanted)?.iter().try_for_each(|path| fs::remove_file(path).map_err(FolderError::io(path)))
}
