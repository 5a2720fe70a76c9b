//! From cells to losses, watching for a mark that could be read in two ways.

use sidelong_text::{Row, Separator, is_digits, number};

use super::cell::Cell;
use super::error::excerpt;
use super::{TableError, TableFault, TableOptions};

/// The cell with a plain decimal point, if it is a number, given which mark is the decimal one.
fn respelt(cell: &str, is_comma: bool) -> String {
    let (decimal, thousands) = if is_comma { (',', '.') } else { ('.', ',') };
    let mut groups = cell.split(decimal).next().unwrap_or_default().split([thousands, ' ', '\u{a0}', '\u{202f}']);
    let first = groups.next().unwrap_or_default().trim_start_matches(['-', '+']);
    let is_grouped = groups.all(|it| it.len() == 3 && is_digits(it) && first.len() < 4 && !first.starts_with('0'));
    let plain = cell.replace([thousands, ' ', '\u{a0}', '\u{202f}'], "").replace(decimal, ".");
    if is_grouped && number(&plain).is_some() { plain } else { cell.into() }
}

/// The same for a row, if the options give the mark.
pub(super) fn respelt_row(row: &Row, options: &TableOptions) -> Option<Row> {
    let is_comma = options.decimal_comma?;
    let cells: Vec<String> = row.cells.iter().map(|cell| respelt(cell, is_comma)).collect();
    Some(row.with_cells(cells.iter().map(String::as_str)))
}

/// Reads the cells of one table.
pub(super) struct Losses<'a> {
    options: &'a TableOptions,
    header: Option<&'a Row>,
    /// The mark that is decimal unless the file shows otherwise: a comma beside semicolons, and a point elsewhere.
    usual: u8,
    seen: Option<u8>,
    /// Whether a number such as `0,5` has shown that the mark seen is a decimal mark.
    proved: bool,
    doubt: Option<TableError>,
    /// The first percentage, and how many more of them fit the range at their face value than do not.
    percentages: Option<(TableError, i64)>,
}

impl<'a> Losses<'a> {
    pub(super) fn new(options: &'a TableOptions, separator: Separator, header: Option<&'a Row>) -> Self {
        let usual = if separator == Separator::SEMICOLON && options.decimal_comma.is_none() { b',' } else { b'.' };
        Self { options, header, usual, seen: None, proved: false, doubt: None, percentages: None }
    }

    /// The loss in a cell of a frame, whose text has not been respelt.
    #[inline]
    pub(super) fn read_typed(&mut self, cell: Cell<'_>, line: usize, column: usize) -> Result<f64, TableError> {
        match (cell, self.options.decimal_comma) {
            (Cell::Text(text), Some(is_comma)) => self.read(&respelt(text, is_comma), line, column),
            (Cell::Text(text), None) => self.read(text, line, column),
            (Cell::Number(number), _) if self.options.admits(number) => Ok(self.options.scaled(number)),
            _ => {
                let value = cell.number().ok_or_else(|| TableFault::NotANumber(cell.to_string()));
                value.and_then(|value| self.options.loss(value)).map_err(|it| it.in_cell(line, column, self.header))
            }
        }
    }

    #[inline]
    pub(super) fn read(&mut self, cell: &str, line: usize, column: usize) -> Result<f64, TableError> {
        let value = match cell.parse::<f64>() {
            Ok(value) if self.proved && self.seen == Some(b'.') && !value.is_nan() => value,
            _ => self.examine(cell, line, column)?,
        };
        self.options.loss(value).map_err(|fault| {
            let is_doubtful = self.options.decimal_comma.is_none() && may_be_thousands(cell, self.options);
            let fault = if is_doubtful { TableFault::AmbiguousNumber(excerpt(cell)) } else { fault };
            fault.in_cell(line, column, self.header)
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
            && self.options.admits(value)
        {
            losses.push(self.options.scaled(value));
            match rest[length..] {
                [] if losses.len() == start + count => return true,
                [mark, ..] if mark == separator && losses.len() < start + count => rest = &rest[length + 1..],
                _ => break,
            }
        }
        losses.truncate(start);
        false
    }

    fn examine(&mut self, cell: &str, line: usize, column: usize) -> Result<f64, TableError> {
        let (low, high) = (self.options.low, self.options.high);
        let here = |fault: TableFault| fault.in_cell(line, column, self.header);
        let fault = || if cell.is_empty() { TableFault::MissingCell } else { TableFault::NotANumber(excerpt(cell)) };
        let value = number(cell).ok_or_else(|| here(fault()))?;
        if cell.ends_with('%') && value != 0.0 && high.max(-low) > 1.0 {
            let first = || (here(TableFault::AmbiguousPercentage { low, high }), 0);
            self.percentages.get_or_insert_with(first).1 += if self.options.admits(100.0 * value) { 1 } else { -1 };
        }
        let Some(mark) = cell.bytes().find(|byte| matches!(byte, b'.' | b',')) else { return Ok(value) };
        let ambiguous = || here(TableFault::AmbiguousNumber(excerpt(cell)));
        if *self.seen.get_or_insert(mark) != mark {
            return Err(self.doubt.take().unwrap_or_else(ambiguous));
        }
        if self.proved || mark == self.usual || !may_be_thousands(cell, self.options) {
            (self.proved, self.doubt) = (true, None);
        } else {
            self.doubt.get_or_insert_with(ambiguous);
        }
        Ok(value)
    }

    /// Refuses a table in which no number settled what its mark means, or whose range seems to be in per cent.
    pub(super) fn finish(self) -> Result<(), TableError> {
        self.doubt.or(self.percentages.filter(|found| found.1 >= 0).map(|found| found.0)).map_or(Ok(()), Err)
    }
}

fn may_be_thousands(cell: &str, options: &TableOptions) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(['.', ',']).is_some_and(|(thousands, units)| {
        (1..=3).contains(&thousands.len())
            && !thousands.starts_with('0')
            && units.len() == 3
            && cell.replace(['.', ','], "").parse().is_ok_and(|value| options.admits(value))
    })
}
