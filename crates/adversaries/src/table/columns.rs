//! Which columns hold actions, and which label the rows or sum up the others.

use std::collections::HashSet;

use sidelong_text::{Fault, ReadError, is_word, quote};

use super::cell::Cell;
use super::time;
use super::units::Units;

/// What people call a column that counts rounds or runs, from the likeliest to be the round.
pub(super) const COUNTERS: &str = "round t step iteration iter trial timestamp time date period episode epoch second \
                                   minute hour day week month year run repeat seed id idx index row #";
/// Those of them that follow time, and the parts of a date from the longest, each with its largest value.
const CLOCKS: &str = "round t step iteration iter trial timestamp time date datetime ts period episode epoch";
const CALENDAR: [(&str, f64); 7] = [
    ("year yr", 2200.0),
    ("quarter qtr season", 4.0),
    ("month mnth", 12.0),
    ("week isoweek weekofyear", 53.0),
    ("day weekday wday dow dayofweek doy dayofyear dayofmonth", 366.0),
    ("hour hr hourofday", 24.0),
    ("minute", 60.0),
];
/// Words in the heading of a column that is true or false.
const FLAGS: &str = "is has flag weekend holiday weekday workday workingday";
/// What they call a row or column that sums up the others.
pub(super) const SUMMARIES: &str = "total totals sum mean average";
const OTHER_SUMMARIES: &str = "all avg overall gesamt summe mittelwert moyenne";
const REMARKS: &str = "note notes remark remarks comment comments";
/// Words that make a date, a time or a place in a row of the number before them.
const DATE_WORDS: &str = "jan feb mar apr may jun jul aug sep oct nov dec st nd rd th am pm";

/// So many evenly rising numbers are no accident.
const TELLING_RUN: usize = 8;

const LABELS: &str = "--labels with the columns that are no actions, or --labels none";

/// The refusal of a table that has no row of numbers.
pub(super) fn no_losses() -> ReadError {
    Fault::Empty.because(
        "no row of numbers was found; a loss table has a row for each round and a column for each action (see \
         --separator and --decimal)",
    )
}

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
    Cell::Text(cell).has_digit()
}

/// Whether text is one number with a unit or with thousands marked, as `12 ms`, `$3` and `1,200.5` are.
pub(super) fn is_amount(cell: &str) -> bool {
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
    /// The first round's line.
    pub(super) line: usize,
    pub(super) place: usize,
    pub(super) cells: Vec<Cell<'a>>,
    pub(super) numbers: Vec<f64>,
    pub(super) is_label: bool,
}

impl<'a> Column<'a> {
    pub(super) fn new(cells: Vec<Cell<'a>>, line: usize, place: usize, heading: Option<&'a str>) -> Self {
        let numbers = cells.iter().filter_map(|cell| cell.number()).collect();
        Self { heading, line, place, cells, numbers, is_label: false }
    }

    pub(super) fn distinct(&self) -> usize {
        self.cells.iter().map(|cell| cell.key()).collect::<HashSet<_>>().len()
    }

    /// The words of its heading, as in `hour_of_day` and `isWeekend`.
    fn words(&self) -> impl Iterator<Item = &'a str> {
        let heading = self.heading.unwrap_or_default();
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        let runs = heading.as_bytes().chunk_by(move |one, next| {
            is_letter(one) && is_letter(next) && !(one.is_ascii_lowercase() && next.is_ascii_uppercase())
        });
        runs.filter(move |run| is_letter(&run[0])).filter_map(|run| str::from_utf8(run).ok())
    }

    /// Which of [`CALENDAR`] it is called, as `pickup_hour` and `hour_of_day` are, and `day_shift` and `24 hour` are not.
    fn calendar(&self) -> Option<usize> {
        let part = |word| CALENDAR.iter().position(|part| is_among(part.0, word));
        part(self.words().filter(|word| !is_among("num number no id index utc local", word)).last()?)?;
        self.words().filter_map(part).max().filter(|_| !has_digit(self.heading.unwrap_or_default()))
    }

    /// Whether it holds dates or times, and if so whether they have a year.
    pub(super) fn has_year(&self) -> Option<bool> {
        time::has_year(self.cells[0])
    }

    /// If a column of labels tells the time, how much it counts for: a date is 0, a count of rounds 1, and the parts of
    /// a date follow.
    pub(super) fn rank_in_time(&self, units: Units) -> Option<usize> {
        let is_clock = self.words().any(|word| is_among(CLOCKS, word)) || !self.is_counter() && self.is_clock(units);
        match (self.has_year(), self.calendar()) {
            (Some(true), _) => Some(0),
            (Some(false), part) => Some(2 + part.unwrap_or(if self.cells[0].text().contains(':') { 5 } else { 2 })),
            (None, _) if self.numbers.len() < self.cells.len() => None,
            (None, part) => part.map(|part| 2 + part).or(is_clock.then_some(1)),
        }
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

    /// Whether it was found to be labels because it has no numbers, and not for its heading.
    pub(super) fn is_names(&self) -> bool {
        self.is_label && self.numbers.is_empty() && !self.is_counter()
    }

    /// Refuses it for what it `may` be, until this `option` says.
    pub(super) fn doubt(&self, may: &str, option: &str) -> ReadError {
        Fault::Ambiguous.at(self.line, format!("this column {may}; pass {option}")).in_column(self.place, self.heading)
    }

    fn steps(&self) -> impl Iterator<Item = f64> {
        self.numbers.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// Whether a column with no numbers holds dates, names or remarks, and not losses that are missing or have a unit.
    fn is_text(&self) -> bool {
        let words = self.cells.iter().map(|cell| cell.text()).filter(|cell| is_word(cell));
        self.is_unnamed()
            || self.cells.iter().any(|cell| matches!(cell, Cell::Time(_)))
            || self.heading.is_some_and(|heading| is_among(REMARKS, heading))
            || words.clone().count() > words.filter(|cell| !self.is_counter() && is_amount(cell)).count() * 2
    }

    /// Whether the numbers are in order and so far out of range that they must be dates or times.
    fn is_clock(&self, units: Units) -> bool {
        let is_far = |number: &f64| number.abs() > 100.0 * units.reach();
        let is_ordered = self.steps().all(|step| step > 0.0) || self.steps().all(|step| step < 0.0);
        is_ordered && self.numbers.len() > 2 && self.numbers.iter().all(is_far)
    }

    /// Whether a column with no action to its left labels the rows.
    pub(super) fn leads_as_label(&self, units: Units) -> Result<bool, ReadError> {
        let (numbers, whole) = (&self.numbers, self.is_whole());
        if numbers.is_empty() {
            return Ok(self.is_text() || self.heading.is_none() && self.cells.iter().all(|cell| cell.is_empty()));
        }
        let ordered = self.steps().all(|step| step > 0.0) || numbers.len() > 2 && self.steps().all(|step| step < 0.0);
        let has_strays = !numbers.iter().all(|&number| units.admits(number));
        let long = numbers.len() >= TELLING_RUN;
        if !self.is_counter() {
            let step = self.steps().next().unwrap_or_default();
            let even = whole && ordered && numbers.len() > 2 && self.steps().all(|other| other == step);
            if even && long && !has_strays {
                return Err(self.doubt("may be row numbers or an action's losses", LABELS));
            }
            // An action in the wrong range may rise too, but seldom so far.
            let goes_far = numbers.iter().any(|number| number.abs() >= 10.0 * units.reach());
            let counts = step.abs() == 1.0 || numbers[0] == 0.0 || goes_far && (numbers[0] == step || long);
            let is_always_out = ordered && long && goes_far && !numbers.iter().any(|&number| units.admits(number));
            return Ok(even && has_strays && counts || is_always_out || self.is_clock(units));
        }
        if ordered && (whole || long) || has_strays && (whole || self.is_unnamed()) {
            return Ok(true);
        }
        // What is left lies within the range, and may still be an index or a part of the date.
        if !self.cells.iter().all(|cell| cell.is_count()) {
            return Ok(false);
        }
        if numbers.iter().all(|&number| number <= 1.0) {
            return Ok(self.steps().all(|step| step == 0.0) && self.place > 0 && !self.is_unnamed());
        }
        // A clock stands still, moves on by one, or starts again.
        let ticks = self.steps().zip(&numbers[1..]).all(|(step, &next)| next <= 1.0 || step == 0.0 || step == 1.0);
        let may = "may label the rows or hold an action's losses";
        if ticks || self.is_unnamed() { Ok(true) } else { Err(self.doubt(may, LABELS)) }
    }

    /// The same for a column to the right of an action, which takes more evidence.
    fn follows_as_label(&self, units: Units) -> Result<bool, ReadError> {
        let Some(&first) = self.numbers.first() else { return Ok(self.cells.len() > 1 && self.is_text()) };
        let has_strays = !self.numbers.iter().all(|&number| units.admits(number));
        let counts = self.numbers.len() > 2 && self.steps().all(|step| step == 1.0);
        let numbers_rows = counts && (first == 0.0 || first == 1.0);
        if numbers_rows && !has_strays && !self.is_counter() && self.numbers.len() >= TELLING_RUN {
            return Err(self.doubt("may be row numbers or an action's losses", LABELS));
        }
        let is_counter = self.is_counter() && (counts || has_strays && self.numbers.is_sorted());
        Ok(self.is_clock(units) || is_counter || numbers_rows && has_strays)
    }

    fn is_binary(&self) -> bool {
        self.numbers.iter().all(|&number| number == 0.0 || number == 1.0)
    }

    /// Whether it is named and sized as a part of the date is, or ticks round a day, a week or a year.
    fn is_calendar(&self) -> bool {
        if self.numbers.is_empty() || !self.is_whole() {
            return false;
        }
        let (least, most) = self.numbers.iter().fold((f64::MAX, 0.0), |(least, most), &x| (x.min(least), x.max(most)));
        let is_named = self.calendar().is_some_and(|part| most <= CALENDAR[part].1 && (part > 0 || least >= 1900.0));
        let ticks = self.steps().all(|step| step == 0.0 || step == 1.0 || step == least - most);
        let goes_round = least <= 1.0 && [7.0, 12.0, 24.0].contains(&(most - least + 1.0)) && !self.numbers.is_sorted();
        least >= 0.0 && (is_named || ticks && goes_round)
    }
}

/// Marks the columns that label the rows, beside those that are marked already. At least one is left for an action.
pub(super) fn find_labels(columns: &mut [Column], units: Units) -> Result<(), ReadError> {
    let (mut leads, last) = (true, columns.iter().rposition(|column| !column.is_label));
    for column in columns.iter_mut().filter(|column| !column.is_label) {
        column.is_label = match leads {
            true => Some(column.place) != last && column.leads_as_label(units)?,
            false => column.follows_as_label(units)?,
        };
        leads &= column.is_label;
    }
    Ok(())
}

/// Refuses a part of the date or a flag among measurements. It would often be the best action.
pub(super) fn check_conditions(columns: &[Column]) -> Result<(), ReadError> {
    let actions = || columns.iter().filter(|column| !column.is_label);
    let measured: Vec<&Column> = actions().filter(|column| !column.is_binary() && !column.is_calendar()).collect();
    let are_large =
        measured.iter().all(|column| column.numbers.iter().sum::<f64>().abs() > 5.0 * column.cells.len() as f64);
    let has_others = actions().any(|column| !column.is_calendar());
    for column in actions().filter(|column| !column.numbers.is_empty()) {
        let is_spelt = |cell: &Cell| matches!(cell, Cell::Flag(_)) || is_among("true false", cell.text());
        let is_flag = || {
            column.cells.iter().all(is_spelt)
                || column.words().any(|word| is_among(FLAGS, word))
                || are_large && column.distinct() > 1 && column.cells.len() >= TELLING_RUN
        };
        let refuse = |what: &str| {
            let option = format!("--context with it if it is known before each round, or else {LABELS}");
            Err(column.doubt(&format!("seems to be {what}, and no action"), &option))
        };
        // Noughts and ones are losses, unless measurements stand beside them.
        let stands_out = !column.is_binary() || !measured.is_empty();
        if stands_out && has_others && column.is_calendar() && (!column.is_binary() || column.numbers.is_sorted()) {
            return refuse("a part of the date");
        } else if stands_out && column.is_binary() && is_flag() {
            return refuse("a flag");
        }
    }
    Ok(())
}

/// Looks for an action that is the others' sum or mean. It is refused if it is named or placed as a margin is, and
/// otherwise brings a note.
pub(super) fn check_margins(columns: &[Column]) -> Result<Option<String>, ReadError> {
    let actions: Vec<&Column> = columns.iter().filter(|column| !column.is_label).collect();
    let (count, rows) = (actions.len() as f64, columns[0].cells.len());
    if actions.len() < 3 || actions.iter().any(|action| action.numbers.len() < rows) {
        return Ok(None);
    }
    let round = |row: usize| actions.iter().map(move |action| action.numbers[row]);
    let totals: Vec<f64> = (0..rows).map(|row| round(row).sum()).collect();
    let spread = |row| round(row).fold(f64::MIN, f64::max) - round(row).fold(f64::MAX, f64::min);
    let spreads: Vec<f64> = (0..rows).map(spread).collect();
    let mut note = None;
    for (place, action) in actions.iter().enumerate().rev() {
        let is_named = action.words().any(|word| is_among(SUMMARIES, word) || is_among(OTHER_SUMMARIES, word));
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
                    return Err(action.doubt(&format!("is the {what} of the others"), LABELS));
                }
                let name = action.heading.map_or(format!("column {}", action.place + 1), quote);
                note =
                    Some(format!("{name} was read as an action, though it is the {what} of the others (see --labels)"));
            }
        }
    }
    Ok(note)
}
