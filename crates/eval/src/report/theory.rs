//! What the theory says of a game's graph.

use sidelong_algorithms::ActionSpace;

use super::{number, text};

/// The most members of the floor's set that are named.
const MAX_NAMED: usize = 12;

/// A paragraph on the graph's class under switching costs, with the reason and any floor at this horizon. The classes
/// are for one fixed graph, on which there is a choice to make.
pub(crate) fn theory(space: &ActionSpace, horizon: u64) -> Option<String> {
    if space.decisions().is_some() || space.graphs_change() || space.action_count() == 1 {
        return None;
    }
    let (graph, class) = (space.graph(), space.graph().switching_class());
    let floor = space.few_observers().map_or(String::new(), |found| {
        let names = Vec::from_iter(found.set().iter().take(MAX_NAMED).map(|&member| text::name(&graph.name(member))));
        let (value, size, observers) = (number::rounded(found.floor(horizon)), found.set().len(), found.observers());
        let (names, more) = (names.join(", "), if size > MAX_NAMED { ", …" } else { "" });
        format!(
            " Where every switch costs 1 or more, no learner's worst mean regret at this horizon is under {value}. That \
             floor comes from {size} actions ({names}{more}), of which no action shows more than {observers}."
        )
    });
    let (reason, rate) = (text::shortened(&class.reason(graph, '"'), 1.0, 200.0), class.rate());
    Some(format!(
        "Under switching costs the graph is {class}, since {reason}. So the least regret that can be guaranteed on all \
         oblivious losses grows as {rate}.{floor} These losses may be easier."
    ))
}
