//! Losses that wander.

use crate::error::{check_fraction, require};
use crate::{AdversaryError, LossTable, Noise};

/// The most losses that are drawn, since all are kept: 850 MB.
const MAX_CELLS: f64 = 1e8;

/// `random-walks`: each action's loss starts uniform in [0, 1], moves by N(0, `step`²) in each round, and is held
/// inside [0, 1]. Rounds × actions may be at most 10^8.
pub fn random_walks(actions: usize, rounds: u64, step: f64, seed: u64) -> Result<LossTable, AdversaryError> {
    check_fraction("the step", step)?;
    let cells = actions as f64 * rounds as f64;
    require((1.0..=MAX_CELLS).contains(&cells), "the number of rounds × actions", cells, "from 1 to 10^8")?;
    let (noise, mut losses) = (Noise::new(seed, actions), Vec::with_capacity(cells as usize));
    let mut walks = Vec::from_iter((0..actions).map(|action| noise.uniform(0, action)));
    for next in 1..=rounds {
        losses.extend_from_slice(&walks);
        for (action, loss) in walks.iter_mut().enumerate() {
            *loss = (*loss + step * noise.normal(next, action)).clamp(0.0, 1.0);
        }
    }
    LossTable::from_losses(losses, actions).map_err(|_| AdversaryError::NoActions)
}
