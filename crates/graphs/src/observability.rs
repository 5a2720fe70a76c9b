//! How well losses can be seen where some vertices are blind (Alon, Cesa-Bianchi, Dekel and Koren 2015).

use std::fmt;

use crate::Graph;

/// How well a vertex's loss can be seen. A graph is in the class of its worst vertex, which sets its least regret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Observability {
    /// No vertex shows it, so regret is linear.
    Unobservable,
    /// It is blind, and some other vertices show it but not all. Regret grows as T^(2/3).
    Weak,
    /// It shows itself, or every other vertex shows it. With free switches, regret grows as √T.
    Strong,
}

impl fmt::Display for Observability {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Unobservable => "unobservable",
            Self::Weak => "weakly observable",
            Self::Strong => "strongly observable",
        })
    }
}

impl Graph {
    /// The graph's class. With no blind vertex it is strongly observable.
    ///
    /// ```
    /// use sidelong_graphs::{Observability, generate};
    ///
    /// assert_eq!(generate::complete(4)?.with_blind(0..4)?.observability(), Observability::Strong);
    /// assert_eq!(generate::revealing(4)?.observability(), Observability::Weak);
    /// # Ok::<(), sidelong_graphs::GraphError>(())
    /// ```
    pub fn observability(&self) -> Observability {
        self.blind().map(|vertex| self.observability_of(vertex)).min().unwrap_or(Observability::Strong)
    }

    /// One vertex's class.
    pub fn observability_of(&self, vertex: usize) -> Observability {
        match self.shown_by(vertex).len() {
            0 => Observability::Unobservable,
            others if self.is_blind(vertex) && others < self.vertex_count() - 1 => Observability::Weak,
            _ => Observability::Strong,
        }
    }

    /// This graph, with a loop on each vertex that nothing shows, so that it has a dominating set.
    pub(crate) fn coverable(&self) -> Self {
        self.blind_where(|vertex| self.is_blind(vertex) && !self.shown_by(vertex).is_empty())
    }
}
