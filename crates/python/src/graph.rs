//! What there is to play: a graph on numbered vertices, or a decision set. `sidelong.Graph` holds the first, beside its
//! vertices' Python names.

use std::sync::Arc;
use std::time::Duration;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use sidelong_algorithms::decisions::DecisionSet;
use sidelong_algorithms::saved::Format;
use sidelong_eval::Registry;
use sidelong_graphs::{self as graphs, Budget};

use crate::errors::{not_saved, refused};
use crate::table::unread;
use crate::values::Document;
use crate::waiting::{is_given_up, wait};

const FORMAT: Format = Format::new(*b"SDLGGRPH", 1);

type Floor = (f64, Vec<usize>, usize);

#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Graph(pub(crate) graphs::Graph);

#[pymethods]
impl Graph {
    /// `ends` has two entries for each edge. If `directed` is not given, it is so unless every arc has its reverse.
    #[new]
    fn new(
        py: Python<'_>,
        vertices: usize,
        ends: PyReadonlyArray1<'_, usize>,
        directed: Option<bool>,
        names: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let ends = ends.as_array().to_vec();
        let build = move || {
            let edges = ends.as_chunks().0.iter().map(|&[from, to]| (from, to));
            let graph = match directed {
                Some(true) => graphs::Graph::directed(vertices, edges)?,
                Some(false) => graphs::Graph::undirected(vertices, edges)?,
                None => graphs::Graph::directed(vertices, edges)?.undirected_if_symmetric(),
            };
            match names {
                Some(names) => graph.with_names(names),
                None => Ok(graph),
            }
        };
        wait(py, || build().map(Self).map_err(refused))
    }

    /// The graph of an experiment's `[graph]` table, and the notes on what was read.
    #[staticmethod]
    fn described(py: Python<'_>, document: &Document) -> PyResult<(Self, Vec<String>)> {
        let file = document.0.clone();
        let build = move || Registry::standard().build_graph(&file);
        wait(py, move || build().map(|(graph, notes)| (Self(graph), notes)).map_err(unread))
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        FORMAT.open(bytes).map(Self).map_err(not_saved)
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        FORMAT.seal(&self.0).map_err(not_saved)
    }

    fn with_blind(&self, blind: Vec<usize>) -> PyResult<Self> {
        self.0.clone().with_blind(blind).map(Self).map_err(refused)
    }

    fn with_names(&self, names: Vec<String>) -> PyResult<Self> {
        self.0.clone().with_names(names).map(Self).map_err(refused)
    }

    fn names(&self) -> Vec<String> {
        names(&self.0)
    }

    fn ends<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<usize>> {
        PyArray1::from_iter(py, self.0.edges().flat_map(<[usize; 2]>::from))
    }

    fn edge_count(&self) -> usize {
        self.0.edge_count()
    }

    fn is_directed(&self) -> bool {
        self.0.is_directed()
    }

    fn blind(&self) -> Vec<usize> {
        self.0.blind().collect()
    }

    fn observability(&self) -> String {
        self.0.observability().to_string()
    }

    fn shows(&self, vertex: usize) -> PyResult<&[usize]> {
        Ok(self.0.shows(existing(&self.0, vertex)?))
    }

    /// The lower bound, the upper bound and the set.
    fn solve(&self, py: Python<'_>, number: &str, seconds: f64) -> PyResult<(usize, usize, Vec<usize>)> {
        let solve = match number {
            "domination" => graphs::domination,
            "independence" => graphs::independence,
            _ => graphs::weak_domination,
        };
        let graph = self.0.clone();
        let found = wait(py, move || Ok(solve(&graph, budget(seconds))))?;
        Ok((found.lower(), found.upper(), found.set().to_vec()))
    }

    /// The class under switching costs, its witness, and any floor with its set and that set's m.
    fn switching(&self, py: Python<'_>, horizon: u64, seconds: f64) -> PyResult<(String, Vec<usize>, Option<Floor>)> {
        let graph = self.0.clone();
        wait(py, move || {
            let (class, found) = (graph.switching_class(), graphs::few_observers(&graph, budget(seconds)));
            let floor = found.map(|found| (found.floor(horizon), found.set().to_vec(), found.observers()));
            Ok((class.to_string(), class.witness().to_vec(), floor))
        })
    }

    fn __eq__(&self, other: &Self) -> bool {
        let (one, other) = (&self.0, &other.0);
        (one.vertex_count(), one.is_directed()) == (other.vertex_count(), other.is_directed())
            && (0..one.vertex_count()).all(|vertex| one.shows(vertex) == other.shows(vertex))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

#[pyclass(frozen, module = "sidelong._native")]
pub(crate) struct Decisions(pub(crate) Arc<dyn DecisionSet>);

#[pymethods]
impl Decisions {
    /// The set of an experiment's `[decisions]` table, and the notes on what was read.
    #[staticmethod]
    fn described(py: Python<'_>, document: &Document) -> PyResult<(Self, Vec<String>)> {
        let file = document.0.clone();
        let build = move || Registry::standard().build_decision_set(&file);
        wait(py, move || build().map(|(set, notes)| (Self(set), notes)).map_err(unread))
    }
}

/// So many seconds, or until Ctrl-C.
fn budget(seconds: f64) -> Budget {
    Budget::time(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)).with_stop(is_given_up)
}

pub(crate) fn names(graph: &graphs::Graph) -> Vec<String> {
    (0..graph.vertex_count()).map(|vertex| graph.name(vertex).into_owned()).collect()
}

pub(crate) fn existing(graph: &graphs::Graph, vertex: usize) -> PyResult<usize> {
    let vertices = graph.vertex_count();
    if vertex < vertices { Ok(vertex) } else { Err(refused(graphs::GraphError::NoSuchVertex { vertex, vertices })) }
}
