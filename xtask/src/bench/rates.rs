//! Claim 1: `graph-batch` grows as T^(2/3), and as γ^(1/3) at fixed K.

use super::curve::Curve;
use super::{Bench, powers_of_ten};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, greatest};

const ACTIONS: u32 = 128;
const HUBS: [u32; 5] = [1, 2, 4, 8, 16];

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let common = r#"adversary = { kind = "bernoulli", mean = 0.5, hub_mean = 1.0, except = { 1 = 0.3 } }
        learners = [{ kind = "graph-batch" }]"#;
    let horizons = powers_of_ten(5, bench.pick(8, 10));
    let (results, horizon_file) = bench.run(&format!(
        r#"horizons = {horizons}
        graph = {{ kind = "stars", stars = 4, leaves = 8 }}
        {common}"#
    ))?;
    let by_horizon = Curve::by_horizon(&results, "graph-batch");

    let graphs = HUBS.map(|hubs| format!(r#"{{ kind = "stars", stars = {hubs}, leaves = {} }}"#, ACTIONS / hubs - 1));
    let (results, hubs_file) = bench.run(&format!(
        "horizons = [{}]\n{common}\nsweep.graph = [\n{}\n]",
        bench.pick("10_000_000", "100_000_000"),
        graphs.join(",\n")
    ))?;
    let by_hubs = Curve::by_point(&results, "graph-batch", &HUBS.map(f64::from));

    let share = greatest([by_horizon.share_of_bound(), by_hubs.share_of_bound()]);
    let mut section = Section::new("1. Regret grows as γ^(1/3) T^(2/3)");
    section
        .verdict(Verdict::exponent("1. graph-batch: exponent of T", by_horizon.fit(), 2.0 / 3.0))
        .verdict(Verdict::exponent("1. graph-batch: exponent of γ at fixed K", by_hubs.fit(), 1.0 / 3.0))
        .verdict(Verdict::at_most("1. graph-batch: greatest regret ÷ its bound", share, 1.0))
        .paragraph(
            "graph-batch is Algorithm 2 of Arora, Marinov and Mohri (2019), repaired ‡. Its bound is \
             3 (P γ T² ln K / 2)^(1/3) + 3c. Here every hub always loses 1, so each look at the leaves is paid for, \
             and one leaf has a mean loss of 0.3 against 0.5. The horizons are long enough to find that leaf early. \
             What remains is the cost of the learning rate and of the probes, the two terms that the tuning balances.",
        )
        .plot(Curve::plot("Four stars of eight leaves", "horizon T", [&by_horizon]))
        .listing("The experiment", horizon_file)
        .plot(Curve::plot(&format!("{ACTIONS} actions, split into more and more stars"), "stars γ", [&by_hubs]))
        .listing("The experiment", hubs_file);
    Ok(section)
}
