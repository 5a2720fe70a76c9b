//! The CSV files.

use std::fmt::Display;

use sidelong_algorithms::Watch;
use sidelong_graphs::write::guarded;

use crate::game::Trace;
use crate::results::{Measure, Request};
use crate::statistics::{Estimate, quantile};
use crate::{Results, Run, Series};

/// A CSV file in the making. Each cell comes with its column's name, and the first row's names are the header.
struct Sheet {
    writer: csv::Writer<Vec<u8>>,
    header: Option<Vec<String>>,
    row: Vec<String>,
}

impl Sheet {
    /// The text of a file with the row that `fill` makes of each item.
    fn of<T>(items: impl IntoIterator<Item = T>, fill: impl Fn(&mut Self, T)) -> String {
        let mut sheet =
            Self { writer: csv::Writer::from_writer(Vec::new()), header: Some(Vec::new()), row: Vec::new() };
        for item in items {
            fill(&mut sheet, item);
            for row in sheet.header.take().into_iter().chain([std::mem::take(&mut sheet.row)]) {
                let cells = row.iter().map(|cell| guarded(cell).into_owned());
                sheet.writer.write_record(cells).expect("every row has the header's length");
            }
        }
        String::from_utf8(sheet.writer.into_inner().expect("it writes to memory")).expect("every cell is text")
    }

    fn cell(&mut self, column: impl Display, value: impl Display) -> &mut Self {
        self.header.iter_mut().for_each(|header| header.push(column.to_string()));
        self.row.push(value.to_string());
        self
    }

    fn optional(&mut self, column: impl Display, value: Option<impl Display>) -> &mut Self {
        self.cell(column, value.map_or(String::new(), |value| value.to_string()))
    }

    /// The swept keys, the learner and the horizon.
    fn series(&mut self, results: &Results, series: &Series) -> &mut Self {
        results.points()[series.point()].swept().for_each(|(key, value)| _ = self.cell(key, value));
        self.cell("learner", series.label()).cell("horizon", series.horizon())
    }

    /// A mean and its standard error, which one repeat does not have.
    fn estimate(&mut self, column: &str, estimate: Estimate) -> &mut Self {
        self.cell(column, estimate.mean()).optional(format_args!("{column}_se"), estimate.standard_error())
    }

    /// The quantiles that are asked for, of a figure over the repeats.
    fn quantiles(&mut self, request: &Request, series: &Series, figure: impl Fn(&Run) -> f64) {
        if !request.quantiles.is_empty() {
            let mut sorted: Vec<f64> = series.runs().iter().map(figure).collect();
            sorted.sort_by(f64::total_cmp);
            let levels = request.quantile_columns().into_iter().zip(&request.quantiles);
            levels.for_each(|(column, &level)| _ = self.cell(column, quantile(&sorted, level)));
        }
    }
}

pub(super) fn summary<'a>(results: &Results, series: impl IntoIterator<Item = &'a Series>) -> String {
    let request = &results.outline.request;
    Sheet::of(series, |row, series| {
        let (mean, bound) = (|figure: fn(&Run) -> f64| series.mean_of(figure).mean(), series.bound());
        row.series(results, series).cell("repeats", series.runs().len()).estimate("regret", series.regret());
        row.cell("loss_regret", mean(Run::loss_regret)).cell("switches", mean(|run| run.switches() as f64));
        row.cell("best_loss", mean(Run::best_loss)).optional("bound", bound.map(|bound| bound.value()));
        row.optional("bound_on", bound.map(|bound| if bound.includes_switching() { "regret" } else { "loss_regret" }));
        row.optional("best", series.best().map(|best| best.name()));
        request
            .other_regrets()
            .for_each(|other| _ = row.estimate(other.column, series.mean_of(|run| other.at_end(run))));
        row.quantiles(request, series, Run::regret);
    })
}

pub(super) fn runs(results: &Results) -> String {
    Sheet::of(each_run(results), |row, (series, repeat, run)| {
        row.series(results, series).cell("repeat", repeat).cell("regret", run.regret());
        row.cell("loss_regret", run.loss_regret()).cell("switches", run.switches()).cell("best_loss", run.best_loss());
        results.outline.request.other_regrets().for_each(|other| _ = row.cell(other.column, other.at_end(run)));
    })
}

fn each_run(results: &Results) -> impl Iterator<Item = (&Series, usize, &Run)> {
    results.series().iter().flat_map(|series| series.runs().iter().zip(0..).map(move |(run, at)| (series, at, run)))
}

/// Each recorded round of a series, with its place in the curves, beside `item`.
fn each_round<T: Copy>(series: &Series, item: T) -> impl Iterator<Item = (T, u64, usize)> + use<T> {
    series.recorded_rounds().into_iter().enumerate().map(move |(mark, round)| (item, round, mark))
}

pub(super) fn curves(results: &Results) -> String {
    let request = &results.outline.request;
    Sheet::of(results.series().iter().flat_map(|series| each_round(series, series)), |row, (series, round, mark)| {
        row.series(results, series).cell("round", round);
        for Measure { column, curve } in request.curves() {
            row.estimate(column, series.mean_of(|run| curve(run)[mark]));
        }
        row.quantiles(request, series, |run| run.curve[mark]);
    })
}

pub(super) fn run_curves(results: &Results) -> String {
    Sheet::of(each_run(results).flat_map(|run| each_round(run.0, run)), |row, ((series, repeat, run), round, mark)| {
        row.series(results, series).cell("repeat", repeat).cell("round", round);
        results.outline.request.curves().for_each(|Measure { column, curve }| _ = row.cell(column, curve(run)[mark]));
    })
}

pub(super) fn savings(results: &Results) -> String {
    Sheet::of(results.savings(), |row, saving| {
        let (series, [low, high], tenths) = (saving.series(), saving.range(), saving.tenths());
        row.cell("learner", series.label()).cell("against", saving.against()).cell("saving", saving.mean());
        row.cell("low", low).cell("high", high).cell("histories", series.runs().len()).cell("lost", saving.lost());
        row.cell("switches", saving.switches()).cell("clear", saving.is_clear());
        row.optional("holds", saving.holds.as_deref().or((series.kind() == "stay").then_some("a random action")));
        (1..=10).for_each(|tenth| _ = row.optional(format!("tenth_{tenth}"), tenths.map(|tenths| tenths[tenth - 1])));
    })
}

pub(super) fn trace(results: &Results) -> String {
    let Some((series, repeat, Trace { stretches, names })) = results.traced() else { return String::new() };
    let starts = stretches.iter().scan(1, |round, stretch| Some(std::mem::replace(round, *round + stretch.rounds)));
    Sheet::of(stretches.iter().zip(starts), |row, (stretch, round)| {
        let watched = match stretch.watch {
            Watch::Nothing => "nothing",
            Watch::Own => "own",
            Watch::Star => "star",
            _ => "shown",
        };
        row.series(results, series).cell("repeat", repeat).cell("round", round).cell("rounds", stretch.rounds);
        row.cell("played", &names[stretch.played]).cell("watched", watched);
        row.cell("switched", u8::from(stretch.switched)).cell("loss", stretch.loss);
    })
}

impl Results {
    /// The series, the repeat and the trace of the run that is traced.
    fn traced(&self) -> Option<(&Series, usize, &Trace)> {
        let (series, repeat, run) = each_run(self).nth(self.outline.request.traced? as usize)?;
        Some((series, repeat, run.extras.as_ref()?.trace.as_ref()?))
    }

    /// Sentences on what the files leave out. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        let Some((series, _, Trace { stretches, .. })) = self.traced() else { return Vec::new() };
        let (count, rounds) = (stretches.len(), stretches.iter().map(|stretch| stretch.rounds).sum::<u64>());
        let note = format!("trace.csv ends after round {rounds}, at its limit of {count} stretches.");
        Vec::from_iter((rounds < series.horizon()).then_some(note))
    }
}
