//! A table whose first rows can be looked at before it is read.

use std::borrow::Cow;
use std::str::FromStr;

use crate::rows::Rows;
use crate::{Fault, Row, Separator, Source, TextError, quote};

/// The head ends at this many rows or, if they are wide, at this many bytes, but has at least 24 rows.
const HEAD: (usize, usize) = (1_000, 1 << 17);

/// Where a table's header is. It is parsed from `no`, `yes` or a line's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// There is none: every row that is no comment holds data.
    Absent,
    /// In the first row that is no comment.
    First,
    /// On this line, from 1. What is above it is left out.
    Line(usize),
}

impl FromStr for Header {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.to_lowercase().as_str() {
            "no" | "none" | "false" | "0" => Ok(Self::Absent),
            "yes" | "true" => Ok(Self::First),
            line => line.parse().map(Self::Line).map_err(|_| "a header is given as yes, no, or its line's number"),
        }
    }
}

/// The rows of a file that are not empty.
pub struct Sheet<'a> {
    /// The first rows, comments included, from which a reader works out the layout.
    pub head: Vec<Row>,
    /// What separates the cells.
    pub separator: Separator,
    rest: Rows<'a>,
}

impl<'a> Sheet<'a> {
    /// The rows of `text`, which came from a [`Source`], and then those that `source` still holds. Unless the
    /// separator is given, it is that of the first line that `is_header`, or else the one that most lines fit.
    pub fn new(
        mut text: Cow<'a, str>,
        mut source: Option<Source>,
        separator: Option<Separator>,
        is_header: impl Fn(&[&str]) -> bool,
    ) -> Result<Self, TextError> {
        if let Some(source) = &mut source {
            while text.lines().nth(24).is_none() && source.read_more(text.to_mut())? {}
        }
        let separator = separator.map_or_else(|| Separator::find(&text, is_header), Ok)?;
        let (mut rest, mut head) = (Rows::new(text, source, separator), Vec::new());
        let (mut row, mut bytes) = (Row::default(), 0);
        while (head.len() < 24 || head.len() < HEAD.0 && bytes < HEAD.1) && rest.advance(&mut row)? {
            // Of a long run of comments, only the start and the last are kept.
            let is_comment = |row: &Row| matches!(row.cell(0).as_bytes(), [b'#' | b'%'] | [b'#' | b'%', b' ', ..]);
            if head.len() == 20 && head.iter().chain([&row]).all(is_comment) {
                head.pop();
            } else {
                bytes += row.cells.as_slice().len() + row.width();
            }
            head.extend((row.line > 1 || !row.cell(0).starts_with("sep=")).then(|| row.with_cells(&row.cells)));
        }
        Ok(Self { head, separator, rest })
    }

    /// The row that the user has said is the header, without the mark of a comment.
    pub fn header(&self, header: Header, is_comment: impl Fn(&Row) -> bool) -> Result<Option<Row>, TextError> {
        let width = self.head.iter().rfind(|row| !is_comment(row)).map_or(0, Row::width);
        let row = match header {
            Header::Absent => None,
            Header::First => self.head.iter().find(|row| !is_comment(row)),
            Header::Line(line) => {
                Some(self.head.iter().find(|row| row.line == line).ok_or(Fault::NoHeader.on_line(line))?)
            }
        };
        Ok(row.map(|row| if is_comment(row) { row.uncommented(width) } else { row.clone() }))
    }

    /// Visits every row from this line on.
    pub fn for_each<E: From<TextError>>(
        self,
        first_line: usize,
        mut visit: impl FnMut(&Row) -> Result<(), E>,
    ) -> Result<(), E> {
        self.read_into(first_line, &mut (), None::<fn(&mut (), usize, &str) -> bool>, |(), row| visit(row))
    }

    /// The same, with a short cut. Past the head, each line is first offered uncut to `take`, with its number, and is
    /// visited only if it is not taken. A line with a quotation mark must not be taken.
    pub fn read_into<S, E: From<TextError>>(
        mut self,
        first_line: usize,
        state: &mut S,
        take: Option<impl Fn(&mut S, usize, &str) -> bool>,
        mut visit: impl FnMut(&mut S, &Row) -> Result<(), E>,
    ) -> Result<(), E> {
        self.head.into_iter().filter(|row| row.line >= first_line).try_for_each(|row| visit(state, &row))?;
        let mut row = Row::default();
        loop {
            if let Some(take) = &take {
                self.rest.offer(|line, text| take(state, line, text))?;
            }
            if !self.rest.advance(&mut row)? {
                return Ok(());
            }
            visit(state, &row)?;
        }
    }
}

/// The column, from 0, that a user means by a heading or, where no heading matches, by its number from 1.
pub fn find_column(name: &str, header: Option<&Row>, width: usize) -> Result<usize, String> {
    let headed = |same: &dyn Fn(&str) -> bool| header?.cells.iter().position(same);
    let found = headed(&|cell| cell == name).or_else(|| headed(&|cell| crate::folded(cell) == crate::folded(name)));
    found.or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < width)).ok_or_else(|| {
        let headings = header.map(|header| format!("a heading from {header}, or ")).unwrap_or_default();
        format!("there is no column {}: give {headings}a number from 1 to {width}", quote(name))
    })
}

/// Says that these columns were left out, if there are any, as in "column 3 (`weight`) was left out".
pub fn left_out(columns: impl IntoIterator<Item = usize>, header: Option<&Row>) -> Option<String> {
    let describe = |column: usize| match header.map(|header| header.cell(column)) {
        None => format!("{}", column + 1),
        Some("") => format!("{} (row numbers or names)", column + 1),
        Some(name) => format!("{} ({})", column + 1, quote(name)),
    };
    let mut columns = columns.into_iter();
    let (shown, more) = (columns.by_ref().take(12).map(describe).collect::<Vec<_>>(), columns.count());
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    let (noun, verb) = if shown.len() == 1 { ("column", "was") } else { ("columns", "were") };
    (!shown.is_empty()).then(|| format!("{noun} {}{more} {verb} left out", shown.join(", ")))
}

/// The first of some rows, and how many there are.
#[derive(Debug, Default)]
pub struct Tally(Option<Row>, usize);

impl Tally {
    /// Adds the row, if it counts.
    #[inline]
    pub fn count_if(&mut self, counts: bool, row: &Row) {
        if counts {
            self.0.get_or_insert_with(|| row.clone());
            self.1 += 1;
        }
    }

    /// Says `what` became of the rows, if there are any.
    pub fn note(self, what: &str) -> Option<String> {
        let others = if self.1 > 1 { format!(", like {} more,", self.1 - 1) } else { String::new() };
        self.0.map(|row| format!("line {}{others} was {what}: {row}", row.line))
    }
}

impl<'a> FromIterator<&'a Row> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a Row>>(rows: I) -> Self {
        let mut rows = rows.into_iter().peekable();
        Self(rows.peek().copied().cloned(), rows.count())
    }
}
