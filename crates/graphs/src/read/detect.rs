//! Recognising a format from a file's contents.

use std::path::Path;

use sidelong_text::Fault::{Ambiguous, Unsupported};
use sidelong_text::{Row, decimal, is_digits};

use super::listing::{Findings, content, lines};
use super::matrix::{self, Layout};
use super::{Format, ReadError, ReadOptions, dimacs, header, market, metis};

pub(super) fn format(text: &str, path: &Path, options: &ReadOptions) -> Result<Format, ReadError> {
    let has_columns = options.ends.is_some() || options.weight.is_some();
    if let Some(format) = options.format.or(has_columns.then_some(Format::Edges)) {
        return Ok(format);
    }
    if market::banner(text).is_some() {
        return Ok(Format::MatrixMarket);
    }
    let mut lines = dimacs::content(text).map(|(_, line)| line);
    let fields: Vec<&str> = lines.next().unwrap_or("").split_whitespace().take(5).collect();
    if matches!(fields[..], ["p" | "P", _, vertices, _] if is_digits(vertices)) {
        let lettered = lines.next().is_none_or(|line| line.starts_with(char::is_alphabetic));
        return Ok(if lettered { Format::Dimacs } else { Format::Pace });
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1;
    if let Some(format) = marked_up(text, extension)? {
        return Ok(format);
    }
    if is_metis(text, extension)? {
        return Ok(Format::Metis);
    }
    let sheet = header::sheet(text, options)?;
    let head = header::rows(&sheet, 24);
    if header::naming_the_ends(&head).is_some() {
        return Ok(Format::Edges);
    }
    if Layout::new(text, &sheet, options).map_or(Ok(false), |layout| is_matrix(text, &layout))? {
        return Ok(Format::Matrix);
    }
    if let [one, other] = &head[..]
        && one.width() > 4
        && one.width() == other.width()
        && one.cells.iter().all(|cell| decimal(cell).is_some())
    {
        let problem = "two long rows could be the sources and the targets, or two edges: transpose the file, or pass \
                       --format edges";
        return Err(Ambiguous.at(one.line, problem));
    }
    Ok(Format::Edges)
}

/// GraphML or GML. Other formats that would pass for a list of oddly named edges are refused by name.
fn marked_up(text: &str, extension: &str) -> Result<Option<Format>, ReadError> {
    let Some((line, first)) = content(text).next() else { return Ok(None) };
    let start = text[..text.floor_char_boundary(1 << 14)].to_lowercase();
    let words: Vec<&str> = content(&start).take(12).flat_map(|(_, line)| line.split_whitespace().take(40)).collect();
    let opens = |marks: &[&str]| words.first().is_some_and(|word| marks.iter().any(|mark| word.starts_with(mark)));
    let is_gml = words.windows(2).any(|pair| pair[0] == "graph" && pair[1].starts_with('['))
        || words.iter().any(|word| word.starts_with("graph["));
    let name = match () {
        () if opens(&["<"]) && (start.contains("<graphml") || start.contains(":graphml")) || extension == "graphml" => {
            return Ok(Some(Format::GraphMl));
        }
        () if is_gml && (opens(&["graph", "creator", "version", "comment"]) || extension == "gml") => {
            return Ok(Some(Format::Gml));
        }
        () if opens(&["<"]) && start.contains("<gexf") => "GEXF",
        () if opens(&["<?xml", "<!doctype", "<html"]) => "XML or HTML",
        () if opens(&["graph", "digraph", "strict", "//", "/*"]) && words.iter().take(4).any(|it| it.contains('{')) => {
            "DOT"
        }
        () if opens(&["*vertices", "*network"]) => "Pajek",
        () if words.starts_with(&["<number", "of"]) || extension == "tntp" => "TNTP",
        () if words.first() == Some(&"dl") && words.get(1).is_some_and(|it| it.starts_with("n=")) => "UCINET's DL",
        () if is_graph6(first) || ["g6", "s6", "d6"].contains(&extension) => "graph6 or sparse6",
        () if first.starts_with(['{', '[']) => "JSON or a printed array",
        () if first.starts_with("```") => "Markdown",
        () if start.contains("\n# gmt ") => "a networkx adjacency list (--format adjlist reads one)",
        () if words.starts_with(&["version"]) && start.contains("git-lfs") => "a Git LFS pointer",
        () if extension == "sif" => "SIF (--ends 1,3 reads one that has three columns)",
        () if extension == "lgl" || is_lgl(&start) => "LGL",
        () => return Ok(None),
    };
    let problem = format!("this looks like {name}: save an edge list or GraphML, or pass --format if it is not");
    Err(Unsupported.at(line, problem))
}

/// One word of letters from `?` to `~`. In graph6 the first gives the number of vertices, and so the word's length.
fn is_graph6(line: &str) -> bool {
    let is_code = |letters: &[u8]| letters.iter().all(|letter| (b'?'..=b'~').contains(letter));
    match line.as_bytes() {
        [b'>', b'>', ..] => line.contains("6<<"),
        [b':' | b'&' | b'~', rest @ ..] => is_code(rest) && !line.contains("|:"),
        [first @ b'A'..=b'}', rest @ ..] => {
            let vertices = usize::from(first - b'?');
            is_code(rest)
                && !line.chars().all(char::is_alphabetic)
                && rest.len() == (vertices * (vertices - 1)).div_ceil(12)
        }
        _ => false,
    }
}

/// Groups of neighbours, each under `# VERTEX`, and each with a weight or none.
fn is_lgl(start: &str) -> bool {
    let rows = lines(start).filter(|(_, line)| !line.is_empty()).map(|(_, line)| line.split_whitespace().collect());
    let rows: Vec<Vec<&str>> = rows.take(200).collect();
    let hubs: Vec<&str> = rows.iter().filter(|row| row[0] == "#").filter_map(|row| row.get(1).copied()).collect();
    let is_like_hubs = |row: &Vec<&str>| row[0] == "#" || is_digits(row[0]) == is_digits(hubs[0]);
    let fits = |row: &Vec<&str>| row.len() == 1 || row.len() == 2 && (row[0] == "#" || decimal(row[1]).is_some());
    let is_grouped =
        rows.len() > 2 && rows[0][0] == "#" && rows[1..].windows(2).any(|it| it[0][0] != "#" && it[1][0] == "#");
    is_grouped && hubs.len() > 1 && rows.iter().all(|row| fits(row) && is_like_hubs(row))
}

/// METIS has no mark of its own. The file must bear its extension and not be a table, or else obey all its rules.
fn is_metis(text: &str, extension: &str) -> Result<bool, ReadError> {
    let sizes: Vec<&str> = content(text).next().unwrap_or_default().1.split_ascii_whitespace().take(5).collect();
    if !(2..=4).contains(&sizes.len()) || !sizes.iter().all(|field| is_digits(field)) {
        return Ok(false);
    }
    let (vertices, has_body) = (sizes[0].parse().unwrap_or(usize::MAX), content(text).nth(1).is_some());
    let has_rows = || {
        (lines(text).nth(vertices).is_some() || sizes[2..] == ["0"])
            && content(text).nth(vertices.saturating_add(1)).is_none()
    };
    let reads =
        |directed| metis::read(text, &ReadOptions::new().with_directed(directed), &mut Findings::default()).is_ok();
    if ["graph", "metis"].contains(&extension) && (vertices > 0 || !has_body) {
        return Ok(true);
    } else if !has_body || !has_rows() || !reads(true) {
        return Ok(false);
    }
    // Arcs obey fewer rules, so rows of one width could well be edges.
    if !reads(false) && content(text).all(|(_, row)| row.split_ascii_whitespace().count() == sizes.len()) {
        let problem = "this could be an edge, or the sizes of a directed graph in METIS: pass --format edges, or \
                       --format metis and --directed";
        return Err(Ambiguous.at(content(text).next().unwrap_or_default().0, problem));
    }
    Ok(true)
}

fn is_matrix(text: &str, layout: &Layout) -> Result<bool, ReadError> {
    let entries = |row: &Row| row.cells.iter().skip(usize::from(layout.named_rows)).map(matrix::entry).collect();
    let rows: Vec<Vec<Option<f64>>> = layout.body.iter().map(entries).collect();
    let (size, first_line) = (layout.size(), layout.body[0].line);
    let is_binary = |entry: &&Option<f64>| matches!(entry, Some(0.0 | 1.0));
    // A wide table of little but noughts and ones is a matrix, even if a faulty one.
    let (binary, all) = (rows.iter().flatten().filter(is_binary).count(), rows.iter().flatten().count());
    let ends_are_binary = rows.iter().all(|row| row.iter().take(2).all(|entry| entry.is_none() || is_binary(&entry)));
    let mostly_numbers = rows.iter().any(|row| !row.contains(&None));
    if size >= 3 && rows.len() >= 3 && ends_are_binary && mostly_numbers && 5 * binary >= 4 * all {
        return Ok(true);
    }
    // So is one that is square but for a row, if it is too wide for edges or has a header over noughts and ones.
    let height = matrix::height(text, first_line, size + 2);
    let is_headed = size > 3 && layout.columns.is_some() && 3 * binary >= 2 * all;
    if (size > 4 && mostly_numbers || is_headed) && height.abs_diff(size) <= 1 {
        return Ok(true);
    }
    if height != size || rows.len() != size || rows.iter().any(|row| row.len() != size || row.contains(&None)) {
        return Ok(false);
    }
    if let Some(top) = layout.columns.as_ref().filter(|_| layout.named_rows) {
        return Ok(layout.body.iter().all(|row| top.cells.iter().any(|name| name == row.cell(0))));
    }
    // Up to four columns could also be edges with a weight and a time.
    let symmetric = (0..size).all(|row| (0..row).all(|column| rows[row][column] == rows[column][row]));
    let has_diagonal = |entry| (0..size).all(|row| rows[row][row] == Some(entry));
    let same_either_way = layout.columns.is_none() && rows == [[Some(0.0), Some(1.0)], [Some(1.0), Some(0.0)]];
    let could_be = if size == 2 { binary == all } else { symmetric || has_diagonal(0.0) || has_diagonal(1.0) };
    if size > 1 && could_be && !same_either_way {
        let problem = "this could be an adjacency matrix or an edge list: pass --format matrix or --format edges";
        return Err(Ambiguous.at(first_line, problem));
    }
    Ok(size == 1 && layout.body[0].width() == 1)
}
