//! The part of a backtest's report that comes before regret: the answer, and the evidence for it.

mod answer;
mod service;

use std::collections::BTreeSet;

pub use answer::Answer;
use answer::name;
pub(super) use service::lines as service_lines;

use super::{Axis, Page, Plot, Table, evenly_chosen, number, text};
use crate::game::{PARTS, part};
use crate::statistics::Estimate;
use crate::{Choice, Saving};

/// The most learners in the plot of savings, and in the table of tenths.
const MAX_LEARNERS: usize = 4;
/// The most actions that are named on an axis.
const MAX_NAMED: usize = 21;

impl Answer<'_> {
    /// A page that starts with the answer.
    pub(super) fn page(&self) -> Page {
        let (mut page, leader) = (Page::new("Sidelong backtest"), self.leader());
        page.lead(&self.verdict()).heading("Savings").table(&self.table()).paragraph(&self.remarks().join(" "));
        let others = self.ranked.iter().filter(|&other| other.is_rival() && !std::ptr::eq(other, leader));
        let shown: Vec<&Saving<'_>> = [leader].into_iter().chain(others).take(MAX_LEARNERS).collect();
        if leader.tenths().is_some() {
            page.plot(&self.saving_so_far(&shown)).paragraph(
                "A line is the mean over the histories of what was saved on the rows up to there, and the band holds \
                 nine histories in ten. A history pays for its learning where it starts.",
            );
        }
        page.plot(&self.played()).paragraph(
            "The learner is sampled at up to 100 rows, so its brief visits mostly fall between them. The best of a \
             hundredth is the one fixed choice that did best on those rows, whatever their contexts.",
        );
        page.heading("By tenths").paragraph(&format!(
            "The histories all use the same rows, so they agree more than new data would, and for a held action they \
             agree exactly. The tenths are different rows. A saving is called clear only if its range is above zero, \
             and its tenths pass a one-sided Student test at 5%, divided by {} to allow for picking the best. The test \
             takes the tenths as independent, which a season or a trend longer than one of them is not.",
            leader.comparisons
        ));
        page.table(&self.tenths(&shown));
        if self.backtest.is_served {
            page.heading("Start a service").paragraph("These lines play the same game. They are in start_service.py.");
            page.code(&service_lines(self.results));
        }
        page
    }

    /// What the table calls the first row of a part.
    fn label(&self, place: usize) -> String {
        let numbered = || format!("row {}", number::rounded((part(self.backtest.rows, place).start + 1) as f64));
        self.backtest.labels.get(place).map_or_else(numbered, |label| text::name(label))
    }

    fn time_axis(&self) -> Axis {
        let quarters = (0..=PARTS).step_by(PARTS / 4).filter(|_| !self.backtest.labels.is_empty());
        let mut ticks: Vec<_> =
            quarters.map(|place| (part(self.backtest.rows, place).start as f64, self.label(place))).collect();
        ticks.dedup_by(|later, earlier| later.0 == earlier.0);
        // Times of day are left out where the dates alone tell the ticks apart.
        let date = |label: &str| {
            label.split_once([' ', 'T']).filter(|parts| parts.1.contains(':')).map(|parts| parts.0.to_owned())
        };
        let dates: Option<BTreeSet<String>> = ticks.iter().map(|tick| date(&tick.1)).collect();
        if dates.is_some_and(|dates| dates.len() == ticks.len()) {
            ticks.iter_mut().for_each(|tick| tick.1 = date(&tick.1).unwrap_or_default());
        }
        Axis::named(if ticks.is_empty() { "row" } else { "" }, ticks)
    }

    fn saving_so_far(&self, shown: &[&Saving<'_>]) -> Plot {
        let title = format!("Saving so far, against {}", self.baseline());
        let mut plot = Plot::new(title, self.time_axis(), Axis::linear("saving, in the table's units"));
        let ends = || (0..PARTS).map(|place| part(self.backtest.rows, place).end as f64);
        for (rank, saving) in shown.iter().enumerate() {
            let histories = saving.accumulated();
            let Some(first) = histories.first() else { continue };
            let at = |(place, end): (usize, f64)| {
                let mut sorted: Vec<f64> = histories.iter().map(|history| history[place]).collect();
                sorted.sort_by(f64::total_cmp);
                (end, Estimate::of(sorted.iter().copied()).mean(), (rank == 0).then(|| saving.range_of(&sorted)))
            };
            plot.banded(name(saving), [(0.0, 0.0, None)].into_iter().chain(ends().enumerate().map(at)));
            if rank == 0 && self.backtest.is_rotated {
                plot.guide(format!("{}, from the first row", name(saving)), ends().zip(first.iter().copied()));
            }
        }
        plot
    }

    /// What the leader played in the table's own order, beside the best of each part.
    fn played(&self) -> Plot {
        let (leader, rows) = (self.leader(), self.backtest.rows);
        let run = &leader.series().runs()[0];
        let held = [Some((run.best(), "best fixed")), self.backtest.current.as_ref().map(|action| (action, "current"))];
        let played = run.timeline().map(|(_, choice)| choice);
        let drawn = played.chain(&self.backtest.best).chain(held.iter().flatten().map(|held| held.0));
        let mut names = Vec::from_iter(BTreeSet::from_iter(drawn.map(Choice::name)));
        names.sort_by_cached_key(|name| self.backtest.actions.iter().position(|action| action == name));
        let height = |choice: &Choice| names.iter().position(|&name| name == choice.name()).unwrap_or(0) as f64;
        let ticks: Vec<_> = names.iter().zip(0..).map(|(name, place)| (f64::from(place), text::name(name))).collect();
        let actions = Axis::named("", evenly_chosen(&ticks, MAX_NAMED).cloned().collect());
        let title = format!("What {} played from the first row, beside the best", name(leader));
        let mut plot = Plot::new(title, self.time_axis(), actions);
        // The two are set a little apart, so that neither hides the other.
        plot.points(name(leader), run.timeline().map(|(round, choice)| (round as f64, height(choice) + 0.1)));
        let parts = (0..PARTS).map(|place| part(rows, place)).zip(&self.backtest.best).filter(|(it, _)| !it.is_empty());
        plot.points("best of each hundredth", parts.map(|(rows, best)| (rows.end as f64, height(best) - 0.1)));
        for (choice, label) in held.into_iter().flatten() {
            plot.guide(label, [0.0, rows as f64].map(|row| (row, height(choice))));
        }
        plot
    }

    fn tenths(&self, shown: &[&Saving<'_>]) -> Table {
        let mut table = Table::new(["tenth from".into()].into_iter().chain(shown.iter().map(|saving| name(saving))));
        let savings: Vec<Option<[f64; 10]>> = shown.iter().map(|saving| saving.tenths()).collect();
        for tenth in 0..10 {
            let cells = savings.iter().map(|tenths| tenths.map_or(String::new(), |all| number::rounded(all[tenth])));
            table.row([self.label(tenth * PARTS / 10)].into_iter().chain(cells));
        }
        table
    }
}
