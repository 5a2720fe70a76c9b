//! What a command found, and how it is told.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sidelong_eval::report::{Page, Plot, Table};

use crate::Result;
use crate::verdict::Verdict;

/// One subject of a report: its verdicts, then the text, plots and tables behind them in the order they were added.
#[derive(Debug)]
pub struct Section {
    heading: String,
    verdicts: Vec<Verdict>,
    blocks: Vec<Block>,
}

#[derive(Debug)]
enum Block {
    Paragraph(String),
    Plot(Plot),
    Table(Table),
    Listing { caption: String, text: String },
}

impl Section {
    /// An empty section.
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), verdicts: Vec::new(), blocks: Vec::new() }
    }

    /// Adds a verdict.
    pub fn verdict(&mut self, verdict: Verdict) -> &mut Self {
        self.verdicts.push(verdict);
        self
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Paragraph(text.into()))
    }

    /// Adds a plot.
    pub fn plot(&mut self, plot: Plot) -> &mut Self {
        self.add(Block::Plot(plot))
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.add(Block::Table(table))
    }

    /// Adds text whose lines matter, folded away under a caption.
    pub fn listing(&mut self, caption: impl Into<String>, text: impl Into<String>) -> &mut Self {
        self.add(Block::Listing { caption: caption.into(), text: text.into() })
    }

    /// The heading.
    pub fn heading(&self) -> &str {
        &self.heading
    }

    /// The verdicts so far.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    fn add_to(&self, page: &mut Page) {
        page.heading(&self.heading);
        if !self.verdicts.is_empty() {
            page.table(&Verdict::table(&self.verdicts));
        }
        for block in &self.blocks {
            match block {
                Block::Paragraph(text) => page.paragraph(text),
                Block::Plot(plot) => page.plot(plot),
                Block::Table(table) => page.table(table),
                Block::Listing { caption, text } => page.listing(caption, text),
            };
        }
    }
}

/// The folder `target/<name>` of this workspace.
pub fn output_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join(name)
}

/// Prints every verdict, writes `report.html` in `folder` and says where it is. The status is a success only if there
/// were verdicts and each of them passed or is a known miss.
pub fn conclude(title: &str, introduction: &str, sections: &[Section], folder: &Path) -> Result<ExitCode> {
    let verdicts = || sections.iter().flat_map(Section::verdicts);
    let (passed, all) = (verdicts().filter(|verdict| verdict.passed()).count(), verdicts().count());
    let known = verdicts().filter(|verdict| verdict.is_known_miss()).count();
    let misses = if known > 0 { format!(" Known misses: {known}.") } else { String::new() };
    let (table, tally) = (Verdict::table(verdicts()), format!("{passed} of {all} verdicts pass.{misses}"));
    println!("{table}\n{tally}");

    let mut page = Page::new(title);
    page.paragraph(introduction).paragraph(&tally).table(&table);
    sections.iter().for_each(|section| section.add_to(&mut page));
    println!("The report is {}", page.write(folder)?.display());
    Ok(if passed + known == all && all > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_failed_verdict_fails_the_command_and_shows_in_the_report() {
        let folder = tempfile::tempdir().unwrap();
        let outcome = |figures: &[f64]| {
            let mut section = Section::new("");
            figures.iter().for_each(|&figure| _ = section.verdict(Verdict::at_most("", figure, 1.0)));
            let status = conclude("", "", &[section], folder.path()).unwrap();
            (status, std::fs::read_to_string(folder.path().join("report.html")).unwrap().contains("FAIL"))
        };
        assert_eq!(outcome(&[0.0, 1.0]), (ExitCode::SUCCESS, false));
        assert_eq!(outcome(&[0.0, 2.0]), (ExitCode::FAILURE, true));
        assert_eq!(outcome(&[]), (ExitCode::FAILURE, false));
    }

    #[test]
    fn a_known_miss_shows_as_a_miss_and_fails_only_if_it_is_worse() {
        let folder = tempfile::tempdir().unwrap();
        let outcome = |ratio: f64| {
            let mut section = Section::new("");
            section.verdict(Verdict::at_least("", ratio, 0.5).known_to_miss(ratio >= 0.1));
            let status = conclude("", "", &[section], folder.path()).unwrap();
            (status, std::fs::read_to_string(folder.path().join("report.html")).unwrap().contains("MISS"))
        };
        let expected = [(ExitCode::SUCCESS, false), (ExitCode::SUCCESS, true), (ExitCode::FAILURE, false)];
        assert_eq!([0.6, 0.2, 0.05].map(outcome), expected);
    }
}
