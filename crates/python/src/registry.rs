//! The standard registry, with the Python objects of one experiment added to it as kinds.

use std::collections::HashMap;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sidelong_eval::{self as eval, BuildError, Kind, Parameters};
use toml::Value;

use crate::adversary::OwnAdversary;
use crate::errors::keep;
use crate::graph::Graph;
use crate::learner::OwnLearner;
use crate::table::Table;

/// A class of the user's.
#[derive(FromPyObject)]
struct Class {
    name: String,
    about: String,
    version: Option<String>,
    keys: Vec<String>,
    /// Takes the parameters that the experiment gives, and returns what builds an instance from a setting and a seed.
    maker: Py<PyAny>,
}

impl Class {
    fn kind(&self) -> Kind {
        let kind =
            Kind::new(&self.name, &self.about).with_version(self.version.as_deref().unwrap_or(eval::UNKNOWN_VERSION));
        self.keys.iter().fold(kind, |kind, key| kind.with_parameter(key, ""))
    }

    fn build<T>(
        &self,
        parameters: &Parameters<'_>,
        build: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<T, BuildError> {
        let mut given = toml::Table::new();
        for key in &self.keys {
            given.extend(parameters.optional(key)?.map(|value| (key.clone(), value)));
        }
        Ok(Python::attach(|py| build(&self.maker.bind(py).call1((object(py, &given.into())?,))?)).map_err(keep)?)
    }
}

fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::String(text) => text.into_bound_py_any(py),
        Value::Integer(number) => number.into_bound_py_any(py),
        Value::Float(number) => number.into_bound_py_any(py),
        Value::Boolean(flag) => flag.into_bound_py_any(py),
        Value::Datetime(time) => time.to_string().into_bound_py_any(py),
        Value::Array(items) => {
            items.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Table(table) => {
            let entries = PyDict::new(py);
            table.iter().try_for_each(|(key, item)| entries.set_item(key, object(py, item)?))?;
            Ok(entries.into_any())
        }
    }
}

/// The objects of one experiment, as `_description.Description` collects them.
#[derive(FromPyObject)]
pub(crate) struct Objects {
    graphs: HashMap<String, Py<Graph>>,
    tables: HashMap<String, Table>,
    learners: Vec<Class>,
    adversaries: Vec<Class>,
}

impl Objects {
    pub(crate) fn has_classes(&self) -> bool {
        !self.learners.is_empty() || !self.adversaries.is_empty()
    }

    /// Graphs and tables become the kind "data", whose key `data` says which is meant.
    pub(crate) fn registry(self) -> eval::Registry {
        let Self { graphs, tables, learners, adversaries } = self;
        let mut registry = eval::Registry::standard();
        let data = Kind::new("data", "An object in Python").with_parameter("data", "the object");
        if !graphs.is_empty() {
            registry = registry.with_graph(data.clone(), move |given, _| Ok(chosen(&graphs, given)?.get().0.clone()));
        }
        if !tables.is_empty() {
            registry = registry
                .with_table(data, move |given, options| chosen(&tables, given)?.read(|frame| frame.losses(options)));
        }
        for class in learners {
            registry = registry.with_learner(class.kind(), move |given, setting| {
                class.build(given, |make| OwnLearner::new(make, setting))
            });
        }
        for class in adversaries {
            registry = registry.with_adversary(class.kind(), move |given, context| {
                let rules = (context.horizon()?, context.switching_cost());
                class.build(given, |make| OwnAdversary::new(make, context.space().ok(), rules, context.seed()))
            });
        }
        registry
    }
}

fn chosen<'a, T>(objects: &'a HashMap<String, T>, given: &Parameters<'_>) -> Result<&'a T, BuildError> {
    let name: String = given.required("data")?;
    Ok(objects.get(&name).ok_or_else(|| given.error("data", format!("`data` must be an object, not `{name}`")))?)
}

/// A kind's name, its description, and each parameter with its meaning.
type Described = (String, String, Vec<(String, String)>);

/// The built-in kinds, under the key of an experiment that takes them.
#[pyfunction]
pub(crate) fn kinds() -> Vec<(&'static str, Vec<Described>)> {
    let described = |kind: &Kind| {
        let parameters = kind.parameters().map(|(key, about)| (key.into(), about.into()));
        (kind.name().into(), kind.about().into(), parameters.collect())
    };
    eval::Registry::standard().kinds().map(|(key, kinds)| (key, kinds.iter().map(described).collect())).into()
}
