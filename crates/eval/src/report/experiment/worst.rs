//! Each learner's worst case over some of the swept keys.

use std::collections::BTreeSet;

use super::{MAX_POINTS, MAX_ROWS, evenly_chosen, sweep, trend_plot};
use crate::report::{Axis, Page, Ranking, Table, number, text};
use crate::results::WorstCases;
use crate::{Run, Series};

pub(super) fn add<'a>(page: &mut Page, rankings: &'a [Ranking<'a>], cases: &WorstCases<'a>) {
    let values = |series: &Series, is_over| {
        let pairs = cases.swept(series, is_over).map(|(key, value)| text::name(&format!("{key} = {value}")));
        pairs.collect::<Vec<_>>().join(", ")
    };
    let keys = Vec::from_iter(cases.swept(cases.worst[0], true).map(|(key, _)| text::name(key)));
    page.heading("Worst cases").paragraph(&format!(
        "Each learner's greatest mean regret over {}, as in worst.csv. The greatest of several noisy means is biased \
         upwards, which the errors and the exponents' intervals leave out.",
        keys.join(" and ")
    ));

    let mut seen = BTreeSet::new();
    let is_new = |ranking: &&Ranking<'a>| seen.insert(Vec::from_iter(cases.swept(ranking.leader(), false)));
    let remaining = Vec::from_iter(rankings.iter().filter(is_new));
    for ranking in evenly_chosen(&remaining, MAX_POINTS).filter(|ranking| ranking.series.len() > ranking.ranked.len()) {
        let placed = ranking.series.iter().map(|series| (series.horizon() as f64, cases.like(series))).collect();
        let held = values(ranking.leader(), false);
        let title = format!("Worst regret against the horizon{}{held}", if held.is_empty() { "" } else { ", at " });
        page.plot(&trend_plot(&title, Axis::log("horizon"), ranking, placed));
    }
    sweep::add_slices(page, rankings, Some(cases));

    let row = |series: &&Series| {
        let place = [values(series, false), values(series, true)].into_iter().filter(|part| !part.is_empty());
        let (horizon, regret) = (number::rounded(series.horizon() as f64), series.shown_mean(Run::regret));
        vec![text::name(series.label()), horizon, regret.to_string(), Vec::from_iter(place).join(", ")]
    };
    page.table(&Table::new(["learner", "horizon", "worst regret", "met at"]).listing(&cases.worst, MAX_ROWS, row));
}
