//! Reads a matrix of costs from a file, which may name its rows, its columns, both or neither.

use std::collections::HashSet;

use sidelong_algorithms::{Cost, LearnerError, MAX_COST_MATRIX};
use sidelong_text::{
    Fault, MAX_ROW_BYTES, ReadError, Row, Separator, Sheet, Source, TextFile, decimal, finder, is_digits, is_word,
    quote,
};

use super::Built;
use crate::Parameters;

/// The most rows that are read besides one for each action.
const MAX_TITLES: usize = 1_000;

pub(super) fn read(given: &Parameters<'_>, actions: &[String]) -> Built<Cost> {
    let separator = given.optional::<String>("separator")?.map(|word| word.parse::<Separator>());
    let (separator, file) =
        (separator.transpose().map_err(|cause| given.error("separator", cause))?, given.text_file("path")?);
    let note = |note: String| given.note(format!("{}: {note}", file.path.display()));
    let cost = Matrix::read(&file, separator, actions, &note).and_then(|matrix| matrix.cost(actions));
    Ok(cost.map_err(|cause| given.error("path", format!("{}: {cause}", file.path.display())))?)
}

struct Matrix {
    /// The columns' names, if there is a header.
    columns: Option<Vec<String>>,
    /// Whether each row starts with its action's name.
    is_labelled: bool,
    rows: Vec<Row>,
    separator: Separator,
}

impl Matrix {
    fn read(file: &TextFile, separator: Option<Separator>, actions: &[String], note: &dyn Fn(String)) -> Built<Self> {
        let (size, names) = (actions.len(), HashSet::<&str>::from_iter(actions.iter().map(String::as_str)));
        if size > MAX_COST_MATRIX {
            return Err(
                format!("a matrix of costs is limited to {MAX_COST_MATRIX} actions, and there are {size}").into()
            );
        }
        let (mut rows, separator) =
            read_rows(file, separator, &names).map_err(|ReadError { line, cause, .. }| {
                line.map_or_else(|| cause.clone(), |line| format!("line {line}: {cause}"))
            })?;
        let has_number = |row: &Row| (0..row.width()).any(|at| decimal(row.cell(at)).is_some());
        let worded = rows.iter().position(has_number).ok_or("it has no costs")?;
        // Names may be numbers, and then only the count of rows tells a header from a row of costs.
        let next = &rows[worded];
        let is_numbered = rows.len() - worded > size && (lists_all(next, &names) || next.cell(0).is_empty());
        let mut above = Vec::from_iter(rows.drain(..worded + usize::from(is_numbered)));
        let header = above.pop_if(|row| row.width() > 1 || lists_all(row, &names));
        above.iter().for_each(|title| note(format!("line {} ({title}) was left out, as a title", title.line)));

        let width = rows.iter().map(Row::width).max().unwrap_or(0);
        let is_labelled = rows.iter().all(|row| is_word(row.cell(0)))
            || header.as_ref().is_some_and(|header| header.cell(0).is_empty())
            || width > size && rows.iter().all(|row| names.contains(row.cell(0)));
        let columns = header.map(|header| {
            let has_corner = is_labelled && (header.width() >= width || !names.contains(header.cell(0)));
            (usize::from(has_corner)..header.width()).map(|at| header.cell(at).to_owned()).collect()
        });
        Ok(Self { columns, is_labelled, rows, separator })
    }

    /// A side that has no names is in the order of the other, or else in that of the actions.
    fn cost(self, actions: &[String]) -> Built<Cost> {
        let alike = finder(actions);
        let respelt = |name: &str| alike(name).map_or(name, |action| &actions[action]).to_owned();
        let labels = self.is_labelled.then(|| Vec::from_iter(self.rows.iter().map(|row| respelt(row.cell(0)))));
        let columns = self.columns.as_ref().map(|names| Vec::from_iter(names.iter().map(|name| respelt(name))));
        let to = columns.as_deref().or(labels.as_deref()).unwrap_or(actions);
        let from = labels.as_deref().unwrap_or(to);
        if from.len() != self.rows.len() {
            return Err(format!("it has {} rows of costs for {} actions", self.rows.len(), from.len()).into());
        }
        let (first, mut costs) = (usize::from(self.is_labelled), Vec::new());
        for (row, from) in self.rows.iter().zip(from) {
            if row.width() > first + to.len() {
                let (line, given) = (row.line, row.width() - first);
                return Err(format!("line {line}: the row of `{from}` has {given} costs, not {}", to.len()).into());
            }
            let cost = |(column, to): (usize, &String)| {
                self.number(row.cell(column), from == to).map_err(|fault| {
                    format!("line {}, column {}: the cost from `{from}` to `{to}` {fault}", row.line, column + 1)
                })
            };
            costs.push((first..).zip(to).map(cost).collect::<Result<_, _>>()?);
        }
        Cost::named_matrix(actions, from, to, costs).map_err(|error| match error {
            LearnerError::Cost { row: Some(row), .. } => format!("line {}: {error}", self.rows[row].line).into(),
            _ => error.into(),
        })
    }

    fn number(&self, cell: &str, is_diagonal: bool) -> Result<f64, String> {
        let has_thousands = cell.split_once(',').is_some_and(|(whole, rest)| {
            whole != "0" && rest.len() == 3 && is_digits(rest) && self.separator != Separator::SEMICOLON
        });
        match cell {
            "" | "-" if is_diagonal => Ok(0.0),
            "" => Err("is missing".into()),
            _ if has_thousands => Err(format!("is {}, whose comma may mark thousands or decimals", quote(cell))),
            _ => decimal(cell).ok_or_else(|| format!("is {}, which is not a finite number", quote(cell))),
        }
    }
}

/// The rows that are no comments, and what separates their cells.
fn read_rows(
    file: &TextFile,
    separator: Option<Separator>,
    names: &HashSet<&str>,
) -> Result<(Vec<Row>, Separator), ReadError> {
    let is_header = |cells: &[&str]| cells.len() >= names.len() && cells[1..].iter().all(|cell| names.contains(cell));
    let sheet = Sheet::new("".into(), Some(Source::open(file, MAX_ROW_BYTES)?), separator, is_header)?;
    let (mut rows, separator) = (Vec::new(), sheet.separator);
    sheet.for_each(0, |row| {
        if row.cell(0).starts_with('#') && !names.contains(row.cell(0)) {
            // numpy writes its header as a comment.
            rows.extend(Some(row.uncommented(names.len())).filter(|header| lists_all(header, names)));
        } else if rows.len() < names.len() + MAX_TITLES {
            rows.push(row.clone());
        } else {
            return Err(Fault::TooLarge.because(format!("it has far more than {} rows", names.len())));
        }
        Ok(())
    })?;
    Ok((rows, separator))
}

/// Whether a row is these names in some order, after at most one cell in the corner.
fn lists_all(row: &Row, names: &HashSet<&str>) -> bool {
    let corner = row.width().saturating_sub(names.len());
    corner <= 1 && HashSet::from_iter((corner..row.width()).map(|at| row.cell(at))) == *names
}
