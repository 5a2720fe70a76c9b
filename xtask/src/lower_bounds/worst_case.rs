//! Check 6: each learner's worst regret over a grid of ε, which shows the rates that the floor is too small to show.

use sidelong_adversaries::{ActiveSet, Construction};
use sidelong_eval::report::{Plot, Table};
use sidelong_eval::{Kind, Registry, Results};
use sidelong_graphs::generate;

use super::floor::floor;
use super::learners::{HOLDING, RESTLESS, Stars, run};
use crate::Result;
use crate::curve::Curve;
use crate::findings::Section;
use crate::verdict::{EXPONENT_TOLERANCE, Verdict, figure, least, shifted};

/// The grid of ε is 1/2, 1/4, and so on, with this many values.
const HALVINGS: usize = 9;

/// How many of the [`HOLDING`] learners are plotted. They come first.
const PLOTTED: usize = 5;

/// It needs the complete graph.
const DARTBOARD: &str = "shrinking-dartboard";

/// The experiments over ε: the general learners on the stars, and the dartboard on the same losses with every edge added.
fn experiments(game: &Stars) -> Result<[Results; 3]> {
    let stars = generate::stars(game.stars, game.leaves)?;
    let construction = Construction::new(&stars, ActiveSet::Leaves)?;
    let kind = Kind::new("leaves", "The construction on the stars, whatever the graph").with_parameter("epsilon", "ε");
    let registry = Registry::standard().with_adversary(kind, move |parameters, context| {
        let construction = construction.clone().with_epsilon(parameters.required("epsilon")?);
        Ok(construction.draw(context.horizon()?, context.seed())?)
    });
    let complete = format!("graph = {{ kind = 'complete', vertices = {} }}", stars.vertex_count());
    let [keys, graph] = game.keys();
    let play = |learners: &[&str], graph: &str, stride, repeats| {
        let grid: Vec<f64> = (0..HALVINGS).step_by(stride).map(|halvings| 0.5 / f64::from(1 << halvings)).collect();
        let sweep = format!("sweep = {{ 'adversary.epsilon' = {grid:?}, worst_over = ['adversary.epsilon'] }}");
        run(&format!("{keys}\n{graph}\nadversary = {{ kind = 'leaves' }}\n{sweep}"), learners, repeats, &registry)
    };
    Ok([play(&HOLDING, &graph, 1, 8)?, play(&RESTLESS, &graph, 4, 3)?, play(&[DARTBOARD], &complete, 2, 24)?])
}

/// Each learner's worst mean regret, the dartboard's last, with each game placed at `place`.
fn curves(games: &[Stars], place: fn(&Stars) -> f64) -> Result<Vec<Curve>> {
    let results = games.iter().map(experiments).collect::<Result<Vec<_>>>()?;
    let curve = |label| Curve::new(results.iter().flatten(), label, |experiment, _| place(&games[experiment / 3]));
    Ok(HOLDING.into_iter().chain(RESTLESS).chain([DARTBOARD]).map(curve).collect())
}

fn plot(title: &str, axis: &str, curves: &[Curve], (slope_name, slope): (&str, f64)) -> Plot {
    let mut plot = Curve::plot(title, axis, curves[..PLOTTED].iter().chain(curves.last()));
    let (start, height) = curves[0].means[0];
    let guide = |place: f64| (place, 1.5 * height.mean() * libm::pow(place / start, slope));
    plot.guide(slope_name, curves[0].means.iter().map(|mean| guide(mean.0)));
    plot
}

pub fn check(section: &mut Section) -> Result<()> {
    let horizons = [1 << 12, 1 << 14, 1 << 16, 1 << 18];
    let longer: Vec<Stars> = horizons.into_iter().map(|horizon| Stars { stars: 2, leaves: 1, horizon }).collect();
    // K stays the same, so that ln K does not pass for a power of γ.
    let (actions, horizon, gammas) = (32, 1 << 15, [2, 4, 8, 16]);
    let wider: Vec<Stars> =
        gammas.into_iter().map(|stars| Stars { stars, leaves: actions / stars - 1, horizon }).collect();
    let by_horizon = curves(&longer, |game| game.horizon as f64)?;
    let by_gamma = curves(&wider, |game| game.stars as f64)?;

    let dartboard = by_horizon.len() - 1;
    let mut margins = Vec::new();
    for (name, games, curves, rate) in [("T", &longer, &by_horizon, 2.0 / 3.0), ("γ", &wider, &by_gamma, 1.0 / 3.0)] {
        let claim = format!("6. {}: exponent in {name}", curves[0].label);
        section.verdict(Verdict::exponent_within(claim, curves[0].fit(), rate - EXPONENT_TOLERANCE..=f64::INFINITY));
        let claim = format!("6. dartboard on the complete graph: exponent in {name}");
        section.verdict(Verdict::exponent_within(claim, curves[dartboard].fit(), f64::NEG_INFINITY..=rate));
        let points = curves[..dartboard].iter().flat_map(|curve| curve.means.iter().zip(games));
        margins.extend(points.map(|((_, regret), game)| regret.mean() / floor(game.stars, game.horizon)));
    }
    let last = |curve: &Curve| curve.means[curve.means.len() - 1].1;
    let others = by_horizon[..dartboard].iter().filter(|curve| curve.label != "scout");
    let lead = least(others.map(|curve| last(curve).mean())) / shifted(last(&by_horizon[dartboard]), 2.0);
    section
        .verdict(Verdict::at_least("6. least worst regret on stars ÷ floor", least(margins), 1.0))
        .verdict(Verdict::at_least("6. least on stars but scout's ÷ the dartboard's, at the longest T", lead, 1.0));

    let mut table = Table::new(["learner", "exponent in T", "exponent in γ", "worst regret at the longest T"]);
    for (in_horizon, in_gamma) in by_horizon.iter().zip(&by_gamma) {
        let fits = [in_horizon, in_gamma].map(|curve| curve.fit().map_or("no fit".into(), |fit| fit.to_string()));
        table.row([in_horizon.label.clone()].into_iter().chain(fits).chain([last(in_horizon).to_string()]));
    }
    section.paragraph(
        "The default ε is one point of a trade: a smaller lead is harder to find, and a larger one costs more to miss. \
         Here each learner meets \"leaves\" with ε from 1/2 down to 1/512, and is judged by its worst mean regret. \
         shrinking-dartboard meets the same losses on the complete graph, where no switch is needed to see them and \
         the barrier is gone. Brackets are 95% intervals, which leave out the small upward bias of taking a maximum.",
    );
    section.paragraph(
        "An exponent under 2/3 on stars does not contradict the bound, whose constant is tiny. self-tuning adapts to \
         the walk's small spread, so at these horizons much of its regret is its least rate of probing, which costs \
         about γ^(2/3) T^(1/3). Learners whose regret is set by K or α are flat in γ, since K is fixed. \
         scout measures the walk's spread, and the dartboard is tuned for losses that fill [0, 1]. So scout can be the \
         lower of the two at these horizons, and it is held to the floor alone.",
    );
    section.plot(plot("Worst regret against T, on two stars", "horizon T", &by_horizon, ("slope 2/3", 2.0 / 3.0)));
    let title = format!("Worst regret against γ, at K = {actions} and T = {}", figure(horizon as f64));
    section.plot(plot(&title, "stars, γ", &by_gamma, ("slope 1/3", 1.0 / 3.0))).table(table);
    Ok(())
}
