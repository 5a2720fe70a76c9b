//! The kinds for a `[graph]` that changes, and for `[availability]`.

use std::sync::Arc;

use sidelong_adversaries::{Availability, Fading, GraphSequence, ListedGraphs, RovingHub};
use sidelong_algorithms::{ActionSpace, MAX_HORIZON};
use sidelong_graphs::Graph;
use toml::Value;

use super::named_set::takes_names;
use super::{Built, files, tables};
use crate::{Kind, Parameters, Registry};

/// The rounds that α is sampled from, where the graphs do not end.
const SAMPLED_ROUNDS: u64 = 1 << 20;

/// What a `[graph]` or `[decisions]` describes: the actions, and each round's graph if it changes.
#[derive(Clone)]
pub(crate) struct Actions {
    pub(crate) space: ActionSpace,
    pub(crate) graphs: Option<Arc<dyn GraphSequence>>,
}

impl From<ActionSpace> for Actions {
    fn from(space: ActionSpace) -> Self {
        Self { space, graphs: None }
    }
}

impl std::fmt::Debug for Actions {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.space.fmt(formatter)
    }
}

impl Actions {
    /// The game on a sequence of graphs, with the `informed` of its table.
    pub(super) fn changing(graphs: Arc<dyn GraphSequence>, given: &Parameters<'_>) -> Built<Self> {
        let space = ActionSpace::from(graphs.union());
        let space = space.with_changing_graphs(given.optional("informed")?.unwrap_or(false))?;
        let proved = graphs.independence_bound();
        let independence = proved.map_or_else(|| graphs.sampled_independence(SAMPLED_ROUNDS), Ok)?;
        let independence = independence.min(space.action_count());
        Ok(Self { space: space.with_independence(independence, proved.is_some())?, graphs: Some(graphs) })
    }
}

pub(super) fn add(mut registry: Registry) -> Registry {
    let fading = Kind::new("fading", "A graph for each round, with a random part of a base graph's edges")
        .with_parameter("base", "a table that describes a fixed graph")
        .with_parameter("keep", "the probability that an edge or arc is there");
    registry.add_graph_sequence(fading, |given, registry, seed| {
        let base = given.table("base")?.ok_or_else(|| given.missing("base"))?;
        let base: Graph = registry.graph(&base, seed).map_err(|cause| base.place(cause))?;
        Ok(Fading::new(&base, given.required("keep")?).map_err(|cause| given.error("keep", cause))?)
    });
    let roving =
        Kind::new("roving-hub", "a separate actions and a clique of a, of which one shows all in each round †")
            .with_parameter("size", "a; the separate actions come first");
    registry.add_graph_sequence(roving, |given, _, _| {
        Ok(RovingHub::new(given.required("size")?).map_err(|cause| given.error("size", cause))?)
    });
    let sequence = Kind::new("sequence", "A graph for each round, from an edge list with a column of rounds")
        .with_parameter("path", "the file, which may be gzipped; a round that it does not list has no edges")
        .with_parameter("directed", "whether `u v` means only that u shows v")
        .with_parameter("round", "the column of rounds, by heading or by number from 1; \"round\" by default")
        .with_parameter("first", "the number of the first round; by default the least listed, which must be 0 or 1")
        .with_parameter("repeat", "whether the graphs start again after the last; false by default");
    registry.add_graph_sequence(files::with_list_keys(sequence), |given, _, _| listed_graphs(given));

    let independent = Kind::new("independent", "Each action is available by chance, afresh in every round")
        .with_parameter("probability", "one for every action, or a list with each action's");
    registry.availabilities.put(independent, Arc::new(by_chance));
    let table =
        Kind::new("table", "A file laid out as a loss table, with 1 where an action is available and otherwise 0");
    registry.availabilities.put(files::with_table_keys(table), Arc::new(|given, space, _| from_table(given, space)));
    registry
}

fn listed_graphs(given: &Parameters<'_>) -> Built<ListedGraphs> {
    let column = given.optional("round")?.map_or("round".into(), files::word);
    let (list, path) = (files::arc_list(given, Some(&column))?, given.text_file("path")?.path);
    let refuse = |place: usize, reason: &str| {
        let (line, round) = (list.lines()[place], list.values()[place]);
        given.error("path", format!("{}, line {line}: the round {round} {reason}", path.display()))
    };
    let is_round = |round: &f64| round.fract() == 0.0 && (0.0..=MAX_HORIZON as f64).contains(round);
    if let Some(place) = list.values().iter().position(|round| !is_round(round)) {
        return Err(refuse(place, "is not a whole number from 0 to 10^15").into());
    }
    let rounds = list.values().iter().map(|&round| round as u64);
    let (least, place) = rounds.clone().zip(0..).min().ok_or_else(|| given.error("path", "it lists no edge"))?;
    let first = match given.optional("first")? {
        None if least > 1 => return Err(refuse(place, "is the least: give the first round's number as `first`").into()),
        Some(first) if first > least => return Err(refuse(place, &format!("is before `first`, {first}")).into()),
        first => first.unwrap_or(least),
    };
    let (count, is_directed) = (list.names().len(), given.optional("directed")?.unwrap_or(false));
    let actions = if is_directed { Graph::directed(count, []) } else { Graph::undirected(count, []) };
    let edges = rounds.zip(list.arcs()).map(|(round, &(from, to))| (round - first, from, to));
    let graphs = ListedGraphs::new(&actions?.with_names(list.names())?, edges)?;
    let rounds = graphs.round_count().unwrap_or(0);
    given.note(format!("{}: the graphs of {rounds} rounds, numbered from {first} (see `first`)", path.display()));
    Ok(graphs.with_repeat(given.optional("repeat")?.unwrap_or(false)))
}

fn by_chance(given: &Parameters<'_>, space: &ActionSpace, seed: u64) -> Built<Availability> {
    let (key, actions) = ("probability", space.action_count());
    let chances = match given.required(key)? {
        Value::Array(_) => given.required::<Vec<f64>>(key)?,
        _ => vec![given.required(key)?; actions],
    };
    if chances.len() != actions {
        return Err(given
            .error(key, format!("there are {} probabilities for {actions} actions", chances.len()))
            .into());
    }
    Ok(Availability::independent(chances, seed).map_err(|cause| given.error(key, cause))?)
}

fn from_table(given: &Parameters<'_>, space: &ActionSpace) -> Built<Availability> {
    let path = given.text_file("path")?.path;
    let table = given.once("table", || Ok(files::table(given, &files::table_options(given)?)?))?;
    let in_file = |cause: &dyn std::fmt::Display| given.error("path", format!("{}: {cause}", path.display()));
    let table = match table.names() {
        Some(header) if takes_names(space, header) => table,
        _ => table.aligned_to(space.graph()).map_err(|cause| given.error("path", cause))?,
    };
    let rounds = sidelong_adversaries::Adversary::round_count(&table).unwrap_or(0);
    given.summarise(format!("{}: the available actions of {rounds} rounds", path.display()));
    Ok(Availability::table(tables::noted(given, table)?).map_err(|cause| in_file(&cause))?)
}
