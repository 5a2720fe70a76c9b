//! Claim 6: `self-tuning` beats the fixed tuning on easy losses, and survives an ambush.

use sidelong_eval::report::{Axis, Plot, Table};
use sidelong_eval::statistics::Estimate;
use sidelong_eval::{Run, Series};

use super::{Along, Bench, DEAR_HUBS, FOUR_STARS};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, figure, greatest, shifted};

/// Each ambush's name, and its phases. Action 0 is the hub, and action 2 is the best in the end.
const AMBUSHES: [(&str, &str); 2] = [
    ("after a lead", "{ share = 0.6, means = [1, 0.4, 0.6] }, { share = 0.4, means = [1, 1, 0] }"),
    ("after a dead calm", "{ share = 0.6, means = [0, 0, 0] }, { share = 0.4, means = [1, 1, 0] }"),
];

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("6. self-tuning gains on easy losses, and survives an ambush");
    section.paragraph(
        "self-tuning ‡ is this project's learner. It is told no horizon, and probes less once one action leads. \
             These are the losses of claim 1. To pass it must gain at least a tenth, at every horizon: a \
             margin that we chose.",
    );
    let keys = format!("{}\n{FOUR_STARS}\nadversary = {DEAR_HUBS}", bench.horizons(5, 8, 9));
    let (title, learners) = ("Easy losses, on four stars of eight leaves", ["graph-batch", "self-tuning"]);
    let [fixed, adaptive] = bench.growth(&mut section, title, Along::Horizon, learners, &keys)?;
    let worst = greatest(adaptive.means.iter().zip(fixed.means).map(|(own, fixed)| upper(own.1) / fixed.1.mean()));
    section.verdict(Verdict::at_most("6. self-tuning, easy: (mean + 3 s.e.) ÷ graph-batch (chosen limit)", worst, 0.9));

    section.paragraph("Probing less is a risk, so here it is lulled for 60% of the game: by a steady leader, or by losses that \
             are all 0. Then another leaf becomes far better, and a learner that missed it would have linear regret. \
             The limit has the rate of its guarantee, which has no constant, so the 3 is borrowed from graph-batch's \
             bound. The verdict takes the horizon nearest the limit. The guarantee is on the mean, and single runs can go \
             far past it. No exponent is fitted, since the mean of a small sample is often negative here.");
    let mut plot = Plot::new("Ambushed: mean regret + 3 standard errors", Axis::log("horizon T"), Axis::log("regret"));
    let mut table = Table::new(["ambush", "horizon", "regret", "worst run", "limit"]);
    let (game, mut limits) = ("repeats = 1_000\ngraph = { kind = 'stars', stars = 1, leaves = 2 }", Vec::new());
    for (name, phases) in AMBUSHES {
        let keys =
            format!("{}\n{game}\nadversary = {{ kind = 'phases', phases = [{phases}] }}", bench.horizons(4, 6, 7));
        let results = bench.trial(&mut section, &format!("an ambush {name}"), &["self-tuning"], &keys)?;
        let series = results.series();
        let share = greatest(series.iter().map(|series| upper(series.regret()) / limit(series)));
        section.verdict(Verdict::at_most(format!("6. ambush {name}: (mean + 3 s.e.) ÷ chosen limit"), share, 1.0));
        plot.line(name, series.iter().map(|series| (series.horizon() as f64, upper(series.regret()))));
        for series in series {
            let worst = greatest(series.runs().iter().map(Run::regret));
            let (horizon, regret) = (figure(series.horizon() as f64), series.regret().to_string());
            table.row([name.into(), horizon, regret, figure(worst), figure(limit(series))]);
        }
        limits = series.iter().map(|series| (series.horizon() as f64, limit(series))).collect();
    }
    plot.guide("3 (P |R| T² ln K)^(1/3)", limits);
    section.plot(plot).table(table);
    Ok(section)
}

/// The mean plus three standard errors.
pub(super) fn upper(estimate: Estimate) -> f64 {
    shifted(estimate, 3.0)
}

/// 3 (P |R| T² ln K)^(1/3) for the ambushes, where P = 3, |R| = 1 and K = 3.
pub(super) fn limit(series: &Series) -> f64 {
    let horizon = series.horizon() as f64;
    3.0 * libm::cbrt(3.0 * horizon * horizon * libm::log(3.0))
}
