//! How regret moves across a sweep.

use super::{MAX_POINTS, MAX_ROWS, trend_plot};
use crate::report::{Axis, Page, Ranking, number, text};
use crate::results::WorstCases;

/// The most swept keys that get a plot.
pub(super) const MAX_KEYS: usize = 4;

pub(super) fn add(page: &mut Page, rankings: &[Ranking<'_>]) {
    let points = number::counted(rankings.len() as u64, "point");
    let shown = match rankings.len() {
        ..=MAX_POINTS => "Each has a section below.".into(),
        _ => format!("{MAX_POINTS} of them, evenly spaced, have a section below; summary.csv has them all."),
    };
    page.heading("Across the sweep")
        .paragraph(&format!("The sweep has {points}, compared at the longest horizon. {shown}"));
    add_slices(page, rankings, None);
    page.table(&Ranking::overview(rankings, MAX_ROWS));
}

/// Plots regret against each swept key or, given `cases`, the worst regret against each key that they leave.
pub(super) fn add_slices<'a>(page: &mut Page, rankings: &'a [Ranking<'a>], cases: Option<&WorstCases<'a>>) {
    let keys = (0..rankings[0].point.swept().count()).filter(|&key| is_left(cases, key));
    keys.filter_map(|key| slice(rankings, key)).take(MAX_KEYS).for_each(|slice| add_slice(page, &slice, cases));
}

fn is_left(cases: Option<&WorstCases<'_>>, key: usize) -> bool {
    cases.is_none_or(|cases| !cases.is_over(key))
}

/// The points at which one key varies, with any that move with it, and every other has its first value.
struct Slice<'a> {
    key: usize,
    points: Vec<(f64, &'a Ranking<'a>)>,
}

/// There is none unless the key takes several values, all of them numbers, and is not the seed.
fn slice<'a>(rankings: &'a [Ranking<'a>], key: usize) -> Option<Slice<'a>> {
    let axes = &rankings[0].outline.axes;
    let is_on_it = |ranking: &&Ranking<'_>| {
        let mut pairs = ranking.point.swept().zip(rankings[0].point.swept()).enumerate();
        pairs.all(|(place, (here, first))| axes[place] == axes[key] || here == first)
    };
    let placed = |ranking: &'a Ranking<'a>| {
        let (_, value) = ranking.point.swept().nth(key).filter(|(name, _)| !name.ends_with("seed"))?;
        Some((value.parse().ok()?, ranking))
    };
    let points: Vec<_> = rankings.iter().filter(is_on_it).map(placed).collect::<Option<_>>()?;
    (points.len() > 1).then_some(Slice { key, points })
}

fn add_slice<'a>(page: &mut Page, Slice { key, points }: &Slice<'a>, cases: Option<&WorstCases<'a>>) {
    let first = points[0].1;
    let name = first.point.swept().nth(*key).map_or(String::new(), |(name, _)| text::name(name));
    let (least, most) = points.iter().fold((f64::MAX, f64::MIN), |(least, most), (x, _)| (least.min(*x), most.max(*x)));
    let axis = if least > 0.0 && most >= 8.0 * least { Axis::log(&name) } else { Axis::linear(&name) };
    let series = points.iter().flat_map(|&(x, ranking)| ranking.ranked.iter().map(move |&series| (x, series)));
    let placed = series.map(|(x, series)| (x, cases.map_or(series, |cases| cases.like(series)))).collect();
    let axes = &first.outline.axes;
    let others =
        first.swept().into_iter().enumerate().filter(|&(other, _)| axes[other] != axes[*key] && is_left(cases, other));
    let others: Vec<String> = others.map(|(_, pair)| pair).collect();
    let held = if others.is_empty() { String::new() } else { format!(", at {}", others.join(", ")) };
    let regret = if cases.is_some() { "Worst regret" } else { "Regret" };
    page.plot(&trend_plot(&format!("{regret} against {name}{held}"), axis, first, placed));
}
