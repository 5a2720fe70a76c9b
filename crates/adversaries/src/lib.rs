//! Loss sequences for online learning.
//!
//! An [`Adversary`] is a pure function of its seed, the round and the action, so every learner meets the same losses
//! and rounds that nobody watches are never drawn.
//!
//! | losses | types |
//! |---|---|
//! | random, with known means | [`Bernoulli`], [`Phases`], [`Drift`], [`Gaussian`], [`random_walks`] |
//! | from a file or a matrix | [`LossTable`] |
//! | with memory, around any oblivious base | [`WarmUp`], [`Fatigue`], [`SwitchingCost`] |
//! | built to prove lower bounds | [`Construction`], which draws a [`MultiScale`] |
//!
//! The graph may change too, as a [`GraphSequence`], and so may the actions that can be played: [`Availability`].
//!
//! ```
//! use sidelong_adversaries::{Adversary, Bernoulli};
//!
//! let mut coins = Bernoulli::new(vec![0.5, 0.25], 7)?;
//! assert_eq!(coins.loss(1_000_000, 1), coins.loss(1_000_000, 1));
//! assert_eq!(coins.mean_total(0..1_000, 1), 250.0);
//! # Ok::<(), sidelong_adversaries::AdversaryError>(())
//! ```

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

mod active_set;

mod history;

mod adversary;

mod error;

mod ziggurat;

mod noise;

mod table;

mod stochastic;

mod changing;

mod lower_bound;

mod memory;

pub use active_set::ActiveSet;
pub use adversary::{Adversary, MAX_MEMORY};
pub use changing::{Availability, Fading, GraphSequence, ListedGraphs, RovingHub};
pub use error::AdversaryError;
pub use history::History;
pub use lower_bound::{Construction, MultiScale, MultiScaleWalk};
pub use memory::{Fatigue, SwitchingCost, WarmUp};
/// The version of nalgebra whose matrices this crate takes.
pub use nalgebra;
pub use noise::Noise;
pub use sidelong_text::{Fault, Header, ReadError, Separator};
pub use stochastic::{Bernoulli, Drift, Gaussian, Phases, random_walks};
pub use table::{
    Dates, Frame, FrameColumn, LossTable, MAX_TABLE_CELLS, Order, RowContexts, RowOrder, TableOptions, TableValues,
};
