//! Upper confidence bounds and Thompson sampling, in both games.

use rand_distr::{Distribution, Gamma};
use serde::{Deserialize, Serialize};

use crate::decisions::{self, Scratch};
use crate::error::ensure;
use crate::{ActionSpace, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// More than any count that play can reach.
const MAX_COUNT: f64 = 1e20;

/// The most that is added to a confidence bound to break a tie.
const TIE_BREAK: f64 = 1e-12;

/// The counting learners, for losses that are independent from round to round. They are what the field compares with.
///
/// Each keeps the number of times O(i) that action i was shown, and its mean loss. In round t it gives every action a
/// cost, and plays the cheapest action or decision.
///
/// | kind | cost | loss regret, on independent losses |
/// |---|---|---|
/// | [`ucb-n`](Self::ucb_n) † | mean − √(2 ln t/O(i)) | O(√(αT) ln KT) |
/// | [`thompson-n`](Self::thompson_n) | a draw from Beta(ones + 1, zeros + 1) | O(√(αT ln T ln KT)) |
/// | [`comb-ucb`](Self::comb_ucb) | mean − √(1.5 ln t/O(i)) | ≤ 47 √(mdT ln T) + (π²/3 + 1) md |
/// | [`comb-thompson`](Self::comb_thompson) † | the same draw | logarithmic in T, for fixed gaps |
///
/// A loss x counts as a one with probability x. The confidence bounds put unseen actions first, and break ties by an
/// order that is drawn once. Other losses can cost any of them linear regret, so none reports a
/// [bound](Learner::bound). None gives a [probability](crate::Turn::probability). A round costs O(K), and an oracle call.
///
/// ```
/// use sidelong_algorithms::{Live, Setting, baselines::Counting};
///
/// let mut live = Live::new(Setting::new(&sidelong_graphs::generate::path(4)?), 7, Counting::thompson_n)?;
/// for _ in 0..500 {
///     live.act()?;
///     live.report_with(|action| [0.9, 0.6, 0.2, 0.5][action])?;
/// }
/// assert_eq!(live.leader(), Some(vec![2]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "UcbN", alias = "ThompsonN", alias = "CombUcb", alias = "CombThompson")]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counting {
    rule: Rule,
    plays_decisions: bool,
    /// The rounds that have been started.
    rounds: u64,
    /// The seed of the order that breaks ties, which the first round draws.
    order: u64,
    /// How often each action has been shown, O(i), and its total loss or its number of ones.
    shown: Vec<f64>,
    lost: Vec<f64>,
    #[serde(skip)]
    room: Room,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Rule {
    Optimism,
    Sampling,
}

#[derive(Debug, Clone, Default)]
struct Room {
    costs: Vec<f64>,
    /// The last choice, which no later round depends on.
    choice: Vec<usize>,
    scratch: Scratch,
}

impl Counting {
    /// `ucb-n` † (Caron et al. 2012; its regret is from Lykouris, Tardos and Wali 2020). With no edges it is UCB1.
    pub fn ucb_n(setting: &Setting) -> Result<Self, LearnerError> {
        Self::new(Rule::Optimism, false, setting.space())
    }

    /// `thompson-n` (Hu, Mehta and Pan 2019).
    pub fn thompson_n(setting: &Setting) -> Result<Self, LearnerError> {
        Self::new(Rule::Sampling, false, setting.space())
    }

    /// `comb-ucb`: CombUCB1 (Kveton et al. 2015). Its first decisions have as many unseen actions as they can.
    pub fn comb_ucb(setting: &Setting) -> Result<Self, LearnerError> {
        Self::new(Rule::Optimism, true, setting.space())
    }

    /// `comb-thompson` † (Wang and Chen 2018).
    pub fn comb_thompson(setting: &Setting) -> Result<Self, LearnerError> {
        Self::new(Rule::Sampling, true, setting.space())
    }

    fn new(rule: Rule, plays_decisions: bool, space: &ActionSpace) -> Result<Self, LearnerError> {
        let zeros = vec![0.0; space.action_count()];
        let (shown, lost, room) = (zeros.clone(), zeros, Room::default());
        let learner = Self { rule, plays_decisions, rounds: 0, order: 0, shown, lost, room };
        learner.validate(space).map(|()| learner)
    }

    fn counts(&self) -> impl Iterator<Item = (f64, f64)> {
        self.shown.iter().copied().zip(self.lost.iter().copied())
    }

    /// Sets each action's cost for the next round.
    fn price(&self, space: &ActionSpace, random: &mut Random, costs: &mut Vec<f64>) {
        costs.clear();
        if self.rule == Rule::Sampling {
            return costs.extend(self.counts().map(|(shown, ones)| beta(ones + 1.0, shown - ones + 1.0, random)));
        }
        let mut ties = Random::new(if self.rounds == 0 { random.bits() } else { self.order });
        let reach = if self.plays_decisions { 1.5 } else { 2.0 } * libm::log(self.rounds as f64 + 1.0);
        let bound = |(shown, lost): (f64, f64)| if shown > 0.0 { lost / shown - (reach / shown).sqrt() } else { 1.0 };
        costs.extend(self.counts().map(bound));
        let unseen = decisions::outweighing(costs, space.decisions().map_or(1, |set| set.max_size()));
        for (cost, &shown) in costs.iter_mut().zip(&self.shown) {
            let tie_break = TIE_BREAK * ties.uniform();
            *cost = if shown > 0.0 { *cost + tie_break } else { unseen * (tie_break - 1.0) };
        }
    }
}

/// A draw from Beta(`ones`, `zeros`), as a ratio of gamma variables. Both numbers are about 1 or more.
fn beta(ones: f64, zeros: f64, random: &mut Random) -> f64 {
    let [ones, zeros] = [ones, zeros].map(|shape| Gamma::new(shape, 1.0).map_or(1.0, |gamma| gamma.sample(random)));
    ones / (ones + zeros)
}

impl Learner for Counting {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        if self.rounds == 0 {
            self.order = random.clone().bits();
        }
        let mut room = std::mem::take(&mut self.room);
        self.price(space, random, &mut room.costs);
        decisions::choose(space.round().decisions(), &room.costs, &mut room.choice, &mut room.scratch);
        (self.room, self.rounds) = (room, self.rounds.saturating_add(1));
        match self.plays_decisions {
            true => Stretch::of_decision(1, Watch::Own),
            false => Stretch::new(self.room.choice[0], 1, Watch::Shown),
        }
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, random: &mut Random) {
        let seen = feedback.watched().iter().zip(feedback.losses()).filter(|_| feedback.settled() > 0);
        for (&action, &loss) in seen {
            let counted = if self.rule == Rule::Sampling { f64::from(random.uniform() < loss) } else { loss.min(1.0) };
            self.shown[action] += feedback.share();
            self.lost[action] += feedback.share() * counted;
        }
    }

    fn supports(&self, feature: Feature) -> bool {
        matches!(feature, Feature::UninformedGraphs | Feature::InformedGraphs | Feature::Availability)
    }

    fn decision(&self) -> &[usize] {
        &self.room.choice
    }

    fn name(&self) -> String {
        match (self.rule, self.plays_decisions) {
            (Rule::Optimism, false) => "ucb-n".into(),
            (Rule::Sampling, false) => "thompson-n".into(),
            (Rule::Optimism, true) => "comb-ucb".into(),
            (Rule::Sampling, true) => "comb-thompson".into(),
        }
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        if self.plays_decisions { space.require_decisions().map(drop) } else { space.require_graph_game() }?;
        ensure([self.shown.len(), self.lost.len()] == [space.action_count(); 2], "the number of counts")?;
        let is_count = |shown| shown == 0.0 || (1.0 / MAX_COUNT..=MAX_COUNT).contains(&shown);
        ensure(self.counts().all(|(shown, lost)| is_count(shown) && (0.0..=shown).contains(&lost)), "the counts")
    }

    /// The share of 1,024 side draws of its next move that include each action, with every action available.
    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        let (mut room, is_random) = (Room::default(), self.rule == Rule::Sampling || self.rounds == 0);
        Some(decisions::estimate_marginals(space.action_count(), |random, choice| {
            if is_random || room.choice.is_empty() {
                self.price(space, random, &mut room.costs);
                decisions::choose(space.decisions(), &room.costs, &mut room.choice, &mut room.scratch);
            }
            choice.clone_from(&room.choice);
        }))
    }

    /// The action or decision of least mean loss, where an unseen action counts as losing 1.
    fn leader(&self, space: &ActionSpace) -> Option<Vec<usize>> {
        let costs = self.counts().map(|(shown, lost)| if shown > 0.0 { lost / shown } else { 1.0 });
        Some(decisions::cheapest(space.decisions(), &Vec::from_iter(costs)))
    }

    /// √(α ln T), or √(md ln T): the rates, without constants that are either unknown or far above what is met.
    fn root_regret_constant(&self, setting: &Setting) -> Option<f64> {
        let space = setting.space();
        let size =
            space.decisions().map_or_else(|| space.independence_bound(), |set| set.max_size() * set.action_count());
        Some((size as f64 * libm::log(setting.horizon().ok()?.max(2) as f64)).sqrt())
    }
}
