//! Which of a folder's runs an experiment can use.

use std::collections::{BTreeMap, HashMap};
use std::mem::take;
use std::ops::Range;

use super::manifest::Manifest;
use super::policy::Policy;
use super::record::{Finished, Origin, Record};
use crate::Registry;
use crate::description::Digest;
use crate::results::{Build, SeriesOutline};

/// Where a record is in the log.
pub(super) type Place = Range<u64>;

/// Records, by their runs' numbers.
pub(super) type Placed = BTreeMap<u64, (Record, Place)>;

/// Sorts a log's records, as they are read, by their use to a folder's share of an experiment.
pub(super) struct Sorter<'a> {
    manifest: &'a Manifest,
    /// There is none for a shard that is only being read.
    policy: Option<&'a Policy>,
    series: HashMap<Digest, u64>,
    built_in: Registry,
    /// The runs of the share that the current code would play.
    pub(super) current: Placed,
    /// Those that an earlier rule of a built-in learner played, and those that are stale for any other reason.
    pub(super) revised: Placed,
    pub(super) stale: Placed,
    pub(super) unused: Vec<Place>,
    pub(super) discarded: Vec<Place>,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(manifest: &'a Manifest, policy: Option<&'a Policy>) -> Self {
        let series = manifest.outline.series.iter().map(|series| series.key).zip(0..).collect();
        let (current, revised, stale, unused, discarded) = Default::default();
        Self { manifest, policy, series, built_in: Registry::standard(), current, revised, stale, unused, discarded }
    }

    /// The number of the run, if it is in the folder's share.
    pub(super) fn number(&self, origin: &Origin) -> Option<u64> {
        let repeats = self.manifest.outline.repeats;
        let number = (origin.repeat < repeats).then_some(self.series.get(&origin.key)? * repeats)? + origin.repeat;
        self.manifest.holds(number).then_some(number)
    }

    /// Whether the run is to be discarded and played again, since the user asks for that or since its code has no
    /// known version. One that the experiment no longer asks for is known by the label that it had.
    pub(super) fn is_replayed(&self, origin: &Origin) -> bool {
        let series = self.series.get(&origin.key).map(|&series| &self.manifest.outline.series[series as usize]);
        let label = series.map_or(&origin.label, |series| &series.label);
        self.policy.is_some_and(|policy| policy.replay.contains(label) || series.is_some() && origin.build.is_unknown())
    }

    /// Takes the next record, which supersedes any earlier one of the same run and sort.
    pub(super) fn add(&mut self, record: Record, place: Place) {
        let outline = &self.manifest.outline;
        if self.is_replayed(&record.origin) {
            return self.discarded.push(place);
        }
        let serves = |&number: &u64| record.serves(outline.recording(number), outline.locate(number).0.horizon);
        let Some(number) = self.number(&record.origin).filter(serves) else { return self.unused.push(place) };
        let (series, then) = (outline.locate(number).0, &record.origin.build);
        let sort = match then.staleness(&series.build) {
            None => &mut self.current,
            Some(_) if series.build.is_unknown() => return self.unused.push(place),
            Some(_) if self.is_revised(then, series) => &mut self.revised,
            Some(_) => &mut self.stale,
        };
        self.unused.extend(sort.insert(number, (record, place)).map(|(_, place)| place));
    }

    /// Whether a stale build differs from the series' only in the version of a built-in learner.
    fn is_revised(&self, then: &Build, series: &SeriesOutline) -> bool {
        let mut revised = then.clone();
        revised.versions.extend(self.built_in.learner_version(&series.kind));
        revised.staleness(&series.build).is_none()
    }

    /// The runs to use, and how many of them are stale. If the folder keeps stale runs, they fill the gaps, and those
    /// of an earlier rule go before the current ones. Every other record becomes unused.
    pub(super) fn choose(&mut self) -> (Finished, u64) {
        let (mut chosen, mut stale) = (Finished::new(), 0);
        let sorts = [(take(&mut self.revised), true), (take(&mut self.current), false), (take(&mut self.stale), true)];
        for (records, is_stale) in sorts {
            for (number, (record, place)) in records {
                if chosen.contains_key(&number) || is_stale && !self.manifest.keeps_stale {
                    self.unused.push(place);
                } else {
                    chosen.insert(number, record);
                    stale += u64::from(is_stale);
                }
            }
        }
        (chosen, stale)
    }

    /// The series and the record of each of these runs that the current code has not played.
    pub(super) fn unplayed<'b>(&'b self, runs: &'b Placed) -> impl Iterator<Item = (&'b SeriesOutline, &'b Record)> {
        let lacking = runs.iter().filter(|(number, _)| !self.current.contains_key(number));
        lacking.map(|(&number, (record, _))| (self.manifest.outline.locate(number).0, record))
    }
}
