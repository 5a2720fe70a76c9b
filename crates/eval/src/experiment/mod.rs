//! An experiment, checked against a registry, and the playing of its games.

mod alone;
mod backtest;
mod comparison;
mod failure;
mod options;
mod record;
mod runner;
mod sweep_point;

pub use comparison::{Comparison, OpenDirection, Reopening};
pub use failure::{FailedRun, RunError};
use failure::{caught, describe};
pub use options::{RunOptions, Tally};
use sweep_point::SweepPoint;

use crate::Registry;
use crate::description::{ExperimentError, ExperimentFile, Inputs, Parameters, SeriesKeys, Sweep, Variant};
use crate::game::AnyGame;
use crate::results::{Build, MAX_RUNS, Outline, Point, SeriesOutline};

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
    sweep: Sweep,
    points: Vec<SweepPoint>,
    outline: Outline,
}

impl Experiment {
    /// Checks `file` against the kinds in `registry`.
    pub fn new(file: ExperimentFile, registry: &Registry) -> Result<Self, ExperimentError> {
        Self::reading(file, registry, Inputs::default())
    }

    /// The same, where `inputs` may hold some of the files already.
    fn reading(file: ExperimentFile, registry: &Registry, inputs: Inputs) -> Result<Self, ExperimentError> {
        let outline = Outline { text: file.text.clone(), ..Outline::default() };
        let (sweep, registry) = (Sweep::new(&file)?, registry.clone());
        let mut experiment = Self { file, registry, inputs, sweep, points: Vec::new(), outline };
        let mut keys = SeriesKeys::default();
        for point in 0..experiment.sweep.point_count() {
            let variant = experiment.variant(point)?;
            experiment.add_point(&variant, &mut keys).map_err(|error| at_point(error, &variant))?;
        }
        let (first, outline) = (experiment.variant(0)?, &experiment.outline);
        let top = Parameters::top(&experiment.file, &first, &experiment.inputs);
        let backtest = experiment.points[0].histories.as_ref().map(|histories| &histories.backtest);
        experiment.outline.request = record::request(&top, &outline.series, outline.repeats, backtest)?;
        experiment.outline.request.worst_over = experiment.sweep.worst_over().to_vec();
        (experiment.outline.checksums, experiment.outline.axes) =
            (experiment.inputs.checksums(), experiment.sweep.axes());
        if top.has("record") {
            // Whether a game can record what is asked is the same at every point.
            experiment.start(0, &first)?;
        }
        Ok(experiment)
    }

    /// What was read from the files that it names, and what was assumed of them. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        self.inputs.notes()
    }

    /// Those of the [`notes`](Self::notes) that say what was assumed or left out, and not just how much was read.
    pub fn cautions(&self) -> Vec<String> {
        self.inputs.cautions()
    }

    /// Whether a graph's file with no key `directed` was read as undirected
    /// [only by default](sidelong_graphs::read::GraphFile::assumes_direction).
    pub fn assumes_direction(&self) -> bool {
        self.inputs.assumes_direction()
    }

    /// Checks the next point of the sweep, and adds its series to the outline.
    fn add_point(&mut self, variant: &Variant, keys: &mut SeriesKeys) -> Result<(), ExperimentError> {
        let Self { file, registry, inputs, sweep, points, outline } = self;
        let top = Parameters::top(file, variant, inputs);
        let point = caught(|| SweepPoint::new(&top, file.seed, registry)).map_err(|cause| top.place(cause))??;
        let learners = sweep_point::learners(&top, registry)?;
        // Every point has as many runs as the first.
        let counts = [sweep.point_count(), learners.len(), point.horizons.len()].map(|count| count as u64);
        if counts.into_iter().fold(point.repeats, u64::saturating_mul) > MAX_RUNS {
            return Err(top.error("repeats", format!("the experiment has more than the limit of {MAX_RUNS} runs")));
        }
        for (learner, (label, _)) in learners.iter().enumerate() {
            for &horizon in &point.horizons {
                let started = caught(|| point.start(&top, registry, (learner, horizon, 0)));
                started.map_err(|cause| {
                    top.error(&format!("learners.{learner}"), cause).in_part(format!("learner `{label}`"))
                })??;
            }
        }
        let given = (point.seed, point.setting.switching_cost());
        let mut keys =
            keys.at_point(&variant.table, given, &point.horizons, &|path| inputs.checksum_of(path)).into_iter();
        let game = [registry.game_versions(&variant.table), inputs.table_versions()].concat();
        for (learner, (label, kind)) in learners.into_iter().enumerate() {
            let versions = game.iter().cloned().chain(registry.learner_version(&kind)).collect();
            let build = Build { release: env!("CARGO_PKG_VERSION").into(), versions };
            for (&horizon, key) in point.horizons.iter().zip(&mut keys) {
                let (label, kind, build) = (label.clone(), kind.clone(), build.clone());
                outline.series.push(SeriesOutline { point: points.len(), learner, label, kind, horizon, key, build });
            }
        }
        outline.repeats = point.repeats;
        outline.points.push(Point::new(&variant.swept, point.seed, &point.setting, &point.horizons));
        points.push(point);
        Ok(())
    }

    /// The file at one point of the sweep. It is a whole copy, so none is kept.
    fn variant(&self, point: usize) -> Result<Variant, ExperimentError> {
        self.sweep.variant(&self.file, point, &|kind| self.registry.learner_keys(kind))
    }

    /// The game of one run, before its first round, given the variant of its point.
    fn start(&self, run: u64, variant: &Variant) -> Result<Box<dyn AnyGame>, ExperimentError> {
        let (series, repeat) = self.outline.locate(run);
        let top = Parameters::top(&self.file, variant, &self.inputs);
        let mut game =
            self.points[series.point].start(&top, &self.registry, (series.learner, series.horizon, repeat))?;
        game.record(self.outline.recording(run), self.points[series.point].ledger(repeat))
            .map_err(|cause| top.error("record", cause))?;
        Ok(game)
    }
}

fn at_point(error: ExperimentError, variant: &Variant) -> ExperimentError {
    match describe(&variant.swept) {
        Some(point) => error.in_part(point),
        None => error,
    }
}
