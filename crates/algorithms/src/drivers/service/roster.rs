//! A service's actions: their names, their numbers, and which shows which.

use std::collections::{BTreeSet, HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use sidelong_graphs::{Graph, generate};

use super::error::ServiceError;
use crate::error::ensure;
use crate::{Cost, LearnerError};

/// A graph of up to this many vertices and edges is rebuilt as soon as an action with arcs is retired. A larger one keeps
/// those arcs, unused, until their number is needed again.
const SMALL_GRAPH: usize = 4096;
/// How many retired names a request may still mention, as a retry does that was under way at the time.
const JUST_RETIRED: usize = 64;

/// One action, or by default a number that none has. Times are counted in choices.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Action {
    pub(super) name: String,
    /// Its place in the order of adding, and when that was. `None` if the number is vacant.
    pub(super) added: Option<(u64, u64)>,
    pub(super) is_available: bool,
    /// When it was added, or its last outage ended. What an earlier ticket says of it is set aside.
    pub(super) since: u64,
    /// When its last loss arrived.
    pub(super) seen_at: u64,
    /// The tide at that time.
    pub(super) tide: f64,
}

impl Action {
    pub(super) fn new(name: &str, rank: u64, now: u64) -> Self {
        Self {
            name: name.into(),
            added: Some((rank, now)),
            is_available: true,
            since: now,
            tide: 1.0,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn see(&mut self, now: u64, tide: f64) {
        (self.seen_at, self.tide) = (now, tide);
    }
}

/// The actions by number. Each keeps its number until it is retired, and a new one takes the lowest that is vacant.
#[derive(Debug, Clone)]
pub(super) struct Roster {
    /// One for each of the graph's vertices.
    pub(super) actions: Vec<Action>,
    pub(super) graph: Graph,
    /// What a move costs, by number and in widths of the range, unless that is the same for every move.
    pub(super) pairs: Option<Cost>,
    numbers: HashMap<String, usize>,
    vacant: BTreeSet<usize>,
    available: usize,
    next_rank: u64,
    just_retired: VecDeque<String>,
}

impl Roster {
    pub(super) fn new<Name: AsRef<str>>(names: impl IntoIterator<Item = Name>) -> Result<Self, ServiceError> {
        let actions: Vec<Action> = (0..).zip(names).map(|(rank, name)| Action::new(name.as_ref(), rank, 0)).collect();
        let graph = generate::empty(actions.len().max(1))?;
        Self::of(actions, graph)
    }

    pub(super) fn resume(actions: Vec<Action>, graph: Graph, pairs: Option<Cost>) -> Result<Self, LearnerError> {
        let is_valid = |action: &Action| action.added.map_or(!action.is_available, |(rank, _)| rank < u64::MAX / 2);
        ensure(actions.len() == graph.vertex_count() && actions.iter().all(is_valid), "the actions")?;
        let pairs = pairs.map(|pairs| pairs.fitted(actions.len(), None)).transpose()?;
        Ok(Self { pairs, ..Self::of(actions, graph).map_err(|_| LearnerError::State("the actions' names"))? })
    }

    fn of(actions: Vec<Action>, graph: Graph) -> Result<Self, ServiceError> {
        let (mut numbers, mut vacant, mut next_rank) = (HashMap::with_capacity(actions.len()), BTreeSet::new(), 0);
        for (number, action) in actions.iter().enumerate() {
            let Some((rank, _)) = action.added else {
                vacant.insert(number);
                continue;
            };
            next_rank = next_rank.max(rank + 1);
            if numbers.insert(action.name.clone(), number).is_some() {
                return Err(ServiceError::NamedTwice(action.name.clone()));
            }
        }
        if numbers.is_empty() {
            return Err(ServiceError::NoActions);
        }
        let available = actions.iter().filter(|action| action.is_available).count();
        Ok(Self { actions, graph, pairs: None, numbers, vacant, available, next_rank, just_retired: VecDeque::new() })
    }

    pub(super) fn find(&self, name: &str) -> Result<usize, ServiceError> {
        self.numbers.get(name).copied().ok_or_else(|| ServiceError::UnknownAction(name.into()))
    }

    /// The numbers for a request's names, in rising order.
    pub(super) fn find_all(&self, names: &[&str]) -> Result<Vec<usize>, ServiceError> {
        let is_gone =
            |name: &str| !self.numbers.contains_key(name) && self.just_retired.iter().any(|gone| gone == name);
        let numbers = names.iter().filter(|name| !is_gone(name)).map(|name| self.find(name));
        let mut numbers = numbers.collect::<Result<Vec<usize>, _>>()?;
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    /// Whether the action with this number is the one that had it at that time.
    #[inline]
    pub(super) fn had(&self, number: usize, time: u64) -> bool {
        self.actions.get(number).and_then(|action| action.added).is_some_and(|(_, added_at)| added_at <= time)
    }

    /// The actions' numbers, in the order in which they were added.
    pub(super) fn in_order(&self) -> Vec<usize> {
        let mut numbers: Vec<usize> = self.numbers.values().copied().collect();
        numbers.sort_unstable_by_key(|&number| (self.actions[number].added, number));
        numbers
    }

    #[inline]
    pub(super) fn available(&self) -> usize {
        self.available
    }

    /// Says whether that is a change.
    pub(super) fn set_available(&mut self, number: usize, is_available: bool, now: u64) -> bool {
        let action = &mut self.actions[number];
        let changes = std::mem::replace(&mut action.is_available, is_available) != is_available;
        if changes {
            action.since = now;
            self.available = if is_available { self.available + 1 } else { self.available - 1 };
        }
        changes
    }

    /// The graph on these actions that has the arcs of `named`.
    pub(super) fn matched(&self, named: &Graph) -> Result<Graph, ServiceError> {
        let numbers = (0..named.vertex_count()).map(|vertex| self.find(&named.name(vertex)));
        let numbers: Vec<usize> = numbers.collect::<Result<_, _>>()?;
        let graph = renumbered(named, self.actions.len(), |vertex| Some(numbers[vertex]))?;
        Ok(graph.with_blind(named.blind().map(|vertex| numbers[vertex]))?)
    }

    /// Takes a cost that lists the actions in the order in which they were added.
    pub(super) fn set_cost(&mut self, cost: &Cost) -> Result<(), ServiceError> {
        let (cost, order) = (cost.clone().fitted(self.numbers.len(), None)?, self.in_order());
        self.pairs = (!cost.is_constant()).then_some(cost);
        let mut places = vec![None; self.actions.len()];
        order.into_iter().enumerate().for_each(|(place, number)| places[number] = Some(place));
        self.reprice(|number| places[number]);
        Ok(())
    }

    /// Gives each number the costs at its `place` among the present ones. A move from or to one with none costs the most.
    fn reprice(&mut self, place: impl Fn(usize) -> Option<usize>) {
        self.pairs = self.pairs.take().map(|pairs| pairs.renumbered((0..self.actions.len()).map(place)));
    }

    /// Returns the new action's number.
    pub(super) fn add(&mut self, name: &str, now: u64) -> Result<usize, ServiceError> {
        if self.numbers.contains_key(name) {
            return Err(ServiceError::NamedTwice(name.into()));
        }
        let count = self.actions.len();
        let number = self.vacant.first().copied().unwrap_or(count);
        if number == count {
            // The room to spare makes a run of additions take constant time each.
            self.rebuild(count + 1 + count / 16)?;
        } else if self.has_arcs(number) {
            self.rebuild(count)?;
        }
        self.actions[number] = Action::new(name, self.next_rank, now);
        self.numbers.insert(name.into(), number);
        self.vacant.remove(&number);
        self.available += 1;
        self.next_rank += 1;
        self.reprice(|other| (other < count && other != number).then_some(other));
        Ok(number)
    }

    /// Returns the number that it had.
    pub(super) fn retire(&mut self, name: &str) -> Result<usize, ServiceError> {
        let (number, left, count) = (self.find(name)?, self.numbers.len() - 1, self.actions.len());
        if left == 0 {
            return Err(ServiceError::NoActions);
        }
        self.available -= usize::from(std::mem::take(&mut self.actions[number]).is_available);
        self.numbers.remove(name);
        self.vacant.insert(number);
        self.just_retired.truncate(JUST_RETIRED - 1);
        self.just_retired.push_front(name.into());
        let may_shrink = 4 * left < count && (left < 64 || left.is_power_of_two());
        let last = may_shrink.then(|| self.actions.iter().rposition(|action| action.added.is_some())).flatten();
        match last.filter(|last| 2 * last < count) {
            Some(last) => self.rebuild(last + 1).map(|()| self.reprice(Some))?,
            None if count + self.graph.edge_count() <= SMALL_GRAPH && self.has_arcs(number) => self.rebuild(count)?,
            None => {}
        }
        Ok(number)
    }

    fn has_arcs(&self, number: usize) -> bool {
        self.graph.shows(number).len() > 1 || self.graph.shown_by(number).len() > 1
    }

    /// Makes room for just `count` numbers, and drops the arcs of those that are vacant.
    fn rebuild(&mut self, count: usize) -> Result<(), ServiceError> {
        self.graph = renumbered(&self.graph, count, |vertex| self.actions[vertex].added.map(|_| vertex))?;
        self.vacant.extend(self.actions.len()..count);
        self.vacant.split_off(&count);
        self.actions.resize_with(count, Action::default);
        Ok(())
    }
}

fn renumbered(graph: &Graph, count: usize, number: impl Fn(usize) -> Option<usize>) -> Result<Graph, ServiceError> {
    let edges = graph.edges().filter_map(|(from, to)| number(from).zip(number(to)));
    Ok(if graph.is_directed() { Graph::directed(count, edges) } else { Graph::undirected(count, edges) }?)
}
