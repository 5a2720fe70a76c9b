//! The table of a backtest, as its results need it.

use serde::{Deserialize, Serialize};

use crate::game::{Choice, Ledger, Rotation};

/// What a backtest's results say of its table. A run folder stores it, so shards merge without the table.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Backtest {
    pub(crate) rows: u64,
    /// The values that stand for the least and the greatest loss, the lower first.
    pub(crate) range: [f64; 2],
    /// What the learners draw from in the history that starts at the first row.
    pub(crate) first_seed: u64,
    pub(crate) is_rotated: bool,
    pub(crate) current: Option<Choice>,
    /// The actions' names, in the order of the table's columns.
    pub(crate) actions: Vec<String>,
    /// Whether the graph is directed, if it has edges.
    pub(crate) is_directed: Option<bool>,
    /// The table's label for the first row of each of its hundred parts, and for its last row. It may have none.
    pub(crate) labels: Vec<String>,
    /// The best choice in each part.
    pub(crate) best: Vec<Choice>,
    /// Whether a `Service` can play the game: it has one action to a round, and a fixed graph.
    pub(crate) is_served: bool,
    /// The context of the last row, if the table has columns of them.
    pub(crate) last_context: Option<String>,
}

impl Backtest {
    pub(crate) fn width(&self) -> f64 {
        self.range[1] - self.range[0]
    }

    /// The empty ledger of one repeat, which says where it starts.
    pub(crate) fn ledger(&self, repeat: u64) -> Ledger {
        let current = self.current.as_ref().map(|action| action.actions[0]);
        Ledger::new(Rotation::of(self.rows, if self.is_rotated { repeat } else { 0 }), current)
    }
}
