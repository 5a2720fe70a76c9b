//! A wrapper of your own: any learner, in batches that grow as the cube root of time, so that it needs no horizon.
//!
//! `cargo run --release --example wrapper -- run crates/cli/examples/wrapper.toml`

use serde::{Deserialize, Serialize};
use sidelong::algorithms::catalogue::Options;
use sidelong::algorithms::saved::{SavedError, SavedState};
use sidelong::algorithms::{
    ActionSpace, AnyLearner, Failure, Feedback, Learner, LearnerError, Random, Setting, Stretch,
};
use sidelong::eval::{Kind, Registry};

#[derive(Serialize, Deserialize)]
struct Growing<L> {
    rounds: u64,
    batch: u64,
    base: L,
}

impl Growing<AnyLearner> {
    fn new(setting: &Setting, base: &str) -> Result<Self, LearnerError> {
        setting.space().require_graph_game()?;
        if setting.memory() > 1 {
            return Err(LearnerError::Unfit("it needs an adversary with no memory".into()));
        }
        Ok(Self { rounds: 0, batch: 1, base: AnyLearner::new(base, &Options::new(), setting)? })
    }
}

impl<L: Learner> Learner for Growing<L> {
    fn try_act(&mut self, space: &ActionSpace, random: &mut Random) -> Result<Stretch, Failure> {
        self.batch += u64::from(self.batch.pow(3) < self.rounds);
        let stretch = self.base.try_act(space, random)?.slowed(self.batch);
        self.rounds = self.rounds.saturating_add(stretch.rounds());
        Ok(stretch)
    }

    /// The base learner is told of one round for each batch, with that batch's mean losses.
    fn try_learn(&mut self, feedback: &Feedback, space: &ActionSpace, random: &mut Random) -> Result<(), Failure> {
        let (rounds, batch) = (feedback.rounds() / self.batch, self.batch as f64);
        let means: Vec<f64> = feedback.losses().iter().map(|total| total / batch).collect();
        let own_loss = feedback.own_loss() / batch;
        let slowed = Feedback::new(&[feedback.action()], rounds, own_loss, rounds, feedback.watched(), &means)?;
        self.base.try_learn(&slowed, space, random)
    }

    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        self.try_act(space, random).unwrap()
    }

    fn learn(&mut self, feedback: &Feedback, space: &ActionSpace, random: &mut Random) {
        self.try_learn(feedback, space, random).unwrap();
    }

    // With these three, a saved wrapper still loads after its base has gained a field.
    fn name(&self) -> String {
        format!("growing {}", self.base.name())
    }

    fn state_version(&self) -> u32 {
        self.base.state_version()
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.migrate_base::<(u64, u64), L>("growing ")
    }
}

fn registry() -> Registry {
    let kind = Kind::new("growing", "A learner in growing batches").with_parameter("base", "the kind that it wraps");
    Registry::standard()
        .with_learner(kind, |parameters, setting| Ok(Growing::new(setting, &parameters.required::<String>("base")?)?))
}

fn main() -> std::process::ExitCode {
    sidelong::main(&registry())
}

#[test]
fn it_keeps_the_rules_and_runs() {
    sidelong::eval::conformance::check_learner(|setting| Growing::new(setting, "exp3-ix")).unwrap();
    let file = sidelong::eval::ExperimentFile::read("examples/wrapper.toml").unwrap();
    sidelong::eval::Experiment::new(file, &registry()).unwrap().run(&Default::default()).unwrap();
}
