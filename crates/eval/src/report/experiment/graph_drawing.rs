//! A small feedback graph, drawn star by star.

use std::f64::consts::TAU;

use sidelong_graphs::{Graph, StarCover};

use crate::report::canvas::{Anchor, Canvas, FONT, Figure, MARGIN, Point, TOP, WIDTH};
use crate::report::legend::{self, Look, Style};
use crate::report::text;

const LEAF: Style = Style(0);
const HUB: Style = Style(1);

/// Each hub with its leaves in a ring round it, and the other edges fainter.
pub(super) fn draw(graph: &Graph, cover: &StarCover) -> Figure {
    let layout = Layout::new(graph, cover);
    let mut canvas = Canvas::new("The feedback graph and its hubs");
    let is_spoke = |&(from, to): &(usize, usize)| {
        cover.star_of(from) == cover.star_of(to) && (cover.is_hub(from) || cover.is_hub(to))
    };
    let (spokes, others): (Vec<_>, Vec<_>) = graph.edges().partition(is_spoke);
    // Bending keeps an edge off the vertices that lie between its ends, and an arc off its reverse.
    for (edges, colour, bend) in [(others, "#c4c4c4", 0.1), (spokes, "#666", 0.0)] {
        for (from, to) in edges {
            draw_edge(&mut canvas, [layout.places[from], layout.places[to]], colour, bend, graph.is_directed());
        }
    }
    (0..cover.hubs().len()).for_each(|star| layout.draw_star(&mut canvas, graph, cover.star(star)));
    let hub = if graph.is_directed() { "hub (an arrow points to the action shown)" } else { "hub" };
    let bottom =
        legend::draw(&mut canvas, layout.bottom, &[(Look::Marker(HUB), hub), (Look::Marker(LEAF), "other action")]);
    canvas.finish(bottom)
}

/// Stars in equal cells of a grid.
struct Layout {
    places: Vec<Point>,
    cell_width: f64,
    radius: f64,
    /// The room for a leaf's name, outside the ring.
    name_room: f64,
    /// How far below a hub its own name goes.
    caption_drop: f64,
    bottom: f64,
}

impl Layout {
    fn new(graph: &Graph, cover: &StarCover) -> Self {
        let stars = cover.hubs().len();
        let most_leaves = (0..stars).map(|star| cover.star(star).len() - 1).max().unwrap_or(0) as f64;
        let leaves = (0..graph.vertex_count()).filter(|&vertex| !cover.is_hub(vertex));
        let name_room = leaves.map(|leaf| text::width(&graph.name(leaf), FONT)).fold(0.0, f64::max).min(100.0);
        let radius =
            if most_leaves == 0.0 { 0.0 } else { (most_leaves * 6.0).max(130.0 / stars as f64).clamp(45.0, 190.0) };
        let reach = if most_leaves == 0.0 { 8.0 } else { radius + name_room + 12.0 };
        let most_columns = (((WIDTH - 2.0 * MARGIN) / (2.0 * reach).max(90.0)) as usize).max(1);
        let rows = stars.div_ceil(most_columns);
        let columns = stars.div_ceil(rows);
        let (cell_width, cell_height) = ((WIDTH - 2.0 * MARGIN) / columns as f64, 2.0 * reach + 34.0);
        let mut places = vec![(0.0, 0.0); graph.vertex_count()];
        for star in 0..stars {
            let x = MARGIN + ((star % columns) as f64 + 0.5) * cell_width;
            let y = TOP + (star / columns) as f64 * cell_height + reach;
            let members = cover.star(star);
            places[members[0]] = (x, y);
            for (place, &leaf) in members[1..].iter().enumerate() {
                let (sine, cosine) = libm::sincos(TAU * place as f64 / (members.len() - 1) as f64);
                places[leaf] = (x + radius * sine, y - radius * cosine);
            }
        }
        Self {
            places,
            cell_width,
            radius,
            name_room,
            caption_drop: reach + 10.0,
            bottom: TOP + rows as f64 * cell_height,
        }
    }

    fn draw_star(&self, canvas: &mut Canvas, graph: &Graph, members: &[usize]) {
        let (hub, name) = (self.places[members[0]], graph.name(members[0]));
        HUB.mark_at_size(canvas, hub, 1.8);
        // A single leaf lies above its hub, which leaves room just below.
        let drop = if members.len() <= 2 { 18.0 } else { self.caption_drop };
        let caption = if members.len() == 1 { name.into() } else { format!("hub {name}") };
        canvas.text((hub.0, hub.1 + drop), Anchor::Middle, self.cell_width, &caption);
        for &leaf in &members[1..] {
            let (place, name) = (self.places[leaf], graph.name(leaf));
            LEAF.mark_at_size(canvas, place, 1.3);
            let outward = ((place.0 - hub.0) / self.radius, (place.1 - hub.1) / self.radius);
            let at = |distance: f64| (place.0 + distance * outward.0, place.1 + distance * outward.1);
            if self.name_room < 2.0 * FONT {
                canvas.text(at(16.0), Anchor::Middle, self.name_room, &name);
            } else {
                // Long names run outwards like the spokes, and never upside down.
                let (anchor, flip) = if outward.0 < -1e-9 { (Anchor::End, 180.0) } else { (Anchor::Start, 0.0) };
                let degrees = libm::atan2(outward.1, outward.0).to_degrees() + flip;
                canvas.turned(at(9.0), degrees, |canvas| canvas.text(at(9.0), anchor, self.name_room, &name));
            }
        }
    }
}

fn draw_edge(canvas: &mut Canvas, [from, to]: [Point; 2], colour: &str, bend: f64, directed: bool) {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let pixel = 1.0 / libm::hypot(across, down);
    let bend = bend.min(20.0 * pixel);
    // The point this share of the way along, and this share of the length to one side of the curve.
    let at = |share: f64, aside: f64| {
        let aside = aside + 4.0 * bend * share * (1.0 - share);
        (from.0 + share * across - aside * down, from.1 + share * down + aside * across)
    };
    let steps = if bend == 0.0 { 1 } else { 10 };
    let curve: Vec<Point> = (0..=steps).map(|step| at(f64::from(step) / f64::from(steps), 0.0)).collect();
    canvas.line(&curve, colour, 1.0);
    if directed {
        let base = 1.0 - 15.0 * pixel;
        canvas.polygon(&[at(1.0 - 6.0 * pixel, 0.0), at(base, 3.0 * pixel), at(base, -3.0 * pixel)], colour, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use sidelong_graphs::generate;

    use super::*;

    #[test]
    fn vertices_keep_apart_and_on_the_canvas() {
        for (stars, leaves) in [(1, 0), (1, 79), (80, 0), (4, 8), (40, 1), (2, 39)] {
            let graph = generate::stars(stars, leaves).unwrap();
            let Layout { places, bottom, .. } = Layout::new(&graph, &StarCover::greedy(&graph));
            for (vertex, &(x, y)) in places.iter().enumerate() {
                assert!((MARGIN..WIDTH - MARGIN).contains(&x) && (TOP..bottom).contains(&y));
                assert!(places[..vertex].iter().all(|other| libm::hypot(other.0 - x, other.1 - y) > FONT));
            }
        }
    }
}
