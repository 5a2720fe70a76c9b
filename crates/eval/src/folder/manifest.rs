//! What a folder says of itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sidelong_algorithms::saved::{self, Format, SavedError};

use super::earlier::{self, Numbering};
use super::error::unsound;
use super::owned::{self, MANIFEST, Owned};
use super::record::Origin;
use crate::description::{Digest, KeysOf};
use crate::results::Outline;
use crate::{FolderError, Shard};

const FORMAT: Format = Format::new(*b"SDLGPLAN", 3);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The experiment that was last run here.
    pub(super) outline: Outline,
    pub(super) shard: Shard,
    /// Whether stale runs were accepted then.
    pub(super) keeps_stale: bool,
    dealt: Dealt,
    pub(super) files: Owned,
    /// What the numbers mean in records of version 1, if the folder began in that.
    pub(super) numbering: Option<Numbering>,
    /// The series whose runs an earlier release has been found to have played on the game that today's reads.
    pub(super) read_alike: BTreeSet<Digest>,
}

/// Runs are dealt to the shards in turn, as they are first asked for, so a run stays with its shard as they grow.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Dealt {
    count: u64,
    /// For each series, each time that it grew: its first new repeat, and that run's place in the deal.
    batches: BTreeMap<Digest, Vec<(u64, u64)>>,
    /// How many repeats of each series have been dealt.
    repeats: BTreeMap<Digest, u64>,
}

impl Manifest {
    /// The manifest of a folder that takes up `outline`, having had `earlier`.
    pub(super) fn new(outline: Outline, shard: Shard, earlier: Option<Self>) -> Self {
        let (mut dealt, files, numbering, read_alike) =
            earlier.map(|it| (it.dealt, it.files, it.numbering, it.read_alike)).unwrap_or_default();
        for series in outline.series.iter().filter(|_| shard != Shard::WHOLE) {
            let repeats = dealt.repeats.entry(series.key).or_default();
            if *repeats < outline.repeats {
                dealt.batches.entry(series.key).or_default().push((*repeats, dealt.count));
                dealt.count += outline.repeats - std::mem::replace(repeats, outline.repeats);
            }
        }
        Self { outline, shard, keeps_stale: false, dealt, files, numbering, read_alike }
    }

    pub(super) fn with_files(self, files: Owned) -> Self {
        Self { files, ..self }
    }

    /// The folder's manifest, if it has one. `keys_of` is for the sweep of one in version 1.
    pub(super) fn read(folder: &Path, keys_of: KeysOf<'_>) -> Result<Option<Self>, FolderError> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let remedy = "Restore it from a copy, or start again in another folder";
        let opened = saved::read(&path).and_then(|bytes| Self::decode(&bytes, keys_of));
        let (mut manifest, version) = opened.map_err(FolderError::unreadable(&path, remedy))?;
        match version {
            3.. => {}
            _ if manifest.shard == Shard::WHOLE => manifest.files.assume_results(folder, &manifest.outline),
            // One shard of several never wrote a result.
            _ => manifest.files = Owned::default(),
        }
        if version == 1 {
            manifest.files.assume_numbered_checkpoints(folder, manifest.outline.run_count())?;
        }
        manifest.files.refresh(folder, &manifest.outline)?;
        Ok(Some(manifest))
    }

    /// A manifest of any version, and which that is.
    fn decode(bytes: &[u8], keys_of: KeysOf<'_>) -> Result<(Self, u32), SavedError> {
        let version = FORMAT.version_of(bytes)?;
        let manifest = match version {
            1 => {
                let (outline, shard, numbering) = earlier::manifest(bytes, keys_of)?;
                Self { numbering: Some(numbering), ..Self::new(outline, shard, None) }
            }
            2 => {
                let (outline, shard, keeps_stale, dealt, files, numbering) = FORMAT.at_version(2).open(bytes)?;
                let (outline, read_alike) = (earlier::outline(outline), BTreeSet::new());
                Self { outline, shard, keeps_stale, dealt, files, numbering, read_alike }
            }
            _ => FORMAT.open(bytes)?,
        };
        let is_sound = manifest.outline.is_sound() && manifest.shard.index < manifest.shard.count;
        if is_sound { Ok((manifest, version)) } else { Err(unsound()) }
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), FolderError> {
        owned::write(&folder.join(MANIFEST), FORMAT.seal(self))
    }

    /// Gives a stored run today's reading of the files, if its series has been found to have had it.
    pub(super) fn vouch_for(&self, origin: &mut Origin) {
        if self.read_alike.contains(&origin.key) {
            origin.build.read_alike();
        }
    }

    /// The names of the results that the folder may write.
    pub(super) fn result_names(&self) -> Vec<String> {
        if self.shard == Shard::WHOLE { owned::result_names(&self.outline) } else { Vec::new() }
    }

    /// Records names, on the disk, before they are written.
    pub(super) fn claim(&mut self, folder: &Path, names: Vec<String>) -> Result<(), FolderError> {
        if self.files.claim(folder, names)? { self.write(folder) } else { Ok(()) }
    }

    /// Whether this run of the outline is in the folder's share.
    pub(super) fn holds(&self, number: u64) -> bool {
        let (series, repeat) = self.outline.locate(number);
        let (index, count) = (u64::from(self.shard.index), u64::from(self.shard.count));
        let batch = self.dealt.batches.get(&series.key).and_then(|all| all.iter().rfind(|batch| batch.0 <= repeat));
        batch.is_none_or(|&(first, place)| place.wrapping_add(repeat - first) % count == index)
    }

    /// The numbers of the runs in the folder's share.
    pub(super) fn share(&self) -> impl Iterator<Item = u64> {
        (0..self.outline.run_count()).filter(|&number| self.holds(number))
    }
}
