//! The game loop, regret, reproducible experiments and reports for Sidelong's learners.
//!
//! | to | use |
//! |---|---|
//! | play one learner against one adversary | [`play`]; where graphs, available actions or contexts change, with [`Changes`] |
//! | run an experiment file, with sweeps and repeats in parallel | [`Experiment`] |
//! | write CSV files and a report, resume, or split the work | [`Experiment::run_in`], [`merge`] |
//! | let experiment files name your own learner, adversary, graph or decision set | [`Registry`] |
//! | test that your own part keeps the rules | [`conformance`] |
//!
//! ```
//! use sidelong_adversaries::Bernoulli;
//! use sidelong_algorithms::{Player, SelfTuning, Setting};
//!
//! // A billion rounds take moments, since only the probes are drawn.
//! let setting = Setting::new(&sidelong_graphs::generate::stars(1, 2)?).with_horizon(1_000_000_000)?;
//! let mut losses = Bernoulli::new(vec![1.0, 0.5, 0.3], 1)?;
//! let run = sidelong_eval::play(Player::new(setting, 2, SelfTuning::new)?, &mut losses, Default::default())?;
//! assert!(run.regret() < 100_000.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

mod number;

pub mod statistics;

mod game;

mod description;

mod registry;

mod results;

pub mod report;

mod folder;

mod experiment;

pub mod conformance;

pub use description::{ExperimentError, ExperimentFile, Parameters};
pub use experiment::{Comparison, Experiment, OpenDirection, Reopening, RunError};
pub use folder::{FolderError, RunOptions, Shard, Stale, Tally, merge};
pub use game::{Changes, Choice, ContextSequence, GameError, Run, play};
pub use registry::{BuildContext, Kind, Registry, options_from};
pub use results::{Point, Results, Saving, Series, UNKNOWN_VERSION};

/// What a constructor in the [`Registry`] may fail with. `?` turns any error or text into it.
pub type BuildError = Box<dyn std::error::Error + Send + Sync>;
