//! Reads `[record]`, which asks for more than the usual results.

use super::SweepPoint;
use crate::ExperimentError;
use crate::description::{Keyed, Parameters, first_repeat, unknown};
use crate::game::{Phase, Recording, Spacing};
use crate::results::{MAX_RUNS, Request, SeriesOutline};

const KEYS: [&str; 9] =
    ["realised", "dynamic", "switches", "quantiles", "each_run", "spacing", "points", "trace", "savings"];

/// The most recorded rounds in a curve, and the most quantiles.
const MAX_POINTS: u64 = 1_000_000;
const MAX_QUANTILES: usize = 101;

/// The most values in all the runs' curves, which is what the most runs have by default.
const MAX_VALUES: u64 = 100 * MAX_RUNS;

/// The most rows in `run-curves.csv`.
const MAX_ROWS: u64 = 20_000_000;

/// What an experiment with these series asks for. What a game can record is the same at every point as at the `first`.
pub(super) fn request(
    top: &Parameters<'_>,
    series: &[SeriesOutline],
    first: &SweepPoint,
) -> Result<Request, ExperimentError> {
    let Some(record) = top.table("record")? else { return Ok(Request::default()) };
    let repeats = first.repeats;
    record.allow(KEYS.into_iter())?;
    let flag = |key| Ok::<_, ExperimentError>(record.optional(key)?.unwrap_or(false));
    let even = record.one_of("spacing", &[("log", false), ("even", true)])?;
    let points = record.optional("points")?.unwrap_or(Spacing::default().points);
    if !(2..=MAX_POINTS).contains(&points) {
        return Err(record.error("points", format!("`points` must be from 2 to {MAX_POINTS}")));
    }
    let (switches, realised, dynamic) = (flag("switches")?, flag("realised")?, phase(&record)?);
    let wants_savings = flag("savings")?;
    if wants_savings && series.iter().any(|series| series.point > 0) {
        return Err(record.error("savings", "savings are given for one game, and not for a sweep"));
    }
    let request = Request {
        recording: Recording { spacing: Spacing { even, points }, switches, realised, dynamic, trace: false },
        quantiles: record.optional("quantiles")?.unwrap_or_default(),
        each_run: flag("each_run")?,
        traced: traced(&record, series, repeats)?,
        backtest: first.backtest.clone().filter(|_| wants_savings),
        ..Request::default()
    };
    if request.quantiles.len() > MAX_QUANTILES
        || !request.quantiles.iter().all(|level| (0.0..=1.0).contains(level))
        || first_repeat(&request.quantile_columns()).is_some()
    {
        let rule = format!("`quantiles` must list up to {MAX_QUANTILES} different levels from 0 to 1, such as 0.9");
        return Err(record.error("quantiles", rule));
    }
    let rows: u64 = series.iter().map(|series| series.horizon.min(points) * repeats).sum();
    let values = rows * request.curves().count() as u64;
    if values > MAX_VALUES {
        let excess = format!("the runs' curves would have {values} values, and the limit is {MAX_VALUES}");
        return Err(record.error("points", excess + ": record fewer `points`"));
    }
    if request.each_run && rows > MAX_ROWS {
        let excess = format!("run-curves.csv would have {rows} rows, and the limit is {MAX_ROWS}");
        return Err(record.error("each_run", excess + ": record fewer `points`"));
    }
    if first.setting.space().availability_changes() && (realised || dynamic.is_some()) {
        return Err(record.place("realised and dynamic regret are not defined where availability changes"));
    }
    Ok(request)
}

fn phase(record: &Parameters<'_>) -> Result<Option<Phase>, ExperimentError> {
    match (record.optional::<bool>("dynamic"), record.optional::<u64>("dynamic")) {
        (Ok(wanted), _) => Ok(wanted.filter(|&wanted| wanted).map(|_| Phase::Natural)),
        (_, Ok(Some(rounds @ 1..))) => Ok(Some(Phase::Rounds(rounds))),
        _ => Err(record.error(
            "dynamic",
            "`dynamic` must be true, for the best of each round, or the number of rounds in a phase, from 1",
        )),
    }
}

/// The number of the run that `trace` picks.
fn traced(record: &Parameters<'_>, series: &[SeriesOutline], repeats: u64) -> Result<Option<u64>, ExperimentError> {
    let longest = series.iter().take_while(|series| (series.point, series.learner) == (0, 0)).enumerate();
    if let Ok(wanted) = record.optional::<bool>("trace") {
        let first = longest.max_by_key(|(_, series)| series.horizon).map(|(index, _)| index as u64 * repeats);
        return Ok(first.filter(|_| wanted == Some(true)));
    }
    let form = "`trace` must be true, or a table such as { learner = \"exp3\", repeat = 0 }";
    let trace = record.table("trace").ok().flatten().ok_or_else(|| record.error("trace", form))?;
    trace.allow(["learner", "repeat", "horizon", "point"].into_iter())?;
    let below = |key: &str, count: u64| match trace.optional(key)?.unwrap_or(0) {
        number if number < count => Ok(number),
        _ => Err(trace.error(key, format!("`{key}` must be from 0 to {}", count - 1))),
    };
    let (repeat, point) = (below("repeat", repeats)?, below("point", series[series.len() - 1].point as u64 + 1)?);
    let mut left: Vec<(&SeriesOutline, u64)> =
        series.iter().zip(0..).filter(|one| one.0.point as u64 == point).collect();
    let label = trace.optional("learner")?.unwrap_or_else(|| left[0].0.label.clone());
    if left.iter().all(|(series, _)| series.label != label) {
        let mut labels: Vec<&str> = left.iter().map(|(series, _)| series.label.as_str()).collect();
        labels.dedup();
        return Err(trace.error("learner", unknown("learner", &label, labels)));
    }
    let horizon: Option<u64> = trace.optional("horizon")?;
    left.retain(|(series, _)| series.label == label && horizon.is_none_or(|horizon| horizon == series.horizon));
    match left.iter().max_by_key(|(series, _)| series.horizon) {
        Some((_, index)) => Ok(Some(index * repeats + repeat)),
        None => Err(trace.error("horizon", "`horizon` must be one of the experiment's `horizons`")),
    }
}
