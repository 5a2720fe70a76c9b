//! Claim 14: on an ordered graph, the worst regret of `comparison-probing` grows as √T.

use super::curve::Curve;
use super::{Bench, powers_of_ten};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{EXPONENT_TOLERANCE, Verdict};

/// Three steady gaps, and then two ambushes. They fit an order of any size.
const ADVERSARIES: &str = "[
    [{ share = 1, mean = 1, except = { 0 = 0 } }],
    [{ share = 1, mean = 1, except = { 0 = 0.5, 1 = 0.485 } }],
    [{ share = 1, mean = 0.5, except = { 0 = 0.47 } }],
    [{ share = 0.8, mean = 1, except = { 0 = 0, 1 = 0 } }, { share = 0.2, mean = 1, except = { 1 = 0 } }],
    [{ share = 0.8, mean = 0.5 }, { share = 0.2, mean = 1, except = { 1 = 0 } }],
]";

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let (results, file) = bench.run(&format!(
        r#"horizons = {}
        repeats = 400
        graph = {{ kind = "total-order", vertices = 2 }}
        adversary = {{ kind = "phases" }}
        learners = [{{ kind = "comparison-probing" }}, {{ kind = "self-tuning" }}]
        sweep.worst_over = ["adversary.phases"]
        sweep."adversary.phases" = {ADVERSARIES}"#,
        powers_of_ten(4, bench.pick(6, 7)),
    ))?;
    let [probing, tuning] = ["comparison-probing", "self-tuning"].map(|label| Curve::worst_by_horizon(&results, label));

    let mut section = Section::new("14. On an ordered graph, regret grows as √T");
    let above = 0.5 + EXPONENT_TOLERANCE..=2.0 / 3.0 + EXPONENT_TOLERANCE;
    section
        .verdict(Verdict::exponent("14. comparison-probing: exponent of T, at worst", probing.fit(), 0.5))
        .verdict(Verdict::at_most("14. comparison-probing: worst regret ÷ its bound", probing.share_of_bound(), 1.0))
        .verdict(Verdict::exponent_within("14. self-tuning: exponent of T, at worst", tuning.fit(), above))
        .paragraph(
            "Of two actions, one shows both, so the graph is strongly revealing and the floor of T^(2/3) does not hold \
             (Cesa-Bianchi et al. 2026, Theorem 5). Each learner is judged at each horizon by its greatest mean regret \
             over five adversaries: three steady gaps and two ambushes. The bound is 2√((1 + 2c) T) + c.",
        )
        .plot(Curve::plot("The worst mean regret on two ordered actions", "horizon T", [&probing, &tuning]))
        .listing("The experiment", file);
    Ok(section)
}
