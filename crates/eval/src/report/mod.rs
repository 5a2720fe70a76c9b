//! Self-contained HTML pages of text, tables and plots.
//!
//! Every string is shown as text, whatever it holds, and none decides a file's name.
//!
//! ```
//! use sidelong_eval::report::{Axis, Page, Plot, Table};
//!
//! let mut plot = Plot::new("Regret", Axis::log("horizon"), Axis::log("regret"));
//! plot.line("mine", [(1e3, 110.0), (1e6, 9_800.0)]).bound([(1e3, 300.0), (1e6, 30_000.0)]);
//! let mut table = Table::new(["learner", "regret"]);
//! table.row(["mine", "9,800"]);
//!
//! # let folder = tempfile::tempdir()?;
//! let report = Page::new("My learner").paragraph("It stays under its bound.").plot(&plot).table(&table).write(&folder)?;
//! assert!(report.ends_with("report.html") && report.with_file_name("plot-01.svg").exists());
//! # Ok::<(), std::io::Error>(())
//! ```

mod axis;
mod backtest;
mod canvas;
pub(crate) mod experiment;
mod files;
mod latex;
mod legend;
mod page;
mod plot;
mod ranking;
mod sheets;
mod table;
mod text;
mod theory;

pub use axis::Axis;
pub use backtest::Answer;
pub use page::Page;
pub use plot::Plot;
pub use ranking::Ranking;
pub use table::Table;
pub(crate) use theory::theory;

use crate::number;

/// All the items, or `most` of them at even steps from the first to the last.
fn evenly_chosen<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let chosen = items.len().min(most);
    (0..chosen).map(move |step| &items[step * (items.len() - 1) / (chosen - 1).max(1)])
}
