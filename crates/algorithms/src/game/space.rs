//! What can be played, and what playing it shows.

use std::sync::{Arc, OnceLock};

use sidelong_graphs::{
    Budget, Graph, Observability, StarCover, acyclic_bound, blind_domination, generate, independence,
};

use super::changes::Changes;
use crate::LearnerError;
use crate::decisions::DecisionSet;
use crate::error::within;

/// What can be played, and what playing it shows.
///
/// In the *graph game* a learner plays one action and may watch those that it shows. In the *semi-bandit game* it
/// plays a decision, which is a set of actions, and may watch those. Clones share their storage, and the cover and
/// the independence bound are each computed once, when first asked for.
///
/// A game may also have a [`Feature`](crate::Feature): [blind](Graph::with_blind) actions,
/// [graphs that change](Self::with_changing_graphs), or [decisions that do](Self::with_availability).
#[derive(Clone)]
pub struct ActionSpace {
    graph: Graph,
    pub(super) decisions: Option<Arc<dyn DecisionSet>>,
    cover: Arc<OnceLock<StarCover>>,
    found: Arc<Found>,
    /// `None` for a game with no feature, which is then told from the others by one test.
    pub(super) changes: Option<Box<Changes>>,
}

/// What the solvers have been asked of the graph.
#[derive(Default)]
struct Found {
    acyclic_bound: OnceLock<usize>,
    independence: OnceLock<usize>,
    showing_blind: OnceLock<Vec<usize>>,
}

impl From<&Graph> for ActionSpace {
    /// The graph game, with the cover of [`StarCover::best`].
    fn from(graph: &Graph) -> Self {
        let changes = graph.has_blind().then(Box::default);
        Self { graph: graph.clone(), decisions: None, cover: Arc::default(), found: Arc::default(), changes }
    }
}

impl ActionSpace {
    /// The semi-bandit game on this decision set.
    pub fn semi_bandit(decisions: Arc<dyn DecisionSet>) -> Result<Self, LearnerError> {
        let mut graph = generate::empty(decisions.action_count())?;
        within("the largest decision's size", decisions.max_size() as f64, 1.0..=graph.vertex_count() as f64)?;
        if let Some(names) = decisions.action_names() {
            graph = graph.with_names(names)?;
        }
        Ok(Self { decisions: Some(decisions), ..Self::from(&graph) })
    }

    /// The number of actions: K, or d in the semi-bandit game.
    #[inline]
    pub fn action_count(&self) -> usize {
        self.graph.vertex_count()
    }

    /// The feedback graph, which also names the actions. In the semi-bandit game it has no edges. Where graphs
    /// change it is their union, and [`round_graph`](Self::round_graph) is the round's.
    #[inline]
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The decision set, in the semi-bandit game.
    #[inline]
    pub fn decisions(&self) -> Option<&dyn DecisionSet> {
        self.decisions.as_deref()
    }

    /// The star cover, whose hubs are R.
    #[inline]
    pub fn cover(&self) -> &StarCover {
        self.cover.get_or_init(|| StarCover::best(&self.graph))
    }

    /// An upper bound on the independence number α or, on a directed graph, on the largest acyclic induced subgraph.
    /// Where graphs change it is the number that [`with_independence`](Self::with_independence) gave.
    pub fn independence_bound(&self) -> usize {
        let of_graph = || *self.found.acyclic_bound.get_or_init(|| acyclic_bound(&self.graph, Budget::default()));
        self.graph_rules().map_or_else(of_graph, |rules| rules.independence)
    }

    /// An upper bound on α, with direction ignored.
    pub(crate) fn undirected_independence_bound(&self) -> usize {
        *self.found.independence.get_or_init(|| independence(&self.graph, Budget::default()).upper())
    }

    /// A small set, in rising order, that shows every blind action.
    pub(crate) fn showing_blind(&self) -> &[usize] {
        self.found.showing_blind.get_or_init(|| blind_domination(&self.graph, Budget::default()).set().to_vec())
    }

    pub(super) fn with_hubs(self, hubs: &[usize]) -> Result<Self, LearnerError> {
        Ok(Self { cover: Arc::new(StarCover::from_hubs(&self.graph, hubs.iter().copied())?.into()), ..self })
    }

    /// The hubs, if anything has chosen or asked for them.
    pub(crate) fn known_hubs(&self) -> Option<&[usize]> {
        self.cover.get().map(StarCover::hubs)
    }

    /// Refuses a graph in which nothing shows some action, and names the action.
    pub fn require_observable(&self) -> Result<(), LearnerError> {
        let graph = self.graph();
        match graph.blind().find(|&action| graph.observability_of(action) == Observability::Unobservable) {
            Some(action) => Err(LearnerError::Unobservable(graph.name(action).into())),
            None => Ok(()),
        }
    }

    /// The decision set, or a refusal of the graph game, for a learner that plays decisions.
    pub fn require_decisions(&self) -> Result<&dyn DecisionSet, LearnerError> {
        let reason = "this learner plays the semi-bandit game, which needs a decision set in place of a graph";
        self.decisions().ok_or_else(|| LearnerError::Unfit(reason.into()))
    }

    /// Refuses the semi-bandit game, for a learner that plays one action at a time.
    pub fn require_graph_game(&self) -> Result<(), LearnerError> {
        match self.decisions {
            None => Ok(()),
            Some(_) => Err(LearnerError::Unfit("this learner plays one action at a time, not a decision set".into())),
        }
    }
}

impl std::fmt::Debug for ActionSpace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("ActionSpace"))
            .field("actions", &self.action_count())
            .field("semi_bandit", &self.decisions.is_some())
            .finish_non_exhaustive()
    }
}
