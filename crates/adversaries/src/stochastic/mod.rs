//! Random losses whose means are known, and can be totalled without visiting each round.

mod bernoulli;
mod drift;
mod gaussian;
mod phases;
mod random_walks;

pub use bernoulli::Bernoulli;
pub use drift::Drift;
pub use gaussian::Gaussian;
pub use phases::Phases;
pub use random_walks::random_walks;
