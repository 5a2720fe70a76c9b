//! The layouts of version 1, which must never change, and their conversion to today's structures.
//!
//! A learner's fields in these files are version 1 of its state. `Graph`, `Random` and `Watch` are public serde types,
//! and keep their layouts.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use sidelong_graphs::Graph;

use super::stored::{self, SavedChanges, SavedSetting};
use crate::saved::{Format, SavedError, SavedState};
use crate::{Learner, Random, Watch};

#[derive(Deserialize)]
struct LiveFile {
    learner_name: String,
    graph: Graph,
    hubs: Option<Vec<usize>>,
    decisions: Option<Vec<usize>>,
    horizon: Option<u64>,
    switching_cost: f64,
    memory: u64,
    position: Position,
    player: Vec<u8>,
}

#[derive(Deserialize)]
struct Position {
    round: u64,
    elapsed: u64,
    open: bool,
    remaining: u64,
    unsettled: u64,
    own_loss: f64,
    settled: u64,
    totals: Vec<f64>,
}

/// What follows the learner's fields in a player's snapshot.
#[derive(Deserialize)]
struct Player {
    random: Random,
    played: Vec<usize>,
    switched: bool,
    rounds: u64,
    due: Watch,
}

/// A saved `Live`: its setting, its position, its learner's name, and the bytes for [`player`].
pub(super) fn live(bytes: &[u8]) -> Result<(SavedSetting, stored::Position, String, Vec<u8>), SavedError> {
    let LiveFile { learner_name, graph, hubs, decisions, horizon, switching_cost, memory, position, player } =
        Format::new(*b"SDLGLIVE", 1).open(bytes)?;
    let Position { round, elapsed, open, remaining, unsettled, own_loss, settled, totals } = position;
    Ok((
        SavedSetting { graph, hubs, decisions, horizon, switching_cost, memory, changes: SavedChanges::Nothing },
        stored::Position { round, elapsed, open, remaining, unsettled, own_loss, settled, totals },
        learner_name,
        player,
    ))
}

/// A player's snapshot.
pub(super) fn player<L: Learner + DeserializeOwned>(
    kind: String,
    snapshot: Vec<u8>,
) -> Result<(L, stored::State), SavedError> {
    let (learner, Player { random, played, switched, rounds, due }) =
        SavedState::first(kind, snapshot).into_learner_and()?;
    Ok((learner, stored::State { random, played, switched, rounds, due }))
}
