//! How far each action's loss is from its level in each context, and what comes after a context.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::evidence::{Tally, is_amount};

/// The looks that a cell's lean is a sum over.
const LEAN_LOOKS: f64 = 50.0;

/// One action in one context.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Cell {
    action: usize,
    pub(super) count: f64,
    pub(super) mean: f64,
    /// A fading sum of the surprises about that.
    lean: f64,
    /// What it has cost to be at this action when the round ends, over being at the best. It is at most a move.
    pub(super) ahead: Option<f64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Context {
    /// The actions seen in it, in order.
    cells: Vec<Cell>,
    /// How far the played actions' losses were from their levels in it.
    common: Tally,
    /// The choices that were made in it.
    pub(super) visits: f64,
    /// The action whose turn it is to be tried out in it.
    pub(super) candidate: usize,
}

impl Context {
    fn place(&self, action: usize) -> Result<usize, usize> {
        self.cells.binary_search_by_key(&action, |cell| cell.action)
    }

    /// An action's cell, which is empty if it has not been seen here.
    #[inline]
    pub(super) fn cell(&self, action: usize) -> Cell {
        self.place(action).map(|place| self.cells[place]).unwrap_or_default()
    }

    /// Moves the turn on among so many actions. Returns whose it was, and the rounds that have been played here.
    pub(super) fn next_candidate(&mut self, actions: usize) -> (usize, f64) {
        let action = self.candidate % actions;
        self.candidate = (action + 1) % actions;
        (action, self.common.count)
    }

    pub(super) fn cell_mut(&mut self, action: usize) -> Option<&mut Cell> {
        self.place(action).ok().map(|place| &mut self.cells[place])
    }
}

/// Every context that has been met.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Offsets {
    pub(super) of: Vec<Context>,
    /// The share of the variance that contexts are proved to explain, beyond what they do to all actions alike. While it
    /// is 0, they decide nothing.
    pub(super) share: f64,
    /// Its sums: of each residual times the earlier ones' mean in its cell, of the squares of that, and of its own square.
    sums: [f64; 3],
    /// The sums of a regression on a context's common part, of what an action lost there where others had mostly been played.
    sharing: (f64, f64),
    /// The try-outs that have found no niche of late.
    pub(super) tries: f64,
    /// A moving mean of what following the contexts gains over the leader in a round. A trip gives that up.
    pub(super) edge: f64,
    /// A moving mean of the rounds for which one lasts.
    pub(super) lasting: f64,
    /// How many means have been found to have drifted of late.
    drifts: f64,
}

/// What is known of an action in a context.
#[derive(Default)]
pub(super) struct Offset {
    /// Its mean there less its level, shrunk towards 0.
    pub(super) size: f64,
    /// The variance of that, as a share of a round's.
    pub(super) doubt: f64,
    /// The part of `size` that rests only on a rise in other actions' losses there.
    pub(super) hearsay: f64,
    pub(super) cell: Cell,
}

impl Offsets {
    pub(super) fn meet(&mut self, context: usize) -> &mut Context {
        if context >= self.of.len() {
            self.of.resize(context + 1, Context::default());
        }
        &mut self.of[context]
    }

    /// What a context does to all actions alike.
    #[inline]
    fn common(&self, context: &Context) -> f64 {
        let sharing = (self.sharing.0 / (self.sharing.1 + 3.0)).clamp(0.0, 1.0);
        // Where contexts reorder the actions, one action's luck in a context says little of another's.
        sharing * (1.0 - 2.0 * self.share).max(0.0) * context.common.total / (context.common.count + 10.0)
    }

    /// For an action that has this `level`, and this `variance` in a round.
    #[inline]
    pub(super) fn get(&self, context: Option<usize>, action: usize, level: f64, variance: f64) -> Offset {
        let Some(context) = context.and_then(|context| self.of.get(context)) else { return Offset::default() };
        let (cell, common) = (context.cell(action), self.common(context));
        let prior = self.share / (1.0 - self.share);
        // A mean that stands out as good is believed, however small the share (after James and Stein 1961).
        let proof = cell.count * (level + common - cell.mean).max(0.0).powi(2) / variance - STANDOUT.powi(2);
        let weight = if prior > 0.0 { cell.count * prior + proof.clamp(0.0, 1e9) } else { 0.0 };
        let trust = weight / (weight + 1.0);
        // Once contexts matter at all, a small share must not write an action off in one.
        let doubt = if prior > 0.0 { (prior * (1.0 - trust)).max(1.0 / (cell.count + 10.0)) } else { 0.0 };
        Offset {
            size: common + trust * (cell.mean - level - common),
            doubt,
            hearsay: (1.0 - trust) * common.max(0.0),
            cell,
        }
    }

    /// Adds what was seen of an action, after dropping the earlier rounds if it starts `anew`. The `surprise` is how many
    /// standard errors that is from its forecast there, or 0 if the means never change.
    #[inline]
    pub(super) fn add(&mut self, context: usize, action: usize, seen: Tally, surprise: f64, anew: bool) {
        let context = self.meet(context);
        let place = context.place(action).unwrap_or_else(|place| {
            context.cells.insert(place, Cell { action, ..Cell::default() });
            place
        });
        let cell = &mut context.cells[place];
        cell.lean = (1.0 - 1.0 / LEAN_LOOKS) * cell.lean + surprise.clamp(-3.0, 3.0);
        let has_drifted = cell.count > LEAN_LOOKS && cell.lean.abs() > DRIFTED * (0.5 * LEAN_LOOKS).sqrt();
        if has_drifted {
            (cell.lean, cell.count) = (0.0, 0.5 * LEAN_LOOKS);
        }
        cell.count = if anew { 0.0 } else { cell.count } + seen.count;
        cell.mean += (seen.total - seen.count * cell.mean) / cell.count;
        self.drifts += f64::from(has_drifted);
    }

    /// The share of a mean that fades at a context's first visit. It is greater while means are found to have drifted.
    pub(super) fn fading(&mut self, round: u64) -> f64 {
        self.drifts *= 1.0 - 2.0 / (round as f64 + 2.0);
        FADING + FADING_ADRIFT * self.drifts / (self.drifts + 3.0)
    }

    /// Before `add`, scores how well the action's cell foretold what was seen, about its `level` and in its `deviation`.
    /// Losses of one round rise and fall together, so beside the played action only the context's candidate is scored.
    #[inline]
    pub(super) fn score(
        &mut self,
        context: usize,
        action: usize,
        seen: Tally,
        (level, deviation): (f64, f64),
        is_played: bool,
    ) {
        if self.meet(context).candidate != action && !is_played {
            return;
        }
        let (common, it) = (self.common(&self.of[context]), &mut self.of[context]);
        let (residual, cell) = (seen.total / seen.count - level, it.cell(action));
        if is_played && cell.count < 0.5 * it.common.count {
            let (x, y) = (it.common.total / (it.common.count + 10.0) / deviation, residual / deviation);
            self.sharing = (self.sharing.0 + seen.count * x * y, self.sharing.1 + seen.count * x * x);
        }
        if is_played {
            it.common.add(seen.count, seen.count * residual);
        }
        // The weight falls with the count, so that the leader's cells do not drown the others.
        let (weight, now) =
            (cell.count / (cell.count + 3.0) / (1.0 + cell.count).sqrt(), (residual - common) / deviation);
        let product = weight * seen.count * now * ((cell.mean - level - common) / deviation).clamp(-WILD, WILD);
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
        let is_valid = |it: &Cell| {
            [it.count, it.mean.abs(), it.lean.abs(), it.ahead.unwrap_or(0.0).abs()].into_iter().all(is_amount)
        };
        let is_valid = |it: &Context| is_amount(it.visits) && it.cells.iter().all(is_valid);
        let is_share = (0.0..1.0).contains(&self.share)
            && [self.tries, self.edge, self.lasting, self.drifts].into_iter().all(is_amount);
        self.of.iter().all(is_valid) && is_share && self.sums.iter().all(|it| it.is_finite())
    }
}
