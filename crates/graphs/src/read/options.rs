//! What the caller can say about a file, in place of each guess.

use sidelong_text::{Header, Key, Separator, Takes, set_chosen, set_columns, set_parsed};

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
    pub(super) skips_missing: Option<bool>,
}

impl ReadOptions {
    /// The options by name.
    pub const KEYS: &[Key<Self>] = &[
        Key {
            name: "directed",
            about: "a pair `u v` means only that u shows v",
            takes: Takes::Switch(|options, directed| options.directed = directed),
        },
        Key {
            name: "format",
            about: "edges, adjlist, matrix, dimacs, pace, metis, mtx, graphml or gml; recognised by default",
            takes: Takes::Word("F", |options, word| set_parsed(&mut options.format, word)),
        },
        Key {
            name: "names",
            about: "the attribute that names the vertices in GraphML or GML, such as id or label",
            takes: Takes::Word("ATTRIBUTE", |options, word| set_parsed(&mut options.names, word)),
        },
        Key::separator(|options, word| set_parsed(&mut options.separator, word)),
        Key::header(|options, word| set_parsed(&mut options.header, word)),
        Key {
            name: "ends",
            about: "the columns of an edge's two ends, by heading or by number from 1; recognised by default",
            takes: Takes::Columns("FROM,TO", |options, columns| set_columns(&mut options.ends, columns)),
        },
        Key {
            name: "weight",
            about: "a column in which 0 means that the row is no edge",
            takes: Takes::Word("COLUMN", |options, word| set_parsed(&mut options.weight, word)),
        },
        Key {
            name: "missing",
            about: "what an end such as NA or NULL is: a vertex's name, or nothing; refused by default",
            takes: Takes::Word("WHAT", |options, word| {
                set_chosen(&mut options.skips_missing, word, &[("name", false), ("nothing", true)])
            }),
        },
    ];

    /// Those of the [`KEYS`](Self::KEYS) that apply to a list of [`arcs`](super::arcs).
    pub const LIST_KEYS: &[Key<Self>] = Self::KEYS.split_at(3).1;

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

    /// Whether an end that is empty or is spelt `NA`, `NULL` or the like is nothing, so that its row only names the
    /// other end. Otherwise such a word is a vertex's name. By default it is refused, unless it is quoted.
    #[must_use]
    pub fn with_missing_skipped(self, skips: bool) -> Self {
        Self { skips_missing: Some(skips), ..self }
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
