//! What the user has said about a folder's runs.

use super::Shard;

/// Which runs a folder is to hold, and which of those that it has are to go.
#[derive(Debug, Clone)]
pub(crate) struct Policy {
    pub(crate) shard: Shard,
    /// Every run goes.
    pub(crate) overwrite: bool,
    /// The runs of the learners with these labels go.
    pub(crate) replay: Vec<String>,
    /// The runs that the experiment does not use go.
    pub(crate) discard_unused: bool,
    /// If nothing is said, the runs of a built-in learner's earlier rule are played again, and others are refused.
    pub(crate) stale: Option<Stale>,
}

impl Default for Policy {
    fn default() -> Self {
        Self { shard: Shard::WHOLE, overwrite: false, replay: Vec::new(), discard_unused: false, stale: None }
    }
}

/// What to do with a folder's runs of a kind whose [version](crate::Kind::with_version) has changed since.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stale {
    /// Stop, and change nothing.
    Refuse,
    /// Play them again. They stay in the folder.
    Replay,
    /// Use them as they are. Those of a built-in learner's earlier rule are used even once they have been played again.
    Keep,
}
