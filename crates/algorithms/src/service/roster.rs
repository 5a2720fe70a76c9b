//! A service's actions, by name.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sidelong_graphs::{Graph, generate};

use super::ServiceError;
use super::setting::Units;
use crate::Estimate;

/// One action. Times are counted in choices.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Action {
    pub(super) name: String,
    pub(super) is_available: bool,
    /// When it was added, or its last outage ended. What an earlier ticket says of it is set aside.
    pub(super) since: u64,
    /// The last ticket that shows it, and the latest of those to be closed, each plus one.
    pub(super) asked: u64,
    pub(super) answered: u64,
    /// When its last loss arrived.
    pub(super) seen_at: u64,
}

/// The actions, and which shows which.
#[derive(Debug, Clone)]
pub(super) struct Roster {
    pub(super) actions: Vec<Action>,
    pub(super) graph: Graph,
    places: HashMap<String, usize>,
    available: usize,
}

impl Action {
    fn new(name: &str, now: u64) -> Self {
        Self { name: name.into(), is_available: true, since: now, asked: 0, answered: 0, seen_at: 0 }
    }
}

impl Roster {
    pub(super) fn new<Name: AsRef<str>>(names: impl IntoIterator<Item = Name>) -> Result<Self, ServiceError> {
        let actions: Vec<Action> = names.into_iter().map(|name| Action::new(name.as_ref(), 0)).collect();
        let graph = generate::empty(actions.len().max(1))?;
        Self::of(actions, graph)
    }

    pub(super) fn of(actions: Vec<Action>, graph: Graph) -> Result<Self, ServiceError> {
        let mut places = HashMap::with_capacity(actions.len());
        for (place, action) in actions.iter().enumerate() {
            if places.insert(action.name.clone(), place).is_some() {
                return Err(ServiceError::NamedTwice(action.name.clone()));
            }
        }
        let available = actions.iter().filter(|action| action.is_available).count();
        if actions.is_empty() { Err(ServiceError::NoActions) } else { Ok(Self { actions, graph, places, available }) }
    }

    pub(super) fn find(&self, name: &str) -> Result<usize, ServiceError> {
        self.places.get(name).copied().ok_or_else(|| ServiceError::UnknownAction(name.into()))
    }

    #[inline]
    pub(super) fn has_available(&self) -> bool {
        self.available > 0
    }

    /// Says whether that is a change.
    pub(super) fn set_available(&mut self, place: usize, is_available: bool, now: u64) -> bool {
        let action = &mut self.actions[place];
        let changes = std::mem::replace(&mut action.is_available, is_available) != is_available;
        if changes {
            (action.since, action.answered) = (now, action.asked);
            self.available = if is_available { self.available + 1 } else { self.available - 1 };
        }
        changes
    }

    /// The graph on these actions that has the arcs of `named`.
    pub(super) fn matched(&self, named: &Graph) -> Result<Graph, ServiceError> {
        let places = (0..named.vertex_count()).map(|vertex| self.find(&named.name(vertex)));
        let places: Vec<usize> = places.collect::<Result<_, _>>()?;
        let graph = renumbered(named, self.actions.len(), |vertex| Some(places[vertex]))?;
        Ok(graph.with_blind(named.blind().map(|vertex| places[vertex]))?)
    }

    pub(super) fn add(&mut self, name: &str, now: u64) -> Result<(), ServiceError> {
        if self.places.contains_key(name) {
            return Err(ServiceError::NamedTwice(name.into()));
        }
        let (action, place) = (Action::new(name, now), self.actions.len());
        self.graph = renumbered(&self.graph, place + 1, Some)?;
        self.places.insert(action.name.clone(), place);
        self.actions.push(action);
        self.available += 1;
        Ok(())
    }

    /// Returns the place that it had.
    pub(super) fn retire(&mut self, name: &str) -> Result<usize, ServiceError> {
        let (gone, mut actions) = (self.find(name)?, self.actions.clone());
        actions.remove(gone);
        let place = |vertex: usize| (vertex != gone).then(|| vertex - usize::from(vertex > gone));
        let graph = renumbered(&self.graph, actions.len().max(1), place)?;
        *self = Self::of(actions, graph)?;
        Ok(gone)
    }
}

fn renumbered(graph: &Graph, count: usize, place: impl Fn(usize) -> Option<usize>) -> Result<Graph, ServiceError> {
    let edges = graph.edges().filter_map(|(from, to)| place(from).zip(place(to)));
    Ok(if graph.is_directed() { Graph::directed(count, edges) } else { Graph::undirected(count, edges) }?)
}

/// What a [`Service`](crate::Service) knows of one action, in the user's units.
#[derive(Debug, Clone, PartialEq)]
pub struct Belief {
    name: String,
    is_available: bool,
    count: f64,
    /// The mean, its standard error and its age.
    seen: Option<(f64, f64, u64)>,
}

impl Belief {
    pub(super) fn new(action: &Action, estimate: Option<Estimate>, units: Units, now: u64) -> Self {
        let seen =
            estimate.map(|it| (units.value(it.mean()), units.width() * it.standard_error(), now - action.seen_at));
        let count = estimate.map_or(0.0, |estimate| estimate.count());
        Self { name: action.name.clone(), is_available: action.is_available, count, seen }
    }

    /// The action's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it can be chosen.
    pub fn is_available(&self) -> bool {
        self.is_available
    }

    /// Its mean loss or reward, if any has been seen.
    pub fn mean(&self) -> Option<f64> {
        self.seen.map(|seen| seen.0)
    }

    /// The [standard error](Estimate::standard_error) of that mean.
    pub fn standard_error(&self) -> Option<f64> {
        self.seen.map(|seen| seen.1)
    }

    /// The [number of values](Estimate::count) that it rests on.
    pub fn count(&self) -> f64 {
        self.count
    }

    /// How many choices have been made since the last of them arrived.
    pub fn age(&self) -> Option<u64> {
        self.seen.map(|seen| seen.2)
    }
}
