//! What a move costs.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::LearnerError;
use crate::error::{ensure, within};

/// The most actions in a matrix of costs, which then takes 200 MB. A distance has no such limit.
pub const MAX_COST_MATRIX: usize = 5_000;

/// What a move costs: one number for every switch, a distance, a matrix, or a sum over the actions that enter a decision.
///
/// Staying costs nothing. A learner that knows only of one switching cost takes the [greatest](Self::greatest), and so
/// keeps its bound. Clones share their storage.
///
/// ```
/// use sidelong_algorithms::{Cost, Setting};
///
/// // Four prices. A change costs 0.5, and 0.25 more for each unit that the price moves.
/// let cost = Cost::distance(0.25, 0.5, [10.0, 11.0, 12.0, 20.0])?;
/// assert_eq!([cost.between(0, 1), cost.between(3, 1), cost.between(2, 2)], [0.75, 2.75, 0.0]);
/// let setting = Setting::new(&sidelong_graphs::generate::empty(4)?).with_switching_cost(cost)?;
/// assert_eq!(setting.switching_cost(), 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Cost {
    greatest: f64,
    /// `None` if every move costs the greatest.
    pairs: Option<Arc<Pairs>>,
    /// Each action's place in `pairs`, once the actions have changed. One that came later has none.
    places: Option<Arc<[Option<usize>]>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Pairs {
    Distance { per_unit: f64, fixed: f64, positions: Vec<f64> },
    Matrix(Vec<Vec<f64>>),
    PerAction(f64),
}

impl From<f64> for Cost {
    /// The same cost for every move. It is checked by the setting that takes it.
    fn from(cost: f64) -> Self {
        Self { greatest: cost, pairs: None, places: None }
    }
}

impl Cost {
    /// `fixed` for any move, plus `per_unit` times the distance between the two actions' `positions` on a line.
    pub fn distance(per_unit: f64, fixed: f64, positions: impl IntoIterator<Item = f64>) -> Result<Self, LearnerError> {
        let (per_unit, fixed) = (amount("`per_unit`", per_unit)?, amount("`fixed`", fixed)?);
        let positions = Vec::from_iter(positions);
        if let Some(row) = positions.iter().position(|position| !position.is_finite()) {
            return Err(in_row(row, format!("position {} is {}, but must be finite", row + 1, positions[row])));
        }
        let greatest = amount("the cost of the longest move", fixed + per_unit * span(&positions))?;
        Ok(Self::of(greatest, Pairs::Distance { per_unit, fixed, positions }))
    }

    /// A square matrix, with the cost of moving from each row's action to each column's, and zeros on its diagonal.
    pub fn matrix(rows: Vec<Vec<f64>>) -> Result<Self, LearnerError> {
        let numbers = Vec::from_iter((0..rows.len()).map(|action| action.to_string()));
        Self::named_matrix(&numbers, &numbers, &numbers, rows)
    }

    /// The same, where the rows have the names `from` and the columns the names `to`. Each list must be the names of the
    /// `actions`, in any order.
    pub fn named_matrix(
        actions: &[impl AsRef<str>],
        from: &[impl AsRef<str>],
        to: &[impl AsRef<str>],
        mut rows: Vec<Vec<f64>>,
    ) -> Result<Self, LearnerError> {
        if actions.len() > MAX_COST_MATRIX {
            let size = actions.len();
            return Err(whole(format!(
                "a matrix of costs is limited to {MAX_COST_MATRIX} actions, and there are {size}"
            )));
        }
        if rows.len() != from.len() {
            return Err(whole(format!("the matrix of costs has {} rows, and names for {}", rows.len(), from.len())));
        }
        let (row_of, column_of) = (places(actions, from, "row")?, places(actions, to, "column")?);
        let mut greatest = 0.0;
        for (row, (costs, from)) in rows.iter().zip(from.iter().map(AsRef::as_ref)).enumerate() {
            if costs.len() != to.len() {
                return Err(in_row(row, format!("the row of `{from}` has {} costs, not {}", costs.len(), to.len())));
            }
            for (&cost, to) in costs.iter().zip(to.iter().map(AsRef::as_ref)) {
                let rule = match cost {
                    _ if cost != 0.0 && from == to => "staying must cost 0",
                    0.0..=f64::MAX => continue,
                    _ => "a cost must be finite, and 0 or more",
                };
                return Err(in_row(row, format!("the cost from `{from}` to `{to}` is {cost}, but {rule}")));
            }
            greatest = costs.iter().copied().fold(greatest, f64::max);
        }
        let ordered = |row: usize| {
            let costs = std::mem::take(&mut rows[row]);
            column_of.iter().map(|&column| costs[column]).collect()
        };
        Ok(Self::of(greatest, Pairs::Matrix(row_of.into_iter().map(ordered).collect())))
    }

    /// In the semi-bandit game, `each` for every action that enters the decision. The setting that takes it makes the
    /// [greatest](Self::greatest) that of replacing its largest decision.
    pub fn per_action(each: f64) -> Result<Self, LearnerError> {
        Ok(Self::of(amount("`each`", each)?, Pairs::PerAction(each)))
    }

    fn of(greatest: f64, pairs: Pairs) -> Self {
        Self { greatest, pairs: Some(Arc::new(pairs)), places: None }
    }

    /// The cost of moving from one action to another. It may panic if either does not exist.
    #[inline]
    pub fn between(&self, from: usize, to: usize) -> f64 {
        if from == to {
            return 0.0;
        }
        let (Some(from), Some(to)) = (self.place(from), self.place(to)) else { return self.greatest };
        match self.pairs.as_deref() {
            None => self.greatest,
            Some(Pairs::Distance { per_unit, fixed, positions }) => {
                fixed + per_unit * (positions[from] - positions[to]).abs()
            }
            Some(Pairs::Matrix(rows)) => rows[from][to],
            Some(&Pairs::PerAction(each)) => each,
        }
    }

    #[inline]
    fn place(&self, action: usize) -> Option<usize> {
        self.places.as_ref().map_or(Some(action), |places| places[action])
    }

    /// The same costs for actions that had these numbers before. A move from or to one that had none costs the greatest.
    /// No matrix is built or copied. It may panic if a number was no action's.
    pub fn renumbered(&self, before: impl Iterator<Item = Option<usize>>) -> Self {
        Self { places: Some(before.map(|action| self.place(action?)).collect()), ..self.clone() }
    }

    /// The number of actions that a distance or a matrix is for.
    fn action_count(&self) -> Option<usize> {
        match (&self.places, self.pairs.as_deref()?) {
            (_, Pairs::PerAction(_)) => None,
            (Some(places), _) => Some(places.len()),
            (_, Pairs::Distance { positions, .. }) => Some(positions.len()),
            (_, Pairs::Matrix(rows)) => Some(rows.len()),
        }
    }

    /// The cost of moving between two decisions, each in rising order. One action is a decision of one.
    ///
    /// Before the first round nothing is `held`. That move costs the greatest, or `each` for all the actions that enter.
    pub fn between_decisions(&self, held: &[usize], next: &[usize]) -> f64 {
        match (self.pairs.as_deref(), held, next) {
            (Some(Pairs::PerAction(each)), ..) => {
                each * next.iter().filter(|action| held.binary_search(action).is_err()).count() as f64
            }
            (_, &[from], &[to]) => self.between(from, to),
            _ if held == next => 0.0,
            _ => self.greatest,
        }
    }

    /// The cost of the dearest move.
    #[inline]
    pub fn greatest(&self) -> f64 {
        self.greatest
    }

    /// Whether it is one number for every move.
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.pairs.is_none()
    }

    /// The same costs, counted in a `unit` that is more than 0.
    pub fn divided_by(&self, unit: f64) -> Self {
        let pairs = self.pairs.as_deref().map(|pairs| match pairs {
            Pairs::Distance { per_unit, fixed, positions } => {
                Pairs::Distance { per_unit: per_unit / unit, fixed: fixed / unit, positions: positions.clone() }
            }
            Pairs::Matrix(rows) => {
                Pairs::Matrix(rows.iter().map(|row| row.iter().map(|cost| cost / unit).collect()).collect())
            }
            Pairs::PerAction(each) => Pairs::PerAction(each / unit),
        });
        let greatest = match &pairs {
            // Dividing the sum could round it to less than a move's own cost.
            Some(Pairs::Distance { per_unit, fixed, positions }) => fixed + per_unit * span(positions),
            _ => self.greatest / unit,
        };
        Self { greatest, pairs: pairs.map(Arc::new), places: self.places.clone() }
    }

    /// This cost in a game of so many actions. The semi-bandit game also gives the size of its `largest` decision.
    pub(crate) fn fitted(self, actions: usize, largest: Option<usize>) -> Result<Self, LearnerError> {
        let refuse = |reason: &str| Err(whole(reason.into()));
        let count = self.action_count().unwrap_or(actions);
        match (self.pairs.as_deref(), largest) {
            (Some(&Pairs::PerAction(each)), Some(largest)) => Ok(Self { greatest: each * largest as f64, ..self }),
            (Some(Pairs::PerAction(_)), None) => {
                refuse("a cost for each action that enters is for a decision set: here, give one number")
            }
            (Some(_), Some(_)) => refuse("a decision is a set of actions, so its cost is one number or `per-action`"),
            (Some(Pairs::Distance { .. }), _) if count != actions => {
                refuse(&format!("there are {count} positions for {actions} actions"))
            }
            _ if count != actions => refuse(&format!("the matrix of costs has {count} rows for {actions} actions")),
            _ => Ok(self),
        }
    }
}

/// The distance between the two furthest positions.
fn span(positions: &[f64]) -> f64 {
    let end = |further: fn(f64, f64) -> f64| positions.iter().copied().reduce(further).unwrap_or(0.0);
    end(f64::max) - end(f64::min)
}

/// The place of each action among the `names` of a matrix's rows or columns.
fn places(actions: &[impl AsRef<str>], names: &[impl AsRef<str>], side: &str) -> Result<Vec<usize>, LearnerError> {
    let mut found: HashMap<&str, Option<usize>> = actions.iter().map(|action| (action.as_ref(), None)).collect();
    for (place, name) in names.iter().map(AsRef::as_ref).enumerate() {
        let reason = match found.get_mut(name).map(|known| known.replace(place)) {
            Some(None) => continue,
            Some(Some(_)) => format!("the matrix of costs has two {side}s for `{name}`"),
            None => format!("the matrix of costs has a {side} for `{name}`, and no action has that name"),
        };
        return Err(LearnerError::Cost { row: (side == "row").then_some(place), reason });
    }
    let place =
        |name: &str| found[name].ok_or_else(|| whole(format!("the matrix of costs has no {side} for `{name}`")));
    actions.iter().map(AsRef::as_ref).map(place).collect()
}

fn amount(name: &'static str, value: f64) -> Result<f64, LearnerError> {
    within(name, value, 0.0..=f64::MAX)
        .map_err(|_| whole(format!("{name} is {value}, but must be finite, and 0 or more")))
}

fn in_row(row: usize, reason: String) -> LearnerError {
    LearnerError::Cost { row: Some(row), reason }
}

fn whole(reason: String) -> LearnerError {
    LearnerError::Cost { row: None, reason }
}

/// A cost as files hold it. Loading goes through the constructors.
#[derive(Serialize, Deserialize)]
struct Stored(f64, Option<Pairs>, Option<Vec<Option<usize>>>);

impl From<Cost> for Stored {
    fn from(cost: Cost) -> Self {
        Self(cost.greatest, cost.pairs.map(Arc::unwrap_or_clone), cost.places.map(|places| places.to_vec()))
    }
}

impl TryFrom<Stored> for Cost {
    type Error = LearnerError;

    fn try_from(Stored(greatest, pairs, places): Stored) -> Result<Self, LearnerError> {
        let cost = match pairs {
            None => amount("the switching cost", greatest)?.into(),
            Some(Pairs::Distance { per_unit, fixed, positions }) => Self::distance(per_unit, fixed, positions)?,
            Some(Pairs::Matrix(rows)) => Self::matrix(rows)?,
            Some(Pairs::PerAction(each)) => Self { greatest, ..Self::per_action(each)? },
        };
        let is_sound = |count| places.iter().flatten().flatten().all(|&place| place < count);
        ensure(cost.action_count().map_or(places.is_none(), is_sound), "the actions' places in the costs")?;
        Ok(Self { places: places.map(Arc::from), ..cost })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::saved::{decode, encode};

    #[test]
    fn a_distance_follows_its_actions_through_changes_and_a_file() {
        let line = Cost::distance(2.0, 0.0, [0.0, 1.0, 5.0]).unwrap();
        let changed = line.renumbered([Some(2), None, Some(1), Some(0)].into_iter());
        let changed = changed.renumbered([Some(3), Some(2), Some(1), None].into_iter()).divided_by(2.0);
        let loaded = decode::<Cost>(&encode(&changed).unwrap()).unwrap().fitted(4, None).unwrap();
        assert_eq!([(0, 1), (1, 2), (2, 3), (3, 3)].map(|(from, to)| loaded.between(from, to)), [1.0, 5.0, 5.0, 0.0]);
        let past_the_end = Stored(1.0, line.pairs.as_deref().cloned(), Some(vec![Some(3)]));
        assert!(decode::<Cost>(&encode(&past_the_end).unwrap()).is_err());
    }
}
