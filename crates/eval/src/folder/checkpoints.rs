//! The files of runs that are under way.

use std::fs;
use std::path::{Path, PathBuf};

use sidelong_algorithms::saved::{self, Format, SavedError};

use super::manifest::Manifest;
use super::owned::{self, checkpoint_name};
use super::record::Origin;
use super::{Folder, earlier};
use crate::FolderError;
use crate::game::{AnyGame, Checkpoint};

const FORMAT: Format = Format::new(*b"SDLGGAME", 3);

const REMEDY: &str = "Delete it, and that one run starts again";

impl Folder {
    /// Moves a game on to its checkpoint, if it has one that the same code left, recording the same things.
    pub(crate) fn restore(&self, origin: &Origin, game: &mut dyn AnyGame) -> Result<(), FolderError> {
        let path = path_of(&self.path, origin);
        let restore = |(then, checkpoint, _): (Origin, Checkpoint, _)| {
            if (then.key, then.repeat) != (origin.key, origin.repeat) {
                return Err(SavedError::Malformed("it is the checkpoint of another run".into()));
            }
            let fits = then.recording == origin.recording && then.build.staleness(&origin.build).is_none();
            if fits { game.restore(checkpoint) } else { Ok(()) }
        };
        let restored = if path.exists() { read(&path, &self.manifest).and_then(restore) } else { Ok(()) };
        restored.map_err(FolderError::unreadable(&path, REMEDY))
    }

    pub(crate) fn checkpoint(&self, origin: &Origin, game: &dyn AnyGame) -> Result<(), FolderError> {
        write(&self.path, origin, game.checkpoint())
    }
}

pub(super) fn path_of(folder: &Path, origin: &Origin) -> PathBuf {
    folder.join(checkpoint_name(origin.key, origin.repeat))
}

fn write(folder: &Path, origin: &Origin, checkpoint: Result<Checkpoint, SavedError>) -> Result<(), FolderError> {
    owned::write(&path_of(folder, origin), checkpoint.and_then(|it| FORMAT.seal(&(origin, &it, &it.account.ledger))))
}

/// A checkpoint of any version, and which that is.
fn read(path: &Path, manifest: &Manifest) -> Result<(Origin, Checkpoint, u32), SavedError> {
    let bytes = saved::read(path)?;
    let version = FORMAT.version_of(&bytes)?;
    let (mut origin, mut checkpoint, ledger): (_, Checkpoint, _) = match (version, &manifest.numbering) {
        (1, Some(numbering)) => earlier::checkpoint(&bytes, numbering).map(|(origin, saved)| (origin, saved, None))?,
        (2, _) => FORMAT.at_version(2).open(&bytes).map(|(origin, saved)| (origin, saved, None))?,
        _ => FORMAT.open(&bytes)?,
    };
    checkpoint.account.ledger = ledger;
    manifest.vouch_for(&mut origin);
    Ok((origin, checkpoint, version))
}

/// Brings a folder's checkpoints of version 1 up to date, and removes every one that is `unwanted`.
pub(super) fn sort(folder: &Path, manifest: &Manifest, unwanted: impl Fn(&Origin) -> bool) -> Result<(), FolderError> {
    for path in manifest.files.checkpoints().map(|name| folder.join(name)) {
        let (origin, checkpoint, version) = read(&path, manifest).map_err(FolderError::unreadable(&path, REMEDY))?;
        if version == 1 && !unwanted(&origin) {
            write(folder, &origin, Ok(checkpoint))?;
        }
        if version == 1 || unwanted(&origin) {
            fs::remove_file(&path).map_err(FolderError::io(&path))?;
        }
    }
    Ok(())
}
