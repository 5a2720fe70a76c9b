//! The engine against exact marginals, which a small top-m set has by integration.

use super::*;
use crate::TrixTuning;
use crate::decisions::{List, TopM};
use crate::learners::perturbed::Sizes;
use crate::learners::perturbed::gr::Fixed;
use crate::learners::perturbed::trix::Trix;

/// q(i): the chance, over e^(−Z(i)), that fewer than m others have a lower perturbed cost. The integrand is a
/// polynomial of degree below d between its corners, so Gauss's three-point rule is exact on each piece for d ≤ 6.
fn exact_marginal(estimates: &[f64], size: usize, rates: Rates, action: usize) -> f64 {
    let (floor, others) = (rates.truncation, (0..estimates.len()).filter(|&other| other != action));
    let ratios: Vec<f64> =
        others.map(|other| libm::exp(rates.learning_rate * (estimates[action] - estimates[other]))).collect();
    let chosen_at = |discount: f64| {
        let mut beaten_by = vec![0.0; estimates.len() + 1];
        beaten_by[1] = 1.0;
        for ratio in &ratios {
            let lower = ((discount * ratio - floor) / (1.0 - floor)).clamp(0.0, 1.0);
            (1..beaten_by.len()).rev().for_each(|n| beaten_by[n] += lower * (beaten_by[n - 1] - beaten_by[n]));
        }
        beaten_by[..=size].iter().sum::<f64>()
    };
    let corners = ratios.iter().flat_map(|ratio| [floor / ratio, 1.0 / ratio]).chain([0.0, 1.0]);
    let mut corners: Vec<f64> = corners.map(|corner| corner.clamp(floor, 1.0)).collect();
    corners.sort_by(f64::total_cmp);
    let piece = |ends: &[f64]| {
        let (middle, half) = ((ends[0] + ends[1]) / 2.0, (ends[1] - ends[0]) / 2.0);
        let at = |offset: f64| chosen_at(middle + offset * half * 0.6_f64.sqrt());
        half * (5.0 * at(-1.0) + 8.0 * at(0.0) + 5.0 * at(1.0)) / 9.0
    };
    corners.windows(2).map(piece).sum::<f64>() / (1.0 - floor)
}

/// Resamples many times from one state, through ranks and through the oracle. Each action's mean estimate of a loss of
/// 1/2 must be within 4.5 standard errors of half of `expected(q, rates)`: a level of 10^−5 for each comparison.
fn check_resampling<S: Schedule + Clone>(schedule: S, scale: f64, expected: impl Fn(f64, Rates) -> f64) {
    const REPEATS: f64 = 20_000.0;
    let estimates = [0.0, 0.2, 0.7, 1.5, 2.0].map(|cost| cost * scale);
    let pairs = List::new(5, (0..5).flat_map(|one| (0..one).map(move |other| [one, other]))).unwrap();
    for set in [&TopM::new(5, 2).unwrap() as &dyn DecisionSet, &pairs] {
        let (mut engine, mut random) = (Engine::new(set, schedule.clone()), Random::new(3));
        let (watched, losses) = (&[0, 1, 2, 3, 4], &[0.5; 5]);
        let mut moments = [(0.0, 0.0); 5];
        for _ in 0..REPEATS as usize {
            engine.estimates.copy_from_slice(&estimates);
            engine.learn(set, &Feedback::new(watched, 1, 2.5, 1, watched, losses).unwrap(), &mut random);
            for (action, (mean, square)) in moments.iter_mut().enumerate() {
                let estimate = engine.estimates[action] - estimates[action];
                (*mean, *square) = (*mean + estimate / REPEATS, *square + estimate * estimate / REPEATS);
            }
        }
        let rates = schedule.rates(set, &estimates);
        for (action, (mean, square)) in moments.into_iter().enumerate() {
            let expected = 0.5 * expected(exact_marginal(&estimates, 2, rates, action), rates);
            let error = ((square - mean * mean) / REPEATS).sqrt();
            assert!((mean - expected).abs() < 4.5 * error, "action {action}: {mean} ± {error}, not {expected}");
        }
    }
}

#[test]
fn the_resampled_mean_is_one_over_q_plus_g() {
    let set = TopM::new(5, 2).unwrap();
    for (rate, explore) in [(0.5, true), (0.02, true), (0.02, false)] {
        let tuning = TrixTuning::default().with_learning_rate(rate).with_implicit_exploration(explore);
        let exploration = if explore { 2.0 * rate } else { 0.0 };
        check_resampling(Trix::new(&set, tuning).unwrap(), 1.0 / rate, |q, _| 1.0 / (q + exploration));
    }
}

#[test]
fn capped_resampling_has_the_mean_of_a_capped_geometric_variable() {
    // At T = 400, M = ⌈√2000/(2e √(2D))⌉ = 5.
    let schedule = Fixed::new(&TopM::new(5, 2).unwrap(), 400);
    check_resampling(schedule, 45.0, |q, _| (1.0 - libm::pow(1.0 - q, 5.0)) / q);
}

#[test]
fn weights_are_within_four_standard_errors_of_the_exact_marginals() {
    let set = TopM::new(5, 2).unwrap();
    let mut engine = Engine::new(&set, Trix::new(&set, TrixTuning::default()).unwrap());
    engine.estimates = vec![0.0, 2.0, 5.0, 9.0, 30.0];
    let rates = engine.schedule.rates(&set, &engine.estimates);
    for (action, weight) in engine.marginals(&set).into_iter().enumerate() {
        let exact = exact_marginal(&engine.estimates, 2, rates, action);
        assert!((weight - exact).abs() <= 4.0 * (exact * (1.0 - exact) / 1024.0).sqrt() + 1e-12);
    }
}

#[test]
fn lemma_2_and_theorem_3_hold_in_every_round_of_every_run() {
    let (set, mut tightest) = (TopM::new(5, 2).unwrap(), 0.0_f64);
    let Sizes { actions, largest, log_ratio } = Sizes::of(&set);
    let tunings = [TrixTuning::default(), TrixTuning::default().with_learning_rate(0.3)];
    for (seed, tuning) in (0..12).zip(tunings.into_iter().cycle()) {
        let (mut engine, mut random) = (Engine::new(&set, Trix::new(&set, tuning).unwrap()), Random::new(seed));
        let (mut paid, mut second_order) = (0.0, 0.0);
        for round in 0..1_500 {
            engine.act(&set, &mut random);
            let (before, rates) = (engine.estimates.clone(), engine.sampler.rates);
            let Rates { learning_rate, truncation, exploration } = rates;
            for &action in &engine.decision {
                // The best pair loses nothing, or a little, or changes half way.
                let good = if seed % 3 == 2 && round >= 750 { action >= 3 } else { action < 2 };
                let loss = if good { (seed % 3) as f64 * 0.1 * random.uniform() } else { 1.0 };
                let estimate = loss / (exact_marginal(&before, 2, rates, action) + exploration);
                engine.estimates[action] += estimate;
                paid += loss;
                second_order += (learning_rate * largest + truncation * actions + exploration) * estimate;
            }
            engine.sampler.prepared = false;
            let leader = decisions::cheapest(Some(&set), &engine.estimates);
            let least: f64 = leader.iter().map(|&action| engine.estimates[action]).sum();
            let greatest = engine.estimates.iter().copied().fold(0.0, f64::max);
            let allowance = largest * (log_ratio - libm::log(truncation)) / learning_rate + 1.0 / exploration;
            assert!(greatest <= least + allowance, "Lemma 2, seed {seed}, round {round}");
            assert!(paid <= least + largest * log_ratio / learning_rate + second_order, "Theorem 3, seed {seed}");
            tightest = tightest.max((greatest - least) / allowance);
        }
    }
    assert!(tightest > 0.25, "the runs should press on Lemma 2, but used only {tightest} of its allowance");
}
