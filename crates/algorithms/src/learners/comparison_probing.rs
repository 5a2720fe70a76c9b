//! Regret of order √T, switches included, on graphs that are ordered.

use serde::{Deserialize, Serialize};
use sidelong_graphs::{Graph, SwitchingClass, Unordered};

use crate::error::ensure;
use crate::numerics::Geometric;
use crate::{ActionSpace, Bound, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// The most actions that a refusal names.
const MAX_NAMED: usize = 8;

/// `comparison-probing`: visits a higher action now and then, and stays for as long as the visit is ahead.
///
/// It needs a [revealing order](Graph::revealing_order), such as stock levels have. Each action but the lowest is a
/// *level*, which starts off. In each round:
/// 1. Each level that is off turns on with chance p = 1/√((1 + 2c)(K − 1) T), with a lead of 0.
/// 2. The highest level that is on is played, or the lowest action if none is.
/// 3. Each level that is on adds to its lead the loss of the next lower one that is on, or of the lowest action, less
///    its own. At a lead of 0 or less it turns off.
///
/// Against oblivious losses, mean regret is at most 2√((1 + 2c)(K − 1) T) + c. For two actions this is Theorem 5 of
/// Cesa-Bianchi et al. (2026), of which we read the formalisation and not the text. For more it is our own ‡. It goes on
/// paying for visits when losses are easy. A run costs its visits and the losses that they show.
///
/// ```
/// use sidelong_algorithms::{ComparisonProbing, Learner, Setting};
///
/// let setting = Setting::new(&sidelong_graphs::generate::total_order(4)?).with_horizon(1_000_000)?;
/// let bound = ComparisonProbing::new(&setting)?.bound(&setting, 0.0).expect("it has a horizon");
/// assert_eq!(bound.value(), 6_001.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ComparisonProbing {
    /// What a launch of every level may cost: (1 + 2c)(K − 1).
    price: f64,
    horizon: Option<u64>,
    /// The actions from the lowest up. Ties are broken at random, so it is empty until the first move.
    order: Vec<usize>,
    /// The levels that are on, from the lowest up, each with its lead.
    visits: Vec<(usize, f64)>,
    /// The rounds that its moves so far cover.
    round: u64,
    /// The round, from 0, and the level of the next coin that succeeds. Every level has a coin in every round.
    launch: (u64, usize),
    #[serde(skip)]
    failures: Geometric,
}

impl ComparisonProbing {
    /// Tuned for the setting's horizon, or [`anytime`](Self::anytime) if it has none. A graph with no revealing order
    /// is refused, with a witness.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        Ok(Self { horizon: setting.horizon().ok(), ..Self::anytime(setting)? })
    }

    /// With 2t in place of T in round t, which multiplies the bound's root by √2.
    pub fn anytime(setting: &Setting) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        let graph = setting.space().graph();
        graph.revealing_order(|_| 0).map_err(|witness| refusal(graph, witness))?;
        if setting.memory() > 1 {
            let reason = "its visits may last one round, which under memory shows nothing: give a `batch` of m or more";
            return Err(LearnerError::Unfit(reason.into()));
        }
        let price = (1.0 + 2.0 * setting.switching_cost()) * (graph.vertex_count() - 1) as f64;
        let (order, visits, failures) = Default::default();
        Ok(Self { price, horizon: None, order, visits, round: 0, launch: (0, 0), failures })
    }

    /// The action and the lead of each level that is on, from the lowest up.
    pub fn visits(&self) -> impl Iterator<Item = (usize, f64)> {
        self.visits.iter().map(|&(level, lead)| (self.order[level], lead))
    }

    /// p, in this round from 0. It is at most 1 if there is a level.
    fn chance(&self, round: u64) -> f64 {
        1.0 / (self.price * self.horizon.map_or(2.0 * (round as f64 + 1.0), |rounds| rounds as f64)).sqrt()
    }

    /// Skips the coins that fail. Where p falls, it skips at the present p, and thins the successes to their own.
    fn draw_launch(&mut self, random: &mut Random) {
        let levels = self.order.len() as u64 - 1;
        loop {
            let chance = self.chance(self.launch.0);
            self.failures.retune(chance);
            let coins = self.failures.draw(random).saturating_add(self.launch.1 as u64);
            self.launch = (self.launch.0.saturating_add(coins / levels), (coins % levels) as usize + 1);
            if self.horizon.is_some() || random.uniform() * chance < self.chance(self.launch.0) {
                return;
            }
        }
    }
}

/// A pair is the plainest witness, where there is one.
fn refusal(graph: &Graph, Unordered { vertices }: Unordered) -> LearnerError {
    let witness = match graph.switching_class() {
        SwitchingClass::StronglyRevealing => {
            let names = Vec::from_iter(vertices.iter().take(MAX_NAMED).map(|&action| graph.name(action)));
            let more = vertices.len() - names.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            format!("of `{}`{more}, none shows them all", names.join("`, `"))
        }
        class => class.reason(graph, '`'),
    };
    LearnerError::Unfit(format!(
        "it needs an order in which each action shows itself and all lower ones, but {witness}"
    ))
}

impl Learner for ComparisonProbing {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        if space.action_count() == 1 {
            return Stretch::new(0, u64::MAX, Watch::Nothing);
        }
        if self.order.is_empty() {
            self.order = space.graph().revealing_order(|ties| random.below(ties)).expect("it was built on this graph");
            self.visits.reserve(self.order.len());
            self.draw_launch(random);
        }
        while self.launch.0 == self.round {
            if let Err(place) = self.visits.binary_search_by_key(&self.launch.1, |visit| visit.0) {
                self.visits.insert(place, (self.launch.1, 0.0));
            }
            self.draw_launch(random);
        }
        // A lead falls by at most 1 a round, so nothing changes before the least of them could be gone.
        let least_lead = self.visits.iter().map(|visit| visit.1).fold(f64::INFINITY, f64::min);
        let rounds = (least_lead.ceil() as u64).clamp(1, self.launch.0 - self.round);
        self.round += rounds;
        match self.visits.last() {
            Some(&(level, _)) => Stretch::new(self.order[level], rounds, Watch::Shown),
            None => Stretch::new(self.order[0], rounds, Watch::Nothing),
        }
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        let loss = |level: usize| {
            let place = feedback.watched().binary_search(&self.order[level]);
            place.map_or(0.0, |place| feedback.losses()[place])
        };
        let mut below = loss(0);
        self.visits.retain_mut(|(level, lead)| {
            let own = loss(*level);
            *lead += std::mem::replace(&mut below, own) - own;
            *lead > 0.0
        });
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::BlindActions
    }

    fn name(&self) -> String {
        "comparison-probing".into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        let (graph, actions) = (space.graph(), space.action_count());
        let shows_lower = |level: usize| {
            self.order[..=level].iter().all(|lower| graph.shows(self.order[level]).binary_search(lower).is_ok())
        };
        let mut sorted = self.order.clone();
        sorted.sort_unstable();
        let is_order = match self.order[..] {
            [] => graph.revealing_order(|_| 0).is_ok() && (self.round, self.launch) == (0, (0, 0)),
            _ => sorted.into_iter().eq(0..actions) && (1..actions).all(shows_lower) && self.launch.1 > 0,
        };
        ensure(is_order, "the order of the actions")?;
        let is_priced = ((actions - 1) as f64..=1e21).contains(&self.price) && self.horizon != Some(0);
        ensure(is_priced && self.launch.1 < actions, "the chance of a visit")?;
        ensure((self.round..u64::MAX / 2).contains(&self.launch.0), "the next visit")?;
        let is_visit = |&(level, lead): &(usize, f64)| (1..self.order.len()).contains(&level) && lead >= 0.0;
        ensure(self.visits.iter().all(is_visit) && self.visits.is_sorted_by(|low, high| low.0 < high.0), "the visits")
    }

    /// The highest level that is ahead, or the lowest action.
    fn leader(&self, _: &ActionSpace) -> Option<Vec<usize>> {
        let level = self.visits.iter().rfind(|visit| visit.1 > 0.0).map_or(0, |visit| visit.0);
        Some(vec![*self.order.get(level)?])
    }

    fn bound(&self, setting: &Setting, _: f64) -> Option<Bound> {
        let rounds = setting.oblivious_horizon()? * if self.horizon.is_some() { 1.0 } else { 2.0 };
        Some(Bound::on_regret(2.0 * (self.price * rounds).sqrt() + setting.switching_cost()))
    }
}
