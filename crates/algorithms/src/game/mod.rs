//! The rules of play: what a learner is told, what it answers, and the two ways to drive it.

pub(crate) mod changes;
mod feature;
mod learner;
pub(crate) mod live;
pub(crate) mod live_file;
pub(crate) mod player;
mod setting;
mod space;
mod stretch;

pub use feature::Feature;
pub(crate) use learner::passed_on;
pub use learner::{Bound, Learner};
pub use live::{Live, Turn};
pub use player::Player;
pub use setting::{MAX_HORIZON, MAX_MEMORY, MAX_SWITCHING_COST, Setting};
pub use space::ActionSpace;
pub use stretch::{Feedback, Stretch, Watch};
