//! All that results say apart from the runs. A run folder stores it, so shards merge without their input files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sidelong_algorithms::{Feature, Setting};
use sidelong_graphs::Graph;

use super::Request;
use crate::description::{CHOICE_OF_RUNS, Checksums, Digest, held_by_a_point};
use crate::game::Recording;

/// The most runs in one experiment: sweep points × learners × horizons × repeats.
pub(crate) const MAX_RUNS: u64 = 2_000_000;

/// The [version](crate::Kind::with_version) of a kind whose results may change at any time, as they do if it reads
/// outside data. A folder never reuses its runs.
pub const UNKNOWN_VERSION: &str = "unknown";

/// The version of the readers of files, which a run has if its game names a file. The runs of versions 1 and 2 of the
/// folder have none. Some files were read otherwise then, and a checksum does not show that.
pub(crate) const READING: (&str, &str) = ("the reading of the input files", "1");

/// The most vertices and edges of a graph that is kept for drawing.
const MAX_DRAWN: (usize, usize) = (80, 600);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// The experiment file.
    pub(crate) text: String,
    pub(crate) checksums: Checksums,
    pub(crate) repeats: u64,
    pub(crate) points: Vec<Point>,
    /// A number for each swept key, which is the same for keys that move together.
    pub(crate) axes: Vec<usize>,
    pub(crate) series: Vec<SeriesOutline>,
    pub(crate) request: Request,
}

/// The code that plays a run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Build {
    pub(crate) release: String,
    /// The version that each of the run's kinds declares, under a name such as "the learner mine".
    pub(crate) versions: BTreeMap<String, String>,
}

impl Build {
    /// Whether any of its kinds has [`UNKNOWN_VERSION`].
    pub(crate) fn is_unknown(&self) -> bool {
        self.versions.values().any(|version| version == UNKNOWN_VERSION)
    }

    /// Takes a build that has no [`READING`] to have read the files as today's does.
    pub(crate) fn read_alike(&mut self) {
        self.versions.entry(READING.0.into()).or_insert(READING.1.into());
    }

    /// Why a run of this build is not one that `current` would play, if it is not. Releases agree unless a kind's
    /// version says otherwise.
    pub(crate) fn staleness(&self, current: &Self) -> Option<String> {
        let mut kinds = self.versions.keys().chain(current.versions.keys());
        let kind = kinds.find(|&kind| self.versions.get(kind) != current.versions.get(kind))?;
        if kind == READING.0 {
            return Some("an earlier release played some, and may have read the input files otherwise".into());
        }
        let shown =
            |build: &Self| build.versions.get(kind).map_or("no version".into(), |text| format!("version {text}"));
        Some(format!("{kind} had {}, and has {}", shown(self), shown(current)))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct SeriesOutline {
    /// Indices into the points, and into the file's learners.
    pub(crate) point: usize,
    pub(crate) learner: usize,
    pub(crate) label: String,
    pub(crate) kind: String,
    pub(crate) horizon: u64,
    /// What its runs are known by, in this experiment or in any that grows from it.
    pub(crate) key: Digest,
    pub(crate) build: Build,
}

impl Outline {
    pub(crate) fn run_count(&self) -> u64 {
        self.repeats.saturating_mul(self.series.len() as u64)
    }

    /// The series and the repeat of a run. Runs are numbered series by series.
    pub(crate) fn locate(&self, run: u64) -> (&SeriesOutline, u64) {
        (&self.series[(run / self.repeats) as usize], run % self.repeats)
    }

    /// The experiment's keys.
    pub(crate) fn table(&self) -> toml::Table {
        self.text.parse().unwrap_or_default()
    }

    /// What a run must record.
    pub(crate) fn recording(&self, run: u64) -> Recording {
        Recording { trace: self.request.traced == Some(run), ..self.request.recording }
    }

    /// Whether an outline that was read from a file holds together.
    pub(crate) fn is_sound(&self) -> bool {
        let horizons = 1..=sidelong_algorithms::MAX_HORIZON;
        (1..=MAX_RUNS).contains(&self.run_count())
            && self.points.iter().all(|point| point.swept.len() == self.axes.len())
            && self.request.backtest.iter().all(|it| !it.actions.is_empty())
            && self.request.is_sound(self.run_count())
            && self.series.iter().all(|series| series.point < self.points.len() && horizons.contains(&series.horizon))
    }

    /// Why `other` is not this experiment with another choice of runs, if it is not. A key that either sweeps is part
    /// of that choice.
    pub(crate) fn other_game(&self, other: &Self) -> Option<String> {
        let swept = [self, other].into_iter().flat_map(|outline| outline.points[0].swept().map(|(key, _)| key));
        let swept: Vec<&str> = swept.collect();
        let (ours, theirs) = (&self.points[0], &other.points[0]);
        if let Some(key) = self.differing_key(other, &[&swept[..], &CHOICE_OF_RUNS].concat()) {
            Some(format!("its `{key}` differs"))
        } else if ours.switching_cost != theirs.switching_cost
            && !swept.iter().any(|key| key.starts_with("switching_cost"))
        {
            Some("its `switching_cost` differs".into())
        } else if ours.seed != theirs.seed && !swept.contains(&"seed") {
            Some(format!("its seed is {}, not {}", ours.seed, theirs.seed))
        } else {
            let has_changed = |&(path, ours): &(&String, _)| other.checksums.get(path).is_some_and(|now| now != ours);
            self.checksums.iter().find(has_changed).map(|(path, _)| format!("the input file {path} has changed"))
        }
    }

    /// Why `other` does not ask for the very same runs, if it does not. Comments and layout make no difference.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let series = || self.series.iter().zip(&other.series);
        let place = |series: &SeriesOutline| (series.point, series.learner, series.horizon);
        let same_runs = self.run_count() == other.run_count()
            && series().all(|(one, other)| place(one) == place(other))
            && self.points.iter().zip(&other.points).all(|(one, other)| one.swept == other.swept);
        (self.differing_key(other, &[]).map(|key| format!("its `{key}` differs")))
            .or_else(|| (!same_runs).then(|| "its runs are not the same ones in the same order".into()))
            .or_else(|| self.other_game(other))
            .or_else(|| series().find_map(|(one, other)| one.build.staleness(&other.build)))
    }

    /// A top-level key on which the texts differ, apart from the dotted keys `ignored` and those that a point holds.
    fn differing_key(&self, other: &Self, ignored: &[&str]) -> Option<String> {
        if self.text == other.text {
            return None;
        }
        let [ours, theirs] = [self, other].map(|outline| {
            let mut table = outline.table();
            ignored.iter().chain(held_by_a_point(&table)).for_each(|key| remove(&mut table, key));
            let digest = |entry: (String, _)| (entry.0.clone(), Digest::of(&[entry].into_iter().collect(), &[]));
            table.into_iter().map(digest).collect::<BTreeMap<_, _>>()
        });
        ours.keys().chain(theirs.keys()).find(|&key| ours.get(key) != theirs.get(key)).cloned()
    }
}

/// Removes a dotted key, and any table that this leaves empty.
fn remove(table: &mut toml::Table, key: &str) {
    let Some((outer, inner)) = key.split_once('.') else { return drop(table.remove(key)) };
    if let Some(toml::Value::Table(nested)) = table.get_mut(outer) {
        remove(nested, inner);
        if nested.is_empty() {
            table.remove(outer);
        }
    }
}

/// One combination of the swept values.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Point {
    pub(crate) swept: Vec<(String, String)>,
    pub(crate) seed: u64,
    /// The greatest, if the cost is by the pair.
    pub(crate) switching_cost: f64,
    pub(crate) memory: u64,
    pub(crate) action_count: usize,
    /// |R| of the default cover, in the graph game.
    pub(crate) hub_count: Option<usize>,
    /// The graph and its hubs, if it is small enough to draw.
    pub(crate) drawing: Option<(Graph, Vec<usize>)>,
    pub(crate) feature: Option<Feature>,
    pub(crate) costs_by_pair: bool,
    /// A paragraph on the graph's class, with the floor at the longest horizon.
    pub(crate) theory: Option<String>,
}

impl Point {
    pub(crate) fn new(swept: &[(String, String)], seed: u64, setting: &Setting, theory: Option<String>) -> Self {
        let (space, graph) = (setting.space(), setting.space().graph());
        let hubs = space.decisions().is_none().then(|| space.cover().hubs());
        let small = graph.vertex_count() <= MAX_DRAWN.0 && graph.edge_count() <= MAX_DRAWN.1;
        Self {
            swept: swept.to_vec(),
            seed,
            switching_cost: setting.switching_cost(),
            memory: setting.memory(),
            action_count: space.action_count(),
            hub_count: hubs.map(<[usize]>::len),
            drawing: hubs.filter(|_| small).map(|hubs| (graph.clone(), hubs.to_vec())),
            feature: space.features().next(),
            costs_by_pair: !setting.cost().is_constant(),
            theory,
        }
    }

    /// Each swept key with its value here, in the file's order.
    pub fn swept(&self) -> impl Iterator<Item = (&str, &str)> {
        self.swept.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}
