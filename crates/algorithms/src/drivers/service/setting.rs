//! What a service is told at the start.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::error::ServiceError;
use super::roster::Roster;
use super::ticket::MAX_EXPIRY;
use super::units::{Outside, Units};
use crate::error::within;
use crate::{Cost, LearnerError, MAX_HORIZON, MAX_MEMORY};

/// The widest range. Across a wider one, an `f64` cannot tell ordinary values apart.
const WIDEST: f64 = 1e13;

/// The owner's rules for the choices.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Rules {
    pub(super) exploration: f64,
    pub(super) warm_up: u64,
    pub(super) max_in_flight: Option<u64>,
}

impl Rules {
    pub(super) fn checked(self) -> Result<Self, LearnerError> {
        within("the share of choices that explore", self.exploration, 0.0..=1.0)?;
        within("the warm-up", self.warm_up as f64, 0.0..=(MAX_MEMORY - 1) as f64)?;
        within("the most tickets in flight", self.max_in_flight.unwrap_or(1) as f64, 1.0..=MAX_HORIZON as f64)?;
        Ok(self)
    }
}

/// A [`Service`](crate::Service)'s actions, units and switching cost.
#[derive(Debug, Clone)]
pub struct ServiceSetting {
    pub(super) roster: Roster,
    pub(super) units: Units,
    pub(super) switching_cost: Cost,
    pub(super) horizon: Option<u64>,
    pub(super) expiry: u64,
    pub(super) rules: Rules,
    pub(super) clamps: bool,
}

impl ServiceSetting {
    /// Actions with these names, each showing only its own loss. Losses are from 0 to 1, a switch costs nothing, and a
    /// ticket stays open for 100,000 choices.
    pub fn new<Name: AsRef<str>>(actions: impl IntoIterator<Item = Name>) -> Result<Self, ServiceError> {
        let units = Units { least: 0.0, most: 1.0, are_rewards: false, outside: Outside::Refused };
        let (rules, clamps) = (Rules::default(), false);
        Ok(Self {
            roster: Roster::new(actions)?,
            units,
            switching_cost: 0.0.into(),
            horizon: None,
            expiry: 100_000,
            rules,
            clamps,
        })
    }

    /// Sets which losses each action shows. The graph's vertices are matched to actions by name.
    pub fn with_graph(mut self, graph: &Graph) -> Result<Self, ServiceError> {
        self.roster.graph = self.roster.matched(graph)?;
        Ok(self)
    }

    /// Says that what is reported is a loss in this range, such as a latency: less is better.
    ///
    /// A finite value past it is taken too, and [counted](crate::Counts::clamped). `scout` uses it as it is, and the
    /// other learners get the range's end. The range may be up to 10^13 wide.
    pub fn with_losses(self, range: RangeInclusive<f64>) -> Result<Self, ServiceError> {
        self.with_range(range, false)
    }

    /// Says that what is reported is a reward in this range: more is better. The rules of
    /// [`with_losses`](Self::with_losses) apply.
    pub fn with_rewards(self, range: RangeInclusive<f64>) -> Result<Self, ServiceError> {
        self.with_range(range, true)
    }

    /// Says that what is reported is a reward from 0 to 1, and that any other value is a mistake.
    pub fn with_unit_rewards(self) -> Self {
        Self { units: Units { least: 0.0, most: 1.0, are_rewards: true, outside: Outside::Refused }, ..self }
    }

    fn with_range(self, range: RangeInclusive<f64>, are_rewards: bool) -> Result<Self, ServiceError> {
        let units = Units { least: *range.start(), most: *range.end(), are_rewards, outside: Outside::Kept };
        match units {
            Units { least, most, .. } if !units.is_valid() => Err(ServiceError::Range(least, most)),
            Units { least, most, .. } if units.width() > WIDEST => Err(ServiceError::TooWide(least, most)),
            _ => Ok(Self { units, ..self }),
        }
    }

    /// Sets whether any value outside the range, infinity included, is taken as the nearer end. It is
    /// [counted](crate::Counts::clamped).
    pub fn with_clamping(self, clamps: bool) -> Self {
        Self { clamps, ..self }
    }

    /// Makes this share of the choices uniform over the allowed actions, and gives every ticket its exact
    /// [probability](crate::Ticket::probability), so that the log supports off-policy estimates.
    pub fn with_exploration(self, share: f64) -> Result<Self, ServiceError> {
        Ok(Self { rules: Rules { exploration: share, ..self.rules }.checked()?, ..self })
    }

    /// Says that so many requests after a switch are not typical of their action, as with a cold cache. Their losses
    /// count toward the price of a switch, and are otherwise [set aside](crate::Counts::set_aside).
    pub fn with_warm_up(self, requests: u64) -> Result<Self, ServiceError> {
        Ok(Self { rules: Rules { warm_up: requests, ..self.rules }.checked()?, ..self })
    }

    /// Gives no action more than so many open tickets. When every allowed action has that many, a choice fails with
    /// [`ServiceError::Full`].
    pub fn with_max_in_flight(self, tickets: u64) -> Result<Self, ServiceError> {
        Ok(Self { rules: Rules { max_in_flight: Some(tickets), ..self.rules }.checked()?, ..self })
    }

    /// Sets what it costs when a choice differs from the one before, in the units of the losses: one number, or a
    /// [`Cost`] by the pair. A move from or to an action that is added later costs the greatest.
    pub fn with_switching_cost(self, cost: impl Into<Cost>) -> Result<Self, ServiceError> {
        let switching_cost = cost.into().fitted(self.roster.actions.len(), None)?;
        within("the switching cost", switching_cost.greatest(), 0.0..=f64::MAX)?;
        Ok(Self { switching_cost, ..self })
    }

    /// Sets the number of rounds, for a learner that is tuned by it. Such a learner refuses to choose past it.
    pub fn with_horizon(self, rounds: u64) -> Result<Self, ServiceError> {
        within("the horizon", rounds as f64, 1.0..=MAX_HORIZON as f64)?;
        Ok(Self { horizon: Some(rounds), ..self })
    }

    /// Sets how many more choices it takes for an open ticket to expire, from 1 to 10^8. Each takes up to 64 bytes.
    pub fn with_expiry(self, choices: u64) -> Result<Self, ServiceError> {
        within("the expiry", choices as f64, 1.0..=MAX_EXPIRY as f64)?;
        Ok(Self { expiry: choices, ..self })
    }
}
