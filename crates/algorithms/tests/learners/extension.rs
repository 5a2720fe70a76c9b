//! What a crate of someone else's can build.

use std::sync::Arc;

use sidelong_algorithms::baselines::Exp3;
use sidelong_algorithms::decisions::Groups;
use sidelong_algorithms::rand::RngExt;
use sidelong_algorithms::{
    ActionSpace, Batch, Batched, Failure, Feature, Feedback, Learner, Live, PlayError, Random, Setting, Stretch, Watch,
    Weights,
};
use sidelong_graphs::generate;

use crate::table::noisy;

struct OwnExp3(Weights);

impl Learner for OwnExp3 {
    fn act(&mut self, _: &ActionSpace, random: &mut Random) -> Stretch {
        Stretch::new(self.0.draw(random), 1, Watch::Own)
    }
    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        self.0.charge(feedback.action(), feedback.own_loss() / self.0.probability(feedback.action())).unwrap();
    }
}

fn actions(mut live: Live<impl Learner>) -> Vec<usize> {
    let mut play = |round| {
        let action = live.act().unwrap().action();
        live.report_with(|action| noisy(round, action)).unwrap();
        action
    };
    (0..500).map(&mut play).collect()
}

#[test]
fn the_public_weights_are_enough_to_write_exp3() {
    let setting = Setting::new(&generate::empty(5).unwrap());
    let own = Live::new(setting.clone(), 1, |_| Ok(OwnExp3(Weights::new(5, 0.05)?))).unwrap();
    assert_eq!(
        actions(own),
        actions(Live::new(setting, 1, |setting| Exp3::with_learning_rate(setting, 0.05)).unwrap())
    );
}

#[test]
fn the_generator_is_one_of_rands() {
    assert_eq!(Random::new(3).random::<u64>(), Random::new(3).bits());
}

#[test]
fn feedback_made_by_hand_is_checked() {
    assert_eq!(Feedback::new(&[1], 4, 2.0, 3, &[0, 1], &[3.0, 1.5]).unwrap().losses(), [3.0, 1.5]);
    let error = Feedback::new(&[1], 4, 2.0, 3, &[0, 1], &[3.5, 1.5]).unwrap_err();
    assert_eq!(error, PlayError::Loss { action: 0, loss: 3.5, rounds: 3 });
}

/// Plays actions 0 and 1 together, or fails to learn from action 0.
struct Faulty;

impl Learner for Faulty {
    fn act(&mut self, space: &ActionSpace, _: &mut Random) -> Stretch {
        space.decisions().map_or(Stretch::new(0, 1, Watch::Own), |_| Stretch::of_decision(1, Watch::Own))
    }
    fn decision(&self) -> &[usize] {
        &[0, 1]
    }
    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}
    fn try_learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) -> Result<(), Failure> {
        Err(std::io::Error::other("the model is offline").into())
    }
}

#[test]
fn a_learners_own_error_comes_back_whole_through_a_wrapper() {
    let build = |setting: &Setting| Batched::new(setting, Batch::Rounds(1), |_| Ok(Faulty));
    let mut live = Live::new(Setting::new(&generate::empty(2).unwrap()), 1, build).unwrap();
    assert!(!live.learner().supports(Feature::Availability));
    live.act().unwrap();
    let Err(PlayError::Failed(failure)) = live.report(&[0.5]) else { panic!("the error was lost") };
    assert_eq!(failure.cause().downcast_ref::<std::io::Error>().unwrap().to_string(), "the model is offline");
}

#[test]
fn a_decision_of_the_right_size_outside_the_set_is_refused() {
    let act = |sizes: [usize; 2]| {
        let space = ActionSpace::semi_bandit(Arc::new(Groups::new(sizes).unwrap())).unwrap();
        Live::new(Setting::new(space), 1, |_| Ok(Faulty)).unwrap().act().map(|_| ())
    };
    assert_eq!(act([1, 3]), Ok(()));
    assert_eq!(act([2, 2]), Err(PlayError::InvalidStretch("played a decision that is not in the decision set")));
}
