//! The suite for learners.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sidelong_adversaries::{Adversary, Bernoulli, History, WarmUp};
use sidelong_algorithms::decisions::{List, TopM};
use sidelong_algorithms::{ActionSpace, Batch, Batched, Learner, LearnerError, Live, Player, Setting};
use sidelong_graphs::{Graph, generate};

use super::probability::check_frequencies;
use super::{Checked, Violation, close, in_case, require};
use crate::play;

/// The longest horizon of a setting that is given. Each is played round by round, and every round is kept.
const MAX_ROUNDS: u64 = 1_000_000;

const SEED: u64 = 11;

type Build<'a, L> = &'a dyn Fn(&Setting) -> Result<L, LearnerError>;

/// Which of the suite's cases a learner played, and why it refused the rest.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// How many cases it played.
    pub played: usize,
    /// Each case that its constructor, or the batch wrapper, refused, with the reason.
    pub refusals: Vec<String>,
}

/// Plays a learner, bare and in batches, on directed, undirected, empty and complete graphs and on decision sets,
/// with and without memory, including K = 1, T = 1 and c = 0.
///
/// A constructor may refuse a case, but not all of them. In each case that it accepts:
/// - every move is legal, every decision is in its set, and one seed gives one game;
/// - playing in stretches and round by round give the same account;
/// - its weights, probabilities and bound, if it gives them, are in range;
/// - the first round's probabilities match the frequencies over many seeds. A true one fails with a chance under
///   10^−6, and one of 0.05 or more that is off by a fifth of itself passes with a chance under 10^−3;
/// - saved and loaded at the start, after one round, or in the middle of a round, it continues as it would have.
pub fn check_learner<L: Learner + Serialize + DeserializeOwned>(
    build: impl Fn(&Setting) -> Result<L, LearnerError>,
) -> Result<Coverage, Violation> {
    let mut coverage = Coverage::default();
    in_case("setting up", cases())?.iter().try_for_each(|case| coverage.add(case, &build))?;
    in_case("a list of decisions", check_membership(&build))?;
    let reason = coverage.refusals.first().map_or("", String::as_str);
    in_case("every case", require(coverage.played > 0, &format!("it was refused, as in {reason}")))?;
    Ok(coverage)
}

/// The checks of [`check_learner`], in your own settings, none of which the learner may refuse.
///
/// Each needs a fixed graph or decision set, and a horizon of at most a million rounds. A few hundred are enough.
///
/// ```
/// use sidelong_algorithms::{ComparisonProbing, Setting};
///
/// let apples = Setting::new(&sidelong_graphs::generate::revealing(2)?).with_horizon(400)?;
/// assert!(sidelong_eval::conformance::check_learner_in([apples], ComparisonProbing::new)?.played > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_learner_in<L: Learner + Serialize + DeserializeOwned>(
    settings: impl IntoIterator<Item = Setting>,
    build: impl Fn(&Setting) -> Result<L, LearnerError>,
) -> Result<Coverage, Violation> {
    let mut coverage = Coverage::default();
    for (number, setting) in (1..).zip(settings) {
        let name = format!("setting {number} ({})", setting.space().graph());
        let is_short = setting.horizon().is_ok_and(|rounds| rounds <= MAX_ROUNDS);
        in_case(&name, require(is_short, &format!("it needs a horizon, of at most {MAX_ROUNDS} rounds")))?;
        in_case(&name, build(&setting).map_err(|reason| format!("it was refused: {reason}").into()))?;
        coverage.add(&Case { name, setting, counts_first_rounds: true }, &build)?;
    }
    in_case("every case", require(coverage.played > 0, "no setting was given"))?;
    Ok(coverage)
}

/// Any m actions are in a top-m set, so a learner that ignores the oracle shows only on a set like this.
fn check_membership<L: Learner>(build: Build<'_, L>) -> Checked {
    let list = List::new(6, [vec![0, 4], vec![1, 3], vec![2, 4], vec![2, 5]])?;
    let setting = Setting::new(ActionSpace::semi_bandit(Arc::new(list))?).with_horizon(400)?;
    let Ok(learner) = build(&setting) else { return Ok(()) };
    let player = Player::new(setting, SEED, |_| Ok(Box::new(learner) as Box<dyn Learner + '_>))?;
    Ok(play(player, &mut Bernoulli::new(vec![0.1, 0.0, 0.7, 0.9, 1.0, 0.8], 5)?, Default::default()).map(drop)?)
}

struct Case {
    name: String,
    setting: Setting,
    /// Whether to check its first round's probabilities, which takes many seeds.
    counts_first_rounds: bool,
}

fn cases() -> Checked<Vec<Case>> {
    let graphs = [
        ("one action", generate::empty(1)?),
        ("the empty graph", generate::empty(4)?),
        ("the complete graph", generate::complete(4)?),
        ("a star", generate::stars(1, 4)?),
        ("two stars", generate::stars(2, 2)?),
        ("a cycle", generate::cycle(7)?),
        ("a total order", generate::total_order(4)?),
        ("a directed cycle", Graph::directed(5, (0..5).map(|from| (from, (from + 1) % 5)))?),
    ];
    let mut spaces: Vec<_> = graphs.iter().map(|(name, graph)| (name.to_string(), ActionSpace::from(graph))).collect();
    for (actions, size) in [(1, 1), (3, 3), (5, 2)] {
        let set = Arc::new(TopM::new(actions, size)?);
        spaces.push((format!("the top {size} of {actions}"), ActionSpace::semi_bandit(set)?));
    }
    let mut cases = Vec::new();
    for (name, space) in spaces {
        for horizon in [1, 2, 400] {
            for (cost, memory) in [(0.0, 1), (1.0, 1), (2.5, if space.decisions().is_some() { 1 } else { 5 })] {
                let setting = Setting::new(space.clone()).with_horizon(horizon)?.with_switching_cost(cost)?;
                let name = format!("{name}, T = {horizon}, c = {cost}, m = {memory}");
                let counts_first_rounds = cost == 1.0 && horizon > 2;
                cases.push(Case { name, setting: setting.with_memory(memory)?, counts_first_rounds });
            }
        }
    }
    Ok(cases)
}

impl Coverage {
    /// Checks a learner in one case, bare and in batches.
    fn add<L: Learner + Serialize + DeserializeOwned>(
        &mut self,
        case: &Case,
        build: Build<'_, L>,
    ) -> Result<(), Violation> {
        Trial { case, build }.count("bare", self)?;
        [Batch::Rounds(3), Batch::Auto].into_iter().try_for_each(|batch| {
            Trial { case, build: &|setting| Batched::new(setting, batch, build) }
                .count(&format!("{batch:?} batch"), self)
        })
    }
}

/// One round of a live game.
type Step = (Vec<usize>, Option<f64>);

/// One learner in one case.
struct Trial<'a, L> {
    case: &'a Case,
    build: Build<'a, L>,
}

impl<L: Learner + Serialize + DeserializeOwned> Trial<'_, L> {
    fn count(&self, wrapper: &str, coverage: &mut Coverage) -> Result<(), Violation> {
        let name = format!("{}, {wrapper}", self.case.name);
        if let Err(reason) = (self.build)(&self.case.setting) {
            coverage.refusals.push(format!("{name}: {reason}"));
            return Ok(());
        }
        coverage.played += 1;
        in_case(name, self.check_rules())
    }

    fn check_rules(&self) -> Checked {
        let (Case { setting, counts_first_rounds, .. }, build) = (self.case, self.build);
        let in_stretches = || -> Checked<_> {
            let player = Player::new(setting.clone(), SEED, |setting| Ok(Box::new(build(setting)?) as _))?;
            Ok(play::<Box<dyn Learner + '_>, _>(player, &mut *self.adversary()?, Default::default())?)
        };
        let run = in_stretches()?;
        require(run.bound().is_none_or(|bound| bound.value() >= 0.0), "its bound is negative, or is not a number")?;
        require(run == in_stretches()?, "one seed gave two games: draw only from the generator that is lent")?;

        let live = |seed| Live::new(setting.clone(), seed, build);
        let (steps, loss) = self.play_live(live(SEED)?, &[])?;
        let switches = steps.chunk_by(|one, next| one.0 == next.0).count() as u64;
        let same = switches == run.switches() && close(loss, run.loss_regret() + run.best_loss());
        require(same, "stretches and round-by-round play gave different accounts")?;

        if *counts_first_rounds {
            check_frequencies(|seed| {
                Ok(live(seed)?.act().map(|turn| (turn.decision().to_vec(), turn.probability()))?)
            })?;
        }

        let (resumed, _) = self.play_live(live(SEED)?, &[0, 1, 2, 57, 58, 211])?;
        require(
            resumed == steps,
            "after saving and loading it played differently: is all of its state serialised, and none global?",
        )
    }

    fn adversary(&self) -> Checked<Box<dyn Adversary>> {
        let means = (0..self.case.setting.space().action_count()).map(|action| [0.7, 0.4, 1.0, 0.1, 0.0][action % 5]);
        Ok(Box::new(WarmUp::new(Bernoulli::new(means.collect(), 5)?, self.case.setting.memory())?))
    }

    /// Plays round by round, saving and loading before and within each round in `saves`. Returns the total mean loss.
    fn play_live(&self, mut live: Live<L>, saves: &[u64]) -> Checked<(Vec<Step>, f64)> {
        let (mut adversary, mut history) = (self.adversary()?, History::new(self.case.setting.memory()));
        let (mut steps, mut loss) = (Vec::new(), 0.0);
        for round in 0..self.case.setting.horizon()? {
            let reload = |live: Live<L>| match saves.contains(&round) {
                true => Live::from_bytes(&live.to_bytes()?, self.case.setting.space().shared_decisions()),
                false => Ok(live),
            };
            live = reload(live)?;
            let turn = live.act()?;
            let (played, probability) = (turn.decision().to_vec(), turn.probability());
            require(
                probability.is_none_or(|chance| chance > 0.0 && chance <= 1.0 + 1e-9),
                "a probability is not in (0, 1]",
            )?;
            live = reload(live)?;
            let settled = history.unsettled_ahead(played[0]) == 0;
            history.push(played[0], 1);
            if settled {
                loss += played.iter().map(|&action| adversary.mean(round, action)).sum::<f64>();
                live.report_with(|action| adversary.loss(round, action))?;
            } else {
                loss += adversary.unsettled_mean(round, &history);
                live.report_with(|_| adversary.unsettled_loss(round, &history))?;
            }
            steps.push((played, probability));
        }
        self.check_opinions(live.weights(), live.leader())?;
        Ok((steps, loss))
    }

    fn check_opinions(&self, weights: Option<Vec<f64>>, leader: Option<Vec<usize>>) -> Checked {
        let actions = self.case.setting.space().action_count();
        let exists = |leader: Vec<usize>| !leader.is_empty() && leader.iter().all(|&action| action < actions);
        require(leader.is_none_or(exists), "its leader does not exist")?;
        let size = self.case.setting.space().decisions().map_or(1, |set| set.max_size()) as f64;
        let are_chances = |weights: Vec<f64>| {
            let in_range = weights.iter().all(|weight| (0.0..=1.0 + 1e-6).contains(weight));
            weights.len() == actions && in_range && (weights.iter().sum::<f64>() - size).abs() < 1e-6
        };
        require(weights.is_none_or(are_chances), "its weights are not each action's chance of being played")
    }
}
