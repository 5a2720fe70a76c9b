//! DIMACS, and PACE, which is DIMACS without a letter before each edge.

use sidelong_text::is_digits;

use super::listing::{self, Findings, Numbered, count, expected, push, settle_direction};
use super::{Fault, ReadError, ReadOptions};
use crate::Graph;

/// The lines that are neither blank nor comments.
pub(super) fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    listing::content(text).filter(|(_, line)| !line.starts_with(['c', 'C']))
}

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, ReadError> {
    const HEADER: &str = "a line `p KIND VERTICES EDGES`";
    let mut lines = content(text);
    let (line, header) = lines.next().ok_or_else(|| expected(1, HEADER, None))?;
    let fields: Vec<&str> = header.split_whitespace().take(5).collect();
    let ["p" | "P", kind, vertices, edges] = fields[..] else {
        return Err(expected(line, HEADER, Some(header)));
    };
    if ["hs", "cnf", "wcnf"].contains(&kind) {
        return Err(Fault::Malformed.at(line, format!("`p {kind}` is a hitting-set or SAT problem, not a graph")));
    }
    let vertices = count(line, "the number of vertices", Some(vertices))?;
    let mut file = Numbered::new(line, vertices, count(line, "the number of edges", Some(edges))?)?;
    let mut has_arcs = None;
    for (line, row) in lines {
        let mut fields = row.split_ascii_whitespace().peekable();
        let is_arc = match fields.next_if(|field| !is_digits(field)) {
            None | Some("e" | "E") => false,
            Some("a" | "A") => true,
            // A vertex's weight or position, or a generator's parameter.
            Some("n" | "v" | "d" | "x") => continue,
            Some(_) => return Err(expected(line, "an edge", Some(row))),
        };
        if *has_arcs.get_or_insert(is_arc) != is_arc {
            return Err(Fault::Malformed.at(line, "arcs (`a`) and edges (`e`) are mixed"));
        }
        let pair = (file.vertex(line, fields.next())?, file.vertex(line, fields.next())?);
        push(&mut file.pairs, pair)?;
    }
    let listed = file.pairs.len();
    if listed > 0 && 2 * listed == file.declared_edges {
        findings
            .notes
            .push(format!("the header declares twice the {listed} edges listed, as if counting both directions"));
    } else {
        file.check_count(listed, &mut findings.notes)?;
    }
    if has_arcs == Some(true) {
        Ok(settle_direction(file.graph(true, findings)?, options.directed))
    } else {
        file.graph(options.directed, findings)
    }
}
