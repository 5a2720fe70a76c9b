//! Claim 9: where graphs change, an uninformed learner pays for α, and an informed one for γ.

use sidelong_eval::report::{Axis, Plot, Table};
use sidelong_eval::statistics::PowerLaw;

use super::Bench;
use crate::Result;
use crate::findings::Section;
use crate::runs::BATCHED_SET;
use crate::verdict::{Verdict, figure};

const SIZES: [usize; 3] = [8, 32, 128];

/// Each game's name, its learner, and whether that is informed of the roving hub. The last is the control, with the
/// same losses on one star.
const GAMES: [(&str, &str, Option<bool>); 3] = [
    ("batched exp3-set, uninformed", BATCHED_SET, Some(false)),
    ("self-tuning, informed", "self-tuning", Some(true)),
    ("self-tuning, on a fixed star", "self-tuning", None),
];

/// (ln K)^(1/3), which both bounds have.
fn logarithm(size: usize) -> f64 {
    libm::cbrt(libm::log(2.0 * size as f64))
}

/// The gaps that a learner meets, and the keys of its experiment on them.
fn experiment(is_informed: Option<bool>, size: usize, horizon: u32) -> (Vec<f64>, String) {
    let informed = logarithm(size) / libm::cbrt(horizon.into());
    let uninformed = informed * libm::cbrt(size as f64);
    let (gaps, repeats) = match is_informed {
        Some(false) => (vec![uninformed / 2.0, uninformed, 2.0 * uninformed], (512 / size).max(8)),
        _ => (vec![informed / 2.0, informed, 2.0 * informed, 2.0 * uninformed], 32 + 1024 / size),
    };
    let (graph, first) = match is_informed {
        None => (format!("'stars', stars = 1, leaves = {}", 2 * size - 1), 1),
        Some(informed) => (format!("'roving-hub', size = {size}, informed = {informed}"), 0),
    };
    let means = Vec::from_iter((first..first + size).map(|action| format!("{action} = 0.5"))).join(", ");
    let keys = format!(
        "horizons = [{horizon}]
        repeats = {repeats}
        graph = {{ kind = {graph} }}
        adversary = {{ kind = 'bernoulli', mean = 1.0, except = {{ {means} }} }}
        sweep = {{ 'adversary.except.1' = {:.4?}, worst_over = ['adversary.except.1'] }}",
        Vec::from_iter(gaps.iter().map(|gap| 0.5 - gap))
    );
    (gaps, keys)
}

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let horizon = bench.pick(100_000, 1_000_000);
    let mut section = Section::new("9. Where graphs change, being told the graph first is worth a^(1/3)");
    let mut table = Table::new(["learner", "a", "worst gap", "regret there"]);
    let mut plot = Plot::new("Worst regret over the gap", Axis::log("a"), Axis::log("regret ÷ (ln K)^(1/3)"));
    let mut curves = [const { Vec::new() }; 3];
    for ((label, learner, is_informed), curve) in GAMES.into_iter().zip(&mut curves) {
        for size in SIZES {
            let (gaps, keys) = experiment(is_informed, size, horizon);
            let results = bench.trial(&mut section, &format!("{label}, at a = {size}"), &[learner], &keys)?;
            let worst = results.worst().pop().ok_or("no learner ran")?;
            table.row([label.into(), size.to_string(), figure(gaps[worst.point()]), worst.regret().to_string()]);
            curve.push((size as f64, worst.mean_of(|run| run.regret() / logarithm(size))));
        }
        plot.means(label, curve.clone());
    }
    let [hidden, shown] = [0, 1].map(|game| PowerLaw::fit(curves[game].iter().copied()));
    let ratios = curves[1].iter().zip(&curves[2]).map(|(roving, fixed)| roving.1.mean() / fixed.1.mean());
    let (ratio, flat) = (ratios.sum::<f64>() / SIZES.len() as f64, f64::NEG_INFINITY..=1.0 / 6.0);
    section
        .verdict(Verdict::exponent("9. uninformed exp3-set, worst gap: exponent of a", hidden, 1.0 / 3.0))
        .verdict(Verdict::exponent_within("9. informed self-tuning: exponent of a (chosen limit)", shown, flat))
        .verdict(Verdict::within("9. its regret ÷ that on a fixed star (chosen limit)", ratio, 0.8..=1.25))
        .paragraph(format!(
            "roving-hub † is the construction of Appendix I of Arora, Marinov and Mohri (2019), from memory of an \
             appendix that we could not read. It has a separate actions, here with a mean loss of 1/2 but for one \
             that is better by a gap, and a clique of a that lose 1. In each round one of the clique shows every \
             action, so γ = 1 and α = a + 1. The worst gap should be (a ln K/T)^(1/3) for a learner that sees the graph \
             only afterwards, and (ln K/T)^(1/3) for one that sees it first. Each meets its gap, half of it and twice \
             it, at T = {}, and the informed one meets the other's widest too. Its greatest mean regret is divided by \
             (ln K)^(1/3), which both bounds ‡ have.",
            figure(horizon.into())
        ))
        .paragraph(
            "The informed exponent is asked only to be nearer 0 than 1/3, since at these sizes self-tuning still grows \
             a little with K on a graph that never changes. The last verdict compares it with that: the mean over a of \
             its worst regret ÷ its worst on one star with the same losses.",
        )
        .plot(plot)
        .table(table);
    Ok(section)
}
