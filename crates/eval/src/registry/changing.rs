//! The kinds for a `[graph]` that changes, and for `[availability]`.

use std::sync::Arc;

use sidelong_adversaries::{Availability, Fading, GraphSequence, ListedGraphs, RovingHub};
use sidelong_algorithms::{ActionSpace, MAX_HORIZON};
use sidelong_graphs::Graph;
use toml::Value;

use super::{Actions, Built, files, tables};
use crate::description::word;
use crate::{BuildContext, Kind, Parameters, Registry};

/// The rounds that α is sampled from, where the graphs do not end.
const SAMPLED_ROUNDS: u64 = 1 << 20;

/// Adds a kind of `[graph]` that changes, with the key `informed`.
pub(super) fn put<S: GraphSequence + 'static>(
    registry: &mut Registry,
    kind: Kind,
    build: impl Fn(&Parameters<'_>, &BuildContext<'_>) -> Built<S> + Send + Sync + 'static,
) {
    let actions = move |given: &Parameters<'_>, context: &BuildContext<'_>| {
        if given.has("blind") {
            return given.refuse("blind", "a graph that changes cannot have blind actions");
        }
        let (graphs, is_informed) = (build(given, context)?, given.optional("informed")?.unwrap_or(false));
        let space = ActionSpace::from(graphs.union()).with_changing_graphs(is_informed)?;
        let proved = graphs.independence_bound();
        let independence = proved.map_or_else(|| graphs.sampled_independence(SAMPLED_ROUNDS), Ok)?;
        let independence = independence.min(space.action_count());
        Ok(Actions { space: space.with_independence(independence, proved.is_some())?, graphs: Some(Arc::new(graphs)) })
    };
    let kind = kind.with_parameter("informed", "whether a learner may see a round's graph first; false by default");
    registry.graphs.put(kind, Arc::new(actions));
}

pub(super) fn add(mut registry: Registry) -> Registry {
    let fading = Kind::new("fading", "A graph for each round, with a random part of a base graph's edges")
        .with_parameter("base", "a table that describes a fixed graph")
        .with_parameter("keep", "the probability that an edge or arc is there");
    put(&mut registry, fading, |given, context| {
        let base = context.graph(given, "base")?;
        Ok(Fading::new(&base, given.required("keep")?).map_err(|cause| given.error("keep", cause))?)
    });
    let roving =
        Kind::new("roving-hub", "a separate actions and a clique of a, of which one shows all in each round †")
            .with_parameter("size", "a; the separate actions come first");
    put(&mut registry, roving, |given, _| {
        Ok(RovingHub::new(given.required("size")?).map_err(|cause| given.error("size", cause))?)
    });
    let sequence = Kind::new("sequence", "A graph for each round, from an edge list with a column of rounds")
        .with_parameter("path", "the file, which may be gzipped; a round that it does not list has no edges")
        .with_parameter("directed", "whether `u v` means only that u shows v")
        .with_parameter("round", "the column of rounds, by heading or by number from 1; \"round\" by default")
        .with_parameter("first", "the number of the first round; by default the least listed, which must be 0 or 1")
        .with_parameter("repeat", "whether the graphs start again after the last; false by default");
    put(&mut registry, files::with_list_keys(sequence), |given, _| listed_graphs(given));

    let independent = Kind::new("independent", "Each action is available by chance, afresh in every round")
        .with_parameter("probability", "one for every action, or a list with each action's");
    registry.availabilities.put(independent, Arc::new(by_chance));
    let table =
        Kind::new("table", "A file laid out as a loss table, with 1 where an action is available and otherwise 0");
    registry.availabilities.put(files::with_table_keys(table), Arc::new(from_table));
    registry
}

fn listed_graphs(given: &Parameters<'_>) -> Built<ListedGraphs> {
    let column = given.optional("round")?.map_or("round".into(), |column| word(&column));
    let (list, path) = (files::arc_list(given, Some(&column))?, given.text_file("path")?.path);
    let refuse = |place: usize, reason: &str| {
        let (line, round) = (list.lines[place], list.values[place]);
        given.refuse("path", format!("{}, line {line}: the round {round} {reason}", path.display()))
    };
    let is_round = |round: &f64| round.fract() == 0.0 && (0.0..=MAX_HORIZON as f64).contains(round);
    if let Some(place) = list.values.iter().position(|round| !is_round(round)) {
        return refuse(place, "is not a whole number from 0 to 10^15");
    }
    let rounds = list.values.iter().map(|&round| round as u64);
    let (least, place) = rounds.clone().zip(0..).min().ok_or_else(|| given.error("path", "it lists no edge"))?;
    let first = match given.optional("first")? {
        None if least > 1 => return refuse(place, "is the least: give the first round's number as `first`"),
        Some(first) if first > least => return refuse(place, &format!("is before `first`, {first}")),
        first => first.unwrap_or(least),
    };
    let (count, is_directed) = (list.names.len(), given.optional("directed")?.unwrap_or(false));
    let actions = if is_directed { Graph::directed(count, []) } else { Graph::undirected(count, []) };
    let edges = rounds.zip(list.arcs()).map(|(round, (from, to))| (round - first, from, to));
    let graphs = ListedGraphs::new(&actions?.with_names(&list.names)?, edges)?;
    let rounds = graphs.round_count().unwrap_or(0);
    given.note(format!("{}: the graphs of {rounds} rounds, numbered from {first} (see `first`)", path.display()));
    Ok(graphs.with_repeat(given.optional("repeat")?.unwrap_or(false)))
}

fn by_chance(given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<Availability> {
    let (key, actions) = ("probability", context.space()?.action_count());
    let chances = match given.required(key)? {
        Value::Array(_) => given.required::<Vec<f64>>(key)?,
        _ => vec![given.required(key)?; actions],
    };
    if chances.len() != actions {
        return given.refuse(key, format!("there are {} probabilities for {actions} actions", chances.len()));
    }
    Ok(Availability::independent(chances, context.seed).map_err(|cause| given.error(key, cause))?)
}

fn from_table(given: &Parameters<'_>, context: &BuildContext<'_>) -> Built<Availability> {
    let path = given.text_file("path")?.path;
    let table = given.once("table", || Ok(files::table(given, &files::table_options(given)?)?))?;
    let table = tables::matched(table, given, context)?;
    let rounds = sidelong_adversaries::Adversary::round_count(&table).unwrap_or(0);
    given.summarise(format!("{}: the available actions of {rounds} rounds", path.display()));
    let availability = Availability::table(tables::noted(given, table)?);
    availability.or_else(|cause| given.refuse("path", format!("{}: {cause}", path.display())))
}
