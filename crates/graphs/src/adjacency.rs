//! Graphs from nalgebra's matrices.

use nalgebra::DMatrix;

use crate::{Graph, GraphError};

impl Graph {
    /// The graph in which `u` shows `v` wherever entry `(u, v)` is not zero. The diagonal is ignored.
    ///
    /// It is undirected if every arc has its reverse, and directed otherwise.
    ///
    /// ```
    /// use nalgebra::DMatrix;
    /// use sidelong_graphs::Graph;
    ///
    /// let graph = Graph::from_adjacency(&DMatrix::from_row_slice(2, 2, &[0.0, 1.0, 0.0, 0.0]))?;
    /// assert_eq!((graph.shows(0), graph.shows(1)), (&[0, 1][..], &[1][..]));
    /// # Ok::<(), sidelong_graphs::GraphError>(())
    /// ```
    pub fn from_adjacency(matrix: &DMatrix<f64>) -> Result<Self, GraphError> {
        let (rows, columns) = matrix.shape();
        if rows != columns {
            return Err(GraphError::NotSquare { rows, columns });
        }
        let places = (0..columns).flat_map(|column| (0..rows).map(move |row| (row, column)));
        if let Some((row, column)) = places.clone().find(|&place| !matrix[place].is_finite()) {
            return Err(GraphError::NotFinite { row, column });
        }
        Ok(Self::directed(rows, places.filter(|&place| matrix[place] != 0.0))?.undirected_if_symmetric())
    }
}
