//! Two players that do not learn. Both play every game.

use serde::{Deserialize, Serialize};

use crate::decisions::{self, Scratch};
use crate::error::ensure;
use crate::saved::{SavedError, SavedState};
use crate::{ActionSpace, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// `uniform`: draws a uniform action in every round.
///
/// In the semi-bandit game it draws a decision with [`DecisionSet::draw`](decisions::DecisionSet::draw), and each set
/// says whether that is uniform. Its weights are then estimated from 1,024 side draws.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Uniform {
    /// The last decision drawn, which no later round depends on.
    #[serde(skip)]
    decision: Vec<usize>,
    #[serde(skip)]
    scratch: Scratch,
}

impl Uniform {
    /// The control for this setting.
    pub fn new(_: &Setting) -> Result<Self, LearnerError> {
        Ok(Self { decision: Vec::new(), scratch: Scratch::default() })
    }
}

impl Learner for Uniform {
    #[inline]
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let Some(set) = space.round().decisions() else {
            return Stretch::new(random.below(space.action_count()), 1, Watch::Nothing);
        };
        set.draw(random, &mut self.decision, &mut self.scratch);
        Stretch::of_decision(1, Watch::Nothing)
    }

    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}

    fn supports(&self, feature: Feature) -> bool {
        feature != Feature::Contexts
    }

    fn decision(&self) -> &[usize] {
        &self.decision
    }

    fn name(&self) -> String {
        "uniform".into()
    }

    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        Some(weights_of_a_draw(space))
    }

    fn leader(&self, space: &ActionSpace) -> Option<Vec<usize>> {
        Some(any_choice(space))
    }

    fn probability(&self, space: &ActionSpace, _: usize, _: u64) -> Option<f64> {
        probability_of_a_draw(space)
    }
}

/// `stay`: draws once, as [`Uniform`] does, and never moves. A learner that does not beat it has shown nothing.
///
/// Where the available actions change, it draws again only when its decision cannot be played.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stay {
    /// The action or the decision, and nothing before the first round.
    held: Vec<usize>,
    /// Whether it was told what to hold.
    is_given: bool,
}

impl Stay {
    /// The control for this setting.
    pub fn new(_: &Setting) -> Result<Self, LearnerError> {
        Ok(Self { held: Vec::new(), is_given: false })
    }

    /// Holds the action of this name, in the graph game, and draws nothing.
    pub fn at(setting: &Setting, action: &str) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let graph = setting.space().graph();
        let unknown =
            || LearnerError::Unfit(format!("no action is called `{action}`; the first is `{}`", graph.name(0)));
        Ok(Self { held: vec![graph.find(action).ok_or_else(unknown)?], is_given: true })
    }
}

impl Learner for Stay {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        match space.round().decisions() {
            _ if !self.held.is_empty() && self.held.iter().all(|&action| space.round().is_available(action)) => {}
            Some(set) => set.draw(random, &mut self.held, &mut Scratch::default()),
            None => self.held.push(random.below(space.action_count())),
        }
        match space.decisions() {
            Some(_) if space.availability_changes() => Stretch::of_decision(1, Watch::Nothing),
            Some(_) => Stretch::of_decision(u64::MAX, Watch::Nothing),
            None => Stretch::new(self.held[0], u64::MAX, Watch::Nothing),
        }
    }

    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}

    fn supports(&self, feature: Feature) -> bool {
        feature != Feature::Contexts
    }

    fn decision(&self) -> &[usize] {
        &self.held
    }

    fn name(&self) -> String {
        "stay".into()
    }

    fn state_version(&self) -> u32 {
        2
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.upgrade(1, |held| Self { held, is_given: false })
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        match (space.decisions(), self.held.as_slice()) {
            (_, []) => Ok(()),
            (Some(set), held) => ensure(decisions::contains(set, held), "the decision"),
            (None, held) => ensure(held.len() == 1 && held[0] < space.action_count(), "the action"),
        }
    }

    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        let is_held = |action| f64::from(self.held.binary_search(&action).is_ok());
        Some(if self.held.is_empty() {
            weights_of_a_draw(space)
        } else {
            (0..space.action_count()).map(is_held).collect()
        })
    }

    fn leader(&self, space: &ActionSpace) -> Option<Vec<usize>> {
        Some(if self.held.is_empty() { any_choice(space) } else { self.held.clone() })
    }

    fn probability(&self, space: &ActionSpace, _: usize, _: u64) -> Option<f64> {
        if self.is_given { Some(1.0) } else { probability_of_a_draw(space) }
    }
}

fn weights_of_a_draw(space: &ActionSpace) -> Vec<f64> {
    let (count, mut scratch) = (space.action_count(), Scratch::default());
    match space.decisions() {
        Some(set) => decisions::estimate_marginals(count, |random, decision| set.draw(random, decision, &mut scratch)),
        None => vec![1.0 / count as f64; count],
    }
}

fn probability_of_a_draw(space: &ActionSpace) -> Option<f64> {
    space.decisions().is_none().then(|| 1.0 / space.action_count() as f64)
}

/// The leader of a player with no preference: the first action, or the oracle's answer to equal costs.
fn any_choice(space: &ActionSpace) -> Vec<usize> {
    decisions::cheapest(space.decisions(), &vec![0.0; space.action_count()])
}
