//! Check 4: what a sequence of actions can learn about the best one.
//!
//! A learner's sequence is recorded on one draw of the losses and replayed on another, so that it is fixed, as the
//! formula for the divergence assumes.

use std::f64::consts::SQRT_2;

use sidelong_adversaries::{ActiveSet, Adversary, Construction, Gaussian, MultiScaleWalk};
use sidelong_algorithms::baselines::{Exp3, Exp3Set, Stay, TsallisInf};
use sidelong_algorithms::{
    ActionSpace, Batch, Batched, Corral, Feedback, GraphBatch, Learner, LearnerError, Player, Random, SelfTuning,
    Setting, Stretch,
};
use sidelong_eval::play;
use sidelong_eval::report::{Axis, Plot, Table};
use sidelong_eval::statistics::Estimate;
use sidelong_graphs::{Graph, generate};

use super::{TOLERATED_ERRORS, errors_from, greatest, least, levels, repeat, two_actions};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, figure};

pub const HORIZON: u64 = 3_000;
pub const SIGMA: f64 = 0.01;
pub const EPSILON: f64 = 0.0006;

/// The divergence from one step that tells: (ε/σ)²/2.
pub const PER_STEP: f64 = (EPSILON / SIGMA) * (EPSILON / SIGMA) / 2.0;

pub type Build = fn(&Setting) -> std::result::Result<Box<dyn Learner>, LearnerError>;

pub const LEARNERS: [(&str, Build); 7] = [
    ("stay", |setting| Ok(Box::new(Stay::new(setting)?))),
    ("self-tuning", |setting| Ok(Box::new(SelfTuning::new(setting)?))),
    ("graph-batch", |setting| Ok(Box::new(GraphBatch::new(setting)?))),
    ("corral", |setting| Ok(Box::new(Corral::new(setting)?))),
    ("tsallis-switch", |setting| Ok(Box::new(TsallisInf::switch(setting)?))),
    ("exp3-set, batched", |setting| Ok(Box::new(Batched::new(setting, Batch::Auto, Exp3Set::new)?))),
    ("exp3", |setting| Ok(Box::new(Exp3::new(setting)?))),
];

/// Writes down what a learner plays in each round.
struct Recorder<'a, L> {
    learner: L,
    actions: &'a mut Vec<usize>,
}

impl<L: Learner> Learner for Recorder<'_, L> {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let stretch = self.learner.act(space, random);
        let end = stretch.rounds().saturating_add(self.actions.len() as u64).min(HORIZON);
        self.actions.resize(end as usize, stretch.action().expect("the graph game is played in actions"));
        stretch
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        self.learner.learn(feedback, space, random);
    }
}

/// A learner's action in each round, and its number of switches.
pub fn record(
    learner: impl Learner,
    setting: &Setting,
    losses: &mut dyn Adversary,
    seed: u64,
) -> Result<(Vec<usize>, f64)> {
    let mut actions = Vec::new();
    let player = Player::new(setting.clone(), seed, |_| Ok(Recorder { learner, actions: &mut actions }))?;
    let switches = play(player, losses, Default::default())?.switches();
    Ok((actions, switches as f64))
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
        let learner = Batched::new(&setting, Batch::Rounds(batch), Exp3::new)?;
        let (actions, switches) = record(learner, &setting, &mut *process.draw(recorded_seed)?.0, learner_seed)?;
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
        Ok(Observation { switches, divergence, log_ratio, found: f64::from(log_ratio > rival_log_ratio), predicted })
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
    for (name, build) in LEARNERS {
        let mut row = vec![name.to_string()];
        for (_, graph, active) in &games {
            let construction = Construction::new(graph, *active)?.with_sigma(SIGMA).with_epsilon(EPSILON);
            let setting = Setting::new(graph).with_horizon(HORIZON)?;
            let share = greatest(repeat(100, |seed| {
                let mut losses = construction.draw(HORIZON, seed)?;
                let (actions, switches) = record(build(&setting)?, &setting, &mut losses, !seed)?;
                let divergences =
                    losses.active().iter().map(|&active| Process::Walk.divergence(graph, &actions, active));
                Ok(greatest(divergences) / switches / limit_per_switch())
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
    section
        .verdict(Verdict::at_most(
            "4. mean log-likelihood ratio from KL, in standard errors",
            greatest(ratio_errors),
            TOLERATED_ERRORS,
        ))
        .verdict(Verdict::at_most(
            "4. observer's success from prediction, in standard errors",
            greatest(found_errors),
            TOLERATED_ERRORS,
        ))
        .verdict(Verdict::at_least(
            "4. least rise in its success as it switches more",
            least(found.windows(2).map(gain)),
            0.01,
        ));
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
