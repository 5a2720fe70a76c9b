//! Claims 1 to 5: the rates of Arora, Marinov and Mohri (2019).

use sidelong_eval::statistics::{Estimate, PowerLaw};

use super::{Along, Bench, DEAR_HUBS, FOUR_STARS};
use crate::Result;
use crate::curve::Curve;
use crate::findings::Section;
use crate::runs::BATCHED_SET;
use crate::verdict::{Verdict, greatest};

pub(super) fn rates(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("1. Regret grows as γ^(1/3) T^(2/3)");
    section.paragraph(
        "graph-batch is Algorithm 2 of Arora, Marinov and Mohri (2019), repaired ‡. Its bound is \
             3 (P γ T² ln K / 2)^(1/3) + 3c. Here every hub always loses 1, so each look at the leaves is paid for, \
             and one leaf has a mean loss of 0.3 against 0.5. The horizons are long enough to find that leaf early. \
             What remains is the cost of the learning rate and of the probes, the two terms that the tuning balances.",
    );
    let keys = format!("{}\n{FOUR_STARS}\nadversary = {DEAR_HUBS}", bench.horizons(5, 8, 10));
    let [longer] = bench.growth(&mut section, "Four stars of eight leaves", Along::Horizon, ["graph-batch"], &keys)?;

    let (hubs, horizon) = ([1, 2, 4, 8, 16], bench.pick("10_000_000", "100_000_000"));
    let graphs = hubs.map(|hubs| format!("{{ kind = 'stars', stars = {hubs}, leaves = {} }}", 128 / hubs - 1));
    let keys = format!("horizons = [{horizon}]\nadversary = {DEAR_HUBS}\nsweep.graph = [\n{}\n]", graphs.join(",\n"));
    let (title, along) = ("128 actions, split into more and more stars", Along::Sweep("stars γ", &hubs.map(f64::from)));
    let [wider] = bench.growth(&mut section, title, along, ["graph-batch"], &keys)?;

    let share = greatest([longer.share_of_bound(), wider.share_of_bound()]);
    section
        .verdict(Verdict::exponent("1. graph-batch: exponent of T", longer.fit(), 2.0 / 3.0))
        .verdict(Verdict::exponent("1. graph-batch: exponent of γ at fixed K", wider.fit(), 1.0 / 3.0))
        .verdict(Verdict::at_most("1. graph-batch: greatest regret ÷ its bound", share, 1.0));
    Ok(section)
}

pub(super) fn wide_star(bench: &Bench) -> Result<Section> {
    let leaves = [16.0, 48.0, 144.0, 432.0];
    // Both bounds have a factor of (ln K)^(1/3), which looks like a small power of α over a finite range.
    let logarithm = PowerLaw::fit(leaves.map(|leaves| (leaves, Estimate::of([libm::cbrt(libm::log(leaves + 1.0))]))));
    let flat = logarithm.map_or(f64::NAN, |fit| fit.exponent());
    let mut section = Section::new("2. A wider star costs almost nothing");
    section.paragraph(format!(
        "On a star, γ is 1 and the independence number α is the number of leaves. graph-batch should grow only \
             as (ln K)^(1/3), which over this range looks like an exponent of {flat:.3}. Mini-batched exp3-set has the \
             earlier rate, (α ln K)^(1/3), which adds 1/3. One leaf has a mean loss of 0.1 against 0.9: with a \
             narrower gap exp3-set would not find it in time on the widest star, and its curve would flatten at the \
             regret of guessing."
    ));
    let keys = format!(
        "horizons = [{}]
        repeats = 10
        graph = {{ kind = 'stars', stars = 1 }}
        adversary = {{ kind = 'bernoulli', mean = 0.9, hub_mean = 1.0, except = {{ 1 = 0.1 }} }}
        sweep.'graph.leaves' = {:?}",
        bench.pick("8_000_000", "80_000_000"),
        leaves.map(|leaves| leaves as u32)
    );
    let (title, along) = ("Regret on one star as it widens", Along::Sweep("leaves α", &leaves));
    let [probing, batched] = bench.growth(&mut section, title, along, ["graph-batch", BATCHED_SET], &keys)?;
    section.verdict(Verdict::exponent("2. graph-batch: exponent of α", probing.fit(), flat));
    section.verdict(Verdict::exponent("2. batched exp3-set: exponent of α", batched.fit(), flat + 1.0 / 3.0));
    Ok(section)
}

pub(super) fn ties(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("3. Without batches, switching costs are linear");
    section.paragraph(
        "Two actions are fair coins, and neither shows the other. No choice has any loss regret, so all that is \
             plotted is switching cost. A learner that redraws every round never has a reason to settle, and switches \
             in a fixed share of rounds. One that holds its action for batches of about T^(1/3) rounds pays T^(2/3).",
    );
    let keys = bench.horizons(3, 5, 6) + "\nrepeats = 100\nadversary = { kind = 'bernoulli', means = [0.5, 0.5] }";
    let learners = ["exp3-set", "tsallis-inf", BATCHED_SET, "graph-batch"];
    let curves = bench.growth(&mut section, "Two equally good actions", Along::Horizon, learners, &keys)?;
    for (curve, exponent) in curves.iter().zip([1.0, 1.0, 2.0 / 3.0, 2.0 / 3.0]) {
        section.verdict(Verdict::exponent(
            format!("3. {} on a tie: exponent of T", curve.label),
            curve.fit(),
            exponent,
        ));
    }
    Ok(section)
}

/// The keys of a game on stars with dear hubs, in which a switch costs only its warm-up.
fn warming_up(stars: u32, leaves: u32) -> String {
    let graph = format!("graph = {{ kind = 'stars', stars = {stars}, leaves = {leaves} }}");
    format!("switching_cost = 0\n{graph}\nadversary.kind = 'warm-up'\nadversary.base = {DEAR_HUBS}")
}

pub(super) fn memory(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("4. Policy regret grows as P^(1/3) T^(2/3)");
    section.paragraph(
        "policy-batch is Algorithm 5, repaired ‡. The adversary has memory m: a round loses 1, and shows no \
             neighbour, unless the last m actions were the same. Switching is otherwise free, so a visit to a hub and \
             back has the price P = 2m − 1, and really costs a fixed share of that. The horizon is long enough to find \
             the best leaf at the highest price.",
    );
    let (game, policy) = (warming_up(2, 4), ["policy-batch"]);
    let keys = format!("{}\n{game}\nadversary.memory = 8", bench.horizons(5, 8, 9));
    let [longer] = bench.growth(&mut section, "Policy regret with a memory of 8", Along::Horizon, policy, &keys)?;

    let (memories, horizon) = ([2, 4, 16, 64, 256], bench.pick("30_000_000", "300_000_000"));
    let keys = format!("horizons = [{horizon}]\n{game}\nsweep.'adversary.memory' = {memories:?}");
    let along = Along::Sweep("price P = 2m − 1", &memories.map(|memory| f64::from(2 * memory - 1)));
    let [dearer] = bench.growth(&mut section, "Policy regret as the memory grows", along, policy, &keys)?;
    section.verdict(Verdict::exponent("4. policy-batch: exponent of T", longer.fit(), 2.0 / 3.0));
    section.verdict(Verdict::exponent("4. policy-batch: exponent of P", dearer.fit(), 1.0 / 3.0));
    Ok(section)
}

pub(super) fn printed(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("5. As printed, Algorithms 2 and 5 are linear; the repairs are not");
    section.paragraph(
        "This concerns the conference text, whose appendix was not available to us; the argument and the repairs are \
         our own ‡. In Algorithm 2 a batch's length depends on the star drawn, so each star's estimates are scaled by \
         its own hub's probability. On two isolated actions with mean losses 0.4 and 0.6, the weights settle short of \
         the better one, and regret per round tends to 0.0615.",
    );
    let two_actions = "adversary = { kind = 'bernoulli', means = [0.6, 0.4] }";
    compare(bench, &mut section, "graph-batch", "Algorithm 2 on two actions", two_actions)?;
    section.paragraph(
        "Algorithm 5 has a second fault, which shows on a single star, where the first cannot. It feeds zeros for a \
         slot that follows a switch. Once the hub is unlikely its batches last one slot, so learning stalls. Its \
         header takes the tuning from Theorem 3.3, which we read as a slip for Theorem 3.2.",
    );
    let one_star = warming_up(1, 255) + "\nadversary.memory = 8";
    compare(bench, &mut section, "policy-batch", "Algorithm 5 on one star, with a memory of 8", &one_star)?;
    Ok(section)
}

/// Runs a repaired learner beside its printed form.
fn compare(bench: &Bench, section: &mut Section, repair: &str, title: &str, game: &str) -> Result<()> {
    let printed = format!("{repair}-printed");
    let mut run = |kind: &str, repeats: u32| {
        let keys = format!("{}\nrepeats = {repeats}\n{game}", bench.horizons(6, 8, 9));
        bench.trial(section, kind, &[kind], &keys).map(|results| Curve::by_horizon(&results, kind))
    };
    // The printed forms watch most rounds, so they are dear to run, but their runs hardly vary.
    let (repaired, as_printed) = (run(repair, 16)?, run(&printed, 3)?);
    section
        .verdict(Verdict::exponent(format!("5. {printed}: exponent of T"), as_printed.fit(), 1.0))
        .verdict(Verdict::exponent(format!("5. {repair}, same losses: exponent of T"), repaired.fit(), 2.0 / 3.0))
        .plot(Curve::plot(title, "horizon T", [&repaired, &as_printed]));
    Ok(())
}
