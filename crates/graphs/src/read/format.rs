//! The formats and their names.

use std::fmt;
use std::str::FromStr;

/// A format of graph files. It is parsed from, and shown as, the word at the head of each description.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `edges`: a pair of names on each line, as SNAP, KONECT, networkx and spreadsheets write them.
    Edges,
    /// `matrix`: a square table, in which an entry other than zero means that its row shows its column.
    Matrix,
    /// `dimacs`: `p edge VERTICES EDGES`, then lines `e U V`.
    Dimacs,
    /// `pace`: `p ds VERTICES EDGES`, then lines `U V`.
    Pace,
    /// `metis`: `VERTICES EDGES`, then a line of neighbours for each vertex.
    Metis,
    /// `mtx`: Matrix Market.
    MatrixMarket,
    /// `graphml`: GraphML.
    GraphMl,
    /// `gml`: the Graph Modelling Language.
    Gml,
    /// `adjlist`: a vertex and then its neighbours on each line. It is read only when asked for.
    AdjacencyList,
}

const NAMES: [(Format, &str); 9] = [
    (Format::Edges, "edges"),
    (Format::Matrix, "matrix"),
    (Format::Dimacs, "dimacs"),
    (Format::Pace, "pace"),
    (Format::Metis, "metis"),
    (Format::MatrixMarket, "mtx"),
    (Format::GraphMl, "graphml"),
    (Format::Gml, "gml"),
    (Format::AdjacencyList, "adjlist"),
];

impl FromStr for Format {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let known = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(word));
        let names = NAMES.map(|(_, name)| name).join(", ");
        known
            .map(|&(format, _)| format)
            .ok_or_else(|| format!("unknown graph format `{word}`: the formats are {names}"))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(NAMES[*self as usize].1)
    }
}
