//! One point of a sweep, checked, and ready to start any of its games.

use std::sync::OnceLock;

use sidelong_adversaries::Adversary;
use sidelong_algorithms::{ActionSpace, Batch, LearnerError, MAX_HORIZON, Setting};
use sidelong_graphs::{StarCover, generate};

use crate::description::{Parameters, first_repeat};
use crate::game::AnyGame;
use crate::registry::{Entry, with_names};
use crate::{AdversaryContext, BuildError, ExperimentError, Registry};

const KEYS: [&str; 9] =
    ["horizons", "repeats", "seed", "switching_cost", "graph", "decisions", "adversary", "learners", "sweep"];

/// The version of the experiment format, which a file may state as `version`.
const VERSION: u64 = 1;

/// Who draws from a random stream.
#[derive(Clone, Copy)]
enum Role {
    Graph = 1,
    Adversary = 2,
    Learner = 3,
}

/// The seed of one stream. It depends on nothing else, so adding a learner or a thread changes no other result.
fn stream(seed: u64, role: Role, repeat: u64) -> u64 {
    let mixed = |seed| sidelong_algorithms::Random::new(seed).bits();
    mixed(mixed(mixed(seed) ^ role as u64) ^ repeat)
}

#[derive(Debug)]
pub(super) struct SweepPoint {
    pub(super) horizons: Vec<u64>,
    pub(super) repeats: u64,
    pub(super) seed: u64,
    /// Each learner's label and kind.
    pub(super) learners: Vec<(String, String)>,
    /// Without its horizon.
    pub(super) setting: Setting,
    /// Whether the file gave the actions, and did not leave them to the adversary.
    declared: bool,
    greedy: OnceLock<Result<Setting, LearnerError>>,
}

impl SweepPoint {
    pub(super) fn new(top: &Parameters<'_>, seed: Option<u64>, registry: &Registry) -> Result<Self, ExperimentError> {
        if let Some(version) = top.optional::<u64>("version")?.filter(|&version| version != VERSION) {
            return Err(top.error("version", format!("this release reads version {VERSION}, not {version}")));
        }
        top.allow(KEYS.into_iter().chain(["version"]))?;
        let seed = seed.or(top.optional("seed")?).unwrap_or(0);
        let repeats = top.optional("repeats")?.unwrap_or(20);
        if repeats == 0 {
            return Err(top.error("repeats", "`repeats` must be at least 1"));
        }
        let horizons = horizons(top)?;
        let declared = declared_space(top, seed, registry)?;
        let cost = top.optional("switching_cost")?.unwrap_or(1.0);
        let first_horizon = horizons.as_ref().map(|horizons| horizons[0]);
        let context =
            AdversaryContext::new(registry, declared.as_ref(), first_horizon, cost, stream(seed, Role::Adversary, 0));
        let adversary = context.build(top, "adversary")?;
        let unfit = |cause: BuildError| top.error("adversary", cause);
        let space = match (&declared, context.into_names()) {
            (Some(space), None) => space.clone(),
            (Some(space), Some(names)) => with_names(space.clone(), names).map_err(|cause| unfit(cause.into()))?,
            (None, names) => bandit_space(&*adversary, names).map_err(unfit)?,
        };
        let (given, needed) = (adversary.action_count(), space.action_count());
        if given != needed {
            return Err(unfit(format!("the adversary has losses for {given} actions, but there are {needed}").into()));
        }
        let horizons = match (horizons, adversary.round_count()) {
            (Some(horizons), _) => horizons,
            (None, Some(rounds)) => vec![rounds],
            (None, None) => return Err(top.missing("horizons")),
        };
        let setting = Setting::new(space)
            .with_switching_cost(cost)
            .map_err(|cause| top.error("switching_cost", cause))?
            .with_memory(adversary.memory())
            .map_err(|cause| unfit(cause.into()))?;
        let learners = learners(top, registry)?;
        Ok(Self { horizons, repeats, seed, learners, setting, declared: declared.is_some(), greedy: OnceLock::new() })
    }

    /// The game of one learner, horizon and repeat, before its first round.
    pub(super) fn start(
        &self,
        top: &Parameters<'_>,
        registry: &Registry,
        (learner, horizon, repeat): (usize, u64, u64),
    ) -> Result<Box<dyn AnyGame>, ExperimentError> {
        let space = self.declared.then(|| self.setting.space());
        let (cost, seed) = (self.setting.switching_cost(), stream(self.seed, Role::Adversary, repeat));
        let context = AdversaryContext::new(registry, space, Some(horizon), cost, seed);
        let adversary = context.build(top, "adversary")?;
        if let Some(rounds) = adversary.round_count().filter(|&rounds| rounds < horizon) {
            return Err(top.error("horizons", format!("the horizon is {horizon}, but the losses end after {rounds}")));
        }
        let parameters = &top.tables("learners")?[learner];
        let start = || -> Result<_, BuildError> {
            let setting = self.setting_for(parameters)?.with_horizon(horizon)?;
            let entry = Entry { setting, batch: batch(parameters)?, seed: stream(self.seed, Role::Learner, repeat) };
            registry.start(parameters, entry, adversary)
        };
        start().map_err(|cause| parameters.place(cause).in_part(format!("learner `{}`", self.learners[learner].0)))
    }

    fn setting_for(&self, learner: &Parameters<'_>) -> Result<Setting, BuildError> {
        if !learner.one_of("cover", &[("best", false), ("greedy", true)])? {
            return Ok(self.setting.clone());
        }
        let greedy = || self.setting.clone().with_hubs(StarCover::greedy(self.setting.space().graph()).hubs());
        Ok(self.greedy.get_or_init(greedy).clone()?)
    }
}

fn horizons(top: &Parameters<'_>) -> Result<Option<Vec<u64>>, ExperimentError> {
    let Some(horizons) = top.optional::<Vec<u64>>("horizons")? else { return Ok(None) };
    if horizons.is_empty() || !horizons.iter().all(|horizon| (1..=MAX_HORIZON).contains(horizon)) {
        return Err(top.error("horizons", format!("`horizons` must list numbers of rounds from 1 to {MAX_HORIZON}")));
    }
    match first_repeat(&horizons) {
        Some(horizon) => Err(top.error("horizons", format!("the horizon {horizon} is listed twice"))),
        None => Ok(Some(horizons)),
    }
}

/// The actions of `[graph]` or `[decisions]`. Points that agree on them share one copy, and so one cover.
fn declared_space(
    top: &Parameters<'_>,
    seed: u64,
    registry: &Registry,
) -> Result<Option<ActionSpace>, ExperimentError> {
    let seed = stream(seed, Role::Graph, 0);
    let (parameters, space) = match (top.table("graph")?, top.table("decisions")?) {
        (None, None) => return Ok(None),
        (Some(_), Some(_)) => return Err(top.error("decisions", "give [graph] or [decisions], not both")),
        (Some(graph), None) => {
            let space = graph.once(seed, || Ok(ActionSpace::from(&registry.graph(&graph, seed)?)));
            (graph, space)
        }
        (None, Some(set)) => {
            let space = set.once(seed, || Ok(ActionSpace::semi_bandit(registry.decision_set(&set, seed)?)?));
            (set, space)
        }
    };
    space.map(Some).map_err(|cause| parameters.place(cause))
}

/// Plain bandit feedback on the adversary's actions.
fn bandit_space(adversary: &dyn Adversary, names: Option<Vec<String>>) -> Result<ActionSpace, BuildError> {
    let graph = generate::empty(adversary.action_count())?;
    Ok(ActionSpace::from(&match names {
        Some(names) => graph.with_names(names)?,
        None => graph,
    }))
}

fn learners(top: &Parameters<'_>, registry: &Registry) -> Result<Vec<(String, String)>, ExperimentError> {
    let mut learners: Vec<(String, String)> = Vec::new();
    for learner in top.tables("learners")? {
        let kind = registry.learner_kind(&learner)?.name().to_owned();
        let label = learner.optional("label")?.unwrap_or_else(|| kind.clone());
        if learners.iter().any(|(earlier, _)| *earlier == label) {
            return Err(learner.error("label", format!("two learners are called `{label}`: give one another `label`")));
        }
        learners.push((label, kind));
    }
    if learners.is_empty() { Err(top.error("learners", "an experiment needs a learner")) } else { Ok(learners) }
}

fn batch(learner: &Parameters<'_>) -> Result<Option<Batch>, ExperimentError> {
    match (learner.optional::<u64>("batch"), learner.optional::<String>("batch")) {
        (Ok(rounds), _) => Ok(rounds.map(Batch::Rounds)),
        (_, Ok(Some(word))) if word == "auto" => Ok(Some(Batch::Auto)),
        _ => Err(learner.error("batch", "`batch` must be a whole number of rounds, or \"auto\"")),
    }
}
