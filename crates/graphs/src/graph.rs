//! The immutable graph, in compressed rows.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::names::Names;
use crate::{GraphError, MAX_EDGES, MAX_VERTICES};

/// An immutable feedback graph on the vertices `0..vertex_count()`.
///
/// An arc `u → v` means that playing `u` shows the loss of `v`. Every vertex shows its own, unless it is made
/// [blind](Self::with_blind). Loops and repeated edges therefore say nothing, and are not counted. Clones share their
/// storage.
///
/// Methods that take a vertex panic if the graph has no such vertex, as indexing a slice does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Graph {
    shows: Arc<Rows>,
    /// The same rows as `shows` when the graph is undirected.
    shown_by: Arc<Rows>,
    directed: bool,
    names: Arc<Names>,
}

impl Graph {
    /// A graph in which both ends of an edge show each other. Vertices are named "0", "1", ….
    pub fn undirected(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Self, GraphError> {
        Self::build(vertices, edges, false)
    }

    /// A graph in which `(u, v)` means that `u` shows `v`. Vertices are named "0", "1", ….
    pub fn directed(vertices: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> Result<Self, GraphError> {
        Self::build(vertices, arcs, true)
    }

    pub(crate) fn build(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
        directed: bool,
    ) -> Result<Self, GraphError> {
        let edges = edges.into_iter();
        check_size(vertices, edges.size_hint().0)?;
        let mut pairs = Vec::with_capacity(edges.size_hint().0);
        for (from, to) in edges {
            check_size(vertices, pairs.len() + 1)?;
            if from.max(to) >= vertices {
                return Err(GraphError::NoSuchVertex { vertex: from.max(to), vertices });
            }
            // `MAX_VERTICES` fits in 32 bits.
            pairs.push((from as u32, to as u32));
        }
        Self::from_pairs(vertices, &pairs, directed)
    }

    /// Builds from edges whose ends are known to be below `vertices`.
    pub(crate) fn from_pairs(vertices: usize, pairs: &[(u32, u32)], directed: bool) -> Result<Self, GraphError> {
        check_size(vertices, pairs.len())?;
        check_room(
            vertices.saturating_mul(if directed { 32 } else { 16 }).saturating_add(pairs.len().saturating_mul(16)),
        )?;
        let forward = pairs.iter().map(|&(from, to)| (from as usize, to as usize));
        let backward = forward.clone().map(|(from, to)| (to, from));
        let (shows, shown_by) = if directed {
            (Arc::new(Rows::new(vertices, forward)), Arc::new(Rows::new(vertices, backward)))
        } else {
            let rows = Arc::new(Rows::new(vertices, forward.chain(backward)));
            (rows.clone(), rows)
        };
        Ok(Self { shows, shown_by, directed, names: Arc::new(Names::Numbered { first: 0 }) })
    }

    /// Names the vertices, in order. The names must differ.
    pub fn with_names<S: Into<String>>(self, names: impl IntoIterator<Item = S>) -> Result<Self, GraphError> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        if names.len() != self.vertex_count() {
            return Err(GraphError::NameCount { names: names.len(), vertices: self.vertex_count() });
        }
        Ok(Self { names: Arc::new(Names::listed(names)?), ..self })
    }

    /// The same graph, in which these vertices and no others are *blind*: they do not show their own loss.
    ///
    /// ```
    /// // Apple tasting: to taste an apple shows what both choices would have cost, and to sell it shows nothing.
    /// let apples = sidelong_graphs::Graph::directed(2, [(0, 1)])?.with_blind([1])?;
    /// assert_eq!((apples.shows(0), apples.shows(1)), (&[0, 1][..], &[][..]));
    /// # Ok::<(), sidelong_graphs::GraphError>(())
    /// ```
    pub fn with_blind(self, blind: impl IntoIterator<Item = usize>) -> Result<Self, GraphError> {
        let vertices = self.vertex_count();
        let mut is_blind = vec![false; vertices];
        for vertex in blind {
            *is_blind.get_mut(vertex).ok_or(GraphError::NoSuchVertex { vertex, vertices })? = true;
        }
        Ok(self.blind_where(|vertex| is_blind[vertex]))
    }

    pub(crate) fn blind_where(&self, is_blind: impl Fn(usize) -> bool) -> Self {
        if !self.has_blind() && !(0..self.vertex_count()).any(&is_blind) {
            return self.clone();
        }
        let shows = Arc::new(self.shows.blind_where(&is_blind));
        let shown_by = if self.directed { Arc::new(self.shown_by.blind_where(&is_blind)) } else { shows.clone() };
        Self { shows, shown_by, ..self.clone() }
    }

    /// Asks the system for the memory that finding γ or α usually takes, 80 bytes a vertex and an edge, and gives it
    /// back. The solvers allocate in the ordinary way, where a refusal ends the process.
    pub fn check_room_to_solve(&self) -> Result<(), GraphError> {
        check_room((self.vertex_count() + self.edge_count()).saturating_mul(80))
    }

    /// Whether any vertex is [blind](Self::with_blind).
    #[inline]
    pub fn has_blind(&self) -> bool {
        self.shows.blind > 0
    }

    /// Whether a vertex is [blind](Self::with_blind).
    #[inline]
    pub fn is_blind(&self, vertex: usize) -> bool {
        self.has_blind() && self.shows(vertex).binary_search(&vertex).is_err()
    }

    /// The blind vertices, in rising order.
    pub fn blind(&self) -> impl Iterator<Item = usize> {
        (0..self.vertex_count()).filter(|&vertex| self.is_blind(vertex))
    }

    /// The same graph, made undirected if every arc has its reverse.
    #[must_use]
    pub fn undirected_if_symmetric(self) -> Self {
        if self.is_symmetric() { self.with_direction(false) } else { self }
    }

    /// The same vertices with every edge turned into two arcs, or with every arc turned into an edge.
    pub(crate) fn with_direction(self, directed: bool) -> Self {
        if self.is_symmetric() {
            return Self { shown_by: self.shows.clone(), directed, ..self };
        }
        if directed {
            return self;
        }
        let arcs = (0..self.vertex_count())
            .flat_map(|from| self.shows(from).iter().chain(self.shown_by(from)).map(move |&to| (from, to)));
        self.with_edges(Rows::new(self.vertex_count(), arcs))
    }

    /// The undirected graph of the pairs that show each other.
    pub(crate) fn two_way(&self) -> Self {
        if self.is_symmetric() {
            return self.clone().with_direction(false);
        }
        let arcs = (0..self.vertex_count()).flat_map(|from| {
            let returned = move |to: &&usize| self.shown_by(from).binary_search(to).is_ok();
            self.shows(from).iter().filter(returned).map(move |&to| (from, to))
        });
        self.with_edges(Rows::new(self.vertex_count(), arcs))
    }

    fn with_edges(&self, rows: Rows) -> Self {
        let rows = Arc::new(rows);
        Self { shows: rows.clone(), shown_by: rows, directed: false, names: self.names.clone() }
    }

    /// Whether every arc has its reverse.
    pub(crate) fn is_symmetric(&self) -> bool {
        self.shows == self.shown_by
    }

    /// Names the vertices `first`, `first + 1`, ….
    pub(crate) fn numbered_from(self, first: u32) -> Self {
        Self { names: Arc::new(Names::Numbered { first: first as usize }), ..self }
    }

    /// The number of vertices, which is at least 1.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.shows.starts.len() - 1
    }

    /// The number of distinct edges, or of arcs if the graph is directed.
    pub fn edge_count(&self) -> usize {
        let arcs = self.shows.entries.len() + self.shows.blind - self.vertex_count();
        if self.directed { arcs } else { arcs / 2 }
    }

    /// Whether the graph was built from arcs.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// Whether every vertex shows every other.
    pub fn is_complete(&self) -> bool {
        self.vertex_count().checked_pow(2) == Some(self.shows.entries.len() + self.shows.blind)
    }

    /// The vertices that `vertex` shows, itself included unless it is blind, in rising order.
    #[inline]
    pub fn shows(&self, vertex: usize) -> &[usize] {
        self.shows.row(vertex)
    }

    /// The vertices that show `vertex`, itself included unless it is blind, in rising order.
    #[inline]
    pub fn shown_by(&self, vertex: usize) -> &[usize] {
        self.shown_by.row(vertex)
    }

    /// Every arc, or every edge once with its lower end first, in rising order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.vertex_count())
            .flat_map(|from| self.shows(from).iter().map(move |&to| (from, to)))
            .filter(|(from, to)| if self.directed { from != to } else { from < to })
    }

    /// The name of a vertex.
    pub fn name(&self, vertex: usize) -> Cow<'_, str> {
        self.names.get(vertex)
    }

    /// The vertex with exactly this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.find(name).filter(|&vertex| vertex < self.vertex_count())
    }
}

/// The size and direction, as in "34 vertices, 78 edges, undirected".
impl fmt::Display for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vertices, edges) = (self.vertex_count(), self.edge_count());
        let vertex = if vertices == 1 { "vertex" } else { "vertices" };
        let (edge, direction) = if self.directed { ("arc", "directed") } else { ("edge", "undirected") };
        write!(formatter, "{vertices} {vertex}, {edges} {edge}{}, {direction}", if edges == 1 { "" } else { "s" })?;
        if self.has_blind() { write!(formatter, ", {} blind", self.shows.blind) } else { Ok(()) }
    }
}

/// Refuses a size past the limits, so that a caller can do so before it allocates.
pub(crate) fn check_size(vertices: usize, edges: usize) -> Result<(), GraphError> {
    match vertices {
        0 => Err(GraphError::NoVertices),
        _ if vertices > MAX_VERTICES => Err(GraphError::TooManyVertices),
        _ if edges > MAX_EDGES => Err(GraphError::TooManyEdges),
        _ => Ok(()),
    }
}

/// Asks for this much memory and gives it back untouched, since an ordinary allocation that fails ends the process.
pub(crate) fn check_room(bytes: usize) -> Result<(), GraphError> {
    let mut room = Vec::<u8>::new();
    let is_there = bytes < 1 << 24 || std::hint::black_box(&mut room).try_reserve_exact(bytes).is_ok();
    if std::hint::black_box(is_there) { Ok(()) } else { Err(GraphError::OutOfMemory { bytes }) }
}

/// Sorted rows laid end to end. Row `v` holds `v`, unless `v` is blind.
#[derive(Debug, PartialEq, Eq)]
struct Rows {
    starts: Vec<usize>,
    entries: Vec<usize>,
    /// How many vertices are blind.
    blind: usize,
}

impl Rows {
    fn new(vertices: usize, arcs: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let arcs = arcs.chain((0..vertices).map(|vertex| (vertex, vertex)));
        let mut starts = vec![0; vertices + 1];
        arcs.clone().for_each(|(from, _)| starts[from] += 1);
        for vertex in 0..vertices {
            starts[vertex + 1] += starts[vertex];
        }
        // Each row fills from its end, which leaves `starts` at the rows' beginnings.
        let mut entries = vec![0; starts[vertices]];
        arcs.for_each(|(from, to)| {
            starts[from] -= 1;
            entries[starts[from]] = to;
        });
        let mut kept = 0;
        for vertex in 0..vertices {
            let row = starts[vertex]..starts[vertex + 1];
            entries[row.clone()].sort_unstable();
            starts[vertex] = kept;
            for place in row {
                if kept == starts[vertex] || entries[kept - 1] != entries[place] {
                    entries[kept] = entries[place];
                    kept += 1;
                }
            }
        }
        starts[vertices] = kept;
        entries.truncate(kept);
        entries.shrink_to_fit();
        Self { starts, entries, blind: 0 }
    }

    fn blind_where(&self, is_blind: impl Fn(usize) -> bool) -> Self {
        let mut rows = Self { starts: vec![0], entries: Vec::with_capacity(self.entries.len() + self.blind), blind: 0 };
        for vertex in 0..self.starts.len() - 1 {
            let (row, is_blind) = (self.row(vertex), is_blind(vertex));
            rows.entries.extend(&row[..row.partition_point(|&other| other < vertex)]);
            rows.entries.extend((!is_blind).then_some(vertex));
            rows.entries.extend(&row[row.partition_point(|&other| other <= vertex)..]);
            rows.starts.push(rows.entries.len());
            rows.blind += usize::from(is_blind);
        }
        rows
    }

    #[inline]
    fn row(&self, vertex: usize) -> &[usize] {
        &self.entries[self.starts[vertex]..self.starts[vertex + 1]]
    }
}

/// The serialised form, which is read back through the constructors. Saved learners hold it, so it must not change.
#[derive(Serialize, Deserialize)]
struct Stored {
    vertices: usize,
    directed: bool,
    edges: Vec<(usize, usize)>,
    names: StoredNames,
}

/// The last two also list the blind vertices, which leaves the form of every other graph as it has always been.
#[derive(Serialize, Deserialize)]
enum StoredNames {
    NumberedFrom(u32),
    Listed(Vec<String>),
    NumberedWithBlind(u32, Vec<usize>),
    ListedWithBlind(Vec<String>, Vec<usize>),
}

impl From<Graph> for Stored {
    fn from(graph: Graph) -> Self {
        let blind: Vec<usize> = graph.blind().collect();
        let names = match &*graph.names {
            Names::Numbered { first } if blind.is_empty() => StoredNames::NumberedFrom(*first as u32),
            Names::Listed { names, .. } if blind.is_empty() => StoredNames::Listed(names.clone()),
            Names::Numbered { first } => StoredNames::NumberedWithBlind(*first as u32, blind),
            Names::Listed { names, .. } => StoredNames::ListedWithBlind(names.clone(), blind),
        };
        Self { vertices: graph.vertex_count(), directed: graph.directed, edges: graph.edges().collect(), names }
    }
}

impl TryFrom<Stored> for Graph {
    type Error = GraphError;

    fn try_from(stored: Stored) -> Result<Self, GraphError> {
        let graph = Self::build(stored.vertices, stored.edges, stored.directed)?;
        match stored.names {
            StoredNames::NumberedFrom(first) => Ok(graph.numbered_from(first)),
            StoredNames::Listed(names) => graph.with_names(names),
            StoredNames::NumberedWithBlind(first, blind) => graph.numbered_from(first).with_blind(blind),
            StoredNames::ListedWithBlind(names, blind) => graph.with_names(names)?.with_blind(blind),
        }
    }
}
