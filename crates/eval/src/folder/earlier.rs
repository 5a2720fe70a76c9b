//! The layouts of versions 1 and 2, which must never change, and their conversion to today's structures.
//!
//! bincode writes a structure as the tuple of its fields, so each layout is a tuple, whose fields are named where it is
//! taken apart. `Graph` and `History` are public serde types, and keep their layouts. Version 2 differs from today's
//! only in its outline, and in lacking what now follows its manifest, its records and its checkpoints.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sidelong_adversaries::History;
use sidelong_algorithms::Feature;
use sidelong_algorithms::saved::{Format, SavedError};
use sidelong_graphs::Graph;

use super::error::unsound;
use super::record::{Origin, Record};
use crate::description::{Checksums, Digest, KeysOf, SeriesKeys, Sweep};
use crate::game::{Account, Checkpoint, Choice, Recording, Spacing, Sum};
use crate::results::{Build, Outline, Request, SeriesOutline};
use crate::{ExperimentFile, Point, Run, Shard};

type Point1 = (Vec<(String, String)>, u64, f64, u64, usize, Option<usize>, Option<(Graph, Vec<usize>)>);
type Manifest1 = (String, String, Checksums, u64, Vec<Point1>, Vec<(usize, usize, String, String, u64)>, Shard);
type Run1 = (u64, f64, u64, f64, Choice, Option<(f64, bool)>, Vec<f64>, Vec<u8>, Vec<Choice>);
type Account1 = (u64, u64, Sum, History, Vec<f64>, Vec<usize>, Marks1<f64>, Marks1<Vec<usize>>, u64);
/// Some rounds, and what has been recorded at them.
type Marks1<T> = (Vec<u64>, Vec<T>);
type Request2 = (Recording, Vec<f64>, bool, Option<u64>);
type Outline2 = (String, Checksums, u64, Vec<(Point1, Option<Feature>)>, Vec<usize>, Vec<SeriesOutline>, Request2);

/// That of every curve of version 1: a hundred rounds, evenly spaced in their logarithm.
const SPACING: Spacing = Spacing { even: false, points: 100 };

fn point(point: Point1, feature: Option<Feature>) -> Point {
    let (swept, seed, switching_cost, memory, action_count, hub_count, drawing) = point;
    Point { swept, seed, switching_cost, memory, action_count, hub_count, drawing, feature, ..Point::default() }
}

/// The outline in a manifest of version 2.
pub(super) fn outline((text, checksums, repeats, points, axes, series, request): Outline2) -> Outline {
    let (recording, quantiles, each_run, traced) = request;
    let request = Request { recording, quantiles, each_run, traced, ..Request::default() };
    let points = points.into_iter().map(|(fields, feature)| point(fields, feature)).collect();
    Outline { text, checksums, repeats, points, axes, series, request }
}

/// Version 1 knew a run only by its number in the one experiment that a folder could have. This is what those meant.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Numbering {
    release: String,
    /// The CRC-32 of the experiment's text.
    text: u32,
    repeats: u64,
    /// Each series' key, label and seed.
    series: Vec<(Digest, String, u64)>,
}

impl Numbering {
    /// The origin of the run with this number, and its seed.
    fn origin(&self, number: u64) -> Result<(Origin, u64), SavedError> {
        let series = number.checked_div(self.repeats).and_then(|series| self.series.get(series as usize));
        let (key, label, seed) = series.cloned().ok_or_else(foreign)?;
        let recording = Recording { spacing: SPACING, ..Recording::default() };
        let build = Build { release: self.release.clone(), versions: BTreeMap::new() };
        Ok((Origin { key, repeat: number % self.repeats, label, recording, build }, seed))
    }
}

fn foreign() -> SavedError {
    SavedError::Malformed("it holds a run of another experiment".into())
}

/// A manifest of version 1. It has no keys for its series, so they are worked out from its text.
pub(super) fn manifest(bytes: &[u8], keys_of: KeysOf<'_>) -> Result<(Outline, Shard, Numbering), SavedError> {
    let (release, text, checksums, repeats, points, series, shard): Manifest1 =
        Format::new(*b"SDLGPLAN", 1).open(bytes)?;
    let points = Vec::from_iter(points.into_iter().map(|fields| point(fields, None)));
    let file = ExperimentFile::parse(&text).map_err(|_| unsound())?;
    let (sweep, mut series_keys, mut keys) = (Sweep::new(&file).map_err(|_| unsound())?, SeriesKeys::default(), vec![]);
    for (place, (point, series)) in points.iter().zip(series.chunk_by(|one, next| one.0 == next.0)).enumerate() {
        let table = sweep.variant(&file, place, keys_of).map_err(|_| unsound())?.table;
        let horizons: Vec<u64> = series.iter().filter(|series| series.1 == 0).map(|series| series.4).collect();
        keys.extend(series_keys.at_point(&table, (point.seed, point.switching_cost), &horizons, &checksums));
    }
    let is_whole = keys.len() == series.len();
    let keyed = |((point, learner, label, kind, horizon), key)| {
        let build = Build { release: release.clone(), versions: BTreeMap::new() };
        SeriesOutline { point, learner, label, kind, horizon, key, build }
    };
    let (series, request) = (series.into_iter().zip(keys).map(keyed).collect(), Request::default());
    let outline = Outline { text, checksums, repeats, points, axes: sweep.axes(), series, request };
    if !(is_whole && outline.is_sound()) {
        return Err(unsound());
    }
    let series = outline.series.iter().map(|it| (it.key, it.label.clone(), outline.points[it.point].seed)).collect();
    let numbering = Numbering { release, text: crc32fast::hash(outline.text.as_bytes()), repeats, series };
    Ok((outline, shard, numbering))
}

/// A record of version 1: a finished run, after its number.
pub(super) fn record(bytes: &[u8], numbering: &Numbering) -> Result<Record, SavedError> {
    let (number, run): (u64, Run1) = Format::new(*b"SDLGRUNS", 1).open(bytes)?;
    let (horizon, loss_regret, switches, best_loss, best, bound, curve, timeline, choices) = run;
    let rest = Run { spacing: SPACING, ..Run::default() };
    let run = Run { horizon, loss_regret, switches, best_loss, best, bound, curve, timeline, choices, ..rest };
    Ok(Record { origin: numbering.origin(number)?.0, run })
}

/// A checkpoint of version 1, after its run's number and seed, and the CRC-32 of the experiment's text.
pub(super) fn checkpoint(bytes: &[u8], numbering: &Numbering) -> Result<(Origin, Checkpoint), SavedError> {
    let (number, seed, text, hubs, account, player): (u64, u64, u32, _, Account1, _) =
        Format::new(*b"SDLGGAME", 1).open(bytes)?;
    let (origin, its_seed) = numbering.origin(number)?;
    if (seed, text) != (its_seed, numbering.text) {
        return Err(foreign());
    }
    let (round, switches, loss, history, totals, best, (curve_rounds, curve), (timeline_rounds, timeline), next_mark) =
        account;
    let account = Account {
        round,
        switches,
        loss,
        history,
        totals,
        best,
        policy_loss: None,
        spacing: SPACING,
        curve_rounds,
        curve,
        timeline_rounds,
        timeline,
        next_mark,
        progress: Vec::new(),
        recorder: None,
        ledger: None,
    };
    Ok((origin, Checkpoint { hubs, account, player, open: None }))
}
