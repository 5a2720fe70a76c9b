//! The kinds for `[decisions]`.

use sidelong_algorithms::decisions::{DecisionError, Groups, List, Matchings, Paths, SpanningTrees, TopM};
use sidelong_graphs::read::ArcList;
use toml::Value;

use super::vertices::vertex;
use super::{Built, files};
use crate::description::{Keyed, word};
use crate::{ExperimentError, Kind, Parameters, Registry};

pub(super) fn add(registry: Registry) -> Registry {
    let top_m = Kind::new("top-m", "Any m of d actions")
        .with_parameter("d", "how many actions")
        .with_parameter("m", "how many are played");
    let groups = Kind::new("groups", "One action from each group, numbered group by group")
        .with_parameter("sizes", "how many actions each group has");
    let paths = with_arcs(Kind::new("paths", "A route along one-way arcs that visits no vertex twice"))
        .with_parameter("source", "where it starts")
        .with_parameter("target", "where it ends")
        .with_parameter(
            "routes",
            "\"simple\" for all, or \"efficient\" for those whose every arc leads nearer the target",
        )
        .with_parameter("length", "what measures nearness: the name of a column of `path`, or a list; hops by default");
    let trees = with_arcs(Kind::new("spanning-trees", "Links that connect every vertex, with no cycle"));
    let matchings =
        with_arcs(Kind::new("matchings", "Pairs that give each vertex of the smaller side its own partner"))
            .with_parameter("left", "in place of arcs: the number of vertices on one side, with every pair allowed")
            .with_parameter("right", "the number on the other side; `left` by default");
    let list = Kind::new("list", "The decisions given")
        .with_parameter("decisions", "a list of lists of actions, which are numbered from 0")
        .with_parameter("d", "how many actions; by default, up to the last one listed");
    registry
        .with_decision_set(top_m, |given, _| {
            TopM::new(given.required("d")?, given.required("m")?).map_err(|error| match error {
                DecisionError::Size { .. } => given.error("m", error).into(),
                _ => given.error("d", error).into(),
            })
        })
        .with_decision_set(groups, |given, _| {
            Ok(Groups::new(given.required::<Vec<usize>>("sizes")?).map_err(|error| given.error("sizes", error))?)
        })
        .with_decision_set(paths, |given, _| read_paths(given))
        .with_decision_set(trees, |given, _| Ok(SpanningTrees::new(arcs(given)?)?))
        .with_decision_set(matchings, |given, _| read_matchings(given))
        .with_decision_set(list, |given, _| {
            let decisions: Vec<Vec<usize>> = given.required("decisions")?;
            let listed = decisions.iter().flatten().max().map_or(0, |last| last.saturating_add(1));
            let list = List::new(given.optional("d")?.unwrap_or(listed), decisions);
            Ok(list.map_err(|error| given.error("decisions", error))?)
        })
}

fn read_paths(given: &Parameters<'_>) -> Built<Paths> {
    let end = |key| vertex(given, key, given.required(key)?);
    let (source, target) = (end("source")?, end("target")?);
    let paths = if given.one_of("routes", &[("simple", false), ("efficient", true)])? {
        Paths::efficient(arcs_with_lengths(given)?, &source, &target)
    } else if given.has("length") {
        return given.refuse("length", "`length` needs `routes = \"efficient\"`");
    } else {
        Paths::new(arcs(given)?, &source, &target)
    };
    paths.map_err(|error| match &error {
        DecisionError::Length { .. } => given.error("length", error).into(),
        DecisionError::UnknownVertex { name, .. } => {
            given.error(if *name == source { "source" } else { "target" }, error).into()
        }
        _ => error.into(),
    })
}

/// The [`arcs`], and the length of each.
fn arcs_with_lengths(given: &Parameters<'_>) -> Result<Vec<(String, String, f64)>, ExperimentError> {
    let (arcs, lengths) = match given.optional("length")? {
        None => return Ok(arcs(given)?.into_iter().map(|(from, to)| (from, to, 1.0)).collect()),
        Some(Value::Array(_)) => (arcs(given)?, given.required::<Vec<f64>>("length")?),
        Some(_) if given.has("arcs") => {
            return Err(given.error("length", "`arcs` has no columns, so `length` must list each arc's length"));
        }
        Some(column) => {
            let list = files::arc_list(given, Some(&word(&column)))?;
            (named_arcs(&list), list.values)
        }
    };
    if lengths.len() != arcs.len() {
        return Err(given.error("length", format!("there are {} lengths for {} arcs", lengths.len(), arcs.len())));
    }
    Ok(arcs.into_iter().zip(lengths).map(|((from, to), length)| (from, to, length)).collect())
}

fn read_matchings(given: &Parameters<'_>) -> Built<Matchings> {
    match (given.has("path") || given.has("arcs"), given.optional("left")?, given.optional("right")?) {
        (true, None, None) => Ok(Matchings::new(arcs(given)?)?),
        (false, Some(left), right) => Ok(Matchings::complete(left, right.unwrap_or(left))?),
        _ => given.refuse("left", "give `left` and `right`, or else the pairs in `path` or `arcs`"),
    }
}

/// Declares the keys that [`arcs`] reads.
fn with_arcs(kind: Kind) -> Kind {
    files::with_list_keys(
        kind.with_parameter("path", "an edge list, whose arcs are the actions, in order, named `from->to`"),
    )
    .with_parameter("arcs", "in place of `path`: a list of [from, to]")
}

/// The names at the two ends of each arc.
fn arcs(given: &Parameters<'_>) -> Result<Vec<(String, String)>, ExperimentError> {
    match (given.optional::<Vec<Vec<Value>>>("arcs")?, given.optional::<Value>("path")?) {
        (Some(arcs), None) => {
            let named = |(arc, place): (Vec<Value>, usize)| match <[Value; 2]>::try_from(arc) {
                Ok([from, to]) => Ok((vertex(given, "arcs", from)?, vertex(given, "arcs", to)?)),
                Err(_) => Err(given.error("arcs", format!("arc {place} must be [from, to]"))),
            };
            arcs.into_iter().zip(1..).map(named).collect()
        }
        (None, Some(_)) => Ok(named_arcs(&files::arc_list(given, None)?)),
        _ => Err(given.error("path", "give one of `path` and `arcs`")),
    }
}

fn named_arcs(list: &ArcList) -> Vec<(String, String)> {
    list.arcs().map(|(from, to)| (list.names[from].clone(), list.names[to].clone())).collect()
}
