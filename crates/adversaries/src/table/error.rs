//! Why a loss table was refused, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use sidelong_text::{Fault, Row, TextError};

/// The most losses that a table may hold: 16 GB of them.
pub const MAX_TABLE_CELLS: usize = 2_000_000_000;

/// Why a loss table was refused. Its message names the file, line and column, as far as they apply.
#[derive(Debug, Clone, PartialEq)]
pub struct TableError(Box<Located>);

#[derive(Debug, Clone, PartialEq)]
struct Located {
    fault: TableFault,
    path: Option<PathBuf>,
    line: Option<u64>,
    column: Option<usize>,
    column_name: Option<String>,
}

/// The cause of a [`TableError`].
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TableFault {
    /// The file could not be opened, read or decompressed.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// The file is text in another encoding.
    #[error("this is not UTF-8 text; save the table as \"CSV UTF-8\"")]
    NotText,
    /// The file is a workbook, an archive or the like, or its text can be cut in two ways, as described.
    #[error("{0}")]
    Unsupported(String),
    /// An option names a column that is not there, as described.
    #[error("{0}")]
    UnknownColumn(String),
    /// The table is past [`MAX_TABLE_CELLS`], or past the memory there is.
    #[error("the table is too large: it must fit in memory, with at most {MAX_TABLE_CELLS} losses and 16 MB a line")]
    TooLarge,
    /// There is no row of numbers.
    #[error(
        "no row of numbers was found; a loss table has a row for each round and a column for each action (see --separator and --decimal)"
    )]
    NoLosses,
    /// The range given in the options is empty or not finite.
    #[error("the range must run from a finite number to a greater one, not from {low} to {high}")]
    Range {
        /// The range's lower end.
        low: f64,
        /// The range's upper end.
        high: f64,
    },
    /// A cell is empty, or its row ends early.
    #[error("the cell is missing")]
    MissingCell,
    /// A row goes on past the table's last column.
    #[error("the row has more cells than the table's {0} columns; see --separator, --header and --labels")]
    ExtraCell(usize),
    /// A quotation mark opens a cell, and none ends it.
    #[error("a quotation mark opens here and is not closed")]
    OpenQuote,
    /// A cell holds text, or NaN.
    #[error(
        "{0:?} is not a number; write it with no unit, pass --decimal if it has a thousands separator, or \
         list the column in --labels if it is no action"
    )]
    NotANumber(String),
    /// A number is outside the range.
    #[error(
        "{value:?} is outside the range {low} to {high}; if the table is in other units, give its --range; if the \
         column is no action, list it in --labels"
    )]
    OutOfRange {
        /// The number in the cell.
        value: f64,
        /// The range's lower end.
        low: f64,
        /// The range's upper end.
        high: f64,
    },
    /// A comma or point may separate thousands.
    #[error(
        "the mark in {0:?} may be a decimal mark or may separate thousands; \
         pass --decimal point or --decimal comma"
    )]
    AmbiguousNumber(String),
    /// The first row, such as `0,1`, may be a header or a round.
    #[error(
        "this row may name the columns or hold the first round's losses; \
         pass --header yes or --header no"
    )]
    AmbiguousHeader,
    /// The first column rises evenly within the range, so it may count rounds or hold losses.
    #[error(
        "this column may be row numbers or an action's losses; \
         pass --labels with the columns that are no actions, or --labels none"
    )]
    AmbiguousColumn,
    /// A leading column is named as row labels are, and its numbers could be losses.
    #[error(
        "the column {0:?} may label the rows or hold an action's losses; pass --labels with the columns that are no \
         actions, or --labels none"
    )]
    AmbiguousName(String),
    /// A column whose first rows hold only text has this number further down.
    #[error("this column starts as text, but {0:?} could be a loss; list it in --labels if it is no action")]
    TextColumn(String),
    /// A column among measurements holds "a part of the date" or "a flag".
    #[error(
        "this column seems to be {0}, and no action; pass --context with it if it is known before each round, or else \
         --labels with the columns that are no actions (or --labels none)"
    )]
    Condition(&'static str),
    /// A date's day, month and year can be read in several ways, which put the rounds in different orders.
    #[error(
        "the order of the rounds depends on how dates such as {0:?} are read; pass --dates dmy, mdy or ymd, or --order written"
    )]
    AmbiguousDate(String),
    /// The rounds of long form are out of order, and this one cannot be compared with the others.
    #[error(
        "the rounds are out of order, and {0:?} is no time on the others' clock; spell it as they are, or pass --order written"
    )]
    UnknownTime(String),
    /// The rounds of long form are out of order, and their times have no date or no year.
    #[error(
        "the rounds are out of order, and their times have no full date; pass --order time to sort them, or --order written"
    )]
    AmbiguousOrder,
    /// Two rows of one round in long form differ in their context.
    #[error("an earlier row of this round has another context")]
    TwoContexts,
    /// A row may be a damaged round or the header, below a row that may be the header or a title.
    #[error("this row may be the header or a damaged round; correct it, or pass --header with the header's line")]
    DamagedOrHeader,
    /// A row is like the header, and is not plainly a copy of it.
    #[error(
        "this row seems to be a second header; delete it once the columns above and below agree, or pass --rows if it is a round"
    )]
    SecondHeader,
    /// A row is labelled as a total or a mean.
    #[error("the row {0:?} seems to sum up other rows; delete it, or pass --rows with the number of rounds")]
    SummaryRow(String),
    /// A column is the others' "sum" or "mean".
    #[error(
        "this column is the {0} of the others; pass --labels with the columns that are no actions, or --labels none"
    )]
    SummaryColumn(&'static str),
    /// The cells are percentages, and the range seems to be in per cent too.
    #[error("a cell such as 50% is read as 0.5, and the range seems to be in per cent; pass --range {},{}", .low / 100.0, .high / 100.0)]
    AmbiguousPercentage {
        /// The range's lower end.
        low: f64,
        /// The range's upper end.
        high: f64,
    },
    /// The table may be in long form.
    #[error(
        "this column may say which action a row is for; pass --long ROUND,ACTION,LOSS with those columns, or --wide"
    )]
    AmbiguousShape,
    /// Each round has the loss of one action.
    #[error(
        "this is a log of plays, with one action a round, and it cannot be replayed: a table needs every action's loss \
         in every round. If it is no log, pass --wide or --long ROUND,ACTION,LOSS"
    )]
    Log,
    /// A table in long form has no row for a round and action.
    #[error(
        "no row has the round {round:?} and the action {action:?}; long form needs each pair (see --long and --wide)"
    )]
    MissingEntry {
        /// The round, as the file spells it.
        round: String,
        /// The action.
        action: String,
    },
    /// A table in long form lacks a row, and two of its actions' names look alike, as described.
    #[error("the actions {0}, so each lacks some rounds; spell them alike")]
    LookAlikes(String),
    /// A table in long form has two rows for a round and action.
    #[error("an earlier row also has the round {round:?} and the action {action:?} (see --long and --wide)")]
    RepeatedEntry {
        /// The round, as the file spells it.
        round: String,
        /// The action.
        action: String,
    },
    /// The names given are not one for each action.
    #[error("there are {names} names for {actions} actions")]
    NameCount {
        /// How many names.
        names: usize,
        /// How many actions.
        actions: usize,
    },
    /// A header does not name one of the columns.
    #[error("the header has no name for this column; see --header, or list the column in --labels")]
    MissingName,
    /// Two columns have one name.
    #[error("an earlier column is also called {0:?}; rename one, or see --header")]
    RepeatedName(String),
    /// A column's name is not a vertex.
    #[error(
        "the graph has no vertex {name:?} (its first is {example:?}); \
         use the graph's names, or delete the header to match columns by position"
    )]
    UnknownName {
        /// The column's name.
        name: String,
        /// A name that the graph does have.
        example: String,
    },
    /// No column has a vertex's name.
    #[error("no column is named for the graph's vertex {0:?}")]
    NoColumn(String),
    /// A table with no header is not as wide as the graph.
    #[error("the table has {columns} columns of losses, but the graph has {vertices} vertices")]
    ColumnCount {
        /// The table's actions.
        columns: usize,
        /// The graph's vertices.
        vertices: usize,
    },
}

impl TableError {
    /// The cause.
    pub fn fault(&self) -> &TableFault {
        &self.0.fault
    }

    /// The file, unless the table was in memory.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The file's line, or the matrix's row, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The column, from 1. Columns of row labels count.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// That column's heading, if it has one.
    pub fn heading(&self) -> Option<&str> {
        self.0.column_name.as_deref()
    }

    pub(super) fn in_file(mut self, path: Option<&Path>) -> Self {
        self.0.path = path.map(Into::into);
        self
    }

    /// `column` counts from 0.
    pub(super) fn in_column(mut self, column: usize, name: Option<&str>) -> Self {
        (self.0.column, self.0.column_name) = (Some(column + 1), name.map(excerpt));
        self
    }
}

impl TableFault {
    pub(super) fn on_line(self, line: usize) -> TableError {
        let mut error = TableError::from(self);
        // A frame's header is on no line.
        error.0.line = (line > 0).then_some(line as u64);
        error
    }

    #[cold]
    pub(super) fn in_cell(self, line: usize, column: usize, header: Option<&Row>) -> TableError {
        self.on_line(line).in_column(column, header.map(|header| header.cell(column)))
    }
}

impl From<TextError> for TableError {
    fn from(TextError { line, fault }: TextError) -> Self {
        let mut error = Self::from(match fault {
            Fault::Io(error) => TableFault::Unreadable(error.to_string()),
            Fault::NotUtf8 => TableFault::NotText,
            Fault::LongLine(_) => TableFault::TooLarge,
            Fault::OpenQuote => TableFault::OpenQuote,
            Fault::TwoSeparators(..) => TableFault::Unsupported(format!("{fault}: pass --separator")),
            _ => TableFault::Unsupported(fault.to_string()),
        });
        error.0.line = line.map(|line| line as u64);
        error
    }
}

impl From<TableFault> for TableError {
    fn from(fault: TableFault) -> Self {
        Self(Box::new(Located { fault, path: None, line: None, column: None, column_name: None }))
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Located { fault, path, line, column, column_name } = &*self.0;
        let unit = if path.is_some() { "line" } else { "row" };
        let name = column_name.as_ref().map(|name| format!(" ({name:?})")).unwrap_or_default();
        let place = [
            Some(path.as_ref().map_or("loss table".into(), |path| path.display().to_string())),
            line.map(|line| format!("{unit} {line}")),
            column.map(|column| format!("column {column}{name}")),
        ];
        write!(formatter, "{}: {fault}", place.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl std::error::Error for TableError {}

/// As much of a cell as a message should quote.
pub(super) fn excerpt(cell: &str) -> String {
    cell.chars().take(60).collect()
}
