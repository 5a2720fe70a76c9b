//! Plays [`Scout`], which can use any loss at any time.

use serde::{Deserialize, Serialize};
use sidelong_graphs::Graph;

use super::chooser::{Choice, Chooser, Report, Scene, Stored};
use super::error::ServiceError;
use super::roster::Roster;
use crate::error::ensure;
use crate::saved::{self, SavedError, SavedState};
use crate::scout::{Standing, Status};
use crate::{ActionSpace, Learner, PlayError, Random, Scout};

/// News of an action is awaited for this many times the mean delay, and is then taken to be lost.
const PATIENCE: f64 = 3.0;

/// Where `scout` has got to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Course {
    pub(super) random: Random,
    /// The action of its stretch, and the choices left in that.
    pub(super) action: usize,
    pub(super) left: u64,
}

#[derive(Debug)]
pub(super) struct Scouting {
    scout: Scout,
    course: Course,
}

impl Scouting {
    pub(super) fn new(scout: Scout, seed: u64) -> Self {
        Self { scout, course: Course { random: Random::new(seed), action: 0, left: 0 } }
    }

    pub(super) fn resume((scout, course): (SavedState, Course), graph: &Graph) -> Result<Self, SavedError> {
        let (scout, space): (Scout, _) = (scout.into_learner()?, ActionSpace::from(graph));
        scout.validate(&space)?;
        space.require_support(&scout)?;
        ensure(course.action < graph.vertex_count(), "the current stretch")?;
        Ok(Self { scout, course })
    }
}

impl Chooser for Scouting {
    fn choose(&mut self, Scene { roster, now, delay }: Scene<'_>) -> Result<Choice<'_>, PlayError> {
        let Self { scout, course } = self;
        if course.left == 0 {
            let status = |action: usize| match &roster.actions[action] {
                action if !action.is_available => Status::Down,
                action if action.answered < action.asked && ((now - action.asked) as f64) < PATIENCE * delay => {
                    Status::Awaited
                }
                _ => Status::Ready,
            };
            let stretch = scout.next(&roster.graph, Standing::new(&status, delay), &mut course.random);
            (course.action, course.left) = (stretch.action().unwrap_or(0), stretch.rounds());
        }
        course.left -= 1;
        scout.advance(1);
        Ok(Choice { action: course.action, wanted: None, probability: None })
    }

    fn take(&mut self, Report { played, seen, losses, .. }: Report<'_>, graph: &Graph) {
        let in_full = played.filter(|&played| seen.len() > 1 && graph.shows(played) == seen);
        if self.scout.observe(in_full, 1.0, seen, losses) {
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

    fn leader(&self, _: &Roster) -> Option<usize> {
        self.scout.lead()
    }

    fn known(&self) -> &Scout {
        &self.scout
    }

    fn store(&self) -> Result<Stored, SavedError> {
        saved::encode(&(SavedState::of(&self.scout)?, &self.course)).map(Stored::Scouting)
    }
}
