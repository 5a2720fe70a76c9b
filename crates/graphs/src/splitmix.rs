//! SplitMix64 (Steele, Lea and Flood 2014), read by index. It is here because every layer above draws from it.

/// What each step adds to the state.
pub const INCREMENT: u64 = 0x9e37_79b9_7f4a_7c15;

/// 2^53: what an output's top 53 bits are divided by to fall in [0, 1).
pub const UNIT: f64 = (1u64 << 53) as f64;

/// The output for a state.
#[inline(always)]
pub fn mix(state: u64) -> u64 {
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}

/// The output after this many steps from `seed`. The generator's first is that of one step.
#[inline(always)]
pub fn output(seed: u64, steps: u64) -> u64 {
    mix(seed.wrapping_add(steps.wrapping_mul(INCREMENT)))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    #[test]
    fn it_is_the_published_generator() {
        let mut generator = rand_xoshiro::SplitMix64::seed_from_u64(7);
        assert!((1..100).all(|steps| super::output(7, steps) == generator.next_u64()));
    }
}
