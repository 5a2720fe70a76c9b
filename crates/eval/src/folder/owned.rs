//! Which files in a run folder are ours. A name is recorded before it is written, and nothing else is ever replaced or
//! removed.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sidelong_algorithms::saved::{self, SavedError};

use super::FolderError;
use crate::description::Digest;
use crate::report::{self, Page};
use crate::results::Outline;

pub(super) const STATE: &str = "state";
pub(super) const MANIFEST: &str = "state/manifest.bin";
pub(super) const JOURNAL: &str = "state/runs.log";
const CHECKPOINT: &str = "state/checkpoint-";

/// The start of the name of a file that is about to replace one of ours.
const PARTIAL: &str = ".sidelong-partial-";

/// The results that every version has written, apart from the plots.
const RESULTS: [&str; 4] = ["summary.csv", "runs.csv", "curves.csv", "report.html"];

/// The names of our results and checkpoints, relative to the folder.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Owned(pub(super) BTreeSet<String>);

impl Owned {
    /// Records these names, unless one is taken by something else, and says whether any is new.
    pub(super) fn claim(&mut self, folder: &Path, names: Vec<String>) -> Result<bool, FolderError> {
        let count = self.0.len();
        self.check_free(folder, &names)?;
        self.0.extend(names);
        Ok(self.0.len() > count)
    }

    pub(super) fn check_free(&self, folder: &Path, names: &[String]) -> Result<(), FolderError> {
        let mut others = names.iter().filter(|&name| !self.0.contains(name)).map(|name| folder.join(name));
        others.find(|path| path.symlink_metadata().is_ok()).map_or(Ok(()), |path| Err(FolderError::InTheWay(path)))
    }

    /// Forgets each name that has no file, so that a user may take it, and any that leads out of the folder. An outline
    /// is the record of its own runs' checkpoints, and those are noted here, since they outlast it.
    pub(super) fn refresh(&mut self, folder: &Path, outline: &Outline) -> Result<(), FolderError> {
        let keys: HashSet<String> = outline.series.iter().map(|series| series.key.to_string()).collect();
        let is_its_checkpoint = |name: &str| {
            let run = checkpoint_run(name).and_then(|run| run.split_once('-'));
            run.is_some_and(|(key, repeat)| keys.contains(key) && is_below(repeat, outline.repeats))
        };
        self.0 = present(folder)?.into_iter().filter(|name| self.0.contains(name) || is_its_checkpoint(name)).collect();
        Ok(())
    }

    /// Versions 1 and 2 kept no exact record. There the results and plots of the folder's experiment count as ours.
    pub(super) fn assume_results(&mut self, folder: &Path, outline: &Outline) {
        self.0.retain(|name| outline.request.files().iter().any(|(wanted, _)| wanted == name));
        self.0.extend(RESULTS.map(String::from));
        let page = fs::read_to_string(folder.join("report.html")).unwrap_or_default();
        let is_linked = |name: &String| page.contains(&format!("<a href=\"{name}\">"));
        let plots = match Page::plot_files().take_while(is_linked).count() {
            0 => report::experiment::most_plots(outline),
            linked => linked,
        };
        self.0.extend(Page::plot_files().take(plots));
    }

    /// Version 1 named a checkpoint by its run's number.
    pub(super) fn assume_numbered_checkpoints(&mut self, folder: &Path, runs: u64) -> Result<(), FolderError> {
        let is_numbered = |name: &String| checkpoint_run(name).is_some_and(|number| is_below(number, runs));
        self.0.extend(present(folder)?.into_iter().filter(is_numbered));
        Ok(())
    }

    pub(super) fn checkpoints(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|name| name.starts_with(CHECKPOINT))
    }

    /// Removes each of our files that is `unwanted`, and what a kill left in the middle of replacing one.
    pub(super) fn remove(&self, folder: &Path, unwanted: impl Fn(&str) -> bool) -> Result<(), FolderError> {
        let is_partial = |name: &str| name.trim_start_matches("state/").starts_with(PARTIAL);
        let goes = |name: &String| is_partial(name) || self.0.contains(name) && unwanted(name);
        let mut paths = present(folder)?.into_iter().filter(goes).map(|name| folder.join(name));
        paths.try_for_each(|path| fs::remove_file(&path).map_err(FolderError::io(&path)))
    }

    /// Refuses to go on if an input is, under any name, one of our files or one that is `needed`.
    pub(super) fn spare_inputs(&self, folder: &Path, needed: &[String], inputs: &[PathBuf]) -> Result<(), FolderError> {
        let names = self.0.iter().chain(needed).map(String::as_str).chain([MANIFEST, JOURNAL]);
        let ours: HashSet<PathBuf> = names.filter_map(|name| folder.join(name).canonicalize().ok()).collect();
        match inputs.iter().find(|input| input.canonicalize().is_ok_and(|input| ours.contains(&input))) {
            Some(input) => Err(FolderError::WouldReplaceInput(input.clone(), folder.into())),
            None => Ok(()),
        }
    }
}

/// The name of every result that an experiment may write.
pub(super) fn result_names(outline: &Outline) -> Vec<String> {
    let tables = outline.request.files().into_iter().map(|(name, _)| name.into());
    let plots = Page::plot_files().take(report::experiment::most_plots(outline));
    tables.chain(["report.html".into()]).chain(plots).collect()
}

pub(super) fn checkpoint_name(key: Digest, repeat: u64) -> String {
    format!("{CHECKPOINT}{key}-{repeat}.bin")
}

/// The part of a checkpoint's name that says which run it is of.
fn checkpoint_run(name: &str) -> Option<&str> {
    name.strip_prefix(CHECKPOINT)?.strip_suffix(".bin")
}

/// Whether this is a number below `count`, as we would write it.
fn is_below(text: &str, count: u64) -> bool {
    text.parse::<u64>().is_ok_and(|number| number < count && number.to_string() == text)
}

/// Replaces one of our files at one stroke.
pub(super) fn write(path: &Path, bytes: Result<impl AsRef<[u8]>, SavedError>) -> Result<(), FolderError> {
    bytes.and_then(|bytes| saved::replace_through(path, bytes.as_ref(), PARTIAL)).map_err(FolderError::unwritable(path))
}

/// The name of each file or link in the folder and in its state.
fn present(folder: &Path) -> Result<Vec<String>, FolderError> {
    let mut names = Vec::new();
    for (path, prefix) in [(folder.into(), ""), (folder.join(STATE), "state/")] {
        if path.is_dir() {
            let entries: Vec<_> = fs::read_dir(&path).and_then(Iterator::collect).map_err(FolderError::io(&path))?;
            let files = entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()));
            names.extend(files.filter_map(|file| Some(format!("{prefix}{}", file.file_name().to_str()?))));
        }
    }
    Ok(names)
}
