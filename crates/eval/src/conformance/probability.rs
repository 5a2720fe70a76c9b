//! Whether the probabilities that a learner states are the frequencies of what it plays.

use std::collections::BTreeMap;

use super::{Checked, require};

/// A true probability fails with at most this chance, in each look at the counts.
const LEVEL: f64 = 1e-9;

/// One that is off by a fifth passes with at most this chance, if it is [`LEAST_RESOLVED`] or more.
const MISS: f64 = 1e-3;
const LEAST_RESOLVED: f64 = 0.05;

/// The counts are looked at after each so many draws, up to the most.
const STEP: u64 = 500;
const MOST_DRAWS: u64 = 200_000;

/// How often a choice was drawn, and the least and the greatest probability that came with it.
struct Seen {
    count: u64,
    stated: [f64; 2],
}

/// Draws a choice with its stated probability under one seed after another, until the counts either refute a
/// probability, or refute every error of a fifth. A learner that states none passes.
pub(super) fn check_frequencies(mut draw: impl FnMut(u64) -> Checked<(Vec<usize>, Option<f64>)>) -> Checked {
    let mut choices = BTreeMap::<Vec<usize>, Seen>::new();
    for draws in 1..=MOST_DRAWS {
        let (choice, Some(chance)) = draw(draws - 1)? else { break };
        require(chance > 0.0 && chance <= 1.0 + 1e-9, "a probability is not in (0, 1]")?;
        let seen = choices.entry(choice).or_insert(Seen { count: 0, stated: [chance; 2] });
        *seen = Seen { count: seen.count + 1, stated: [seen.stated[0].min(chance), seen.stated[1].max(chance)] };
        if draws % STEP != 0 {
            continue;
        }
        let mut is_resolved = true;
        for (count, stated) in choices.values().flat_map(|seen| seen.stated.map(|stated| (seen.count, stated))) {
            let (frequency, stated) = (count as f64 / draws as f64, stated.min(1.0));
            let evidence_against = |chance| draws as f64 * divergence(frequency, chance);
            // Chernoff's bound, on both sides.
            if evidence_against(stated) > libm::log(2.0 / LEVEL) {
                let figures = format!("it stated {stated:.4}, and played it in {count} of {draws} games");
                return Err(format!("a first round's probability is not the frequency of its action: {figures}").into());
            }
            // Wald's sequential test, against each truth of which the stated chance would be 6/5 or 4/5.
            let is_refuted = |truth: f64| evidence_against(truth) - evidence_against(stated) >= -libm::log(MISS);
            is_resolved &= stated.max(frequency) < 0.8 * LEAST_RESOLVED
                || [stated / 1.2, stated / 0.8].into_iter().all(|truth| truth > 1.0 || is_refuted(truth));
        }
        if is_resolved {
            break;
        }
    }
    Ok(())
}

/// The Kullback–Leibler divergence of one coin from another.
fn divergence(frequency: f64, chance: f64) -> f64 {
    let term = |share: f64, chance: f64| if share > 0.0 { share * libm::log(share / chance) } else { 0.0 };
    term(frequency, chance) + term(1.0 - frequency, 1.0 - chance)
}

#[cfg(test)]
mod tests {
    use sidelong_algorithms::Random;

    use super::*;

    #[test]
    fn an_error_of_a_fifth_in_one_probability_is_caught_and_the_truth_passes() {
        for (seed, truth) in (0..).zip([0.05, 0.1, 0.25, 0.5, 0.8]) {
            let passes = [0.8, 1.0, 1.2].map(|factor| {
                let mut random = Random::new(seed);
                let coin = |_| match random.uniform() < truth {
                    true => Ok((vec![0], Some(truth * factor))),
                    false => Ok((vec![1], Some(1.0 - truth))),
                };
                check_frequencies(coin).is_ok()
            });
            assert_eq!(passes, [false, true, false], "{truth}");
        }
    }
}
