//! What is read from a table: its numbers round by round, and what else it says of each round.

use std::path::PathBuf;

use super::cell::Cells;

/// A table's numbers, with the rounds in the order of play.
#[derive(Debug, Clone, Default)]
pub struct TableValues {
    /// The numbers, with one for each action in each round in turn.
    pub values: Vec<f64>,
    /// The number of actions.
    pub actions: usize,
    /// Each action's name, if the table had a header.
    pub names: Option<Vec<String>>,
    /// Each round's context, if the options named its columns.
    pub contexts: Option<RowContexts>,
    /// How the rounds came to be in their order.
    pub order: RowOrder,
    /// What the table's owner should be told, such as that a column was left out. A sentence each.
    pub notes: Vec<String>,
    pub(super) fingerprint: Option<u32>,
    pub(super) path: Option<PathBuf>,
    pub(super) header_line: Option<usize>,
    /// The file's column for each column of losses, if they were not in long form.
    pub(super) columns: Vec<usize>,
    /// The columns that name each round, and whether they run against the order of play.
    pub(super) labels: Vec<Cells>,
    pub(super) is_reversed: bool,
}

/// How a table's rounds came to be in their order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RowOrder {
    /// They have no times, and are as written.
    #[default]
    Undated,
    /// The options gave it, or they have times and needed no reversing.
    Known,
    /// Their times only fell, so they were reversed.
    Turned,
}

/// Each round's context, from some columns of a table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RowContexts {
    /// The distinct contexts, in the order in which they are first met. Each is its row's cells, joined by ", ".
    pub names: Vec<String>,
    /// Each round's place among the names.
    pub rounds: Vec<u32>,
}

impl TableValues {
    /// A checksum of all that is played. Run folders keep it, so it must not change.
    pub(super) fn checksum(&self) -> u32 {
        let (mut hasher, mut bytes) = (crc32fast::Hasher::new(), Vec::new());
        let rounds = Vec::from_iter(self.contexts.iter().flat_map(|it| &it.rounds).map(|&context| f64::from(context)));
        for numbers in self.values.chunks(1 << 11).chain(rounds.chunks(1 << 11)) {
            bytes.clear();
            bytes.extend(numbers.iter().map(|number| number.to_le_bytes()));
            hasher.update(bytes.as_flattened());
        }
        for name in self.names.iter().flatten().chain(self.contexts.iter().flat_map(|contexts| &contexts.names)) {
            hasher.update(format!("{name}\n").as_bytes());
        }
        hasher.finalize()
    }
}
