//! What has been seen, in a size that does not depend on the number of rounds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

/// How many rows a played action's log keeps.
const ROWS: usize = 8;

/// Some rounds, and the total loss in them.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) count: f64,
    pub(crate) total: f64,
}

impl Tally {
    #[inline]
    pub(crate) fn add(&mut self, count: f64, total: f64) {
        self.count += count;
        self.total += total;
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.total / self.count)
    }

    pub(crate) fn is_valid(self) -> bool {
        is_amount(self.count) && is_amount(self.total.abs())
    }
}

/// Whether this could be a count of rounds, or the size of a sum of losses or of their squares.
pub(super) fn is_amount(number: f64) -> bool {
    (0.0..=1e36).contains(&number)
}

/// One action's losses since it last changed. They come in *batches*: all that was seen of it between two plans.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The rounds in its closed batches, n.
    pub(super) count: f64,
    /// The number of those batches, less one: the degrees of freedom of `squares`.
    pub(super) freedom: f64,
    pub(super) mean: f64,
    /// The centred sum of squares of the batches' means, each weighted by its rounds, SS.
    pub(super) squares: f64,
    /// The batch being gathered.
    pub(super) open: Tally,
    /// How many of its losses were wild, and their excess, which the batches leave out.
    pub(super) wild: Tally,
}

impl Record {
    pub(super) fn is_seen(&self) -> bool {
        self.count > 0.0
    }

    /// Ends the open batch.
    #[inline]
    pub(super) fn close_batch(&mut self) {
        let Some(mean) = self.open.mean() else { return };
        let rounds = std::mem::take(&mut self.open).count;
        self.freedom += f64::from(self.is_seen());
        self.count += rounds;
        let surprise = mean - self.mean;
        self.mean += surprise * (rounds / self.count);
        self.squares += (rounds * surprise * (mean - self.mean)).max(0.0);
    }

    /// A record that starts again from `recent`, and remembers a little of this one's noise.
    pub(super) fn restarted(&self, recent: Tally) -> Self {
        let share = 4.0 / self.freedom.max(4.0);
        Self { freedom: share * self.freedom, squares: share * self.squares, open: recent, ..Self::default() }
    }

    pub(super) fn is_valid(&self) -> bool {
        [self.count, self.freedom, self.squares, self.mean.abs()].into_iter().all(is_amount)
            && self.open.is_valid()
            && self.wild.is_valid()
    }
}

/// Which losses were seen together. Each played action that shows several has rows of a number of rounds, followed by
/// the total of each action shown. The last row is being gathered.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Logs(BTreeMap<usize, Vec<f64>>);

impl Logs {
    /// Notes that `totals`, for all that `played` shows, are of the same rounds.
    #[inline]
    pub(super) fn add(&mut self, played: usize, rounds: f64, totals: &[f64]) {
        let width = totals.len() + 1;
        let log = self.0.entry(played).or_insert_with(|| vec![0.0; width]);
        let start = log.len() - width;
        log[start] += rounds;
        log[start + 1..].iter_mut().zip(totals).for_each(|(sum, total)| *sum += total);
    }

    /// The closed rows of an action's log, each as its rounds and its totals.
    pub(super) fn rows(&self, played: usize, graph: &Graph) -> impl Iterator<Item = (f64, &[f64])> {
        let rows = self.0.get(&played).map_or(&[][..], Vec::as_slice).chunks_exact(graph.shows(played).len() + 1);
        rows.filter(|row| row[0] > 0.0).map(|row| (row[0], &row[1..]))
    }

    /// Ends the open rows.
    pub(super) fn close(&mut self, graph: &Graph) {
        for (&played, log) in &mut self.0 {
            let width = graph.shows(played).len() + 1;
            if log[log.len() - width] > 0.0 {
                make_room(log, width);
            }
        }
    }

    pub(super) fn are_valid(&self, graph: &Graph) -> bool {
        self.0.iter().all(|(&played, log)| {
            let fits = played < graph.vertex_count() && log.len().is_multiple_of(graph.shows(played).len() + 1);
            fits && !log.is_empty() && log.iter().all(|sum| is_amount(sum.abs()))
        })
    }
}

/// Adds an empty row. A full log first merges the two neighbouring rows that have the fewest rounds.
fn make_room(log: &mut Vec<f64>, width: usize) {
    let rows = log.len() / width;
    if rows > ROWS {
        let rounds = |row: usize| log[row * width] + log[(row + 1) * width];
        let start = width * (0..rows - 1).min_by(|&one, &other| rounds(one).total_cmp(&rounds(other))).unwrap_or(0);
        (start..start + width).for_each(|place| log[place] += log[place + width]);
        log.drain(start + width..start + 2 * width);
    }
    log.reserve_exact(width);
    log.resize(log.len() + width, 0.0);
}
