//! What the caller can say about a file, in place of each guess.

use sidelong_text::{Header, Separator};

use super::Format;

/// How to read a file. By default its format and layout are recognised, and an edge goes both ways.
///
/// A column is given by its heading or, where no heading matches, by its number from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub(super) directed: bool,
    pub(super) format: Option<Format>,
    pub(super) separator: Option<Separator>,
    pub(super) header: Option<Header>,
    pub(super) ends: Option<[String; 2]>,
    pub(super) weight: Option<String>,
    pub(super) column: Option<String>,
    pub(super) names: Option<String>,
}

impl ReadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a listed pair `u v` means only that `u` shows `v`.
    ///
    /// A file that itself gives a direction is directed either way: a matrix that is not symmetric, DIMACS `a` lines
    /// without their reverses, a KONECT list marked `asym`, and GraphML or GML that says so.
    #[must_use]
    pub fn with_directed(self, directed: bool) -> Self {
        Self { directed, ..self }
    }

    /// Reads the file in this format, whatever it looks like. `None` recognises the format.
    #[must_use]
    pub fn with_format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// What separates the cells of a list or a matrix.
    #[must_use]
    pub fn with_separator(self, separator: Separator) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Where the header of a list or a matrix is.
    #[must_use]
    pub fn with_header(self, header: Header) -> Self {
        Self { header: Some(header), ..self }
    }

    /// The file is an edge list, with the two ends of each edge in these columns.
    #[must_use]
    pub fn with_ends(self, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { ends: Some([from.into(), to.into()]), ..self }
    }

    /// The file is an edge list, in which a row with 0 in this column names two vertices but is no edge.
    #[must_use]
    pub fn with_weight(self, column: impl Into<String>) -> Self {
        Self { weight: Some(column.into()), ..self }
    }

    /// Keeps the numbers in this column of an edge list, for [`ArcList::values`](super::ArcList::values).
    #[must_use]
    pub fn with_column(self, column: impl Into<String>) -> Self {
        Self { column: Some(column.into()), ..self }
    }

    /// The attribute that names the vertices in GraphML or GML, such as `id`, `label` or `name`.
    #[must_use]
    pub fn with_names(self, attribute: impl Into<String>) -> Self {
        Self { names: Some(attribute.into()), ..self }
    }
}
