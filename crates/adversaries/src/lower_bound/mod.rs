//! The losses behind the T^(2/3) lower bounds.

mod chooser;
mod construction;
mod multi_scale;
mod walk;

pub use construction::Construction;
pub use multi_scale::MultiScale;
pub use walk::MultiScaleWalk;
