//! What people do by hand: a trial, and then a decision that stands.

use serde::{Deserialize, Serialize};

use crate::error::{ensure, within};
use crate::{ActionSpace, Feature, Feedback, Learner, LearnerError, MAX_HORIZON, Random, Setting, Stretch, Watch};

/// `try-then-hold`: tries each action for a while, and then holds the one whose mean loss was least. It is also known
/// as explore-then-commit.
///
/// With a graph it plays only the hubs, which between them show every action. They take their turns from a random one,
/// and a tie is broken at random.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TryThenHold {
    /// The length of each hub's turn.
    rounds: u64,
    /// The hub that went first, and how many have had their turn.
    first: usize,
    tried: usize,
    /// For each action, the total loss that was seen, and over how many rounds.
    seen: Vec<(f64, u64)>,
    held: Option<usize>,
}

impl TryThenHold {
    /// Gives each of the |R| hubs (T/|R|)^(2/3) rounds, the order at which the trial and a wrong choice cost alike.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let share = setting.horizon()? as f64 / setting.space().cover().hubs().len() as f64;
        Self::with_rounds(setting, libm::cbrt(share * share).ceil() as u64)
    }

    /// Gives each hub this many settled rounds. It then needs no horizon.
    pub fn with_rounds(setting: &Setting, rounds: u64) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        within("the rounds of a trial", rounds as f64, 1.0..=MAX_HORIZON as f64)?;
        let seen = vec![(0.0, 0); setting.space().action_count()];
        Ok(Self { rounds: rounds + setting.warm_up(), first: 0, tried: 0, seen, held: None })
    }

    /// The actions of least mean loss so far, which are all of them before any is seen.
    fn best(&self) -> Vec<usize> {
        let mean = |&(total, rounds): &(f64, u64)| if rounds == 0 { f64::INFINITY } else { total / rounds as f64 };
        let least = self.seen.iter().map(mean).fold(f64::INFINITY, f64::min);
        (0..self.seen.len()).filter(|&action| mean(&self.seen[action]) == least).collect()
    }
}

impl Learner for TryThenHold {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let hubs = space.cover().hubs();
        if self.tried == 0 {
            self.first = random.below(hubs.len());
        }
        match self.held {
            Some(held) => Stretch::new(held, u64::MAX, Watch::Nothing),
            None => Stretch::new(hubs[(self.first + self.tried) % hubs.len()], self.rounds, Watch::Shown),
        }
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        for (&action, loss) in feedback.watched().iter().zip(feedback.losses()) {
            let (total, rounds) = &mut self.seen[action];
            (*total, *rounds) = (*total + loss, rounds.saturating_add(feedback.settled()));
        }
        self.tried += 1;
        if self.tried >= space.cover().hubs().len() {
            let best = self.best();
            self.held = Some(best[random.below(best.len())]);
        }
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::BlindActions
    }

    fn name(&self) -> String {
        "try-then-hold".into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let (actions, hubs) = (space.action_count(), space.cover().hubs().len());
        ensure(self.seen.len() == actions && self.seen.iter().all(|seen| seen.0.is_finite()), "the losses seen")?;
        ensure(self.first < hubs && self.tried <= hubs && self.held.is_none_or(|held| held < actions), "the trial")
    }

    fn leader(&self, _: &ActionSpace) -> Option<Vec<usize>> {
        Some(vec![self.held.unwrap_or_else(|| self.best()[0])])
    }
}
