//! What a service is told at the start.

use std::ops::RangeInclusive;

use sidelong_graphs::Graph;

use super::error::ServiceError;
use super::roster::Roster;
use super::ticket::MAX_EXPIRY;
use super::units::Units;
use crate::MAX_HORIZON;
use crate::error::within;

/// A [`Service`](crate::Service)'s actions, units and switching cost.
#[derive(Debug, Clone)]
pub struct ServiceSetting {
    pub(super) roster: Roster,
    pub(super) units: Units,
    pub(super) switching_cost: f64,
    pub(super) horizon: Option<u64>,
    pub(super) expiry: u64,
}

impl ServiceSetting {
    /// Actions with these names, each showing only its own loss. Losses are from 0 to 1, a switch costs nothing, and a
    /// ticket stays open for 100,000 choices.
    pub fn new<Name: AsRef<str>>(actions: impl IntoIterator<Item = Name>) -> Result<Self, ServiceError> {
        let units = Units { least: 0.0, most: 1.0, are_rewards: false, clamps: false };
        Ok(Self { roster: Roster::new(actions)?, units, switching_cost: 0.0, horizon: None, expiry: 100_000 })
    }

    /// Sets which losses each action shows. The graph's vertices are matched to actions by name.
    pub fn with_graph(mut self, graph: &Graph) -> Result<Self, ServiceError> {
        self.roster.graph = self.roster.matched(graph)?;
        Ok(self)
    }

    /// Says that what is reported is a loss in this range, such as a latency: less is better.
    pub fn with_losses(self, range: RangeInclusive<f64>) -> Result<Self, ServiceError> {
        self.with_range(range, false)
    }

    /// Says that what is reported is a reward in this range: more is better.
    pub fn with_rewards(self, range: RangeInclusive<f64>) -> Result<Self, ServiceError> {
        self.with_range(range, true)
    }

    fn with_range(self, range: RangeInclusive<f64>, are_rewards: bool) -> Result<Self, ServiceError> {
        let units = Units { least: *range.start(), most: *range.end(), are_rewards, ..self.units };
        if units.is_valid() { Ok(Self { units, ..self }) } else { Err(ServiceError::Range(units.least, units.most)) }
    }

    /// Sets whether a value outside the range is taken as the nearer end, and [counted](crate::Counts::clamped), in
    /// place of being refused.
    pub fn with_clamping(self, clamps: bool) -> Self {
        Self { units: Units { clamps, ..self.units }, ..self }
    }

    /// Sets what it costs when a choice differs from the one before, in the units of the losses.
    pub fn with_switching_cost(self, cost: f64) -> Result<Self, ServiceError> {
        Ok(Self { switching_cost: within("the switching cost", cost, 0.0..=f64::MAX)?, ..self })
    }

    /// Sets the number of rounds, for a learner that is tuned by it. Such a learner refuses to choose past it.
    pub fn with_horizon(self, rounds: u64) -> Result<Self, ServiceError> {
        within("the horizon", rounds as f64, 1.0..=MAX_HORIZON as f64)?;
        Ok(Self { horizon: Some(rounds), ..self })
    }

    /// Sets how many more choices it takes for an open ticket to expire, from 1 to 10^8. Each takes up to 16 bytes.
    pub fn with_expiry(self, choices: u64) -> Result<Self, ServiceError> {
        within("the expiry", choices as f64, 1.0..=MAX_EXPIRY as f64)?;
        Ok(Self { expiry: choices, ..self })
    }
}
