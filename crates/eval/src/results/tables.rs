//! The CSV files.

use sidelong_algorithms::Watch;
use sidelong_graphs::write::guarded;

use super::{Measure, Request, Results, Series};
use crate::Run;
use crate::statistics::{Estimate, quantile};

/// Makes the text of a file.
pub(crate) type Contents = fn(&Results) -> String;

impl Request {
    /// The CSV files that it calls for.
    pub(crate) fn tables(&self) -> Vec<(&'static str, Contents)> {
        let mut tables: Vec<(_, Contents)> = vec![("summary.csv", summary), ("runs.csv", runs), ("curves.csv", curves)];
        tables.extend((!self.worst_over.is_empty()).then_some(("worst.csv", worst as Contents)));
        tables.extend(self.each_run.then_some(("run-curves.csv", run_curves as Contents)));
        tables.extend(self.traced.map(|_| ("trace.csv", trace as Contents)));
        tables.extend(self.backtest.as_ref().map(|_| ("savings.csv", savings as Contents)));
        tables
    }
}

/// A CSV file in the making. A `row` starts with the swept keys, the learner and the horizon.
struct Sheet<'a> {
    results: &'a Results,
    writer: csv::Writer<Vec<u8>>,
}

impl<'a> Sheet<'a> {
    fn blank(results: &'a Results) -> Self {
        Self { results, writer: csv::Writer::from_writer(Vec::new()) }
    }

    /// Starts with the header: the `usual` columns, which have commas between them, and then any more.
    fn new(results: &'a Results, usual: &str, more: impl Iterator<Item = String>) -> Self {
        let mut sheet = Self::blank(results);
        let keys = results.points()[0].swept().map(|(key, _)| key);
        sheet.write(keys.chain(["learner", "horizon"]).chain(usual.split(',')), more);
        sheet
    }

    fn row(&mut self, series: &Series, cells: impl IntoIterator<Item = String>) {
        let values = self.results.points()[series.point()].swept().map(|(_, value)| value);
        self.write(values.chain([series.label()]), [series.horizon().to_string()].into_iter().chain(cells));
    }

    fn write<'b>(&mut self, first: impl Iterator<Item = &'b str>, rest: impl Iterator<Item = String>) {
        let cells = first.map(String::from).chain(rest).map(|cell| guarded(&cell).into_owned());
        self.writer.write_record(cells).expect("every row has the header's length");
    }

    fn text(self) -> String {
        String::from_utf8(self.writer.into_inner().expect("it writes to memory")).expect("every cell is text")
    }
}

fn summary(results: &Results) -> String {
    summary_of(results, results.series())
}

fn worst(results: &Results) -> String {
    summary_of(results, results.worst())
}

fn summary_of<'a>(results: &Results, series: impl IntoIterator<Item = &'a Series>) -> String {
    let request = &results.outline.request;
    let more = request.other_regrets().flat_map(columns_with_error).chain(request.quantile_columns());
    let usual = "repeats,regret,regret_se,loss_regret,switches,best_loss,bound,bound_on,best";
    let mut sheet = Sheet::new(results, usual, more);
    for series in series {
        let mean = |figure: fn(&Run) -> f64| series.mean_of(figure).mean().to_string();
        let ([regret, regret_se], bound) = (with_error(series.regret()), series.bound());
        let usual = [
            series.runs().len().to_string(),
            regret,
            regret_se,
            mean(Run::loss_regret),
            mean(|run| run.switches() as f64),
            mean(Run::best_loss),
            bound.map_or(String::new(), |bound| bound.value().to_string()),
            bound.map_or("", |bound| if bound.includes_switching() { "regret" } else { "loss_regret" }).into(),
            series.best().map_or("", |best| best.name()).into(),
        ];
        let others = request.other_regrets().flat_map(|measure| with_error(series.mean_of(|run| measure.at_end(run))));
        sheet.row(series, usual.into_iter().chain(others).chain(quantiles(request, series, Run::regret)));
    }
    sheet.text()
}

fn runs(results: &Results) -> String {
    let request = &results.outline.request;
    let more = request.other_regrets().map(|measure| measure.column.into());
    let mut sheet = Sheet::new(results, "repeat,regret,loss_regret,switches,best_loss", more);
    for series in results.series() {
        for (repeat, run) in series.runs().iter().enumerate() {
            let usual = [repeat as f64, run.regret(), run.loss_regret(), run.switches() as f64, run.best_loss()];
            let others = request.other_regrets().map(|measure| measure.at_end(run));
            sheet.row(series, usual.into_iter().chain(others).map(|figure| figure.to_string()));
        }
    }
    sheet.text()
}

fn curves(results: &Results) -> String {
    let request = &results.outline.request;
    let measures = || [Measure::REGRET].into_iter().chain(request.other_curves());
    let mut sheet =
        Sheet::new(results, "round", measures().flat_map(columns_with_error).chain(request.quantile_columns()));
    for series in results.series() {
        for (mark, round) in series.recorded_rounds().into_iter().enumerate() {
            let means = measures().flat_map(|measure| with_error(series.mean_of(|run| (measure.curve)(run)[mark])));
            let quantiles = quantiles(request, series, |run| run.regrets()[mark]);
            sheet.row(series, [round.to_string()].into_iter().chain(means).chain(quantiles));
        }
    }
    sheet.text()
}

fn savings(results: &Results) -> String {
    let mut sheet = Sheet::blank(results);
    let usual = "learner,against,saving,low,high,histories,lost,switches,clear,holds".split(',');
    sheet.write(usual, (1..=10).map(|tenth| format!("tenth_{tenth}")));
    for saving in results.savings() {
        let (series, [low, high], tenths) = (saving.series(), saving.range(), saving.tenths());
        let figures = [saving.mean(), low, high, series.runs().len() as f64, saving.lost() as f64, saving.switches()];
        let is_random = series.kind() == "stay" && saving.holds.is_none();
        let holds = if is_random { "a random action".into() } else { saving.holds.clone().unwrap_or_default() };
        let tenths = (0..10).map(|tenth| tenths.map_or(String::new(), |tenths| tenths[tenth].to_string()));
        let cells = figures.map(|figure| figure.to_string()).into_iter().chain([saving.is_clear().to_string(), holds]);
        sheet.write([series.label(), saving.against()].into_iter(), cells.chain(tenths));
    }
    sheet.text()
}

fn run_curves(results: &Results) -> String {
    let measures = || [Measure::REGRET].into_iter().chain(results.outline.request.other_curves());
    let mut sheet = Sheet::new(results, "repeat,round", measures().map(|measure| measure.column.into()));
    for series in results.series() {
        let rounds = series.recorded_rounds();
        for (repeat, run) in series.runs().iter().enumerate() {
            for (mark, round) in rounds.iter().enumerate() {
                let figures = measures().map(|measure| (measure.curve)(run)[mark].to_string());
                sheet.row(series, [repeat.to_string(), round.to_string()].into_iter().chain(figures));
            }
        }
    }
    sheet.text()
}

fn trace(results: &Results) -> String {
    let mut sheet = Sheet::new(results, "repeat,round,rounds,played,watched,switched,loss", std::iter::empty());
    let Some((series, repeat)) = results.traced() else { return sheet.text() };
    let Some(trace) = series.runs[repeat].extras.as_ref().and_then(|more| more.trace.as_ref()) else {
        return sheet.text();
    };
    let mut round = 1;
    for stretch in &trace.stretches {
        let watched = match stretch.watch {
            Watch::Nothing => "nothing",
            Watch::Own => "own",
            Watch::Star => "star",
            _ => "shown",
        };
        let place = [repeat as u64, round, stretch.rounds].map(|number| number.to_string());
        let (played, switched) = (trace.names[stretch.played].clone(), u8::from(stretch.switched).to_string());
        sheet.row(series, place.into_iter().chain([played, watched.into(), switched, stretch.loss.to_string()]));
        round += stretch.rounds;
    }
    sheet.text()
}

impl Results {
    /// The series and the repeat of the run that is traced.
    fn traced(&self) -> Option<(&Series, usize)> {
        let (run, repeats) = (self.outline.request.traced?, self.outline.repeats);
        Some((&self.series[(run / repeats) as usize], (run % repeats) as usize))
    }

    /// Sentences on what the files leave out. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        let cut_short = self.traced().and_then(|(series, repeat)| {
            let stretches = &series.runs[repeat].extras.as_ref()?.trace.as_ref()?.stretches;
            let (count, rounds) = (stretches.len(), stretches.iter().map(|stretch| stretch.rounds).sum::<u64>());
            (rounds < series.horizon())
                .then(|| format!("trace.csv ends after round {rounds}, at its limit of {count} stretches."))
        });
        cut_short.into_iter().collect()
    }
}

fn columns_with_error(measure: Measure) -> [String; 2] {
    [measure.column.into(), format!("{}_se", measure.column)]
}

/// A mean and its standard error, which one repeat does not have.
fn with_error(estimate: Estimate) -> [String; 2] {
    [estimate.mean().to_string(), estimate.standard_error().map_or(String::new(), |error| error.to_string())]
}

/// The quantiles that are asked for, of a figure over the repeats.
fn quantiles(request: &Request, series: &Series, figure: impl Fn(&Run) -> f64) -> Vec<String> {
    if request.quantiles.is_empty() {
        return Vec::new();
    }
    let mut sorted: Vec<f64> = series.runs().iter().map(figure).collect();
    sorted.sort_by(f64::total_cmp);
    request.quantiles.iter().map(|&level| quantile(&sorted, level).to_string()).collect()
}
