//! Why a run folder could not be used.

use std::io;
use std::path::{Path, PathBuf};

use sidelong_algorithms::saved::SavedError;

/// Why a run folder could not be used. Nothing that it had saved is lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// A file could not be read or written, as when the disk is full.
    #[error("{path}: {1}. Saved runs are kept, and the same command continues from them", path = .0.display())]
    Io(PathBuf, io::Error),
    /// Another process is using the folder.
    #[error("{} is in use by another run", .0.display())]
    InUse(PathBuf),
    /// The folder holds something else, which differs in this way.
    #[error("{folder} holds the results of another experiment: {1}", folder = .0.display())]
    OtherExperiment(PathBuf, String),
    /// A file of saved state cannot be read. The text says what to do.
    #[error("{path}: {1}. {2}", path = .0.display())]
    Damaged(PathBuf, SavedError, String),
    /// So many of the folder's runs were played by another [version](crate::Kind::with_version) of a kind. The text
    /// names the first one's learner, and the difference.
    #[error("{folder} holds {1} stale runs, starting with those of {2}", folder = .0.display())]
    Stale(PathBuf, usize, String),
    /// A shard is misspelt, missing, repeated or unfinished, or is not the one that its folder holds.
    #[error("{0}")]
    Shards(String),
    /// The path is a file, or is given to [`merge`](crate::merge) and has no saved runs.
    #[error("{} is not a run folder", .0.display())]
    NotRunFolder(PathBuf),
    /// A file that the experiment reads is one that this folder would replace or remove.
    #[error("the input {} would be written over by the results in {}: choose another folder", .0.display(), .1.display())]
    WouldReplaceInput(PathBuf, PathBuf),
    /// One of the folder's own files would take the place of one that it has no record of writing.
    #[error("{} is not recorded as written by a run, and its name is needed: move it away, or choose another folder", .0.display())]
    InTheWay(PathBuf),
}

impl FolderError {
    /// For `map_err` on a file operation.
    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io(path.into(), cause)
    }

    /// For `map_err` on reading saved state.
    pub(super) fn unreadable(path: &Path, remedy: &str) -> impl Fn(SavedError) -> Self {
        move |cause| match cause {
            SavedError::Io { path, cause } => Self::Io(path, cause),
            SavedError::Version { .. } => Self::Damaged(path.into(), cause, "Use a later release".into()),
            _ => Self::Damaged(path.into(), cause, remedy.into()),
        }
    }

    /// For `map_err` on writing saved state.
    pub(super) fn unwritable(path: &Path) -> impl Fn(SavedError) -> Self {
        move |cause| match cause {
            SavedError::Io { path, cause } => Self::Io(path, cause),
            _ => Self::Io(path.into(), io::Error::other(cause)),
        }
    }
}

/// Why a manifest that is whole cannot be used.
pub(super) fn unsound() -> SavedError {
    SavedError::Malformed("its list of runs does not hold together".into())
}
