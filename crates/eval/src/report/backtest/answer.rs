//! A backtest's answer to "should I switch?", in words.

use std::fmt;

use sidelong_algorithms::Feature;

use crate::report::{Table, number, text};
use crate::results::Backtest;
use crate::{Results, Saving};

/// The fewest histories whose extremes hold nine in ten of all others.
const ENOUGH_HISTORIES: usize = 19;

/// The most learners in the table.
const MAX_ROWS: usize = 100;

/// What a backtest found, for a reader who must decide. It displays as the command line prints it.
#[derive(Debug, Clone)]
pub struct Answer<'a> {
    pub(super) results: &'a Results,
    pub(super) backtest: &'a Backtest,
    /// From the greatest mean saving to the least. It is never empty.
    pub(super) ranked: Vec<Saving<'a>>,
}

impl<'a> Answer<'a> {
    /// The answer, if these are the results of a backtest.
    pub fn of(results: &'a Results) -> Option<Self> {
        let (backtest, mut ranked) = (results.outline.request.backtest.as_ref()?, results.savings());
        ranked.sort_by(|one, other| other.mean().total_cmp(&one.mean()));
        Some(Self { results, backtest, ranked })
    }

    /// The learner that saved most, among those whose saving is [clear](Saving::is_clear).
    pub fn recommended(&self) -> Option<&Saving<'a>> {
        self.ranked.iter().find(|saving| saving.is_clear())
    }

    /// The learner that the answer is about.
    pub(super) fn leader(&self) -> &Saving<'a> {
        self.recommended().or_else(|| self.ranked.iter().find(|saving| saving.is_rival())).unwrap_or(&self.ranked[0])
    }

    /// What the savings are against.
    pub(super) fn baseline(&self) -> String {
        let against = text::name(self.ranked[0].against());
        match &self.backtest.current {
            Some(_) => format!("holding {against}"),
            None if self.results.points()[0].feature == Some(Feature::Availability) => {
                "the best fixed policy in hindsight".into()
            }
            None => format!("holding the best choice in hindsight ({against})"),
        }
    }

    /// Three sentences: the verdict, the saving with its range, and how far it can be trusted.
    pub fn verdict(&self) -> String {
        let (leader, baseline) = (self.leader(), self.baseline());
        let (name, rivals) = (name(leader), self.ranked.iter().filter(|saving| saving.is_rival()).count());
        let verdict = match leader.tenths() {
            _ if leader.is_clear() => format!("Switch to {name}, which beat {baseline}."),
            _ if leader.mean() <= 0.0 => format!("Nothing beat {baseline}."),
            _ if leader.range()[0] <= 0.0 => {
                format!("Nothing clearly beat {baseline}: the range of the best saving includes zero.")
            }
            Some(_) => format!("Nothing clearly beat {baseline}: the best saving could be chance."),
            None => format!("Nothing is recommended over {baseline}: the best saving cannot be tested."),
        };
        let subject = match rivals {
            _ if leader.is_clear() => "It".into(),
            ..=1 => format!("The learner {name}"),
            _ => format!("The best learner, {name},"),
        };
        let (amount, histories) = (number::rounded(leader.mean().abs()), leader.series().runs().len());
        let outcome = if leader.mean() < 0.0 { format!("cost {amount} more") } else { format!("saved {amount}") };
        let range = match leader.range().map(number::rounded) {
            _ if histories == 1 => "one history gives no range".into(),
            [low, high] if low == high => "the same in every history".into(),
            [low, high] if histories < ENOUGH_HISTORIES => {
                format!("a saving of {low} to {high} over these few histories")
            }
            [low, high] => format!("a saving of {low} to {high} in nine histories of ten"),
        };
        let lost = format!("{} of {histories} {}", leader.lost(), if histories == 1 { "history" } else { "histories" });
        let switches = switches(leader);
        let switches = if switches == "1" { "1 switch".into() } else { format!("{switches} switches") };
        let trust = match tenths_won(leader) {
            None => "Its runs were stored without their tenths, which playing them again would give.".into(),
            Some(won) => {
                let judged = match (leader.is_clear(), leader.comparisons) {
                    (true, 1) => ", which is beyond chance".into(),
                    (true, count) => format!(", which is beyond chance even for the best of {count}"),
                    _ if rivals > 1 && leader.mean() > 0.0 => format!(", and being the best of {rivals} flatters it"),
                    _ => String::new(),
                };
                format!("It saved on {won} of the table's 10 tenths{judged}.")
            }
        };
        format!(
            "{verdict} {subject} would have {outcome} in the table's units ({range}), lost in {lost}, and made \
             {switches} on average. {trust}"
        )
    }

    /// A row for each learner, from the greatest saving to the least.
    pub fn table(&self) -> Table {
        let header = ["learner", "saving", "low", "high", "histories lost", "tenths won", "switches", "clear"];
        Table::new(header).listing(&self.ranked, MAX_ROWS, |saving| {
            let ([low, high], won) = (saving.range().map(number::rounded), tenths_won(saving));
            let (lost, won) = (saving.lost().to_string(), won.map_or(String::new(), |won| won.to_string()));
            let clear = if saving.is_clear() { "yes" } else { "" };
            vec![name(saving), number::rounded(saving.mean()), low, high, lost, won, switches(saving), clear.into()]
        })
    }

    /// Sentences on the game that was played, and on what the figures do not say.
    pub fn remarks(&self) -> Vec<String> {
        let (Backtest { is_rotated, current, is_directed, .. }, first) = (self.backtest, &self.ranked[0]);
        let (run, rows) = (&first.series().runs()[0], number::counted(first.series().horizon(), "row"));
        let mut remarks = vec![format!("Savings are totals over the table's {rows}, with switches paid."), self.cost()];
        remarks.extend(is_directed.map(|is_directed| match is_directed {
            true => "The graph is directed: a pair u, v means only that u shows v.".into(),
            false => "The graph is undirected: each of a pair shows the other.".into(),
        }));
        remarks.push(match is_rotated {
            true => "Each history starts at another row and wraps round, so a range says nothing of new data.".into(),
            false => {
                "Every history is the table in its own order, so a range covers only the learner's own dice.".into()
            }
        });
        let (best, gain) = (text::name(run.best().name()), run.savings.iter().sum::<f64>() + run.regret());
        let shown = number::rounded(first.in_units(gain));
        remarks.push(match (current, first.in_units(gain)) {
            (None, _) => {
                "Nobody knows the best choice in advance: give the action that you play today as `current`.".into()
            }
            (_, ..=0.0) => "In hindsight, no fixed action was better than the current one.".into(),
            _ => format!("In hindsight the best fixed action was {best}, by {shown} before its switch."),
        });
        remarks
    }

    fn cost(&self) -> String {
        let (share, [low, high]) = (self.results.points()[0].switching_cost, self.backtest.range.map(number::rounded));
        let cost = number::tidied(share * self.backtest.width());
        match self.results.outline.table().get("switching_cost") {
            None => format!(
                "A switch costs {cost} in the table's units: no cost was given, and the default is the width of its \
                 range, {low} to {high}."
            ),
            Some(_) if self.results.points()[0].costs_by_pair => {
                format!("A switch costs by the move, and at most {cost} in the table's units.")
            }
            Some(_) => format!("A switch costs {cost} in the table's units, in which values lie from {low} to {high}."),
        }
    }
}

fn tenths_won(saving: &Saving<'_>) -> Option<usize> {
    saving.tenths().map(|tenths| tenths.iter().filter(|&&saving| saving > 0.0).count())
}

fn switches(saving: &Saving<'_>) -> String {
    number::rounded((saving.switches() * 10.0).round() / 10.0)
}

/// A learner's label, with what it holds if it is a `stay`.
pub(super) fn name(saving: &Saving<'_>) -> String {
    let label = text::name(saving.series().label());
    match &saving.holds {
        Some(action) => format!("{label} (at {})", text::name(action)),
        None if saving.series().kind() == "stay" => format!("{label} (at a random action)"),
        None => label,
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verdict, remarks) = (text::wrapped(&self.verdict()), text::wrapped(&self.remarks().join(" ")));
        write!(formatter, "{verdict}\n{}\n{remarks}", self.table())
    }
}
