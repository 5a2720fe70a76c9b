//! What a game may have beyond a fixed graph or decision set, and the refusal of a learner that cannot play it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidelong_graphs::{Observability, generate};

use crate::batched::PREFIX;
use crate::catalogue::{self, Options};
use crate::decisions::TopM;
use crate::{ActionSpace, AnyLearner, Learner, LearnerError, Setting};

/// Something that a game may have beyond a fixed graph or decision set. See [`Learner::supports`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Feature {
    /// Each round has its own graph, which the learner sees after it plays. It learns after every round of a watched
    /// stretch, from [`ActionSpace::round_graph`]: see [`Feedback::share`](crate::Feedback::share).
    UninformedGraphs,
    /// The same, but a learner that [looks ahead](Learner::looks_ahead) sees the graph of a stretch's first round
    /// before it plays.
    InformedGraphs,
    /// Some actions do not show their own loss. From those, a learner watches what is [shown](crate::Watch::Shown), or
    /// nothing.
    BlindActions,
    /// Only some actions can be played in each round: those of [`ActionSpace::round_decisions`]. Every stretch is one
    /// round.
    Availability,
}

/// A clause, as in "some actions do not show their own loss".
impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::UninformedGraphs => "each round has its own graph, which is seen only after the play",
            Self::InformedGraphs => "each round has its own graph, which is seen before the play",
            Self::BlindActions => "some actions do not show their own loss",
            Self::Availability => "the available actions change from round to round",
        })
    }
}

impl Feature {
    /// The built-in kinds of learner that play a game with this feature.
    pub fn kinds(self) -> Vec<&'static str> {
        let smallest_game = || {
            let graph = generate::complete(2).ok()?;
            let space = match self {
                Self::BlindActions => Ok(ActionSpace::from(&graph.with_blind([1]).ok()?)),
                Self::Availability => {
                    ActionSpace::semi_bandit(Arc::new(TopM::new(2, 1).ok()?)).ok()?.with_availability(true)
                }
                _ => ActionSpace::from(&graph).with_changing_graphs(self == Self::InformedGraphs),
            };
            Setting::new(space.ok()?).with_horizon(100).ok()
        };
        let Some(setting) = smallest_game() else { return Vec::new() };
        let plays = |kind: &&str| AnyLearner::new(kind, &Options::new(), &setting).is_ok_and(|it| it.supports(self));
        catalogue::kinds().map(catalogue::Kind::name).filter(plays).collect()
    }
}

impl ActionSpace {
    /// Refuses a graph in which nothing shows some action, and names the action.
    pub fn require_observable(&self) -> Result<(), LearnerError> {
        let graph = self.graph();
        match graph.blind().find(|&action| graph.observability_of(action) == Observability::Unobservable) {
            Some(action) => Err(LearnerError::Unobservable(graph.name(action).into())),
            None => Ok(()),
        }
    }

    /// Refuses a learner that does not [support](Learner::supports) this game's feature, and names those that do.
    pub fn require_support(&self, learner: &dyn Learner) -> Result<(), LearnerError> {
        let Some(feature) = self.feature().filter(|&feature| !learner.supports(feature)) else { return Ok(()) };
        let (learner, kinds) = (learner.name(), feature.kinds());
        let advice = match learner.strip_prefix(PREFIX).filter(|base| kinds.contains(base)) {
            Some(base) => format!("a batch cannot be held across such rounds, so use `{base}` without one"),
            None => format!("these can: {}", kinds.join(", ")),
        };
        Err(LearnerError::Unsupported { learner, feature, advice })
    }
}
