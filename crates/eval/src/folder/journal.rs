//! The log of finished runs, which is appended to, and is rewritten only when the user discards some.
//!
//! An entry is its length (`u32`), the length's complement, and a sealed record. A kill can cut the last entry short,
//! and a power cut can leave zeros in the place of the last few. Those are dropped. The complement keeps a damaged
//! length from passing for such a cut.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use sidelong_algorithms::saved::{self, Format, SavedError};

use super::earlier::{self, Numbering};
use super::owned;
use super::record::Record;
use crate::{FolderError, Run};

const FORMAT: Format = Format::new(*b"SDLGRUNS", 3);

/// Where a record is in the log.
pub(super) type Place = Range<u64>;

/// The log, open for more runs.
#[derive(Debug)]
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// Where the last whole entry ends.
    length: u64,
}

impl Journal {
    /// Opens or creates the log, with only its first `length` bytes, and without the entries at the `discarded` places.
    pub(super) fn open(path: PathBuf, mut length: u64, discarded: Vec<Place>) -> Result<Self, FolderError> {
        if !discarded.is_empty() {
            length = rewrite(&path, length, discarded)?;
        }
        let opened = File::options().write(true).create(true).truncate(false).open(&path);
        let file = opened.and_then(|file| file.set_len(length).map(|()| file)).map_err(FolderError::io(&path))?;
        Ok(Self { path, file, length })
    }

    pub(super) fn append(&mut self, record: &Record) -> Result<(), FolderError> {
        let sealed = FORMAT.seal(&(record, &record.run.savings)).map_err(FolderError::unwritable(&self.path))?;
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

/// Replaces the log, at one stroke, with one that lacks these entries, and gives its new length.
fn rewrite(path: &Path, end: u64, mut places: Vec<Place>) -> Result<u64, FolderError> {
    let mut bytes = fs::read(path).map_err(FolderError::io(path))?;
    places.sort_by_key(|place| place.start);
    places.push(end..end);
    let (mut length, mut from) = (0, 0);
    for place in places {
        bytes.copy_within(from..place.start as usize, length);
        (length, from) = (length + place.start as usize - from, place.end as usize);
    }
    owned::write(path, Ok(&bytes[..length])).map(|()| length as u64)
}

/// Gives `add` every record of a log, which is left as it is, and says where the whole entries end.
pub(super) fn read(
    path: &Path,
    numbering: Option<&Numbering>,
    mut add: impl FnMut(Record, Place),
) -> Result<u64, FolderError> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
        opened => opened.map_err(FolderError::io(path))?,
    };
    let (mut reader, mut end) = (BufReader::new(file), 0);
    for kept in 0.. {
        let damaged = |cause| {
            let remedy = format!("Cut it to its first {end} bytes to keep {kept} runs, and the rest are played again");
            FolderError::unreadable(path, &remedy)(cause)
        };
        let Some(header) = take(&mut reader, 8).map_err(FolderError::io(path))? else { break };
        let length = u32::from_le_bytes([header[0], header[1], header[2], header[3]]);
        if header[4..] != (!length).to_le_bytes() {
            return if is_torn(&header, reader) { Ok(end) } else { Err(damaged(SavedError::Damaged)) };
        }
        let Some(sealed) = take(&mut reader, length).map_err(FolderError::io(path))? else { break };
        let with_savings = |(Record { origin, run }, savings)| Record { origin, run: Run { savings, ..run } };
        let record = match (FORMAT.open(&sealed).map(with_savings), numbering) {
            (Err(SavedError::Version { found: 2, .. }), _) => FORMAT.at_version(2).open(&sealed),
            (Err(SavedError::Version { found: 1, .. }), Some(numbering)) => earlier::record(&sealed, numbering),
            (Err(SavedError::Damaged | SavedError::OtherFormat), _) if is_torn(&sealed, &mut reader) => break,
            (opened, _) => opened,
        };
        let place = end..end + 8 + u64::from(length);
        add(record.map_err(damaged)?, place.clone());
        end = place.end;
    }
    Ok(end)
}

/// Whether the log turns to zeros somewhere in this unreadable part, and has nothing else after it.
fn is_torn(part: &[u8], rest: impl BufRead) -> bool {
    part.last() == Some(&0) && rest.bytes().all(|byte| matches!(byte, Ok(0)))
}

/// The next `length` bytes, or `None` if the file ends first.
fn take(reader: &mut impl BufRead, length: u32) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    reader.take(length.into()).read_to_end(&mut bytes)?;
    Ok((bytes.len() == length as usize).then_some(bytes))
}
