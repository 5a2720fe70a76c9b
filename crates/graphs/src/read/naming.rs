//! From the names in a file to vertices.

use std::collections::HashMap;

use sidelong_text::{decimal, look_alikes, quote};

use crate::GraphError;
use crate::graph::{check_room, check_size};

/// Sorts the names if all are numbers. Two that may have been meant as one bring a note.
pub(super) fn in_order(mut names: Vec<String>, arcs: &mut [(u32, u32)], notes: &mut Vec<String>) -> Vec<String> {
    // The second key tells apart whole numbers too long for a float.
    let value =
        |(name, vertex): (&String, u32)| decimal(name).map(|it| (it, name.parse().unwrap_or(it as i128), vertex));
    let Some(mut values) = names.iter().zip(0..).map(value).collect::<Option<Vec<(f64, i128, u32)>>>() else {
        notes.extend(
            look_alikes(names.iter().map(String::as_str)).map(|note| note + ", so they are different vertices"),
        );
        return names;
    };
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    if let Some(pair) = values.windows(2).find(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1)) {
        let [one, other] = [pair[0].2, pair[1].2].map(|vertex| quote(&names[vertex as usize]));
        notes.push(format!("{one} and {other} are spelt differently, so they are different vertices"));
    }
    let mut places = vec![0; names.len()];
    values.iter().zip(0..).for_each(|(value, place)| places[value.2 as usize] = place);
    arcs.iter_mut().for_each(|arc| *arc = (places[arc.0 as usize], places[arc.1 as usize]));
    values.iter().map(|value| std::mem::take(&mut names[value.2 as usize])).collect()
}

/// The value of a whole number written in the usual way, with no sign and no leading zero.
#[inline]
pub(super) fn plain(name: &str) -> Option<usize> {
    if name.len() > 1 && name.starts_with(['0', '+']) { None } else { name.parse().ok() }
}

/// Numbers names as they appear.
pub(super) struct Interner {
    pub(super) names: Vec<String>,
    /// For small whole numbers, which most files use: the vertex plus one, or zero.
    by_value: Vec<u32>,
    pub(super) by_name: HashMap<String, u32>,
}

impl Interner {
    pub(super) fn new(bytes: usize) -> Self {
        Self {
            names: Vec::new(),
            by_value: vec![0; (bytes / 4).min(check_room(bytes).map_or(0, |()| bytes))],
            by_name: HashMap::new(),
        }
    }

    #[inline]
    pub(super) fn number(&mut self, name: &str) -> Result<u32, GraphError> {
        let next = self.names.len() as u32;
        if let Some(slot) = plain(name).and_then(|value| self.by_value.get_mut(value)) {
            if *slot != 0 {
                return Ok(*slot - 1);
            }
            *slot = next + 1;
        } else if let Some(&vertex) = self.by_name.get(name) {
            return Ok(vertex);
        } else {
            self.by_name.insert(name.into(), next);
        }
        if next.is_multiple_of(1 << 16) {
            // Room for the tables to double, and for the names to be sorted and compared.
            check_room(self.names.len() * 160)?;
        }
        self.names.push(name.into());
        check_size(self.names.len(), 0).map(|()| next)
    }
}
