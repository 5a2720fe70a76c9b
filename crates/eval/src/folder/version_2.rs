//! The layout of version 2's outline, which must never change, and its conversion to today's.
//!
//! The rest of its manifest has today's layout. So have its records and checkpoints, but for the savings and the ledger
//! that now follow them.

use serde::Deserialize;
use sidelong_algorithms::Feature;
use sidelong_algorithms::saved::Format;

use super::version_1::Point;
use crate::description::Checksums;
use crate::game::Recording;
use crate::results::{self, SeriesOutline};

pub(super) const RECORD: Format = Format::new(*b"SDLGRUNS", 2);
pub(super) const CHECKPOINT: Format = Format::new(*b"SDLGGAME", 2);

#[derive(Deserialize)]
pub(super) struct Outline {
    text: String,
    checksums: Checksums,
    repeats: u64,
    points: Vec<(Point, Option<Feature>)>,
    axes: Vec<usize>,
    series: Vec<SeriesOutline>,
    request: Request,
}

#[derive(Deserialize)]
struct Request {
    recording: Recording,
    quantiles: Vec<f64>,
    each_run: bool,
    traced: Option<u64>,
}

impl From<Outline> for results::Outline {
    fn from(Outline { text, checksums, repeats, points, axes, series, request }: Outline) -> Self {
        let Request { recording, quantiles, each_run, traced } = request;
        let request = results::Request { recording, quantiles, each_run, traced, ..Default::default() };
        let points = points.into_iter().map(|(point, feature)| point.with_feature(feature)).collect();
        Self { text, checksums, repeats, points, axes, series, request }
    }
}
