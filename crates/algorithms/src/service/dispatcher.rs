//! What a service does under its lock.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::queues::Queued;
use super::roster::{Belief, Roster};
use super::setting::Units;
use super::ticket::{Ledger, Order};
use super::{ServiceError, ServiceSetting, Ticket};
use crate::catalogue::Options;
use crate::scout::{Standing, Status};
use crate::{ActionSpace, AnyLearner, Learner, Live, Random, Scout, Setting};

/// News of an action is awaited for this many times the mean delay, and is then taken to be lost.
const PATIENCE: f64 = 3.0;

/// Where `scout` has got to, when it is the learner.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Course {
    random: Random,
    /// The action of its stretch, and the choices left in that.
    pub(super) action: usize,
    left: u64,
    /// A moving mean of how many choices are made between a ticket and its report.
    pub(super) delay: f64,
}

#[derive(Debug)]
pub(super) struct Dispatcher {
    pub(super) roster: Roster,
    pub(super) units: Units,
    pub(super) ledger: Ledger,
    /// Keeps what has been seen. It also chooses, unless there is a `queued` learner.
    pub(super) scout: Scout,
    pub(super) course: Course,
    pub(super) queued: Option<Queued>,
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
        let (scout, queued) = match live.learner().downcast_ref::<Scout>() {
            Some(scout) => (scout.clone(), None),
            None => (Scout::new(live.setting())?, Some(Queued { live, queues: Default::default() })),
        };
        let course = Course { random: Random::new(seed), action: 0, left: 0, delay: 0.0 };
        Ok(Self { roster, units, ledger: Ledger::new(expiry), scout, course, queued, scratch: Scratch::default() })
    }

    #[inline]
    fn now(&self) -> u64 {
        self.ledger.counts.chosen()
    }

    #[inline]
    pub(super) fn choose(&mut self) -> Result<Ticket, ServiceError> {
        if !self.roster.has_available() {
            return Err(ServiceError::NoneAvailable);
        }
        let ((action, probability), wanted) = match &mut self.queued {
            Some(queued) => {
                (queued.choose(&self.roster, &self.scout, &mut self.scratch.actions)?, &self.scratch.actions[..])
            }
            None => {
                let action = self.follow_scout();
                ((action, None), self.roster.graph.shows(action))
            }
        };
        let name = |&action: &usize| self.roster.actions[action].name.clone();
        self.scratch.order.take_if(|order| order.action != action || order.wanted.len() != wanted.len());
        let fresh = || Arc::new(Order { action, name: name(&action), wanted: wanted.iter().map(name).collect() });
        Ok(self.ledger.give(self.scratch.order.get_or_insert_with(fresh).clone(), probability))
    }

    #[inline]
    fn follow_scout(&mut self) -> usize {
        let now = self.now();
        let Self { roster: Roster { actions, graph, .. }, scout, course, .. } = self;
        if course.left == 0 {
            // Until the first report, all that is known of the delay is that it is at least the time so far.
            let delay = if self.ledger.counts.reported == 0 { now as f64 } else { course.delay };
            let status = |action: usize| match &actions[action] {
                action if !action.is_available => Status::Down,
                action if action.answered < action.asked && ((now - action.asked) as f64) < PATIENCE * delay => {
                    Status::Awaited
                }
                _ => Status::Ready,
            };
            let stretch = scout.next(graph, Standing::new(&status, delay), &mut course.random);
            (course.action, course.left) = (stretch.action().unwrap_or(0), stretch.rounds());
        }
        graph.shows(course.action).iter().for_each(|&shown| actions[shown].asked = now + 1);
        course.left -= 1;
        scout.advance(1);
        course.action
    }

    /// The place of an open ticket's action, unless that has been retired.
    #[inline]
    fn check(&self, ticket: &Ticket) -> Result<Option<usize>, ServiceError> {
        match self.ledger.check(ticket)? {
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
        self.course.delay += (delay - self.course.delay) / counts.reported.min(64) as f64;
        seen.iter().for_each(|&action| self.roster.actions[action].seen_at = now);

        if let Some(queued) = &mut self.queued {
            seen.iter().zip(losses).for_each(|(&action, &loss)| self.scout.note(action, loss));
            if let Some(played) = played.filter(|_| !seen.is_empty()) {
                queued.report(played, ticket.wanted().len(), seen, losses, &self.scout);
            }
        } else {
            let in_full = played.filter(|&played| seen.len() > 1 && self.roster.graph.shows(played) == seen);
            if self.scout.observe(in_full, 1.0, seen, losses) {
                self.course.left = 0;
            }
        }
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
        self.require_scout("take a loss from a log", "it weighs each loss by its own chance of having seen it")?;
        let action = self.roster.find(name)?;
        let (loss, was_clamped) = self.units.loss(name, value)?;
        self.ledger.counts.clamped += u64::from(was_clamped);
        if !self.roster.actions[action].is_available {
            self.ledger.counts.set_aside += 1;
            return Ok(());
        }
        self.roster.actions[action].seen_at = self.now();
        self.scout.note(action, loss);
        if !self.scout.has_plan() {
            self.course.left = 0;
        }
        Ok(())
    }

    pub(super) fn set_available(&mut self, name: &str, is_available: bool) -> Result<(), ServiceError> {
        let action = self.roster.find(name)?;
        if self.roster.set_available(action, is_available, self.now()) {
            if !is_available {
                self.scout.pardon(action);
            }
            self.replan();
        }
        Ok(())
    }

    pub(super) fn add(&mut self, name: &str) -> Result<(), ServiceError> {
        self.require_scout("add an action", "its weights and rates are set for the actions that it began with")?;
        self.roster.add(name, self.now())?;
        self.scout.add_action();
        self.replan();
        Ok(())
    }

    pub(super) fn retire(&mut self, name: &str) -> Result<(), ServiceError> {
        self.require_scout("retire an action", "its weights and rates are set for the actions that it began with")?;
        let action = self.roster.retire(name)?;
        self.ledger.retire(action);
        self.scout.remove_action(action);
        self.replan();
        Ok(())
    }

    pub(super) fn set_graph(&mut self, named: &Graph) -> Result<(), ServiceError> {
        self.require_scout("change its graph", "its probes and rates are set for the graph that it began with")?;
        let graph = self.roster.matched(named)?;
        ActionSpace::from(&graph).require_support(&self.scout)?;
        self.roster.graph = graph;
        self.scout.unpair();
        self.replan();
        Ok(())
    }

    pub(super) fn set_switching_cost(&mut self, cost: f64) -> Result<(), ServiceError> {
        self.require_scout("change its switching cost", "its batches are set for the cost that it began with")?;
        self.scout.set_switching_cost(self.units.cost(cost)?);
        self.replan();
        Ok(())
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        self.course.random = Random::new(seed);
        self.scout.redraw_ties();
        self.queued.iter_mut().for_each(|queued| queued.live.reseed(seed));
        self.replan();
    }

    fn replan(&mut self) {
        self.scout.interrupt();
        (self.course.action, self.course.left, self.scratch.order) = (0, 0, None);
    }

    fn require_scout(&self, what: &'static str, reason: &'static str) -> Result<(), ServiceError> {
        let refusal =
            |queued: &Queued| ServiceError::Unsupported { learner: queued.live.learner().name(), what, reason };
        self.queued.as_ref().map(refusal).map_or(Ok(()), Err)
    }

    pub(super) fn beliefs(&self) -> Vec<Belief> {
        let known = self.roster.actions.iter().zip(self.scout.estimates());
        known.map(|(action, estimate)| Belief::new(action, estimate, self.units, self.now())).collect()
    }

    pub(super) fn leader(&self) -> Option<String> {
        let leader = match &self.queued {
            Some(queued) => queued.live.leader()?[0],
            None => self.scout.lead()?,
        };
        Some(self.roster.actions[leader].name.clone())
    }
}
