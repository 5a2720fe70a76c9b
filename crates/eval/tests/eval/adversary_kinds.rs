//! Adversaries as experiment files name them, and in the game loop.

use approx::assert_relative_eq;
use sidelong_adversaries::{Drift, SwitchingCost};
use sidelong_algorithms::{ActionSpace, Feedback, Learner, Player, Random, Setting, Stretch, Watch};
use sidelong_eval::{Experiment, ExperimentError, ExperimentFile, Registry, Run, RunOptions, play};
use sidelong_graphs::generate;

/// 1,000 rounds of `stay` on two actions. The adversary's keys start on line 7.
fn experiment(adversary: &str) -> Result<Experiment, ExperimentError> {
    let text = format!(
        "horizons = [1000]\nswitching_cost = 4\ngraph = {{ kind = 'stars', stars = 2, leaves = 0 }}\n\
         learners = [{{ kind = 'stay' }}]\n\n[adversary]\n{adversary}"
    );
    Experiment::new(ExperimentFile::parse(&text)?, &Registry::standard())
}

fn runs(adversary: &str) -> Vec<Run> {
    experiment(adversary).unwrap().run(&RunOptions::new()).unwrap().series()[0].runs().to_vec()
}

const BASE: &str = "base = { kind = 'bernoulli', means = [0.2, 0.6] }";

#[test]
fn each_kind_has_the_best_loss_that_its_keys_imply() {
    let cases = [
        ("kind = 'phases'\nphases = [{ share = 0.9, means = [0, 0.5] }, { share = 0.1, mean = 1 }]".into(), 100.0),
        ("kind = 'phases'\nphases = [{ rounds = 3, mean = 0 }, { rounds = 1, mean = 1 }]".into(), 250.0),
        ("kind = 'alternating'\nmeans = [0.5, 0.25]\ngrowth = 10".into(), 0.75 * (10.0 + 889.0)),
        ("kind = 'drift'\nfrom = { mean = 0 }\nto = { mean = 1, except = { 1 = 0.5 } }".into(), 249.75),
        ("kind = 'gaussian'\nmean = 0.5\ndeviation = 0.3\ncorrelation = 0.5".into(), 500.0),
        ("kind = 'gaussian'\nmeans = [0, 1]\ncovariance = [[0.01, 0], [0, 0.04]]".into(), 39.894_228),
        ("kind = 'multi-scale'\nactive = 'all'\nsigma = 0\nepsilon = 0.1".into(), 400.0),
        (format!("kind = 'warm-up'\nmemory = 11\n{BASE}"), 200.0),
        (format!("kind = 'fatigue'\nmemory = 3\nstrength = 0.25\n{BASE}"), 400.0),
        (format!("kind = 'switching-cost'\ncost = 3\n{BASE}"), 50.0),
    ];
    for (adversary, best_loss) in cases {
        assert_relative_eq!(runs(&adversary)[0].best_loss(), best_loss, max_relative = 1e-6);
    }
}

#[test]
fn means_between_are_uniform_and_drawn_afresh_for_each_repeat() {
    for kind in ["'bernoulli'", "'gaussian'\ndeviation = 0.01", "'gaussian'\ncovariance = [[1e-4, 0], [0, 1e-4]]"] {
        let best = |keys| Vec::from_iter(runs(&format!("kind = {kind}\n{keys}")).iter().map(Run::best_loss));
        let drawn = best("means_between = [0.2, 0.8]");
        assert!(drawn.iter().all(|loss| (200.0..800.0).contains(loss)) && drawn.windows(2).all(|two| two[0] != two[1]));
        // The lesser of two has a mean of 400 and a deviation of 141, so this is four standard errors of 20 runs.
        assert!((drawn.iter().sum::<f64>() / 20.0 - 400.0).abs() < 127.0, "{drawn:?}");
        assert!(
            best("means_between = [0.2, 0.8]\nexcept = { 1 = 0.1 }").iter().all(|loss| (loss - 100.0).abs() < 1e-6)
        );
    }
    for keys in ["[0.8, 0.2]", "[0, 1.5]", "[0.5]", "[nan, 1]", "[0, 1]\nmean = 0.5"] {
        let error = experiment(&format!("kind = 'bernoulli'\nmeans_between = {keys}")).unwrap_err().to_string();
        assert!(error.contains("line 8") && error.contains("[low, high]"), "{error}");
    }
}

#[test]
fn the_walks_default_lead_follows_the_switching_cost_and_its_best_action_is_redrawn() {
    let runs = runs("kind = 'multi-scale'\nactive = 'all'\nsigma = 0.01");
    let on_the_wrong_action = runs.iter().map(Run::loss_regret).fold(0.0, f64::max);
    assert_relative_eq!(on_the_wrong_action, 1000.0 * 0.01 * 0.2, max_relative = 1e-9); // (4 × 2/1000)^(1/3) = 0.2
    assert!(runs.iter().any(|run| run.best() != runs[0].best()));
}

#[test]
fn a_bad_key_is_refused_with_its_line() {
    let cases = [
        (format!("kind = 'warm-up'\nmemory = 0\n{BASE}"), "the memory must be"),
        (format!("kind = 'fatigue'\nstrength = 2\nmemory = 2\n{BASE}"), "the strength must be"),
        (format!("kind = 'switching-cost'\ncost = -1\n{BASE}"), "the switching cost must be"),
        (format!("kind = 'warm-up'\nbase = {{ kind = 'warm-up', memory = 2, {BASE} }}\nmemory = 2"), "oblivious"),
        ("kind = 'phases'\nphases = [{ mean = 0.5 }]".into(), "either `rounds`"),
        ("kind = 'phases'\nphases = [{ mean = 0.5, length = 3 }]".into(), "share"),
        ("kind = 'drift'\nrounds = 0\nfrom = { mean = 0 }\nto = { mean = 1 }".into(), "at least 1"),
        ("kind = 'gaussian'\ncovariance = [[1, 0], [0]]\nmean = 0.5".into(), "square"),
        ("kind = 'gaussian'\ncovariance = [[0, 1], [1, 0]]\nmean = 0.5".into(), "positive definite"),
        ("kind = 'multi-scale'\nactive = 'some'".into(), "packing"),
        ("kind = 'multi-scale'\nepsilon = 2\nactive = 'all'".into(), "epsilon must be"),
    ];
    for (adversary, cause) in cases {
        let error = experiment(&adversary).unwrap_err();
        assert!(error.to_string().contains(cause) && error.line() == Some(8), "{error}");
    }
}

/// Plays the same stretches whatever it sees.
struct Replay(std::vec::IntoIter<Stretch>);

impl Learner for Replay {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        self.0.next().unwrap()
    }

    fn learn(&mut self, _: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {}
}

#[test]
fn a_switching_cost_written_as_memory_gives_the_built_in_account() {
    let mut random = Random::new(1);
    let stretch =
        |_| Stretch::new(random.below(3), 1 + random.below(4) as u64, [Watch::Nothing, Watch::Shown][random.below(2)]);
    let stretches: Vec<Stretch> = (0..2_000).map(stretch).collect();
    let player = |cost, memory| {
        let setting = Setting::new(&generate::stars(1, 2).unwrap()).with_horizon(2_000)?;
        Player::new(setting.with_switching_cost(cost)?.with_memory(memory)?, 0, |_| {
            Ok(Replay(stretches.clone().into_iter()))
        })
    };
    let base = Drift::new(vec![0.9, 0.2, 0.5], vec![0.8, 0.7, 0.1], 2_000, 1).unwrap();
    for cost in [0.0, 0.3, 1.0, 25.0] {
        let built_in = play(player(cost, 1).unwrap(), &mut base.clone(), Default::default()).unwrap();
        let as_memory =
            play(player(0.0, 2).unwrap(), &mut SwitchingCost::new(base.clone(), cost).unwrap(), Default::default())
                .unwrap();
        assert!(built_in.switches() > 400);
        for ((_, regret), (_, policy_regret)) in built_in.curve().zip(as_memory.curve()) {
            assert_relative_eq!(policy_regret * (1.0 + cost), regret, epsilon = 1e-9, max_relative = 1e-12);
        }
    }
}
