//! Routes through a network.

mod components;
mod efficient;
mod unfold;

use std::collections::HashMap;

use self::unfold::{END, Unfolded};
use super::network::{Network, Step};
use super::{DecisionError, DecisionSet, Scratch};
use crate::Random;
use crate::numerics::locate;

/// `paths`: every path from a source to a target that visits no vertex twice. Random draws are uniform.
///
/// With no cycle, the oracle is one pass of dynamic programming, and the network may be of any size. Around a cycle
/// perturbed costs can sum to less than zero, and a shortest-path routine is then wrong. So wherever there are cycles,
/// the constructor lists the simple paths, within two limits, and the oracle's pass covers that list. A street
/// grid soon passes the limits: [`efficient`](Self::efficient) paths have none.
///
/// ```
/// use sidelong_algorithms::decisions::{DecisionSet, Paths, Scratch};
///
/// let paths = Paths::new([("s", "a"), ("s", "b"), ("a", "b"), ("b", "a"), ("a", "t"), ("b", "t")], "s", "t")?;
/// let mut route = Vec::new();
/// paths.minimise(&[1.0, 2.0, -3.0, -3.0, 1.0, 1.0], &mut route, &mut Scratch::default());
/// assert_eq!(paths.describe(&route).as_deref(), Some("s -> a -> b -> t"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Paths {
    network: Network,
    source: usize,
    unfolded: Unfolded,
    max_size: usize,
    /// The logarithm of the number of paths from each node.
    log_counts: Vec<f64>,
}

impl Paths {
    /// The most steps that the list may hold beyond one for each arc. Paths that start alike share those steps, and a
    /// path adds two or three on a typical network.
    pub const MAX_LISTED_STEPS: usize = 1_000_000;

    /// The most steps that the search for the list may take beyond two for each arc, dead ends included.
    pub const MAX_SEARCH_STEPS: usize = 200_000_000;

    /// The paths along these one-way arcs, which are the actions, in order.
    ///
    /// An arc is named `from->to`, and its repeats `from->to#2` and so on. Each repeat is an action of its own. An arc
    /// that is on no path, such as a loop, is an action that is never played.
    pub fn new<S: AsRef<str>>(
        arcs: impl IntoIterator<Item = (S, S)>,
        source: &str,
        target: &str,
    ) -> Result<Self, DecisionError> {
        Self::along(Network::new(arcs)?, source, target, None)
    }

    /// Dial's *efficient* paths (1971): those on which every arc leads nearer the target, by the length given with it.
    /// To count hops, give each arc a length of 1.
    ///
    /// They include every shortest path, and the oracle takes O(d) on a network of any size. The arcs are the actions,
    /// as in [`new`](Self::new), and those that lead no nearer are never played.
    ///
    /// ```
    /// use sidelong_algorithms::decisions::{DecisionSet, Paths, Scratch};
    ///
    /// let arcs = [("s", "a", 1.0), ("a", "s", 1.0), ("a", "t", 2.5), ("s", "t", 3.0), ("t", "a", 2.5)];
    /// let (paths, mut route) = (Paths::efficient(arcs, "s", "t")?, Vec::new());
    /// paths.minimise(&[0.1, 0.1, 0.1, 0.9, 0.1], &mut route, &mut Scratch::default());
    /// assert_eq!(paths.describe(&route).as_deref(), Some("s -> a -> t"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn efficient<S: AsRef<str>>(
        arcs: impl IntoIterator<Item = (S, S, f64)>,
        source: &str,
        target: &str,
    ) -> Result<Self, DecisionError> {
        let mut lengths = Vec::new();
        let network = Network::new(arcs.into_iter().map(|(from, to, length)| {
            lengths.push(length);
            (from, to)
        }))?;
        if let Some(action) = lengths.iter().position(|length| !(0.0..f64::INFINITY).contains(length)) {
            let (name, length) = (network.action_names().swap_remove(action), lengths[action]);
            return Err(DecisionError::Length(format!("arc {}, `{name}`, has the length {length}", action + 1)));
        }
        Self::along(network, source, target, Some(&lengths))
    }

    /// Every simple path, or with `lengths` the efficient ones.
    fn along(network: Network, source: &str, target: &str, lengths: Option<&[f64]>) -> Result<Self, DecisionError> {
        let (first, last) = (network.vertex(source)?, network.vertex(target)?);
        if first == last {
            let reason = format!("the source and the target are both `{source}`, so the only path has no arcs");
            return Err(DecisionError::Empty(reason));
        }
        let open = match lengths {
            Some(lengths) => efficient::leading_nearer(&network, lengths, last),
            None => vec![true; network.arcs.len()],
        };
        let unfolded = Unfolded::new(&network, &open, first, last)?;
        if unfolded.start() == END {
            let advice = "an arc goes one way, so list a two-way link in both directions";
            return Err(DecisionError::Empty(format!("no path leads from `{source}` to `{target}`; {advice}")));
        }
        let (mut max_sizes, mut log_counts) = (vec![0], vec![0.0]);
        for (_, steps) in unfolded.nodes() {
            max_sizes.push(1 + steps.iter().map(|step| max_sizes[step.to]).max().unwrap_or(0));
            let onward = steps.iter().map(|step| log_counts[step.to]);
            let most = onward.clone().fold(0.0, f64::max);
            log_counts.push(most + libm::log(onward.map(|log_count| libm::exp(log_count - most)).sum()));
        }
        Ok(Self { network, source: first, max_size: max_sizes[unfolded.start()], unfolded, log_counts })
    }

    /// Sets `decision` to the path that takes, from each node, the step whose place `choose` gives.
    fn follow(&self, decision: &mut Vec<usize>, mut choose: impl FnMut(usize, &[Step]) -> usize) {
        decision.clear();
        let mut node = self.unfolded.start();
        while node != END {
            let steps = self.unfolded.steps(node);
            let step = steps[choose(node, steps)];
            decision.push(step.action);
            node = step.to;
        }
        decision.sort_unstable();
    }
}

impl DecisionSet for Paths {
    fn action_count(&self) -> usize {
        self.network.arcs.len()
    }

    fn max_size(&self) -> usize {
        self.max_size
    }

    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) {
        let ([cost_to_end], [best_step]) = scratch.slices([self.log_counts.len()], [self.log_counts.len()]);
        cost_to_end[END] = 0.0;
        for (node, steps) in self.unfolded.nodes() {
            let totals = steps.iter().map(|step| costs[step.action] + cost_to_end[step.to]).zip(0..);
            (cost_to_end[node], best_step[node]) =
                totals.fold((f64::INFINITY, 0), |best, next| if next.0 < best.0 { next } else { best });
        }
        self.follow(decision, |node, _| best_step[node]);
    }

    fn keep_usable(&self, marked: &mut [bool], scratch: &mut Scratch) {
        const STUCK: usize = 0;
        const FINISHES: usize = 1;
        const ON_A_PATH: usize = 2;
        let ([], [states, used]) = scratch.slices([], [self.log_counts.len(), marked.len()]);
        let is_open = |step: &Step, states: &[usize]| marked[step.action] && states[step.to] != STUCK;
        states[END] = FINISHES;
        for (node, steps) in self.unfolded.nodes() {
            states[node] = if steps.iter().any(|step| is_open(step, states)) { FINISHES } else { STUCK };
        }
        used.fill(0);
        states[self.unfolded.start()] = ON_A_PATH;
        for node in (1..states.len()).rev() {
            for step in self.unfolded.steps(node) {
                if states[node] == ON_A_PATH && is_open(step, states) {
                    (states[step.to], used[step.action]) = (ON_A_PATH, 1);
                }
            }
        }
        marked.iter_mut().zip(used).for_each(|(marked, used)| *marked = *used == 1);
    }

    fn contains(&self, decision: &[usize], _: &mut Scratch) -> bool {
        let onward = |node: usize| {
            let steps = if node == END { &[] } else { self.unfolded.steps(node) };
            steps.iter().find(|step| decision.binary_search(&step.action).is_ok()).map(|step| step.to)
        };
        decision.iter().try_fold(self.unfolded.start(), |node, _| onward(node)) == Some(END)
    }

    fn action_names(&self) -> Option<Vec<String>> {
        Some(self.network.action_names())
    }

    /// The vertices in the order of travel, with a mark such as `#2` on one that is reached by a repeat of an arc.
    fn describe(&self, decision: &[usize]) -> Option<String> {
        let Network { names, arcs, .. } = &self.network;
        let leaving = decision.iter().map(|&action| Some((arcs.get(action)?.0, action)));
        let mut leaving: HashMap<usize, usize> = leaving.collect::<Option<_>>()?;
        let (mut vertex, mut route) = (self.source, vec![names[self.source].clone()]);
        while let Some(action) = leaving.remove(&vertex) {
            route.push(self.network.arrival(action));
            vertex = arcs[action].1;
        }
        (route.len() == decision.len() + 1).then(|| route.join(" -> "))
    }

    fn draw(&self, random: &mut Random, decision: &mut Vec<usize>, _: &mut Scratch) {
        self.follow(decision, |node, steps| {
            let shares = steps.iter().map(|step| libm::exp(self.log_counts[step.to] - self.log_counts[node]));
            locate(random.uniform(), shares).0
        });
    }
}
