//! Joins shards.

use std::collections::BTreeMap;
use std::path::Path;

use super::sorter::Sorter;
use super::{Finished, Folder, Manifest, Origin, Tenant};
use crate::{FolderError, Results, RunOptions, Shard, Stale};

/// Joins the folders of every shard of one experiment into `out`, which then holds what one run would have written.
///
/// It needs neither the experiment file nor its inputs, and leaves the shards as they are. A missing, repeated,
/// unfinished or foreign shard is refused before anything is written.
pub fn merge(shards: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Results, FolderError> {
    let missing = |shard: Shard| FolderError::Shards(format!("shard {shard} is missing"));
    // With no registry, every learner is taken to have any swept parameter, so that no two runs are taken for one.
    let keys_of = &|_: &str| None;
    let (mut reference, mut seen, mut finished) = (None::<Manifest>, BTreeMap::new(), Finished::new());
    for folder in shards.iter().map(AsRef::as_ref) {
        let manifest = Manifest::read(folder, keys_of)?.ok_or_else(|| FolderError::NotRunFolder(folder.into()))?;
        let (shard, first) = (manifest.shard, reference.as_ref().unwrap_or(&manifest));
        let count = first.shard.count;
        let split = (shard.count != count).then(|| format!("it is one of {} shards, not of {count}", shard.count));
        if let Some(difference) = manifest.outline.difference(&first.outline).or(split) {
            return Err(FolderError::OtherExperiment(folder.into(), difference));
        }
        if let Some(earlier) = seen.insert(shard.index, folder) {
            let (earlier, folder) = (earlier.display(), folder.display());
            return Err(FolderError::Shards(format!("shard {shard} is given twice, by {earlier} and {folder}")));
        }
        let (runs, _) = Sorter::read(folder, &manifest, None)?.0.choose();
        if let lacking @ 1.. = manifest.share().count() - runs.len() {
            let lacks = format!("{} lacks {lacking} of its runs", folder.display());
            return Err(FolderError::Shards(lacks + ": run that shard again to finish it"));
        }
        finished.extend(runs);
        reference.get_or_insert(manifest);
    }
    let Manifest { outline, shard, .. } = reference.ok_or_else(|| missing(Shard::WHOLE))?;
    if let Some(index) = (0..shard.count).find(|index| !seen.contains_key(index)) {
        return Err(missing(Shard { index, ..shard }));
    }
    // The shards keep every run, so nothing is at risk in a folder that cannot be locked or flushed, and none warns.
    let (out, options) = (out.as_ref(), RunOptions { stale: Some(Stale::Replay), ..RunOptions::default() });
    let tenant = Tenant { outline: &outline, inputs: &[], keys_of };
    let (folder, mut held, _) = Folder::open(out, &tenant, &options, |_| Ok::<_, FolderError>(Finished::new()))?;
    for (number, mut record) in finished {
        record.origin = Origin { key: outline.locate(number).0.key, ..record.origin };
        if held.get(&number) != Some(&record) {
            folder.finish(&record)?;
            held.insert(number, record);
        }
    }
    match outline.run_count() - held.len() as u64 {
        0 => folder.close(held)?.ok_or_else(|| missing(Shard::WHOLE)),
        lacking => Err(FolderError::Shards(format!(
            "the shards did not all see the same changes to the experiment, so none of them has {lacking} of its runs. \
             The rest are now in {}: run the experiment into that folder to finish it",
            out.display()
        ))),
    }
}
