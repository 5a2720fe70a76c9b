//! [`Scout`] as a learner in the game.

use super::evidence::{Record, is_amount};
use super::sentry::Sentry;
use super::{Scout, Stage, version_1};
use crate::error::ensure;
use crate::saved::{SavedError, SavedState};
use crate::{
    ActionSpace, Feature, Feedback, Learner, LearnerError, MAX_MEMORY, MAX_SWITCHING_COST, Random, Setting, Stretch,
};

/// What [`Scout`] has seen of an action since it last changed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    mean: f64,
    standard_error: f64,
    count: f64,
}

impl Estimate {
    /// Its mean loss in the rounds that showed it, less what their contexts explain, and moved by any slow swing that
    /// all actions have since shared. The learner's choices also use what was seen beside it, and its own recent swings.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard error of that mean. It comes from the means of batches, so it allows for losses that come in
    /// runs, and a little is added for rare losses not yet seen.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// The rounds that it rests on. Those before a sudden change count for nothing.
    pub fn count(&self) -> f64 {
        self.count
    }
}

impl Scout {
    /// The learner, which finds out from the losses how long to remember them.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let (switching_cost, warm_up) = (setting.switching_cost(), setting.memory() - 1);
        let mut scout = Self { switching_cost, warm_up, moves: true, ..Self::default() };
        scout.resize(setting.space().action_count());
        Ok(scout)
    }

    /// The same as [`new`](Self::new).
    pub fn tracking(setting: &Setting) -> Result<Self, LearnerError> {
        Self::new(setting)
    }

    /// The same rule, told that the means never change. It remembers everything, and looks for no change.
    pub fn still(setting: &Setting) -> Result<Self, LearnerError> {
        Ok(Self { moves: false, ..Self::new(setting)? })
    }

    /// What it has seen of each action, or `None` if nothing.
    pub fn estimates(&self) -> Vec<Option<Estimate>> {
        let estimate = |action: usize| {
            let (mut record, tide) = (self.records[action], self.swings.tide(&self.trails[action], self.swing(action)));
            if !record.is_seen() && record.open.count == 0.0 {
                record.open = std::mem::take(&mut record.wild);
            }
            record.close_batch();
            let Record { count, mean, wild, .. } = record;
            let tail = wild.mean().map_or(0.0, |size| size * wild.total / count);
            let noise = self.beliefs.noise_of(&record) + self.beliefs.unseen_noise(count) + tail;
            let (mean, standard_error) = (mean + wild.total / count + tide, (noise / count).sqrt());
            record.is_seen().then_some(Estimate { mean, standard_error, count })
        };
        (0..self.records.len()).map(estimate).collect()
    }
}

impl Learner for Scout {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let round = space.round();
        self.round = self.round.saturating_sub(round.unplayed());
        let stage = Stage { cost: Some(space.cost()), context: round.context(), ..Stage::new(space.graph()) };
        let stretch = self.next(&stage, random);
        self.advance(stretch.rounds());
        stretch
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        let (played, seen, totals) = (feedback.action(), feedback.watched(), feedback.losses());
        if feedback.settled() < feedback.rounds() {
            let settled_loss = seen.binary_search(&played).map_or(0.0, |own| totals[own]);
            let rounds = (feedback.rounds() - feedback.settled()) as f64;
            self.warm_up_losses.add(rounds, (feedback.own_loss() - settled_loss).clamp(0.0, rounds));
        }
        if feedback.settled() > 0 {
            self.observe(Some(played), space.round().context(), feedback.settled() as f64, seen, totals);
        }
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::Contexts
    }

    fn name(&self) -> String {
        "scout".into()
    }

    fn state_version(&self) -> u32 {
        2
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.upgrade(1, version_1::upgrade)
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        let actions = space.action_count();
        let counts = [self.records.len(), self.beliefs.of.len(), self.sentries.len(), self.trails.len()];
        ensure(counts == [actions; 4] && self.records.iter().all(Record::is_valid), "the records")?;
        ensure(self.logs.are_valid(space.graph()), "the logs")?;
        ensure(self.beliefs.are_valid() && self.sentries.iter().all(Sentry::is_valid), "the beliefs")?;
        ensure(self.swings.are_valid(&self.trails) && self.gathered.1.is_valid(), "the swings")?;
        let are_met = self.left_context.is_none_or(|context| context < self.offsets.of.len());
        ensure(self.offsets.are_valid() && are_met, "the contexts")?;
        let is_cost = (0.0..=MAX_SWITCHING_COST).contains(&self.switching_cost);
        ensure(is_cost && self.warm_up < MAX_MEMORY && self.warm_up_losses.is_valid(), "the price of a switch")?;
        let held = [self.leader, self.at, self.favourite].into_iter().flatten().chain(self.rivals.iter().copied());
        ensure(held.chain(self.trips.iter().map(|trip| trip.action)).all(|action| action < actions), "the plan")?;
        ensure(is_amount(self.age) && is_amount(self.debt), "the round")
    }

    /// All on the action that it favours, or equal before there is one.
    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        let (actions, favourite) = (space.action_count(), self.favourite.or(self.leader));
        let weight = |action| favourite.map_or(1.0 / actions as f64, |favourite| f64::from(action == favourite));
        Some((0..actions).map(weight).collect())
    }
}
