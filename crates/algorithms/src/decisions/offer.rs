//! The decisions that use only one round's available actions.

use std::sync::Arc;

use super::{DecisionSet, Scratch};
use crate::{PlayError, Random};

/// How often a draw from the whole set is tried, before one that need not be uniform is taken.
const TRIES: usize = 100;

/// S_t, as a decision set of its own. Its oracle may be asked only while it is not empty.
#[derive(Clone)]
pub(crate) struct Offer {
    set: Arc<dyn DecisionSet>,
    pub(crate) available: Vec<bool>,
    /// Room for [`replace`](Self::replace).
    next: Vec<bool>,
    zeros: Vec<f64>,
    decision: Vec<usize>,
}

impl Offer {
    pub(crate) fn new(set: Arc<dyn DecisionSet>) -> Self {
        let (available, zeros) = (vec![true; set.action_count()], vec![0.0; set.action_count()]);
        Self { set, next: available.clone(), available, zeros, decision: Vec::new() }
    }

    /// Makes these actions the available ones, and says whether any decision uses only them. An error changes nothing.
    pub(crate) fn replace(
        &mut self,
        actions: &mut dyn Iterator<Item = usize>,
        scratch: &mut Scratch,
    ) -> Result<bool, PlayError> {
        let count = self.next.len();
        let unknown = |action| format!("action {action} was offered, but the {count} actions are numbered from 0");
        self.next.fill(false);
        for action in actions {
            *self.next.get_mut(action).ok_or_else(|| PlayError::OtherActions(unknown(action)))? = true;
        }
        std::mem::swap(&mut self.available, &mut self.next);
        Ok(self.set.minimise_available(&self.zeros, &self.available, &mut self.decision, scratch))
    }

    fn has_all(&self, actions: &[usize]) -> bool {
        actions.iter().all(|&action| self.available[action])
    }
}

impl DecisionSet for Offer {
    fn action_count(&self) -> usize {
        self.available.len()
    }

    /// That of the whole set, which is what learners are tuned by.
    fn max_size(&self) -> usize {
        self.set.max_size()
    }

    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) {
        self.set.minimise_available(costs, &self.available, decision, scratch);
    }

    fn contains(&self, decision: &[usize], scratch: &mut Scratch) -> bool {
        self.has_all(decision) && self.set.contains(decision, scratch)
    }

    fn keep_usable(&self, marked: &mut [bool], scratch: &mut Scratch) {
        marked.iter_mut().zip(&self.available).for_each(|(marked, &available)| *marked &= available);
        self.set.keep_usable(marked, scratch);
    }

    /// The whole set's draw, given that it is available. If that is too rare, the oracle's answer to random costs.
    fn draw(&self, random: &mut Random, decision: &mut Vec<usize>, scratch: &mut Scratch) {
        for _ in 0..if self.set.is_top_m() { 0 } else { TRIES } {
            self.set.draw(random, decision, scratch);
            if self.has_all(decision) {
                return;
            }
        }
        super::set::draw_by_costs(self, random, decision, scratch);
    }
}
