//! The log of finished runs, which is appended to, and is rewritten only when the user discards some.
//!
//! An entry is its length (`u32`), the length's complement, and a sealed record. A kill can cut the last entry short,
//! and that one is dropped. The complement keeps a damaged length from passing for such a cut.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sidelong_algorithms::saved::{self, Format, SavedError};

use super::record::Record;
use super::sorter::{Place, Sorter};
use super::version_1::{self, Numbering};
use crate::FolderError;

const FORMAT: Format = Format::new(*b"SDLGRUNS", 2);

/// The open log. It holds the lock on its folder, which the system releases however the process ends.
#[derive(Debug)]
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// Where the last whole entry ends.
    length: u64,
    /// Why there is no lock, if there is none.
    pub(super) warning: Option<String>,
}

impl Journal {
    /// Opens or creates the log in `folder`, for [`recover`](Self::recover) to follow.
    pub(super) fn lock(folder: &Path, path: PathBuf) -> Result<Self, FolderError> {
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = opened.map_err(FolderError::io(&path))?;
        let warning = lack_of_lock(file.try_lock(), folder, &path)?;
        Ok(Self { path, file, length: 0, warning })
    }

    /// Gives `sorter` every record, and drops an entry that was cut short.
    pub(super) fn recover(
        &mut self,
        numbering: Option<&Numbering>,
        sorter: &mut Sorter<'_>,
    ) -> Result<(), FolderError> {
        self.length = scan(&self.file, &self.path, numbering, sorter)?;
        self.file.set_len(self.length).map_err(FolderError::io(&self.path))
    }

    /// Replaces the log, at one stroke, with one that lacks these entries.
    pub(super) fn discard(&mut self, folder: &Path, mut places: Vec<Place>) -> Result<(), FolderError> {
        if places.is_empty() {
            return Ok(());
        }
        let mut bytes = fs::read(&self.path).map_err(FolderError::io(&self.path))?;
        places.sort_by_key(|place| place.start);
        places.push(self.length..self.length);
        let (mut length, mut from) = (0, 0);
        for place in places {
            bytes.copy_within(from..place.start as usize, length);
            (length, from) = (length + place.start as usize - from, place.end as usize);
        }
        saved::replace(&self.path, &bytes[..length]).map_err(FolderError::unwritable(&self.path))?;
        *self = Self { length: length as u64, ..Self::lock(folder, self.path.clone())? };
        Ok(())
    }

    pub(super) fn is_empty(&self) -> Result<bool, FolderError> {
        Ok(self.file.metadata().map_err(FolderError::io(&self.path))?.len() == 0)
    }

    pub(super) fn clear(&mut self) -> Result<(), FolderError> {
        self.length = 0;
        self.file.set_len(0).and_then(|()| saved::sync(&self.file)).map_err(FolderError::io(&self.path))
    }

    pub(super) fn append(&mut self, record: &Record) -> Result<(), FolderError> {
        let sealed = FORMAT.seal(record).map_err(FolderError::unwritable(&self.path))?;
        let length = sealed.len() as u32;
        let entry = [&length.to_le_bytes()[..], &(!length).to_le_bytes(), &sealed].concat();
        let written = self.file.seek(SeekFrom::Start(self.length)).and_then(|_| self.file.write_all(&entry));
        match written {
            Ok(()) => self.length += entry.len() as u64,
            // Another thread's entry may yet fit, and must not be followed by the end of this one.
            Err(_) => self.file.set_len(self.length).map_err(FolderError::io(&self.path))?,
        }
        written.map_err(FolderError::io(&self.path))
    }

    /// Waits until every record is on the disk.
    pub(super) fn sync(&self) -> Result<(), FolderError> {
        saved::sync(&self.file).map_err(FolderError::io(&self.path))
    }
}

/// Sorts the outcome of asking for the lock. Some cluster file systems have no locks, and there the run goes on
/// without one, with this warning.
fn lack_of_lock(asked: Result<(), TryLockError>, folder: &Path, path: &Path) -> Result<Option<String>, FolderError> {
    /// What Linux answers for an NFS share that has no lock manager.
    const ENOLCK: i32 = 37;
    let has_no_locks = |error: &io::Error| {
        error.kind() == io::ErrorKind::Unsupported || cfg!(target_os = "linux") && error.raw_os_error() == Some(ENOLCK)
    };
    match asked {
        Ok(()) => Ok(None),
        Err(TryLockError::WouldBlock) => Err(FolderError::InUse(folder.into())),
        Err(TryLockError::Error(error)) if has_no_locks(&error) => {
            Ok(Some(format!("{} cannot be locked: {error}. Never let two runs use it at once", folder.display())))
        }
        Err(TryLockError::Error(error)) => {
            Err(FolderError::io(path)(io::Error::new(error.kind(), format!("it could not be locked: {error}"))))
        }
    }
}

/// Gives `sorter` every record of a log, which is left as it is.
pub(super) fn read(path: &Path, numbering: Option<&Numbering>, sorter: &mut Sorter<'_>) -> Result<(), FolderError> {
    scan(&File::open(path).map_err(FolderError::io(path))?, path, numbering, sorter).map(drop)
}

/// Reads the whole entries, and says where they end.
fn scan(file: &File, path: &Path, numbering: Option<&Numbering>, sorter: &mut Sorter<'_>) -> Result<u64, FolderError> {
    let (mut reader, mut end) = (BufReader::new(file), 0);
    for kept in 0.. {
        let damaged = |cause| {
            let remedy = format!("Cut it to its first {end} bytes to keep {kept} runs, and the rest are played again");
            FolderError::unreadable(path, &remedy)(cause)
        };
        let Some(header) = take(&mut reader, 8).map_err(FolderError::io(path))? else { break };
        let length = u32::from_le_bytes([header[0], header[1], header[2], header[3]]);
        if header[4..] != (!length).to_le_bytes() {
            return Err(damaged(SavedError::Damaged));
        }
        let Some(sealed) = take(&mut reader, length).map_err(FolderError::io(path))? else { break };
        let record = match (FORMAT.open(&sealed), numbering) {
            (Err(SavedError::Version { found: 1, .. }), Some(numbering)) => version_1::record(&sealed, numbering),
            (opened, _) => opened,
        };
        let place = end..end + 8 + u64::from(length);
        sorter.add(record.map_err(damaged)?, place.clone());
        end = place.end;
    }
    Ok(end)
}

/// The next `length` bytes, or `None` if the file ends first.
fn take(reader: &mut impl BufRead, length: u32) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    reader.take(length.into()).read_to_end(&mut bytes)?;
    Ok((bytes.len() == length as usize).then_some(bytes))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn no_error_in_locking_passes_in_silence() {
        let asked = |code| {
            let error = TryLockError::Error(io::Error::from_raw_os_error(code));
            lack_of_lock(Err(error), Path::new("out"), Path::new("out/state/runs.log"))
        };
        // ENOLCK, ENOSYS and EOPNOTSUPP, then EIO and EBADF.
        assert!(
            [37, 38, 95].map(asked).into_iter().all(|answer| answer.unwrap().unwrap().contains("cannot be locked"))
        );
        assert!([5, 9].map(asked).into_iter().all(|answer| matches!(answer, Err(FolderError::Io { .. }))));
    }
}
