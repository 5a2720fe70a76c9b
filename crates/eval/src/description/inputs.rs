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
struct Contents {
    checksums: Checksums,
    paths: Vec<PathBuf>,
    /// What each pipe gave.
    piped: HashMap<String, Arc<[u8]>>,
    /// The order and any fingerprint of each table at the latest point of the sweep, by its key in the experiment.
    tables: BTreeMap<String, (RowOrder, Option<u32>)>,
    shared: HashMap<(String, TypeId), Box<dyn Any + Send + Sync>>,
    /// Each note, and whether it is a caution.
    notes: Vec<(String, bool)>,
    assumes_direction: bool,
    /// The rounds of the latest table of losses.
    loss_rounds: Option<u64>,
}

impl Inputs {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a file's checksum, once. A pipe is emptied by that, so its bytes are kept.
    pub(crate) fn open(&self, spelled: String, path: PathBuf) -> io::Result<TextFile> {
        if !self.contents().checksums.contains_key(&spelled) {
            self.note_file(spelled.clone(), &path)?;
        }
        Ok(TextFile { path, bytes: self.contents().piped.get(&spelled).cloned() })
    }

    fn note_file(&self, spelled: String, path: &Path) -> io::Result<()> {
        let kind = path.metadata()?.file_type();
        #[cfg(unix)]
        if std::os::unix::fs::FileTypeExt::is_fifo(&kind) {
            let mut bytes = Vec::new();
            if File::open(path)?.take(MAX_PIPE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_PIPE_BYTES {
                return Err(io::Error::other("a pipe is limited to 2 GiB: save its text as a file"));
            }
            let mut contents = self.contents();
            contents.checksums.insert(spelled.clone(), (bytes.len() as u64, crc32fast::hash(&bytes)));
            contents.piped.insert(spelled, bytes.into());
            return Ok(());
        }
        if !kind.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
        let (mut length, mut checksum) = (0, crc32fast::Hasher::new());
        while let read @ 1.. = reader.fill_buf()?.len() {
            checksum.update(reader.buffer());
            reader.consume(read);
            length += read as u64;
        }
        let mut contents = self.contents();
        contents.checksums.insert(spelled, (length, checksum.finalize()));
        contents.paths.push(path.into());
        Ok(())
    }

    pub(crate) fn checksum_of(&self, spelled: &str) -> Option<(u64, u32)> {
        self.contents().checksums.get(spelled).copied()
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.contents().paths.clone()
    }

    pub(crate) fn checksums(&self) -> Checksums {
        self.contents().checksums.clone()
    }

    pub(crate) fn note(&self, note: String, is_caution: bool) {
        let notes = &mut self.contents().notes;
        if notes.iter().all(|known| known.0 != note) {
            notes.push((note, is_caution));
        }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        self.contents().notes.iter().map(|note| note.0.clone()).collect()
    }

    pub(crate) fn cautions(&self) -> Vec<String> {
        self.contents().notes.iter().filter(|note| note.1).map(|note| note.0.clone()).collect()
    }

    /// Records a table that has a row for each round. One with no times cannot be paired with one that was turned
    /// round, since its rows may follow that file's or the order of play.
    pub(crate) fn note_table(&self, key: &str, order: RowOrder, fingerprint: Option<u32>) -> Result<(), String> {
        let tables = &mut self.contents().tables;
        tables.insert(key.into(), (order, fingerprint));
        let find = |order| tables.iter().find(|table| table.1.0 == order).map(|table| table.0);
        match (find(RowOrder::Turned), find(RowOrder::Undated)) {
            (Some(turned), Some(undated)) => Err(format!(
                "the table of [{turned}] runs from newest to oldest and is played from its last row, and that of \
                 [{undated}] has no times: give the latter `order = \"reversed\"` or `order = \"written\"`"
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn note_loss_rounds(&self, rounds: Option<u64>) {
        self.contents().loss_rounds = rounds;
    }

    pub(crate) fn loss_rounds(&self) -> Option<u64> {
        self.contents().loss_rounds
    }

    /// The tables' fingerprints, as versions: runs that were played under others are stale.
    pub(crate) fn table_versions(&self) -> Vec<(String, String)> {
        let version = |key, fingerprint: u32| (format!("the table of [{key}], as read,"), format!("{fingerprint:08x}"));
        self.contents().tables.iter().filter_map(|(key, table)| Some(version(key, table.1?))).collect()
    }

    pub(crate) fn assume_direction(&self) {
        self.contents().assumes_direction = true;
    }

    pub(crate) fn assumes_direction(&self) -> bool {
        self.contents().assumes_direction
    }

    /// Validation makes every shared value, on one thread, so `make` can run unlocked and call this again.
    pub(crate) fn once<T: Clone + Send + Sync + 'static>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        let key = (key, TypeId::of::<T>());
        if let Some(known) = self.contents().shared.get(&key).and_then(|known| known.downcast_ref::<T>()) {
            return Ok(known.clone());
        }
        let value = make()?;
        self.contents().shared.insert(key, Box::new(value.clone()));
        Ok(value)
    }
}
