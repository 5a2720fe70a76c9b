//! The list that a kind is looked up in.

use std::sync::Arc;

use toml::{Table, Value};

use crate::description::{first_repeat, unknown};
use crate::{ExperimentError, Kind, Parameters};

/// The kinds of one layer, with constructors of type `F`.
pub(super) struct Constructors<F: ?Sized> {
    layer: &'static str,
    /// Keys that every kind here takes.
    common: &'static [&'static str],
    entries: Vec<(Kind, Arc<F>)>,
    /// How many of the first entries are Sidelong's own.
    built_in: usize,
}

impl<F: ?Sized> Constructors<F> {
    pub(super) fn new(layer: &'static str, common: &'static [&'static str]) -> Self {
        Self { layer, common, entries: Vec::new(), built_in: 0 }
    }

    pub(super) fn put(&mut self, kind: Kind, build: Arc<F>) {
        if let Some(place) = self.place_of(kind.name()) {
            self.entries.remove(place);
            self.built_in -= usize::from(place < self.built_in);
        }
        self.entries.push((kind, build));
    }

    pub(super) fn mark_as_built_in(&mut self) {
        self.built_in = self.entries.len();
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.kinds().position(|kind| kind.name() == name)
    }

    /// Whether what a table builds may depend on the experiment's seed. A built-in graph or decision set does only if
    /// its kind takes a `seed`, and is given none.
    pub(super) fn is_seeded(&self, table: &Table) -> bool {
        self.named_in(table).into_iter().any(|(place, table)| {
            place >= self.built_in || declares(&self.entries[place].0, "seed") && !table.contains_key("seed")
        })
    }

    /// The version of a kind, if it declares one, after a name such as "the learner mine".
    pub(super) fn version(&self, name: &str) -> Option<(String, String)> {
        let version = self.entries[self.place_of(name)?].0.version()?;
        Some((format!("the {} {name}", self.layer), version.into()))
    }

    /// The [`version`](Self::version) of each kind that is named in the table under `key`, or within that.
    pub(super) fn versions(&self, top: &Table, key: &str) -> Vec<(String, String)> {
        let named = top.get(key).and_then(Value::as_table).map(|table| self.named_in(table));
        named.into_iter().flatten().filter_map(|(place, _)| self.version(self.entries[place].0.name())).collect()
    }

    /// The place of the kind that a table names, and of each that a table within it names, with those tables.
    fn named_in<'a>(&self, table: &'a Table) -> Vec<(usize, &'a Table)> {
        let own = table.get("kind").and_then(Value::as_str).and_then(|name| self.place_of(name));
        let within = table.values().filter_map(Value::as_table).flat_map(|inner| self.named_in(inner));
        own.map(|place| (place, table)).into_iter().chain(within).collect()
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.entries.iter().map(|(kind, _)| kind)
    }

    pub(super) fn keys<'a>(&'a self, kind: &'a Kind) -> impl Iterator<Item = &'a str> + Clone {
        ["kind"].into_iter().chain(kind.parameters().map(|(key, _)| key)).chain(self.common.iter().copied())
    }

    /// The kind that a table names, its constructor, and the table as that may read it.
    pub(super) fn find<'a>(&self, parameters: &Parameters<'a>) -> Result<(&Kind, &F, Parameters<'a>), ExperimentError> {
        let names = || self.kinds().map(Kind::name);
        let Some(name) = parameters.optional::<String>("kind")? else {
            let valid = names().collect::<Vec<_>>().join(", ");
            return Err(parameters.error("kind", format!("`kind` is missing; the valid ones are {valid}")));
        };
        let found = self.entries.iter().find(|(kind, _)| kind.name() == name);
        let (kind, build) = found.ok_or_else(|| parameters.error("kind", unknown(self.layer, &name, names())))?;
        if let Some(key) = first_repeat(&self.keys(kind).collect::<Vec<_>>()) {
            let clash =
                format!("the kind `{name}` declares `{key}` twice, or every {} has that key already", self.layer);
            return Err(parameters.error("kind", clash));
        }
        Ok((kind, build, parameters.declaring(self.keys(kind))?))
    }
}

fn declares(kind: &Kind, key: &str) -> bool {
    kind.parameters().any(|(declared, _)| declared == key)
}

impl<F: ?Sized> Clone for Constructors<F> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), ..*self }
    }
}

impl<F: ?Sized> std::fmt::Debug for Constructors<F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.kinds().map(Kind::name)).finish()
    }
}
