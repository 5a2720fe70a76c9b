//! A cell, from a file or from memory, and a column of them.

use std::collections::HashMap;
use std::fmt;

use jiff::Timestamp;
use jiff::tz::Offset;
use sidelong_text::{MAX_ROW_BYTES, ReadError, is_digits, number};

use super::room::too_large;

/// One cell of a table. A file has only text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cell<'a> {
    /// Text, which may spell a number or a date. It is empty if the value is missing.
    Text(&'a str),
    Number(f64),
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

/// A column that owns its cells, at 16 bytes each beside their text.
#[derive(Debug, Clone, Default)]
pub(super) struct Cells {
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
    #[inline]
    pub(super) fn push(&mut self, cell: Cell<'_>) {
        self.cells.push(match cell {
            Cell::Text(text) => {
                Kept::Text { start: self.text.len(), length: text.floor_char_boundary(MAX_ROW_BYTES) as u32 }
            }
            Cell::Number(number) => Kept::Number(number),
            Cell::Flag(flag) => Kept::Flag(flag),
            Cell::Time(time) => Kept::Time(time),
        });
        self.text.push_str(cell.text());
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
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

/// A column whose cells recur, as contexts and the keys of long form do.
#[derive(Default)]
pub(super) struct Keys {
    /// The distinct cells, as they first appear.
    pub(super) cells: Cells,
    /// Each row's place among them.
    pub(super) rows: Vec<u32>,
    by_text: HashMap<String, u32>,
    by_value: HashMap<u64, u32>,
}

impl Keys {
    pub(super) fn push(&mut self, cell: Cell<'_>) -> Result<(), ReadError> {
        let next = self.cells.len() as u32;
        let room = self.by_text.try_reserve(1).and(self.by_value.try_reserve(1)).and(self.rows.try_reserve(1));
        room.map_err(|_| too_large())?;
        let place = match cell.key() {
            (_, Some(value)) => *self.by_value.entry(value).or_insert(next),
            (text, None) => {
                self.by_text.get(text).copied().unwrap_or_else(|| *self.by_text.entry(text.into()).or_insert(next))
            }
        };
        if place == next {
            self.cells.push(cell);
        }
        self.rows.push(place);
        Ok(())
    }
}
