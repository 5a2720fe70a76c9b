//! Axes: their ranges, their ticks, and where a value falls.

use super::canvas::{Anchor, Canvas, FONT, GREY, GRID, WIDTH};
use super::{number, text};

/// Values past this size are left out, and ranges under its inverse are widened, so that no arithmetic overflows.
const LARGEST: f64 = 1e290;

/// A labelled axis. Its range follows the data.
#[derive(Debug, Clone)]
pub struct Axis {
    pub(super) label: String,
    pub(super) log: bool,
    /// Ticks in place of the round numbers, such as dates.
    names: Vec<(f64, String)>,
}

impl Axis {
    /// An axis on which equal differences take equal space.
    pub fn linear(label: impl Into<String>) -> Self {
        Self::named(label, Vec::new())
    }

    /// An axis on which equal ratios take equal space. It has no place for zero or less.
    pub fn log(label: impl Into<String>) -> Self {
        Self { log: true, ..Self::linear(label) }
    }

    /// A linear axis with these ticks, if there are any.
    pub(super) fn named(label: impl Into<String>, names: Vec<(f64, String)>) -> Self {
        Self { label: label.into(), log: false, names }
    }

    /// The values that are marked on a scale of this axis, with their labels.
    pub(super) fn ticks(&self, scale: Scale) -> Vec<(f64, String)> {
        let fitted = |(value, name): &(f64, String)| (*value, text::shortened(name, FONT, WIDTH / 5.0));
        if self.names.is_empty() { scale.ticks() } else { self.names.iter().map(fitted).collect() }
    }

    /// Whether the value has a place on the axis.
    pub(super) fn holds(&self, value: f64) -> bool {
        (if self.log { 1.0 / LARGEST } else { -LARGEST }..=LARGEST).contains(&value)
    }

    /// The scale that shows those of these values that have a place, with a little room at each end.
    pub(super) fn scale(&self, values: impl IntoIterator<Item = f64>) -> Scale {
        let held = values.into_iter().filter(|&value| self.holds(value));
        let (low, high) = held.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = match self.log {
            _ if low > high => (0.0, 1.0),
            true => (libm::log10(low), libm::log10(high)),
            false => (low, high),
        };
        let size = if self.log { 1e3 } else { low.abs().max(high.abs()) };
        let room = match high - low {
            span if span > (size * 1e-9).max(1.0 / LARGEST) => span * 0.04,
            _ if self.log || size < 1.0 / LARGEST => 0.5,
            _ => size * 0.1,
        };
        Scale { low: low - room, high: high + room, log: self.log, start: 0.0, end: 1.0 }
    }
}

/// A range of values laid along the canvas.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scale {
    /// The ends of the range, as logarithms if the axis is logarithmic.
    low: f64,
    high: f64,
    log: bool,
    start: f64,
    end: f64,
}

impl Scale {
    /// Lays the range from one coordinate of the canvas to another.
    pub(super) fn along(self, start: f64, end: f64) -> Self {
        Self { start, end, ..self }
    }

    /// The coordinate of a value, or of the nearer end if it is out of range.
    pub(super) fn place(&self, value: f64) -> f64 {
        let value = if self.log { libm::log10(value.max(0.0)) } else { value };
        self.start + (self.end - self.start) * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Round values in the range, with their labels: from two to nine of them.
    fn ticks(&self) -> Vec<(f64, String)> {
        let decades = self.high - self.low;
        if !self.log {
            return even_ticks(self.low, self.high);
        } else if decades < 1.0 {
            return even_ticks(libm::exp10(self.low), libm::exp10(self.high));
        }
        let leading: &[f64] = match decades {
            ..2.2 => &[1.0, 2.0, 5.0],
            ..3.2 => &[1.0, 3.0],
            _ => &[1.0],
        };
        let stride = (decades / 8.5).ceil() as i32;
        let plain = self.low > -4.0 && self.high < 6.0;
        let powers = (self.low.floor() as i32..=self.high as i32).filter(|power| power % stride == 0);
        (powers.flat_map(|power| leading.iter().map(move |&digit| (digit, power))))
            .filter(|&(digit, power)| (self.low..=self.high).contains(&(libm::log10(digit) + f64::from(power))))
            .map(|(digit, power)| {
                let value = digit * libm::exp10(power.into());
                (value, if plain { number::rounded(value) } else { scientific(&digit.to_string(), power) })
            })
            .collect()
    }

    /// Draws this scale as the horizontal axis of the area from `top` to `bottom`, and returns where its text ends.
    pub(super) fn draw_below(&self, canvas: &mut Canvas, top: f64, bottom: f64, axis: &Axis) -> f64 {
        for (value, label) in axis.ticks(*self) {
            let x = self.place(value);
            canvas.line(&[(x, top), (x, bottom + 4.0)], GRID, 1.0);
            let middle = x.min(WIDTH - text::width(&label, FONT) / 2.0);
            canvas.text((middle, bottom + 15.0), Anchor::Middle, WIDTH, &label);
        }
        canvas.line(&[(self.start, bottom), (self.end, bottom)], GREY, 1.0);
        canvas.text(((self.start + self.end) / 2.0, bottom + 36.0), Anchor::Middle, self.end - self.start, &axis.label);
        bottom + if axis.label.is_empty() { 32.0 } else { 50.0 }
    }
}

/// The multiples, within a range, of 1, 2 or 5 times a power of ten.
fn even_ticks(low: f64, high: f64) -> Vec<(f64, String)> {
    let least = (high - low) / 7.5;
    let power = libm::log10(least).floor() as i32;
    let (digit, power) = [(1.0, power), (2.0, power), (5.0, power)]
        .into_iter()
        .find(|(digit, power)| digit * libm::exp10((*power).into()) >= least)
        .unwrap_or((1.0, power + 1));
    let step = digit * libm::exp10(power.into());
    let size = libm::log10(low.abs().max(high.abs())).floor() as i32;
    let unit = size - size.rem_euclid(3);
    let label = |value: f64| match size {
        _ if value == 0.0 => "0".into(),
        -4..=6 => number::fixed(value, (-power).max(0) as usize),
        _ => scientific(&number::fixed(value / libm::exp10(unit.into()), (unit - power).max(0) as usize), unit),
    };
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    multiples.map(|multiple| multiple as f64 * step).map(|value| (value, label(value))).collect()
}

fn scientific(leading: &str, power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |digit: char| digit.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    let power: String = power.to_string().chars().map(raise).collect();
    if leading == "1" { format!("10{power}") } else { format!("{leading}×10{power}") }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(axis: &Axis, values: [f64; 2]) -> Vec<String> {
        axis.scale(values).ticks().into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round() {
        let (linear, log) = (Axis::linear(""), Axis::log(""));
        assert_eq!(labels(&linear, [-0.1, 0.3]), ["-0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(&linear, [0.0, 2e9]), ["0", "0.5×10⁹", "1.0×10⁹", "1.5×10⁹", "2.0×10⁹"]);
        assert_eq!(labels(&log, [1e5, 1e8]), ["10⁵", "10⁶", "10⁷", "10⁸"]);
        assert_eq!(labels(&log, [150.0, 3e3]), ["200", "500", "1,000", "2,000"]);
        assert_eq!(labels(&log, [0.011, 0.5]), ["0.01", "0.02", "0.05", "0.1", "0.2", "0.5"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4_000,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn any_range_has_a_few_different_ticks(
            first in prop_oneof![prop::num::f64::ANY, -1e3..1e3],
            other in prop::option::of(prop::num::f64::ANY),
            closeness in -17.0..4.0,
            log: bool,
        ) {
            let values = [first, other.unwrap_or(first * (1.0 + libm::exp10(closeness)))];
            let mut labels = labels(&Axis { log, ..Axis::linear("") }, values);
            let count = labels.len();
            labels.dedup();
            prop_assert!((2..=9).contains(&count) && labels.len() == count, "{values:?}: {labels:?}");
        }
    }
}
