//! The rules of play: what a learner is told, and what it answers.

mod contexts;
mod cost;
mod learner;
mod migration;
mod parts;
mod round;
mod setting;
mod space;
mod stretch;

pub use contexts::{Contexts, MAX_CONTEXTS};
pub use cost::{Cost, MAX_COST_MATRIX};
pub(crate) use learner::passed_on;
pub use learner::{Bound, Learner};
pub(crate) use parts::GraphRules;
pub use round::Round;
pub use setting::{MAX_HORIZON, MAX_MEMORY, MAX_SWITCHING_COST, Setting};
pub use space::ActionSpace;
pub use stretch::{Feedback, Stretch, Watch};
pub(crate) use stretch::{check_losses, check_totals};
