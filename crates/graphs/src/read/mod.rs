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
mod format;
mod gml;
mod graphml;
mod header;
mod listing;
mod market;
mod matrix;
mod metis;
mod naming;
mod nodes;
mod options;

use std::path::Path;

pub use edges::ArcList;
pub use format::Format;
pub use header::end_columns;
use listing::Findings;
pub use options::ReadOptions;
pub use sidelong_text::{Fault, Header, ReadError, Separator};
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

/// Reads a graph, and says how it was read.
///
/// The vertices of an edge list, GraphML or GML are in rising order if they are numbered, and otherwise in order of
/// first appearance. The other formats give the order themselves.
pub fn file(path: impl Into<TextFile>, options: &ReadOptions) -> Result<GraphFile, ReadError> {
    let file = path.into();
    load(&file).and_then(|text| parse(&text, &file.path, options)).map_err(|error| error.in_file(Some(&file.path)))
}

/// Reads an edge list as a list of arcs. A file in another format is refused.
pub fn arcs(path: impl Into<TextFile>, options: &ReadOptions) -> Result<ArcList, ReadError> {
    let file = path.into();
    let list = load(&file).and_then(|text| {
        let (text, note) = listing::without_remarks(&text);
        // The other formats give their arcs no order of their own. What is merely ambiguous is an edge list here.
        match detect::format(&text, &file.path, options) {
            Ok(format) if format != Format::Edges => Err(Fault::Unsupported.because(format!(
                "this looks like the {format} format, and arcs are read from an edge list: if it is one, head it `from to`"
            ))),
            Err(error) if error.fault != Fault::Ambiguous => Err(error),
            _ => edges::list(&text, options, Vec::from_iter(note)),
        }
    });
    list.map_err(|error| error.in_file(Some(&file.path)))
}

fn load(file: &TextFile) -> Result<String, ReadError> {
    let (mut source, mut text) = (Source::open(file, MAX_LINE_BYTES)?, String::new());
    let length = file.path.metadata().map_or(0, |file| file.len());
    while length.max(text.len() as u64) <= MAX_BYTES {
        if !source.read_more(&mut text)? {
            return Ok(text);
        }
    }
    Err(Fault::TooLarge.because(format!("the file holds more than the limit of {MAX_BYTES} bytes")))
}

fn parse(text: &str, path: &Path, options: &ReadOptions) -> Result<GraphFile, ReadError> {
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
    let advice = options.format.map_or(format!(" (read as {format}; --format chooses another)"), |_| String::new());
    let graph = read(text, options, &mut findings).map_err(|error| error.advising(Fault::Malformed, &advice))?;
    Ok(GraphFile { graph, format, findings })
}
