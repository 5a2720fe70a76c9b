//! Check 8: the construction for graphs that change, from memory of Appendix I of Arora, Marinov and Mohri (2019).

use sidelong_adversaries::{ActiveSet, Adversary, Construction, GraphSequence, MultiScaleWalk, RovingHub};
use sidelong_algorithms::{ActionSpace, Setting};
use sidelong_eval::Registry;
use sidelong_eval::report::Table;
use sidelong_eval::statistics::Estimate;
use sidelong_graphs::{Budget, domination, independence};

use super::information::{EPSILON, HORIZON, PER_STEP, SIGMA, record, switches};
use super::structure::bias_score;
use super::{learners, levels, repeat};
use crate::findings::Section;
use crate::verdict::{TOLERATED_ERRORS, Verdict, errors_from, figure, greatest, least, shifted};
use crate::{Result, runs};

/// The a at which information is measured.
const SIZE: usize = 64;

pub fn check(section: &mut Section) -> Result<()> {
    section.paragraph(
        "This construction † is from memory of Appendix I of Arora, Marinov and Mohri (2019), which we could not read. \
         Of 2a actions, the first a are active, each with noise of its own, and have no edges among them. The others \
         form a clique and lose 1. In each round one of the clique, drawn afresh, is joined to all the active ones.",
    );
    structure(section)?;
    information(section)?;
    regret(section)
}

fn structure(section: &mut Section) -> Result<()> {
    let (rounds, mut unfit_rounds, mut unfit_draws, mut scores) = (4_000, 0, 0, Vec::new());
    for size in [2, 3, 5, 8] {
        let graphs = RovingHub::new(size)?;
        let found = repeat(rounds, |round| {
            let graph = graphs.graph(size as u64, round)?;
            let [gamma, alpha] = [domination, independence].map(|solve| solve(&graph, Budget::default()));
            let is_fit = [gamma.lower(), gamma.upper(), alpha.lower(), alpha.upper()] == [1, 1, size + 1, size + 1];
            Ok((is_fit, gamma.set()[0] % size))
        })?;
        unfit_rounds += found.iter().filter(|round| !round.0).count();
        let pairs = found.chunks(2).map(|pair| (size * size, pair[0].1 * size + pair[1].1));
        scores.extend((rounds >= 10 * (size * size) as u64).then(|| bias_score(&Vec::from_iter(pairs))));

        let construction = Construction::new(graphs.union(), ActiveSet::Independent)?;
        for seed in 0..20 {
            let mut losses = construction.draw(HORIZON, seed)?;
            let is_active = losses.active().iter().copied().eq(0..size) && losses.has_independent_noise();
            unfit_draws += usize::from(!is_active || (size..2 * size).any(|action| losses.loss(seed, action) != 1.0));
        }
    }
    let hubs = "8. two rounds' hubs are uniform and independent: worst χ², as a normal score";
    section
        .verdict(Verdict::at_most("8. rounds where γ = 1 and α = a + 1 are not proved", unfit_rounds as f64, 0.0))
        .verdict(Verdict::agrees(hubs, greatest(scores)))
        .verdict(Verdict::at_most("8. draws whose active set, noise or clique is wrong", unfit_draws as f64, 0.0));
    Ok(())
}

/// uᵀ Σ⁻¹ v, where Σ is the covariance over σ² of the active losses that were seen.
///
/// Each is the walk plus noise of its own, so by Woodbury's identity this is `product`, which is uᵀv, less a form in
/// the two vectors' `sums` for each time. The walk is a tree, so that form comes from eliminating children first.
fn inner(counts: &[f64], product: f64, mut sums: [Vec<f64>; 2]) -> f64 {
    let (mut pivots, mut explained) = (Vec::from_iter(counts.iter().map(|count| count + 1.0)), 0.0);
    for time in (1..counts.len()).rev() {
        let (parent, pivot) = (MultiScaleWalk::parent(time as u64) as usize, pivots[time]);
        explained += sums[0][time] * sums[1][time] / pivot;
        pivots[parent] += 1.0 - 1.0 / pivot;
        sums.iter_mut().for_each(|sums| sums[parent] += sums[time] / pivot);
    }
    product - explained
}

/// What one sequence of actions can tell, on its own graphs.
struct Observation {
    switches: f64,
    clique_rounds: f64,
    /// The exact KL divergence between "it is best" and "none is", averaged over the active actions.
    divergence: f64,
    /// On fresh losses, the log-likelihood ratio for the best action, less its divergence.
    surprise: f64,
}

impl Observation {
    fn new(actions: &[usize], graphs: &RovingHub, seed: u64, construction: &Construction) -> Result<Self> {
        let mut losses = construction.draw(HORIZON, !seed)?;
        let (best, times) = (losses.best(), actions.len() + 1);
        let (mut counts, mut sums, mut of_best) = (vec![0.0; times], vec![0.0; times], 0.0);
        let mut is_seen = vec![vec![0.0; times]; SIZE];
        for ((round, time), &action) in (0..).zip(1..).zip(actions) {
            for &shown in graphs.graph(seed, round)?.shows(action).iter().take_while(|&&shown| shown < SIZE) {
                let deviation = (losses.loss(round, shown) - 0.5) / SIGMA;
                (counts[time], sums[time], is_seen[shown][time]) = (counts[time] + 1.0, sums[time] + deviation, 1.0);
                of_best += if shown == best { deviation } else { 0.0 };
            }
        }
        let divergence = |seen: &Vec<f64>| PER_STEP * inner(&counts, seen.iter().sum(), [seen.clone(), seen.clone()]);
        let shift = -EPSILON / SIGMA * inner(&counts, of_best, [is_seen[best].clone(), sums]);
        Ok(Self {
            switches: switches(actions),
            clique_rounds: actions.iter().filter(|&&action| action >= SIZE).count() as f64,
            divergence: is_seen.iter().map(divergence).sum::<f64>() / SIZE as f64,
            surprise: shift - 2.0 * divergence(&is_seen[best]),
        })
    }

    /// The most divergence that an uninformed learner can expect for what it has paid.
    fn limit(&self) -> f64 {
        PER_STEP * (2.0 * levels(HORIZON) * self.switches + self.clique_rounds) / SIZE as f64
    }
}

/// The action of a round, given the graphs and their seed.
type Rule = fn(&RovingHub, u64, u64) -> usize;

/// Each visitor's label, its rule unless it is a learner, and whether it is informed.
const VISITORS: [(&str, Option<Rule>, bool); 7] = [
    ("sits in the clique", Some(|_, _, _| SIZE), false),
    ("follows the last round's hub", Some(|graphs, seed, round| graphs.hub(seed, round.max(1) - 1)), false),
    ("exp3-set, batch = 10", None, false),
    ("ucb-n, batch = 10", None, false),
    ("thompson-n, batch = 10", None, false),
    ("follows this round's hub", Some(RovingHub::hub), true),
    ("self-tuning", None, true),
];

fn information(section: &mut Section) -> Result<()> {
    let graphs = RovingHub::new(SIZE)?;
    let construction =
        Construction::new(graphs.union(), ActiveSet::Independent)?.with_sigma(SIGMA).with_epsilon(EPSILON);
    let mut table = Table::new(["visitor", "informed", "switches", "rounds in the clique", "KL divergence ÷ limit"]);
    let (mut shares, mut surprises) = ([Vec::new(), Vec::new()], Vec::new());
    for ((label, rule, informed), place) in VISITORS.into_iter().zip(0..) {
        let setting = Setting::new(ActionSpace::from(graphs.union()).with_changing_graphs(informed)?);
        let (setting, runs) = (setting.with_horizon(HORIZON)?, 60);
        let seen = repeat(runs, |run| {
            let seed = place * runs + run;
            let mut losses = construction.draw(HORIZON, seed)?;
            let actions = match rule {
                Some(rule) => (0..HORIZON).map(|round| rule(&graphs, seed, round)).collect(),
                None => record(runs::live(label, &setting, seed)?, &mut losses, Some((&graphs, seed)))?,
            };
            Observation::new(&actions, &graphs, seed, &construction)
        })?;
        let mean_of = |figure: fn(&Observation) -> f64| Estimate::of(seen.iter().map(figure));
        let limit = mean_of(Observation::limit).mean();
        let share = Estimate::of(seen.iter().map(|seen| seen.divergence / limit));
        shares[usize::from(informed)].push(shifted(share, -TOLERATED_ERRORS));
        surprises.extend(seen.iter().map(|seen| seen.surprise / seen.divergence.sqrt()));
        let counts = [mean_of(|seen| seen.switches), mean_of(|seen| seen.clique_rounds)].map(|it| figure(it.mean()));
        let is_informed = if informed { "yes" } else { "no" };
        table.row([label.into(), is_informed.into()].into_iter().chain(counts).chain([share.to_string()]));
    }
    let [uninformed, informed] = shares;
    let ratio = "8. mean log-likelihood ratio from KL, in standard errors";
    section
        .verdict(Verdict::agrees(ratio, errors_from(Estimate::of(surprises), 0.0)))
        .verdict(Verdict::at_most("8. uninformed: greatest (KL − 4.5 s.e.) ÷ limit", greatest(uninformed), 1.0))
        .verdict(Verdict::at_least("8. control, informed: least (KL − 4.5 s.e.) ÷ limit", least(informed), 1.0))
        .paragraph(format!(
            "A switch tells about the two actions that it touches, as in check 4. A round at the hub tells (ε/σ)²/2 \
             about every active action, but a learner that is not told the graph meets the hub once in a tries. So its \
             KL divergence, averaged over the active actions, is at most (ε/σ)²/2 × (2 (⌊log₂T⌋ + 1) × switches + \
             rounds in the clique)/a ‡. The table has the exact divergence of each sequence of actions, at a = {SIZE} \
             and T = {}, and replaying the sequences on fresh losses confirms it.",
            figure(HORIZON as f64)
        ))
        .table(table);
    Ok(())
}

fn regret(section: &mut Section) -> Result<()> {
    let (size, gaps, (horizon, repeats)) = (32, [0.4, 0.1, 0.025, 0.006], (1 << 15, 4));
    let batched = ["exp3-set", "exp3-ix", "ucb-n", "thompson-n"].map(|kind| (format!("{kind}, batch = 'auto'"), false));
    let (mut table, mut worst) = (Table::new(["learner", "informed", "worst regret over ε"]), [Vec::new(), Vec::new()]);
    for (label, informed) in batched.into_iter().chain([("self-tuning".into(), true)]) {
        let keys = format!(
            "horizons = [{horizon}]
             graph = {{ kind = 'roving-hub', size = {size}, informed = {informed} }}
             adversary = {{ kind = 'multi-scale', active = 'independent' }}
             sweep = {{ 'adversary.epsilon' = {gaps:?}, worst_over = ['adversary.epsilon'] }}"
        );
        let results = learners::run(&keys, &[&label], repeats, &Registry::standard())?;
        let regret = results.worst().pop().ok_or("a learner did not run")?.regret();
        worst[usize::from(informed)].push(regret.mean());
        table.row([label, if informed { "yes" } else { "no" }.into(), regret.to_string()]);
    }
    let [uninformed, informed] = worst.map(least);
    let above = uninformed / super::floor::floor(size, horizon);
    section
        .verdict(Verdict::at_least("8. least worst regret of the uninformed ÷ floor", above, 1.0))
        .verdict(Verdict::at_least("8. control: the same ÷ informed self-tuning's", uninformed / informed, 1.0))
        .paragraph(format!(
            "At a = {size} and T = {}, each learner meets ε from 0.4 down to 0.006. The uninformed ones are in automatic \
             batches. cargo xtask bench fits the exponent of a.",
            figure(horizon as f64)
        ))
        .table(table);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Time 1's parent is 0, and time 3's is 2. One loss is seen at time 1, one at time 2 and two at time 3.
    #[test]
    fn the_elimination_inverts_the_covariance() {
        let form = |sums: [f64; 4], product| inner(&[0.0, 1.0, 1.0, 2.0], product, [sums.to_vec(), sums.to_vec()]);
        // Σ is 2 at time 1, and [[2, 1, 1], [1, 3, 2], [1, 2, 3]] at the others, whose determinant is 8.
        assert!((form([0.0, 1.0, 0.0, 0.0], 1.0) - 0.5).abs() < 1e-12);
        assert!((form([0.0, 0.0, 1.0, 0.0], 1.0) - 5.0 / 8.0).abs() < 1e-12);
        assert!((form([0.0, 0.0, 1.0, 1.0], 2.0) - 1.0).abs() < 1e-12);
    }
}
