//! What is read from a table: its numbers round by round, and what else it says of each round.

use std::path::PathBuf;
use std::sync::Arc;

use super::cell::Cells;

/// A table's numbers in its own units, with the rounds in the order of play.
#[derive(Debug, Clone)]
pub struct TableValues {
    pub(super) values: Vec<f64>,
    pub(super) actions: usize,
    pub(super) names: Option<Vec<String>>,
    pub(super) notes: Vec<String>,
    pub(super) origin: Origin,
}

/// Where a table came from, and what it holds beside numbers.
#[derive(Debug, Clone, Default)]
pub(super) struct Origin {
    pub(super) path: Option<PathBuf>,
    pub(super) header_line: Option<usize>,
    /// The file's column for each column of losses, if they were not in long form.
    pub(super) columns: Vec<usize>,
    /// The columns that name each round, and whether they run against the order of play.
    pub(super) labels: Vec<Cells>,
    pub(super) is_reversed: bool,
    pub(super) contexts: Option<RowContexts>,
    pub(super) order: RowOrder,
    pub(super) fingerprint: Option<u32>,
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

/// Each round's context, from some columns of a table. Clones share their storage.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RowContexts {
    pub(super) names: Arc<[String]>,
    pub(super) rounds: Arc<[u32]>,
}

impl RowContexts {
    /// The distinct contexts, in the order in which they are first met. Each is its row's cells, joined by ", ".
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each round's place among the [`names`](Self::names).
    pub fn rounds(&self) -> &[u32] {
        &self.rounds
    }
}

impl TableValues {
    /// The numbers, with [`action_count`](Self::action_count) of them for each round in turn.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The number of actions.
    pub fn action_count(&self) -> usize {
        self.actions
    }

    /// Each action's name, if the table had a header.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// Each round's context, if the options named its columns.
    pub fn contexts(&self) -> Option<&RowContexts> {
        self.origin.contexts.as_ref()
    }

    /// What the table's owner should be told, such as that a column was left out. A sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How the rounds came to be in their order.
    pub fn order(&self) -> RowOrder {
        self.origin.order
    }

    /// Records a checksum of all that is played.
    pub(super) fn take_fingerprint(&mut self) {
        let mut hasher = crc32fast::Hasher::new();
        let contexts = self.contexts().into_iter();
        let rounds = contexts.clone().flat_map(|contexts| contexts.rounds()).map(|&context| f64::from(context));
        let mut bytes = Vec::new();
        for number in self.values.iter().copied().chain(rounds) {
            bytes.extend_from_slice(&number.to_le_bytes());
            if bytes.len() == 1 << 16 {
                hasher.update(&std::mem::take(&mut bytes));
            }
        }
        hasher.update(&bytes);
        for name in self.names.iter().flatten().chain(contexts.flat_map(|contexts| contexts.names())) {
            hasher.update(format!("{name}\n").as_bytes());
        }
        self.origin.fingerprint = Some(hasher.finalize());
    }
}
