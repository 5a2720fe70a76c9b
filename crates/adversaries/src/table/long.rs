//! Tables in long form, with a row for each round and action, and logs of plays, which look like them.

use std::collections::{HashMap, HashSet};

use sidelong_text::{Row, is_digits, look_alikes, number};

use super::columns::{COUNTERS, Column, is_among};
use super::error::excerpt;
use super::room::make_room;
use super::{TableError, TableFault};

const ACTIONS: &str = "action arm choice chosen option variable name item expert model server site machine";
const LOSSES: &str = "loss reward losses rewards";
const VALUES: &str = "value cost payoff outcome click clicked latency r y";

/// Whether each value in one column comes once with each in the other, as far as the first rows go.
fn is_grid(round: &Column, action: &Column) -> bool {
    let (rows, rounds, actions) = (round.rows.len(), distinct(round), distinct(action));
    let pairs = round.cells().zip(action.cells()).collect::<HashSet<_>>().len();
    let are_keys =
        (round.is_label || round.numbers.iter().any(|&it| it > 1.0)) && round.is_whole() && action.is_whole();
    are_keys && pairs == rows && rounds.min(actions) > 1 && rows >= 4 && rounds * actions < rows + actions
}

fn distinct(column: &Column) -> usize {
    column.cells().collect::<HashSet<_>>().len()
}

/// The columns of the round, the action and the loss, unless the table has a row for each round.
pub(super) fn find(columns: &[Column]) -> Result<Option<[usize; 3]>, TableError> {
    let is_headed = |column: &Column, words| {
        let heading = column.heading.unwrap_or_default().to_lowercase();
        is_among(words, heading.trim_end_matches("_id").trim_end_matches("_name"))
    };
    // Long form has few columns. An index that pandas or R wrote means nothing.
    let columns: Vec<&Column> = columns.iter().filter(|column| !column.is_unnamed()).collect();
    if columns.iter().filter(|column| !column.is_label).count() > 12 {
        return Ok(None);
    }
    let headed = |words: &'static str| {
        words.split(' ').find_map(|word| columns.iter().copied().find(|column| is_headed(column, word)))
    };
    let is_names = |column: &&Column| {
        let are_dates = column.cells().all(|cell| cell.bytes().filter(u8::is_ascii_digit).count() > 3);
        let is_text = column.is_label && column.numbers.is_empty() && !column.is_counter();
        is_text && (is_headed(column, ACTIONS) || !are_dates && distinct(column) < column.rows.len())
    };
    let names: Vec<&Column> = columns.iter().copied().filter(is_names).collect();
    let loss = headed(LOSSES).filter(|column| !column.is_label);
    let value = loss.or(headed(VALUES).filter(|column| !column.is_label));
    let round = headed(COUNTERS).filter(|column| column.is_label || column.is_whole());
    let round = round.or(columns.iter().copied().find(|column| column.is_label && !is_names(column)));
    let others = |taken: [Option<&Column>; 2]| -> Vec<&Column> {
        let is_free = |it: &&Column| !it.is_label && taken.iter().flatten().all(|taken| taken.place != it.place);
        columns.iter().copied().filter(is_free).collect()
    };
    let fits_round = |action: &Column| round.is_some_and(|round| is_grid(round, action));
    let named = headed(ACTIONS).filter(|it| is_names(it) || it.is_whole() && (value.is_some() || fits_round(it)));
    let numbered = <[&Column; 1]>::try_from(others([round, loss])).ok().filter(|[it]| loss.is_some() && it.is_whole());
    let Some(action) = named.or(names.last().copied()).or(numbered.map(|[column]| column)) else {
        let is_doubtful = matches!(columns[..], [one, other, _] if !other.is_counter() && is_grid(one, other));
        return if is_doubtful { Err(columns[1].refusal(TableFault::AmbiguousShape)) } else { Ok(None) };
    };
    let round = round.or(others([Some(action), value]).into_iter().rev().find(|it| is_grid(it, action)));
    let value = match others([round, Some(action)])[..] {
        [] => return Ok(None),
        [only] => only,
        _ => match loss {
            Some(value) => value,
            // A column that says which of the others was played is a remark.
            None if named.is_none()
                || action.cells().all(|it| columns.iter().any(|other| other.heading == Some(it))) =>
            {
                return Ok(None);
            }
            None if value.is_some() || fits_round(action) || is_headed(action, "action arm") => {
                return Err(action.refusal(TableFault::AmbiguousShape));
            }
            None => return Ok(None),
        },
    };
    let beside = <[&Column; 2]>::try_from(names.clone())
        .ok()
        .and_then(|pair| pair.into_iter().find(|it| it.place != action.place));
    match round.or(beside) {
        _ if named.is_none() && names.len() > 1 => Err(action.refusal(TableFault::AmbiguousShape)),
        Some(round) => Ok(Some([round.place, action.place, value.place])),
        None => Err(TableFault::Log.into()),
    }
}

/// The rounds and actions met so far, and each row's round, action, line and loss.
#[derive(Default)]
pub(super) struct Entries {
    keys: [HashMap<String, u32>; 2],
    entries: Vec<([u32; 2], usize, f64)>,
}

impl Entries {
    pub(super) fn push(&mut self, row: &Row, columns: [usize; 2], loss: f64) -> Result<(), TableError> {
        let mut place = [0; 2];
        for ((place, keys), column) in place.iter_mut().zip(&mut self.keys).zip(columns) {
            let (key, next) = (row.cell(column), keys.len() as u32);
            if key.is_empty() || keys.try_reserve(1).is_err() {
                let fault = if key.is_empty() { TableFault::MissingCell } else { TableFault::TooLarge };
                return Err(fault.in_cell(row, column, None));
            }
            *place = keys.get(key).copied().unwrap_or_else(|| *keys.entry(key.into()).or_insert(next));
        }
        make_room(&mut self.entries, 1).map_err(|fault| fault.on_line(row.line))?;
        self.entries.push((place, row.line, loss));
        Ok(())
    }

    /// The losses round by round, the actions' names, and whether the rounds were sorted.
    pub(super) fn pivot(mut self) -> Result<(Vec<f64>, Vec<String>, bool), TableError> {
        let [(rounds, round_places, is_sorted), (actions, action_places, _)] = self.keys.map(in_order);
        if rounds.len() == self.entries.len() && actions.len() > 1 {
            return Err(TableFault::Log.into());
        }
        for ([round, action], ..) in &mut self.entries {
            (*round, *action) = (round_places[*round as usize], action_places[*action as usize]);
        }
        self.entries.sort_unstable_by_key(|&(place, line, _)| (place, line));
        let mut wanted =
            (0..rounds.len() as u32).flat_map(|round| (0..actions.len() as u32).map(move |it| [round, it]));
        let names = |[round, action]: [u32; 2]| (excerpt(&rounds[round as usize]), excerpt(&actions[action as usize]));
        let missing = |(round, action)| {
            look_alikes(actions.iter().map(String::as_str))
                .map_or(TableFault::MissingEntry { round, action }, TableFault::LookAlikes)
        };
        for &(place, line, _) in &self.entries {
            match wanted.next() {
                Some(next) if next == place => {}
                Some(next) if next < place => return Err(missing(names(next)).into()),
                _ => {
                    let (round, action) = names(place);
                    return Err(TableFault::RepeatedEntry { round, action }.on_line(line));
                }
            }
        }
        if let Some(next) = wanted.next() {
            return Err(missing(names(next)).into());
        }
        let mut losses = Vec::new();
        make_room(&mut losses, self.entries.len())?;
        losses.extend(self.entries.iter().map(|entry| entry.2));
        Ok((losses, actions, is_sorted))
    }
}

/// The keys in rising order if all are numbers or start as ISO dates do, and otherwise as they came. With them come the
/// place that each has moved to, and whether they were sorted.
fn in_order(keys: HashMap<String, u32>) -> (Vec<String>, Vec<u32>, bool) {
    let mut keys: Vec<(Option<f64>, String, u32)> = keys.into_iter().map(|(key, at)| (number(&key), key, at)).collect();
    let is_date = |key: &str| key.split_once('-').is_some_and(|(year, _)| year.len() == 4 && is_digits(year));
    let is_sorted = keys.iter().all(|key| key.0.is_some())
        || keys.iter().all(|key| is_date(&key.1) && key.1.len() == keys[0].1.len());
    keys.sort_unstable_by(|one, other| match is_sorted {
        true => one.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal),
        false => one.2.cmp(&other.2),
    });
    let mut places = vec![0; keys.len()];
    keys.iter().zip(0..).for_each(|(key, place)| places[key.2 as usize] = place);
    (keys.into_iter().map(|key| key.1).collect(), places, is_sorted)
}
