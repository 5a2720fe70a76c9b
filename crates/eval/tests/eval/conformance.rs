//! Every built-in learner passes the suite, and parts with known faults fail it.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use sidelong_adversaries::{Adversary, Bernoulli, WarmUp};
use sidelong_algorithms::baselines::*;
use sidelong_algorithms::decisions::{DecisionSet, Scratch, TopM};
use sidelong_algorithms::*;
use sidelong_eval::Registry;
use sidelong_eval::conformance::{check_adversary, check_decision_set, check_learner, check_learner_in};

#[test]
fn every_learner_conforms_bare_and_wrapped() {
    let (default, printed) = (Tuning::default(), Tuning::printed());
    // The suite has 8 graphs and 3 decision sets, each in 9 settings, bare and under a fixed and an automatic batch.
    let (any, rooted) = (8 * 9 * 2, 8 * 9 * 3);
    let learners = [
        ("scout", check_learner(Scout::new), any),
        ("scout", check_learner(Scout::still), any),
        ("self-tuning", check_learner(SelfTuning::new), any),
        ("graph-batch", check_learner(GraphBatch::new), any),
        ("graph-batch", check_learner(|setting| GraphBatch::tuned(setting, printed)), any),
        ("policy-batch", check_learner(|setting| GraphBatch::policy(setting, default)), any),
        ("star-batch", check_learner(|setting| GraphBatch::star(setting, default)), 4 * 9 * 2),
        ("corral", check_learner(Corral::new), any),
        ("corral", check_learner(|setting| Corral::tuned(setting, printed)), any),
        ("graph-batch-printed", check_learner(|setting| PrintedBatch::graph(setting, default)), any),
        ("policy-batch-printed", check_learner(|setting| PrintedBatch::policy(setting, default)), any),
        // It plays the three graphs that have an order, without memory.
        ("comparison-probing", check_learner(ComparisonProbing::new), 3 * 6 * 2),
        ("comparison-probing", check_learner(ComparisonProbing::anytime), 3 * 6 * 2),
        ("slowly-moving", check_learner(SlowlyMoving::new), any),
        (
            "exp3-ix",
            check_learner(|it| Exp3Ix::new(it)?.with_learning_rate(0.2)?.with_implicit_exploration(0.1)),
            rooted,
        ),
        ("exp3", check_learner(Exp3::new), rooted),
        ("exp3-set", check_learner(Exp3Set::new), rooted),
        ("exp3-ix", check_learner(Exp3Ix::new), rooted),
        ("exp3-g", check_learner(Exp3G::new), any),
        ("tsallis-inf", check_learner(TsallisInf::new), rooted),
        ("tsallis-inf", check_learner(TsallisInf::reduced_variance), rooted),
        ("tsallis-switch", check_learner(TsallisInf::switch), any),
        ("hedge", check_learner(Hedge::new), 2 * 9 * 3),
        ("shrinking-dartboard", check_learner(ShrinkingDartboard::new), 2 * 9 * 2),
        ("uniform", check_learner(Uniform::new), 11 * 9 * 2),
        ("stay", check_learner(Stay::new), 11 * 9 * 2),
        ("try-then-hold", check_learner(TryThenHold::new), any),
        ("fpl-trix", check_learner(FplTrix::new), 3 * 9 * 3),
        ("fpl-gr", check_learner(FplGr::new), 3 * 9 * 3),
        ("ucb-n", check_learner(Counting::ucb_n), rooted),
        ("thompson-n", check_learner(Counting::thompson_n), rooted),
        ("comb-ucb", check_learner(Counting::comb_ucb), 3 * 9 * 3),
        ("comb-thompson", check_learner(Counting::comb_thompson), 3 * 9 * 3),
        ("comb-scout", check_learner(CombScout::new), 3 * 9 * 2),
        ("sleeping-cat", check_learner(SleepingCat::new), 3 * 9 * 2),
    ];
    for (kind, outcome, cases) in &learners {
        let coverage = outcome.as_ref().unwrap_or_else(|violation| panic!("{kind}: {violation}"));
        assert_eq!(coverage.played, *cases, "{kind}: {:#?}", coverage.refusals);
    }
    for kind in Registry::standard().learners() {
        assert!(learners.iter().any(|learner| learner.0 == kind.name()), "{} is not in the suite", kind.name());
    }
}

#[test]
fn a_learner_for_one_class_of_graph_is_checked_in_the_settings_given() {
    let triangle = Setting::new(&sidelong_graphs::Graph::directed(3, [(0, 1), (1, 2), (2, 0)]).unwrap());
    let fits = |setting: &Setting| match setting.space().graph() == triangle.space().graph() {
        true => Ok(()),
        false => Err(LearnerError::Unfit("it needs a triangle".into())),
    };
    let (sound, short) =
        (|it: &Setting| fits(it).and_then(|()| Exp3Set::new(it)), triangle.clone().with_horizon(300).unwrap());
    assert!(check_learner(sound).is_err());
    assert_eq!(check_learner_in([short.clone()], sound).unwrap().played, 3);
    let fault = check_learner_in([short.clone()], |_| Ok(Faulty(Fault::UnsavedState, 0))).unwrap_err().to_string();
    assert!(fault.starts_with("setting 1 (3 vertices, 3 arcs, directed), bare: after saving"), "{fault}");

    let top = Setting::new(ActionSpace::semi_bandit(std::sync::Arc::new(TopM::new(4, 2).unwrap())).unwrap());
    let top = top.with_horizon(300).unwrap();
    assert_eq!(check_learner_in([top.clone()], FplGr::new).unwrap().played, 3);
    let changing = Setting::new(triangle.space().clone().with_changing_graphs(false).unwrap()).with_horizon(9).unwrap();
    for (settings, words) in [
        (vec![], "no setting was given"),
        (vec![triangle.clone()], "needs a horizon"),
        (vec![triangle.clone().with_horizon(1 << 40).unwrap()], "at most 1000000"),
        (vec![changing], "changes"),
        (vec![short, top], "setting 2 (4 vertices, 0 edges, undirected): it was refused: it needs a triangle"),
    ] {
        let error = check_learner_in(settings, sound).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Fault {
    UnsavedState,
    OwnRandomness,
    Weights,
    Probability,
    NoSuchAction,
}

#[derive(Serialize, Deserialize)]
struct Faulty(Fault, #[serde(skip)] usize);

impl Learner for Faulty {
    fn act(&mut self, space: &ActionSpace, _: &mut Random) -> Stretch {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        self.1 += 1;
        let action = match self.0 {
            Fault::UnsavedState => self.1 % space.action_count(),
            Fault::OwnRandomness => CALLS.fetch_add(1, Ordering::Relaxed) % space.action_count(),
            Fault::Weights | Fault::Probability => 0,
            Fault::NoSuchAction => 1,
        };
        Stretch::new(action, 1, Watch::Nothing)
    }
    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}
    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        matches!(self.0, Fault::Weights).then(|| vec![1.0; space.action_count()])
    }
    fn probability(&self, _: &ActionSpace, _: usize, _: u64) -> Option<f64> {
        matches!(self.0, Fault::Probability).then_some(0.5)
    }
}

#[test]
fn faulty_learners_fail() {
    for (fault, words) in [
        (Fault::UnsavedState, "saving and loading"),
        (Fault::OwnRandomness, "one seed gave two games"),
        (Fault::Weights, "its weights"),
        (Fault::Probability, "not the frequency"),
        (Fault::NoSuchAction, "does not exist"),
    ] {
        let violation = check_learner(|_| Ok(Faulty(fault, 0))).unwrap_err().to_string();
        assert!(violation.contains(words), "{violation}");
    }
    let never = check_learner(|_| Err::<Stay, _>(LearnerError::Unfit("never".into())));
    assert!(never.unwrap_err().to_string().contains("never"));
}

/// Plays uniformly, and states its probability times a factor.
#[derive(Serialize, Deserialize)]
struct Misstating(f64);

impl Learner for Misstating {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        Stretch::new(random.below(space.action_count()), 1, Watch::Nothing)
    }
    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}
    fn probability(&self, space: &ActionSpace, action: usize, _: u64) -> Option<f64> {
        Some(if action == 6 { self.0 } else { 1.0 } / space.action_count() as f64)
    }
}

#[test]
fn a_probability_that_is_off_by_a_fifth_fails() {
    let check = |factor| check_learner(|setting| setting.space().require_graph_game().map(|()| Misstating(factor)));
    check(1.0).unwrap();
    assert!([0.8, 1.2].iter().all(|&factor| check(factor).unwrap_err().to_string().contains("not the frequency")));
}

#[test]
fn a_learner_that_ignores_the_oracle_fails() {
    #[derive(Serialize, Deserialize)]
    struct FirstFew(Vec<usize>);
    impl Learner for FirstFew {
        fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
            Stretch::of_decision(1, Watch::Own)
        }
        fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}
        fn decision(&self) -> &[usize] {
            &self.0
        }
    }
    let outcome = check_learner(|it| Ok(FirstFew(Vec::from_iter(0..it.space().require_decisions()?.max_size()))));
    assert!(outcome.unwrap_err().to_string().contains("not in the decision set"));
}

#[test]
fn a_sound_adversary_passes_and_one_that_streams_its_draws_fails() {
    struct Streaming(Random);
    impl Adversary for Streaming {
        fn action_count(&self) -> usize {
            2
        }
        fn loss(&mut self, _: u64, _: usize) -> f64 {
            self.0.uniform()
        }
    }
    check_adversary(|seed| WarmUp::new(Bernoulli::new(vec![0.2, 0.9, 0.5], seed).unwrap(), 3).unwrap()).unwrap();
    let violation = check_adversary(|seed| Streaming(Random::new(seed))).unwrap_err();
    assert!(violation.to_string().contains("order of asking"), "{violation}");
}

#[test]
fn a_sound_oracle_passes_and_one_that_drops_the_sign_fails() {
    struct Unsigned(TopM, bool);
    impl DecisionSet for Unsigned {
        fn action_count(&self) -> usize {
            self.0.action_count()
        }
        fn max_size(&self) -> usize {
            self.0.max_size()
        }
        fn minimise(&self, costs: &[f64], decision: &mut Vec<usize>, scratch: &mut Scratch) {
            self.0.minimise(&costs.iter().map(|cost| cost.max(0.0)).collect::<Vec<_>>(), decision, scratch);
        }
        fn is_top_m(&self) -> bool {
            self.1
        }
    }
    check_decision_set(&TopM::new(6, 2).unwrap()).unwrap();
    for (claims_top_m, words) in [(false, "cheaper decision"), (true, "`is_top_m` is true")] {
        let violation = check_decision_set(&Unsigned(TopM::new(6, 2).unwrap(), claims_top_m)).unwrap_err();
        assert!(violation.to_string().contains(words), "{violation}");
    }
}
