//! Saved learners continue as if they had never stopped.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sidelong_algorithms::baselines::{Stay, Uniform};
use sidelong_algorithms::decisions::{DecisionSet, Paths, TopM};
use sidelong_algorithms::saved::{Format, SavedError};
use sidelong_algorithms::{Batch, Batched, FplGr, FplTrix, Learner, LearnerError, Live, Setting, TrixTuning};

use crate::{NETWORK, every_kind, loss, play, setting};

/// Saves and loads before every move and before every report.
fn check_every_round<L: Learner + Serialize + DeserializeOwned>(build: impl Fn(&Setting) -> Result<L, LearnerError>) {
    for set in every_kind() {
        let reload = |live: Live<L>| Live::<L>::from_bytes(&live.to_bytes().unwrap(), Some(set.clone())).unwrap();
        let [mut unbroken, mut live] = [(); 2].map(|()| Live::new(setting(&set, 40), 3, &build).unwrap());
        for (round, expected) in (0..).zip(play(&mut unbroken, 40, loss)) {
            live = reload(live);
            live.act().unwrap();
            live = reload(live);
            assert_eq!(live.turn().unwrap().decision(), expected);
            live.report_with(|action| loss(round, action)).unwrap();
        }
        assert_eq!(live.to_bytes().unwrap(), unbroken.to_bytes().unwrap());
    }
}

#[test]
fn every_player_continues_from_any_round() {
    let custom = TrixTuning::default().with_learning_rate(0.3).with_truncation(false).with_implicit_exploration(false);
    check_every_round(FplTrix::new);
    check_every_round(|setting| FplTrix::tuned(setting, custom));
    check_every_round(|setting| Batched::new(setting, Batch::Rounds(3), FplTrix::new));
    check_every_round(FplGr::new);
    check_every_round(Uniform::new);
    check_every_round(Stay::new);
}

/// Each fixture was saved after 50 rounds from seed 3. It continues as if they had just been played.
#[test]
fn version_1_files_load_and_continue() {
    fn check<L: Learner + Serialize + DeserializeOwned>(
        name: &str,
        set: Arc<dyn DecisionSet>,
        build: fn(&Setting) -> Result<L, LearnerError>,
    ) {
        let path = format!("{}/tests/fixtures/version-1/{name}.bin", env!("CARGO_MANIFEST_DIR"));
        let mut fresh = Live::new(setting(&set, 100), 3, build).unwrap();
        play(&mut fresh, 50, loss);
        let mut loaded = Live::<L>::load_semi_bandit(&path, set).unwrap();
        assert_eq!(loaded.weights(), fresh.weights());
        assert_eq!(play(&mut loaded, 50, loss), play(&mut fresh, 50, loss));
    }
    check("fpl-trix", Arc::new(Paths::new(NETWORK, "s", "t").unwrap()), FplTrix::new);
    check("fpl-gr", Arc::new(TopM::new(9, 3).unwrap()), FplGr::new);
}

#[test]
fn another_decision_set_is_refused() {
    let bytes = Live::new(setting(&every_kind()[2], 9), 3, FplTrix::new).unwrap().to_bytes().unwrap();
    for other in [None, Some(Arc::new(Paths::new(NETWORK, "s", "a").unwrap()) as Arc<dyn DecisionSet>)] {
        assert!(matches!(Live::<FplTrix>::from_bytes(&bytes, other), Err(SavedError::OtherDecisionSet)));
    }
}

/// Decodes a learner from a tuple of its fields, and says whether it is valid for the top 2 of 3.
fn is_valid<L: Learner + DeserializeOwned>(fields: impl Serialize) -> bool {
    let (format, set) = (Format::new(*b"whatever", 1), Arc::new(TopM::new(3, 2).unwrap()) as Arc<dyn DecisionSet>);
    format.open::<L>(&format.seal(&fields).unwrap()).unwrap().validate(setting(&set, 9).space()).is_ok()
}

#[test]
fn states_that_play_cannot_reach_are_refused() {
    let trix = |rate: f64, estimates: &[f64], decision: &[usize]| {
        is_valid::<FplTrix>((Some(rate), true, true, estimates, decision))
    };
    let estimates = [0.0, 1.0, 2.0];
    assert!(trix(0.1, &estimates, &[0, 2]) && trix(0.1, &estimates, &[]));
    assert!([0.0, 1.6, f64::NAN].iter().all(|&rate| !trix(rate, &estimates, &[])));
    assert!([-1.0, 1e300, f64::NAN].iter().all(|&estimate| !trix(0.1, &[0.0, 1.0, estimate], &[])));
    assert!(!trix(0.1, &estimates[..2], &[]));
    for decision in [&[0][..], &[2, 0], &[0, 3], &[1, 1], &[0, 1, 2]] {
        assert!(!trix(0.1, &estimates, decision) && !is_valid::<Stay>((decision, false)));
    }
    let gr = |rate: f64, cap: u64| is_valid::<FplGr>((rate, cap, &estimates[..], &[0_usize, 1][..]));
    assert!(gr(0.1, 2) && !gr(0.0, 2) && !gr(f64::NAN, 2) && !gr(0.1, 0) && !gr(0.1, u64::MAX));
}
