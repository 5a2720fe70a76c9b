//! The envelope around a learner's state, and its migration.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};

use super::{SavedError, decode_start, encode};

/// A learner's serialised fields, with its kind and their version, as [`Learner::migrate`](crate::Learner::migrate) gets them.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use sidelong_algorithms::saved::{SavedError, SavedState};
/// # use sidelong_algorithms::{ActionSpace, Feedback, Learner, Random, Stretch, Watch};
/// #[derive(Serialize, Deserialize)]
/// struct Patient {
///     action: usize,
///     patience: u64, // new in version 2
/// }
///
/// impl Learner for Patient {
/// #   fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch { Stretch::new(self.action, self.patience, Watch::Own) }
/// #   fn learn(&mut self, _: &Feedback, _: &ActionSpace, _: &mut Random) {}
///     fn state_version(&self) -> u32 {
///         2
///     }
///     fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
///         state.upgrade(1, |action: usize| Self { action, patience: 10 })
///     }
/// }
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedState {
    #[serde(deserialize_with = "text")]
    pub(crate) kind: String,
    pub(crate) version: u32,
    /// They start with the learner's fields. A wrapper's, or in a file of version 1 the player's, may follow.
    pub(crate) bytes: Vec<u8>,
}

/// Reads text a byte at a time. For a `String`, bincode fills as much memory as the file claims before it reads any.
fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::from_utf8(Vec::deserialize(deserializer)?).map_err(D::Error::custom)
}

impl SavedState {
    /// The version of a learner whose fields are themselves an envelope, as [`AnyLearner`](crate::AnyLearner)'s are.
    pub(crate) const ENVELOPE: u32 = 0;

    /// The state of a learner that was saved before states had versions.
    pub(crate) fn first(kind: String, bytes: Vec<u8>) -> Self {
        Self { kind, version: 1, bytes }
    }

    /// The learner's [name](crate::Learner::name). It is empty in a player's snapshot of version 1, which has none.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The [version](crate::Learner::state_version) of the fields.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// If the fields have this `version`, reads them as `Old`, and replaces them with those of the next version.
    /// A struct is stored as its fields in order, so `Old` may be a tuple. Call it once for each earlier version.
    pub fn upgrade<Old: DeserializeOwned, New: Serialize>(
        &mut self,
        version: u32,
        change: impl FnOnce(Old) -> New,
    ) -> Result<(), SavedError> {
        if self.version == version { self.rewrite(version + 1, change) } else { Ok(()) }
    }

    pub(crate) fn rewrite<Old: DeserializeOwned, New: Serialize>(
        &mut self,
        version: u32,
        change: impl FnOnce(Old) -> New,
    ) -> Result<(), SavedError> {
        let (old, rest) = self.start()?;
        (self.bytes, self.version) = ([&encode(&change(old))?, rest].concat(), version);
        Ok(())
    }

    pub(crate) fn start<T: DeserializeOwned>(&self) -> Result<(T, &[u8]), SavedError> {
        decode_start(&self.bytes).map_err(|cause| self.undecodable(cause))
    }

    pub(crate) fn undecodable(&self, cause: String) -> SavedError {
        SavedError::Undecodable { kind: self.kind.clone(), version: self.version, cause }
    }
}
