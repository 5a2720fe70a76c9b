//! Joins shards.

use std::collections::BTreeMap;
use std::path::Path;

use super::sorter::Sorter;
use super::{Finished, Folder, JOURNAL, Manifest, Origin, Policy, journal};
use crate::{FolderError, Results, Shard, Stale};

/// Joins the folders of every shard of one experiment into `out`, which then holds what one run would have written.
///
/// It needs neither the experiment file nor its inputs, and leaves the shards as they are. A missing, repeated,
/// unfinished or foreign shard is refused before anything is written.
pub fn merge(shards: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Results, FolderError> {
    // With no registry, every learner is taken to have any swept parameter, so that no two runs are taken for one.
    let keys_of = &|_: &str| None;
    let (mut reference, mut seen, mut finished) = (None::<Manifest>, BTreeMap::new(), Finished::new());
    for folder in shards.iter().map(AsRef::as_ref) {
        let manifest = Manifest::read(folder, keys_of)?.ok_or_else(|| FolderError::NotRunFolder(folder.into()))?;
        let (shard, first) = (manifest.shard, reference.as_ref().unwrap_or(&manifest));
        let count = first.shard.count;
        let split = (shard.count != count).then(|| format!("it is one of {} shards, not of {count}", shard.count));
        if let Some(difference) = manifest.outline.difference(&first.outline).or(split) {
            return Err(FolderError::OtherExperiment { folder: folder.into(), difference });
        }
        if let Some(earlier) = seen.insert(shard.index, folder) {
            return Err(FolderError::RepeatedShard { shard, folders: [earlier.into(), folder.into()] });
        }
        let mut sorter = Sorter::new(&manifest, None);
        journal::read(&folder.join(JOURNAL), manifest.numbering.as_ref(), &mut sorter)?;
        let (runs, _) = sorter.choose();
        match manifest.share().count() - runs.len() {
            0 => finished.extend(runs),
            missing => return Err(FolderError::UnfinishedShard { folder: folder.into(), missing }),
        }
        reference.get_or_insert(manifest);
    }
    let Manifest { outline, shard, .. } = reference.ok_or(FolderError::MissingShard(Shard::WHOLE))?;
    if let Some(index) = (0..shard.count).find(|index| !seen.contains_key(index)) {
        return Err(FolderError::MissingShard(Shard { index, ..shard }));
    }
    // The shards keep every run, so nothing is at risk in a folder that cannot be locked or flushed.
    let warn = |_: &str| {};
    let policy = Policy { stale: Some(Stale::Replay), ..Policy::default() };
    let (folder, mut held) = Folder::open(out.as_ref(), &outline, &policy, (&[], keys_of), &warn)?;
    for (number, mut record) in finished {
        record.origin = Origin { key: outline.locate(number).0.key, ..record.origin };
        if held.finished.get(&number) != Some(&record) {
            folder.finish(&record)?;
            held.finished.insert(number, record);
        }
    }
    match outline.run_count() - held.finished.len() as u64 {
        0 => folder.close(held.finished)?.ok_or(FolderError::MissingShard(Shard::WHOLE)),
        missing => Err(FolderError::Undealt { folder: out.as_ref().into(), missing }),
    }
}
