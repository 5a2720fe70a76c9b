//! What the caller can say about a table: its units, and its layout in place of each guess.

use sidelong_text::{Fault, Header, Key, ReadError, Separator, Takes, set_chosen, set_columns, set_parsed};

use super::units::Units;

/// The order in which a table's rounds are played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// That of the rows. In long form, it is the order in which the rounds first appear.
    Written,
    /// The opposite.
    Reversed,
    /// The default: long form is sorted by its times, and a wide table is reversed if its times only fall. Given
    /// outright, it also sorts long form by times that have no date.
    Time,
}

/// What comes first in a date such as 01/02/03.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dates {
    /// Day, month, year.
    DayFirst,
    /// Month, day, year.
    MonthFirst,
    /// Year, month, day.
    YearFirst,
}

/// How to read a table. By default its layout is recognised, and its numbers are losses in [0, 1] already.
///
/// A column is given by its heading or, where no heading matches, by its number from 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TableOptions {
    pub(super) units: Units,
    pub(super) separator: Option<Separator>,
    pub(super) header: Option<Header>,
    pub(super) decimal_comma: Option<bool>,
    pub(super) labels: Option<Vec<String>>,
    pub(super) long: Option<[String; 3]>,
    pub(super) wide: bool,
    pub(super) rows: Option<usize>,
    pub(super) context: Vec<String>,
    pub(super) order: Option<Order>,
    pub(super) dates: Option<Dates>,
}

impl TableOptions {
    /// The options for the layout, by name.
    pub const KEYS: &[Key<Self>] = &[
        Key::separator(|options, word| set_parsed(&mut options.separator, word)),
        Key::header(|options, word| set_parsed(&mut options.header, word)),
        Key {
            name: "decimal",
            about: "the decimal mark, point or comma; the other may then separate thousands",
            takes: Takes::Word("MARK", |options, word| {
                set_chosen(&mut options.decimal_comma, word, &[("point", false), ("comma", true)])
            }),
        },
        Key {
            name: "labels",
            about: "the columns that are no actions, by heading or by number from 1, or none; recognised by default",
            takes: Takes::Columns("COLUMN,...", |options, columns| {
                options.labels = Some(columns);
                Ok(())
            }),
        },
        Key {
            name: "long",
            about: "the columns of the round, the action and the value, in a table with a row for each pair",
            takes: Takes::Columns("ROUND,ACTION,LOSS", |options, columns| set_columns(&mut options.long, columns)),
        },
        Key {
            name: "wide",
            about: "the table has a row for each round, even if it looks like long form or a log",
            takes: Takes::Switch(|options, is_wide| options.wide = is_wide),
        },
        Key {
            name: "rows",
            about: "how many rows to read below the header; all by default",
            takes: Takes::Count(|options, rows| options.rows = Some(rows)),
        },
        Key {
            name: "context",
            about: "the columns that are known before each round, such as the hour; each distinct row is a context",
            takes: Takes::Columns("COLUMN,...", |options, columns| {
                options.context = columns;
                Ok(())
            }),
        },
        Key {
            name: "order",
            about: "the order of the rounds: written, reversed, or time, which is the default",
            takes: Takes::Word("ORDER", |options, word| {
                let orders = [("written", Order::Written), ("reversed", Order::Reversed), ("time", Order::Time)];
                set_chosen(&mut options.order, word, &orders)
            }),
        },
        Key {
            name: "dates",
            about: "how to read a date such as 01/02/03: dmy, mdy or ymd; recognised by default",
            takes: Takes::Word("FORM", |options, word| {
                let forms = [("dmy", Dates::DayFirst), ("mdy", Dates::MonthFirst), ("ymd", Dates::YearFirst)];
                set_chosen(&mut options.dates, word, &forms)
            }),
        },
    ];

    /// Losses in [0, 1].
    pub fn new() -> Self {
        Self::default()
    }

    /// The numbers lie from `low` to `high`, which is mapped linearly onto [0, 1].
    #[must_use]
    pub fn with_range(self, low: f64, high: f64) -> Self {
        Self { units: Units { low, high, ..self.units }, ..self }
    }

    /// Whether higher numbers are better, so that the top of the range is a loss of 0.
    #[must_use]
    pub fn with_rewards(self, rewards: bool) -> Self {
        Self { units: Units { rewards, ..self.units }, ..self }
    }

    /// What separates the cells.
    #[must_use]
    pub fn with_separator(self, separator: Separator) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Where the header is.
    #[must_use]
    pub fn with_header(self, header: Header) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Whether the decimal mark is a comma, and not a point. The other mark may then separate thousands.
    #[must_use]
    pub fn with_decimal_comma(self, is_comma: bool) -> Self {
        Self { decimal_comma: Some(is_comma), ..self }
    }

    /// These columns are left out, and every other is an action.
    #[must_use]
    pub fn with_labels(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { labels: Some(columns.into_iter().map(Into::into).collect()), ..self }
    }

    /// The table has a row for each round and action, with these three columns. Any others are left out.
    #[must_use]
    pub fn with_long(self, round: impl Into<String>, action: impl Into<String>, loss: impl Into<String>) -> Self {
        Self { long: Some([round.into(), action.into(), loss.into()]), wide: false, ..self }
    }

    /// The table has a row for each round, even if it looks like long form or a log.
    #[must_use]
    pub fn with_wide(self) -> Self {
        Self { long: None, wide: true, ..self }
    }

    /// Reads this many rows below the header, even one labelled as a total, and leaves out the rest.
    #[must_use]
    pub fn with_rows(self, rows: usize) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// These columns are no actions, and each distinct row of them is a [context](super::LossTable::contexts).
    #[must_use]
    pub fn with_context(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { context: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// The order in which the rounds are played.
    #[must_use]
    pub fn with_order(self, order: Order) -> Self {
        Self { order: Some(order), ..self }
    }

    /// What comes first in a date such as 01/02/03.
    #[must_use]
    pub fn with_dates(self, dates: Dates) -> Self {
        Self { dates: Some(dates), ..self }
    }

    /// The same, with the numbers kept in their own units.
    pub(super) fn raw(&self) -> Self {
        Self { units: Units { is_raw: true, ..self.units }, ..self.clone() }
    }

    pub(super) fn check(&self) -> Result<(), ReadError> {
        if self.long.is_some() && (self.wide || self.labels.is_some()) {
            return Err(
                Fault::Options.because("`long` names every column that is read, so leave out `wide` and `labels`")
            );
        }
        let Units { low, high, .. } = self.units;
        let cause = format!("the range must run from a finite number to a greater one, not from {low} to {high}");
        if low < high && (high - low).is_finite() { Ok(()) } else { Err(Fault::Options.because(cause)) }
    }
}
