//! An experiment's text, parsed, with the line of every key.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::ExperimentError;

/// The largest experiment file, in bytes.
const MAX_BYTES: u64 = 64 << 20;

/// An experiment as TOML, not yet checked against a [`Registry`](crate::Registry).
#[derive(Debug, Clone)]
pub struct ExperimentFile {
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: String,
    pub(crate) table: toml::Table,
    /// Where each key is in the text, by its dotted path. A list's tables are numbered from 0.
    offsets: HashMap<String, usize>,
    pub(crate) seed: Option<u64>,
    /// Whether it was given as values, so that nobody has seen its text.
    is_values: bool,
}

impl ExperimentFile {
    /// Reads a file. The paths in it are relative to its folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ExperimentError> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| ExperimentError::new(Some(path), None, cause))?;
        let text = String::from_utf8(bytes).map_err(|error| {
            let line = line_at(&String::from_utf8_lossy(error.as_bytes()), error.utf8_error().valid_up_to());
            ExperimentError::new(Some(path), Some(line), "the file is not UTF-8 text: save it with that encoding")
        })?;
        Self::new(Some(path), text)
    }

    /// Parses text. The paths in it are relative to the working directory.
    pub fn parse(text: impl Into<String>) -> Result<Self, ExperimentError> {
        Self::new(None, text.into())
    }

    /// Takes values in place of text, and places an error by its key. A table does not keep the order of its keys, so
    /// `swept` lists those of `[sweep]` that must come first, the one that changes most slowly at the front.
    pub fn of(mut table: toml::Table, swept: &[String]) -> Result<Self, ExperimentError> {
        let mut lists = String::new();
        if let Some(toml::Value::Table(sweep)) = table.get_mut("sweep") {
            for key in swept.iter().cloned().chain(Vec::from_iter(sweep.keys().cloned())) {
                lists.extend(sweep.remove(&key).map(|list| format!("{} = {list}\n", toml::Value::from(key))));
            }
            table.remove("sweep");
            lists.insert_str(0, "\n[sweep]\n");
        }
        let file = Self::new(None, format!("{table}{lists}")).map_err(ExperimentError::without_place)?;
        Ok(Self { is_values: true, ..file })
    }

    /// The experiment as TOML.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Takes this seed in place of the file's.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    fn new(path: Option<&Path>, text: String) -> Result<Self, ExperimentError> {
        if text.len() as u64 > MAX_BYTES {
            return Err(ExperimentError::new(path, None, format!("an experiment is limited to {MAX_BYTES} bytes")));
        }
        let malformed = |error: toml::de::Error| {
            ExperimentError::new(path, error.span().map(|span| line_at(&text, span.start)), error.message().trim())
        };
        let mut offsets = HashMap::new();
        note_offsets(DeTable::parse(&text).map_err(malformed)?.get_ref(), "", &mut offsets);
        let table = text.parse().map_err(malformed)?;
        Ok(Self { path: path.map(Path::to_path_buf), text, table, offsets, seed: None, is_values: false })
    }

    pub(crate) fn offset(&self, key: &str) -> Option<usize> {
        self.offsets.get(key).copied()
    }

    /// An error on the line of a dotted key, or of the nearest table around it.
    pub(crate) fn error(&self, key: &str, cause: impl Into<crate::BuildError>) -> ExperimentError {
        if self.is_values {
            let mut parts = key.split('.');
            let top = parts.next().filter(|&top| self.table.contains_key(top));
            let place = parts.next().filter(|place| top == Some("learners") && place.parse::<usize>().is_ok());
            let key = top.map(|top| place.map_or(top.into(), |place| format!("{top}[{place}]")));
            return ExperimentError::at_key(key, cause);
        }
        let mut keys = std::iter::successors(Some(key), |key| key.rsplit_once('.').map(|(outer, _)| outer));
        let line = keys.find_map(|key| self.offset(key)).map(|offset| line_at(&self.text, offset));
        ExperimentError::new(self.path.as_deref(), line, cause)
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The parser limits how deeply tables nest, so this recursion is shallow.
fn note_offsets(table: &DeTable<'_>, prefix: &str, offsets: &mut HashMap<String, usize>) {
    for (key, value) in table {
        let path = format!("{prefix}{}", key.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) => note_offsets(inner, &format!("{path}."), offsets),
            DeValue::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    if let Some(inner) = item.get_ref().as_table() {
                        offsets.insert(format!("{path}.{index}"), item.span().start);
                        note_offsets(inner, &format!("{path}.{index}."), offsets);
                    }
                }
            }
            _ => {}
        }
        offsets.insert(path, key.span().start);
    }
}
