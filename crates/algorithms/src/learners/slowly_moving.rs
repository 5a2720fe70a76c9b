//! Exponential weights that seldom move far.

use serde::{Deserialize, Serialize};

use crate::error::{LEARNING_RATE, ensure, within};
use crate::{ActionSpace, Cost, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// `slowly-moving`: the Slowly Moving Bandit (Koren, Livni and Mansour 2017, Algorithm 1), for actions on a line whose
/// moves cost their distance. It ignores the graph.
///
/// The actions are the leaves of a binary tree. Each round draws a *level* d with chance 2^−(d + 1), and the next action
/// comes from the block of 2^d leaves that holds this one. The update keeps the mass of that block and of all above it.
///
/// With η = 1/√(KT), loss regret is O(√(KT) log K), and with actions 1/K apart it moves O((T/K) log K) in all. A round
/// costs O(log K). The paper's K is a power of two; here some actions get two leaves, and K is the number of leaves.
///
/// ```
/// use sidelong_algorithms::{Live, Setting, SlowlyMoving};
///
/// let setting = Setting::new(&sidelong_graphs::generate::empty(12)?).with_horizon(20_000)?;
/// let mut live = Live::new(setting, 7, SlowlyMoving::new)?;
/// for _ in 0..20_000 {
///     live.act()?;
///     live.report_with(|price| price.abs_diff(8) as f64 / 8.0)?;
/// }
/// assert_eq!(live.leader(), Some(vec![8]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SlowlyMoving {
    learning_rate: f64,
    /// The actions, in their order on the line.
    line: Vec<usize>,
    /// Decides which actions have two leaves. The first move draws it, so that no position is favoured.
    offset: Option<usize>,
    /// Each node's share of its parent's mass. Node n has children 2n and 2n + 1, and the second half are the leaves.
    shares: Vec<f64>,
    /// The node of the last action's leaf.
    leaf: usize,
    level: u32,
}

impl SlowlyMoving {
    /// Tuned for the setting's horizon.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        let leaves = setting.space().action_count().next_power_of_two();
        Self::with_learning_rate(setting, 1.0 / (leaves as f64 * setting.horizon()? as f64).sqrt())
    }

    /// With this η, at most 1, and no need of a horizon.
    pub fn with_learning_rate(setting: &Setting, learning_rate: f64) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        within(LEARNING_RATE, learning_rate, 1e-100..=1.0)?;
        let line = line(setting.cost(), setting.space().action_count());
        let leaves = line.len().next_power_of_two();
        Ok(Self {
            learning_rate,
            line,
            offset: None,
            shares: vec![0.5; 2 * leaves],
            leaf: leaves,
            level: leaves.ilog2(),
        })
    }

    /// The level of the block that the next action comes from.
    pub fn level(&self) -> u32 {
        self.level
    }

    fn leaves(&self) -> usize {
        self.shares.len() / 2
    }

    fn action_at(&self, leaf: usize, offset: usize) -> usize {
        let place = (leaf - self.leaves()) as u64 * self.line.len() as u64 + offset as u64;
        self.line[(place >> self.leaves().ilog2()) as usize]
    }

    /// The last leaf's mass, unless some block of 2^d leaves that holds it, short of the whole, has less than 2^d η.
    fn mass_if_sound(&self) -> Option<f64> {
        (0..self.leaves().ilog2()).rev().try_fold(1.0, |above, level| {
            let mass = above * self.shares[self.leaf >> level];
            (mass >= f64::from(1u32 << level) * self.learning_rate).then_some(mass)
        })
    }
}

/// The actions by their falling cost to one end, which is their order wherever the costs are those of a line.
fn line(cost: &Cost, actions: usize) -> Vec<usize> {
    let end = (0..actions).max_by(|&one, &other| cost.between(0, one).total_cmp(&cost.between(0, other))).unwrap_or(0);
    let mut line = Vec::from_iter(0..actions);
    line.sort_by(|&one, &other| cost.between(other, end).total_cmp(&cost.between(one, end)));
    line
}

impl Learner for SlowlyMoving {
    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        let offset = *self.offset.get_or_insert_with(|| random.below(self.line.len()));
        self.leaf >>= self.level;
        for _ in 0..self.level {
            self.leaf = 2 * self.leaf + usize::from(random.uniform() >= self.shares[2 * self.leaf]);
        }
        Stretch::new(self.action_at(self.leaf, offset), 1, Watch::Own)
    }

    /// The paper's update multiplies the odds of the block at each level d below the new one by e^(−2η x_d), and the
    /// block above by m = e^(−η x_(d+1)). So the next factor is m², and one exponential serves every level.
    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, random: &mut Random) {
        self.level = random.bits().trailing_ones().min(self.leaves().ilog2());
        if self.level == 0 || feedback.own_loss() == 0.0 {
            return;
        }
        let Some(mass) = self.mass_if_sound() else { return };
        let mut factor = libm::exp(-2.0 * self.learning_rate * feedback.own_loss() / mass);
        for node in (0..self.level).map(|level| self.leaf >> level) {
            let (own, other) = (factor * self.shares[node], self.shares[node ^ 1]);
            (self.shares[node], self.shares[node ^ 1]) = (own / (own + other), other / (own + other));
            factor = (own + other) * (own + other);
        }
    }

    fn name(&self) -> String {
        "slowly-moving".into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        within(LEARNING_RATE, self.learning_rate, 1e-100..=1.0)?;
        let (mut sorted, actions) = (self.line.clone(), space.action_count());
        sorted.sort_unstable();
        ensure(sorted.into_iter().eq(0..actions) && self.offset.is_none_or(|offset| offset < actions), "the line")?;
        let is_split = |&[left, right]: &[f64; 2]| left > 0.0 && right > 0.0 && (left + right - 1.0).abs() < 1e-9;
        let is_tree = self.shares.len() == 2 * actions.next_power_of_two();
        ensure(is_tree && self.shares.as_chunks().0.iter().all(is_split), "the weights")?;
        let is_leaf = (self.leaves()..self.shares.len()).contains(&self.leaf);
        ensure(is_leaf && self.level <= self.leaves().ilog2(), "the last action")
    }

    fn weights(&self, _: &ActionSpace) -> Option<Vec<f64>> {
        let actions = self.line.len();
        let Some(offset) = self.offset else { return Some(vec![1.0 / actions as f64; actions]) };
        let (mut masses, mut weights) = (vec![1.0; self.shares.len()], vec![0.0; actions]);
        (2..masses.len()).for_each(|node| masses[node] = masses[node / 2] * self.shares[node]);
        (self.leaves()..masses.len()).for_each(|leaf| weights[self.action_at(leaf, offset)] += masses[leaf]);
        Some(weights)
    }
}
