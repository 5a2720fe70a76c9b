//! Which action or decision each learner played when.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rows::{Frame, ROW, middle};
use crate::report::axis::Axis;
use crate::report::canvas::{Figure, Point};
use crate::report::legend::{self, Look, Style};
use crate::{Choice, Run, Series};

/// The most choices that have a colour of their own.
const MAX_COLOURED: usize = 6;
const OTHERS: &str = "#ccc";

/// A strip for each learner, stacked by the share of its repeats that made each choice.
pub(super) fn draw(learners: &[&Series]) -> Figure {
    let best = learners[0].best();
    let (coloured, has_others) = most_played(learners, best);
    let rows: Vec<_> = learners.iter().map(|series| (series.label(), stacked_shares(series, &coloured))).collect();
    let (axis, rounds) = (Axis::linear("round"), [0.0, learners[0].horizon() as f64]);
    let Frame { mut canvas, scale, bottom } =
        Frame::new("What was played when", &rows, &axis, rounds.into_iter(), 30.0);
    for (row, (_, marks)) in rows.iter().enumerate() {
        let (floor, height) = (middle(row) + ROW / 2.0 - 3.0, ROW - 6.0);
        let [start, end] = rounds.map(|round| scale.place(round));
        canvas.rectangle((start, floor - height), (end, floor), OTHERS, 1.0);
        // Each area runs down to the floor, and the next covers its lower part.
        for choice in (0..coloured.len()).rev() {
            let mut outline: Vec<Point> = vec![(start, floor)];
            for level in marks.chunk_by(|first, second| first.1[choice] == second.1[choice]) {
                let (from, y) = (outline[outline.len() - 1].0, floor - height * level[0].1[choice]);
                outline.extend([(from, y), (scale.place(level[level.len() - 1].0 as f64), y)]);
            }
            outline.push((end, floor));
            canvas.polygon(&outline, Style(choice).colour(), 1.0);
        }
    }
    let name = |&choice: &&Choice| {
        if Some(choice) == best { format!("{} (best)", choice.name()) } else { choice.name().into() }
    };
    let names: Vec<String> = coloured.iter().map(name).collect();
    let keys = names.iter().enumerate().map(|(choice, name)| (Look::Patch(Style(choice).colour()), name.as_str()));
    let entries: Vec<_> = keys.chain(has_others.then_some((Look::Patch(OTHERS), "all others"))).collect();
    let bottom = legend::draw(&mut canvas, bottom, &entries);
    canvas.finish(bottom)
}

/// The best choice and then those played most, and whether any others were played.
fn most_played<'a>(learners: &[&'a Series], best: Option<&'a Choice>) -> (Vec<&'a Choice>, bool) {
    let mut counts: BTreeMap<&[usize], (&Choice, usize)> = BTreeMap::new();
    let played = learners.iter().flat_map(|series| series.runs()).flat_map(Run::timeline).map(|(_, choice)| choice);
    played.chain(best).for_each(|choice| counts.entry(choice.actions()).or_insert((choice, 0)).1 += 1);
    let mut counts: Vec<(&Choice, usize)> = counts.into_values().collect();
    counts.sort_by_key(|&(choice, count)| (Some(choice) != best, Reverse(count)));
    (counts.iter().take(MAX_COLOURED).map(|&(choice, _)| choice).collect(), counts.len() > MAX_COLOURED)
}

/// For each recorded round, the share of repeats that made each of these choices or one listed before it.
fn stacked_shares(series: &Series, choices: &[&Choice]) -> Vec<(u64, Vec<f64>)> {
    let mut played: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for (round, choice) in series.runs().iter().flat_map(Run::timeline) {
        played
            .entry(round)
            .or_default()
            .push(choices.iter().position(|&listed| listed == choice).unwrap_or(usize::MAX));
    }
    let stack = |places: &[usize]| {
        let share = |last| places.iter().filter(|&&place| place <= last).count() as f64 / places.len() as f64;
        (0..choices.len()).map(share).collect()
    };
    played.into_iter().map(|(round, places)| (round, stack(&places))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Experiment, ExperimentFile, Registry, RunOptions};

    #[test]
    fn shares_follow_the_learner_to_the_best_action() {
        let text = r#"
            horizons = [100_000]
            adversary = { kind = "bernoulli", means = [1, 1, 1, 1, 1, 1, 1, 0] }
            learners = [{ kind = "self-tuning" }, { kind = "uniform" }]
        "#;
        let experiment = Experiment::new(ExperimentFile::parse(text).unwrap(), &Registry::standard()).unwrap();
        let results = experiment.run(&RunOptions::new()).unwrap();
        let learners: Vec<&Series> = results.series().iter().collect();
        let (coloured, has_others) = most_played(&learners, learners[0].best());
        assert_eq!((coloured[0].name(), coloured.len(), has_others), ("7", MAX_COLOURED, true));
        let mean_share = |learner: usize, last: usize| {
            stacked_shares(learners[learner], &coloured).iter().map(|(_, stack)| stack[last]).sum::<f64>() / 100.0
        };
        // Of 2,000 uniform draws: the margins are over four standard errors.
        assert!(
            mean_share(0, 0) > 0.9 && (mean_share(1, 0) - 0.125).abs() < 0.04 && (mean_share(1, 5) - 0.75).abs() < 0.06
        );
    }
}
