//! Check 7: with one ingredient of the construction taken out, the checks do fail.

use std::ops::Range;

use sidelong_adversaries::{ActiveSet, Adversary, Construction, MultiScale};
use sidelong_eval::statistics::Estimate;
use sidelong_graphs::generate;

use super::floor::floor;
use super::glancer::{Glancer, LONG_HORIZON};
use super::information::{Process, limit_per_switch, observe};
use super::walk::{CLIPPING_LIMIT, Walk};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{TOLERATED_ERRORS, Verdict, figure, greatest, shifted};

/// The common neighbour of the pair 1 and 2.
const NEIGHBOUR: usize = 0;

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
    section.verdict(Verdict::above(claim, per_switch, 1.0));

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
    let whole = Construction::new(&graph, ActiveSet::Pair)?;
    let watching = |rounds| Glancer { lookouts: vec![NEIGHBOUR], rounds, members: vec![1, 2], ahead: (0.0, 2) };
    let intact = |seed| Ok(whole.draw(LONG_HORIZON, seed)?);
    let defaults = whole.draw(LONG_HORIZON, 0)?;
    let signal = defaults.epsilon() / defaults.sigma();
    let (sitting, floor) = ((12.0 / (signal * signal)) as u64, floor(2, LONG_HORIZON));

    let noiseless = whole.clone().with_independent_noise(false);
    let glance = Estimate::of(watching(1).regrets(&graph, 8, |seed| Ok(noiseless.draw(LONG_HORIZON, seed)?))?);
    let cheap = Estimate::of(watching(sitting).regrets(&graph, 160, |seed| intact(seed).map(CheapNeighbour))?);
    let noisy = Estimate::of(watching(1).regrets(&graph, 32, intact)?);
    let dear = Estimate::of(watching(sitting).regrets(&graph, 2, intact)?);
    // A wrong choice is so rare that a sample may hold none, and then its standard error says nothing of them.
    let wrong = 0.5 * libm::erfc(signal * (sitting as f64).sqrt() / 2.0);
    let cost_of_wrong = defaults.epsilon() * (LONG_HORIZON - sitting) as f64;
    let expected = 2.0 + defaults.epsilon() * sitting as f64 + wrong * cost_of_wrong;
    let worst = greatest([shifted(cheap, 2.0), expected]);
    let sits = Verdict::at_most("7. cheap neighbour: sitting there beats the floor", worst, floor);
    section
        .verdict(Verdict::below("7. no independent noise: one look beats the floor", glance, floor))
        .verdict(Verdict::above("7. with the noise, it does not", noisy, floor))
        .verdict(sits.shown_as(format!("{} (theory {})", figure(cheap.mean()), figure(expected))))
        .verdict(Verdict::above("7. where the neighbour loses 1, it does not", dear, floor));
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
