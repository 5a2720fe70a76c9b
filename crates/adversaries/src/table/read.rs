//! Reads a table's file in one pass. Of one with a row for each round, it holds only the numbers and a label.

use sidelong_text::{Header, MAX_ROW_BYTES, Row, Separator, Sheet, Source, Tally, TextFile, is_word, number};

use super::cell::Cell;
use super::columns::{Column, has_digit};
use super::header::{Repeats, Top, is_comment};
use super::layout::{Layout, Sample};
use super::number::{Losses, respelt_row};
use super::room::make_room;
use super::rounds::Rounds;
use super::{TableError, TableFault, TableOptions, TableValues};

/// Whether a file holds losses, or only contexts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holding {
    Losses,
    Contexts,
}

pub(super) fn read(file: &TextFile, holding: Holding, options: &TableOptions) -> Result<TableValues, TableError> {
    // One column of contexts may have spaces in its cells.
    let is_spaced_text = |sheet: &Sheet| {
        let is_uneven = sheet.head.windows(2).any(|pair| pair[0].width() != pair[1].width());
        holding == Holding::Contexts && options.separator.is_none() && sheet.separator == Separator::SPACE && is_uneven
    };
    let open = |separator| Sheet::new("".into(), Some(Source::open(file, MAX_ROW_BYTES)?), separator, |_| false);
    let mut sheet = open(options.separator)?;
    if is_spaced_text(&sheet) {
        sheet = open(Some(Separator::COMMA))?;
    }
    let (separator, most) = (sheet.separator, options.rows.unwrap_or(usize::MAX));
    sheet.head.iter_mut().for_each(|row| respelt_row(row, options).into_iter().for_each(|plain| *row = plain));
    let top = if holding == Holding::Losses { Top::find(&sheet, options)? } else { top_of_contexts(&sheet, options)? };
    let header = top.header.as_ref();
    let rows = sheet.head.iter().filter(|row| !is_comment(row, separator));
    let (above, mut body): (Vec<&Row>, Vec<&Row>) = rows.partition(|row| row.line < top.first_line);
    let (repeats, head_end) = (Repeats::new(header, &body, options), body.last().map_or(0, |row| row.line));
    body.retain(|row| repeats.is_one(row) == Ok(false));
    body.truncate(most);
    let titles = above.iter().filter(|row| header.is_none_or(|header| header.line != row.line));
    let mut notes = Vec::from_iter(Tally::from_iter(titles.copied()).note("taken for a title (see --header)"));
    let numbered =
        above.last().filter(|row| options.header.is_none() && row.cells.iter().all(|it| number(it).is_some()));
    notes.extend(Tally::from_iter(numbered.copied()).note("taken for the header (see --header)"));
    let layout = layout(&body, &top, holding, options, &mut notes)?;

    let mut rounds = Rounds::new(&layout, header, Losses::new(options, separator, header), options)?;
    let ([mut comments, mut rest, mut gaps, mut headers], mark) = (<[Tally; 4]>::default(), separator.mark());
    let is_plain = layout.keys.is_none()
        && layout.actions.first().is_some_and(|first| first + layout.actions.len() == layout.width)
        && options.decimal_comma != Some(true)
        && !"+-.".contains(mark);
    let take = |rounds: &mut Rounds, line, text: &str| {
        rounds.count < most && !repeats.may_start(text) && take(rounds, line, text, mark, &layout, options)
    };
    sheet.read_into(top.first_line, &mut rounds, is_plain.then_some(take), |rounds, row| {
        let count = rounds.count;
        if is_comment(row, separator) || count == most {
            rest.count_if(count == most, row);
            comments.count_if(count < most && row.width() >= layout.width && row.cells.iter().any(has_digit), row);
            return Ok(());
        }
        let respelt = if row.line > head_end { respelt_row(row, options) } else { None };
        let row = respelt.as_ref().unwrap_or(row);
        if repeats.is_one(row)? {
            headers.count_if(true, row);
            return Ok(());
        }
        gaps.count_if(row.follows_gap && count > 0, row);
        if let Some(column) = (layout.width..row.width()).find(|&column| !row.cell(column).is_empty()) {
            return Err(TableFault::ExtraCell(layout.width).in_cell(row.line, column, None));
        }
        rounds.push(row.line, |column| Cell::Text(row.cell(column)), |cells, it| cells.read(row.cell(it), row.line, it))
    })?;
    let mut table = rounds.finish(notes)?;
    let tallies = [
        (comments, "taken for a comment"),
        (rest, "left out, as --rows asks"),
        (gaps, "below an empty row, which is no round"),
        (headers, "a copy of the header, which is no round"),
    ];
    table.notes.extend(tallies.into_iter().filter_map(|(tally, what)| tally.note(what)));
    table.origin.path = Some(file.path.clone());
    Ok(table)
}

fn layout(
    body: &[&Row],
    top: &Top,
    holding: Holding,
    options: &TableOptions,
    notes: &mut Vec<String>,
) -> Result<Layout, TableError> {
    let (header, line) = (top.header.as_ref(), body.first().ok_or(TableFault::NoLosses)?.line);
    let column = |place| {
        let cells = body.iter().map(|row| Cell::Text(row.cell(place))).collect();
        Column::new(cells, line, place, header.map(|header| header.cell(place)))
    };
    let widest = body.iter().map(|row| row.width()).fold(top.width, usize::max);
    let mut sample = Sample { header, columns: (0..widest).map(column).collect(), width: top.width, index: 0 };
    if holding == Holding::Losses {
        return Layout::find(sample, options, notes);
    }
    let mut context = sample.find(&options.context)?;
    if context.is_empty() {
        context.extend(sample.columns.iter().filter(|column| !column.is_unnamed()).map(|column| column.place));
    }
    // An hour or a weekday alone says nothing of the rows' order.
    sample.columns.iter_mut().for_each(|it| it.is_label = it.has_year() == Some(true) || !context.contains(&it.place));
    Ok(Layout { width: widest, context, ..Layout::default() }.with_labels(&sample.columns, options))
}

/// A file of contexts need hold no numbers. Its header is its first row of full width below any title, if that is of words that do not
/// come up again below.
fn top_of_contexts(sheet: &Sheet, options: &TableOptions) -> Result<Top, TableError> {
    let is_comment = |row: &Row| is_comment(row, sheet.separator);
    let rows: Vec<&Row> = sheet.head.iter().filter(|row| !is_comment(row)).collect();
    let width = rows.iter().map(|row| row.width()).max().ok_or(TableFault::NoLosses)?;
    let titles = rows
        .iter()
        .take(4)
        .rposition(|row| row.follows_gap)
        .filter(|_| !rows.iter().skip(4).any(|row| row.follows_gap));
    let first = rows[titles.unwrap_or(0)..].iter().find(|row| row.width() == width).unwrap_or(&rows[0]);
    let is_heading = |(column, cell): (usize, &str)| {
        let recurs = rows.iter().any(|row| row.line > first.line && row.cell(column) == cell);
        cell.is_empty() || !cell.starts_with(|first: char| first.is_ascii_digit()) && number(cell).is_none() && !recurs
    };
    let guess = if first.cells.iter().enumerate().all(is_heading) { Header::Line(first.line) } else { Header::Absent };
    let header = sheet.header(options.header.unwrap_or(guess), is_comment)?;
    let first_line = header.as_ref().map_or(0, |header| header.line + 1);
    // A row of units, or the rest of a header, has words above numbers.
    if let [first, rest @ ..] = &rows[rows.partition_point(|row| row.line < first_line)..] {
        let is_numeric = |column| rest.len() > 1 && rest.iter().all(|row| number(row.cell(column)).is_some());
        if options.header.is_none() && (0..width).any(|column| is_numeric(column) && is_word(first.cell(column))) {
            return Err(TableFault::DamagedOrHeader.on_line(first.line));
        }
    }
    Ok(Top { first_line, header, width })
}

/// Reads a line without cutting it into cells, and says so, if it is dates or counters and then plain numbers.
#[inline]
fn take(rounds: &mut Rounds, line: usize, text: &str, mark: char, layout: &Layout, options: &TableOptions) -> bool {
    let (labels, actions) = (layout.actions[0], layout.actions.len());
    let is_label = |(column, cell): (usize, &str)| {
        let is_loss = || cell.trim().parse().is_ok_and(|value| options.admits(value));
        let is_plain = cell.starts_with(|first: char| first.is_ascii_digit()) && !cell.contains(['"', '\t']);
        is_plain && !(layout.texts.contains(&column) && is_loss())
    };
    let mut cells = text.splitn(labels + 1, mark);
    let is_taken = cells.by_ref().take(labels).enumerate().all(is_label)
        && make_room(&mut rounds.losses, actions).is_ok()
        && rounds.cells.read_plain(cells.next().unwrap_or_default(), mark as u8, actions, &mut rounds.losses);
    if is_taken {
        rounds.describe(line, |column| Cell::Text(text.split(mark).nth(column).unwrap_or_default().trim()));
    }
    is_taken
}
