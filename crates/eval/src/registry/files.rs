//! The kinds that read a file, with the keys that its reader lists.

use sidelong_adversaries::{LossTable, TableOptions};
use sidelong_graphs::Graph;
use sidelong_graphs::read::{self, ArcList, ReadOptions};
use sidelong_text::{Key, Takes};
use toml::{Table, Value};

use super::vertices::with_blind;
use crate::description::{unknown, word};
use crate::{BuildError, ExperimentError, Kind, Parameters};

pub(super) const PATH: &str = "the file, which may be gzipped";

pub(super) fn with_keys<O>(kind: Kind, keys: &[Key<O>]) -> Kind {
    keys.iter().fold(kind, |kind, key| kind.with_parameter(key.name, key.about))
}

/// Declares the keys that [`arc_list`] reads, beside `path`.
pub(super) fn with_list_keys(kind: Kind) -> Kind {
    with_keys(kind, ReadOptions::LIST_KEYS)
}

/// Declares `path`, and the keys that [`table_options`] reads.
pub(super) fn with_table_keys(kind: Kind) -> Kind {
    with_keys(kind.with_parameter("path", PATH), TableOptions::KEYS)
}

fn set<O>(options: &mut O, key: &Key<O>, value: &Value) -> Result<(), String> {
    let outcome = match (&key.takes, value) {
        (Takes::Switch(set), value) => value.as_bool().map(|on| set(options, on)).ok_or("give true or false".into()),
        (Takes::Count(set), value) => {
            word(value).parse().map(|count| set(options, count)).map_err(|_| "give a whole number".into())
        }
        (Takes::Word(_, set), value) => set(options, &word(value)),
        (Takes::Columns(_, set), Value::Array(columns)) => set(options, columns.iter().map(word).collect()),
        (Takes::Columns(..), _) => Err("give a list of columns in [brackets]".into()),
    };
    outcome.map_err(|cause| format!("`{}`: {cause}", key.name))
}

/// A reader's options, from values as an experiment would give them. `keys` are [`TableOptions::KEYS`] or
/// [`ReadOptions::KEYS`], and any other key is refused.
pub fn options_from<O: Default>(keys: &[Key<O>], values: &Table) -> Result<O, BuildError> {
    let mut options = O::default();
    for (name, value) in values {
        let key = keys.iter().find(|key| key.name == name);
        set(&mut options, key.ok_or_else(|| unknown("key", name, keys.iter().map(|key| key.name)))?, value)?;
    }
    Ok(options)
}

/// The same from an experiment, on top of these options, and with each fault at its key.
fn given_options<O>(given: &Parameters<'_>, keys: &[Key<O>], mut options: O) -> Result<O, ExperimentError> {
    for key in keys {
        if let Some(value) = given.optional(key.name)? {
            set(&mut options, key, &value).map_err(|cause| given.error(key.name, cause))?;
        }
    }
    Ok(options)
}

/// The arcs in the file `path`, with the numbers in `column` if one is named.
pub(super) fn arc_list(given: &Parameters<'_>, column: Option<&str>) -> Result<ArcList, ExperimentError> {
    let options = column.into_iter().fold(ReadOptions::new(), ReadOptions::with_column);
    let (options, file) = (given_options(given, ReadOptions::LIST_KEYS, options)?, given.text_file("path")?);
    let path = &file.path;
    let list = read::arcs(file.clone(), &options).map_err(|cause| given.error("path", cause))?;
    given.summarise(format!("{}: {} arcs between {} vertices", path.display(), list.arcs().len(), list.names.len()));
    list.notes.iter().for_each(|note| given.note(format!("{}: {note}", path.display())));
    Ok(list)
}

pub(super) fn graph(given: &Parameters<'_>) -> Result<Graph, BuildError> {
    let (options, text) = (given_options(given, ReadOptions::KEYS, ReadOptions::new())?, given.text_file("path")?);
    let path = &text.path;
    let file = read::file(text.clone(), &options).map_err(|cause| given.error("path", cause))?;
    file.graph().check_room_to_solve().map_err(|cause| given.error("path", format!("{}: {cause}", path.display())))?;
    let graph = with_blind(file.graph().clone(), given, Some(file.loops()))?;
    given.inputs.contents().assumes_direction |= file.assumes_direction() && !given.has("directed");
    given.summarise(format!("{}: {graph}", path.display()));
    let notes = file.notes().iter().cloned().chain(file.note_on_loops().filter(|_| !given.has("blind")));
    notes.for_each(|note| given.note(format!("{}: {note}", path.display())));
    Ok(graph)
}

/// The options that the keys of [`with_table_keys`] give.
pub(super) fn table_options(given: &Parameters<'_>) -> Result<TableOptions, ExperimentError> {
    given_options(given, TableOptions::KEYS, TableOptions::new())
}

/// The table in the file `path`.
pub(super) fn table(given: &Parameters<'_>, options: &TableOptions) -> Result<LossTable, ExperimentError> {
    LossTable::read(given.text_file("path")?, options).map_err(|cause| given.error("path", cause))
}
