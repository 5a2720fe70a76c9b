//! The log of finished runs, which is only ever appended to.
//!
//! A record is its length (`u32`), the length's complement, and a sealed run with its number. A kill can cut the last
//! record short, and that record is dropped. The complement keeps a damaged length from passing for such a cut.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sidelong_algorithms::saved::{Format, SavedError};

use super::Finished;
use crate::{FolderError, Run};

const FORMAT: Format = Format::new(*b"SDLGRUNS", 2);

/// The open log. It holds the lock on its folder, which the system releases however the process ends.
#[derive(Debug)]
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// Where the last whole record ends.
    length: u64,
}

impl Journal {
    /// Opens or creates the log in `folder`, for [`recover`](Self::recover) or [`clear`](Self::clear) to follow.
    pub(super) fn lock(folder: &Path, path: PathBuf) -> Result<Self, FolderError> {
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = opened.map_err(FolderError::io(&path))?;
        // Some cluster file systems have no locks, and the run goes on without one.
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(FolderError::InUse(folder.into())),
            _ => Ok(Self { path, file, length: 0 }),
        }
    }

    /// The runs that the log holds, each of which must pass `belongs`.
    pub(super) fn recover(&mut self, belongs: impl Fn(u64, &Run) -> bool) -> Result<Finished, FolderError> {
        let finished;
        (finished, self.length) = scan(&self.file, &self.path, belongs)?;
        self.file.set_len(self.length).map_err(FolderError::io(&self.path))?;
        Ok(finished)
    }

    pub(super) fn is_empty(&self) -> Result<bool, FolderError> {
        Ok(self.file.metadata().map_err(FolderError::io(&self.path))?.len() == 0)
    }

    pub(super) fn clear(&mut self) -> Result<(), FolderError> {
        self.length = 0;
        self.file.set_len(0).and_then(|()| self.file.sync_all()).map_err(FolderError::io(&self.path))
    }

    pub(super) fn append(&mut self, number: u64, run: &Run) -> Result<(), FolderError> {
        let sealed = FORMAT.seal(&(number, run)).map_err(FolderError::unwritable(&self.path))?;
        let length = sealed.len() as u32;
        let record = [&length.to_le_bytes()[..], &(!length).to_le_bytes(), &sealed].concat();
        let written = self.file.seek(SeekFrom::Start(self.length)).and_then(|_| self.file.write_all(&record));
        match written {
            Ok(()) => self.length += record.len() as u64,
            // Another thread's record may yet fit, and must not be followed by the end of this one.
            Err(_) => self.file.set_len(self.length).map_err(FolderError::io(&self.path))?,
        }
        written.map_err(FolderError::io(&self.path))
    }

    /// Waits until every record is on the disk.
    pub(super) fn sync(&self) -> Result<(), FolderError> {
        self.file.sync_all().map_err(FolderError::io(&self.path))
    }
}

/// The runs in a log, which is left as it is.
pub(super) fn read(path: &Path, belongs: impl Fn(u64, &Run) -> bool) -> Result<Finished, FolderError> {
    Ok(scan(&File::open(path).map_err(FolderError::io(path))?, path, belongs)?.0)
}

/// The whole records, and where they end.
fn scan(file: &File, path: &Path, belongs: impl Fn(u64, &Run) -> bool) -> Result<(Finished, u64), FolderError> {
    let (mut reader, mut finished, mut end) = (BufReader::new(file), Finished::new(), 0);
    loop {
        let damaged = |cause| {
            let kept = finished.len();
            let remedy = format!("Cut it to its first {end} bytes to keep {kept} runs, and the rest are played again");
            FolderError::unreadable(path, &remedy)(cause)
        };
        let Some(header) = take(&mut reader, 8).map_err(FolderError::io(path))? else { break };
        let length = u32::from_le_bytes([header[0], header[1], header[2], header[3]]);
        if header[4..] != (!length).to_le_bytes() {
            return Err(damaged(SavedError::Damaged));
        }
        let Some(sealed) = take(&mut reader, length).map_err(FolderError::io(path))? else { break };
        let (number, run): (u64, Run) = match FORMAT.open(&sealed) {
            Err(SavedError::Version { found: 1, .. }) => super::version_1::record(&sealed),
            opened => opened,
        }
        .map_err(damaged)?;
        if !belongs(number, &run) {
            return Err(damaged(SavedError::Malformed("it holds a run of another experiment".into())));
        }
        finished.insert(number, run);
        end += 8 + u64::from(length);
    }
    Ok((finished, end))
}

/// The next `length` bytes, or `None` if the file ends first.
fn take(reader: &mut impl BufRead, length: u32) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    reader.take(length.into()).read_to_end(&mut bytes)?;
    Ok((bytes.len() == length as usize).then_some(bytes))
}
