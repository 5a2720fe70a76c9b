//! What every kind of loss table shares: its units, its notes, and the matching of its columns to the actions.

use sidelong_adversaries::{Adversary, LossTable, TableOptions};

use super::named_set::takes_names;
use super::{Built, files};
use crate::{BuildContext, Kind, Parameters, Registry};

impl Registry {
    /// Adds a kind of adversary that is a table, such as one held in memory. It is built once, and its columns are
    /// matched to the actions as a file's are. It also takes `range`, `rewards` and the keys of
    /// [`TableOptions::KEYS`], which `build` is given as options.
    pub fn with_table(
        self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, &TableOptions) -> Built<LossTable> + Send + Sync + 'static,
    ) -> Self {
        let kind = files::with_keys(kind, TableOptions::KEYS)
            .with_parameter("range", "[low, high]: the values that map to 0 and 1")
            .with_parameter("rewards", "whether higher values are better");
        self.with_adversary(kind, move |given, context| {
            let table = given.once("table", || {
                let table = build(given, &units(given)?)?;
                let (rounds, actions) = (table.round_count().unwrap_or(0), table.action_count());
                let named = table.names().map(|names| format!("from `{}` to `{}`", names[0], names[actions - 1]));
                let named = named.unwrap_or_else(|| "with no header".into());
                given.summarise(format!("{}: {rounds} rounds of {actions} actions, {named}", source(given)?));
                Ok(table)
            })?;
            let table = noted(given, matched(table, given, context)?)?;
            context.table.get_or_init(|| table.clone());
            given.inputs.contents().loss_rounds = table.round_count();
            Ok(table)
        })
    }
}

fn units(given: &Parameters<'_>) -> Built<TableOptions> {
    let options = files::table_options(given)?.with_rewards(given.optional("rewards")?.unwrap_or(false));
    match given.optional::<Vec<f64>>("range")?.as_deref() {
        Some(&[low, high]) => Ok(options.with_range(low, high)),
        Some(_) => given.refuse("range", "`range` must be [low, high]"),
        None => Ok(options),
    }
}

/// The table with its columns in the order of the actions, unless it is the table that names them.
pub(super) fn matched(table: LossTable, given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<LossTable> {
    match context.space.filter(|space| !table.names().is_some_and(|names| takes_names(space, names))) {
        Some(space) => table.aligned_to(space.graph()).or_else(|cause| given.refuse("path", cause)),
        None => Ok(table),
    }
}

/// What a note calls the table.
fn source(given: &Parameters<'_>) -> Built<String> {
    let has_file = given.raw.get("kind").is_some_and(|kind| kind.as_str() == Some("table")) && given.has("path");
    Ok(if has_file { given.text_file("path")?.path.display().to_string() } else { "the table".into() })
}

/// Passes on what was noted in reading the table, and in matching it to the actions.
pub(super) fn noted(given: &Parameters<'_>, table: LossTable) -> Built<LossTable> {
    given.note_table(table.order(), table.fingerprint())?;
    for note in table.notes() {
        given.note(format!("{}: {note}", source(given)?));
    }
    Ok(table)
}
