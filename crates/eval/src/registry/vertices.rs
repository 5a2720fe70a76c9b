//! Keys that name vertices.

use sidelong_graphs::Graph;
use toml::Value;

use crate::{BuildError, ExperimentError, Parameters};

/// A vertex's name. A numbered one may be written without quotes.
pub(super) fn vertex(given: &Parameters<'_>, key: &str, value: Value) -> Result<String, ExperimentError> {
    match value {
        Value::String(name) => Ok(name),
        Value::Integer(number) => Ok(number.to_string()),
        other => Err(given.error(key, format!("`{key}` has {other}, which is not a vertex's name or number"))),
    }
}

/// Makes blind the actions that `blind` names, if it is given. `loops` are the vertices that a file gave a loop.
pub(super) fn with_blind(graph: Graph, given: &Parameters<'_>, loops: Option<&[usize]>) -> Result<Graph, BuildError> {
    let (all, refuse) = (0..graph.vertex_count(), |reason: &str| given.error("blind", reason));
    let blind: Vec<usize> = match given.optional("blind")? {
        None => return Ok(graph),
        Some(Value::String(word)) if word == "all" => all.collect(),
        Some(Value::String(word)) if word == "unlisted" => {
            let loops = loops.ok_or_else(|| refuse("`blind = \"unlisted\"` is for a file, which lists its loops"))?;
            all.filter(|vertex| loops.binary_search(vertex).is_err()).collect()
        }
        Some(Value::Array(names)) => {
            let find = |name| {
                let (name, first, last) = (vertex(given, "blind", name)?, graph.name(0), graph.name(all.end - 1));
                let absent = || refuse(&format!("no action is named `{name}`; they run from `{first}` to `{last}`"));
                graph.find(&name).ok_or_else(absent)
            };
            names.into_iter().map(find).collect::<Result<_, _>>()?
        }
        Some(_) => return Err(refuse("`blind` must be \"all\", \"unlisted\" or a list of names in [brackets]").into()),
    };
    let blind = Vec::from_iter(graph.blind().chain(blind));
    Ok(graph.with_blind(blind)?)
}
