//! The kinds for `[adversary]`.

use std::collections::BTreeMap;

use nalgebra::DMatrix;
use sidelong_adversaries::{
    ActiveSet, AdversaryError, Bernoulli, Construction, Drift, Fatigue, Gaussian, MultiScale, Phases, SwitchingCost,
    WarmUp, random_walks,
};
use sidelong_algorithms::Random;

use super::{Built, files};
use crate::description::Keyed;
use crate::{BuildContext, Kind, Parameters, Registry};

/// The keys that [`means`] reads.
const MEANS: [(&str, &str); 4] = [
    ("means", "each action's mean loss, in order"),
    ("mean", "in place of `means`: every action's mean loss"),
    ("hub_mean", "the hubs' mean loss, where it differs"),
    ("except", "{ name = mean } for the actions that differ"),
];

pub(super) fn add(registry: Registry) -> Registry {
    let with_means = |name, about| {
        let kind = MEANS.iter().fold(Kind::new(name, about), |kind, &(key, about)| kind.with_parameter(key, about));
        kind.with_parameter("means_between", "in place of `means`: [low, high], to draw them afresh for each repeat")
    };
    let table = Kind::new("table", "A file with a row for each round and a column for each action, or in long form");
    let table = table.with_parameter("path", files::PATH);
    let in_phases = Kind::new("phases", "0/1 losses whose means change from phase to phase, and then start again")
        .with_parameter(
            "phases",
            "a list of tables, each with means as for `bernoulli`, and `rounds` or a `share` of T",
        );
    let alternating =
        with_means("alternating", "0/1 losses that keep their gaps, but are all cheap and all dear in turn")
            .with_parameter("growth", "how much longer each phase is than the last; 1.6 by default");
    let drifting = Kind::new("drift", "0/1 losses whose means move in a straight line, and then back")
        .with_parameter("from", "a table of the first means, as for `bernoulli`")
        .with_parameter("to", "a table of the means that they move to")
        .with_parameter("rounds", "how long one way takes; T by default");
    let normal = with_means("gaussian", "Correlated normal losses, clipped to [0, 1]. Means are given before clipping")
        .with_parameter("deviation", "every action's standard deviation")
        .with_parameter("correlation", "between any two actions; 0 by default")
        .with_parameter("covariance", "in place of those two: the whole matrix, as a list of rows");
    let wandering = Kind::new("random-walks", "Each loss starts at random, and wanders inside [0, 1]")
        .with_parameter("step", "the standard deviation of a round's move");
    let walk =
        Kind::new("multi-scale", "The lower bounds' losses: a few actions share a random walk, and the rest lose 1")
            .with_parameter(
                "active",
                "\"few-observers\", \"all\", \"pair\", \"leaves\", \"packing\" ‡ or \"independent\" †",
            )
            .with_parameter(
                "epsilon",
                "the best action's lead; σ (ck/T)^(1/3) by default †, or σ (ck/(mT))^(1/3)/2 for few observers",
            )
            .with_parameter(
                "sigma",
                "the size of the walk's steps; 1/(9 log₂T) by default †, or 1/(16 log₂(2T)) for few observers",
            )
            .with_parameter(
                "independent_noise",
                "by default, for few observers and where one action shows two active ones ‡",
            );
    let registry = registry
        .with_adversary(with_means("bernoulli", "Independent 0/1 losses"), |given, context| {
            Ok(Bernoulli::new(means(given, context)?, context.seed)?)
        })
        .with_table(table, |given, options| Ok(files::table(given, options)?))
        .with_adversary(in_phases, phases)
        .with_adversary(alternating, |given, context| {
            let growth = given.optional("growth")?.unwrap_or(1.6);
            placed(given, Phases::alternating(&means(given, context)?, growth, context.seed))
        })
        .with_adversary(drifting, drift)
        .with_adversary(normal, gaussian)
        .with_adversary(wandering, |given, context| {
            let (actions, step) = (context.space()?.action_count(), given.required("step")?);
            placed(given, random_walks(actions, context.horizon()?, step, context.seed))
        })
        .with_adversary(walk, multi_scale);
    add_with_memory(registry)
}

fn add_with_memory(registry: Registry) -> Registry {
    let wrapper =
        |name, about| Kind::new(name, about).with_parameter("base", "a table that describes an oblivious adversary");
    let remembering =
        |name, about| wrapper(name, about).with_parameter("memory", "m: the actions that count, this one included");
    let warm_up = remembering("warm-up", "The base's loss once the last m actions are the same, and 1 until then");
    let fatigue = remembering("fatigue", "An action gets worse the more of the previous m − 1 rounds it was played in")
        .with_parameter("strength", "the weight of fatigue against the base's loss; 0.5 by default");
    let switching =
        wrapper("switching-cost", "A switching cost written as memory 2: (loss + cost × switch)/(1 + cost)")
            .with_parameter(
                "cost",
                "1 by default. The experiment's own `switching_cost` is charged as well, so set that to 0",
            );
    registry
        .with_adversary(warm_up, |given, context| {
            placed(given, WarmUp::new(context.build(given, "base")?, given.required("memory")?))
        })
        .with_adversary(fatigue, |given, context| {
            let (memory, strength) = (given.required("memory")?, given.optional("strength")?.unwrap_or(0.5));
            placed(given, Fatigue::new(context.build(given, "base")?, memory, strength))
        })
        .with_adversary(switching, |given, context| {
            let cost = given.optional("cost")?.unwrap_or(1.0);
            placed(given, SwitchingCost::new(context.build(given, "base")?, cost))
        })
}

/// Points a constructor's error at the key that caused it.
fn placed<A>(given: &Parameters<'_>, built: Result<A, AdversaryError>) -> Built<A> {
    built.map_err(|error| {
        let key = match error {
            // A parameter's name ends in its key, as "the memory" does.
            AdversaryError::Parameter { name, .. } => name.rsplit(' ').next().unwrap_or(name),
            AdversaryError::BaseHasMemory(_) => "base",
            AdversaryError::UnfitGraph { .. } => "active",
            _ => return error.into(),
        };
        given.error(key, error).into()
    })
}

/// Each action's mean loss: `means`, `mean` or `means_between`, overridden by `hub_mean` and then by `except`.
fn means(given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<Vec<f64>> {
    let checked = |key: &str, mean: f64| match mean {
        0.0..=1.0 => Ok(mean),
        _ => Err(given.error(key, format!("`{key}` has the mean loss {mean}, which is not in [0, 1]"))),
    };
    let between = given.optional::<Vec<f64>>("means_between")?;
    let mut means = match (given.optional::<Vec<f64>>("means")?, given.optional("mean")?, between.as_deref()) {
        (Some(means), None, None) => means.into_iter().map(|mean| checked("means", mean)).collect::<Result<_, _>>()?,
        (None, Some(mean), None) => vec![checked("mean", mean)?; context.space()?.action_count()],
        (None, None, Some(&[low, high])) if 0.0 <= low && low <= high && high <= 1.0 => {
            let mut random = Random::new(context.seed);
            (0..context.space()?.action_count()).map(|_| low + (high - low) * random.uniform()).collect()
        }
        (.., Some(_)) => {
            let rule = "`means_between` is [low, high], within [0, 1], and takes the place of `means` and `mean`";
            return given.refuse("means_between", rule);
        }
        _ => return given.refuse("mean", "give one of `means` and `mean`"),
    };
    if let Some(actions) = context.space.map(|space| space.action_count()).filter(|&count| count != means.len()) {
        return given.refuse("means", format!("there are {} means for {actions} actions", means.len()));
    }
    if let Some(mean) = given.optional("hub_mean")? {
        let mean = checked("hub_mean", mean)?;
        context.space()?.cover().hubs().iter().for_each(|&hub| means[hub] = mean);
    }
    for (name, mean) in given.optional::<BTreeMap<String, f64>>("except")?.unwrap_or_default() {
        let graph = context.space()?.graph();
        let (first, last, key) = (graph.name(0), graph.name(means.len() - 1), format!("except.{name}"));
        let absent = || given.error(&key, format!("no action is named `{name}`; they run from `{first}` to `{last}`"));
        means[graph.find(&name).ok_or_else(absent)?] = checked(&key, mean)?;
    }
    Ok(means)
}

/// The [`means`] of an inner table, which may also have the `other` keys.
fn inner_means(table: &Parameters<'_>, other: &[&str], context: &BuildContext<'_>) -> Built<Vec<f64>> {
    table.allow(MEANS.iter().map(|&(key, _)| key).chain(other.iter().copied()))?;
    means(table, context)
}

fn phases(given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<Phases> {
    let (mut phases, mut shares) = (Vec::new(), 0.0);
    for phase in given.tables("phases")? {
        let means = inner_means(&phase, &["rounds", "share"], context)?;
        let rounds = match (phase.optional::<u64>("rounds")?, phase.optional::<f64>("share")?) {
            (Some(rounds @ 1..), None) => rounds,
            (None, Some(share)) if share > 0.0 && share <= 1.0 => {
                // The ends are rounded, not the lengths, so shares that sum to 1 fill the horizon exactly.
                let (horizon, before) = (context.horizon()? as f64, shares);
                shares += share;
                ((shares * horizon).round() - (before * horizon).round()) as u64
            }
            _ => return Err(phase.place("a phase needs either `rounds`, from 1, or a `share` in (0, 1]").into()),
        };
        // At a short horizon, a small share may come to no rounds.
        phases.extend((rounds > 0).then_some((rounds, means)));
    }
    placed(given, Phases::new(phases, context.seed))
}

fn drift(given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<Drift> {
    let end = |key| inner_means(&given.required_table(key)?, &[], context);
    let rounds = given.optional("rounds")?.map_or_else(|| context.horizon(), Ok)?;
    placed(given, Drift::new(end("from")?, end("to")?, rounds, context.seed))
}

fn gaussian(given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<Gaussian> {
    let (centres, correlation) = (means(given, context)?, given.optional("correlation")?);
    match (given.has("covariance"), given.optional("deviation")?, correlation) {
        (false, Some(deviation), _) => {
            placed(given, Gaussian::equicorrelated(centres, deviation, correlation.unwrap_or(0.0), context.seed))
        }
        (true, None, None) => {
            let factorised = given.once(centres.len(), || {
                let rows: Vec<Vec<f64>> = given.required("covariance")?;
                if rows.iter().any(|row| row.len() != rows.len()) {
                    return given.refuse("covariance", "`covariance` must be square");
                }
                let covariance = DMatrix::from_fn(rows.len(), rows.len(), |row, column| rows[row][column]);
                Gaussian::new(centres.clone(), &covariance, 0).or_else(|cause| given.refuse("covariance", cause))
            });
            Ok(factorised?.recentred(centres, context.seed)?)
        }
        _ => given.refuse("covariance", "give either `deviation`, with any `correlation`, or `covariance`"),
    }
}

fn multi_scale(given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<MultiScale> {
    let (active, space) = (given.required("active")?, context.space()?);
    // The space keeps the set, which would otherwise be searched for in every run.
    let mut construction = match (active == ActiveSet::FewObservers).then(|| space.few_observers()).flatten() {
        Some(found) => Construction::from(found.clone()),
        None => placed(given, Construction::new(space.graph(), active))?,
    };
    if let Some(epsilon) = given.optional("epsilon")? {
        construction = construction.with_epsilon(epsilon);
    }
    if let Some(sigma) = given.optional("sigma")? {
        construction = construction.with_sigma(sigma);
    }
    if let Some(noise) = given.optional("independent_noise")? {
        construction = construction.with_independent_noise(noise);
    }
    let construction = construction.with_switching_cost(context.switching_cost);
    placed(given, construction.draw(context.horizon()?, context.seed))
}
