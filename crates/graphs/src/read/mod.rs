//! Graph files: edge lists, adjacency matrices, DIMACS, PACE, METIS, Matrix Market, GraphML and GML, plain or gzipped.
//!
//! The format is recognised from the contents. A file that could be read in two ways is refused, and one of the
//! [`ReadOptions`] settles it. [`file()`] also says what was read, and what was assumed or left out on the way.
//!
//! ```no_run
//! use sidelong_graphs::read::{self, ReadOptions};
//!
//! let file = read::file("wiki-Vote.txt.gz", &ReadOptions::new().with_directed(true))?;
//! println!("{} ({})", file.graph(), file.format());
//! file.notes().iter().for_each(|note| eprintln!("note: {note}"));
//! # Ok::<(), read::ReadError>(())
//! ```

mod columns;
mod detect;
mod dimacs;
mod edges;
mod error;
mod format;
mod gml;
mod graphml;
mod header;
mod listing;
mod market;
mod matrix;
mod metis;
mod nodes;
mod options;

use std::path::Path;

use error::Located;
pub use error::{ReadError, ReadFault};
pub use format::{Format, UnknownFormat};
pub use header::end_columns;
use listing::Findings;
pub use options::ReadOptions;
pub use sidelong_text::{Header, Separator};
use sidelong_text::{Source, TextFile};

use crate::Graph;

/// The most text that a file may hold, after decompression: 4 GiB.
pub const MAX_BYTES: u64 = 1 << 32;

/// The longest line: enough for a hub's neighbours in METIS, or for GraphML with no line breaks.
const MAX_LINE_BYTES: usize = 256 << 20;

/// A graph, with an account of how its file was read.
#[derive(Debug, Clone)]
pub struct GraphFile {
    graph: Graph,
    format: Format,
    findings: Findings,
}

impl GraphFile {
    /// The graph.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The format that the file was read in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the file's owner should be told, such as that a line was taken for a header. A sentence each.
    pub fn notes(&self) -> &[String] {
        &self.findings.notes
    }

    /// Whether it is a list of pairs that was read as undirected only by default: neither the options nor the file
    /// gave a direction, and some pair is not listed both ways.
    pub fn assumes_direction(&self) -> bool {
        self.findings.assumes_direction
    }

    /// The vertices that the file gives a loop, or an entry other than 0 on the diagonal, in rising order.
    pub fn loops(&self) -> &[usize] {
        &self.findings.loops
    }

    /// For a caller that leaves every vertex its loop: a note, if the file may mean some to be
    /// [blind](Graph::with_blind). It may if it lists loops on only some, or is a matrix with a 0 on its diagonal.
    pub fn note_on_loops(&self) -> Option<String> {
        let (listed, all) = (self.loops().len(), self.graph.vertex_count());
        let what = match self.format {
            Format::Matrix | Format::MatrixMarket => "have 0 on the diagonal",
            _ if listed > 0 => "have no loop",
            _ => return None,
        };
        let note = "but each was taken to show its own loss: --blind unlisted takes the loops as listed";
        (listed < all).then(|| format!("{} of the {all} vertices {what}, {note}", all - listed))
    }
}

/// An edge list's arcs in the order of the file, with loops and repeats kept.
#[derive(Debug, Clone, PartialEq)]
pub struct ArcList {
    names: Vec<String>,
    arcs: Vec<(usize, usize)>,
    values: Vec<f64>,
    lines: Vec<usize>,
    notes: Vec<String>,
}

/// No value is NaN.
impl Eq for ArcList {}

impl ArcList {
    /// The vertices' names: in rising order if all are numbers, and otherwise in order of first appearance.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each arc, from and to a place in [`names`](Self::names).
    pub fn arcs(&self) -> &[(usize, usize)] {
        &self.arcs
    }

    /// Each arc's number in the column that [`ReadOptions::with_column`] named. With no such column, it is empty.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The line of each of the [`values`](Self::values), from 1.
    pub fn lines(&self) -> &[usize] {
        &self.lines
    }

    /// What the file's owner should be told, as in [`GraphFile::notes`].
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// Reads a graph, and says how it was read.
///
/// The vertices of an edge list, GraphML or GML are in rising order if they are numbered, and otherwise in order of
/// first appearance. The other formats give the order themselves.
pub fn file(path: impl Into<TextFile>, options: &ReadOptions) -> Result<GraphFile, ReadError> {
    let file = path.into();
    load(&file).and_then(|text| parse(&text, &file.path, options)).map_err(|fault| fault.in_file(&file.path))
}

/// Reads an edge list as a list of arcs. A file in another format is refused.
pub fn arcs(path: impl Into<TextFile>, options: &ReadOptions) -> Result<ArcList, ReadError> {
    let (file, mut notes) = (path.into(), Vec::new());
    let path = &file.path;
    // The other formats give their arcs no order of their own. What is merely ambiguous is an edge list here.
    let list = load(&file).and_then(|text| {
        let (text, note) = listing::without_remarks(&text);
        notes.extend(note);
        match detect::format(&text, path, options) {
            Ok(format) if format != Format::Edges => Err(Located::from(ReadFault::Malformed(format!(
                "this looks like the {format} format, and arcs are read from an edge list: if it is one, head it `from to`"
            )))),
            Err(error) if !error.is_ambiguous() => Err(error),
            _ => edges::list(&text, options, &mut notes),
        }
    });
    let edges::List { names, arcs, values, lines } = list.map_err(|fault| fault.in_file(path))?;
    let arcs = arcs.iter().map(|&(from, to)| (from as usize, to as usize)).collect();
    Ok(ArcList { names, arcs, values, lines, notes })
}

fn load(file: &TextFile) -> Result<String, Located> {
    let (mut source, mut text) = (Source::open(file, MAX_LINE_BYTES)?, String::new());
    let length = file.path.metadata().map_or(0, |file| file.len());
    while length.max(text.len() as u64) <= MAX_BYTES {
        if !source.read_more(&mut text)? {
            return Ok(text);
        }
    }
    Err(ReadFault::TooLong.into())
}

fn parse(text: &str, path: &Path, options: &ReadOptions) -> Result<GraphFile, Located> {
    let (plain, note) = listing::without_remarks(text);
    let (format, mut findings) = (detect::format(&plain, path, options)?, Findings::default());
    let text = if matches!(format, Format::GraphMl | Format::Gml) { text } else { &plain };
    findings.notes.extend(note.filter(|_| matches!(format, Format::Edges | Format::AdjacencyList | Format::Matrix)));
    let read = match format {
        Format::Edges | Format::AdjacencyList => edges::read,
        Format::Matrix => matrix::read,
        Format::Dimacs | Format::Pace => dimacs::read,
        Format::Metis => metis::read,
        Format::MatrixMarket => market::read,
        Format::GraphMl => graphml::read,
        Format::Gml => gml::read,
    };
    let graph = read(text, options, &mut findings);
    let graph = graph.map_err(|fault| if options.format.is_none() { fault.guessed(format) } else { fault })?;
    Ok(GraphFile { graph, format, findings })
}
