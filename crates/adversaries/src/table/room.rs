//! Growing a table within its limit.

use super::{MAX_TABLE_CELLS, TableFault};

/// Grows by a quarter, so that even a move to a new block needs only 2.25 times the numbers' memory.
pub(super) fn make_room<T>(losses: &mut Vec<T>, more: usize) -> Result<(), TableFault> {
    let needed = losses.len() + more;
    let fits = needed <= MAX_TABLE_CELLS
        && (needed <= losses.capacity() || losses.try_reserve_exact(more.max(losses.len() / 4)).is_ok());
    if fits { Ok(()) } else { Err(TableFault::TooLarge) }
}
