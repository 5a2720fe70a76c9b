//! A service whose actions are named by text. `sidelong.Service` holds one, beside their Python names.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyList};
use sidelong_adversaries::{TableOptions, TableValues};
use sidelong_algorithms::{self as algorithms, ActionSpace, Cost, Request, ServiceError, ServiceSetting, saved};

use crate::cost::GivenCost;
use crate::errors::{guarded, not_saved, refused};
use crate::graph::Graph;
use crate::live::{options, unbuilt};
use crate::names::context_name;
use crate::table::{Table, unread};
use crate::values;
use crate::waiting::wait;

pyo3::create_exception!(
    sidelong,
    ServiceFullError,
    PyValueError,
    "Every action that a request allows has `max_in_flight` open tickets."
);

/// The keywords of `sidelong.Service` that are not the learner's.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Terms {
    actions: Vec<String>,
    graph: Option<Py<Graph>>,
    range: Option<(f64, f64)>,
    rewards: bool,
    clamp: bool,
    switching_cost: GivenCost,
    horizon: Option<u64>,
    expiry: Option<u64>,
    explore: f64,
    warm_up: u64,
    max_in_flight: Option<u64>,
}

impl Terms {
    fn setting(&self, cost: Cost) -> Result<ServiceSetting, ServiceError> {
        let setting = ServiceSetting::new(&self.actions)?.with_exploration(self.explore)?.with_warm_up(self.warm_up)?;
        let setting = if self.rewards { setting.with_unit_rewards() } else { setting };
        let setting = match self.range {
            Some((least, most)) if self.rewards => setting.with_rewards(least..=most)?,
            Some((least, most)) => setting.with_losses(least..=most)?,
            None => setting,
        };
        let setting = self.max_in_flight.into_iter().try_fold(setting, ServiceSetting::with_max_in_flight)?;
        let setting = setting.with_clamping(self.clamp).with_switching_cost(cost)?;
        let setting = self.graph.iter().try_fold(setting, |setting, graph| setting.with_graph(&graph.get().0))?;
        let setting = self.horizon.into_iter().try_fold(setting, ServiceSetting::with_horizon)?;
        self.expiry.into_iter().try_fold(setting, ServiceSetting::with_expiry)
    }
}

#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Ticket(algorithms::Ticket);

#[pymethods]
impl Ticket {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        serde_json::from_str(json).map(Self).map_err(|error| refused(format!("this is not a ticket: {error}")))
    }

    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(refused)
    }

    /// Its number, its action, the actions that it wants, and its probability.
    fn parts(&self) -> (u64, &str, Vec<&str>, Option<f64>) {
        (self.0.number(), self.0.name(), self.0.wanted().collect(), self.0.probability())
    }
}

/// The attributes of `sidelong.Ticket`, in order.
type Chosen<'py> = (u64, Bound<'py, PyAny>, Bound<'py, PyList>, Option<f64>, Ticket);

/// An action's name, and the fields of `sidelong.Belief` in order.
type Belief = (String, (bool, Option<f64>, Option<f64>, f64, Option<u64>));

#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Service(algorithms::Service);

#[inline]
fn call<T>(work: impl FnOnce() -> Result<T, ServiceError>) -> PyResult<T> {
    let raised = |error| match error {
        ServiceError::Full(_) => ServiceFullError::new_err(error.to_string()),
        _ => refused(error),
    };
    guarded(|| work().map_err(raised))
}

fn cost_among(cost: &GivenCost, actions: &[String]) -> PyResult<Cost> {
    let graph = sidelong_graphs::generate::empty(actions.len()).and_then(|graph| graph.with_names(actions));
    cost.on(&ActionSpace::from(&graph.map_err(refused)?))
}

/// A log, in a file or in memory.
#[derive(FromPyObject)]
enum Log {
    File(PathBuf),
    Table(Table),
}

fn texts(names: &[PyBackedStr]) -> impl Iterator<Item = &str> {
    names.iter().map(|name| &**name)
}

#[pymethods]
impl Service {
    #[new]
    fn new(kind: String, keywords: &Bound<'_, PyDict>, terms: Terms, seed: u64) -> PyResult<Self> {
        let cost = cost_among(&terms.switching_cost, &terms.actions)?;
        let (options, setting) = (options(keywords)?, call(|| terms.setting(cost))?);
        wait(keywords.py(), move || {
            algorithms::Service::new(&kind, &options, setting, seed).map(Self).map_err(|error| match error {
                ServiceError::Learner(error) => unbuilt(&kind, error),
                _ => refused(error),
            })
        })
    }

    /// A service, and the annex of its file.
    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<(Self, Vec<u8>)> {
        let opened = guarded(|| algorithms::Service::from_bytes_with_annex(bytes).map_err(not_saved))?;
        Ok((Self(opened.0), opened.1))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<(Self, Vec<u8>)> {
        Self::from_bytes(&saved::read(&path).map_err(not_saved)?)
    }

    fn to_bytes(&self, annex: &[u8]) -> PyResult<Vec<u8>> {
        guarded(|| self.0.to_bytes_with(annex).map_err(not_saved))
    }

    /// The service's lock is held only while attached, so that no thread can hold it across a fork.
    fn save(&self, py: Python<'_>, path: PathBuf, annex: &[u8]) -> PyResult<()> {
        let bytes = self.to_bytes(annex)?;
        py.detach(|| saved::replace(&path, &bytes).map_err(not_saved))
    }

    /// The names are looked up here, before another thread can retire one.
    #[pyo3(signature = (names, context=None, among=None, exclude=Vec::new()))]
    fn choose<'py>(
        &self,
        names: &Bound<'py, PyDict>,
        context: Option<&Bound<'_, PyAny>>,
        among: Option<Vec<PyBackedStr>>,
        exclude: Vec<PyBackedStr>,
    ) -> PyResult<Chosen<'py>> {
        let context = context.map(context_name).transpose()?;
        let request =
            context.as_deref().into_iter().fold(Request::new().excluding(texts(&exclude)), Request::in_context);
        let request = among.iter().fold(request, |request, among| request.among(texts(among)));
        let (ticket, wanted) = (call(|| self.0.choose_for(&request))?, PyList::empty(names.py()));
        let name = |text: &str| names.as_any().get_item(text);
        ticket.wanted().try_for_each(|text| wanted.append(name(text)?))?;
        Ok((ticket.number(), name(ticket.name())?, wanted, ticket.probability(), Ticket(ticket)))
    }

    fn report(&self, ticket: &Ticket, losses: Vec<(PyBackedStr, f64)>) -> PyResult<()> {
        call(|| self.0.report(&ticket.0, &losses))
    }

    fn abandon(&self, ticket: &Ticket) -> PyResult<()> {
        call(|| self.0.abandon(&ticket.0))
    }

    #[pyo3(signature = (action, loss, context))]
    fn observe(&self, action: &str, loss: f64, context: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let context = context.map(context_name).transpose()?;
        call(|| self.0.observe_table(&[action], &[loss], context.as_deref().as_slice()))
    }

    /// `actions` has each action's heading and its text, in order. Returns the reader's notes.
    fn observe_table(
        &self,
        log: Log,
        keys: &Bound<'_, PyAny>,
        actions: Vec<(String, String)>,
    ) -> PyResult<Vec<String>> {
        let options: TableOptions =
            sidelong_eval::options_from(TableOptions::KEYS, &values::table(keys)?).map_err(refused)?;
        let table = guarded(|| match log {
            Log::File(path) => TableValues::read(path, &options).map_err(unread),
            Log::Table(table) => table.read(|frame| frame.values(&options)).map_err(unread),
        })?;
        let texts: HashMap<&String, &String> = actions.iter().map(|(heading, text)| (heading, text)).collect();
        let names: Vec<&str> = match &table.names {
            Some(headings) => headings.iter().map(|heading| texts.get(heading).unwrap_or(&heading).as_str()).collect(),
            None if table.actions == actions.len() => actions.iter().map(|action| &*action.1).collect(),
            None => {
                let (columns, count) = (table.actions, actions.len());
                let sizes =
                    format!("the table has {columns} columns with no names, and the service has {count} actions");
                return Err(refused(sizes));
            }
        };
        let rows = table.contexts.iter().flat_map(|it| it.rounds.iter().map(|&row| &*it.names[row as usize]));
        call(|| self.0.observe_table(&names, &table.values, &Vec::from_iter(rows)))?;
        Ok(table.notes)
    }

    fn news(&self) -> PyResult<Vec<u8>> {
        call(|| self.0.news())
    }

    fn hear(&self, news: &[u8]) -> PyResult<()> {
        call(|| self.0.hear(news))
    }

    fn set_available(&self, action: &str, available: bool) -> PyResult<()> {
        call(|| self.0.set_available(action, available))
    }

    fn add(&self, action: &str) -> PyResult<()> {
        call(|| self.0.add(action))
    }

    fn retire(&self, action: &str) -> PyResult<()> {
        call(|| self.0.retire(action))
    }

    fn set_graph(&self, graph: &Graph) -> PyResult<()> {
        call(|| self.0.set_graph(&graph.0))
    }

    fn set_switching_cost(&self, cost: GivenCost, actions: Vec<String>) -> PyResult<()> {
        let cost = cost_among(&cost, &actions)?;
        call(|| self.0.set_switching_cost(cost))
    }

    fn reseed(&self, seed: u64) {
        self.0.reseed(seed);
    }

    fn beliefs(&self) -> PyResult<Vec<Belief>> {
        let parts = |it: algorithms::Belief| {
            (it.name().into(), (it.is_available(), it.mean(), it.standard_error(), it.count(), it.age()))
        };
        call(|| Ok(self.0.beliefs().into_iter().map(parts).collect()))
    }

    fn leader(&self) -> PyResult<Option<String>> {
        call(|| Ok(self.0.leader()))
    }

    /// The fields of `sidelong.Counts`, in order.
    fn counts(&self) -> [u64; 8] {
        let it = self.0.counts();
        [
            it.chosen(),
            it.reported(),
            it.abandoned(),
            it.expired(),
            it.open(),
            it.clamped(),
            it.set_aside(),
            it.refused(),
        ]
    }
}
