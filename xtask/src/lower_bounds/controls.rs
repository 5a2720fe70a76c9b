//! Check 7: with one ingredient of the construction taken out, the checks do fail.

use std::ops::Range;

use sidelong_adversaries::{ActiveSet, Adversary, Construction, MultiScale};
use sidelong_algorithms::{ActionSpace, Feedback, Learner, Player, Random, Setting, Stretch, Watch};
use sidelong_eval::play;
use sidelong_eval::statistics::Estimate;
use sidelong_graphs::generate;

use super::floor::floor;
use super::information::{Process, limit_per_switch, observe};
use super::walk::{CLIPPING_LIMIT, Walk};
use super::{TOLERATED_ERRORS, greatest, repeat, shifted};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, figure};

const HORIZON: u64 = 1 << 22;

/// The common neighbour of the pair 1 and 2.
const NEIGHBOUR: usize = 0;

/// Watches the pair from its neighbour for some rounds, and then stays on the one that lost less.
struct Lookout {
    rounds: u64,
    choice: Option<usize>,
}

impl Learner for Lookout {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        match self.choice {
            None => Stretch::new(NEIGHBOUR, self.rounds, Watch::Shown),
            Some(choice) => Stretch::new(choice, u64::MAX, Watch::Nothing),
        }
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        self.choice = Some(if feedback.losses()[1] < feedback.losses()[2] { 1 } else { 2 });
    }
}

/// The pair's losses, but the neighbour follows the walk as the worse of the two does, and does not lose 1.
struct CheapNeighbour(MultiScale);

impl CheapNeighbour {
    fn stand_in(&self, action: usize) -> usize {
        if action == NEIGHBOUR { 3 - self.0.best() } else { action }
    }
}

impl Adversary for CheapNeighbour {
    fn action_count(&self) -> usize {
        self.0.action_count()
    }

    fn loss(&mut self, round: u64, action: usize) -> f64 {
        // The neighbour must not copy its stand-in's noise, which would give away which of the pair that is.
        if action == NEIGHBOUR { self.mean(round, action) } else { self.0.loss(round, action) }
    }

    fn mean(&mut self, round: u64, action: usize) -> f64 {
        self.0.mean(round, self.stand_in(action))
    }

    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        self.0.mean_total(rounds, self.stand_in(action))
    }
}

pub fn check(section: &mut Section) -> Result<()> {
    against_the_floor(section)?;

    let seen = observe(Process::Independent, 300, 400)?;
    let per_switch = Estimate::of(seen.iter().map(|seen| seen.log_ratio / seen.switches / limit_per_switch()));
    let claim = "7. independent losses: information per switch ÷ check 4's limit";
    section.verdict(Verdict::at_least(claim, shifted(per_switch, -2.0), 1.0).shown_as(per_switch));

    let [variance, _] = Walk::Ordinary.moment_errors()?;
    let clipped = Walk::Ordinary.clipped_shares(65_536, &[1.0])?[0];
    section
        .verdict(Verdict::at_least("7. ordinary walk: worst variance, in standard errors", variance, TOLERATED_ERRORS))
        .verdict(Verdict::at_least("7. ordinary walk: share of runs clipped", clipped.mean(), CLIPPING_LIMIT));
    section.paragraph(
        "With independent losses in place of the walk, every round tells, so time buys information and check 4's limit \
         is broken; the figure is the observer's mean log-likelihood ratio. An ordinary walk hides the best action \
         better still, but it has the wrong variances and leaves [0, 1], so check 2 fails.",
    );
    Ok(())
}

fn against_the_floor(section: &mut Section) -> Result<()> {
    let graph = generate::stars(1, 2)?;
    let (setting, whole) = (Setting::new(&graph).with_horizon(HORIZON)?, Construction::new(&graph, ActiveSet::Pair)?);
    let regret = |runs, rounds, draw: &(dyn Fn(u64) -> Result<Box<dyn Adversary>> + Sync)| -> Result<Estimate> {
        Ok(Estimate::of(repeat(runs, |seed| {
            let player = Player::new(setting.clone(), seed, |_| Ok(Lookout { rounds, choice: None }))?;
            Ok(play(player, &mut *draw(seed)?, Default::default())?.regret())
        })?))
    };
    let intact = |seed| -> Result<Box<dyn Adversary>> { Ok(Box::new(whole.draw(HORIZON, seed)?)) };
    let defaults = whole.draw(HORIZON, 0)?;
    let signal = defaults.epsilon() / defaults.sigma();
    let (sitting, floor) = ((12.0 / (signal * signal)) as u64, floor(2, HORIZON));

    let noiseless = whole.clone().with_independent_noise(false);
    let glance = regret(8, 1, &|seed| Ok(Box::new(noiseless.draw(HORIZON, seed)?)))?;
    let cheap = regret(160, sitting, &|seed| Ok(Box::new(CheapNeighbour(whole.draw(HORIZON, seed)?))))?;
    let (noisy, dear) = (regret(32, 1, &intact)?, regret(2, sitting, &intact)?);
    // A wrong choice is so rare that a sample may hold none, and then its standard error says nothing of them.
    let wrong = 0.5 * libm::erfc(signal * (sitting as f64).sqrt() / 2.0);
    let cost_of_wrong = defaults.epsilon() * (HORIZON - sitting) as f64;
    let expected = 2.0 + defaults.epsilon() * sitting as f64 + wrong * cost_of_wrong;
    let sits = Verdict::at_most(
        "7. cheap neighbour: sitting there beats the floor",
        greatest([shifted(cheap, 2.0), expected]),
        floor,
    );
    let beats = |claim, regret| Verdict::at_most(claim, shifted(regret, 2.0), floor).shown_as(regret);
    let obeys = |claim, regret| Verdict::at_least(claim, shifted(regret, -2.0), floor).shown_as(regret);
    section
        .verdict(beats("7. no independent noise: one look beats the floor", glance))
        .verdict(obeys("7. with the noise, it does not", noisy))
        .verdict(sits.shown_as(format!("{} (theory {})", figure(cheap.mean()), figure(expected))))
        .verdict(obeys("7. where the neighbour loses 1, it does not", dear));
    section.paragraph(format!(
        "Each control takes one ingredient out, and passes if a check then fails. The first two are at T = 2^22, on a \
         pair with a common neighbour, and must clear the floor of {} by two standard errors. On the shared walk alone \
         the two losses differ by exactly ε, so one look from the neighbour names the best. If the neighbour follows \
         the walk, a learner sits there for 12 (σ/ε)² = {} rounds at ε each, and then stays on the one that \
         lost less. That is wrong in {}% of runs, at a cost of {}, so the exact mean must clear the floor as well.",
        figure(floor),
        figure(sitting as f64),
        figure(100.0 * wrong),
        figure(cost_of_wrong)
    ));
    Ok(())
}
