//! What drives a learner: it asks for moves, passes on losses, and holds both sides to the rules.

mod files;
mod live;
mod player;
mod service;
mod stored;

pub use live::{Live, Turn};
pub use player::Player;
pub use service::{Belief, Counts, MAX_NEWS, Request, Service, ServiceError, ServiceSetting, Ticket};
