//! Decision sets for the semi-bandit game.
//!
//! A *decision* is a set of actions, such as the links of a route. A learner reaches the family S of all decisions
//! only through an oracle for the cheapest one, so S may be far too large to list.
//!
//! | a decision is | set | the oracle takes |
//! |---|---|---|
//! | any m of d actions | [`TopM`] | O(d) |
//! | one action from each group | [`Groups`] | O(d) |
//! | a route through a network | [`Paths`] | O(d), if there is no cycle or the paths are [efficient](Paths::efficient) |
//! | links that connect a network | [`SpanningTrees`] | O(d log d) |
//! | an assignment | [`Matchings`] | O(m (d + mn)), where the larger side has n vertices |
//! | one of a list | [`List`] | the length of the list |
//! | something else | your own [`DecisionSet`] | |

mod error;
mod groups;
mod list;
mod matchings;
mod network;
mod offer;
mod paths;
mod set;
mod spanning_trees;
mod top_m;

pub use error::DecisionError;
pub use groups::Groups;
pub use list::List;
pub use matchings::Matchings;
pub(crate) use offer::Offer;
pub use paths::Paths;
pub use set::{DecisionSet, Scratch};
pub(crate) use set::{cheapest, choose, contains, estimate_marginals, outweighing};
pub use spanning_trees::SpanningTrees;
pub use top_m::TopM;
