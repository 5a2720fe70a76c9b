//! A file's text, in whole lines.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::{Fault, ReadError};

const BLOCK: u64 = 1 << 16;
const EXPORT: &str = "export it as CSV";
const UNPACK: &str = "unpack it, or compress it with gzip";

/// Files that are not text: where their signature lies, the signature, their name and the remedy.
const BINARY: [(usize, &[u8], &str, &str); 14] = [
    (0, b"PAR1\x15", "a Parquet file", EXPORT),
    (0, b"ARROW1\0", "an Arrow or Feather file", EXPORT),
    (0, b"\x93NUMPY", "a NumPy .npy array", "write it with numpy.savetxt"),
    (0, b"PK\x03\x04", "an Excel .xlsx workbook or another zip archive (.ods, .npz)", "unpack it, or export it as CSV"),
    (0, b"\xd0\xcf\x11\xe0", "an Excel .xls workbook", EXPORT),
    (0, b"\x89HDF", "an HDF5 file", EXPORT),
    (0, b"MATLAB 5.0", "a MATLAB file", EXPORT),
    (0, b"SQLite format 3\0", "an SQLite database", EXPORT),
    (0, b"X\n\0\0", "an R .rds file", EXPORT),
    (0, b"\x80", "a Python pickle", EXPORT),
    (4, b"1AY&SY", "a bzip2 archive", UNPACK),
    (0, b"\xfd7zXZ", "an xz archive", UNPACK),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard archive", UNPACK),
    (256, b"\0ustar", "a tar archive", "unpack it"),
];

/// A file to read. Any path converts into one.
#[derive(Debug, Clone)]
pub struct TextFile {
    /// What it is called.
    pub path: PathBuf,
    /// Its bytes, if they have been read already. A pipe gives them only once.
    pub bytes: Option<Arc<[u8]>>,
}

impl<P: AsRef<Path>> From<P> for TextFile {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().into(), bytes: None }
    }
}

/// The first bytes, and a reader that gives them again. A pipe may deliver them one at a time.
fn peek(mut reader: Box<dyn Read>) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    reader.by_ref().take(512).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(reader))))
}

pub(crate) fn long_line(line: usize, limit: usize) -> ReadError {
    Fault::TooLarge.at(line, format!("the line is longer than the limit of {} MiB", limit >> 20))
}

/// A file in UTF-8, or in UTF-16 with its byte-order mark, which may be gzipped, read a few lines at a time.
pub struct Source {
    reader: Box<dyn Read>,
    /// What has been read past the last whole line.
    rest: Vec<u8>,
    lines: usize,
    longest_line: usize,
}

impl Source {
    /// Opens a file. A line of `longest_line` bytes is read, and one that is 64 KiB longer never is.
    pub fn open(file: &TextFile, longest_line: usize) -> Result<Self, ReadError> {
        let (mut start, mut reader) = peek(match file.bytes.clone() {
            Some(bytes) => Box::new(io::Cursor::new(bytes)),
            None => Box::new(File::open(&file.path)?),
        })?;
        if start.starts_with(b"\x1f\x8b") {
            (start, reader) = peek(Box::new(MultiGzDecoder::new(BufReader::new(reader))))?;
        }
        let found = BINARY.iter().find(|(at, mark, ..)| start.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
        if let Some(&(.., name, remedy)) = found {
            return Err(Fault::Unsupported.because(format!("this is {name}, which is not read: {remedy}")));
        }
        let reader = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader));
        Ok(Self { reader, rest: Vec::new(), lines: 0, longest_line })
    }

    /// Adds some lines to `text`, each ending in `\n` whatever it ended in, and says whether there were any.
    pub fn read_more(&mut self, text: &mut String) -> Result<bool, ReadError> {
        let end = loop {
            let known = self.rest.len();
            if self.reader.by_ref().take(BLOCK).read_to_end(&mut self.rest)? == 0 {
                self.rest.extend((known > 0).then_some(b'\n'));
                break self.rest.len();
            }
            // A return at the very end may be the first half of a line end.
            let new = self.rest[known..].strip_suffix(b"\r").unwrap_or(&self.rest[known..]);
            match new.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
                Some(last) => break known + last + 1,
                None if known + new.len() <= self.longest_line => {}
                None => return Err(long_line(self.lines + 1, self.longest_line)),
            }
        };
        let (start, block) = (text.len(), &self.rest[..end]);
        let valid = str::from_utf8(block).unwrap_or_else(|_| block.utf8_chunks().next().map_or("", |it| it.valid()));
        let valid = valid.split('\0').next().unwrap_or_default();
        text.try_reserve(end).map_err(io::Error::from)?;
        if valid.contains('\r') {
            for (place, piece) in valid.split('\r').enumerate() {
                text.extend([if place == 0 || piece.starts_with('\n') { "" } else { "\n" }, piece]);
            }
        } else {
            text.push_str(valid);
        }
        // Counting in bytes lets the compiler compare many at once.
        let count = |bytes: &[u8]| usize::from(bytes.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>());
        self.lines += text.as_bytes()[start..].chunks(128).map(count).sum::<usize>();
        if valid.len() < end {
            let cause = "this is not UTF-8 text: save it with that encoding, which Excel calls \"CSV UTF-8\"";
            return Err(Fault::Unsupported.at(self.lines + 1, cause));
        }
        self.rest.drain(..end);
        Ok(end > 0)
    }
}
