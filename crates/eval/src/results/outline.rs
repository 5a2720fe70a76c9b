//! All that results say apart from the runs. A run folder stores it, so shards merge without their input files.

use serde::{Deserialize, Serialize};
use sidelong_algorithms::Setting;
use sidelong_graphs::Graph;

use crate::description::Checksums;

/// The most runs in one experiment: sweep points × learners × horizons × repeats.
pub const MAX_RUNS: u64 = 2_000_000;

/// The most vertices and edges of a graph that is kept for drawing.
const MAX_DRAWN: (usize, usize) = (80, 600);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// The release that began the runs.
    pub(crate) version: String,
    /// The experiment file.
    pub(crate) text: String,
    pub(crate) checksums: Checksums,
    pub(crate) repeats: u64,
    pub(crate) points: Vec<Point>,
    pub(crate) series: Vec<SeriesOutline>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeriesOutline {
    /// Indices into the points, and into the file's learners.
    pub(crate) point: usize,
    pub(crate) learner: usize,
    pub(crate) label: String,
    pub(crate) kind: String,
    pub(crate) horizon: u64,
}

impl Outline {
    pub(crate) fn run_count(&self) -> u64 {
        self.repeats.saturating_mul(self.series.len() as u64)
    }

    /// The series and the repeat of a run. Runs are numbered series by series.
    pub(crate) fn locate(&self, run: u64) -> (&SeriesOutline, u64) {
        (&self.series[(run / self.repeats) as usize], run % self.repeats)
    }

    /// Whether an outline that was read from a file holds together.
    pub(crate) fn is_sound(&self) -> bool {
        let horizons = 1..=sidelong_algorithms::MAX_HORIZON;
        (1..=MAX_RUNS).contains(&self.run_count())
            && self.series.iter().all(|series| series.point < self.points.len() && horizons.contains(&series.horizon))
    }

    /// Why runs of `other` cannot stand beside these, if they cannot. Comments and layout make no difference.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let parsed = |outline: &Self| {
            let mut table = outline.text.parse::<toml::Table>().unwrap_or_default();
            table.remove("seed");
            table
        };
        let (ours, theirs) = (parsed(self), parsed(other));
        let points = || self.points.iter().zip(&other.points);
        if let Some(key) = ours.keys().chain(theirs.keys()).find(|&key| ours.get(key) != theirs.get(key)) {
            Some(format!("its `{key}` differs"))
        } else if self.series != other.series || points().any(|(one, other)| one.swept != other.swept) {
            Some("its runs are not the same ones in the same order".into())
        } else if let Some((one, other)) = points().find(|(one, other)| one.seed != other.seed) {
            Some(format!("its seed is {}, not {}", one.seed, other.seed))
        } else {
            let changed = self.checksums.iter().find(|&(path, checksum)| other.checksums.get(path) != Some(checksum));
            changed.map(|(path, _)| format!("the input file {path} has changed"))
        }
    }
}

/// One combination of the swept values.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Point {
    swept: Vec<(String, String)>,
    pub(crate) seed: u64,
    pub(crate) switching_cost: f64,
    pub(crate) memory: u64,
    pub(crate) action_count: usize,
    /// |R| of the default cover, in the graph game.
    pub(crate) hub_count: Option<usize>,
    /// The graph and its hubs, if it is small enough to draw.
    pub(crate) drawing: Option<(Graph, Vec<usize>)>,
}

impl Point {
    pub(crate) fn new(swept: &[(String, String)], seed: u64, setting: &Setting) -> Self {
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
        }
    }

    /// Each swept key with its value here, in the file's order.
    pub fn swept(&self) -> impl Iterator<Item = (&str, &str)> {
        self.swept.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}
