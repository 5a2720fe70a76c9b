//! Plays [`Scout`], which can use any loss at any time.

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::chooser::{Choice, Chooser, Scene, Stored};
use super::error::ServiceError;
use super::report::Report;
use super::tide::Tide;
use crate::error::ensure;
use crate::learners::scout::{Stage, Status};
use crate::saved::{self, SavedError, SavedState};
use crate::{ActionSpace, Learner, PlayError, Random, Scout};

/// Back ends change by the clock, and a service that has had few requests may have run for long. So for its first `YOUNG`
/// requests it expects `WARINESS` times more change than `scout` does. Past `FEW` actions, it spends no more on that.
const WARINESS: f64 = 10.0;
const YOUNG: f64 = 1_000.0;
const FEW: f64 = 5.0;

/// Where `scout` has got to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Course {
    pub(super) random: Random,
    /// The action of its stretch, and the choices left in that.
    pub(super) action: usize,
    pub(super) left: u64,
    /// The context that the stretch is for.
    pub(super) context: Option<usize>,
    /// The time up to which it has been told of the rounds.
    pub(super) time: u64,
    /// A moving mean of how old reports are when it gets them, which includes the time that they were held back.
    pub(super) lag: f64,
    pub(super) tide: Tide,
}

#[derive(Debug)]
pub(super) struct Scouting {
    scout: Scout,
    course: Course,
    /// Room for a report's losses, less the tide.
    losses: Vec<f64>,
}

impl Scouting {
    pub(super) fn new(scout: Scout, seed: u64) -> Self {
        let course = Course {
            random: Random::new(seed),
            action: 0,
            left: 0,
            context: None,
            time: 0,
            lag: 0.0,
            tide: Tide::default(),
        };
        Self { scout, course, losses: Vec::new() }
    }

    pub(super) fn resume((scout, course): (SavedState, Course), graph: &Graph) -> Result<Self, SavedError> {
        let (scout, space): (Scout, _) = (scout.into_learner()?, ActionSpace::from(graph));
        scout.validate(&space)?;
        space.require_support(&scout)?;
        ensure(course.action < graph.vertex_count() && course.lag.is_finite(), "the current stretch")?;
        ensure(course.tide.is_valid(), "the tide")?;
        Ok(Self { scout, course, losses: Vec::new() })
    }
}

fn stage<'a>(scene: Scene<'a>, lag: f64, status: &'a dyn Fn(usize) -> Status) -> Stage<'a> {
    let (Scene { roster, context, .. }, delay) = (scene, scene.waiting.delay(scene.now).max(lag));
    let (youth, fewness) = (YOUNG / (YOUNG + scene.now as f64), (FEW / roster.actions.len() as f64).min(1.0));
    let alone = 1.0 + WARINESS * youth * fewness;
    // R replicas share their looks, so at R²/4 times the hazard each pays half as much, and finds a change four times as
    // soon. They are unequally wary, so that the first to look spares the others. The keenest has about half of `share`.
    let wariness = scene.exchange.company(scene.now).map_or((alone, 1.0), |(count, zeal)| {
        let share = libm::pow(count, 3.0 * (zeal - 1.0));
        (share * alone * count * count / 2.0, share)
    });
    Stage { graph: &roster.graph, cost: roster.pairs.as_ref(), context, status, delay, wariness }
}

impl Chooser for Scouting {
    fn choose(&mut self, scene: Scene<'_>, _: &mut Vec<usize>) -> Result<Choice, PlayError> {
        let usual = |action| Some(self.scout.outlook(action, None).filter(|_| scene.may_lead(action))?.0);
        if let Some(action) = self.course.tide.steer(scene.roster.actions.len(), usual, scene.now) {
            return Ok(Choice { action, is_narrow: false, probability: None });
        }
        if self.course.left > 0 && !scene.allows(self.course.action) || self.course.time < scene.now {
            self.reconsider(None);
        }
        let Self { scout, course, .. } = self;
        // The rounds of a burst or a check were played without it.
        scout.advance(scene.now.saturating_sub(course.time));
        if course.left == 0 || course.context != scene.context {
            let status = |action: usize| match scene.allows(action) {
                false => Status::Down,
                true if scene.pending(action) > 0 => Status::Awaited,
                true => Status::Ready,
            };
            let stretch = scout.next(&stage(scene, course.lag, &status), &mut course.random);
            (course.action, course.left) = (stretch.action().unwrap_or(0), stretch.rounds());
        }
        (course.left, course.context, course.time) = (course.left - 1, scene.context, scene.now + 1);
        scout.advance(1);
        Ok(Choice { action: course.action, is_narrow: false, probability: None })
    }

    fn take(&mut self, report: &Report, graph: &Graph, now: u64) {
        let Report { played, seen, losses, .. } = report;
        if report.is_cold {
            return report
                .own_loss()
                .into_iter()
                .for_each(|loss| self.scout.observe_unsettled(loss / self.course.tide.height()));
        }
        self.course.lag += ((now - 1 - report.number) as f64 - self.course.lag) / 64.0;
        let tide = &mut self.course.tide;
        // Where a loss has others or a context beside it, `scout` tells for itself what is shared.
        match (&seen[..], report.context) {
            (&[action], None) if !tide.take(action, report.number, losses[0], now) => return,
            ([] | [_], None) => {}
            _ => tide.let_go(),
        }
        self.losses.clear();
        self.losses.extend(losses.iter().map(|loss| loss / tide.height()));
        let in_full = played.filter(|&played| seen.len() > 1 && graph.shows(played) == seen);
        if self.scout.observe(in_full, report.context, 1.0, seen, &self.losses) {
            self.course.left = 0;
        }
    }

    fn amend(&mut self, _: &'static str, _: &'static str) -> Result<&mut Scout, ServiceError> {
        Ok(&mut self.scout)
    }

    fn reconsider(&mut self, down: Option<usize>) {
        down.into_iter().for_each(|action| self.scout.pardon(action));
        self.scout.interrupt();
        (self.course.action, self.course.left) = (0, 0);
    }

    fn reseed(&mut self, seed: u64) {
        self.course.random = Random::new(seed);
        self.scout.redraw_ties();
    }

    fn leader(&self, scene: Scene<'_>) -> Option<usize> {
        self.scout.lead(&stage(scene, self.course.lag, &|action| {
            if scene.may_lead(action) { Status::Ready } else { Status::Down }
        }))
    }

    fn tide(&self) -> f64 {
        self.course.tide.height()
    }

    fn known(&self) -> &Scout {
        &self.scout
    }

    fn store(&self) -> Result<Stored, SavedError> {
        saved::encode(&(SavedState::of(&self.scout)?, &self.course)).map(Stored::Scouting)
    }
}
