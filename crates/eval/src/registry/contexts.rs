//! The kinds for `[context]`.

use std::sync::Arc;

use sidelong_adversaries::TableValues;
use toml::Value;

use super::{Built, files};
use crate::description::word;
use crate::{BuildContext, ContextSequence, Kind, Parameters, Registry};

pub(super) fn add(mut registry: Registry) -> Registry {
    let cycle = Kind::new("cycle", "Contexts that come round in turn, as the hours of a day do")
        .with_parameter("period", "how many there are")
        .with_parameter("rounds", "how many rounds each lasts; 1 by default");
    registry.contexts.put(cycle, Arc::new(in_turn));
    let table =
        files::with_table_keys(Kind::new("table", "A file with a row for each round; equal rows are one context"))
            .with_parameter("columns", "the columns that count, by heading or by number from 1; all by default");
    registry.contexts.put(table, Arc::new(from_table));
    registry
}

fn in_turn(given: &Parameters<'_>, _: &BuildContext<'_>) -> Built<ContextSequence> {
    Ok(ContextSequence::cycle(given.required("period")?, given.optional("rounds")?.unwrap_or(1))?)
}

fn from_table(given: &Parameters<'_>, _: &BuildContext<'_>) -> Built<ContextSequence> {
    let (contexts, order, rows) = given.once("contexts", || {
        let (file, options) = (given.text_file("path")?, files::table_options(given)?);
        let columns = given.optional::<Vec<Value>>("columns")?;
        let options = columns.iter().fold(options, |options, columns| options.with_context(columns.iter().map(word)));
        let values = TableValues::read_contexts(file.clone(), &options).map_err(|cause| given.error("path", cause))?;
        let (path, read) = (file.path.display(), values.contexts.ok_or("the table has no contexts")?);
        let (rounds, distinct) = (read.rounds.len(), read.names.len());
        values.notes.iter().for_each(|note| given.note(format!("{path}: {note}")));
        given.summarise(format!("{path}: {distinct} contexts in {rounds} rounds"));
        if rounds > 1 && distinct == rounds {
            given.note(format!("{path}: no two rows are equal, so no context recurs; choose some with `columns`"));
        }
        let contexts = ContextSequence::listed(read.rounds.iter().copied());
        Ok((contexts.map_err(|cause| given.error("path", format!("{path}: {cause}")))?, values.order, rounds as u64))
    })?;
    given.note_table(order, None)?;
    // A stray row would pair every later loss with another round's context.
    let Some(rounds) = given.inputs.contents().loss_rounds.filter(|&rounds| rounds != rows) else {
        return Ok(contexts);
    };
    given.refuse("path", format!("there are {rows} rows of contexts and {rounds} of losses; see `header` and `rows`"))
}
