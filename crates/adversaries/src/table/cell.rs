//! A cell, from a file or from memory, and a column of them.

use std::fmt;

use jiff::Timestamp;
use jiff::tz::Offset;
use sidelong_text::{MAX_ROW_BYTES, is_digits, number};

/// One cell of a table. A file has only text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    /// Text, which may spell a number or a date. It is empty if the value is missing.
    Text(&'a str),
    /// A number.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// Microseconds since the start of 1970, in UTC.
    Time(i64),
}

impl<'a> Cell<'a> {
    /// The text, or none for a cell of another type.
    pub(super) fn text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { "" }
    }

    #[inline]
    pub(super) fn number(self) -> Option<f64> {
        match self {
            Self::Text(text) => number(text),
            Self::Number(number) => Some(number),
            Self::Flag(flag) => Some(f64::from(flag)),
            Self::Time(_) => None,
        }
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::Text("")
    }

    /// Whether it is a whole number with no sign.
    pub(super) fn is_count(self) -> bool {
        is_digits(self.text()) || matches!(self, Self::Number(number) if number >= 0.0 && number.fract() == 0.0)
    }

    pub(super) fn has_digit(self) -> bool {
        matches!(self, Self::Number(_) | Self::Time(_)) || self.text().bytes().any(|byte| byte.is_ascii_digit())
    }

    /// What tells it from the other cells of its column.
    pub(super) fn key(self) -> (&'a str, Option<u64>) {
        match self {
            Self::Text(text) => (text, None),
            Self::Time(time) => ("", Some(time as u64)),
            _ => ("", self.number().map(f64::to_bits)),
        }
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(text) => formatter.write_str(text),
            Self::Number(number) => number.fmt(formatter),
            Self::Flag(flag) => formatter.write_str(if flag { "True" } else { "False" }),
            Self::Time(time) => match Timestamp::from_microsecond(time).map(|time| Offset::UTC.to_datetime(time)) {
                Ok(time) if time == time.start_of_day() => time.date().fmt(formatter),
                Ok(time) => write!(formatter, "{} {}", time.date(), time.time()),
                Err(_) => time.fmt(formatter),
            },
        }
    }
}

/// A column that owns its cells. It is collected from an iterator of them.
#[derive(Debug, Clone, Default)]
pub struct Cells {
    text: String,
    cells: Vec<Kept>,
}

#[derive(Debug, Clone, Copy)]
enum Kept {
    Text { start: usize, length: u32 },
    Number(f64),
    Flag(bool),
    Time(i64),
}

impl Cells {
    /// A column of [times](Cell::Time), in which `i64::MIN` is missing, as it is in numpy.
    pub fn of_times(times: &[i64]) -> Self {
        let kept = |&time| if time == i64::MIN { Kept::Text { start: 0, length: 0 } } else { Kept::Time(time) };
        Self { text: String::new(), cells: times.iter().map(kept).collect() }
    }

    pub(super) fn has_text(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Kept::Text { .. }))
    }

    /// Adds a cell. Space around text is dropped, and NaN is missing.
    pub fn push(&mut self, cell: Cell<'_>) {
        let text = cell.text().trim();
        self.cells.push(match cell {
            Cell::Number(number) if !number.is_nan() => Kept::Number(number),
            Cell::Flag(flag) => Kept::Flag(flag),
            Cell::Time(time) => Kept::Time(time),
            _ => Kept::Text { start: self.text.len(), length: text.floor_char_boundary(MAX_ROW_BYTES) as u32 },
        });
        self.text.push_str(text);
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn get(&self, row: usize) -> Cell<'_> {
        match self.cells[row] {
            Kept::Text { start, length } => Cell::Text(&self.text[start..][..length as usize]),
            Kept::Number(number) => Cell::Number(number),
            Kept::Flag(flag) => Cell::Flag(flag),
            Kept::Time(time) => Cell::Time(time),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Cell<'_>> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl<'a> FromIterator<Cell<'a>> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell<'a>>>(cells: I) -> Self {
        let mut column = Self::default();
        cells.into_iter().for_each(|cell| column.push(cell));
        column
    }
}
