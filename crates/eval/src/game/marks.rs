//! The rounds at which a game is recorded. They count from 1, and end at the horizon.

use serde::{Deserialize, Serialize};

/// How many rounds a timeline records, and by default a curve.
const MARKS: u64 = 100;

/// Which rounds a curve records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spacing {
    /// Whether the rounds are evenly spaced. Otherwise their logarithms are.
    pub(crate) even: bool,
    /// How many, from 2, if the horizon has so many rounds.
    pub(crate) points: u64,
}

impl Default for Spacing {
    fn default() -> Self {
        Self { even: false, points: MARKS }
    }
}

impl Spacing {
    pub(crate) fn rounds(self, horizon: u64) -> Vec<u64> {
        if self.even {
            let points = u128::from(self.points.min(horizon));
            return (1..=points).map(|point| (u128::from(horizon) * point / points) as u64).collect();
        }
        let mut rounds = vec![1];
        while let Some(&last) = rounds.last().filter(|&&last| last < horizon) {
            let left = self.points.saturating_sub(rounds.len() as u64);
            let next = last as f64 * libm::pow(horizon as f64 / last as f64, 1.0 / left as f64);
            rounds.push(if left <= 1 { horizon } else { (next.round() as u64).clamp(last + 1, horizon) });
        }
        rounds
    }
}

/// The rounds whose action is recorded.
pub(super) fn timeline_rounds(horizon: u64) -> Vec<u64> {
    Spacing { even: true, points: MARKS }.rounds(horizon)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recorded_rounds_rise_to_the_horizon() {
        for horizon in (1..300).chain([9_999, 10_001, 17_379, 1_000_000_007, sidelong_algorithms::MAX_HORIZON]) {
            for (even, points) in [2, 7, MARKS, 10_000].into_iter().flat_map(|points| [(false, points), (true, points)])
            {
                let rounds = Spacing { even, points }.rounds(horizon);
                assert_eq!(rounds.len() as u64, horizon.min(points), "{horizon}");
                assert_eq!(rounds.last(), Some(&horizon));
                assert!(rounds[0] >= 1 && rounds.is_sorted_by(|one, next| one < next));
            }
        }
    }
}
