//! A learner that beats a construction with an ingredient missing, for the negative controls.

use sidelong_adversaries::Adversary;
use sidelong_algorithms::{ActionSpace, Feedback, Learner, Player, Random, Setting, Stretch, Watch};
use sidelong_eval::play;
use sidelong_graphs::Graph;

use super::repeat;
use crate::Result;
use crate::verdict::greatest;

/// Long enough for the floor to be above the cost of a few looks.
pub const LONG_HORIZON: u64 = 1 << 22;

/// Watches from each of some actions, and then stays on the member that was furthest ahead of another.
#[derive(Clone)]
pub struct Glancer {
    pub lookouts: Vec<usize>,
    /// How long it watches from each.
    pub rounds: u64,
    pub members: Vec<usize>,
    /// The greatest lead so far, and who had it.
    pub ahead: (f64, usize),
}

impl Glancer {
    /// Its regret in each of some runs, on the losses that `draw` gives for the run's seed.
    pub fn regrets<A: Adversary>(
        &self,
        graph: &Graph,
        runs: u64,
        draw: impl Fn(u64) -> Result<A> + Sync,
    ) -> Result<Vec<f64>> {
        repeat(runs, |seed| {
            let player = Player::new(Setting::new(graph).with_horizon(LONG_HORIZON)?, seed, |_| Ok(self.clone()))?;
            Ok(play(player, &mut draw(seed)?, Default::default())?.regret())
        })
    }
}

impl Learner for Glancer {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        match self.lookouts.pop() {
            Some(lookout) => Stretch::new(lookout, self.rounds, Watch::Shown),
            None => Stretch::new(self.ahead.1, u64::MAX, Watch::Nothing),
        }
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        let seen = feedback.watched().iter().zip(feedback.losses()).filter(|seen| self.members.contains(seen.0));
        let worst = greatest(seen.clone().map(|seen| *seen.1));
        let leads = seen.map(|(&member, loss)| (worst - loss, member));
        self.ahead = leads.fold(self.ahead, |ahead, next| if next.0 > ahead.0 { next } else { ahead });
    }
}
