//! The kinds for `[context]`.

use std::sync::Arc;

use sidelong_adversaries::TableValues;
use toml::Value;

use super::{Built, files};
use crate::{ContextSequence, ExperimentError, Kind, Parameters, Registry};

pub(super) fn add(mut registry: Registry) -> Registry {
    let cycle = Kind::new("cycle", "Contexts that come round in turn, as the hours of a day do")
        .with_parameter("period", "how many there are")
        .with_parameter("rounds", "how many rounds each lasts; 1 by default");
    registry.contexts.put(
        cycle,
        Arc::new(|given| {
            Ok(ContextSequence::cycle(given.required("period")?, given.optional("rounds")?.unwrap_or(1))?)
        }),
    );
    let table =
        files::with_table_keys(Kind::new("table", "A file with a row for each round; equal rows are one context"))
            .with_parameter("columns", "the columns that count, by heading or by number from 1; all by default");
    registry.contexts.put(table, Arc::new(from_table));
    registry
}

fn from_table(given: &Parameters<'_>) -> Built<ContextSequence> {
    let (contexts, order, rows) = given.once("contexts", || {
        let (file, options) = (given.text_file("path")?, files::table_options(given)?);
        let columns = given.optional::<Vec<Value>>("columns")?.map(|columns| columns.into_iter().map(files::word));
        let options = columns.into_iter().fold(options, |options, columns| options.with_context(columns));
        let values = TableValues::read_contexts(file.clone(), &options).map_err(|cause| given.error("path", cause))?;
        let (path, read) = (file.path.display(), values.contexts().ok_or("the table has no contexts")?);
        let (rounds, distinct) = (read.rounds().len(), read.names().len());
        values.notes().iter().for_each(|note| given.note(format!("{path}: {note}")));
        given.summarise(format!("{path}: {distinct} contexts in {rounds} rounds"));
        if rounds > 1 && distinct == rounds {
            given.note(format!("{path}: no two rows are equal, so no context recurs; choose some with `columns`"));
        }
        let contexts = ContextSequence::listed(read.rounds().iter().copied());
        Ok((contexts.map_err(|cause| given.error("path", format!("{path}: {cause}")))?, values.order(), rounds as u64))
    })?;
    given.note_table(order, None)?;
    // A stray row would pair every later loss with another round's context.
    if let Some(rounds) = given.inputs().loss_rounds().filter(|&rounds| rounds != rows) {
        let cause = format!("there are {rows} rows of contexts and {rounds} of losses; see `header` and `rows`");
        return Err(given.error("path", cause).into());
    }
    Ok(contexts)
}

impl Registry {
    /// Each round's context, from the table that describes them.
    pub(crate) fn context_sequence(&self, parameters: &Parameters<'_>) -> Result<ContextSequence, ExperimentError> {
        let (_, build, given) = self.contexts.find(parameters)?;
        build(&given).map_err(|cause| parameters.place(cause))
    }
}
