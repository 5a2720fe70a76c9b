//! A table in memory. It is judged by the same code as a file, and its numbers stay numbers.

use sidelong_text::{Row, Separator};

use super::cell::{Cell, Cells};
use super::columns::Column;
use super::layout::{Layout, Sample};
use super::number::Losses;
use super::room::make_room;
use super::rounds::Rounds;
use super::{TableError, TableFault, TableOptions, TableValues};

/// A table in memory, as a data frame holds it.
///
/// ```
/// use sidelong_adversaries::{Adversary, Cell, Frame, FrameColumn, LossTable, TableOptions};
///
/// let days = ["2025-03-03", "2025-03-02", "2025-03-01"].into_iter().map(Cell::Text).collect();
/// let frame = Frame {
///     numbers: &[0.3, 0.9, 0.2, 0.8, 0.1, 0.7],
///     columns: vec![FrameColumn::Cells(&days), FrameColumn::Numbers, FrameColumn::Numbers],
///     names: Some(&["day".into(), "eu".into(), "us".into()]),
///     index: 0,
/// };
/// let mut table = LossTable::read(&frame, &TableOptions::new())?;
/// assert_eq!((table.label(0).unwrap(), table.loss(0, 1)), ("2025-03-01".into(), 0.7));
/// # Ok::<(), sidelong_adversaries::TableError>(())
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
#[derive(Debug, Clone, Copy)]
pub enum FrameColumn<'a> {
    /// It is the next column of its numbers.
    Numbers,
    /// The same, and it stands for true and false.
    Flags,
    /// It has these cells.
    Cells(&'a Cells),
}

pub(super) fn read(frame: &Frame<'_>, options: &TableOptions) -> Result<TableValues, TableError> {
    let (width, header) =
        (frame.columns.len(), frame.names.map(|it| Row::default().with_cells(it.iter().map(|name| name.trim()))));
    let numeric = Vec::from_iter((0..width).filter(|&it| !matches!(frame.columns[it], FrameColumn::Cells(_))));
    let mut places = vec![0; width];
    numeric.iter().zip(0..).for_each(|(&column, place)| places[column] = place);
    let length = |column: &FrameColumn| match column {
        FrameColumn::Cells(cells) => cells.len(),
        _ => frame.numbers.len().div_ceil(numeric.len()),
    };
    let height = frame.columns.iter().map(length).max().filter(|_| frame.index < width).unwrap_or(0);
    if let Some(column) = frame.columns.iter().position(|column| length(column) < height) {
        return Err(TableFault::MissingCell.in_cell(length(&frame.columns[column]) + 1, column, header.as_ref()));
    }
    if let Some(names) = frame.names.filter(|names| names.len() != width) {
        return Err(TableFault::NameCount { names: names.len(), actions: width }.into());
    }
    let number = |row: usize, column: usize| frame.numbers.get(row * numeric.len() + places[column]).copied();
    let cell = |row: usize, column: usize| match (frame.columns[column], number(row, column).filter(|it| !it.is_nan()))
    {
        (FrameColumn::Cells(cells), _) => cells.get(row),
        (_, None) => Cell::Text(""),
        (FrameColumn::Flags, Some(flag)) => Cell::Flag(flag != 0.0),
        (FrameColumn::Numbers, Some(number)) => Cell::Number(number),
    };
    let rows = (0..height).filter(|&row| (0..width).any(|column| !cell(row, column).is_empty()));
    let rows = rows.take(options.rows.unwrap_or(usize::MAX));

    // About as many rows as the head of its file would have.
    let head = Vec::from_iter(rows.clone().take((20_000 / width.max(1)).clamp(24, 1_000)));
    let (header, line) = (header.as_ref(), head.first().ok_or(TableFault::NoLosses)? + 1);
    let column = |place| {
        Column::new(head.iter().map(|&row| cell(row, place)).collect(), line, place, header.map(|it| it.cell(place)))
    };
    let (sample, mut notes) =
        (Sample { header, columns: (0..width).map(column).collect(), width, index: frame.index }, Vec::new());
    let layout = Layout::find(sample, options, &mut notes)?;
    let mut rounds = Rounds::new(&layout, header, Losses::new(options, Separator::COMMA, header), options)?;
    if layout.keys.is_none() {
        make_room(&mut rounds.losses, height.saturating_mul(layout.actions.len()))?;
    }
    let is_plain = layout.keys.is_none() && layout.actions == numeric;
    // If no row needs a look of its own, the columns are taken whole.
    let typed = |column: &usize| match frame.columns[*column] {
        FrameColumn::Cells(cells) if !cells.has_text() => Some(cells),
        _ => None,
    };
    let is_whole = is_plain
        && layout.context.is_empty()
        && options.rows.is_none()
        && frame.numbers.len() == height * numeric.len();
    if is_whole
        && layout.heads.iter().chain(&layout.texts).all(|column| typed(column).is_some())
        && let Some(labels) = layout.labels.iter().map(|column| typed(column).cloned()).collect()
        && frame.numbers.iter().all(|&number| options.admits(number))
    {
        (rounds.labels, rounds.count) = (labels, height);
        rounds.losses.extend(frame.numbers.iter().map(|&number| options.scaled(number)));
    } else {
        for row in rows {
            let (line, cell) = (row + 1, |column| cell(row, column));
            rounds.push(line, cell, |cells, column| cells.read_typed(cell(column), line, column))?;
        }
    }
    let skipped = height - rounds.count;
    notes.extend((skipped > 0).then(|| format!("{skipped} of the rows were empty or past --rows, and are no rounds")));
    let mut table = rounds.finish(notes)?;
    if !is_plain || table.contexts().is_some() {
        table.take_fingerprint();
    }
    Ok(table)
}
