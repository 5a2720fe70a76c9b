//! The file of a saved service.

use super::chooser::{Chooser, Stored};
use super::dispatcher::Dispatcher;
use super::queues::Queued;
use super::roster::Roster;
use super::scouting::Scouting;
use super::version_1;
use crate::saved::{self, Format, SavedError};

const FORMAT: Format = Format::new(*b"SDLGSERV", 2);

pub(super) fn seal(service: &Dispatcher, annex: &[u8]) -> Result<Vec<u8>, SavedError> {
    let Dispatcher { roster, units, rules, contexts, ledger, waiting, steering, exchange, chooser, .. } = service;
    let (roster, stored) = ((&roster.actions, &roster.graph, &roster.pairs), chooser.store()?);
    FORMAT.seal(&(roster, units, rules, contexts, ledger, waiting, steering, exchange, stored, annex))
}

/// The service, and its owner's annex.
pub(super) fn open(bytes: &[u8]) -> Result<(Dispatcher, Vec<u8>), SavedError> {
    let opened = if FORMAT.version_of(bytes)? == 1 { (version_1::open(bytes)?, Vec::new()) } else { latest(bytes)? };
    opened.0.validate()?;
    Ok(opened)
}

fn latest(bytes: &[u8]) -> Result<(Dispatcher, Vec<u8>), SavedError> {
    let ((actions, graph, pairs), units, rules, contexts, ledger, waiting, steering, exchange, stored, annex) =
        FORMAT.open(bytes)?;
    let (roster, scratch) = (Roster::resume(actions, graph, pairs)?, Default::default());
    let chooser: Box<dyn Chooser> = match stored {
        Stored::Scouting(bytes) => Box::new(Scouting::resume(saved::decode(&bytes)?, &roster.graph)?),
        Stored::Queued(bytes) => Box::new(Queued::resume(saved::decode(&bytes)?, &roster.graph)?),
    };
    Ok((Dispatcher { roster, units, rules, contexts, ledger, waiting, steering, exchange, chooser, scratch }, annex))
}
