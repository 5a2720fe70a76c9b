//! Algorithms 2 and 5 as printed.

use serde::{Deserialize, Serialize};

use super::mixture::{Mixture, by_action};
use crate::error::ensure;
use crate::{ActionSpace, Feedback, Learner, LearnerError, MAX_MEMORY, Random, Setting, Stretch, Tuning, Watch};

/// Algorithms 2 and 5 of Arora, Marinov and Mohri (2019) as the conference text prints them, **whose regret is
/// linear**. They are here for comparison: use [`GraphBatch`](crate::GraphBatch).
///
/// Draw i from p = (1 − β) q + β · uniform(R), for a batch of ⌊τ p(r(i))⌋ rounds, where r(i) is i's hub. If neither i
/// nor the previous action is a hub, keep the previous action. If a hub was played, add each loss in its star, over
/// p(hub), to that action's estimate. The length depends on the star drawn, so each star's losses are scaled by its own
/// hub's probability. Both tunings are η = (|R| T²)^(−1/3) and τ = (|R|² T)^(1/3).
///
/// For the same reason a round's [probability](crate::Turn::probability) is given the whole past: that of the draw in
/// the first round of a batch, and 1 in the rest.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PrintedBatch {
    mixture: Mixture,
    /// Algorithm 5's m: the rounds in each slot, the first of which after a switch feeds zeros.
    slot: Option<u64>,
    /// The action of this batch and of the one before.
    current: Option<usize>,
    previous: Option<usize>,
    /// Slots of this batch still to watch, after its unwatched first one.
    slots_to_watch: u64,
    /// Rounds played without learning, up to the start of this batch and up to the end of the last stretch.
    batch_start: u64,
    elapsed: u64,
}

impl PrintedBatch {
    /// `graph-batch-printed`: Algorithm 2.
    pub fn graph(setting: &Setting, tuning: Tuning) -> Result<Self, LearnerError> {
        Self::build(setting, tuning, None)
    }

    /// `policy-batch-printed`: Algorithm 5. It runs Algorithm 2, tuned for T/m, on slots of m rounds, and feeds it each
    /// slot's mean, or zeros after a switch. Once a hub is unlikely its batches last one slot, and learning stalls.
    pub fn policy(setting: &Setting, tuning: Tuning) -> Result<Self, LearnerError> {
        Self::build(setting, tuning, Some(setting.memory()))
    }

    fn build(setting: &Setting, tuning: Tuning, slot: Option<u64>) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let cover = setting.space().cover();
        let slots = setting.horizon()?.div_ceil(slot.unwrap_or(1));
        let mixture = Mixture::new(cover, 0..cover.hubs().len(), tuning.of_theorem(setting, slots as f64)?)?;
        Ok(Self { mixture, slot, current: None, previous: None, slots_to_watch: 0, batch_start: 0, elapsed: 0 })
    }

    #[inline]
    fn play(&mut self, action: usize, slots: u64, watch: Watch) -> Stretch {
        let stretch = Stretch::new(action, slots, watch).slowed(self.slot.unwrap_or(1));
        self.elapsed = self.elapsed.saturating_add(stretch.rounds());
        stretch
    }
}

impl Learner for PrintedBatch {
    #[inline]
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        if let (Some(hub), slots @ 1..) = (self.current, std::mem::take(&mut self.slots_to_watch)) {
            return self.play(hub, slots, Watch::Star);
        }
        let cover = space.cover();
        let drawn = cover.members()[self.mixture.draw(cover, random)];
        let slots = self.mixture.batch_length(self.mixture.hub_probability(cover.span(cover.star_of(drawn)).start));
        let action = self.current.filter(|&held| !cover.is_hub(held) && !cover.is_hub(drawn)).unwrap_or(drawn);
        (self.previous, self.current, self.batch_start) = (self.current, Some(action), self.elapsed);
        if !cover.is_hub(action) {
            self.play(action, slots, Watch::Nothing)
        } else if self.slot.is_some() && self.previous != self.current {
            self.slots_to_watch = slots - 1;
            self.play(action, 1, Watch::Nothing)
        } else {
            self.play(action, slots, Watch::Star)
        }
    }

    #[inline]
    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        let cover = space.cover();
        let star = cover.star_of(feedback.action());
        let probability = self.mixture.hub_probability(cover.span(star).start);
        self.mixture.learn(cover, star, feedback.losses(), probability * self.slot.unwrap_or(1) as f64);
        self.elapsed = 0;
    }

    fn name(&self) -> String {
        if self.slot.is_some() { "policy-batch-printed" } else { "graph-batch-printed" }.into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        ensure(self.slot.is_none_or(|slot| (1..=MAX_MEMORY).contains(&slot)), "the slot")?;
        ensure(self.current.max(self.previous) < Some(space.action_count()), "the last actions")?;
        let at_hub = self.current.is_some_and(|action| space.cover().is_hub(action));
        ensure(self.slots_to_watch == 0 || at_hub, "the rest of the batch")?;
        self.mixture.validate(space.cover(), 0..space.cover().hubs().len())
    }

    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        Some(by_action(space.cover(), self.mixture.weights.probabilities()))
    }

    fn probability(&self, space: &ActionSpace, action: usize, elapsed: u64) -> Option<f64> {
        let cover = space.cover();
        Some(if elapsed != self.batch_start {
            1.0
        } else if !cover.is_hub(action) && self.previous == Some(action) {
            1.0 - cover.hubs().iter().map(|&hub| self.mixture.probability(cover, hub)).sum::<f64>()
        } else {
            self.mixture.probability(cover, action).min(1.0)
        })
    }
}
