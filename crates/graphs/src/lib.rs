//! Feedback graphs: which losses each action shows.
//!
//! An arc `u → v` means that playing `u` shows the loss of `v`. Every vertex shows its own, unless it is
//! [blind](Graph::with_blind).
//!
//! ```
//! use sidelong_graphs::{Graph, StarCover};
//!
//! let path = Graph::undirected(3, [(0, 1), (1, 2)])?;
//! assert_eq!(path.shows(1), [0, 1, 2]);
//! assert_eq!(StarCover::greedy(&path).hubs(), [1]);
//! # Ok::<(), sidelong_graphs::GraphError>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | get a graph | [`read`], [`generate`], [`Graph::undirected`], [`Graph::directed`], [`Graph::from_adjacency`] |
//! | find γ or α, with a set and a proved bound | [`domination`], [`independence`], [`Budget`] |
//! | classify a graph with blind vertices, and find δ | [`Graph::observability`], [`weak_domination`] |
//! | classify it under switching costs, and find its floor | [`Graph::switching_class`], [`few_observers`] |
//! | share out the vertices among hubs | [`StarCover`] |
//! | save or draw a graph | [`write`](mod@write) |

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

mod error;

mod names;

mod graph;

mod adjacency;

pub mod generate;

mod greedy;

mod observability;

pub mod write;

pub mod read;

mod switching;

mod solve;

#[doc(hidden)]
pub mod splitmix;

mod star_cover;

pub use error::{GraphError, MAX_EDGES, MAX_VERTICES};
pub use graph::Graph;
/// The version of nalgebra whose matrices this crate takes.
pub use nalgebra;
pub use observability::Observability;
pub use solve::{
    Budget, Certificate, FewObservers, acyclic_bound, blind_domination, domination, few_observers, independence,
    weak_domination,
};
pub use star_cover::StarCover;
pub use switching::{SwitchingClass, Unordered};
