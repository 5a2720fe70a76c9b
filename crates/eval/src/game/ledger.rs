//! What a run saves over a fixed choice in each hundredth of a table, whichever row it starts at.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::ActionSpace;
use sidelong_algorithms::decisions::Scratch;

use super::{Choice, Rotation, comparator};

/// How many parts a table is cut into. In a table of fewer rows, some are empty.
pub(crate) const PARTS: usize = 100;

/// The rows of one part of a table.
pub(crate) fn part(rows: u64, part: usize) -> Range<u64> {
    let edge = |parts: usize| (u128::from(rows) * parts as u128 / PARTS as u128) as u64;
    edge(part)..edge(part + 1)
}

/// The best action or decision on these rows alone.
pub(crate) fn best_of(losses: &mut dyn Adversary, space: &ActionSpace, rows: Range<u64>) -> Choice {
    let totals: Vec<f64> = (0..space.action_count()).map(|action| losses.mean_total(rows.clone(), action)).collect();
    let mut best = Vec::new();
    comparator::find_best(space, &totals, &mut best, &mut Scratch::default());
    Choice::new(space, &best)
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Ledger {
    pub(crate) rotation: Rotation,
    /// The action that savings are against, or else the best in hindsight.
    pub(super) current: Option<usize>,
    /// The rounds at which a part ends, and the horizon, in rising order.
    marks: Vec<u64>,
    /// What the player had paid by each mark that it has passed.
    paid: Vec<f64>,
    /// The saving in each part, once the game is over.
    pub(super) savings: Vec<f64>,
}

impl Ledger {
    pub(crate) fn new(rotation: Rotation, current: Option<usize>) -> Self {
        let ends = (0..PARTS).map(|place| rotation.rounds_to(part(rotation.rows, place).end));
        let mut marks: Vec<u64> = ends.chain([rotation.rows]).collect();
        marks.sort_unstable();
        marks.dedup();
        Self { rotation, current, marks, paid: Vec::new(), savings: Vec::new() }
    }

    /// Whether this ledger, read from a file, can go on in the place of `fresh` in a game whose next mark is `round`.
    pub(super) fn can_replace(&self, fresh: &Self, round: u64) -> bool {
        (self.rotation, self.current, &self.marks) == (fresh.rotation, fresh.current, &fresh.marks)
            && self.paid.len() == self.marks.partition_point(|&mark| mark < round)
    }

    pub(super) fn next_mark(&self) -> Option<u64> {
        self.marks.get(self.paid.len()).copied()
    }

    /// Notes what has been paid by the next mark. At the last it works out the savings, with `best` as the comparator
    /// if there is no current action.
    pub(super) fn mark<A: Adversary + ?Sized>(&mut self, paid: f64, losses: &mut A, best: &[usize]) {
        self.paid.push(paid);
        if self.next_mark().is_some() {
            return;
        }
        let held = if self.current.is_some() { self.current.as_slice() } else { best };
        let ends: Vec<u64> = (0..PARTS).map(|place| part(self.rotation.rows, place).end).collect();
        let (mut start, mut paid_before) = (0, 0.0);
        self.savings = vec![0.0; PARTS];
        for (&end, &paid) in self.marks.iter().zip(&self.paid) {
            let holding: f64 = held.iter().map(|&action| losses.mean_total(start..end, action)).sum();
            self.savings[ends.partition_point(|&end| end <= self.rotation.row(start))] +=
                holding - (paid - paid_before);
            (start, paid_before) = (end, paid);
        }
    }
}
