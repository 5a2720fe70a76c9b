//! What a service tells of its actions.

use super::roster::Action;
use super::units::Units;
use crate::Estimate;

/// What a [`Service`](crate::Service) knows of one action, in the user's units.
#[derive(Debug, Clone, PartialEq)]
pub struct Belief {
    action: usize,
    name: String,
    is_available: bool,
    count: f64,
    /// The mean, its standard error and its age.
    seen: Option<(f64, f64, u64)>,
}

impl Belief {
    pub(super) fn new(id: usize, action: &Action, estimate: Option<Estimate>, units: Units, now: u64) -> Self {
        let seen = estimate.map(|it| {
            (
                units.value(action.tide * it.mean()),
                units.width() * action.tide * it.standard_error(),
                now - action.seen_at,
            )
        });
        let count = estimate.map_or(0.0, |estimate| estimate.count());
        Self { action: id, name: action.name.clone(), is_available: action.is_available, count, seen }
    }

    /// The action's [number](crate::Ticket::action).
    pub fn action(&self) -> usize {
        self.action
    }

    /// The action's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it can be chosen.
    pub fn is_available(&self) -> bool {
        self.is_available
    }

    /// Its mean loss or reward, if any has been seen.
    pub fn mean(&self) -> Option<f64> {
        self.seen.map(|seen| seen.0)
    }

    /// The [standard error](Estimate::standard_error) of that mean.
    pub fn standard_error(&self) -> Option<f64> {
        self.seen.map(|seen| seen.1)
    }

    /// The [number of values](Estimate::count) that it rests on.
    pub fn count(&self) -> f64 {
        self.count
    }

    /// How many choices have been made since the last of them arrived.
    pub fn age(&self) -> Option<u64> {
        self.seen.map(|seen| seen.2)
    }
}
