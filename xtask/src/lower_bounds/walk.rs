//! Checks 1 and 2: the walk's shape and its distribution.

use sidelong_adversaries::{MultiScaleWalk, Noise};
use sidelong_eval::report::{Axis, Plot};
use sidelong_eval::statistics::Estimate;

use super::{levels, repeat};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, errors_from, figure, greatest};

/// The most often that the proof lets a run be clipped.
pub const CLIPPING_LIMIT: f64 = 1.0 / 6.0;

/// Times with every kind of kinship: parents, siblings, and neighbours that share nothing.
const TIMES: [usize; 10] = [1, 2, 3, 96, 100, 127, 128, 129, 200, 255];

/// The multi-scale walk, or the ordinary one that serves as its control.
#[derive(Clone, Copy)]
pub enum Walk {
    MultiScale,
    Ordinary,
}

impl Walk {
    /// W₀ to W_T.
    fn path(self, horizon: u64, sigma: f64, seed: u64) -> Result<Vec<f64>> {
        let mut path = Vec::with_capacity(horizon as usize + 1);
        match self {
            Self::MultiScale => MultiScaleWalk::new(sigma, seed)?.for_each(0..horizon + 1, |value| path.push(value)),
            Self::Ordinary => {
                let steps = Noise::new(seed, 1);
                path.push(0.0);
                (0..horizon).for_each(|time| path.push(path[time as usize] + sigma * steps.normal(time, 0)));
            }
        }
        Ok(path)
    }

    /// The worst variance and the worst covariance, in standard errors from those of the multi-scale walk.
    pub fn moment_errors(self) -> Result<[f64; 2]> {
        const SIGMA: f64 = 0.01;
        let samples = repeat(100_000, |seed| {
            let path = self.path(255, SIGMA, seed)?;
            Ok(TIMES.map(|time| path[time] / SIGMA))
        })?;
        let error = |one: usize, other: usize| {
            // Two times share a step for each set bit among their common leading bits.
            let unshared_bits = usize::BITS - (TIMES[one] ^ TIMES[other]).leading_zeros();
            let shared_steps = (TIMES[one] >> unshared_bits).count_ones();
            errors_from(Estimate::of(samples.iter().map(|sample| sample[one] * sample[other])), shared_steps.into())
        };
        let pairs = (0..TIMES.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        Ok([
            greatest((0..TIMES.len()).map(|one| error(one, one))),
            greatest(pairs.map(|(one, other)| error(one, other))),
        ])
    }

    /// The share of runs on two actions in which some loss is clipped, for each multiple of the default σ and ε.
    pub fn clipped_shares(self, horizon: u64, multiples: &[f64]) -> Result<Vec<Estimate>> {
        let defaults = super::two_actions()?.draw(horizon, 0)?;
        let reaches = repeat(400, |seed| {
            let path = self.path(horizon, defaults.sigma(), seed)?;
            Ok(greatest(path.iter().map(|value| value.max(defaults.epsilon() - value))))
        })?;
        let share = |multiple: &f64| Estimate::of(reaches.iter().map(|reach| f64::from(multiple * reach > 0.5)));
        Ok(multiples.iter().map(share).collect())
    }
}

/// The most ancestors of any time up to the horizon, and the most steps that span any one round.
fn depth_and_width(horizon: u64, parent: impl Fn(u64) -> u64) -> [f64; 2] {
    let mut depths = vec![0u64; horizon as usize + 1];
    let mut openings = vec![0i64; horizon as usize + 2];
    for time in 1..=horizon as usize {
        let parent = parent(time as u64) as usize;
        depths[time] = depths[parent] + 1;
        openings[parent + 1] += 1;
        openings[time + 1] -= 1;
    }
    let spanning = openings.into_iter().scan(0, |open, change| {
        *open += change;
        Some(*open as f64)
    });
    [greatest(depths.into_iter().map(|depth| depth as f64)), greatest(spanning)]
}

pub fn shape(section: &mut Section) -> Result<()> {
    let (every, top) = (2_048, 21);
    let around_powers = (u64::ilog2(every) + 1..=top).flat_map(|power| {
        let power = 1 << power;
        [power - 1, power, power + 1, power / 3 * 4, power / 7 * 12]
    });
    let horizons: Vec<u64> = (1..=every).chain(around_powers).collect();
    let shapes =
        repeat(horizons.len() as u64, |place| Ok(depth_and_width(horizons[place as usize], MultiScaleWalk::parent)))?;
    let mut plot = Plot::new("Depth and width", Axis::log("horizon T"), Axis::linear("steps"));
    for (place, name) in ["depth", "width"].into_iter().enumerate() {
        let measured = || horizons.iter().zip(&shapes).map(|(&horizon, shape)| (horizon, shape[place]));
        let worst = greatest(measured().map(|(horizon, steps)| steps / levels(horizon)));
        section.verdict(Verdict::at_most(format!("1. greatest {name} ÷ (⌊log₂T⌋ + 1)"), worst, 1.0));
        plot.line(name, measured().map(|(horizon, steps)| (horizon as f64, steps)));
    }
    plot.guide("⌊log₂T⌋ + 1", horizons.iter().map(|&horizon| (horizon as f64, levels(horizon))));
    section.plot(plot).paragraph(format!(
        "Each value of the walk is its parent's plus a step. Depth, the most ancestors of any round, limits how far the \
         walk strays. Width, the most steps that span one round, limits what a switch can reveal. Both are counted from \
         the parent function on {} horizons: all up to {}, and more on both sides of each power of two up to 2^{top}.",
        figure(horizons.len() as f64),
        figure(every as f64),
    ));
    Ok(())
}

pub fn distribution(section: &mut Section) -> Result<()> {
    let [variance, covariance] = Walk::MultiScale.moment_errors()?;
    section.verdict(Verdict::agrees("2. worst of 10 variances, in standard errors", variance));
    section.verdict(Verdict::agrees("2. worst of 45 covariances, in standard errors", covariance));

    let multiples: Vec<f64> = (4..=32).map(|quarters| f64::from(quarters) / 4.0).collect();
    let mut clipping =
        Plot::new("How often a run is clipped", Axis::linear("σ ÷ its default"), Axis::linear("share of runs"));
    let mut at_default = Vec::new();
    for horizon in [100, 5_000, 65_536] {
        let shares = Walk::MultiScale.clipped_shares(horizon, &multiples)?;
        at_default.push(shares[0].mean());
        clipping.means(format!("T = {}", figure(horizon as f64)), multiples.iter().copied().zip(shares));
    }
    clipping.guide("the proof's limit, 1/6", [1.0, 8.0].map(|multiple| (multiple, CLIPPING_LIMIT)));
    section.verdict(Verdict::at_most(
        "2. share of runs clipped at the default σ",
        greatest(at_default),
        CLIPPING_LIMIT,
    ));

    let horizon = 4_096;
    let sigma = super::two_actions()?.draw(horizon, 0)?.sigma();
    let mut picture = Plot::new("The walk at the default σ", Axis::linear("round t"), Axis::linear("1/2 + W(t)"));
    for (name, walk) in [("multi-scale walk", Walk::MultiScale), ("ordinary walk, same σ", Walk::Ordinary)] {
        picture
            .line(name, (0..).map(f64::from).zip(walk.path(horizon, sigma, 1)?.into_iter().map(|value| 0.5 + value)));
    }
    section.paragraph(
        "The covariance of two values is σ² for each step that they share, so W(t) has variance σ² times the number of \
         set bits in t. The walk therefore stays near 1/2, where an ordinary walk would leave [0, 1].",
    );
    section.plot(picture).plot(clipping);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_walk_is_deep_and_independent_values_are_wide() {
        assert_eq!(depth_and_width(100, |time| time - 1), [100.0, 1.0]);
        assert_eq!(depth_and_width(100, |_| 0), [1.0, 100.0]);
        assert_eq!(depth_and_width(6, MultiScaleWalk::parent), [2.0, 3.0]);
    }
}
