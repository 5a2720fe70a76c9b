//! Everything about one point of a sweep.

use sidelong_algorithms::Feature;
use sidelong_graphs::StarCover;

use super::{MAX_LEARNERS, MAX_ROWS, evenly_chosen, graph_drawing, regret_bound, rows, timeline, trend_plot};
use crate::report::{Axis, Page, Plot, Ranking, Table, number, text};
use crate::results::Measure;
use crate::statistics::Estimate;
use crate::{Point, Run, Series};

/// The most recorded rounds in one line of a plot.
const MAX_PLOTTED: usize = 400;

/// Starts a part of the page.
type Heading = for<'a> fn(&'a mut Page, &str) -> &'a mut Page;

pub(super) fn add(page: &mut Page, ranking: &Ranking<'_>, heading: Heading) {
    let learners = ranking.in_file_order(MAX_LEARNERS);
    let repeats = ranking.leader().runs().len();
    heading(page, "Ranking").paragraph(&format!("{}. {}", ranking.title(), setting(ranking.point)));
    page.table(&ranking.table(MAX_ROWS)).paragraph(&ranking.remarks().join(" "));
    if let Some(theory) = ranking.point.theory.as_ref().filter(|_| ranking.point.switching_cost > 0.0) {
        page.paragraph(theory);
    }
    if learners.len() < ranking.ranked.len() {
        page.paragraph(&format!("What follows shows the {MAX_LEARNERS} learners with least regret."));
    }
    add_curves(heading(page, "Regret curves"), &learners);
    for measure in ranking.outline.request.other_curves() {
        let name = measure.in_words();
        let mut plot = Plot::new(format!("Mean {name} so far"), Axis::linear("round"), Axis::linear(&name));
        learners.iter().for_each(|series| _ = plot.means(series.label(), curve(series, measure)));
        page.plot(&plot);
    }
    if ranking.series.len() > ranking.ranked.len() {
        add_growth(heading(page, "Growth with the horizon"), ranking);
    }
    if ranking.point.switching_cost > 0.0 {
        add_costs(heading(page, "Loss and switching"), &learners);
    }
    if repeats > 1 {
        add_spread(heading(page, "Spread"), &learners);
    }
    if repeats > 1 && learners.len() > 1 {
        add_differences(heading(page, "Paired differences"), ranking);
    }
    let kept = ranking.leader().runs().iter().filter(|run| run.timeline().next().is_some()).count();
    heading(page, "What was played").paragraph(&format!(
        "At up to 100 evenly spaced rounds, the share of {} that played each choice. Brief probes mostly fall between \
         these rounds.",
        number::counted(kept as u64, "repeat"),
    ));
    page.figure(timeline::draw(&learners));
    let drawing = ranking.point.drawing.as_ref().filter(|(graph, _)| graph.edge_count() > 0);
    if let Some((graph, Ok(cover))) = drawing.map(|(graph, hubs)| (graph, StarCover::from_hubs(graph, hubs.clone()))) {
        heading(page, "Graph").figure(graph_drawing::draw(graph, &cover));
        if graphs_change(ranking.point) {
            page.paragraph("This has every edge that a round may have. Each round's own graph has its own hubs.");
        }
    }
}

fn graphs_change(point: &Point) -> bool {
    matches!(point.feature, Some(Feature::UninformedGraphs | Feature::InformedGraphs))
}

fn setting(point: &Point) -> String {
    let hubs = point.hub_count.filter(|_| !graphs_change(point));
    let hubs = hubs.map_or(String::new(), |hubs| format!(" with {}", number::counted(hubs as u64, "hub")));
    let memory = match point.memory {
        1 => String::new(),
        memory => format!(" Losses depend on the last {memory} actions, so regret is policy regret."),
    };
    let (actions, cost) = (number::counted(point.action_count as u64, "action"), number::rounded(point.switching_cost));
    let feature = point.feature.map_or(String::new(), |feature| format!(" In this game {feature}."));
    let costs = if point.costs_by_pair { "moves that cost up to" } else { "a switching cost of" };
    format!("{actions}{hubs}, and {costs} {cost}.{feature}{memory}")
}

fn add_curves(page: &mut Page, learners: &[&Series]) {
    let mut linear = Plot::new("Regret so far", Axis::linear("round"), Axis::linear("regret"));
    let mut log = Plot::new("Regret so far, on logarithmic axes", Axis::log("round"), Axis::log("regret"));
    let mut bounds = Table::new(["learner", "bound on", "measured", "bound"]);
    for series in learners {
        let curve: Vec<_> = curve(series, Measure::REGRET);
        linear.means(series.label(), curve.iter().copied());
        // The first rounds would take most of the axes, and say little.
        let horizon = series.horizon() as f64;
        log.means(series.label(), curve.into_iter().filter(|(round, _)| round * 1e4 >= horizon));
        log.bound(regret_bound(series).map(|bound| (horizon, bound)));
        if let Some(bound) = series.bound() {
            let (name, figure): (_, fn(&Run) -> f64) =
                if bound.includes_switching() { ("regret", Run::regret) } else { ("loss regret", Run::loss_regret) };
            let measured = series.shown_mean(figure).to_string();
            bounds.row([text::name(series.label()), name.into(), measured, number::rounded(bound.value())]);
        }
    }
    page.plot(&linear);
    if learners.iter().any(|series| series.shown_mean(Run::regret).mean() > 0.0) {
        page.plot(&log);
    }
    if learners.iter().any(|series| series.bound().is_some()) {
        page.paragraph("A bound is on the mean at the horizon. One that leaves out switching costs is not drawn.");
        page.table(&bounds);
    }
}

fn curve(series: &Series, measure: Measure) -> Vec<(f64, Estimate)> {
    let curve = series.curve_of(measure);
    evenly_chosen(&curve, MAX_PLOTTED).map(|&(round, mean)| (round as f64, series.shown(mean))).collect()
}

fn add_growth(page: &mut Page, ranking: &Ranking<'_>) {
    page.paragraph(
        "Each horizon is a game of its own. An exponent is the slope of the best straight line on these axes: 1 is \
         linear regret, and 1/2 is a square root. Its interval covers sampling \
         error only, and a learner whose mean regret is ever zero or less has none.",
    );
    let placed = ranking.series.iter().map(|series| (series.horizon() as f64, series)).collect();
    page.plot(&trend_plot("Regret against the horizon", Axis::log("horizon"), ranking, placed));
}

fn add_costs(page: &mut Page, learners: &[&Series]) {
    let switching = |series: &Series| series.mean_of(|run| run.regret() - run.loss_regret()).mean();
    let parts = |series: &Series| [series.shown_mean(Run::loss_regret).mean(), switching(series)];
    let rows: Vec<_> = learners.iter().map(|series| (series.label(), parts(series))).collect();
    page.figure(rows::cost_split("The two parts of regret", &rows));
}

fn add_spread(page: &mut Page, learners: &[&Series]) {
    let regrets =
        |series: &Series| series.runs().iter().map(|run| series.shown(Estimate::of([run.regret()])).mean()).collect();
    let rows: Vec<_> = learners.iter().map(|series| (series.label(), regrets(series))).collect();
    let dots = match learners[0].runs().len() {
        ..=rows::MAX_DOTS => "Each dot is a run.".into(),
        _ => format!("The dots are {} runs of evenly spaced rank, from the best to the worst.", rows::MAX_DOTS),
    };
    page.paragraph(&format!(
        "A mean can hide rare bad runs. {dots} The box spans the middle half, and the stroke is the median."
    ));
    page.figure(rows::spread("Regret in each repeat", &rows));
}

/// Compares each learner with the first, and with the one just ahead of it.
fn add_differences(page: &mut Page, ranking: &Ranking<'_>) {
    let ranked = &ranking.ranked[..ranking.ranked.len().min(MAX_LEARNERS)];
    let with_first = ranked[1..].iter().map(|&series| (series, ranked[0]));
    let with_next = ranked[1..].windows(2).map(|pair| (pair[1], pair[0]));
    let mut table = Table::new(["learner", "minus", "difference in regret", "95% interval", "repeats lost"]);
    for (behind, ahead) in with_first.chain(with_next) {
        let difference = behind.shown(behind.regret_minus(ahead));
        let ends = difference.interval(0.95).map(|interval| [*interval.start(), *interval.end()].map(number::rounded));
        let lost = behind.runs().iter().zip(ahead.runs()).filter(|(one, other)| one.regret() > other.regret()).count();
        table.row([
            text::name(behind.label()),
            text::name(ahead.label()),
            difference.to_string(),
            ends.map_or(String::new(), |[low, high]| format!("[{low}, {high}]")),
            format!("{lost} / {}", behind.runs().len()),
        ]);
    }
    page.paragraph(
        "In each repeat all learners meet the same losses, so the luck they share cancels in a difference. An \
         interval that holds 0 leaves the order open. No allowance is made for the number of comparisons.",
    );
    page.table(&table);
}
