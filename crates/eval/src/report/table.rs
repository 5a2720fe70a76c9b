//! Tables, for a page or as plain text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::text::{escaped, one_line};

/// Rows of text under a header. Columns of figures are aligned to the right.
///
/// It displays as plain text in aligned columns.
#[derive(Debug, Clone)]
pub struct Table {
    /// The header, then the rest.
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with this header and no rows.
    pub fn new<S: ToString>(header: impl IntoIterator<Item = S>) -> Self {
        let mut table = Self { rows: Vec::new() };
        table.row(header);
        table
    }

    /// Adds a row. One that is shorter than the others ends in empty cells.
    pub fn row<S: ToString>(&mut self, cells: impl IntoIterator<Item = S>) -> &mut Self {
        self.rows.push(cells.into_iter().map(|cell| one_line(&cell.to_string())).collect());
        self
    }

    /// Adds the row of each of the first `most` items, and says how many were left out.
    pub(super) fn listing<T>(mut self, items: &[T], most: usize, row: impl Fn(&T) -> Vec<String>) -> Self {
        items.iter().take(most).for_each(|item| _ = self.row(row(item)));
        if items.len() > most {
            self.row([format!("… and {} more", items.len() - most)]);
        }
        self
    }

    /// Each column's width on a terminal, and whether it holds figures alone.
    fn columns(&self) -> Vec<(usize, bool)> {
        let is_figure = |text: &str| !text.contains(|letter: char| letter.is_alphabetic() && letter != 'e');
        let describe = |column| {
            let cells = self.rows.iter().map(|row| cell(row, column));
            (cells.clone().map(|text| text.width()).max().unwrap_or(0), cells.skip(1).all(is_figure))
        };
        (0..self.rows.iter().map(Vec::len).max().unwrap_or(0)).map(describe).collect()
    }

    pub(super) fn html(&self) -> String {
        let columns = self.columns();
        let mut html = String::from("<div class=\"wide\"><table>\n");
        for (place, row) in self.rows.iter().enumerate() {
            let tag = if place == 0 { "th" } else { "td" };
            html += "<tr>";
            for (column, &(_, figures)) in columns.iter().enumerate() {
                let class = if figures { " class=\"figure\"" } else { "" };
                html += &format!("<{tag}{class}>{}</{tag}>", escaped(cell(row, column)));
            }
            html += "</tr>\n";
        }
        html + "</table></div>\n"
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.columns();
        self.rows.iter().try_for_each(|row| {
            let pad = |(column, &(width, figures)): (usize, &(usize, bool))| {
                let text = cell(row, column);
                let gap = " ".repeat(width - text.width());
                if figures { gap + text } else { text.to_owned() + &gap }
            };
            writeln!(formatter, "{}", columns.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end())
        })
    }
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_aligned_and_holds_no_control_codes() {
        let mut table = Table::new(["learner", "regret"]);
        table.row(["a\u{1b}[2J\nb", "1,200 ± 30"]).row(["stay", "7"]).row(["short"]);
        assert_eq!(table.to_string(), "learner      regret\na\u{fffd}[2J b  1,200 ± 30\nstay              7\nshort\n");
        let mut table = Table::new(["name", "n"]);
        table.row(["東京", "1"]).row(["cafe\u{301}", "2"]);
        assert_eq!(table.to_string(), "name  n\n東京  1\ncafe\u{301}  2\n");
    }
}
