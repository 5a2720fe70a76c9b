//! The terminal's table of results.

use sidelong_eval::Results;
use sidelong_eval::report::{Answer, Ranking};

/// The most sweep points that each get a table of their own.
const MAX_POINTS: usize = 4;
/// The most rows in a table.
const MAX_ROWS: usize = 20;

/// A backtest's answer. Otherwise the learners in order at the longest horizon or, for a long sweep, the first of them at each point.
pub(crate) fn ranking(results: &Results) -> String {
    if let Some(answer) = Answer::of(results) {
        return answer.to_string();
    }
    let rankings = Ranking::all(results);
    if rankings.len() <= MAX_POINTS {
        let show = |ranking: &Ranking<'_>| {
            let (title, table, remarks) = (ranking.title(), ranking.table(MAX_ROWS), ranking.remarks().join("\n"));
            format!("{title} (mean ± standard error)\n\n{table}\n{remarks}\n")
        };
        return rankings.iter().map(show).collect::<Vec<_>>().join("\n");
    }
    let (points, table) = (rankings.len(), Ranking::overview(&rankings, MAX_ROWS));
    let warning = match rankings.iter().filter(|ranking| ranking.stay_is_unbeaten()).count() {
        0 => String::new(),
        unbeaten => format!("\nNo learner beat stay at {unbeaten} of the {points} points.\n"),
    };
    format!("{points} sweep points, at the longest horizon (mean ± standard error)\n\n{table}{warning}")
}
