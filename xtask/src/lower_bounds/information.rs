//! Check 4: what a sequence of actions can learn about the best one.
//!
//! A learner's sequence is recorded on one draw of the losses and replayed on another, so that it is fixed, as the
//! formula for the divergence assumes.

use std::f64::consts::SQRT_2;

use sidelong_adversaries::{ActiveSet, Adversary, Construction, Gaussian, GraphSequence, MultiScaleWalk, RovingHub};
use sidelong_algorithms::{AnyLearner, Live, Setting};
use sidelong_eval::report::{Axis, Plot, Table};
use sidelong_eval::statistics::Estimate;
use sidelong_graphs::{Graph, generate};

use super::{levels, repeat, two_actions};
use crate::Result;
use crate::findings::Section;
use crate::runs::{self, BATCHED_SET};
use crate::verdict::{Verdict, errors_from, figure, greatest, least};

pub const HORIZON: u64 = 3_000;
pub const SIGMA: f64 = 0.01;
pub const EPSILON: f64 = 0.0006;

/// The divergence from one step that tells: (ε/σ)²/2.
pub const PER_STEP: f64 = (EPSILON / SIGMA) * (EPSILON / SIGMA) / 2.0;

pub const LEARNERS: [&str; 7] = ["stay", "self-tuning", "graph-batch", "corral", "tsallis-switch", BATCHED_SET, "exp3"];

/// A learner's action in each round. Where graphs change, it is given them and their seed.
pub fn record(
    mut live: Live<AnyLearner>,
    losses: &mut dyn Adversary,
    graphs: Option<(&RovingHub, u64)>,
) -> Result<Vec<usize>> {
    let play = |round| {
        if let Some((graphs, seed)) = graphs {
            live.show_graph(graphs.graph(seed, round)?)?;
        }
        let action = live.act()?.action();
        live.report_with(|action| losses.loss(round, action))?;
        Ok(action)
    };
    (0..HORIZON).map(play).collect()
}

/// How often a sequence of actions switches, the first round included.
pub fn switches(actions: &[usize]) -> f64 {
    actions.chunk_by(|one, next| one == next).count() as f64
}

/// What the active actions' losses share from round to round.
#[derive(Clone, Copy)]
pub enum Process {
    Walk,
    /// The control: a fresh N(0, σ²) in each round, so that every time's parent is 0.
    Independent,
}

impl Process {
    pub fn parent(self, time: usize) -> usize {
        match self {
            Self::Walk => MultiScaleWalk::parent(time as u64) as usize,
            Self::Independent => 0,
        }
    }

    /// Losses on two actions, and the best of them.
    fn draw(self, seed: u64) -> Result<(Box<dyn Adversary>, usize)> {
        let walk = two_actions()?.with_sigma(SIGMA).with_epsilon(EPSILON).draw(HORIZON, seed)?;
        let best = walk.best();
        let centres = (0..2).map(|action| 0.5 - EPSILON * f64::from(action == best)).collect();
        Ok(match self {
            Self::Walk => (Box::new(walk), best),
            Self::Independent => (Box::new(Gaussian::equicorrelated(centres, SIGMA, 1.0, seed)?), best),
        })
    }

    /// For each time from 1, whether `candidate` is shown then, less whether it is shown at the parent time.
    fn contrasts(self, graph: &Graph, actions: &[usize], candidate: usize) -> impl Iterator<Item = f64> {
        let shown = move |time: usize| f64::from(time > 0 && graph.shown_by(candidate).contains(&actions[time - 1]));
        (1..=actions.len()).map(move |time| shown(time) - shown(self.parent(time)))
    }

    /// The KL divergence between "`candidate` is best" and "no action is". It is exact if every round shows an active
    /// loss, and otherwise an upper bound.
    fn divergence(self, graph: &Graph, actions: &[usize], candidate: usize) -> f64 {
        PER_STEP * self.contrasts(graph, actions, candidate).map(f64::abs).sum::<f64>()
    }
}

/// The most divergence that one switch may buy.
pub fn limit_per_switch() -> f64 {
    PER_STEP * levels(HORIZON)
}

/// What a likelihood-ratio observer made of one sequence on two actions.
pub struct Observation {
    pub switches: f64,
    /// The best action's divergence, and the log-likelihood ratio whose mean it should be.
    divergence: f64,
    pub log_ratio: f64,
    /// Whether it named the best action, and the chance of that which the divergences predict.
    found: f64,
    predicted: f64,
}

/// Replays `trials` sequences of `exp3` with this batch, each on fresh losses.
pub fn observe(process: Process, batch: u64, trials: u64) -> Result<Vec<Observation>> {
    let graph = generate::empty(2)?;
    let setting = Setting::new(&graph).with_horizon(HORIZON)?;
    repeat(trials, |trial| {
        let [learner_seed, recorded_seed, replayed_seed] = [0, 1, 2].map(|role| (batch * trials + trial) * 3 + role);
        let live = runs::live(&format!("exp3, batch = {batch}"), &setting, learner_seed)?;
        let actions = record(live, &mut *process.draw(recorded_seed)?.0, None)?;
        let (mut losses, best) = process.draw(replayed_seed)?;
        let seen = (0..).zip(&actions).map(|(round, &action)| losses.loss(round, action));
        let seen: Vec<f64> = [0.5].into_iter().chain(seen).collect();
        // A step is N(0, σ²), less ε times its contrast if the candidate is best.
        let [log_ratio, rival_log_ratio] = [best, 1 - best].map(|candidate| {
            let steps = (1..seen.len()).map(|time| seen[time] - seen[process.parent(time)]);
            let shifts = process.contrasts(&graph, &actions, candidate).map(|contrast| -EPSILON * contrast);
            steps.zip(shifts).map(|(step, shift)| shift * (step - shift / 2.0)).sum::<f64>() / (SIGMA * SIGMA)
        });
        let [divergence, rival] = [best, 1 - best].map(|candidate| process.divergence(&graph, &actions, candidate));
        // The two candidates pull a step in opposite directions, unless it starts from time 0 and only one pulls.
        let from_zero = (1..seen.len()).filter(|&time| process.parent(time) == 0).count() as f64;
        let between = 2.0 * (divergence + rival) - PER_STEP * from_zero;
        let predicted = 0.5 * libm::erfc(-(between / 2.0).sqrt() / SQRT_2);
        let found = f64::from(log_ratio > rival_log_ratio);
        Ok(Observation { switches: switches(&actions), divergence, log_ratio, found, predicted })
    })
}

pub fn check(section: &mut Section) -> Result<()> {
    per_switch(section)?;
    observer(section)
}

fn per_switch(section: &mut Section) -> Result<()> {
    let games = [
        ("all, 4 actions", generate::empty(4)?, ActiveSet::All),
        ("leaves, 4 stars", generate::stars(4, 2)?, ActiveSet::Leaves),
        ("packing, 4 × 4 grid", generate::grid(4, 4)?, ActiveSet::Packing),
    ];
    let mut table = Table::new(["learner"].into_iter().chain(games.iter().map(|game| game.0)));
    let mut shares = Vec::new();
    for name in LEARNERS {
        let mut row = vec![name.to_string()];
        for (_, graph, active) in &games {
            let construction = Construction::new(graph, *active)?.with_sigma(SIGMA).with_epsilon(EPSILON);
            let setting = Setting::new(graph).with_horizon(HORIZON)?;
            let share = greatest(repeat(100, |seed| {
                let mut losses = construction.draw(HORIZON, seed)?;
                let actions = record(runs::live(name, &setting, !seed)?, &mut losses, None)?;
                let divergences =
                    losses.active().iter().map(|&active| Process::Walk.divergence(graph, &actions, active));
                Ok(greatest(divergences) / switches(&actions) / limit_per_switch())
            })?);
            row.push(figure(share));
            shares.push(share);
        }
        table.row(row);
    }
    section.verdict(Verdict::at_most("4. greatest KL per switch ÷ ((ε/σ)²/2 × (⌊log₂T⌋ + 1))", greatest(shares), 1.0));
    section.paragraph(format!(
        "A round tells about an active action only if exactly one of that round and its parent shows it, and then adds \
         (ε/σ)²/2 to the KL divergence between \"it is best\" and \"none is\". The table has the greatest divergence per \
         switch, as a share of its limit, over runs and active actions at T = {}. stay meets the limit exactly with \
         its one switch, in the first round.",
        figure(HORIZON as f64)
    ));
    section.table(table);
    Ok(())
}

fn observer(section: &mut Section) -> Result<()> {
    let batches = [HORIZON, 150, 30, 10, 3];
    let mut table = Table::new(["batch", "switches", "KL divergence", "log-likelihood ratio", "predicted", "found"]);
    let (mut ratio_errors, mut found_errors, mut found, mut predicted) = (vec![], vec![], vec![], vec![]);
    for batch in batches {
        let seen = observe(Process::Walk, batch, 1_500)?;
        let mean_of = |figure: fn(&Observation) -> f64| Estimate::of(seen.iter().map(figure));
        ratio_errors.push(errors_from(mean_of(|seen| seen.log_ratio - seen.divergence), 0.0));
        found_errors.push(errors_from(mean_of(|seen| seen.found - seen.predicted), 0.0));
        let (switches, chance) = (mean_of(|seen| seen.switches).mean(), mean_of(|seen| seen.predicted).mean());
        found.push((switches, mean_of(|seen| seen.found)));
        predicted.push((switches, chance));
        table.row([
            figure(batch as f64),
            figure(switches),
            figure(mean_of(|seen| seen.divergence).mean()),
            mean_of(|seen| seen.log_ratio).to_string(),
            figure(chance),
            mean_of(|seen| seen.found).to_string(),
        ]);
    }
    let gain = |pair: &[(f64, Estimate)]| (pair[1].1.mean() - pair[0].1.mean()) * (pair[1].0 - pair[0].0).signum();
    let least_gain = least(found.windows(2).map(gain));
    section
        .verdict(Verdict::agrees("4. mean log-likelihood ratio from KL, in standard errors", greatest(ratio_errors)))
        .verdict(Verdict::agrees("4. observer's success from prediction, in standard errors", greatest(found_errors)))
        .verdict(Verdict::at_least("4. least rise in its success as it switches more", least_gain, 0.01));
    let mut plot = Plot::new(
        "How often an observer finds the best of two actions",
        Axis::log("switches"),
        Axis::linear("share of runs"),
    );
    plot.means("found", found).guide("predicted from the divergence", predicted);
    section.paragraph(format!(
        "The observer replays the actions of exp3, in ever shorter batches, on fresh losses with ε/σ = {}, and names \
         the likelier action. Every row sees the same number of rounds; only the switches differ.",
        figure(EPSILON / SIGMA)
    ));
    section.plot(plot).table(table);
    Ok(())
}
