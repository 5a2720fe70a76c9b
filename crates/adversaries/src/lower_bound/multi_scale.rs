//! One draw of a lower-bound construction.

use std::iter::successors;
use std::ops::Range;

use crate::adversary::length;
use crate::{Adversary, MultiScaleWalk, Noise};

/// The losses that a [`Construction`](crate::Construction) draws for one run.
///
/// In round t, counted from 1, an active action loses Wₜ + 1/2, less ε if it is the best, clipped to [0, 1]. Every
/// other action loses 1. An active action's total costs O(1) a round, so a run costs Θ(T). One pass serves every
/// action that is asked about over the same rounds.
///
/// Under [`ActiveSet::FewObservers`](crate::ActiveSet::FewObservers) each active action also has a walk of its own,
/// which is added under one fair sign that all share in a round, and losses are clipped to [1/4, 3/4]. Means leave
/// those walks out, since their totals are larger than the floor at any horizon that can be played. That choice is ours.
#[derive(Debug, Clone)]
pub struct MultiScale {
    parts: Parts,
    is_active: Vec<bool>,
    /// The rounds last totalled, and the total of means for an ordinary active action and for the best.
    totalled: (Range<u64>, [f64; 2]),
}

#[derive(Debug, Clone)]
pub(super) struct Parts {
    pub active: Vec<usize>,
    pub best: usize,
    pub epsilon: f64,
    pub sigma: f64,
    pub walk: MultiScaleWalk,
    pub noise: Option<OwnNoise>,
    /// What an active action's loss is clipped to.
    pub range: [f64; 2],
}

/// What hides the best action from one that shows two active ones.
#[derive(Debug, Clone, Copy)]
pub(super) enum OwnNoise {
    /// A fresh number in each round.
    Fresh(Noise),
    /// A multi-scale walk for each action, under the round's sign.
    Walks { steps: Noise, signs: Noise },
}

impl OwnNoise {
    /// In units of σ. A walk is summed afresh from its steps, in O(log t), so that none is stored.
    #[inline]
    fn at(self, round: u64, action: usize) -> f64 {
        match self {
            Self::Fresh(noise) => noise.normal(round, action),
            Self::Walks { steps, signs } => {
                let lineage = successors(Some(round.wrapping_add(1)), |&time| Some(MultiScaleWalk::parent(time)));
                let value: f64 = lineage.take_while(|&time| time > 0).map(|time| steps.normal(time, action)).sum();
                if signs.uniform(round, 0) < 0.5 { -value } else { value }
            }
        }
    }
}

impl MultiScale {
    pub(super) fn new(actions: usize, parts: Parts) -> Self {
        let mut is_active = vec![false; actions];
        parts.active.iter().for_each(|&action| is_active[action] = true);
        Self { parts, is_active, totalled: (0..0, [0.0; 2]) }
    }

    /// The actions that follow the walk, in rising order.
    pub fn active(&self) -> &[usize] {
        &self.parts.active
    }

    /// The best action, χ.
    pub fn best(&self) -> usize {
        self.parts.best
    }

    /// The best action's lead, ε.
    pub fn epsilon(&self) -> f64 {
        self.parts.epsilon
    }

    /// The standard deviation of the walk's steps and of the independent noise, σ.
    pub fn sigma(&self) -> f64 {
        self.parts.sigma
    }

    /// Whether each active loss has noise of its own.
    pub fn has_independent_noise(&self) -> bool {
        self.parts.noise.is_some()
    }

    /// What is added to the walk for an active action.
    #[inline]
    fn level(&self, action: usize) -> f64 {
        if action == self.parts.best { 0.5 - self.parts.epsilon } else { 0.5 }
    }

    /// The totals of an ordinary active action and of the best, carried on through `rounds`, which is not empty.
    #[inline]
    fn added(&mut self, mut totals: [f64; 2], rounds: Range<u64>) -> [f64; 2] {
        let (levels, range) = ([0.5, self.level(self.parts.best)], self.parts.range);
        let mut add = |value: f64| totals = [0, 1].map(|kind| totals[kind] + clip(value + levels[kind], range));
        // The last time is taken apart, because the one after it may not fit in 64 bits.
        self.parts.walk.for_each(rounds.start + 1..rounds.end, &mut add);
        add(self.parts.walk.at(rounds.end));
        totals
    }
}

/// Unlike `clamp`, this is two instructions.
#[inline(always)]
fn clip(loss: f64, [least, most]: [f64; 2]) -> f64 {
    let loss = if loss > least { loss } else { least };
    if loss < most { loss } else { most }
}

impl Adversary for MultiScale {
    fn action_count(&self) -> usize {
        self.is_active.len()
    }

    #[inline]
    fn loss(&mut self, round: u64, action: usize) -> f64 {
        match self.parts.noise {
            Some(noise) if self.is_active[action] => clip(
                self.parts.walk.at(round.wrapping_add(1))
                    + self.level(action)
                    + self.parts.sigma * noise.at(round, action),
                self.parts.range,
            ),
            _ => self.mean(round, action),
        }
    }

    /// The loss without its independent noise.
    #[inline]
    fn mean(&mut self, round: u64, action: usize) -> f64 {
        if self.is_active[action] {
            clip(self.parts.walk.at(round.wrapping_add(1)) + self.level(action), self.parts.range)
        } else {
            1.0
        }
    }

    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        if !self.is_active[action] || rounds.is_empty() {
            return length(&rounds);
        }
        if self.totalled.0 != rounds {
            self.totalled = (rounds.clone(), self.added([0.0; 2], rounds));
        }
        self.totalled.1[usize::from(action == self.parts.best)]
    }

    fn prepare_totals(&mut self, rounds: Range<u64>, actions: &[usize], progress: &mut Vec<f64>) -> bool {
        const PIECE: u64 = 1 << 20;
        let (pieces, totals) = match progress[..] {
            [pieces, ordinary, best] => (pieces as u64, [ordinary, best]),
            _ => (0, [0.0; 2]),
        };
        let start = rounds.start.saturating_add(pieces.saturating_mul(PIECE));
        if start >= rounds.end || self.totalled.0 == rounds || !actions.iter().any(|&action| self.is_active[action]) {
            return true;
        }
        let end = start.saturating_add(PIECE).min(rounds.end);
        let totals = self.added(totals, start..end);
        *progress = vec![(pieces + 1) as f64, totals[0], totals[1]];
        if end == rounds.end {
            self.totalled = (rounds.clone(), totals);
        }
        end == rounds.end
    }

    fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        for (total, &action) in totals.iter_mut().zip(actions) {
            *total = if self.has_independent_noise() && self.is_active[action] {
                rounds.clone().fold(0.0, |total, round| total + self.loss(round, action))
            } else {
                self.mean_total(rounds.clone(), action)
            };
        }
    }
}
