//! Reads what makes an experiment a backtest: `histories`, `current`, and `savings` in its `[record]`.

use sidelong_adversaries::{Adversary, LossTable};
use sidelong_algorithms::ActionSpace;

use crate::ExperimentError;
use crate::description::{Keyed, Parameters, unknown, word};
use crate::game::{Choice, PARTS, best_of, part};
use crate::results::Backtest;

/// How the repeats go through a table, in an experiment that has any of those keys. `table` is where the `losses` came
/// from, if they came from one.
pub(super) fn read(
    top: &Parameters<'_>,
    (space, horizons, first_seed): (&ActionSpace, &[u64], u64),
    (losses, table): (&mut dyn Adversary, Option<&LossTable>),
) -> Result<Option<Backtest>, ExperimentError> {
    let is_rotated = top.one_of("histories", &[("fixed", false), ("rotated", true)])?;
    let wants_savings = top.table("record")?.map(|record| record.optional("savings")).transpose()? == Some(Some(true));
    let keys = [("histories", is_rotated), ("current", top.has("current")), ("record", wants_savings)];
    let Some((key, _)) = keys.into_iter().find(|key| key.1) else { return Ok(None) };
    let Some((table, rows)) = table.zip(losses.round_count()).filter(|&(_, rows)| horizons == [rows]) else {
        let rule = "rotated histories, `current` and savings need a table of losses, which is played to its end";
        return Err(top.error(key, format!("{rule}: leave out `horizons`")));
    };
    let (graph, starts) = (space.graph(), (0..PARTS).map(|place| part(rows, place).start).chain([rows - 1]));
    let mut actions = Vec::from_iter(0..space.action_count());
    actions.sort_by_key(|&action| table.places().get(action));
    Ok(Some(Backtest {
        rows,
        current: current(top, space)?,
        range: top.required_table("adversary")?.optional("range")?.unwrap_or([0.0, 1.0]),
        first_seed,
        is_rotated,
        actions: actions.into_iter().map(|action| graph.name(action).into()).collect(),
        is_directed: (graph.edge_count() > 0).then(|| graph.is_directed()),
        labels: starts.map(|row| table.label(row)).collect::<Option<_>>().unwrap_or_default(),
        best: (0..PARTS).map(|place| best_of(losses, space, part(rows, place))).collect(),
        is_served: space.decisions().is_none() && !space.graphs_change(),
        last_context: table.contexts().map(|all| all.names[all.rounds[rows as usize - 1] as usize].clone()),
    }))
}

fn current(top: &Parameters<'_>, space: &ActionSpace) -> Result<Option<Choice>, ExperimentError> {
    let Some(name) = top.optional("current")?.map(|name| word(&name)) else { return Ok(None) };
    if space.decisions().is_some() {
        return Err(top.error("current", "`current` is one action, and this game is of decisions: leave it out"));
    }
    space.graph().find(&name).map(|action| Some(Choice::new(space, &[action]))).ok_or_else(|| {
        let names: Vec<_> = (0..space.action_count()).map(|action| space.graph().name(action)).collect();
        top.error("current", unknown("current action", &name, names.iter().map(|name| &**name)))
    })
}
