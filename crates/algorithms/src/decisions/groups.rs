//! One action from each group.

use std::ops::Range;

use super::error::check_action_count;
use super::{DecisionError, DecisionSet, Scratch};

/// `groups`: one action from each of m groups, as in m bandit problems played side by side. Random draws are uniform.
#[derive(Debug, Clone)]
pub struct Groups {
    groups: Vec<Range<usize>>,
    action_count: usize,
}

impl Groups {
    /// Groups of these sizes. The actions are numbered group by group.
    pub fn new(sizes: impl IntoIterator<Item = usize>) -> Result<Self, DecisionError> {
        let (mut groups, mut start) = (Vec::new(), 0_usize);
        for size in sizes {
            if size == 0 {
                return Err(DecisionError::Empty(format!("group {} has no actions", groups.len() + 1)));
            }
            let end = check_action_count(start.saturating_add(size))?;
            groups.push(start..end);
            start = end;
        }
        Ok(Self { groups, action_count: check_action_count(start)? })
    }
}

impl DecisionSet for Groups {
    fn action_count(&self) -> usize {
        self.action_count
    }

    fn max_size(&self) -> usize {
        self.groups.len()
    }

    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, _: &mut Scratch) {
        let cheapest = |group: &Range<usize>| group.clone().min_by(|&one, &other| costs[one].total_cmp(&costs[other]));
        decision.clear();
        decision.extend(self.groups.iter().filter_map(cheapest));
    }

    fn keep_usable(&self, marked: &mut [bool], _: &mut Scratch) {
        if !self.groups.iter().all(|group| marked[group.clone()].contains(&true)) {
            marked.fill(false);
        }
    }
}
