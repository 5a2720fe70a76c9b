//! The keys that say how a file is read, for every kind that reads one.

use std::fmt::Display;
use std::str::FromStr;

use sidelong_adversaries::{LossTable, TableOptions};
use sidelong_graphs::Graph;
use sidelong_graphs::read::{self, ArcList, Format, ReadOptions};
use toml::Value;

use super::graphs::with_blind;
use crate::{BuildError, ExperimentError, Kind, Parameters};

/// Declares the keys for any delimited text.
fn with_text_keys(kind: Kind) -> Kind {
    kind.with_parameter("separator", "one mark, or comma, semicolon, bar, tab or space; recognised by default")
        .with_parameter("header", "true, false, or the header's line; recognised by default")
}

/// Declares the keys that [`arc_list`] reads, beside `path`.
pub(super) fn with_list_keys(kind: Kind) -> Kind {
    with_text_keys(kind)
        .with_parameter("ends", "[from, to]: the columns of an edge's ends, by heading or by number from 1")
        .with_parameter("weight", "a column in which 0 means that the row is no edge")
}

/// Declares the keys that [`table`] reads.
pub(super) fn with_table_keys(kind: Kind) -> Kind {
    with_text_keys(kind.with_parameter("path", "the file, which may be gzipped"))
        .with_parameter("decimal", "\"point\" or \"comma\"; the other may then separate thousands")
        .with_parameter("labels", "the columns that are no actions, by heading or by number from 1; [] for none")
        .with_parameter("long", "[round, action, value]: the columns of a table with a row for each round and action")
        .with_parameter("wide", "true if the table has a row for each round, whatever it looks like")
        .with_parameter("rows", "how many rows to read below the header; all by default")
}

/// The kind that [`graph`] builds.
pub(super) fn graph_kind() -> Kind {
    let kind = Kind::new("file", "An edge list, a matrix, or DIMACS, PACE, METIS, Matrix Market, GraphML or GML")
        .with_parameter("path", "the file, which may be gzipped")
        .with_parameter("directed", "whether `u v` means only that u shows v")
        .with_parameter("format", "edges, adjlist, matrix, dimacs, pace, metis, mtx, graphml or gml; or recognised")
        .with_parameter("names", "the attribute that names the vertices in GraphML or GML")
        .with_parameter("blind", "\"unlisted\" for the vertices with no loop in the file, \"all\", or a list of names");
    with_list_keys(kind)
}

/// A value as it would be typed on the command line.
pub(super) fn word(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn parsed<T: FromStr<Err: Display>>(given: &Parameters<'_>, key: &str) -> Result<Option<T>, ExperimentError> {
    let parse = |value| word(value).parse().map_err(|cause: T::Err| given.error(key, cause.to_string()));
    given.optional(key)?.map(parse).transpose()
}

/// The columns listed under `key`, which must be these.
fn columns<const N: usize>(
    given: &Parameters<'_>,
    key: &str,
    meanings: [&str; N],
) -> Result<Option<[String; N]>, ExperimentError> {
    let miscounted = |_| given.error(key, format!("`{key}` must be the columns [{}]", meanings.join(", ")));
    let named = |list: Vec<Value>| Ok(<[Value; N]>::try_from(list).map_err(miscounted)?.map(word));
    given.optional(key)?.map(named).transpose()
}

/// Applies an option, if it was given.
fn with<O, T>(options: O, value: Option<T>, apply: impl FnOnce(O, T) -> O) -> O {
    match value {
        Some(value) => apply(options, value),
        None => options,
    }
}

fn list_options(given: &Parameters<'_>) -> Result<ReadOptions, ExperimentError> {
    let options = with(ReadOptions::new(), parsed(given, "separator")?, ReadOptions::with_separator);
    let options = with(options, parsed(given, "header")?, ReadOptions::with_header);
    let options = with(options, columns(given, "ends", ["from", "to"])?, |it, [from, to]| it.with_ends(from, to));
    Ok(with(options, given.optional("weight")?.map(word), ReadOptions::with_weight))
}

/// The arcs in the file `path`, with the numbers in `column` if one is named.
pub(super) fn arc_list(given: &Parameters<'_>, column: Option<&str>) -> Result<ArcList, ExperimentError> {
    let (options, path) = (with(list_options(given)?, column, ReadOptions::with_column), given.file("path")?);
    let list = read::arcs_with(&path, &options).map_err(|cause| given.error("path", cause))?;
    given.note(format!("{}: {} arcs between {} vertices", path.display(), list.arcs().len(), list.names().len()));
    list.notes().iter().for_each(|note| given.note(format!("{}: {note}", path.display())));
    Ok(list)
}

pub(super) fn graph(given: &Parameters<'_>) -> Result<Graph, BuildError> {
    let options = with(list_options(given)?, given.optional::<String>("names")?, ReadOptions::with_names)
        .with_directed(given.optional("directed")?.unwrap_or(false))
        .with_format(parsed::<Format>(given, "format")?);
    let path = given.file("path")?;
    let file = read::file(&path, &options).map_err(|cause| given.error("path", cause))?;
    file.graph().check_room_to_solve().map_err(|cause| given.error("path", format!("{}: {cause}", path.display())))?;
    let graph = with_blind(file.graph().clone(), given, Some(file.loops()))?;
    let on_loops = if given.optional::<Value>("blind")?.is_none() { file.note_on_loops() } else { None };
    let notes = [graph.to_string()].into_iter().chain(file.notes().iter().cloned()).chain(on_loops);
    notes.for_each(|note| given.note(format!("{}: {note}", path.display())));
    Ok(graph)
}

/// The table in the file `path`. `units` holds its range, and whether it is of rewards.
pub(super) fn table(given: &Parameters<'_>, units: TableOptions) -> Result<LossTable, ExperimentError> {
    let options = with(units, parsed(given, "separator")?, TableOptions::with_separator);
    let options = with(options, parsed(given, "header")?, TableOptions::with_header);
    let is_comma = given.has("decimal").then(|| given.one_of("decimal", &[("point", false), ("comma", true)]));
    let options = with(options, is_comma.transpose()?, TableOptions::with_decimal_comma);
    let options = with(options, given.optional("rows")?, TableOptions::with_rows);
    let (labels, is_wide) = (given.optional::<Vec<Value>>("labels")?, given.optional("wide")?.unwrap_or(false));
    let options = match columns(given, "long", ["round", "action", "value"])? {
        Some(_) if is_wide || labels.is_some() => {
            return Err(given.error("long", "`long` names every column that is read, so leave out `wide` and `labels`"));
        }
        Some([round, action, value]) => options.with_long(round, action, value),
        None if is_wide => options.with_wide(),
        None => options,
    };
    let options = with(options, labels, |options, labels| options.with_labels(labels.into_iter().map(word)));
    LossTable::read(given.file("path")?, &options).map_err(|cause| given.error("path", cause))
}
