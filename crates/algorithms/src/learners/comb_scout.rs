//! The semi-bandit learner for ordinary data.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::scout::{Alarm, Tally};
use crate::decisions::{self, Scratch};
use crate::error::ensure;
use crate::saved::{SavedError, SavedState};
use crate::{
    ActionSpace, Feature, Feedback, Learner, LearnerError, MAX_SWITCHING_COST, Random, Setting, Stretch, Watch,
};

/// The chance of a patrol in a round, over √(d/t).
const PATROL: f64 = 0.15;

/// `comb-scout` ‡: Thompson sampling that learns how noisy the losses are, watches for changes, and switches only when
/// that has become worth its cost. It needs no horizon and no tuning. **It has no worst-case bound.**
///
/// Action i has been seen n(i) times since it last changed, with a mean and a centred sum of squares SS(i). In each round:
/// 1. The prior is normal, with the average of the seen actions' means, and their variance s² (with a little added).
/// 2. Its noise is v(i) = (SS(i) + 4v̄)/(n(i) + 3) + 2(v̄ + s²)/(n(i) + 1), where v̄ = ΣSS/Σ(n − 1) over the seen actions.
///    Draw a loss θ(i) from each posterior, or for an unseen action from the prior.
/// 3. With a chance that falls as 1/√t, where t is the time since any action changed, one action is *patrolled*: its θ is
///    put 2s below the least. Half of the patrols go to the action that changed last. One whose recent losses look
///    better than its record is drawn about those.
/// 4. Add to a *debt* what the decision held would lose over the best one for θ. When the debt reaches the cost of that
///    move, or the decision is not available, take that best one, and clear the debt.
///
/// Each action has [`Scout`](crate::Scout)'s alarm, which starts its record again from the losses since the change.
///
/// The debt is the regret that it believes staying has cost, so it never spends more on switches than that, as in the
/// rule for renting or buying. At c = 0 it plays every draw's best. A round costs O(d), and one call of the oracle.
///
/// ```
/// use std::sync::Arc;
/// use sidelong_algorithms::{ActionSpace, CombScout, Live, Setting, decisions::TopM};
///
/// let space = ActionSpace::semi_bandit(Arc::new(TopM::new(5, 2)?))?;
/// let mut live = Live::new(Setting::new(space).with_switching_cost(2.0)?, 7, CombScout::new)?;
/// for _ in 0..1_000 {
///     live.act()?; // play the turn's `decision()`
///     live.report_with(|action| [0.6, 0.1, 0.5, 0.0, 0.9][action])?;
/// }
/// assert_eq!(live.leader(), Some(vec![1, 3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CombScout {
    /// The cost of the dearest move.
    switching_cost: f64,
    debt: f64,
    /// The decision held, and nothing before the first round.
    held: Vec<usize>,
    records: Vec<Record>,
    /// The action that changed last, and the rounds since then, or since the start.
    changed: Option<usize>,
    calm: f64,
    #[serde(skip)]
    drawn: Vec<f64>,
    #[serde(skip)]
    best: Vec<usize>,
    #[serde(skip)]
    scratch: Scratch,
}

/// What has been seen of one action since it last changed.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Record {
    count: f64,
    mean: f64,
    /// The centred sum of squares.
    squares: f64,
    alarm: Alarm,
}

/// What is learnt from all the actions together.
struct Prior {
    centre: f64,
    spread: f64,
    noise: f64,
}

impl Prior {
    fn of(records: &[Record]) -> Self {
        let [mut seen, mut sum, mut sum_of_squares, mut scatter, mut freedom] = [0.0; 5];
        for &Record { count, mean, squares, .. } in records.iter().filter(|record| record.count > 0.0) {
            (seen, sum, sum_of_squares) = (seen + 1.0, sum + mean, sum_of_squares + mean * mean);
            (scatter, freedom) = (scatter + squares, freedom + count - 1.0);
        }
        // Before anything is seen, it has the moments of a uniform loss.
        let (centre, spread) = match seen > 0.0 {
            true => (sum / seen, ((sum_of_squares - sum * sum / seen).max(0.0) + 0.01) / seen),
            false => (0.5, 1.0 / 12.0),
        };
        Self { centre, spread, noise: scatter / freedom.max(1.0) }
    }

    /// The variance of one of an action's losses.
    fn noise(&self, &Record { count, squares, .. }: &Record) -> f64 {
        (squares + 4.0 * self.noise) / (count + 3.0) + 2.0 * (self.noise + self.spread) / (count + 1.0)
    }

    /// An action's posterior mean and standard deviation.
    fn posterior(&self, record: &Record) -> (f64, f64) {
        let noise = self.noise(record);
        let doubt = noise / (noise + record.count * self.spread);
        (record.mean + doubt * (self.centre - record.mean), (doubt * self.spread).sqrt())
    }

    fn draw(&self, records: &[Record], random: &mut Random, drawn: &mut Vec<f64>) {
        drawn.clear();
        drawn.extend(records.iter().map(|record| {
            let (mean, deviation) = self.posterior(record);
            let hope = record.alarm.recent.mean().filter(|_| record.alarm.won < -3.0);
            hope.unwrap_or(mean) + deviation * random.sample::<f64, _>(StandardNormal)
        }));
    }
}

impl CombScout {
    /// The learner for this decision set and switching cost.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        let records = vec![Record::default(); setting.space().require_decisions()?.action_count()];
        Ok(Self { switching_cost: setting.switching_cost(), records, ..Self::default() })
    }

    /// Each action's estimated mean loss, with its standard error: the posterior's mean and standard deviation.
    pub fn estimates(&self) -> impl Iterator<Item = (f64, f64)> {
        let prior = Prior::of(&self.records);
        self.records.iter().map(move |record| prior.posterior(record))
    }
}

impl Learner for CombScout {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let Self { switching_cost, debt, held, records, changed, calm, drawn, best, scratch } = self;
        let (prior, round, cost) = (Prior::of(records), space.round(), space.cost());
        prior.draw(records, random, drawn);
        *calm += 1.0;
        if random.uniform() < PATROL * (records.len() as f64 / *calm).sqrt().min(1.0) {
            let patrolled = changed.filter(|_| random.uniform() < 0.5).unwrap_or_else(|| random.below(records.len()));
            drawn[patrolled] = drawn.iter().copied().fold(f64::INFINITY, f64::min) - 2.0 * prior.spread.sqrt();
        }
        round.accepted_decisions().minimise(drawn, best, scratch);
        let total = |decision: &[usize]| decision.iter().map(|&action| drawn[action]).sum::<f64>();
        *debt += (total(held) - total(best)).max(0.0);
        let fare = *switching_cost * (cost.between_decisions(held, best) / cost.greatest().max(f64::MIN_POSITIVE));
        if held != best && *debt >= fare || held.is_empty() || !held.iter().all(|&action| round.is_available(action)) {
            std::mem::swap(held, best);
            *debt = 0.0;
        }
        Stretch::of_decision(1, Watch::Own)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        let prior = Prior::of(&self.records);
        for (&action, &loss) in feedback.watched().iter().zip(feedback.losses()) {
            let record = &mut self.records[action];
            let (surprise, seen) = (loss - record.mean, Tally { count: 1.0, total: loss });
            // It has no model of swings, so a surprise counts half, lest a run of like losses sound the alarm.
            let spread = 2.0 * (prior.noise(record) * (1.0 + 1.0 / record.count)).sqrt();
            if record.alarm.check(surprise / spread, seen, record.count, 0.0) {
                let Tally { count, total } = record.alarm.recent;
                let squares = record.squares * ((count - 1.0) / record.count).min(1.0);
                *record = Record { count, mean: total / count, squares, alarm: Alarm::default() };
                (self.changed, self.calm) = (Some(action), 0.0);
                continue;
            }
            record.count += 1.0;
            record.mean += surprise / record.count;
            record.squares += surprise * (loss - record.mean);
        }
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::Availability
    }

    fn decision(&self) -> &[usize] {
        &self.held
    }

    fn name(&self) -> String {
        "comb-scout".into()
    }

    fn state_version(&self) -> u32 {
        2
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.upgrade(1, |(switching_cost, debt, held, seen): (f64, f64, Vec<usize>, Vec<[f64; 3]>)| {
            let record = |&[count, mean, squares]: &[f64; 3]| Record { count, mean, squares, alarm: Alarm::default() };
            let calm = seen.iter().map(|it| it[0]).fold(0.0, f64::max);
            Self { switching_cost, debt, held, records: seen.iter().map(record).collect(), calm, ..Self::default() }
        })
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let set = space.require_decisions()?;
        ensure(
            self.switching_cost <= MAX_SWITCHING_COST && (0.0..=self.switching_cost).contains(&self.debt),
            "the debt",
        )?;
        ensure(self.held.is_empty() || decisions::contains(set, &self.held), "the decision")?;
        let is_sound = |&Record { count, mean, squares, alarm }: &Record| {
            let is_count = (0.0..=1e20).contains(&count) && count.fract() == 0.0;
            is_count && (0.0..=1.0 + 1e-6).contains(&mean) && (0.0..=count).contains(&squares) && alarm.is_valid()
        };
        ensure(self.records.len() == set.action_count() && self.records.iter().all(is_sound), "the losses seen")?;
        ensure(self.changed < Some(set.action_count()) && self.calm >= 0.0, "the last change")
    }

    /// Each action's chance of being in the best decision, from 1,024 side draws with every action available.
    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        let (set, mut drawn, mut scratch) = (space.decisions()?, Vec::new(), Scratch::default());
        let prior = Prior::of(&self.records);
        Some(decisions::estimate_marginals(set.action_count(), |random, decision| {
            prior.draw(&self.records, random, &mut drawn);
            set.minimise(&drawn, decision, &mut scratch);
        }))
    }

    /// The decision of least estimated loss.
    fn leader(&self, space: &ActionSpace) -> Option<Vec<usize>> {
        let (means, mut leader) = (Vec::from_iter(self.estimates().map(|(mean, _)| mean)), Vec::new());
        space.decisions()?.minimise(&means, &mut leader, &mut Scratch::default());
        Some(leader)
    }
}
