//! Mirror descent under the 1/2-Tsallis entropy.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::numerics::kernels::{least, sums, vectorised};
use crate::numerics::locate;
use crate::{
    ActionSpace, Bound, Feedback, Learner, LearnerError, MAX_HORIZON, MAX_SWITCHING_COST, Random, Setting, Stretch,
    Watch,
};

/// A draw first chooses among blocks of this many actions, whose sums the solver leaves behind.
const BLOCK: usize = 64;

/// Tsallis-INF (Zimmert and Seldin 2021): plays w(i) = 4/(η (L(i) − x))², with the x < min L that makes w sum to 1.
///
/// It ignores the graph and needs no horizon. A round costs O(K).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TsallisInf {
    variant: Variant,
    /// The number of the next round or block, from 1.
    step: u64,
    /// L, less its minimum.
    estimates: Vec<f64>,
    /// η (min L − x)/2, so that w(i) = (η L(i)/2 + offset)^−2. It lies in [1, √K].
    offset: f64,
    #[serde(skip)]
    pass: Pass,
}

/// What the solver's last pass over the estimates found. It is empty until first needed.
#[derive(Debug, Clone, Default)]
struct Pass {
    /// This step's η and its length in rounds.
    schedule: (f64, u64),
    /// The sums of [`powers`].
    moments: [f64; 3],
    /// Σ w over each block.
    block_sums: Vec<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Variant {
    ImportanceWeighted,
    ReducedVariance,
    Switch { cost: f64 },
}

impl TsallisInf {
    /// `tsallis-inf`: the estimate is ℓ(a)/w(a), and η = 2/√t. Loss regret is at most 4√(KT) + 1.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Self::build(setting, Variant::ImportanceWeighted)
    }

    /// The reduced-variance estimate: (ℓ(a) − b(a))/w(a) for the action played, plus b(i) for all, where b(i) = 1/2 if
    /// w(i) ≥ η² and 0 otherwise. η = 4/√t, and loss regret is at most 2√(KT) + 10 K ln T + 16.
    pub fn reduced_variance(setting: &Setting) -> Result<Self, LearnerError> {
        Self::build(setting, Variant::ReducedVariance)
    }

    /// `tsallis-switch` † (Rouyer, Seldin and Cesa-Bianchi 2021): block n has max(⌈a⌉, 1) rounds, a = 1.5 c √(n/K), and
    /// feeds its summed loss. η = 2√(2/n)/(a + 1). Regret is O((cK)^(1/3) T^(2/3) + √(KT)), switches included.
    #[doc(alias = "TsallisSwitch")]
    pub fn switch(setting: &Setting) -> Result<Self, LearnerError> {
        Self::build(setting, Variant::Switch { cost: setting.switching_cost() })
    }

    fn build(setting: &Setting, variant: Variant) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let estimates = vec![0.0; setting.space().action_count()];
        Ok(Self { variant, step: 1, offset: (estimates.len() as f64).sqrt(), estimates, pass: Pass::default() })
    }

    /// This step's η and its length in rounds.
    fn schedule(&self) -> (f64, u64) {
        let step = self.step as f64;
        match self.variant {
            Variant::ImportanceWeighted => (2.0 / step.sqrt(), 1),
            Variant::ReducedVariance => (4.0 / step.sqrt(), 1),
            Variant::Switch { cost } => {
                let length = 1.5 * cost * (step / self.estimates.len() as f64).sqrt();
                (2.0 * (2.0 / step).sqrt() / (length + 1.0), (length.ceil() as u64).max(1))
            }
        }
    }

    /// w as a function of the estimate, at this η.
    fn weight_at(&self, rate: f64) -> impl Fn(f64) -> f64 + use<> {
        let offset = self.offset;
        move |estimate| powers(rate, offset, estimate)[0]
    }

    /// Finds the offset by Newton's method on (Σw)^(−1/2), which is concave and nearly straight. A step that overshoots
    /// is caught at 1, and from there it only climbs.
    fn normalise(&mut self, schedule: (f64, u64)) {
        let pass = &mut self.pass;
        pass.schedule = schedule;
        pass.block_sums.resize(self.estimates.len().div_ceil(BLOCK), 0.0);
        loop {
            pass.moments = weigh_blocks(&self.estimates, schedule.0, self.offset, &mut pass.block_sums);
            let [total, slope, _] = pass.moments;
            if (total - 1.0).abs() < 1e-10 {
                return;
            }
            self.offset = (self.offset + total * (total.sqrt() - 1.0) / slope).max(1.0);
        }
    }

    /// Makes the first pass of a learner that is new or has just been loaded.
    #[inline]
    fn prepare(&mut self) {
        if self.pass.block_sums.is_empty() {
            self.normalise(self.schedule());
        }
    }

    /// Guesses the offset for the rate `next`, once one estimate has changed, by a second-order step from the last
    /// pass's moments. It costs O(1), and usually leaves [`normalise`](Self::normalise) one pass, which confirms it.
    fn predict(&self, next: f64, [before, after]: [f64; 2]) -> f64 {
        let rate = self.pass.schedule.0;
        let [before, after] = [before, after].map(|estimate| powers(rate, self.offset, estimate));
        let [total, slope, bend] = std::array::from_fn(|power| self.pass.moments[power] - before[power] + after[power]);
        // At the old rate, the offset must move until (Σw)^(−1/2) is rate/next.
        let newton = (total.sqrt() * (rate / next) - 1.0) * (total / slope);
        next / rate * (self.offset + newton + 1.5 * newton * newton * (bend / slope - slope / total))
    }
}

/// w, w^(3/2) and w².
#[inline(always)]
fn powers(rate: f64, offset: f64, estimate: f64) -> [f64; 3] {
    let root = 1.0 / (rate / 2.0 * estimate + offset);
    let weight = root * root;
    [weight, weight * root, weight * weight]
}

vectorised! {
    /// The sums of [`powers`], leaving each block's Σ w in `block_sums`.
    fn weigh_blocks(estimates: &[f64], rate: f64, offset: f64, block_sums: &mut [f64]) -> [f64; 3] {
        let mut totals = [0.0; 3];
        for (block, block_sum) in estimates.chunks(BLOCK).zip(block_sums) {
            let moments = sums(block, #[inline(always)] |estimate| powers(rate, offset, estimate));
            *block_sum = moments[0];
            totals = [totals[0] + moments[0], totals[1] + moments[1], totals[2] + moments[2]];
        }
        totals
    }
}

impl Learner for TsallisInf {
    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        self.prepare();
        let (rate, rounds) = self.pass.schedule;
        let (block, rest) = locate(random.uniform(), self.pass.block_sums.iter().copied());
        let members = self.estimates[block * BLOCK..].iter().take(BLOCK).copied();
        Stretch::new(block * BLOCK + locate(rest, members.map(self.weight_at(rate))).0, rounds, Watch::Own)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        self.prepare();
        self.step += 1;
        let (action, rate, next) = (feedback.action(), self.pass.schedule.0, self.schedule());
        let before = self.estimates[action];
        let weight = self.weight_at(rate)(before);
        if self.variant == Variant::ReducedVariance {
            // w(i) ≥ η² where the estimate is at most this.
            let likely = (1.0 / rate - self.offset) * 2.0 / rate;
            let baseline = |estimate| if estimate <= likely { 0.5 } else { 0.0 };
            self.estimates.iter_mut().for_each(|estimate| *estimate += baseline(*estimate));
            self.estimates[action] += (feedback.own_loss() - baseline(before)) / weight;
            self.offset -= rate / 4.0;
        } else {
            self.estimates[action] += feedback.own_loss() / weight;
            self.offset = self.predict(next.0, [before, self.estimates[action]]);
        }
        if self.variant == Variant::ReducedVariance || (before == 0.0 && self.estimates[action] > 0.0) {
            let least = least(&self.estimates);
            self.estimates.iter_mut().for_each(|estimate| *estimate -= least);
            self.offset += least * next.0 / 2.0;
        }
        // Unlike `clamp`, these also mend a guess that is not a number.
        self.offset = self.offset.max(1.0).min((self.estimates.len() as f64).sqrt());
        self.normalise(next);
    }

    fn name(&self) -> String {
        if matches!(self.variant, Variant::Switch { .. }) { "tsallis-switch" } else { "tsallis-inf" }.into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        let costs = 0.0..=MAX_SWITCHING_COST;
        ensure(!matches!(self.variant, Variant::Switch { cost } if !costs.contains(&cost)), "the switching cost")?;
        ensure((1..=MAX_HORIZON + 1).contains(&self.step), "the round")?;
        ensure(self.estimates.len() == space.action_count(), "the number of estimates")?;
        let in_range = |estimate| (0.0..=1e100).contains(estimate);
        ensure(self.estimates.iter().all(in_range) && least(&self.estimates) == 0.0, "the estimates")?;
        let total: f64 = self.estimates.iter().copied().map(self.weight_at(self.schedule().0)).sum();
        ensure(self.offset >= 1.0 && (total - 1.0).abs() < 1e-6, "the normaliser")
    }

    fn weights(&self, _: &ActionSpace) -> Option<Vec<f64>> {
        Some(self.estimates.iter().copied().map(self.weight_at(self.schedule().0)).collect())
    }

    fn probability(&self, _: &ActionSpace, action: usize, _: u64) -> Option<f64> {
        Some(self.weight_at(self.schedule().0)(self.estimates[action]))
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        let horizon = setting.oblivious_horizon()?;
        let lower_order = match self.variant {
            Variant::ReducedVariance => 10.0 * self.estimates.len() as f64 * libm::log(horizon) + 16.0,
            _ => 1.0,
        };
        Some(Bound::on_loss_regret(self.root_regret_constant(setting)? * horizon.sqrt() + lower_order))
    }

    fn root_regret_constant(&self, _: &Setting) -> Option<f64> {
        let root = (self.estimates.len() as f64).sqrt();
        match self.variant {
            Variant::ImportanceWeighted => Some(4.0 * root),
            Variant::ReducedVariance => Some(2.0 * root),
            Variant::Switch { .. } => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_normaliser_agrees_with_bisection_on_extreme_estimates() {
        let mut random = Random::new(3);
        for case in 0..600 {
            let (count, spread) = (1 + random.below(300), libm::pow(10.0, f64::from(case % 30) * 3.0 - 9.0));
            let mut estimates: Vec<f64> = (0..count).map(|_| spread * random.uniform().powi(8)).collect();
            estimates[random.below(count)] = 0.0;
            let (mut low, mut high) = (1.0, (count as f64).sqrt());
            let offset = if case % 2 == 0 { low } else { high };
            let variant = Variant::ImportanceWeighted;
            let mut learner = TsallisInf { variant, step: 4, estimates, offset, pass: Pass::default() };
            learner.normalise(learner.schedule());
            for _ in 0..80 {
                let middle = (low + high) / 2.0;
                let total: f64 = learner.estimates.iter().map(|estimate| (estimate / 2.0 + middle).powi(-2)).sum();
                *if total > 1.0 { &mut low } else { &mut high } = middle;
            }
            approx::assert_relative_eq!(learner.offset, low, max_relative = 1e-8);
        }
    }
}
