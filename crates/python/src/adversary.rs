//! An adversary that is written in Python, behind the one `Adversary` trait.

use std::collections::HashMap;

use numpy::{PyArray1, PyArrayMethods, PyUntypedArray};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::ActionSpace;

use crate::errors::{or_unwind, refused};
use crate::names::{number, wrong_type};
use crate::setting::Setting;

/// The most numbers that one run keeps: 8 GB.
const MAX_NUMBERS: u64 = 1_000_000_000;

/// An instance of a subclass of `sidelong.Adversary`. It is asked for each round once and in order, and its answers
/// are kept. They are therefore a pure function of the seed, however it draws and whatever it remembers.
pub(crate) struct OwnAdversary {
    object: Py<PyAny>,
    actions: usize,
    /// What a Series calls each action: the graph's names or, if it has none, those of the first Series.
    names: Vec<String>,
    /// Round by round.
    losses: Vec<f64>,
    /// The same, or empty if it gives none.
    means: Vec<f64>,
}

impl OwnAdversary {
    /// `make` builds the object from a setting and a seed.
    pub(crate) fn new(
        make: &Bound<'_, PyAny>,
        space: Option<&ActionSpace>,
        (horizon, switching_cost): (u64, f64),
        seed: u64,
    ) -> PyResult<Self> {
        let setting = Setting::new(Some(horizon), switching_cost, 1);
        space.inspect(|space| setting.set_space(space));
        let object = make.call1((setting, seed))?;
        let mut names = space.map(|space| crate::graph::names(space.graph())).unwrap_or_default();
        names.truncate(if are_positions(&names) { 0 } else { usize::MAX });
        let mut adversary = Self { object: object.unbind(), actions: 0, names, losses: Vec::new(), means: Vec::new() };
        adversary.draw(make.py(), 0)?;
        let each_round = adversary.losses.len() + adversary.means.len();
        if horizon.saturating_mul(each_round as u64) > MAX_NUMBERS {
            let limit = format!("a run keeps at most {MAX_NUMBERS} losses and means from an adversary in Python");
            return Err(refused(format!("{limit}, and this one has {each_round} in each of {horizon} rounds")));
        }
        Ok(adversary)
    }

    /// Asks for the next round. The first says how many actions there are, and whether there are means.
    fn draw(&mut self, py: Python<'_>, round: usize) -> PyResult<()> {
        let object = self.object.bind(py);
        let call = |method| move || format!("{method}({round})");
        let losses = by_name(object.call_method1(intern!(py, "losses"), (round,))?, &mut self.names, call("losses"))?;
        self.actions = append(&mut self.losses, &losses, (round > 0).then_some(self.actions), call("losses"))?;
        if round == 0 || !self.means.is_empty() {
            let means = by_name(object.call_method1(intern!(py, "means"), (round,))?, &mut self.names, call("means"))?;
            if round > 0 || !means.is_none() {
                append(&mut self.means, &means, Some(self.actions), call("means"))?;
            }
        }
        Ok(())
    }

    /// Where a round's number is kept, once it has been drawn.
    #[inline]
    fn place(&mut self, round: u64, action: usize) -> usize {
        let place = round as usize * self.actions + action;
        if place >= self.losses.len() {
            let mut missing = self.losses.len() / self.actions..=round as usize;
            or_unwind(Python::attach(|py| missing.try_for_each(|round| self.draw(py, round))));
        }
        place
    }
}

fn are_positions(names: &[String]) -> bool {
    names.iter().zip(0..).all(|(name, place)| name.parse() == Ok::<usize, _>(place))
}

/// A pandas Series in the order of the actions, if it has labels. Anything else is left as it is.
fn by_name<'py>(
    row: Bound<'py, PyAny>,
    names: &mut Vec<String>,
    call: impl Fn() -> String,
) -> PyResult<Bound<'py, PyAny>> {
    let is_plain = row.is_none() || row.is_instance_of::<PyUntypedArray>() || row.is_instance_of::<PyList>();
    if is_plain || !row.hasattr(intern!(row.py(), "iloc"))? {
        return Ok(row);
    }
    let labels: Vec<String> =
        row.getattr("index")?.try_iter()?.map(|label| Ok(label?.to_string())).collect::<PyResult<_>>()?;
    let places: HashMap<&str, usize> = labels.iter().map(String::as_str).zip(0..).collect();
    if names.is_empty() {
        let numbers: Vec<String> = (0..labels.len()).map(|place| place.to_string()).collect();
        *names = if numbers.iter().all(|number| places.contains_key(&**number)) { numbers } else { labels.clone() };
    }
    match names.iter().map(|name| places.get(&**name).ok_or(name)).collect::<Result<Vec<_>, _>>() {
        Ok(order) if order.len() == labels.len() => row.call_method1("take", (order,)),
        Err(name) if !are_positions(&labels) => Err(refused(format!("{} gave no number for {name:?}", call()))),
        _ => Ok(row),
    }
}

/// Checks what `call` gave, keeps it, and says how long it was.
fn append(
    kept: &mut Vec<f64>,
    row: &Bound<'_, PyAny>,
    length: Option<usize>,
    call: impl Fn() -> String,
) -> PyResult<usize> {
    let start = kept.len();
    // A subclass may have a mask, and the items of a strided array need not be a whole number of items apart.
    let array = row.cast::<PyArray1<f64>>().ok().filter(|_| row.is_exact_instance_of::<PyUntypedArray>());
    if let Some(Ok(array)) = array.map(|array| array.to_vec()) {
        kept.extend(array);
    } else {
        let values = row.try_iter().ok().filter(|_| !row.is_instance_of::<PyDict>());
        for value in values.ok_or_else(|| wrong_type(&format!("{} must list a number for each action", call()), row))? {
            kept.push(number(&value?, || format!("entry {} of {}", kept.len() - start, call()))?);
        }
    }
    let row = &kept[start..];
    match row.iter().position(|loss| !(0.0..=1.0).contains(loss)) {
        _ if row.is_empty() => Err(refused(format!("{} gave no numbers", call()))),
        _ if let Some(length) = length.filter(|&length| length != row.len()) => {
            Err(refused(format!("{} gave {} numbers, where losses(0) gave {length}", call(), row.len())))
        }
        Some(action) => {
            Err(refused(format!("{} gave {} for action {action}, which is not in [0, 1]", call(), row[action])))
        }
        None => Ok(row.len()),
    }
}

impl Adversary for OwnAdversary {
    fn action_count(&self) -> usize {
        self.actions
    }

    fn loss(&mut self, round: u64, action: usize) -> f64 {
        let place = self.place(round, action);
        self.losses[place]
    }

    fn mean(&mut self, round: u64, action: usize) -> f64 {
        let place = self.place(round, action);
        *self.means.get(place).unwrap_or(&self.losses[place])
    }
}
