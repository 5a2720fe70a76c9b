//! What a service asks of the learner beyond the game: logs, news, and actions that come and go.

use sidelong_graphs::Graph;

use super::evidence::Record;
use super::{Scout, Stage};

impl Scout {
    /// Takes one row of a log. A round passes whenever an action comes again, so a log ages as play does.
    pub(crate) fn note(&mut self, graph: &Graph, context: Option<usize>, seen: &[usize], losses: &[f64]) {
        self.advance(seen.iter().any(|&action| self.sentries[action].noted_at >= self.round).into());
        seen.iter().for_each(|&action| self.sentries[action].noted_at = self.round);
        self.observe(None, context, 1.0, seen, losses);
        let has_changed = seen.iter().any(|&action| self.sentries[action].since == self.round);
        let due = self.hold().max((self.records.len() as f64 / seen.len() as f64 / 4.0).min(self.age));
        if has_changed || self.round.saturating_sub(self.reviewed_at) as f64 > due {
            self.review(&Stage::new(graph));
            self.interrupt();
        }
    }

    /// Takes the mean of some losses that another replica saw, the last of them `age` rounds ago. They count as a look,
    /// so replicas share their patrols, unless they are from before the action last changed.
    pub(crate) fn hear(&mut self, action: usize, context: Option<usize>, age: u64, count: f64, mean: f64) {
        if self.round.saturating_sub(age) >= self.sentries[action].since {
            // One loss adds only so much to an alarm, so good news comes in parts. Bad news may be one timeout.
            let is_good = self.outlook(action, context).is_some_and(|(forecast, _)| mean < forecast);
            let parts = if is_good { count.min(4.0).floor() } else { 1.0 };
            for _ in 0..parts as u32 {
                self.observe(None, context, count / parts, &[action], &[count / parts * mean]);
            }
        }
    }

    /// Takes the own loss of a round that came too soon after a switch.
    pub(crate) fn observe_unsettled(&mut self, loss: f64) {
        self.warm_up_losses.add(1.0, loss);
    }

    /// An action's forecast loss and a rough standard error, if it has been seen.
    pub(crate) fn outlook(&self, action: usize, context: Option<usize>) -> Option<(f64, f64)> {
        let (mut record, belief) = (self.records[action], self.beliefs.of[action]);
        record.close_batch();
        let noise = self.beliefs.noise_of(&record) + self.beliefs.unseen_noise(record.count);
        let offset = self.offsets.get(context, action, record.mean, self.swings.variance(&self.trails[action]));
        let forecast = record.mean + belief.tail + offset.size + self.swing(action);
        record.is_seen().then(|| (forecast, (noise / record.count).sqrt()))
    }

    /// The action that it would now play for its own sake.
    pub(crate) fn lead(&self, stage: &Stage<'_>) -> Option<usize> {
        let mut scout = Self { at: self.favourite, ..self.clone() };
        scout.review(stage);
        Some(scout.follow(stage, scout.leader?))
    }

    /// Takes back what an outage did to an action's record before it was known of.
    pub(crate) fn pardon(&mut self, action: usize) {
        let (record, sentry) = (&mut self.records[action], &mut self.sentries[action]);
        if let Some(former) = sentry.former.take() {
            self.change(action, *former, None);
        } else if std::mem::take(&mut sentry.alarm).is_stirring() && record.is_seen() {
            (record.open, record.wild) = (Default::default(), sentry.calm);
        }
    }

    /// Makes an action as if it had never been seen, at a cost that does not depend on the others.
    pub(crate) fn forget(&mut self, gone: usize) {
        (self.records[gone], self.beliefs.of[gone]) = (Record::default(), Default::default());
        (self.sentries[gone], self.trails[gone]) = Default::default();
        self.offsets.forget(gone);
        self.rivals.retain(|&action| action != gone);
        for held in [&mut self.leader, &mut self.at, &mut self.favourite] {
            held.take_if(|action| *action == gone);
        }
    }

    pub(crate) fn set_switching_cost(&mut self, cost: f64) {
        self.switching_cost = cost;
    }

    pub(crate) fn redraw_ties(&mut self) {
        self.salt = None;
    }
}
