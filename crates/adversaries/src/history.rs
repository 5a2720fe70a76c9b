//! The last few actions played.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use sidelong_graphs::MAX_VERTICES;

/// The last m actions, this round's included. There are fewer in the first m − 1 rounds.
///
/// It stores runs of one action, so a long hold costs one step.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct History {
    memory: u64,
    /// The sum of the runs' lengths, at most `memory`.
    rounds: u64,
    /// Each action and how long it was held, newest first.
    runs: VecDeque<(usize, u64)>,
    /// The rounds of each action, up to the last that has been played and that a graph could have.
    #[serde(skip_serializing)]
    counts: Vec<u64>,
}

/// The fields that are serialised.
#[derive(Deserialize)]
#[serde(rename = "History")]
struct Stored {
    memory: u64,
    #[serde(rename = "rounds")]
    _rounds: u64,
    runs: Vec<(usize, u64)>,
}

impl From<Stored> for History {
    fn from(Stored { memory, runs, .. }: Stored) -> Self {
        let mut history = Self::new(memory);
        runs.into_iter().rev().for_each(|(action, rounds)| history.push(action, rounds));
        history
    }
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        self.memory == other.memory && self.runs == other.runs
    }
}

impl Eq for History {}

impl History {
    /// The history before the first round, for an adversary with this memory.
    pub fn new(memory: u64) -> Self {
        Self { memory, rounds: 0, runs: VecDeque::new(), counts: Vec::new() }
    }

    /// Records that `action` was played for `rounds` more rounds.
    pub fn push(&mut self, action: usize, rounds: u64) {
        let rounds = rounds.min(self.memory);
        let mut excess = rounds.saturating_sub(self.memory - self.rounds);
        self.rounds = self.rounds - excess + rounds;
        while let Some((oldest, held)) = self.runs.back_mut().filter(|_| excess > 0) {
            let forgotten = excess.min(*held);
            (*held, excess) = (*held - forgotten, excess - forgotten);
            if let Some(count) = self.counts.get_mut(*oldest) {
                *count -= forgotten;
            }
            if *held == 0 {
                self.runs.pop_back();
            }
        }
        if action < MAX_VERTICES {
            if action >= self.counts.len() {
                self.counts.resize(action + 1, 0);
            }
            self.counts[action] += rounds;
        }
        match self.runs.front_mut() {
            Some((newest, held)) if *newest == action => *held += rounds,
            _ if rounds > 0 => self.runs.push_front((action, rounds)),
            _ => {}
        }
    }

    /// This round's action.
    ///
    /// # Panics
    /// If nothing has been played. An adversary is never shown such a history.
    pub fn current(&self) -> usize {
        self.runs[0].0
    }

    /// The actions from this round's backwards, one for each round.
    pub fn actions(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(|&(action, held)| (0..held).map(move |_| action))
    }

    /// In how many of the remembered rounds `action` was played. It costs O(1).
    pub fn count(&self, action: usize) -> u64 {
        match action {
            ..MAX_VERTICES => self.counts.get(action).copied().unwrap_or(0),
            _ => self.runs.iter().filter(|run| run.0 == action).map(|run| run.1).sum(),
        }
    }

    /// How many rounds of `action`, played from now, would be unsettled.
    pub fn unsettled_ahead(&self, action: usize) -> u64 {
        let held = self.runs.front().filter(|run| run.0 == action).map_or(0, |run| run.1);
        self.memory.saturating_sub(held).saturating_sub(1)
    }
}
