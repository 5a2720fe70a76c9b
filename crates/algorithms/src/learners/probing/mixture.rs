//! Hedge over some stars, mixed with exploration of their hubs.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sidelong_graphs::StarCover;

use super::tuning::MAX_BATCH_SCALE;
use crate::error::ensure;
use crate::numerics::Weights;
use crate::{LearnerError, Random};

/// p = (1 − β) q + β · uniform(R), with β = |R|/τ, over a run of the cover's stars.
///
/// Weights are kept in the order of [`StarCover::members`], so that a star's are updated in one piece. A *place* is
/// an index into that list.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Mixture {
    pub(super) stars: Range<usize>,
    first_place: usize,
    /// The scale of a batch's length, τ.
    pub(super) batch_scale: f64,
    /// The place of the least likely hub. Estimates only rise, so only a hub that is updated can take over.
    faintest_hub: usize,
    pub(super) weights: Weights,
}

impl Mixture {
    pub(super) fn new(
        cover: &StarCover,
        stars: Range<usize>,
        (learning_rate, batch_scale): (f64, f64),
    ) -> Result<Self, LearnerError> {
        let Range { start: first_place, end } = places(cover, &stars);
        let weights = Weights::new(end - first_place, learning_rate)?;
        Ok(Self { stars, first_place, batch_scale, faintest_hub: first_place, weights })
    }

    pub(super) fn validate(&self, cover: &StarCover, stars: Range<usize>) -> Result<(), LearnerError> {
        let places = places(cover, &stars);
        ensure(self.stars == stars && self.first_place == places.start, "the stars")?;
        ensure((stars.len() as f64..=MAX_BATCH_SCALE).contains(&self.batch_scale), "the batch scale")?;
        self.weights.validate(places.len())?;
        let estimate = |place| self.weights.estimate(place - self.first_place);
        let is_faintest = |place| stars.clone().all(|star| estimate(cover.span(star).start) <= estimate(place));
        let faintest = self.faintest_hub;
        ensure(places.contains(&faintest) && cover.is_hub(cover.members()[faintest]) && is_faintest(faintest), "hubs")
    }

    /// The share of the mixture that is spread evenly over the hubs, β.
    #[inline]
    pub(super) fn exploration(&self) -> f64 {
        self.stars.len() as f64 / self.batch_scale
    }

    /// p(leaf), or the part of p(hub) that is not exploration.
    #[inline]
    fn exploitation(&self, place: usize) -> f64 {
        (1.0 - self.exploration()) * self.weights.probability(place - self.first_place)
    }

    /// p(hub), which is at least 1/τ.
    #[inline]
    pub(super) fn hub_probability(&self, place: usize) -> f64 {
        self.exploitation(place) + 1.0 / self.batch_scale
    }

    /// min p(hub).
    #[inline]
    pub(super) fn least_hub_probability(&self) -> f64 {
        self.hub_probability(self.faintest_hub)
    }

    /// p(action).
    pub(super) fn probability(&self, cover: &StarCover, action: usize) -> f64 {
        match place_of(cover, action) {
            _ if !self.stars.contains(&cover.star_of(action)) => 0.0,
            place if cover.is_hub(action) => self.hub_probability(place),
            place => self.exploitation(place),
        }
    }

    /// ⌊τ · probability⌋ for a hub's probability. τ/τ must not round down to 0.
    #[inline]
    pub(super) fn batch_length(&self, probability: f64) -> u64 {
        ((self.batch_scale * probability * (1.0 + 1e-12)) as u64).max(1)
    }

    /// The place of an action drawn from p.
    #[inline]
    pub(super) fn draw(&self, cover: &StarCover, random: &mut Random) -> usize {
        if random.uniform() < self.exploration() {
            cover.span(self.stars.start + random.below(self.stars.len())).start
        } else {
            self.first_place + self.weights.draw(random)
        }
    }

    /// Adds `loss / probability` to the estimate of each action in a star.
    #[inline]
    pub(super) fn learn(&mut self, cover: &StarCover, star: usize, losses: &[f64], probability: f64) {
        let Range { start: hub, end } = cover.span(star);
        self.weights.add_run(hub - self.first_place..end - self.first_place, losses, 1.0 / probability);
        self.follow_hub(hub);
    }

    /// Adds `estimate` to one action's.
    pub(super) fn charge(&mut self, cover: &StarCover, action: usize, estimate: f64) {
        let place = place_of(cover, action);
        self.weights.add(place - self.first_place, estimate);
        if cover.is_hub(action) {
            self.follow_hub(place);
        }
    }

    /// Takes note that the estimate of the hub at this place has risen.
    #[inline]
    fn follow_hub(&mut self, place: usize) {
        if self.weights.estimate(place - self.first_place) > self.weights.estimate(self.faintest_hub - self.first_place)
        {
            self.faintest_hub = place;
        }
    }
}

fn places(cover: &StarCover, stars: &Range<usize>) -> Range<usize> {
    cover.span(stars.start).start..cover.span(stars.end - 1).end
}

/// Where an action is in [`StarCover::members`].
pub(super) fn place_of(cover: &StarCover, action: usize) -> usize {
    let star = cover.star_of(action);
    cover.span(star).start + cover.star(star)[1..].binary_search(&action).map_or(0, |leaf| leaf + 1)
}

/// Puts values that are in the order of places into the order of actions.
pub(super) fn by_action(cover: &StarCover, values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut ordered = vec![0.0; cover.members().len()];
    cover.members().iter().zip(values).for_each(|(&action, value)| ordered[action] = value);
    ordered
}
