//! A table whose first rows can be looked at before it is read.

use std::borrow::Cow;
use std::str::FromStr;

use crate::{Fault, ReadError, Row, Rows, Separator, Source, quote};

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
    /// The rows below the head.
    pub rest: Rows<'a>,
}

impl<'a> Sheet<'a> {
    /// The rows of `text`, which came from a [`Source`], and then those that `source` still holds. Unless the
    /// separator is given, it is that of the first line that `is_header`, or else the one that most lines fit.
    pub fn new(
        mut text: Cow<'a, str>,
        mut source: Option<Source>,
        separator: Option<Separator>,
        is_header: impl Fn(&[&str]) -> bool,
    ) -> Result<Self, ReadError> {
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
    pub fn header(&self, header: Header, is_comment: impl Fn(&Row) -> bool) -> Result<Option<Row>, ReadError> {
        let width = self.head.iter().rfind(|row| !is_comment(row)).map_or(0, Row::width);
        let row = match header {
            Header::Absent => None,
            Header::First => self.head.iter().find(|row| !is_comment(row)),
            Header::Line(line) => {
                let cause = "the header was said to be here, and this is not one of the file's first rows";
                Some(self.head.iter().find(|row| row.line == line).ok_or_else(|| Fault::Options.at(line, cause))?)
            }
        };
        Ok(row.map(|row| if is_comment(row) { row.uncommented(width) } else { row.clone() }))
    }

    /// Visits every row from this line on.
    pub fn for_each(
        mut self,
        line: usize,
        mut visit: impl FnMut(&Row) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        self.head.iter().filter(|row| row.line >= line).try_for_each(&mut visit)?;
        let mut row = Row::default();
        while self.rest.advance(&mut row)? {
            visit(&row)?;
        }
        Ok(())
    }
}

/// The column, from 0, that a user means by a heading or, where no heading matches, by its number from 1.
pub fn find_column(name: &str, header: Option<&Row>, width: usize) -> Result<usize, ReadError> {
    let headed = |same: &dyn Fn(&str) -> bool| header?.cells.iter().position(same);
    let found = headed(&|cell| cell == name).or_else(|| headed(&|cell| crate::folded(cell) == crate::folded(name)));
    found.or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < width)).ok_or_else(|| {
        let headings = header.map(|header| format!("a heading from {header}, or ")).unwrap_or_default();
        Fault::Options.because(format!("there is no column {}: give {headings}a number from 1 to {width}", quote(name)))
    })
}
