//! The game loop, the conformance suite and experiments, through the public API.

mod account;
mod adversary_kinds;
mod changing;
mod conformance;
mod contexts;
mod experiments;
mod running;
mod semi_bandit_kinds;
mod worst_cases;
