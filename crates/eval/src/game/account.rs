//! Regret, kept as the game goes.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sidelong_adversaries::{Adversary, History};
use sidelong_algorithms::decisions::Scratch;
use sidelong_algorithms::{Learner, Player, Setting, Watch};

use super::comparator::{self, Sum};
use super::marks::{Spacing, timeline_rounds};
use super::recorder::{Recorder, Recording};
use super::{Choice, GameError, LONG, Ledger, Run};

/// Everything about a game in progress but its learner. It is counted on the adversary's mean losses.
///
/// A method that answers `false` has paused in the middle of slow work, and goes on from there when called again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Account {
    /// Rounds paid for.
    pub(crate) round: u64,
    pub(crate) switches: u64,
    /// The player's loss.
    pub(crate) loss: Sum,
    pub(crate) history: History,
    /// Each action's total at the last point of the curve, and the best action or decision on those totals.
    pub(crate) totals: Vec<f64>,
    pub(crate) best: Vec<usize>,
    /// Where the available actions change, the loss of the best fixed policy, which is then the comparator.
    pub(crate) policy_loss: Option<Sum>,
    pub(crate) spacing: Spacing,
    pub(crate) curve_rounds: Vec<u64>,
    pub(crate) curve: Vec<f64>,
    pub(crate) timeline_rounds: Vec<u64>,
    pub(crate) timeline: Vec<Vec<usize>>,
    /// The next round that either list, or the ledger, records.
    pub(crate) next_mark: u64,
    /// How far the adversary has got with a slow total.
    pub(crate) progress: Vec<f64>,
    pub(crate) recorder: Option<Box<Recorder>>,
    /// A checkpoint stores this after the rest.
    #[serde(skip)]
    pub(crate) ledger: Option<Box<Ledger>>,
}

/// What the account needs of the player during a stretch.
#[derive(Clone, Copy)]
pub(super) struct Holding<'a> {
    pub(super) setting: &'a Setting,
    pub(super) played: &'a [usize],
    pub(super) paid_by_pair: f64,
}

impl<'a> Holding<'a> {
    #[inline(always)]
    pub(super) fn of(player: &'a Player<impl Learner>) -> Self {
        Self { setting: player.setting(), played: player.played(), paid_by_pair: player.paid_by_pair() }
    }
}

impl Account {
    pub(super) fn new(setting: &Setting, horizon: u64, recording: Recording) -> Self {
        let actions = setting.space().action_count();
        Self {
            round: 0,
            switches: 0,
            loss: Sum::default(),
            history: History::new(setting.memory()),
            totals: vec![0.0; actions],
            best: Vec::new(),
            policy_loss: setting.space().availability_changes().then(Sum::default),
            spacing: recording.spacing,
            curve_rounds: recording.spacing.rounds(horizon),
            curve: Vec::new(),
            timeline_rounds: timeline_rounds(horizon),
            timeline: Vec::new(),
            next_mark: 1,
            progress: Vec::new(),
            recorder: Recorder::new(recording, actions).map(Box::new),
            ledger: None,
        }
    }

    /// Whether this account, read from a file, can go on in the place of `fresh`.
    pub(crate) fn can_replace(&self, fresh: &Self) -> bool {
        let is_current = |rounds: &[u64], marks| marks == rounds.partition_point(|&round| round < self.next_mark);
        let is_played = |actions: &Vec<usize>| actions.iter().all(|&action| action < fresh.totals.len());
        (self.totals.len(), &self.curve_rounds) == (fresh.totals.len(), &fresh.curve_rounds)
            && self.timeline_rounds == fresh.timeline_rounds
            && self.policy_loss.is_some() == fresh.policy_loss.is_some()
            && fresh.curve_rounds.last().is_some_and(|&horizon| (self.round..=horizon).contains(&self.next_mark))
            && is_current(&self.curve_rounds, self.curve.len())
            && is_current(&self.timeline_rounds, self.timeline.len())
            && self.timeline.iter().all(is_played)
            && self.ledger.iter().zip(&fresh.ledger).all(|(saved, fresh)| saved.can_replace(fresh, self.next_mark))
            && self.next_mark == self.find_next_mark()
    }

    /// Takes note of a stretch that has just begun.
    #[inline(always)]
    pub(super) fn begin(&mut self, played: &[usize], watch: Watch, switched: bool) {
        self.switches += u64::from(switched);
        if let Some(recorder) = &mut self.recorder {
            recorder.begin(played, watch, switched);
        }
    }

    /// Adds the best fixed policy's loss in the round that is about to be played.
    pub(super) fn charge_policy(&mut self, loss: f64) {
        self.policy_loss.iter_mut().for_each(|total| total.add(loss));
    }

    /// Pays for the unsettled rounds at the start of a stretch that ends at `end`. If the stretch is watched, the loss
    /// that is drawn for them goes to `own_loss`.
    pub(super) fn charge_unsettled<A: Adversary + ?Sized>(
        &mut self,
        adversary: &mut A,
        held: Holding<'_>,
        end: u64,
        mut own_loss: Option<&mut f64>,
    ) -> Result<bool, GameError> {
        let action = held.played[0];
        for round in self.round..end.min(self.round + self.history.unsettled_ahead(action)) {
            if round == self.next_mark && !self.mark(adversary, held)? {
                return Ok(false);
            }
            self.history.push(action, 1);
            if let Some(own_loss) = &mut own_loss {
                **own_loss += adversary.unsettled_loss(round, &self.history);
            }
            let mean = adversary.unsettled_mean(round, &self.history);
            if let Some(recorder) = &mut self.recorder {
                recorder.pay_unsettled(adversary, round, &self.history, mean);
            }
            self.loss.add(mean);
            self.round = round + 1;
        }
        self.history.push(action, end - self.round);
        Ok(true)
    }

    /// Pays for settled rounds up to `end`, stopping at each recorded round on the way.
    #[inline(always)]
    pub(super) fn charge_settled<A: Adversary + ?Sized>(
        &mut self,
        adversary: &mut A,
        held: Holding<'_>,
        end: u64,
    ) -> Result<bool, GameError> {
        loop {
            if self.round == self.next_mark && !(self.mark(adversary, held)? && end - self.round <= LONG) {
                return Ok(false);
            }
            if self.round == end {
                return Ok(true);
            }
            let rounds = self.round..end.min(self.next_mark);
            if rounds.end - rounds.start <= LONG && self.recorder.is_none() {
                self.pay(adversary, held.played, rounds);
            } else if !self.pay_slowly(adversary, held.played, rounds) {
                return Ok(false);
            }
        }
    }

    #[inline(always)]
    fn pay<A: Adversary + ?Sized>(&mut self, adversary: &mut A, played: &[usize], rounds: Range<u64>) -> f64 {
        let mean = played.iter().map(|&action| adversary.mean_total(rounds.clone(), action)).sum();
        self.loss.add(mean);
        self.round = rounds.end;
        mean
    }

    #[inline(never)]
    fn pay_slowly<A: Adversary + ?Sized>(&mut self, adversary: &mut A, played: &[usize], rounds: Range<u64>) -> bool {
        let ready = self.recorder.as_mut().is_none_or(|recorder| recorder.draw(adversary, played, rounds.end))
            && comparator::prepare(adversary, rounds.clone(), Some(played), &mut self.progress);
        if ready {
            let (length, mean) = (rounds.end - rounds.start, self.pay(adversary, played, rounds));
            self.recorder.iter_mut().for_each(|recorder| recorder.paid(length, mean));
        }
        ready
    }

    /// Records the round that has just been paid for.
    #[cold]
    fn mark<A: Adversary + ?Sized>(&mut self, adversary: &mut A, held: Holding<'_>) -> Result<bool, GameError> {
        let Holding { setting, played, paid_by_pair } = held;
        let cost = setting.cost();
        let switching = if cost.is_constant() { cost.greatest() * self.switches as f64 } else { paid_by_pair };
        if self.curve_rounds.get(self.curve.len()) == Some(&self.round) {
            let (space, progress) = (setting.space(), &mut self.progress);
            let since = self.curve.len().checked_sub(1).map_or(0, |last| self.curve_rounds[last]);
            let is_ready = self.recorder.as_mut().is_none_or(|it| it.catch_up(adversary, space, self.round, progress));
            if !(is_ready && comparator::add_means(adversary, since..self.round, &mut self.totals, progress)) {
                return Ok(false);
            }
            let (rounds, loss) = (self.round as f64, self.loss.total);
            let in_range = |total: f64, most: f64| (-1e-9 * most..=most * (1.0 + 1e-9)).contains(&total);
            let largest = space.decisions().map_or(1, |decisions| decisions.max_size()) as f64;
            if !in_range(loss, rounds * largest) || !self.totals.iter().all(|&total| in_range(total, rounds)) {
                return Err(GameError::Means(self.round));
            }
            comparator::find_best(space, &self.totals, &mut self.best, &mut Scratch::default());
            self.curve.push(loss - self.best_loss() + switching);
            if let Some(recorder) = &mut self.recorder {
                recorder.mark(space, loss, self.switches, switching);
            }
        }
        if self.timeline_rounds.get(self.timeline.len()) == Some(&self.round) {
            self.timeline.push(played.to_vec());
        }
        if let Some(ledger) = self.ledger.as_mut().filter(|ledger| ledger.next_mark() == Some(self.round)) {
            match self.policy_loss {
                Some(policy) => ledger.mark(self.loss.total + switching - policy.total, adversary, &[]),
                None => ledger.mark(self.loss.total + switching, adversary, &self.best),
            }
        }
        self.next_mark = self.find_next_mark();
        Ok(true)
    }

    fn find_next_mark(&self) -> u64 {
        let next = |rounds: &[u64], done: usize| rounds.get(done).copied().unwrap_or(u64::MAX);
        let ledger = self.ledger.as_ref().and_then(|ledger| ledger.next_mark()).unwrap_or(u64::MAX);
        next(&self.curve_rounds, self.curve.len()).min(next(&self.timeline_rounds, self.timeline.len())).min(ledger)
    }

    fn best_loss(&self) -> f64 {
        self.policy_loss.map_or_else(|| self.best.iter().map(|&action| self.totals[action]).sum(), |loss| loss.total)
    }

    /// The outcome, once the horizon is reached.
    pub(super) fn close(&self, player: &Player<impl Learner>) -> Run {
        let (setting, learner) = (player.setting(), player.learner());
        let mut distinct: Vec<&Vec<usize>> = self.timeline.iter().collect();
        distinct.sort();
        distinct.dedup();
        let (best_loss, space) = (self.best_loss(), setting.space());
        let place = |played| distinct.partition_point(|&seen| seen < played) as u8;
        let free = setting.switching_cost() == 0.0;
        Run {
            horizon: self.round,
            loss_regret: self.loss.total - best_loss,
            switches: self.switches,
            best_loss,
            best: Choice::new(space, &self.best),
            bound: learner.bound(setting, best_loss).map(|bound| (bound.value(), free || bound.includes_switching())),
            curve: self.curve.clone(),
            timeline: self.timeline.iter().map(place).collect(),
            choices: distinct.into_iter().map(|played| Choice::new(space, played)).collect(),
            spacing: self.spacing,
            extras: self.recorder.as_ref().map(|recorder| Box::new(recorder.close(space))),
            savings: self.ledger.as_ref().map(|ledger| ledger.savings.clone()).unwrap_or_default(),
        }
    }
}
