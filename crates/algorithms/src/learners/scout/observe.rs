//! What is done with each loss.

use super::Scout;
use super::constants::*;
use super::evidence::{Record, Tally};
use super::sentry::Sentry;
use super::swings::{Filter, Look, Trail, sum};

impl Scout {
    /// Takes some actions' total losses over the same rounds, and says whether that calls for a new plan. `played` is
    /// given if they are all that it shows, in order.
    pub(crate) fn observe(
        &mut self,
        played: Option<usize>,
        context: Option<usize>,
        rounds: f64,
        seen: &[usize],
        totals: &[f64],
    ) -> bool {
        let round = self.round;
        // While nothing swings, a service's single losses reach the filter in sixteens, except now and then.
        if let (&[action], &[total]) = (seen, totals)
            && (rounds == 1.0 && round > 2048 && round % 1024 >= 64 && self.swings.share() == 0.0)
            && self.is_judged(action)
        {
            return self.gather(action, context, total);
        }
        let mut kept = std::mem::take(&mut self.kept);
        totals.clone_into(&mut kept);
        let whole = self.swings.forecaster(round);
        let first = played.or(self.at).and_then(|played| seen.binary_search(&played).ok()).unwrap_or(0);
        let mut has_changed = false;
        for place in (first..seen.len()).chain(0..first) {
            let (action, seen) = (seen[place], Tally { count: rounds, total: totals[place] });
            if !self.is_judged(action) {
                self.take_first(action, seen);
                continue;
            }
            // The swings of an action that is no rival are of no use.
            let is_followed = self.moves && (place == first || self.rivals.binary_search(&action).is_ok());
            let filter = is_followed.then(|| whole(&self.trails[action]));
            match self.take(action, context, seen, filter, place == first) {
                Some(total) => kept[place] = total,
                None => has_changed = true,
            }
        }
        self.swings.settle();
        if let Some(played) = played.filter(|_| seen.len() > 1 && !has_changed) {
            self.logs.add(played, rounds, &kept);
        }
        self.kept = kept;
        has_changed || self.round >= self.held_until && self.trips.is_empty()
    }

    #[inline]
    fn is_judged(&self, action: usize) -> bool {
        self.records[action].is_seen() && self.beliefs.of[action].noise > 0.0
    }

    /// Takes one loss, keeps it for the filter, and says whether the action has changed.
    #[inline]
    fn gather(&mut self, action: usize, context: Option<usize>, total: f64) -> bool {
        let Some(kept) = self.take(action, context, Tally { count: 1.0, total }, None, true) else {
            return true;
        };
        let (belief, trail) = (self.beliefs.of[action], &mut self.trails[action]);
        if self.gathered.0 != action {
            self.gathered = (action, Tally::default());
        }
        self.gathered.1.add(1.0, kept - belief.usual());
        if self.gathered.1.count >= 16.0 && self.moves {
            let Tally { count: rounds, total } = std::mem::take(&mut self.gathered.1);
            let (round, residual, doubt, record) =
                (self.round, total / rounds, belief.variance, self.records[action].count);
            let filter = self.swings.forecaster(round)(trail);
            self.swings.learn(trail, filter, &Look { round, rounds, residual, doubt, record, is_played: true });
            self.swings.settle();
        }
        false
    }

    /// Takes a loss that there is no forecast for, and calls for a plan as soon as that can be paid for.
    fn take_first(&mut self, action: usize, seen: Tally) {
        let record = &mut self.records[action];
        // A first look that was set aside as wild is taken back if the second is like it.
        if !record.is_seen() && record.open.count == 0.0 && seen.total > seen.count * self.beliefs.ceiling {
            record.open = std::mem::take(&mut record.wild);
        }
        record.open.add(seen.count, seen.total);
        self.trails[action].own.seen_at = self.round;
        self.held_until = self.held_until.min(self.round.saturating_add(self.records.len() as u64 / 64));
    }

    /// Judges a loss against its forecast, and learns from it. Returns the total that went on the action's record, which
    /// leaves out the context, the tide and any wild excess, unless the action has changed.
    #[inline(always)]
    fn take(
        &mut self,
        action: usize,
        context: Option<usize>,
        seen: Tally,
        filter: Option<Filter>,
        is_played: bool,
    ) -> Option<f64> {
        let (belief, trail, rounds) = (self.beliefs.of[action], &mut self.trails[action], seen.count);
        let (level, swing) = (belief.usual(), filter.map_or(0.0, |it| sum(it.swings).into()));
        let variance = self.swings.variance(trail);
        let offset = self.offsets.get(context, action, level, variance);
        let (loss, scatter) = (seen.total / rounds - offset.size, trail.deviation.powi(2));
        let lasting = scatter * (self.swings.share() * (1.0 - 1.0 / rounds) + offset.doubt);
        let spread = (variance / rounds + lasting + belief.variance).sqrt();
        // In a context that is new to the action, a loss is no surprise if the first ones there stood out as it does.
        let (is_new, novelty) = (offset.cell.count < FAMILIAR, (seen.total / rounds - offset.cell.mean) / spread);
        let stood_out = offset.cell.count > 0.0 && (offset.cell.mean - level).abs() > STANDOUT * spread;
        let surprise = match (loss - level - swing) / spread {
            surprise if is_new && stood_out => surprise.clamp(novelty.min(0.0), novelty.max(0.0)),
            surprise => surprise,
        };
        let tide = self.swings.tide(trail, if filter.is_some() { swing } else { loss - level });
        let (record, sentry) = (&mut self.records[action], &mut self.sentries[action]);
        if self.moves {
            let seen = Tally { count: rounds, total: rounds * (loss - tide) };
            let is_back = |former: &mut Box<Record>| {
                surprise < -0.7 * WILD && loss - tide < former.mean + 0.5 * WILD * (self.swings.pooled / rounds).sqrt()
            };
            if let Some(former) = sentry.former.take_if(is_back) {
                self.change(action, Record { open: seen, ..*former }, None);
                return None;
            }
            sentry.weigh(loss - level - swing, spread * spread);
            let wild = if sentry.alarm.is_stirring() { sentry.calm } else { record.wild };
            sentry.calm = wild;
            if sentry.alarm.check(surprise, seen, record.count, wild.count) {
                let before = Record { wild, open: Tally::default(), ..*record };
                // An action that gets only a little better has still fallen.
                let bar = sentry.alarm.recent.mean().unwrap_or(level) - 0.5 * self.swings.pooled.sqrt();
                let former = sentry.former.take().filter(|it| it.mean < level.min(bar));
                let former = former.or_else(|| (sentry.alarm.won > 0.0).then(|| Box::new(before)));
                let record = record.restarted(sentry.alarm.recent);
                self.age /= if self.leader == Some(action) { 2.0 } else { 1.0 };
                self.change(action, record, former);
                return None;
            }
        }

        // A wild loss counts as its forecast, and its excess towards the action's tail.
        let is_wild = surprise > WILD;
        let residual = if is_wild { swing } else { loss - level };
        if is_wild {
            record.wild.add(1.0, rounds * (loss - level - swing));
        }
        let kept = rounds * (level + residual - tide);
        record.open.add(rounds, kept);
        self.swings.measure(trail, if is_wild { WILD * spread } else { residual }.powi(2), rounds);
        if let Some(context) = context {
            // Two wild losses running are what a new context is like, until a far lower one says that they were not.
            let anew = is_new && (is_wild && sentry.alarm.won > ALARM || novelty < -WILD);
            let seen =
                if anew { seen } else { Tally { count: rounds, total: rounds * (level + offset.size + residual) } };
            self.offsets.score(context, action, seen, (level, trail.deviation), is_played);
            let error = (variance / rounds).sqrt();
            let surprise = if self.moves { (seen.total / rounds - offset.cell.mean - swing) / error } else { 0.0 };
            self.offsets.add(context, action, seen, surprise, anew);
        }
        if let Some(filter) = filter {
            let (round, doubt, record) = (self.round, belief.variance, record.count);
            self.swings.learn(trail, filter, &Look { round, rounds, residual, doubt, record, is_played });
        }
        Some(kept)
    }

    /// Gives an action that has changed its new `record`, and keeps its `former` one if it has fallen.
    pub(super) fn change(&mut self, action: usize, mut record: Record, former: Option<Box<Record>>) {
        record.close_batch();
        let (belief, trail) = (&mut self.beliefs.of[action], &mut self.trails[action]);
        self.offsets.shift(action, record.mean - belief.usual());
        (belief.mean, self.records[action]) = (record.mean + belief.tail, record);
        *trail = Trail::fresh(self.round, self.swings.pooled);
        self.sentries[action] = Sentry { since: self.round, former, ..Sentry::default() };
        self.gathered.1 = Tally::default();
        self.unpair();
        self.interrupt();
    }
}
