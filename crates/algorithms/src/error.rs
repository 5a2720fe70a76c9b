//! Why a learner could not be built, or a move was refused.

use std::error::Error;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use sidelong_graphs::GraphError;

use crate::Feature;

// What errors call the numbers that a kind's keys set. The catalogue leads each back to its key.
pub(crate) const LEARNING_RATE: &str = "the learning rate";
pub(crate) const BATCH_SCALE: &str = "the batch scale tau";
pub(crate) const IMPLICIT_EXPLORATION: &str = "the implicit exploration";
pub(crate) const CAP: &str = "the cap on redraws";
pub(crate) const BEST_LOSS: &str = "the best loss";

/// Why a learner or its setting could not be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnerError {
    /// A number is out of range, or is not a number.
    #[error("{name} is {}, but must be from {} to {}", plain(value), plain(least), plain(most))]
    Parameter {
        /// What the number is.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The least value allowed.
        least: f64,
        /// The greatest value allowed.
        most: f64,
    },
    /// The tuning depends on the number of rounds, and the setting has none.
    #[error("a horizon is needed, and the setting has none")]
    NeedsHorizon,
    /// The learner cannot play on these actions, for this reason.
    #[error("{0}")]
    Unfit(String),
    /// The learner does not [support](crate::Learner::supports) something that the game has.
    #[error("`{learner}` cannot play a game in which {feature}; {advice}")]
    #[non_exhaustive]
    Unsupported {
        /// Its [name](crate::Learner::name).
        learner: String,
        /// What the game has.
        feature: Feature,
        /// What to use in its place.
        advice: String,
    },
    /// A [`Cost`](crate::Cost) has a number that no move can cost, or does not fit the actions.
    #[error("{reason}")]
    #[non_exhaustive]
    Cost {
        /// The row of the matrix, or the position, that is at fault: its place as it was given, from 0.
        row: Option<usize>,
        /// What is wrong, and where.
        reason: String,
    },
    /// This action is blind, and no other shows it.
    #[error(
        "no action shows the loss of `{0}`, not even itself, so any learner's regret can be a quarter of the horizon"
    )]
    Unobservable(String),
    /// The learner holds something that its constructor and its play could not have produced.
    #[error("the learner's state is not valid for this setting: {0}")]
    State(&'static str),
    /// The actions or their hubs are not valid.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The [catalogue](crate::catalogue) has no kind of this name.
    #[error("unknown learner `{kind}`; the valid ones are {valid}")]
    #[non_exhaustive]
    UnknownKind {
        /// The name given.
        kind: String,
        /// The names that it has, with commas between them.
        valid: String,
    },
    /// One of a kind's [options](crate::catalogue::Options) is unknown, or has a value that does not fit.
    #[error("{reason}")]
    #[non_exhaustive]
    Key {
        /// The option's key.
        key: String,
        /// What is wrong, in words that name the key.
        reason: String,
    },
}

/// Why a move was refused. The refusal changes nothing, unless the fault is the learner's own:
/// [`InvalidStretch`](Self::InvalidStretch) or [`Failed`](Self::Failed).
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// `act` was called again before the losses were reported.
    #[error("the last action's losses have not been reported yet")]
    ReportDue,
    /// Losses were reported twice, or before any action.
    #[error("no losses are due: act first")]
    NothingDue,
    /// Every round of the horizon has been played.
    #[error("all {0} rounds of the horizon have been played")]
    HorizonReached(u64),
    /// The losses do not pair off with the actions that were asked for.
    #[error("{given} losses were reported, but {needed} are needed")]
    LossCount {
        /// How many were reported.
        given: usize,
        /// How many were asked for.
        needed: usize,
    },
    /// A loss, or a total of losses, is out of range or is not a number.
    #[error("action {action} lost {loss} in {rounds} round(s), but each loss must be in [0, 1]")]
    Loss {
        /// The action, from 0.
        action: usize,
        /// The value given.
        loss: f64,
        /// How many rounds it is a total over.
        rounds: u64,
    },
    /// More rounds were called settled than were played.
    #[error("{settled} rounds were reported as settled, in a stretch of {rounds}")]
    SettledCount {
        /// The number given.
        settled: u64,
        /// The stretch's length.
        rounds: u64,
    },
    /// Graphs change, and this round's is needed now.
    #[error("this round's graph has not been shown yet")]
    GraphDue,
    /// The available actions change, and this round's are needed now.
    #[error("this round's available actions have not been offered yet")]
    OfferDue,
    /// A round's graph or an offer has an action that the game lacks, or the graph lacks one that the game has.
    #[error("{0}")]
    OtherActions(String),
    /// A new context came when there were already [`MAX_CONTEXTS`](crate::MAX_CONTEXTS).
    #[error(
        "there are more distinct contexts than the limit of {limit}: a context should recur, as an hour or a region does"
    )]
    TooManyContexts {
        /// The most that there may be.
        limit: usize,
    },
    /// A round's graph or available actions cannot be taken, for this reason.
    #[error("{0}")]
    Unwanted(&'static str),
    /// The learner asked for something that the game does not allow. This is a fault in the learner.
    #[error("the learner {0}")]
    InvalidStretch(&'static str),
    /// The learner's [`try_act`](crate::Learner::try_act) or [`try_learn`](crate::Learner::try_learn) failed.
    #[error("the learner failed: {0}")]
    Failed(Failure),
}

/// A learner's own error. `?` turns any error or text into it. Two are equal if they read the same.
#[derive(Debug, Clone)]
pub struct Failure(Arc<Box<dyn Error + Send + Sync>>);

impl Failure {
    /// The error that the learner gave, which can be downcast.
    pub fn cause(&self) -> &(dyn Error + Send + Sync + 'static) {
        &**self.0
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(Arc::new(error.into()))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl PartialEq for Failure {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

/// A whole number without a decimal point, and a very large or small one with an exponent.
fn plain(number: &f64) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}

/// Returns `value` if it is in range.
pub(crate) fn within(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<f64, LearnerError> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(LearnerError::Parameter { name, value, least: *range.start(), most: *range.end() })
    }
}

/// One condition of [`Learner::validate`](crate::Learner::validate); `what` names the part that it is about.
pub(crate) fn ensure(holds: bool, what: &'static str) -> Result<(), LearnerError> {
    if holds { Ok(()) } else { Err(LearnerError::State(what)) }
}
