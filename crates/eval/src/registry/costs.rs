//! The kinds for a `switching_cost` that depends on the move.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sidelong_algorithms::{ActionSpace, Cost};
use toml::Value;

use super::{Built, cost_file};
use crate::{BuildContext, Kind, Parameters, Registry};

type Build = fn(&Parameters<'_>, &ActionSpace) -> Built<Cost>;

pub(super) fn add(mut registry: Registry) -> Registry {
    let distance = Kind::new("distance", "A move costs by how far it goes along a line")
        .with_parameter("per_unit", "the cost of one unit of distance")
        .with_parameter("positions", "a list in the actions' order, or a table by name; 0, 1, 2, … by default")
        .with_parameter("fixed", "what every move costs besides; 0 by default");
    let matrix = Kind::new("matrix", "Each move has its own cost, from the row's action to the column's")
        .with_parameter("path", "the file; its rows and columns are matched by name if it has names")
        .with_parameter("separator", "one mark, or comma, semicolon, bar, tab or space; recognised by default")
        .with_parameter("costs", "in place of `path`: a list of rows, or a table such as { a = { b = 2 }, b = … }");
    let per_action = Kind::new("per-action", "For [decisions]: a move costs by the actions that enter the decision")
        .with_parameter("each", "the cost of one");
    let kinds: [(Kind, Build); 3] = [
        (distance, by_distance),
        (matrix, by_matrix),
        (per_action, |given, _| Ok(Cost::per_action(given.required("each")?)?)),
    ];
    for (kind, build) in kinds {
        let in_units = move |given: &Parameters<'_>, context: &BuildContext<'_>| match (
            build(given, context.space()?)?,
            given.optional::<f64>("unit")?,
        ) {
            (cost, None) => Ok(cost),
            (cost, Some(unit)) if unit > 0.0 && unit.is_finite() => Ok(cost.divided_by(unit)),
            (_, Some(unit)) => given.refuse("unit", format!("`unit` is {unit}, but must be more than 0")),
        };
        let kind = kind.with_parameter("unit", "what every cost is divided by: the cost of a loss of 1");
        registry.costs.put(kind, Arc::new(in_units));
    }
    registry
}

fn names(space: &ActionSpace) -> Vec<String> {
    (0..space.action_count()).map(|action| space.graph().name(action).into_owned()).collect()
}

fn by_distance(given: &Parameters<'_>, space: &ActionSpace) -> Built<Cost> {
    let refuse = |reason: String| given.error("positions", reason);
    let positions: Vec<f64> = match given.raw.get("positions") {
        None => (0..space.action_count()).map(|action| action as f64).collect(),
        Some(Value::Table(_)) => {
            let named: BTreeMap<String, f64> = given.required("positions")?;
            if let Some(name) = named.keys().find(|name| space.graph().find(name).is_none()) {
                return Err(refuse(format!("`positions` has `{name}`, and no action has that name")).into());
            }
            let of = |name| named.get(&name).copied().ok_or_else(|| refuse(format!("`{name}` has no position")));
            names(space).into_iter().map(of).collect::<Result<_, _>>()?
        }
        Some(_) => given.required("positions")?,
    };
    Ok(Cost::distance(given.required("per_unit")?, given.optional("fixed")?.unwrap_or(0.0), positions)?)
}

fn by_matrix(given: &Parameters<'_>, space: &ActionSpace) -> Built<Cost> {
    let actions = names(space);
    let listed = match (given.has("path"), given.raw.get("costs")) {
        (true, None) => return given.once(&actions, || cost_file::read(given, &actions)),
        (false, Some(Value::Table(_))) => by_name(given.required("costs")?, &actions),
        (false, Some(_)) => by_position(given.required("costs")?, &actions),
        _ => Err("give one of `path` and `costs`".into()),
    };
    Ok(listed.map_err(|cause| given.error("costs", cause))?)
}

fn by_position(rows: Vec<Vec<f64>>, actions: &[String]) -> Built<Cost> {
    if rows.len() != actions.len() {
        return Err(format!("the matrix of costs has {} rows for {} actions", rows.len(), actions.len()).into());
    }
    Ok(Cost::named_matrix(actions, actions, actions, rows)?)
}

/// A row may leave out its own action.
fn by_name(rows: BTreeMap<String, BTreeMap<String, f64>>, actions: &[String]) -> Built<Cost> {
    let known = BTreeSet::from_iter(actions);
    if let Some(name) = rows.keys().chain(rows.values().flat_map(BTreeMap::keys)).find(|name| !known.contains(name)) {
        return Err(format!("the matrix of costs has `{name}`, and no action has that name").into());
    }
    let cost = |from: &String, to: &String| {
        let cost = rows.get(from).and_then(|row| row.get(to)).copied().or((from == to).then_some(0.0));
        cost.ok_or_else(|| format!("the cost from `{from}` to `{to}` is missing"))
    };
    let row = |from| actions.iter().map(|to| cost(from, to)).collect();
    by_position(actions.iter().map(row).collect::<Result<_, String>>()?, actions)
}
