//! What has been seen, in a size that does not depend on the number of rounds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use crate::LearnerError;
use crate::error::ensure;

/// How many rows a played action's log keeps.
const ROWS: usize = 8;

/// Some rounds, and the total loss in them.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub(super) count: f64,
    pub(super) total: f64,
}

impl Tally {
    #[inline]
    pub(super) fn add(&mut self, count: f64, total: f64) {
        self.count += count;
        self.total += total;
    }

    pub(super) fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.total / self.count)
    }

    pub(super) fn is_valid(self) -> bool {
        is_amount(self.count) && is_amount(self.total.abs())
    }
}

/// Whether this could be a count of rounds, or a sum of losses or of their squares.
pub(super) fn is_amount(number: f64) -> bool {
    (0.0..=1e20).contains(&number)
}

fn is_mean(number: f64) -> bool {
    number.abs() <= 2e9
}

/// One action's losses. They come in *batches*: all that was seen of it between two plans.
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
}

impl Record {
    pub(super) fn is_seen(&self) -> bool {
        self.count > 0.0
    }

    pub(super) fn is_valid(&self) -> bool {
        [self.count, self.freedom, self.squares].into_iter().all(is_amount)
            && is_mean(self.mean)
            && self.open.is_valid()
    }
}

/// Every action's record, and which losses were seen together.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Evidence {
    pub(super) records: Vec<Record>,
    /// For each played action that shows several, rows of a number of rounds followed by the total of each action
    /// shown. The last row is being gathered.
    logs: BTreeMap<usize, Vec<f64>>,
    /// The least and the greatest mean of any batch.
    range: (f64, f64),
}

impl Evidence {
    pub(super) fn new(action_count: usize) -> Self {
        Self { records: vec![Record::default(); action_count], logs: BTreeMap::new(), range: (1.0, 0.0) }
    }

    /// The scale of the losses, S: the range of the batches' means, or 1 while they are all the same.
    pub(super) fn scale(&self) -> f64 {
        let range = self.range.1 - self.range.0;
        if range > 1e-12 { range } else { 1.0 }
    }

    /// Notes that `totals`, for all that `played` shows, are of the same rounds.
    #[inline]
    pub(super) fn log(&mut self, played: usize, rounds: f64, totals: &[f64]) {
        let width = totals.len() + 1;
        let log = self.logs.entry(played).or_insert_with(|| vec![0.0; width]);
        let start = log.len() - width;
        log[start] += rounds;
        log[start + 1..].iter_mut().zip(totals).for_each(|(sum, total)| *sum += total);
    }

    /// The closed rows of an action's log, each as its rounds and its totals.
    pub(super) fn rows(&self, played: usize, graph: &Graph) -> impl Iterator<Item = (f64, &[f64])> {
        let rows = self.logs.get(&played).map_or(&[][..], Vec::as_slice).chunks_exact(graph.shows(played).len() + 1);
        rows.filter(|row| row[0] > 0.0).map(|row| (row[0], &row[1..]))
    }

    /// Ends an action's open batch.
    #[inline]
    pub(super) fn close_batch(&mut self, action: usize) {
        let record = &mut self.records[action];
        let Some(mean) = record.open.mean() else { return };
        let rounds = std::mem::take(&mut record.open).count;
        record.freedom += f64::from(record.is_seen());
        record.count += rounds;
        let surprise = mean - record.mean;
        record.mean += surprise * (rounds / record.count);
        record.squares += (rounds * surprise * (mean - record.mean)).max(0.0);
        self.range = (self.range.0.min(mean), self.range.1.max(mean));
    }

    /// Ends every open batch, and the logs' open rows.
    pub(super) fn close(&mut self, graph: &Graph) {
        (0..self.records.len()).for_each(|action| self.close_batch(action));
        for (&played, log) in &mut self.logs {
            let width = graph.shows(played).len() + 1;
            if log[log.len() - width] > 0.0 {
                make_room(log, width);
            }
        }
    }

    /// Makes all that has been seen count for `share` as much.
    pub(super) fn fade(&mut self, share: f64) {
        for record in self.records.iter_mut().filter(|record| record.count > 0.01) {
            record.count *= share;
            record.freedom *= share;
            record.squares *= share;
        }
        self.logs.values_mut().flatten().for_each(|sum| *sum *= share);
        self.logs.retain(|_, log| log[0] > 0.01);
    }

    /// Forgets an action's mean, and starts again from `recent`. A little of its noise is remembered.
    pub(super) fn restart(&mut self, action: usize, recent: Tally) {
        let Record { freedom, squares, .. } = self.records[action];
        let share = 4.0 / freedom.max(4.0);
        let (freedom, squares) = (share * freedom, share * squares);
        self.records[action] = Record { count: 0.0, freedom, mean: 0.0, squares, open: recent };
        self.unpair();
    }

    /// Forgets which losses were seen together.
    pub(super) fn unpair(&mut self) {
        self.logs.clear();
    }

    pub(super) fn validate(&self, graph: &Graph) -> Result<(), LearnerError> {
        ensure(self.records.len() == graph.vertex_count() && self.records.iter().all(Record::is_valid), "the records")?;
        let fits = |(&played, log): (&usize, &Vec<f64>)| {
            played < self.records.len() && !log.is_empty() && log.len() % (graph.shows(played).len() + 1) == 0
        };
        ensure(
            self.logs.iter().all(fits) && self.logs.values().flatten().all(|&sum| is_amount(sum.abs())),
            "the logs",
        )?;
        ensure(is_mean(self.range.0) && is_mean(self.range.1), "the range of the losses")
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
