//! What each column holds, judged from the first rounds of a file or of a frame.

use std::collections::HashSet;

use sidelong_text::{Row, find_column};

use super::cell::Cell;
use super::columns::{self, Column, SUMMARIES, is_among};
use super::error::excerpt;
use super::{TableError, TableFault, TableOptions, long};

/// The first rounds.
pub(super) struct Sample<'a> {
    pub(super) header: Option<&'a Row>,
    /// A column for each cell of the widest row.
    pub(super) columns: Vec<Column<'a>>,
    /// How many of them the table seems to have.
    pub(super) width: usize,
    /// How many of the last are a frame's index, which labels the rows for certain.
    pub(super) index: usize,
}

#[derive(Default)]
pub(super) struct Layout {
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
    pub(super) texts: Vec<usize>,
    /// How many of the last columns are a frame's index.
    pub(super) index: usize,
}

impl Sample<'_> {
    pub(super) fn find(&self, names: &[String]) -> Result<Vec<usize>, TableFault> {
        names
            .iter()
            .map(|name| find_column(name, self.header, self.columns.len()).map_err(TableFault::UnknownColumn))
            .collect()
    }
}

impl Layout {
    pub(super) fn find(
        mut sample: Sample,
        options: &TableOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self, TableError> {
        let (context, index) = (sample.find(&options.context)?, sample.index);
        let long = |[round, action, loss]: [usize; 3], width| match round != action && action != loss && loss != round {
            true => Ok(Self {
                width,
                actions: vec![loss],
                keys: Some([round, action]),
                context: context.clone(),
                index,
                ..Self::default()
            }),
            false => Err(TableFault::UnknownColumn("--long must give three different columns".into()).into()),
        };
        if let Some(&[round, action, loss]) = options.long.as_ref().map(|it| sample.find(it)).transpose()?.as_deref() {
            return long([round, action, loss], sample.columns.len());
        }
        let listed = sample.find(options.labels.as_deref().unwrap_or_default())?;
        let width = listed.iter().chain(&context).map(|column| column + 1).fold(sample.width, usize::max);
        sample.columns.truncate(width);
        let columns = &mut sample.columns;
        listed.iter().chain(&context).copied().chain(width - index..width).for_each(|it| columns[it].is_label = true);
        let mut texts = Vec::new();
        if options.labels.is_none() {
            columns::find_labels(columns, options)?;
            let free = || columns.iter().filter(|column| !context.contains(&column.place));
            if let Some(columns) = if options.wide { None } else { long::find(free())? } {
                return long(columns, width);
            }
            columns::check_conditions(columns)?;
            notes.extend(columns::check_margins(columns)?);
            let is_text =
                |it: &&Column| it.is_label && it.numbers.is_empty() && !it.is_counter() && it.place < width - index;
            texts.extend(free().filter(is_text).map(|column| column.place));
        }
        let actions: Vec<usize> = columns.iter().filter(|column| !column.is_label).map(|column| column.place).collect();
        let heads = (width - index..width).chain(0..*actions.first().ok_or(TableFault::NoLosses)?).collect();
        Ok(Self { width, actions, context, heads, texts, index, ..Self::default() }.with_labels(columns, options))
    }

    /// Chooses the columns that name each round.
    pub(super) fn with_labels(mut self, columns: &[Column], options: &TableOptions) -> Self {
        let labels = columns.iter().filter(|column| column.is_label);
        let mut times = Vec::from_iter(labels.filter_map(|it| Some((it.rank_in_time(options)?, it.place))));
        times.sort_unstable();
        times.dedup_by_key(|time| time.0);
        self.is_dated = !times.is_empty();
        self.labels =
            times.iter().map(|time| time.1).chain(self.heads.first().copied().filter(|_| !self.is_dated)).collect();
        self
    }

    /// Refuses a row that shows a column to have been misjudged, or that sums up the others.
    #[inline]
    pub(super) fn check<'a>(
        &self,
        line: usize,
        cell: impl Fn(usize) -> Cell<'a>,
        header: Option<&Row>,
        options: &TableOptions,
    ) -> Result<(), TableError> {
        let is_loss = |&&column: &&usize| cell(column).text().parse().is_ok_and(|value| options.admits(value));
        if let Some(&column) = self.texts.iter().find(is_loss) {
            return Err(TableFault::TextColumn(excerpt(cell(column).text())).in_cell(line, column, header));
        }
        let is_summary = |label: &&str| {
            let label = label.trim_end_matches(':');
            options.rows.is_none() && (is_among(SUMMARIES, label) || label.eq_ignore_ascii_case("grand total"))
        };
        let summary = self.heads.iter().map(|&column| cell(column).text()).find(is_summary);
        summary.map_or(Ok(()), |label| Err(TableFault::SummaryRow(label.into()).on_line(line)))
    }

    /// The actions' names, which must be there and differ.
    pub(super) fn names(&self, header: &Row) -> Result<Vec<String>, TableError> {
        let mut seen = HashSet::new();
        let name = |&column: &usize| match header.cell(column) {
            "" => Err(TableFault::MissingName.in_cell(header.line, column, None)),
            name if seen.insert(name) => Ok(name.into()),
            name => Err(TableFault::RepeatedName(name.into()).in_cell(header.line, column, None)),
        };
        self.actions.iter().map(name).collect()
    }
}
