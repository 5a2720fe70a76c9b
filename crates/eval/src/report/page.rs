//! A page, and the files that it is written to.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::canvas::Figure;
use super::text::escaped;
use super::{Plot, Table};

const PAGE_FILE: &str = "report.html";

/// An HTML page that needs no other file, no script and no network.
#[derive(Debug, Clone)]
pub struct Page {
    title: String,
    /// What comes before the links to the sections.
    lead: String,
    headings: Vec<String>,
    body: String,
    figures: Vec<Figure>,
}

impl Page {
    /// An empty page.
    pub fn new(title: &str) -> Self {
        let (lead, headings, body, figures) = Default::default();
        Self { title: escaped(title), lead, headings, body, figures }
    }

    /// Puts a paragraph straight under the title.
    pub(super) fn lead(&mut self, text: &str) -> &mut Self {
        self.lead = format!("<p class=\"lead\">{}</p>\n", escaped(text));
        self
    }

    /// Starts a section. The top of the page links to each.
    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.headings.push(escaped(text));
        self.body += &format!("<h2 id=\"section-{}\">{}</h2>\n", self.headings.len(), escaped(text));
        self
    }

    pub(super) fn subheading(&mut self, text: &str) -> &mut Self {
        self.body += &format!("<h3>{}</h3>\n", escaped(text));
        self
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.body += &format!("<p>{}</p>\n", escaped(text));
        self
    }

    /// Adds text whose lines and spaces matter, such as an experiment's file, folded away under a caption.
    pub fn listing(&mut self, caption: &str, text: &str) -> &mut Self {
        let (caption, text) = (escaped(caption), escaped(&text.replace("\r\n", "\n")));
        self.body += &format!("<details><summary>{caption}</summary><pre>{}</pre></details>\n", text.trim());
        self
    }

    pub(super) fn code(&mut self, text: &str) {
        self.body += &format!("<pre>{}</pre>\n", escaped(text.trim()));
    }

    /// Adds a table.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        self.body += &table.html();
        self
    }

    /// Adds a plot.
    pub fn plot(&mut self, plot: &Plot) -> &mut Self {
        self.figure(plot.figure())
    }

    pub(super) fn figure(&mut self, figure: Figure) -> &mut Self {
        let file = figure_file(self.figures.len());
        self.body += &format!("<figure>{}<figcaption><a href=\"{file}\">{file}</a></figcaption></figure>\n", figure.0);
        self.figures.push(figure);
        self
    }

    /// Writes `report.html` in a folder, which is made if need be, and returns its path. Each plot is also written
    /// there by itself, as `plot-01.svg`, `plot-02.svg` and so on. An error names the file.
    pub fn write(&self, folder: impl AsRef<Path>) -> io::Result<PathBuf> {
        let folder = folder.as_ref();
        let naming =
            |path: &Path, error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        fs::create_dir_all(folder).map_err(|error| naming(folder, error))?;
        for (name, content) in self.files() {
            let path = folder.join(name);
            fs::write(&path, content).map_err(|error| naming(&path, error))?;
        }
        Ok(folder.join(PAGE_FILE))
    }

    /// The name and content of each file, the page last.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, String)> {
        let figures = self.figures.iter().enumerate().map(|(place, Figure(svg))| (figure_file(place), svg.clone()));
        figures.chain([(PAGE_FILE.into(), self.html())])
    }

    /// The names that a page gives its plots, in order and without end.
    pub(crate) fn plot_files() -> impl Iterator<Item = String> {
        (0..).map(figure_file)
    }

    pub(super) fn html(&self) -> String {
        let Self { title, lead, body, .. } = self;
        let link = |(heading, section): (&String, usize)| format!("<a href=\"#section-{section}\">{heading}</a>\n");
        let links: String = self.headings.iter().zip(1..).map(link).collect();
        let style = include_str!("page.css");
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n\
             <style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{lead}<nav>\n{links}</nav>\n{body}</body>\n</html>\n"
        )
    }
}

fn figure_file(place: usize) -> String {
    format!("plot-{:02}.svg", place + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Axis;

    #[test]
    fn names_stay_text_and_name_no_file() {
        let name = "../<script>\"&\u{0}";
        let mut plot = Plot::new(name, Axis::linear(name), Axis::linear(name));
        plot.line(name, [(0.0, 1.0)]).guide(name, []);
        let mut page = Page::new(name);
        page.heading(name).paragraph(name).listing(name, name).table(Table::new([name]).row([name])).plot(&plot);
        let folder = tempfile::tempdir().unwrap();
        page.write(&folder).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        for (file, uses) in [("plot-01.svg", 6), ("report.html", 15)] {
            let text = fs::read_to_string(folder.path().join(file)).unwrap();
            assert!(!text.contains("<script") && !text.contains('\0'));
            assert_eq!(text.matches("../&lt;script&gt;&quot;&amp;\u{fffd}").count(), uses);
        }
    }

    #[test]
    fn a_failed_write_names_the_file() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("report.html")).unwrap();
        assert!(Page::new("").write(&folder).unwrap_err().to_string().contains("report.html"));
    }
}
