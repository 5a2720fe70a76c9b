//! Who did best at one point of an experiment, and how sure that is.

use sidelong_algorithms::Feature;

use super::{Table, number, text};
use crate::results::{Measure, Outline};
use crate::statistics::Estimate;
use crate::{Point, Results, Run, Series};

/// The learners at one sweep point and its longest horizon, from least mean regret to most.
///
/// Learners are compared repeat by repeat, since they meet the same losses. One *beats* another if the 95% interval
/// of that paired difference is below zero.
#[derive(Debug, Clone)]
pub struct Ranking<'a> {
    pub(super) outline: &'a Outline,
    pub(super) point: &'a Point,
    /// Every learner at every horizon, in the file's order.
    pub(super) series: &'a [Series],
    /// Never empty.
    pub(super) ranked: Vec<&'a Series>,
}

impl<'a> Ranking<'a> {
    /// A ranking for each point of the sweep.
    pub fn all(results: &'a Results) -> Vec<Self> {
        let rank = |series: &'a [Series]| {
            let longest = series.iter().map(Series::horizon).max();
            let at_longest = series.iter().filter(|series| Some(series.horizon()) == longest);
            let mut ranked: Vec<(f64, &Series)> = at_longest.map(|series| (series.regret().mean(), series)).collect();
            ranked.sort_by(|first, second| first.0.total_cmp(&second.0));
            let ranked = ranked.into_iter().map(|(_, series)| series).collect();
            Self { outline: &results.outline, point: &results.points()[series[0].point()], series, ranked }
        };
        results.series().chunk_by(|first, second| first.point() == second.point()).map(rank).collect()
    }

    /// The swept values, the horizon and the number of repeats.
    pub fn title(&self) -> String {
        let swept: String = self.swept().into_iter().map(|pair| pair + ", ").collect();
        let (rounds, repeats) = (self.leader().horizon(), self.leader().runs().len() as u64);
        format!("{swept}{}, {}", number::counted(rounds, "round"), number::counted(repeats, "repeat"))
    }

    /// A row for each of the first `most` learners: means ± one standard error.
    pub fn table(&self, most: usize) -> Table {
        let row = |series: &&Series| [vec![text::name(series.label())], self.figures(series)].concat();
        Table::new(["learner".into()].into_iter().chain(self.columns())).listing(&self.ranked, most, row)
    }

    /// The heading of each of the [`figures`](Self::figures).
    pub(super) fn columns(&self) -> Vec<String> {
        let usual = ["regret", "behind the first", "loss regret", "switches"].map(String::from);
        usual.into_iter().chain(self.outline.request.other_regrets().map(Measure::in_words)).collect()
    }

    /// A learner's row of the table, after its label.
    pub(super) fn figures(&self, series: &Series) -> Vec<String> {
        let is_first = std::ptr::eq(series, self.leader());
        let usual = [
            series.shown_mean(Run::regret).to_string(),
            if is_first { String::new() } else { series.shown(series.regret_minus(self.leader())).to_string() },
            number::rounded(series.shown_mean(Run::loss_regret).mean()),
            number::rounded(series.mean_of(|run| run.switches() as f64).mean()),
        ];
        let other = |measure: Measure| series.shown_mean(|run| measure.at_end(run)).to_string();
        usual.into_iter().chain(self.outline.request.other_regrets().map(other)).collect()
    }

    /// Sentences that name the best fixed choice, and warn where the order means less than it seems to.
    pub fn remarks(&self) -> Vec<String> {
        let leader = self.leader();
        let kind = if self.point.hub_count.is_some() { "action" } else { "decision" };
        let loss = number::rounded(leader.mean_of(|run| run.best_loss()).mean());
        let mut remarks = vec![match leader.best() {
            _ if self.point.feature == Some(Feature::Availability) => format!(
                "The best fixed policy plays the available decision of least total loss. Its mean total loss is {loss}."
            ),
            Some(best) => format!("The best fixed {kind} is {}, with a total loss of {loss}.", text::name(best.name())),
            None => format!("The best fixed {kind} varies between repeats. Its mean total loss is {loss}."),
        }];
        match self.ranked[..] {
            [_] => {}
            _ if leader.runs().len() == 1 => remarks.push("One repeat cannot tell learners apart: use more.".into()),
            [first, second, ..] if !beats(first, second) => remarks.push(format!(
                "The gap between {} and {} is within the noise (95% interval, paired by repeat).",
                text::name(first.label()),
                text::name(second.label()),
            )),
            _ => {}
        }
        let is_random = |series: &Series| series.kind() == "stay" && !self.is_given_action(series);
        if let Some(stay) = self.ranked.iter().find(|&&stay| is_random(stay)).filter(|_| !self.stay_is_unbeaten()) {
            remarks.push(format!("The learner {} holds an action drawn at random.", text::name(stay.label())));
        }
        if let Some(stay) = self.unbeaten_stay() {
            remarks.push(self.advice(stay));
            let scout = if self.point.hub_count.is_some() { "scout" } else { "comb-scout" };
            if stay.shown_mean(Run::loss_regret).mean() > 0.0
                && self.ranked.iter().all(|it| it.kind() != scout)
                && self.point.feature.is_none_or(|feature| feature.kinds().contains(&scout))
            {
                remarks.push(format!("The learner {scout}, which is made for ordinary data, was not tried."));
            }
        }
        remarks
    }

    /// What it means that no learner beat `stay`. It says only what these runs show.
    fn advice(&self, stay: &Series) -> String {
        let others = || self.ranked.iter().filter(|series| series.kind() != "stay");
        let habit = match stay.runs().iter().all(|run| run.switches() <= 1) {
            _ if self.is_given_action(stay) => "holds the action that it was given",
            true => "picks once at random and never moves",
            false => "picks at random and moves only when it must",
        };
        let opening = format!("No learner beat {}, which {habit}", text::name(stay.label()));
        let loss_regret = |series: &Series| series.shown_mean(Run::loss_regret).mean();
        let loses_less = |series: &&&Series| {
            let pairs = series.runs().iter().map(Run::loss_regret).zip(stay.runs().iter().map(Run::loss_regret));
            is_negative(stay.shown(Estimate::of_differences(pairs)))
        };
        if loss_regret(stay) == 0.0 {
            format!("{opening}. In these runs its choice was as good as the best fixed one.")
        } else if others().any(|other| other.regret().mean() < stay.regret().mean()) {
            format!("{opening}, by more than the noise. More repeats may tell.")
        } else if let Some(learner) = others().find(loses_less) {
            let learner = text::name(learner.label());
            format!("{opening}. The losses of {learner} were lower, but its switches cost all that it saved.")
        } else {
            format!("{opening}. None had clearly lower losses either, even with its switches left out.")
        }
    }

    /// Whether the experiment, or its sweep, says which action this `stay` holds.
    fn is_given_action(&self, stay: &Series) -> bool {
        let keys = ["learners.action".into(), format!("learners.{}.action", stay.label())];
        self.point.swept().any(|(key, _)| keys.iter().any(|known| known == key))
            || stay.held_action(&self.outline.table()).is_some()
    }

    /// Whether `stay` ran beside other learners, and none of them beat it.
    pub fn stay_is_unbeaten(&self) -> bool {
        self.unbeaten_stay().is_some()
    }

    fn unbeaten_stay(&self) -> Option<&'a Series> {
        let (stays, others): (Vec<&Series>, Vec<&Series>) =
            self.ranked.iter().partition(|series| series.kind() == "stay");
        stays.first().copied().filter(|stay| !others.is_empty() && !others.iter().any(|other| beats(other, stay)))
    }

    /// A row for each of the first `most` points of a sweep, with the learner that leads there.
    pub fn overview(rankings: &[Self], most: usize) -> Table {
        let keys = rankings.iter().take(1).flat_map(|ranking| ranking.point.swept()).map(|(key, _)| text::name(key));
        Table::new(keys.chain(["least regret", "regret", ""].map(String::from))).listing(rankings, most, |ranking| {
            let (leader, warning) =
                (ranking.leader(), if ranking.stay_is_unbeaten() { "no learner beat stay" } else { "" });
            let figures = [text::name(leader.label()), leader.shown_mean(Run::regret).to_string(), warning.into()];
            ranking.point.swept().map(|(_, value)| text::name(value)).chain(figures).collect()
        })
    }

    pub(super) fn leader(&self) -> &'a Series {
        self.ranked[0]
    }

    /// The first `most` learners, back in the file's order, which gives each its colour.
    pub(super) fn in_file_order(&self, most: usize) -> Vec<&'a Series> {
        let first = &self.ranked[..self.ranked.len().min(most)];
        self.series.iter().filter(|&series| first.iter().any(|&kept| std::ptr::eq(kept, series))).collect()
    }

    /// "key = value" for each swept key.
    pub(super) fn swept(&self) -> Vec<String> {
        self.point.swept().map(|(key, value)| format!("{} = {}", text::name(key), text::name(value))).collect()
    }
}

fn beats(first: &Series, second: &Series) -> bool {
    is_negative(first.shown(first.regret_minus(second)))
}

fn is_negative(difference: Estimate) -> bool {
    difference.interval(0.95).is_some_and(|interval| *interval.end() < 0.0)
}
