//! Normal numbers by the ziggurat method (Marsaglia and Tsang 2000).
//!
//! It turns one word into one number, so draws can be read by index, and it calls only `libm`, so they have the same
//! bits on every CPU.

use std::f64::consts::{FRAC_PI_2, SQRT_2};
use std::sync::LazyLock;

use sidelong_graphs::splitmix::{self, UNIT};

const LAYERS: usize = 256;

/// Where the tail starts, for the layers to have equal areas.
const TAIL: f64 = 3.654_152_885_361_009;

/// Rectangles of equal area, stacked to cover the density.
#[derive(Debug)]
pub(crate) struct Ziggurat {
    /// Each layer's half-width, from the bottom, and then 0. The bottom layer is widened to stand for the tail.
    widths: [f64; LAYERS + 1],
    /// The density at each of the widths.
    heights: [f64; LAYERS + 1],
}

impl Ziggurat {
    #[inline]
    pub(crate) fn shared() -> &'static Self {
        static SHARED: LazyLock<Ziggurat> = LazyLock::new(Ziggurat::new);
        &SHARED
    }

    fn new() -> Self {
        let area = TAIL * density(TAIL) + FRAC_PI_2.sqrt() * libm::erfc(TAIL / SQRT_2);
        let mut widths = [0.0; LAYERS + 1];
        (widths[0], widths[1]) = (area / density(TAIL), TAIL);
        for layer in 1..LAYERS - 1 {
            widths[layer + 1] = (-2.0 * libm::log(area / widths[layer] + density(widths[layer]))).sqrt();
        }
        Self { widths, heights: widths.map(density) }
    }

    /// The standard normal number for 64 uniform bits.
    #[inline(always)]
    pub(crate) fn normal(&self, word: u64) -> f64 {
        let (layer, point) = self.propose(word);
        if point.abs() < self.widths[layer + 1] { point } else { self.settle(word) }
    }

    /// A layer from the low bits, and a point across it from the high bits.
    #[inline(always)]
    fn propose(&self, word: u64) -> (usize, f64) {
        let layer = word as usize % LAYERS;
        (layer, (word as i64 >> 11) as f64 * (2.0 / UNIT) * self.widths[layer])
    }

    /// Decides a point that may lie outside the density, with further numbers seeded by its word.
    #[cold]
    fn settle(&self, word: u64) -> f64 {
        let spare = |attempt: u64, place: u64| splitmix::output(splitmix::output(word, 1), 3 * attempt + place);
        let uniform = |attempt, place| (spare(attempt, place) >> 11) as f64 / UNIT;
        let (layer, point) = self.propose(word);
        if layer > 0 {
            let (low, high) = (self.heights[layer], self.heights[layer + 1]);
            let inside = low + (high - low) * uniform(0, 0) < density(point);
            return if inside { point } else { self.normal(spare(0, 1)) };
        }
        let mut attempt = 0;
        loop {
            let [across, up] = [0, 1].map(|place| -libm::log(1.0 - uniform(attempt, place)));
            let excess = across / TAIL;
            if 2.0 * up > excess * excess {
                return (TAIL + excess).copysign(point);
            }
            attempt += 1;
        }
    }
}

/// The standard normal density, without its constant.
fn density(point: f64) -> f64 {
    libm::exp(-0.5 * point * point)
}
