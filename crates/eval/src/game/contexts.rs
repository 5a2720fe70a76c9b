//! The context of each round.

use std::ops::Range;
use std::sync::Arc;

use sidelong_algorithms::{MAX_CONTEXTS, PlayError};

use super::GameError;

/// The context of each round, for [`Changes`](crate::Changes). Clones share their storage.
///
/// ```
/// use sidelong_eval::ContextSequence;
///
/// // Rounds are minutes, and the context is the hour of the day.
/// let hours = ContextSequence::cycle(24, 60)?;
/// assert_eq!([59, 60, 1_440].map(|round| hours.at(round)), [0, 1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct ContextSequence(Source);

#[derive(Debug, Clone)]
enum Source {
    Cycle { period: u64, rounds: u64 },
    Listed(Arc<[u32]>),
}

impl ContextSequence {
    /// The contexts 0 to `period` − 1 in turn, each for so many `rounds`, for ever.
    pub fn cycle(period: u64, rounds: u64) -> Result<Self, GameError> {
        if period == 0 || rounds == 0 {
            return Err(GameError::Changes("a cycle of contexts needs a `period` and `rounds` of at least 1".into()));
        }
        check(period - 1).map(|()| Self(Source::Cycle { period, rounds }))
    }

    /// A context for each round, as a number below [`MAX_CONTEXTS`]. They are numbered afresh, in the order in which
    /// they are first met.
    pub fn listed(contexts: impl IntoIterator<Item = u32>) -> Result<Self, GameError> {
        let (mut numbers, mut met) = (Vec::new(), 0..);
        let renumber = |given: u32| {
            check(given.into())?;
            numbers.resize(numbers.len().max(given as usize + 1), None);
            Ok(*numbers[given as usize].get_or_insert_with(|| met.next().unwrap_or_default()))
        };
        Ok(Self(Source::Listed(contexts.into_iter().map(renumber).collect::<Result<_, GameError>>()?)))
    }

    /// The context of a round, from 0. It panics if the contexts have [ended](Self::round_count).
    #[inline]
    pub fn at(&self, round: u64) -> usize {
        match &self.0 {
            Source::Cycle { period, rounds } => (round / rounds % period) as usize,
            Source::Listed(contexts) => contexts[round as usize] as usize,
        }
    }

    /// The number of rounds that it covers, if they end.
    pub fn round_count(&self) -> Option<u64> {
        if let Source::Listed(contexts) = &self.0 { Some(contexts.len() as u64) } else { None }
    }

    /// The first of these rounds whose context is not that of the one at their start, or else their end.
    pub(super) fn first_change(&self, Range { start, end }: Range<u64>) -> u64 {
        match &self.0 {
            Source::Cycle { period: 1, .. } => end,
            Source::Cycle { rounds, .. } => (start / rounds + 1).saturating_mul(*rounds).min(end),
            Source::Listed(_) => (start..end).find(|&round| self.at(round) != self.at(start)).unwrap_or(end),
        }
    }
}

fn check(context: u64) -> Result<(), GameError> {
    let refusal = || GameError::Changes(PlayError::TooManyContexts { limit: MAX_CONTEXTS }.to_string());
    if context < MAX_CONTEXTS as u64 { Ok(()) } else { Err(refusal()) }
}
