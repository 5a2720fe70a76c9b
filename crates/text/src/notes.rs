//! Notes on the columns and rows that a reader left out.

use crate::{Row, quote};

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
