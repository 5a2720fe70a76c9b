//! Losses given as a table, with a row for each round and a column for each action.

mod align;
mod cell;
mod columns;
mod file;
mod frame;
mod header;
mod layout;
mod long;
mod number;
mod options;
mod room;
mod rounds;
mod time;
mod units;
mod values;

use std::ops::Range;
use std::sync::Arc;

use nalgebra::DMatrix;
use sidelong_text::{ReadError, TextFile, look_alikes};

pub use frame::{Frame, FrameColumn};
pub use options::{Dates, Order, TableOptions};
pub use room::MAX_TABLE_CELLS;
pub use values::{RowContexts, RowOrder, TableValues};

use crate::Adversary;

/// Running totals are kept after every this many rounds.
const BLOCK: usize = 16;

/// A loss for each round and action, from a file or a matrix.
///
/// It takes 8.5 bytes a loss, which its clones share. A loss and a total over any range each cost O(1).
///
/// ```
/// use nalgebra::DMatrix;
/// use sidelong_adversaries::{Adversary, LossTable};
///
/// let mut table = LossTable::from_matrix(&DMatrix::from_row_slice(3, 2, &[0.0, 1.0, 0.5, 0.25, 1.0, 0.0]))?;
/// assert_eq!(table.round_count(), Some(3));
/// assert_eq!(table.mean_total(0..2, 1), 1.25);
/// # Ok::<(), sidelong_adversaries::ReadError>(())
/// ```
#[derive(Debug, Clone)]
pub struct LossTable {
    table: Arc<TableValues>,
    /// Laid out as the losses are. Row `b` is the sum of the first `b * BLOCK` rounds.
    running_totals: Arc<Vec<f64>>,
    /// Each action's place among the table's columns of losses.
    places: Arc<[usize]>,
    /// In the order of the actions.
    names: Option<Arc<[String]>>,
    notes: Arc<[String]>,
}

impl LossTable {
    /// Reads a file of delimited text, which may be compressed with gzip. A table in memory is a [`Frame`].
    ///
    /// Cells are separated by commas, semicolons, tabs, bars or spaces, and numbers may have a decimal comma or a
    /// per cent sign. A header is optional, and the table may be in long form. Titles, `#` comments and columns of
    /// dates, row numbers or text are left out, as [`notes`](Self::notes) says. A cell that is missing, is not a number
    /// or is out of range is an error, and so is a file that can be read in two ways, until an option settles it.
    pub fn read(path: impl Into<TextFile>, options: &TableOptions) -> Result<Self, ReadError> {
        Self::new(file::read(&path.into(), file::Holding::Losses, options)?)
    }

    /// Copies a matrix with a row for each round, a column for each action, and entries in [0, 1].
    pub fn from_matrix(losses: &DMatrix<f64>) -> Result<Self, ReadError> {
        Self::from_losses(losses.transpose().data.into(), losses.ncols())
    }

    /// Takes losses that lie round by round, with `actions` to a round.
    pub(crate) fn from_losses(mut values: Vec<f64>, actions: usize) -> Result<Self, ReadError> {
        if values.is_empty() {
            return Err(columns::no_losses());
        }
        for (at, value) in values.iter_mut().enumerate() {
            *value =
                units::Units::default().loss(*value).map_err(|it| it.in_cell(at / actions + 1, at % actions, None))?;
        }
        Self::new(TableValues { values, actions, ..TableValues::default() })
    }

    fn new(mut table: TableValues) -> Result<Self, ReadError> {
        let (actions, names, mut notes) = (table.actions, table.names.take(), std::mem::take(&mut table.notes));
        let look_alikes = look_alikes(names.iter().flatten().map(String::as_str));
        notes.extend(look_alikes.map(|note| note + ", so they are different actions"));
        notes.extend((actions == 1).then(|| "there is only one action, so nothing to choose".into()));
        let mut totals = vec![0.0; actions];
        room::make_room(&mut totals, table.values.len() / BLOCK)?;
        for block in table.values.chunks_exact(BLOCK * actions) {
            for place in 0..actions {
                totals.push(totals[totals.len() - actions] + block[place..].iter().step_by(actions).sum::<f64>());
            }
        }
        let (places, names) = ((0..actions).collect(), names.map(Into::into));
        Ok(Self { table: Arc::new(table), running_totals: Arc::new(totals), places, names, notes: notes.into() })
    }

    /// Each action's name, if the table had a header.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// Each action's place among the table's columns of losses, from 0. They differ once it is
    /// [aligned](Self::aligned_to) to a graph that lists its vertices in another order.
    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// What the table's owner should be told, such as that a column was left out. A sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The date, time or other label of a round, counted from 0, if the table has any.
    pub fn label(&self, round: u64) -> Option<String> {
        let TableValues { labels, is_reversed, .. } = &*self.table;
        let later = labels.first()?.len().checked_sub(1)?.checked_sub(usize::try_from(round).ok()?)?;
        let row = if *is_reversed { later } else { round as usize };
        // A full date needs no count of rounds beside it.
        let shown = labels.iter().map(|column| column.get(row));
        let is_dated = time::has_year(labels[0].get(row)).is_some();
        let shown = shown.filter(|cell| !is_dated || cell.number().is_none());
        Some(shown.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" "))
    }

    /// Each round's context, if [the options](TableOptions::with_context) named its columns.
    pub fn contexts(&self) -> Option<&RowContexts> {
        self.table.contexts.as_ref()
    }

    /// How the rounds came to be in their order.
    pub fn order(&self) -> RowOrder {
        self.table.order
    }

    /// A checksum of what is played, where a checksum of the source may not settle that: if the rows were
    /// [turned](RowOrder::Turned), or if a frame gave anything but its columns of numbers as they stood.
    pub fn fingerprint(&self) -> Option<u32> {
        self.table.fingerprint
    }
}

impl Adversary for LossTable {
    fn action_count(&self) -> usize {
        self.places.len()
    }

    #[inline]
    fn loss(&mut self, round: u64, action: usize) -> f64 {
        self.table.values[round as usize * self.table.actions + self.places[action]]
    }

    #[inline]
    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        let (losses, totals, actions) = (&self.table.values, &self.running_totals, self.table.actions);
        let (place, start, end) = (self.places[action], rounds.start as usize, rounds.end as usize);
        let add_up = |rounds: Range<usize>| rounds.fold(0.0, |total, round| total + losses[round * actions + place]);
        let (first, last) = (start.div_ceil(BLOCK), end / BLOCK);
        if first >= last {
            return add_up(start..end);
        }
        // Rounding in the subtraction must not lift a total above its number of rounds.
        let blocks = totals[last * actions + place] - totals[first * actions + place];
        add_up(start..first * BLOCK) + blocks.min(((last - first) * BLOCK) as f64) + add_up(last * BLOCK..end)
    }

    fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        for (total, &action) in totals.iter_mut().zip(actions) {
            *total = self.mean_total(rounds.clone(), action);
        }
    }

    fn round_count(&self) -> Option<u64> {
        Some((self.table.values.len() / self.table.actions) as u64)
    }
}
