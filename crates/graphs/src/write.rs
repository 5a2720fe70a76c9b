//! Edge lists and DOT. Both write in small pieces, so give them a buffered writer.

use std::borrow::Cow;
use std::io::{self, Write};

use sidelong_text::{is_word, number};

use crate::{Graph, GraphError};

/// Writes an edge list as CSV, under the header `source,target`. A vertex with no edges is written as a loop.
/// If any vertex is blind, so is every vertex that is not, and a blind one with no edges is refused.
///
/// [`read`](crate::read) gets back the same names and edges, if it is told whether they are directed. A name that it
/// could not get back (one that is empty, has space at either end, or holds a control character) is refused before
/// anything is written. Names are [`guarded`], and reading undoes that.
///
/// ```
/// use sidelong_graphs::{Graph, write};
///
/// let mut text = Vec::new();
/// write::edges(&Graph::undirected(3, [(0, 1)])?, &mut text)?;
/// assert_eq!(text, b"\"source\",\"target\"\n0,1\n2,2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn edges(graph: &Graph, mut writer: impl Write) -> io::Result<()> {
    let names = || (0..graph.vertex_count()).map(|vertex| graph.name(vertex));
    if let Some(name) = names().find(|name| name.is_empty() || name.trim() != name || name.contains(char::is_control)) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("an edge list cannot hold the name {name:?}")));
    }
    let has_no_arc = |&vertex: &usize| graph.shows(vertex).is_empty() && graph.shown_by(vertex).is_empty();
    if let Some(vertex) = graph.blind().find(has_no_arc) {
        let refusal = format!("an edge list cannot hold `{}`, which has no edge and no loop", graph.name(vertex));
        return Err(io::Error::new(io::ErrorKind::InvalidInput, refusal));
    }
    // A heading that is also a vertex would be read as one.
    let heading = |word: &str| {
        let mut heading = word.to_owned();
        while graph.find(&heading).is_some() {
            heading.push('_');
        }
        heading
    };
    // A name such as `NULL` or `NaN` needs quotation marks, and those show it to be a name only below a bare header.
    let is_doubtful = names().any(|name| may_be_missing(&name, true));
    let (mark, quoted) = if is_doubtful { ("", csv::QuoteStyle::Always) } else { ("\"", csv::QuoteStyle::NonNumeric) };
    writeln!(writer, "{mark}{}{mark},{mark}{}{mark}", heading("source"), heading("target"))?;
    let mut table = csv::WriterBuilder::new().quote_style(quoted).from_writer(writer);
    let is_alone = |vertex| graph.shows(vertex).len() == 1 && graph.shown_by(vertex).len() == 1;
    let has_loop = |&vertex: &usize| if graph.has_blind() { !graph.is_blind(vertex) } else { is_alone(vertex) };
    for (from, to) in graph.edges().chain((0..graph.vertex_count()).filter(has_loop).map(|vertex| (vertex, vertex))) {
        table.write_record([&*guarded(&graph.name(from)), &*guarded(&graph.name(to))])?;
    }
    table.flush()
}

/// Whether a name is what R, pandas, databases or spreadsheets write for a value that is missing. Beside a number, `-`
/// and `na` are too.
pub(crate) fn may_be_missing(name: &str, is_beside_number: bool) -> bool {
    const MISSING: [&str; 14] =
        ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "(null)", "None", "\\N", "?"];
    MISSING.contains(&name) || is_beside_number && number(name).is_none() && !is_word(name)
}

/// Text for a CSV cell, with an apostrophe in front if a spreadsheet would run it as a formula.
///
/// A negative number is left alone. A formula that has apostrophes already gets one more, so no two texts become one.
///
/// ```
/// assert_eq!(["=1+1", "'=1+1", "-2", "it"].map(sidelong_graphs::write::guarded), ["'=1+1", "''=1+1", "-2", "it"]);
/// ```
pub fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guarded`].
#[inline]
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let risky = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    risky && !text.parse().is_ok_and(f64::is_finite)
}

/// Writes the graph for Graphviz, with the `marked` vertices filled in. A mark past the last vertex is an error.
/// A blind vertex is a box.
///
/// ```
/// use sidelong_graphs::{generate, write};
///
/// let mut text = Vec::new();
/// write::dot(&generate::total_order(2)?, &[1], &mut text)?;
/// assert_eq!(text, b"digraph {\n  0 [label=\"0\"];\n  1 [label=\"1\", style=filled];\n  1 -> 0;\n}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn dot(graph: &Graph, marked: &[usize], mut writer: impl Write) -> io::Result<()> {
    let vertices = graph.vertex_count();
    let mut styles = vec![""; vertices];
    for &vertex in marked {
        let missing = || io::Error::new(io::ErrorKind::InvalidInput, GraphError::NoSuchVertex { vertex, vertices });
        *styles.get_mut(vertex).ok_or_else(missing)? = ", style=filled";
    }
    let (kind, link) = if graph.is_directed() { ("digraph", "->") } else { ("graph", "--") };
    writeln!(writer, "{kind} {{")?;
    for (vertex, style) in styles.iter().enumerate() {
        // In a label, a backslash starts an escape and an ampersand an entity.
        let label = graph.name(vertex).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let shape = if graph.is_blind(vertex) { ", shape=box" } else { "" };
        writeln!(writer, "  {vertex} [label=\"{label}\"{style}{shape}];")?;
    }
    graph.edges().try_for_each(|(from, to)| writeln!(writer, "  {from} {link} {to};"))?;
    writeln!(writer, "}}")?;
    writer.flush()
}
