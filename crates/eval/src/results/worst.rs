//! Each learner's greatest regret over the swept keys that `worst_over` names.

use std::collections::HashMap;

use super::{Results, Series};

/// What the series of one case share: the values of the other swept keys, the learner's label and the horizon.
type Case<'a> = (Vec<&'a str>, &'a str, u64);

/// The worst series of each case.
pub(crate) struct WorstCases<'a> {
    results: &'a Results,
    places: HashMap<Case<'a>, usize>,
    /// In the order of the cases' first series.
    pub(crate) worst: Vec<&'a Series>,
}

impl<'a> WorstCases<'a> {
    /// `None` unless the experiment asks for them.
    pub(crate) fn new(results: &'a Results) -> Option<Self> {
        if results.outline.request.worst_over.is_empty() {
            return None;
        }
        let mut cases = Self { results, places: HashMap::new(), worst: Vec::new() };
        for series in results.series() {
            let (case, next) = (cases.case(series), cases.worst.len());
            match cases.worst.get_mut(*cases.places.entry(case).or_insert(next)) {
                Some(worst) if series.regret().mean() > worst.regret().mean() => *worst = series,
                Some(_) => {}
                None => cases.worst.push(series),
            }
        }
        Some(cases)
    }

    /// Whether the worst is taken over the swept key in this place.
    pub(crate) fn is_over(&self, key: usize) -> bool {
        self.results.outline.request.worst_over.contains(&key)
    }

    /// A series' swept keys with their values: either those that the worst is taken over, or the others.
    pub(crate) fn swept(&self, series: &Series, is_over: bool) -> impl Iterator<Item = (&'a str, &'a str)> {
        let swept = self.results.points()[series.point()].swept().enumerate();
        swept.filter(move |&(key, _)| self.is_over(key) == is_over).map(|(_, pair)| pair)
    }

    fn case(&self, series: &'a Series) -> Case<'a> {
        (self.swept(series, false).map(|(_, value)| value).collect(), series.label(), series.horizon())
    }

    /// The worst of this series' case.
    pub(crate) fn like(&self, series: &'a Series) -> &'a Series {
        self.worst[self.places[&self.case(series)]]
    }
}

impl Results {
    /// For each learner, horizon and combination of the other swept keys, the series of greatest mean regret over the
    /// keys that the sweep's `worst_over` names. Of equals it is the first. Without `worst_over` there are none.
    pub fn worst(&self) -> Vec<&Series> {
        WorstCases::new(self).map_or(Vec::new(), |cases| cases.worst)
    }
}
