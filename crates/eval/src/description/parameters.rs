//! One table of an experiment, as a constructor sees it.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use sidelong_adversaries::RowOrder;
use sidelong_algorithms::catalogue::{Keyed, whole};
use sidelong_text::TextFile;
use toml::{Table, Value};

use super::inputs::Inputs;
use super::sweep::Variant;
use crate::{BuildError, ExperimentError, ExperimentFile};

/// The keys of one table in an experiment, at one point of its sweep. Errors point at the key's line.
#[derive(Debug, Clone)]
pub struct Parameters<'a> {
    file: &'a ExperimentFile,
    variant: &'a Variant,
    /// What the experiment has read so far.
    pub(crate) inputs: &'a Inputs,
    /// The table's dotted path, which is empty at the top.
    path: String,
    /// The table as it is written.
    pub(crate) raw: &'a Table,
    /// The keys that may be read, once the table's kind is known.
    declared: Option<Vec<String>>,
}

impl<'a> Parameters<'a> {
    pub(crate) fn top(file: &'a ExperimentFile, variant: &'a Variant, inputs: &'a Inputs) -> Self {
        Self { file, variant, inputs, path: String::new(), raw: &variant.table, declared: None }
    }

    /// The value of `key`, if it is there. A whole number may be written as `1e6`. Asking for a key that the
    /// [`Kind`](crate::Kind) does not declare is an error.
    pub fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, ExperimentError> {
        if self.declared.as_ref().is_some_and(|declared| declared.iter().all(|known| known != key)) {
            return Err(self.place(format!("the constructor reads `{key}`, which its kind does not declare")));
        }
        Keyed::optional(self, key)
    }

    /// The value of `key`, which must be there.
    pub fn required<T: DeserializeOwned>(&self, key: &str) -> Result<T, ExperimentError> {
        self.optional(key)?.ok_or_else(|| self.missing(key))
    }

    /// The file that `key` names, relative to the experiment's. A run folder refuses to continue if it changes.
    pub fn file(&self, key: &str) -> Result<PathBuf, ExperimentError> {
        match self.text_file(key)? {
            TextFile { path, bytes: None } => Ok(path),
            TextFile { path, .. } => Err(self.error(key, format!("{}: not a regular file", path.display()))),
        }
    }

    /// The same for Sidelong's own readers, which take a pipe too.
    pub(crate) fn text_file(&self, key: &str) -> Result<TextFile, ExperimentError> {
        let spelled: String = self.required(key)?;
        let path = self.file.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(&spelled);
        self.inputs.open(spelled, path.clone()).map_err(|cause| self.error(key, format!("{}: {cause}", path.display())))
    }

    /// Records how this part's table, with a row for each round, was read. One with no times cannot be paired with one
    /// that was turned round, since its rows may follow that file's or the order of play.
    pub(crate) fn note_table(&self, order: RowOrder, fingerprint: Option<u32>) -> Result<(), BuildError> {
        let tables = &mut self.inputs.contents().tables;
        tables.insert(self.path.split('.').next().unwrap_or_default().into(), (order, fingerprint));
        let find = |order| tables.iter().find(|table| table.1.0 == order).map(|table| table.0);
        let Some((turned, undated)) = find(RowOrder::Turned).zip(find(RowOrder::Undated)) else { return Ok(()) };
        let cause = format!(
            "the table of [{turned}] runs from newest to oldest and is played from its last row, and that of \
             [{undated}] has no times: give the latter `order = \"reversed\"` or `order = \"written\"`"
        );
        self.refuse("path", cause)
    }

    /// An error that points at the line of `key`, or at the table if that is absent.
    pub fn error(&self, key: &str, cause: impl Into<BuildError>) -> ExperimentError {
        self.file.error(self.variant.origin(&self.path_of(key)), cause)
    }

    /// That error, as a constructor returns it.
    pub(crate) fn refuse<T>(&self, key: &str, cause: impl Into<BuildError>) -> Result<T, BuildError> {
        Err(self.error(key, cause).into())
    }

    /// Calls `make` once for all the runs that share these parameters, and gives each a clone. Use it to read a file.
    ///
    /// `name` tells this value from the constructor's others, and must hold anything else that the value depends on.
    pub fn once<T: Clone + Send + Sync + 'static>(
        &self,
        name: impl std::fmt::Debug,
        make: impl FnOnce() -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        self.inputs.once((&self.path, self.variant.digest(&self.path, self.raw), name), make)
    }

    /// Whether the table has `key`, which costs less than reading a long value.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.raw.contains_key(key)
    }

    /// Tells the user something about what was read, among the experiment's [notes](crate::Experiment::notes).
    pub fn note(&self, note: String) {
        self.inputs.note(note, true);
    }

    /// A note that only says how much was read, and so is no [caution](crate::Experiment::cautions).
    pub(crate) fn summarise(&self, note: String) {
        self.inputs.note(note, false);
    }

    /// The table under `key`, if it is there.
    pub(crate) fn table(&self, key: &str) -> Result<Option<Self>, ExperimentError> {
        self.raw.get(key).map(|value| self.inner(key, value)).transpose()
    }

    /// The table under `key`, which must be there.
    pub(crate) fn required_table(&self, key: &str) -> Result<Self, ExperimentError> {
        self.table(key)?.ok_or_else(|| self.missing(key))
    }

    /// The tables listed under `key`.
    pub(crate) fn tables(&self, key: &str) -> Result<Vec<Self>, ExperimentError> {
        let not_a_list = || self.error(key, format!("`{key}` must be a list of tables, each headed [[{key}]]"));
        let items = self.raw.get(key).ok_or_else(|| self.missing(key))?.as_array().ok_or_else(not_a_list)?;
        items.iter().enumerate().map(|(index, item)| self.inner(&format!("{key}.{index}"), item)).collect()
    }

    /// One of the [`tables`](Self::tables), without the cost of the rest.
    pub(crate) fn table_at(&self, key: &str, index: usize) -> Result<Self, ExperimentError> {
        let item = self.raw.get(key).and_then(|items| items.get(index));
        self.inner(&format!("{key}.{index}"), item.ok_or_else(|| self.missing(key))?)
    }

    /// This table as the constructor of a kind with these keys sees it. Any other key is refused.
    pub(crate) fn declaring<'k>(&self, keys: impl Iterator<Item = &'k str> + Clone) -> Result<Self, ExperimentError> {
        self.allow(keys.clone())?;
        Ok(Self { declared: Some(keys.map(String::from).collect()), ..self.clone() })
    }

    pub(crate) fn missing(&self, key: &str) -> ExperimentError {
        self.error(key, format!("`{key}` is missing"))
    }

    /// Places a constructor's error at this table, unless it has a place.
    pub(crate) fn place(&self, cause: impl Into<BuildError>) -> ExperimentError {
        self.file.error(self.variant.origin(&self.path), cause)
    }

    fn inner(&self, key: &str, value: &'a Value) -> Result<Self, ExperimentError> {
        let raw = value.as_table().ok_or_else(|| self.error(key, format!("`{key}` must be a table")))?;
        Ok(Self { path: self.path_of(key), raw, declared: None, ..*self })
    }

    fn path_of(&self, key: &str) -> String {
        if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) }
    }
}

impl Keyed for Parameters<'_> {
    type Error = ExperimentError;

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.raw.keys().map(String::as_str)
    }

    fn decode<T: DeserializeOwned>(&self, key: &str) -> Option<Result<T, String>> {
        Some(whole_numbers(self.raw.get(key)?).try_into().map_err(|error: toml::de::Error| error.message().into()))
    }

    fn refusal(&self, key: &str, reason: String) -> ExperimentError {
        self.error(key, reason)
    }
}

/// A copy in which whole floats are integers.
fn whole_numbers(value: &Value) -> Value {
    match value {
        Value::Float(number) => whole(*number).map_or(Value::Float(*number), Value::Integer),
        Value::Array(items) => items.iter().map(whole_numbers).collect::<Vec<_>>().into(),
        Value::Table(table) => {
            Value::Table(table.iter().map(|(key, value)| (key.clone(), whole_numbers(value))).collect())
        }
        other => other.clone(),
    }
}
