//! The learner for ordinary data.

mod belief;
mod evidence;
mod normal;
mod serving;
mod tracker;
mod trips;

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use self::belief::Beliefs;
use self::evidence::{Evidence, Record, Tally, is_amount};
pub(crate) use self::serving::{Standing, Status};
use self::tracker::Tracker;
use self::trips::{Planner, Situation, Trip, rank};
use crate::error::ensure;
use crate::{
    ActionSpace, Feedback, Learner, LearnerError, MAX_MEMORY, MAX_SWITCHING_COST, Random, Setting, Stretch, Watch,
};

/// The rounds of the first stretch.
const OPENING: u64 = 2;
/// The lead that takes over from a leader in play, in switches over the age.
const INERTIA: f64 = 3.0;
/// The length of a hold, as a share of the age.
const HOLD: f64 = 0.02;
/// The most that a watched one may be, as a share of the rounds that have shown the leader.
const HOLD_NEW: f64 = 0.5;
/// The rounds that must have shown a leader before it is held unwatched.
const SURE_COUNT: f64 = 30_000.0;
/// The standard errors by which a rival must be behind then, unless it is far less well known.
const SURE_ERRORS: f64 = 8.0;
/// With tracking, the most rounds that are played before the alarms are checked.
const CHUNK: u64 = 16;
/// With tracking, the rounds over which evidence fades, and the greatest age.
const RECALL: f64 = 100_000.0;

/// The learner for ordinary data ‡. It needs no horizon and no tuning, and **has no worst-case bound**.
///
/// It uses every loss that it is shown, holds the action that it thinks best, and makes a trip to another only when
/// what it expects to learn there is worth the trip's price: the knowledge gradient, per unit of cost. In the
/// [plain form](Self::new), an action that was poor and turns good unseen can cost it linear regret. The
/// [tracking form](Self::tracking) watches for such changes. `docs/scout.md` gives the rule.
///
/// It chooses by a rule and not by a draw, so it has no [probability](crate::Turn::probability), and its log is of no
/// use for off-policy estimates.
///
/// ```
/// use sidelong_algorithms::{Live, Scout, Setting};
///
/// let graph = sidelong_graphs::generate::stars(1, 3)?; // action 0 shows the other three
/// let mut live = Live::new(Setting::new(&graph), 7, Scout::new)?;
/// for _ in 0..1_000 {
///     live.act()?;
///     live.report_with(|action| [0.9, 0.6, 0.25, 0.5][action])?;
/// }
/// assert_eq!(live.leader(), Some(vec![2]));
/// assert_eq!(live.learner().estimates()[2].map(|estimate| estimate.mean()), Some(0.25));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scout {
    switching_cost: f64,
    /// The unsettled rounds after a switch: the memory, less one.
    warm_up: u64,
    /// The player's own losses in such rounds.
    warm_up_losses: Tally,
    evidence: Evidence,
    tracker: Option<Tracker>,
    leader: Option<usize>,
    /// The action that was played last.
    at: Option<usize>,
    /// The rounds played, and how many of them had been at the last plan.
    round: u64,
    planned_at: u64,
    /// The rounds that the future is judged by, t. Without tracking it is the rounds played.
    age: f64,
    /// The round until which the leader is held.
    held_until: u64,
    /// The trips left of the last plan, the next one last.
    trips: Vec<Trip>,
    /// Settles ties. It is drawn at the first move.
    salt: Option<u64>,
    #[serde(skip)]
    beliefs: Beliefs,
    #[serde(skip)]
    planner: Planner,
}

/// What [`Scout`] has seen of an action.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    mean: f64,
    standard_error: f64,
    count: f64,
}

impl Estimate {
    /// Its mean loss in the rounds that showed it. The learner's choices also use what was seen beside it.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard error of that mean. It comes from the means of batches, so it allows for losses that come in
    /// runs, and a little is added for rare losses not yet seen.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// The rounds that it rests on. With tracking, old rounds count for less, and those before a change for nothing.
    pub fn count(&self) -> f64 {
        self.count
    }
}

impl Scout {
    /// The plain form, for losses whose means do not change.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        Ok(Self {
            switching_cost: setting.switching_cost(),
            warm_up: setting.memory() - 1,
            warm_up_losses: Tally::default(),
            evidence: Evidence::new(setting.space().action_count()),
            tracker: None,
            leader: None,
            at: None,
            round: 0,
            planned_at: 0,
            age: 0.0,
            held_until: 0,
            trips: Vec::new(),
            salt: None,
            beliefs: Beliefs::default(),
            planner: Planner::default(),
        })
    }

    /// The form for losses that change.
    pub fn tracking(setting: &Setting) -> Result<Self, LearnerError> {
        Ok(Self { tracker: Some(Tracker::new(setting.space().action_count())), ..Self::new(setting)? })
    }

    /// What it has seen of each action, or `None` if nothing.
    pub fn estimates(&self) -> Vec<Option<Estimate>> {
        let (mut evidence, mut beliefs) = (self.evidence.clone(), Beliefs::default());
        (0..evidence.records.len()).for_each(|action| evidence.close_batch(action));
        beliefs.estimate(&evidence);
        let estimates = evidence.records.iter().zip(beliefs.of).map(|(record, belief)| {
            let (mean, standard_error) = (belief.mean, belief.variance.sqrt());
            record.is_seen().then_some(Estimate { mean, standard_error, count: record.count })
        });
        estimates.collect()
    }

    /// The next stretch. Some action must be up. The caller counts the rounds that it plays with `advance`.
    pub(crate) fn next(&mut self, graph: &Graph, standing: Standing<'_>, random: &mut Random) -> Stretch {
        let salt = *self.salt.get_or_insert_with(|| random.bits());
        let mut watch = Watch::Shown;
        // A trip is out of date once an earlier one has shown its action.
        while self.trips.pop_if(|trip| self.evidence.records[trip.action].open.count > 0.0).is_some() {}
        if self.trips.is_empty() && self.round >= self.held_until {
            watch = self.plan(graph, standing, salt, random);
        }
        let longest = if self.tracker.is_some() { CHUNK } else { u64::MAX };
        let hold =
            Trip { action: self.leader.unwrap_or(0), rounds: self.held_until.saturating_sub(self.round).min(longest) };
        let Trip { action, rounds } = self.trips.pop().unwrap_or(hold);
        let warm_up = if self.at.replace(action) == Some(action) { 0 } else { self.warm_up };
        Stretch::new(action, rounds.max(1).saturating_add(warm_up), watch)
    }

    #[inline]
    pub(crate) fn advance(&mut self, rounds: u64) {
        self.round = self.round.saturating_add(rounds);
    }

    /// Takes some actions' total losses over the same rounds, and says whether that calls for a new plan. `played` is
    /// given if they are all that it shows, in order.
    #[inline]
    pub(crate) fn observe(&mut self, played: Option<usize>, rounds: f64, seen: &[usize], totals: &[f64]) -> bool {
        for (&action, &total) in seen.iter().zip(totals) {
            self.evidence.records[action].open.add(rounds, total);
        }
        if let Some(played) = played.filter(|_| seen.len() > 1) {
            self.evidence.log(played, rounds, totals);
        }
        let Some(tracker) = &mut self.tracker else { return false };
        let mut has_changed = false;
        for (&action, &total) in seen.iter().zip(totals) {
            let (seen, leads) = (Tally { count: rounds, total }, self.leader == Some(action));
            if tracker.check(&mut self.evidence, action, seen, self.round, leads) {
                has_changed = true;
                self.age /= if leads { 2.0 } else { 1.0 };
            }
        }
        if has_changed {
            self.interrupt();
        }
        has_changed
    }

    /// Drops what is left of the plan.
    pub(crate) fn interrupt(&mut self) {
        self.held_until = 0;
        self.trips.clear();
    }

    /// Chooses the leader, and then trips or a hold. Returns what to watch.
    fn plan(&mut self, graph: &Graph, standing: Standing<'_>, salt: u64, random: &mut Random) -> Watch {
        let elapsed = (self.round - std::mem::replace(&mut self.planned_at, self.round)) as f64;
        self.age += elapsed;
        self.evidence.close(graph);
        if self.tracker.is_some() {
            self.age = self.age.min(RECALL);
            self.evidence.fade(RECALL / (RECALL + elapsed));
        }
        let Some(leader) = self.elect(graph, standing, salt) else {
            let promise = |&action: &usize| {
                let stays = !standing.is_ready(action) && self.at == Some(action);
                (standing.is_ready(action), stays, graph.shows(action).len(), rank(action, salt))
            };
            let first = (0..graph.vertex_count()).filter(|&action| standing.is_up(action)).max_by_key(promise);
            self.trips.extend(first.map(|action| Trip { action, rounds: OPENING }));
            return Watch::Shown;
        };

        let (records, beliefs) = (&self.evidence.records[..], &self.beliefs.of[..]);
        let (at, age, switch, scale) = (self.at, self.age, self.switch_price(leader), self.evidence.scale());
        let now = Situation { graph, records, beliefs, standing, leader, at, age, switch, scale, salt };
        self.planner.plan(&now, &mut self.trips);
        let watch = if self.tracker.is_none() && is_sure(&now) { Watch::Nothing } else { Watch::Shown };
        let mut hold = HOLD * age;
        if watch == Watch::Shown {
            hold = hold.min(HOLD_NEW * records[leader].count.max(age.min(RECALL) * 0.001));
        }
        // A plan costs about K, so on a large graph it must last.
        hold = hold.max((records.len() as f64 - 256.0).min(age / 2.0));
        // Holds of uneven length keep out of step with a cycle in the losses, and with other replicas.
        hold *= 0.75 + 0.5 * random.uniform();
        if (0..records.len()).any(|action| standing.is_awaited(action) && now.is_hidden(action)) {
            hold = hold.min(standing.delay / 2.0);
        }
        if let Some(tracker) = &mut self.tracker {
            tracker.arm(&now, elapsed);
            if self.trips.is_empty() {
                match tracker.patrol(&now, self.round) {
                    Ok(trip) => self.trips.push(trip),
                    Err(wait) => hold = hold.min(wait),
                }
            }
        }
        if !self.trips.is_empty() {
            return Watch::Shown;
        }
        self.held_until = self.round.saturating_add(hold.ceil() as u64);
        watch
    }

    /// Works out the beliefs, and lets the action that is best by a cautious one take the lead.
    fn elect(&mut self, graph: &Graph, standing: Standing<'_>, salt: u64) -> Option<usize> {
        let is_fit = |records: &[Record], action: usize| records[action].is_seen() && standing.is_up(action);
        self.leader = self.leader.filter(|&leader| is_fit(&self.evidence.records, leader));
        self.believe(graph);
        let score = |action: usize| self.beliefs.of[action].mean;
        let scored =
            (0..graph.vertex_count()).filter(|&it| is_fit(&self.evidence.records, it)).map(|it| (score(it), it));
        let (least, best) = scored
            .min_by(|one, other| one.0.total_cmp(&other.0).then_with(|| rank(one.1, salt).cmp(&rank(other.1, salt))))?;
        let is_beaten = |leader: usize| {
            let margin =
                if self.at == Some(leader) { INERTIA * self.switch_price(leader) / self.age.max(1.0) } else { 0.0 };
            let is_luck = self.beliefs.are_alike && graph.shows(leader).len() == graph.vertex_count();
            least + margin < score(leader) && !is_luck
        };
        if self.leader.is_none_or(is_beaten) {
            self.leader = Some(best);
            self.believe(graph);
        }
        self.leader
    }

    fn believe(&mut self, graph: &Graph) {
        self.beliefs.estimate(&self.evidence);
        if let Some(leader) = self.leader {
            self.beliefs.pair(&self.evidence, graph, leader);
        }
        self.beliefs.shrink(self.evidence.scale(), self.age);
    }

    /// The switching cost, and what unsettled rounds have been seen to lose over the leader's.
    fn switch_price(&self, leader: usize) -> f64 {
        let excess = self.warm_up_losses.mean().map_or(0.0, |mean| (mean - self.beliefs.of[leader].mean).max(0.0));
        self.switching_cost + self.warm_up as f64 * excess
    }
}

/// Whether watching the leader could no longer change anything.
fn is_sure(now: &Situation<'_>) -> bool {
    let own = now.beliefs[now.leader].variance;
    let is_behind = |action: usize| now.gap(action) > SURE_ERRORS * (own + now.beliefs[action].variance).sqrt();
    let is_vaguer = |action: usize| now.beliefs[action].variance > 64.0 * own && now.is_hidden(action);
    let mut rivals = (0..now.records.len()).filter(|&action| action != now.leader);
    now.records[now.leader].count >= SURE_COUNT && rivals.all(|action| is_behind(action) || is_vaguer(action))
}

impl Learner for Scout {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let stretch = self.next(space.graph(), Standing::default(), random);
        self.advance(stretch.rounds());
        stretch
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        let (played, seen, totals) = (feedback.action(), feedback.watched(), feedback.losses());
        if feedback.settled() < feedback.rounds() {
            let settled_loss = seen.binary_search(&played).map_or(0.0, |own| totals[own]);
            let rounds = (feedback.rounds() - feedback.settled()) as f64;
            self.warm_up_losses.add(rounds, (feedback.own_loss() - settled_loss).clamp(0.0, rounds));
        }
        if feedback.settled() > 0 {
            self.observe(Some(played), feedback.settled() as f64, seen, totals);
        }
    }

    fn name(&self) -> String {
        "scout".into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        let actions = space.action_count();
        self.evidence.validate(space.graph())?;
        self.tracker.as_ref().map_or(Ok(()), |tracker| tracker.validate(actions, self.round))?;
        let is_cost = (0.0..=MAX_SWITCHING_COST).contains(&self.switching_cost);
        ensure(is_cost && self.warm_up < MAX_MEMORY && self.warm_up_losses.is_valid(), "the price of a switch")?;
        let mut named = self.trips.iter().map(|trip| trip.action).chain(self.leader).chain(self.at);
        ensure(named.all(|action| action < actions), "the plan")?;
        ensure(self.planned_at <= self.round && is_amount(self.age), "the round")
    }

    /// All on the leader, or equal before there is one.
    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        let actions = space.action_count();
        let weight = |action| self.leader.map_or(1.0 / actions as f64, |leader| f64::from(action == leader));
        Some((0..actions).map(weight).collect())
    }
}
