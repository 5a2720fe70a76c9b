//! A learner in a service: requests in flight, lost reports, outages, and the user's own units.

mod belief;
mod chooser;
mod dispatcher;
mod error;
mod file;
mod queues;
mod roster;
mod scouting;
mod setting;
mod ticket;
mod units;
mod version_1;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sidelong_graphs::Graph;

pub use self::belief::Belief;
use self::dispatcher::Dispatcher;
pub use self::error::ServiceError;
pub use self::setting::ServiceSetting;
pub use self::ticket::{Counts, Ticket};
use crate::catalogue::Options;
use crate::saved::{self, SavedError};

/// A learner that never waits: [`choose`](Self::choose) gives a [`Ticket`], and [`report`](Self::report) takes it
/// back at any later time, in any order, or never.
///
/// Actions go by name, and losses are in your own units. Every method takes `&self` and holds a lock while it runs, so
/// threads can share one service. A call that returns an error changes nothing.
///
/// ```
/// use sidelong_algorithms::{Service, ServiceSetting, catalogue::Options};
///
/// let setting = ServiceSetting::new(["eu", "us"])?.with_losses(0.0..=250.0)?.with_switching_cost(100.0)?;
/// let service = Service::new("scout", &Options::new().with("tracking", true), setting, 7)?;
/// for _ in 0..100 {
///     let in_flight = [service.choose()?, service.choose()?, service.choose()?];
///     for ticket in in_flight.iter().rev() {
///         let milliseconds = if ticket.name() == "eu" { 41.5 } else { 120.0 };
///         service.report(ticket, &[(ticket.name(), milliseconds)])?;
///     }
/// }
/// assert_eq!(service.leader().as_deref(), Some("eu"));
/// service.set_available("eu", false)?;
/// assert_eq!(service.choose()?.name(), "us");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// [`Scout`](crate::Scout) uses any loss at any time, and supports every method. Any other kind plays round by round,
/// and each round that it watches is answered from a queue of the reports for that action. While that queue is empty,
/// the action is chosen again. Such a learner's actions, graph and switching cost are fixed, and it takes no log.
#[derive(Debug)]
pub struct Service(Mutex<Dispatcher>);

impl Service {
    /// A service run by the learner of this [kind](crate::catalogue::kinds), which must play the graph game.
    pub fn new(kind: &str, options: &Options, setting: ServiceSetting, seed: u64) -> Result<Self, ServiceError> {
        Ok(Self(Mutex::new(Dispatcher::new(kind, options, setting, seed)?)))
    }

    /// Chooses an available action for one request.
    pub fn choose(&self) -> Result<Ticket, ServiceError> {
        self.lock().choose()
    }

    /// Closes a ticket with the losses, or rewards, that were measured: any of those that its action shows, by name.
    ///
    /// Each is checked, wanted or not. One is then set aside if its action has been retired, or has been unavailable
    /// at any time since the ticket was given.
    pub fn report<Name: AsRef<str>>(&self, ticket: &Ticket, losses: &[(Name, f64)]) -> Result<(), ServiceError> {
        self.lock().report(ticket, losses)
    }

    /// Closes a ticket, and learns nothing from it. A request that timed out should be reported, as the loss it was.
    pub fn abandon(&self, ticket: &Ticket) -> Result<(), ServiceError> {
        self.lock().abandon(ticket)
    }

    /// Takes a loss that no ticket asked for, such as one from a log.
    pub fn observe(&self, action: &str, loss: f64) -> Result<(), ServiceError> {
        self.lock().observe(action, loss)
    }

    /// Says whether an action can be chosen. What is known of it is kept through an outage.
    pub fn set_available(&self, action: &str, available: bool) -> Result<(), ServiceError> {
        self.lock().set_available(action, available)
    }

    /// Adds an available action, which shows only its own loss until [`set_graph`](Self::set_graph) says otherwise.
    pub fn add(&self, action: &str) -> Result<(), ServiceError> {
        self.lock().add(action)
    }

    /// Removes an action, and what is known of it. Its tickets can still be closed.
    pub fn retire(&self, action: &str) -> Result<(), ServiceError> {
        self.lock().retire(action)
    }

    /// Replaces the feedback graph. Its vertices are matched to actions by name, and any other action shows only itself.
    pub fn set_graph(&self, graph: &Graph) -> Result<(), ServiceError> {
        self.lock().set_graph(graph)
    }

    /// Replaces the switching cost, in the units of the losses.
    pub fn set_switching_cost(&self, cost: f64) -> Result<(), ServiceError> {
        self.lock().set_switching_cost(cost)
    }

    /// Restarts the generator. Give each replica that is loaded from one file its own seed, or they explore in step.
    pub fn reseed(&self, seed: u64) {
        self.lock().reseed(seed);
    }

    /// What is known of each action, in the order in which they were added.
    pub fn beliefs(&self) -> Vec<Belief> {
        self.lock().beliefs()
    }

    /// The action that the learner thinks best, if it has a view.
    pub fn leader(&self) -> Option<String> {
        self.lock().leader()
    }

    /// What has become of the tickets and the losses so far.
    pub fn counts(&self) -> Counts {
        self.lock().ledger.counts
    }

    /// Saves everything, open tickets included, replacing the file atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SavedError> {
        saved::replace(path.as_ref(), &self.to_bytes()?)
    }

    /// Continues a [saved](Self::save) service. It takes the tickets that were open then, and refuses as foreign any
    /// that the original, or another copy, has given since.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SavedError> {
        Self::from_bytes(&saved::read(path.as_ref())?)
    }

    /// The bytes that [`save`](Self::save) writes, for storage other than a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SavedError> {
        file::seal(&self.lock())
    }

    /// Continues from [`to_bytes`](Self::to_bytes), as [`load`](Self::load) does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SavedError> {
        Ok(Self(Mutex::new(file::open(bytes)?)))
    }

    #[inline]
    fn lock(&self) -> MutexGuard<'_, Dispatcher> {
        // A caller's own code runs under the lock only in `AsRef`, before anything has changed.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
