//! The kinds that an experiment file can name, each with its constructor.

mod adversaries;
mod adversary_context;
mod changing;
mod contexts;
mod cost_file;
mod costs;
mod entry;
mod files;
mod graphs;
mod kind;
mod learners;
mod named_set;
mod semi_bandits;
mod tables;
mod vertices;

use std::sync::Arc;

pub use adversary_context::AdversaryContext;
pub(crate) use changing::Actions;
pub(crate) use entry::Entry;
pub use files::options_from;
use kind::Constructors;
pub(crate) use named_set::with_names;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sidelong_adversaries::{Adversary, Availability, GraphSequence};
pub use sidelong_algorithms::catalogue::Kind;
use sidelong_algorithms::decisions::DecisionSet;
use sidelong_algorithms::{ActionSpace, Cost, Learner, Setting};
use sidelong_graphs::Graph;

use crate::game::AnyGame;
use crate::{BuildError, ContextSequence, ExperimentError, Parameters};

type Built<T> = Result<T, BuildError>;
type StartGame = dyn Fn(&Parameters<'_>, Entry, Box<dyn Adversary>) -> Built<Box<dyn AnyGame>> + Send + Sync;
type BuildAdversary = dyn Fn(&Parameters<'_>, &AdversaryContext<'_>) -> Built<Box<dyn Adversary>> + Send + Sync;
type BuildGraph = dyn Fn(&Parameters<'_>, &Registry, u64) -> Built<Actions> + Send + Sync;
type BuildAvailability = dyn Fn(&Parameters<'_>, &ActionSpace, u64) -> Built<Availability> + Send + Sync;
type BuildContexts = dyn Fn(&Parameters<'_>) -> Built<ContextSequence> + Send + Sync;
type BuildCost = dyn Fn(&Parameters<'_>, &ActionSpace) -> Built<Cost> + Send + Sync;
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
    availabilities: Constructors<BuildAvailability>,
    contexts: Constructors<BuildContexts>,
    costs: Constructors<BuildCost>,
}

impl Registry {
    /// Every kind that Sidelong has.
    pub fn standard() -> Self {
        let empty = Self {
            learners: Constructors::new("learner", &["batch", "cover", "label"]),
            adversaries: Constructors::new("adversary", &[]),
            graphs: Constructors::new("graph", &["blind"]),
            decision_sets: Constructors::new("decision set", &[]),
            availabilities: Constructors::new("availability", &[]),
            contexts: Constructors::new("context", &[]),
            costs: Constructors::new("switching cost", &[]),
        };
        let mut standard =
            [learners::add, semi_bandits::add, adversaries::add, graphs::add, changing::add, contexts::add, costs::add]
                .into_iter()
                .fold(empty, |registry, add| add(registry));
        standard.graphs.mark_as_built_in();
        standard.decision_sets.mark_as_built_in();
        standard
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

    /// Adds a family of graphs. Its graph is built once, from a seed that derives from the experiment's. It also
    /// takes `blind`.
    pub fn with_graph(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, u64) -> Built<Graph> + Send + Sync + 'static,
    ) -> Self {
        self.add_graph(kind, move |parameters, seed| vertices::with_blind(build(parameters, seed)?, parameters, None));
        self
    }

    /// Adds a graph whose constructor sees to `blind`.
    fn add_graph(&mut self, kind: Kind, build: impl Fn(&Parameters<'_>, u64) -> Built<Graph> + Send + Sync + 'static) {
        self.graphs.put(kind, Arc::new(move |given, _, seed| Ok(ActionSpace::from(&build(given, seed)?).into())));
    }

    /// Adds a `[graph]` that changes from round to round, and gives it the key `informed`. The sequence is built once,
    /// from a seed that derives from the experiment's, and each repeat asks it for graphs under a seed of its own.
    ///
    /// ```
    /// use sidelong_adversaries::Fading;
    /// use sidelong_eval::{Kind, Registry};
    ///
    /// let kind = Kind::new("flickering-ring", "a cycle, of which half is there").with_parameter("vertices", "how many");
    /// let registry = Registry::standard().with_graph_sequence(kind, |parameters, _seed| {
    ///     Ok(Fading::new(&sidelong_graphs::generate::cycle(parameters.required("vertices")?)?, 0.5)?)
    /// });
    /// assert!(registry.graphs().any(|kind| kind.name() == "flickering-ring"));
    /// ```
    pub fn with_graph_sequence<S: GraphSequence + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, u64) -> Built<S> + Send + Sync + 'static,
    ) -> Self {
        self.add_graph_sequence(kind, move |parameters, _, seed| build(parameters, seed));
        self
    }

    fn add_graph_sequence<S: GraphSequence + 'static>(
        &mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, &Self, u64) -> Built<S> + Send + Sync + 'static,
    ) {
        let kind = kind.with_parameter("informed", "whether a learner may see a round's graph first; false by default");
        let build = move |parameters: &Parameters<'_>, registry: &Self, seed| {
            if parameters.has("blind") {
                return Err(parameters.error("blind", "a graph that changes cannot have blind actions").into());
            }
            Actions::changing(Arc::new(build(parameters, registry, seed)?), parameters)
        };
        self.graphs.put(kind, Arc::new(build));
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

    /// The kinds for `[availability]`.
    pub fn availabilities(&self) -> impl Iterator<Item = &Kind> {
        self.availabilities.kinds()
    }

    /// The kinds for `[context]`.
    pub fn contexts(&self) -> impl Iterator<Item = &Kind> {
        self.contexts.kinds()
    }

    /// The kinds for a `switching_cost` that is not one number.
    pub fn costs(&self) -> impl Iterator<Item = &Kind> {
        self.costs.kinds()
    }

    /// The keys that a learner of this kind takes.
    pub(crate) fn learner_keys(&self, name: &str) -> Option<Vec<String>> {
        let kind = self.learners().find(|kind| kind.name() == name)?;
        Some(self.learners.keys(kind).map(String::from).collect())
    }

    /// The version that a kind of learner declares, after a name for the kind.
    pub(crate) fn learner_version(&self, name: &str) -> Option<(String, String)> {
        self.learners.version(name)
    }

    /// The same for each other kind that an experiment names.
    pub(crate) fn game_versions(&self, top: &toml::Table) -> Vec<(String, String)> {
        [
            self.adversaries.versions(top, "adversary"),
            self.graphs.versions(top, "graph"),
            self.decision_sets.versions(top, "decisions"),
            self.availabilities.versions(top, "availability"),
        ]
        .concat()
    }

    /// Whether the experiment's seed may change this `[graph]`.
    pub(crate) fn graph_is_seeded(&self, parameters: &Parameters<'_>) -> bool {
        self.graphs.is_seeded(parameters.raw())
    }

    /// Whether it may change these `[decisions]`.
    pub(crate) fn decision_set_is_seeded(&self, parameters: &Parameters<'_>) -> bool {
        self.decision_sets.is_seeded(parameters.raw())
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

    /// The game of a `[graph]`, which may change.
    pub(crate) fn graph_game(&self, parameters: &Parameters<'_>, seed: u64) -> Built<Actions> {
        let (_, build, parameters) = self.graphs.find(parameters)?;
        build(&parameters, self, seed)
    }

    /// A fixed graph.
    pub(crate) fn graph(&self, parameters: &Parameters<'_>, seed: u64) -> Built<Graph> {
        match self.graph_game(parameters, seed)? {
            Actions { space, graphs: None } => Ok(space.graph().clone()),
            _ => Err(parameters
                .error("kind", "this kind changes from round to round, and a fixed graph is needed")
                .into()),
        }
    }

    pub(crate) fn availability(
        &self,
        parameters: &Parameters<'_>,
        space: &ActionSpace,
        seed: u64,
    ) -> Result<Availability, ExperimentError> {
        let (_, build, declared) = self.availabilities.find(parameters)?;
        build(&declared, space, seed).map_err(|cause| parameters.place(cause))
    }

    pub(crate) fn decision_set(&self, parameters: &Parameters<'_>, seed: u64) -> Built<Arc<dyn DecisionSet>> {
        let (_, build, parameters) = self.decision_sets.find(parameters)?;
        build(&parameters, seed)
    }
}
