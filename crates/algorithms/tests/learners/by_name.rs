//! Learners that are chosen at run time.

use std::sync::Arc;

use sidelong_algorithms::baselines::Exp3;
use sidelong_algorithms::catalogue::{Options, kinds};
use sidelong_algorithms::decisions::TopM;
use sidelong_algorithms::{ActionSpace, AnyLearner, Batch, Batched, Learner, Live, Setting};
use sidelong_graphs::generate;

use crate::catalogue::AnyLive;
use crate::table::{noisy, setting};

#[test]
fn every_kind_is_built_under_its_name_and_is_loaded_without_it() {
    fn shared<T: Clone + std::fmt::Debug + Send + Sync>(value: &T) -> T {
        value.clone()
    }
    let set = Arc::new(TopM::new(4, 2).unwrap());
    let semi_bandit = Setting::new(ActionSpace::semi_bandit(set.clone()).unwrap()).with_horizon(200).unwrap();
    let games = [(setting(&generate::complete(4).unwrap(), 200, 1.0, 1), None), (semi_bandit, Some(set as Arc<_>))];
    for kind in kinds() {
        for (options, prefix) in [(Options::new(), ""), (Options::new().with("batch", 3), "batched ")] {
            let start = |(setting, set): &(Setting, _)| {
                let live = Live::new(setting.clone(), 1, |setting| AnyLearner::new(kind.name(), &options, setting));
                live.ok().map(|live| (live, Option::clone(set)))
            };
            let (mut live, set) = games.iter().find_map(start).unwrap_or_else(|| panic!("{}", kind.name()));
            assert_eq!(live.learner().name(), format!("{prefix}{}", kind.name()));
            for round in 0..60 {
                let mut loaded = Live::<AnyLearner>::from_bytes(&shared(&live).bytes(), set.clone()).unwrap();
                for live in [&mut live, &mut loaded] {
                    live.act().unwrap();
                    live.report_with(|action| noisy(round, action)).unwrap();
                }
                assert_eq!(loaded.bytes(), live.bytes(), "{}", kind.name());
            }
        }
    }
}

#[test]
fn options_give_the_learner_that_the_constructors_give() {
    let setting = setting(&generate::empty(4).unwrap(), 200, 1.0, 1);
    let options = Options::new().with("eta", 0.3).with("batch", 2);
    let mut named = Live::new(setting.clone(), 1, |setting| AnyLearner::new("exp3", &options, setting)).unwrap();
    let build = |setting: &Setting| Batched::new(setting, Batch::Rounds(2), |base| Exp3::with_learning_rate(base, 0.3));
    assert_eq!(named.play(200), Live::new(setting, 1, build).unwrap().play(200));
    assert!(named.learner().downcast_ref::<Batched<Exp3>>().is_some());
}

#[test]
fn a_wrong_kind_key_or_value_is_named() {
    let setting = setting(&generate::empty(4).unwrap(), 200, 1.0, 1);
    let cases = [
        ("exp4", Options::new(), "unknown learner `exp4`; the valid ones are "),
        ("exp3", Options::new().with("rate", 1), "unknown key `rate`; the valid ones are eta, batch"),
        ("exp3", Options::new().with("eta", "fast"), "`eta`: invalid type: string \"fast\", expected a number"),
        ("exp3", Options::new().with("eta", -1.0), "`eta`: the learning rate is -1,"),
        ("exp3", Options::new().with("batch", 2.5), "`batch` must be a whole number"),
        ("exp3-ix", Options::new().with("gamma", -1.0), "`gamma`: the implicit exploration is -1,"),
        ("slowly-moving", Options::new().with("eta", 2), "`eta`: the learning rate is 2,"),
        ("corral", Options::new().with("tuning", "best"), "unknown tuning `best`"),
    ];
    for (kind, options, start) in cases {
        let error = AnyLearner::new(kind, &options, &setting).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}
