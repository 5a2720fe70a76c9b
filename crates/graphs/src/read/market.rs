//! Matrix Market, as coordinates or as an array. An entry other than zero is an arc from its row to its column.

use sidelong_text::decimal;

use super::listing::{self, Findings, Numbered, count, expected, push, settle_direction};
use super::{Fault, ReadError, ReadOptions};
use crate::{Graph, GraphError};

/// The words of the first line, in lower case, if it is a banner. Some collections write one `%` for the two.
pub(super) fn banner(text: &str) -> Option<Vec<String>> {
    let (_, first) = listing::lines(text).find(|(_, line)| !line.is_empty())?;
    let words = first.strip_prefix('%')?.trim_start_matches('%').split_whitespace();
    let words: Vec<String> = words.take(5).map(str::to_lowercase).collect();
    (words.first()? == "matrixmarket").then_some(words)
}

/// Whether a number is zero. Fortran writes its exponent after `D` or `Q`, or after no letter if it has three digits.
fn is_zero(field: &str) -> Option<bool> {
    let fortran = || {
        let (mantissa, exponent) = field.split_once(['D', 'd', 'Q', 'q']).or_else(|| field.rsplit_once(['+', '-']))?;
        exponent.parse::<i32>().ok().and(decimal(mantissa))
    };
    let value: f64 = field.parse().ok().or_else(|| decimal(field)).or_else(fortran)?;
    (!value.is_nan()).then_some(value == 0.0)
}

/// A line's fields. Fortran may put commas between them, and brackets round a complex number.
fn fields(line: &str, has_commas: bool) -> impl Iterator<Item = &str> {
    let is_gap = move |mark: char| mark.is_ascii_whitespace() || has_commas && matches!(mark, ',' | '(' | ')');
    line.split(is_gap).filter(|field| !field.is_empty())
}

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, ReadError> {
    let banner =
        banner(text).unwrap_or_else(|| ["", "matrix", "coordinate", "pattern", "general"].map(Into::into).into());
    let word = |place: usize, known: &[&str]| match banner.get(place).map(String::as_str) {
        Some(word) if known.contains(&word) => Ok(word),
        other => Err(expected(1, &format!("one of {} in the banner", known.join(", ")), other)),
    };
    let is_array = word(2, &["coordinate", "array"])? == "array";
    let values = match word(3, &["pattern", "integer", "unsigned-integer", "real", "double", "complex"])? {
        "pattern" => 0,
        "complex" => 2,
        _ => 1,
    };
    let symmetry = word(4, &["general", "symmetric", "skew-symmetric", "hermitian"])?;

    let mut lines = listing::content(text);
    let (line, sizes) = lines.next().unwrap_or((1, ""));
    let has_commas = sizes.contains(',') || values == 2;
    let mut sizes = fields(sizes, true);
    let rows = count(line, "the number of rows", sizes.next())?;
    let columns = count(line, "the number of columns", sizes.next())?;
    if rows != columns {
        return Err(Fault::Malformed.at(line, GraphError::NotSquare { rows, columns }));
    }
    // An array runs down each column in turn, from the diagonal or below it if the rest is implied.
    let first_row = |column: usize| match symmetry {
        "general" => 0,
        "skew-symmetric" => column + 1,
        _ => column,
    };
    let mut places =
        (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| (row as u32, column as u32)));
    let declared = if is_array { 0 } else { count(line, "the number of entries", sizes.next())? };
    let mut file = Numbered::new(line, rows, declared)?;
    let mut listed = 0;
    for (line, row) in lines {
        let mut fields = fields(row, has_commas).peekable();
        // An array may have several entries on a line.
        for _ in 0..if is_array && values > 0 { usize::MAX } else { 1 } {
            let pair = match is_array {
                true if fields.peek().is_none() => break,
                true => places.next().ok_or_else(|| expected(line, "the end of the array", Some(row)))?,
                false => (file.vertex(line, fields.next())?, file.vertex(line, fields.next())?),
            };
            let mut is_edge = values == 0;
            for field in (0..values).map(|_| fields.next()) {
                is_edge |= !field.and_then(is_zero).ok_or_else(|| expected(line, "a number", field))?;
            }
            listed += 1;
            if is_edge {
                push(&mut file.pairs, pair)?;
            }
        }
    }
    if !is_array {
        file.check_count(listed, &mut findings.notes)?;
        let zeros = listed - file.pairs.len();
        findings.notes.extend((zeros > 0).then(|| format!("entries stored as zero are not edges ({zeros} of them)")));
    } else if places.next().is_some() {
        let problem = format!("the array ends after {listed} entries: it may have been cut short");
        return Err(Fault::Malformed.at(line, problem));
    }
    Ok(match symmetry {
        "general" => settle_direction(file.graph(true, findings)?, options.directed),
        _ => file.graph(false, findings)?.with_direction(options.directed),
    })
}
