//! Which of a folder's runs an experiment can use.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::manifest::Manifest;
use super::record::{Origin, Record};
use crate::description::Digest;

/// Where a record is in the log.
pub(super) type Place = Range<u64>;

/// Sorts a log's records, as they are read, by their use to a folder's share of an experiment.
pub(super) struct Sorter<'a> {
    manifest: &'a Manifest,
    /// The labels of the learners whose runs are to be discarded.
    replay: &'a [String],
    series: HashMap<Digest, u64>,
    /// The runs of the share that the current code would play, and those of which there is only a stale record.
    pub(super) current: BTreeMap<u64, (Record, Place)>,
    pub(super) stale: BTreeMap<u64, (Record, Place)>,
    pub(super) unused: Vec<Place>,
    pub(super) discarded: Vec<Place>,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(manifest: &'a Manifest, replay: &'a [String]) -> Self {
        let series = manifest.outline.series.iter().map(|series| series.key).zip(0..).collect();
        let (current, stale) = (BTreeMap::new(), BTreeMap::new());
        Self { manifest, replay, series, current, stale, unused: Vec::new(), discarded: Vec::new() }
    }

    /// The number of the run, if it is in the folder's share.
    pub(super) fn number(&self, origin: &Origin) -> Option<u64> {
        let repeats = self.manifest.outline.repeats;
        let number = (origin.repeat < repeats).then_some(self.series.get(&origin.key)? * repeats)? + origin.repeat;
        self.manifest.holds(number).then_some(number)
    }

    /// Whether it is a run of a learner that is to be played again. One that the experiment no longer asks for is
    /// known by the label that it had.
    pub(super) fn is_replayed(&self, origin: &Origin) -> bool {
        let series = self.series.get(&origin.key).map(|&series| &self.manifest.outline.series[series as usize]);
        self.replay.contains(series.map_or(&origin.label, |series| &series.label))
    }

    /// Takes the next record, which supersedes any earlier one of the same run.
    pub(super) fn add(&mut self, record: Record, place: Place) {
        let outline = &self.manifest.outline;
        if self.is_replayed(&record.origin) {
            return self.discarded.push(place);
        }
        let serves = |&number: &u64| record.serves(outline.recording(number), outline.locate(number).0.horizon);
        let Some(number) = self.number(&record.origin).filter(serves) else { return self.unused.push(place) };
        let superseded = if record.origin.build.staleness(&outline.locate(number).0.build).is_none() {
            self.current.insert(number, (record, place)).or(self.stale.remove(&number))
        } else if self.current.contains_key(&number) {
            Some((record, place))
        } else {
            self.stale.insert(number, (record, place))
        };
        self.unused.extend(superseded.map(|(_, place)| place));
    }
}

pub(super) fn without_places(runs: BTreeMap<u64, (Record, Place)>) -> impl Iterator<Item = (u64, Record)> {
    runs.into_iter().map(|(number, (record, _))| (number, record))
}
