//! Which graphs make switching dear (Cesa-Bianchi, Cesari, Colomboni, Esposito, Fusco and Koren, *The Price of Partial
//! Information with Switching Costs*, 2026). We read that paper's formalisation in Lean, and not its text.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Graph;

/// What sets a graph's least worst-case regret when switches cost something. The hard classes carry a witness.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SwitchingClass {
    /// No vertex shows this one, so regret is linear.
    Unobservable(usize),
    /// Every vertex is shown, but none shows both of these two. Regret grows as γ^(1/3) T^(2/3), up to logarithms.
    Observable([usize; 2]),
    /// Of every two vertices, one shows both. Regret grows as √T, up to logarithms.
    StronglyRevealing,
}

impl SwitchingClass {
    /// The vertices that keep the graph out of an easier class.
    pub fn witness(&self) -> &[usize] {
        match self {
            Self::Unobservable(unseen) => std::slice::from_ref(unseen),
            Self::Observable(pair) => pair,
            Self::StronglyRevealing => &[],
        }
    }

    /// Why `graph` is in this class, in words. They hold the vertices' names, which are the user's text, between `quote`s.
    pub fn reason(&self, graph: &Graph, quote: char) -> String {
        let name = |vertex| format!("{quote}{}{quote}", graph.name(vertex));
        match *self {
            Self::Unobservable(unseen) => format!("no action shows {}", name(unseen)),
            Self::Observable([one, other]) => {
                format!("neither {} nor {} shows both", name(one), name(other))
            }
            Self::StronglyRevealing => "of every two actions, one shows both".into(),
        }
    }

    /// How the least worst-case regret grows with two actions or more, in words.
    pub fn rate(&self) -> &'static str {
        match self {
            Self::Unobservable(_) => "T",
            Self::Observable(_) => "γ^(1/3) T^(2/3), up to logarithms",
            Self::StronglyRevealing => "√T, up to logarithms",
        }
    }
}

impl fmt::Display for SwitchingClass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Unobservable(_) => "unobservable",
            Self::Observable(_) => "observable",
            Self::StronglyRevealing => "strongly-revealing",
        })
    }
}

/// The witness that a graph has no [revealing order](Graph::revealing_order).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unordered {
    /// Two vertices or more, in rising order, of which none shows them all.
    pub vertices: Vec<usize>,
}

impl Graph {
    /// The graph's class under switching costs, in time linear in its arcs.
    ///
    /// ```
    /// use sidelong_graphs::{SwitchingClass, generate};
    ///
    /// assert_eq!(generate::total_order(5)?.switching_class(), SwitchingClass::StronglyRevealing);
    /// assert_eq!(generate::path(3)?.switching_class(), SwitchingClass::Observable([0, 2]));
    /// # Ok::<(), sidelong_graphs::GraphError>(())
    /// ```
    pub fn switching_class(&self) -> SwitchingClass {
        let vertices = 0..self.vertex_count();
        if let Some(unseen) = vertices.clone().find(|&vertex| self.shown_by(vertex).is_empty()) {
            return SwitchingClass::Unobservable(unseen);
        }
        let is_looped = Vec::from_iter(vertices.clone().map(|vertex| !self.is_blind(vertex)));
        let mut marked_for = vec![usize::MAX; vertices.end];
        for one in vertices.clone() {
            let showing_both = self.shown_by(one).iter().filter(|&&other| is_looped[other]);
            let shown_with_it = if is_looped[one] { self.shows(one) } else { &[] };
            showing_both.chain(shown_with_it).chain([&one]).for_each(|&other| marked_for[other] = one);
            // A search that fails has looked at no more vertices than were marked.
            if let Some(other) = vertices.clone().find(|&other| marked_for[other] != one) {
                return SwitchingClass::Observable([one, other]);
            }
        }
        SwitchingClass::StronglyRevealing
    }

    /// An order in which each vertex but the first shows itself and all earlier ones, in time linear in the arcs.
    ///
    /// It is found from the end, by taking out a vertex that shows all that are left. Where several do, `choose` is told
    /// how many, and picks one by a number below that. The choice never decides whether there is an order.
    ///
    /// ```
    /// use sidelong_graphs::{Graph, generate};
    ///
    /// assert_eq!(generate::revealing(2)?.revealing_order(|_| 0), Ok(vec![1, 0]));
    /// let triangle = Graph::directed(3, [(0, 1), (1, 2), (2, 0)])?;
    /// assert_eq!(triangle.revealing_order(|_| 0).unwrap_err().vertices, [0, 1, 2]);
    /// # Ok::<(), sidelong_graphs::GraphError>(())
    /// ```
    pub fn revealing_order(&self, mut choose: impl FnMut(usize) -> usize) -> Result<Vec<usize>, Unordered> {
        let mut left = Vec::from_iter(0..self.vertex_count());
        let mut shown_of_left = Vec::from_iter(left.iter().map(|&vertex| self.shows(vertex).len()));
        let mut order = Vec::new();
        while left.len() > 1 {
            let tops = Vec::from_iter((0..left.len()).filter(|&place| shown_of_left[left[place]] == left.len()));
            let top = match tops[..] {
                [] => return Err(Unordered { vertices: left }),
                [only] => left.remove(only),
                _ => left.remove(tops[choose(tops.len())]),
            };
            self.shown_by(top).iter().for_each(|&viewer| shown_of_left[viewer] -= 1);
            order.push(top);
        }
        Ok(left.into_iter().chain(order.into_iter().rev()).collect())
    }
}
