//! What a service keeps under its lock, and the changes that its owner makes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::belief::Belief;
use super::chooser::{Chooser, Scene};
use super::error::ServiceError;
use super::line::Ready;
use super::news::Exchange;
use super::queues::Queued;
use super::roster::Roster;
use super::scouting::Scouting;
use super::setting::{Rules, ServiceSetting};
use super::ticket::{Ledger, Order, fresh_mark};
use super::units::{Outside, Units};
use super::waiting::Waiting;
use crate::catalogue::Options;
use crate::error::ensure;
use crate::{ActionSpace, AnyLearner, Contexts, Cost, Learner, LearnerError, Live, Random, Scout, Setting};

#[derive(Debug)]
pub(super) struct Dispatcher {
    pub(super) roster: Roster,
    pub(super) units: Units,
    pub(super) rules: Rules,
    pub(super) contexts: Contexts,
    pub(super) ledger: Ledger,
    pub(super) waiting: Waiting,
    pub(super) steering: Steering,
    pub(super) exchange: Exchange,
    pub(super) chooser: Box<dyn Chooser>,
    pub(super) scratch: Scratch,
}

/// What the service's own choices depend on.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Steering {
    pub(super) random: Random,
    /// The last ticket's action, and how many in a row it has had.
    pub(super) last: Option<(usize, u64)>,
    /// In a burst, the action whose turn it is, and the tickets that it has still to get.
    pub(super) turn: (usize, u64),
}

impl Steering {
    pub(super) fn new(seed: u64) -> Self {
        // The learner has the stream of the seed itself.
        Self { random: Random::new(!seed), last: None, turn: (0, 0) }
    }
}

/// What is not saved: room that spares allocations, and the watch for a fork.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub(super) order: Option<Arc<Order>>,
    pub(super) wanted: Vec<usize>,
    /// A report's actions, each with its loss unless that is set aside.
    pub(super) values: Vec<(usize, Option<f64>)>,
    pub(super) spare: Ready,
    process: forkguard::Guard,
}

impl Dispatcher {
    pub(super) fn new(kind: &str, options: &Options, given: ServiceSetting, seed: u64) -> Result<Self, ServiceError> {
        let ServiceSetting { mut roster, mut units, switching_cost, horizon, expiry, rules, clamps } = given;
        units.outside = if clamps { Outside::Clamped } else { units.outside };
        let named = roster.graph.clone().with_names(roster.actions.iter().map(|action| &*action.name))?;
        let cost = units.cost(&switching_cost)?;
        roster.set_cost(&cost)?;
        let setting = Setting::new(&named).with_switching_cost(cost)?;
        let setting = horizon.into_iter().try_fold(setting, Setting::with_horizon)?;
        let live = Live::new(setting.clone(), seed, |setting| AnyLearner::new(kind, options, setting))?;
        let chooser: Box<dyn Chooser> = if live.learner().name() == "scout" {
            Box::new(Scouting::new(Scout::with_options(options, &setting.with_memory(rules.warm_up + 1)?)?, seed))
        } else {
            Box::new(Queued::new(live)?)
        };
        let (ledger, waiting, steering) =
            (Ledger::new(expiry), Waiting::new(roster.actions.len()), Steering::new(seed));
        let (contexts, exchange, scratch) = Default::default();
        Ok(Self { roster, units, rules, contexts, ledger, waiting, steering, exchange, chooser, scratch })
    }

    pub(super) fn validate(&self) -> Result<(), LearnerError> {
        self.ledger.validate(self.contexts.len())?;
        let count = self.roster.actions.len();
        ensure(self.roster.actions.iter().all(|action| action.seen_at <= self.now()), "the actions")?;
        ensure(self.steering.last.is_none_or(|(last, _)| last < count), "the last action")?;
        ensure(self.units.is_valid(), "the range")?;
        self.rules.checked()?;
        self.waiting.validate(count, self.now())
    }

    #[inline]
    pub(super) fn now(&self) -> u64 {
        self.ledger.now()
    }

    /// In a process that has just been forked, becomes a replica of its own. The parent's open tickets will be answered
    /// to the parent.
    #[inline]
    pub(super) fn notice_fork(&mut self) {
        if self.scratch.process.detected_fork() {
            (0..self.roster.actions.len()).for_each(|action| self.waiting.excuse(action, self.ledger.now()));
            self.deliver();
            self.ledger.start_anew();
            self.exchange.start_anew();
            self.reseed(fresh_mark());
        }
    }

    pub(super) fn set_available(&mut self, name: &str, is_available: bool) -> Result<(), ServiceError> {
        let action = self.roster.find(name)?;
        if self.roster.set_available(action, is_available, self.now()) {
            self.waiting.excuse(action, self.now());
            self.deliver();
            self.chooser.reconsider((!is_available).then_some(action));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, name: &str) -> Result<(), ServiceError> {
        let now = self.now();
        self.change_actions("add an action", |roster| roster.add(name, now))
    }

    pub(super) fn retire(&mut self, name: &str) -> Result<(), ServiceError> {
        self.change_actions("retire an action", |roster| roster.retire(name))
    }

    /// `change` returns the number that it has filled or left vacant.
    fn change_actions(
        &mut self,
        what: &'static str,
        change: impl FnOnce(&mut Roster) -> Result<usize, ServiceError>,
    ) -> Result<(), ServiceError> {
        let scout = self.chooser.amend(what, "its weights and rates are set for the actions that it began with")?;
        let (count, edges) = (self.roster.actions.len(), self.roster.graph.edge_count());
        let action = change(&mut self.roster)?;
        if action < count {
            scout.forget(action);
            self.waiting.forget(action, self.ledger.now());
            self.exchange.forget(action);
            self.steering.last.take_if(|last| last.0 == action);
        }
        if self.roster.graph.edge_count() != edges {
            scout.unpair();
        }
        scout.resize(self.roster.actions.len());
        self.waiting.resize(self.roster.actions.len());
        self.deliver();
        self.replan();
        Ok(())
    }

    pub(super) fn set_graph(&mut self, named: &Graph) -> Result<(), ServiceError> {
        let scout =
            self.chooser.amend("change its graph", "its probes and rates are set for the graph that it began with")?;
        let graph = self.roster.matched(named)?;
        ActionSpace::from(&graph).require_support(scout)?;
        self.roster.graph = graph;
        scout.unpair();
        self.replan();
        Ok(())
    }

    pub(super) fn set_switching_cost(&mut self, cost: &Cost) -> Result<(), ServiceError> {
        let scout =
            self.chooser.amend("change its switching cost", "its batches are set for the cost that it began with")?;
        let cost = self.units.cost(cost)?;
        self.roster.set_cost(&cost)?;
        scout.set_switching_cost(cost.greatest());
        self.replan();
        Ok(())
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        self.chooser.reseed(seed);
        self.steering.random = Steering::new(seed).random;
        self.replan();
    }

    fn replan(&mut self) {
        self.chooser.reconsider(None);
        self.scratch.order = None;
    }

    pub(super) fn beliefs(&self) -> Vec<Belief> {
        let estimates = self.chooser.known().estimates();
        let belief = |it: usize| Belief::new(it, &self.roster.actions[it], estimates[it], self.units, self.now());
        self.roster.in_order().into_iter().map(belief).collect()
    }

    pub(super) fn leader(&self) -> Option<String> {
        let scene = Scene {
            roster: &self.roster,
            waiting: &self.waiting,
            exchange: &self.exchange,
            now: self.now(),
            context: None,
        };
        self.chooser.leader(scene).map(|leader| self.roster.actions[leader].name.clone())
    }
}
