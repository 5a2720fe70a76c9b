//! The learners of the graph game, through their public interface.
//!
//! Every test is seeded. Statistical ones allow five standard errors, a level of 6 × 10^−7 for each comparison.

mod by_name;
mod catalogue;
mod contexts;
mod costs;
mod counting;
mod extension;
mod faults;
mod games;
mod guarantees;
mod live;
mod log_barrier;
mod migration;
mod ordered;
mod properties;
mod recorded;
mod saved;
mod scout;
mod service;
mod table;
mod transcriptions;
