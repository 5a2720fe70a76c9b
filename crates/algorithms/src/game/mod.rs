//! The rules of play: what a learner is told, and what it answers.

pub(crate) mod changes;
mod learner;
mod migration;
mod setting;
mod space;
mod stretch;

pub(crate) use learner::passed_on;
pub use learner::{Bound, Learner};
pub use setting::{MAX_HORIZON, MAX_MEMORY, MAX_SWITCHING_COST, Setting};
pub use space::ActionSpace;
pub use stretch::{Feedback, Stretch, Watch};
pub(crate) use stretch::{check_losses, check_totals};
