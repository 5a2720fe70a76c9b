//! Reads and replaces whole files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::{MAX_BYTES, SavedError};

/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

/// Reads a file of at most [`MAX_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>, SavedError> {
    let failed = |cause| SavedError::Io { path: path.into(), cause };
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > MAX_BYTES as u64 {
        return Err(SavedError::TooLarge);
    }
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Writes `bytes` to a new file beside `path`, flushes it to disk, renames it over `path`, and flushes the folder.
///
/// Whatever interrupts it, `path` holds either the old bytes or the new. A kill may leave a file named `.partial-…`.
/// The file keeps its permissions, and its owner and group where this process may give them. If `path` is a symbolic
/// link, the file that it leads to is replaced.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), SavedError> {
    replace_through(path, bytes, ".partial-")
}

/// [`replace`], where the new file's name starts with `prefix`, so that the caller can know what a kill left.
pub fn replace_through(path: &Path, bytes: &[u8], prefix: &str) -> Result<(), SavedError> {
    let write = || {
        let target = past_links(path)?;
        let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().prefix(prefix).make_in(folder, |path| File::create_new(path))?;
        // Before the bytes, so that a private file's are never open to others.
        if let Ok(old) = fs::metadata(&target) {
            keep_access(file.as_file(), &old)?;
        }
        file.as_file_mut().write_all(bytes)?;
        sync(file.as_file())?;
        file.persist(&target)?;
        // Windows cannot open a folder as a file, and nor can someone who may write there but not list it.
        File::open(folder).map_or(Ok(()), |folder| sync(&folder))
    };
    write().map_err(|cause| SavedError::Io { path: path.into(), cause })
}

/// Gives a new file the permissions, owner and group of the one that it replaces.
fn keep_access(file: &File, old: &fs::Metadata) -> io::Result<()> {
    if old.permissions() != file.metadata()?.permissions() {
        file.set_permissions(old.permissions())?;
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but anyone may give it a group of their own.
        _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    }
    Ok(())
}

/// Whether a file system's answer means that it has no such operation, such as a lock or a flush.
pub fn is_unsupported(error: &io::Error) -> bool {
    // 524 is Linux's inner ENOTSUPP, which Lustre and NFS let out. On macOS, ENOTSUP has no `ErrorKind`.
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(524 | libc::ENOTSUP | libc::ENOLCK)) {
        return true;
    }
    error.kind() == ErrorKind::Unsupported
}

/// Flushes a file to disk. A file system that has no way to, such as some network shares, is no error.
pub fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_all())
}

fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    match synced {
        Err(error) if is_unsupported(&error) || error.kind() == ErrorKind::InvalidInput => Ok(()),
        other => other,
    }
}

/// Where a chain of links ends, whether or not there is a file there yet.
fn past_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_sync_that_is_not_supported_is_let_pass() {
        // EINVAL, ENOSYS, ENOTSUP and ENOTSUPP, then EIO and ENOSPC.
        let passes =
            [22, 38, 95, 524, 5, 28].map(|code| unless_unsupported(Err(io::Error::from_raw_os_error(code))).is_ok());
        assert_eq!(passes, [true, true, true, true, false, false]);
    }
}
