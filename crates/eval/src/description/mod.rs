//! An experiment's file as data: its keys, their lines, its sweep and the files that it names. It knows no kinds.

mod digest;
mod error;
mod file;
mod inputs;
mod parameters;
mod sweep;

use std::collections::HashSet;
use std::hash::Hash;

pub(crate) use digest::{CHOICE_OF_RUNS, Digest, SeriesKeys, held_by_a_point};
pub use error::ExperimentError;
pub use file::ExperimentFile;
pub(crate) use inputs::{Checksums, Contents, Inputs};
pub use parameters::Parameters;
pub(crate) use sidelong_algorithms::catalogue::{Keyed, unknown};
pub(crate) use sweep::{KeysOf, Sweep, Variant};

pub(crate) fn first_repeat<T: Eq + Hash>(items: &[T]) -> Option<&T> {
    let mut seen = HashSet::new();
    items.iter().find(|&item| !seen.insert(item))
}

/// A value as it would be typed on the command line, which is how results show it.
pub(crate) fn word(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
