//! The rules of play: what a learner is told, what it answers, and the two ways to drive it.

mod learner;
pub(crate) mod live;
pub(crate) mod live_file;
pub(crate) mod player;
mod setting;
mod stretch;

pub(crate) use learner::passed_on;
pub use learner::{Bound, Feature, Learner};
pub use live::{Live, Turn};
pub use player::Player;
pub use setting::{ActionSpace, MAX_HORIZON, MAX_MEMORY, MAX_SWITCHING_COST, Setting};
pub use stretch::{Feedback, Stretch, Watch};
