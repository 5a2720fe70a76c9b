//! Claim 10: with blind actions, the graph's class sets the rate.

use super::curve::Curve;
use super::{Bench, powers_of_ten};
use crate::Result;
use crate::findings::Section;
use crate::verdict::Verdict;

const REVEALING: &str = r#"kind = "revealing", vertices = 6"#;

/// Each game's name and graph, and the exponent of its class.
const GAMES: [(&str, &str, f64); 3] = [
    ("apple tasting", r#"kind = "revealing", vertices = 2"#, 0.5),
    ("the loopless clique", r#"kind = "complete", vertices = 6, blind = "all""#, 0.5),
    ("the revealing action", REVEALING, 2.0 / 3.0),
];

const LOSSES: &str = r#"adversary = { kind = "bernoulli", mean = 0.7, except = { 0 = 1.0, 1 = 0.2 } }"#;

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("10. With blind actions, the graph's class sets the rate: √T or T^(2/3)");
    let (mut curves, mut files) = (Vec::new(), Vec::new());
    for (name, graph, exponent) in GAMES {
        let (results, file) = bench.run(&format!(
            r#"horizons = {}
            repeats = 12
            switching_cost = 0
            graph = {{ {graph} }}
            {LOSSES}
            learners = [{{ kind = "exp3-g", label = "{name}" }}]"#,
            bench.pick("[3_000, 30_000, 300_000]".into(), powers_of_ten(4, 7))
        ))?;
        let curve = Curve::by_horizon(&results, name);
        section.verdict(Verdict::exponent(format!("10. exp3-g on {name}: exponent of T"), curve.fit(), exponent));
        curves.push(curve);
        files.push((format!("The experiment on {name}"), file));
    }
    let (results, file) = bench.run(&format!(
        "horizons = {}\ngraph = {{ {REVEALING} }}\n{LOSSES}\nlearners = [{{ kind = \"graph-batch\" }}]",
        powers_of_ten(5, bench.pick(7, 9))
    ))?;
    let paying = Curve::by_horizon(&results, "graph-batch");
    files.push(("The experiment with a switching cost".into(), file));
    section
        .verdict(Verdict::exponent("10. graph-batch there, at c = 1: exponent of T", paying.fit(), 2.0 / 3.0))
        .verdict(Verdict::at_most("10. graph-batch there: greatest regret ÷ its bound", paying.share_of_bound(), 1.0))
        .paragraph(
            "A blind action pays its loss and does not see it (Alon, Cesa-Bianchi, Dekel and Koren 2015). Apple \
             tasting and the loopless clique are strongly observable, since every other action shows a blind one. \
             Where one of six actions reveals all and the rest show nothing, the graph is only weakly observable, \
             and each look must be paid for. A switching cost then adds nothing to the rate ‡. Action 0 loses 1, \
             action 1 has a mean loss of 0.2, and the others 0.7.",
        )
        .plot(Curve::plot("exp3-g, with free switches", "horizon T", &curves))
        .plot(Curve::plot("The revealing action, with a switching cost of 1", "horizon T", [&paying]));
    files.into_iter().for_each(|(caption, file)| _ = section.listing(caption, file));
    Ok(section)
}
