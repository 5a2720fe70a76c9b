//! Looking for an action that is good in one context alone, which nothing seen of the leader could tell.

use super::Scout;
use super::constants::*;
use super::stage::Stage;

/// What is known of an action in one context, as far as it bears on a try-out.
struct Niche {
    /// The chance that it beats the chosen action there by `prize`, and how far it is behind if not.
    chance: f64,
    prize: f64,
    gap: f64,
    count: f64,
}

impl Scout {
    /// An action to try for a round in place of the `chosen` one. The actions are considered in turn, one at each
    /// choice, and the turn stays with one for as long as it is worth trying.
    ///
    /// The odds of a niche fall as the square of the try-outs that have found none, so a context that tells nothing costs
    /// about √t of them, and no more than one or two for each of its actions.
    pub(super) fn try_out(&mut self, stage: &Stage<'_>, context: usize, chosen: usize) -> Option<usize> {
        let (action, rounds) = self.offsets.meet(context).next_candidate(self.records.len());
        if action == chosen || !stage.is_ready(action) || !self.records[action].is_seen() {
            return None;
        }
        let Niche { chance, prize, gap, count } = self.niche(context, action, chosen);
        let is_shown = stage.graph.shows(chosen).binary_search(&action).is_ok();
        // Even a niche that is sure gets only √t try-outs. They prove that contexts matter, and then it is followed.
        let gain = chance * prize * rounds / (1.0 + count).powi(2);
        let fare = self.fares(stage).detour(self.at.unwrap_or(chosen), action, chosen);
        let is_worth = gain > (1.0 - chance) * gap + fare + TRY_PRICE * prize;
        if is_shown && chance > 0.5 || !is_shown && is_worth {
            self.offsets.of[context].candidate = action;
        }
        (!is_shown && is_worth).then(|| {
            self.offsets.tries = (self.offsets.tries + 1.0) * (1.0 - 0.5 * chance);
            action
        })
    }

    /// Weighs an action's mean in a context between two guesses: that it is at its level, less any fall that the chosen
    /// action has there, and that it beats the chosen action by the prize. Both are fixed, so one lucky click proves little.
    fn niche(&self, context: usize, action: usize, chosen: usize) -> Niche {
        let (own, cell) = (self.offsets.of[context].cell(chosen), self.offsets.of[context].cell(action));
        let usual = self.beliefs.of[chosen].usual();
        let lift = (own.mean - usual) * own.count / (own.count + 3.0);
        let (here, level) = (usual + lift, self.beliefs.of[action].usual() + lift.min(0.0));
        let (gap, prize) = ((level - here).max(0.0), self.beliefs.prize(here));
        let variance = self.swings.variance(&self.trails[action]);
        let precision = cell.count / (variance * (1.0 + cell.count * self.swings.share()));
        let evidence = precision * (gap + prize) * (here + 0.5 * (gap - prize) - cell.mean);
        let odds = NICHE / (1.0 + self.offsets.tries / TRIES).powi(2) * libm::exp(evidence.min(20.0));
        Niche { chance: odds / (1.0 + odds), prize, gap, count: cell.count }
    }
}
