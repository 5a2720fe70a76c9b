//! A run as a folder keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Run;
use crate::description::Digest;
use crate::game::Recording;
use crate::results::{Build, Outline};

/// Finished runs, by their numbers in an outline.
pub(crate) type Finished = BTreeMap<u64, Record>;

/// Which run this is, and how it was played. It does not depend on what else the experiment asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(super) key: Digest,
    pub(super) repeat: u64,
    /// Its learner's label at the time.
    pub(super) label: String,
    pub(super) recording: Recording,
    pub(crate) build: Build,
}

impl Origin {
    /// That of a run of this outline.
    pub(crate) fn of(outline: &Outline, number: u64) -> Self {
        let ((series, repeat), recording) = (outline.locate(number), outline.recording(number));
        Self { key: series.key, repeat, label: series.label.clone(), recording, build: series.build.clone() }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) origin: Origin,
    pub(crate) run: Run,
}

impl Record {
    /// Whether it has every figure that `wanted` asks for, and is whole.
    pub(super) fn serves(&self, wanted: Recording, horizon: u64) -> bool {
        let (has, marks, extras) = (self.origin.recording, self.run.regrets().len(), self.run.extras.as_deref());
        let is_there = |curve: Option<&Vec<f64>>| curve.is_some_and(|curve| curve.len() == marks);
        self.run.is_for(horizon)
            && self.run.spacing == wanted.spacing
            && (!wanted.switches || is_there(extras.map(|more| &more.switches)))
            && (!wanted.realised || is_there(extras.map(|more| &more.realised)))
            && (wanted.dynamic.is_none() || has.dynamic == wanted.dynamic && is_there(extras.map(|more| &more.dynamic)))
            && (!wanted.trace || has.trace)
    }
}
