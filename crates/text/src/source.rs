//! A file's text, in whole lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::{Fault, TextError};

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

/// A UTF-8 file, which may be gzipped, read a few lines at a time.
pub struct Source {
    reader: Box<dyn Read>,
    /// What has been read past the last whole line.
    rest: Vec<u8>,
    lines: usize,
    longest_line: usize,
}

impl Source {
    /// Opens a file. A line of `longest_line` bytes is read, and one that is 64 KiB longer never is.
    pub fn open(path: &Path, longest_line: usize) -> Result<Self, TextError> {
        let mut file = BufReader::new(File::open(path)?);
        let is_gzip = file.fill_buf()?.starts_with(b"\x1f\x8b");
        let mut reader: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut rest = Vec::new();
        reader.by_ref().take(512).read_to_end(&mut rest)?;
        let found = BINARY.iter().find(|(at, mark, ..)| rest.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
        if let Some(&(.., name, remedy)) = found {
            return Err(Fault::Binary(name, remedy).into());
        }
        let start = io::Cursor::new(rest.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&rest).to_vec());
        Ok(Self { reader: Box::new(start.chain(reader)), rest: Vec::new(), lines: 0, longest_line })
    }

    /// Adds some lines to `text`, each ending in `\n` whatever it ended in, and says whether there were any.
    pub fn read_more(&mut self, text: &mut String) -> Result<bool, TextError> {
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
                None => return Err(Fault::LongLine(self.longest_line).on_line(self.lines + 1)),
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
            return Err(Fault::NotUtf8.on_line(self.lines + 1));
        }
        self.rest.drain(..end);
        Ok(end > 0)
    }
}
