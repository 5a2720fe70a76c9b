//! The files of runs that are under way.

use std::fs;
use std::path::{Path, PathBuf};

use sidelong_algorithms::saved::{self, Format, SavedError};

use super::manifest::Manifest;
use super::owned::{checkpoint_name, write};
use super::record::Origin;
use super::{Folder, version_1, version_2};
use crate::FolderError;
use crate::game::{AnyGame, Checkpoint};

const FORMAT: Format = Format::new(*b"SDLGGAME", 3);

const REMEDY: &str = "Delete it, and that one run starts again";

impl Folder {
    /// Moves a game on to its checkpoint, if it has one that the same code left, recording the same things.
    pub(crate) fn restore(&self, origin: &Origin, game: &mut dyn AnyGame) -> Result<(), FolderError> {
        let path = self.checkpoint_path(origin);
        if !path.exists() {
            return Ok(());
        }
        let restore = |(then, checkpoint): (Origin, Checkpoint)| {
            if (then.key, then.repeat) != (origin.key, origin.repeat) {
                return Err(SavedError::Malformed("it is the checkpoint of another run".into()));
            }
            let fits = then.recording == origin.recording && then.build.staleness(&origin.build).is_none();
            if fits { game.restore(checkpoint) } else { Ok(()) }
        };
        let opened = saved::read(&path).and_then(|bytes| open(&bytes));
        opened.and_then(restore).map_err(FolderError::unreadable(&path, REMEDY))
    }

    pub(crate) fn checkpoint(&self, origin: &Origin, game: &dyn AnyGame) -> Result<(), FolderError> {
        let sealed = game.checkpoint().and_then(|checkpoint| seal(origin, &checkpoint));
        write(&self.checkpoint_path(origin), sealed)
    }

    pub(super) fn checkpoint_path(&self, origin: &Origin) -> PathBuf {
        self.path.join(checkpoint_name(origin.key, origin.repeat))
    }
}

fn seal(origin: &Origin, checkpoint: &Checkpoint) -> Result<Vec<u8>, SavedError> {
    FORMAT.seal(&(origin, checkpoint, &checkpoint.account.ledger))
}

fn open(bytes: &[u8]) -> Result<(Origin, Checkpoint), SavedError> {
    if FORMAT.version_of(bytes)? == 2 {
        return version_2::CHECKPOINT.open(bytes);
    }
    let (origin, mut checkpoint, ledger): (_, Checkpoint, _) = FORMAT.open(bytes)?;
    checkpoint.account.ledger = ledger;
    Ok((origin, checkpoint))
}

/// Brings a folder's checkpoints of version 1 up to date, and removes every one that is `unwanted`.
pub(super) fn sort(folder: &Path, manifest: &Manifest, unwanted: impl Fn(&Origin) -> bool) -> Result<(), FolderError> {
    for path in manifest.files.checkpoints().map(|name| folder.join(name)) {
        let open = |bytes: Vec<u8>| match (open(&bytes), &manifest.numbering) {
            (Err(SavedError::Version { found: 1, .. }), Some(numbering)) => {
                version_1::checkpoint(&bytes, numbering).map(|saved| (saved, true))
            }
            (opened, _) => opened.map(|saved| (saved, false)),
        };
        let (saved, is_old) = saved::read(&path).and_then(open).map_err(FolderError::unreadable(&path, REMEDY))?;
        if is_old && !unwanted(&saved.0) {
            write(&folder.join(checkpoint_name(saved.0.key, saved.0.repeat)), seal(&saved.0, &saved.1))?;
        }
        if is_old || unwanted(&saved.0) {
            fs::remove_file(&path).map_err(FolderError::io(&path))?;
        }
    }
    Ok(())
}
