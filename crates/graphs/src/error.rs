//! Why a graph or a cover could not be built.

use sidelong_text::{Fault, ReadError};

/// The most vertices that a graph may have.
pub const MAX_VERTICES: usize = 50_000_000;

/// The most edges that a graph may be given, repeats included.
pub const MAX_EDGES: usize = 200_000_000;

/// Why a graph or a cover could not be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// There is nothing to play.
    #[error("a graph needs at least one vertex")]
    NoVertices,
    /// More than [`MAX_VERTICES`].
    #[error("the graph has more than the limit of {MAX_VERTICES} vertices")]
    TooManyVertices,
    /// More than [`MAX_EDGES`].
    #[error("the graph has more than the limit of {MAX_EDGES} edges")]
    TooManyEdges,
    /// The graph is within the limits, but the system will not give the memory that it takes.
    #[error("the graph does not fit in memory: it needs about {} MB more", .bytes.div_ceil(1_000_000))]
    OutOfMemory {
        /// How much was asked for.
        bytes: usize,
    },
    /// An edge or a hub names a vertex past the last.
    #[error("there is no vertex {vertex}: the graph's {vertices} vertices are numbered from 0")]
    NoSuchVertex {
        /// The number given.
        vertex: usize,
        /// How many vertices there are.
        vertices: usize,
    },
    /// The names do not pair off with the vertices.
    #[error("{names} names were given for {vertices} vertices")]
    NameCount {
        /// How many names were given.
        names: usize,
        /// How many vertices there are.
        vertices: usize,
    },
    /// Two vertices have this name.
    #[error("two vertices are named `{0}`")]
    RepeatedName(String),
    /// This vertex is listed twice as a hub.
    #[error("vertex `{0}` is listed twice as a hub")]
    RepeatedHub(String),
    /// No hub shows this vertex.
    #[error("no hub shows vertex `{0}`")]
    Uncovered(String),
    /// A generator was given a value outside its range.
    #[error("`{name}` must be {range}, not {value}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// The values that it may take.
        range: &'static str,
        /// The value given.
        value: f64,
    },
    /// An adjacency matrix is not square.
    #[error("an adjacency matrix must be square, not {rows} by {columns}")]
    NotSquare {
        /// How many rows it has.
        rows: usize,
        /// How many columns it has.
        columns: usize,
    },
    /// An entry of an adjacency matrix is NaN or infinite.
    #[error("entry ({row}, {column}) of the adjacency matrix is not a finite number")]
    NotFinite {
        /// Its row, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
    },
}

/// A file describes a graph that cannot be built.
impl From<GraphError> for ReadError {
    fn from(error: GraphError) -> Self {
        let fault = match error {
            GraphError::NoVertices => Fault::Empty,
            GraphError::TooManyVertices | GraphError::TooManyEdges | GraphError::OutOfMemory { .. } => Fault::TooLarge,
            _ => Fault::Malformed,
        };
        fault.because(error)
    }
}
