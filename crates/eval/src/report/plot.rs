//! Curves and points on two axes.

use std::collections::BTreeSet;

use super::axis::{Axis, Scale};
use super::canvas::{Anchor, Canvas, FONT, Figure, GREY, GRID, MARGIN, Point, TOP, WIDTH};
use super::legend::{self, BOUND_DASHES, GUIDE_DASHES, Look, Style};
use super::text;
use crate::statistics::Estimate;

const BOTTOM: f64 = TOP + 330.0;
const RIGHT: f64 = WIDTH - 30.0;

/// Curves and points on two axes, with a legend beneath.
///
/// Series take colour-blind-safe colours, and markers, in the order they are added. A point that has no place on an
/// axis, such as NaN or zero on a logarithmic one, leaves a gap, and the plot says how many did.
#[derive(Debug, Clone)]
pub struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    layers: Vec<Layer>,
}

#[derive(Debug, Clone)]
struct Layer {
    look: Look,
    label: String,
    points: Vec<(f64, f64)>,
    /// An x, with the least and the greatest y that are plausible there.
    band: Vec<(f64, f64, f64)>,
}

impl Plot {
    /// An empty plot.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, layers: Vec::new() }
    }

    /// Adds a series, joined in the order given. However long it is, it is drawn with a few points to a pixel.
    pub fn line(&mut self, label: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> &mut Self {
        self.add(Look::Line(Style(self.series())), label.into(), points)
    }

    /// Adds a series of means, joined, in a band that spans the 95% interval of each.
    pub fn means(&mut self, label: impl Into<String>, points: impl IntoIterator<Item = (f64, Estimate)>) -> &mut Self {
        let ends = |y: Estimate| y.interval(0.95).map(|span| [*span.start(), *span.end()]);
        self.banded(label.into(), points.into_iter().map(|(x, y)| (x, y.mean(), ends(y))));
        self
    }

    /// Adds a series, joined, in a band between the two ends that a point may have.
    pub(super) fn banded(&mut self, label: String, points: impl Iterator<Item = (f64, f64, Option<[f64; 2]>)>) {
        let points: Vec<_> = points.collect();
        let band = points.iter().filter_map(|&(x, _, ends)| ends.map(|[low, high]| (x, low, high))).collect();
        let (look, points) = (Look::Line(Style(self.series())), points.iter().map(|&(x, y, _)| (x, y)).collect());
        self.layers.push(Layer { look, label, points, band });
    }

    /// Adds a series that is not joined.
    pub fn points(&mut self, label: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> &mut Self {
        self.add(Look::Marker(Style(self.series())), label.into(), points)
    }

    /// Adds a bound on the series added last: dashed, in its colour.
    pub fn bound(&mut self, points: impl IntoIterator<Item = (f64, f64)>) -> &mut Self {
        self.add(Look::Dashes(BOUND_DASHES, Style(self.series().saturating_sub(1)).colour()), String::new(), points)
    }

    /// Adds a broken grey line that belongs to no series, such as a limit or a slope to compare with.
    pub fn guide(&mut self, label: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> &mut Self {
        let guides = self.layers.iter().filter(|layer| matches!(layer.look, Look::Dashes(_, GREY))).count();
        self.add(Look::Dashes(GUIDE_DASHES[guides % GUIDE_DASHES.len()], GREY), label.into(), points)
    }

    fn series(&self) -> usize {
        self.layers.iter().filter(|layer| matches!(layer.look, Look::Line(_) | Look::Marker(_))).count()
    }

    fn add(&mut self, look: Look, label: String, points: impl IntoIterator<Item = (f64, f64)>) -> &mut Self {
        self.layers.push(Layer { look, label, points: points.into_iter().collect(), band: Vec::new() });
        self
    }

    fn holds(&self, &(x, y): &(f64, f64)) -> bool {
        self.x.holds(x) && self.y.holds(y)
    }

    pub(super) fn figure(&self) -> Figure {
        let mut canvas = Canvas::new(&self.title);
        let (x, y, bottom) = self.draw_axes(&mut canvas);
        self.layers.iter().for_each(|layer| self.draw_band(&mut canvas, layer, x, y));
        self.layers.iter().for_each(|layer| self.draw_layer(&mut canvas, layer, x, y));
        let mut bottom = legend::draw(&mut canvas, bottom, &self.legend());
        let missing = self.layers.iter().flat_map(|layer| &layer.points).filter(|point| !self.holds(point)).count();
        if missing > 0 {
            let cause = if self.x.log || self.y.log { "zero, negative or not finite" } else { "not finite" };
            let note = format!("Points left out as {cause}: {missing}");
            canvas.text((WIDTH / 2.0, bottom + 12.0), Anchor::Middle, WIDTH, &note);
            bottom += 20.0;
        }
        canvas.finish(bottom)
    }

    /// Returns the horizontal scale, the vertical one, and where the axes' text ends.
    fn draw_axes(&self, canvas: &mut Canvas) -> (Scale, Scale, f64) {
        let points = self.layers.iter().flat_map(|layer| &layer.points).filter(|point| self.holds(point));
        let heights = points.clone().map(|&(_, y)| y);
        // A band that nearly reaches zero would take up most of a logarithmic axis, so it runs off the bottom.
        let floor = if self.y.log { heights.clone().fold(f64::MAX, f64::min) / 2.0 } else { f64::MIN };
        let bands = self.layers.iter().flat_map(|layer| &layer.band).filter(|(x, ..)| self.x.holds(*x));
        let edges = bands.flat_map(|&(_, low, high)| [low, high]).filter(|&edge| edge >= floor);
        let y = self.y.scale(heights.chain(edges)).along(BOTTOM, TOP);
        let ticks = self.y.ticks(y);
        let left = MARGIN + 30.0 + ticks.iter().map(|(_, label)| text::width(label, FONT)).fold(0.0, f64::max);
        for (value, label) in ticks {
            canvas.line(&[(left - 4.0, y.place(value)), (RIGHT, y.place(value))], GRID, 1.0);
            canvas.text((left - 8.0, y.place(value)), Anchor::End, WIDTH, &label);
        }
        canvas.line(&[(left, TOP), (left, BOTTOM)], GREY, 1.0);
        let side = (MARGIN + 7.0, (TOP + BOTTOM) / 2.0);
        canvas.turned(side, -90.0, |canvas| canvas.text(side, Anchor::Middle, BOTTOM - TOP + 20.0, &self.y.label));
        let x = self.x.scale(points.map(|&(x, _)| x)).along(left, RIGHT);
        (x, y, x.draw_below(canvas, TOP, BOTTOM, &self.x))
    }

    fn draw_band(&self, canvas: &mut Canvas, layer: &Layer, x: Scale, y: Scale) {
        let Look::Line(style) = layer.look else { return };
        for piece in layer.band.split(|&(x, low, high)| !self.holds(&(x, high)) || low.is_nan()) {
            let mut outline = thinned(piece.iter().map(|&(at, _, high)| (x.place(at), y.place(high))));
            outline.extend(thinned(piece.iter().rev().map(|&(at, low, _)| (x.place(at), y.place(low)))));
            match piece.len() {
                0 => {}
                1 => canvas.line(&outline, style.colour(), 1.2),
                _ => canvas.polygon(&outline, style.colour(), 0.17),
            }
        }
    }

    fn draw_layer(&self, canvas: &mut Canvas, layer: &Layer, x: Scale, y: Scale) {
        let place = |point: &(f64, f64)| (x.place(point.0), y.place(point.1));
        let pieces = layer.points.split(|point| !self.holds(point)).filter(|piece| !piece.is_empty());
        let pieces: Vec<Vec<Point>> = pieces.map(|piece| thinned(piece.iter().map(place))).collect();
        // A lone point of a broken line is drawn as a short level.
        let widened = |piece: &[Point]| match *piece {
            [(x, y)] => vec![(x - 14.0, y), (x + 14.0, y)],
            _ => piece.to_vec(),
        };
        match layer.look {
            Look::Line(style) => {
                let width = if layer.points.len() > 500 { 1.0 } else { 1.8 };
                pieces.iter().for_each(|piece| canvas.line(piece, style.colour(), width));
                markers(&pieces, style).into_iter().for_each(|point| style.mark(canvas, point));
            }
            Look::Marker(style) => {
                let mut taken = BTreeSet::new();
                let points = layer.points.iter().filter(|point| self.holds(point)).map(place);
                let visible = points.filter(|(x, y)| taken.insert(((x / 2.0) as u32, (y / 2.0) as u32)));
                visible.for_each(|point| style.mark(canvas, point));
            }
            Look::Dashes(pattern, colour) => pieces.iter().for_each(|it| canvas.dashes(&widened(it), colour, pattern)),
            Look::Patch(_) => {}
        }
    }

    fn legend(&self) -> Vec<(Look, &str)> {
        let is_bound = |layer: &&Layer| matches!(layer.look, Look::Dashes(BOUND_DASHES, _));
        let labelled = self.layers.iter().filter(|layer| !is_bound(layer)).map(|layer| (layer.look, &*layer.label));
        let bounded = self.layers.iter().filter(is_bound).any(|layer| !layer.points.is_empty());
        labelled.chain(bounded.then_some((Look::Dashes(BOUND_DASHES, GREY), "bound, by colour"))).collect()
    }
}

/// Where a line is marked: at every point if it has few, and otherwise at places that differ between series.
fn markers(pieces: &[Vec<Point>], style: Style) -> Vec<Point> {
    const SPACING: f64 = 130.0;
    if pieces.iter().map(Vec::len).sum::<usize>() <= 24 {
        return pieces.concat();
    }
    let section = |point: Point| ((point.0 + 47.0 * style.0 as f64) / SPACING) as u64;
    let mut marked = BTreeSet::new();
    let crossings =
        pieces.iter().flat_map(|piece| piece.windows(2)).filter(|pair| section(pair[0]) != section(pair[1]));
    let lone = pieces.iter().filter(|piece| piece.len() == 1).map(|piece| piece[0]);
    crossings.map(|pair| pair[1]).filter(|&point| marked.insert(section(point))).chain(lone).collect()
}

/// The same line to the eye: of each run of points within one pixel's width, the ends and the extremes.
fn thinned(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let points: Vec<Point> = points.collect();
    let essentials = |run: &[Point]| {
        let height = |first: &usize, second: &usize| run[*first].1.total_cmp(&run[*second].1);
        let extremes = (0..run.len()).min_by(height).into_iter().chain((0..run.len()).max_by(height));
        let kept: BTreeSet<usize> = extremes.chain([0, run.len() - 1]).collect();
        kept.into_iter().map(|place| run[place]).collect::<Vec<Point>>()
    };
    points.chunk_by(|first, second| first.0 as u32 == second.0 as u32).flat_map(essentials).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plot(log: bool) -> Plot {
        let axis = if log { Axis::log("axis") } else { Axis::linear("axis") };
        Plot::new("title", axis.clone(), axis)
    }

    #[test]
    fn awkward_values_give_finite_coordinates() {
        let values = [0.0, -1.0, 1.0, 5e-324, 1e-280, 1e280, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
        for (log, first, second) in values.iter().flat_map(|&a| values.map(|b| [(true, a, b), (false, a, b)])).flatten()
        {
            let points = [(first, second), (1.0, first), (2.0, second)];
            let mut plot = plot(log);
            plot.bound(points).line("a", points).points("b", points).guide("c", points).line("empty", []);
            plot.means("d", points.map(|(x, y)| (x, Estimate::of([y, first, 1.0]))));
            let Figure(svg) = plot.figure();
            assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 12_000, "{first} {second}\n{svg}");
        }
    }

    #[test]
    fn points_without_a_place_are_counted() {
        let points = [(1.0, 1.0), (2.0, -1.0), (3.0, f64::NAN)];
        assert!(plot(true).line("a", points).figure().0.contains("not finite: 2<"));
        assert!(plot(false).line("a", points).figure().0.contains("not finite: 1<"));
        assert!(!plot(true).figure().0.contains("left out"));
    }

    #[test]
    fn a_long_line_is_thinned_and_keeps_its_spike() {
        let points = (0..100_000).map(|step| (f64::from(step) / 1e3, if step == 54_321 { 9.0 } else { 1.0 }));
        let kept = thinned(points);
        assert!(kept.len() <= 400 && kept.contains(&(54.321, 9.0)));
    }
}
