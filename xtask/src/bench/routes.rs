//! Claims 11 and 12: routes across a grid, where links fail and where rerouting costs something.

use sidelong_eval::Series;
use sidelong_eval::report::Table;

use super::Bench;
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, figure};

const HORIZON: f64 = 1e4;

/// Each grid's side, and the regret a round that Neu and Valko found there: `sleeping-cat`'s, and random play's.
const PUBLISHED: [(usize, f64, f64); 2] = [(3, 0.013, 0.165), (10, 0.93, 3.08)];

/// The keys of a game on the paths that go right or down, from one corner of a square grid to the opposite one.
fn across_a_grid(side: usize) -> String {
    let (vertices, target) = (0..side * side, side * side - 1);
    let right = vertices.clone().filter(|from| (from + 1) % side > 0).map(|from| [from, from + 1]);
    let arcs = Vec::from_iter(right.chain(vertices.skip(side).map(|to| [to - side, to])));
    format!(
        r#"horizons = [{HORIZON}]
        decisions = {{ kind = "paths", source = 0, target = {target}, arcs = {arcs:?} }}
        adversary = {{ kind = "random-walks", step = 0.002 }}"#
    )
}

/// Passes if one learner has less regret than another on the same losses, by three standard errors.
fn is_ahead(claim: String, one: &Series, other: &Series) -> Verdict {
    let lead = other.regret_minus(one);
    Verdict::at_least(claim + " (chosen limit)", lead.mean() / lead.standard_error().unwrap_or(f64::NAN), 3.0)
}

pub(super) fn sleeping(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("11. Where links fail, sleeping-cat beats random play");
    let mut table = Table::new(["grid", "learner", "regret a round", "Neu and Valko's"]);
    section.paragraph(
        "This is the experiment of Neu and Valko (2014). Each link of a grid is available with probability 0.9, its \
             loss is a random walk with a step of 0.002, and T = 10,000. Regret is against the best fixed policy. The \
             verdict is on the order alone. By default sleeping-cat takes the η that is best for its bound ‡, which is \
             slow to learn at this horizon, so a greater one is shown too.",
    );
    let learners = ["sleeping-cat", "sleeping-cat, eta = 0.01, cap = 30", "uniform", "comb-scout"];
    let failing = "switching_cost = 0\navailability = { kind = 'independent', probability = 0.9 }";
    for (side, of_cat, of_chance) in PUBLISHED {
        let (grid, repeats) = (format!("{side} × {side}"), bench.pick(1, 10) * if side == 3 { 20 } else { 4 });
        let keys = format!("{}\nrepeats = {repeats}\n{failing}", across_a_grid(side));
        let results = bench.trial(&mut section, &format!("the {grid} grid"), &learners, &keys)?;
        let [cat, _, chance, _] = <&[Series; 4]>::try_from(results.series())?;
        section.verdict(is_ahead(format!("11. {grid}: sleeping-cat's lead over uniform, in s.e."), cat, chance));
        for (series, published) in results.series().iter().zip([Some(of_cat), None, Some(of_chance), None]) {
            let regret = series.mean_of(|run| run.regret() / HORIZON).to_string();
            table.row([grid.clone(), series.label().into(), regret, published.map(figure).unwrap_or_default()]);
        }
    }
    section.table(table);
    Ok(section)
}

pub(super) fn rerouting(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("12. Where rerouting costs something, comb-scout beats fpl-trix in batches");
    section.paragraph(
        "The losses are those of claim 11, on a 4 × 4 grid whose links never fail, and a change of route costs 1. \
             comb-scout ‡ is given no parameter, and fpl-trix is judged by its best batch, chosen with hindsight. \
             These are ordinary losses: on hostile ones fpl-trix has a bound, and comb-scout has none.",
    );
    let batched = ["'auto'", "4", "16", "64", "256"].map(|batch| format!("fpl-trix, batch = {batch}"));
    let learners = Vec::from_iter(["comb-scout"].into_iter().chain(batched.iter().map(String::as_str)));
    let keys = format!("{}\nrepeats = {}", across_a_grid(4), bench.pick(12, 120));
    let results = bench.trial(&mut section, "the 4 × 4 grid", &learners, &keys)?;
    let (scout, rivals) = results.series().split_first().ok_or("no learner ran")?;
    let best = rivals.iter().min_by(|one, other| one.regret().mean().total_cmp(&other.regret().mean()));
    let mut table = Table::new(["learner", "regret", "switches"]);
    for series in results.series() {
        let switches = series.mean_of(|run| run.switches() as f64);
        table.row([series.label().into(), series.regret().to_string(), figure(switches.mean())]);
    }
    let claim = "12. comb-scout's lead over the best batched fpl-trix, in s.e.".into();
    section.verdict(is_ahead(claim, scout, best.ok_or("fpl-trix did not run")?)).table(table);
    Ok(section)
}
