//! A table's first rows: which are comments or titles, and which is the header.

use std::collections::{BTreeMap, HashSet};

use sidelong_text::{Fault, Header, ReadError, Row, Separator, Sheet, decimal, is_word, number};

use super::TableOptions;
use super::cell::Cell;
use super::columns::{Column, has_digit, is_amount, is_counter, no_losses};
use super::layout::misnamed;
use super::time::has_year;

const DAMAGED: &str =
    "this row may be the header or a damaged round; correct it, or pass --header with the header's line";

/// Whether a row is a `#` comment. A spreadsheet's `#N/A`, a row label `#1` and a heading `#` are not.
#[inline]
pub(super) fn is_comment(row: &Row, separator: Separator) -> bool {
    row.cell(0).strip_prefix('#').is_some_and(|rest| {
        rest.starts_with([' ', '#']) && !rest.chars().all(|mark| mark == '#')
            || separator == Separator::SPACE && rest.is_empty()
            || row.width() == 1 && (rest.is_empty() || rest.contains(char::is_lowercase))
    })
}

/// The rows above the rounds.
pub(super) struct Top {
    /// It has a cell for each column.
    pub(super) header: Option<Row>,
    /// The first line that may hold a round.
    pub(super) first_line: usize,
    pub(super) width: usize,
}

/// The first rows that are no comments, and the columns in which most of them have a number.
struct Opening<'a> {
    rows: Vec<&'a Row>,
    numeric: Vec<usize>,
    /// The first row with a number in each of those columns. A title such as "Year, 2024" seldom has.
    first: usize,
    /// Whether the first column labels the rows.
    has_labels: bool,
}

impl Top {
    /// A damaged first round must not pass for a title, so whatever is neither clearly a title nor clearly a header is
    /// left among the rounds, where its fault is reported.
    pub(super) fn find(sheet: &Sheet, options: &TableOptions) -> Result<Self, ReadError> {
        let is_comment = |row: &Row| is_comment(row, sheet.separator);
        let opening = Opening::new(sheet.head.iter().filter(|row| !is_comment(row)).collect(), options)?;
        let first = opening.rows[opening.first];
        let (header, first_line) = match (options.header, opening.levels()) {
            (Some(given), levels) => {
                let header = sheet.header(given, is_comment)?;
                let below = header.as_ref().map_or(0, |header| levels.map_or(0, |it| it.1).max(header.line + 1));
                (header, below)
            }
            (None, Some((header, first_line))) => (Some(header), first_line),
            (None, None) => opening.guess(sheet, options)?,
        };
        let Some(header) = header else { return Ok(Self { header: None, first_line, width: first.width() }) };
        // R's `write.table` leaves out the cell above its row names.
        let corner = header.cell(0);
        let is_short = header.width() + 1 == first.width() && opening.has_labels && !is_counter(corner);
        let corner =
            if corner.len() > 1 && !header.cell(1).starts_with('#') { corner.trim_start_matches('#') } else { corner };
        let header =
            header.with_cells(is_short.then_some("").into_iter().chain([corner]).chain(header.cells.iter().skip(1)));
        let is_just_above = !opening.rows[..opening.first].iter().any(|row| row.line > header.line);
        if opening.numeric.last() >= Some(&header.width()) && is_just_above && options.labels.is_none() {
            return Err(misnamed("").in_cell(header.line, header.width(), None));
        }
        Ok(Self { width: header.width(), header: Some(header), first_line })
    }

    /// A file of contexts need hold no numbers. Its header is its first row of full width below any title, if that
    /// is of words that do not come up again below.
    pub(super) fn of_contexts(sheet: &Sheet, options: &TableOptions) -> Result<Self, ReadError> {
        let is_comment = |row: &Row| is_comment(row, sheet.separator);
        let rows: Vec<&Row> = sheet.head.iter().filter(|row| !is_comment(row)).collect();
        let width = rows.iter().map(|row| row.width()).max().ok_or_else(no_losses)?;
        let titles = rows
            .iter()
            .take(4)
            .rposition(|row| row.follows_gap)
            .filter(|_| !rows.iter().skip(4).any(|row| row.follows_gap));
        let first = rows[titles.unwrap_or(0)..].iter().find(|row| row.width() == width).unwrap_or(&rows[0]);
        let is_heading = |(column, cell): (usize, &str)| {
            let recurs = rows.iter().any(|row| row.line > first.line && row.cell(column) == cell);
            cell.is_empty()
                || !cell.starts_with(|first: char| first.is_ascii_digit()) && number(cell).is_none() && !recurs
        };
        let guess =
            if first.cells.iter().enumerate().all(is_heading) { Header::Line(first.line) } else { Header::Absent };
        let header = sheet.header(options.header.unwrap_or(guess), is_comment)?;
        let first_line = header.as_ref().map_or(0, |header| header.line + 1);
        // A row of units, or the rest of a header, has words above numbers.
        if let [first, rest @ ..] = &rows[rows.partition_point(|row| row.line < first_line)..] {
            let is_numeric = |column| rest.len() > 1 && rest.iter().all(|row| number(row.cell(column)).is_some());
            if options.header.is_none() && (0..width).any(|column| is_numeric(column) && is_word(first.cell(column))) {
                return Err(Fault::Ambiguous.at(first.line, DAMAGED));
            }
        }
        Ok(Self { first_line, header, width })
    }
}

impl<'a> Opening<'a> {
    fn new(rows: Vec<&'a Row>, options: &TableOptions) -> Result<Self, ReadError> {
        let has_number = |row: &Row, column: usize| number(row.cell(column)).is_some();
        // Remarks make rows of uneven width, so they are compared by where their numbers end.
        let mut by_end = BTreeMap::<usize, Vec<usize>>::new();
        for (place, row) in rows.iter().enumerate() {
            let end = (0..row.width()).rfind(|&column| has_number(row, column));
            end.into_iter().for_each(|end| by_end.entry(end).or_default().push(place));
        }
        let usual = by_end.into_iter().max_by_key(|(_, places)| (places.len(), places.last().copied()));
        let (end, usual) = usual.ok_or_else(no_losses)?;
        let is_numeric = |&it: &usize| 2 * usual.iter().filter(|&&at| has_number(rows[at], it)).count() >= usual.len();
        let numeric: Vec<usize> = (0..=end).filter(is_numeric).collect();
        let whole = usual.iter().find(|&&place| numeric.iter().all(|&column| has_number(rows[place], column)));
        let first = whole.copied().unwrap_or(usual[usual.len() - 1]);
        let labels = rows[first..].iter().map(|row| Cell::Text(row.cell(0))).collect();
        let has_labels = end > 0 && Column::new(labels, 0, 0, Some("round")).leads_as_label(options.units) == Ok(true);
        Ok(Self { rows, numeric, first, has_labels })
    }

    /// A row's cells in the columns that hold numbers.
    fn figures<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> + Clone {
        self.numeric.iter().take_while(|&&column| column < row.width()).map(|&column| row.cell(column))
    }

    fn is_worded(&self, row: &Row) -> bool {
        self.figures(row).filter(|cell| is_word(cell)).count() > self.figures(row).filter_map(number).count()
    }

    /// Whether a row as wide as the first round is labelled as that is: by a date, a count or the same text.
    fn is_labelled_as_round(&self, row: &Row) -> bool {
        let first = self.rows[self.first];
        let kind = |label| (has_year(Cell::Text(label)), number(label).is_some());
        let (label, next) = (row.cell(0), first.cell(0));
        let is_alike = kind(label) == kind(next) && kind(label) != (None, false) || label == next && has_digit(label);
        self.has_labels && is_alike && row.width() == first.width()
    }

    /// Whether a row of words could as well be a dirty round, as `12 ms,14 ms` and `0.5,down,down` could. Most of the
    /// numbers in it must be in the range, and among other words, one such as `5G` counts for nothing.
    fn may_be_round(&self, row: &Row, options: &TableOptions) -> bool {
        let has_words = self.figures(row).any(|cell| is_word(cell) && amount(cell).is_none());
        let counts = |cell: &&str| !has_words || !cell.ends_with(char::is_alphabetic) || cell.contains(['.', ',', ' ']);
        let values = self.figures(row).filter(counts).filter_map(amount);
        let lead: isize = values.map(|it| if options.units.is_raw || options.units.admits(it) { 1 } else { -1 }).sum();
        lead > 0 && !row.cells.iter().any(is_counter)
    }

    /// pandas writes a row for each level of the columns' names, and then the index's name on a row of its own. This
    /// joins the levels that tell columns apart, and gives the line below.
    fn levels(&self) -> Option<(Row, usize)> {
        let width = self.rows[self.first].width();
        let index = self.rows.iter().take(8).position(|row| row.width() < width).filter(|&index| index > 1)?;
        let (levels, name) = (&self.rows[..index], self.rows[index]);
        let values = |level: &Row| level.cells.iter().skip(name.width()).collect::<HashSet<_>>().len();
        let is_grouped = values(levels[0]) < width - name.width() || levels.iter().all(|level| self.is_worded(level));
        if !is_grouped || !self.is_worded(levels[0]) || !name.cells.iter().all(is_word) || !self.has_labels {
            return None;
        }
        let telling: Vec<&Row> = levels.iter().copied().filter(|level| values(level) > 1).collect();
        let join = |column: usize| match column < name.width() {
            true => name.cell(column).into(),
            false => telling.iter().map(|level| level.cell(column)).collect::<Vec<_>>().join(" "),
        };
        let names: Vec<String> = (0..width).map(join).collect();
        Some((telling.last()?.with_cells(names.iter().map(String::as_str)), name.line + 1))
    }

    /// The header, and the first line that may hold a round.
    fn guess(&self, sheet: &Sheet, options: &TableOptions) -> Result<(Option<Row>, usize), ReadError> {
        let (above, first) = (&self.rows[..self.first], self.rows[self.first]);
        let span = self.numeric.last().map_or(0, |last| last + 1);
        let is_header = |row: &&&Row| {
            let is_wide = row.width() + usize::from(self.has_labels) >= span;
            let is_spaced = sheet.separator == Separator::SPACE;
            let has_corner = self.has_labels && self.numeric[0] == 0 && number(row.cell(0)).is_none();
            let fits = if is_spaced { is_wide && row.width() <= first.width() } else { is_wide || row.width() > 1 };
            fits && self.is_worded(row) && !self.is_labelled_as_round(row)
                || has_corner && row.width() == first.width() && are_names(row.cell(0), self.figures(row).skip(1))
        };
        let mut headers = above.iter().filter(is_header).rev();
        if let Some(&header) = headers.next() {
            // A title is seldom as wide as the table, with one word for each column, and right above the header.
            let is_damaged = self.figures(header).any(|cell| is_amount(cell) || !is_word(cell));
            let heads_labels = self.has_labels && has_digit(first.cell(0)) && !has_digit(header.cell(0));
            let is_rival = |row: &&&Row| {
                let is_full = row.width() == header.width() && self.figures(row).all(is_word) && !header.follows_gap;
                let is_prose = sheet.separator == Separator::SPACE || row.cells.as_slice().contains([' ', ':']);
                is_full && !heads_labels && (is_damaged || !is_prose)
            };
            if headers.find(is_rival).is_some() || !heads_labels && self.may_be_round(header, options) {
                return Err(Fault::Ambiguous.at(header.line, DAMAGED));
            }
            return Ok((Some(header.clone()), header.line + 1));
        }
        let is_title = |row: &Row| {
            let opening = row.cells.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
            let is_text = is_word(opening) && !opening.starts_with(|first: char| first.is_ascii_digit());
            let words = row.cells.iter().filter(|cell| is_word(cell)).count();
            is_text
                && !self.is_labelled_as_round(row)
                && (words > row.cells.iter().filter_map(number).count() || self.numeric[0] == 0 && row.width() < span)
        };
        let start = above.iter().find(|row| !is_title(row)).map_or(first.line, |row| row.line);
        // numpy's `savetxt` writes its header as a comment.
        let comment = sheet.head.iter().rfind(|row| row.line < start).filter(|row| is_comment(row, sheet.separator));
        let names = comment.map(|comment| comment.uncommented(first.width())).filter(|names| {
            names.width() == first.width() && (names.cells.iter().any(is_word) || are_names("?", names.cells.iter()))
        });
        if names.is_none() && start == first.line && self.is_numbered_header(options)? {
            return Ok((Some(first.clone()), start + 1));
        }
        Ok((names, start))
    }

    /// Whether the first row of numbers names the columns, as pandas does by default.
    fn is_numbered_header(&self, options: &TableOptions) -> Result<bool, ReadError> {
        let (first, next) = (self.rows[self.first], self.rows.get(self.first + 1));
        if let (Some(column), Some(next)) = (self.numeric[0].checked_sub(1), next) {
            let (corner, below) = (first.cell(column), next.cell(column));
            let stands_out = is_counter(corner) && corner != below || !has_digit(corner) && has_digit(below);
            if stands_out && are_names(corner, self.figures(first)) {
                return Ok(true);
            }
        }
        if self.numeric.len() < 2 || !are_names("?", self.figures(first)) {
            return Ok(false);
        }
        let numbers: Vec<f64> = self.figures(first).filter_map(number).collect();
        let strays = numbers.iter().filter(|&&number| !options.units.admits(number)).count();
        let (least, most) = numbers.iter().fold((f64::MAX, 0.0), |(least, most), &x| (x.min(least), x.max(most)));
        let counts_columns = least <= 1.0 && most - least + 1.0 == numbers.len() as f64;
        // Appending repeats a header, where no round comes twice.
        let (copies, others): (Vec<&Row>, Vec<&Row>) =
            self.rows[self.first..].iter().partition(|row| row.cells == first.cells);
        let distinct = others.iter().map(|row| Vec::from_iter(self.figures(row))).collect::<HashSet<_>>().len();
        let recurs = copies.len() > 1 && distinct == others.len() && distinct > copies.len() && most > 1.0;
        if strays == 0 && (counts_columns || recurs) && numbers.is_sorted() {
            let cause =
                "this row may name the columns or hold the first round's losses; pass --header yes or --header no";
            return Err(Fault::Ambiguous.at(first.line, cause));
        }
        // Where the next row is out of range too, the table is in other units, and this row is as good as any.
        let next_fits =
            next.and_then(|next| number(self.figures(next).last()?)).is_some_and(|it| options.units.admits(it));
        Ok(strays > 0 && (counts_columns || 2 * strays > numbers.len() && next_fits))
    }
}

/// The number in a cell that may have a unit or a remark beside it, as `$3`, `<0.1` and `0.5 ± 0.1` have.
fn amount(cell: &str) -> Option<f64> {
    let (before, _) = cell.split_once(|it: char| it.is_ascii_digit())?;
    let rest = &cell[before.trim_end_matches(['-', '.']).len()..];
    let digits = rest.split(|it: char| !it.is_ascii_digit() && !"-.,".contains(it)).next()?;
    let is_amount = is_amount(cell) || before.is_empty() && digits.contains('.');
    number(cell).or_else(|| decimal(digits).or_else(|| decimal(&digits.replace(',', ""))).filter(|_| is_amount))
}

/// Whether numbers can name columns. Distinct whole numbers can, and so can prices, beside a corner that is plainly a
/// header's.
fn are_names<'a>(corner: &str, cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let mut seen = HashSet::new();
    cells.clone().all(|cell| number(cell).is_some() && seen.insert(cell))
        && (cells.clone().all(sidelong_text::is_digits) || seen.len() > 1 && is_counter(corner))
}

/// Tells the header, where appending one file to another has repeated it, from the rounds.
pub(super) struct Repeats<'a> {
    header: Option<&'a Row>,
    /// Whether the header could be a round, and whether the first rounds have each of its numbers in that column.
    is_numeric: bool,
    is_usual: bool,
    /// Whether the options gave the number of rounds.
    trusts_rows: bool,
}

impl<'a> Repeats<'a> {
    pub(super) fn new(header: Option<&'a Row>, body: &[&Row], options: &TableOptions) -> Self {
        let cells = || header.into_iter().flat_map(|header| header.cells.iter().enumerate());
        let is_numeric = cells().all(|(_, cell)| number(cell).is_some_and(|number| options.units.admits(number)));
        let others = || body.iter().filter(|row| header.is_some_and(|header| header.cells != row.cells));
        let is_usual = |(column, cell)| others().any(|row| row.cell(column) == cell);
        let trusts_rows = options.rows.is_some();
        Self { header, is_numeric, is_usual: is_numeric && (trusts_rows || cells().all(is_usual)), trusts_rows }
    }

    /// Whether a line, before it is cut into cells, may be one.
    #[inline]
    pub(super) fn may_start(&self, line: &str) -> bool {
        self.header.is_some_and(|header| !header.cell(0).is_empty() && line.starts_with(header.cell(0)))
    }

    pub(super) fn is_one(&self, row: &Row) -> Result<bool, ReadError> {
        let Some(header) = self.header.filter(|_| !self.is_usual) else { return Ok(false) };
        // Each of the joined files may have brought its byte-order mark.
        let corner = row.cell(0).trim_start_matches('\u{feff}').trim_matches('"');
        if corner != header.cell(0) {
            return Ok(false);
        }
        let is_copy = row.cells.iter().skip(1).eq(header.cells.iter().skip(1));
        let is_heading = |cell| header.cells.iter().any(|heading| heading == cell);
        let is_variant =
            !is_copy && !self.trusts_rows && (is_word(corner) || corner.is_empty() && row.cells.iter().all(is_heading));
        let cause = "this row seems to be a second header; delete it once the columns above and below agree, or pass \
                     --rows if it is a round";
        if is_copy && self.is_numeric || is_variant { Err(Fault::Ambiguous.at(row.line, cause)) } else { Ok(is_copy) }
    }
}
