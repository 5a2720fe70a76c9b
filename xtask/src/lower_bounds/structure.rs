//! Check 3: the active sets, on generated graphs.

use sidelong_adversaries::{ActiveSet, Adversary, Construction, MultiScale};
use sidelong_eval::report::Table;
use sidelong_graphs::{Budget, Graph, domination, generate};

use super::repeat;
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, figure, greatest};

const HORIZON: u64 = 1_000;

/// What no draw may do, in the order of [`faults`].
const FAULTS: [&str; 6] = [
    "one active action shows another",
    "an action shows two active ones, outside \"pair\"",
    "independent noise is missing, or needless",
    "\"leaves\" has other than γ members, or \"packing\" more",
    "an inactive action loses other than 1",
    "the best action does not lead the other active ones by ε",
];

fn graphs() -> Result<Vec<(&'static str, Graph)>> {
    Ok(vec![
        ("no edges", generate::empty(6)?),
        ("one star", generate::stars(1, 8)?),
        ("five stars", generate::stars(5, 3)?),
        ("uneven stars and lone vertices", Graph::undirected(11, [(3, 0), (3, 1), (3, 2), (4, 5), (7, 6), (7, 8)])?),
        ("directed stars", Graph::directed(7, [(0, 1), (0, 2), (3, 4), (3, 5), (3, 6)])?),
        ("path", generate::path(5)?),
        ("cycle", generate::cycle(20)?),
        ("grid", generate::grid(5, 6)?),
        ("cliques", generate::cliques(4, 5)?),
        ("Erdős–Rényi", generate::erdos_renyi(40, 0.1, 1)?),
        ("preferential attachment", generate::preferential_attachment(50, 2, 1)?),
        ("geometric", generate::geometric(50, 0.2, 1)?),
        ("total order", generate::total_order(6)?),
        ("complete", generate::complete(5)?),
    ])
}

/// How many of the `members` an action shows.
pub fn shown_of(graph: &Graph, action: usize, members: &[usize]) -> usize {
    graph.shows(action).iter().filter(|shown| members.contains(shown)).count()
}

/// Which of the [`FAULTS`] a draw has, judged from the graph and the losses alone.
fn faults(graph: &Graph, gamma: usize, kind: ActiveSet, losses: &mut MultiScale) -> [bool; 6] {
    let (active, best, epsilon) = (losses.active().to_vec(), losses.best(), losses.epsilon());
    let active_shown = |action: usize| shown_of(graph, action, &active);
    let actions = || 0..graph.vertex_count();
    let two_are_shown = actions().any(|action| active_shown(action) > 1);
    let cells = |is_active| {
        let actions = actions().filter(|action| active.contains(action) == is_active).collect::<Vec<_>>();
        actions.into_iter().flat_map(|action| [0, 500, HORIZON - 1].map(|round| (round, action)))
    };
    [
        active.iter().any(|&action| active_shown(action) > 1),
        two_are_shown && kind != ActiveSet::Pair,
        two_are_shown != losses.has_independent_noise(),
        kind == ActiveSet::Leaves && active.len() != gamma || kind == ActiveSet::Packing && active.len() > gamma,
        cells(false).any(|(round, action)| losses.loss(round, action) != 1.0),
        cells(true).any(|(round, action)| {
            action != best && (losses.mean(round, action) - losses.mean(round, best) - epsilon).abs() > 1e-12
        }),
    ]
}

/// Pearson's χ² for "the best action is uniform among the active ones", as a standard normal score (Wilson and
/// Hilferty's cube root). Draws are grouped by their size, and counted by the best action's rank.
pub fn bias_score(sizes_and_ranks: &[(usize, usize)]) -> f64 {
    let mut counts = std::collections::BTreeMap::new();
    sizes_and_ranks.iter().for_each(|&(size, rank)| counts.entry(size).or_insert_with(|| vec![0.0; size])[rank] += 1.0);
    let (mut statistic, mut freedom) = (0.0, 0.0);
    for counts in counts.values() {
        let expected = counts.iter().sum::<f64>() / counts.len() as f64;
        if expected >= 5.0 {
            statistic += counts.iter().map(|count| (count - expected) * (count - expected) / expected).sum::<f64>();
            freedom += counts.len() as f64 - 1.0;
        }
    }
    let variance = 2.0 / (9.0 * freedom);
    (libm::cbrt(statistic / freedom) - (1.0 - variance)) / variance.sqrt()
}

pub fn check(section: &mut Section) -> Result<()> {
    let kinds = [ActiveSet::All, ActiveSet::Pair, ActiveSet::Leaves, ActiveSet::Packing];
    let draws = 4_000;
    let mut table =
        Table::new(["graph", "K", "γ"].map(String::from).into_iter().chain(kinds.map(|kind| kind.to_string())));
    let (mut faulty, mut bias_scores) = ([0; FAULTS.len()], Vec::new());
    for (name, graph) in graphs()? {
        let gamma = Some(domination(&graph, Budget::steps(10_000_000))).filter(|found| found.is_proved());
        let gamma = gamma.ok_or_else(|| format!("γ was not proved for the graph \"{name}\""))?.upper();
        let mut row = vec![name.to_string(), graph.vertex_count().to_string(), gamma.to_string()];
        for kind in kinds {
            let Ok(construction) = Construction::new(&graph, kind) else {
                row.push("refused".into());
                continue;
            };
            let first_seed = bias_scores.len() as u64 * draws;
            let outcomes = repeat(draws, |draw| {
                let mut losses = construction.draw(HORIZON, first_seed + draw)?;
                let rank =
                    losses.active().binary_search(&losses.best()).map_err(|_| "the best action is not active")?;
                Ok(((losses.active().len(), rank), faults(&graph, gamma, kind, &mut losses)))
            })?;
            let (places, found): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
            found.iter().for_each(|found| faulty.iter_mut().zip(found).for_each(|(sum, &is)| *sum += u32::from(is)));
            bias_scores.push(bias_score(&places));
            let (fewest, most) =
                places.iter().fold((usize::MAX, 0), |(low, high), &(size, _)| (size.min(low), size.max(high)));
            row.push(if fewest == most { most.to_string() } else { format!("{fewest} to {most}") });
        }
        table.row(row);
    }
    for (fault, count) in FAULTS.into_iter().zip(faulty) {
        section.verdict(Verdict::at_most(format!("3. draws where {fault}"), count.into(), 0.0));
    }
    let constructions = bias_scores.len();
    section
        .verdict(Verdict::agrees("3. the best action is uniform: worst χ², as a normal score", greatest(bias_scores)));
    section.paragraph(format!(
        "Each of {constructions} constructions is drawn {} times. The table gives the number of active actions; γ is \
         proved by the exact solver. A graph that cannot carry a construction is refused.",
        figure(draws as f64)
    ));
    section.table(table);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_for_another_graph_and_a_biased_choice_are_caught() {
        let mut losses = super::super::two_actions().unwrap().draw(HORIZON, 0).unwrap();
        let found = faults(&generate::complete(2).unwrap(), 1, ActiveSet::Leaves, &mut losses);
        assert_eq!(found, [true, true, true, true, false, false]);
        let biased: Vec<_> = (0..300).map(|draw| (2, usize::from(draw % 3 == 0))).collect();
        assert!(bias_score(&biased) > crate::verdict::TOLERATED_ERRORS);
    }
}
