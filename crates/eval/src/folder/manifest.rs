//! What a folder says of itself.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sidelong_algorithms::saved::{self, Format, SavedError};

use super::error::unsound;
use super::owned::{self, MANIFEST, Owned};
use super::version_1::{self, Numbering};
use super::version_2;
use crate::description::{Digest, KeysOf};
use crate::results::Outline;
use crate::{FolderError, Shard};

const MAGIC: [u8; 8] = *b"SDLGPLAN";
const VERSION: u32 = 3;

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
        let (mut dealt, files, numbering) =
            earlier.map(|earlier| (earlier.dealt, earlier.files, earlier.numbering)).unwrap_or_default();
        for series in outline.series.iter().filter(|_| shard != Shard::WHOLE) {
            let repeats = dealt.repeats.entry(series.key).or_default();
            if *repeats < outline.repeats {
                dealt.batches.entry(series.key).or_default().push((*repeats, dealt.count));
                dealt.count += outline.repeats - std::mem::replace(repeats, outline.repeats);
            }
        }
        Self { outline, shard, keeps_stale: false, dealt, files, numbering }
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
        if version < 3 {
            manifest.assume_results(folder);
        }
        if version == 1 {
            manifest.files.assume_numbered_checkpoints(folder, manifest.outline.run_count())?;
        }
        manifest.files.refresh(folder, &manifest.outline)?;
        Ok(Some(manifest))
    }

    /// A manifest of any version, and which that is.
    fn decode(bytes: &[u8], keys_of: KeysOf<'_>) -> Result<(Self, u32), SavedError> {
        let version = Format::new(MAGIC, VERSION).version_of(bytes)?;
        let manifest = match version {
            1 => {
                let (outline, shard, numbering) = version_1::manifest(bytes, keys_of)?;
                Self { numbering: Some(numbering), ..Self::new(outline, shard, None) }
            }
            2 => {
                let (outline, shard, keeps_stale, dealt, files, numbering): (version_2::Outline, _, _, _, _, _) =
                    Format::new(MAGIC, 2).open(bytes)?;
                Self { outline: outline.into(), shard, keeps_stale, dealt, files, numbering }
            }
            _ => Format::new(MAGIC, VERSION).open(bytes)?,
        };
        if manifest.outline.is_sound() { Ok((manifest, version)) } else { Err(unsound()) }
    }

    /// For a folder with no exact record of its files. One shard of several never wrote a result.
    fn assume_results(&mut self, folder: &Path) {
        match self.shard {
            Shard::WHOLE => self.files.assume_results(folder, &self.outline),
            _ => self.files = Owned::default(),
        }
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), FolderError> {
        owned::write(&folder.join(MANIFEST), Format::new(MAGIC, VERSION).seal(self))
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
        let batch = self.dealt.batches.get(&series.key).and_then(|all| all.iter().rfind(|batch| batch.0 <= repeat));
        batch.is_none_or(|&(first, place)| self.shard.holds(place.wrapping_add(repeat - first)))
    }

    /// The numbers of the runs in the folder's share.
    pub(super) fn share(&self) -> impl Iterator<Item = u64> {
        (0..self.outline.run_count()).filter(|&number| self.holds(number))
    }
}
