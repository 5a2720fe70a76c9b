//! What a learner or an adversary that is written in Python is told.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyType;
use sidelong_algorithms::ActionSpace;
use sidelong_algorithms::decisions::{DecisionSet, Scratch};

use crate::errors::refused;
use crate::graph::{existing, names};
use crate::names::whole;

pub(crate) type Actions<'py> = Bound<'py, PyArray1<isize>>;

/// Positions as numpy indexes with them.
#[inline]
pub(crate) fn actions<'py>(py: Python<'py>, actions: &[usize]) -> Actions<'py> {
    PyArray1::from_iter(py, actions.iter().map(|&action| action as isize))
}

/// The game that your own `Learner` or `Adversary` is built for. Here actions are positions, from 0.
///
/// Where the graph or the available actions change, `shows`, `adjacency` and `minimise` answer for this round, once
/// the learner may know it.
#[pyclass(frozen, module = "sidelong")]
pub(crate) struct Setting {
    /// The number of rounds, T, or None if there is no end.
    #[pyo3(get)]
    horizon: Option<u64>,
    /// What a change of action costs, c. Where that depends on the move it is the greatest, and `cost` gives each.
    #[pyo3(get)]
    switching_cost: f64,
    /// How many actions a loss depends on, m. It is 1 against an oblivious adversary.
    #[pyo3(get)]
    memory: u64,
    /// A pickle leaves it out, and the learner that is loaded from one gets it back.
    space: Mutex<Option<Arc<ActionSpace>>>,
}

impl Setting {
    pub(crate) fn set_space(&self, space: &ActionSpace) {
        *self.space.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(space.clone()));
    }

    /// Keeps up with the round, if anything in it has changed.
    #[inline]
    pub(crate) fn follow(&self, space: &ActionSpace) {
        let told = |space: &ActionSpace| (space.round().context(), space.round().unplayed());
        let mut known = self.space.lock().unwrap_or_else(PoisonError::into_inner);
        if space.graphs_change() || space.availability_changes() || known.as_deref().map(told) != Some(told(space)) {
            *known = Some(Arc::new(space.clone()));
        }
    }

    fn space(&self) -> PyResult<Arc<ActionSpace>> {
        let space = self.space.lock().unwrap_or_else(PoisonError::into_inner).clone();
        space.ok_or_else(|| refused("the setting has no actions: give a graph or a decision set"))
    }
}

#[pymethods]
impl Setting {
    #[new]
    pub(crate) fn new(horizon: Option<u64>, switching_cost: f64, memory: u64) -> Self {
        Self { horizon, switching_cost, memory, space: Mutex::default() }
    }

    /// The number of actions: K, or d in the semi-bandit game.
    #[getter]
    fn actions(&self) -> PyResult<usize> {
        Ok(self.space()?.action_count())
    }

    /// Each action's name, as text.
    #[getter]
    fn names(&self) -> PyResult<Vec<String>> {
        Ok(names(self.space()?.graph()))
    }

    /// A small set of actions that between them show all, R.
    #[getter]
    fn hubs<'py>(&self, py: Python<'py>) -> PyResult<Actions<'py>> {
        Ok(actions(py, self.space()?.cover().hubs()))
    }

    /// An upper bound on α or, for a directed graph, on its largest acyclic induced subgraph.
    #[getter]
    fn independence(&self) -> PyResult<usize> {
        Ok(self.space()?.independence_bound())
    }

    /// Whether a set of actions is played in each round.
    #[getter]
    fn is_semi_bandit(&self) -> PyResult<bool> {
        Ok(self.space()?.decisions().is_some())
    }

    /// The most actions that are played at once.
    #[getter]
    fn max_size(&self) -> PyResult<usize> {
        Ok(self.space()?.decisions().map_or(1, DecisionSet::max_size))
    }

    /// In `act` and `learn`, the context of the stretch's first round, or None if it has none. Contexts are numbered
    /// from 0 in the order in which they are first met.
    #[getter]
    fn context(&self) -> PyResult<Option<usize>> {
        Ok(self.space()?.round().context())
    }

    /// In `act`, how many rounds of the last stretch were not played, because the learner follows the context and it
    /// changed.
    #[getter]
    fn unplayed(&self) -> PyResult<u64> {
        Ok(self.space()?.round().unplayed())
    }

    /// What it costs to move from the action `held` to `next`. In the semi-bandit game it is the cost of swapping them.
    fn cost(&self, held: &Bound<'_, PyAny>, next: &Bound<'_, PyAny>) -> PyResult<f64> {
        let space = self.space()?;
        let (cost, action) = (space.cost(), |given| existing(space.graph(), whole(given, "an action")? as usize));
        // A learner in batches is told of a smaller cost than the game's.
        let scale = if cost.greatest() > 0.0 { self.switching_cost / cost.greatest() } else { 0.0 };
        Ok(scale * cost.between(action(held)?, action(next)?))
    }

    /// The actions whose losses `action` shows, in rising order.
    fn shows<'py>(&self, action: &Bound<'py, PyAny>) -> PyResult<Actions<'py>> {
        let space = self.space()?;
        let graph = space.round().graph();
        Ok(actions(action.py(), graph.shows(existing(graph, whole(action, "an action")? as usize)?)))
    }

    /// A K by K array of booleans, in which row u is true for each action that u shows.
    fn adjacency<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let space = self.space()?;
        let (graph, size) = (space.round().graph(), space.action_count());
        // numpy's own constructor raises `MemoryError` for a size that cannot be had.
        let matrix =
            py.import("numpy")?.call_method1("zeros", ((size, size), "bool"))?.cast_into::<PyArray2<bool>>()?;
        let mut cells = matrix.readwrite();
        let mut cells = cells.as_array_mut();
        (0..size).for_each(|from| graph.shows(from).iter().for_each(|&to| cells[(from, to)] = true));
        Ok(matrix)
    }

    /// In the semi-bandit game, the decision with the least total of `costs`, which has a number for each action.
    fn minimise<'py>(&self, py: Python<'py>, costs: Vec<f64>) -> PyResult<Actions<'py>> {
        let (space, mut decision) = (self.space()?, Vec::new());
        let set = space.round().decisions().ok_or_else(|| refused("only the semi-bandit game has a decision set"))?;
        if costs.len() != set.action_count() {
            return Err(refused(format!("there are {} costs for {} actions", costs.len(), set.action_count())));
        }
        if let Some(action) = costs.iter().position(|cost| !cost.is_finite()) {
            return Err(refused(format!("the cost of action {action} is {}, but must be finite", costs[action])));
        }
        set.minimise(&costs, &mut decision, &mut Scratch::default());
        Ok(actions(py, &decision))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Option<u64>, f64, u64)) {
        (py.get_type::<Self>(), (self.horizon, self.switching_cost, self.memory))
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}
