//! Gathers the rows of a file or of a frame in one pass, and puts them in the order of play.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use sidelong_text::{Row, left_out, look_alikes, quote};

use super::cell::{Cell, Cells};
use super::columns::is_among;
use super::error::excerpt;
use super::layout::Layout;
use super::long::Entries;
use super::number::Losses;
use super::room::make_room;
use super::time::{self, Trend};
use super::values::Origin;
use super::{Order, RowContexts, RowOrder, TableError, TableFault, TableOptions, TableValues};

pub(super) struct Rounds<'a> {
    layout: &'a Layout,
    options: &'a TableOptions,
    header: Option<&'a Row>,
    names: Option<Vec<String>>,
    pub(super) cells: Losses<'a>,
    pub(super) losses: Vec<f64>,
    entries: Entries,
    pub(super) labels: Vec<Cells>,
    contexts: Contexts,
    pub(super) count: usize,
    worded: Worded,
}

/// The contexts met so far, and each row's number among them.
#[derive(Default)]
struct Contexts {
    known: HashMap<String, u32>,
    latest: String,
    rows: Vec<u32>,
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
    pub(super) fn new(
        layout: &'a Layout,
        header: Option<&'a Row>,
        cells: Losses<'a>,
        options: &'a TableOptions,
    ) -> Result<Self, TableError> {
        let names = header.filter(|_| layout.keys.is_none()).map(|header| layout.names(header)).transpose()?;
        let (losses, entries, contexts, count, worded) = Default::default();
        let labels = vec![Cells::default(); layout.labels.len()];
        Ok(Self { layout, options, header, names, cells, losses, entries, labels, contexts, count, worded })
    }

    /// Adds a row. `loss` reads the cell in a column of losses.
    #[inline]
    pub(super) fn push<'c>(
        &mut self,
        line: usize,
        cell: impl Fn(usize) -> Cell<'c>,
        loss: impl Fn(&mut Losses, usize) -> Result<f64, TableError>,
    ) -> Result<(), TableError> {
        let layout = self.layout;
        layout.check(line, &cell, self.header, self.options)?;
        self.describe(line, &cell);
        if let Some(keys) = layout.keys {
            let (context, loss) = (self.contexts.rows.pop().unwrap_or(0), loss(&mut self.cells, layout.actions[0])?);
            return self.entries.push(keys.map(|column| (cell(column), column)), context, line, loss);
        }
        make_room(&mut self.losses, layout.actions.len()).map_err(|fault| fault.on_line(line))?;
        layout.actions.iter().try_for_each(|&column| loss(&mut self.cells, column).map(|loss| self.losses.push(loss)))
    }

    /// Keeps what a row says beside its losses.
    #[inline]
    pub(super) fn describe<'c>(&mut self, line: usize, cell: impl Fn(usize) -> Cell<'c>) {
        self.count += 1;
        self.labels.iter_mut().zip(&self.layout.labels).for_each(|(labels, &column)| labels.push(cell(column)));
        if let Some(label) = self.layout.heads.first().map(|&column| cell(column)).filter(|label| !label.has_digit()) {
            let worded = &mut self.worded;
            worded.first.push_str(if self.count == 1 { label.text() } else { "" });
            worded.label.replace_range(.., label.text());
            (worded.row, worded.line, worded.count) = (self.count, line, worded.count + 1);
        }
        if let Some((&first, others)) = self.layout.context.split_first() {
            let Contexts { known, latest: name, rows } = &mut self.contexts;
            name.clear();
            write!(name, "{}", cell(first))
                .and_then(|()| others.iter().try_for_each(|&it| write!(name, ", {}", cell(it))))
                .ok();
            let next = known.len() as u32;
            rows.push(known.get(name).copied().unwrap_or_else(|| *known.entry(name.clone()).or_insert(next)));
        }
    }

    /// Refuses a last row that is no round. A pivot table's margin has one name for its row and its column, and other
    /// footers end a run of dates or numbers.
    fn check_footer(&self) -> Result<(), TableError> {
        let Worded { count, first, label, row, line } = &self.worded;
        let margin = self.header.map(|top| top.cell((top.width() - self.layout.index).saturating_sub(1)));
        let is_margin = (margin == Some(label) || is_among("all", label)) && label != first;
        match *row == self.count && self.options.rows.is_none() && (is_margin || *row > 2 && *count == 1) {
            true => Err(TableFault::SummaryRow(excerpt(label)).on_line(*line)),
            false => Ok(()),
        }
    }

    pub(super) fn finish(self, mut notes: Vec<String>) -> Result<TableValues, TableError> {
        let footer = self.check_footer();
        let Self { layout, options, header, mut names, cells, losses: mut values, mut labels, contexts, .. } = self;
        let Contexts { known, rows: mut contexts, .. } = contexts;
        cells.finish().and(footer)?;
        let mut order = if layout.is_dated || options.order.is_some() { RowOrder::Known } else { RowOrder::Undated };
        if layout.keys.is_some() {
            let long = self.entries.pivot(options)?;
            let how = if long.is_sorted { "in rising order" } else { "in order of first appearance" };
            notes.push(format!("the table was read in long form, with its rounds {how} (see --long and --wide)"));
            let heading = header.map_or("", |header| header.cell(layout.actions[0]));
            let is_reward = !options.rewards && heading.to_lowercase().contains("reward");
            notes.extend(is_reward.then(|| format!("{} was read as a loss (see --rewards)", quote(heading))));
            (values, names, labels, contexts) = (long.losses, Some(long.actions), vec![long.rounds], long.contexts);
            order = if long.is_sorted { RowOrder::Known } else { order };
        } else if layout.is_dated && options.order.is_none_or(|order| order == Order::Time) {
            match time::trend(&labels, options)? {
                Trend::Falling => {
                    order = RowOrder::Turned;
                    notes.push("the times only fall, so the last row is played first (see --order)".into());
                }
                Trend::MostlyFalling => {
                    notes.push(
                        "most of the times fall, but not all, so the rows are played as written (see --order)".into(),
                    );
                }
                Trend::Other => {}
            }
        }
        let actions = names.as_ref().map_or(layout.actions.len(), Vec::len);
        let is_reversed = order == RowOrder::Turned || options.order == Some(Order::Reversed);
        if is_reversed {
            values.reverse();
            values.chunks_mut(actions.max(1)).for_each(<[f64]>::reverse);
            contexts.reverse();
        }
        values.shrink_to_fit();

        let used = layout.actions.iter().chain(layout.keys.iter().flatten()).chain(&layout.context);
        let used: HashSet<usize> = used.copied().collect();
        let unused =
            left_out((0..layout.width - layout.index).filter(|column| actions > 0 && !used.contains(column)), header);
        notes.extend(unused.map(|note| note + if layout.keys.is_none() { " (see --labels)" } else { "" }));
        let contexts = (!layout.context.is_empty()).then(|| as_met(known, contexts));
        let alike = contexts.as_ref().and_then(|contexts| look_alikes(contexts.names().iter().map(String::as_str)));
        notes.extend(alike.map(|note| note + ", so they are different contexts"));
        let origin = Origin {
            header_line: header.map(|header| header.line),
            columns: if layout.keys.is_none() { layout.actions.clone() } else { Vec::new() },
            contexts,
            labels,
            is_reversed,
            order,
            ..Origin::default()
        };
        Ok(TableValues { values, actions, names, notes, origin })
    }
}

/// Numbers the contexts again, as the rounds meet them, so that the order of the rows leaves no trace.
fn as_met(known: HashMap<String, u32>, mut rounds: Vec<u32>) -> RowContexts {
    let mut old = vec![(String::new(), None); known.len()];
    known.into_iter().for_each(|(name, number)| old[number as usize].0 = name);
    let mut names = Vec::new();
    for context in &mut rounds {
        let (name, number) = &mut old[*context as usize];
        *context = *number.get_or_insert_with(|| {
            names.push(std::mem::take(name));
            names.len() as u32 - 1
        });
    }
    RowContexts { names: names.into(), rounds: rounds.into() }
}
