//! Why an experiment that had been checked did not finish.

use std::error::Error;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sidelong_algorithms::PlayError;

use crate::{BuildError, ExperimentError, FolderError, GameError};

/// Why an experiment that had been checked did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A constructor failed in a later repeat, having worked in the first, or an option does not fit the experiment.
    #[error(transparent)]
    Experiment(#[from] ExperimentError),
    /// The run folder could not be used.
    #[error(transparent)]
    Folder(#[from] FolderError),
    /// The threads could not be started.
    #[error("could not start the threads: {0}")]
    Threads(String),
    /// A learner or an adversary broke the rules, failed with an error of its own, or panicked.
    #[error(transparent)]
    Failed(Box<FailedRun>),
    /// [`RunOptions::with_cancel`](crate::RunOptions::with_cancel) stopped it.
    #[error("the experiment was cancelled")]
    Cancelled,
}

/// A run that could not be played to its end, and why.
#[derive(Debug)]
pub struct FailedRun {
    pub(super) learner: String,
    pub(super) swept: Vec<(String, String)>,
    pub(super) horizon: u64,
    pub(super) repeat: u64,
    pub(super) cause: BuildError,
}

impl FailedRun {
    /// The learner's label.
    pub fn learner(&self) -> &str {
        &self.learner
    }

    /// Each swept key with its value in this run.
    pub fn swept(&self) -> impl Iterator<Item = (&str, &str)> {
        self.swept.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The horizon.
    pub fn horizon(&self) -> u64 {
        self.horizon
    }

    /// The repeat, from 0.
    pub fn repeat(&self) -> u64 {
        self.repeat
    }

    /// The learner's own error, the [`GameError`] of a broken rule, or the message of a panic. It can be downcast.
    ///
    /// An adversary's methods cannot fail, but one that unwinds with a [`BuildError`] as its payload has that here.
    pub fn fault(&self) -> &(dyn Error + Send + Sync + 'static) {
        match self.cause.downcast_ref() {
            Some(GameError::Play { cause: PlayError::Failed(failure), .. }) => failure.cause(),
            _ => &*self.cause,
        }
    }
}

impl fmt::Display for FailedRun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { learner, swept, horizon, repeat, cause } = self;
        let point = describe(swept).map_or(String::new(), |point| point + ", ");
        write!(formatter, "{point}learner `{learner}`, horizon {horizon}, repeat {repeat}: {cause}")
    }
}

impl Error for FailedRun {}

/// "with key = value, …", for a point of a sweep.
pub(super) fn describe(swept: &[(String, String)]) -> Option<String> {
    let pairs: Vec<String> = swept.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    (!pairs.is_empty()).then(|| format!("with {}", pairs.join(", ")))
}

/// Calls code that may be a user's, and turns a panic into an error. What it was working on must then be dropped.
pub(super) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, BuildError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<BuildError>() {
        Ok(error) => *error,
        Err(payload) => {
            let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            format!("a panic: {}", message.unwrap_or("it has no message")).into()
        }
    })
}
