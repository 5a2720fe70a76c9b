//! What a game records only on request, because it costs time or space. None of it changes the account's own figures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sidelong_adversaries::{Adversary, History};
use sidelong_algorithms::decisions::Scratch;
use sidelong_algorithms::{ActionSpace, Watch};

use super::comparator::{self, Sum};
use super::run::{Extras, Trace, TracedStretch};
use super::{Choice, LONG, Spacing};

/// The most stretches in a trace.
const MAX_TRACED: usize = 1_000_000;

/// What a game is asked to record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Recording {
    pub(crate) spacing: Spacing,
    /// A curve of switches.
    pub(crate) switches: bool,
    /// Regret on the losses that are drawn.
    pub(crate) realised: bool,
    /// Regret against the best of each phase.
    pub(crate) dynamic: Option<Phase>,
    /// Each stretch.
    pub(crate) trace: bool,
}

/// How long the comparator of dynamic regret keeps to one action or decision.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// While the adversary's means stay the same, which gives the best of each round.
    Natural,
    /// For this many rounds, from 1.
    Rounds(u64),
}

/// The state of a [`Recording`]. As in the account, a method that answers `false` has paused.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Recorder {
    counts_switches: bool,
    realised: Option<Realised>,
    dynamic: Option<Dynamic>,
    tracer: Option<Tracer>,
    curves: Extras,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Realised {
    /// The player's drawn loss, and how many rounds it is over.
    loss: Sum,
    drawn: u64,
    /// Each action's drawn loss, and how many rounds they are over.
    totals: Vec<f64>,
    totalled: u64,
    #[serde(skip)]
    piece: Vec<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Dynamic {
    phase: Phase,
    /// The least total of each phase that has ended.
    closed: Sum,
    /// Each action's total in the phase under way, up to the round `totalled`.
    totals: Vec<f64>,
    totalled: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Tracer {
    stretches: Vec<TracedStretch>,
    /// The number of each action or decision, in the order of first play.
    numbers: BTreeMap<Vec<usize>, usize>,
    /// Whether a stretch has begun that there was no room for.
    overflowed: bool,
}

impl Recorder {
    /// There is none if the account records all that is asked for.
    pub(super) fn new(recording: Recording, actions: usize) -> Option<Self> {
        let Recording { switches, realised, dynamic, trace, spacing: _ } = recording;
        let totals = || vec![0.0; actions];
        (switches || realised || dynamic.is_some() || trace).then(|| Self {
            counts_switches: switches,
            realised: realised.then(|| Realised { totals: totals(), ..Realised::default() }),
            dynamic: dynamic.map(|phase| Dynamic { phase, closed: Sum::default(), totals: totals(), totalled: 0 }),
            tracer: trace.then(Tracer::default),
            curves: Extras::default(),
        })
    }

    #[inline(never)]
    pub(super) fn begin(&mut self, played: &[usize], watch: Watch, switched: bool) {
        let Some(Tracer { stretches, numbers, overflowed }) = &mut self.tracer else { return };
        *overflowed = stretches.len() == MAX_TRACED;
        if !*overflowed {
            let next = numbers.len();
            let played = *numbers.entry(played.to_vec()).or_insert(next);
            stretches.push(TracedStretch { rounds: 0, played, watch, switched, loss: 0.0 });
        }
    }

    /// Takes note that the player has paid `mean` for more rounds of its stretch.
    pub(super) fn paid(&mut self, rounds: u64, mean: f64) {
        let tracer = self.tracer.as_mut().filter(|tracer| !tracer.overflowed);
        if let Some(stretch) = tracer.and_then(|tracer| tracer.stretches.last_mut()) {
            stretch.rounds += rounds;
            stretch.loss += mean;
        }
    }

    pub(super) fn pay_unsettled<A: Adversary + ?Sized>(
        &mut self,
        adversary: &mut A,
        round: u64,
        history: &History,
        mean: f64,
    ) {
        if let Some(realised) = &mut self.realised {
            realised.loss.add(adversary.unsettled_loss(round, history));
            realised.drawn = round + 1;
        }
        self.paid(1, mean);
    }

    /// Draws the player's losses in settled rounds up to `end`.
    pub(super) fn draw<A: Adversary + ?Sized>(&mut self, adversary: &mut A, played: &[usize], end: u64) -> bool {
        let Some(Realised { loss, drawn, piece, .. }) = &mut self.realised else { return true };
        draw_piece(adversary, drawn, end, played, piece);
        piece.iter().for_each(|&part| loss.add(part));
        *drawn == end
    }

    /// Brings the comparators' totals up to `end`.
    pub(super) fn catch_up<A: Adversary + ?Sized>(
        &mut self,
        adversary: &mut A,
        space: &ActionSpace,
        end: u64,
        progress: &mut Vec<f64>,
    ) -> bool {
        if let Some(Realised { totals, totalled, piece, .. }) = &mut self.realised {
            draw_piece(adversary, totalled, end, &Vec::from_iter(0..totals.len()), piece);
            totals.iter_mut().zip(piece).for_each(|(total, part)| *total += *part);
            if *totalled < end {
                return false;
            }
        }
        self.dynamic.as_mut().is_none_or(|dynamic| dynamic.catch_up(adversary, space, end, progress))
    }

    /// Adds a point to each curve, having caught up. `loss` is the player's, on the means, and `switching` is what its
    /// switches have cost.
    pub(super) fn mark(&mut self, space: &ActionSpace, loss: f64, switches: u64, switching: f64) {
        let least = |totals| comparator::find_best(space, totals, &mut Vec::new(), &mut Scratch::default());
        let curves = &mut self.curves;
        curves.switches.extend(self.counts_switches.then_some(switches as f64));
        curves.realised.extend(self.realised.as_ref().map(|drawn| drawn.loss.total - least(&drawn.totals) + switching));
        let dynamic = self.dynamic.as_ref();
        curves.dynamic.extend(dynamic.map(|phases| loss - (phases.closed.total + least(&phases.totals)) + switching));
    }

    pub(super) fn close(&self, space: &ActionSpace) -> Extras {
        let named = |tracer: &Tracer| {
            let mut names = vec![String::new(); tracer.numbers.len()];
            tracer.numbers.iter().for_each(|(played, &number)| names[number] = Choice::new(space, played).name);
            Trace { stretches: tracer.stretches.clone(), names }
        };
        Extras { trace: self.tracer.as_ref().map(named), ..self.curves.clone() }
    }
}

/// Puts in `piece` the actions' losses over some of the rounds from `reached` to `end`, and moves `reached` past them.
fn draw_piece<A: Adversary + ?Sized>(
    adversary: &mut A,
    reached: &mut u64,
    end: u64,
    actions: &[usize],
    piece: &mut Vec<f64>,
) {
    piece.clear();
    if *reached < end {
        piece.resize(actions.len(), 0.0);
        let stop = end.min(*reached + LONG.div_ceil(actions.len() as u64));
        adversary.loss_totals(std::mem::replace(reached, stop)..stop, actions, piece);
    }
}

impl Dynamic {
    fn catch_up<A: Adversary + ?Sized>(
        &mut self,
        adversary: &mut A,
        space: &ActionSpace,
        end: u64,
        progress: &mut Vec<f64>,
    ) -> bool {
        let (mut best, mut scratch, mut work) = (Vec::new(), Scratch::default(), 0);
        while self.totalled < end && work < LONG {
            let phase_end = match self.phase {
                Phase::Natural => adversary.phase_end(self.totalled).max(self.totalled + 1),
                Phase::Rounds(rounds) => (self.totalled / rounds + 1).saturating_mul(rounds),
            };
            let stop = phase_end.min(end);
            if !comparator::add_means(adversary, self.totalled..stop, &mut self.totals, progress) {
                return false;
            }
            work += self.totals.len() as u64 + (stop - self.totalled);
            self.totalled = stop;
            if stop == phase_end {
                self.closed.add(comparator::find_best(space, &self.totals, &mut best, &mut scratch));
                self.totals.fill(0.0);
            }
        }
        self.totalled == end
    }
}
