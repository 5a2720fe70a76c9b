//! Set cover in the abstract, and the greedy rule for it (Chvátal 1979).

use std::hint::black_box;

use fixedbitset::FixedBitSet;

use crate::Graph;

/// *Candidates*, each of which meets some *demands*. A *cover* is a set of candidates that meets every demand.
pub(crate) trait Incidence {
    fn candidate_count(&self) -> usize;
    fn demand_count(&self) -> usize;
    /// The demands that a candidate meets, in rising order.
    fn demands(&self, candidate: usize) -> impl ExactSizeIterator<Item = usize>;
    /// The candidates that meet a demand, in rising order.
    fn candidates(&self, demand: usize) -> impl ExactSizeIterator<Item = usize>;
}

/// Each vertex demands to be shown, so the covers are the dominating sets.
impl Incidence for Graph {
    fn candidate_count(&self) -> usize {
        self.vertex_count()
    }

    fn demand_count(&self) -> usize {
        self.vertex_count()
    }

    fn demands(&self, candidate: usize) -> impl ExactSizeIterator<Item = usize> {
        self.shows(candidate).iter().copied()
    }

    fn candidates(&self, demand: usize) -> impl ExactSizeIterator<Item = usize> {
        self.shown_by(demand).iter().copied()
    }
}

/// How many times over the candidates' demands may be counted afresh.
const RECOUNTS: usize = 16;

/// How many candidates' demands are fetched from memory together.
const BATCH: usize = 32;

/// Repeatedly takes the candidate that meets the most demands not yet met, the lowest-numbered among equals.
pub(crate) fn cover(problem: &impl Incidence) -> Vec<usize> {
    cover_with(problem, RECOUNTS)
}

/// A candidate's *gain* is first counted afresh whenever it is wanted, which reads memory in order and writes none. That
/// has no linear bound, so after `recounts` passes' worth, every gain is kept up to date instead.
pub(crate) fn cover_with(problem: &impl Incidence, recounts: usize) -> Vec<usize> {
    let candidates = 0..problem.candidate_count();
    let sizes = candidates.clone().map(|candidate| problem.demands(candidate).len());
    // A candidate waits in the bucket of a gain that it once had. Gains only fall, so it moves down when its turn comes.
    let mut buckets = vec![Vec::new(); sizes.clone().max().map_or(0, |size| size + 1)];
    sizes.clone().zip(0_u32..).for_each(|(size, candidate)| buckets[size].push(candidate));
    let mut counts_left = sizes.sum::<usize>().saturating_mul(recounts);
    let count = |candidate, met: &FixedBitSet| problem.demands(candidate).filter(|&demand| !met[demand]).count();
    let mut gains: Option<Vec<u32>> = None;
    let mut met = FixedBitSet::with_capacity(problem.demand_count());
    let (mut set, mut unmet) = (Vec::new(), problem.demand_count());
    for level in (1..buckets.len()).rev() {
        let mut bucket = std::mem::take(&mut buckets[level]);
        bucket.sort();
        for batch in bucket.chunks(BATCH) {
            if gains.is_none() && counts_left == 0 {
                gains = Some(candidates.clone().map(|candidate| count(candidate, &met) as u32).collect());
            } else if gains.is_none() {
                // Touching each line of memory now lets the waits for them overlap.
                let lines = batch.iter().map(|&candidate| problem.demands(candidate as usize).step_by(8));
                black_box(lines.flatten().fold(0, |all, demand| all ^ demand));
            }
            for candidate in batch.iter().map(|&candidate| candidate as usize) {
                counts_left = counts_left.saturating_sub(problem.demands(candidate).len());
                let gain = gains.as_ref().map_or_else(|| count(candidate, &met), |gains| gains[candidate] as usize);
                if gain < level {
                    buckets[gain].push(candidate as u32);
                    continue;
                }
                set.push(candidate);
                unmet -= gain;
                if unmet == 0 {
                    return set;
                }
                for demand in problem.demands(candidate) {
                    if let (false, Some(gains)) = (met.put(demand), &mut gains) {
                        problem.candidates(demand).for_each(|other| gains[other] -= 1);
                    }
                }
            }
        }
    }
    set
}
