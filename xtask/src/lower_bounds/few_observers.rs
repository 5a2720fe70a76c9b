//! Check 9: the floor of every observable graph, on graphs that are not unions of stars. Each part has its control.

use sidelong_adversaries::{ActiveSet, Adversary, Construction, MultiScale};
use sidelong_algorithms::Setting;
use sidelong_eval::statistics::Estimate;
use sidelong_eval::{Kind, Registry};
use sidelong_graphs::{Budget, FewObservers, Graph, few_observers, generate};

use super::glancer::{Glancer, LONG_HORIZON};
use super::information::{HORIZON, LEARNERS, Process, record, switches};
use super::learners::run_all;
use super::repeat;
use super::structure::{bias_score, shown_of};
use crate::findings::Section;
use crate::verdict::{TOLERATED_ERRORS, Verdict, errors_from, figure, greatest, least, shifted};
use crate::{Result, runs};

/// Every two of its vertices are shown together, so no other construction has more than a pair there.
fn petersen() -> Result<Graph> {
    let edges = (0..5).flat_map(|at| [(at, (at + 1) % 5), (at, at + 5), (at + 5, (at + 2) % 5 + 5)]);
    Ok(Graph::undirected(10, edges)?)
}

pub fn check(section: &mut Section) -> Result<()> {
    let found = few_observers(&petersen()?, Budget::default()).ok_or("the Petersen graph is observable")?;
    structure(&found, section)?;
    own_walks(&found, section)?;
    information(&found, section)?;
    regret(&found, section)
}

/// Whether a draw is not the proposition's, judged from the graph and the losses alone.
fn is_faulty(graph: &Graph, losses: &mut MultiScale) -> bool {
    let (members, best, rounds) = (losses.active().to_vec(), losses.best(), HORIZON as f64);
    let actions = 0..graph.vertex_count();
    let most = actions.clone().map(|action| shown_of(graph, action, &members)).max().unwrap_or(0);
    let lead = libm::cbrt(members.len() as f64 / (most as f64 * rounds)) / (32.0 * libm::log2(2.0 * rounds));
    let mut is_wrong = |action: usize, round| match members.contains(&action) {
        true => {
            let behind = losses.mean(round, action) - losses.mean(round, best);
            (behind - lead * f64::from(action != best)).abs() > 1e-12 || shown_of(graph, action, &members) > 1
        }
        false => losses.loss(round, action) != 1.0,
    };
    actions.into_iter().any(|action| is_wrong(action, 0) || is_wrong(action, HORIZON - 1))
}

fn structure(found: &FewObservers, section: &mut Section) -> Result<()> {
    let graphs = [
        petersen()?,
        generate::grid(5, 6)?,
        generate::erdos_renyi(60, 0.4, 1)?,
        generate::revealing(5)?,
        generate::complete(5)?.with_blind(0..5)?,
    ];
    let (mut faulty, mut places) = (0, Vec::new());
    for graph in graphs {
        let construction = Construction::new(&graph, ActiveSet::FewObservers)?;
        for _ in 0..2_000 {
            let mut losses = construction.draw(HORIZON, places.len() as u64)?;
            faulty += u32::from(is_faulty(&graph, &mut losses));
            places.push((losses.active().len(), losses.active().partition_point(|&member| member < losses.best())));
        }
    }
    let joined = Graph::undirected(10, found.graph().edges().chain([(found.set()[0], found.set()[1])]))?;
    let is_caught = is_faulty(&joined, &mut Construction::from(found.clone()).draw(HORIZON, 0)?);
    section
        .verdict(Verdict::at_most("9. draws with a wrong set, lead or loss of 1", faulty.into(), 0.0))
        .verdict(Verdict::agrees("9. the best is uniform: χ², as a normal score", bias_score(&places)))
        .verdict(Verdict::at_least("9. control: two members are joined, and that is caught", is_caught.into(), 1.0));
    Ok(())
}

/// Two members' own noises at time 7 and at its parent, 6, which share two steps. The product of all four has a mean of
/// (2σ²)² only if each is a walk and the two have one sign, and the product of one's has a mean of 0 if that sign is fair.
fn own_walks(found: &FewObservers, section: &mut Section) -> Result<()> {
    let worst_error = |construction: Construction| -> Result<f64> {
        let samples = repeat(40_000, |seed| {
            let mut losses = construction.draw(HORIZON, seed)?;
            let [one, other] = [0, 1].map(|member| {
                let member = losses.active()[member];
                [6, 5].map(|round| (losses.loss(round, member) - losses.mean(round, member)) / losses.sigma())
            });
            Ok([one[0] * one[0], one[0] * other[0], one[0] * one[1], one[0] * one[1] * other[0] * other[1]])
        })?;
        let moments = (0..).zip([3.0, 0.0, 0.0, 4.0]);
        Ok(greatest(moments.map(|(at, mean)| errors_from(Estimate::of(samples.iter().map(|all| all[at])), mean))))
    };
    let (walks, fresh) = (found.clone().into(), Construction::new(found.graph(), ActiveSet::Pair)?);
    let own = "9. members' own walks and sign: worst moment, in standard errors";
    section.verdict(Verdict::agrees(own, worst_error(walks)?));
    section.verdict(Verdict::at_least("9. control: fresh noise instead", worst_error(fresh)?, TOLERATED_ERRORS));
    Ok(())
}

/// The members' summed divergences for a sequence of actions, under the signs that tell most, as a share of
/// 2m (ε/σ)² (U (switches + 1) + rounds outside the set).
fn share_of_limit(found: &FewObservers, process: Process, actions: &[usize]) -> f64 {
    let is_outside = |action: &usize| !found.set().contains(action);
    // Where the member's lead shows at a time, if it does: in its own walk, or else in the shared one.
    let shift = |member: usize, time: usize| {
        let action = actions[..time].last().filter(|action| found.graph().shown_by(member).contains(action));
        action.map(is_outside)
    };
    let squared_step = |member, time| match (shift(member, time), shift(member, process.parent(time))) {
        (None, None) | (Some(false), Some(false)) => 0.0,
        (None, _) | (_, None) => 1.0,
        (Some(true), Some(true)) => 4.0,
        _ => 2.0,
    };
    let steps = found.set().iter().flat_map(|&member| (1..=actions.len()).map(move |time| squared_step(member, time)));
    let outside = actions.iter().copied().filter(is_outside).count() as f64;
    let paid = libm::log2(2.0 * actions.len() as f64) * switches(actions) + outside;
    steps.sum::<f64>() / 2.0 / (2.0 * found.observers() as f64 * paid)
}

fn information(found: &FewObservers, section: &mut Section) -> Result<()> {
    let setting = Setting::new(found.graph()).with_horizon(HORIZON)?;
    let construction = Construction::from(found.clone());
    let sequences = repeat(30 * LEARNERS.len() as u64, |seed| {
        let live = runs::live(LEARNERS[seed as usize % LEARNERS.len()], &setting, !seed)?;
        record(live, &mut construction.draw(HORIZON, seed)?, None)
    })?;
    let [walk, independent] = [Process::Walk, Process::Independent]
        .map(|process| greatest(sequences.iter().map(|actions| share_of_limit(found, process, actions))));
    section
        .verdict(Verdict::at_most("9. greatest information ÷ its limit, over learners' actions", walk, 1.0))
        .verdict(Verdict::at_least("9. control: independent losses in place of the walks", independent, 1.0));
    Ok(())
}

fn regret(found: &FewObservers, section: &mut Section) -> Result<()> {
    let (graph, members, short, long) = (found.graph(), found.set(), 1 << 15, LONG_HORIZON);
    let registry = Registry::standard().with_graph(Kind::new("petersen", ""), |_, _| petersen());
    let keys = "graph = { kind = 'petersen' }\nadversary = { kind = 'multi-scale', active = 'few-observers' }";
    let series = run_all(&format!("horizons = [{short}]\nseed = 9\n{keys}"), None, &registry)?;
    // The paper's first round is free.
    let margin = least(series.iter().map(|series| shifted(series.regret(), -2.0) - 1.0)) / found.floor(short);
    section.verdict(Verdict::at_least("9. least regret of any learner ÷ floor", margin, 1.0));

    let lookout = |pair| (0..10).find(|&action| shown_of(graph, action, pair) == 2).ok_or("a pair has no lookout");
    let lookouts = members.chunks(2).map(lookout).collect::<std::result::Result<Vec<_>, _>>()?;
    let glancer = Glancer { lookouts, rounds: 1, members: members.to_vec(), ahead: (0.0, members[0]) };
    let glancing = |has_own_walks, runs| -> Result<Estimate> {
        let construction = Construction::from(found.clone()).with_independent_noise(has_own_walks);
        let regrets = glancer.regrets(graph, runs, |seed| Ok(construction.draw(long, seed)?))?;
        Ok(Estimate::of(regrets.into_iter().map(|regret| regret - 1.0)))
    };
    let (whole, bare, floor) = (glancing(true, 24)?, glancing(false, 8)?, found.floor(long));
    section.verdict(Verdict::above("9. two looks are above the floor", whole, floor));
    section.verdict(Verdict::below("9. control: without the members' own walks, they beat it", bare, floor));
    section.paragraph(format!(
        "These are the losses of Cesa-Bianchi et al. (2026), Proposition 4, whose formalisation we read, and not its \
         text. The sets are checked on five graphs, and the rest on the Petersen graph, where n = {} and m = {}. Regret \
         leaves out the first round's switch, as that paper does. The floor is {} for the learners, at T = 2^15, and {} \
         for the two looks, at T = 2^22.",
        members.len(),
        found.observers(),
        figure(found.floor(short)),
        figure(floor)
    ));
    Ok(())
}
