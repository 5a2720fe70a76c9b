//! Between trips: which action is best to be at now, given the swings, the context and the cost of moving.

use std::array::from_fn;

use super::Scout;
use super::constants::*;
use super::stage::{Fares, Stage};
use super::swings::{Lanes, best_stay, sum};

/// The forecast for one rival.
#[derive(Debug, Clone, Copy)]
pub(super) struct Forecast {
    action: usize,
    /// Its level in this context.
    level: f64,
    /// What being at it will cost afterwards, swings aside. With no context, that is the way back to the leader.
    ahead: f64,
    swings: Lanes,
}

impl Forecast {
    fn now(&self) -> f64 {
        self.level + f64::from(sum(self.swings))
    }

    fn worth(&self) -> f64 {
        self.level + self.ahead
    }
}

impl Scout {
    /// The action to play. On still losses, with no context that tells anything, it is the `leader`.
    pub(super) fn follow(&mut self, stage: &Stage<'_>, leader: usize) -> usize {
        let context = stage.context.filter(|_| self.follows_contexts(stage));
        if context.is_none() && self.swings.share() == 0.0 {
            return leader;
        }
        let fares = self.fares(stage);
        self.forecast(stage, &fares, context, leader);
        // Home is where it would be if nothing swung.
        let Some(&home) = self.forecasts.iter().min_by(|one, other| one.worth().total_cmp(&other.worth())) else {
            return leader;
        };
        if let Some(last) = std::mem::replace(&mut self.left_context, context) {
            self.look_back(last, &home, &fares);
            let lead = self.forecasts.iter().find(|it| it.action == leader).map_or(home.level, |it| it.level);
            self.offsets.edge = (0.99 * self.offsets.edge + 0.01 * (lead - home.level)).max(0.0);
        }
        let Some(here) = self.forecasts.iter().find(|it| Some(it.action) == self.at) else { return home.action };

        // What it would lose over staying at home, if it went to an action for the best length of stay.
        let price = |it: &Forecast| {
            let stay = best_stay(from_fn(|j| it.swings[j] - home.swings[j]), (it.level - home.level).max(0.0));
            it.worth()
                + stay
                + fares.between(here.action, it.action) * if it.action == home.action { 0.999 } else { 1.0 }
        };
        // A forecast that wanders by s a round should lead by about ∛(c s²) before a move is made for it (Dixit 1991).
        // Staying runs up a debt, which closes that band, so that a small lasting lead is taken in the end.
        let step = f64::from(self.swings.step) * self.trails[here.action].deviation.powi(2);
        let (mut best, mut allowed) = ((price(here), here), (price(here), here));
        for it in self.forecasts.iter().filter(|it| it.now() < here.now()) {
            let (price, fare) = (price(it), fares.between(here.action, it.action));
            best = if price < best.0 { (price, it) } else { best };
            let band = || BAND * libm::cbrt(fare * step) * (1.0 - self.debt / (PATIENCE * fare));
            if price < allowed.0 && (fare == 0.0 || here.now() - it.now() > band()) {
                allowed = (price, it);
            }
        }
        let waited = self.round.saturating_sub(self.chosen_at) as f64;
        self.debt += waited * (here.now() - best.1.now());
        allowed.1.action
    }

    /// Whether contexts are proved to matter, and by enough to pay for moves.
    pub(super) fn follows_contexts(&self, stage: &Stage<'_>) -> bool {
        let cost = self.fares(stage).least();
        self.offsets.share * self.swings.pooled * self.offsets.lasting.powi(2) > (WORTHWHILE * cost).powi(2)
    }

    /// Forecasts each rival that is up, with a little optimism about what has not been seen lately, or in this context.
    fn forecast(&mut self, stage: &Stage<'_>, fares: &Fares<'_>, context: Option<usize>, leader: usize) {
        // Where news is very late, the swings that it shows have long since faded.
        let round = self.round.saturating_add((stage.delay as u64).saturating_sub(256));
        let (common, whole) = (self.swings.common.at(round), self.swings.forecaster(round));
        let urge = context.map_or(0.0, |it| libm::log(1.0 + self.offsets.meet(it).visits));
        self.forecasts.clear();
        for &action in self.rivals.iter().filter(|&&action| stage.is_up(action)) {
            let (belief, trail, is_ready) = (&self.beliefs.of[action], &self.trails[action], stage.is_ready(action));
            let offset = self.offsets.get(context, action, belief.usual(), self.swings.variance(trail));
            let level = match context {
                Some(_) => {
                    belief.mean + offset.size
                        - offset.hearsay
                        - CURIOSITY * trail.deviation * (offset.doubt * urge).sqrt()
                }
                // The election settles which level is least.
                None => belief.mean.max(self.beliefs.of[leader].mean),
            };
            let filter = whole(trail);
            let stale: Lanes = from_fn(|j| self.swings.shares[j] * (common.known[j] - filter.known[j]).max(0.0));
            let hope = if is_ready { (STALE * trail.deviation) as f32 / (sum(stale) + 1e-12).sqrt() } else { 0.0 };
            let ahead = offset.cell.ahead.unwrap_or_else(|| fares.between(action, leader));
            let swings = from_fn(|j| filter.swings[j] - hope * stale[j]);
            self.forecasts.push(Forecast { action, level, ahead, swings });
        }
    }

    /// Tells the `last` context what being at each action has now cost. That is temporal-difference learning, and in time
    /// each context knows which moves the ones after it will call for. Its means fade, played or not, so none is written off.
    fn look_back(&mut self, last: usize, home: &Forecast, fares: &Fares<'_>) {
        let fading = if self.moves { self.offsets.fading(self.round) } else { 0.0 };
        let last = self.offsets.meet(last);
        last.visits += 1.0;
        let (step, kept) = (1.0 / last.visits.min(AHEAD), 1.0 - fading / last.visits.sqrt());
        for it in &self.forecasts {
            if let Some(cell) = last.cell_mut(it.action) {
                cell.count *= kept;
                let behind = (it.worth() - home.worth()).min(fares.between(it.action, home.action));
                cell.ahead = Some(cell.ahead.map_or(behind, |ahead| ahead + step * (behind - ahead)));
            }
        }
    }
}
