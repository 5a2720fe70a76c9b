//! Online learners for bandits with feedback graphs and switching costs, and for combinatorial semi-bandits.
//!
//! Playing an action shows the losses of its neighbours in a [`Graph`](sidelong_graphs::Graph), and changing action
//! costs something. [`Live`] runs any learner a round at a time:
//!
//! ```
//! use sidelong_algorithms::{Live, Scout, Setting};
//!
//! let graph = sidelong_graphs::generate::stars(1, 3)?; // action 0 shows the other three
//! let losses = [0.9, 0.6, 0.2, 0.5];
//! let mut live = Live::new(Setting::new(&graph), 7, Scout::new)?;
//! for _ in 0..5_000 {
//!     let turn = live.act()?; // play `turn.action()`, and measure what `turn.needed()` lists
//!     let seen: Vec<f64> = turn.needed().iter().map(|&action| losses[action]).collect();
//!     live.report(&seen)?;
//! }
//! assert_eq!(live.leader(), Some(vec![2]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | do well on ordinary data, with no horizon and no tuning | [`Scout`] |
//! | have a guarantee on any losses, with no horizon and no tuning | [`SelfTuning`] |
//! | choose for requests in flight, with late reports, outages and your own units | [`Service`] |
//! | have a bound with constants, switches included | [`GraphBatch`] |
//! | use an order among the actions, such as that of prices | [`ComparisonProbing`], [`SlowlyMoving`] |
//! | reproduce Arora, Marinov and Mohri (2019) | [`GraphBatch::star`], [`PrintedBatch`], [`Corral`] |
//! | choose a route, a matching or another set of actions | [`CombScout`], [`FplTrix`], [`decisions`] |
//! | play where graphs or available actions change, or actions are blind | [`Feature`], [`Live::show_graph`], [`Live::offer`] |
//! | use the hour, the weekday or another context | [`Live::act_in`], [`Round::context`] |
//! | make some moves dearer than others | [`Cost`] |
//! | compare with the standard learners | [`baselines`], [`Batched`] |
//! | save and continue later | [`Live::save`], [`Live::load`] |
//! | choose a learner by name, at run time | [`AnyLearner`], [`catalogue`] |
//! | write a learner | [`Learner`], [`Round`], [`Weights`] |
//!
//! In these pages K is the number of actions, T the horizon, c the switching cost, m the adversary's memory and R the
//! set of hubs. ‡ marks what was derived for this project and has had no peer review, and † a formula that was not
//! checked against its paper.

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

mod feature;

mod error;

mod numerics;

pub mod decisions;

pub mod saved;

mod game;

mod learners;

pub mod catalogue;

mod drivers;

pub use catalogue::AnyLearner;
pub use drivers::{
    Belief, Counts, Live, MAX_NEWS, Player, Request, Service, ServiceError, ServiceSetting, Ticket, Turn,
};
pub use error::{Failure, LearnerError, PlayError};
pub use feature::Feature;
pub use game::{
    ActionSpace, Bound, Contexts, Cost, Feedback, Learner, MAX_CONTEXTS, MAX_COST_MATRIX, MAX_HORIZON, MAX_MEMORY,
    MAX_SWITCHING_COST, Round, Setting, Stretch, Watch,
};
pub use learners::{
    Batch, Batched, CombScout, ComparisonProbing, Corral, Estimate, FplGr, FplTrix, GraphBatch, PrintedBatch, Scout,
    SelfTuning, SleepingCat, SlowlyMoving, TrixTuning, Tuning, baselines, log_barrier_step,
};
pub use numerics::{Random, Weights};
/// The release of rand whose generator trait [`Random`] implements.
pub use rand;
