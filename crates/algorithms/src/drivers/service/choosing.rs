//! How a service chooses: it follows its learner, unless the request, a limit, a burst or exploration says otherwise.

use std::sync::Arc;

use super::chooser::{Choice, Scene};
use super::dispatcher::Dispatcher;
use super::error::ServiceError;
use super::request::Request;
use super::ticket::{Order, Stub, Ticket};

/// A stand-in is ranked by its mean less this many standard errors, so that one that is often needed is well chosen.
const OPTIMISM: f64 = 2.0;
/// In a burst, an action's turn lasts for this share of the tickets that each has pending on average. Switches then
/// grow as the logarithm of the burst's size.
const TURN: f64 = 0.25;

/// A request's actions by number, in rising order.
#[derive(Default)]
struct Filter {
    among: Option<Vec<usize>>,
    exclude: Vec<usize>,
}

impl Filter {
    #[inline]
    fn is_open(&self) -> bool {
        self.among.is_none() && self.exclude.is_empty()
    }

    #[inline]
    fn passes(&self, action: usize) -> bool {
        let is_among = self.among.as_ref().is_none_or(|among| among.binary_search(&action).is_ok());
        is_among && self.exclude.binary_search(&action).is_err()
    }
}

impl Dispatcher {
    #[inline]
    pub(super) fn choose(&mut self, request: &Request<'_>) -> Result<Ticket, ServiceError> {
        let filter = self.filter(request)?;
        self.require_room(&filter)?;
        let context = request.context.map(|name| self.contexts.number(name)).transpose()?;
        self.tick();

        let (mut wanted, mut planned) = (None, None);
        if !self.waiting.is_in_the_dark() {
            let scene = Scene {
                roster: &self.roster,
                waiting: &self.waiting,
                exchange: &self.exchange,
                now: self.now(),
                context,
            };
            let choice = self.chooser.choose(scene, &mut self.scratch.wanted)?;
            planned = Some(choice).filter(|it| scene.allows(it.action) && self.may_take(it.action, &filter));
            wanted = planned.filter(|choice| choice.is_narrow).map(|choice| choice.action);
        }
        let (action, probability) = match planned {
            Some(Choice { action, probability, .. }) => (action, probability.filter(|_| filter.is_open())),
            None => (self.spread(&filter).unwrap_or_else(|| self.stand_in(&filter, context)), None),
        };
        let (action, probability) = self.explore(action, &filter).unwrap_or((action, probability));
        Ok(self.give(action, context, wanted == Some(action), probability))
    }

    #[inline]
    fn filter(&self, request: &Request<'_>) -> Result<Filter, ServiceError> {
        if request.among.is_none() && request.exclude.is_empty() {
            return Ok(Filter::default());
        }
        let among = request.among.as_deref().map(|names| self.roster.find_all(names)).transpose()?;
        Ok(Filter { among, exclude: self.roster.find_all(&request.exclude)? })
    }

    #[inline]
    fn may_take(&self, action: usize, filter: &Filter) -> bool {
        let has_room = self.rules.max_in_flight.is_none_or(|limit| self.waiting.open(action) < limit);
        self.roster.actions[action].is_available && has_room && filter.passes(action)
    }

    /// The actions that the request may go to, stalled or not.
    fn candidates<'a>(&'a self, filter: &'a Filter) -> impl Iterator<Item = usize> + 'a {
        let all = 0..if filter.among.is_some() { 0 } else { self.roster.actions.len() };
        filter.among.iter().flatten().copied().chain(all).filter(|&action| self.may_take(action, filter))
    }

    #[inline]
    fn require_room(&mut self, filter: &Filter) -> Result<(), ServiceError> {
        if self.roster.available() == 0 {
            return Err(ServiceError::NoneAvailable);
        }
        let last_may = self.steering.last.is_some_and(|(last, _)| self.may_take(last, filter));
        if last_may || self.candidates(filter).next().is_some() {
            return Ok(());
        }
        let is_allowed = |action: usize| self.roster.actions[action].is_available && filter.passes(action);
        match self.rules.max_in_flight.filter(|_| (0..self.roster.actions.len()).any(is_allowed)) {
            Some(limit) => {
                let expired = self.ledger.refuse();
                self.expire(expired);
                Err(ServiceError::Full(limit))
            }
            None => Err(ServiceError::NoneAllowed),
        }
    }

    #[inline]
    fn tick(&mut self) {
        if self.waiting.tick(self.now()) {
            self.chooser.reconsider(None);
        }
        self.deliver();
    }

    fn shuns(&self, action: usize) -> bool {
        self.waiting.shuns(action, self.roster.available(), self.now())
    }

    /// While next to nothing is known, the actions take turns.
    fn spread(&mut self, filter: &Filter) -> Option<usize> {
        if !self.waiting.is_in_the_dark() || filter.among.is_some() {
            return None;
        }
        let (count, (current, left)) = (self.roster.actions.len(), self.steering.turn);
        let is_fit = |action: usize| self.may_take(action, filter) && !self.shuns(action);
        self.steering.turn = if left > 0 && current < count && is_fit(current) {
            (current, left - 1)
        } else {
            let after = self.steering.last.map_or(0, |(last, _)| last + 1);
            let next = (after..count).chain(0..after).find(|&action| is_fit(action))?;
            (
                next,
                (TURN * self.waiting.all_pending() as f64) as u64 / self.roster.available() as u64 + self.rules.warm_up,
            )
        };
        Some(self.steering.turn.0)
    }

    /// The most promising candidate. One that has never been tried comes first, and one that is stalled comes last.
    fn stand_in(&self, filter: &Filter, context: Option<usize>) -> usize {
        let (known, is_dark) = (self.chooser.known(), self.waiting.is_in_the_dark());
        let rank = |action: usize| {
            let (class, score) = match (known.outlook(action, context), self.waiting.pending(action)) {
                (None, 0) => (0, 0.0),
                (Some((mean, error)), _) if !is_dark => (1, mean - OPTIMISM * error),
                (_, pending) => (2, pending as f64),
            };
            ((self.shuns(action), class), score, action)
        };
        let ranked = self.candidates(filter).map(rank);
        ranked.min_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1))).map_or(0, |best| best.2)
    }

    /// If the service explores: the action to play in place of `planned`, and the chance that it had.
    #[inline]
    fn explore(&mut self, planned: usize, filter: &Filter) -> Option<(usize, Option<f64>)> {
        let share = Some(self.rules.exploration).filter(|&share| share > 0.0)?;
        let is_plain = filter.is_open() && self.rules.max_in_flight.is_none();
        let count = if is_plain { self.roster.available() } else { self.candidates(filter).count() };
        let random = &mut self.steering.random;
        let place = (random.uniform() < share).then(|| random.below(count));
        let action = place.and_then(|place| self.candidates(filter).nth(place)).unwrap_or(planned);
        Some((action, Some(share / count as f64 + if action == planned { 1.0 - share } else { 0.0 })))
    }

    /// If the choice `is_narrow`, the ticket wants the losses in `scratch`, and otherwise all that its action shows.
    #[inline]
    fn give(&mut self, action: usize, context: Option<usize>, is_narrow: bool, probability: Option<f64>) -> Ticket {
        let Self { roster, scratch, steering, .. } = self;
        let wanted = if is_narrow { &scratch.wanted } else { roster.graph.shows(action) };
        let wanted = wanted.iter().filter(|&&shown| roster.actions[shown].added.is_some());
        let name = |&action: &usize| roster.actions[action].name.clone();
        scratch.order.take_if(|order| order.action != action || order.wanted.len() != wanted.clone().count());
        let fresh = || Arc::new(Order { action, name: name(&action), wanted: wanted.map(name).collect() });
        let order = scratch.order.get_or_insert_with(fresh).clone();

        let run = steering.last.filter(|last| last.0 == action).map_or(0, |last| last.1);
        steering.last = Some((action, run.saturating_add(1)));
        let stub = Stub::new(action, context, is_narrow, run < self.rules.warm_up);
        self.waiting.give(action, self.ledger.now());
        let expired = self.ledger.open(stub);
        self.expire(expired);
        self.ledger.latest(order, probability)
    }

    /// Takes the number and the action of a ticket that has just expired, if one has.
    #[inline]
    fn expire(&mut self, expired: Option<(u64, usize)>) {
        if let Some((number, action)) = expired.filter(|&(number, action)| self.roster.had(action, number)) {
            self.waiting.close(action, number, None, self.now());
            self.deliver();
        }
    }
}
