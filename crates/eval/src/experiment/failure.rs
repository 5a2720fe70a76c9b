//! Why an experiment that had been checked did not finish.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{BuildError, ExperimentError, FolderError};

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
    /// A learner or an adversary broke the rules, failed with an error of its own, or panicked. It names the run.
    #[error(transparent)]
    Failed(ExperimentError),
    /// [`RunOptions::is_cancelled`](crate::RunOptions::is_cancelled) stopped it.
    #[error("the experiment was cancelled")]
    Cancelled,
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
