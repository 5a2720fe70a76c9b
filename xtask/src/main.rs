//! The arguments of `cargo xtask`.

use std::process::ExitCode;

use clap::Parser;
use xtask::bench::Bench;
use xtask::findings::output_folder;
use xtask::lower_bounds;

/// Sidelong's standard experiments and checks. The exit status is 0 only if every verdict passes or is a known miss.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Test the papers' claims by simulation, and write target/bench/report.html
    Bench {
        /// Use long horizons, which takes minutes
        #[arg(long)]
        full: bool,
        /// Run the experiments on another seed
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u32,
        /// Time the learners instead: every benchmark, or those whose names contain FILTER
        #[arg(long, value_name = "FILTER", conflicts_with_all = ["full", "seed"])]
        speed: Option<Option<String>>,
    },
    /// Check the lower-bound constructions, and write target/lower-bounds/report.html
    LowerBounds {
        /// Run only the checks with these numbers
        #[arg(value_name = "CHECK", value_parser = clap::value_parser!(u8).range(1..=9))]
        checks: Vec<u8>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Bench { speed: Some(filter), .. } => xtask::speed::run(filter.as_deref()),
        Task::Bench { full, seed, speed: None } => Bench::new(full, seed).conclude(),
        Task::LowerBounds { checks } => lower_bounds::run(&checks, &output_folder("lower-bounds")),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}
