//! `comparison-probing` and `slowly-moving`.

use sidelong_algorithms::{ComparisonProbing, Live, Setting, SlowlyMoving};
use sidelong_graphs::{Graph, generate};

use super::{assert_close, normalised};
use crate::table::{Tally, noisy, setting};

/// The learner says which coins succeeded, and they must be fair and independent. All else is worked out afresh in each
/// round, where the learner plays stretches.
#[test]
fn comparison_probing_follows_its_three_steps() {
    // The order is not the actions' own, and the lowest is blind.
    let (order, horizon, cost) = ([3, 0, 4, 1, 2], 300, 0.25);
    let arcs = (0..5).flat_map(|high| (0..high).map(move |low| (order[high], order[low])));
    let graph = Graph::directed(5, arcs).unwrap().with_blind([3]).unwrap();
    for has_horizon in [true, false] {
        let endless = Setting::new(&graph).with_switching_cost(cost).unwrap();
        let setting = if has_horizon { endless.with_horizon(horizon).unwrap() } else { endless };
        let (mut coins, mut pairs, mut long_stretches) = ([(); 8].map(|()| Tally::default()), Tally::default(), 0);
        for seed in 0..400 {
            let mut live = Live::new(setting.clone(), seed, ComparisonProbing::new).unwrap();
            let mut leads: [Option<f64>; 5] = [None; 5];
            for round in 0..horizon {
                // Quarters add up exactly, in any order.
                let loss = |action| (4.0 * noisy(seed * horizon + round, action + seed as usize)).round() / 4.0;
                let rounds = if has_horizon { horizon } else { 2 * (round + 1) };
                let p = (1.0 / ((1.0 + 2.0 * cost) * 4.0 * rounds as f64).sqrt()).min(1.0);
                let turn = live.act().unwrap();
                let (played, is_watched) = (turn.action(), !turn.needed().is_empty());
                let visits = Vec::from_iter(live.learner().visits());
                let mut launched = Vec::new();
                for level in (1..5).filter(|&level| leads[level].is_none()).collect::<Vec<_>>() {
                    let is_on = visits.contains(&(order[level], 0.0));
                    coins[2 * (level - 1) + usize::from(round < 10)].record(is_on.into(), &[1.0 - p, p]);
                    leads[level] = is_on.then_some(0.0);
                    launched.push(is_on);
                }
                for pair in launched.chunks_exact(2) {
                    pairs.record((pair[0] && pair[1]).into(), &[1.0 - p * p, p * p]);
                }

                let on = Vec::from_iter((0..5).filter(|&level| level == 0 || leads[level].is_some()));
                assert!(visits.iter().map(|visit| visit.0).eq(on[1..].iter().map(|&level| order[level])));
                assert_eq!((played, is_watched), (order[on[on.len() - 1]], on.len() > 1));
                for pair in on.windows(2) {
                    let lead = leads[pair[1]].unwrap() + loss(order[pair[0]]) - loss(order[pair[1]]);
                    leads[pair[1]] = (lead > 0.0).then_some(lead);
                }

                live.report_with(loss).unwrap();
                let expected = (1..5).filter_map(|level| Some((order[level], leads[level]?)));
                if !live.learner().visits().eq(expected) {
                    assert!(live.learner().visits().eq(visits), "only within a stretch may its leads be behind");
                    long_stretches += 1;
                }
            }
        }
        coins.iter().for_each(|coins| coins.assert_fair("a level's coins, early or late"));
        pairs.assert_fair("two levels at once");
        assert!(long_stretches > 1_000);
    }
}

#[test]
fn slowly_moving_follows_algorithm_1() {
    let (actions, depth, horizon) = (8, 3, 6_000);
    let setting = setting(&generate::empty(actions).unwrap(), horizon, 1.0, 1);
    let (mut draws, mut levels, mut guarded) = (Tally::default(), Tally::default(), 0);
    for (seed, eta) in [(1, None), (2, None), (3, Some(0.03))] {
        let build = |setting: &Setting| match eta {
            Some(eta) => SlowlyMoving::with_learning_rate(setting, eta),
            None => SlowlyMoving::new(setting),
        };
        let mut live = Live::new(setting.clone(), seed, build).unwrap();
        let eta = eta.unwrap_or(1.0 / (actions as f64 * horizon as f64).sqrt());
        let (mut p, mut last, mut level) = (vec![1.0 / actions as f64; actions], 0, depth);
        for round in 0..horizon {
            let block = |action: usize, d: usize| action >> d << d..((action >> d) + 1) << d;
            let action = live.act().unwrap().action();
            let allowed = (0..actions).map(|other| p[other] * f64::from(block(last, level).contains(&other)));
            draws.record(action, &normalised(allowed.collect()));
            live.report_with(|action| noisy(round, action)).unwrap();
            (last, level) = (action, live.learner().level() as usize);
            levels.record(level, &[0.5, 0.25, 0.125, 0.125]);

            let mass = Vec::from_iter((0..=depth).map(|d| p[block(action, d)].iter().sum::<f64>()));
            if (0..depth).any(|d| mass[d] < f64::from(1 << d) * eta) {
                guarded += 1;
            } else {
                let mut x = vec![noisy(round, action) / p[action]];
                for d in 1..=depth {
                    x.push(-(1.0 + ((-2.0 * eta * x[d - 1]).exp() - 1.0) * mass[d - 1] / mass[d]).ln() / eta);
                }
                let mut scale = |d, power: f64| p[block(action, d)].iter_mut().for_each(|p| *p *= power.exp());
                scale(0, -eta * x[0]);
                (0..level).for_each(|d| scale(d, -eta * x[d]));
                if level < depth {
                    scale(level, eta * x[level]);
                }
                p = normalised(p);
            }
            let weights = live.weights().unwrap();
            assert_close(&weights, &p);
            // Rounding would otherwise grow from step to step.
            p = weights;
        }
    }
    draws.assert_fair("actions");
    levels.assert_fair("levels");
    assert!(guarded > 100, "step 3 applied {guarded} times");
}
