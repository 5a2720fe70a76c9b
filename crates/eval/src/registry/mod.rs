//! The kinds that an experiment file can name, each with its constructor.

mod adversaries;
mod build_context;
mod changing;
mod contexts;
mod cost_file;
mod costs;
mod files;
mod graphs;
mod layer;
mod learners;
mod named_set;
mod semi_bandits;
mod tables;
mod vertices;

use std::sync::Arc;

pub(crate) use build_context::Actions;
pub use build_context::BuildContext;
pub use files::options_from;
use layer::{Constructor, Layer};
pub(crate) use named_set::named;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sidelong_adversaries::{Adversary, Availability, GraphSequence};
pub use sidelong_algorithms::catalogue::Kind;
use sidelong_algorithms::decisions::DecisionSet;
use sidelong_algorithms::{ActionSpace, Cost, Learner, Setting};
use sidelong_graphs::Graph;

use crate::game::{AnyGame, Entry};
use crate::{BuildError, ContextSequence, Parameters};

type Built<T> = Result<T, BuildError>;
type StartGame = Arc<dyn Fn(&Parameters<'_>, Entry) -> Built<Box<dyn AnyGame>> + Send + Sync>;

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
/// assert!(registry.kinds().iter().flat_map(|(_, kinds)| *kinds).any(|kind| kind.name() == "chain"));
/// ```
#[derive(Debug, Clone)]
pub struct Registry {
    pub(crate) learners: Layer<StartGame>,
    pub(crate) adversaries: Layer<Constructor<Box<dyn Adversary>>>,
    pub(crate) graphs: Layer<Constructor<Actions>>,
    pub(crate) decision_sets: Layer<Constructor<Actions>>,
    pub(crate) availabilities: Layer<Constructor<Availability>>,
    pub(crate) contexts: Layer<Constructor<ContextSequence>>,
    pub(crate) costs: Layer<Constructor<Cost>>,
}

impl Registry {
    /// Every kind that Sidelong has.
    pub fn standard() -> Self {
        let empty = Self {
            learners: Layer::new("learner", &["batch", "cover", "label"]),
            adversaries: Layer::new("adversary", &[]),
            graphs: Layer::new("graph", &["blind"]),
            decision_sets: Layer::new("decision set", &[]),
            availabilities: Layer::new("availability", &[]),
            contexts: Layer::new("context", &[]),
            costs: Layer::new("switching cost", &[]),
        };
        let mut standard =
            [learners::add, semi_bandits::add, adversaries::add, graphs::add, changing::add, contexts::add, costs::add]
                .into_iter()
                .fold(empty, |registry, add| add(registry));
        standard.graphs.built_in = standard.graphs.kinds.len();
        standard.decision_sets.built_in = standard.decision_sets.kinds.len();
        standard
    }

    /// Adds a learner, which is built afresh for each run. Every learner also takes `batch`, `cover` and `label`.
    pub fn with_learner<L: Learner + Serialize + DeserializeOwned + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, &Setting) -> Built<L> + Send + Sync + 'static,
    ) -> Self {
        self.learners.put(kind, Arc::new(move |given, entry| entry.start(&|setting| build(given, setting))));
        self
    }

    /// Adds an adversary, which is built afresh for each run from the context's seed.
    pub fn with_adversary<A: Adversary + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, &BuildContext<'_>) -> Built<A> + Send + Sync + 'static,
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
        let graph = move |given: &Parameters<'_>, seed| vertices::with_blind(build(given, seed)?, given, None);
        self.graphs
            .put(kind, Arc::new(move |given, context| Ok(ActionSpace::from(&graph(given, context.seed)?).into())));
        self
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
    /// assert!(registry.kinds().iter().flat_map(|(_, kinds)| *kinds).any(|kind| kind.name() == "flickering-ring"));
    /// ```
    pub fn with_graph_sequence<S: GraphSequence + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, u64) -> Built<S> + Send + Sync + 'static,
    ) -> Self {
        changing::put(&mut self, kind, move |given, context| build(given, context.seed));
        self
    }

    /// Adds a decision set, which is built once, from a seed that derives from the experiment's.
    pub fn with_decision_set<S: DecisionSet + 'static>(
        mut self,
        kind: Kind,
        build: impl Fn(&Parameters<'_>, u64) -> Built<S> + Send + Sync + 'static,
    ) -> Self {
        let actions = move |given: &Parameters<'_>, context: &BuildContext<'_>| {
            Ok(ActionSpace::semi_bandit(Arc::new(build(given, context.seed)?))?.into())
        };
        self.decision_sets.put(kind, Arc::new(actions));
        self
    }

    /// The kinds for `[[learners]]`.
    pub fn learners(&self) -> impl Iterator<Item = &Kind> {
        self.learners.kinds.iter()
    }

    /// Each key of an experiment that takes a kind, with the kinds that it can name.
    pub fn kinds(&self) -> [(&'static str, &[Kind]); 7] {
        [
            ("learners", &self.learners.kinds),
            ("adversary", &self.adversaries.kinds),
            ("graph", &self.graphs.kinds),
            ("decisions", &self.decision_sets.kinds),
            ("availability", &self.availabilities.kinds),
            ("context", &self.contexts.kinds),
            ("switching_cost", &self.costs.kinds),
        ]
    }
}
