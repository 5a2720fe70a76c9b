//! Decisions given one by one.

use std::collections::HashMap;

use super::error::check_action_count;
use super::{DecisionError, DecisionSet, Scratch};
use crate::Random;

/// `list`: the decisions given, which may differ in size. Random draws are uniform.
#[derive(Debug, Clone)]
pub struct List {
    action_count: usize,
    decisions: Vec<Vec<usize>>,
    max_size: usize,
}

impl List {
    /// These decisions, each of which lists some of `action_count` actions in any order.
    pub fn new(
        action_count: usize,
        decisions: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    ) -> Result<Self, DecisionError> {
        let mut decisions: Vec<Vec<usize>> = decisions.into_iter().map(Vec::from_iter).collect();
        decisions.iter_mut().for_each(|actions| actions.sort_unstable());
        let mut places = HashMap::new();
        for (actions, decision) in decisions.iter().zip(1..) {
            let empty = || DecisionError::Empty(format!("decision {decision} has no actions"));
            let &last = actions.last().ok_or_else(empty)?;
            return Err(DecisionError::Listing(if last >= action_count {
                format!("decision {decision} has action {last}, but the {action_count} actions are numbered from 0")
            } else if let Some(pair) = actions.windows(2).find(|pair| pair[0] == pair[1]) {
                format!("decision {decision} has action {} twice", pair[0])
            } else if let Some(earlier) = places.insert(actions, decision) {
                format!("decisions {earlier} and {decision} are the same")
            } else {
                continue;
            }));
        }
        let max_size = check_action_count(decisions.iter().map(Vec::len).max().unwrap_or(0))?;
        Ok(Self { action_count: check_action_count(action_count)?, decisions, max_size })
    }
}

impl DecisionSet for List {
    fn action_count(&self) -> usize {
        self.action_count
    }

    fn max_size(&self) -> usize {
        self.max_size
    }

    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, _: &mut Scratch) {
        let (mut cheapest, mut least) = (&self.decisions[0], f64::INFINITY);
        for actions in &self.decisions {
            let total = actions.iter().map(|&action| costs[action]).sum();
            if total < least {
                (cheapest, least) = (actions, total);
            }
        }
        decision.clone_from(cheapest);
    }

    fn draw(&self, random: &mut Random, decision: &mut Vec<usize>, _: &mut Scratch) {
        decision.clone_from(&self.decisions[random.below(self.decisions.len())]);
    }
}
