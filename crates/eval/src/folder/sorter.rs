//! Which of a folder's runs an experiment can use.

use std::collections::{BTreeMap, HashMap};
use std::mem::take;
use std::path::Path;

use super::journal::{self, Place};
use super::manifest::Manifest;
use super::owned::JOURNAL;
use super::record::{Finished, Origin, Record};
use crate::description::Digest;
use crate::number::counted;
use crate::results::{Build, READING, SeriesOutline};
use crate::{FolderError, Registry, RunOptions, Stale};

/// Records, by their runs' numbers.
type Placed = BTreeMap<u64, (Record, Place)>;

/// Sorts a log's records, as they are read, by their use to a folder's share of an experiment.
pub(super) struct Sorter<'a> {
    manifest: &'a Manifest,
    /// There is none for a shard that is only being read.
    options: Option<&'a RunOptions<'a>>,
    series: HashMap<Digest, u64>,
    built_in: Registry,
    /// The runs of the share that the current code would play.
    current: Placed,
    /// Those that an earlier rule of a built-in learner played, and those that are stale for any other reason.
    revised: Placed,
    stale: Placed,
    pub(super) unused: Vec<Place>,
    pub(super) discarded: Vec<Place>,
}

impl<'a> Sorter<'a> {
    /// Sorts the log of a folder, and says where its whole entries end.
    pub(super) fn read(
        folder: &Path,
        manifest: &'a Manifest,
        options: Option<&'a RunOptions<'a>>,
    ) -> Result<(Self, u64), FolderError> {
        let series = manifest.outline.series.iter().map(|series| series.key).zip(0..).collect();
        let (built_in, (current, revised, stale, unused, discarded)) = (Registry::standard(), Default::default());
        let mut sorter = Self { manifest, options, series, built_in, current, revised, stale, unused, discarded };
        let add = |record, place| sorter.add(record, place);
        journal::read(&folder.join(JOURNAL), manifest.numbering.as_ref(), add).map(|length| (sorter, length))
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
        self.options.is_some_and(|asked| asked.replay.contains(label) || series.is_some() && origin.build.is_unknown())
    }

    /// Takes the next record, which supersedes any earlier one of the same run and sort.
    fn add(&mut self, mut record: Record, place: Place) {
        self.manifest.vouch_for(&mut record.origin);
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

    /// Whether a stale build differs from the series' in the version of a built-in learner, and at most in its reading.
    fn is_revised(&self, then: &Build, series: &SeriesOutline) -> bool {
        let mut revised = then.clone();
        revised.versions.extend(self.built_in.learners.version(&series.kind));
        revised != *then && agrees_but_for_reading(revised, series)
    }

    /// For each series that is stale only since an earlier release read its files, the run of greatest regret. Played
    /// again, it shows whether they were read alike.
    pub(super) fn witnesses(&self) -> BTreeMap<u64, &Record> {
        let mut runs = Vec::from_iter(self.unplayed(&self.stale));
        runs.retain(|(_, series, record)| agrees_but_for_reading(record.origin.build.clone(), series));
        let series = runs.chunk_by(|one, next| one.1.key == next.1.key);
        let worst = series
            .filter_map(|runs| runs.iter().max_by(|one, other| one.2.run.regret().total_cmp(&other.2.run.regret())));
        worst.map(|&(number, _, record)| (number, record)).collect()
    }

    /// Refuses the stale runs that the user must decide about, and says which are played again unasked.
    pub(super) fn judge_stale_runs(&self, folder: &Path, options: &RunOptions<'_>) -> Result<(), FolderError> {
        let refused: Vec<_> = match options.stale {
            None => self.unplayed(&self.stale).collect(),
            Some(Stale::Refuse) => self.unplayed(&self.stale).chain(self.unplayed(&self.revised)).collect(),
            Some(Stale::Replay | Stale::Keep) => return Ok(()),
        };
        if let Some((_, series, record)) = refused.first() {
            let difference = record.origin.build.staleness(&series.build).unwrap_or_default();
            return Err(FolderError::Stale(folder.into(), refused.len(), format!("`{}`: {difference}", series.label)));
        }
        let mut revised = BTreeMap::<&str, u64>::new();
        self.unplayed(&self.revised).for_each(|(_, series, _)| *revised.entry(&series.kind).or_default() += 1);
        let old = match options.discard_unused {
            true => "are discarded",
            false => "stay in the folder, for --stale keep (in Python, stale=\"keep\")",
        };
        for (kind, count) in revised {
            let runs = format!("{} in {}", counted(count, "stale run"), folder.display());
            options.warn(format!("`{kind}` has a new rule, so its runs are played again: {runs}. The old ones {old}"));
        }
        Ok(())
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

    /// The number, the series and the record of each of these runs that the current code has not played.
    fn unplayed<'b>(&'b self, runs: &'b Placed) -> impl Iterator<Item = (u64, &'b SeriesOutline, &'b Record)> {
        let lacking = runs.iter().filter(|(number, _)| !self.current.contains_key(number));
        lacking.map(|(&number, (record, _))| (number, self.manifest.outline.locate(number).0, record))
    }
}

fn agrees_but_for_reading(mut then: Build, series: &SeriesOutline) -> bool {
    if series.build.versions.contains_key(READING.0) {
        then.read_alike();
    }
    then.staleness(&series.build).is_none()
}
