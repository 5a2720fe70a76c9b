//! Which actions follow the walk of a lower-bound construction.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a [`Construction`](crate::Construction) chooses its active actions. None of them ever shows two.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ActiveSet {
    /// Every action, on a graph with no edges (Dekel, Ding, Koren and Peres 2014).
    All,
    /// A uniform pair of actions, neither of which shows the other (Arora, Marinov and Mohri 2019, Theorem 5.1).
    Pair,
    /// A uniform leaf of each star in a union of stars, where a lone vertex is its own leaf (their Theorem 5.2).
    Leaves,
    /// A random maximal set of which no action shows two, on any graph. It has at most γ members. This extension is
    /// our own, and is not peer reviewed.
    Packing,
    /// A maximal set of which none shows another, taken from those with the fewest neighbours first. On the union of
    /// a [`RovingHub`](crate::RovingHub) it is the first a actions (their Appendix I, from memory).
    Independent,
    /// The set of [`few_observers`](sidelong_graphs::few_observers), on any graph that is [observable](sidelong_graphs::SwitchingClass::Observable) (Cesa-Bianchi et al.
    /// 2026, Proposition 4). Its losses differ from the others': see [`MultiScale`](crate::MultiScale).
    FewObservers,
}

impl fmt::Display for ActiveSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::All => "all",
            Self::Pair => "pair",
            Self::Leaves => "leaves",
            Self::Packing => "packing",
            Self::Independent => "independent",
            Self::FewObservers => "few-observers",
        })
    }
}
