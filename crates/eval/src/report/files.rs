//! Every file of an experiment's results, as text.

use super::{Answer, backtest, experiment, latex};
use crate::Results;
use crate::results::{Contents, Request};

impl Request {
    /// The files that it calls for, apart from the report and its plots.
    pub(crate) fn files(&self) -> Vec<(&'static str, Contents)> {
        let mut files = self.tables();
        files.push(("ranking.tex", latex::rankings));
        if let Some(backtest) = &self.backtest {
            files.push(("answer.txt", |results| Answer::of(results).map(|it| it.to_string()).unwrap_or_default()));
            files.extend(backtest.is_served.then_some(("start_service.py", backtest::service_lines as Contents)));
        }
        files
    }
}

impl Results {
    /// The name and the text of each file that a run folder would hold: the CSV files, `ranking.tex`, a backtest's
    /// `answer.txt` and `start_service.py`, each plot, and last `report.html`.
    pub fn files(&self) -> impl Iterator<Item = (String, String)> {
        let tables = self.outline().request.files().into_iter().map(|(name, contents)| (name.into(), contents(self)));
        tables.chain(std::iter::once(self).flat_map(|results| Vec::from_iter(experiment::page(results).files())))
    }

    /// The text of one of the [`files`](Self::files), such as `summary.csv`.
    pub fn file(&self, name: &str) -> Option<String> {
        match self.outline().request.files().into_iter().find(|(known, _)| *known == name) {
            Some((_, contents)) => Some(contents(self)),
            None if name.ends_with(".html") || name.ends_with(".svg") => {
                experiment::page(self).files().find(|(known, _)| known == name).map(|(_, text)| text)
            }
            None => None,
        }
    }

    /// The text of `report.html`, which holds its plots.
    pub fn report_html(&self) -> String {
        experiment::page(self).html()
    }
}
