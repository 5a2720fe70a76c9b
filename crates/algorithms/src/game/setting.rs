//! Everything that a learner is told before the first round.

use crate::error::within;
use crate::{ActionSpace, Cost, LearnerError};

/// The longest horizon. Counts of rounds up to it are exact in an `f64`.
pub const MAX_HORIZON: u64 = 1_000_000_000_000_000;

/// The longest memory that a learner can be told of.
pub const MAX_MEMORY: u64 = 1_000_000;

/// The greatest switching cost, in units of the greatest loss.
pub const MAX_SWITCHING_COST: f64 = 1e12;

/// The actions, the horizon, the switching cost and the adversary's memory.
///
/// ```
/// # use sidelong_algorithms::Setting;
/// let graph = sidelong_graphs::generate::stars(4, 8)?;
/// let setting = Setting::new(&graph).with_horizon(1_000_000)?.with_switching_cost(2.0)?;
/// assert_eq!(setting.visit_price(), 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Setting {
    pub(crate) space: ActionSpace,
    horizon: Option<u64>,
    memory: u64,
}

impl Setting {
    /// A game on a `&Graph` or an [`ActionSpace`], with no horizon, a switching cost of 1 and an oblivious adversary.
    pub fn new(space: impl Into<ActionSpace>) -> Self {
        Self { space: space.into(), horizon: None, memory: 1 }.costing(Cost::from(1.0))
    }

    /// Sets the number of rounds, T, from 1 to [`MAX_HORIZON`].
    pub fn with_horizon(self, rounds: u64) -> Result<Self, LearnerError> {
        within("the horizon", rounds as f64, 1.0..=MAX_HORIZON as f64)?;
        Ok(Self { horizon: Some(rounds), ..self })
    }

    /// Sets what a change of action costs: one number, c, or a [`Cost`] that depends on the move. No move may cost more
    /// than [`MAX_SWITCHING_COST`]. The first round counts as a move.
    pub fn with_switching_cost(self, cost: impl Into<Cost>) -> Result<Self, LearnerError> {
        let largest = self.space.decisions().map(|decisions| decisions.max_size());
        let cost = cost.into().fitted(self.space.action_count(), largest)?;
        let name = if cost.is_constant() { "the switching cost" } else { "the greatest switching cost" };
        within(name, cost.greatest(), 0.0..=MAX_SWITCHING_COST)?;
        Ok(self.costing(cost))
    }

    fn costing(mut self, cost: Cost) -> Self {
        self.space.cost = cost;
        self
    }

    /// Sets how many actions a loss depends on, this round's included: m, from 1 to [`MAX_MEMORY`].
    ///
    /// A round is *settled* when those actions are all the same. Only a settled round shows the losses of others.
    /// The semi-bandit game has no memory, and nor has a game whose graph changes.
    pub fn with_memory(self, memory: u64) -> Result<Self, LearnerError> {
        within("the memory", memory as f64, 1.0..=MAX_MEMORY as f64)?;
        if memory > 1 && self.space.decisions().is_some() {
            return Err(LearnerError::Unfit("the semi-bandit game needs an adversary with no memory".into()));
        }
        if memory > 1 && self.space.graphs_change() {
            return Err(LearnerError::Unfit("a graph that changes needs an adversary with no memory".into()));
        }
        Ok(Self { memory, ..self })
    }

    /// Takes the cover with these hubs in place of the default. The paper's are those of
    /// [`StarCover::greedy`](sidelong_graphs::StarCover::greedy).
    pub fn with_hubs(self, hubs: &[usize]) -> Result<Self, LearnerError> {
        Ok(Self { space: self.space.with_hubs(hubs)?, ..self })
    }

    /// What can be played.
    #[inline]
    pub fn space(&self) -> &ActionSpace {
        &self.space
    }

    /// The number of rounds, or [`LearnerError::NeedsHorizon`] for a constructor to pass on.
    #[inline]
    pub fn horizon(&self) -> Result<u64, LearnerError> {
        match self.horizon {
            Some(rounds) => Ok(rounds),
            None => Err(LearnerError::NeedsHorizon),
        }
    }

    /// What each move costs.
    pub fn cost(&self) -> &Cost {
        self.space.cost()
    }

    /// What a change of action costs, c. Where that depends on the move, it is the greatest cost.
    pub fn switching_cost(&self) -> f64 {
        self.cost().greatest()
    }

    /// How many actions a loss depends on.
    #[inline]
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The price of one visit to a hub and back: P = 1 + 2c + 2(m − 1).
    pub fn visit_price(&self) -> f64 {
        1.0 + 2.0 * self.switching_cost() + 2.0 * self.warm_up() as f64
    }

    /// How many rounds are unsettled after a switch: m − 1.
    #[inline]
    pub(crate) fn warm_up(&self) -> u64 {
        self.memory - 1
    }

    /// ln K. One action counts as two, which keeps every tuning finite where there is no choice to make.
    pub(crate) fn log_actions(&self) -> f64 {
        libm::log(self.space.action_count().max(2) as f64)
    }

    /// The horizon, if the adversary is oblivious: the case that the bounds with constants are for.
    pub(crate) fn oblivious_horizon(&self) -> Option<f64> {
        self.horizon.filter(|_| self.memory == 1).map(|rounds| rounds as f64)
    }

    /// The game as it looks to a learner each of whose rounds lasts `batch` ≥ 1 of these.
    pub fn in_batches_of(&self, batch: u64) -> Result<Self, LearnerError> {
        within("the batch", batch as f64, 1.0..=MAX_HORIZON as f64)?;
        let (horizon, memory) = (self.horizon.map(|rounds| rounds.div_ceil(batch)), 1 + self.warm_up() / batch);
        Ok(Self { space: self.space.clone(), horizon, memory }.costing(self.cost().divided_by(batch as f64)))
    }
}
