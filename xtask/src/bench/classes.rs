//! Claims 10 and 14: the graph's class sets the rate.

use super::{Along, Bench};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{EXPONENT_TOLERANCE, Verdict};

const REVEALING: &str = "graph = { kind = 'revealing', vertices = 6 }";

/// Each blind game's name and graph, and the exponent of its class.
const BLIND_GAMES: [(&str, &str, f64); 3] = [
    ("apple tasting", "graph = { kind = 'revealing', vertices = 2 }", 0.5),
    ("the loopless clique", "graph = { kind = 'complete', vertices = 6, blind = 'all' }", 0.5),
    ("the revealing action", REVEALING, 2.0 / 3.0),
];

pub(super) fn blind(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("10. With blind actions, the graph's class sets the rate: √T or T^(2/3)");
    section.paragraph(
        "A blind action pays its loss and does not see it (Alon, Cesa-Bianchi, Dekel and Koren 2015). Apple \
             tasting and the loopless clique are strongly observable, since every other action shows a blind one. \
             Where one of six actions reveals all and the rest show nothing, the graph is only weakly observable, \
             and each look must be paid for. A switching cost then adds nothing to the rate ‡. Action 0 loses 1, \
             action 1 has a mean loss of 0.2, and the others 0.7.",
    );
    let losses = "adversary = { kind = 'bernoulli', mean = 0.7, except = { 0 = 1.0, 1 = 0.2 } }";
    let horizons = bench.pick("horizons = [3_000, 30_000, 300_000]".into(), bench.horizons(4, 7, 7));
    for (name, graph, exponent) in BLIND_GAMES {
        let keys = format!("{horizons}\nrepeats = 12\nswitching_cost = 0\n{graph}\n{losses}");
        let title = format!("With free switches, on {name}");
        let [curve] = bench.growth(&mut section, &title, Along::Horizon, ["exp3-g"], &keys)?;
        section.verdict(Verdict::exponent(format!("10. exp3-g on {name}: exponent of T"), curve.fit(), exponent));
    }
    let keys = format!("{}\n{REVEALING}\n{losses}", bench.horizons(5, 7, 9));
    let title = "The revealing action, with a switching cost of 1";
    let [paying] = bench.growth(&mut section, title, Along::Horizon, ["graph-batch"], &keys)?;
    section
        .verdict(Verdict::exponent("10. graph-batch there, at c = 1: exponent of T", paying.fit(), 2.0 / 3.0))
        .verdict(Verdict::at_most("10. graph-batch there: greatest regret ÷ its bound", paying.share_of_bound(), 1.0));
    Ok(section)
}

/// Three steady gaps, and then two ambushes. They fit an order of any size.
const ORDERED_GAME: &str = "repeats = 400
    graph = { kind = 'total-order', vertices = 2 }
    adversary = { kind = 'phases' }
    sweep.worst_over = ['adversary.phases']
    sweep.'adversary.phases' = [
        [{ share = 1, mean = 1, except = { 0 = 0 } }],
        [{ share = 1, mean = 1, except = { 0 = 0.5, 1 = 0.485 } }],
        [{ share = 1, mean = 0.5, except = { 0 = 0.47 } }],
        [{ share = 0.8, mean = 1, except = { 0 = 0, 1 = 0 } }, { share = 0.2, mean = 1, except = { 1 = 0 } }],
        [{ share = 0.8, mean = 0.5 }, { share = 0.2, mean = 1, except = { 1 = 0 } }],
    ]";

pub(super) fn ordered(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("14. On an ordered graph, regret grows as √T");
    section.paragraph(
        "Of two actions, one shows both, so the graph is strongly revealing and the floor of T^(2/3) does not hold \
             (Cesa-Bianchi et al. 2026, Theorem 5). Each learner is judged at each horizon by its greatest mean regret \
             over five adversaries: three steady gaps and two ambushes. The bound is 2√((1 + 2c) T) + c.",
    );
    let (title, learners) = ("The worst mean regret on two ordered actions", ["comparison-probing", "self-tuning"]);
    let keys = format!("{}\n{ORDERED_GAME}", bench.horizons(4, 6, 7));
    let [probing, tuning] = bench.growth(&mut section, title, Along::Horizon, learners, &keys)?;
    let above = 0.5 + EXPONENT_TOLERANCE..=2.0 / 3.0 + EXPONENT_TOLERANCE;
    section
        .verdict(Verdict::exponent("14. comparison-probing: exponent of T, at worst", probing.fit(), 0.5))
        .verdict(Verdict::at_most("14. comparison-probing: worst regret ÷ its bound", probing.share_of_bound(), 1.0))
        .verdict(Verdict::exponent_within("14. self-tuning: exponent of T, at worst", tuning.fit(), above));
    Ok(section)
}
