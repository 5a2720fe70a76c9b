//! Claim 7: the poster's claims for FPL-TRIX, on the top 4 of 20 actions.

use std::sync::Arc;

use rayon::prelude::*;
use sidelong_adversaries::{Adversary, Bernoulli};
use sidelong_algorithms::decisions::TopM;
use sidelong_algorithms::{ActionSpace, FplTrix, Player, Setting, TrixTuning};
use sidelong_eval::report::Table;
use sidelong_eval::statistics::Estimate;

use super::{Along, Bench};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{EXPONENT_TOLERANCE, Verdict, figure, greatest};

/// The number of actions, d, and of those in a decision, m.
const ACTIONS: usize = 20;
const SIZE: usize = 4;

/// How much more than the best m the other actions lose in a round.
const GAP: f64 = 0.3;

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let scale = bench.pick(1, 10);
    let mut section = Section::new("7. In semi-bandits, fpl-trix pays for the best loss and not for the horizon");
    section.paragraph(format!(
        "A learner plays m = {SIZE} of d = {ACTIONS} actions and sees only their losses, which are 0 or 1. The best \
         {SIZE} lose L* in all, and each of the others has a mean that is {GAP} higher. Switching is free."
    ));
    let game = format!(
        "repeats = 12
        switching_cost = 0
        decisions = {{ kind = 'top-m', d = {ACTIONS}, m = {SIZE} }}
        adversary = {{ kind = 'bernoulli', means = {:?} }}",
        means(0.0)
    );

    let (horizon, best_means) = (50_000 * scale, [0.0025, 0.01, 0.04, 0.16]);
    let keys = format!("horizons = [{horizon}]\n{game}\nsweep.'adversary.means' = {:?}", best_means.map(means));
    let title = format!("The best loss grows, at T = {horizon}");
    let along = Along::Sweep("best loss L*", &best_means.map(|mean| mean * SIZE as f64 * horizon as f64));
    let [small_loss, _] = bench.growth(&mut section, &title, along, ["fpl-trix", "fpl-gr"], &keys)?;

    section.paragraph("When the best decision loses nothing, truncation stops the others from being played at all, and regret \
             levels off. Without it they are still tried at a rate that falls as 1/t, so regret grows as ln T: not \
             flat, and far from the √T of fpl-gr. Its limits are chosen: above what counts as flat, and under half of 1/2.");
    let keys = format!("horizons = {:?}\n{game}", [50_000, 150_000, 500_000].map(|rounds| rounds * scale));
    let learners = ["fpl-trix", "fpl-trix, truncate = false", "fpl-gr", "stay"];
    let [trix, untruncated, gr, stay] =
        bench.growth(&mut section, "The best decision loses nothing", Along::Horizon, learners, &keys)?;

    let (root, slow) = (f64::NEG_INFINITY..=0.5 + EXPONENT_TOLERANCE, EXPONENT_TOLERANCE..=0.25);
    let of_trix = greatest([small_loss.share_of_bound(), trix.share_of_bound()]);
    let of_stay = stay.means.last().zip(trix.bounds.last()).map_or(f64::NAN, |(stay, bound)| stay.1.mean() / bound.1);
    let without_truncation = "7. fpl-trix without truncation: exponent of T (chosen limit)";
    section
        .verdict(Verdict::exponent_within("7. fpl-trix at a fixed T: exponent of L*", small_loss.fit(), root))
        .verdict(Verdict::exponent("7. fpl-trix at L* = 0: exponent of T", trix.fit(), 0.0))
        .verdict(Verdict::exponent("7. fpl-gr at L* = 0: exponent of T", gr.fit(), 0.5))
        .verdict(Verdict::exponent_within(without_truncation, untruncated.fit(), slow))
        .verdict(Verdict::at_most("7. fpl-trix: regret over Theorem 5's worst-case bound", of_trix, 1.0))
        .verdict(Verdict::at_least("7. stay: regret over the same bound", of_stay, 1.0));
    ablations(&mut section, 30_000 * scale, bench.seed)?;
    Ok(section)
}

fn means(best_mean: f64) -> Vec<f64> {
    (0..ACTIONS).map(|action| if action < SIZE { best_mean } else { best_mean + GAP }).collect()
}

fn ablations(section: &mut Section, horizon: u64, seed: u32) -> Result<()> {
    let mut table = Table::new(["truncation", "implicit exploration", "regret", "share of Lemma 2's limit, worst run"]);
    let mut shares = [0.0; 2];
    for (truncate, explore) in [(true, true), (false, true), (true, false), (false, false)] {
        let tuning = TrixTuning::default().with_truncation(truncate).with_implicit_exploration(explore);
        let runs = (0..24_u64).into_par_iter().map(|repeat| ablation(tuning, horizon, u64::from(seed) << 32 | repeat));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let (regret, share) = (Estimate::of(runs.iter().map(|run| run.0)), greatest(runs.iter().map(|run| run.1)));
        let [truncation, exploration] = [truncate, explore].map(|used| if used { "yes" } else { "no" }.to_owned());
        table.row([truncation, exploration, regret.to_string(), figure(share)]);
        shares[usize::from(explore)] = greatest([shares[usize::from(explore)], share]);
    }
    section
        .paragraph(format!(
            "The proof rests on Lemma 2: no action's summed estimate passes the best decision's by more than \
             m (D + ln(1/β))/η + 1/g. The table has the greatest share of that limit in any round, at L* = 0 and \
             T = {horizon}. Without implicit exploration one unlikely draw can pass it many times over. That loses the \
             guarantee, though on these fixed means it does not raise regret."
        ))
        .table(table)
        .verdict(Verdict::at_most("7. with implicit exploration: estimates over Lemma 2's limit", shares[1], 1.0))
        .verdict(Verdict::at_least("7. without it: estimates over Lemma 2's limit", shares[0], 1.0));
    Ok(())
}

/// One run at L* = 0: its regret, and the greatest share that its estimates took of Lemma 2's limit. The limit is that
/// of the whole learner at the run's own η.
fn ablation(tuning: TrixTuning, horizon: u64, seed: u64) -> Result<(f64, f64)> {
    let space = ActionSpace::semi_bandit(Arc::new(TopM::new(ACTIONS, SIZE)?))?;
    let mut player = Player::new(Setting::new(space), seed, |setting| FplTrix::tuned(setting, tuning))?;
    let mut losses = Bernoulli::new(means(0.0), !seed)?;
    let (actions, size) = (ACTIONS as f64, SIZE as f64);
    let (log_ratio, mut regret, mut share) = (libm::log(actions / size) + 1.0, 0.0, 0.0_f64);
    for round in 0..horizon {
        player.act()?;
        let seen: [f64; SIZE] = std::array::from_fn(|place| losses.loss(round, player.played()[place]));
        regret += player.played().iter().map(|&action| losses.mean(round, action)).sum::<f64>();
        player.learn(seen.iter().sum(), 1, &seen)?;
        if seen != [0.0; SIZE] {
            // The best decision's estimate is 0.
            let estimates = player.learner().estimates();
            let rate = (log_ratio / (1.0 / log_ratio + estimates.iter().sum::<f64>())).sqrt();
            let limit = size * (log_ratio + libm::log(actions / (size * rate))) / rate + 1.0 / (size * rate);
            share = greatest([share, greatest(estimates.iter().copied()) / limit]);
        }
    }
    Ok((regret, share))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manuals_experiment_finds_the_route_that_it_says() {
        let manual = include_str!("../../../docs/semi-bandits.md");
        let text = manual.split("```").nth(1).and_then(|block| block.strip_prefix("toml")).unwrap();
        let results =
            crate::runs::run(&text.replace("100_000", "5_000"), &sidelong_eval::Registry::standard()).unwrap();
        let [trix, gr, stay] = results.series() else { panic!("the manual has three learners") };
        assert!(manual.contains(&format!("`{}`", trix.best().unwrap().name())));
        assert!(trix.regret().mean() < gr.regret().mean() && gr.regret().mean() < stay.regret().mean());
    }
}
