//! One point of a sweep, checked, and ready to start any of its games.

use std::collections::HashSet;
use std::sync::OnceLock;

use sidelong_adversaries::{Adversary as _, LossTable};
use sidelong_algorithms::{ActionSpace, Cost, LearnerError, MAX_HORIZON, Setting};
use sidelong_graphs::{StarCover, generate};

use super::backtest;
use crate::description::{Keyed, Parameters, first_repeat};
use crate::game::{AnyGame, Changes, ContextSequence, Entry, Ledger, Recording};
use crate::registry::{Actions, named};
use crate::results::Backtest;
use crate::{BuildContext, BuildError, ExperimentError, Registry};

const KEYS: [&str; 14] = [
    "horizons",
    "repeats",
    "seed",
    "switching_cost",
    "graph",
    "decisions",
    "availability",
    "context",
    "adversary",
    "learners",
    "sweep",
    "record",
    "histories",
    "current",
];

/// The version of the experiment format, which a file may state as `version`.
const VERSION: u64 = 1;

/// Who draws from a random stream.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Graph = 1,
    Adversary = 2,
    Learner = 3,
    /// Each round's graph, or its available actions.
    Changes = 4,
}

/// The seed of one stream. It depends on nothing else, so adding a learner or a thread changes no other result.
pub(super) fn stream(seed: u64, role: Role, repeat: u64) -> u64 {
    let mixed = |seed| sidelong_algorithms::Random::new(seed).bits();
    mixed(mixed(mixed(seed) ^ role as u64) ^ repeat)
}

#[derive(Debug)]
pub(super) struct SweepPoint {
    pub(super) horizons: Vec<u64>,
    pub(super) repeats: u64,
    pub(super) seed: u64,
    /// Without its horizon.
    pub(super) setting: Setting,
    pub(super) backtest: Option<Backtest>,
    /// Those of the loss table's own columns.
    contexts: Option<ContextSequence>,
    /// The actions, if the file gave them, and did not leave them to the adversary.
    declared: Option<Actions>,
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
        let declared = declared_actions(top, &BuildContext::new(registry, None, stream(seed, Role::Graph, 0)))?;
        let space = declared.as_ref().map(|actions| &actions.space);
        if top.raw.get("switching_cost").is_some_and(|cost| cost.is_array()) {
            let advice = "give a matrix as { kind = \"matrix\", costs = […] }, or several costs under [sweep]";
            return Err(top.error("switching_cost", format!("`switching_cost` cannot be a list: {advice}")));
        }
        // A cost by the pair needs the actions, which the adversary may name. This adversary plays no run.
        let pairs = top.table("switching_cost").ok().flatten();
        let cost = if pairs.is_some() { 1.0 } else { top.optional("switching_cost")?.unwrap_or(1.0) };
        let mut context = BuildContext::new(registry, space, stream(seed, Role::Adversary, 0));
        (context.horizon, context.switching_cost) = (horizons.as_ref().map(|horizons| horizons[0]), cost);
        let mut adversary = context.build(top, "adversary")?;
        let (table, unfit) = (context.table.get(), |cause: BuildError| top.error("adversary", cause));
        let (actions, names) = (adversary.action_count(), table.and_then(LossTable::names));
        let space = match space {
            Some(space) => named(space, names).map_err(|cause| unfit(cause.into()))?,
            None => top.inputs.once(("no graph", actions, names), || bandit_space(actions, names)).map_err(unfit)?,
        };
        let needed = space.action_count();
        if actions != needed {
            return Err(unfit(
                format!("the adversary has losses for {actions} actions, but there are {needed}").into(),
            ));
        }
        let space = match top.table("availability")? {
            Some(table) => {
                // Only a table ends, and its rounds need not be independent.
                let offers = registry.availabilities.build(&table, &BuildContext::new(registry, Some(&space), 0))?;
                space.with_availability(offers.round_count().is_none()).map_err(|cause| table.place(cause))?
            }
            None => space,
        };
        let changes = changes(top, declared.as_ref(), &BuildContext::new(registry, Some(&space), 0))?;
        let horizons = match (horizons, adversary.round_count().or(changes.first_end().map(|end| end.0))) {
            (Some(horizons), _) => horizons,
            (None, Some(rounds)) => vec![rounds],
            (None, None) => return Err(top.missing("horizons")),
        };
        let cost = match pairs {
            Some(given) => cost_by_pair(&given, registry, &space, table).map_err(|cause| given.place(cause))?,
            None => cost.into(),
        };
        let setting = Setting::new(space)
            .with_switching_cost(cost)
            .map_err(|cause| top.error("switching_cost", cause))?
            .with_memory(adversary.memory())
            .map_err(|cause| unfit(cause.into()))?;
        let contexts = contexts_in(table, top).map_err(unfit)?;
        let game = (setting.space(), &horizons[..], stream(seed, Role::Learner, 0));
        let backtest = backtest::read(top, game, (&mut adversary, table))?;
        Ok(Self { horizons, repeats, seed, setting, backtest, contexts, declared, greedy: OnceLock::new() })
    }

    /// The game of one learner, horizon and repeat, before its first round.
    pub(super) fn start(
        &self,
        top: &Parameters<'_>,
        registry: &Registry,
        (learner, horizon, repeat): (usize, u64, u64),
        recording: Recording,
    ) -> Result<Box<dyn AnyGame>, ExperimentError> {
        let space = self.declared.as_ref().map(|_| self.setting.space());
        let mut context = BuildContext::new(registry, space, stream(self.seed, Role::Adversary, repeat));
        (context.horizon, context.switching_cost) = (Some(horizon), self.setting.switching_cost());
        let adversary = context.build(top, "adversary")?;
        if let Some(rounds) = adversary.round_count().filter(|&rounds| rounds < horizon) {
            return Err(top.error("horizons", format!("the horizon is {horizon}, but the losses end after {rounds}")));
        }
        let context = BuildContext::new(registry, Some(self.setting.space()), stream(self.seed, Role::Changes, repeat));
        let changes = changes(top, self.declared.as_ref(), &context)?;
        let changes = self.contexts.iter().cloned().fold(changes, Changes::with_contexts);
        changes.check_reaches(horizon).map_err(|cause| top.error("horizons", cause))?;
        let ledger = self.backtest.as_ref().map(|backtest| backtest.ledger(repeat));
        let (adversary, changes) = match ledger {
            Some(Ledger { rotation, .. }) => (rotation.applied_to(adversary), changes.rotated(rotation)),
            None => (adversary, changes),
        };
        let given = &top.table_at("learners", learner)?;
        let start = || -> Result<_, BuildError> {
            let (setting, batch) = (self.setting_for(given)?.with_horizon(horizon)?, given.batch()?);
            let (seed, (_, start, given)) = (stream(self.seed, Role::Learner, repeat), registry.learners.find(given)?);
            start(&given, Entry { setting, batch, seed, adversary, changes, recording, ledger })
        };
        start().or_else(|cause| {
            Err(given.place(cause).in_part(format!("learner `{}`", label_and_kind(given, registry)?.0)))
        })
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
fn declared_actions(top: &Parameters<'_>, context: &BuildContext<'_>) -> Result<Option<Actions>, ExperimentError> {
    let (given, layer) = match (top.table("graph")?, top.table("decisions")?) {
        (None, None) => return Ok(None),
        (Some(_), Some(_)) => return Err(top.error("decisions", "give [graph] or [decisions], not both")),
        (Some(graph), None) => (graph, &context.registry.graphs),
        (None, Some(set)) => (set, &context.registry.decision_sets),
    };
    let actions = given.once(layer.is_seeded(given.raw).then_some(context.seed), || {
        let built = layer.build(&given, context)?;
        // A user's kind of graph may ignore its seed. Then one copy will do for every seed, and one cover.
        let first = given.once("first", || Ok(built.clone()))?;
        let is_graph = built.graphs.is_none() && built.space.decisions().is_none();
        Ok(if is_graph && built.space.graph() == first.space.graph() { first } else { built })
    });
    actions.map(Some).map_err(|cause| given.place(cause))
}

/// One repeat's graphs, available actions and contexts, where they change.
fn changes(
    top: &Parameters<'_>,
    declared: Option<&Actions>,
    on: &BuildContext<'_>,
) -> Result<Changes, ExperimentError> {
    let mut changes = Changes::default();
    if let Some(graphs) = declared.and_then(|actions| actions.graphs.clone()) {
        changes = changes.with_graphs(graphs, on.seed);
    }
    if let Some(table) = top.table("availability")? {
        changes = changes.with_availability(on.registry.availabilities.build(&table, on)?);
    }
    if let Some(table) = top.table("context")? {
        changes = changes.with_contexts(on.registry.contexts.build(&table, on)?);
    }
    Ok(changes)
}

/// What is given by position follows a loss table's columns. A graph's file may list the actions in any order.
fn cost_by_pair(
    given: &Parameters<'_>,
    registry: &Registry,
    space: &ActionSpace,
    table: Option<&LossTable>,
) -> Result<Cost, BuildError> {
    let cost = |space: &ActionSpace| registry.costs.build(given, &BuildContext::new(registry, Some(space), 0));
    let places = table.map(LossTable::places).filter(|places| !places.is_sorted() && space.decisions().is_none());
    let Some(places) = places else { return Ok(cost(space)?) };
    let mut names = vec![String::new(); places.len()];
    places.iter().enumerate().for_each(|(action, &place)| names[place] = space.graph().name(action).into());
    Ok(cost(&bandit_space(places.len(), Some(&names))?)?.renumbered(places.iter().copied().map(Some)))
}

/// The contexts that a loss table has in its own columns. Points that agree on the table share them.
fn contexts_in(table: Option<&LossTable>, top: &Parameters<'_>) -> Result<Option<ContextSequence>, BuildError> {
    let Some((columns, losses)) = table.and_then(LossTable::contexts).zip(top.table("adversary")?) else {
        return Ok(None);
    };
    if top.has("context") {
        return Err("the table has columns of contexts, so leave out [context]".into());
    }
    losses.once("contexts", || Ok(ContextSequence::listed(columns.rounds.iter().copied())?)).map(Some)
}

/// Plain bandit feedback on the adversary's actions.
fn bandit_space(actions: usize, names: Option<&[String]>) -> Result<ActionSpace, BuildError> {
    let graph = generate::empty(actions)?;
    Ok(ActionSpace::from(&match names {
        Some(names) => graph.with_names(names)?,
        None => graph,
    }))
}

/// Each learner's label and kind.
pub(super) fn learners(top: &Parameters<'_>, registry: &Registry) -> Result<Vec<(String, String)>, ExperimentError> {
    let (mut learners, mut labels) = (Vec::new(), HashSet::new());
    for learner in top.tables("learners")? {
        let (label, kind) = label_and_kind(&learner, registry)?;
        if !labels.insert(label.clone()) {
            return Err(learner.error("label", format!("two learners are called `{label}`: give one another `label`")));
        }
        learners.push((label, kind));
    }
    if learners.is_empty() { Err(top.error("learners", "an experiment needs a learner")) } else { Ok(learners) }
}

fn label_and_kind(learner: &Parameters<'_>, registry: &Registry) -> Result<(String, String), ExperimentError> {
    let kind = registry.learners.find(learner)?.0.name().to_owned();
    Ok((learner.optional("label")?.unwrap_or_else(|| kind.clone()), kind))
}
