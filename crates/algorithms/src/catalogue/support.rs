//! Which kinds play a game that has a [`Feature`], and the refusal of a learner that cannot.

use std::sync::Arc;

use sidelong_graphs::generate;

use super::{AnyLearner, Kind, Options, kinds};
use crate::decisions::TopM;
use crate::learners::batched::PREFIX;
use crate::{ActionSpace, Feature, Learner, LearnerError, Setting};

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
                Self::Contexts => Ok(ActionSpace::from(&graph)),
                _ => ActionSpace::from(&graph).with_changing_graphs(self == Self::InformedGraphs),
            };
            Setting::new(space.ok()?).with_horizon(100).ok()
        };
        let Some(setting) = smallest_game() else { return Vec::new() };
        let plays = |kind: &&str| AnyLearner::new(kind, &Options::new(), &setting).is_ok_and(|it| it.supports(self));
        kinds().map(Kind::name).filter(plays).collect()
    }
}

impl ActionSpace {
    /// Refuses a learner that does not [support](Learner::supports) all this game's features, and names those that do.
    pub fn require_support(&self, learner: &dyn Learner) -> Result<(), LearnerError> {
        let Some(feature) = self.features().find(|&feature| !learner.supports(feature)) else { return Ok(()) };
        let (learner, kinds) = (learner.name(), feature.kinds());
        let advice = match learner.strip_prefix(PREFIX).filter(|base| kinds.contains(base)) {
            Some(base) => format!("a batch cannot be held across such rounds, so use `{base}` without one"),
            None => format!("these can: {}", kinds.join(", ")),
        };
        Err(LearnerError::Unsupported { learner, feature, advice })
    }
}
