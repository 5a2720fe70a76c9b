//! An experiment, checked against a registry, and the playing of its games.

mod alone;
mod backtest;
mod comparison;
mod failure;
mod record;
mod runner;
mod sweep_point;

pub use comparison::{Comparison, OpenDirection, Reopening};
pub use failure::RunError;
use failure::caught;
use sweep_point::SweepPoint;

use crate::description::{
    CHOICE_OF_RUNS, Contents, Digest, ExperimentError, ExperimentFile, Inputs, Parameters, SeriesKeys, Sweep, Variant,
};
use crate::game::Recording;
use crate::results::{Build, MAX_RUNS, Outline, Point, SeriesOutline};
use crate::{Registry, report};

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
        for point in 0..experiment.sweep.points {
            let variant = experiment.variant(point)?;
            experiment.add_point(&variant, &mut keys).map_err(|error| variant.name_in(error))?;
        }
        let (first, Self { file, inputs, sweep, points, outline, .. }) = (experiment.variant(0)?, &mut experiment);
        outline.request = record::request(&Parameters::top(file, &first, inputs), &outline.series, &points[0])?;
        outline.request.worst_over = sweep.worst_over.clone();
        (outline.checksums, outline.axes) = (inputs.contents().checksums.clone(), sweep.axes());
        Ok(experiment)
    }

    /// What was read from the files that it names, and what was assumed of them. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        self.inputs.notes(false)
    }

    /// Those of the [`notes`](Self::notes) that say what was assumed or left out, and not just how much was read.
    pub fn cautions(&self) -> Vec<String> {
        self.inputs.notes(true)
    }

    /// Checks the next point of the sweep, and adds its series to the outline.
    fn add_point(&mut self, variant: &Variant, keys: &mut SeriesKeys) -> Result<(), ExperimentError> {
        let Self { file, registry, inputs, sweep, points, outline } = self;
        let top = Parameters::top(file, variant, inputs);
        let point = caught(|| SweepPoint::new(&top, file.seed, registry)).map_err(|cause| top.place(cause))??;
        let learners = sweep_point::learners(&top, registry)?;
        // Every point has as many runs as the first.
        let counts = [sweep.points, learners.len(), point.horizons.len()].map(|count| count as u64);
        if counts.into_iter().fold(point.repeats, u64::saturating_mul) > MAX_RUNS {
            return Err(top.error("repeats", format!("the experiment has more than the limit of {MAX_RUNS} runs")));
        }
        for (learner, (label, _)) in learners.iter().enumerate() {
            for &horizon in &point.horizons {
                let started = caught(|| point.start(&top, registry, (learner, horizon, 0), Recording::default()));
                started.map_err(|cause| {
                    top.error(&format!("learners.{learner}"), cause).in_part(format!("learner `{label}`"))
                })??;
            }
        }
        let (given, table, read) = ((point.seed, point.setting.switching_cost()), &variant.table, inputs.contents());
        let mut keys = keys.at_point(table, given, &point.horizons, &read.checksums).into_iter();
        let game = game_build(table, registry, &read);
        for (learner, (label, kind)) in learners.into_iter().enumerate() {
            let mut build = game.clone();
            build.versions.extend(registry.learners.version(&kind));
            for (&horizon, key) in point.horizons.iter().zip(&mut keys) {
                let (label, kind, build) = (label.clone(), kind.clone(), build.clone());
                outline.series.push(SeriesOutline { point: points.len(), learner, label, kind, horizon, key, build });
            }
        }
        outline.repeats = point.repeats;
        let theory = point.horizons.iter().max().and_then(|&longest| report::theory(point.setting.space(), longest));
        outline.points.push(Point::new(&variant.swept, point.seed, &point.setting, theory));
        points.push(point);
        Ok(())
    }

    /// The file at one point of the sweep. It is a whole copy, so none is kept.
    fn variant(&self, point: usize) -> Result<Variant, ExperimentError> {
        self.sweep.variant(&self.file, point, &|kind| self.registry.learners.keys_of(kind))
    }
}

/// The code behind the game that `top` describes: its kinds, the readers of its files, and its tables' fingerprints.
fn game_build(top: &toml::Table, registry: &Registry, read: &Contents) -> Build {
    let kinds = [
        registry.adversaries.versions(top, "adversary"),
        registry.graphs.versions(top, "graph"),
        registry.decision_sets.versions(top, "decisions"),
    ];
    let version = |key, fingerprint: u32| (format!("the table of [{key}], as read,"), format!("{fingerprint:08x}"));
    let tables = read.tables.iter().filter_map(|(key, table)| Some(version(key, table.1?)));
    let versions = kinds.into_iter().flatten().chain(tables).collect();
    let mut build = Build { release: env!("CARGO_PKG_VERSION").into(), versions };
    let digest = |files| Digest::with_files(top, &CHOICE_OF_RUNS, files);
    if !read.checksums.is_empty() && digest(&read.checksums) != Digest::of(top, &CHOICE_OF_RUNS) {
        build.read_alike();
    }
    build
}
