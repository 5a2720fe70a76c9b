//! A learner that is written in Python, behind the one `Learner` trait.

use numpy::PyArray1;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use sidelong_algorithms::{self as algorithms, ActionSpace, Failure, Feature, Learner, LearnerError, Random, Watch};

use crate::errors::{keep, or_unwind, refused};
use crate::names::{whole, wrong_type};
use crate::setting::{Setting, actions};

const WATCHES: [(&str, Watch); 4] =
    [("shown", Watch::Shown), ("own", Watch::Own), ("nothing", Watch::Nothing), ("star", Watch::Star)];

/// A move of your own `Learner`: an action, or in the semi-bandit game a list of them, held for some rounds.
///
/// `watch` says whose losses `learn` gets: all that are "shown", the action's "own", a hub's "star", or "nothing".
/// Rounds that watch nothing cost no time, and the horizon cuts a stretch short.
#[pyclass(frozen, module = "sidelong")]
#[derive(Clone)]
pub(crate) struct Stretch {
    played: Played,
    rounds: u64,
    watch: Watch,
}

#[derive(Clone)]
enum Played {
    Action(usize),
    Decision(Vec<usize>),
}

impl Played {
    #[inline]
    fn of(given: &Bound<'_, PyAny>) -> PyResult<Self> {
        let position = |action: &Bound<'_, PyAny>| Ok(whole(action, "an action")? as usize);
        if given.is_instance_of::<PyInt>() {
            return position(given).map(Self::Action);
        }
        if let Ok(action) = given.extract() {
            return Ok(Self::Action(action));
        }
        if given.hasattr("__index__")? && given.len().is_err() {
            return position(given).map(Self::Action);
        }
        let wanted = "a learner plays an action's position, a list of them in the semi-bandit game, or a Stretch";
        let listed = given.try_iter().map_err(|_| wrong_type(wanted, given))?;
        let mut decision = listed.map(|action| position(&action?)).collect::<PyResult<Vec<_>>>()?;
        decision.sort_unstable();
        Ok(Self::Decision(decision))
    }
}

#[pymethods]
impl Stretch {
    #[new]
    #[pyo3(signature = (action, rounds, watch = "shown"))]
    fn new(action: &Bound<'_, PyAny>, rounds: &Bound<'_, PyAny>, watch: &str) -> PyResult<Self> {
        let unknown = || refused(format!("unknown watch `{watch}`; the valid ones are shown, own, star, nothing"));
        let &(_, watch) = WATCHES.iter().find(|known| known.0 == watch).ok_or_else(unknown)?;
        Ok(Self { played: Played::of(action)?, rounds: whole(rounds, "`rounds`")?, watch })
    }
}

/// What a watched stretch showed your own `Learner`.
#[pyclass(frozen, get_all, module = "sidelong")]
pub(crate) struct Feedback {
    /// The action that was played, or the first of the decision.
    action: usize,
    /// The stretch's length.
    rounds: u64,
    /// The player's own total loss over the stretch, without the switching cost.
    own_loss: f64,
    /// How many of the rounds showed the others' losses. Against an oblivious adversary they all do.
    settled: u64,
    /// How much of one of the learner's own rounds this is. It is 1, except in a batch where graphs change.
    share: f64,
    /// The actions that were watched, as an array.
    watched: Py<PyArray1<isize>>,
    /// Each watched action's total loss over the settled rounds, as an array.
    losses: Py<PyArray1<f64>>,
}

/// An instance of a subclass of `sidelong.Learner`.
pub(crate) struct OwnLearner {
    pub(crate) object: Py<PyAny>,
    setting: Py<Setting>,
    /// A constructor is not told its run's seed. Until the first move, which is lent the run's generator, `object` is
    /// therefore a stand-in, and this builds the real one from a setting and a seed.
    pending: Option<Py<PyAny>>,
    decision: Vec<usize>,
}

impl OwnLearner {
    /// A learner that takes its seed at its first move.
    pub(crate) fn new(make: &Bound<'_, PyAny>, setting: &algorithms::Setting) -> PyResult<Self> {
        Ok(Self { pending: Some(make.clone().unbind()), ..Self::seeded(make, setting, 0)? })
    }

    pub(crate) fn seeded(make: &Bound<'_, PyAny>, setting: &algorithms::Setting, seed: u64) -> PyResult<Self> {
        let told = Setting::new(setting.horizon().ok(), setting.switching_cost(), setting.memory());
        told.set_space(setting.space());
        let setting = Py::new(make.py(), told)?;
        Ok(Self { object: make.call1((&setting, seed))?.unbind(), setting, pending: None, decision: Vec::new() })
    }

    #[inline]
    fn play(&mut self, py: Python<'_>, space: &ActionSpace, random: &mut Random) -> PyResult<algorithms::Stretch> {
        self.setting.get().follow(space);
        if let Some(make) = self.pending.take() {
            self.object = make.call1(py, (&self.setting, random.bits()))?;
        }
        let answer = self.object.bind(py).call_method0(intern!(py, "act"))?;
        let Stretch { played, rounds, watch } = match answer.cast_exact::<Stretch>() {
            Ok(stretch) => stretch.get().clone(),
            Err(_) => Stretch { played: Played::of(&answer)?, rounds: 1, watch: Watch::Shown },
        };
        Ok(match played {
            Played::Action(action) => algorithms::Stretch::new(action, rounds, watch),
            Played::Decision(decision) => {
                self.decision = decision;
                algorithms::Stretch::of_decision(rounds, if watch == Watch::Shown { Watch::Own } else { watch })
            }
        })
    }

    #[inline]
    fn teach(&self, py: Python<'_>, feedback: &algorithms::Feedback<'_>, space: &ActionSpace) -> PyResult<()> {
        self.setting.get().follow(space);
        let feedback = Feedback {
            action: feedback.action(),
            rounds: feedback.rounds(),
            own_loss: feedback.own_loss(),
            settled: feedback.settled(),
            share: feedback.share(),
            watched: actions(py, feedback.watched()).unbind(),
            losses: PyArray1::from_slice(py, feedback.losses()).unbind(),
        };
        self.object.bind(py).call_method1(intern!(py, "learn"), (feedback,)).map(drop)
    }

    /// The answer of a method that a learner need not have.
    fn ask<T>(&self, question: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> T {
        or_unwind(Python::attach(|py| question(self.object.bind(py))))
    }
}

impl Learner for OwnLearner {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> algorithms::Stretch {
        or_unwind(Python::attach(|py| self.play(py, space, random)))
    }

    fn learn(&mut self, feedback: &algorithms::Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        or_unwind(Python::attach(|py| self.teach(py, feedback, space)));
    }

    fn try_act(&mut self, space: &ActionSpace, random: &mut Random) -> Result<algorithms::Stretch, Failure> {
        Ok(Python::attach(|py| self.play(py, space, random)).map_err(keep)?)
    }

    fn try_learn(
        &mut self,
        seen: &algorithms::Feedback<'_>,
        space: &ActionSpace,
        _: &mut Random,
    ) -> Result<(), Failure> {
        Ok(Python::attach(|py| self.teach(py, seen, space)).map_err(keep)?)
    }

    fn supports(&self, feature: Feature) -> bool {
        let name = match feature {
            Feature::UninformedGraphs | Feature::InformedGraphs => "changing-graphs",
            Feature::BlindActions => "blind",
            Feature::Availability => "availability",
            Feature::Contexts => "contexts",
            _ => return false,
        };
        self.ask(|object| object.getattr("supports")?.contains(name))
    }

    fn looks_ahead(&self) -> bool {
        self.ask(|object| object.getattr(intern!(object.py(), "looks_ahead"))?.is_truthy())
    }

    fn decision(&self) -> &[usize] {
        &self.decision
    }

    fn name(&self) -> String {
        self.ask(|object| Ok(object.get_type().name()?.to_string()))
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        self.setting.get().set_space(space);
        Ok(())
    }

    fn weights(&self, _: &ActionSpace) -> Option<Vec<f64>> {
        self.ask(|object| object.call_method0("weights")?.extract())
    }

    fn probability(&self, _: &ActionSpace, action: usize, _: u64) -> Option<f64> {
        self.ask(|object| object.call_method1(intern!(object.py(), "probability"), (action,))?.extract())
    }
}

/// A learner is saved as a pickle, by the two functions of this module.
const PICKLING: &str = "sidelong._pickling";

impl Serialize for OwnLearner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let state = (&self.object, &self.setting, &self.pending, &self.decision);
        let pickled = Python::attach(|py| py.import(PICKLING)?.call_method1("dumps", (state,))?.extract::<Vec<u8>>());
        pickled.map_err(|error| ser::Error::custom(keep(error)))?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for OwnLearner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = Vec::<u8>::deserialize(deserializer)?;
        let state =
            Python::attach(|py| py.import(PICKLING)?.call_method1("loads", (PyBytes::new(py, &bytes),))?.extract());
        let (object, setting, pending, decision) = state.map_err(|error| de::Error::custom(keep(error)))?;
        Ok(Self { object, setting, pending, decision })
    }
}
