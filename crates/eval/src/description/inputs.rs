//! What an experiment has read: each file's checksum, and values that its runs share.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::BuildError;

/// Each file's length and CRC-32, by its path as the experiment spells it.
pub(crate) type Checksums = BTreeMap<String, (u64, u32)>;

#[derive(Debug, Default)]
pub(crate) struct Inputs(Mutex<Contents>);

#[derive(Debug, Default)]
struct Contents {
    checksums: Checksums,
    paths: Vec<PathBuf>,
    shared: HashMap<(String, TypeId), Box<dyn Any + Send + Sync>>,
    /// Each note, and whether it is a caution.
    notes: Vec<(String, bool)>,
    assumes_direction: bool,
}

impl Inputs {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note_file(&self, spelled: String, path: &Path) -> io::Result<()> {
        if self.contents().checksums.contains_key(&spelled) {
            return Ok(());
        }
        if !path.metadata()?.is_file() {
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
