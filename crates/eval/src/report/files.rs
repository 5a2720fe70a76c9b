//! Every file of an experiment's results, as text.

use super::{Answer, backtest, experiment, latex, sheets};
use crate::Results;
use crate::results::Request;

/// Makes the text of a file.
type Contents = fn(&Results) -> String;

impl Request {
    /// The files that it calls for, apart from the report and its plots.
    pub(crate) fn files(&self) -> Vec<(&'static str, Contents)> {
        let backtest = self.backtest.as_ref();
        let files: [(_, Contents, _); 10] = [
            ("summary.csv", |results| sheets::summary(results, results.series()), true),
            ("runs.csv", sheets::runs, true),
            ("curves.csv", sheets::curves, true),
            ("worst.csv", |results| sheets::summary(results, results.worst()), !self.worst_over.is_empty()),
            ("run-curves.csv", sheets::run_curves, self.each_run),
            ("trace.csv", sheets::trace, self.traced.is_some()),
            ("savings.csv", sheets::savings, backtest.is_some()),
            ("ranking.tex", latex::rankings, true),
            ("answer.txt", |results| Answer::of(results).iter().map(Answer::to_string).collect(), backtest.is_some()),
            ("start_service.py", backtest::service_lines, backtest.is_some_and(|it| it.is_served)),
        ];
        files.into_iter().filter_map(|(name, contents, is_wanted)| is_wanted.then_some((name, contents))).collect()
    }
}

impl Results {
    /// The name and the text of each file that a run folder would hold: the CSV files, `ranking.tex`, a backtest's
    /// `answer.txt` and `start_service.py`, each plot, and last `report.html`.
    pub fn files(&self) -> impl Iterator<Item = (String, String)> {
        let tables = self.outline.request.files().into_iter().map(|(name, contents)| (name.into(), contents(self)));
        tables.chain(std::iter::once(self).flat_map(|results| Vec::from_iter(experiment::page(results).files())))
    }

    /// The text of one of the [`files`](Self::files), such as `summary.csv`.
    pub fn file(&self, name: &str) -> Option<String> {
        match self.outline.request.files().into_iter().find(|(known, _)| *known == name) {
            Some((_, contents)) => Some(contents(self)),
            None if name.ends_with(".html") || name.ends_with(".svg") => {
                experiment::page(self).files().find(|(known, _)| known == name).map(|(_, text)| text)
            }
            None => None,
        }
    }
}
