//! Claim 8: `scout` is far ahead on ordinary losses, and finds an action that turns good unseen.

use super::self_tuning::{limit, upper};
use super::{Bench, powers_of_ten};
use crate::Result;
use crate::curve::Curve;
use crate::findings::Section;
use crate::verdict::{Verdict, greatest};

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("8. scout is far ahead on ordinary losses, and writes nothing off");
    ordinary(bench, &mut section)?;
    turning(bench, &mut section)?;
    Ok(section)
}

fn ordinary(bench: &Bench, section: &mut Section) -> Result<()> {
    let horizons = powers_of_ten(6, bench.pick(8, 9));
    let (results, file) = bench.run(&format!(
        r#"horizons = {horizons}
        graph = {{ kind = "stars", stars = 4, leaves = 8 }}
        adversary = {{ kind = "bernoulli", mean = 0.5, hub_mean = 1.0, except = {{ 1 = 0.3 }} }}
        learners = [{{ kind = "scout" }}, {{ kind = "self-tuning" }}]"#
    ))?;
    let (scout, other) = results.series().split_at(results.series().len() / 2);
    let worst = greatest(scout.iter().zip(other).map(|(scout, other)| upper(scout.regret()) / other.regret().mean()));
    let curves = ["scout", "self-tuning"].map(|label| Curve::by_horizon(&results, label));
    // What it spends on looking for changes takes the ratio to about 0.3 at the shortest horizon.
    let lead = Verdict::at_most("8. scout, ordinary: (mean + 3 s.e.) ÷ self-tuning (chosen limit)", worst, 0.2);
    section
        .verdict(lead.known_to_miss(worst <= 0.5))
        .paragraph(
            "scout ‡ trusts what it has seen, and looks again only when that is worth its price. These are the losses \
             of claim 1. To pass it must have a fifth of the regret, at every horizon.",
        )
        .plot(Curve::plot("Ordinary losses, on four stars of eight leaves", "horizon T", &curves))
        .listing("The experiment", file);
    Ok(())
}

fn turning(bench: &Bench, section: &mut Section) -> Result<()> {
    let horizons = powers_of_ten(5, bench.pick(6, 8));
    let (results, file) = bench.run(&format!(
        r#"horizons = {horizons}
        repeats = 100
        graph = {{ kind = "stars", stars = 1, leaves = 2 }}
        adversary = {{ kind = "phases", phases = [{{ share = 0.2, means = [1, 1, 0.4] }}, {{ share = 0.8, means = [1, 0, 0.4] }}] }}
        learners = [{{ kind = "scout" }}, {{ kind = "self-tuning" }}]"#
    ))?;
    let (scout, guarded) = results.series().split_at(results.series().len() / 2);
    let missed = greatest(scout.iter().map(|series| upper(series.regret()) / (0.2 * series.horizon() as f64)));
    let share = greatest(guarded.iter().map(|series| upper(series.regret()) / limit(series)));
    section
        .verdict(Verdict::at_most("8. scout, an action turns good: (mean + 3 s.e.) ÷ never finding it", missed, 0.0))
        .verdict(Verdict::at_most("8. self-tuning, the same: (mean + 3 s.e.) ÷ chosen limit", share, 1.0))
        .paragraph(
            "A leaf loses 1 for a fifth of the game, and then nothing, while the leader's losses stay as they were. \
             Only a visit would show it, and a learner that never makes one has a regret of T/5. scout looks round less \
             and less often, but never stops. Its regret is below 0 once it has followed both leaders in good time.",
        )
        .listing("The experiment", file);
    Ok(())
}
