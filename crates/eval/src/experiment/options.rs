//! How to run an experiment, and how much of it had to be played.

use std::fmt;
use std::time::Duration;

use crate::folder::{Held, Policy};
use crate::number::counted;
use crate::{Shard, Stale};

/// How to run an experiment. None of it changes a result.
pub struct RunOptions {
    pub(super) threads: usize,
    pub(super) policy: Policy,
    pub(super) checkpoint_every: Duration,
    pub(super) never_saved: Vec<String>,
    pub(super) on_warning: Box<dyn Fn(&str) + Send + Sync>,
    pub(super) on_progress: Box<dyn Fn(f64) + Send + Sync>,
    pub(super) is_cancelled: Box<dyn Fn() -> bool + Send + Sync>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            threads: 0,
            policy: Policy::default(),
            checkpoint_every: Duration::from_secs(10),
            never_saved: Vec::new(),
            on_warning: Box::new(|_| {}),
            on_progress: Box::new(|_| {}),
            is_cancelled: Box::new(|| false),
        }
    }
}

impl RunOptions {
    /// Every core, every run, and in a folder a checkpoint every ten seconds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads, up to 4,096; 0 means one for each core. With 1, the calling thread plays every run.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// In a folder, plays only this share of the runs, for [`merge`](crate::merge) to join.
    pub fn with_shard(mut self, shard: Shard) -> Self {
        self.policy.shard = shard;
        self
    }

    /// In a folder, saves an unfinished run this often.
    pub fn with_checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: interval, ..self }
    }

    /// Neither writes nor loads a checkpoint of this kind of learner, so that an unfinished run of it starts again. It is
    /// for a kind whose state can run code as it loads, as a pickle can. Call it for each.
    pub fn without_checkpoints_of(mut self, kind: impl Into<String>) -> Self {
        self.never_saved.push(kind.into());
        self
    }

    /// Discards whatever runs the folder holds, and starts again.
    pub fn with_overwrite(mut self, overwrite: bool) -> Self {
        self.policy.overwrite = overwrite;
        self
    }

    /// Discards the folder's runs of the learner with this label, so that they are played again. Call it for each.
    pub fn with_replay(mut self, label: impl Into<String>) -> Self {
        self.policy.replay.push(label.into());
        self
    }

    /// Discards the folder's runs that the experiment does not ask for, which are otherwise kept.
    pub fn with_discard_unused(mut self, discard: bool) -> Self {
        self.policy.discard_unused = discard;
        self
    }

    /// Says what to do with the folder's runs that another version of a kind played. By default those of a built-in
    /// learner's earlier rule are played again, with a warning, and any others are refused.
    pub fn with_stale(mut self, stale: Stale) -> Self {
        self.policy.stale = Some(stale);
        self
    }

    /// Calls `warn`, before any run is played, with each thing that the user should know about the folder: that it
    /// cannot be locked or flushed, or that a learner's runs are played again under a new rule.
    pub fn with_warnings(self, warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Box::new(warn), ..self }
    }

    /// Calls `report`, from any thread, with the share of the runs that has been played, from 0 to 1.
    pub fn with_progress(self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { on_progress: Box::new(report), ..self }
    }

    /// Asks `is_cancelled`, from any thread, before each run and about every 20 ms within one. Once it says yes, a
    /// folder saves the runs that are under way, and the call ends in [`RunError::Cancelled`](crate::RunError).
    pub fn with_cancel(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_cancelled: Box::new(is_cancelled), ..self }
    }
}

impl fmt::Debug for RunOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RunOptions").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// Where an experiment's runs came from. It displays as a sentence or two.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tally {
    loaded: u64,
    played: u64,
    /// How many of those loaded are stale, and how many another release played.
    stale: u64,
    of_other_releases: u64,
    unused: u64,
    discarded: u64,
}

impl Tally {
    pub(super) fn new(held: &Held, played: usize) -> Self {
        let Held { ref finished, stale, unused, discarded } = *held;
        let releases = finished.values().map(|record| &record.origin.build.release);
        let of_other_releases = releases.filter(|&release| release != env!("CARGO_PKG_VERSION")).count() as u64;
        let (loaded, played) = (finished.len() as u64, played as u64);
        Self { loaded, played, stale, of_other_releases, unused, discarded }
    }

    /// How many runs the folder had already.
    pub fn loaded(&self) -> u64 {
        self.loaded
    }

    /// How many were played, from their start or from a checkpoint.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// How many more the folder keeps, which the experiment does not use.
    pub fn unused(&self) -> u64 {
        self.unused
    }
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
