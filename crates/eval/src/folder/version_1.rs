//! The layouts of version 1, which must never change, and their conversion to today's structures.
//!
//! `Graph` and `History` are public serde types, and keep their layouts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sidelong_adversaries::History;
use sidelong_algorithms::Feature;
use sidelong_algorithms::saved::{Format, SavedError};
use sidelong_graphs::Graph;

use super::error::unsound;
use super::{Origin, Record};
use crate::description::{Digest, KeysOf, SeriesKeys, Sweep};
use crate::game::{self, Recording, Spacing, Sum};
use crate::results::{Build, Outline, Request, SeriesOutline};
use crate::{ExperimentFile, Shard};

/// A hundred rounds, evenly spaced in their logarithm.
const SPACING: Spacing = Spacing { even: false, points: 100 };

#[derive(Deserialize)]
struct Run {
    horizon: u64,
    loss_regret: f64,
    switches: u64,
    best_loss: f64,
    best: Choice,
    bound: Option<(f64, bool)>,
    curve: Vec<f64>,
    timeline: Vec<u8>,
    choices: Vec<Choice>,
}

/// The actions, and their name.
type Choice = (Vec<usize>, String);

#[derive(Deserialize)]
struct Checkpoint {
    hubs: Vec<usize>,
    account: Account,
    player: Vec<u8>,
}

#[derive(Deserialize)]
struct Account {
    round: u64,
    switches: u64,
    loss: f64,
    loss_error: f64,
    history: History,
    totals: Vec<f64>,
    best: Vec<usize>,
    curve_rounds: Vec<u64>,
    curve: Vec<f64>,
    timeline_rounds: Vec<u64>,
    timeline: Vec<Vec<usize>>,
    next_mark: u64,
}

#[derive(Deserialize)]
struct Manifest {
    release: String,
    text: String,
    checksums: BTreeMap<String, (u64, u32)>,
    repeats: u64,
    points: Vec<Point>,
    /// The point, the learner's place, label and kind, and the horizon.
    series: Vec<(usize, usize, String, String, u64)>,
    shard: (u32, u32),
}

#[derive(Deserialize)]
pub(super) struct Point {
    swept: Vec<(String, String)>,
    seed: u64,
    switching_cost: f64,
    memory: u64,
    action_count: usize,
    hub_count: Option<usize>,
    drawing: Option<(Graph, Vec<usize>)>,
}

impl Point {
    pub(super) fn with_feature(self, feature: Option<Feature>) -> crate::Point {
        let Self { swept, seed, switching_cost, memory, action_count, hub_count, drawing } = self;
        crate::Point {
            swept,
            seed,
            switching_cost,
            memory,
            action_count,
            hub_count,
            drawing,
            feature,
            costs_by_pair: false,
            hardness: None,
        }
    }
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

/// A manifest. It has no keys for its series, so they are worked out from its text.
pub(super) fn manifest(bytes: &[u8], keys_of: KeysOf<'_>) -> Result<(Outline, Shard, Numbering), SavedError> {
    let Manifest { release, text, checksums, repeats, points, series, shard } =
        Format::new(*b"SDLGPLAN", 1).open(bytes)?;
    let file = ExperimentFile::parse(&text).map_err(|_| unsound())?;
    let (sweep, mut series_keys, mut keys) = (Sweep::new(&file).map_err(|_| unsound())?, SeriesKeys::default(), vec![]);
    for (place, (point, series)) in points.iter().zip(series.chunk_by(|one, next| one.0 == next.0)).enumerate() {
        let table = sweep.variant(&file, place, keys_of).map_err(|_| unsound())?.table;
        let horizons: Vec<u64> = series.iter().filter(|series| series.1 == 0).map(|series| series.4).collect();
        let given = (point.seed, point.switching_cost);
        keys.extend(series_keys.at_point(&table, given, &horizons, &|path| checksums.get(path).copied()));
    }
    let is_whole = keys.len() == series.len();
    let build = Build { release: release.clone(), versions: BTreeMap::new() };
    let series = series.into_iter().zip(keys).map(|((point, learner, label, kind, horizon), key)| SeriesOutline {
        point,
        learner,
        label,
        kind,
        horizon,
        key,
        build: build.clone(),
    });
    let points = points.into_iter().map(|point| point.with_feature(None));
    let (points, series, request) = (points.collect(), series.collect(), Request::default());
    let outline = Outline { text, checksums, repeats, points, axes: sweep.axes(), series, request };
    let shard = Shard::try_from(shard).ok().filter(|_| is_whole && outline.is_sound()).ok_or_else(unsound)?;
    let series = outline.series.iter().map(|it| (it.key, it.label.clone(), outline.points[it.point].seed)).collect();
    let numbering = Numbering { release, text: crc32fast::hash(outline.text.as_bytes()), repeats, series };
    Ok((outline, shard, numbering))
}

/// A record of the log: a finished run, after its number.
pub(super) fn record(bytes: &[u8], numbering: &Numbering) -> Result<Record, SavedError> {
    let (number, run): (u64, Run) = Format::new(*b"SDLGRUNS", 1).open(bytes)?;
    let choice = |(actions, name)| game::Choice { actions, name };
    let run = game::Run {
        horizon: run.horizon,
        loss_regret: run.loss_regret,
        switches: run.switches,
        best_loss: run.best_loss,
        best: choice(run.best),
        bound: run.bound,
        curve: run.curve,
        timeline: run.timeline,
        choices: run.choices.into_iter().map(choice).collect(),
        spacing: SPACING,
        extras: None,
        savings: Vec::new(),
    };
    Ok(Record { origin: numbering.origin(number)?.0, run })
}

/// A checkpoint, after its run's number and seed, and the CRC-32 of the experiment's text.
pub(super) fn checkpoint(bytes: &[u8], numbering: &Numbering) -> Result<(Origin, game::Checkpoint), SavedError> {
    let ((number, seed, text), Checkpoint { hubs, account, player }): ((u64, u64, u32), _) =
        Format::new(*b"SDLGGAME", 1).open(bytes)?;
    let (origin, its_seed) = numbering.origin(number)?;
    if (seed, text) != (its_seed, numbering.text) {
        return Err(foreign());
    }
    let account = game::Account {
        policy_loss: None,
        round: account.round,
        switches: account.switches,
        loss: Sum { total: account.loss, error: account.loss_error },
        history: account.history,
        totals: account.totals,
        best: account.best,
        spacing: SPACING,
        curve_rounds: account.curve_rounds,
        curve: account.curve,
        timeline_rounds: account.timeline_rounds,
        timeline: account.timeline,
        next_mark: account.next_mark,
        progress: Vec::new(),
        recorder: None,
        ledger: None,
    };
    Ok((origin, game::Checkpoint { hubs, account, player, open: None }))
}
