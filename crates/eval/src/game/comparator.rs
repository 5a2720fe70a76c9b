//! Totals of losses, and the best action or decision on them.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sidelong_adversaries::Adversary;
use sidelong_algorithms::ActionSpace;
use sidelong_algorithms::decisions::Scratch;

use super::LONG;

/// Kahan's compensated sum: regret is a small difference of two large totals.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Sum {
    pub(crate) total: f64,
    /// How much rounding has added to the total.
    pub(crate) error: f64,
}

impl Sum {
    #[inline(always)]
    pub(super) fn add(&mut self, term: f64) {
        let term = term - self.error;
        let total = self.total + term;
        (self.error, self.total) = ((total - self.total) - term, total);
    }
}

/// Whether the totals of means over `rounds` can now be had quickly, for these actions or for all. If not, a piece of
/// the work has been done, and is kept in `progress`.
pub(super) fn prepare<A: Adversary + ?Sized>(
    adversary: &mut A,
    rounds: Range<u64>,
    actions: Option<&[usize]>,
    progress: &mut Vec<f64>,
) -> bool {
    let ready = match actions {
        _ if rounds.end - rounds.start <= LONG => return true,
        Some(actions) => adversary.prepare_totals(rounds, actions, progress),
        None => adversary.prepare_totals(rounds, &Vec::from_iter(0..adversary.action_count()), progress),
    };
    if ready {
        progress.clear();
    }
    ready
}

/// Adds every action's means over `rounds` to its total, once [`prepare`] allows it.
pub(super) fn add_means<A: Adversary + ?Sized>(
    adversary: &mut A,
    rounds: Range<u64>,
    totals: &mut [f64],
    progress: &mut Vec<f64>,
) -> bool {
    let ready = prepare(adversary, rounds.clone(), None, progress);
    for (action, total) in totals.iter_mut().enumerate().filter(|_| ready) {
        *total += adversary.mean_total(rounds.clone(), action);
    }
    ready
}

/// Puts in `best` the first action or decision of least total, and returns that total.
pub(super) fn find_best(space: &ActionSpace, totals: &[f64], best: &mut Vec<usize>, scratch: &mut Scratch) -> f64 {
    match space.decisions() {
        // An oracle is owed finite costs. The account reports the adversary that gave these.
        Some(_) if !totals.iter().all(|total| total.is_finite()) => return f64::NAN,
        Some(decisions) => decisions.minimise(totals, best, scratch),
        None => {
            best.clear();
            best.extend((0..totals.len()).min_by(|&one, &other| totals[one].total_cmp(&totals[other])));
        }
    }
    best.iter().map(|&action| totals[action]).sum()
}
