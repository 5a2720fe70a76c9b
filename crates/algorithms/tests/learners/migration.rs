//! A learner whose fields change between two releases of its program.

use serde::{Deserialize, Serialize};
use sidelong_algorithms::saved::{SavedError, SavedState};
use sidelong_algorithms::{
    ActionSpace, Batch, Batched, Feedback, Learner, Live, Player, Random, Setting, Stretch, Watch,
};
use sidelong_graphs::generate;

use crate::catalogue::AnyLive;

/// Moves on after a loss above one half. `Added` is the fields that a later release adds.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Fickle<Added, const VERSION: u32, const MIGRATES: bool> {
    action: usize,
    added: Added,
}

type First = Fickle<(), 1, false>;
type Second = Fickle<u64, 2, true>;

impl<Added: Send, const VERSION: u32, const MIGRATES: bool> Learner for Fickle<Added, VERSION, MIGRATES> {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        Stretch::new(self.action, 2, Watch::Own)
    }
    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        if feedback.own_loss() > 1.0 {
            self.action = random.below(space.action_count());
        }
    }
    fn name(&self) -> String {
        "fickle".into()
    }
    fn probability(&self, _: &ActionSpace, _: usize, _: u64) -> Option<f64> {
        Some(1.0)
    }
    fn state_version(&self) -> u32 {
        VERSION
    }
    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        if MIGRATES { state.upgrade(1, |action| Second { action, added: 77 }) } else { Ok(()) }
    }
}

fn setting() -> Setting {
    Setting::new(&generate::empty(5).unwrap())
}

fn played() -> Live<First> {
    let mut live = Live::new(setting(), 1, |_| Ok(First::default())).unwrap();
    live.play(51);
    live
}

#[test]
fn a_learner_that_gains_a_field_continues_from_its_earlier_files() {
    let mut first = played();
    let second = Live::<Second>::from_bytes(&first.bytes(), None).unwrap();
    assert_eq!(second.learner().added, 77);
    let mut saved_again = second.read(&second.bytes()).unwrap();
    assert_eq!(saved_again.play(200), first.play(200));
}

#[test]
fn the_migration_reaches_through_a_wrapper_and_into_a_snapshot() {
    let batched = |setting: &Setting| Batched::new(setting, Batch::Rounds(3), |_| Ok(First::default()));
    let mut first = Live::new(setting(), 1, batched).unwrap();
    first.play(52);
    assert_eq!(Live::<Batched<Second>>::from_bytes(&first.bytes(), None).unwrap().play(200), first.play(200));

    let snapshot = Player::new(setting(), 1, |_| Ok(First { action: 3, added: () })).unwrap().snapshot().unwrap();
    let second = Player::<Second>::from_snapshot(setting(), &snapshot).unwrap();
    assert_eq!((second.learner().action, second.learner().added), (3, 77));
}

#[test]
fn a_state_that_cannot_be_decoded_is_not_blamed_on_another_learner() {
    let bytes = played().bytes();
    let later = Live::<Second>::from_bytes(&bytes, None).unwrap().bytes();
    let errors = [
        (Live::<Fickle<u64, 1, false>>::from_bytes(&bytes, None).unwrap_err(), "ends too soon"),
        (Live::<Fickle<(), 2, false>>::from_bytes(&bytes, None).unwrap_err(), "has no migration"),
        (Live::<First>::from_bytes(&later, None).unwrap_err(), "at version 2"),
    ];
    for (error, cause) in errors {
        assert!(matches!(&error, SavedError::Undecodable { kind, .. } if kind == "fickle"), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}
