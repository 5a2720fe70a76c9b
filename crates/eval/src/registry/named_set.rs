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

/// The game on the decision set of `space`, which [`takes_names`], with these names.
pub(crate) fn with_names(space: ActionSpace, names: Vec<String>) -> Result<ActionSpace, LearnerError> {
    ActionSpace::semi_bandit(Arc::new(Named { space, names }))
}

struct Named {
    space: ActionSpace,
    names: Vec<String>,
}

impl Named {
    fn set(&self) -> &dyn DecisionSet {
        self.space.decisions().expect("only a decision set takes names")
    }
}

impl DecisionSet for Named {
    fn action_count(&self) -> usize {
        self.names.len()
    }
    fn max_size(&self) -> usize {
        self.set().max_size()
    }
    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) {
        self.set().minimise(costs, decision, scratch);
    }
    fn minimise_available(&self, costs: &[f64], open: &[bool], best: &mut Vec<usize>, scratch: &mut Scratch) -> bool {
        self.set().minimise_available(costs, open, best, scratch)
    }
    fn keep_usable(&self, marked: &mut [bool], scratch: &mut Scratch) {
        self.set().keep_usable(marked, scratch);
    }
    fn action_names(&self) -> Option<Vec<String>> {
        Some(self.names.clone())
    }
    fn describe(&self, decision: &[usize]) -> Option<String> {
        self.set().describe(decision)
    }
    fn draw(&self, random: &mut Random, decision: &mut Vec<usize>, scratch: &mut Scratch) {
        self.set().draw(random, decision, scratch);
    }
    fn is_top_m(&self) -> bool {
        self.set().is_top_m()
    }
}
