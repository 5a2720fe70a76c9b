//! Reads what makes an experiment a backtest: `histories`, `current`, and `savings` in its `[record]`.

use sidelong_adversaries::{Adversary, LossTable};
use sidelong_algorithms::ActionSpace;
use toml::Value;

use crate::ExperimentError;
use crate::description::{Keyed, Parameters, unknown};
use crate::game::{Choice, Ledger, PARTS, Rotation, best_of, part};
use crate::results::Backtest;

/// How the repeats go through a table, in an experiment that has any of those keys.
#[derive(Debug)]
pub(super) struct Histories {
    rows: u64,
    current: Option<usize>,
    /// What the results say of the table, if they give savings.
    pub(super) backtest: Backtest,
}

impl Histories {
    /// `table` is where the `losses` came from, if they came from one.
    pub(super) fn read(
        top: &Parameters<'_>,
        (space, horizons, first_seed): (&ActionSpace, &[u64], u64),
        (losses, table): (&mut dyn Adversary, Option<LossTable>),
    ) -> Result<Option<Self>, ExperimentError> {
        let is_rotated = top.one_of("histories", &[("fixed", false), ("rotated", true)])?;
        let keys = [("histories", is_rotated), ("current", top.has("current")), ("record", wants_savings(top)?)];
        let Some((key, _)) = keys.into_iter().find(|key| key.1) else { return Ok(None) };
        let Some((table, rows)) = table.zip(losses.round_count()).filter(|&(_, rows)| horizons == [rows]) else {
            let rule = "rotated histories, `current` and savings need a table of losses, which is played to its end";
            return Err(top.error(key, format!("{rule}: leave out `horizons`")));
        };
        let (current, graph) = (current(top, space)?, space.graph());
        let range = top.table("adversary")?.map(|losses| losses.optional("range")).transpose()?.flatten();
        let starts = (0..PARTS).map(|place| part(rows, place).start).chain([rows - 1]);
        let mut actions = Vec::from_iter(0..space.action_count());
        actions.sort_by_key(|&action| table.places().get(action));
        let backtest = Backtest {
            range: range.unwrap_or([0.0, 1.0]),
            first_seed,
            is_rotated,
            current: current.map(|action| Choice::new(space, &[action])),
            actions: actions.into_iter().map(|action| graph.name(action).into()).collect(),
            is_directed: (graph.edge_count() > 0).then(|| graph.is_directed()),
            labels: starts.map(|row| table.label(row)).collect::<Option<_>>().unwrap_or_default(),
            best: (0..PARTS).map(|place| best_of(losses, space, part(rows, place))).collect(),
            is_served: space.decisions().is_none() && !space.graphs_change(),
            last_context: table.contexts().map(|all| all.names()[all.rounds()[rows as usize - 1] as usize].clone()),
        };
        Ok(Some(Self { rows, current, backtest }))
    }

    /// The empty ledger of one repeat, which says where it starts.
    pub(super) fn ledger(&self, repeat: u64) -> Ledger {
        Ledger::new(Rotation::of(self.rows, if self.backtest.is_rotated { repeat } else { 0 }), self.current)
    }
}

pub(super) fn wants_savings(top: &Parameters<'_>) -> Result<bool, ExperimentError> {
    Ok(top.table("record")?.map(|record| record.optional("savings")).transpose()?.flatten().unwrap_or(false))
}

fn current(top: &Parameters<'_>, space: &ActionSpace) -> Result<Option<usize>, ExperimentError> {
    let Some(name) = top.optional::<Value>("current")? else { return Ok(None) };
    if space.decisions().is_some() {
        return Err(top.error("current", "`current` is one action, and this game is of decisions: leave it out"));
    }
    let (name, graph) = (name.as_str().map_or_else(|| name.to_string(), Into::into), space.graph());
    graph.find(&name).map(Some).ok_or_else(|| {
        let names: Vec<_> = (0..space.action_count()).map(|action| graph.name(action)).collect();
        top.error("current", unknown("current action", &name, names.iter().map(|name| &**name)))
    })
}
