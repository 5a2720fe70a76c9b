//! From cells to losses, watching for a mark that could be read in two ways.

use sidelong_text::{Fault, ReadError, Row, Separator, is_digits, number, quote};

use super::TableOptions;
use super::cell::Cell;
use super::units::Units;

/// The cell with a plain decimal point, if it is a number, given which mark is the decimal one.
pub(super) fn respelt(cell: &str, is_comma: bool) -> String {
    let (decimal, thousands) = if is_comma { (',', '.') } else { ('.', ',') };
    let mut groups = cell.split(decimal).next().unwrap_or_default().split([thousands, ' ', '\u{a0}', '\u{202f}']);
    let first = groups.next().unwrap_or_default().trim_start_matches(['-', '+']);
    let is_grouped = groups.all(|it| it.len() == 3 && is_digits(it) && first.len() < 4 && !first.starts_with('0'));
    let plain = cell.replace([thousands, ' ', '\u{a0}', '\u{202f}'], "").replace(decimal, ".");
    if is_grouped && number(&plain).is_some() { plain } else { cell.into() }
}

/// Does the same for a row, if the options give the mark.
pub(super) fn respell(row: &mut Row, options: &TableOptions) {
    if let Some(is_comma) = options.decimal_comma {
        row.cells = row.cells.iter().map(|cell| respelt(cell, is_comma)).collect();
    }
}

/// Reads the cells of one table.
pub(super) struct Losses<'a> {
    units: Units,
    /// Whether the options gave the decimal mark, so that every cell has been respelt with a point.
    is_told: bool,
    header: Option<&'a Row>,
    /// The mark that is decimal unless the file shows otherwise: a comma beside semicolons, and a point elsewhere.
    usual: u8,
    seen: Option<u8>,
    /// Whether a number such as `0,5` has shown that the mark seen is a decimal mark.
    proved: bool,
    doubt: Option<ReadError>,
    /// The first percentage, and how many more of them fit the range at their face value than do not.
    percentages: Option<(ReadError, i64)>,
}

impl<'a> Losses<'a> {
    pub(super) fn new(options: &TableOptions, separator: Separator, header: Option<&'a Row>) -> Self {
        let (units, is_told) = (options.units, options.decimal_comma.is_some());
        let usual = if separator == Separator::SEMICOLON && !is_told { b',' } else { b'.' };
        Self { units, is_told, header, usual, seen: None, proved: false, doubt: None, percentages: None }
    }

    #[inline]
    pub(super) fn read(&mut self, cell: Cell<'_>, line: usize, column: usize) -> Result<f64, ReadError> {
        let value = match cell {
            Cell::Number(value) => value,
            _ => match cell.text().parse::<f64>() {
                Ok(value) if self.proved && self.seen == Some(b'.') && !value.is_nan() => value,
                _ => self.examine(cell, line, column)?,
            },
        };
        self.units.loss(value).map_err(|error| {
            let is_doubtful = !self.is_told && may_be_thousands(cell.text(), self.units);
            if is_doubtful { ambiguous(cell.text()) } else { error }.in_cell(line, column, self.header)
        })
    }

    /// Adds the losses in `text`, and says so, if it is just `count` plain numbers that need no second look.
    #[inline]
    pub(super) fn read_plain(&self, text: &str, separator: u8, count: usize, losses: &mut Vec<f64>) -> bool {
        if !self.proved && text.contains('.') || self.seen == Some(b',') {
            return false;
        }
        let (mut rest, start) = (text.as_bytes(), losses.len());
        while let Ok((value, length)) = fast_float2::parse_partial::<f64, _>(rest)
            && self.units.admits(value)
        {
            losses.push(self.units.scaled(value));
            match rest[length..] {
                [] if losses.len() == start + count => return true,
                [mark, ..] if mark == separator && losses.len() < start + count => rest = &rest[length + 1..],
                _ => break,
            }
        }
        losses.truncate(start);
        false
    }

    fn examine(&mut self, cell: Cell<'_>, line: usize, column: usize) -> Result<f64, ReadError> {
        let here = |error: ReadError| error.in_cell(line, column, self.header);
        let (value, cell) = (cell.number().ok_or_else(|| here(no_number(cell)))?, cell.text());
        if cell.ends_with('%') && value != 0.0 && self.units.reach() > 1.0 {
            let first = || {
                let cause = "a cell such as 50% is read as 0.5, and the range seems to be in per cent; pass --range";
                let (low, high) = (self.units.low / 100.0, self.units.high / 100.0);
                (here(Fault::Ambiguous.because(format!("{cause} {low},{high}"))), 0)
            };
            self.percentages.get_or_insert_with(first).1 += if self.units.admits(100.0 * value) { 1 } else { -1 };
        }
        let Some(mark) = cell.bytes().find(|byte| matches!(byte, b'.' | b',')) else { return Ok(value) };
        let ambiguous = || here(ambiguous(cell));
        if *self.seen.get_or_insert(mark) != mark {
            return Err(self.doubt.take().unwrap_or_else(ambiguous));
        }
        if self.proved || mark == self.usual || !may_be_thousands(cell, self.units) {
            (self.proved, self.doubt) = (true, None);
        } else {
            self.doubt.get_or_insert_with(ambiguous);
        }
        Ok(value)
    }

    /// Refuses a table in which no number settled what its mark means, or whose range seems to be in per cent.
    pub(super) fn finish(self) -> Result<(), ReadError> {
        self.doubt.or(self.percentages.filter(|found| found.1 >= 0).map(|found| found.0)).map_or(Ok(()), Err)
    }
}

fn may_be_thousands(cell: &str, units: Units) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(['.', ',']).is_some_and(|(thousands, rest)| {
        (1..=3).contains(&thousands.len())
            && !thousands.starts_with('0')
            && rest.len() == 3
            && cell.replace(['.', ','], "").parse().is_ok_and(|value| units.admits(value))
    })
}

fn ambiguous(cell: &str) -> ReadError {
    let cause = "may be a decimal mark or may separate thousands; pass --decimal point or --decimal comma";
    Fault::Ambiguous.because(format!("the mark in {} {cause}", quote(cell)))
}

/// The refusal of a cell that is empty, or that holds text or NaN.
pub(super) fn no_number(cell: Cell<'_>) -> ReadError {
    let cause = "is not a number; write it with no unit, pass --decimal if it has a thousands separator, or list the \
                 column in --labels if it is no action";
    match cell {
        Cell::Text("") => Fault::Malformed.because("the cell is missing"),
        _ => Fault::Malformed.because(format!("{} {cause}", quote(&cell.to_string()))),
    }
}
