//! Algorithm 3.

use serde::{Deserialize, Serialize};
use sidelong_graphs::StarCover;

use super::log_barrier;
use super::mixture::by_action;
use crate::error::{LEARNING_RATE, ensure, within};
use crate::numerics::locate;
use crate::{ActionSpace, Feedback, GraphBatch, Learner, LearnerError, Random, Setting, Stretch, Tuning, Watch};

/// `corral`: Algorithm 3 of Arora, Marinov and Mohri (2019), with one [`GraphBatch::star`] for each star.
///
/// Time is cut into N blocks of τ = max(1, ⌊T^(1/3)/|R|^(1/4)⌋) rounds. Each block follows one base drawn from p, and
/// feeds it its losses over p(base), while the others advance on zero losses. Then p takes a
/// [log-barrier step](crate::log_barrier_step), mixed with 1/N of the uniform distribution. When 1/p(base) passes that
/// base's threshold ρ, the threshold becomes 2/p(base), its rate in the corral rises, and it restarts with rate η′/ρ.
/// The test is on the new p, as in Agarwal et al. (2017); the paper tests the old one.
///
/// [`Tuning::printed`] is η = |R|^(1/4)/(40 ln N · T^(1/3) ln K) and η′ = T^(−2/3). It carries Theorem 3.3's
/// Õ(√|R| T^(2/3)), and learns very slowly. The default ‡, η = √(|R| ln N/N) and η′ = √(4 |R| ln K/(τT)), learns well
/// and has no proof. It needs a horizon, and watches every round.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Corral {
    /// The rounds for which one base is followed, τ.
    block: u64,
    /// The share of uniform choice among the bases: 1/N, for N blocks.
    exploration: f64,
    /// A base's first learning rate, η′.
    base_rate: f64,
    /// What a base's rate in the corral is multiplied by when it passes its threshold, e^(1/ln T).
    rate_growth: f64,
    /// q, and each base's η in the corral.
    distribution: Vec<f64>,
    learning_rates: Vec<f64>,
    bases: Vec<Base>,
    /// The base that this block follows, the rounds left in the block, and its loss so far.
    followed: usize,
    remaining: u64,
    block_loss: f64,
}

/// A star's learner, whose batches may straddle blocks.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Base {
    learner: GraphBatch,
    /// The greatest inverse probability that it is tuned for, ρ. Past that it starts again.
    threshold: f64,
    /// What is left of its current stretch.
    action: usize,
    remaining: u64,
    probing: bool,
    /// What its current probe has been fed, or nothing if that is all zeros.
    fed: Vec<f64>,
}

impl Base {
    /// Starts a stretch if none is under way.
    fn prepare(&mut self, space: &ActionSpace, random: &mut Random) {
        if self.remaining == 0 {
            let stretch = self.learner.act(space, random);
            self.action = stretch.action().unwrap_or(self.action);
            (self.remaining, self.probing) = (stretch.rounds(), stretch.watch() == Watch::Star);
        }
    }

    /// Moves on by some rounds of the current stretch.
    fn advance(&mut self, cover: &StarCover, star: usize, rounds: u64) {
        self.remaining = self.remaining.saturating_sub(rounds);
        if self.remaining == 0 && !self.fed.is_empty() {
            self.learner.learn_star(cover, star, &self.fed);
            self.fed.clear();
        }
    }
}

impl Corral {
    /// The corral with the default tuning.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Self::tuned(setting, Tuning::default())
    }

    /// The corral with this tuning, whose learning rate is the corral's own, η.
    pub fn tuned(setting: &Setting, tuning: Tuning) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let (cover, horizon) = (setting.space().cover(), setting.horizon()? as f64);
        let (hubs, log_actions) = (cover.hubs().len(), setting.log_actions());
        let (count, root) = (hubs as f64, libm::cbrt(horizon));
        let block = tuning.batch_scale(1, (root / count.sqrt().sqrt() * (1.0 + 1e-12)).floor())?;
        if block.fract() != 0.0 {
            return Err(LearnerError::Unfit(format!("the corral's tau is {block}, but must be a whole number")));
        }
        // A single block has nothing to learn from; counting it as two keeps the logarithms positive.
        let blocks = (horizon / block).max(2.0);
        let (learning_rate, base_rate) = if tuning.printed {
            (count.sqrt().sqrt() / (40.0 * libm::log(blocks) * root * log_actions), 1.0 / (root * root))
        } else {
            ((count * libm::log(blocks) / blocks).sqrt(), (4.0 * count * log_actions / (block * horizon)).sqrt())
        };
        let learning_rate = within(LEARNING_RATE, tuning.learning_rate(learning_rate), 1e-50..=1e50)?;
        let threshold = 2.0 * count;
        let base = |star| {
            let learner = GraphBatch::on_star(cover, star, (base_rate / threshold, block))?;
            Ok(Base { learner, threshold, action: cover.hubs()[star], remaining: 0, probing: false, fed: Vec::new() })
        };
        Ok(Self {
            block: block as u64,
            exploration: 1.0 / blocks,
            base_rate,
            rate_growth: libm::exp(1.0 / libm::log(horizon.max(2.0))),
            distribution: vec![1.0 / count; hubs],
            learning_rates: vec![learning_rate; hubs],
            bases: (0..hubs).map(base).collect::<Result<_, LearnerError>>()?,
            followed: 0,
            remaining: 0,
            block_loss: 0.0,
        })
    }

    /// p(base).
    fn base_probability(&self, base: usize) -> f64 {
        (1.0 - self.exploration) * self.distribution[base] + self.exploration / self.bases.len() as f64
    }

    fn end_block(&mut self, space: &ActionSpace, random: &mut Random) {
        let followed = self.followed;
        let estimate = std::mem::take(&mut self.block_loss) / self.block as f64 / self.base_probability(followed);
        let loss = |base| if base == followed { estimate } else { 0.0 };
        log_barrier::step(&mut self.distribution, loss, &self.learning_rates);
        for star in 0..self.bases.len() {
            let rarity = 1.0 / self.base_probability(star);
            let base = &mut self.bases[star];
            let mut idle = if star == followed { 0 } else { self.block };
            if rarity > base.threshold {
                base.threshold = 2.0 * rarity;
                self.learning_rates[star] *= self.rate_growth;
                base.learner.restart(self.base_rate / base.threshold);
                base.fed.clear();
                (base.remaining, idle) = (0, 0);
            }
            while idle > 0 {
                base.prepare(space, random);
                let rounds = idle.min(base.remaining);
                base.advance(space.cover(), star, rounds);
                idle -= rounds;
            }
        }
    }
}

impl Learner for Corral {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        if self.remaining == 0 {
            self.followed = locate(random.uniform(), (0..self.bases.len()).map(|base| self.base_probability(base))).0;
            self.remaining = self.block;
        }
        let base = &mut self.bases[self.followed];
        base.prepare(space, random);
        let watch = if base.probing { Watch::Star } else { Watch::Own };
        Stretch::new(base.action, base.remaining.min(self.remaining), watch)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        let probability = self.base_probability(self.followed);
        let base = &mut self.bases[self.followed];
        if base.probing {
            base.fed.resize(feedback.losses().len(), 0.0);
            base.fed.iter_mut().zip(feedback.losses()).for_each(|(fed, loss)| *fed += loss / probability);
        }
        base.advance(space.cover(), self.followed, feedback.rounds());
        self.block_loss += feedback.own_loss();
        self.remaining = self.remaining.saturating_sub(feedback.rounds());
        if self.remaining == 0 {
            self.end_block(space, random);
        }
    }

    fn name(&self) -> String {
        "corral".into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        let (cover, hubs) = (space.cover(), space.cover().hubs().len());
        ensure([self.bases.len(), self.distribution.len(), self.learning_rates.len()] == [hubs; 3], "the bases")?;
        ensure(self.followed < hubs && self.block >= 1 && self.remaining <= self.block, "the block")?;
        ensure((0.0..=self.block as f64 * (1.0 + 1e-6)).contains(&self.block_loss), "the block's loss")?;
        ensure((1e-16..=0.5).contains(&self.exploration), "the exploration rate")?;
        ensure((1e-50..=1e50).contains(&self.base_rate) && (1.0..=5.0).contains(&self.rate_growth), "the rates")?;
        log_barrier::check(&self.distribution, &self.learning_rates)?;
        self.bases.iter().enumerate().try_for_each(|(star, base)| {
            let own = cover.star(star);
            ensure(if base.probing { base.action == own[0] } else { own.contains(&base.action) }, "a base's action")?;
            ensure(base.fed.iter().all(|fed| (0.0..=1e60).contains(fed)), "a base's losses")?;
            ensure(base.threshold >= 2.0, "a base's threshold")?;
            ensure(base.learner.mixture.batch_scale as u64 == self.block, "a base's batch")?;
            base.learner.validate_on(cover, star..star + 1)
        })
    }

    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        let stars = self.bases.iter().map(|base| base.learner.mixture.weights.probabilities()).zip(&self.distribution);
        Some(by_action(space.cover(), stars.flat_map(|(weights, share)| weights.map(move |weight| share * weight))))
    }

    fn probability(&self, space: &ActionSpace, action: usize, _: u64) -> Option<f64> {
        let within_star = self.bases[self.followed].learner.mixture.probability(space.cover(), action);
        Some((self.base_probability(self.followed) * within_star).min(1.0))
    }
}
