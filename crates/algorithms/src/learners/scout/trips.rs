//! Which trips away from the leader are worth their price.

use serde::{Deserialize, Serialize};

use super::belief::Belief;
use super::constants::*;
use super::evidence::Record;
use super::normal::overshoot;
use super::sentry::{Hope, Sentry};
use super::stage::{Fares, Stage};
use super::swings::Trail;

/// On a large graph, a trip's gain is judged from about this many of the actions that it shows.
const WITNESSES: f64 = 4.0;

/// Some settled rounds at an action, watched in full.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Trip {
    pub(super) action: usize,
    pub(super) rounds: u64,
}

/// All that a plan is made from.
pub(super) struct Situation<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) fares: Fares<'a>,
    pub(super) records: &'a [Record],
    pub(super) beliefs: &'a [Belief],
    pub(super) sentries: &'a [Sentry],
    pub(super) trails: &'a [Trail],
    pub(super) hopes: &'a [Hope],
    pub(super) leader: usize,
    /// The action that was played last.
    pub(super) at: usize,
    /// The rounds that the future is judged by, t.
    pub(super) age: f64,
    /// The rounds that a trip's gain is counted over.
    pub(super) horizon: f64,
    /// The scale of the losses, S.
    pub(super) scale: f64,
    /// What any round away gives up, beyond its gap, by not following the context.
    pub(super) edge: f64,
    /// Whether no swings have been found.
    pub(super) is_still: bool,
    /// Settles ties.
    pub(super) salt: u64,
}

impl Situation<'_> {
    /// How far an action is believed to be behind the leader, g.
    pub(super) fn gap(&self, action: usize) -> f64 {
        self.beliefs[action].mean - self.beliefs[self.leader].mean
    }

    /// Whether the leader does not show an action.
    pub(super) fn is_hidden(&self, action: usize) -> bool {
        self.stage.graph.shows(self.leader).binary_search(&action).is_err()
    }

    /// How much less an action's losses have varied than the leader's, from 0 to 1. Unless swings explain that, its record
    /// may only have missed some rare good outcomes, such as clicks.
    fn quietness(&self, action: usize) -> f64 {
        let (own, lead) = (&self.records[action], &self.records[self.leader]);
        let (seen, expected) = (own.squares * lead.freedom, lead.squares * own.freedom);
        if self.is_still && seen < expected { 1.0 - seen / expected } else { 0.0 }
    }

    /// What going by way of an action adds to the cost of going to the leader.
    #[inline]
    fn fare(&self, action: usize) -> f64 {
        self.fares.detour(self.at, action, self.leader)
    }

    /// How many trips a plan takes. A *large* graph gets several, to spread the plan's cost.
    pub(super) fn trips_a_plan(&self) -> usize {
        (self.records.len() / 64).saturating_sub(4).max(1)
    }

    /// What a round at an action is expected to lose.
    #[inline]
    fn round_price(&self, action: usize) -> f64 {
        self.least_price(action)
            + overshoot(self.beliefs[action].variance.sqrt(), self.gap(action))
            + 1e-12 * self.scale
    }

    /// The same if its level were known.
    fn least_price(&self, action: usize) -> f64 {
        (1.0 - self.hopes[action].chance) * self.gap(action).max(0.0) + self.edge
    }

    /// How much a gain counts for at an action.
    fn weight(&self, action: usize) -> f64 {
        if self.at == action { STAYING } else { 1.0 }
    }
}

/// An action's place in a random order.
pub(super) fn rank(action: usize, salt: u64) -> u64 {
    let mixed = (action as u64 ^ salt).wrapping_mul(salt | 1);
    (mixed ^ (mixed >> 32)).wrapping_mul(salt | 1)
}

/// Room for planning.
#[derive(Debug, Clone, Default)]
pub(super) struct Planner {
    /// For each action, the gap that it has to close, and what knowing its level and whether it has changed would gain.
    prospects: Vec<(f64, f64)>,
    /// Actions that may be worth a trip, with a bound on the trip's gain and then on its worth.
    shortlist: Vec<(f64, f64, Trip)>,
    /// The actions that a trip's gain is summed over, each with its weight.
    witnesses: Vec<(usize, f64)>,
}

impl Planner {
    /// Replaces `trips` by those of greatest worth, the best one last.
    pub(super) fn plan(&mut self, now: &Situation<'_>, trips: &mut Vec<Trip>) {
        trips.clear();
        let (graph, free) = (now.stage.graph, now.stage.graph.shows(now.leader));
        if free.len() == graph.vertex_count() {
            return;
        }
        self.find_prospects(now);
        let Self { prospects, shortlist, witnesses } = self;
        let by_worth = |one: &(f64, f64, Trip), other: &(f64, f64, Trip)| {
            let rank = |trip: Trip| rank(trip.action, now.salt);
            other.1.total_cmp(&one.1).then_with(|| rank(one.2).cmp(&rank(other.2)))
        };
        let wanted = now.trips_a_plan();
        let room = 64 + wanted;
        let mut least = 1.0;
        shortlist.clear();
        for action in (0..graph.vertex_count()).filter(|&action| action != now.leader) {
            let gain = now.weight(action) * graph.shows(action).iter().map(|&seen| prospects[seen].1).sum::<f64>();
            let fare = now.fare(action);
            if gain <= least * (fare + now.least_price(action)) || !now.stage.is_up(action) {
                continue;
            }
            let worth = gain / (fare + now.round_price(action));
            if worth > least {
                shortlist.push((gain, worth, Trip { action, rounds: 0 }));
            }
            if shortlist.len() == 2 * room {
                least = shortlist.select_nth_unstable_by(room, by_worth).1.1;
                shortlist.truncate(room);
            }
        }
        shortlist.sort_unstable_by(by_worth);
        shortlist.truncate(room);

        let mut to_beat = 1.0;
        for (most_gain, worth, trip) in shortlist.iter_mut() {
            call_witnesses(witnesses, prospects, graph.shows(trip.action), wanted > 1);
            (*worth, trip.rounds) = best_length(now, prospects, witnesses, trip.action, *most_gain, to_beat);
            to_beat = if wanted == 1 { to_beat.max(*worth) } else { to_beat };
        }
        shortlist.retain(|&(_, worth, _)| worth > 0.0);
        shortlist.sort_unstable_by(by_worth);
        trips.extend(shortlist.iter().take(wanted).rev().map(|&(.., trip)| trip));
    }

    fn find_prospects(&mut self, now: &Situation<'_>) {
        let free = now.stage.graph.shows(now.leader);
        let prospect = |action: usize| overshoot(now.beliefs[action].variance.sqrt(), now.gap(action));
        let handicap = FREE * free.iter().map(|&action| prospect(action)).fold(0.0, f64::max);
        self.prospects.clear();
        self.prospects.extend(now.beliefs.iter().enumerate().map(|(action, belief)| {
            let gap = (now.gap(action).max(0.0) + handicap) * (1.0 - QUIET * now.quietness(action));
            let gain = now.horizon * overshoot(belief.variance.sqrt(), gap) + now.hopes[action].worth;
            (gap, if now.stage.is_ready(action) { gain } else { 0.0 })
        }));
        free.iter().for_each(|&action| self.prospects[action].1 = 0.0);
    }
}

/// Lists the shown actions that have a prospect. With `sample`, a few stand for all, at even steps of the prospects' sum.
fn call_witnesses(witnesses: &mut Vec<(usize, f64)>, prospects: &[(f64, f64)], shown: &[usize], sample: bool) {
    witnesses.clear();
    let hopeful = shown.iter().map(|&seen| (seen, prospects[seen].1)).filter(|&(_, prospect)| prospect > 0.0);
    if !sample || shown.len() as f64 <= WITNESSES {
        return witnesses.extend(hopeful.map(|(seen, _)| (seen, 1.0)));
    }
    let step = hopeful.clone().map(|(_, prospect)| prospect).sum::<f64>() / WITNESSES;
    let mut ahead = step / 2.0;
    for (seen, prospect) in hopeful {
        ahead -= prospect;
        if ahead <= 0.0 {
            let steps = 1.0 + (-ahead / step).floor();
            witnesses.push((seen, steps * step / prospect));
            ahead += steps * step;
        }
    }
}

/// The worth of the best trip to `action`, and how much of it to play. The worth is 0 unless it passes `to_beat`.
///
/// Worth is gain over price. The gain of n rounds is the knowledge gradient of each hidden action shown, which is the
/// overshoot of σ²/√(σ² + v/n) past its gap, over the horizon, and what the hope for it is worth.
fn best_length(
    now: &Situation<'_>,
    prospects: &[(f64, f64)],
    witnesses: &[(usize, f64)],
    action: usize,
    most_gain: f64,
    to_beat: f64,
) -> (f64, u64) {
    let shown = now.stage.graph.shows(action);
    let (fare, round_price) = (now.fare(action), now.round_price(action));
    let longest = (LONGEST * now.age).max(LONGEST_EARLY * (1.0 + now.fares.between(now.leader, action) / now.scale));
    let is_paired = shown.binary_search(&now.leader).is_ok();
    let (mut best, mut rounds) = ((0.0, 0.0), 1.0);
    while rounds <= longest && most_gain > to_beat.max(best.0) * (fare + rounds * round_price) {
        let gain = witnesses.iter().map(|&(seen, weight)| {
            let Belief { variance, noise, paired_noise, .. } = now.beliefs[seen];
            let noise = if is_paired { paired_noise } else { noise };
            let learnt = overshoot(variance / (variance + noise / rounds).sqrt(), prospects[seen].0);
            let signal = rounds * now.sentries[seen].shift.powi(2);
            weight
                * (now.horizon * learnt
                    + now.hopes[seen].worth * signal / (signal + DETECT * now.trails[seen].deviation.powi(2)))
        });
        let worth = now.weight(action) * gain.sum::<f64>() / (fare + rounds * round_price);
        if worth > to_beat.max(best.0) {
            best = (worth, rounds);
        }
        rounds *= 2.0;
    }
    let (worth, rounds, switch) = (best.0, best.1, now.fares.between(now.at, action));
    // On a large graph there are other trips to make while news is awaited.
    let delay = if now.trips_a_plan() > 1 { 0.0 } else { now.stage.delay };
    let at_once = rounds.min(DELAYED * delay + BALANCE * switch / round_price);
    let played = (PIECE * rounds).max(at_once).max(SHORTEST * switch / now.scale);
    // The first losses may be nearly equal by chance, and S far too small, so it soon plans again.
    let most = if now.records[action].is_seen() {
        100.0 + now.age / 4.0
    } else {
        (1000.0 / now.records.len() as f64).min(100.0)
    };
    (worth, played.min(most).ceil().max(1.0) as u64)
}
