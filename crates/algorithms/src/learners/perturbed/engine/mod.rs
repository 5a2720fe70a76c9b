//! What the learners share: summed estimates, the perturbed leader, and resampling.

use serde::{Deserialize, Serialize};

use crate::decisions::{self, DecisionSet, Scratch};
use crate::error::ensure;
use crate::learners::perturbed::perturbation::{self, Perturbation};
use crate::numerics::kernels::LANES;
use crate::{Feedback, LearnerError, Random};

/// More than any sum of estimates that play can reach, and far from overflow.
const MAX_ESTIMATE: f64 = 1e40;

/// A round's parameters.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Rates {
    /// The weight of the estimates against the perturbation, η.
    pub(super) learning_rate: f64,
    /// Where the perturbation is cut off: at ln(1/β), or nowhere if β is 0.
    pub(super) truncation: f64,
    /// The implicit exploration, g, which is added to an action's probability in its estimate.
    pub(super) exploration: f64,
}

/// How a learner sets the engine's parameters.
pub(super) trait Schedule {
    /// The rates that follow these summed estimates.
    fn rates(&self, set: &dyn DecisionSet, estimates: &[f64]) -> Rates;

    /// The trial at which this round's resampling stops for every action that has not come up.
    fn last_trial(&self, rates: Rates, random: &mut Random) -> u64;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Engine<S> {
    pub(super) schedule: S,
    /// Each action's summed estimate of its loss, L.
    pub(super) estimates: Vec<f64>,
    /// The last decision played, and nothing before the first.
    pub(super) decision: Vec<usize>,
    #[serde(skip)]
    sampler: Sampler,
    /// While resampling, the actions that have not come up, with their losses.
    #[serde(skip)]
    waiting: Vec<(usize, f64)>,
}

impl<S: Schedule> Engine<S> {
    pub(super) fn new(set: &dyn DecisionSet, schedule: S) -> Self {
        let estimates = vec![0.0; set.action_count()];
        Self { schedule, estimates, decision: Vec::new(), sampler: Sampler::default(), waiting: Vec::new() }
    }

    /// Draws the round's decision.
    pub(super) fn act(&mut self, set: &dyn DecisionSet, random: &mut Random) {
        self.sampler.prepare(set, &self.schedule, &self.estimates);
        self.sampler.draw(set, random, &mut self.decision);
    }

    /// Adds this round's estimates to L.
    pub(super) fn learn(&mut self, set: &dyn DecisionSet, feedback: &Feedback<'_>, random: &mut Random) {
        self.resample(set, feedback, random, |total, _, estimate| *total += estimate);
    }

    /// Adds one estimate to each L(i).
    pub(super) fn add(&mut self, estimates: &[f64]) {
        self.estimates.iter_mut().zip(estimates).for_each(|(total, estimate)| *total += estimate);
        self.sampler.prepared = false;
    }

    /// Gives `take` L(i), i and ℓ(i) N/(1 + g), where trial N is the first whose redraw includes i, or else the last.
    ///
    /// The actions share their redraws, and one that lost nothing is left out.
    #[inline]
    pub(super) fn resample(
        &mut self,
        set: &dyn DecisionSet,
        feedback: &Feedback<'_>,
        random: &mut Random,
        mut take: impl FnMut(&mut f64, usize, f64),
    ) {
        let Self { schedule, estimates, sampler, waiting, .. } = self;
        let seen = feedback.watched().iter().copied().zip(feedback.losses().iter().copied());
        waiting.extend(seen.filter(|&(_, loss)| loss > 0.0));
        if waiting.is_empty() {
            return;
        }
        sampler.prepare(set, schedule, estimates);
        let (last_trial, scale) = (schedule.last_trial(sampler.rates, random), 1.0 + sampler.rates.exploration);
        let mut credit = |(action, loss): (usize, f64), trial: u64| {
            take(&mut estimates[action], action, loss * trial as f64 / scale)
        };
        for trial in 1..last_trial {
            sampler.redraw(set, random, waiting, |returned| credit(returned, trial));
            if waiting.is_empty() {
                break;
            }
        }
        waiting.drain(..).for_each(|missing| credit(missing, last_trial));
        sampler.prepared = false;
    }

    /// An estimate of q.
    pub(super) fn marginals(&self, set: &dyn DecisionSet) -> Vec<f64> {
        let mut sampler = Sampler::default();
        sampler.prepare(set, &self.schedule, &self.estimates);
        decisions::estimate_marginals(set.action_count(), |random, decision| sampler.draw(set, random, decision))
    }

    pub(super) fn validate(&self, set: &dyn DecisionSet) -> Result<(), LearnerError> {
        ensure(self.estimates.len() == set.action_count(), "the number of estimates")?;
        ensure(self.estimates.iter().all(|estimate| (0.0..=MAX_ESTIMATE).contains(estimate)), "the estimates")?;
        ensure(self.decision.is_empty() || decisions::contains(set, &self.decision), "the decision")
    }
}

/// Draws argmin v·(ηL − Z). It holds nothing that the estimates do not determine, so it is not saved.
///
/// In a top-m set only the order of the perturbed costs matters. There it works with *levels*, e^(ηL), and multiplies
/// them by e^(−Z), which takes no logarithm.
#[derive(Debug, Clone, Default)]
struct Sampler {
    /// Whether the next three fields are those of the current estimates.
    prepared: bool,
    rates: Rates,
    /// The costs ηL, or their levels.
    unperturbed: Vec<[f64; LANES]>,
    /// With levels, the mth least. Perturbing only lowers a level, so no action is chosen while it is above this.
    cutoff: Option<f64>,
    perturbed: Vec<[f64; LANES]>,
    redrawn: Vec<usize>,
    scratch: Scratch,
}

impl Sampler {
    fn prepare(&mut self, set: &dyn DecisionSet, schedule: &impl Schedule, estimates: &[f64]) {
        if std::mem::replace(&mut self.prepared, true) {
            return;
        }
        self.rates = schedule.rates(set, estimates);
        for padded in [&mut self.unperturbed, &mut self.perturbed] {
            padded.resize(estimates.len().div_ceil(LANES), [0.0; LANES]);
        }
        let (costs, padding) = self.unperturbed.as_flattened_mut().split_at_mut(estimates.len());
        costs.iter_mut().zip(estimates).for_each(|(cost, estimate)| *cost = self.rates.learning_rate * estimate);
        padding.fill(f64::INFINITY);
        if set.is_top_m() {
            set.minimise(costs, &mut self.redrawn, &mut self.scratch);
            let centre = self.redrawn.iter().map(|&action| costs[action]).fold(0.0, f64::max);
            self.cutoff = Some(perturbation::to_levels(&mut self.unperturbed, centre));
        }
    }

    fn perturbation(&self, random: &mut Random) -> Perturbation {
        Perturbation { seed: random.bits(), truncation: self.rates.truncation }
    }

    fn draw(&mut self, set: &dyn DecisionSet, random: &mut Random, decision: &mut Vec<usize>) {
        let perturb = if self.cutoff.is_some() { perturbation::discount } else { perturbation::subtract };
        perturb(self.perturbation(random), &self.unperturbed, &mut self.perturbed);
        set.minimise(&self.perturbed.as_flattened()[..set.action_count()], decision, &mut self.scratch);
    }

    /// Draws again, and moves the actions that come up from `waiting` to `returned`.
    #[inline]
    fn redraw(
        &mut self,
        set: &dyn DecisionSet,
        random: &mut Random,
        waiting: &mut Vec<(usize, f64)>,
        returned: impl FnMut((usize, f64)),
    ) {
        let Some(cutoff) = self.cutoff else {
            let mut redrawn = std::mem::take(&mut self.redrawn);
            self.draw(set, random, &mut redrawn);
            waiting.extract_if(.., |(action, _)| redrawn.binary_search(action).is_ok()).for_each(returned);
            self.redrawn = redrawn;
            return;
        };
        // An action's own perturbation often rules it out, and the others' are then never drawn.
        let (perturbation, mut all_drawn) = (self.perturbation(random), false);
        let comes_up = |&mut (action, _): &mut (usize, f64)| {
            let level = self.unperturbed.as_flattened()[action] * perturbation.discount(action);
            if level > cutoff {
                return false;
            }
            if !std::mem::replace(&mut all_drawn, true) {
                perturbation::discount(perturbation, &self.unperturbed, &mut self.perturbed);
            }
            perturbation::count_below(&self.perturbed, level) < set.max_size()
        };
        waiting.extract_if(.., comes_up).for_each(returned);
    }
}

/// The methods of [`Learner`](crate::Learner) that are alike for every learner that plays from its `engine` field.
/// A method that is named after the kind is called at the start of each `act`.
macro_rules! plays_its_engine {
    ($name:literal $(, $first:ident)?) => {
        fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
            $(self.$first(space);)?
            self.engine.act(space.round().accepted_decisions(), random);
            Stretch::of_decision(1, crate::Watch::Own)
        }

        fn decision(&self) -> &[usize] {
            &self.engine.decision
        }

        fn name(&self) -> String {
            $name.into()
        }

        /// The share of 1,024 side draws that include each action, with a standard error of at most 1/64. The draws
        /// have a stream of their own, so asking does not change what is played.
        fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
            space.decisions().map(|set| self.engine.marginals(set))
        }

        /// The decision with the least estimated loss.
        fn leader(&self, space: &ActionSpace) -> Option<Vec<usize>> {
            space.decisions().map(|set| crate::decisions::cheapest(Some(set), &self.engine.estimates))
        }
    };
}
pub(super) use plays_its_engine;

#[cfg(test)]
mod tests;
