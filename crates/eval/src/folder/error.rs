//! Why a run folder could not be used.

use std::io;
use std::path::{Path, PathBuf};

use sidelong_algorithms::saved::SavedError;

use crate::Shard;

/// Why a run folder could not be used. Nothing that it had saved is lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// A file could not be read or written, as when the disk is full.
    #[error("{}: {cause}. Saved runs are kept, and the same command continues from them", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another process is using the folder.
    #[error("{} is in use by another run", .0.display())]
    InUse(PathBuf),
    /// The folder holds something else.
    #[error("{} holds the results of another experiment: {difference}", folder.display())]
    OtherExperiment {
        /// The folder.
        folder: PathBuf,
        /// How they differ.
        difference: String,
    },
    /// The folder holds another share of this experiment.
    #[error("{} holds shard {found}, not {wanted}: give each shard a folder of its own", folder.display())]
    OtherShard {
        /// The folder.
        folder: PathBuf,
        /// The shard that it holds.
        found: Shard,
        /// The shard asked for.
        wanted: Shard,
    },
    /// A file of saved state cannot be read.
    #[error("{}: {cause}. {remedy}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: SavedError,
        /// What to do.
        remedy: String,
    },
    /// The path is a file, or is given to [`merge`](crate::merge) and has no saved runs.
    #[error("{} is not a run folder", .0.display())]
    NotRunFolder(PathBuf),
    /// A shard has not been run to its end.
    #[error("{} lacks {missing} of its runs: run that shard again to finish it", folder.display())]
    UnfinishedShard {
        /// The folder.
        folder: PathBuf,
        /// How many runs it lacks.
        missing: usize,
    },
    /// Two folders hold the same shard.
    #[error("shard {shard} is given twice, by {} and {}", folders[0].display(), folders[1].display())]
    RepeatedShard {
        /// The shard.
        shard: Shard,
        /// The two folders.
        folders: [PathBuf; 2],
    },
    /// No folder holds this shard.
    #[error("shard {0} is missing")]
    MissingShard(Shard),
    /// Every shard is finished, but they grew by different steps, so some runs fell to none of them.
    #[error(
        "the shards did not all see the same changes to the experiment, so none of them has {missing} of its runs. \
         The rest are now in {}: run the experiment into that folder to finish it",
        folder.display()
    )]
    #[non_exhaustive]
    Undealt {
        /// The folder that they were merged into.
        folder: PathBuf,
        /// How many runs it lacks.
        missing: u64,
    },
    /// Some of the folder's runs were played by another [version](crate::Kind::with_version) of a kind.
    #[error("{} holds {runs} stale runs, starting with those of `{learner}`: {difference}", folder.display())]
    #[non_exhaustive]
    Stale {
        /// The folder.
        folder: PathBuf,
        /// How many.
        runs: usize,
        /// The label of the first one's learner.
        learner: String,
        /// The kind, and its two versions.
        difference: String,
    },
    /// A file that the experiment reads is one that the folder would replace or remove.
    #[error("the input {} would be written over by the results in {}: choose another folder", input.display(), folder.display())]
    #[non_exhaustive]
    WouldReplaceInput {
        /// The folder.
        folder: PathBuf,
        /// The file.
        input: PathBuf,
    },
    /// One of the folder's own files would take the place of one that it has no record of writing.
    #[error("{} is not recorded as written by a run, and its name is needed: move it away, or choose another folder", .0.display())]
    InTheWay(PathBuf),
}

impl FolderError {
    /// For `map_err` on a file operation.
    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    /// For `map_err` on reading saved state.
    pub(super) fn unreadable(path: &Path, remedy: &str) -> impl Fn(SavedError) -> Self {
        move |cause| match cause {
            SavedError::Io { path, cause } => Self::Io { path, cause },
            SavedError::Version { .. } => {
                Self::Damaged { path: path.into(), cause, remedy: "Use a later release".into() }
            }
            _ => Self::Damaged { path: path.into(), cause, remedy: remedy.into() },
        }
    }

    /// For `map_err` on writing saved state.
    pub(super) fn unwritable(path: &Path) -> impl Fn(SavedError) -> Self {
        move |cause| match cause {
            SavedError::Io { path, cause } => Self::Io { path, cause },
            _ => Self::Io { path: path.into(), cause: io::Error::other(cause) },
        }
    }
}

/// Why a manifest that is whole cannot be used.
pub(super) fn unsound() -> SavedError {
    SavedError::Malformed("its list of runs does not hold together".into())
}
