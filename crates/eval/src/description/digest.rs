//! Short names for parts of an experiment, which depend on what they say and not on how they are written.
//!
//! Run folders store these digests, so what goes into one must never change.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use sidelong_algorithms::catalogue::whole;
use siphasher::sip128::{Hasher128, SipHasher13};
use toml::{Table, Value};

use super::Checksums;

/// The top-level keys that choose which runs there are and what is kept of them, and change no game.
pub(crate) const CHOICE_OF_RUNS: [&str; 6] = ["horizons", "repeats", "learners", "sweep", "record", "version"];

/// A 128-bit SipHash-1-3, with a key of zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Digest(u128);

impl Digest {
    /// The digest of a table, less some of its keys. The order of keys does not count, nor `1` against `1.0`.
    pub(crate) fn of(table: &Table, left_out: &[&str]) -> Self {
        Self::with_files(table, left_out, &Checksums::new())
    }

    /// The same, with the checksum of each input file that the table names.
    pub(crate) fn with_files(table: &Table, left_out: &[&str], files: &Checksums) -> Self {
        let mut writer = Writer(SipHasher13::new(), files);
        writer.table(table, left_out);
        Self(writer.0.finish128().as_u128())
    }

    fn and(self, numbers: &[u128]) -> Self {
        let mut hasher = SipHasher13::new();
        [self.0].iter().chain(numbers).for_each(|number| hasher.write(&number.to_le_bytes()));
        Self(hasher.finish128().as_u128())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

struct Writer<'a>(SipHasher13, &'a Checksums);

impl Writer<'_> {
    fn word(&mut self, tag: u8, word: u64) {
        self.0.write(&[tag]);
        self.0.write(&word.to_le_bytes());
    }

    fn text(&mut self, tag: u8, text: &str) {
        self.word(tag, text.len() as u64);
        self.0.write(text.as_bytes());
    }

    fn table(&mut self, table: &Table, left_out: &[&str]) {
        let kept: BTreeMap<_, _> = table.iter().filter(|(key, _)| !left_out.contains(&key.as_str())).collect();
        self.word(b't', kept.len() as u64);
        for (key, value) in kept {
            self.text(b'k', key);
            self.value(value);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Integer(number) => self.word(b'i', *number as u64),
            Value::Float(number) => match whole(*number) {
                Some(number) => self.word(b'i', number as u64),
                None => self.word(b'f', number.to_bits()),
            },
            Value::Boolean(flag) => self.word(b'b', u64::from(*flag)),
            Value::Datetime(time) => self.text(b'd', &time.to_string()),
            Value::String(text) => {
                self.text(b's', text);
                if let Some(&(length, checksum)) = self.1.get(text) {
                    self.word(b'l', length);
                    self.word(b'c', checksum.into());
                }
            }
            Value::Array(items) => {
                self.word(b'a', items.len() as u64);
                items.iter().for_each(|item| self.value(item));
            }
            Value::Table(table) => self.table(table, &[]),
        }
    }
}

/// Gives each series of an experiment a key, from all that decides its runs: the game, the input files, the learner
/// without its label, and the horizon. A series that says the same as earlier ones is told from them by their number.
#[derive(Default)]
pub(crate) struct SeriesKeys(HashMap<Digest, u128>);

impl SeriesKeys {
    /// The keys at the next point of the sweep, learner by learner and then horizon by horizon. The seed and the
    /// switching cost are those in force, which the table may not state.
    pub(crate) fn at_point(
        &mut self,
        table: &Table,
        (seed, switching_cost): (u64, f64),
        horizons: &[u64],
        files: &Checksums,
    ) -> Vec<Digest> {
        let game = Digest::with_files(table, &[&CHOICE_OF_RUNS, held_by_a_point(table)].concat(), files);
        let mut keys = Vec::new();
        for learner in table.get("learners").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_table)
        {
            let learner = Digest::with_files(learner, &["label"], files).0;
            for &horizon in horizons {
                let key = game.and(&[seed.into(), switching_cost.to_bits().into(), learner, horizon.into()]);
                let earlier = self.0.entry(key).or_default();
                keys.push(key.and(&[*earlier]));
                *earlier += 1;
            }
        }
        keys
    }
}

/// The top-level keys whose values a point holds as numbers, so that leaving one out is the same as giving its default.
pub(crate) fn held_by_a_point(top: &Table) -> &'static [&'static str] {
    if top.get("switching_cost").is_some_and(Value::is_table) { &["seed"] } else { &["seed", "switching_cost"] }
}
