//! Errors, sorted by exit status.

use std::fmt::Display;
use std::process::ExitCode;

use sidelong_eval::{ExperimentError, FolderError, RunError};

pub(crate) struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    /// Bad usage or input.
    pub(crate) fn input(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }

    /// Anything else, such as a full disk.
    pub(crate) fn other(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    pub(crate) fn followed_by(self, advice: &str) -> Self {
        Self { message: self.message + advice, ..self }
    }

    pub(crate) fn report(self) -> ExitCode {
        crate::tell(&format!("error: {}", self.message));
        ExitCode::from(self.status)
    }
}

impl From<ExperimentError> for Failure {
    fn from(error: ExperimentError) -> Self {
        Self::input(error)
    }
}

impl From<FolderError> for Failure {
    fn from(error: FolderError) -> Self {
        match error {
            FolderError::Io(..) | FolderError::InUse(_) => Self::other(error),
            _ => Self::input(error),
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Experiment(error) => error.into(),
            RunError::Folder(error @ FolderError::OtherExperiment(..)) => {
                Self::input(format!("{error}. Choose another --out, or discard them with --overwrite"))
            }
            RunError::Folder(error @ FolderError::Stale(..)) => {
                Self::input(format!("{error}. Play them again with --stale replay, or use them with --stale keep"))
            }
            RunError::Folder(error) => error.into(),
            _ => Self::other(error),
        }
    }
}
