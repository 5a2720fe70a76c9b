//! A history that starts at another row of a table, and wraps round.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sidelong_adversaries::{Adversary, History};

/// Which row each round plays. The default is the row of the same number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rotation {
    start: u64,
    pub(super) rows: u64,
}

impl Default for Rotation {
    fn default() -> Self {
        Self { start: 0, rows: u64::MAX }
    }
}

impl Rotation {
    /// The history with this number. History 0 starts at the first row, and no start comes twice before all have come.
    ///
    /// Each starts about 0.618 of the table after the last, so that any number of them are spread evenly. The step has
    /// no factor in common with the number of rows, or a table of whole days might always start at midnight.
    pub(crate) fn of(rows: u64, history: u64) -> Self {
        fn common_factor(one: u64, other: u64) -> u64 {
            if other == 0 { one } else { common_factor(other, one % other) }
        }
        let step = ((rows as f64 * 0.618_033_988_749_895) as u64..).find(|&step| common_factor(step, rows) == 1);
        Self { start: (u128::from(history) * u128::from(step.unwrap_or(1)) % u128::from(rows)) as u64, rows }
    }

    #[inline]
    pub(super) fn row(self, round: u64) -> u64 {
        let row = round + self.start;
        if row < self.rows { row } else { row - self.rows }
    }

    /// The number of rounds from the start to the end of this many rows, from 1 to all of them.
    pub(super) fn rounds_to(self, rows: u64) -> u64 {
        if rows > self.start { rows - self.start } else { rows + self.rows - self.start }
    }

    /// The rows of these rounds: those up to the table's end, and those after the wrap, which are mostly none.
    #[inline]
    pub(super) fn rows_of(self, rounds: Range<u64>) -> (Range<u64>, Range<u64>) {
        let first = self.row(rounds.start);
        let end = first + (rounds.end - rounds.start);
        (first..end.min(self.rows), 0..end.saturating_sub(self.rows))
    }

    /// The same losses in this order. Nothing is copied.
    pub(crate) fn applied_to(self, losses: Box<dyn Adversary>) -> Box<dyn Adversary> {
        if self.start == 0 { losses } else { Box::new(Rotated(losses, self)) }
    }
}

struct Rotated(Box<dyn Adversary>, Rotation);

impl Adversary for Rotated {
    fn action_count(&self) -> usize {
        self.0.action_count()
    }

    fn loss(&mut self, round: u64, action: usize) -> f64 {
        self.0.loss(self.1.row(round), action)
    }

    fn mean(&mut self, round: u64, action: usize) -> f64 {
        self.0.mean(self.1.row(round), action)
    }

    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        let (rows, wrapped) = self.1.rows_of(rounds);
        self.0.mean_total(rows, action) + if wrapped.is_empty() { 0.0 } else { self.0.mean_total(wrapped, action) }
    }

    fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        let (rows, wrapped) = self.1.rows_of(rounds);
        self.0.loss_totals(rows, actions, totals);
        if !wrapped.is_empty() {
            let mut rest = vec![0.0; actions.len()];
            self.0.loss_totals(wrapped, actions, &mut rest);
            totals.iter_mut().zip(rest).for_each(|(total, rest)| *total += rest);
        }
    }

    fn round_count(&self) -> Option<u64> {
        Some(self.1.rows)
    }

    fn memory(&self) -> u64 {
        self.0.memory()
    }

    fn unsettled_loss(&mut self, round: u64, history: &History) -> f64 {
        self.0.unsettled_loss(self.1.row(round), history)
    }

    fn unsettled_mean(&mut self, round: u64, history: &History) -> f64 {
        self.0.unsettled_mean(self.1.row(round), history)
    }
}
