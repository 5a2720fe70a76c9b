//! Reads a loss table in one pass. Of one with a row for each round, it holds nothing but the numbers.

use std::collections::HashSet;
use std::path::Path;

use nalgebra::DMatrix;
use sidelong_text::{MAX_ROW_BYTES, Row, Sheet, Source, Tally, find_column, left_out, number, quote};

use super::columns::{self, Column, SUMMARIES, has_digit, is_among};
use super::error::excerpt;
use super::header::{Top, is_comment};
use super::long::{self, Entries};
use super::number::{Losses, respelt};
use super::room::make_room;
use super::{LossTable, Origin, TableError, TableFault, TableOptions};

/// What each column holds.
#[derive(Default)]
struct Layout {
    width: usize,
    /// The columns of losses.
    actions: Vec<usize>,
    /// In long form, the columns of the round and the action.
    keys: Option<[usize; 2]>,
    /// The columns that are left out only because their first rows hold no number.
    texts: Vec<usize>,
}

impl Layout {
    fn find(body: &[&Row], top: &Top, options: &TableOptions, notes: &mut Vec<String>) -> Result<Self, TableError> {
        let (header, widest) = (top.header.as_ref(), body.iter().map(|row| row.width()).fold(top.width, usize::max));
        let find = |names: &[String]| -> Result<Vec<usize>, TableFault> {
            names.iter().map(|name| find_column(name, header, widest).map_err(TableFault::UnknownColumn)).collect()
        };
        let long = |[round, action, loss]: [usize; 3]| match round != action && action != loss && loss != round {
            true => Ok(Self { width: widest, actions: vec![loss], keys: Some([round, action]), texts: Vec::new() }),
            false => Err(TableFault::UnknownColumn("--long must give three different columns".into()).into()),
        };
        if let Some(&[round, action, loss]) = options.long.as_ref().map(|names| find(names)).transpose()?.as_deref() {
            return long([round, action, loss]);
        }
        if let Some(labels) = options.labels.as_deref().map(find).transpose()? {
            let width = labels.iter().map(|label| label + 1).fold(top.width, usize::max);
            return Ok(Self {
                width,
                actions: (0..width).filter(|it| !labels.contains(it)).collect(),
                ..Self::default()
            });
        }
        let column = |place| Column::new(body, place, header.map(|header| header.cell(place)));
        let mut columns: Vec<Column> = (0..top.width).map(column).collect();
        columns::find_labels(&mut columns, options)?;
        if let Some(columns) = if options.wide { None } else { long::find(&columns)? } {
            return long(columns).map(|layout| Self { width: top.width, ..layout });
        }
        notes.extend(columns::check_margins(&columns)?);
        let places = |is_one: fn(&&Column) -> bool| columns.iter().filter(is_one).map(|it| it.place).collect();
        let texts = places(|it| it.is_label && it.numbers.is_empty() && !it.is_counter());
        Ok(Self { width: top.width, actions: places(|it| !it.is_label), keys: None, texts })
    }

    /// Refuses a row that is too long, or that shows a column to have been misjudged.
    fn check(&self, row: &Row, header: Option<&Row>, options: &TableOptions) -> Result<(), TableError> {
        if let Some(column) = (self.width..row.width()).find(|&column| !row.cell(column).is_empty()) {
            return Err(TableFault::ExtraCell(self.width).in_cell(row, column, None));
        }
        let is_loss = |&&column: &&usize| row.cell(column).parse().is_ok_and(|value| options.admits(value));
        if let Some(&column) = self.texts.iter().find(is_loss) {
            return Err(TableFault::TextColumn(excerpt(row.cell(column))).in_cell(row, column, header));
        }
        let is_summary = |label: &&str| {
            let label = label.trim_end_matches(':');
            options.rows.is_none() && (is_among(SUMMARIES, label) || label.eq_ignore_ascii_case("grand total"))
        };
        let summary = row.cells.iter().take(self.keys.map_or(self.actions[0], |_| 0)).find(is_summary);
        summary.map_or(Ok(()), |label| Err(TableFault::SummaryRow(label.into()).on_line(row.line)))
    }
}

/// The rows of numbers that have been read.
struct Rounds<'a> {
    cells: Losses<'a>,
    losses: Vec<f64>,
    count: usize,
    /// The latest row's line and first cell, and how many such cells have had no digit.
    last: (usize, String),
    worded: usize,
}

impl Rounds<'_> {
    fn count(&mut self, line: usize, label: &str) {
        (self.count, self.worded, self.last.0) = (self.count + 1, self.worded + usize::from(!has_digit(label)), line);
        self.last.1.replace_range(.., label);
    }

    /// Reads a line without cutting it into cells, and says so, if it is dates or counters and then plain numbers.
    fn take(&mut self, line: usize, text: &str, mark: char, layout: &Layout, options: &TableOptions) -> bool {
        let (labels, actions) = (layout.actions[0], layout.actions.len());
        let is_label = |(column, cell): (usize, &str)| {
            let is_loss = || cell.trim().parse().is_ok_and(|value| options.admits(value));
            let is_plain = cell.starts_with(|first: char| first.is_ascii_digit()) && !cell.contains(['"', '\t']);
            is_plain && !(layout.texts.contains(&column) && is_loss())
        };
        let mut cells = text.splitn(labels + 1, mark);
        let first = cells.clone().next().unwrap_or_default();
        let is_taken = options.rows.is_none_or(|most| self.count < most)
            && cells.by_ref().take(labels).enumerate().all(is_label)
            && make_room(&mut self.losses, actions).is_ok()
            && self.cells.read_plain(cells.next().unwrap_or_default(), mark as u8, actions, &mut self.losses);
        if is_taken {
            self.count(line, first);
        }
        is_taken
    }
}

pub(super) fn read(path: &Path, options: &TableOptions) -> Result<LossTable, TableError> {
    options.check()?;
    let mut sheet = Sheet::new("".into(), Some(Source::open(path, MAX_ROW_BYTES)?), options.separator, |_| false)?;
    let (separator, most) = (sheet.separator, options.rows.unwrap_or(usize::MAX));
    let plain = |row: &Row| options.decimal_comma.map(|is_comma| respelt(row, is_comma));
    sheet.head.iter_mut().for_each(|row| plain(row).into_iter().for_each(|plain| *row = plain));
    let top = Top::find(&sheet, options)?;
    let header = top.header.as_ref();
    let rows = sheet.head.iter().filter(|row| !is_comment(row, separator));
    let (above, mut body): (Vec<&Row>, Vec<&Row>) = rows.partition(|row| row.line < top.first_line);
    body.truncate(most);
    let first_label = body.first().ok_or(TableFault::NoLosses)?.cell(0).to_owned();
    let titles = above.iter().filter(|row| header.is_none_or(|header| header.line != row.line));
    let mut notes = Vec::from_iter(Tally::from_iter(titles.copied()).note("taken for a title (see --header)"));
    let numbered =
        above.last().filter(|row| options.header.is_none() && row.cells.iter().all(|it| number(it).is_some()));
    notes.extend(Tally::from_iter(numbered.copied()).note("taken for the header (see --header)"));
    let layout = Layout::find(&body, &top, options, &mut notes)?;
    if layout.actions.is_empty() {
        return Err(TableFault::NoLosses.into());
    }
    let mut names = header.filter(|_| layout.keys.is_none()).map(|it| names(it, &layout.actions)).transpose()?;

    let cells = Losses::new(options, separator, header);
    let mut rounds = Rounds { cells, losses: Vec::new(), count: 0, last: (0, String::new()), worded: 0 };
    let (mut entries, [mut comments, mut rest, mut gaps]) = (Entries::default(), <[Tally; 3]>::default());
    let (head_end, mark) = (body[body.len() - 1].line, separator.mark());
    let is_plain = layout.keys.is_none()
        && layout.actions[0] + layout.actions.len() == layout.width
        && options.decimal_comma != Some(true)
        && !"+-.".contains(mark);
    let take = |rounds: &mut Rounds, line, text: &str| rounds.take(line, text, mark, &layout, options);
    sheet.read_into(top.first_line, &mut rounds, is_plain.then_some(take), |rounds, row| {
        let count = rounds.count;
        if is_comment(row, separator) || count == most {
            rest.count_if(count == most, row);
            comments.count_if(count < most && row.width() >= layout.width && row.cells.iter().any(has_digit), row);
            return Ok(());
        }
        gaps.count_if(row.follows_gap && count > 0, row);
        let respelt = if row.line > head_end { plain(row) } else { None };
        let row = respelt.as_ref().unwrap_or(row);
        rounds.count(row.line, row.cell(0));
        layout.check(row, header, options)?;
        let Rounds { cells, losses, .. } = rounds;
        if let Some(keys) = layout.keys {
            return entries.push(row, keys, cells.read(row, layout.actions[0])?);
        }
        make_room(losses, layout.actions.len()).map_err(|fault| fault.on_line(row.line))?;
        layout.actions.iter().try_for_each(|&column| cells.read(row, column).map(|loss| losses.push(loss)))
    })?;
    let Rounds { cells, mut losses, count, last, worded } = rounds;
    cells.finish()?;

    if layout.keys.is_some() {
        let (pivoted, actions, is_sorted) = entries.pivot()?;
        let order = if is_sorted { "in rising order" } else { "in order of first appearance" };
        notes.push(format!("the table was read in long form, with its rounds {order} (see --long and --wide)"));
        let heading = header.map_or("", |header| header.cell(layout.actions[0]));
        let is_reward = !options.rewards && heading.to_lowercase().contains("reward");
        notes.extend(is_reward.then(|| format!("{} was read as a loss (see --rewards)", quote(heading))));
        (losses, names) = (pivoted, Some(actions));
    } else if layout.actions[0] > 0 && options.rows.is_none() {
        // A pivot table's margin has one name for its row and its column. Other footers end a run of dates or numbers.
        let is_margin = header.is_some_and(|top| top.cell(top.width() - 1) == last.1) || is_among("all", &last.1);
        if is_margin && !has_digit(&last.1) && last.1 != first_label || count > 2 && worded == 1 && !has_digit(&last.1)
        {
            return Err(TableFault::SummaryRow(excerpt(&last.1)).on_line(last.0));
        }
    }
    let used: HashSet<usize> = layout.actions.iter().chain(layout.keys.iter().flatten()).copied().collect();
    let unused = left_out((0..layout.width).filter(|column| !used.contains(column)), header);
    notes.extend(unused.map(|note| note + if layout.keys.is_none() { " (see --labels)" } else { "" }));
    notes.extend(comments.note("taken for a comment").into_iter().chain(rest.note("left out, as --rows asks")));
    notes.extend(gaps.note("below an empty row, which is no round"));
    let actions = names.as_ref().map_or(layout.actions.len(), Vec::len);

    losses.shrink_to_fit();
    let columns = if layout.keys.is_none() { layout.actions } else { Vec::new() };
    let origin = Origin { path: Some(path.into()), header_line: header.map(|header| header.line), columns };
    LossTable::assemble(DMatrix::from_vec(actions, losses.len() / actions, losses), names, origin, notes)
}

/// The actions' names, which must be there and differ.
fn names(header: &Row, columns: &[usize]) -> Result<Vec<String>, TableError> {
    let mut seen = HashSet::new();
    let name = |&column: &usize| match header.cell(column) {
        "" => Err(TableFault::MissingName.in_cell(header, column, None)),
        name if seen.insert(name) => Ok(name.into()),
        name => Err(TableFault::RepeatedName(name.into()).in_cell(header, column, None)),
    };
    columns.iter().map(name).collect()
}
