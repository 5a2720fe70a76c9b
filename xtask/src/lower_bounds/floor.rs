//! Check 5: mean regret at the default ε and σ, against the proved floor.

use sidelong_eval::Registry;
use sidelong_eval::report::{Axis, Plot, Table};

use super::learners::{HOLDING, RESTLESS, Stars, run_all};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, figure, least, shifted};

/// k^(1/3) T^(2/3)/(100 log₂T), for k active actions and a switching cost of 1. The constant is unconfirmed.
pub fn floor(active: usize, horizon: u64) -> f64 {
    let rounds = horizon as f64;
    libm::cbrt(active as f64 * rounds * rounds) / (100.0 * libm::log2(rounds))
}

pub fn check(section: &mut Section) -> Result<()> {
    let horizons = [1 << 14, 1 << 16, 1 << 18];
    let middle = horizons[horizons.len() / 2];
    let growing = |stars, leaves| horizons.iter().map(|&horizon| Stars { stars, leaves, horizon }).collect();
    let widening = [4, 8, 16].into_iter().map(|stars| Stars { stars, leaves: 2, horizon: middle });
    let families: [(&str, &str, Vec<Stars>); 4] = [
        ("two lone actions (Dekel et al.)", "all", growing(2, 0)),
        ("a pair in one star (Theorem 5.1)", "pair", growing(1, 3)),
        ("two stars (Theorem 5.2)", "leaves", growing(2, 2)),
        ("4 or more stars (Theorem 5.2)", "leaves", widening.collect()),
    ];

    let mut table = Table::new(["construction", "active", "T", "floor", "least regret", "by"]);
    let mut plot = Plot::new("The least mean regret of any learner", Axis::log("horizon T"), Axis::log("regret"));
    for (family, active, games) in families {
        let (mut margins, mut curve) = (Vec::new(), Vec::new());
        for game in &games {
            let keys =
                format!("{}\nadversary = {{ kind = 'multi-scale', active = '{active}' }}", game.keys().join("\n"));
            let results = run_all(&keys, (game.stars == 1).then_some("star-batch"), &Registry::standard())?;
            let (count, series) = (game.stars.max(2), results.iter());
            let floor = floor(count, game.horizon);
            margins.extend(series.clone().map(|series| shifted(series.regret(), -2.0) / floor));
            let best = series
                .min_by(|one, other| one.regret().mean().total_cmp(&other.regret().mean()))
                .ok_or("no learner ran")?;
            curve.push((game.horizon as f64, best.regret()));
            let figures = [count as f64, game.horizon as f64, floor].map(figure);
            table.row(
                [family.into()].into_iter().chain(figures).chain([best.regret().to_string(), best.label().into()]),
            );
        }
        section.verdict(Verdict::at_least(format!("5. {family}: least regret ÷ floor"), least(margins), 1.0));
        if games[0].stars <= 2 {
            plot.means(family, curve);
        }
    }
    plot.guide("the floor for two active actions", horizons.iter().map(|&horizon| (horizon as f64, floor(2, horizon))));
    section.paragraph(format!(
        "The floor is k^(1/3) T^(2/3)/(100 log₂T) for k active actions. It is tiny: {} at k = 2 and T = 65,536, where \
         the first round's switch already costs 1. Its constant is unconfirmed, since we have not checked it against \
         the paper of Dekel et al. Passing says little, and a low regret here says nothing for a learner: at the \
         default ε, never moving from an active action is nearly optimal.",
        figure(floor(2, 65_536))
    ));
    section.paragraph(format!(
        "A verdict takes the least mean regret, less two standard errors, of {} learners ({} on one star).",
        HOLDING.len() + RESTLESS.len(),
        HOLDING.len() + RESTLESS.len() + 1
    ));
    section.plot(plot).table(table);
    Ok(())
}
