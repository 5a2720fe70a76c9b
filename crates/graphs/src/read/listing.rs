//! What the formats share: lines, declared sizes, and the step from listed pairs to a graph.

use std::borrow::Cow;

use sidelong_text::Fault::Malformed;
use sidelong_text::{ReadError, is_digits, quote};

use crate::graph::{check_room, check_size};
use crate::{Graph, GraphError};

/// Every line, trimmed, with its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.split_terminator('\n').map(str::trim))
}

/// The lines that are neither blank nor comments.
pub(super) fn content(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    lines(text).filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']))
}

/// The text without the comments that end its rows, and a note if there were any. Such a comment starts with a `#`
/// that has space on both sides, or that follows two numbers.
pub(super) fn without_remarks(text: &str) -> (Cow<'_, str>, Option<String>) {
    let (mut kept, mut copied, mut first) = (String::new(), 0, None);
    let mut next = 0;
    while let Some(mark) = text[next..].find('#').map(|mark| next + mark) {
        let start = text[..mark].rfind('\n').map_or(0, |end| end + 1);
        next = text[mark..].find('\n').map_or(text.len(), |end| mark + end);
        if let Some(remark) = remark(&text[start..next]) {
            kept += &text[copied..start + remark];
            (copied, first) = (next, first.or(Some(start)));
        }
    }
    let Some(first) = first else { return (text.into(), None) };
    let line = 1 + text[..first].matches('\n').count();
    (
        (kept + &text[copied..]).into(),
        Some(format!("what follows a # on line {line}, and on any like it, was taken for a comment")),
    )
}

fn remark(line: &str) -> Option<usize> {
    const MARKS: [char; 4] = [',', ';', '|', '\t'];
    if line.trim_start().starts_with(['#', '%']) {
        return None;
    }
    let (mut is_quoted, mut are_numbers, has_marks) = (false, true, line.contains(MARKS));
    for (place, letter) in line.split(" {").next()?.char_indices() {
        let (before, after) = (&line[..place], &line[place + letter.len_utf8()..]);
        if letter == '#' && !is_quoted {
            let is_edge = are_numbers
                && before.trim_end().trim_end_matches(MARKS).trim().contains(|it: char| !it.is_ascii_digit());
            // `Store # 4` is a name.
            let is_name = after.trim_start().starts_with(|it: char| it.is_ascii_digit()) && has_marks;
            let is_spaced = before.ends_with([' ', '\t']) && (after.is_empty() || after.starts_with(' '));
            if is_edge && !before.ends_with([',', ';', '|']) || is_spaced && !is_name {
                return Some(before.trim_end().len());
            }
        }
        is_quoted ^= letter == '"';
        are_numbers &= letter.is_ascii_digit() || " .".contains(letter) || MARKS.contains(&letter);
    }
    None
}

/// What a reader finds beside the graph.
#[derive(Debug, Clone, Default)]
pub(super) struct Findings {
    pub(super) notes: Vec<String>,
    pub(super) loops: Vec<usize>,
    pub(super) assumes_direction: bool,
}

impl Findings {
    /// Builds a graph, and records the loops, which it does not keep.
    pub(super) fn graph(&mut self, vertices: usize, pairs: &[(u32, u32)], directed: bool) -> Result<Graph, GraphError> {
        self.loops = pairs.iter().filter(|pair| pair.0 == pair.1).map(|pair| pair.0 as usize).collect();
        self.loops.sort_unstable();
        self.loops.dedup();
        Graph::from_pairs(vertices, pairs, directed)
    }
}

/// Adds a pair, if the limits and the memory allow.
#[inline]
pub(super) fn push(pairs: &mut Vec<(u32, u32)>, pair: (u32, u32)) -> Result<(), GraphError> {
    if pairs.len() == pairs.capacity() {
        check_room(pairs.len() * 8)?;
    }
    pairs.push(pair);
    check_size(1, pairs.len())
}

/// `found` stands where `wanted` should.
pub(super) fn expected(line: usize, wanted: &str, found: Option<&str>) -> ReadError {
    Malformed.at(line, format!("expected {wanted}, found {}", found.map_or("nothing".into(), quote)))
}

/// A declared size. One too large for the machine is too large for the limits as well.
pub(super) fn count(line: usize, wanted: &str, field: Option<&str>) -> Result<usize, ReadError> {
    match field {
        Some(field) if is_digits(field) => Ok(field.parse().unwrap_or(usize::MAX)),
        _ => Err(expected(line, wanted, field)),
    }
}

/// The pairs read so far, under a header that declares the sizes. Vertices are numbered from 1.
pub(super) struct Numbered {
    pub(super) header_line: usize,
    pub(super) vertices: usize,
    pub(super) declared_edges: usize,
    pub(super) pairs: Vec<(u32, u32)>,
}

impl Numbered {
    /// Refuses sizes past the limits. Nothing is allocated on a header's word.
    pub(super) fn new(header_line: usize, vertices: usize, declared_edges: usize) -> Result<Self, ReadError> {
        check_size(vertices, declared_edges).map_err(|error| ReadError::from(error).on_line(header_line))?;
        Ok(Self { header_line, vertices, declared_edges, pairs: Vec::new() })
    }

    /// The vertex that a field names, from 0.
    #[inline]
    pub(super) fn vertex(&self, line: usize, field: Option<&str>) -> Result<u32, ReadError> {
        match field.and_then(|field| field.parse::<u32>().ok()) {
            Some(number) if (1..=self.vertices).contains(&(number as usize)) => Ok(number - 1),
            _ => Err(expected(line, &format!("a vertex from 1 to {}", self.vertices), field)),
        }
    }

    /// Refuses a file with fewer edges than it declares, and notes one with more.
    pub(super) fn check_count(&self, listed: usize, notes: &mut Vec<String>) -> Result<(), ReadError> {
        let mismatch = format!("the header declares {} edges and the file lists {listed}", self.declared_edges);
        if listed < self.declared_edges {
            return Err(Malformed.at(self.header_line, format!("{mismatch}: it may have been cut short")));
        }
        if listed > self.declared_edges {
            notes.push(format!("{mismatch}, which were all read"));
        }
        Ok(())
    }

    pub(super) fn graph(&self, directed: bool, findings: &mut Findings) -> Result<Graph, ReadError> {
        Ok(findings.graph(self.vertices, &self.pairs, directed)?.numbered_from(1))
    }
}

/// A graph read as arcs is undirected if each has its reverse, unless the caller asked for arcs.
pub(super) fn settle_direction(arcs: Graph, directed: bool) -> Graph {
    if directed { arcs } else { arcs.undirected_if_symmetric() }
}
