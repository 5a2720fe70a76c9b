//! The kinds that an experiment file can name, each with its constructor.

mod adversaries;
mod context;
mod entry;
mod graphs;
mod kind;
mod learners;
mod named_set;
mod semi_bandits;

use std::sync::Arc;

pub use context::AdversaryContext;
pub(crate) use entry::Entry;
use kind::Constructors;
pub(crate) use named_set::with_names;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sidelong_adversaries::Adversary;
pub use sidelong_algorithms::catalogue::Kind;
use sidelong_algorithms::decisions::DecisionSet;
use sidelong_algorithms::{Learner, Setting};
use sidelong_graphs::Graph;

use crate::game::AnyGame;
use crate::{BuildError, ExperimentError, Parameters};

type Built<T> = Result<T, BuildError>;
type StartGame = dyn Fn(&Parameters<'_>, Entry, Box<dyn Adversary>) -> Built<Box<dyn AnyGame>> + Send + Sync;
type BuildAdversary = dyn Fn(&Parameters<'_>, &AdversaryContext<'_>) -> Built<Box<dyn Adversary>> + Send + Sync;
type BuildGraph = dyn Fn(&Parameters<'_>, u64) -> Built<Graph> + Send + Sync;
type BuildDecisionSet = dyn Fn(&Parameters<'_>, u64) -> Built<Arc<dyn DecisionSet>> + Send + Sync;

/// Names and constructors for learners, adversaries, graphs and decision sets.
///
/// Add your own, and experiment files can name it, with sweeps, reports and resume. A name that is already taken is
/// replaced, so your kind keeps its meaning even if a later release uses the same name.
///
/// ```
/// use sidelong_eval::{Kind, Registry};
/// use sidelong_graphs::Graph;
///
/// let kind = Kind::new("chain", "each action shows the next").with_parameter("vertices", "how many");
/// let registry = Registry::standard().with_graph(kind, |parameters, _seed| {
///     let vertices = parameters.required("vertices")?;
///     Ok(Graph::directed(vertices, (1..vertices).map(|next| (next - 1, next)))?)
/// });
/// assert!(registry.graphs().any(|kind| kind.name() == "chain"));
/// ```
#[derive(Debug, Clone)]
pub struct Registry {
    learners: Constructors<StartGame>,
    adversaries: Constructors<BuildAdversary>,
    graphs: Constructors<BuildGraph>,
    decision_sets: Constructors<BuildDecisionSet>,
}

impl Registry {
    /// Every kind that Sidelong has.
    pub fn standard() -> Self {
        let empty = Self {
            learners: Constructors::new("learner", &["batch", "cover", "label"]),
            adversaries: Constructors::new("adversary", &[]),
            graphs: Constructors::new("graph", &[]),
            decision_sets: Constructors::new("decision set", &[]),
        };
        [learners::add, semi_bandits::add, adversaries::add, graphs::add]
            .into_iter()
            .fold(empty, |registry, add| add(registry))
    }

    /// Adds a learner, which is built afresh for each run. Every learner also takes `batch`, `cover` and `label`.
    pub fn with_learner<L: Learner + Serialize + DeserializeOwned + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, &Setting) -> Built<L> + Send + Sync + 'static,
    ) -> Self {
        self.add_learner(kind, build);
        self
    }

    fn add_learner<L: Learner + Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, &Setting) -> Built<L> + Send + Sync + 'static,
    ) {
        let start = move |parameters: &Parameters<'_>, entry: Entry, adversary| {
            entry.start(&|setting| build(parameters, setting), adversary)
        };
        self.learners.put(kind, Arc::new(start));
    }

    /// Adds an adversary, which is built afresh for each run from the context's seed.
    pub fn with_adversary<A: Adversary + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, &AdversaryContext<'_>) -> Built<A> + Send + Sync + 'static,
    ) -> Self {
        self.adversaries.put(kind, Arc::new(move |parameters, context| Ok(Box::new(build(parameters, context)?))));
        self
    }

    /// Adds a family of graphs. Its graph is built once, from a seed that derives from the experiment's.
    pub fn with_graph(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, u64) -> Built<Graph> + Send + Sync + 'static,
    ) -> Self {
        self.graphs.put(kind, Arc::new(build));
        self
    }

    /// Adds a decision set, which is built once, from a seed that derives from the experiment's.
    pub fn with_decision_set<S: DecisionSet + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, u64) -> Built<S> + Send + Sync + 'static,
    ) -> Self {
        self.decision_sets.put(kind, Arc::new(move |parameters, seed| Ok(Arc::new(build(parameters, seed)?))));
        self
    }

    /// The kinds for `[[learners]]`.
    pub fn learners(&self) -> impl Iterator<Item = &Kind> {
        self.learners.kinds()
    }

    /// The kinds for `[adversary]`.
    pub fn adversaries(&self) -> impl Iterator<Item = &Kind> {
        self.adversaries.kinds()
    }

    /// The kinds for `[graph]`.
    pub fn graphs(&self) -> impl Iterator<Item = &Kind> {
        self.graphs.kinds()
    }

    /// The kinds for `[decisions]`.
    pub fn decision_sets(&self) -> impl Iterator<Item = &Kind> {
        self.decision_sets.kinds()
    }

    /// The keys that a learner of this kind takes.
    pub(crate) fn learner_keys(&self, name: &str) -> Option<Vec<String>> {
        let kind = self.learners().find(|kind| kind.name() == name)?;
        Some(self.learners.keys(kind).map(String::from).collect())
    }

    pub(crate) fn learner_kind(&self, parameters: &Parameters<'_>) -> Result<&Kind, ExperimentError> {
        Ok(self.learners.find(parameters)?.0)
    }

    pub(crate) fn start(
        &self,
        parameters: &Parameters<'_>,
        entry: Entry,
        adversary: Box<dyn Adversary>,
    ) -> Built<Box<dyn AnyGame>> {
        let (_, start, parameters) = self.learners.find(parameters)?;
        start(&parameters, entry, adversary)
    }

    pub(crate) fn graph(&self, parameters: &Parameters<'_>, seed: u64) -> Built<Graph> {
        let (_, build, parameters) = self.graphs.find(parameters)?;
        build(&parameters, seed)
    }

    pub(crate) fn decision_set(&self, parameters: &Parameters<'_>, seed: u64) -> Built<Arc<dyn DecisionSet>> {
        let (_, build, parameters) = self.decision_sets.find(parameters)?;
        build(&parameters, seed)
    }
}
