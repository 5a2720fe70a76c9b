//! The report of an experiment. Each part has a limit, so the page stays short however large the sweep is.

mod graph_drawing;
mod point;
mod rows;
mod sweep;
mod timeline;
mod worst;

use std::collections::BTreeSet;

use super::{Answer, Axis, Page, Plot, Ranking, Table, evenly_chosen, number, text};
use crate::results::{Outline, READING, WorstCases};
use crate::statistics::PowerLaw;
use crate::{Point, Results, Run, Series};

/// The most sweep points that are shown in full.
const MAX_POINTS: usize = 6;
/// The most learners in a plot.
const MAX_LEARNERS: usize = 16;
/// The most rows in a table.
const MAX_ROWS: usize = 100;
/// The most bytes of the experiment's file that are quoted.
const MAX_QUOTED: usize = 100_000;

pub(crate) fn page(results: &Results) -> Page {
    let rankings = Ranking::all(results);
    let mut page = Answer::of(results).map_or_else(|| Page::new("Sidelong experiment"), |answer| answer.page());
    if results.outline.request.backtest.is_some() {
        page.heading("Regret").paragraph("From here on, losses and costs are shares of the table's range.");
    }
    page.paragraph(
        "Regret is a learner's total loss and switching costs, less the loss of the best fixed choice. Figures are \
         means over repeats, ± one standard error. Bands and brackets are 95% intervals. The CSV files beside this \
         page hold every run.",
    );
    if let Some(cases) = WorstCases::new(results) {
        worst::add(&mut page, &rankings, &cases);
    }
    if let [ranking] = &rankings[..] {
        point::add(&mut page, ranking, Page::heading);
    } else {
        sweep::add(&mut page, &rankings);
        for ranking in evenly_chosen(&rankings, MAX_POINTS) {
            page.heading(&ranking.swept().join(", "));
            point::add(&mut page, ranking, Page::subheading);
        }
    }
    add_origin(&mut page, results);
    page
}

/// The most plots that the page can have, whatever its runs show. A run folder checks their names before it plays.
pub(crate) fn most_plots(outline: &Outline) -> usize {
    let has_horizons = outline.series.iter().any(|series| series.horizon != outline.series[0].horizon);
    let at_point = |point: &Point| {
        let has_graph = point.drawing.as_ref().is_some_and(|(graph, _)| graph.edge_count() > 0);
        let optional = [has_horizons, point.switching_cost > 0.0, outline.repeats > 1, has_graph];
        // Every point has its curves on two scales, and what was played.
        3 + outline.request.other_curves().count() + optional.into_iter().filter(|&is_drawn| is_drawn).count()
    };
    let is_plotted = |(key, value): &(&str, &str)| !key.ends_with("seed") && value.parse::<f64>().is_ok();
    let keys = outline.points[1..].iter().map(|point| point.swept().filter(is_plotted).count()).max().unwrap_or(0);
    let of_backtest = if outline.request.backtest.is_some() { 2 } else { 0 };
    let slices = keys.min(sweep::MAX_KEYS);
    let growth = if has_horizons { outline.points.len().min(MAX_POINTS) } else { 0 };
    let of_worst_cases = if outline.request.worst_over.is_empty() { 0 } else { growth + slices };
    of_backtest + of_worst_cases + slices + evenly_chosen(&outline.points, MAX_POINTS).map(at_point).sum::<usize>()
}

fn add_origin(page: &mut Page, results: &Results) {
    let outline = &results.outline;
    let seed = match &outline.points[..] {
        [first, rest @ ..] if rest.iter().all(|point| point.seed == first.seed) => format!("seed {}", first.seed),
        _ => "the seeds of the sweep".into(),
    };
    let releases = BTreeSet::from_iter(results.builds.iter().map(|build| text::name(&build.release)));
    let releases = Vec::from_iter(releases).join(" and ");
    page.heading("What made this").paragraph(&format!("Sidelong {releases}, with {seed}."));
    let versions = results.builds.iter().flat_map(|build| &build.versions);
    for (kind, version) in BTreeSet::from_iter(versions.filter(|version| version.0 != READING.0)) {
        page.paragraph(&format!("Version {} of {}.", text::name(version), text::name(kind)));
    }
    if !outline.checksums.is_empty() {
        let row = |&(path, &(bytes, checksum)): &(&String, &(u64, u32))| {
            vec![text::name(path), number::rounded(bytes as f64), format!("CRC-32 {checksum:08x}")]
        };
        let files = Vec::from_iter(&outline.checksums);
        page.table(&Table::new(["input file", "bytes", "checksum"]).listing(&files, MAX_ROWS, row));
    }
    let quoted = &outline.text[..outline.text.floor_char_boundary(MAX_QUOTED)];
    let whole = quoted.len() == outline.text.len();
    page.listing(
        if whole { "The experiment" } else { "The start of the experiment, which is too long to quote" },
        quoted,
    );
}

/// Plots the regret of a ranking's learners against something that varies, given their series at each of its values.
/// Where that axis is logarithmic, the plot has their bounds, and the legend their exponents.
fn trend_plot(title: &str, x: Axis, ranking: &Ranking<'_>, mut placed: Vec<(f64, &Series)>) -> Plot {
    let learners = ranking.in_file_order(MAX_LEARNERS);
    placed.retain(|(_, series)| learners.iter().any(|learner| learner.label() == series.label()));
    placed.sort_by(|first, second| first.0.total_cmp(&second.0));
    // One learner with no regret should not flatten the others, and no regret at all needs a linear axis.
    let log = x.log && placed.iter().any(|(_, series)| series.shown_mean(Run::regret).mean() > 0.0);
    let mut plot = Plot::new(title, x, if log { Axis::log("regret") } else { Axis::linear("regret") });
    for learner in learners {
        let its = placed.iter().filter(|(_, series)| series.label() == learner.label());
        let means = its.clone().map(|&(x, series)| (x, series.shown_mean(Run::regret)));
        let (fit, label) = (PowerLaw::fit(means.clone()).filter(|_| log), text::shortened(learner.label(), 1.0, 25.0));
        plot.means(fit.map_or(label.clone(), |fit| format!("{label}: exponent {fit}")), means);
        plot.bound(its.filter_map(|&(x, series)| Some((x, regret_bound(series).filter(|_| log)?))));
    }
    plot
}

/// The bound, if it covers switching costs and so belongs on a plot of regret.
fn regret_bound(series: &Series) -> Option<f64> {
    series.bound().filter(|bound| bound.includes_switching()).map(|bound| bound.value())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_choice_keeps_both_ends() {
        let chosen = |count, most| evenly_chosen(&Vec::from_iter(0..count), most).copied().collect::<Vec<u32>>();
        assert_eq!(
            [chosen(0, 3), chosen(1, 3), chosen(3, 3), chosen(101, 3)],
            [vec![], vec![0], vec![0, 1, 2], vec![0, 50, 100]]
        );
    }
}
