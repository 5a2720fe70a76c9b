//! METIS: `VERTICES EDGES [FLAGS [WEIGHTS]]`, then each vertex's neighbours on a line, blank if it has none.

use super::listing::{self, Findings, Numbered, count, expected, push};
use super::{Fault, ReadError, ReadOptions};
use crate::Graph;

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, ReadError> {
    let mut lines =
        listing::lines(text).filter(|(_, row)| !row.starts_with(['#', '%'])).skip_while(|(_, row)| row.is_empty());
    let (line, header) = lines.next().unwrap_or((1, ""));
    let mut fields = header.split_ascii_whitespace();
    let vertices = count(line, "the number of vertices", fields.next())?;
    let mut file = Numbered::new(line, vertices, count(line, "the number of edges", fields.next())?)?;
    // The three digits announce vertex sizes, vertex weights and edge weights.
    let flags = fields.next().unwrap_or("0");
    let flags = u8::from_str_radix(flags, 2)
        .ok()
        .filter(|&flags| flags < 8)
        .map(usize::from)
        .ok_or_else(|| expected(line, "up to three binary digits after the number of edges", Some(flags)))?;
    let weights = count(line, "the number of weights", fields.next().or(Some("1")))?.max(1);
    let before_neighbours = (flags >> 2).saturating_add((flags >> 1 & 1) * weights);

    let mut rows = 0;
    for (line, row) in lines.clone() {
        if rows == vertices {
            if row.is_empty() {
                continue;
            }
            return Err(Fault::Malformed.at(line, format!("there are more rows than the {vertices} vertices declared")));
        }
        for field in row.split_ascii_whitespace().skip(before_neighbours).step_by(1 + (flags & 1)) {
            let neighbour = file.vertex(line, Some(field))?;
            push(&mut file.pairs, (rows as u32, neighbour))?;
        }
        rows += 1;
    }
    let graph = file.graph(true, findings)?;
    // Editors strip blank lines from the end of a file, so rows may be missing as long as no edge is.
    let counts =
        [file.pairs.len(), graph.edge_count(), 2 * file.pairs.len(), file.pairs.len() * 2 - graph.edge_count()];
    if !counts.contains(&(2 * file.declared_edges)) {
        let problem = format!(
            "the header declares {vertices} vertices and {} edges, and {rows} rows list {} ends of edges",
            file.declared_edges,
            file.pairs.len()
        );
        return Err(Fault::Malformed.at(file.header_line, problem));
    }
    if !options.directed
        && !graph.is_symmetric()
        && let Some((from, to)) = graph.edges().find(|&(from, to)| graph.shows(to).binary_search(&from).is_err())
    {
        let line = lines.nth(from).map_or(line, |(line, _)| line);
        let (from, to) = (from + 1, to + 1);
        let problem = format!("vertex {from} lists {to}, which does not list it: pass --directed if these are arcs");
        return Err(Fault::Malformed.at(line, problem));
    }
    Ok(graph.with_direction(options.directed))
}
