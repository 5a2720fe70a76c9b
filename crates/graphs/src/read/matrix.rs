//! Adjacency matrices as text, with or without names along the top and down the side.

use sidelong_text::{Row, Sheet, folded, look_alikes, number};

use super::header::{self, is_marked};
use super::listing::{self, Findings, expected, push, settle_direction};
use super::{Fault, ReadError, ReadOptions};
use crate::graph::check_size;
use crate::{Graph, GraphError};

#[inline]
pub(super) fn entry(cell: &str) -> Option<f64> {
    if cell == "0" { Some(0.0) } else { number(cell).filter(|value| value.is_finite()) }
}

/// The number of rows from this line on, counted no further than `most`.
pub(super) fn height(text: &str, first_line: usize, most: usize) -> usize {
    let is_row = |&(line, row): &(usize, &str)| line >= first_line && row.contains(char::is_alphanumeric);
    listing::content(text).filter(is_row).take(most).count()
}

/// Where the names and the entries are.
pub(super) struct Layout {
    /// The names along the top.
    pub(super) columns: Option<Row>,
    /// Whether each row starts with its name.
    pub(super) named_rows: bool,
    /// The first rows of entries, of which there is at least one.
    pub(super) body: Vec<Row>,
}

impl Layout {
    pub(super) fn new(text: &str, sheet: &Sheet, options: &ReadOptions) -> Result<Self, ReadError> {
        let mut body = header::rows(sheet, 24);
        let width = body.last().ok_or(GraphError::NoVertices)?.width();
        let has_words = |row: &Row, from| row.cells.iter().skip(from).any(|cell| entry(cell).is_none());
        let is_named = |row: &Row| entry(row.cell(0)).is_none();
        let top = if let Some(header) = options.header {
            sheet.header(header, is_marked)?
        } else {
            body.drain(..body.iter().take_while(|row| row.width() + 1 < width && has_words(row, 0)).count());
            let (top, rest) = (&body[0], &body[1..]);
            // Columns may be headed 0, 1, 2, … or other numbers, and then there is one row too many.
            let is_binary = |row: &Row| row.cells.iter().skip(1).all(|cell| matches!(entry(cell), Some(0.0 | 1.0)));
            let is_numbering = width > 2
                && (header::counts(&top.cells) || !is_binary(top) && rest.iter().all(is_binary))
                && height(text, top.line, width + 2) == width + 1;
            let is_worded = has_words(top, 1) || is_named(top) && !rest.iter().all(is_named);
            (!rest.is_empty() && (is_numbering || top.width() + 1 == width || is_worded)).then(|| top.clone())
        };
        body.retain(|row| top.as_ref().is_none_or(|top| row.line > top.line));
        let first = body.first().ok_or(GraphError::NoVertices)?;
        let is_one_wider = height(text, first.line, width) + 1 == width;
        let Some(top) = top else {
            return Ok(Self { columns: None, named_rows: is_named(first), body });
        };
        let repeats_top = || body.iter().all(|row| top.cells.iter().skip(1).any(|name| name == row.cell(0)));
        let named_rows = top.width() + 1 == width
            || top.cell(0).is_empty()
            || body.iter().all(is_named)
            || is_one_wider && (options.header.is_some() || repeats_top());
        let columns = top.with_cells(top.cells.iter().skip(usize::from(named_rows && top.width() >= width)));
        Ok(Self { columns: Some(columns), named_rows, body })
    }

    /// How many entries a row has.
    pub(super) fn size(&self) -> usize {
        self.columns.as_ref().map_or(self.body[0].width() - usize::from(self.named_rows), Row::width)
    }
}

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, ReadError> {
    let sheet = header::sheet(text, options)?;
    let layout = Layout::new(text, &sheet, options)?;
    let (size, skipped) = (layout.size(), usize::from(layout.named_rows));
    findings.notes.extend(header::titles(&sheet, layout.columns.as_ref().unwrap_or(&layout.body[0]).line));
    check_size(size, 0)?;
    let (mut arcs, mut rows) = (Vec::new(), Vec::new());
    sheet.for_each(layout.body[0].line, |row| {
        // Under a header, a name may start as a comment does.
        let is_name = || layout.columns.iter().any(|top| top.cells.iter().any(|name| name == row.cell(0)));
        if is_marked(row) && !is_name() {
            return Ok(());
        }
        for (column, cell) in row.cells.iter().skip(skipped).enumerate() {
            let wanted = || expected(row.line, &format!("a number as entry {}", column + 1), Some(cell));
            if entry(cell).ok_or_else(wanted)? != 0.0 {
                push(&mut arcs, (rows.len() as u32, column as u32))?;
            }
        }
        if row.width() - skipped != size {
            let problem =
                format!("this row has {} entries, where the matrix has {size} columns", row.width() - skipped);
            return Err(Fault::Malformed.at(row.line, problem));
        }
        rows.push((row.line, row.cell(0).to_owned()));
        if rows.len() > size { Err(not_square(row.line, height(text, rows[0].0, usize::MAX), size)) } else { Ok(()) }
    })?;
    if rows.len() < size {
        return Err(not_square(rows[rows.len() - 1].0, rows.len(), size));
    }
    let mut names = layout.named_rows.then(|| rows.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>());
    if let Some(top) = &layout.columns {
        let named = Graph::undirected(size, [])?
            .with_names(&top.cells)
            .map_err(|error| ReadError::from(error).on_line(top.line))?;
        // pandas and R number the rows of a table that has no names for them.
        let is_index =
            |side: &Vec<&str>| header::counts(side.clone()) && side.iter().any(|it| named.find(it).is_none());
        if names.replace(top.cells.iter().collect()).is_some_and(|side| !is_index(&side)) {
            let mut taken = vec![false; size];
            let vertex = |(place, (line, name)): (usize, &(usize, String))| {
                let vertex = named.find(name).or_else(|| (folded(top.cell(place)) == folded(name)).then_some(place));
                let vertex = vertex.filter(|&vertex| !std::mem::replace(&mut taken[vertex], true));
                vertex.ok_or_else(|| expected(*line, "the name of a column that has no row yet", Some(name)))
            };
            let vertices = rows.iter().enumerate().map(vertex).collect::<Result<Vec<usize>, ReadError>>()?;
            arcs.iter_mut().for_each(|arc| arc.0 = vertices[arc.0 as usize] as u32);
        }
    }
    let graph = settle_direction(findings.graph(size, &arcs, true)?, options.directed);
    let Some(names) = names else { return Ok(graph) };
    findings.notes.extend(look_alikes(names.iter().copied()));
    Ok(graph.with_names(names)?)
}

fn not_square(line: usize, rows: usize, columns: usize) -> ReadError {
    Fault::Malformed.at(line, GraphError::NotSquare { rows, columns })
}
