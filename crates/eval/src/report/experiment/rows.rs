//! Figures with a row for each learner.

use crate::report::axis::{Axis, Scale};
use crate::report::canvas::{Anchor, Canvas, FONT, Figure, GREY, INK, MARGIN, TOP, WIDTH};
use crate::report::legend::{self, Look, Style};
use crate::report::{evenly_chosen, number, text};
use crate::statistics::quantile;

/// The height of a row.
pub(super) const ROW: f64 = 38.0;

/// The most runs that get a dot in one row.
pub(super) const MAX_DOTS: usize = 120;

/// Labelled rows over a horizontal axis.
pub(super) struct Frame {
    pub(super) canvas: Canvas,
    pub(super) scale: Scale,
    /// Where the axis' text ends.
    pub(super) bottom: f64,
}

impl Frame {
    /// Draws the labels, and an axis that shows `values` and ends `right` short of the edge.
    pub(super) fn new<T>(
        title: &str,
        rows: &[(&str, T)],
        axis: &Axis,
        values: impl Iterator<Item = f64>,
        right: f64,
    ) -> Self {
        let mut canvas = Canvas::new(title);
        let room = rows.iter().map(|(label, _)| text::width(label, FONT)).fold(20.0, f64::max).min(220.0);
        let scale = axis.scale(values).along(MARGIN + room + 10.0, WIDTH - right);
        let bottom = scale.draw_below(&mut canvas, TOP, TOP + rows.len() as f64 * ROW, axis);
        for (row, (label, _)) in rows.iter().enumerate() {
            canvas.text((MARGIN + room, middle(row)), Anchor::End, room, label);
        }
        Self { canvas, scale, bottom }
    }
}

pub(super) fn middle(row: usize) -> f64 {
    TOP + (row as f64 + 0.5) * ROW
}

/// Two bars for each learner: its regret in losses, which may be negative, and what it paid to switch.
pub(super) fn cost_split(title: &str, rows: &[(&str, [f64; 2])]) -> Figure {
    const PARTS: [(&str, &str); 2] = [("#555", "loss regret"), ("#bbb", "switching cost")];
    let values = rows.iter().flat_map(|(_, parts)| *parts).chain([0.0]);
    let Frame { mut canvas, scale, bottom } =
        Frame::new(title, rows, &Axis::linear("mean over repeats"), values, 100.0);
    let zero = scale.place(0.0);
    for (row, (_, parts)) in rows.iter().enumerate() {
        for ((&value, (colour, _)), top) in parts.iter().zip(PARTS).zip([middle(row) - 14.0, middle(row)]) {
            canvas.rectangle((zero, top), (scale.place(value), top + 13.0), colour, 1.0);
            let after = (scale.place(value).max(zero) + 5.0, top + 6.5);
            canvas.text(after, Anchor::Start, WIDTH, &number::rounded(value));
        }
    }
    canvas.line(&[(zero, TOP), (zero, middle(rows.len()) - ROW / 2.0)], GREY, 1.0);
    let bottom = legend::draw(&mut canvas, bottom, &PARTS.map(|(colour, label)| (Look::Patch(colour), label)));
    canvas.finish(bottom)
}

/// A dot for each run, over a box from the lower quartile to the upper with a stroke at the median.
pub(super) fn spread(title: &str, rows: &[(&str, Vec<f64>)]) -> Figure {
    let values = rows.iter().flat_map(|(_, regrets)| regrets.iter().copied());
    let (least, most) = (values.clone().fold(f64::MAX, f64::min), values.clone().fold(f64::MIN, f64::max));
    let axis =
        if least > 0.0 && most > 20.0 * least { Axis::log("regret of a run") } else { Axis::linear("regret of a run") };
    let Frame { mut canvas, scale, bottom } = Frame::new(title, rows, &axis, values, 30.0);
    for (row, (_, regrets)) in rows.iter().enumerate().filter(|(_, (_, regrets))| !regrets.is_empty()) {
        let mut sorted = regrets.clone();
        sorted.sort_by(f64::total_cmp);
        let (y, colour) = (middle(row), Style(row).colour());
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| scale.place(quantile(&sorted, share)));
        canvas.rectangle((lower, y - 14.0), (upper, y + 14.0), colour, 0.2);
        for (place, &regret) in evenly_chosen(&sorted, MAX_DOTS).enumerate() {
            // Steps of the golden ratio spread neighbours evenly over the row's height.
            let offset = 22.0 * ((0.5 + place as f64 * 0.618_034).fract() - 0.5);
            canvas.circle((scale.place(regret), y + offset), 2.4, colour, 0.7);
        }
        canvas.line(&[(median, y - 14.0), (median, y + 14.0)], INK, 1.5);
    }
    canvas.finish(bottom)
}
