//! Cutting lines into cells.

use std::borrow::Cow;
use std::fmt;

use csv::StringRecord;
use csv_core::ReadFieldResult;

use crate::source::long_line;
use crate::{Fault, ReadError, Separator, Source};

/// The longest row that is cut into cells: 16 MiB.
pub const MAX_ROW_BYTES: usize = 16 << 20;

const OPEN_QUOTE: &str = "a quotation mark opens here and is not closed";

/// A row's cells, without the space around each and without the empty ones at the end.
#[derive(Debug, Clone, Default)]
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// Its first byte that is no padding. This tells `#a`, which may be a comment, from `"#a"`.
    pub opening: u8,
    /// Whether an empty row lies just above it.
    pub follows_gap: bool,
    /// The cells.
    pub cells: StringRecord,
    /// A bit for each cell that was in quotation marks. Those past the 63rd share one.
    quoted: u64,
}

impl Row {
    /// The cell in this column, from 0, which is empty past the row's end.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// How many cells there are, which is at least 1.
    #[inline]
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// Whether the cell in this column was in quotation marks.
    pub fn is_quoted(&self, column: usize) -> bool {
        self.quoted >> column.min(63) & 1 == 1
    }

    /// The same line with other cells.
    #[must_use]
    pub fn with_cells<'a>(&self, cells: impl IntoIterator<Item = &'a str>) -> Self {
        Self { cells: cells.into_iter().collect(), ..*self }
    }

    /// The names in a comment such as `# a b c`, which numpy writes with any separator that its user typed. They are
    /// cut further if that is what makes them `width` wide.
    #[must_use]
    pub fn uncommented(&self, width: usize) -> Self {
        let cells = [self.cell(0).trim_start_matches(['#', '%', ' '])].into_iter().chain(self.cells.iter().skip(1));
        let whole = self.with_cells(cells.filter(|cell| !cell.is_empty()));
        let pieces = whole.cells.iter().flat_map(|cell| cell.split(['\t', ';', '|', ',', ' ']));
        let pieces = self.with_cells(pieces.filter(|piece| !piece.is_empty()));
        if pieces.width() == width || whole.cell(0).ends_with(',') { pieces } else { whole }
    }
}

impl ReadError {
    /// Gives it a line, and a column from 0 with its heading in `header`.
    #[cold]
    pub fn in_cell(self, line: usize, column: usize, header: Option<&Row>) -> Self {
        self.on_line(line).in_column(column, header.map(|header| header.cell(column)))
    }
}

/// The cells between spaces, [quoted](crate::quote) for a message.
impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(crate::quote(self.cells.iter().take(60).collect::<Vec<_>>().join(" ").trim()).as_str())
    }
}

/// The rows of some whole lines, and of those that a source has still to give.
pub struct Rows<'a> {
    text: Cow<'a, str>,
    source: Option<Source>,
    separator: u8,
    parser: csv_core::Reader,
    unquoted: Vec<u8>,
    /// Where the current row starts in `text`, how far it has been cut, and how many lines have ended before it.
    start: usize,
    at: usize,
    lines: usize,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(text: Cow<'a, str>, source: Option<Source>, Separator(separator): Separator) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { text, source, separator, parser, unquoted: Vec::new(), start: 0, at: 0, lines: 0 }
    }

    /// Fills `row` with the next row that is not empty, and says whether there was one.
    pub fn advance(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        row.follows_gap = false;
        loop {
            self.start = self.at;
            if !self.has_more()? {
                return Ok(false);
            }
            self.cut(row)?;
            if row.width() > 0 {
                return Ok(true);
            }
            row.follows_gap = true;
        }
    }

    /// Offers the coming lines, uncut and each with its number, until one is not taken. A line with a
    /// quotation mark must not be taken.
    pub fn offer(&mut self, mut take: impl FnMut(usize, &str) -> Result<bool, ReadError>) -> Result<(), ReadError> {
        loop {
            self.start = self.at;
            if !self.has_more()? {
                return Ok(());
            }
            let line = self.text[self.at..].split('\n').next().unwrap_or_default();
            if line.len() > MAX_ROW_BYTES || !take(self.lines + 1, line)? {
                return Ok(());
            }
            (self.at, self.lines) = (self.at + line.len() + 1, self.lines + 1);
        }
    }

    #[inline]
    fn has_more(&mut self) -> Result<bool, ReadError> {
        if self.at == self.text.len()
            && let Some(source) = &mut self.source
        {
            self.text.to_mut().drain(..self.start);
            (self.at, self.start) = (self.at - self.start, 0);
            source.read_more(self.text.to_mut())?;
        }
        Ok(self.at < self.text.len())
    }

    fn cut(&mut self, row: &mut Row) -> Result<(), ReadError> {
        let (separator, mut width, mut breaks) = (self.separator, 0, 0);
        let other = if separator == b' ' { b'\t' } else { separator };
        (row.line, row.opening, row.quoted) = (self.lines + 1, 0, 0);
        row.cells.clear();
        loop {
            let (bytes, mut at) = (self.text.as_bytes(), self.at);
            while bytes[at] == b' ' || bytes[at] == b'\t' && separator != b'\t' {
                at += 1;
            }
            self.at = at;
            row.opening = if row.cells.is_empty() { bytes[at] } else { row.opening };
            if bytes[at] != b'"' || !self.unquote(row, &mut breaks)? {
                let rest = &self.text[self.at..];
                let length = rest.bytes().position(|byte| byte == separator || byte == b'\n' || byte == other);
                let cell = &rest[..length.unwrap_or_default()];
                let is_trim = matches!(cell.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~']);
                row.cells.push_field(if is_trim { cell } else { cell.trim() });
                self.at += cell.len() + 1;
            }
            width = if row.cell(row.width() - 1).is_empty() { width } else { row.width() };
            if self.at - self.start > MAX_ROW_BYTES + 1 {
                return Err(long_line(row.line, MAX_ROW_BYTES));
            }
            if self.text.as_bytes()[self.at - 1] == b'\n' {
                break;
            }
        }
        // Two stray marks make one cell of all that lies between them. Then each line would be a whole row by itself.
        let is_whole = |line: &str| line.matches(separator as char).count() + 1 == row.width();
        if breaks > 0 && row.width() > 1 && self.text[self.start..self.at].lines().all(is_whole) {
            return Err(Fault::Malformed.at(row.line, OPEN_QUOTE));
        }
        self.lines += 1 + breaks;
        row.cells.truncate(width);
        Ok(())
    }

    /// Takes the cell that a quotation mark opens, and counts its line breaks. In what may be a comment, a mark that
    /// is not closed on its line opens nothing, and the answer is false.
    fn unquote(&mut self, row: &mut Row, breaks: &mut usize) -> Result<bool, ReadError> {
        let (opens, line) = (self.at - self.start, row.line + *breaks);
        self.unquoted.clear();
        while self.has_more()? && self.at - self.start <= MAX_ROW_BYTES {
            let (mut input, mut output, rest) = ([0; 32], [0; 32], &self.text.as_bytes()[self.at..]);
            let spaced = |&byte: &u8| if byte == b'\t' && self.separator == b' ' { b' ' } else { byte };
            let length = input.iter_mut().zip(rest).map(|(to, from)| *to = spaced(from)).count();
            let (result, read, written) = self.parser.read_field(&input[..length], &mut output);
            self.at += read;
            self.unquoted.extend(&output[..written]);
            let new_breaks = output[..written].iter().filter(|&&byte| byte == b'\n').count();
            if new_breaks > 0 && matches!(row.opening, b'#' | b'%') {
                self.parser.reset();
                self.at = self.start + opens;
                return Ok(false);
            }
            *breaks += new_breaks;
            if let ReadFieldResult::Field { .. } = result {
                // A cell of several lines must end at its closing mark, or that mark opens a later cell.
                let cell = String::from_utf8_lossy(&self.unquoted);
                let raw = self.text[self.start + opens..self.at - 1].trim_end();
                let is_closed = || raw.ends_with('"') && raw.matches('"').count() == 2 + 2 * cell.matches('"').count();
                if cell.contains('\n') && !is_closed() {
                    break;
                }
                row.quoted |= 1 << row.width().min(63);
                row.cells.push_field(cell.trim());
                return Ok(true);
            }
        }
        Err(Fault::Malformed.at(line, OPEN_QUOTE))
    }
}
