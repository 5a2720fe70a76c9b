//! The learners of Arora, Marinov and Mohri (2019) and their repairs, which learn only by visiting hubs.

mod corral;
mod cycle;
mod graph_batch;
mod log_barrier;
mod mixture;
mod printed;
mod self_tuning;
mod tuning;

pub use corral::Corral;
pub use graph_batch::GraphBatch;
pub use log_barrier::log_barrier_step;
pub use printed::PrintedBatch;
pub use self_tuning::SelfTuning;
pub use tuning::Tuning;
