//! A decision set that takes its actions' names from a loss table's header.

use std::sync::Arc;

use sidelong_algorithms::decisions::{DecisionSet, Scratch};
use sidelong_algorithms::{ActionSpace, LearnerError, Random};

/// Whether these columns should name the actions, in order: the decision set has no names of its own, and the header is
/// not just its actions' numbers.
pub(super) fn takes_names(space: &ActionSpace, header: &[String]) -> bool {
    header.len() == space.action_count()
        && header.iter().any(|name| space.graph().find(name).is_none())
        && space.decisions().is_some_and(|set| set.action_names().is_none())
}

/// The same actions, with the names of this header if their decision set [`takes_names`].
pub(crate) fn named(space: &ActionSpace, header: Option<&[String]>) -> Result<ActionSpace, LearnerError> {
    match space.shared_decisions().zip(header.filter(|header| takes_names(space, header))) {
        Some((set, names)) => ActionSpace::semi_bandit(Arc::new(Named { set, names: names.to_vec() })),
        None => Ok(space.clone()),
    }
}

struct Named {
    set: Arc<dyn DecisionSet>,
    names: Vec<String>,
}

impl DecisionSet for Named {
    fn action_count(&self) -> usize {
        self.names.len()
    }
    fn max_size(&self) -> usize {
        self.set.max_size()
    }
    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) {
        self.set.minimise(costs, decision, scratch);
    }
    fn minimise_available(&self, costs: &[f64], open: &[bool], best: &mut Vec<usize>, scratch: &mut Scratch) -> bool {
        self.set.minimise_available(costs, open, best, scratch)
    }
    fn keep_usable(&self, marked: &mut [bool], scratch: &mut Scratch) {
        self.set.keep_usable(marked, scratch);
    }
    fn action_names(&self) -> Option<Vec<String>> {
        Some(self.names.clone())
    }
    fn describe(&self, decision: &[usize]) -> Option<String> {
        self.set.describe(decision)
    }
    fn draw(&self, random: &mut Random, decision: &mut Vec<usize>, scratch: &mut Scratch) {
        self.set.draw(random, decision, scratch);
    }
    fn is_top_m(&self) -> bool {
        self.set.is_top_m()
    }
}
