//! 0/1 losses whose means change at set rounds.

use std::ops::Range;

use crate::error::{check_count, check_means, require};
use crate::{Adversary, AdversaryError, Bernoulli};

/// [`Bernoulli`] losses whose means change from one phase to the next. After the last phase the first comes again.
///
/// A total of means costs the number of phases that it meets, and never more than two cycles of them.
///
/// ```
/// use sidelong_adversaries::{Adversary, Phases};
///
/// // Action 0 leads for 900 rounds, and then action 1 for 100.
/// let mut ambush = Phases::new([(900, vec![0.25, 0.5]), (100, vec![1.0, 0.0])], 7)?;
/// assert_eq!(ambush.mean_total(0..1_000, 0), 325.0);
/// # Ok::<(), sidelong_adversaries::AdversaryError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Phases {
    /// Phase `i` uses the coins at `i` modulo their number. All share one seed.
    coins: Vec<Bernoulli>,
    /// The round after each phase of the first cycle.
    ends: Vec<u64>,
    /// The rounds last looked up, and their place in `coins`.
    current: (Range<u64>, usize),
    scratch: Vec<f64>,
}

impl Phases {
    /// Takes each phase's number of rounds, at least 1, and its mean loss for each action.
    pub fn new(phases: impl IntoIterator<Item = (u64, Vec<f64>)>, seed: u64) -> Result<Self, AdversaryError> {
        let (lengths, means): (Vec<u64>, Vec<Vec<f64>>) = phases.into_iter().unzip();
        require(!lengths.is_empty(), "the number of phases", 0.0, "at least 1")?;
        require(!lengths.contains(&0), "the length of a phase", 0.0, "at least 1")?;
        Self::assemble(lengths, means, seed)
    }

    /// Phases of growing length in which the actions keep their gaps, while all are first cheap and then dear.
    ///
    /// The means are shifted down until the least is 0, then up until the greatest is 1, and so on. Phase `i`, from
    /// 0, lasts ⌊`growth`^i⌋ rounds, with `growth` at least 1.01. A method that compares averages taken at different
    /// times is misled. Zimmert and Seldin (2021) test on losses of this kind.
    pub fn alternating(means: &[f64], growth: f64, seed: u64) -> Result<Self, AdversaryError> {
        check_means(means)?;
        require(growth >= 1.01 && growth.is_finite(), "the growth", growth, "finite and at least 1.01")?;
        let (least, most) = means.iter().fold((1.0, 0.0), |(least, most), &mean| (mean.min(least), mean.max(most)));
        let cheap = means.iter().map(|mean| mean - least).collect();
        let dear = means.iter().map(|mean| 1.0 - (most - mean)).collect();
        let lengths = std::iter::successors(Some(1.0), |length| Some(length * growth)).map(|length| length as u64);
        Self::assemble(lengths, vec![cheap, dear], seed)
    }

    fn assemble(
        lengths: impl IntoIterator<Item = u64>,
        means: Vec<Vec<f64>>,
        seed: u64,
    ) -> Result<Self, AdversaryError> {
        means.iter().try_for_each(|phase| check_count("a phase", phase.len(), means[0].len()))?;
        let coins = means.into_iter().map(|means| Bernoulli::new(means, seed)).collect::<Result<_, _>>()?;
        // No round reaches `u64::MAX`, so a phase that ends there is the last.
        let ends = lengths.into_iter().scan(0u64, |end, length| {
            (*end < u64::MAX).then(|| {
                *end = end.saturating_add(length);
                *end
            })
        });
        Ok(Self { coins, ends: ends.collect(), current: (0..0, 0), scratch: Vec::new() })
    }

    fn cycle(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }

    /// The round after the phase that holds `round`, and that phase's place in `coins`.
    #[inline]
    fn locate(&mut self, round: u64) -> (u64, usize) {
        if !self.current.0.contains(&round) {
            let within = round % self.cycle();
            let phase = self.ends.partition_point(|&end| end <= within);
            self.current = (round..round.saturating_add(self.ends[phase] - within), phase % self.coins.len());
        }
        (self.current.0.end, self.current.1)
    }

    /// Takes the rounds of one phase off the front of `rounds`.
    #[inline]
    fn take_piece(&mut self, rounds: &mut Range<u64>) -> Option<(Range<u64>, usize)> {
        (!rounds.is_empty()).then(|| {
            let (end, coins) = self.locate(rounds.start);
            let end = end.min(rounds.end);
            (std::mem::replace(&mut rounds.start, end)..end, coins)
        })
    }

    fn add_up(&mut self, mut rounds: Range<u64>, action: usize) -> f64 {
        let mut total = 0.0;
        while let Some((piece, coins)) = self.take_piece(&mut rounds) {
            total += self.coins[coins].mean_total(piece, action);
        }
        total
    }
}

impl Adversary for Phases {
    fn action_count(&self) -> usize {
        self.coins[0].action_count()
    }

    fn loss(&mut self, round: u64, action: usize) -> f64 {
        let (_, coins) = self.locate(round);
        self.coins[coins].loss(round, action)
    }

    fn mean(&mut self, round: u64, action: usize) -> f64 {
        let (_, coins) = self.locate(round);
        self.coins[coins].mean(round, action)
    }

    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        let (length, cycle) = (rounds.end.saturating_sub(rounds.start), self.cycle());
        if length < cycle {
            return self.add_up(rounds, action);
        }
        (length / cycle) as f64 * self.add_up(0..cycle, action)
            + self.add_up(rounds.end - length % cycle..rounds.end, action)
    }

    fn phase_end(&mut self, round: u64) -> u64 {
        self.locate(round).0
    }

    fn loss_totals(&mut self, mut rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        let (piece, coins) = self.take_piece(&mut rounds).unwrap_or_default();
        self.coins[coins].loss_totals(piece, actions, totals);
        while let Some((piece, coins)) = self.take_piece(&mut rounds) {
            self.scratch.resize(totals.len(), 0.0);
            self.coins[coins].loss_totals(piece, actions, &mut self.scratch);
            totals.iter_mut().zip(&self.scratch).for_each(|(total, part)| *total += part);
        }
    }
}
