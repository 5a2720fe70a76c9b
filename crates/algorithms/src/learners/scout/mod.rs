//! The learner for ordinary data.
//!
//! It takes a loss to be its action's *level*, plus an *offset* for the context, plus *swings* that fade, plus noise.
//! Now and then it makes a [plan]: it works out the levels, elects a leader, and makes any [trips] that are worth their
//! price. In between it [follows](follow) the forecasts, looks for [niches], and [observes](observe) each loss for a
//! sudden change.

mod belief;
mod constants;
mod contexts;
mod evidence;
mod follow;
mod learner;
mod niches;
mod normal;
mod observe;
mod plan;
mod sentry;
mod serving;
mod stage;
mod swings;
mod trips;
mod version_1;

use serde::{Deserialize, Serialize};

use self::belief::Beliefs;
use self::constants::*;
use self::contexts::Offsets;
pub(crate) use self::evidence::Tally;
use self::evidence::{Logs, Record};
use self::follow::Forecast;
pub use self::learner::Estimate;
pub(crate) use self::sentry::Alarm;
use self::sentry::{Hope, Sentry};
use self::stage::Fares;
pub(crate) use self::stage::{Stage, Status};
use self::swings::{Swings, Trail};
use self::trips::{Planner, Trip};
use crate::{Random, Stretch, Watch};

/// The most rounds that are watched before the alarm is checked.
const CHUNK: f64 = 32.0;
/// The share of its age for which it may leave a leader unwatched.
const UNWATCHED: f64 = 1e-4;

/// The learner for ordinary data ‡. It needs no horizon and no tuning, and **has no worst-case bound**.
///
/// It uses every loss that it is shown, holds the action that it thinks best, and makes a trip to another only when
/// what it expects to learn there is worth the trip's price. It learns from the data how long to remember, so it leaves
/// a leader that fails, finds an action that turns good, and follows a drift or a context. `docs/scout.md` explains how.
///
/// It chooses by a rule and not by a draw, so it has no [probability](crate::Turn::probability), and its log is of no
/// use for off-policy estimates.
///
/// ```
/// use sidelong_algorithms::{Live, Scout, Setting};
///
/// let graph = sidelong_graphs::generate::stars(1, 3)?; // action 0 shows the other three
/// let mut live = Live::new(Setting::new(&graph), 7, Scout::new)?;
/// for (losses, best) in [([0.9, 0.6, 0.25, 0.5], 2), ([0.9, 0.6, 1.0, 0.5], 3)] {
///     for _ in 0..1_000 {
///         live.act()?;
///         live.report_with(|action| losses[action])?;
///     }
///     assert_eq!(live.leader(), Some(vec![best]));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scout {
    /// The cost of the dearest move.
    switching_cost: f64,
    /// The unsettled rounds after a switch: the memory, less one.
    warm_up: u64,
    /// The player's own losses in such rounds.
    warm_up_losses: Tally,
    /// Whether the means may change.
    moves: bool,

    records: Vec<Record>,
    logs: Logs,
    beliefs: Beliefs,
    sentries: Vec<Sentry>,
    trails: Vec<Trail>,
    swings: Swings,
    /// An action's latest residuals, which its filter has yet to take.
    gathered: (usize, Tally),
    offsets: Offsets,

    /// The action with the least level, and in order those that are followed beside it.
    leader: Option<usize>,
    rivals: Vec<usize>,
    /// Whether the leader need not be watched all the time, and whether the last stretch was.
    is_sure: bool,
    has_watched: bool,
    /// The trips left of the last plan, the next one last.
    trips: Vec<Trip>,
    /// The round until which the plan stands.
    held_until: u64,
    /// The action that was played last, and the last that was played for its own sake.
    at: Option<usize>,
    favourite: Option<usize>,
    /// What staying at `at` was forecast to lose.
    debt: f64,
    /// The context of the last choice, and the round in which that began.
    context: (Option<usize>, u64),
    /// The same context, if the choice followed it.
    left_context: Option<usize>,
    /// The rounds played, and how many of them had been at the last plan, review of the levels, and choice.
    round: u64,
    planned_at: u64,
    reviewed_at: u64,
    chosen_at: u64,
    /// The rounds that the future is judged by, t: those played, but halved whenever the leader changes for good.
    age: f64,
    /// Settles ties. It is drawn at the first move.
    salt: Option<u64>,

    #[serde(skip)]
    planner: Planner,
    #[serde(skip)]
    hopes: Vec<Hope>,
    #[serde(skip)]
    forecasts: Vec<Forecast>,
    #[serde(skip)]
    kept: Vec<f64>,
}

impl Scout {
    /// The next stretch. Some action must be up. The caller counts the rounds that it plays with `advance`.
    pub(crate) fn next(&mut self, stage: &Stage<'_>, random: &mut Random) -> Stretch {
        // A trip is out of date once an earlier one has shown its action.
        let is_stale = |trip: &Trip| self.at != Some(trip.action) && self.records[trip.action].open.count > 0.0;
        while let Some(trip) = self.trips.pop_if(|it| it.rounds == 0 || is_stale(it) || !stage.is_up(it.action)) {
            if self.round < self.held_until && stage.graph.shows(trip.action).iter().any(|&it| self.may_lead(it)) {
                self.held_until = 0;
            }
        }
        if self.trips.is_empty() && (self.round >= self.held_until || !self.leader.is_some_and(|it| stage.is_up(it))) {
            self.plan(stage, random);
        }
        if self.context.0 != stage.context {
            self.offsets.lasting += 0.1 * (self.round.saturating_sub(self.context.1) as f64 - self.offsets.lasting);
            self.context = (stage.context, self.round);
        }
        // A change of context cuts a stretch short, so stretches grow only while it stays.
        let longest = stage.context.map_or(u64::MAX, |_| 1 + self.round.saturating_sub(self.context.1) / 16);
        let (action, rounds, watch) = match self.trips.last_mut() {
            Some(trip) => {
                let rounds = trip.rounds.min(longest);
                (trip.rounds, self.left_context) = (trip.rounds - rounds, None);
                (trip.action, rounds, Watch::Shown)
            }
            None => {
                let action = self.follow(stage, self.leader.unwrap_or(0));
                self.favourite = Some(action);
                if let Some(tried) = stage.context.and_then(|context| self.try_out(stage, context, action)) {
                    self.left_context = None;
                    (tried, 1, Watch::Shown)
                } else {
                    let (rounds, watch) = self.pace(stage, action, random);
                    (action, rounds.min(longest).min(self.held_until.saturating_sub(self.round)).max(1), watch)
                }
            }
        };
        (self.chosen_at, self.has_watched) = (self.round, watch == Watch::Shown && rounds > 1);
        if self.at.replace(action) == Some(action) {
            return Stretch::new(action, rounds, watch);
        }
        self.debt = 0.0;
        Stretch::new(action, rounds.saturating_add(self.warm_up), watch)
    }

    /// How long to play an action before choosing again, and whether to watch it.
    fn pace(&self, stage: &Stage<'_>, action: usize, random: &mut Random) -> (u64, Watch) {
        let turnover = f64::from(self.swings.turnover);
        // No swing pays for a move in fewer rounds than this, unless some moves are cheaper than others.
        let least = self.fares(stage).least() / self.trails[action].deviation;
        let rounds =
            if self.moves { (TURNOVER / turnover).max(least).min(self.age / 64.0).min(CHUNK) } else { f64::MAX };
        let rest = (UNWATCHED * self.age).min(TURNOVER / turnover) - CHUNK;
        if self.sentries[action].alarm.is_stirring() {
            (1, Watch::Shown)
        } else if self.is_sure && self.has_watched && rest > CHUNK && self.at == Some(action) {
            (rest as u64, Watch::Nothing)
        } else if self.is_sure && rest > CHUNK {
            (CHUNK as u64, Watch::Shown)
        } else {
            // Only single rounds show the shortest swings.
            (if self.moves && random.bits() & 1 == 0 { 1 } else { rounds as u64 }, Watch::Shown)
        }
    }

    #[inline]
    pub(crate) fn advance(&mut self, rounds: u64) {
        self.round = self.round.saturating_add(rounds);
    }

    /// Drops what is left of the plan.
    pub(crate) fn interrupt(&mut self) {
        self.held_until = 0;
        self.trips.clear();
    }

    /// Makes room for just this many actions. Any that go must have been forgotten.
    pub(crate) fn resize(&mut self, count: usize) {
        self.records.resize(count, Record::default());
        self.beliefs.of.resize(count, Default::default());
        self.sentries.resize(count, Sentry::default());
        self.trails.resize(count, Trail::default());
    }

    /// Forgets which losses were seen together, as it must when the graph or an action changes.
    pub(crate) fn unpair(&mut self) {
        self.logs = Logs::default();
    }

    /// Whether a trip may have found an action to be better than the leader. It may have while its news is awaited.
    fn may_lead(&self, action: usize) -> bool {
        let (Record { count, mean, open, .. }, leader) = (self.records[action], self.leader.unwrap_or(action));
        let is_ahead = count * mean + open.total < (count + open.count) * self.beliefs.of[leader].mean;
        action != leader && (is_ahead || open.count == 0.0)
    }

    /// How far an action is now thought to have swung from its level.
    fn swing(&self, action: usize) -> f64 {
        swings::sum(self.swings.forecaster(self.round)(&self.trails[action]).swings).into()
    }

    fn fares<'a>(&self, stage: &Stage<'a>) -> Fares<'a> {
        let excess =
            self.warm_up_losses.mean().zip(self.leader).map(|(mean, leader)| mean - self.beliefs.of[leader].mean);
        let toll = self.warm_up as f64 * excess.unwrap_or(0.0).max(0.0);
        Fares { cost: stage.cost.filter(|cost| !cost.is_constant()), greatest: self.switching_cost, toll }
    }
}
