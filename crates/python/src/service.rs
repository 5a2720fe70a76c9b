//! A service whose actions are named by text. `sidelong.Service` holds one, beside their Python names.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sidelong_algorithms::{self as algorithms, ServiceError, ServiceSetting};

use crate::errors::{guarded, not_saved, refused};
use crate::graph::Graph;
use crate::live::{options, unbuilt};
use crate::waiting::wait;

/// The keywords of `sidelong.Service` that are not the learner's.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Terms {
    actions: Vec<String>,
    graph: Option<Py<Graph>>,
    range: (f64, f64),
    rewards: bool,
    clamp: bool,
    switching_cost: f64,
    horizon: Option<u64>,
    expiry: Option<u64>,
}

impl Terms {
    fn setting(&self) -> Result<ServiceSetting, ServiceError> {
        let (setting, range) = (ServiceSetting::new(&self.actions)?, self.range.0..=self.range.1);
        let setting = if self.rewards { setting.with_rewards(range) } else { setting.with_losses(range) }?;
        let setting = setting.with_clamping(self.clamp).with_switching_cost(self.switching_cost)?;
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

/// An action's name, and the fields of `sidelong.Belief` in order.
type Belief = (String, (bool, Option<f64>, Option<f64>, f64, Option<u64>));

#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Service(algorithms::Service);

#[inline]
fn call<T>(work: impl FnOnce() -> Result<T, ServiceError>) -> PyResult<T> {
    guarded(|| work().map_err(refused))
}

#[pymethods]
impl Service {
    #[new]
    fn new(kind: String, keywords: &Bound<'_, PyDict>, terms: Terms, seed: u64) -> PyResult<Self> {
        let (options, setting) = (options(keywords)?, call(|| terms.setting())?);
        wait(keywords.py(), move || {
            algorithms::Service::new(&kind, &options, setting, seed).map(Self).map_err(|error| match error {
                ServiceError::Learner(error) => unbuilt(&kind, error),
                _ => refused(error),
            })
        })
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        guarded(|| algorithms::Service::from_bytes(bytes).map(Self).map_err(not_saved))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        guarded(|| algorithms::Service::load(path).map(Self).map_err(not_saved))
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        guarded(|| self.0.to_bytes().map_err(not_saved))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| guarded(|| self.0.save(path).map_err(not_saved)))
    }

    fn choose(&self) -> PyResult<Ticket> {
        call(|| self.0.choose().map(Ticket))
    }

    fn report(&self, ticket: &Ticket, losses: Vec<(String, f64)>) -> PyResult<()> {
        call(|| self.0.report(&ticket.0, &losses))
    }

    fn abandon(&self, ticket: &Ticket) -> PyResult<()> {
        call(|| self.0.abandon(&ticket.0))
    }

    fn observe(&self, action: &str, loss: f64) -> PyResult<()> {
        call(|| self.0.observe(action, loss))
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

    fn set_switching_cost(&self, cost: f64) -> PyResult<()> {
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
    fn counts(&self) -> [u64; 7] {
        let it = self.0.counts();
        [it.chosen(), it.reported(), it.abandoned(), it.expired(), it.open(), it.clamped(), it.set_aside()]
    }
}
