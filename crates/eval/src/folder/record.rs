//! A run as a folder keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Run;
use crate::description::Digest;
use crate::game::Recording;
use crate::results::{Build, Outline, Request};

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
        let (has, marks) = (self.origin.recording, wanted.spacing.points.min(horizon));
        let mut curves = Request { recording: wanted, ..Request::default() }.curves();
        (self.run.horizon, self.run.spacing) == (horizon, wanted.spacing)
            && curves.all(|measure| (measure.curve)(&self.run).len() as u64 == marks)
            && (wanted.dynamic.is_none() || has.dynamic == wanted.dynamic)
            && (!wanted.trace || has.trace)
    }

    /// Whether the two played alike, and had the same regret all the way but for the order of a sum.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|Self { run, .. }| (run.switches, &run.best, &run.timeline, &run.choices));
        let is_close = |(one, other): (&f64, &f64)| (one - other).abs() <= 1e-12 * self.run.horizon as f64;
        ours == theirs && self.run.curve.iter().zip(&other.run.curve).all(is_close)
    }
}
