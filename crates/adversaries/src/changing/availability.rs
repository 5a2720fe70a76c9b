//! The actions that can be played in each round.

use crate::error::check_fraction;
use crate::{Adversary, AdversaryError, Bernoulli, LossTable};

/// Which actions can be played in each round. Like the losses, it is fixed in advance.
///
/// ```
/// let mut closures = sidelong_adversaries::Availability::independent(vec![1.0, 0.0, 1.0], 7)?;
/// assert!(closures.available(12).eq([0, 2]));
/// # Ok::<(), sidelong_adversaries::AdversaryError>(())
/// ```
pub struct Availability {
    /// 1 where an action is available, and 0 where it is not.
    marks: Box<dyn Adversary>,
}

impl Availability {
    /// Each action is available with its own probability, independently in every round.
    pub fn independent(probabilities: Vec<f64>, seed: u64) -> Result<Self, AdversaryError> {
        probabilities.iter().try_for_each(|&probability| check_fraction("the probability", probability))?;
        Ok(Self { marks: Box::new(Bernoulli::new(probabilities, seed)?) })
    }

    /// An action is available in the rounds where its column has 1. Every other entry must be 0.
    pub fn table(mut table: LossTable) -> Result<Self, AdversaryError> {
        for round in 0..table.round_count().unwrap_or(0) {
            for action in 0..table.action_count() {
                let value = table.loss(round, action);
                if value != 0.0 && value != 1.0 {
                    let action = table.names().map_or(action.to_string(), |names| names[action].clone());
                    return Err(AdversaryError::NotZeroOrOne { round, action, value });
                }
            }
        }
        Ok(Self { marks: Box::new(table) })
    }

    /// The number of actions.
    pub fn action_count(&self) -> usize {
        self.marks.action_count()
    }

    /// The number of rounds that it covers, if they end.
    pub fn round_count(&self) -> Option<u64> {
        self.marks.round_count()
    }

    /// The actions that are available in a round, counted from 0, in rising order. It may panic past the last round.
    pub fn available(&mut self, round: u64) -> impl Iterator<Item = usize> {
        (0..self.action_count()).filter(move |&action| self.marks.loss(round, action) == 1.0)
    }
}

impl std::fmt::Debug for Availability {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Availability").field("actions", &self.action_count()).finish_non_exhaustive()
    }
}
