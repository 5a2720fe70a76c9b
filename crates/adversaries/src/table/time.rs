//! When a row's label says that it happened, and the order of rounds that follows.

use std::cmp::Ordering;

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use sidelong_text::{Fault, ReadError, quote};

use super::cell::{Cell, Cells};
use super::{Dates, Order, TableOptions};

/// Dates that mean one thing, with a space for each mark of punctuation. The last is a time of day alone.
const DATES: &str = "%Y %m %d|%Y %b %d|%d %B %Y|%d %b %Y|%B %d %Y|%b %d %Y|%d %b %Y:%T|%b %d %T %Y|%d %b %y|%b %d %y|\
                     %Y %m|%m %Y|%B %Y|%b %Y|%d %B|%d %b|%B %d|%b %d|%B|%b|";
const TIMES: &str = "%T%.f|%R|%I:%M:%S%.f %p|%I:%M %p|%I %p|%H%M%S|%H";

/// A place in time. Only those on one clock can be compared.
#[derive(PartialEq, PartialOrd)]
struct Moment {
    clock: Clock,
    /// A number's value, and then nanoseconds, or a whole number that is too long for a float.
    at: (f64, i128),
}

#[derive(PartialEq, PartialOrd)]
enum Clock {
    Count,
    /// One that starts again, as a time with no date does, or a date with no year.
    Cycle,
    /// Local time, with the word that follows it, such as `CET`.
    Local(String),
    Universal,
}

fn moment(cell: Cell<'_>, dates: Dates) -> Option<Moment> {
    match (cell, cell.number()) {
        (Cell::Time(time), _) => Some(Moment { clock: Clock::Universal, at: (0.0, i128::from(time) * 1_000) }),
        (_, Some(number)) => {
            Some(Moment { clock: Clock::Count, at: (number, cell.text().parse().unwrap_or(number as i128)) })
        }
        _ => parsed(cell.text(), dates).or_else(|| period(cell.text())),
    }
}

/// A quarter, week or the like, such as `2025-Q1` or `2025W07`.
fn period(text: &str) -> Option<Moment> {
    let (year, part) = text.split_once(['Q', 'W', 'H', 'M'])?;
    let year = year.trim_end_matches(['-', ' ']).parse().ok().filter(|&year| year >= 1e3)?;
    Some(Moment { clock: Clock::Count, at: (year, part.replace('-', "").parse().ok()?) })
}

fn parsed(text: &str, dates: Dates) -> Option<Moment> {
    let mut weekdays = ["%A", "%a"].iter().filter(|_| text.starts_with(char::is_alphabetic));
    let weekday = weekdays.find_map(|format| BrokenDownTime::parse_prefix(format, text).ok());
    let text = text[weekday.map_or(0, |found| found.1)..].trim_start_matches([',', ' ']);
    let spaced = text.replace(['-', '/', '.', ','], " ");
    let numeric = match dates {
        Dates::DayFirst => "%d %m %Y|%d %m %y",
        Dates::MonthFirst => "%m %d %Y|%m %d %y",
        Dates::YearFirst => "%y %m %d",
    };
    let mut formats = is_ambiguous(text).then_some(numeric).into_iter().chain([DATES]).flat_map(|it| it.split('|'));
    formats.find_map(|format| {
        let (date, length) =
            if format.is_empty() { Default::default() } else { BrokenDownTime::parse_prefix(format, &spaced).ok()? };
        let rest = &text[length..];
        let is_whole = length == 0 && rest.contains([':', 'M', 'm'])
            || length > 0 && (rest.is_empty() || rest.starts_with([' ', 'T', ',', '_']));
        let year = date.year().unwrap_or(2000);
        let day = Date::new(year, date.month().unwrap_or(1), date.day().unwrap_or(1))
            .ok()
            .filter(|_| is_whole && year >= 1000)?;
        let (time, clock, offset) = match rest.trim_start_matches([' ', 'T', ',', '_']) {
            "" => (date.to_time().ok()?, Clock::Local(String::new()), Offset::UTC),
            rest => time_of_day(&rest.replace(',', "."))?,
        };
        let at = (0.0, offset.to_timestamp(day.to_datetime(time)).ok()?.as_nanosecond());
        Some(Moment { clock: if date.year().is_some() { clock } else { Clock::Cycle }, at })
    })
}

fn time_of_day(text: &str) -> Option<(Time, Clock, Offset)> {
    TIMES.split('|').find_map(|format| {
        let (time, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        let zone = text[length..].split(['[', '(']).next()?.trim();
        let (clock, offset) = match zone.trim_start_matches("UTC").trim_start_matches("GMT").trim_start_matches('Z') {
            "" if !zone.is_empty() => (Clock::Universal, Offset::UTC),
            "AM" | "PM" | "am" | "pm" => return None,
            word if word.chars().all(char::is_alphabetic) => (Clock::Local(word.into()), Offset::UTC),
            offset => {
                let offset = offset.split(' ').next().filter(|offset| offset.starts_with(['+', '-']))?;
                let read = |format| BrokenDownTime::parse(format, offset).ok()?.offset();
                (Clock::Universal, ["%:::z", "%z"].into_iter().find_map(read)?)
            }
        };
        Some((time.to_time().ok()?, clock, offset))
    })
}

/// Whether text starts as `1/2` and `01.02` do, so that either number may be the day.
fn is_ambiguous(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'0'..=b'9', b'0'..=b'9', b'-' | b'/' | b'.', b'0'..=b'9', ..]
            | [b'0'..=b'9', b'-' | b'/' | b'.', b'0'..=b'9', ..]
    )
}

/// Whether a cell is a date or a time, and if so whether it has a year.
pub(super) fn has_year(cell: Cell<'_>) -> Option<bool> {
    let readings = [Dates::DayFirst, Dates::MonthFirst].into_iter().filter(|_| cell.number().is_none());
    readings.filter_map(|dates| moment(cell, dates)).map(|moment| moment.clock != Clock::Cycle).next()
}

fn unordered(cause: &str) -> ReadError {
    Fault::Ambiguous.because(format!("{cause}, or pass --order written"))
}

/// What `judge` finds, if it finds the same for each way to read the dates that fits them all.
fn agreed<T: PartialEq>(cells: &Cells, options: &TableOptions, judge: impl Fn(Dates) -> T) -> Result<T, ReadError> {
    let doubtful = || cells.iter().filter(|cell| is_ambiguous(cell.text()));
    let Some(example) = doubtful().next().filter(|_| options.dates.is_none()) else {
        return Ok(judge(options.dates.unwrap_or(Dates::DayFirst)));
    };
    // A year of two digits is seldom put first, but for the form of ISO 8601.
    let readings = [Dates::DayFirst, Dates::MonthFirst, Dates::YearFirst];
    let readings = readings[..2 + usize::from(example.text()[..3].contains('-'))].iter().copied();
    let fits = |&dates: &Dates| doubtful().all(|cell| moment(cell, dates).is_some());
    let mut findings: Vec<(Dates, T)> = readings.map(|dates| (dates, judge(dates))).collect();
    let differ = |findings: &[(Dates, T)]| findings.iter().any(|finding| finding.1 != findings[0].1);
    if differ(&findings) {
        findings.retain(|finding| fits(&finding.0));
    }
    match findings.is_empty() || differ(&findings) {
        true => Err(unordered(&format!(
            "the order of the rounds depends on how dates such as {} are read; pass --dates dmy, mdy or ymd",
            quote(example.text())
        ))),
        false => Ok(findings.swap_remove(0).1),
    }
}

/// The order of two labels, where their spelling shows it and spares parsing them. They must differ only in digits that
/// run from the greatest unit to the least: those of a count, of a date that starts with its year, or of the time of day.
fn by_spelling(one: &str, other: &str) -> Option<Ordering> {
    let (one, other) = (one.as_bytes(), other.as_bytes());
    let run = |from: usize, marks: &[u8]| {
        from + one[from..].iter().take_while(|&byte| byte.is_ascii_digit() || marks.contains(byte)).count()
    };
    let starts_with_greatest = run(0, b"") >= one.len().min(4);
    let digits = match one.iter().position(|&byte| byte == b':').map(|colon| (colon, run(colon, b":."))) {
        // The first colon is in an offset.
        Some((colon, _)) if colon > 2 && matches!(one[colon - 3], b'+' | b'-') => 0..0,
        // 12 AM comes before 1 AM.
        Some((colon, end)) if one[end..].iter().any(|byte| matches!(byte, b'M' | b'm')) => colon..end,
        Some((colon, end)) => (if starts_with_greatest { 0 } else { colon.saturating_sub(2) })..end,
        None => 0..if starts_with_greatest { run(0, b"-/") } else { 0 },
    };
    let is_alike = !one.is_empty()
        && one.len() == other.len()
        && one[..digits.start] == other[..digits.start]
        && one[digits.end..] == other[digits.end..]
        && one.iter().zip(other).fold(true, |all, (a, b)| all & (a == b || a.is_ascii_digit() & b.is_ascii_digit()));
    is_alike.then(|| one.cmp(other))
}

/// How a wide table's times run.
#[derive(PartialEq)]
pub(super) enum Trend {
    Other,
    /// They fall more often than they rise.
    MostlyFalling,
    Falling,
}

impl Trend {
    pub(super) fn note(self) -> Option<&'static str> {
        match self {
            Self::Other => None,
            Self::MostlyFalling => {
                Some("most of the times fall, but not all, so the rows are played as written (see --order)")
            }
            Self::Falling => Some("the times only fall, so the last row is played first (see --order)"),
        }
    }
}

/// Of the columns that tell the time, the first counts for most.
pub(super) fn trend(columns: &[Cells], options: &TableOptions) -> Result<Trend, ReadError> {
    let Some(first) = columns.first() else { return Ok(Trend::Other) };
    agreed(first, options, |dates| {
        let step = |column: &Cells, row| {
            let (next, last) = (column.get(row), column.get(row - 1));
            by_spelling(next.text(), last.text()).or_else(|| moment(next, dates)?.partial_cmp(&moment(last, dates)?))
        };
        let (mut falls, mut rises) = (0, 0);
        for row in 1..first.len() {
            let mut steps = columns.iter().map(|column| step(column, row));
            match steps.find(|&step| step != Some(Ordering::Equal)).unwrap_or(Some(Ordering::Equal)) {
                Some(Ordering::Less) => falls += 1,
                Some(Ordering::Equal) => {}
                _ if rises > falls => break,
                _ => rises += 1,
            }
        }
        // One fall is what a rotation leaves.
        match () {
            () if falls < 2 || rises >= falls => Trend::Other,
            () if rises > 0 => Trend::MostlyFalling,
            () => Trend::Falling,
        }
    })
}

/// The place in time of each of these distinct labels, where two spellings of one time share a place. There are none if
/// the labels are no times, and so keep their order.
pub(super) fn places(labels: &Cells, options: &TableOptions) -> Result<Option<Vec<u32>>, ReadError> {
    const OUT_OF_ORDER: &str = "the rounds are out of order, and";
    agreed(labels, options, |dates| {
        let known = labels.iter().zip(0..).filter_map(|(label, place)| Some((moment(label, dates)?, place)));
        let mut known: Vec<(Moment, usize)> = known.collect();
        if 2 * known.len() <= labels.len() {
            return Ok(None);
        }
        let falls = known.windows(2).filter(|pair| pair[1].0.at < pair[0].0.at).count();
        let stray = known.iter().zip(0..).position(|(it, place)| it.1 != place || it.0.clock != known[0].0.clock);
        let stray = stray.or((known.len() < labels.len()).then_some(known.len()));
        // Times of day may pass midnight once, or only fall. Beyond that, the dates would be needed.
        let is_cycle = known[0].0.clock == Clock::Cycle && options.order != Some(Order::Time);
        match stray {
            _ if is_cycle && falls <= 1 => return Ok(None),
            Some(_) if falls == 0 => return Ok(None),
            Some(stray) => {
                let stray = quote(&labels.get(stray).to_string());
                return Err(unordered(&format!(
                    "{OUT_OF_ORDER} {stray} is no time on the others' clock; spell it as they are"
                )));
            }
            None if is_cycle && falls + 1 < known.len() => {
                return Err(unordered(&format!(
                    "{OUT_OF_ORDER} their times have no full date; pass --order time to sort them"
                )));
            }
            None => known.sort_by(|one, other| one.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)),
        }
        let mut places = vec![0; labels.len()];
        for (same, place) in known.chunk_by(|one, other| one.0 == other.0).zip(0..) {
            same.iter().for_each(|label| places[label.1] = place);
        }
        Ok(Some(places))
    })?
}
