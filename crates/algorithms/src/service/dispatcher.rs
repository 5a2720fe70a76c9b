//! What a service does under its lock.

use std::sync::Arc;

use sidelong_graphs::Graph;

use super::belief::Belief;
use super::chooser::{Choice, Chooser, Report, Scene};
use super::error::ServiceError;
use super::queues::Queued;
use super::roster::{Action, Roster};
use super::scouting::Scouting;
use super::setting::ServiceSetting;
use super::ticket::{Ledger, Order, Ticket};
use super::units::Units;
use crate::catalogue::Options;
use crate::error::ensure;
use crate::{ActionSpace, AnyLearner, Learner, LearnerError, Live, Scout, Setting};

#[derive(Debug)]
pub(super) struct Dispatcher {
    pub(super) roster: Roster,
    pub(super) units: Units,
    pub(super) ledger: Ledger,
    /// A moving mean of how many choices are made between a ticket and its report.
    pub(super) delay: f64,
    pub(super) chooser: Box<dyn Chooser>,
    pub(super) scratch: Scratch,
}

/// What is kept only to save allocations.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    order: Option<Arc<Order>>,
    /// A report's actions, each with its loss unless that is set aside.
    report: Vec<(usize, Option<f64>)>,
    actions: Vec<usize>,
    losses: Vec<f64>,
}

impl Dispatcher {
    pub(super) fn new(kind: &str, options: &Options, given: ServiceSetting, seed: u64) -> Result<Self, ServiceError> {
        let ServiceSetting { roster, units, switching_cost, horizon, expiry } = given;
        let named = roster.graph.clone().with_names(roster.actions.iter().map(|action| &*action.name))?;
        let setting = Setting::new(&named).with_switching_cost(units.cost(switching_cost)?)?;
        let setting = horizon.into_iter().try_fold(setting, Setting::with_horizon)?;
        let live = Live::new(setting, seed, |setting| AnyLearner::new(kind, options, setting))?;
        let chooser: Box<dyn Chooser> = match live.learner().name().as_str() {
            "scout" => Box::new(Scouting::new(Scout::with_options(options, live.setting())?, seed)),
            _ => Box::new(Queued::new(live)?),
        };
        Ok(Self { roster, units, ledger: Ledger::new(expiry), delay: 0.0, chooser, scratch: Scratch::default() })
    }

    pub(super) fn validate(&self) -> Result<(), LearnerError> {
        let is_past = |action: &Action| action.asked.max(action.seen_at) <= self.now();
        ensure(self.roster.actions.iter().all(is_past), "the actions")?;
        ensure(self.units.is_valid(), "the range")?;
        ensure((0.0..=self.now() as f64).contains(&self.delay), "the delay")?;
        self.ledger.validate()
    }

    #[inline]
    fn now(&self) -> u64 {
        self.ledger.counts.chosen()
    }

    #[inline]
    pub(super) fn choose(&mut self) -> Result<Ticket, ServiceError> {
        if self.roster.available() == 0 {
            return Err(ServiceError::NoneAvailable);
        }
        let now = self.now();
        // Until the first report, all that is known of the delay is that it is at least the time so far.
        let delay = if self.ledger.counts.reported == 0 { now as f64 } else { self.delay };
        let Choice { action, wanted, probability } = self.chooser.choose(Scene { roster: &self.roster, now, delay })?;
        let Roster { actions, graph, .. } = &mut self.roster;
        graph.shows(action).iter().for_each(|&shown| actions[shown].asked = now + 1);
        let wanted = wanted.unwrap_or(graph.shows(action)).iter().filter(|&&shown| actions[shown].added.is_some());
        let name = |&action: &usize| actions[action].name.clone();
        self.scratch.order.take_if(|order| order.action != action || order.wanted.len() != wanted.clone().count());
        let fresh = || Arc::new(Order { action, name: name(&action), wanted: wanted.map(name).collect() });
        Ok(self.ledger.give(self.scratch.order.get_or_insert_with(fresh).clone(), probability))
    }

    /// An open ticket's action, unless that has been retired.
    #[inline]
    fn check(&self, ticket: &Ticket) -> Result<Option<usize>, ServiceError> {
        match Some(self.ledger.check(ticket)?).filter(|&played| self.roster.had(played, ticket.number())) {
            Some(played) if self.roster.actions[played].name != ticket.name() => {
                Err(ServiceError::Foreign(ticket.number()))
            }
            played => Ok(played),
        }
    }

    pub(super) fn report<Name: AsRef<str>>(
        &mut self,
        ticket: &Ticket,
        values: &[(Name, f64)],
    ) -> Result<(), ServiceError> {
        let played = self.check(ticket)?;
        let clamped = self.read_report(ticket, played, values)?;
        let (now, Scratch { actions: seen, losses, .. }) = (self.now(), &self.scratch);
        let counts = &mut self.ledger.counts;
        counts.reported += 1;
        counts.clamped += clamped;
        counts.set_aside += (values.len() - seen.len()) as u64;
        let delay = (now - 1 - ticket.number()) as f64;
        self.delay += (delay - self.delay) / counts.reported.min(64) as f64;
        seen.iter().for_each(|&action| self.roster.actions[action].seen_at = now);
        self.chooser.take(Report { played, width: ticket.wanted().len(), seen, losses }, &self.roster.graph);
        self.close(ticket, played);
        Ok(())
    }

    /// Checks every value, and leaves in `scratch` those to be learnt from, in order. Returns how many were clamped.
    #[inline]
    fn read_report<Name: AsRef<str>>(
        &mut self,
        ticket: &Ticket,
        played: Option<usize>,
        values: &[(Name, f64)],
    ) -> Result<u64, ServiceError> {
        let (roster, Scratch { report, actions, losses, .. }) = (&self.roster, &mut self.scratch);
        let shown = played.map_or(&[][..], |played| roster.graph.shows(played));
        let mut clamped = 0;
        report.clear();
        for (name, value) in values {
            let name = name.as_ref();
            let place = played.filter(|_| name == ticket.name()).map_or_else(|| roster.find(name), Ok);
            // The ticket may be older than the graph.
            let is_shown = place.as_ref().is_ok_and(|action| shown.binary_search(action).is_ok());
            if !is_shown && !ticket.wanted().any(|wanted| wanted == name) {
                place?;
                return Err(ServiceError::NotShown { played: ticket.name().into(), action: name.into() });
            }
            let (loss, was_clamped) = self.units.loss(name, *value)?;
            clamped += u64::from(was_clamped);
            let counts =
                |action: usize| roster.actions[action].is_available && roster.actions[action].since <= ticket.number();
            report.extend(place.ok().map(|action| (action, counts(action).then_some(loss))));
        }
        report.sort_unstable_by_key(|&(action, _)| action);
        if let Some(twice) = report.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(ServiceError::NamedTwice(roster.actions[twice[0].0].name.clone()));
        }
        actions.clear();
        losses.clear();
        for (action, loss) in report.iter().filter_map(|&(action, loss)| Some((action, loss?))) {
            actions.push(action);
            losses.push(loss);
        }
        Ok(clamped)
    }

    #[inline]
    fn close(&mut self, ticket: &Ticket, played: Option<usize>) {
        self.ledger.close(ticket);
        for &shown in played.map_or(&[][..], |played| self.roster.graph.shows(played)) {
            let answered = &mut self.roster.actions[shown].answered;
            *answered = (ticket.number() + 1).max(*answered);
        }
    }

    pub(super) fn abandon(&mut self, ticket: &Ticket) -> Result<(), ServiceError> {
        let played = self.check(ticket)?;
        self.ledger.counts.abandoned += 1;
        self.close(ticket, played);
        Ok(())
    }

    pub(super) fn observe(&mut self, name: &str, value: f64) -> Result<(), ServiceError> {
        let now = self.now();
        let scout =
            self.chooser.amend("take a loss from a log", "it weighs each loss by its own chance of having seen it")?;
        let action = self.roster.find(name)?;
        let (loss, was_clamped) = self.units.loss(name, value)?;
        self.ledger.counts.clamped += u64::from(was_clamped);
        if !self.roster.actions[action].is_available {
            self.ledger.counts.set_aside += 1;
            return Ok(());
        }
        self.roster.actions[action].seen_at = now;
        scout.note(action, loss);
        if !scout.has_plan() {
            self.chooser.reconsider(None);
        }
        Ok(())
    }

    pub(super) fn set_available(&mut self, name: &str, is_available: bool) -> Result<(), ServiceError> {
        let action = self.roster.find(name)?;
        if self.roster.set_available(action, is_available, self.now()) {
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
        }
        if self.roster.graph.edge_count() != edges {
            scout.unpair();
        }
        scout.resize(self.roster.actions.len());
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

    pub(super) fn set_switching_cost(&mut self, cost: f64) -> Result<(), ServiceError> {
        let scout =
            self.chooser.amend("change its switching cost", "its batches are set for the cost that it began with")?;
        scout.set_switching_cost(self.units.cost(cost)?);
        self.replan();
        Ok(())
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        self.chooser.reseed(seed);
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
        self.chooser.leader(&self.roster).map(|leader| self.roster.actions[leader].name.clone())
    }
}
