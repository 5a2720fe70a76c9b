//! Hold, then probe.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::numerics::Geometric;
use crate::{ActionSpace, Feedback, LearnerError, MAX_MEMORY, Random, Stretch, Watch};

/// The schedule that the repaired learners share.
///
/// Each batch is a probe of any one hub with probability π. So a cycle holds one action, unwatched, for a geometric
/// number of batches; warms up at a uniform hub; and watches that hub's star for one batch.
///
/// A blind hub cannot show its star, which includes itself. Where any action is blind, a probe therefore watches all
/// that its hub shows, and each loss is [`shared`] among the hubs that show it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Cycle {
    warm_up: u64,
    /// Rounds in a batch, n.
    batch: u64,
    /// The chance that a batch probes any one hub, π.
    pub(super) hub_chance: f64,
    next: Step,
    /// The batches in a hold. Once the hubs have faded, π and so this stay the same from cycle to cycle.
    #[serde(skip)]
    hold: Geometric,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Step {
    Hold,
    ChooseHub,
    Probe { star: usize },
}

impl Cycle {
    /// A cycle with this many unwatched rounds before each probe. [`plan`](Self::plan) must precede its first stretch.
    pub(super) fn new(warm_up: u64) -> Self {
        Self { warm_up, batch: 1, hub_chance: 1.0, next: Step::Hold, hold: Geometric::default() }
    }

    pub(super) fn validate(&self, stars: Range<usize>) -> Result<(), LearnerError> {
        ensure(self.warm_up < MAX_MEMORY && self.batch >= 1, "the batch or the warm-up")?;
        ensure((1e-40..=1.0 + 1e-9).contains(&self.hub_chance), "the probing probability")?;
        ensure(!matches!(self.next, Step::Probe { star } if !stars.contains(&star)), "the hub to probe")
    }

    /// Whether the next stretch begins a cycle.
    #[inline]
    pub(super) fn is_starting(&self) -> bool {
        self.next == Step::Hold
    }

    /// Sets n and π for the cycle that is starting.
    #[inline]
    pub(super) fn plan(&mut self, batch: u64, hub_chance: f64) {
        (self.batch, self.hub_chance) = (batch, hub_chance);
    }

    /// Drops the rest of this cycle.
    pub(super) fn abandon(&mut self) {
        self.next = Step::Hold;
    }

    /// |R| π. Within rounding of 1 it is 1, since there is then no action left to hold.
    #[inline]
    fn probe_chance(&self, hubs: usize) -> f64 {
        let chance = hubs as f64 * self.hub_chance;
        if chance > 1.0 - 1e-9 { 1.0 } else { chance }
    }

    /// The number of batches before a probe of one of so many hubs.
    #[inline]
    pub(super) fn draw_hold(&mut self, hubs: usize, random: &mut Random) -> u64 {
        self.hold.retune(self.probe_chance(hubs));
        self.hold.draw(random)
    }

    /// The next stretch. `held` draws the action to hold, and is called only if there is a hold.
    #[inline]
    pub(super) fn act(
        &mut self,
        space: &ActionSpace,
        stars: Range<usize>,
        random: &mut Random,
        held: impl FnOnce(&mut Random) -> usize,
    ) -> Stretch {
        let cover = space.cover();
        if self.next == Step::Hold {
            self.next = Step::ChooseHub;
            let batches = self.draw_hold(stars.len(), random);
            if batches > 0 {
                return Stretch::new(held(random), batches.saturating_mul(self.batch), Watch::Nothing);
            }
        }
        let star = match self.next {
            Step::Probe { star } => star,
            _ => stars.start + random.below(stars.len()),
        };
        if self.next == Step::ChooseHub && self.warm_up > 0 {
            self.next = Step::Probe { star };
            return Stretch::new(cover.hubs()[star], self.warm_up, Watch::Nothing);
        }
        self.next = Step::Hold;
        Stretch::new(cover.hubs()[star], self.batch, if space.is_plain() { Watch::Star } else { Watch::Shown })
    }

    /// The probability of an action in the round after `elapsed` rounds of the cycle, given that the cycle reaches
    /// that round. `unprobed` is the chance that a batch is not a probe and holds this action.
    pub(super) fn probability(&self, hubs: usize, is_hub: bool, unprobed: f64, elapsed: u64) -> f64 {
        // Having reached this round, the cycle has held for all batches but those that its warm-up could account for.
        let in_doubt = elapsed / self.batch - elapsed.saturating_sub(self.warm_up) / self.batch;
        let hold_chance = 1.0 - self.probe_chance(hubs);
        let held_so_far = libm::pow(hold_chance, in_doubt as f64);
        let visiting = if is_hub { (1.0 - held_so_far * hold_chance) / hubs as f64 } else { 0.0 };
        (held_so_far * unprobed + visiting).min(1.0)
    }
}

/// Each action that a probe showed, its loss, and one over the number of the round's hubs that show it. Weighted so,
/// the probes of all the hubs count each loss once.
pub(super) fn shared(space: &ActionSpace, feedback: &Feedback<'_>) -> impl Iterator<Item = (usize, f64, f64)> {
    let (graph, cover) = (space.round().graph(), space.round().cover());
    let seen = feedback.watched().iter().zip(feedback.losses());
    seen.map(move |(&action, &loss)| (action, loss, 1.0 / cover.hubs_showing(graph, action).max(1) as f64))
}
