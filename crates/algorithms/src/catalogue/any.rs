//! A built-in learner whose type is chosen at run time.

use std::any::{Any, type_name};
use std::fmt::Debug;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Constructor, Keyed, Kind, Options, Plain, Visitor, visit};
use crate::game::passed_on;
use crate::learners::batched::PREFIX;
use crate::saved::{SavedError, SavedState};
use crate::{ActionSpace, Batched, Bound, Failure, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch};

/// Any built-in learner, built from the name of its kind, and saved and loaded without knowing it.
///
/// Its files are those of the type that it holds, so either loads the other's. Each call costs an indirect jump.
///
/// ```
/// use sidelong_algorithms::catalogue::Options;
/// use sidelong_algorithms::{AnyLearner, Learner, Live, Setting};
///
/// let setting = Setting::new(&sidelong_graphs::generate::stars(2, 3)?);
/// let options = Options::new().with("eta", 0.01).with("batch", 20);
/// let live = Live::new(setting, 7, |setting| AnyLearner::new("exp3-set", &options, setting))?;
/// let loaded = Live::<AnyLearner>::from_bytes(&live.to_bytes()?, None)?;
/// assert_eq!(loaded.learner().name(), "batched exp3-set");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct AnyLearner(Box<dyn Erased>);

impl AnyLearner {
    /// The learner of this [kind](kinds).
    pub fn new(kind: &str, options: &Options, setting: &Setting) -> Result<Self, LearnerError> {
        let valid = || Vec::from_iter(kinds().map(Kind::name)).join(", ");
        let entry = find(kind).ok_or_else(|| LearnerError::UnknownKind { kind: kind.into(), valid: valid() })?;
        options.allow(entry.kind.parameters().map(|(key, _)| key).chain(["batch"]))?;
        (entry.build)(options, setting)
    }

    /// The learner as its own type, if that is `L`.
    pub fn downcast_ref<L: Plain>(&self) -> Option<&L> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl Learner for AnyLearner {
    passed_on!(self => self.0);

    fn state_version(&self) -> u32 {
        SavedState::ENVELOPE
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        if state.version() == SavedState::ENVELOPE { Ok(()) } else { (saved_type(state.kind())?.enclose)(state) }
    }
}

impl Clone for AnyLearner {
    fn clone(&self) -> Self {
        self.0.cloned()
    }
}

impl Serialize for AnyLearner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.state().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AnyLearner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = SavedState::deserialize(deserializer)?;
        saved_type(state.kind()).and_then(|held| (held.load)(state)).map_err(de::Error::custom)
    }
}

/// What [`Plain`] gives, in a form that can be called without the type.
trait Erased: Learner + Debug + Sync + Any {
    fn cloned(&self) -> AnyLearner;
    fn state(&self) -> Result<SavedState, SavedError>;
}

impl<L: Plain> Erased for L {
    fn cloned(&self) -> AnyLearner {
        erase(self.clone())
    }

    fn state(&self) -> Result<SavedState, SavedError> {
        SavedState::of(self)
    }
}

fn erase(learner: impl Plain) -> AnyLearner {
    AnyLearner(Box::new(learner))
}

type Build = dyn Fn(&Options, &Setting) -> Result<AnyLearner, LearnerError> + Send + Sync;

struct Entry {
    kind: Kind,
    build: Box<Build>,
    alone: SavedType,
    batched: SavedType,
}

/// How to read the state of one type.
struct SavedType {
    name: &'static str,
    load: fn(SavedState) -> Result<AnyLearner, SavedError>,
    /// Rewrites the state as that of an [`AnyLearner`].
    enclose: fn(&mut SavedState) -> Result<(), SavedError>,
}

impl SavedType {
    fn of<L: Plain>() -> Self {
        Self {
            name: type_name::<L>(),
            load: |state| state.into_learner::<L>().map(erase),
            enclose: |state| {
                L::migrate(state)?;
                state.check_version(&state.start::<L>()?.0)?;
                state.rewrite(SavedState::ENVELOPE, |learner: L| erase(learner))
            },
        }
    }
}

impl Visitor for Vec<Entry> {
    fn kind<L: Plain>(&mut self, kind: Kind, build: Constructor<L>) {
        let build = Box::new(move |options: &Options, setting: &Setting| match options.batch()? {
            Some(batch) => Batched::new(setting, batch, |setting| build(options, setting)).map(erase),
            None => build(options, setting).map(erase),
        });
        self.push(Entry { kind, build, alone: SavedType::of::<L>(), batched: SavedType::of::<Batched<L>>() });
    }
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut entries = Vec::new();
    visit(&mut entries);
    entries
});

/// Every built-in kind of learner.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    ENTRIES.iter().map(|entry| &entry.kind)
}

fn find(kind: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.kind.name() == kind)
}

/// The type of the built-in learner with this name.
fn saved_type(name: &str) -> Result<&'static SavedType, SavedError> {
    let batched = name.strip_prefix(PREFIX).and_then(find).map(|entry| &entry.batched);
    batched.or(find(name).map(|entry| &entry.alone)).ok_or_else(|| SavedError::OtherLearner(name.into()))
}

/// Whether a learner of this name is known not to be an `L`. Nothing is known where both are from other crates.
pub(crate) fn rules_out<L>(name: &str) -> bool {
    let asked = type_name::<L>();
    match saved_type(name) {
        Ok(held) => held.name != asked && asked != type_name::<AnyLearner>(),
        Err(_) => ENTRIES.iter().any(|entry| [entry.alone.name, entry.batched.name].contains(&asked)),
    }
}
