//! A share of an experiment's runs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::FolderError;

/// Shard I of N, written `I/N` with I from 0: every Nth run, starting at run I. If the experiment grows,
/// the new runs are dealt in the same way, and the old stay where they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(super) index: u32,
    pub(super) count: u32,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { index: 0, count: 1 };
}

impl FromStr for Shard {
    type Err = FolderError;

    fn from_str(text: &str) -> Result<Self, FolderError> {
        let parse =
            |(index, count): (&str, &str)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.index < shard.count);
        shard.ok_or_else(|| FolderError::Shards("a shard is written I/N, with I from 0 to N − 1, such as 0/3".into()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
