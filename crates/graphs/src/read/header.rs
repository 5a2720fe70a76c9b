//! A list's first rows: which are comments or titles, and which is the header.

use sidelong_text::{Fault, ReadError, Row, Separator, Sheet, decimal, is_digits};

use super::{Format, ReadOptions};

/// Words for the two ends of an arc.
const ENDS: &str = "source/target source/destination source/dest source/sink from/to src/dst src/dest src/tgt src/trg \
                    origin/destination origin/dest sender/receiver sender/recipient action/shows init/term";

/// Other words that head a column of vertices, but which might also be a vertex's name.
const HEADINGS: &str = "u v i j head tail start end parent child user friend follower followee person gene protein \
                        actor author character item action arm neighbour neighbor column col";

pub(super) fn sheet<'a>(text: &'a str, options: &ReadOptions) -> Result<Sheet<'a>, ReadError> {
    Sheet::new(text.into(), None, options.separator, |cells| end_columns(cells.iter().copied()).is_some())
        .map_err(|error| error.advising(Fault::Ambiguous, ": pass --graph-separator"))
}

/// Whether a row starts as a comment does.
#[inline]
pub(super) fn is_marked(row: &Row) -> bool {
    matches!(row.opening, b'#' | b'%')
}

/// A line that was typed into a tabbed file with spaces, cut at those.
pub(super) fn retyped(row: &Row, separator: Separator) -> Option<Row> {
    let is_typed = separator == Separator::TAB && row.width() == 1 && row.opening != b'"';
    is_typed.then(|| row.with_cells(row.cell(0).split_whitespace()))
}

/// The first rows that are not marked as comments.
pub(super) fn rows(sheet: &Sheet, most: usize) -> Vec<Row> {
    let rows = sheet.head.iter().filter(|row| !is_marked(row)).take(most);
    rows.map(|row| retyped(row, sheet.separator).unwrap_or_else(|| row.clone())).collect()
}

/// A note for each row above this line that is no comment.
pub(super) fn titles(sheet: &Sheet, line: usize) -> impl Iterator<Item = String> {
    let above = sheet.head.iter().filter(move |row| row.line < line && !is_marked(row));
    above.map(|row| format!("line {} was taken for a heading (see --graph-header): {row}", row.line))
}

/// Whether cells count up from 0 or from 1.
pub(super) fn counts<'a>(cells: impl IntoIterator<Item = &'a str> + Clone) -> bool {
    (0..2).any(|first| {
        cells.clone().into_iter().zip(first..).all(|(cell, number)| cell.parse() == Ok::<usize, _>(number))
    })
}

/// A heading without its case, its numbering or the words that say nothing of direction: `FromNodeId` gives "from".
pub(super) fn stem(heading: &str) -> String {
    let lower = heading.to_lowercase();
    let lower = ["_a", "_b", " a", " b"].iter().find_map(|end| lower.strip_suffix(end)).unwrap_or(&lower);
    let letters: String = lower.chars().filter(|letter| letter.is_alphabetic()).collect();
    ["node", "vertex", "name", "id"].iter().fold(letters, |letters, word| letters.replace(word, ""))
}

/// The columns that bear one of these `from/to` pairs of words.
pub(super) fn pair_columns<'a>(cells: impl IntoIterator<Item = &'a str>, pairs: &str) -> Option<[usize; 2]> {
    let stems: Vec<String> = cells.into_iter().take(1_000).map(stem).collect();
    let column = |word: &str| stems.iter().position(|stem| stem == word);
    pairs.split(' ').filter_map(|pair| pair.split_once('/')).find_map(|(from, to)| Some([column(from)?, column(to)?]))
}

/// The columns whose headings name an edge's two ends, as `source` and `target` do, if there are any.
pub fn end_columns<'a>(cells: impl IntoIterator<Item = &'a str>) -> Option<[usize; 2]> {
    pair_columns(cells, ENDS)
}

/// Whether a cell reads as the heading of a column of vertices.
pub(super) fn is_heading(cell: &str) -> bool {
    let stem = stem(cell);
    cell.contains(char::is_alphabetic) && (stem.is_empty() || HEADINGS.split(' ').any(|word| word == stem))
}

/// The first row that names the two ends.
pub(super) fn naming_the_ends(rows: &[Row]) -> Option<&Row> {
    let above_edges = rows.iter().take(24).take_while(|row| !is_digits(row.cell(0)) || !is_digits(row.cell(1)));
    above_edges.into_iter().find(|row| {
        let peers = || rows.iter().filter(|other| other.width() == row.width() && other.cells != row.cells);
        // In a flow network, "source" and "sink" are vertices, and so come up in other rows too.
        let is_vertex =
            |&column: &usize| peers().take(24).any(|other| other.cells.iter().any(|it| it == row.cell(column)));
        // A title is narrower than the table, all but a line or two.
        peers().take_while(|other| other.line < row.line).count() <= 2
            && end_columns(&row.cells).is_some_and(|columns| !columns.iter().any(is_vertex))
    })
}

/// The header, whether it is only a guess, and the first line that may hold an edge.
pub(super) fn find(sheet: &Sheet, options: &ReadOptions) -> Result<(Option<Row>, bool, usize), ReadError> {
    let rows = rows(sheet, usize::MAX);
    let is_title = |row: &&Row| row.width() == 1 && decimal(row.cell(0)).is_none();
    let may_have_titles = options.format != Some(Format::AdjacencyList) && options.header.is_none();
    let titles =
        rows.iter().take(rows.len().saturating_sub(1)).take_while(|row| may_have_titles && is_title(row)).count();
    let (header, is_guess) = match (options.header, naming_the_ends(&rows)) {
        (Some(header), _) => (sheet.header(header, is_marked)?, false),
        (None, Some(header)) => (Some(header.clone()), false),
        (None, None) => match in_a_comment(sheet, &rows) {
            Some(header) => (Some(header), false),
            None => (guess(&rows[titles..]).cloned(), true),
        },
    };
    let Some(header) = header else { return Ok((None, false, rows[..titles].last().map_or(0, |row| row.line + 1))) };
    // R's `write.table` leaves out the cell above its row names.
    let body = &rows[rows.partition_point(|row| row.line <= header.line)..];
    let is_numbered = |row: &Row| row.width() == header.width() + 1 && is_digits(row.cell(0));
    let is_quoted = header.opening == b'"' && body.first().is_some_and(|row| row.opening == b'"');
    let is_counted = body.len() > 2 && body[0].cell(0) == "1" && counts(body.iter().map(|row| row.cell(0)));
    let is_short = body.iter().all(is_numbered) && (is_quoted || is_counted && !is_guess && !is_marked(&header));
    let is_short = is_short && !body[0].cell(header.width()).starts_with('{');
    let header = header.with_cells(is_short.then_some("").into_iter().chain(&header.cells));
    let first_line = header.line + 1;
    Ok((Some(header), is_guess, first_line))
}

/// A comment just above the first row that names each of its columns, the two ends among them.
fn in_a_comment(sheet: &Sheet, rows: &[Row]) -> Option<Row> {
    let (first, width) = rows.first().map(|row| (row.line, row.width()))?;
    let comment = sheet.head.iter().rfind(|row| row.line < first)?;
    let is_cell = comment.cell(0) == "#" && sheet.separator != Separator::SPACE;
    let header = if is_cell { comment.clone() } else { comment.uncommented(width) };
    (header.width() == width && !header.cell(0).ends_with(':') && end_columns(&header.cells).is_some())
        .then_some(header)
}

/// A header in words that [`ENDS`] lacks. Its first cells come up nowhere else, and it is unlike the rows below.
fn guess(rows: &[Row]) -> Option<&Row> {
    let is_number = |row: &Row, column| decimal(row.cell(column)).is_some();
    let worded = rows.iter().take_while(|row| !is_number(row, 0) && !is_number(row, 1)).count();
    if (1..=3).contains(&worded)
        && worded < rows.len()
        && rows[worded..].iter().all(|it| is_number(it, 0) && is_number(it, 1))
    {
        return Some(&rows[worded - 1]);
    }
    let (first, rest) = rows.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let recurs = |row: &Row| (0..2).any(|column| (0..2).any(|other| row.cell(column) == first.cell(other)));
    let is_apart = first.cell(0) != first.cell(1) && !rest.iter().any(recurs);
    let heads_numbers = |column| !first.cell(column).is_empty() && rest.iter().all(|row| is_number(row, column));
    let has_headings = |row: &Row| is_heading(row.cell(0)) && is_heading(row.cell(1));
    let is_wide = first.width() > 2;
    let is_lettered = first.cell(0).len() + first.cell(1).len() == 2
        && pair_columns(&first.cells, "a/b x/y") == Some([0, 1])
        && rest.iter().all(|row| row.cell(0).len().min(row.cell(1).len()) > 1);
    let is_worded =
        (0..first.width().min(100)).filter(|&column| !is_number(first, column)).any(|it| is_wide && heads_numbers(it))
            || has_headings(first) && !rest.iter().take(24).any(has_headings)
            || is_lettered
            || is_wide
                && first.cells.iter().take(100).all(|cell| decimal(cell).is_none())
                && pair_columns(&first.cells, "u/v").is_some();
    // pandas leaves the corner above its index empty, and heads columns 0, 1, … when they have no names.
    let is_pandas =
        first.cell(0) == "0" && counts(&first.cells) && !rest.iter().any(|it| is_number(it, 0) || is_number(it, 1));
    let has_corner = is_wide && first.cell(0).is_empty() && rest.iter().all(|row| !row.cell(0).is_empty());
    let is_r = first.opening == b'"'
        && rest.iter().all(|it| it.opening == b'"' && it.width() == first.width() + 1 && is_number(it, 0));
    (has_corner || is_apart && (is_pandas || worded > 0 && (is_worded || is_r))).then_some(first)
}
