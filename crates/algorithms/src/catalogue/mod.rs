//! Every built-in learner, by the name of its kind.
//!
//! A kind is declared once, in [`visit`]. [`AnyLearner`] and the registry of experiment files are both built on that.

mod any;
mod built_in;
mod keyed;
mod kind;
mod options;
mod support;

use std::fmt::Debug;

pub(crate) use any::rules_out;
pub use any::{AnyLearner, kinds};
pub use built_in::visit;
pub use keyed::{Keyed, unknown, whole};
pub use kind::Kind;
pub use options::{Options, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Learner, LearnerError, Setting};

/// Builds a learner of one kind.
pub type Constructor<L> = fn(&Options, &Setting) -> Result<L, LearnerError>;

/// What every built-in learner is: plain data that can be copied, shared and saved.
pub trait Plain: Learner + Clone + Debug + Sync + Serialize + DeserializeOwned + 'static {}

impl<L: Learner + Clone + Debug + Sync + Serialize + DeserializeOwned + 'static> Plain for L {}

/// Is shown each kind with its own type, so that a game loop can be compiled for each.
pub trait Visitor {
    /// Takes one kind. The learner's [name](Learner::name) is the kind's.
    fn kind<L: Plain>(&mut self, kind: Kind, build: Constructor<L>);
}
