//! How far each action's loss is from its level in each context, and what comes after a context.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::evidence::{Tally, is_amount};

/// One action in one context.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Cell {
    action: usize,
    count: f64,
    mean: f64,
    /// What it has cost to be at this action when the round ends, over being at the best. It is at most a move.
    pub(super) ahead: Option<f64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Context {
    /// The actions seen in it, in order.
    cells: Vec<Cell>,
    /// The choices that were made in it.
    pub(super) visits: f64,
}

impl Context {
    fn place(&self, action: usize) -> Result<usize, usize> {
        self.cells.binary_search_by_key(&action, |cell| cell.action)
    }

    pub(super) fn cell_mut(&mut self, action: usize) -> Option<&mut Cell> {
        self.place(action).ok().map(|place| &mut self.cells[place])
    }
}

/// Every context that has been met.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Offsets {
    pub(super) of: Vec<Context>,
    /// The share of the variance that contexts are proved to explain. It is 0 if they tell nothing.
    pub(super) share: f64,
    /// Its sums: of each residual times the earlier ones' mean in its cell, of the squares of that, and of its own square.
    sums: [f64; 3],
}

/// What is known of an action in a context.
#[derive(Default)]
pub(super) struct Offset {
    /// Its mean there less its level, shrunk towards 0.
    pub(super) size: f64,
    /// The variance of that, as a share of a round's.
    pub(super) doubt: f64,
    pub(super) ahead: Option<f64>,
}

impl Offsets {
    pub(super) fn meet(&mut self, context: usize) -> &mut Context {
        if context >= self.of.len() {
            self.of.resize(context + 1, Context::default());
        }
        &mut self.of[context]
    }

    #[inline]
    pub(super) fn get(&self, context: Option<usize>, action: usize, level: f64) -> Offset {
        let Some(context) = context.filter(|_| self.share > 0.0) else { return Offset::default() };
        let cell = self.of.get(context).and_then(|it| Some(it.cells[it.place(action).ok()?])).unwrap_or_default();
        let trust = cell.count * self.share / (cell.count * self.share + 1.0 - self.share);
        Offset { size: trust * (cell.mean - level), doubt: self.share * (1.0 - trust), ahead: cell.ahead }
    }

    /// Adds what was seen of an action. If the world `moves`, old rounds give way to it.
    #[inline]
    pub(super) fn add(&mut self, context: usize, action: usize, seen: Tally, moves: bool) {
        let context = self.meet(context);
        let place = context.place(action).unwrap_or_else(|place| {
            context.cells.insert(place, Cell { action, ..Cell::default() });
            place
        });
        let cell = &mut context.cells[place];
        let most = if moves { RETAINED * (1.0 + context.visits).sqrt() } else { f64::INFINITY };
        cell.count = cell.count.min(most) + seen.count;
        cell.mean += (seen.total - seen.count * cell.mean) / cell.count;
    }

    /// Before `add`, scores how well the action's cell foretold what was seen, about its `level` and in its `deviation`.
    pub(super) fn score(&mut self, context: usize, action: usize, seen: Tally, level: f64, deviation: f64) {
        let Some(&mut Cell { count, mean, .. }) = self.meet(context).cell_mut(action) else { return };
        let (weight, now) = (count / (count + 3.0), (seen.total / seen.count - level) / deviation);
        let product = weight * seen.count * now * (mean - level) / deviation;
        let [products, errors, squares] = &mut self.sums;
        let kept = 1.0 - 0.1 / RECALL;
        *products = kept * *products + product;
        *errors = kept * kept * *errors + product * product;
        *squares = kept * *squares + weight * seen.count * seen.count * now * now;
        self.share = ((*products - CONTEXT_PROOF * errors.sqrt()) / (*squares + 1.0)).clamp(0.0, 0.95);
    }

    /// Moves an action's cells with its level, and makes them easy to correct.
    pub(super) fn shift(&mut self, action: usize, by: f64) {
        for cell in self.of.iter_mut().filter_map(|context| context.cell_mut(action)) {
            (cell.mean, cell.count) = (cell.mean + by, cell.count.min(4.0));
        }
    }

    pub(super) fn forget(&mut self, action: usize) {
        for context in &mut self.of {
            if let Ok(place) = context.place(action) {
                context.cells.remove(place);
            }
        }
    }

    pub(super) fn are_valid(&self) -> bool {
        let is_valid = |it: &Cell| [it.count, it.mean.abs(), it.ahead.unwrap_or(0.0).abs()].into_iter().all(is_amount);
        let is_valid = |it: &Context| is_amount(it.visits) && it.cells.iter().all(is_valid);
        self.of.iter().all(is_valid) && (0.0..1.0).contains(&self.share) && self.sums.iter().all(|it| it.is_finite())
    }
}
