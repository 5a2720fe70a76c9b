//! The standard experiments and lower-bound checks, behind `cargo xtask`.
//!
//! A command makes [`Section`](findings::Section)s of text, plots and [`Verdict`](verdict::Verdict)s, and hands them
//! to [`conclude`](findings::conclude), which prints the verdicts, writes the report and gives the exit status.

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

pub mod verdict;

pub mod findings;

mod runs;

mod curve;

pub mod bench;

pub mod lower_bounds;

pub mod speed;

/// A task's result. Its error is only ever printed.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The manual's Rust examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/changing-games.md")]
#[doc = include_str!("../../docs/embedding.md")]
#[doc = include_str!("../../docs/extending.md")]
#[doc = include_str!("../../docs/semi-bandits.md")]
mod manual {}
