//! An experiment, checked against a registry, and the playing of its games.

mod runner;
mod sweep_point;

pub use runner::{RunError, RunOptions};
use sweep_point::SweepPoint;

use crate::Registry;
use crate::description::{self, ExperimentError, ExperimentFile, Inputs, Parameters, Variant};
use crate::game::AnyGame;
use crate::results::{MAX_RUNS, Outline, Point, SeriesOutline};

/// An experiment that has been checked whole: every file read, and every learner built at every point and horizon.
///
/// ```
/// use sidelong_eval::{Experiment, ExperimentFile, Registry, RunOptions};
///
/// let file = ExperimentFile::parse(
///     r#"
///     horizons = [100_000]
///     graph = { kind = "stars", stars = 2, leaves = 4 }
///     adversary = { kind = "bernoulli", mean = 0.6, except = { 3 = 0.4 } }
///     learners = [{ kind = "self-tuning" }, { kind = "stay" }]
///     "#,
/// )?;
/// let results = Experiment::new(file, &Registry::standard())?.run(&RunOptions::new())?;
/// let [learner, stay] = results.series() else { panic!("there are two learners") };
/// assert!(learner.regret().mean() < stay.regret().mean() / 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Experiment {
    file: ExperimentFile,
    registry: Registry,
    inputs: Inputs,
    points: Vec<(Variant, SweepPoint)>,
    outline: Outline,
}

impl Experiment {
    /// Checks `file` against the kinds in `registry`.
    pub fn new(file: ExperimentFile, registry: &Registry) -> Result<Self, ExperimentError> {
        let inputs = Inputs::default();
        let (mut points, mut series, mut runs) = (Vec::new(), Vec::new(), 0u64);
        for variant in description::variants(&file, &|kind| registry.learner_keys(kind))? {
            let top = Parameters::top(&file, &variant, &inputs);
            let at_point = |error: ExperimentError| match describe(&variant.swept) {
                Some(point) => error.in_part(point),
                None => error,
            };
            let point = SweepPoint::new(&top, file.seed, registry).map_err(at_point)?;
            runs =
                runs.saturating_add(point.repeats.saturating_mul((point.learners.len() * point.horizons.len()) as u64));
            if runs > MAX_RUNS {
                return Err(top.error("repeats", format!("the experiment has more than the limit of {MAX_RUNS} runs")));
            }
            for (learner, (label, kind)) in point.learners.iter().enumerate() {
                for &horizon in &point.horizons {
                    point.start(&top, registry, (learner, horizon, 0)).map_err(at_point)?;
                    let (label, kind) = (label.clone(), kind.clone());
                    series.push(SeriesOutline { point: points.len(), learner, label, kind, horizon });
                }
            }
            points.push((variant, point));
        }
        let outline = Outline {
            version: env!("CARGO_PKG_VERSION").into(),
            text: file.text.clone(),
            checksums: inputs.checksums(),
            repeats: points[0].1.repeats,
            points: points
                .iter()
                .map(|(variant, point)| Point::new(&variant.swept, point.seed, &point.setting))
                .collect(),
            series,
        };
        Ok(Self { file, registry: registry.clone(), inputs, points, outline })
    }

    /// What was read from the files that it names, and what was assumed of them. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        self.inputs.notes()
    }

    /// The game of one run, before its first round.
    fn start(&self, run: u64) -> Result<Box<dyn AnyGame>, ExperimentError> {
        let (series, repeat) = self.outline.locate(run);
        let (variant, point) = &self.points[series.point];
        let top = Parameters::top(&self.file, variant, &self.inputs);
        point.start(&top, &self.registry, (series.learner, series.horizon, repeat))
    }
}

/// "with key = value, …", for a point of a sweep.
fn describe(swept: &[(String, String)]) -> Option<String> {
    let pairs: Vec<String> = swept.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    (!pairs.is_empty()).then(|| format!("with {}", pairs.join(", ")))
}
