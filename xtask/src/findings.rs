//! What a command found, and how it is told.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sidelong_eval::report::{Page, Plot, Table};

use crate::Result;
use crate::verdict::Verdict;

/// One subject of a report: its verdicts, then the text, plots and tables behind them in the order they were added.
pub struct Section {
    heading: String,
    verdicts: Vec<Verdict>,
    blocks: Vec<Block>,
}

/// Puts one thing on the page.
type Block = Box<dyn Fn(&mut Page) -> &mut Page>;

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
        let text = text.into();
        self.add(Box::new(move |page| page.paragraph(&text)))
    }

    /// Adds a plot.
    pub fn plot(&mut self, plot: Plot) -> &mut Self {
        self.add(Box::new(move |page| page.plot(&plot)))
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.add(Box::new(move |page| page.table(&table)))
    }

    /// Adds text whose lines matter, folded away under a caption.
    pub fn listing(&mut self, caption: impl Into<String>, text: String) -> &mut Self {
        let caption = caption.into();
        self.add(Box::new(move |page| page.listing(&caption, &text)))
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
        self.blocks.iter().fold(page, |page, block| block(page));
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

    /// The command's status for these verdicts, and whether its report has a word.
    fn outcome(verdicts: impl IntoIterator<Item = Verdict>, word: &str) -> (ExitCode, bool) {
        let (folder, mut section) = (tempfile::tempdir().unwrap(), Section::new(""));
        section.verdicts.extend(verdicts);
        let status = conclude("", "", &[section], folder.path()).unwrap();
        (status, std::fs::read_to_string(folder.path().join("report.html")).unwrap().contains(word))
    }

    #[test]
    fn one_failed_verdict_fails_the_command_and_shows_in_the_report() {
        let outcome = |figures: &[f64]| outcome(figures.iter().map(|&it| Verdict::at_most("", it, 1.0)), "FAIL");
        assert_eq!(outcome(&[0.0, 1.0]), (ExitCode::SUCCESS, false));
        assert_eq!(outcome(&[0.0, 2.0]), (ExitCode::FAILURE, true));
        assert_eq!(outcome(&[]), (ExitCode::FAILURE, false));
    }

    #[test]
    fn a_known_miss_shows_as_a_miss_and_fails_only_if_it_is_worse() {
        let outcome = |ratio| outcome([Verdict::at_least("", ratio, 0.5).known_to_miss(ratio >= 0.1)], "MISS");
        let expected = [(ExitCode::SUCCESS, false), (ExitCode::SUCCESS, true), (ExitCode::FAILURE, false)];
        assert_eq!([0.6, 0.2, 0.05].map(outcome), expected);
    }
}
