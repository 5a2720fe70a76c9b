//! Losses given as a table, with a row for each round and a column for each action.

mod cell;
mod columns;
mod error;
mod frame;
mod header;
mod layout;
mod long;
mod number;
mod options;
mod read;
mod room;
mod rounds;
mod time;
mod values;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use nalgebra::DMatrix;
use sidelong_graphs::Graph;
use sidelong_text::{TextFile, folded, look_alikes};

pub use cell::{Cell, Cells};
pub use error::{MAX_TABLE_CELLS, TableError, TableFault};
pub use frame::{Frame, FrameColumn};
pub use options::{Dates, Order, TableOptions};
use read::Holding;
use values::Origin;
pub use values::{RowContexts, RowOrder, TableValues};

use crate::Adversary;

/// Running totals are kept after every this many rounds.
const BLOCK: usize = 16;

/// A loss for each round and action, from a file or a matrix.
///
/// It takes 8.5 bytes a loss, which its clones share. A loss and a total over any range each cost O(1).
///
/// ```
/// use nalgebra::DMatrix;
/// use sidelong_adversaries::{Adversary, LossTable};
///
/// let mut table = LossTable::from_matrix(&DMatrix::from_row_slice(3, 2, &[0.0, 1.0, 0.5, 0.25, 1.0, 0.0]))?;
/// assert_eq!(table.round_count(), Some(3));
/// assert_eq!(table.mean_total(0..2, 1), 1.25);
/// # Ok::<(), sidelong_adversaries::TableError>(())
/// ```
#[derive(Debug, Clone)]
pub struct LossTable {
    numbers: Arc<Numbers>,
    /// Each action's place among the table's columns of losses.
    places: Arc<[usize]>,
    /// In the order of the actions.
    names: Option<Arc<[String]>>,
    origin: Arc<Origin>,
    notes: Arc<[String]>,
}

/// Both matrices have a row for each action, so that a round lies in one piece.
#[derive(Debug)]
struct Numbers {
    losses: DMatrix<f64>,
    /// Column `b` is the sum of the first `b * BLOCK` rounds.
    running_totals: DMatrix<f64>,
}

/// What a table is read from. A path converts into one, and so does a reference to a [`Frame`].
#[derive(Debug, Clone)]
pub enum TableSource<'a> {
    /// Delimited text.
    File(TextFile),
    /// Columns in memory.
    Frame(&'a Frame<'a>),
}

impl<F: Into<TextFile>> From<F> for TableSource<'_> {
    fn from(file: F) -> Self {
        Self::File(file.into())
    }
}

impl<'a> From<&'a Frame<'a>> for TableSource<'a> {
    fn from(frame: &'a Frame<'a>) -> Self {
        Self::Frame(frame)
    }
}

impl TableSource<'_> {
    fn read(self, holding: Holding, options: &TableOptions) -> Result<TableValues, TableError> {
        let mut table = match self {
            Self::File(file) => {
                let table = options.check().map_err(Into::into).and_then(|()| read::read(&file, holding, options));
                table.map_err(|error| error.in_file(Some(&file.path)))?
            }
            Self::Frame(frame) => options.check().map_err(Into::into).and_then(|()| frame::read(frame, options))?,
        };
        if table.order() == RowOrder::Turned {
            table.take_fingerprint();
        }
        Ok(table)
    }
}

impl TableValues {
    /// Reads a table as [`LossTable::read`] does, but keeps its numbers as they are. The range only guides the reading
    /// of the layout, and any finite number is taken.
    pub fn read<'a>(source: impl Into<TableSource<'a>>, options: &TableOptions) -> Result<Self, TableError> {
        source.into().read(Holding::Losses, &TableOptions { is_raw: true, ..options.clone() })
    }

    /// Reads a file that has a row for each round and no actions. Its [`contexts`](Self::contexts) are the columns that
    /// the options name, or else all but an index.
    pub fn read_contexts(path: impl Into<TextFile>, options: &TableOptions) -> Result<Self, TableError> {
        TableSource::from(path).read(Holding::Contexts, options)
    }
}

impl LossTable {
    /// Reads a [`Frame`], or a file of delimited text, which may be compressed with gzip.
    ///
    /// Cells are separated by commas, semicolons, tabs, bars or spaces, and numbers may have a decimal comma or a
    /// per cent sign. A header is optional, and the table may be in long form. Titles, `#` comments and columns of
    /// dates, row numbers or text are left out, as [`notes`](Self::notes) says. A cell that is missing, is not a number
    /// or is out of range is an error, and so is a file that can be read in two ways, until an option settles it.
    pub fn read<'a>(source: impl Into<TableSource<'a>>, options: &TableOptions) -> Result<Self, TableError> {
        Self::assemble(source.into().read(Holding::Losses, options)?)
    }

    /// Copies a matrix with a row for each round, a column for each action, and entries in [0, 1].
    pub fn from_matrix(losses: &DMatrix<f64>) -> Result<Self, TableError> {
        Self::from_values(losses.transpose().data.into(), losses.ncols(), None, &TableOptions::new())
    }

    /// Takes numbers that lie round by round, with `actions` to a round. Of the options, the range and rewards apply.
    ///
    /// ```
    /// use sidelong_adversaries::{Adversary, LossTable, TableOptions};
    ///
    /// let (names, options) = (vec!["east".into(), "west".into()], TableOptions::new().with_range(0.0, 200.0));
    /// let mut table = LossTable::from_values(vec![50.0, 80.0, 100.0, 20.0], 2, Some(names), &options)?;
    /// assert_eq!(table.loss(1, 0), 0.5);
    /// # Ok::<(), sidelong_adversaries::TableError>(())
    /// ```
    pub fn from_values(
        mut values: Vec<f64>,
        actions: usize,
        names: Option<Vec<String>>,
        options: &TableOptions,
    ) -> Result<Self, TableError> {
        options.check()?;
        if values.is_empty() || actions == 0 {
            return Err(TableFault::NoLosses.into());
        }
        if let Some(names) = names.as_ref().filter(|names| names.len() != actions) {
            return Err(TableFault::NameCount { names: names.len(), actions }.into());
        }
        let (mut seen, listed) = (HashSet::new(), names.as_deref().unwrap_or_default());
        if let Some(column) = listed.iter().position(|name| !seen.insert(name)) {
            return Err(TableError::from(TableFault::RepeatedName(listed[column].clone())).in_column(column, None));
        }
        let at = |place: usize, fault: TableFault| {
            let name = listed.get(place % actions).map(String::as_str);
            fault.on_line(place / actions + 1).in_column(place % actions, name)
        };
        if !values.len().is_multiple_of(actions) {
            return Err(at(values.len(), TableFault::MissingCell));
        }
        for (place, value) in values.iter_mut().enumerate() {
            *value = options.loss(*value).map_err(|fault| at(place, fault))?;
        }
        let origin = Origin { columns: (0..actions).collect(), ..Origin::default() };
        Self::assemble(TableValues { values, actions, names, notes: Vec::new(), origin })
    }

    fn assemble(TableValues { values, actions, names, mut notes, origin }: TableValues) -> Result<Self, TableError> {
        let losses = DMatrix::from_vec(actions, values.len() / actions, values);
        let look_alikes = look_alikes(names.iter().flatten().map(String::as_str));
        notes.extend(look_alikes.map(|note| note + ", so they are different actions"));
        notes.extend((losses.nrows() == 1).then(|| "there is only one action, so nothing to choose".into()));
        let (actions, blocks, mut zeros) = (losses.nrows(), losses.ncols() / BLOCK + 1, Vec::new());
        room::make_room(&mut zeros, actions * blocks)?;
        zeros.resize(actions * blocks, 0.0);
        let mut running_totals = DMatrix::from_vec(actions, blocks, zeros);
        for block in 1..running_totals.ncols() {
            let rounds = losses.columns((block - 1) * BLOCK, BLOCK);
            for (place, losses) in rounds.row_iter().enumerate() {
                running_totals[(place, block)] = running_totals[(place, block - 1)] + losses.iter().sum::<f64>();
            }
        }
        Ok(Self {
            places: (0..losses.nrows()).collect(),
            numbers: Arc::new(Numbers { losses, running_totals }),
            names: names.map(Into::into),
            origin: Arc::new(origin),
            notes: notes.into(),
        })
    }

    /// Each action's name, if the table had a header.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// Each action's place among the table's columns of losses, from 0. They differ once it is
    /// [aligned](Self::aligned_to) to a graph that lists its vertices in another order.
    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// What the table's owner should be told, such as that a column was left out. A sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The date, time or other label of a round, counted from 0, if the table has any.
    pub fn label(&self, round: u64) -> Option<String> {
        let Origin { labels, is_reversed, .. } = &*self.origin;
        let later = labels.first()?.len().checked_sub(1)?.checked_sub(usize::try_from(round).ok()?)?;
        let row = if *is_reversed { later } else { round as usize };
        // A full date needs no count of rounds beside it.
        let shown = labels.iter().map(|column| column.get(row));
        let is_dated = time::has_year(labels[0].get(row)).is_some();
        let shown = shown.filter(|cell| !is_dated || cell.number().is_none());
        Some(shown.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" "))
    }

    /// Each round's context, if [the options](TableOptions::with_context) named its columns.
    pub fn contexts(&self) -> Option<&RowContexts> {
        self.origin.contexts.as_ref()
    }

    /// How the rounds came to be in their order.
    pub fn order(&self) -> RowOrder {
        self.origin.order
    }

    /// A checksum of what is played, where a checksum of the source may not settle that: if the rows were
    /// [turned](RowOrder::Turned), or if a frame gave anything but its columns of numbers as they stood.
    pub fn fingerprint(&self) -> Option<u32> {
        self.origin.fingerprint
    }

    /// The same numbers, shared, with action `v` standing for the graph's vertex `v`.
    ///
    /// Named columns are matched by name, in any order, and unnamed ones by position. Letter case, Unicode form,
    /// invisible characters and a space for an underscore count only where they tell two vertices apart. Every column
    /// needs a vertex, and every vertex a column.
    pub fn aligned_to(&self, graph: &Graph) -> Result<Self, TableError> {
        let (columns, vertices) = (self.places.len(), graph.vertex_count());
        let aligned = match &self.names {
            Some(names) => self.match_names(names, graph),
            None if columns == vertices => Ok(self.clone()),
            None => Err(TableFault::ColumnCount { columns, vertices }.into()),
        };
        aligned.map_err(|error| error.in_file(self.origin.path.as_deref()))
    }

    fn match_names(&self, names: &[String], graph: &Graph) -> Result<Self, TableError> {
        let in_header = |fault: TableFault| fault.on_line(self.origin.header_line.unwrap_or(1));
        let mut loose = None;
        let mut actions = vec![None; graph.vertex_count()];
        for (action, name) in names.iter().enumerate() {
            let refuse = |fault: TableFault| match self.origin.columns.get(self.places[action]) {
                Some(&column) => in_header(fault).in_column(column, None),
                None => fault.into(),
            };
            let vertex = graph
                .find(name)
                .or_else(|| *loose.get_or_insert_with(|| loose_names(graph)).get(&loosely(name))?)
                .ok_or_else(|| {
                    refuse(TableFault::UnknownName { name: name.clone(), example: graph.name(0).into_owned() })
                })?;
            if actions[vertex].replace(action).is_some() {
                return Err(refuse(TableFault::RepeatedName(name.clone())));
            }
        }
        if let Some(vertex) = actions.iter().position(Option::is_none) {
            return Err(in_header(TableFault::NoColumn(graph.name(vertex).into_owned())));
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

fn loosely(name: &str) -> String {
    folded(name).replace(' ', "_")
}

/// The vertex for each name spelt [`loosely`], or `None` where several have it.
fn loose_names(graph: &Graph) -> HashMap<String, Option<usize>> {
    let mut vertices = HashMap::new();
    for vertex in 0..graph.vertex_count() {
        vertices.entry(loosely(&graph.name(vertex))).and_modify(|found| *found = None).or_insert(Some(vertex));
    }
    vertices
}

impl Adversary for LossTable {
    fn action_count(&self) -> usize {
        self.places.len()
    }

    #[inline]
    fn loss(&mut self, round: u64, action: usize) -> f64 {
        self.numbers.losses[(self.places[action], round as usize)]
    }

    #[inline]
    fn mean_total(&mut self, rounds: Range<u64>, action: usize) -> f64 {
        let Numbers { losses, running_totals } = &*self.numbers;
        let (place, start, end) = (self.places[action], rounds.start as usize, rounds.end as usize);
        let add_up = |rounds: Range<usize>| rounds.fold(0.0, |total, round| total + losses[(place, round)]);
        let (first, last) = (start.div_ceil(BLOCK), end / BLOCK);
        if first >= last {
            return add_up(start..end);
        }
        // Rounding in the subtraction must not lift a total above its number of rounds.
        let blocks = running_totals[(place, last)] - running_totals[(place, first)];
        add_up(start..first * BLOCK) + blocks.min(((last - first) * BLOCK) as f64) + add_up(last * BLOCK..end)
    }

    fn loss_totals(&mut self, rounds: Range<u64>, actions: &[usize], totals: &mut [f64]) {
        for (total, &action) in totals.iter_mut().zip(actions) {
            *total = self.mean_total(rounds.clone(), action);
        }
    }

    fn round_count(&self) -> Option<u64> {
        Some(self.numbers.losses.ncols() as u64)
    }
}
