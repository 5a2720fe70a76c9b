//! What an experiment has read: each file's checksum, and values that its runs share.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sidelong_adversaries::RowOrder;
use sidelong_text::TextFile;

use crate::BuildError;

/// The most that a pipe may give, since it is held in memory: 2 GiB.
const MAX_PIPE_BYTES: u64 = 2 << 30;

/// Each file's length and CRC-32, by its path as the experiment spells it.
pub(crate) type Checksums = BTreeMap<String, (u64, u32)>;

#[derive(Debug, Default)]
pub(crate) struct Inputs(Mutex<Contents>);

#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub(crate) checksums: Checksums,
    /// Those of the regular files.
    pub(crate) paths: Vec<PathBuf>,
    /// What each pipe gave.
    piped: HashMap<String, Arc<[u8]>>,
    /// The order and any fingerprint of each table at the latest point of the sweep, by its key in the experiment.
    pub(crate) tables: BTreeMap<String, (RowOrder, Option<u32>)>,
    shared: HashMap<(String, TypeId), Box<dyn Any + Send + Sync>>,
    /// Each note, and whether it is a caution.
    notes: Vec<(String, bool)>,
    /// Whether a graph's file with no key `directed` was read as undirected only by default.
    pub(crate) assumes_direction: bool,
    /// The rounds of the latest table of losses.
    pub(crate) loss_rounds: Option<u64>,
}

impl Inputs {
    pub(crate) fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a file's checksum, once. A pipe is emptied by that, so its bytes are kept.
    pub(crate) fn open(&self, spelled: String, path: PathBuf) -> io::Result<TextFile> {
        let mut contents = self.contents();
        if !contents.checksums.contains_key(&spelled) {
            let checksum = contents.take(&spelled, &path)?;
            contents.checksums.insert(spelled.clone(), checksum);
        }
        Ok(TextFile { path, bytes: contents.piped.get(&spelled).cloned() })
    }

    pub(crate) fn note(&self, note: String, is_caution: bool) {
        let notes = &mut self.contents().notes;
        if notes.iter().all(|known| known.0 != note) {
            notes.push((note, is_caution));
        }
    }

    pub(crate) fn notes(&self, only_cautions: bool) -> Vec<String> {
        self.contents().notes.iter().filter(|note| note.1 || !only_cautions).map(|note| note.0.clone()).collect()
    }

    /// Calls `make` once for a value that depends on `name` alone, which every point of the sweep can share.
    ///
    /// Validation makes every shared value, on one thread, so `make` can run unlocked and call this again.
    pub(crate) fn once<T: Clone + Send + Sync + 'static>(
        &self,
        name: impl std::fmt::Debug,
        make: impl FnOnce() -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        let key = (format!("{name:?}"), TypeId::of::<T>());
        if let Some(known) = self.contents().shared.get(&key).and_then(|known| known.downcast_ref::<T>()) {
            return Ok(known.clone());
        }
        let value = make()?;
        self.contents().shared.insert(key, Box::new(value.clone()));
        Ok(value)
    }
}

impl Contents {
    fn take(&mut self, spelled: &str, path: &Path) -> io::Result<(u64, u32)> {
        let kind = path.metadata()?.file_type();
        #[cfg(unix)]
        if std::os::unix::fs::FileTypeExt::is_fifo(&kind) {
            let mut bytes = Vec::new();
            if File::open(path)?.take(MAX_PIPE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_PIPE_BYTES {
                return Err(io::Error::other("a pipe is limited to 2 GiB: save its text as a file"));
            }
            return checksum(&**self.piped.entry(spelled.into()).or_insert(bytes.into()));
        }
        if !kind.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        self.paths.push(path.into());
        checksum(BufReader::with_capacity(1 << 16, File::open(path)?))
    }
}

fn checksum(mut reader: impl BufRead) -> io::Result<(u64, u32)> {
    let (mut length, mut checksum) = (0, crc32fast::Hasher::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let read = bytes.len();
        checksum.update(bytes);
        reader.consume(read);
        length += read as u64;
    }
    Ok((length, checksum.finalize()))
}
