//! `cargo xtask lower-bounds`: checks that the constructions have the properties that the proofs use.
//!
//! Every run is seeded, so the figures are the same on every machine and for any number of threads.

mod controls;
mod few_observers;
mod floor;
mod glancer;
mod information;
mod learners;
mod roving_hub;
mod structure;
mod walk;
mod worst_case;

use std::path::Path;
use std::process::ExitCode;

use rayon::prelude::*;
use sidelong_adversaries::{ActiveSet, Construction};
use sidelong_graphs::generate;

use crate::Result;
use crate::findings::{Section, conclude};

/// Runs the checks with these numbers, or all of them, prints the verdicts and writes the report in `folder`.
pub fn run(numbers: &[u8], folder: &Path) -> Result<ExitCode> {
    type Check = fn(&mut Section) -> Result<()>;
    let checks: [(&str, Check); 9] = [
        ("1. Depth and width", walk::shape),
        ("2. The walk's moments and clipping", walk::distribution),
        ("3. The active sets", structure::check),
        ("4. Information is bought by switching", information::check),
        ("5. Every learner is above the floor", floor::check),
        ("6. Worst regret over ε", worst_case::check),
        ("7. Negative controls", controls::check),
        ("8. Graphs that change", roving_hub::check),
        ("9. Few observers, on any observable graph", few_observers::check),
    ];
    let mut sections = Vec::new();
    for (_, (heading, check)) in (1..).zip(checks).filter(|(number, _)| numbers.is_empty() || numbers.contains(number))
    {
        eprintln!("{heading}");
        let mut section = Section::new(heading);
        check(&mut section)?;
        sections.push(section);
    }
    let introduction = "None of this holds on a strongly revealing graph, such as a total order. On the others, \
        a few active actions share a multi-scale random walk, one of them is better by ε, and all others \
        lose 1. These checks show that the losses have the properties that the proofs use, and that no learner here \
        beats the bound. A simulation cannot prove a bound over all learners. A switch costs 1 throughout, and ± is one \
        standard error.";
    conclude("Sidelong: the lower-bound constructions", introduction, &sections, folder)
}

/// The outcomes for the seeds `0..count`, computed in parallel and kept in order.
fn repeat<T: Send>(count: u64, outcome: impl Fn(u64) -> Result<T> + Send + Sync) -> Result<Vec<T>> {
    (0..count).into_par_iter().map(outcome).collect()
}

/// The smallest construction: two actions that do not show each other.
fn two_actions() -> Result<Construction> {
    Ok(Construction::new(&generate::empty(2)?, ActiveSet::All)?)
}

/// ⌊log₂T⌋ + 1, which bounds the walk's depth and width.
fn levels(horizon: u64) -> f64 {
    f64::from(horizon.ilog2() + 1)
}
