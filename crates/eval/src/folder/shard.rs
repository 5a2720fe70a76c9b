//! A share of an experiment's runs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Shard I of N, written `I/N` with I from 0: every Nth run, starting at run I. If the experiment grows,
/// the new runs are dealt in the same way, and the old stay where they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(u32, u32)", into = "(u32, u32)")]
pub struct Shard {
    pub(super) index: u32,
    pub(super) count: u32,
}

/// The text is not `I/N`, or I is not below N.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a shard is written I/N, with I from 0 to N − 1, such as 0/3")]
#[non_exhaustive]
pub struct ShardError;

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Shard `index` of `count`.
    pub fn new(index: u32, count: u32) -> Result<Self, ShardError> {
        if index < count { Ok(Self { index, count }) } else { Err(ShardError) }
    }

    pub(super) fn holds(self, run: u64) -> bool {
        run % u64::from(self.count) == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, count) = text.split_once('/').ok_or(ShardError)?;
        Self::new(index.parse().map_err(|_| ShardError)?, count.parse().map_err(|_| ShardError)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<(u32, u32)> for Shard {
    type Error = ShardError;

    fn try_from((index, count): (u32, u32)) -> Result<Self, ShardError> {
        Self::new(index, count)
    }
}

impl From<Shard> for (u32, u32) {
    fn from(shard: Shard) -> Self {
        (shard.index, shard.count)
    }
}
