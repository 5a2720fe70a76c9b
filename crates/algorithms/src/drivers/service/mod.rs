//! A learner in a service: requests in flight, lost reports, outages, and the user's own units.

mod attendance;
mod belief;
mod chooser;
mod choosing;
mod dispatcher;
mod error;
mod file;
mod learning;
mod line;
mod news;
mod queues;
mod report;
mod request;
mod roster;
mod scouting;
mod setting;
mod ticket;
mod tide;
mod units;
mod version_1;
mod waiting;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sidelong_graphs::Graph;

pub use self::belief::Belief;
use self::dispatcher::Dispatcher;
pub use self::error::ServiceError;
pub use self::news::MAX_NEWS;
pub use self::request::Request;
pub use self::setting::ServiceSetting;
pub use self::ticket::{Counts, Ticket};
use crate::Cost;
use crate::catalogue::Options;
use crate::saved::{self, SavedError};

/// A learner that never waits: [`choose`](Self::choose) gives a [`Ticket`], and [`report`](Self::report) takes it
/// back at any later time, in any order, or never.
///
/// Actions go by name, and losses are in your own units. Every method takes `&self` and holds a lock while it runs, so
/// threads can share one service. A call that returns an error changes nothing, except that a choice which is
/// [refused as full](ServiceError::Full) ages the open tickets.
///
/// Whatever the learner, an action that stops answering soon gets few tickets, a first burst is spread, and reports
/// that come early wait for those that come late. `docs/embedding.md` has the rules.
///
/// ```
/// use sidelong_algorithms::{Service, ServiceSetting, catalogue::Options};
///
/// let setting = ServiceSetting::new(["eu", "us"])?.with_losses(0.0..=250.0)?.with_switching_cost(100.0)?;
/// let service = Service::new("scout", &Options::new(), setting, 7)?;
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
        self.choose_for(&Request::new())
    }

    /// Chooses for a request that has a context, or that only some actions may take.
    pub fn choose_for(&self, request: &Request<'_>) -> Result<Ticket, ServiceError> {
        self.lock().choose(request)
    }

    /// Closes a ticket with the losses, or rewards, that were measured: any of those that its action shows, by name.
    ///
    /// Each is checked, wanted or not. One is then set aside if its action has been retired, or has been unavailable
    /// at any time since the ticket was given.
    pub fn report<Name: AsRef<str>>(&self, ticket: &Ticket, losses: &[(Name, f64)]) -> Result<(), ServiceError> {
        self.lock().report(ticket, losses)
    }

    /// Closes a ticket with no loss. That counts against its action only if it happens far more often than to the others.
    pub fn abandon(&self, ticket: &Ticket) -> Result<(), ServiceError> {
        self.lock().abandon(ticket)
    }

    /// Takes a loss that no ticket asked for, such as one from a log.
    pub fn observe(&self, action: &str, loss: f64) -> Result<(), ServiceError> {
        self.lock().observe(&[action], &[loss], &[])
    }

    /// Takes a whole log, oldest row first. Each row of `values` has one for each of `actions`, and `contexts` is empty
    /// or has a name for each row.
    pub fn observe_table(&self, actions: &[&str], values: &[f64], contexts: &[&str]) -> Result<(), ServiceError> {
        self.lock().observe(actions, values, contexts)
    }

    /// What this replica has itself seen since it was last asked, for the others to [`hear`](Self::hear): each action's
    /// count and mean, in at most [`MAX_NEWS`] bytes with a version and a checksum.
    pub fn news(&self) -> Result<Vec<u8>, ServiceError> {
        self.lock().news()
    }

    /// Takes another replica's [`news`](Self::news). Its own news changes nothing, and nor does a piece that it has heard,
    /// or what is said of an action that it lacks. Pieces may be lost, or come in any order.
    pub fn hear(&self, news: &[u8]) -> Result<(), ServiceError> {
        self.lock().hear(news)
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

    /// Replaces the switching cost, in the units of the losses. A [`Cost`] by the pair lists the actions as
    /// [`beliefs`](Self::beliefs) does.
    pub fn set_switching_cost(&self, cost: impl Into<Cost>) -> Result<(), ServiceError> {
        let cost = cost.into();
        self.lock().set_switching_cost(&cost)
    }

    /// Restarts the generator. Give each replica that is loaded from one file its own seed, or they explore in step.
    /// A forked process gets its own without asking.
    pub fn reseed(&self, seed: u64) {
        self.lock().reseed(seed);
    }

    /// What is known of each action, in the order in which they were added.
    pub fn beliefs(&self) -> Vec<Belief> {
        self.lock().beliefs()
    }

    /// The action that the learner thinks best of those that are available and answer, if it has a view.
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
        self.to_bytes_with(&[])
    }

    /// Continues from [`to_bytes`](Self::to_bytes), as [`load`](Self::load) does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SavedError> {
        Ok(Self::from_bytes_with_annex(bytes)?.0)
    }

    /// [`to_bytes`](Self::to_bytes), with an annex of your own under the same checksum. Python keeps its names there.
    pub fn to_bytes_with(&self, annex: &[u8]) -> Result<Vec<u8>, SavedError> {
        file::seal(&self.lock(), annex)
    }

    /// [`from_bytes`](Self::from_bytes), which also gives the annex. That is empty if there was none.
    pub fn from_bytes_with_annex(bytes: &[u8]) -> Result<(Self, Vec<u8>), SavedError> {
        file::open(bytes).map(|(service, annex)| (Self(Mutex::new(service)), annex))
    }

    #[inline]
    fn lock(&self) -> MutexGuard<'_, Dispatcher> {
        // A caller's own code runs under the lock only in `AsRef`, before anything has changed.
        let mut service = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        service.notice_fork();
        service
    }
}
