//! Tables in long form, with a row for each round and action, and logs of plays, which look like them.

use std::collections::{HashMap, HashSet};

use sidelong_text::look_alikes;

use super::cell::{Cell, Cells};
use super::columns::{COUNTERS, Column, is_among};
use super::error::excerpt;
use super::room::make_room;
use super::{Order, TableError, TableFault, TableOptions, time};

const ACTIONS: &str = "action arm choice chosen option variable name item expert model server site machine";
const LOSSES: &str = "loss reward losses rewards";
const VALUES: &str = "value cost payoff outcome click clicked latency r y";

/// Whether each value in one column comes once with each in the other, as far as the first rows go.
fn is_grid(round: &Column, action: &Column) -> bool {
    let (rows, rounds, actions) = (round.cells.len(), round.distinct(), action.distinct());
    let pairs = round.cells.iter().zip(&action.cells).map(|(one, other)| (one.key(), other.key()));
    let pairs = pairs.collect::<HashSet<_>>().len();
    let are_keys =
        (round.is_label || round.numbers.iter().any(|&it| it > 1.0)) && round.is_whole() && action.is_whole();
    are_keys && pairs == rows && rounds.min(actions) > 1 && rows >= 4 && rounds * actions < rows + actions
}

/// The columns of the round, the action and the loss, unless the table has a row for each round.
pub(super) fn find<'a>(columns: impl Iterator<Item = &'a Column<'a>>) -> Result<Option<[usize; 3]>, TableError> {
    let is_headed = |column: &Column, words| {
        let heading = column.heading.unwrap_or_default().to_lowercase();
        is_among(words, heading.trim_end_matches("_id").trim_end_matches("_name"))
    };
    // Long form has few columns. An index that pandas or R wrote means nothing, unless it is of dates.
    let columns: Vec<&Column> = columns.filter(|column| !column.is_unnamed() || column.has_year().is_some()).collect();
    if columns.iter().filter(|column| !column.is_label).count() > 12 {
        return Ok(None);
    }
    let headed = |words: &'static str| {
        words.split(' ').find_map(|word| columns.iter().copied().find(|column| is_headed(column, word)))
    };
    let is_date =
        |cell: &Cell| matches!(cell, Cell::Time(_)) || cell.text().bytes().filter(u8::is_ascii_digit).count() > 3;
    let is_names = |column: &&Column| {
        let are_dates = column.cells.iter().all(is_date);
        let is_text = column.is_label && column.numbers.is_empty() && !column.is_counter();
        is_text && (is_headed(column, ACTIONS) || !are_dates && column.distinct() < column.cells.len())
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
                || action.cells.iter().all(|it| columns.iter().any(|other| other.heading == Some(&it.to_string()))) =>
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

/// The distinct cells of a column, numbered as they appear.
#[derive(Default)]
struct Keys {
    cells: Cells,
    by_text: HashMap<String, u32>,
    by_value: HashMap<u64, u32>,
}

impl Keys {
    fn number(&mut self, cell: Cell<'_>) -> Result<u32, TableFault> {
        let next = self.cells.len() as u32;
        self.by_text.try_reserve(1).and(self.by_value.try_reserve(1)).map_err(|_| TableFault::TooLarge)?;
        let number = match cell.key() {
            ("", None) => return Err(TableFault::MissingCell),
            (text, None) => {
                self.by_text.get(text).copied().unwrap_or_else(|| *self.by_text.entry(text.into()).or_insert(next))
            }
            (_, Some(value)) => *self.by_value.entry(value).or_insert(next),
        };
        if number == next {
            self.cells.push(cell);
        }
        Ok(number)
    }
}

/// The rounds and actions met so far, and each row's round and action, context, line and loss.
#[derive(Default)]
pub(super) struct Entries {
    keys: [Keys; 2],
    entries: Vec<([u32; 2], u32, usize, f64)>,
}

/// Long form, with a row for each round.
pub(super) struct Pivoted {
    pub(super) losses: Vec<f64>,
    pub(super) actions: Vec<String>,
    pub(super) rounds: Cells,
    pub(super) contexts: Vec<u32>,
    pub(super) is_sorted: bool,
}

impl Entries {
    /// `keys` are the cells of the round and the action, each with its column.
    pub(super) fn push(
        &mut self,
        keys: [(Cell, usize); 2],
        context: u32,
        line: usize,
        loss: f64,
    ) -> Result<(), TableError> {
        let mut place = [0; 2];
        for ((place, keys), (cell, column)) in place.iter_mut().zip(&mut self.keys).zip(keys) {
            *place = keys.number(cell).map_err(|fault| fault.in_cell(line, column, None))?;
        }
        make_room(&mut self.entries, 1).map_err(|fault| fault.on_line(line))?;
        self.entries.push((place, context, line, loss));
        Ok(())
    }

    pub(super) fn pivot(mut self, options: &TableOptions) -> Result<Pivoted, TableError> {
        let [rounds, actions] = self.keys.map(|keys| keys.cells);
        let by_time =
            if options.order.is_none_or(|it| it == Order::Time) { time::places(&rounds, options)? } else { None };
        let is_sorted = by_time.is_some();
        let (rounds, round_places) = arranged(&rounds, by_time);
        if rounds.len() == self.entries.len() && actions.len() > 1 {
            return Err(TableFault::Log.into());
        }
        // Actions are in rising order if they are numbers, and otherwise as they came.
        let numbers = actions.iter().map(Cell::number).collect::<Option<Vec<f64>>>();
        let (actions, action_places) = arranged(
            &actions,
            numbers.map(|numbers| {
                let mut order = Vec::from_iter(0..numbers.len());
                order.sort_by(|&one, &other| numbers[one].total_cmp(&numbers[other]));
                let mut places = vec![0; order.len()];
                order.into_iter().zip(0..).for_each(|(action, place)| places[action] = place);
                places
            }),
        );
        let actions: Vec<String> = actions.iter().map(|action| action.to_string()).collect();
        for ([round, action], ..) in &mut self.entries {
            (*round, *action) = (round_places[*round as usize], action_places[*action as usize]);
        }
        self.entries.sort_unstable_by_key(|&(place, _, line, _)| (place, line));
        let mut wanted =
            (0..rounds.len() as u32).flat_map(|round| (0..actions.len() as u32).map(move |it| [round, it]));
        let names = |[round, action]: [u32; 2]| {
            (excerpt(&rounds.get(round as usize).to_string()), excerpt(&actions[action as usize]))
        };
        let missing = |(round, action)| {
            look_alikes(actions.iter().map(String::as_str))
                .map_or(TableFault::MissingEntry { round, action }, TableFault::LookAlikes)
        };
        for &(place, _, line, _) in &self.entries {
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
        let by_round = self.entries.chunks(actions.len());
        if let Some(entry) = by_round.clone().find_map(|round| round.iter().find(|entry| entry.1 != round[0].1)) {
            return Err(TableFault::TwoContexts.on_line(entry.2));
        }
        let mut losses = Vec::new();
        make_room(&mut losses, self.entries.len())?;
        losses.extend(self.entries.iter().map(|entry| entry.3));
        Ok(Pivoted { losses, contexts: by_round.map(|round| round[0].1).collect(), actions, rounds, is_sorted })
    }
}

/// The keys moved to these places, or left where they are, and each one's place. Of those that share one, the first stays.
fn arranged(keys: &Cells, places: Option<Vec<u32>>) -> (Cells, Vec<u32>) {
    let places = places.unwrap_or_else(|| (0..keys.len() as u32).collect());
    let mut order = Vec::from_iter(0..keys.len());
    order.sort_by_key(|&key| places[key]);
    order.dedup_by_key(|key| places[*key]);
    (order.into_iter().map(|key| keys.get(key)).collect(), places)
}
