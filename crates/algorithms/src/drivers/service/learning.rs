//! How a service learns: from reports, from logs and from other replicas.

use super::dispatcher::Dispatcher;
use super::error::ServiceError;
use super::news::{Item, Piece, Sighting};
use super::report::Report;
use super::ticket::{Stub, Ticket};
use crate::{Contexts, MAX_CONTEXTS, Scout};

/// The most reports whose room is kept for the next.
const SPARE: usize = 32;
const WEIGHS: &str = "it weighs each loss by its own chance of having seen it";

impl Dispatcher {
    /// An open ticket's stub, and its action unless that has been retired.
    #[inline]
    fn check(&self, ticket: &Ticket) -> Result<(Stub, Option<usize>), ServiceError> {
        let stub = self.ledger.check(ticket)?;
        match Some(stub.action as usize).filter(|&played| self.roster.had(played, ticket.number())) {
            Some(played) if self.roster.actions[played].name != ticket.name() => {
                Err(ServiceError::Foreign(ticket.number()))
            }
            played => Ok((stub, played)),
        }
    }

    pub(super) fn report<Name: AsRef<str>>(
        &mut self,
        ticket: &Ticket,
        values: &[(Name, f64)],
    ) -> Result<(), ServiceError> {
        let (stub, played) = self.check(ticket)?;
        let past_range = self.read(ticket, played, values)?;
        let mut report = self.scratch.spare.pop().unwrap_or_default();
        let Report { seen, losses, .. } = &mut *report;
        seen.clear();
        losses.clear();
        let values_kept = self.scratch.values.iter().filter(|_| !self.waiting.was_in_silence(ticket.number()));
        for (action, loss) in values_kept.filter_map(|&(action, loss)| Some((action, loss?))) {
            seen.push(action);
            losses.push(loss);
        }
        let counts = &mut self.ledger.counts;
        counts.reported += 1;
        counts.clamped += past_range;
        counts.set_aside += (values.len() - if stub.is_cold { 0 } else { seen.len() }) as u64;
        report.width = if stub.is_narrow { ticket.wanted().len() } else { 0 };
        (report.number, report.played) = (ticket.number(), played);
        (report.context, report.is_cold) = (stub.context(), stub.is_cold);
        self.close(ticket, played, Some(report));
        Ok(())
    }

    /// Checks every value, and leaves them in `scratch`, in order. Returns how many were past the range.
    #[inline]
    fn read<Name: AsRef<str>>(
        &mut self,
        ticket: &Ticket,
        played: Option<usize>,
        given: &[(Name, f64)],
    ) -> Result<u64, ServiceError> {
        let (roster, values) = (&self.roster, &mut self.scratch.values);
        let shown = played.map_or(&[][..], |played| roster.graph.shows(played));
        let mut past_range = 0;
        values.clear();
        for (name, value) in given {
            let name = name.as_ref();
            let is_own = name == ticket.name();
            let place = played.filter(|_| is_own).or_else(|| roster.find(name).ok());
            // The ticket may be older than the graph.
            let is_shown = is_own || place.is_some_and(|action| shown.binary_search(&action).is_ok());
            if !is_shown && !ticket.wanted().any(|wanted| wanted == name) {
                roster.find(name)?;
                return Err(ServiceError::NotShown { played: ticket.name().into(), action: name.into() });
            }
            let (loss, is_past) = self.units.loss(name, *value)?;
            past_range += u64::from(is_past);
            let counts =
                |action: usize| roster.actions[action].is_available && roster.actions[action].since <= ticket.number();
            values.extend(place.map(|action| (action, counts(action).then_some(loss))));
        }
        values.sort_unstable_by_key(|&(action, _)| action);
        match values.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(twice) => Err(ServiceError::NamedTwice(roster.actions[twice[0].0].name.clone())),
            None => Ok(past_range),
        }
    }

    pub(super) fn abandon(&mut self, ticket: &Ticket) -> Result<(), ServiceError> {
        let (_, played) = self.check(ticket)?;
        self.ledger.counts.abandoned += 1;
        // A ticket that wanted no loss has missed none.
        let nothing = || Box::new(Report { number: ticket.number(), ..Report::default() });
        self.close(ticket, played, (ticket.wanted().len() == 0).then(nothing));
        Ok(())
    }

    #[inline]
    fn close(&mut self, ticket: &Ticket, played: Option<usize>, report: Option<Box<Report>>) {
        self.ledger.close(ticket);
        match played {
            Some(played) => self.waiting.close(played, ticket.number(), report, self.now()),
            None => self.waiting.ready.extend(report),
        }
        self.deliver();
    }

    /// Gives the learner the reports that are ready.
    #[inline]
    pub(super) fn deliver(&mut self) {
        if self.waiting.ready.is_empty() {
            return;
        }
        let now = self.now();
        for mut report in self.waiting.ready.drain(..) {
            let number = report.number;
            report.retain(|action| self.roster.had(action, number));
            self.chooser.take(&report, &self.roster.graph, now);
            let tide = self.chooser.tide();
            for (&action, &loss) in report.seen.iter().zip(&report.losses).filter(|_| !report.is_cold) {
                self.roster.actions[action].see(now, tide);
                self.exchange.gather(action, report.context, loss, number);
            }
            if self.scratch.spare.len() < SPARE {
                self.scratch.spare.push(report);
            }
        }
    }

    /// Takes rows of `values`, each with one for each of `names`, and with a context unless `contexts` is empty.
    pub(super) fn observe(&mut self, names: &[&str], values: &[f64], contexts: &[&str]) -> Result<(), ServiceError> {
        let (now, tide) = (self.now(), self.chooser.tide());
        let scout: &mut Scout = self.chooser.amend("take a loss from a log", WEIGHS)?;
        let rows = values.len().checked_div(names.len()).unwrap_or(0);
        if rows * names.len() != values.len() || ![0, rows].contains(&contexts.len()) {
            return Err(ServiceError::Table { values: values.len(), actions: names.len(), contexts: contexts.len() });
        }
        let columns = names.iter().enumerate().map(|(column, name)| Ok((self.roster.find(name)?, column)));
        let mut columns = columns.collect::<Result<Vec<_>, ServiceError>>()?;
        columns.sort_unstable();
        if let Some(twice) = columns.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(ServiceError::NamedTwice(names[twice[0].1].into()));
        }
        let (mut losses, mut past_range) = (Vec::with_capacity(values.len()), 0);
        for (&value, name) in values.iter().zip(names.iter().cycle()) {
            let in_row = |cause| ServiceError::Row { row: losses.len() / names.len(), cause: Box::new(cause) };
            let (loss, is_past) = self.units.loss(name, value).map_err(|it| if rows > 1 { in_row(it) } else { it })?;
            losses.push(loss);
            past_range += u64::from(is_past);
        }
        let number_in =
            |known: &mut Contexts| contexts.iter().map(|name| known.number(name)).collect::<Result<Vec<_>, _>>();
        if self.contexts.len() + contexts.len() > MAX_CONTEXTS {
            // A trial, so that a refusal changes nothing.
            number_in(&mut self.contexts.clone())?;
        }
        let contexts = number_in(&mut self.contexts)?;

        columns.retain(|&(action, _)| self.roster.actions[action].is_available);
        self.ledger.counts.clamped += past_range;
        self.ledger.counts.set_aside += (values.len() - rows * columns.len()) as u64;
        self.waiting.learn((rows * columns.len()) as u64);
        let (seen, mut kept): (Vec<usize>, _) = (columns.iter().map(|column| column.0).collect(), Vec::new());
        for (place, row) in losses.chunks(names.len().max(1)).enumerate() {
            let context = contexts.get(place).copied();
            kept.clear();
            kept.extend(columns.iter().map(|&(_, column)| row[column] / tide));
            scout.note(&self.roster.graph, context, &seen, &kept);
            for (&action, &loss) in seen.iter().zip(&kept) {
                self.roster.actions[action].see(now, tide);
                self.exchange.gather(action, context, loss * tide, now);
            }
        }
        self.chooser.reconsider(None);
        Ok(())
    }

    pub(super) fn news(&mut self) -> Result<Vec<u8>, ServiceError> {
        let now = self.now();
        self.exchange.redraw(&mut self.steering.random, now);
        let item = |action: usize, context: Option<usize>, Sighting { count, total, time }| Item {
            action: self.roster.actions[action].name.clone().into(),
            context: context.and_then(|context| self.contexts.name(context)).map(Into::into),
            count,
            mean: self.units.value(total / count),
            age: now - time,
        };
        self.exchange.tell(now, self.units.are_rewards, item).map_err(|error| ServiceError::News(error.to_string()))
    }

    pub(super) fn hear(&mut self, bytes: &[u8]) -> Result<(), ServiceError> {
        let (now, tide) = (self.now(), self.chooser.tide());
        let scout: &mut Scout = self.chooser.amend("hear news", WEIGHS)?;
        let piece = Piece::open(bytes).map_err(|error| ServiceError::News(error.to_string()))?;
        if piece.are_rewards != self.units.are_rewards {
            return Err(ServiceError::News("one replica takes losses, and the other rewards".into()));
        }
        let Some(lag) = self.exchange.admit(&piece, now).filter(|_| !piece.items.is_empty()) else { return Ok(()) };
        for Item { action, context, count, mean, age } in piece.items {
            let action = str::from_utf8(&action).ok().and_then(|name| self.roster.find(name).ok());
            let Some(action) = action.filter(|&action| self.roster.actions[action].is_available) else { continue };
            let context = context.and_then(|name| self.contexts.number(str::from_utf8(&name).ok()?).ok());
            scout.hear(action, context, lag.saturating_add(age), count, self.units.scaled(mean) / tide);
            self.roster.actions[action].see(now, tide);
            self.waiting.learn(count as u64);
        }
        Ok(())
    }
}
