//! Claim 7: the poster's claims for FPL-TRIX, on the top 4 of 20 actions.

use std::sync::Arc;

use rayon::prelude::*;
use sidelong_adversaries::{Adversary, Bernoulli};
use sidelong_algorithms::decisions::TopM;
use sidelong_algorithms::{ActionSpace, FplTrix, Player, Setting, TrixTuning};
use sidelong_eval::report::Table;
use sidelong_eval::statistics::Estimate;
use sidelong_eval::{Results, Series};

use super::Bench;
use super::curve::Curve;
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
    let small_loss = against_best_loss(&mut section, bench, 50_000 * scale)?;
    let zero_loss = against_horizon(&mut section, bench, [50_000, 150_000, 500_000].map(|rounds| rounds * scale))?;

    let share = |results| Curve::by_horizon(results, "fpl-trix").share_of_bound();
    let longest = |label| zero_loss.series().iter().rfind(|series| series.label() == label);
    let bound = longest("fpl-trix").and_then(Series::bound);
    let of_stay = longest("stay").zip(bound).map_or(f64::NAN, |(stay, bound)| stay.regret().mean() / bound.value());
    let of_trix = greatest([share(&small_loss), share(&zero_loss)]);
    section
        .verdict(Verdict::at_most("7. fpl-trix: regret over Theorem 5's worst-case bound", of_trix, 1.0))
        .verdict(Verdict::at_least("7. stay: regret over the same bound", of_stay, 1.0));
    ablations(&mut section, 30_000 * scale, bench.seed)?;
    Ok(section)
}

fn means(best_mean: f64) -> Vec<f64> {
    (0..ACTIONS).map(|action| if action < SIZE { best_mean } else { best_mean + GAP }).collect()
}

/// Runs an experiment that has these keys besides the game's own.
fn run(bench: &Bench, keys: &str) -> Result<(Results, String)> {
    bench.run(&format!(
        r#"repeats = 12
        switching_cost = 0
        decisions = {{ kind = "top-m", d = {ACTIONS}, m = {SIZE} }}
        adversary = {{ kind = "bernoulli", means = {:?} }}
        {keys}"#,
        means(0.0)
    ))
}

fn against_best_loss(section: &mut Section, bench: &Bench, horizon: u64) -> Result<Results> {
    let best_means = [0.0025, 0.01, 0.04, 0.16];
    let keys = format!(
        r#"horizons = [{horizon}]
        learners = [{{ kind = "fpl-trix" }}, {{ kind = "fpl-gr" }}]
        sweep = {{ "adversary.means" = {:?} }}"#,
        best_means.map(means)
    );
    let (results, file) = run(bench, &keys)?;
    let best_losses = best_means.map(|mean| mean * SIZE as f64 * horizon as f64);
    let [trix, gr] = ["fpl-trix", "fpl-gr"].map(|label| Curve::by_point(&results, label, &best_losses));
    let at_most_a_root = f64::NEG_INFINITY..=0.5 + EXPONENT_TOLERANCE;
    section
        .verdict(Verdict::exponent_within("7. fpl-trix at a fixed T: exponent of L*", trix.fit(), at_most_a_root))
        .plot(Curve::plot(&format!("The best loss grows, at T = {horizon}"), "best loss L*", [&trix, &gr]))
        .listing("The experiment on L*", file);
    Ok(results)
}

fn against_horizon(section: &mut Section, bench: &Bench, horizons: [u64; 3]) -> Result<Results> {
    let keys = format!(
        r#"horizons = {horizons:?}
        learners = [
            {{ kind = "fpl-trix" }},
            {{ kind = "fpl-trix", truncate = false, label = "untruncated" }},
            {{ kind = "fpl-gr" }},
            {{ kind = "stay" }},
        ]"#
    );
    let (results, file) = run(bench, &keys)?;
    let curves = ["fpl-trix", "untruncated", "fpl-gr"].map(|label| Curve::by_horizon(&results, label));
    let [trix, untruncated, gr] = curves.each_ref().map(Curve::fit);
    section
        .verdict(Verdict::exponent("7. fpl-trix at L* = 0: exponent of T", trix, 0.0))
        .verdict(Verdict::exponent("7. fpl-gr at L* = 0: exponent of T", gr, 0.5))
        .verdict(Verdict::exponent_within(
            "7. fpl-trix without truncation: exponent of T (chosen limit)",
            untruncated,
            EXPONENT_TOLERANCE..=0.25,
        ))
        .paragraph(
            "When the best decision loses nothing, truncation stops the others from being played at all, and regret \
             levels off. Without it they are still tried at a rate that falls as 1/t, so regret grows as ln T: not \
             flat, and far from the √T of fpl-gr. Its limits are chosen: above what counts as flat, and under half of 1/2.",
        )
        .plot(Curve::plot("The best decision loses nothing", "horizon T", &curves))
        .listing("The experiment on T", file);
    Ok(results)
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

/// The manual's program.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/semi-bandits.md")]
struct Manual;

#[cfg(test)]
mod tests {
    use sidelong_eval::{Experiment, ExperimentFile, Registry, RunOptions};

    #[test]
    fn the_manuals_experiment_finds_the_route_that_it_says() {
        let manual = include_str!("../../../docs/semi-bandits.md");
        let text = manual.split("```").nth(1).and_then(|block| block.strip_prefix("toml")).unwrap();
        let file = ExperimentFile::parse(text.replace("100_000", "5_000")).unwrap();
        let results = Experiment::new(file, &Registry::standard()).unwrap().run(&RunOptions::new()).unwrap();
        let [trix, gr, stay] = results.series() else { panic!("the manual has three learners") };
        assert!(manual.contains(&format!("`{}`", trix.best().unwrap().name())));
        assert!(trix.regret().mean() < gr.regret().mean() && gr.regret().mean() < stay.regret().mean());
    }
}
