//! From a file's bytes to rows of cells, each with its line. Sidelong's readers of graphs and of loss tables stand on
//! this, and their options are what a program needs: it seldom has cause to depend on this crate.
//!
//! A [`Source`] gives whole lines of UTF-8, and a [`Sheet`] cuts them into [`Row`]s.

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

mod cell;

mod error;

mod key;

mod separator;

mod source;

mod rows;

mod sheet;

mod notes;

pub use cell::{decimal, finder, folded, is_digits, is_word, look_alikes, number, printable, quote};
pub use error::{Fault, ReadError};
pub use key::{Key, Takes, set_chosen, set_columns, set_parsed};
pub use notes::{Tally, left_out};
pub use rows::{MAX_ROW_BYTES, Row, Rows};
pub use separator::Separator;
pub use sheet::{Header, Sheet, find_column};
pub use source::{Source, TextFile};
