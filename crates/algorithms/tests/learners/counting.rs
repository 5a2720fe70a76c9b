//! The counting learners' regret, and their ties.

use sidelong_algorithms::baselines::Counting;
use sidelong_algorithms::{Live, Random};
use sidelong_graphs::generate;

use crate::table::{Tally, mean_and_margin, setting};

/// UCB1's bound (Auer, Cesa-Bianchi and Fischer 2002) is Σ 8 ln T/Δ + (1 + π²/3) Δ. On cliques the sum is over one
/// action of each. `stay` has 7/8 × Δ × T = 1,750.
#[test]
fn regret_is_under_the_logarithmic_bound_of_one_action_a_clique() {
    let (horizon, gap) = (5_000, 0.4);
    let setting = setting(&generate::cliques(2, 4).unwrap(), horizon, 0.0, 1);
    let bound = 2.0 * 8.0 * (horizon as f64).ln() / gap + 7.0 * 4.29 * gap;
    for build in [Counting::ucb_n, Counting::thompson_n] {
        let run = |seed| {
            let (mut live, mut coin) = (Live::new(setting.clone(), seed, build).unwrap(), Random::new(!seed));
            let regret = |_| {
                let action = live.act().unwrap().action();
                live.report_with(|action| f64::from(coin.uniform() < if action == 5 { 0.3 } else { 0.7 })).unwrap();
                gap * f64::from(action != 5)
            };
            (0..horizon).map(regret).sum()
        };
        let (regret, margin) = mean_and_margin((0..8).map(run));
        assert!(regret + margin < bound, "{regret} against {bound}");
    }
}

#[test]
fn equal_losses_favour_no_position() {
    let setting = setting(&generate::complete(4).unwrap(), 3, 0.0, 1);
    for build in [Counting::ucb_n, Counting::thompson_n] {
        let mut tallies = [(); 3].map(|()| Tally::default());
        for seed in 0..600 {
            let mut live = Live::new(setting.clone(), seed, build).unwrap();
            for tally in &mut tallies {
                tally.record(live.act().unwrap().action(), &[0.25; 4]);
                live.report(&[0.5; 4]).unwrap();
            }
        }
        tallies.iter().for_each(|tally| tally.assert_fair("the action"));
    }
}
