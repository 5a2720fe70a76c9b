//! Each learner's worst case over some of the swept keys.

use std::collections::BTreeSet;

use super::{MAX_LEARNERS, MAX_POINTS, MAX_ROWS, Trend, evenly_chosen, sweep, trend_plot};
use crate::Series;
use crate::report::{Axis, Page, Ranking, Table, number, text};
use crate::results::WorstCases;

pub(super) fn add<'a>(page: &mut Page, rankings: &'a [Ranking<'a>], cases: &WorstCases<'a>) {
    let values = |series: &Series, is_over| {
        let pairs = cases.swept(series, is_over).map(|(key, value)| text::name(&format!("{key} = {value}")));
        pairs.collect::<Vec<_>>().join(", ")
    };
    let keys = Vec::from_iter(cases.swept(cases.all()[0], true).map(|(key, _)| text::name(key)));
    page.heading("Worst cases").paragraph(&format!(
        "Each learner's greatest mean regret over {}, as in worst.csv. The greatest of several noisy means is biased \
         upwards, which the errors and the exponents' intervals leave out.",
        keys.join(" and ")
    ));

    let mut seen = BTreeSet::new();
    let is_new = |ranking: &&Ranking<'a>| seen.insert(Vec::from_iter(cases.swept(ranking.leader(), false)));
    let remaining = Vec::from_iter(rankings.iter().filter(is_new));
    for ranking in evenly_chosen(&remaining, MAX_POINTS).filter(|ranking| ranking.series.len() > ranking.ranked.len()) {
        let trend = |learner: &'a Series| {
            let series = ranking.series.iter().filter(|series| series.label() == learner.label());
            Trend::new(learner.label(), series.map(|series| (series.horizon() as f64, cases.like(series))))
        };
        let trends = Vec::from_iter(ranking.in_file_order(MAX_LEARNERS).into_iter().map(trend));
        let held = values(ranking.leader(), false);
        let title = format!("Worst regret against the horizon{}{held}", if held.is_empty() { "" } else { ", at " });
        page.plot(&trend_plot(&title, Axis::log("horizon"), &trends));
    }
    sweep::add_slices(page, rankings, Some(cases));

    let mut table = Table::new(["learner", "horizon", "worst regret", "met at"]);
    for &series in cases.all().iter().take(MAX_ROWS) {
        let place = [values(series, false), values(series, true)].into_iter().filter(|part| !part.is_empty());
        let (horizon, regret) = (number::rounded(series.horizon() as f64), series.shown(series.regret()));
        table.row([text::name(series.label()), horizon, regret.to_string(), Vec::from_iter(place).join(", ")]);
    }
    table.end_with_rest(cases.all().len().saturating_sub(MAX_ROWS));
    page.table(&table);
}
