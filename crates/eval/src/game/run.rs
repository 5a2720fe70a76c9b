//! The outcome of one game.

use serde::{Deserialize, Serialize};
use sidelong_algorithms::{ActionSpace, Bound, Watch};

use super::marks::{Spacing, timeline_rounds};

/// One game's account, on the adversary's mean losses. Against memory, regret is policy regret.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub(crate) horizon: u64,
    pub(crate) loss_regret: f64,
    pub(crate) switches: u64,
    pub(crate) best_loss: f64,
    pub(crate) best: Choice,
    /// The value, and whether it covers switching costs.
    pub(crate) bound: Option<(f64, bool)>,
    pub(crate) curve: Vec<f64>,
    /// Indices into `choices`.
    pub(crate) timeline: Vec<u8>,
    pub(crate) choices: Vec<Choice>,
    pub(crate) spacing: Spacing,
    pub(crate) extras: Option<Box<Extras>>,
    /// In a backtest, what it saved on each part of the table. A run folder stores this after the rest.
    #[serde(skip)]
    pub(crate) savings: Vec<f64>,
}

/// What a run holds only on request. A curve has a value for each recorded round, or none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extras {
    pub(crate) switches: Vec<f64>,
    pub(crate) realised: Vec<f64>,
    pub(crate) dynamic: Vec<f64>,
    pub(crate) trace: Option<Trace>,
}

/// A run's first stretches, up to a million.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) stretches: Vec<TracedStretch>,
    /// The name of each action or decision that was played.
    pub(crate) names: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TracedStretch {
    pub(crate) rounds: u64,
    /// An index into the trace's names.
    pub(crate) played: usize,
    pub(crate) watch: Watch,
    pub(crate) switched: bool,
    /// The player's mean loss over the stretch.
    pub(crate) loss: f64,
}

impl Run {
    /// The player's loss and switching costs, less the loss of the best fixed action or decision.
    pub fn regret(&self) -> f64 {
        self.curve.last().copied().unwrap_or(0.0)
    }

    /// Regret without the switching costs.
    pub fn loss_regret(&self) -> f64 {
        self.loss_regret
    }

    /// The number of switches. The first round counts as one, unless it plays a backtest's current action.
    pub fn switches(&self) -> u64 {
        self.switches
    }

    /// The total loss of the best fixed action or decision or, where the available actions change, policy.
    pub fn best_loss(&self) -> f64 {
        self.best_loss
    }

    /// The best fixed action or decision: the first, among equals. The best fixed policy plays it when it can.
    pub fn best(&self) -> &Choice {
        &self.best
    }

    /// The learner's proved bound on mean regret. Where switching is free, one on loss regret counts as one on regret.
    pub fn bound(&self) -> Option<Bound> {
        self.bound.map(|(value, whole)| if whole { Bound::on_regret(value) } else { Bound::on_loss_regret(value) })
    }

    /// Regret after up to 100 rounds, counted from 1 and evenly spaced in their logarithm, each against the best
    /// action up to then. An experiment's `[record]` can choose other rounds. Where the available actions change,
    /// each is against the best policy of the whole horizon.
    pub fn curve(&self) -> impl Iterator<Item = (u64, f64)> {
        self.spacing.rounds(self.horizon).into_iter().zip(self.curve.iter().copied())
    }

    /// What was played in up to 100 evenly spaced rounds, counted from 1. An experiment keeps this for its first 32
    /// repeats, and it is empty for the rest.
    pub fn timeline(&self) -> impl Iterator<Item = (u64, &Choice)> {
        let played = self.timeline.iter().filter_map(|&index| self.choices.get(usize::from(index)));
        timeline_rounds(self.horizon).into_iter().zip(played)
    }

    /// Drops the timeline of a late repeat, so that many repeats stay small.
    pub(crate) fn kept_as_repeat(self, repeat: u64) -> Self {
        if repeat < 32 { self } else { Self { timeline: Vec::new(), choices: Vec::new(), ..self } }
    }
}

/// An action or a decision, with its name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub(crate) actions: Vec<usize>,
    pub(crate) name: String,
}

impl Choice {
    pub(crate) fn new(space: &ActionSpace, actions: &[usize]) -> Self {
        let listed = || actions.iter().map(|&action| space.graph().name(action)).collect::<Vec<_>>().join(", ");
        let name = match actions {
            [] => "nothing available".into(),
            _ => space.decisions().and_then(|decisions| decisions.describe(actions)).unwrap_or_else(listed),
        };
        Self { actions: actions.to_vec(), name }
    }

    /// The action, or the actions of the decision in rising order. A round with nothing available has none.
    pub fn actions(&self) -> &[usize] {
        &self.actions
    }

    /// Its name. This is the user's text, so escape it.
    pub fn name(&self) -> &str {
        &self.name
    }
}
