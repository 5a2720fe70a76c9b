//! Matches a table's columns to a graph's vertices.

use std::cell::LazyCell;

use sidelong_graphs::Graph;
use sidelong_text::{Fault, ReadError, finder, look_alikes, quote};

use super::LossTable;
use super::layout::misnamed;

impl LossTable {
    /// The same numbers, shared, with action `v` standing for the graph's vertex `v`.
    ///
    /// Named columns are matched by name, in any order, and unnamed ones by position. Letter case, Unicode form,
    /// invisible characters and a space for an underscore count only where they tell two vertices apart. Every column
    /// needs a vertex, and every vertex a column.
    pub fn aligned_to(&self, graph: &Graph) -> Result<Self, ReadError> {
        let (columns, vertices) = (self.places.len(), graph.vertex_count());
        let aligned = match &self.names {
            Some(names) => self.match_names(names, graph),
            None if columns == vertices => Ok(self.clone()),
            None => Err(Fault::Mismatch
                .because(format!("the table has {columns} columns of losses, but the graph has {vertices} vertices"))),
        };
        aligned.map_err(|error| error.in_file(self.table.path.as_deref()))
    }

    fn match_names(&self, names: &[String], graph: &Graph) -> Result<Self, ReadError> {
        let line = self.table.header_line.unwrap_or(1);
        let alike = LazyCell::new(|| finder((0..graph.vertex_count()).map(|vertex| graph.name(vertex))));
        let mut actions = vec![None; graph.vertex_count()];
        for (action, name) in names.iter().enumerate() {
            let refuse = |error: ReadError| match self.table.columns.get(self.places[action]) {
                Some(&column) => Err(error.in_cell(line, column, None)),
                None => Err(error),
            };
            let Some(vertex) = graph.find(name).or_else(|| alike(name)) else {
                let cause = format!("the graph has no vertex {} (its first is {})", quote(name), quote(&graph.name(0)));
                let advice = "; use the graph's names, or delete the header to match columns by position";
                return refuse(Fault::Mismatch.because(cause + advice));
            };
            if actions[vertex].replace(action).is_some() {
                return refuse(misnamed(name));
            }
        }
        if let Some(vertex) = actions.iter().position(Option::is_none) {
            let cause = format!("no column is named for the graph's vertex {}", quote(&graph.name(vertex)));
            return Err(Fault::Mismatch.at(line, cause));
        }
        let actions = actions.into_iter().flatten();
        let is_unlike = |(vertex, action): &(usize, usize)| {
            graph.name(*vertex).to_lowercase().replace(' ', "_") != names[*action].to_lowercase().replace(' ', "_")
        };
        let unlike = actions.clone().enumerate().find(is_unlike);
        let note = unlike.and_then(|(vertex, action)| look_alikes([&*graph.name(vertex), &*names[action]]));
        let note = note.map(|note| note + " in the graph and the table, and were taken for one");
        Ok(Self {
            notes: self.notes.iter().cloned().chain(note).collect(),
            places: actions.clone().map(|action| self.places[action]).collect(),
            names: Some(actions.map(|action| names[action].clone()).collect()),
            ..self.clone()
        })
    }
}
