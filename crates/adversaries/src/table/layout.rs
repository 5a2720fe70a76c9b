//! What each column holds, judged from the first rounds of a file or of a frame.

use std::collections::HashSet;

use sidelong_text::{Fault, ReadError, Row, find_column, quote};

use super::cell::Cell;
use super::columns::{self, Column, SUMMARIES, is_among, no_losses};
use super::{TableOptions, long};

/// The first rounds.
pub(super) struct Sample<'a> {
    header: Option<&'a Row>,
    /// A column for each cell of the widest row.
    columns: Vec<Column<'a>>,
}

#[derive(Default)]
pub(super) struct Layout<'a> {
    pub(super) header: Option<&'a Row>,
    pub(super) width: usize,
    /// The columns of losses.
    pub(super) actions: Vec<usize>,
    /// In long form, the columns of the round and the action.
    pub(super) keys: Option<[usize; 2]>,
    pub(super) context: Vec<usize>,
    /// The columns that are kept to name each round. If it is dated they tell the time, and the first counts for most.
    pub(super) labels: Vec<usize>,
    pub(super) is_dated: bool,
    /// Where a row that sums up the others would say so.
    pub(super) heads: Vec<usize>,
    /// The columns that are left out only because their first rows hold no number.
    texts: Vec<usize>,
    /// How many of the last columns are a frame's index, which labels the rows for certain.
    pub(super) index: usize,
    pub(super) note: Option<String>,
}

impl<'a> Sample<'a> {
    /// Takes each column's cells. The first are on this `line`.
    pub(super) fn new(header: Option<&'a Row>, line: usize, cells: impl Iterator<Item = Vec<Cell<'a>>>) -> Self {
        let column = |(place, cells)| Column::new(cells, line, place, header.map(|header| header.cell(place)));
        Self { header, columns: cells.enumerate().map(column).collect() }
    }

    fn find(&self, names: &[String]) -> Result<Vec<usize>, ReadError> {
        names.iter().map(|name| find_column(name, self.header, self.columns.len())).collect()
    }

    /// The layout of a table of losses that seems to have `width` columns, of which the last are its `index`.
    pub(super) fn layout(
        mut self,
        width: usize,
        index: usize,
        options: &TableOptions,
    ) -> Result<Layout<'a>, ReadError> {
        let mut layout =
            Layout { header: self.header, context: self.find(&options.context)?, index, ..Layout::default() };
        if let Some(&[round, action, loss]) = options.long.as_ref().map(|it| self.find(it)).transpose()?.as_deref() {
            return layout.long([round, action, loss], self.columns.len());
        }
        let listed = [self.find(options.labels.as_deref().unwrap_or_default())?, layout.context.clone()].concat();
        let width = listed.iter().map(|column| column + 1).fold(width, usize::max);
        let columns = &mut self.columns[..width];
        listed.into_iter().chain(width - index..width).for_each(|column| columns[column].is_label = true);
        if options.labels.is_none() {
            columns::find_labels(columns, options.units)?;
            let free = || columns.iter().filter(|column| !layout.context.contains(&column.place));
            if let Some(columns) = if options.wide { None } else { long::find(free())? } {
                return layout.long(columns, width);
            }
            columns::check_conditions(columns)?;
            layout.note = columns::check_margins(columns)?;
            layout.texts = free().filter(|it| it.is_names() && it.place < width - index).map(|it| it.place).collect();
        }
        layout.actions = columns.iter().filter(|column| !column.is_label).map(|column| column.place).collect();
        layout.heads = (width - index..width).chain(0..*layout.actions.first().ok_or_else(no_losses)?).collect();
        Ok(layout.with_labels(columns, options))
    }

    /// The layout of a table that holds only contexts.
    pub(super) fn contexts(mut self, options: &TableOptions) -> Result<Layout<'a>, ReadError> {
        let mut context = self.find(&options.context)?;
        if context.is_empty() {
            context.extend(self.columns.iter().filter(|column| !column.is_unnamed()).map(|column| column.place));
        }
        // An hour or a weekday alone says nothing of the rows' order.
        self.columns
            .iter_mut()
            .for_each(|it| it.is_label = it.has_year() == Some(true) || !context.contains(&it.place));
        Ok(Layout { header: self.header, context, ..Layout::default() }.with_labels(&self.columns, options))
    }
}

impl Layout<'_> {
    fn long(self, [round, action, loss]: [usize; 3], width: usize) -> Result<Self, ReadError> {
        match round != action && action != loss && loss != round {
            true => Ok(Self { width, actions: vec![loss], keys: Some([round, action]), ..self }),
            false => Err(Fault::Options.because("--long must give three different columns")),
        }
    }

    /// Chooses, of all its columns, those that name each round.
    fn with_labels(mut self, columns: &[Column], options: &TableOptions) -> Self {
        let labels = columns.iter().filter(|column| column.is_label);
        let mut times = Vec::from_iter(labels.filter_map(|it| Some((it.rank_in_time(options.units)?, it.place))));
        times.sort_unstable();
        times.dedup_by_key(|time| time.0);
        (self.width, self.is_dated) = (columns.len(), !times.is_empty());
        self.labels =
            times.iter().map(|time| time.1).chain(self.heads.first().copied().filter(|_| !self.is_dated)).collect();
        self
    }

    /// Refuses a row that shows a column to have been misjudged, or that sums up the others.
    #[inline]
    pub(super) fn check<'c>(
        &self,
        line: usize,
        cell: impl Fn(usize) -> Cell<'c>,
        options: &TableOptions,
    ) -> Result<(), ReadError> {
        let is_loss = |&&column: &&usize| cell(column).text().parse().is_ok_and(|value| options.units.admits(value));
        if let Some(&column) = self.texts.iter().find(is_loss) {
            let cause = "could be a loss; list it in --labels if it is no action";
            let cause = format!("this column starts as text, but {} {cause}", quote(cell(column).text()));
            return Err(Fault::Ambiguous.because(cause).in_cell(line, column, self.header));
        }
        let is_summary = |label: &&str| {
            let label = label.trim_end_matches(':');
            label.starts_with(char::is_alphabetic)
                && (is_among(SUMMARIES, label) || label.eq_ignore_ascii_case("grand total"))
        };
        let summary = self.heads.iter().map(|&column| cell(column).text()).find(is_summary);
        summary.filter(|_| options.rows.is_none()).map_or(Ok(()), |label| Err(summary_row(line, label)))
    }

    /// The actions' names, if a header gives them. They must be there and differ.
    pub(super) fn names(&self) -> Result<Option<Vec<String>>, ReadError> {
        let Some(header) = self.header.filter(|_| self.keys.is_none()) else { return Ok(None) };
        let mut seen = HashSet::new();
        let name = |&column: &usize| match header.cell(column) {
            name if !name.is_empty() && seen.insert(name) => Ok(name.into()),
            name => Err(misnamed(name).in_cell(header.line, column, None)),
        };
        self.actions.iter().map(name).collect::<Result<_, _>>().map(Some)
    }
}

/// The refusal of a column whose name is missing or is taken.
pub(super) fn misnamed(name: &str) -> ReadError {
    Fault::Malformed.because(match name {
        "" => "the header has no name for this column; see --header, or list the column in --labels".into(),
        _ => format!("an earlier column is also called {}; rename one, or see --header", quote(name)),
    })
}

pub(super) fn summary_row(line: usize, label: &str) -> ReadError {
    let cause = "seems to sum up other rows; delete it, or pass --rows with the number of rounds";
    Fault::Ambiguous.at(line, format!("the row {} {cause}", quote(label)))
}
