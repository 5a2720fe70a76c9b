//! How series are told apart, and the key that says so.

use super::canvas::{Anchor, Canvas, FONT, MARGIN, Point, WIDTH};
use super::text;

/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. Their yellow is left out:
/// it is faint on white.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// The corners of each marker. A circle has none.
const MARKERS: [&[Point]; 6] = [
    &[],
    &[(-3.3, -3.3), (3.3, -3.3), (3.3, 3.3), (-3.3, 3.3)],
    &[(0.0, -5.0), (4.6, 3.4), (-4.6, 3.4)],
    &[(0.0, -4.9), (4.9, 0.0), (0.0, 4.9), (-4.9, 0.0)],
    &[(0.0, 5.0), (4.6, -3.4), (-4.6, -3.4)],
    &[(0.0, -5.8), (1.6, -1.6), (5.8, 0.0), (1.6, 1.6), (0.0, 5.8), (-1.6, 1.6), (-5.8, 0.0), (-1.6, -1.6)],
];

/// The dashes of a bound.
pub(super) const BOUND_DASHES: &str = "7 4";

/// The dashes of the guides in a plot, in turn.
pub(super) const GUIDE_DASHES: [&str; 3] = ["2 3", "10 3 2 3", "14 4"];

/// The look of the series with this number. Seven colours and six markers make 42 different pairs.
#[derive(Debug, Clone, Copy)]
pub(super) struct Style(pub(super) usize);

impl Style {
    pub(super) fn colour(self) -> &'static str {
        COLOURS[self.0 % COLOURS.len()]
    }

    pub(super) fn mark(self, canvas: &mut Canvas, at: Point) {
        self.mark_at_size(canvas, at, 1.0);
    }

    pub(super) fn mark_at_size(self, canvas: &mut Canvas, at: Point, size: f64) {
        match MARKERS[self.0 % MARKERS.len()] {
            [] => canvas.circle(at, 3.7 * size, self.colour(), 1.0),
            corners => {
                let corners: Vec<Point> = corners.iter().map(|(x, y)| (at.0 + size * x, at.1 + size * y)).collect();
                canvas.polygon(&corners, self.colour(), 1.0);
            }
        }
    }
}

/// How something is drawn, and so the sample that stands beside its label.
#[derive(Debug, Clone, Copy)]
pub(super) enum Look {
    Line(Style),
    Marker(Style),
    /// A pattern, and a colour.
    Dashes(&'static str, &'static str),
    Patch(&'static str),
}

/// Draws a legend in columns from `top` down, where it can cover no data, and returns its bottom.
pub(super) fn draw(canvas: &mut Canvas, top: f64, entries: &[(Look, &str)]) -> f64 {
    const SAMPLE: f64 = 28.0;
    const INDENT: f64 = SAMPLE + 7.0;
    const ROW: f64 = 20.0;
    let room = WIDTH - 2.0 * MARGIN;
    let widest = entries.iter().map(|(_, label)| text::width(label, FONT)).fold(0.0, f64::max);
    let column = (INDENT + widest + 10.0).min(room);
    let columns = ((room / column) as usize).min(entries.len()).max(1);
    let left = (WIDTH - columns as f64 * column) / 2.0;
    for (place, &(look, label)) in entries.iter().enumerate() {
        let (x, y) = (left + (place % columns) as f64 * column, top + ((place / columns) as f64 + 0.5) * ROW);
        let (ends, middle) = ([(x, y), (x + SAMPLE, y)], (x + SAMPLE / 2.0, y));
        match look {
            Look::Line(style) => {
                canvas.line(&ends, style.colour(), 1.8);
                style.mark(canvas, middle);
            }
            Look::Marker(style) => style.mark(canvas, middle),
            Look::Dashes(pattern, colour) => canvas.dashes(&ends, colour, pattern),
            Look::Patch(colour) => canvas.rectangle((x, y - 6.0), (x + SAMPLE, y + 6.0), colour, 1.0),
        }
        canvas.text((x + INDENT, y), Anchor::Start, column - INDENT, label);
    }
    top + entries.len().div_ceil(columns) as f64 * ROW
}
