//! A learner played a round at a time. `sidelong.Live` adds its constructor and its pickling.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use sidelong_algorithms::catalogue::{Options, Value};
use sidelong_algorithms::{
    self as algorithms, ActionSpace, AnyLearner, LearnerError, PlayError, Random, Setting, saved,
};

use crate::cost::GivenCost;
use crate::errors::{guarded, not_saved, refused};
use crate::graph::{Decisions, Graph, names};
use crate::learner::OwnLearner;
use crate::names::{Names, context_name, number};
use crate::waiting::wait;

enum Engine {
    BuiltIn(algorithms::Live<AnyLearner>),
    Own(algorithms::Live<OwnLearner>),
}

/// Evaluates `$body` with `$live` as whichever learner the engine holds.
macro_rules! with_live {
    ($engine:expr, $live:ident => $body:expr) => {
        match $engine {
            Engine::BuiltIn($live) => $body,
            Engine::Own($live) => $body,
        }
    };
}

/// A built-in kind's parameters, from keywords.
pub(crate) fn options(keywords: &Bound<'_, PyDict>) -> PyResult<Options> {
    keywords.iter().try_fold(Options::new(), |options, (key, value)| {
        let value = match (value.extract(), value.extract()) {
            (Ok(flag), _) => Value::Flag(flag),
            (_, Ok(text)) => Value::Text(text),
            _ => Value::Number(number(&value, || format!("`{key}`, if it is not text or a flag,"))?),
        };
        Ok(options.with(key.to_string(), value))
    })
}

pub(crate) fn unbuilt(kind: &str, error: LearnerError) -> PyErr {
    match error {
        LearnerError::NeedsHorizon => refused(format!("`{kind}` is tuned for a horizon: give `horizon`")),
        _ => refused(error),
    }
}

/// A learner that has been built or loaded, on its way into a [`Live`], and the annex of its file.
#[pyclass(module = "sidelong._native")]
pub(crate) struct Started(Option<Engine>, Vec<u8>);

#[pymethods]
impl Started {
    /// `learner` is the name of a kind, or builds an object of the user's from a setting and a seed.
    #[new]
    fn new(
        learner: &Bound<'_, PyAny>,
        keywords: &Bound<'_, PyDict>,
        actions: &Bound<'_, PyAny>,
        changes: Option<&str>,
        rules: (Option<u64>, GivenCost, u64),
        seed: u64,
    ) -> PyResult<Self> {
        let (horizon, switching_cost, memory) = rules;
        let space = match actions.cast::<Graph>() {
            Ok(graph) => ActionSpace::from(&graph.get().0),
            Err(_) => ActionSpace::semi_bandit(actions.cast::<Decisions>()?.get().0.clone()).map_err(refused)?,
        };
        let switching_cost = switching_cost.on(&space)?;
        let setting = || {
            let space = match changes {
                None => space,
                Some("availability") => space.with_availability(false)?,
                Some(graphs) => space.with_changing_graphs(graphs == "informed")?,
            };
            let setting = Setting::new(space).with_switching_cost(switching_cost)?.with_memory(memory)?;
            horizon.into_iter().try_fold(setting, Setting::with_horizon)
        };
        let setting = setting().map_err(refused)?;
        let engine = if let Ok(kind) = learner.extract::<String>() {
            let options = options(keywords)?;
            wait(learner.py(), move || {
                let live = algorithms::Live::new(setting, seed, |setting| AnyLearner::new(&kind, &options, setting));
                live.map(Engine::BuiltIn).map_err(|error| unbuilt(&kind, error))
            })?
        } else {
            let own = OwnLearner::seeded(learner, &setting, Random::new(seed).bits())?;
            guarded(|| algorithms::Live::new(setting, seed, |_| Ok(own)).map(Engine::Own).map_err(refused))?
        };
        Ok(Self(Some(engine), Vec::new()))
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], is_own: bool, decisions: Option<&Decisions>) -> PyResult<Self> {
        let decisions = decisions.map(|decisions| decisions.0.clone());
        let load = || match is_own {
            true => {
                algorithms::Live::from_bytes(bytes, decisions).map(|live| Self(Some(Engine::Own(live)), Vec::new()))
            }
            false => algorithms::Live::from_bytes_with_annex(bytes, decisions)
                .map(|(live, annex)| Self(Some(Engine::BuiltIn(live)), annex)),
        };
        guarded(|| load().map_err(not_saved))
    }

    #[staticmethod]
    fn load(path: PathBuf, decisions: Option<&Decisions>) -> PyResult<Self> {
        Self::from_bytes(&saved::read(&path).map_err(not_saved)?, false, decisions)
    }

    fn annex(&self) -> &[u8] {
        &self.1
    }

    fn names(&self) -> Vec<String> {
        self.0.iter().flat_map(|engine| with_live!(engine, live => names(live.setting().space().graph()))).collect()
    }
}

/// One round's move.
#[pyclass(frozen, module = "sidelong")]
pub(crate) struct Turn {
    /// The action to play, by name. In the semi-bandit game it is the list that `decision` gives.
    #[pyo3(get)]
    action: Py<PyAny>,
    /// The actions whose losses must be reported. It is often empty, and the round must be reported even so.
    #[pyo3(get)]
    needed: Py<PyList>,
    /// The chance that this round would play this action, for off-policy estimates; None if the learner has none.
    #[pyo3(get)]
    probability: Option<f64>,
    is_decision: bool,
}

impl Turn {
    #[inline]
    fn of<L: algorithms::Learner>(py: Python<'_>, live: &algorithms::Live<L>, names: &Names) -> PyResult<Option<Self>> {
        let Some(turn) = live.turn() else { return Ok(None) };
        let is_decision = live.setting().space().decisions().is_some();
        let action =
            if is_decision { names.list(py, turn.decision())?.into_any() } else { names.one(py, turn.action())? };
        let needed = names.list(py, turn.needed())?.unbind();
        Ok(Some(Self { action: action.unbind(), needed, probability: turn.probability(), is_decision }))
    }
}

#[pymethods]
impl Turn {
    #[new]
    fn new(action: Py<PyAny>, needed: Py<PyList>, probability: Option<f64>, is_decision: bool) -> Self {
        Self { action, needed, probability, is_decision }
    }

    fn __getnewargs__(&self) -> (&Py<PyAny>, &Py<PyList>, Option<f64>, bool) {
        (&self.action, &self.needed, self.probability, self.is_decision)
    }

    /// All the actions to play: just one in the graph game.
    #[getter]
    fn decision<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let action = self.action.bind(py);
        if self.is_decision { Ok(action.clone()) } else { Ok(PyList::new(py, [action])?.into_any()) }
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (action, needed, probability) =
            (self.action.bind(py), self.needed.bind(py), self.probability.into_pyobject(py)?);
        Ok(format!("Turn(action={action:?}, needed={needed:?}, probability={probability:?})"))
    }
}

#[pyclass(subclass, module = "sidelong._native")]
pub(crate) struct Live {
    engine: Engine,
    names: Names,
    /// Room for a round's losses.
    losses: Vec<f64>,
}

impl Live {
    /// What its learner was built for.
    pub(crate) fn game(&self) -> &Setting {
        with_live!(&self.engine, live => live.setting())
    }

    #[cold]
    fn refusal(&self, py: Python<'_>, error: PlayError) -> PyErr {
        let round = self.round() + 1;
        match error {
            PlayError::Loss { action, loss, .. } => match self.names.one(py, action) {
                Ok(name) => refused(format!("the loss of {name:?} is {loss}, but must be in [0, 1]")),
                Err(error) => error,
            },
            PlayError::InvalidStretch(_) => refused(format!("in round {round}: {error}")),
            _ => refused(error),
        }
    }
}

#[inline]
fn act(live: &mut algorithms::Live<impl algorithms::Learner>, context: Option<&str>) -> Result<(), PlayError> {
    match context {
        Some(context) => live.act_in(context).map(drop),
        None => live.act().map(drop),
    }
}

#[pymethods]
impl Live {
    #[new]
    fn new(started: &mut Started, names: Py<PyTuple>) -> PyResult<Self> {
        let engine = started.0.take().ok_or_else(|| refused("this learner is in use already"))?;
        Ok(Self { engine, names: Names(names), losses: Vec::new() })
    }

    /// Starts a round: says what to play, and which losses to report.
    ///
    /// `context` is any name for what is known before the play, such as the hour or a tuple of the hour and the region.
    /// `scout` follows it, your own learner can read it, and the other learners ignore it.
    #[pyo3(signature = (context = None))]
    fn act(&mut self, py: Python<'_>, context: Option<&Bound<'_, PyAny>>) -> PyResult<Option<Turn>> {
        let context = context.map(context_name).transpose()?;
        guarded(|| match with_live!(&mut self.engine, live => act(live, context.as_deref())) {
            Ok(()) => with_live!(&self.engine, live => Turn::of(py, live, &self.names)),
            Err(error) => Err(self.refusal(py, error)),
        })
    }

    /// Ends the round. `losses` lists a number in [0, 1] for each action in `turn.needed`, in that order, or maps at
    /// least those actions' names to their losses. A report that is refused changes nothing.
    fn report(&mut self, losses: &Bound<'_, PyAny>) -> PyResult<()> {
        guarded(|| {
            let outcome = with_live!(&mut self.engine, live => {
                let turn = live.turn().ok_or_else(|| refused(PlayError::NothingDue))?;
                self.names.losses(losses, turn.needed(), &mut self.losses)?;
                live.report(&self.losses)
            });
            outcome.map_err(|error| self.refusal(losses.py(), error))
        })
    }

    /// The round that has been started and not yet reported, or None.
    #[getter]
    fn turn(&self, py: Python<'_>) -> PyResult<Option<Turn>> {
        guarded(|| with_live!(&self.engine, live => Turn::of(py, live, &self.names)))
    }

    /// How many rounds have been reported.
    #[getter]
    fn round(&self) -> u64 {
        with_live!(&self.engine, live => live.round())
    }

    /// The actions' names, in order.
    #[getter]
    fn actions(&self) -> &Py<PyTuple> {
        &self.names.0
    }

    /// The contexts that have been met, as text, in the order of their numbers.
    #[getter]
    fn contexts(&self) -> Vec<&str> {
        let contexts = with_live!(&self.engine, live => live.contexts());
        (0..).map_while(|number| contexts.name(number)).collect()
    }

    /// The instance of your own `Learner`, or None for a built-in kind.
    #[getter]
    fn learner(&self) -> Option<&Py<PyAny>> {
        if let Engine::Own(live) = &self.engine { Some(&live.learner().object) } else { None }
    }

    /// Where graphs change, whether the next `act` or `report` waits for `show_graph`.
    #[getter]
    fn needs_graph(&self) -> PyResult<bool> {
        guarded(|| Ok(with_live!(&self.engine, live => live.needs_graph())))
    }

    fn _kind(&self) -> PyResult<String> {
        guarded(|| Ok(with_live!(&self.engine, live => algorithms::Learner::name(live.learner()))))
    }

    fn _weights(&self) -> PyResult<Option<Vec<f64>>> {
        guarded(|| Ok(with_live!(&self.engine, live => live.weights())))
    }

    fn _leader(&self) -> PyResult<Option<Vec<usize>>> {
        guarded(|| Ok(with_live!(&self.engine, live => live.leader())))
    }

    fn _show_graph(&mut self, graph: &Graph) -> PyResult<()> {
        guarded(|| with_live!(&mut self.engine, live => live.show_graph(graph.0.clone())).map_err(refused))
    }

    fn _offer(&mut self, available: Vec<usize>) -> PyResult<bool> {
        guarded(|| with_live!(&mut self.engine, live => live.offer(available)).map_err(refused))
    }

    fn _to_bytes(&self) -> PyResult<Vec<u8>> {
        guarded(|| with_live!(&self.engine, live => live.to_bytes()).map_err(not_saved))
    }

    fn _save(&self, path: PathBuf, annex: &[u8]) -> PyResult<()> {
        match &self.engine {
            Engine::BuiltIn(live) => {
                guarded(|| live.to_bytes_with(annex).and_then(|bytes| saved::replace(&path, &bytes)).map_err(not_saved))
            }
            Engine::Own(_) => Err(refused("a learner that is written in Python is saved with `pickle`")),
        }
    }
}
