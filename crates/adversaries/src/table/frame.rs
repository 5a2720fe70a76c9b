//! A table in memory. It is judged by the same code as a file, and its numbers stay numbers.

use sidelong_text::{Fault, ReadError, Row, Separator};

use super::cell::Cell;
use super::columns::no_losses;
use super::layout::Sample;
use super::number::{no_number, respelt};
use super::room::make_room;
use super::rounds::Rounds;
use super::{LossTable, TableOptions, TableValues};

/// A table in memory, as a data frame holds it.
///
/// ```
/// use sidelong_adversaries::{Adversary, Frame, FrameColumn, TableOptions};
///
/// let days = ["2025-03-03", "2025-03-02", "2025-03-01"].map(String::from);
/// let frame = Frame {
///     numbers: &[0.3, 0.9, 0.2, 0.8, 0.1, 0.7],
///     columns: vec![FrameColumn::Texts(&days), FrameColumn::Numbers, FrameColumn::Numbers],
///     names: Some(&["day".into(), "eu".into(), "us".into()]),
///     index: 0,
/// };
/// let mut table = frame.losses(&TableOptions::new())?;
/// assert_eq!((table.label(0).unwrap(), table.loss(0, 1)), ("2025-03-01".into(), 0.7));
/// # Ok::<(), sidelong_adversaries::ReadError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Frame<'a> {
    /// The columns of numbers and of flags, row by row. NaN is a missing value.
    pub numbers: &'a [f64],
    /// Every column, in order.
    pub columns: Vec<FrameColumn<'a>>,
    /// A name for each column, if they have any.
    pub names: Option<&'a [String]>,
    /// How many of the last columns are an index, which labels the rows.
    pub index: usize,
}

/// Where a [`Frame`] keeps a column.
#[derive(Debug, Clone)]
pub enum FrameColumn<'a> {
    /// It is the next column of its numbers.
    Numbers,
    /// The same, and it stands for true and false.
    Flags,
    /// It has these numbers, apart from the others.
    Apart(Vec<f64>),
    /// It has these microseconds since the start of 1970, in UTC. `i64::MIN` is missing, as it is in numpy.
    Times(Vec<i64>),
    /// It has this text, which may spell numbers or dates, and is empty where a value is missing.
    Texts(&'a [String]),
}

impl FrameColumn<'_> {
    /// Its length, unless it is among the frame's numbers.
    fn own_length(&self) -> Option<usize> {
        match self {
            Self::Numbers | Self::Flags => None,
            Self::Apart(numbers) => Some(numbers.len()),
            Self::Times(times) => Some(times.len()),
            Self::Texts(texts) => Some(texts.len()),
        }
    }

    /// `shared` gives its entry among the frame's numbers.
    #[inline]
    fn cell(&self, row: usize, shared: impl Fn() -> f64) -> Cell<'_> {
        match self {
            Self::Numbers if !shared().is_nan() => Cell::Number(shared()),
            Self::Flags if !shared().is_nan() => Cell::Flag(shared() != 0.0),
            Self::Apart(numbers) if !numbers[row].is_nan() => Cell::Number(numbers[row]),
            Self::Times(times) if times[row] != i64::MIN => Cell::Time(times[row]),
            Self::Texts(texts) => Cell::Text(texts[row].trim()),
            _ => Cell::Text(""),
        }
    }
}

impl Frame<'_> {
    /// Its losses, as [`LossTable::read`] would find them in its file.
    pub fn losses(&self, options: &TableOptions) -> Result<LossTable, ReadError> {
        LossTable::new(read(self, options)?)
    }

    /// Its numbers, as [`TableValues::read`] would find them in its file.
    pub fn values(&self, options: &TableOptions) -> Result<TableValues, ReadError> {
        read(self, &options.raw())
    }
}

fn read(frame: &Frame<'_>, options: &TableOptions) -> Result<TableValues, ReadError> {
    options.check()?;
    let Frame { numbers, ref columns, names, index } = *frame;
    let header = names.map(|names| Row::default().with_cells(names.iter().map(|name| name.trim())));
    let (width, header) = (columns.len(), header.as_ref());
    let numeric = Vec::from_iter((0..width).filter(|&column| columns[column].own_length().is_none()));
    let places = Vec::from_iter((0..width).map(|column| numeric.partition_point(|&other| other < column)));
    let length = |column: usize| columns[column].own_length().unwrap_or_else(|| numbers.len().div_ceil(numeric.len()));
    let height = (0..width).map(length).max().filter(|_| index < width).unwrap_or(0);
    if let Some(column) = (0..width).find(|&column| length(column) < height) {
        return Err(no_number(Cell::Text("")).in_cell(length(column) + 1, column, header));
    }
    if let Some(names) = names.filter(|names| names.len() != width) {
        return Err(Fault::Malformed.because(format!("there are {} names for {width} columns", names.len())));
    }
    let respell = |column: &FrameColumn| match (column, options.decimal_comma) {
        (FrameColumn::Texts(texts), Some(is_comma)) => texts.iter().map(|it| respelt(it.trim(), is_comma)).collect(),
        _ => Vec::new(),
    };
    let respelt: Vec<Vec<String>> = columns.iter().map(respell).collect();
    let cell = |row: usize, column: usize| {
        let shared = || numbers.get(row * numeric.len() + places[column]).copied().unwrap_or(f64::NAN);
        respelt[column].get(row).map_or_else(|| columns[column].cell(row, shared), |text| Cell::Text(text))
    };
    let rows = (0..height).filter(|&row| (0..width).any(|column| !cell(row, column).is_empty()));
    let rows = rows.take(options.rows.unwrap_or(usize::MAX));

    // About as many rows as the head of its file would have.
    let head = Vec::from_iter(rows.clone().take((20_000 / width.max(1)).clamp(24, 1_000)));
    let cells = (0..width).map(|column| head.iter().map(|&row| cell(row, column)).collect());
    let layout = Sample::new(header, head.first().ok_or_else(no_losses)? + 1, cells).layout(width, index, options)?;
    let mut rounds = Rounds::new(&layout, Separator::COMMA, options)?;
    let (is_plain, units) = (layout.keys.is_none() && layout.actions == numeric, options.units);
    make_room(&mut rounds.table.values, height.saturating_mul(layout.actions.len()))?;
    // If no number needs a look of its own, they are all taken at once.
    let is_whole = is_plain && numbers.len() == height * numeric.len() && numbers.iter().all(|&it| units.admits(it));
    for row in rows {
        match is_whole {
            true => rounds.describe(row + 1, |column| cell(row, column))?,
            false => rounds.push(row + 1, |column| cell(row, column))?,
        }
    }
    if is_whole {
        rounds.table.values.extend(numbers[..rounds.count * numeric.len()].iter().map(|&number| units.scaled(number)));
    }
    let skipped = height - rounds.count;
    let note = (skipped > 0).then(|| format!("{skipped} of the rows were empty or past --rows, and are no rounds"));
    rounds.table.notes.extend(note);
    rounds.finish(!is_plain || !layout.context.is_empty())
}
