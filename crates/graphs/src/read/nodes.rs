//! What GraphML and GML share: nodes that are declared with an id, and edges that refer to it.

use std::collections::HashSet;

use sidelong_text::{decimal, is_digits, look_alikes, quote};

use super::listing::{Findings, push};
use super::naming::Interner;
use super::{Fault, ReadError, ReadOptions};
use crate::Graph;

/// The nodes and edges met so far. A place is a byte's offset in the text.
pub(super) struct Nodes<'a> {
    text: &'a str,
    /// The attributes that may name the vertices, best first.
    attributes: Vec<&'a str>,
    ids: Interner,
    /// Where each id was first met, and the vertex that has it.
    known: Vec<(usize, Option<u32>)>,
    /// Each vertex's id, and its value of each of the `attributes`.
    vertices: Vec<(u32, [Option<String>; 2])>,
    /// The edges that say they are undirected, those that say they are arcs, and those that do not say.
    pairs: [Vec<(u32, u32)>; 3],
}

impl<'a> Nodes<'a> {
    pub(super) fn new(text: &'a str, options: &'a ReadOptions, attributes: [&'a str; 2]) -> Self {
        let attributes = options.names.as_deref().map_or(attributes.into(), |name| vec![name]);
        let ids = Interner::new(text.len() / 4);
        Self { text, attributes, ids, known: Vec::new(), vertices: Vec::new(), pairs: Default::default() }
    }

    pub(super) fn fault(&self, place: usize, problem: impl ToString) -> ReadError {
        let before = &self.text.as_bytes()[..place.min(self.text.len().saturating_sub(1))];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        Fault::Malformed.at(line, sidelong_text::printable(&problem.to_string()))
    }

    fn id(&mut self, place: usize, id: Option<&str>, what: &str) -> Result<u32, ReadError> {
        let number = self.ids.number(id.ok_or_else(|| self.fault(place, format!("this has no `{what}`")))?)?;
        self.known.resize(self.ids.names.len(), (place, None));
        Ok(number)
    }

    pub(super) fn node(&mut self, place: usize, id: Option<&str>) -> Result<(), ReadError> {
        let number = self.id(place, id, "id")?;
        if self.known[number as usize].1.replace(self.vertices.len() as u32).is_some() {
            return Err(self.fault(place, format!("an earlier node has the id {} too", quote(id.unwrap_or_default()))));
        }
        self.vertices.push((number, [None, None]));
        Ok(())
    }

    /// Gives the latest node an attribute, which is kept if it may be its name.
    pub(super) fn describe(&mut self, attribute: &str, value: impl FnOnce() -> String) {
        let slot = self.attributes.iter().position(|wanted| wanted.eq_ignore_ascii_case(attribute));
        if let (Some(slot), Some((_, values))) = (slot, self.vertices.last_mut()) {
            values[slot] = Some(value()).filter(|value| !value.is_empty());
        }
    }

    /// Whether a word says that edges are arcs.
    pub(super) fn direction(&self, place: usize, word: &str) -> Result<bool, ReadError> {
        match word.to_lowercase().as_str() {
            "1" | "true" | "directed" => Ok(true),
            "0" | "false" | "undirected" => Ok(false),
            _ => Err(self.fault(place, format!("{} says neither directed nor undirected", quote(word)))),
        }
    }

    pub(super) fn edge(
        &mut self,
        place: usize,
        ends: [Option<&str>; 2],
        is_arc: Option<bool>,
    ) -> Result<(), ReadError> {
        let pair = (self.id(place, ends[0], "source")?, self.id(place, ends[1], "target")?);
        Ok(push(&mut self.pairs[is_arc.map_or(2, usize::from)], pair)?)
    }

    /// The graph. `are_arcs` is for the edges that do not say. `ids_are_names` keeps the ids, unless they only number
    /// the nodes.
    pub(super) fn graph(
        mut self,
        are_arcs: bool,
        ids_are_names: bool,
        options: &ReadOptions,
        findings: &mut Findings,
    ) -> Result<Graph, ReadError> {
        if let Some(id) = self.known.iter().position(|known| known.1.is_none()) {
            return Err(self.fault(self.known[id].0, format!("no node has the id {}", quote(&self.ids.names[id]))));
        }
        let [mut edges, mut pairs, unsaid] = std::mem::take(&mut self.pairs);
        if are_arcs { &mut pairs } else { &mut edges }.extend(unsaid);
        let directed = options.directed || !pairs.is_empty() || are_arcs && edges.is_empty();
        for (from, to) in edges {
            push(&mut pairs, (from, to))?;
            if directed {
                push(&mut pairs, (to, from))?;
            }
        }
        let names = self.names(ids_are_names, options, &mut findings.notes)?;
        findings.notes.extend(look_alikes(names.iter().copied()));
        // Numbered nodes are in rising order, as in an edge list, since unnamed columns follow this order.
        let ids = self.vertices.iter().map(|vertex| numbering(&self.ids.names[vertex.0 as usize]));
        let numbers = names.iter().map(|name| decimal(name)).collect::<Option<Vec<_>>>().or_else(|| ids.collect());
        let (mut order, mut places) = (Vec::from_iter(0..names.len()), vec![0; names.len()]);
        if let Some(numbers) = numbers {
            order.sort_by(|&one, &other| numbers[one].total_cmp(&numbers[other]));
        }
        order.iter().zip(0..).for_each(|(&node, place)| places[node] = place);
        let vertex = |id: u32| places[self.known[id as usize].1.unwrap_or_default() as usize];
        pairs.iter_mut().for_each(|pair| *pair = (vertex(pair.0), vertex(pair.1)));
        Ok(findings.graph(names.len(), &pairs, directed)?.with_names(order.iter().map(|&node| names[node]))?)
    }

    fn names(
        &self,
        ids_are_names: bool,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Vec<&str>, ReadError> {
        let ids: Vec<&str> = self.vertices.iter().map(|vertex| self.ids.names[vertex.0 as usize].as_str()).collect();
        let are_numbers = ids.iter().all(|id| numbering(id).is_some());
        if options.names.as_ref().map_or(ids_are_names && !are_numbers, |name| name == "id") {
            return Ok(ids);
        }
        for (slot, attribute) in self.attributes.iter().enumerate() {
            let values = || self.vertices.iter().filter_map(|vertex| vertex.1[slot].as_deref());
            let (distinct, attribute) = (values().collect::<HashSet<_>>().len(), quote(attribute));
            if distinct == ids.len() {
                let is_choice = ids_are_names && options.names.is_none() && !values().eq(ids.iter().copied());
                notes.extend(is_choice.then(|| format!("the vertices are named by their {attribute} (see --names)")));
                return Ok(values().collect());
            }
            let problem = format!("not every node has a {attribute} of its own");
            if options.names.is_some() {
                return Err(self.fault(0, format!("{problem}: pass --names id")));
            }
            notes.extend((distinct > 0).then(|| format!("{problem}, so that does not name the vertices")));
        }
        Ok(ids)
    }
}

/// The number in an id such as `7` or `n7`.
fn numbering(id: &str) -> Option<f64> {
    Some(id.strip_prefix('n').unwrap_or(id).trim_end_matches(".0")).filter(|digits| is_digits(digits))?.parse().ok()
}
