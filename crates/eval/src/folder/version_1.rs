//! The layouts of version 1, which must never change, and their conversion to today's structures.
//!
//! `Graph` and `History` are public serde types, and keep their layouts.

use serde::Deserialize;
use sidelong_adversaries::History;
use sidelong_algorithms::saved::{Format, SavedError};

use crate::game::{self, Spacing, Sum};

/// A hundred rounds, evenly spaced in their logarithm.
const SPACING: Spacing = Spacing { even: false, points: 100 };

#[derive(Deserialize)]
struct Run {
    horizon: u64,
    loss_regret: f64,
    switches: u64,
    best_loss: f64,
    best: Choice,
    bound: Option<(f64, bool)>,
    curve: Vec<f64>,
    timeline: Vec<u8>,
    choices: Vec<Choice>,
}

/// The actions, and their name.
type Choice = (Vec<usize>, String);

#[derive(Deserialize)]
struct Checkpoint {
    hubs: Vec<usize>,
    account: Account,
    player: Vec<u8>,
}

#[derive(Deserialize)]
struct Account {
    round: u64,
    switches: u64,
    loss: f64,
    loss_error: f64,
    history: History,
    totals: Vec<f64>,
    best: Vec<usize>,
    curve_rounds: Vec<u64>,
    curve: Vec<f64>,
    timeline_rounds: Vec<u64>,
    timeline: Vec<Vec<usize>>,
    next_mark: u64,
}

/// A record of the log: a finished run, after its number.
pub(super) fn record(bytes: &[u8]) -> Result<(u64, game::Run), SavedError> {
    let (number, run): (u64, Run) = Format::new(*b"SDLGRUNS", 1).open(bytes)?;
    let choice = |(actions, name)| game::Choice { actions, name };
    let run = game::Run {
        horizon: run.horizon,
        loss_regret: run.loss_regret,
        switches: run.switches,
        best_loss: run.best_loss,
        best: choice(run.best),
        bound: run.bound,
        curve: run.curve,
        timeline: run.timeline,
        choices: run.choices.into_iter().map(choice).collect(),
        spacing: SPACING,
        extras: None,
    };
    Ok((number, run))
}

/// A checkpoint, after its run's number and seed, and the CRC-32 of the experiment's text.
pub(super) fn checkpoint(bytes: &[u8]) -> Result<((u64, u64, u32), game::Checkpoint), SavedError> {
    let (owner, Checkpoint { hubs, account, player }) = Format::new(*b"SDLGGAME", 1).open(bytes)?;
    let account = game::Account {
        policy_loss: None,
        round: account.round,
        switches: account.switches,
        loss: Sum { total: account.loss, error: account.loss_error },
        history: account.history,
        totals: account.totals,
        best: account.best,
        spacing: SPACING,
        curve_rounds: account.curve_rounds,
        curve: account.curve,
        timeline_rounds: account.timeline_rounds,
        timeline: account.timeline,
        next_mark: account.next_mark,
        progress: Vec::new(),
        recorder: None,
    };
    Ok((owner, game::Checkpoint { hubs, account, player, open: None }))
}
