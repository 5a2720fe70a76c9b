//! The semi-bandit learner for ordinary data.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::decisions::{self, Scratch};
use crate::error::ensure;
use crate::{
    ActionSpace, Feature, Feedback, Learner, LearnerError, MAX_SWITCHING_COST, Random, Setting, Stretch, Watch,
};

/// `comb-scout` ‡: Thompson sampling that learns how noisy the losses are, and switches only when that has become
/// worth its cost. It needs no horizon and no tuning. **It has no worst-case bound.**
///
/// Action i has been seen n(i) times, with a mean and a centred sum of squares SS(i). In each round:
/// 1. Its noise is v(i) = (SS(i) + 4v̄)/(n(i) + 3) + 0.5/(n(i) + 1), where v̄ = ΣSS/Σ(n − 1) over the seen actions.
/// 2. The prior is normal, with the average of the seen actions' means, and the variance (their squared deviations +
///    0.01) over their number. Draw a loss θ(i) from each posterior, or for an unseen action from the prior.
/// 3. Add to a *debt* what the decision held would lose over the best one for θ. When the debt reaches the switching
///    cost, or the decision is not available, take that best one, and clear the debt.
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
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CombScout {
    switching_cost: f64,
    debt: f64,
    /// The decision held, and nothing before the first round.
    held: Vec<usize>,
    records: Vec<Record>,
    #[serde(skip)]
    drawn: Vec<f64>,
    #[serde(skip)]
    best: Vec<usize>,
    #[serde(skip)]
    scratch: Scratch,
}

/// What has been seen of one action.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Record {
    count: f64,
    mean: f64,
    /// The centred sum of squares.
    squares: f64,
}

/// Each action's posterior mean and standard deviation.
fn posteriors(records: &[Record]) -> impl Iterator<Item = (f64, f64)> {
    let [mut seen, mut sum, mut sum_of_squares, mut scatter, mut freedom] = [0.0; 5];
    for &Record { count, mean, squares } in records.iter().filter(|record| record.count > 0.0) {
        (seen, sum, sum_of_squares) = (seen + 1.0, sum + mean, sum_of_squares + mean * mean);
        (scatter, freedom) = (scatter + squares, freedom + count - 1.0);
    }
    let pooled_noise = scatter / freedom.max(1.0);
    // Before anything is seen, the prior has the moments of a uniform loss.
    let (centre, spread) = match seen > 0.0 {
        true => (sum / seen, ((sum_of_squares - sum * sum / seen).max(0.0) + 0.01) / seen),
        false => (0.5, 1.0 / 12.0),
    };
    let prior = (centre, spread.sqrt());
    records.iter().map(move |&Record { count, mean, squares }| {
        if count == 0.0 {
            return prior;
        }
        let noise = (squares + 4.0 * pooled_noise) / (count + 3.0) + 0.5 / (count + 1.0);
        let doubt = noise / (noise + count * spread);
        (mean + doubt * (centre - mean), (doubt * spread).sqrt())
    })
}

fn draw(records: &[Record], random: &mut Random, drawn: &mut Vec<f64>) {
    drawn.clear();
    drawn.extend(
        posteriors(records).map(|(mean, deviation)| mean + deviation * random.sample::<f64, _>(StandardNormal)),
    );
}

impl CombScout {
    /// The learner for this decision set and switching cost.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Ok(Self {
            switching_cost: setting.switching_cost(),
            debt: 0.0,
            held: Vec::new(),
            records: vec![Record::default(); setting.space().require_decisions()?.action_count()],
            drawn: Vec::new(),
            best: Vec::new(),
            scratch: Scratch::default(),
        })
    }

    /// Each action's estimated mean loss, with its standard error: the posterior's mean and standard deviation.
    pub fn estimates(&self) -> impl Iterator<Item = (f64, f64)> {
        posteriors(&self.records)
    }
}

impl Learner for CombScout {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let Self { switching_cost, debt, held, records, drawn, best, scratch } = self;
        draw(records, random, drawn);
        space.round().accepted_decisions().minimise(drawn, best, scratch);
        let total = |decision: &[usize]| decision.iter().map(|&action| drawn[action]).sum::<f64>();
        *debt += (total(held) - total(best)).max(0.0);
        if *debt >= *switching_cost || held.is_empty() || !held.iter().all(|&action| space.round().is_available(action))
        {
            std::mem::swap(held, best);
            *debt = 0.0;
        }
        Stretch::of_decision(1, Watch::Own)
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        for (&action, &loss) in feedback.watched().iter().zip(feedback.losses()) {
            let Record { count, mean, squares } = &mut self.records[action];
            let surprise = loss - *mean;
            *count += 1.0;
            *mean += surprise / *count;
            *squares += surprise * (loss - *mean);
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

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        let set = space.require_decisions()?;
        ensure(
            self.switching_cost <= MAX_SWITCHING_COST && (0.0..=self.switching_cost).contains(&self.debt),
            "the debt",
        )?;
        ensure(self.held.is_empty() || decisions::contains(set, &self.held), "the decision")?;
        let is_sound = |&Record { count, mean, squares }: &Record| {
            let is_count = (0.0..=1e20).contains(&count) && count.fract() == 0.0;
            is_count && (0.0..=1.0 + 1e-6).contains(&mean) && (0.0..=count).contains(&squares)
        };
        ensure(self.records.len() == set.action_count() && self.records.iter().all(is_sound), "the losses seen")
    }

    /// Each action's chance of being in the best decision, from 1,024 side draws with every action available.
    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        let (set, mut drawn, mut scratch) = (space.decisions()?, Vec::new(), Scratch::default());
        Some(decisions::estimate_marginals(set.action_count(), |random, decision| {
            draw(&self.records, random, &mut drawn);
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
