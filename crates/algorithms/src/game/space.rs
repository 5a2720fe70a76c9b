//! What can be played, and what playing it shows.

use std::sync::{Arc, OnceLock};

use sidelong_graphs::{
    Budget, FewObservers, Graph, Observability, StarCover, acyclic_bound, blind_domination, few_observers, generate,
    independence,
};

use super::Cost;
use super::parts::{Availability, GraphRules, Graphs, Parts};
use crate::decisions::{DecisionSet, Offer};
use crate::error::within;
use crate::{Feature, LearnerError};

/// What can be played, and what playing it shows.
///
/// In the *graph game* a learner plays one action and may watch those that it shows. In the *semi-bandit game* it
/// plays a decision, which is a set of actions, and may watch those. Clones share their storage, and the cover and
/// the independence bound are each computed once, when first asked for.
///
/// A game may also have a [`Feature`]: [blind](Graph::with_blind) actions, [graphs that
/// change](Self::with_changing_graphs), or [decisions that do](Self::with_availability). What belongs to one round is
/// reached through [`round`](Self::round).
#[derive(Clone)]
pub struct ActionSpace {
    graph: Graph,
    decisions: Option<Arc<dyn DecisionSet>>,
    cover: Arc<OnceLock<StarCover>>,
    found: Arc<Found>,
    pub(super) cost: Cost,
    pub(crate) parts: Parts,
    /// Whether it has no [features](Self::features), which the loops can then tell by one test.
    is_plain: bool,
}

/// What the solvers have been asked of the graph.
#[derive(Default)]
struct Found {
    few_observers: OnceLock<Option<FewObservers>>,
    acyclic_bound: OnceLock<usize>,
    independence: OnceLock<usize>,
    showing_blind: OnceLock<Vec<usize>>,
}

impl From<&Graph> for ActionSpace {
    /// The graph game, with the cover of [`StarCover::best`].
    fn from(graph: &Graph) -> Self {
        let (cover, found, parts, is_plain) = (Arc::default(), Arc::default(), Parts::default(), !graph.has_blind());
        Self { graph: graph.clone(), decisions: None, cover, found, cost: Cost::from(1.0), parts, is_plain }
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

    /// The game in which each round has a graph of its own, which [`Live::show_graph`](crate::Live::show_graph) takes.
    /// An `informed` learner may see it before it plays, and any other only afterwards.
    ///
    /// This space's graph names the actions, and is meant to have every arc that a round may have.
    pub fn with_changing_graphs(mut self, informed: bool) -> Result<Self, LearnerError> {
        let refuse = |reason: &str| Err(LearnerError::Unfit(reason.into()));
        if self.decisions.is_some() {
            return refuse("the semi-bandit game has no graph to change");
        }
        if self.graph().has_blind() {
            return refuse("a graph that changes cannot have blind actions");
        }
        let rules = GraphRules { informed, independence: self.action_count(), is_proved: true };
        self.parts.graphs = Some(Box::new(Graphs::new(rules)));
        Ok(Self { is_plain: false, ..self })
    }

    /// Where graphs change, takes the mean of their α for learners to be tuned by, in place of K. They claim a bound
    /// only if it `is_proved` to be no less than the true mean.
    pub fn with_independence(mut self, independence: usize, is_proved: bool) -> Result<Self, LearnerError> {
        within("the independence number", independence as f64, 1.0..=self.action_count() as f64)?;
        let Some(Graphs { rules, .. }) = self.parts.graphs.as_deref_mut() else {
            return Err(LearnerError::Unfit("a fixed graph has its own independence number".into()));
        };
        *rules = GraphRules { independence, is_proved, ..*rules };
        Ok(self)
    }

    /// The semi-bandit game in which only some actions can be played in each round, which
    /// [`Live::offer`](crate::Live::offer) takes. A bound is claimed only if every round's are drawn from one
    /// distribution, `independent` of the other rounds'.
    pub fn with_availability(mut self, independent: bool) -> Result<Self, LearnerError> {
        let reason = "availability needs a decision set: for one action a round, take the top 1 of the d actions";
        let offer = Offer::new(self.decisions.clone().ok_or_else(|| LearnerError::Unfit(reason.into()))?);
        self.parts.availability = Some(Box::new(Availability::new(independent, offer)));
        Ok(Self { is_plain: false, ..self })
    }

    /// What this game has beyond a fixed graph or decision set, and a learner must
    /// [support](crate::Learner::supports). Any game may have contexts, so they are not among these.
    pub fn features(&self) -> impl Iterator<Item = Feature> + use<> {
        let seen = |graphs: &Graphs| match graphs.rules.informed {
            true => Feature::InformedGraphs,
            false => Feature::UninformedGraphs,
        };
        let blind = self.graph.has_blind().then_some(Feature::BlindActions);
        let availability = self.availability_changes().then_some(Feature::Availability);
        [blind, self.parts.graphs.as_deref().map(seen), availability].into_iter().flatten()
    }

    /// Whether the game has no [features](Self::features).
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Whether each round has a graph of its own.
    #[inline]
    pub fn graphs_change(&self) -> bool {
        self.parts.graphs.is_some()
    }

    /// Whether each round has its own available actions.
    #[inline]
    pub fn availability_changes(&self) -> bool {
        self.parts.availability.is_some()
    }

    /// Whether the game is as the bounds assume: α is not merely estimated, and availability is independent.
    pub(crate) fn allows_bounds(&self) -> bool {
        self.parts.graphs.as_ref().is_none_or(|graphs| graphs.rules.is_proved)
            && self.parts.availability.as_ref().is_none_or(|availability| availability.independent)
    }

    /// What a move costs, as [`Setting::with_switching_cost`](crate::Setting::with_switching_cost) set it.
    ///
    /// A learner in [batches](crate::Batched) is built for a cost that is divided by the batch, but is lent the space of
    /// the real game. Its setting's [`switching_cost`](crate::Setting::switching_cost) gives the scale.
    #[inline]
    pub fn cost(&self) -> &Cost {
        &self.cost
    }

    /// The number of actions: K, or d in the semi-bandit game.
    #[inline]
    pub fn action_count(&self) -> usize {
        self.graph.vertex_count()
    }

    /// The feedback graph, which also names the actions. In the semi-bandit game it has no edges. Where graphs
    /// change it is their union, and the [round](Self::round) has its own.
    #[inline]
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The decision set, in the semi-bandit game.
    #[inline]
    pub fn decisions(&self) -> Option<&dyn DecisionSet> {
        self.decisions.as_deref()
    }

    /// The same, to keep: [`Live::from_bytes`](crate::Live::from_bytes) takes it.
    pub fn shared_decisions(&self) -> Option<Arc<dyn DecisionSet>> {
        self.decisions.clone()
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
        self.parts.graphs.as_ref().map_or_else(of_graph, |graphs| graphs.rules.independence)
    }

    /// An upper bound on α, with direction ignored.
    pub(crate) fn undirected_independence_bound(&self) -> usize {
        *self.found.independence.get_or_init(|| independence(&self.graph, Budget::default()).upper())
    }

    /// The set behind the graph's floor on regret, if the graph is [observable](sidelong_graphs::SwitchingClass).
    pub fn few_observers(&self) -> Option<&FewObservers> {
        self.found.few_observers.get_or_init(|| few_observers(&self.graph, Budget::default())).as_ref()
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
