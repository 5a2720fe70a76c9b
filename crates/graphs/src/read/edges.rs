//! Edge lists, with a pair of names on each line and perhaps further columns, and adjacency lists.

use sidelong_text::Fault::{Ambiguous, Malformed};
use sidelong_text::{Row, Separator, Tally, decimal, find_column, is_digits, is_word, left_out, number, quote};

use super::columns::Columns;
use super::header::{self, is_marked};
use super::listing::{self, Findings, expected, push};
use super::naming::{Interner, in_order, plain};
use super::{Fault, Format, ReadError, ReadOptions};
use crate::graph::check_size;
use crate::{Graph, write};

/// An edge list's arcs in the order of the file, with loops and repeats kept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ArcList {
    /// The vertices' names: in rising order if all are numbers, and otherwise in order of first appearance.
    pub names: Vec<String>,
    pairs: Vec<(u32, u32)>,
    /// Each arc's number in the column that [`ReadOptions::with_column`] named. With no such column, it is empty.
    pub values: Vec<f64>,
    /// The line of each of the values, from 1.
    pub lines: Vec<usize>,
    /// What the file's owner should be told. A sentence each.
    pub notes: Vec<String>,
}

impl ArcList {
    /// Each arc, from and to a place in [`names`](Self::names).
    pub fn arcs(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        self.pairs.iter().map(|&(from, to)| (from as usize, to as usize))
    }
}

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, ReadError> {
    let konect = text.lines().next().and_then(|line| line.strip_prefix('%')?.split_whitespace().next());
    if konect == Some("bip") && options.format.is_none() {
        let problem = "a bipartite KONECT file numbers its two sides apart, so a number names two vertices: rename one \
                       side, or pass --format edges if the sides share no number";
        return Err(Ambiguous.at(1, problem));
    }
    let ArcList { names, pairs: arcs, notes, .. } = list(text, options, Vec::new())?;
    findings.notes.extend(notes);
    if options.format.is_none() && options.header.is_none() {
        refuse_leading_counts(text, &names, &arcs)?;
    }
    let directed = options.directed || konect == Some("asym");
    let graph = findings.graph(names.len(), &arcs, directed)?;
    // With too few rows to list every edge both ways, there is no need to look.
    let is_one_way = || match arcs.len() < 2 * graph.edge_count() {
        true => Ok(true),
        false => Graph::from_pairs(names.len(), &arcs, true).map(|arcs| !arcs.is_symmetric()),
    };
    findings.assumes_direction = !directed && konect != Some("sym") && is_one_way()?;
    // SNAP says this of undirected graphs too, and Gephi of every edge by default, so it decides nothing.
    let mut words = text.lines().take(3).flat_map(|line| line.split(|letter: char| !letter.is_alphabetic()));
    if findings.assumes_direction && words.any(|word| word.eq_ignore_ascii_case("directed")) {
        let note = "the file calls itself directed, but each edge was read as going both ways: see --directed";
        findings.notes.push(note.into());
    }
    let counts_from =
        |first: &u32| names.iter().zip(*first as usize..).all(|(name, number)| plain(name) == Some(number));
    Ok(match [0, 1].into_iter().find(counts_from) {
        Some(first) => graph.numbered_from(first),
        None => graph.with_names(names)?,
    })
}

/// Refuses a first row that could as well be the numbers of vertices and edges.
fn refuse_leading_counts(text: &str, names: &[String], arcs: &[(u32, u32)]) -> Result<(), ReadError> {
    let (line, first) = listing::content(text).next().unwrap_or_default();
    let counts = first.split([' ', '\t', ',', ';', '|']).filter(|cell| !cell.is_empty()).map(plain);
    let (vertices, edges) = match counts.collect::<Option<Vec<usize>>>().as_deref() {
        Some(&[vertices, edges]) => (vertices, edges),
        Some(&[rows, columns, edges]) if rows == columns => (rows, edges),
        _ => return Ok(()),
    };
    let fits = |vertex: u32| plain(&names[vertex as usize]).is_some_and(|number| number <= vertices);
    if edges > 1
        && Some(edges) == arcs.len().checked_sub(1)
        && arcs[1..].iter().all(|&(from, to)| fits(from) && fits(to))
    {
        let problem = format!(
            "this could be an edge, or the sizes of a graph with {vertices} vertices and {edges} edges: pass --format \
             edges if it is an edge, and otherwise replace it with `p ds {vertices} {edges}` or pass --graph-header yes"
        );
        return Err(Ambiguous.at(line, problem));
    }
    Ok(())
}

/// Compares the sizes in SNAP's `# Nodes: 6 Edges: 5`, or in KONECT's second line `% 5 6 6`, with what was read.
fn check_declared(text: &str, rows: usize, vertices: usize, notes: &mut Vec<String>) {
    let is_konect = ["% sym", "% asym"].iter().any(|mark| text.starts_with(mark));
    for (line, comment) in listing::lines(text).take_while(|(_, line)| line.starts_with(['#', '%'])).take(50) {
        let comment = comment.to_lowercase();
        let words: Vec<&str> = comment[1..].split_whitespace().take(50).collect();
        let size = |word: &str| word.replace(',', "").parse::<usize>().ok();
        let after = |key: &str| words.windows(2).find(|pair| pair[0] == key).and_then(|pair| size(pair[1]));
        let (edges, nodes) = match words[..] {
            [edges, ref nodes @ ..] if is_konect && line == 2 => {
                (size(edges), nodes.iter().filter_map(|it| size(it)).max())
            }
            _ => (after("edges:"), after("nodes:")),
        };
        // Some files list each edge in both directions, and count it once.
        if let Some(edges) = edges.filter(|&edges| edges != rows && edges.checked_mul(2) != Some(rows)) {
            let cause = if edges > rows { ": it may have been cut short" } else { "" };
            notes.push(format!("line {line} declares {edges} edges, and the file lists {rows}{cause}"));
        }
        if let Some(nodes) = nodes.filter(|&nodes| nodes != vertices) {
            notes.push(format!(
                "line {line} declares {nodes} vertices, and the graph has the {vertices} that its edges name"
            ));
        }
    }
}

/// Where a list keeps what.
struct Layout {
    separator: Separator,
    header: Option<Row>,
    /// Whether a row that starts with `#` or `%` may be an edge, as it may under a header unless names are numbers.
    has_marked_names: bool,
}

impl Layout {
    fn is_comment(&self, row: &Row) -> bool {
        is_marked(row) && !(self.has_marked_names && self.may_be_edge(row))
    }

    /// Whether a marked row has the look of an edge, and not of a remark.
    fn may_be_edge(&self, row: &Row) -> bool {
        let name = row.cell(0).get(1..).unwrap_or_default();
        row.width() > 1
            && !name.starts_with([' ', '#', '%'])
            && (!name.is_empty() || self.separator != Separator::SPACE)
    }
}

pub(super) fn list(text: &str, options: &ReadOptions, mut notes: Vec<String>) -> Result<ArcList, ReadError> {
    let sheet = header::sheet(text, options)?;
    let (header, is_guess, first_line) = header::find(&sheet, options)?;
    let mut body = header::rows(&sheet, usize::MAX);
    body.retain(|row| row.line >= first_line);
    let are_numbers =
        !body.is_empty() && body.iter().all(|row| is_digits(row.cell(0)) && !row.cell(1).starts_with(['#', '%']));
    let has_marked_names = header.as_ref().is_some_and(|header| !is_marked(header)) && !are_numbers;
    let layout = Layout { separator: sheet.separator, header, has_marked_names };
    let (header, columns) = (layout.header.as_ref(), Columns::new(layout.header.as_ref(), &body));
    let is_guess = is_guess && header.is_some_and(|header| !header.cell(0).is_empty());
    notes.extend(header::titles(&sheet, first_line.saturating_sub(usize::from(header.is_some() && !is_guess))));

    let mut width = body.iter().chain(header).map(Row::width).max().unwrap_or(0);
    let column = |name: &String| find_column(name, header, width).map_err(|error| error.on_line(first_line.max(2) - 1));
    let (weight, kept) =
        (options.weight.as_ref().map(column).transpose()?, options.column.as_ref().map(column).transpose()?);
    let named = match &options.ends {
        Some([from, to]) => Some([column(from)?, column(to)?]),
        None => header.and_then(|header| header::end_columns(&header.cells)).or_else(|| columns.likely_ends()),
    };
    let is_index = |it: usize| {
        header.is_some_and(|top| it + 2 < width && (top.cell(it).is_empty() || top.cell(it).starts_with("Unnamed: ")))
    };
    let mut free = (0..).filter(|&it| !is_index(it) && Some(it) != kept && Some(it) != weight);
    let ends = named.unwrap_or_else(|| [(); 2].map(|()| free.next().unwrap_or_default()));
    if ends[0] == ends[1] {
        return Err(Fault::Options.at(first_line.max(2) - 1, "--ends must give two different columns"));
    }
    let (is_adjacency, is_open) = (options.format == Some(Format::AdjacencyList), named.is_none() && ends == [0, 1]);
    // networkx writes names with no quotation marks, and ends each line with a dictionary of attributes.
    let has_dictionary = is_open && body.first().is_some_and(|row| row.cells.iter().any(|cell| cell.starts_with('{')));
    if is_open && options.format.is_none() && !has_dictionary {
        columns.refuse_lists().and_then(|()| columns.refuse_neighbours())?;
    }
    let weighed =
        weight.or(header.map_or(Some(2), |top| top.cells.iter().position(|it| it.eq_ignore_ascii_case("weight"))));
    let weighed = weighed.filter(|column| !is_adjacency && !ends.contains(column) && kept != Some(*column));

    let (mut list, mut names) = (ArcList::default(), Interner::new(text.len()));
    let (mut rows, [mut zeros, mut comments, mut retyped, mut lone]) = (0, <[Tally; 4]>::default());
    // R never quotes its `NA`. Other writers may quote all text, and then their quotation marks say nothing of `NULL`.
    let is_bare = |row: &Row| {
        ends.iter()
            .any(|&end| !row.is_quoted(end) && is_word(row.cell(end)) && !write::may_be_missing(row.cell(end), false))
    };
    let has_bare_text = header.into_iter().chain(&body).any(is_bare);
    // The vertices whose names may also be missing values.
    let (mut doubtful, mut has_marked_edges) = (Vec::new(), false);
    sheet.for_each(first_line, |row| {
        if layout.is_comment(row) {
            has_marked_edges |= rows > 0 && layout.separator != Separator::SPACE && layout.may_be_edge(row);
            comments
                .count_if(layout.may_be_edge(row) || row.width() == width && layout.separator != Separator::SPACE, row);
            return Ok(());
        }
        let typed = header::retyped(row, layout.separator);
        retyped.count_if(typed.as_ref().is_some_and(|typed| typed.width() > 1), row);
        let row = typed.as_ref().unwrap_or(row);
        let at = |error| ReadError::from(error).on_line(row.line);
        let [from, to] = ends.map(|column| row.cell(column));
        let mut vertex = |column: usize| {
            let (name, known) = (write::unguarded(row.cell(column)), names.names.len());
            let is_beside_number = || is_digits(from) || is_digits(to);
            if options.skips_missing == Some(true) && write::may_be_missing(name, is_beside_number()) {
                return Ok(None);
            }
            let vertex = names.number(name).map_err(at)?;
            let is_new = vertex as usize == known && options.skips_missing.is_none();
            doubtful.extend((is_new && write::may_be_missing(name, is_beside_number())).then_some(vertex));
            if doubtful.contains(&vertex)
                && !(row.is_quoted(column) && (has_bare_text || name == "NA" && !is_beside_number()))
            {
                let problem = "may be a vertex or a missing value: pass --missing name or --missing nothing";
                return Err(Ambiguous.at(row.line, format!("{} {problem}", quote(name))));
            }
            Ok(Some(vertex))
        };
        if is_adjacency {
            let is_name =
                |&it: &usize| layout.has_marked_names || !row.cell(it).starts_with('#') || row.opening == b'"';
            let mut cells = (0..row.width()).filter(|&column| !row.cell(column).is_empty()).take_while(is_name);
            let from = cells.next().map_or(Ok(None), &mut vertex)?;
            return cells
                .try_for_each(|to| from.zip(vertex(to)?).map_or(Ok(()), |arc| push(&mut list.pairs, arc).map_err(at)));
        }
        // A file that was appended to another may have brought its byte-order mark.
        let is_heading =
            |top: &Row, end: usize| row.cell(end).trim_start_matches('\u{feff}').trim_matches('"') == top.cell(end);
        if header.is_some_and(|top| to == top.cell(ends[1]) && (0..row.width()).all(|column| is_heading(top, column))) {
            return Ok(());
        }
        if (from.is_empty() || to.is_empty()) && options.skips_missing != Some(true) {
            let wanted = "two vertices (a vertex with no edges is written twice, or pass --missing nothing)";
            return Err(Malformed.at(row.line, format!("expected {wanted}, found {row}")));
        }
        let is_torn = row.opening == b'(' && !row.cell(0).contains(')');
        if is_open && (is_torn || has_dictionary && row.width() > 2 && !row.cell(2).starts_with('{')) {
            let problem = "a name here holds the separator: put it in quotation marks, or separate with tabs";
            return Err(Malformed.at(row.line, problem));
        }
        let arc = vertex(ends[0])?.zip(vertex(ends[1])?);
        lone.count_if(arc.is_none(), row);
        let Some(arc) = arc else { return Ok(()) };
        (rows, width) = (rows + 1, width.max(row.width()));
        let value = |column: usize| {
            let wanted = || expected(row.line, &format!("a number in column {}", column + 1), Some(row.cell(column)));
            number(row.cell(column)).filter(|value| value.is_finite()).ok_or_else(wanted)
        };
        let is_zero = match (weight, weighed.map_or("", |column| row.cell(column))) {
            (Some(column), _) => value(column)? == 0.0,
            (None, cell) => cell.starts_with('0') && cell.bytes().all(|byte| b"0.,e+".contains(&byte)),
        };
        zeros.count_if(is_zero, row);
        if is_zero && weight.is_some() {
            return Ok(());
        }
        if let Some(column) = kept {
            list.values.push(value(column)?);
            list.lines.push(row.line);
        }
        push(&mut list.pairs, arc).map_err(at)
    })?;
    check_size(names.names.len(), 0)?;

    let is_remark = |name: &&String| {
        let remarked = name.split_once(" #").filter(|(_, remark)| remark.starts_with(char::is_alphabetic));
        remarked.is_some_and(|(rest, _)| names.by_name.contains_key(rest.trim_end()))
    };
    if let Some(name) =
        names.by_name.keys().filter(is_remark).min().filter(|name| !text.contains(&format!("\"{name}\"")))
    {
        let problem = "may be a name or end in a comment: put it in quotation marks, or put a space after the #";
        return Err(Ambiguous.because(format!("{} {problem}", quote(name))));
    }
    if is_open && !is_adjacency && !body.is_empty() && width > 2 && (options.format.is_none() || header.is_some()) {
        columns.refuse_rivals(&list.pairs, names.names.len())?;
    }
    if let Some(top) =
        header.filter(|top| is_guess && ends.iter().any(|&end| names.by_name.contains_key(top.cell(end))))
    {
        return Err(Ambiguous.at(top.line, "this could be a header or an edge: pass --graph-header yes or no"));
    }
    if let (None, None, Some(first), [_, rest @ ..]) = (header, options.header, body.first(), &list.pairs[..]) {
        let is_apart = list.pairs[0] == (0, 1) && rest.iter().all(|&(from, to)| from.min(to) > 1);
        let is_worded = is_apart && ends.iter().all(|&end| decimal(first.cell(end)).is_none());
        if is_worded && has_marked_edges {
            let problem = "this could be a header, below which # and % start names, or an edge, below which they start \
                           comments: pass --graph-header yes or no";
            return Err(Ambiguous.at(first.line, problem));
        }
        // pandas heads columns 0, 1, … when they have no names.
        let is_pandas = layout.separator == Separator::COMMA
            && first.cell(0) == "0"
            && header::counts(&first.cells)
            && (is_apart || rest.len() > 1)
            && (rest.contains(&(0, 1)) || rest.iter().all(|&(from, to)| from.min(to) > 0));
        if !rest.is_empty() && (is_worded || is_pandas) || header::end_columns(&first.cells).is_some() {
            notes.push(format!("line {} was taken for an edge (see --graph-header): {first}", first.line));
        }
    }
    let unused = (0..if has_dictionary { 3 } else { width })
        .filter(|it| !ends.contains(it) && ![weight, kept].contains(&Some(*it)));
    let is_spaced =
        layout.separator == Separator::SPACE && body.iter().any(|it| it.cell(2).starts_with(char::is_alphabetic));
    let hint = if is_open && is_spaced { " (quote a name with spaces)" } else { "" };
    notes.extend(left_out(unused, header).filter(|_| !is_adjacency).map(|note| note + hint));
    notes.extend(comments.note("taken for a comment (quote a name that starts with # or %)"));
    notes.extend(lone.note("no edge, as an end is missing"));
    notes.extend(retyped.note("cut at spaces, for want of a tab"));
    notes.extend(zeros.note(match weight {
        Some(_) => "left out for a weight of 0",
        None => "kept in spite of a weight of 0 (see --weight)",
    }));
    if !is_adjacency {
        check_declared(text, rows, names.names.len(), &mut notes);
    }
    Ok(ArcList { names: in_order(names.names, &mut list.pairs, &mut notes), notes, ..list })
}
