//! Which columns of an edge list hold the two ends, and whether others could as well.

use std::collections::HashSet;

use sidelong_text::Fault::Ambiguous;
use sidelong_text::{ReadError, Row, decimal, is_digits};

use super::header::{counts, is_heading, pair_columns, stem};

/// Headings that often mean the two ends, and sometimes do not.
const LIKELY_ENDS: &str = "u/v i/j a/b tail/head start/end parent/child follower/followee";
/// Headings of what is measured on an edge, and of what numbers or dates it.
const MEASURES: &str = "weight w cost length distance capacity count value score rating time timestamp date year";
const COUNTERS: &str = "id link edge arc way no nr n row index key f object round t time timestamp step";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    WholeNumbers,
    Words,
    /// Fractions, dates and the like, which seldom name vertices.
    Other,
}

struct Column<'a> {
    values: HashSet<&'a str>,
    kind: Kind,
}

/// The leading columns of the first rows.
pub(super) struct Columns<'a> {
    header: Option<&'a Row>,
    body: &'a [Row],
    columns: Vec<Column<'a>>,
}

fn is_among(words: &str, header: Option<&Row>, column: usize) -> bool {
    let heading = header.map_or("", |header| header.cell(column));
    words.split(' ').any(|word| word == stem(heading) || word.eq_ignore_ascii_case(heading))
}

impl<'a> Columns<'a> {
    pub(super) fn new(header: Option<&'a Row>, body: &'a [Row]) -> Self {
        let column = |column: usize| {
            let values: HashSet<&str> = body.iter().map(|row| row.cell(column)).filter(|it| !it.is_empty()).collect();
            let is_date = |cell: &str| {
                cell.matches(['-', '/', ':']).count() > 1 && cell.starts_with(|it: char| it.is_ascii_digit())
            };
            let kind = match () {
                () if values.is_empty() || column > 1 && is_among(MEASURES, header, column) => Kind::Other,
                () if values.iter().all(|cell| is_digits(cell)) => Kind::WholeNumbers,
                () if values.iter().all(|it| decimal(it).is_some() || is_date(it) || it.starts_with('{')) => {
                    Kind::Other
                }
                () => Kind::Words,
            };
            Column { values, kind }
        };
        let width = body.iter().map(Row::width).max().unwrap_or(0).clamp(3, 64);
        Self { header, body, columns: (0..width).map(column).collect() }
    }

    fn are_alike(&self, one: usize, other: usize) -> bool {
        self.columns.get(one.max(other)).is_some()
            && self.columns[one].kind == self.columns[other].kind
            && self.columns[one].kind != Kind::Other
    }

    /// The share of two columns' values that are in both.
    fn overlap(&self, one: usize, other: usize) -> f64 {
        let (one, other) = (&self.columns[one].values, &self.columns[other].values);
        one.intersection(other).count() as f64 / one.union(other).count().max(1) as f64
    }

    /// Columns whose headings pair off, as `u` and `v` or `gene_1` and `gene_2` do, where the first two are not ends.
    pub(super) fn likely_ends(&self) -> Option<[usize; 2]> {
        let header = self.header?;
        let stems: Vec<String> = header.cells.iter().take(self.columns.len()).map(stem).collect();
        let twins = |word: &String| {
            let is_twin =
                |&it: &usize| stems[it] == *word && header.cell(it).len() > 2 && decimal(header.cell(it)).is_none();
            <[usize; 2]>::try_from((0..stems.len()).filter(is_twin).collect::<Vec<_>>()).ok()
        };
        let mut pair =
            stems.iter().find_map(twins).into_iter().chain(pair_columns(&header.cells, LIKELY_ENDS)).min()?;
        pair.sort_unstable();
        let is_plain = ["", "u"].contains(&stems.get(pair[0])?.as_str());
        let first_are_ends =
            is_heading(header.cell(0)) && is_heading(header.cell(1)) && !is_among(COUNTERS, self.header, 0)
                || self.overlap(0, 1) > 0.0 && self.columns[0].values.len() < self.body.len();
        let fits = self.are_alike(pair[0], pair[1]) && (is_plain || self.overlap(pair[0], pair[1]) > 0.0);
        (fits && (!first_are_ends || is_plain && pair[0] > 0)).then_some(pair)
    }

    /// Refuses to take the first two columns for the ends if another pair fits as well. `arcs` is that reading.
    pub(super) fn refuse_rivals(&self, arcs: &[(u32, u32)], vertices: usize) -> Result<(), ReadError> {
        let mut sides = vec![[false; 2]; vertices];
        arcs.iter().for_each(|&(from, to)| (sides[from as usize][0], sides[to as usize][1]) = (true, true));
        let never_meet = !sides.contains(&[true; 2]);
        let never_repeats = |side: usize| sides.iter().filter(|sides| sides[side]).count() == arcs.len();
        let distinct = |column: usize| self.columns[column].values.len();
        let (first_two, next_two) = (self.overlap(0, 1), self.overlap(1, 2));
        // The first column may number the rows.
        let is_key = match never_repeats(1) {
            true => next_two > first_two && first_two < 0.5,
            false => next_two >= first_two || counts(self.body.iter().map(|row| row.cell(0))),
        };
        let is_key =
            arcs.len() > 2 && never_repeats(0) && distinct(2) > 1 && is_key || is_among(COUNTERS, self.header, 0);
        // The second may be a relation or an arrow.
        let is_arrow = !self.body[0].cell(1).contains(char::is_alphanumeric);
        let is_relation = self.columns[1].kind == Kind::Words
            && (is_arrow || self.are_alike(0, 2) && (distinct(1) < distinct(2) || self.overlap(0, 2) > 0.0));
        let meet = |&it: &usize| {
            self.are_alike(it, it + 1) && self.overlap(it, it + 1) > 0.0 && distinct(it) + distinct(it + 1) > 2
        };
        let rival = match (1..self.columns.len()).find(meet).filter(|_| never_meet) {
            Some(column) => [column, column + 1],
            None if never_meet && is_relation && distinct(2) > 0 => [0, 2],
            None if is_key && self.are_alike(1, 2) => [1, 2],
            None => return Ok(()),
        };
        let [from, to] = rival.map(|column| column + 1);
        let problem = format!(
            "the ends of the edges could be in columns {from} and {to}, as well as in the first two: pass --ends \
             {from},{to} or --ends 1,2, or head them `source` and `target`"
        );
        Err(Ambiguous.at(self.body[0].line, problem))
    }

    /// Refuses a second column whose cells list vertices of the first.
    pub(super) fn refuse_lists(&self) -> Result<(), ReadError> {
        let firsts = &self.columns[0].values;
        let is_list = |row: &&Row| {
            let pieces = row.cell(1).split([',', ';', '|', ' ', '[', ']', '\'']).filter(|piece| !piece.is_empty());
            let (count, known) = (pieces.clone().count(), pieces.filter(|piece| firsts.contains(piece)).count());
            known > 1 && 2 * known >= count && !firsts.contains(row.cell(1))
        };
        let problem = "this could be one name or a list of neighbours: pass --format edges, or give each neighbour a \
                       cell of its own and pass --format adjlist";
        let list = self.body.iter().find(is_list).filter(|_| firsts.len() == self.body.len());
        list.map_or(Ok(()), |row| Err(Ambiguous.at(row.line, problem)))
    }

    /// Refuses rows in which the further cells could be further neighbours.
    pub(super) fn refuse_neighbours(&self) -> Result<(), ReadError> {
        let further = |row: &'a Row| row.cells.iter().skip(2).take_while(|cell| !cell.starts_with(['#', '%', '{']));
        let cells: Vec<&str> = self.body.iter().flat_map(further).collect();
        let known = cells.iter().filter(|&cell| self.columns[..2].iter().any(|it| it.values.contains(cell))).count();
        let are_numbers = self.columns[1].kind == Kind::WholeNumbers;
        let is_alike = |cell: &&str| if are_numbers { is_digits(cell) } else { decimal(cell).is_none() };
        let widest = self.body.iter().map(|row| further(row).count()).max().unwrap_or(0);
        let uneven = self.body.windows(2).find(|pair| further(&pair[0]).count() != further(&pair[1]).count());
        let uneven = uneven.filter(|_| self.header.is_none_or(|header| header.width() < widest + 2));
        let are_vertices =
            !are_numbers && 2 * known >= cells.len() || uneven.is_some() && (widest > 1 || known == cells.len());
        if cells.is_empty() || !cells.iter().all(is_alike) || !are_vertices {
            return Ok(());
        }
        let problem = "these could be adjacency rows, each a vertex and its neighbours, or edges with further columns: \
                       pass --format adjlist, --format metis or --format edges";
        Err(Ambiguous.at(uneven.map_or(self.body[0].line, |pair| pair[1].line), problem))
    }
}
