//! The trait that every decision set implements, and what can be worked out from it alone.

use crate::Random;

/// A family S of non-empty sets of actions, reached through a linear oracle. The first three methods are required.
///
/// ```
/// use sidelong_algorithms::decisions::{DecisionSet, Scratch};
///
/// /// Any two hours in a row.
/// struct Shifts;
///
/// impl DecisionSet for Shifts {
///     fn action_count(&self) -> usize {
///         24
///     }
///     fn max_size(&self) -> usize {
///         2
///     }
///     fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, _: &mut Scratch) {
///         let cost = |start: &usize| costs[*start] + costs[start + 1];
///         let start = (0..23).min_by(|one, other| cost(one).total_cmp(&cost(other))).unwrap_or(0);
///         decision.clear();
///         decision.extend([start, start + 1]);
///     }
/// }
///
/// let space = sidelong_algorithms::ActionSpace::semi_bandit(std::sync::Arc::new(Shifts))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait DecisionSet: Send + Sync {
    /// The number of actions, d.
    fn action_count(&self) -> usize;

    /// The number of actions in the largest decision, m.
    fn max_size(&self) -> usize;

    /// Sets `decision` to the actions, in rising order, of a member of S with the least total cost. There is one cost
    /// for each action. Costs are finite, and may be negative.
    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch);

    /// [`minimise`](Self::minimise), over the members that use only `available` actions. It returns whether there is
    /// one; if not, `decision` means nothing.
    ///
    /// The default makes each other action dearer than any two decisions can differ by, and asks the oracle once.
    fn minimise_available(
        &self,
        costs: &[f64],
        available: &[bool],
        decision: &mut Vec<usize>,
        scratch: &mut Scratch,
    ) -> bool {
        let dear = outweighing(costs, self.max_size());
        let mut masked = std::mem::take(&mut scratch.masked);
        masked.clear();
        masked.extend(costs.iter().zip(available).map(|(&cost, &available)| if available { cost } else { dear }));
        self.minimise(&masked, decision, scratch);
        scratch.masked = masked;
        decision.iter().all(|&action| available[action])
    }

    /// Leaves `marked` only the actions that are in some member that uses marked actions alone.
    ///
    /// The default asks the oracle for a member with the most actions not yet found, until there is none: at most d
    /// times, and often about d/m.
    fn keep_usable(&self, marked: &mut [bool], scratch: &mut Scratch) {
        if self.is_top_m() {
            if marked.iter().filter(|&&marked| marked).count() < self.max_size() {
                marked.fill(false);
            }
            return;
        }
        let (mut costs, mut member) = (std::mem::take(&mut scratch.costs), std::mem::take(&mut scratch.decision));
        costs.clear();
        costs.resize(marked.len(), -1.0);
        while self.minimise_available(&costs, marked, &mut member, scratch)
            && member.iter().any(|&action| costs[action] < 0.0)
        {
            member.iter().for_each(|&action| costs[action] = 0.0);
        }
        marked.iter_mut().zip(&costs).for_each(|(marked, &cost)| *marked = cost == 0.0);
        (scratch.costs, scratch.decision) = (costs, member);
    }

    /// Whether `decision`, whose actions exist and are in rising order, is a member of S. Every move is checked by it.
    ///
    /// The default asks the oracle: nothing else is as cheap as a member when its actions cost −1 and the rest 1.
    fn contains(&self, decision: &[usize], scratch: &mut Scratch) -> bool {
        if self.is_top_m() {
            return decision.len() == self.max_size();
        }
        let (mut costs, mut cheapest) = (std::mem::take(&mut scratch.costs), std::mem::take(&mut scratch.decision));
        costs.clear();
        costs.resize(self.action_count(), 1.0);
        decision.iter().for_each(|&action| costs[action] = -1.0);
        self.minimise(&costs, &mut cheapest, scratch);
        let is_member = cheapest == decision;
        (scratch.costs, scratch.decision) = (costs, cheapest);
        is_member
    }

    /// The actions' names, if they are not "0", "1", ….
    fn action_names(&self) -> Option<Vec<String>> {
        None
    }

    /// What a report calls a decision, if not the list of its actions' names.
    fn describe(&self, _decision: &[usize]) -> Option<String> {
        None
    }

    /// Sets `decision` to a random member of S, for the controls [`Uniform`](crate::baselines::Uniform) and
    /// [`Stay`](crate::baselines::Stay).
    ///
    /// The default asks the oracle about independent costs, uniform in [−1/2, 1/2). Every member then has some chance,
    /// and the chances are equal if relabelling the actions can take any member to any other. Override it where a
    /// uniform draw needs more.
    fn draw(&self, random: &mut Random, decision: &mut Vec<usize>, scratch: &mut Scratch) {
        draw_by_costs(self, random, decision, scratch);
    }

    /// Whether S is every set of exactly m actions. A learner can then tell whether the oracle would choose an action
    /// from the action's rank alone.
    fn is_top_m(&self) -> bool {
        false
    }
}

/// Working space that an oracle can reuse from call to call, so that it need not allocate.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    numbers: Vec<f64>,
    indices: Vec<usize>,
    /// For the trait's own methods, which call the oracle.
    costs: Vec<f64>,
    masked: Vec<f64>,
    decision: Vec<usize>,
}

impl Scratch {
    /// Lends a slice of numbers and a slice of indices for each length given. They hold whatever was left in them.
    #[inline]
    pub fn slices<const N: usize, const I: usize>(
        &mut self,
        numbers: [usize; N],
        indices: [usize; I],
    ) -> ([&mut [f64]; N], [&mut [usize]; I]) {
        (carve(&mut self.numbers, numbers), carve(&mut self.indices, indices))
    }
}

#[inline]
fn carve<T: Clone + Default, const N: usize>(store: &mut Vec<T>, lengths: [usize; N]) -> [&mut [T]; N] {
    store.resize(store.len().max(lengths.iter().sum()), T::default());
    let mut rest = store.as_mut_slice();
    lengths.map(|length| rest.split_off_mut(..length).unwrap_or_default())
}

/// A cost that is more than any two decisions of at most `size` actions can differ by.
pub(crate) fn outweighing(costs: &[f64], size: usize) -> f64 {
    let greatest = costs.iter().fold(0.0, |greatest, cost| if cost.abs() > greatest { cost.abs() } else { greatest });
    if greatest == 0.0 { 1.0 } else { 4.0 * size as f64 * greatest }
}

/// The oracle's answer to independent costs, uniform in [−1/2, 1/2).
pub(super) fn draw_by_costs<S: DecisionSet + ?Sized>(
    set: &S,
    random: &mut Random,
    decision: &mut Vec<usize>,
    scratch: &mut Scratch,
) {
    let mut costs = std::mem::take(&mut scratch.costs);
    costs.clear();
    costs.extend((0..set.action_count()).map(|_| random.uniform() - 0.5));
    set.minimise(&costs, decision, scratch);
    scratch.costs = costs;
}

/// The cheapest member of S or, in the graph game, the first of the cheapest actions.
pub(crate) fn choose(set: Option<&dyn DecisionSet>, costs: &[f64], choice: &mut Vec<usize>, scratch: &mut Scratch) {
    if let Some(set) = set {
        return set.minimise(costs, choice, scratch);
    }
    choice.clear();
    choice.extend((0..costs.len()).reduce(|best, next| if costs[next] < costs[best] { next } else { best }));
}

/// What [`choose`] gives, for a caller that keeps no room for it.
pub(crate) fn cheapest(set: Option<&dyn DecisionSet>, costs: &[f64]) -> Vec<usize> {
    let mut choice = Vec::new();
    choose(set, costs, &mut choice, &mut Scratch::default());
    choice
}

/// Whether any list of numbers, such as a loaded one, is a member of S.
pub(crate) fn contains(set: &dyn DecisionSet, decision: &[usize]) -> bool {
    decision.is_sorted_by(|one, next| one < next)
        && decision.last().is_some_and(|&last| last < set.action_count())
        && set.contains(decision, &mut Scratch::default())
}

/// The share of 1,024 decisions from `draw` that include each action, whose standard error is at most 1/64. The draws
/// come from a fixed stream of their own, so asking changes nothing.
pub(crate) fn estimate_marginals(action_count: usize, mut draw: impl FnMut(&mut Random, &mut Vec<usize>)) -> Vec<f64> {
    const DRAWS: u32 = 1024;
    let (mut random, mut decision, mut shares) = (Random::new(0), Vec::new(), vec![0.0; action_count]);
    for _ in 0..DRAWS {
        draw(&mut random, &mut decision);
        decision.iter().for_each(|&action| shares[action] += 1.0 / f64::from(DRAWS));
    }
    shares
}
