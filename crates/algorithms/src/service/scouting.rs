//! Plays [`Scout`], which can use any loss at any time.

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::chooser::{Choice, Chooser, Scene, Stored};
use super::error::ServiceError;
use super::report::Report;
use crate::error::ensure;
use crate::learners::scout::{Stage, Status};
use crate::saved::{self, SavedError, SavedState};
use crate::{ActionSpace, Learner, PlayError, Random, Scout};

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
}

#[derive(Debug)]
pub(super) struct Scouting {
    scout: Scout,
    course: Course,
}

impl Scouting {
    pub(super) fn new(scout: Scout, seed: u64) -> Self {
        Self { scout, course: Course { random: Random::new(seed), action: 0, left: 0, context: None, time: 0 } }
    }

    pub(super) fn resume((scout, course): (SavedState, Course), graph: &Graph) -> Result<Self, SavedError> {
        let (scout, space): (Scout, _) = (scout.into_learner()?, ActionSpace::from(graph));
        scout.validate(&space)?;
        space.require_support(&scout)?;
        ensure(course.action < graph.vertex_count(), "the current stretch")?;
        Ok(Self { scout, course })
    }
}

fn stage<'a>(scene: Scene<'a>, status: &'a dyn Fn(usize) -> Status) -> Stage<'a> {
    let (Scene { roster, context, .. }, delay) = (scene, scene.waiting.delay(scene.now));
    Stage { graph: &roster.graph, cost: roster.pairs.as_ref(), context, status, delay }
}

impl Chooser for Scouting {
    fn choose(&mut self, scene: Scene<'_>, _: &mut Vec<usize>) -> Result<Choice, PlayError> {
        if self.course.left > 0 && !scene.allows(self.course.action) || self.course.time < scene.now {
            self.reconsider(None);
        }
        let Self { scout, course } = self;
        // The rounds of a burst were played without it.
        scout.advance(scene.now.saturating_sub(course.time));
        if course.left == 0 || course.context != scene.context {
            let status = |action: usize| match scene.allows(action) {
                false => Status::Down,
                true if scene.pending(action) > 0 => Status::Awaited,
                true => Status::Ready,
            };
            let stretch = scout.next(&stage(scene, &status), &mut course.random);
            (course.action, course.left) = (stretch.action().unwrap_or(0), stretch.rounds());
        }
        (course.left, course.context, course.time) = (course.left - 1, scene.context, scene.now + 1);
        scout.advance(1);
        Ok(Choice { action: course.action, is_narrow: false, probability: None })
    }

    fn take(&mut self, report: &Report, graph: &Graph, _: u64) {
        let Report { played, seen, losses, .. } = report;
        if report.is_cold {
            return report.own_loss().into_iter().for_each(|loss| self.scout.observe_unsettled(loss));
        }
        let in_full = played.filter(|&played| seen.len() > 1 && graph.shows(played) == seen);
        if self.scout.observe(in_full, report.context, 1.0, seen, losses) {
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
        self.scout.lead(&stage(scene, &|action| if scene.may_lead(action) { Status::Ready } else { Status::Down }))
    }

    fn known(&self) -> &Scout {
        &self.scout
    }

    fn store(&self) -> Result<Stored, SavedError> {
        saved::encode(&(SavedState::of(&self.scout)?, &self.course)).map(Stored::Scouting)
    }
}
