//! The list that a kind is looked up in.

use std::sync::Arc;

use toml::{Table, Value};

use super::Built;
use crate::description::{first_repeat, unknown};
use crate::{BuildContext, ExperimentError, Kind, Parameters};

/// The constructor of any part of a game but its learner.
pub(crate) type Constructor<T> = Arc<dyn Fn(&Parameters<'_>, &BuildContext<'_>) -> Built<T> + Send + Sync>;

/// The kinds that one key of an experiment can name, with constructors of type `C`.
#[derive(Clone)]
pub(crate) struct Layer<C> {
    /// What one of them is called.
    noun: &'static str,
    /// Keys that every kind here takes.
    common: &'static [&'static str],
    pub(super) kinds: Vec<Kind>,
    constructors: Vec<C>,
    /// How many of the first kinds are Sidelong's own.
    pub(super) built_in: usize,
}

impl<C> Layer<C> {
    pub(super) fn new(noun: &'static str, common: &'static [&'static str]) -> Self {
        Self { noun, common, kinds: Vec::new(), constructors: Vec::new(), built_in: 0 }
    }

    pub(super) fn put(&mut self, kind: Kind, constructor: C) {
        if let Some(place) = self.place_of(kind.name()) {
            drop((self.kinds.remove(place), self.constructors.remove(place)));
            self.built_in -= usize::from(place < self.built_in);
        }
        self.kinds.push(kind);
        self.constructors.push(constructor);
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.name() == name)
    }

    /// Whether what a table builds may depend on the experiment's seed. A built-in graph or decision set does only if
    /// its kind takes a `seed`, and is given none.
    pub(crate) fn is_seeded(&self, table: &Table) -> bool {
        self.named_in(table).into_iter().any(|(place, table)| {
            place >= self.built_in || self.keys(place).any(|key| key == "seed") && !table.contains_key("seed")
        })
    }

    /// The version of a kind, if it declares one, after a name such as "the learner mine".
    pub(crate) fn version(&self, name: &str) -> Option<(String, String)> {
        let version = self.kinds[self.place_of(name)?].version()?;
        Some((format!("the {} {name}", self.noun), version.into()))
    }

    /// The [`version`](Self::version) of each kind that is named in the table under `key`, or within that.
    pub(crate) fn versions(&self, top: &Table, key: &str) -> Vec<(String, String)> {
        let named = top.get(key).and_then(Value::as_table).map(|table| self.named_in(table));
        named.into_iter().flatten().filter_map(|(place, _)| self.version(self.kinds[place].name())).collect()
    }

    /// The place of the kind that a table names, and of each that a table within it names, with those tables.
    fn named_in<'a>(&self, table: &'a Table) -> Vec<(usize, &'a Table)> {
        let own = table.get("kind").and_then(Value::as_str).and_then(|name| self.place_of(name));
        let within = table.values().filter_map(Value::as_table).flat_map(|inner| self.named_in(inner));
        own.map(|place| (place, table)).into_iter().chain(within).collect()
    }

    fn keys(&self, place: usize) -> impl Iterator<Item = &str> + Clone {
        ["kind"]
            .into_iter()
            .chain(self.kinds[place].parameters().map(|(key, _)| key))
            .chain(self.common.iter().copied())
    }

    /// The keys that the kind with this name takes.
    pub(crate) fn keys_of(&self, name: &str) -> Option<Vec<String>> {
        Some(self.keys(self.place_of(name)?).map(String::from).collect())
    }

    /// The kind that a table names, its constructor, and the table as that may read it.
    pub(crate) fn find<'a>(&self, given: &Parameters<'a>) -> Result<(&Kind, &C, Parameters<'a>), ExperimentError> {
        let names = || self.kinds.iter().map(Kind::name);
        let Some(name) = given.optional::<String>("kind")? else {
            let valid = names().collect::<Vec<_>>().join(", ");
            return Err(given.error("kind", format!("`kind` is missing; the valid ones are {valid}")));
        };
        let place = self.place_of(&name).ok_or_else(|| given.error("kind", unknown(self.noun, &name, names())))?;
        if let Some(key) = first_repeat(&self.keys(place).collect::<Vec<_>>()) {
            let clash =
                format!("the kind `{name}` declares `{key}` twice, or every {} has that key already", self.noun);
            return Err(given.error("kind", clash));
        }
        Ok((&self.kinds[place], &self.constructors[place], given.declaring(self.keys(place))?))
    }
}

impl<T> Layer<Constructor<T>> {
    /// Builds what a table describes. An error with no place of its own points at the table.
    pub(crate) fn build(&self, given: &Parameters<'_>, context: &BuildContext<'_>) -> Result<T, ExperimentError> {
        let (_, build, given) = self.find(given)?;
        build(&given, context).map_err(|cause| given.place(cause))
    }
}

impl<C> std::fmt::Debug for Layer<C> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.kinds.iter().map(Kind::name)).finish()
    }
}
