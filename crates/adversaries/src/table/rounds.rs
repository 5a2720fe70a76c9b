//! Gathers the rows of a file or of a frame in one pass, and puts them in the order of play.

use std::collections::HashSet;
use std::fmt::Write;

use sidelong_text::{ReadError, Separator, left_out, look_alikes};

use super::cell::{Cell, Cells, Keys};
use super::columns::is_among;
use super::layout::{Layout, summary_row};
use super::long::Entries;
use super::number::Losses;
use super::room::make_room;
use super::time::{self, Trend};
use super::{Order, RowContexts, RowOrder, TableOptions, TableValues};

pub(super) struct Rounds<'a> {
    layout: &'a Layout<'a>,
    options: &'a TableOptions,
    losses: Losses<'a>,
    /// So far it has the rows as they are written, and there are `count` of them.
    pub(super) table: TableValues,
    pub(super) count: usize,
    entries: Entries,
    contexts: Keys,
    /// Room to spell a context in.
    context: String,
    worded: Worded,
}

/// The rows whose label has no digit.
#[derive(Default)]
struct Worded {
    count: usize,
    /// The label of the table's first row, if that is one of them.
    first: String,
    /// The latest one's label, its place among all the rows from 1, and its line.
    label: String,
    row: usize,
    line: usize,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(layout: &'a Layout, separator: Separator, options: &'a TableOptions) -> Result<Self, ReadError> {
        let table = TableValues {
            actions: layout.actions.len(),
            names: layout.names()?,
            order: if layout.is_dated || options.order.is_some() { RowOrder::Known } else { RowOrder::Undated },
            notes: Vec::from_iter(layout.note.clone()),
            header_line: layout.header.map(|header| header.line),
            columns: if layout.keys.is_none() { layout.actions.clone() } else { Vec::new() },
            labels: vec![Cells::default(); layout.labels.len()],
            ..TableValues::default()
        };
        let losses = Losses::new(options, separator, layout.header);
        let (count, entries, contexts, context, worded) = Default::default();
        Ok(Self { layout, options, losses, table, count, entries, contexts, context, worded })
    }

    /// Adds a row.
    #[inline]
    pub(super) fn push<'c>(&mut self, line: usize, cell: impl Fn(usize) -> Cell<'c>) -> Result<(), ReadError> {
        self.describe(line, &cell)?;
        make_room(&mut self.table.values, self.table.actions).map_err(|error| error.on_line(line))?;
        for &column in &self.layout.actions {
            self.table.values.push(self.losses.read(cell(column), line, column)?);
        }
        self.layout.keys.map_or(Ok(()), |keys| self.entries.push(keys, line, cell))
    }

    /// Adds a line without cutting it into cells, and says so, if it is dates or counters and then plain numbers.
    #[inline]
    pub(super) fn take(&mut self, line: usize, text: &str, mark: char) -> Result<bool, ReadError> {
        let (labels, TableValues { values, actions, .. }) = (self.layout.actions[0], &mut self.table);
        let is_label =
            |cell: &str| cell.starts_with(|first: char| first.is_ascii_digit()) && !cell.contains(['"', '\t']);
        let mut cells = text.splitn(labels + 1, mark);
        let is_taken = cells.by_ref().take(labels).all(is_label)
            && make_room(values, *actions).is_ok()
            && self.losses.read_plain(cells.next().unwrap_or_default(), mark as u8, *actions, values);
        if is_taken {
            self.describe(line, |column| Cell::Text(text.split(mark).nth(column).unwrap_or_default().trim()))?;
        }
        Ok(is_taken)
    }

    /// Checks and keeps what a row says beside its losses.
    #[inline]
    pub(super) fn describe<'c>(&mut self, line: usize, cell: impl Fn(usize) -> Cell<'c>) -> Result<(), ReadError> {
        self.layout.check(line, &cell, self.options)?;
        self.count += 1;
        self.table.labels.iter_mut().zip(&self.layout.labels).for_each(|(labels, &column)| labels.push(cell(column)));
        if let Some(label) = self.layout.heads.first().map(|&column| cell(column)).filter(|label| !label.has_digit()) {
            let worded = &mut self.worded;
            worded.first.push_str(if self.count == 1 { label.text() } else { "" });
            worded.label.replace_range(.., label.text());
            (worded.row, worded.line, worded.count) = (self.count, line, worded.count + 1);
        }
        self.context.clear();
        self.layout.context.iter().try_for_each(|&column| write!(self.context, ", {}", cell(column))).ok();
        self.context.get(2..).map_or(Ok(()), |context| self.contexts.push(Cell::Text(context)))
    }

    /// Refuses a last row that is no round. A pivot table's margin has one name for its row and its column, and other
    /// footers end a run of dates or numbers.
    fn check_footer(&self) -> Result<(), ReadError> {
        let Worded { count, first, label, row, line } = &self.worded;
        let margin = self.layout.header.map(|top| top.cell((top.width() - self.layout.index).saturating_sub(1)));
        let is_margin = (margin == Some(label) || is_among("all", label)) && label != first;
        match *row == self.count && self.options.rows.is_none() && (is_margin || *row > 2 && *count == 1) {
            true => Err(summary_row(*line, label)),
            false => Ok(()),
        }
    }

    /// The table in the order of play. It has a fingerprint if it `is_altered` from its source, or is turned round.
    pub(super) fn finish(self, is_altered: bool) -> Result<TableValues, ReadError> {
        let footer = self.check_footer();
        let Self { layout, options, losses, mut table, entries, mut contexts, .. } = self;
        losses.finish().and(footer)?;
        if layout.keys.is_some() {
            let heading = layout.header.map_or("", |header| header.cell(layout.actions[0]));
            entries.pivot(&mut table, &mut contexts.rows, heading, options)?;
        } else if layout.is_dated && options.order.is_none_or(|order| order == Order::Time) {
            let trend = time::trend(&table.labels, options)?;
            table.order = if trend == Trend::Falling { RowOrder::Turned } else { table.order };
            table.notes.extend(trend.note().map(String::from));
        }
        table.is_reversed = table.order == RowOrder::Turned || options.order == Some(Order::Reversed);
        if table.is_reversed {
            let mut rounds = table.values.chunks_exact_mut(table.actions.max(1));
            while let (Some(early), Some(late)) = (rounds.next(), rounds.next_back()) {
                early.swap_with_slice(late);
            }
            contexts.rows.reverse();
        }
        table.values.shrink_to_fit();

        let used: HashSet<_> =
            layout.actions.iter().chain(layout.keys.iter().flatten()).chain(&layout.context).collect();
        let unused = (0..layout.width - layout.index).filter(|column| table.actions > 0 && !used.contains(column));
        let advice = if layout.keys.is_none() { " (see --labels)" } else { "" };
        table.notes.extend(left_out(unused, layout.header).map(|note| note + advice));
        table.contexts = (!layout.context.is_empty()).then(|| as_met(contexts));
        let alike = look_alikes(table.contexts.iter().flat_map(|contexts| &contexts.names).map(String::as_str));
        table.notes.extend(alike.map(|note| note + ", so they are different contexts"));
        table.fingerprint = (is_altered || table.order == RowOrder::Turned).then(|| table.checksum());
        Ok(table)
    }
}

/// Numbers the contexts again, as the rounds meet them, so that the order of the rows leaves no trace.
fn as_met(Keys { cells, rows: mut rounds, .. }: Keys) -> RowContexts {
    let (mut names, mut numbers) = (Vec::new(), vec![None; cells.len()]);
    for context in &mut rounds {
        *context = *numbers[*context as usize].get_or_insert_with(|| {
            names.push(cells.get(*context as usize).to_string());
            names.len() as u32 - 1
        });
    }
    RowContexts { names, rounds }
}
