//! A plan: the beliefs, the leader and its rivals, and then trips or a hold.

use super::Scout;
use super::constants::*;
use super::evidence::{Record, Tally};
use super::sentry::Hope;
use super::stage::{Stage, Status};
use super::trips::{Situation, Trip, rank};
use crate::Random;

/// The most actions whose swings are followed, without contexts and with them.
const RIVALS: [usize; 2] = [16, 256];

impl Scout {
    pub(super) fn plan(&mut self, stage: &Stage<'_>, random: &mut Random) {
        let salt = *self.salt.get_or_insert_with(|| random.bits());
        let (elapsed, graph) = (self.round.saturating_sub(self.planned_at) as f64, stage.graph);
        self.planned_at = self.round;
        if self.at.is_none() && self.chosen_at == 0 && elapsed > 0.0 && self.moves {
            self.outdate();
        }
        self.review(stage);
        let Some(leader) = self.leader else {
            let promise = |&action: &usize| {
                let stays = !stage.is_ready(action) && self.at == Some(action);
                (stage.is_ready(action), stays, graph.shows(action).len(), rank(action, salt))
            };
            let first = (0..self.records.len()).filter(|&action| stage.is_up(action)).max_by_key(promise);
            return self.trips.extend(first.map(|action| Trip { action, rounds: 2 }));
        };
        let (fares, scale, at) = (self.fares(stage), self.beliefs.scale, self.at.unwrap_or(leader));
        let horizon = FORESIGHT * (self.age + HEAD_START * (1.0 + (fares.greatest + fares.toll) / scale));
        let mut hold = self.hold().min(self.raise_hopes(stage, leader, elapsed, horizon));
        let edge = if self.follows_contexts(stage) { self.offsets.edge } else { 0.0 };
        let Self { records, beliefs, sentries, trails, hopes, age, .. } = self;
        let (beliefs, age) = (&beliefs.of[..], *age);
        let now = Situation {
            stage,
            fares,
            records,
            beliefs,
            sentries,
            trails,
            hopes,
            leader,
            at,
            age,
            horizon,
            scale,
            edge,
            is_still: self.swings.share() == 0.0,
            salt,
        };
        self.planner.plan(&now, &mut self.trips);
        if 4 * self.trips.len() >= now.trips_a_plan() {
            return;
        }
        // A plan costs about K, so on a large graph it must last, even past a few trips unless they find something.
        hold = hold.max((records.len() as f64 - 256.0).min(age / 2.0));
        // Holds of uneven length keep out of step with a cycle in the losses, and with other replicas.
        hold *= 0.75 + 0.5 * random.uniform();
        if (0..records.len()).any(|action| (stage.status)(action) == Status::Awaited && now.is_hidden(action)) {
            hold = hold.min(stage.delay / 2.0);
        }
        self.is_sure = is_sure(&now);
        self.held_until = self.round.saturating_add(hold.ceil().max(1.0) as u64);
    }

    /// Before the first move, all that it knows is from a log, and any time may have passed since. So any action may have
    /// turned good, and a long log is worth far fewer rounds than it has, the more so if its losses swung.
    fn outdate(&mut self) {
        // Where contexts matter, their own optimism does the looking, and a trip for a level would ignore them.
        let worth = if self.swings.share() > 0.0 && self.offsets.share == 0.0 { LOGGED } else { LOGGED_STILL };
        for (record, sentry) in self.records.iter_mut().zip(&mut self.sentries) {
            record.close_batch();
            let kept = (worth / record.count.sqrt()).min(1.0);
            record.count *= kept;
            record.wild = Tally { count: kept * record.wild.count, total: kept * record.wild.total };
            sentry.odds = OUTDATED;
        }
        self.unpair();
    }

    /// The rounds for which a plan stands. They are few while the leader is new.
    pub(super) fn hold(&self) -> f64 {
        let seen = self.leader.map_or(0.0, |leader| self.records[leader].count);
        (HOLD * self.age).min(if seen < 1e4 { 0.5 * seen.max(0.001 * self.age) } else { f64::INFINITY })
    }

    /// Brings the beliefs, the leader and its rivals up to date.
    pub(super) fn review(&mut self, stage: &Stage<'_>) {
        self.age += self.round.saturating_sub(std::mem::replace(&mut self.reviewed_at, self.round)) as f64;
        self.logs.close(stage.graph);
        self.beliefs.survey(self.records.iter_mut().zip(&self.sentries).map(|(record, sentry)| {
            record.close_batch();
            // An outage says nothing of the scale, so a fallen action counts as it was.
            (&*record, sentry.former.as_deref().unwrap_or(record).mean)
        }));
        for (action, (record, sentry)) in self.records.iter_mut().zip(&mut self.sentries).enumerate() {
            // No action is judged by one wild look, unless another can show it at no risk.
            let is_first = record.is_seen() && record.freedom == 0.0 && record.count <= 2.0;
            let is_wild = record.mean > self.beliefs.ceiling && self.beliefs.noise > 0.0;
            if is_wild && is_first && sentry.since == 0 && stage.graph.shown_by(action).len() == 1 {
                let wild = Tally { count: record.count, total: record.count * record.mean };
                (*record, sentry.since) = (Record { wild, ..Record::default() }, self.round);
            }
        }
        self.elect(stage);
        if let Some(leader) = self.leader {
            self.swings.pool(&mut self.trails, self.beliefs.scale);
            self.pick_rivals(stage, leader);
        }
    }

    /// Lets the action with the least level take the lead, if it is ahead by enough to pay for the move.
    fn elect(&mut self, stage: &Stage<'_>) {
        let is_fit = |records: &[Record], action: usize| records[action].is_seen() && stage.is_up(action);
        self.leader = self.leader.filter(|&leader| is_fit(&self.records, leader));
        if !(0..self.records.len()).any(|action| is_fit(&self.records, action)) {
            return;
        }
        self.beliefs.update(&self.records, &self.logs, stage.graph, self.leader);
        let (fares, salt, held) =
            (self.fares(stage), self.salt.unwrap_or(0), self.leader.filter(|&it| self.at == Some(it)));
        let inertia = |action| held.map_or(0.0, |held| INERTIA * fares.between(held, action) / self.age.max(1.0));
        let order = |action: usize| (self.leader != Some(action), rank(action, salt));
        let mut best: Option<(f64, usize)> = None;
        for (action, belief) in self.beliefs.of.iter().enumerate() {
            if best.is_none_or(|best| belief.mean <= best.0) && is_fit(&self.records, action) {
                let score = belief.mean + inertia(action);
                if best.is_none_or(|best| (score, order(action)) < (best.0, order(best.1))) {
                    best = Some((score, action));
                }
            }
        }
        // A leader that shows everything loses nothing by waiting until some action stands out.
        let sees_all = self.leader.is_some_and(|leader| stage.graph.shows(leader).len() == self.records.len());
        if best.map(|it| it.1) != self.leader && !(sees_all && self.beliefs.are_alike) {
            (self.leader, self.favourite) = (best.map(|it| it.1), None);
            self.beliefs.update(&self.records, &self.logs, stage.graph, self.leader);
        }
    }

    /// Lists the actions whose swings and contexts are followed: those that look best, and the one in play.
    fn pick_rivals(&mut self, stage: &Stage<'_>, leader: usize) {
        let room = RIVALS[usize::from(self.offsets.share > 0.0)];
        let by_score = |one: &(f64, usize), other: &(f64, usize)| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1));
        let (is_still, mut scored, mut bar) = (self.swings.share() == 0.0, Vec::new(), f64::INFINITY);
        for (action, belief) in self.beliefs.of.iter().enumerate() {
            let score = match action == leader || self.at == Some(action) {
                true => f64::NEG_INFINITY,
                false => belief.mean + if is_still { 0.0 } else { self.swing(action) },
            };
            if score < bar && self.records[action].is_seen() && stage.is_up(action) {
                scored.push((score, action));
            }
            if scored.len() > 2 * room {
                bar = scored.select_nth_unstable_by(room, by_score).1.0;
                scored.truncate(room);
            }
        }
        scored.sort_unstable_by(by_score);
        self.rivals = scored.iter().take(room).map(|it| it.1).collect();
        self.rivals.sort_unstable();
    }

    /// Raises the hope for each hidden action, after `elapsed` rounds. Returns the most rounds before it must again.
    fn raise_hopes(&mut self, stage: &Stage<'_>, leader: usize, elapsed: f64, horizon: f64) -> f64 {
        let (beliefs, mut soonest) = (&self.beliefs, f64::INFINITY);
        let lead = beliefs.of[leader].mean;
        let usual = (stage.wariness.0 * HAZARD / self.records.len() as f64, beliefs.prize(lead));
        self.hopes.clear();
        self.hopes.extend(self.sentries.iter_mut().zip(&beliefs.of).map(|(sentry, belief)| {
            let regained = sentry.former.as_ref().map(|former| lead - former.mean).filter(|&prize| prize > 0.0);
            if regained.is_some() {
                soonest = soonest.min(0.25 * self.round.saturating_sub(sentry.since) as f64);
            }
            let (rate, prize) = regained.map_or(usual, |prize| (stage.wariness.1 * RECOVERY, prize));
            sentry.shift = (belief.mean - lead).max(0.0) + prize;
            if self.moves { sentry.wait(self.round, elapsed, rate, prize, horizon) } else { Hope::default() }
        }));
        for &shown in stage.graph.shows(leader) {
            (self.sentries[shown].odds, self.hopes[shown]) = (0.0, Hope::default());
        }
        soonest
    }
}

/// Whether knowing the leader's level better could change nothing, so that it need only be watched for a change.
fn is_sure(now: &Situation<'_>) -> bool {
    let own = now.beliefs[now.leader].variance;
    let is_behind = |action: usize| now.gap(action) > 8.0 * (own + now.beliefs[action].variance).sqrt();
    let is_vaguer = |action: usize| now.beliefs[action].variance > 64.0 * own && now.is_hidden(action);
    (0..now.records.len()).all(|action| action == now.leader || is_behind(action) || is_vaguer(action))
}
