//! Reads a table's file in one pass. Of one with a row for each round, it holds only the numbers and a label.

use sidelong_text::{Fault, MAX_ROW_BYTES, ReadError, Row, Separator, Sheet, Source, Tally, TextFile, number};

use super::cell::Cell;
use super::columns::{has_digit, no_losses};
use super::header::{Repeats, Top, is_comment};
use super::layout::Sample;
use super::number::respell;
use super::rounds::Rounds;
use super::{TableOptions, TableValues};

/// Whether a file holds losses, or only contexts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holding {
    Losses,
    Contexts,
}

impl TableValues {
    /// Reads a file as [`LossTable::read`](super::LossTable::read) does, but keeps its numbers in their own units. The
    /// range only guides the reading of the layout, and any finite number is taken.
    pub fn read(path: impl Into<TextFile>, options: &TableOptions) -> Result<Self, ReadError> {
        read(&path.into(), Holding::Losses, &options.raw())
    }

    /// Reads a file that has a row for each round and no actions. Its [`contexts`](Self::contexts) are the columns that
    /// the options name, or else all but an index.
    pub fn read_contexts(path: impl Into<TextFile>, options: &TableOptions) -> Result<Self, ReadError> {
        read(&path.into(), Holding::Contexts, options)
    }
}

pub(super) fn read(file: &TextFile, holding: Holding, options: &TableOptions) -> Result<TableValues, ReadError> {
    let table = options.check().and_then(|()| gather(open(file, holding, options)?, holding, options));
    Ok(TableValues { path: Some(file.path.clone()), ..table.map_err(|error| error.in_file(Some(&file.path)))? })
}

fn open(file: &TextFile, holding: Holding, options: &TableOptions) -> Result<Sheet<'static>, ReadError> {
    let open = |separator| Sheet::new("".into(), Some(Source::open(file, MAX_ROW_BYTES)?), separator, |_| false);
    let sheet = open(options.separator).map_err(|error| error.advising(Fault::Ambiguous, ": pass --separator"))?;
    // One column of contexts may have spaces in its cells.
    let is_uneven = sheet.head.windows(2).any(|pair| pair[0].width() != pair[1].width());
    match holding == Holding::Contexts && options.separator.is_none() && sheet.separator == Separator::SPACE {
        true if is_uneven => open(Some(Separator::COMMA)),
        _ => Ok(sheet),
    }
}

fn gather(mut sheet: Sheet, holding: Holding, options: &TableOptions) -> Result<TableValues, ReadError> {
    let (separator, most) = (sheet.separator, options.rows.unwrap_or(usize::MAX));
    sheet.head.iter_mut().for_each(|row| respell(row, options));
    let top = if holding == Holding::Losses { Top::find(&sheet, options) } else { Top::of_contexts(&sheet, options) }?;
    let header = top.header.as_ref();
    let rows = sheet.head.iter().filter(|row| !is_comment(row, separator));
    let (above, mut body): (Vec<&Row>, Vec<&Row>) = rows.partition(|row| row.line < top.first_line);
    let repeats = Repeats::new(header, &body, options);
    body.retain(|row| repeats.is_one(row) == Ok(false));
    body.truncate(most);
    let widest = body.iter().map(|row| row.width()).fold(top.width, usize::max);
    let cells = (0..widest).map(|column| body.iter().map(|row| Cell::Text(row.cell(column))).collect());
    let sample = Sample::new(header, body.first().ok_or_else(no_losses)?.line, cells);
    let layout =
        if holding == Holding::Losses { sample.layout(top.width, 0, options) } else { sample.contexts(options) }?;

    let mut rounds = Rounds::new(&layout, separator, options)?;
    let [mut titles, mut numbered, mut comments, mut rest, mut gaps, mut headers] = <[Tally; 6]>::default();
    above.iter().for_each(|row| titles.count_if(header.is_none_or(|header| header.line != row.line), row));
    if let Some(row) = above.last().filter(|_| options.header.is_none()) {
        numbered.count_if(row.cells.iter().all(|cell| number(cell).is_some()), row);
    }
    let mut visit = |rounds: &mut Rounds, row: &Row| {
        let count = rounds.count;
        if is_comment(row, separator) || count == most {
            rest.count_if(count == most, row);
            comments.count_if(count < most && row.width() >= layout.width && row.cells.iter().any(has_digit), row);
            return Ok(());
        } else if repeats.is_one(row)? {
            headers.count_if(true, row);
            return Ok(());
        }
        gaps.count_if(row.follows_gap && count > 0, row);
        if let Some(column) = (layout.width..row.width()).find(|&column| !row.cell(column).is_empty()) {
            let cause = format!("the row has more cells than the table's {} columns", layout.width);
            return Err(Fault::Malformed
                .at(row.line, cause + "; see --separator, --header and --labels")
                .in_column(column, None));
        }
        rounds.push(row.line, |column| Cell::Text(row.cell(column)))
    };
    sheet.head.iter().filter(|row| row.line >= top.first_line).try_for_each(|row| visit(&mut rounds, row))?;
    let is_plain = layout.keys.is_none()
        && layout.actions.first().is_some_and(|first| first + layout.actions.len() == layout.width)
        && options.decimal_comma != Some(true)
        && !"+-.".contains(separator.mark());
    let mut row = Row::default();
    loop {
        if is_plain {
            sheet.rest.offer(|line, text| {
                Ok(rounds.count < most && !repeats.may_start(text) && rounds.take(line, text, separator.mark())?)
            })?;
        }
        if !sheet.rest.advance(&mut row)? {
            break;
        }
        respell(&mut row, options);
        visit(&mut rounds, &row)?;
    }
    let mut table = rounds.finish(false)?;
    let opening =
        [titles.note("taken for a title (see --header)"), numbered.note("taken for the header (see --header)")];
    table.notes.splice(..0, opening.into_iter().flatten());
    table.notes.extend(comments.note("taken for a comment"));
    table.notes.extend(rest.note("left out, as --rows asks"));
    table.notes.extend(gaps.note("below an empty row, which is no round"));
    table.notes.extend(headers.note("a copy of the header, which is no round"));
    Ok(table)
}
