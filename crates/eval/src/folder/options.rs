//! How to run an experiment, and how much of it had to be played.

use std::fmt;
use std::time::Duration;

use serde::Deserialize;

use super::Shard;
use crate::number::counted;

/// How to run an experiment. None of it changes a result. The default is every core and every run.
#[derive(Clone, Default)]
pub struct RunOptions<'a> {
    /// How many threads to use, up to 4,096; 0 means one for each core. With 1, the calling thread plays every run.
    pub threads: usize,
    /// In a folder, plays only this share of the runs, for [`merge`](crate::merge) to join.
    pub shard: Option<Shard>,
    /// In a folder, saves an unfinished run this often, or else every ten seconds.
    pub checkpoint_every: Option<Duration>,
    /// Neither writes nor loads a checkpoint of these kinds of learner, so that an unfinished run of one starts again.
    /// It is for a kind whose state can run code as it loads, as a pickle can.
    pub never_saved: Vec<String>,
    /// Discards whatever runs the folder holds, and starts again.
    pub overwrite: bool,
    /// Discards the folder's runs of the learners with these labels, so that they are played again.
    pub replay: Vec<String>,
    /// Discards the folder's runs that the experiment does not ask for, which are otherwise kept.
    pub discard_unused: bool,
    /// What to do with the folder's runs that another version of a kind played. By default those of a built-in
    /// learner's earlier rule are played again, with a warning, and any others are refused.
    pub stale: Option<Stale>,
    /// Is told, before any run is played, each thing that the user should know about the folder: that it cannot be
    /// locked or flushed, or that a learner's runs are played again under a new rule.
    pub on_warning: Option<&'a (dyn Fn(&str) + Sync)>,
    /// Is told, from any thread, the share of the runs that has been played, from 0 to 1.
    pub on_progress: Option<&'a (dyn Fn(f64) + Sync)>,
    /// Is asked, from any thread, before each run and about every 20 ms within one. Once it says yes, a folder saves
    /// the runs that are under way, and the call ends in [`RunError::Cancelled`](crate::RunError).
    pub is_cancelled: Option<&'a (dyn Fn() -> bool + Sync)>,
}

impl RunOptions<'_> {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`threads`](Self::threads).
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    pub(super) fn warn(&self, warning: String) {
        self.on_warning.inspect(|warn| warn(&warning));
    }
}

/// What to do with a folder's runs of a kind whose [version](crate::Kind::with_version) has changed since.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stale {
    /// Stop, and change nothing.
    Refuse,
    /// Play them again. They stay in the folder.
    Replay,
    /// Use them as they are. Those of a built-in learner's earlier rule are used even once they have been played again.
    Keep,
}

/// Where an experiment's runs came from. It displays as a sentence or two.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many runs the folder had already.
    pub loaded: u64,
    /// How many were played, from their start or from a checkpoint.
    pub played: u64,
    /// How many more the folder keeps, which the experiment does not use.
    pub unused: u64,
    /// How many of those loaded are stale, and how many another release played.
    pub(super) stale: u64,
    pub(super) of_other_releases: u64,
    pub(super) discarded: u64,
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = |count| counted(count, "run");
        write!(formatter, "Loaded {} and played {}.", runs(self.loaded), runs(self.played))?;
        let more = [
            ("Used", self.stale, " from another version of a kind"),
            ("Used", self.of_other_releases, " from another release"),
            ("Discarded", self.discarded, ""),
            ("The folder keeps", self.unused, " that this experiment does not use"),
        ];
        let mut more = more.into_iter().filter(|&(_, count, _)| count > 0);
        more.try_for_each(|(before, count, after)| write!(formatter, " {before} {}{after}.", runs(count)))
    }
}
