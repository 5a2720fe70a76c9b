//! What a folder says of itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sidelong_algorithms::saved::{self, Format, SavedError};

use super::error::unsound;
use super::version_1::{self, Numbering};
use crate::description::{Digest, KeysOf};
use crate::report::Page;
use crate::results::Outline;
use crate::{FolderError, Shard};

const FORMAT: Format = Format::new(*b"SDLGPLAN", 2);

pub(super) const MANIFEST: &str = "state/manifest.bin";

/// The results that every folder has, apart from the plots.
const RESULTS: [&str; 4] = ["summary.csv", "runs.csv", "curves.csv", "report.html"];

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The experiment that was last run here.
    pub(super) outline: Outline,
    pub(super) shard: Shard,
    /// Whether stale runs were accepted then.
    pub(super) keeps_stale: bool,
    dealt: Dealt,
    /// The names of the result files that any experiment here has called for.
    files: BTreeSet<String>,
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
        let (mut dealt, mut files, numbering) =
            earlier.map(|earlier| (earlier.dealt, earlier.files, earlier.numbering)).unwrap_or_default();
        for series in outline.series.iter().filter(|_| shard != Shard::WHOLE) {
            let repeats = dealt.repeats.entry(series.key).or_default();
            if *repeats < outline.repeats {
                dealt.batches.entry(series.key).or_default().push((*repeats, dealt.count));
                dealt.count += outline.repeats - std::mem::replace(repeats, outline.repeats);
            }
        }
        files.extend(outline.request.files().into_iter().map(|(name, _)| name.into()));
        Self { outline, shard, keeps_stale: false, dealt, files, numbering }
    }

    /// The folder's manifest, if it has one. `keys_of` is for the sweep of one in version 1.
    pub(super) fn read(folder: &Path, keys_of: KeysOf<'_>) -> Result<Option<Self>, FolderError> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let open = |bytes: Vec<u8>| match FORMAT.open::<Self>(&bytes) {
            Err(SavedError::Version { found: 1, .. }) => {
                let (outline, shard, numbering) = version_1::manifest(&bytes, keys_of)?;
                Ok(Self { files: BTreeSet::new(), numbering: Some(numbering), ..Self::new(outline, shard, None) })
            }
            Ok(manifest) if !manifest.outline.is_sound() => Err(unsound()),
            opened => opened,
        };
        let remedy = "Restore it from a copy, or start again in another folder";
        saved::read(&path).and_then(open).map(Some).map_err(FolderError::unreadable(&path, remedy))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), FolderError> {
        super::write(&folder.join(MANIFEST), FORMAT.seal(self))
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

    /// Whether the folder may write or remove a file of this name.
    pub(super) fn owns(&self, name: &str) -> bool {
        RESULTS.contains(&name) || Page::is_plot_file(name) || self.files.contains(name)
    }
}
