//! What one ticket has shown.

use serde::{Deserialize, Serialize};

use super::units::FARTHEST;

/// The losses of one ticket that are to be learnt from.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) number: u64,
    /// The ticket's action, unless that has been retired.
    pub(super) played: Option<usize>,
    pub(super) context: Option<usize>,
    /// How many losses the learner asked for: none, if the choice was not its own.
    pub(super) width: usize,
    /// Whether the request came too soon after a switch to be typical.
    pub(super) is_cold: bool,
    /// Actions in rising order, and a loss for each.
    pub(super) seen: Vec<usize>,
    pub(super) losses: Vec<f64>,
}

impl Report {
    #[inline]
    pub(super) fn own_loss(&self) -> Option<f64> {
        self.seen.iter().position(|&action| Some(action) == self.played).map(|place| self.losses[place])
    }

    /// Leaves out the actions that have been retired while it was held back.
    #[inline]
    pub(super) fn retain(&mut self, is_there: impl Fn(usize) -> bool) {
        self.played.take_if(|played| !is_there(*played));
        if !self.seen.iter().all(|&action| is_there(action)) {
            let pairs = self.seen.iter().zip(&self.losses);
            (self.seen, self.losses) = pairs.filter(|&(&action, _)| is_there(action)).unzip();
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let are_losses = self.losses.iter().all(|loss| loss.abs() <= FARTHEST);
        let is_context = self.context.is_none_or(|context| context < crate::MAX_CONTEXTS);
        self.seen.len() == self.losses.len() && are_losses && is_context
    }
}
