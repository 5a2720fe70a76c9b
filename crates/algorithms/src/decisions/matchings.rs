//! Assignments.

use super::error::check_action_count;
use super::network::{Network, Step, exits};
use super::{DecisionError, DecisionSet, Scratch};

/// No row, or no column.
const NONE: usize = usize::MAX;

/// `matchings`: every set of pairs that gives each vertex on the smaller side a partner of its own on the other.
///
/// The oracle is the Hungarian method. Random draws are uniform if every pair is allowed once. Otherwise they are the
/// oracle's answer to random costs, as [`DecisionSet::draw`] describes, and need not be uniform.
#[derive(Debug, Clone)]
pub struct Matchings {
    network: Network,
    /// For each vertex of the smaller side (a *row*), its pairs with the other side (the *columns*).
    rows: Vec<Vec<Step>>,
    column_count: usize,
}

impl Matchings {
    /// The most pairs in a matching.
    pub const MAX_SIZE: usize = 2_000;

    /// The matchings made of these (left, right) pairs, which are the actions, in order, named as the arcs of
    /// [`Paths`](super::Paths) are. A name that is used on both sides stands for two vertices.
    pub fn new<S: AsRef<str>>(pairs: impl IntoIterator<Item = (S, S)>) -> Result<Self, DecisionError> {
        let network = Network::new(pairs)?;
        let (left, right) = network.arcs.iter().copied().unzip();
        let mut sides = [side(left), side(right)];
        sides.sort_by_key(|(vertices, _)| vertices.len());
        let [(rows, row_of), (columns, column_of)] = sides;
        check_size(rows.len())?;
        let pairs = row_of.into_iter().zip(column_of).enumerate();
        let set = Self { rows: exits(rows.len(), pairs), column_count: columns.len(), network };
        let Err(row) = set.assign(&vec![0.0; set.action_count()], &mut Vec::new(), &mut Scratch::default()) else {
            return Ok(set);
        };
        let unmatched = format!("there is no partner left for `{}`", set.network.names[rows[row]]);
        Err(DecisionError::Empty(format!("no matching covers the smaller side: {unmatched}")))
    }

    /// The matchings in which any of `left` vertices may pair with any of `right`. The pair `i->j`, counted from 0, is
    /// action i · `right` + j.
    pub fn complete(left: usize, right: usize) -> Result<Self, DecisionError> {
        check_action_count(left.saturating_mul(right))?;
        check_size(left.min(right))?;
        let names: Vec<String> = (0..left.max(right)).map(|vertex| vertex.to_string()).collect();
        Self::new(names[..left].iter().flat_map(|one| names[..right].iter().map(move |other| (one, other))))
    }

    /// Adds the rows one by one, each along a cheapest augmenting path, or returns the first row that has none.
    ///
    /// Each column has a price that keeps a matched row's pair the cheapest of that row's, so Dijkstra's search applies
    /// whatever the signs of the costs.
    fn assign(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) -> Result<(), usize> {
        let count = self.column_count;
        let ([price, distance], [owner, pair, came_from, came_by, settled]) = scratch.slices([count; 2], [count; 5]);
        price.fill(0.0);
        owner.fill(NONE);
        settled.fill(NONE);
        for new_row in 0..self.rows.len() {
            distance.fill(f64::INFINITY);
            let (mut column, mut row, mut row_distance) = (NONE, new_row, 0.0);
            loop {
                for &Step { action, to } in self.rows[row].iter().filter(|step| settled[step.to] != new_row) {
                    let through = row_distance + costs[action] + price[to];
                    if through < distance[to] {
                        (distance[to], came_from[to], came_by[to]) = (through, column, action);
                    }
                }
                // Among equals a free column comes first, as it ends the search.
                let rank = |column: usize| (distance[column], owner[column] != NONE);
                column = (0..count)
                    .filter(|&column| settled[column] != new_row && distance[column] < f64::INFINITY)
                    .reduce(|nearest, column| if rank(column) < rank(nearest) { column } else { nearest })
                    .ok_or(new_row)?;
                if owner[column] == NONE {
                    break;
                }
                settled[column] = new_row;
                (row, row_distance) = (owner[column], distance[column] - costs[pair[column]] - price[column]);
            }
            for passed in (0..count).filter(|&passed| settled[passed] == new_row) {
                price[passed] += distance[column] - distance[passed];
            }
            while column != NONE {
                let previous = came_from[column];
                (owner[column], pair[column]) = (owner.get(previous).copied().unwrap_or(new_row), came_by[column]);
                column = previous;
            }
        }
        decision.clear();
        decision.extend((0..count).filter(|&column| owner[column] != NONE).map(|column| pair[column]));
        decision.sort_unstable();
        Ok(())
    }
}

fn check_size(pairs: usize) -> Result<(), DecisionError> {
    let excess = || format!("a matching would have {pairs} pairs, and the limit is {}", Matchings::MAX_SIZE);
    if pairs > Matchings::MAX_SIZE { Err(DecisionError::TooLarge(excess())) } else { Ok(()) }
}

/// The distinct vertices among `ends`, and the place of each end among them.
fn side(ends: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
    let mut vertices = ends.clone();
    vertices.sort_unstable();
    vertices.dedup();
    let places = ends.into_iter().map(|end| vertices.partition_point(|&vertex| vertex < end)).collect();
    (vertices, places)
}

impl DecisionSet for Matchings {
    fn action_count(&self) -> usize {
        self.network.arcs.len()
    }

    fn max_size(&self) -> usize {
        self.rows.len()
    }

    fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) {
        // The constructor found a matching, so finite costs have one.
        let _ = self.assign(costs, decision, scratch);
    }

    fn action_names(&self) -> Option<Vec<String>> {
        Some(self.network.action_names())
    }
}
