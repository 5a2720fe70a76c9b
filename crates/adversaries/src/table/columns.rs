//! Which columns hold actions, and which label the rows or sum up the others.

use std::collections::HashSet;

use sidelong_text::{Row, is_word, number, quote};

use super::{TableError, TableFault, TableOptions};

/// What people call a column that counts rounds or runs, from the likeliest to be the round.
pub(super) const COUNTERS: &str = "round t step iteration iter trial timestamp time date period episode epoch second \
                                   minute hour day week month year run repeat seed id idx index row #";
/// What they call a row or column that sums up the others.
pub(super) const SUMMARIES: &str = "total totals sum mean average";
const OTHER_SUMMARIES: &str = "all avg overall gesamt summe mittelwert moyenne";
const REMARKS: &str = "note notes remark remarks comment comments";
/// Words that make a date, a time or a place in a row of the number before them.
const DATE_WORDS: &str = "jan feb mar apr may jun jul aug sep oct nov dec st nd rd th am pm";

/// So many evenly rising numbers are no accident.
const TELLING_RUN: usize = 8;

pub(super) fn is_among(words: &str, word: &str) -> bool {
    word.len() < 12 && words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

fn is_unnamed(heading: &str) -> bool {
    heading.is_empty() || heading.starts_with("Unnamed: ")
}

/// Whether a heading is that of row labels. pandas and R leave it empty.
pub(super) fn is_counter(heading: &str) -> bool {
    is_unnamed(heading) || is_among(COUNTERS, heading)
}

pub(super) fn has_digit(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether text is one number with a unit or with thousands marked, as `12 ms`, `$3` and `1,200.5` are.
fn is_amount(cell: &str) -> bool {
    let (before, rest) = cell.split_at(cell.find(|it: char| it.is_ascii_digit()).unwrap_or(cell.len()));
    let unit = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it.is_whitespace() || ".,'".contains(it));
    let is_code =
        before.len() == 4 && before.ends_with(' ') && !before.contains(char::is_lowercase) && rest.contains('.');
    let is_date = is_among(DATE_WORDS, unit.get(..3).unwrap_or(unit))
        || rest.split('.').skip(1).count() == 2 && rest.split('.').nth(1).is_some_and(|month| month.len() < 3);
    let is_name = before.contains(|it: char| it.is_alphabetic() || it == '#') && !before.contains('$') && !is_code;
    !rest.is_empty() && !is_name && !has_digit(unit) && !is_date
}

/// One column of the first rounds.
pub(super) struct Column<'a> {
    pub(super) heading: Option<&'a str>,
    pub(super) rows: &'a [&'a Row],
    pub(super) place: usize,
    pub(super) numbers: Vec<f64>,
    pub(super) is_label: bool,
}

impl<'a> Column<'a> {
    pub(super) fn new(rows: &'a [&'a Row], place: usize, heading: Option<&'a str>) -> Self {
        let numbers = rows.iter().filter_map(|row| number(row.cell(place))).collect();
        Self { heading, rows, place, numbers, is_label: false }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.rows.iter().map(|row| row.cell(self.place))
    }

    pub(super) fn is_whole(&self) -> bool {
        self.numbers.iter().all(|number| number.fract() == 0.0)
    }

    pub(super) fn is_counter(&self) -> bool {
        self.heading.is_some_and(is_counter)
    }

    pub(super) fn is_unnamed(&self) -> bool {
        self.heading.is_some_and(is_unnamed)
    }

    pub(super) fn refusal(&self, fault: TableFault) -> TableError {
        fault.in_cell(self.rows[0], self.place, None)
    }

    fn steps(&self) -> impl Iterator<Item = f64> {
        self.numbers.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// Whether a column with no numbers holds dates, names or remarks, and not losses that are missing or have a unit.
    fn is_text(&self) -> bool {
        let words = self.cells().filter(|cell| is_word(cell));
        self.is_unnamed()
            || self.heading.is_some_and(|heading| is_among(REMARKS, heading))
            || words.clone().count() > words.filter(|cell| !self.is_counter() && is_amount(cell)).count() * 2
    }

    /// Whether the numbers are in order and so far out of range that they must be dates or times.
    fn is_clock(&self, options: &TableOptions) -> bool {
        let is_far = |number: &f64| number.abs() > 100.0 * options.high.max(-options.low);
        let is_ordered = self.steps().all(|step| step > 0.0) || self.steps().all(|step| step < 0.0);
        is_ordered && self.numbers.len() > 2 && self.numbers.iter().all(is_far)
    }

    /// Whether a column with no action to its left labels the rows.
    pub(super) fn leads_as_label(&self, options: &TableOptions) -> Result<bool, TableError> {
        let (numbers, whole) = (&self.numbers, self.is_whole());
        if numbers.is_empty() {
            return Ok(self.is_text() || self.heading.is_none() && self.cells().all(str::is_empty));
        }
        let ordered = self.steps().all(|step| step > 0.0) || numbers.len() > 2 && self.steps().all(|step| step < 0.0);
        let has_strays = !numbers.iter().all(|&number| options.admits(number));
        let long = numbers.len() >= TELLING_RUN;
        if !self.is_counter() {
            let step = self.steps().next().unwrap_or_default();
            let even = whole && ordered && numbers.len() > 2 && self.steps().all(|other| other == step);
            if even && long && !has_strays {
                return Err(self.refusal(TableFault::AmbiguousColumn));
            }
            // An action in the wrong range may rise too, but seldom so far.
            let goes_far = numbers.iter().any(|number| number.abs() >= 10.0 * options.high.max(-options.low));
            let counts = step.abs() == 1.0 || numbers[0] == 0.0 || goes_far && (numbers[0] == step || long);
            let is_always_out = ordered && long && goes_far && !numbers.iter().any(|&number| options.admits(number));
            return Ok(even && has_strays && counts || is_always_out || self.is_clock(options));
        }
        if ordered && (whole || long) || has_strays && (whole || self.is_unnamed()) {
            return Ok(true);
        }
        // What is left lies within the range, and may still be an index or a part of the date.
        if !self.cells().all(sidelong_text::is_digits) {
            return Ok(false);
        }
        if numbers.iter().all(|&number| number <= 1.0) {
            return Ok(self.steps().all(|step| step == 0.0) && self.place > 0 && !self.is_unnamed());
        }
        // A clock stands still, moves on by one, or starts again.
        let ticks = self.steps().zip(&numbers[1..]).all(|(step, &next)| next <= 1.0 || step == 0.0 || step == 1.0);
        let heading = self.heading.unwrap_or_default().into();
        if ticks || self.is_unnamed() { Ok(true) } else { Err(self.refusal(TableFault::AmbiguousName(heading))) }
    }

    /// The same for a column to the right of an action, which takes more evidence.
    fn follows_as_label(&self, options: &TableOptions) -> bool {
        let has_strays = !self.numbers.iter().all(|&number| options.admits(number));
        let counts = self.numbers.len() > 2 && self.steps().all(|step| step == 1.0);
        match self.numbers.is_empty() {
            true => self.rows.len() > 1 && self.is_text(),
            false => self.is_clock(options) || self.is_counter() && (counts || has_strays && self.numbers.is_sorted()),
        }
    }
}

/// Marks the columns that label the rows. At least one is left for an action.
pub(super) fn find_labels(columns: &mut [Column], options: &TableOptions) -> Result<(), TableError> {
    let (mut leads, width) = (true, columns.len());
    for column in columns {
        column.is_label = match leads {
            true => column.place + 1 < width && column.leads_as_label(options)?,
            false => column.follows_as_label(options),
        };
        leads &= column.is_label;
    }
    Ok(())
}

/// Looks for an action that is the others' sum or mean. It is refused if it is named or placed as a margin is, and
/// otherwise brings a note.
pub(super) fn check_margins(columns: &[Column]) -> Result<Option<String>, TableError> {
    let actions: Vec<&Column> = columns.iter().filter(|column| !column.is_label).collect();
    let (count, rows) = (actions.len() as f64, columns[0].rows.len());
    if actions.len() < 3 || actions.iter().any(|action| action.numbers.len() < rows) {
        return Ok(None);
    }
    let round = |row: usize| actions.iter().map(move |action| action.numbers[row]);
    let totals: Vec<f64> = (0..rows).map(|row| round(row).sum()).collect();
    let spread = |row| round(row).fold(f64::MIN, f64::max) - round(row).fold(f64::MAX, f64::min);
    let spreads: Vec<f64> = (0..rows).map(spread).collect();
    let mut note = None;
    for (place, action) in actions.iter().enumerate().rev() {
        let mut words = action.heading.unwrap_or_default().split(|letter: char| !letter.is_alphabetic());
        let is_named = words.any(|word| is_among(SUMMARIES, word) || is_among(OTHER_SUMMARIES, word));
        // A margin may have been rounded to the last place that it shows.
        let is_unit = |unit: &f64| action.numbers.iter().all(|it| (it / unit - (it / unit).round()).abs() < 1e-4);
        let unit = [1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5].into_iter().find(is_unit).unwrap_or(1e-6);
        for (what, parts, rounding) in [("sum", 2.0, unit * count / 4.0), ("mean", count, unit)] {
            let holds = |slack: f64, evidence: usize| {
                let telling = (0..rows).filter(|&row| spreads[row] > 4.0 * slack);
                (0..rows).all(|row| (action.numbers[row] - totals[row] / parts).abs() <= slack)
                    && telling.map(|row| action.numbers[row].to_bits()).collect::<HashSet<_>>().len() >= evidence
            };
            if is_named && holds(rounding, usize::from(unit == 1.0)) || holds(1e-9, 3) || holds(rounding, TELLING_RUN) {
                if is_named || place + 1 == actions.len() {
                    return Err(action.refusal(TableFault::SummaryColumn(what)));
                }
                let name = action.heading.map_or(format!("column {}", action.place + 1), quote);
                note =
                    Some(format!("{name} was read as an action, though it is the {what} of the others (see --labels)"));
            }
        }
    }
    Ok(note)
}
