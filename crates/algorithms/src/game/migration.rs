//! Puts a learner into a [`SavedState`], and brings it out at today's version.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Learner;
use crate::saved::{LEFT_OVER, SavedError, SavedState, decode, decode_start, encode};

impl SavedState {
    pub(crate) fn of(learner: &(impl Learner + Serialize)) -> Result<Self, SavedError> {
        let state = Self { kind: learner.name(), version: learner.state_version(), bytes: encode(learner)? };
        // Only the inner envelope is kept, so the file is the same whether or not the learner's type was known.
        let inner = (state.version == Self::ENVELOPE).then(|| decode::<Self>(&state.bytes).ok()).flatten();
        Ok(inner.filter(|inner| inner.kind == state.kind).unwrap_or(state))
    }

    /// Migrates the `Base` learner of a wrapper, whose fields before it are `Before`, and whose name is `prefix` and
    /// then the base's.
    pub fn migrate_base<Before: DeserializeOwned, Base: Learner>(&mut self, prefix: &str) -> Result<(), SavedError> {
        let rest = self.start::<Before>()?.1.len();
        let kind = self.kind.strip_prefix(prefix).unwrap_or(&self.kind).into();
        let mut base = Self { kind, version: self.version, bytes: self.bytes.split_off(self.bytes.len() - rest) };
        Base::migrate(&mut base)?;
        self.version = base.version;
        self.bytes.append(&mut base.bytes);
        Ok(())
    }

    /// Migrates and decodes the learner.
    pub(crate) fn into_learner<L: Learner + DeserializeOwned>(self) -> Result<L, SavedError> {
        Ok(self.into_learner_and::<L, ()>()?.0)
    }

    /// The same, with what follows the learner.
    pub(crate) fn into_learner_and<L: Learner + DeserializeOwned, After: DeserializeOwned>(
        mut self,
    ) -> Result<(L, After), SavedError> {
        L::migrate(&mut self)?;
        let (learner, rest) = self.start::<L>()?;
        self.check_version(&learner)?;
        match decode_start(rest).map_err(|cause| self.undecodable(cause))? {
            (after, []) => Ok((learner, after)),
            _ => Err(self.undecodable(LEFT_OVER.into())),
        }
    }

    /// Refuses fields that decoded as `learner` only by chance.
    pub(crate) fn check_version(&self, learner: &impl Learner) -> Result<(), SavedError> {
        match learner.state_version() {
            current if current == self.version => Ok(()),
            current => Err(self.undecodable(format!("this program reads version {current}, and has no migration"))),
        }
    }
}
