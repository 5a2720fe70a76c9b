//! The file of a saved service.

use super::chooser::{Chooser, Stored};
use super::dispatcher::Dispatcher;
use super::queues::Queued;
use super::roster::Roster;
use super::scouting::Scouting;
use super::version_1;
use crate::saved::{self, Format, SavedError};

const FORMAT: Format = Format::new(*b"SDLGSERV", 2);

pub(super) fn seal(service: &Dispatcher) -> Result<Vec<u8>, SavedError> {
    let Dispatcher { roster, units, ledger, delay, chooser, .. } = service;
    FORMAT.seal(&(&roster.actions, &roster.graph, units, ledger, delay, chooser.store()?))
}

pub(super) fn open(bytes: &[u8]) -> Result<Dispatcher, SavedError> {
    let service = if FORMAT.version_of(bytes)? == 1 { version_1::open(bytes) } else { open_latest(bytes) }?;
    service.validate()?;
    Ok(service)
}

fn open_latest(bytes: &[u8]) -> Result<Dispatcher, SavedError> {
    let (actions, graph, units, ledger, delay, stored) = FORMAT.open(bytes)?;
    let roster = Roster::resume(actions, graph)?;
    let chooser: Box<dyn Chooser> = match stored {
        Stored::Scouting(bytes) => Box::new(Scouting::resume(saved::decode(&bytes)?, &roster.graph)?),
        Stored::Queued(bytes) => Box::new(Queued::resume(saved::decode(&bytes)?, &roster.graph)?),
    };
    Ok(Dispatcher { roster, units, ledger, delay, chooser, scratch: Default::default() })
}
