//! Keeps a second process out of a run folder.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use sidelong_algorithms::saved;

use super::{FolderError, RunOptions};

/// It is never read, written, replaced or removed. So every process locks the same file, and a lock that is mandatory,
/// as on Windows and SMB shares, stands in nobody's way.
pub(super) const LOCK: &str = "state/sidelong.lock";

/// Takes the lock, which the system releases however the process ends. Some shared file systems cannot lock or flush a
/// file, and there the run goes on, with a warning.
pub(super) fn take(folder: &Path, options: &RunOptions<'_>) -> Result<File, FolderError> {
    let (path, shown) = (folder.join(LOCK), folder.display());
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let file = opened.map_err(FolderError::io(&path))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(FolderError::InUse(folder.into())),
        Err(TryLockError::Error(error)) if saved::is_unsupported(&error) => {
            options.warn(format!("{shown} cannot be locked: {error}. Never let two runs use it at once"));
        }
        Err(TryLockError::Error(error)) => {
            return Err(FolderError::Io(
                path,
                io::Error::new(error.kind(), format!("it could not be locked: {error}")),
            ));
        }
    }
    if let Err(error) = file.sync_all() {
        options.warn(format!("{shown} cannot be flushed to disk: {error}. A power cut may lose its latest runs"));
    }
    Ok(file)
}
