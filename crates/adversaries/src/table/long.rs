//! Tables in long form, with a row for each round and action, and logs of plays, which look like them.

use std::collections::HashSet;

use sidelong_text::{Fault, ReadError, look_alikes, quote};

use super::cell::{Cell, Cells, Keys};
use super::columns::{COUNTERS, Column, is_among};
use super::number::no_number;
use super::room::make_room;
use super::{Order, RowOrder, TableOptions, TableValues, time};

const ACTIONS: &str = "action arm choice chosen option variable name item expert model server site machine";
const LOSSES: &str = "loss reward losses rewards";
const VALUES: &str = "value cost payoff outcome click clicked latency r y";

const LOG: &str = "this is a log of plays, with one action a round, and it cannot be replayed: a table needs every \
                   action's loss in every round. If it is no log, pass --wide or --long ROUND,ACTION,LOSS";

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
pub(super) fn find<'a>(columns: impl Iterator<Item = &'a Column<'a>>) -> Result<Option<[usize; 3]>, ReadError> {
    let is_headed = |column: &Column, words| {
        let heading = column.heading.unwrap_or_default().to_lowercase();
        is_among(words, heading.trim_end_matches("_id").trim_end_matches("_name"))
    };
    let doubt = |column: &Column| {
        Err(column.doubt("may say which action a row is for", "--long ROUND,ACTION,LOSS with those columns, or --wide"))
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
        column.is_names() && (is_headed(column, ACTIONS) || !are_dates && column.distinct() < column.cells.len())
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
        return if is_doubtful { doubt(columns[1]) } else { Ok(None) };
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
                return doubt(action);
            }
            None => return Ok(None),
        },
    };
    let beside = names.iter().copied().find(|it| names.len() == 2 && it.place != action.place);
    match round.or(beside) {
        _ if named.is_none() && names.len() > 1 => doubt(action),
        Some(round) => Ok(Some([round.place, action.place, value.place])),
        None => Err(Fault::Unsupported.because(LOG)),
    }
}

/// Each row's round and action, and its line.
#[derive(Default)]
pub(super) struct Entries {
    keys: [Keys; 2],
    lines: Vec<usize>,
}

impl Entries {
    /// Adds a row, whose round and action are in these `columns`.
    pub(super) fn push<'c>(
        &mut self,
        columns: [usize; 2],
        line: usize,
        cell: impl Fn(usize) -> Cell<'c>,
    ) -> Result<(), ReadError> {
        for (keys, column) in self.keys.iter_mut().zip(columns) {
            let added = if cell(column).is_empty() { Err(no_number(cell(column))) } else { keys.push(cell(column)) };
            added.map_err(|error| error.in_cell(line, column, None))?;
        }
        make_room(&mut self.lines, 1).map(|()| self.lines.push(line))
    }

    /// Turns a table and its contexts, which have an entry for each row, into ones with a row for each round. `heading`
    /// is that of the losses.
    pub(super) fn pivot(
        self,
        table: &mut TableValues,
        contexts: &mut Vec<u32>,
        heading: &str,
        options: &TableOptions,
    ) -> Result<(), ReadError> {
        let Self { keys: [mut rounds, mut actions], lines } = self;
        let is_timed = options.order.is_none_or(|order| order == Order::Time);
        let by_time = if is_timed { time::places(&rounds.cells, options)? } else { None };
        let how = if by_time.is_some() { "in rising order" } else { "in order of first appearance" };
        table.notes.push(format!("the table was read in long form, with its rounds {how} (see --long and --wide)"));
        let is_reward = !options.units.rewards && heading.to_lowercase().contains("reward");
        table.notes.extend(is_reward.then(|| format!("{} was read as a loss (see --rewards)", quote(heading))));
        if let Some(places) = by_time {
            arrange(&mut rounds, &places);
            table.order = RowOrder::Known;
        }
        if rounds.cells.len() == lines.len() && actions.cells.len() > 1 {
            return Err(Fault::Unsupported.because(LOG));
        }
        // Actions are in rising order if they are numbers, and otherwise as they came.
        if let Some(numbers) = actions.cells.iter().map(Cell::number).collect::<Option<Vec<f64>>>() {
            let (mut order, mut places) = (Vec::from_iter(0..numbers.len()), vec![0; numbers.len()]);
            order.sort_by(|&one, &other| numbers[one].total_cmp(&numbers[other]));
            order.into_iter().zip(0..).for_each(|(action, place)| places[action] = place);
            arrange(&mut actions, &places);
        }
        let (names, mut rows) = (Vec::from_iter(actions.cells.iter().map(|it| it.to_string())), Vec::new());
        make_room(&mut rows, lines.len())?;
        // Each row's place in the table, which should count 0, 1, 2, … once they are sorted.
        let place = |row: usize| rounds.rows[row] as usize * names.len() + actions.rows[row] as usize;
        rows.extend((0..lines.len()).map(|row| (place(row), row)));
        rows.sort_unstable();
        let pair = |place: usize| {
            let (round, action) = (rounds.cells.get(place / names.len()).to_string(), &names[place % names.len()]);
            format!("the round {} and the action {}", quote(&round), quote(action))
        };
        let filled = rows.iter().zip(0..).take_while(|(row, place)| row.0 == *place).count();
        if let Some(&(place, row)) = rows.get(filled).filter(|row| row.0 < filled) {
            let cause = format!("an earlier row also has {} (see --long and --wide)", pair(place));
            return Err(Fault::Malformed.at(lines[row], cause));
        } else if filled < rounds.cells.len() * names.len() {
            return Err(Fault::Malformed.because(match look_alikes(names.iter().map(String::as_str)) {
                Some(alike) => format!("the actions {alike}, so each lacks some rounds; spell them alike"),
                None => format!("no row has {}; long form needs each pair (see --long and --wide)", pair(filled)),
            }));
        }
        let by_round = rows.chunks(names.len()).filter(|_| !contexts.is_empty());
        let torn = by_round.clone().find_map(|round| round.iter().find(|row| contexts[row.1] != contexts[round[0].1]));
        if let Some(&(_, row)) = torn {
            return Err(Fault::Malformed.at(lines[row], "an earlier row of this round has another context"));
        }
        *contexts = by_round.map(|round| contexts[round[0].1]).collect();
        table.values = rows.into_iter().map(|(_, row)| table.values[row]).collect();
        (table.actions, table.names, table.labels) = (names.len(), Some(names), vec![rounds.cells]);
        Ok(())
    }
}

/// Moves the distinct cells to these places. Of those that share one, the first stays.
fn arrange(keys: &mut Keys, places: &[u32]) {
    let (mut order, mut cells) = (Vec::from_iter(0..places.len()), Cells::default());
    order.sort_by_key(|&key| places[key]);
    order.dedup_by_key(|key| places[*key]);
    order.into_iter().for_each(|key| cells.push(keys.cells.get(key)));
    keys.cells = cells;
    keys.rows.iter_mut().for_each(|key| *key = places[*key as usize]);
}
