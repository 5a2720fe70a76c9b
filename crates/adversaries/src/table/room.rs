//! Growing a table within its limit.

use sidelong_text::{Fault, ReadError};

/// The most losses that a table may hold: 16 GB of them.
pub const MAX_TABLE_CELLS: usize = 2_000_000_000;

pub(super) fn too_large() -> ReadError {
    Fault::TooLarge
        .because(format!("the table is too large: it must fit in memory, with at most {MAX_TABLE_CELLS} losses"))
}

/// Grows by a quarter, so that even a move to a new block needs only 2.25 times the numbers' memory.
pub(super) fn make_room<T>(losses: &mut Vec<T>, more: usize) -> Result<(), ReadError> {
    let needed = losses.len() + more;
    let fits = needed <= MAX_TABLE_CELLS
        && (needed <= losses.capacity() || losses.try_reserve_exact(more.max(losses.len() / 4)).is_ok());
    if fits { Ok(()) } else { Err(too_large()) }
}
