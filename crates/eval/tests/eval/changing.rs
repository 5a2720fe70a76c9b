//! Experiments whose graphs or available actions change, or whose actions are blind.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use sidelong_adversaries::{Bernoulli, GraphSequence, RovingHub};
use sidelong_algorithms::{ActionSpace, Feature, Feedback, Learner, Player, Random, Setting, Stretch, Watch};
use sidelong_eval::{Experiment, ExperimentFile, Kind, Registry, Results, RunOptions, play};
use sidelong_graphs::{Graph, GraphError};

fn run_in(registry: &Registry, text: &str) -> Result<Results, String> {
    let experiment = ExperimentFile::parse(text).and_then(|file| Experiment::new(file, registry));
    Ok(experiment.map_err(|error| error.to_string())?.run(&RunOptions::new()).unwrap())
}

fn run(text: &str) -> Result<Results, String> {
    run_in(&Registry::standard(), text)
}

fn regrets(results: &Results) -> Vec<f64> {
    results.series().iter().map(|series| series.regret().mean()).collect()
}

/// Writes a file, and returns its path as a TOML string.
fn write(folder: &Path, name: &str, text: &str) -> String {
    std::fs::write(folder.join(name), text).unwrap();
    toml::Value::from(folder.join(name).to_str().unwrap()).to_string()
}

const LOSSES: &str =
    "horizons = [400]\nrepeats = 3\nadversary = { kind = 'bernoulli', mean = 0.6, except = { 1 = 0.2 } }";

#[test]
fn a_graph_that_keeps_every_edge_or_none_plays_as_the_fixed_one() {
    let learners =
        "learners = [{ kind = 'exp3-set' }, { kind = 'exp3-ix' }, { kind = 'ucb-n' }, { kind = 'thompson-n' }]";
    let regrets = |graph: &str| regrets(&run(&format!("{LOSSES}\n{learners}\ngraph = {{ {graph} }}")).unwrap());
    let fading = |keep| regrets(&format!("kind = 'fading', keep = {keep}, base = {{ kind = 'path', vertices = 5 }}"));
    assert_eq!(fading(1), regrets("kind = 'path', vertices = 5"));
    assert_eq!(fading(0), regrets("kind = 'empty', vertices = 5"));
    assert_ne!(fading(0), fading(1));
}

#[test]
fn listed_graphs_are_played_in_their_rounds_however_the_file_numbers_them() {
    let folder = tempfile::tempdir().unwrap();
    let run_on = |edges: &str, keys: &str| {
        let path = write(folder.path(), "edges.csv", edges);
        run(&format!(
            "{LOSSES}\nlearners = [{{ kind = 'exp3-ix' }}]\n[graph]\nkind = 'sequence'\npath = {path}\n{keys}"
        ))
    };
    let regret = |edges: &str, keys: &str| regrets(&run_on(edges, keys).unwrap());
    let fixed = format!("{LOSSES}\nlearners = [{{ kind = 'exp3-ix' }}]\ngraph = {{ kind = 'path', vertices = 3 }}");
    assert_eq!(regret("round,from,to\n0,0,1\n0,1,2\n", "repeat = true"), regrets(&run(&fixed).unwrap()));

    let turns = regret("round,from,to\n0,0,1\n2,1,2\n", "repeat = true");
    assert_eq!(turns, regret("source,target,round\n1,2,3\n1,0,1\n", "repeat = true"));
    assert_eq!(turns, regret("2020 0 1\n2022 1 2\n", "repeat = true\nround = 1\nfirst = 2020"));
    let in_full = (0..134).map(|turn| format!("{},0,1\n{},1,2\n", 3 * turn, 3 * turn + 2));
    assert_eq!(turns, regret(&format!("round,u,v\n{}", String::from_iter(in_full)), ""));
    assert_ne!(turns, regret("round,from,to\n0,0,1\n1,1,2\n", "repeat = true"));
    assert_ne!(turns, regret("round,from,to\n0,0,1\n2,1,2\n", "repeat = true\ndirected = true"));

    for (edges, keys, reason) in [
        ("round,from,to\n0,0,1\n2,1,2\n", "", "end after 3"),
        ("round,from,to\n0,0,1\n1.5,1,2\n", "", "edges.csv, line 3: the round 1.5 is not a whole number"),
        ("round,from,to\n0,0,1\n-1,1,2\n", "", "edges.csv, line 3: the round -1 is not a whole number"),
        ("round,from,to\n9,0,1\n7,1,2\n", "", "edges.csv, line 3: the round 7 is the least"),
        ("round,from,to\n0,0,1\n", "first = 1", "edges.csv, line 2: the round 0 is before `first`"),
        ("day,from,to\n0,0,1\n", "", "`round`"),
    ] {
        let refusal = run_on(edges, keys).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

/// Counts the graphs that are built.
struct Counted(RovingHub, Arc<AtomicU64>);

impl GraphSequence for Counted {
    fn union(&self) -> &Graph {
        self.0.union()
    }

    fn graph(&self, seed: u64, round: u64) -> Result<Graph, GraphError> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.graph(seed, round)
    }

    fn independence_bound(&self) -> Option<usize> {
        self.0.independence_bound()
    }
}

#[test]
fn a_round_that_nobody_watches_builds_no_graph() {
    let built = |kind: &str| {
        let count = Arc::new(AtomicU64::new(0));
        let counter = count.clone();
        let registry = Registry::standard()
            .with_graph_sequence(Kind::new("mine", ""), move |_, _| Ok(Counted(RovingHub::new(3)?, counter.clone())));
        let text =
            format!("{LOSSES}\ngraph = {{ kind = 'mine', informed = true }}\nlearners = [{{ kind = '{kind}' }}]");
        run_in(&registry, &text.replace("400", "1_000_000")).unwrap();
        count.load(Ordering::Relaxed)
    };
    assert_eq!(built("stay"), 0);
    assert!((3..30_000).contains(&built("self-tuning")));
}

/// Plays the blind action 1 in short stretches, between switches, and checks that it learns nothing of its loss.
struct Blind(u64);

impl Learner for Blind {
    fn act(&mut self, _: &ActionSpace, _: &mut Random) -> Stretch {
        self.0 += 1;
        if self.0.is_multiple_of(3) {
            Stretch::new(0, 1, Watch::Nothing)
        } else {
            Stretch::new(1, self.0, Watch::Shown)
        }
    }

    fn learn(&mut self, feedback: &Feedback<'_>, _: &ActionSpace, _: &mut Random) {
        assert_eq!((feedback.own_loss(), feedback.watched(), feedback.losses()), (0.0, &[2][..], &[0.0][..]));
    }

    fn supports(&self, _: Feature) -> bool {
        true
    }
}

#[test]
fn a_blind_action_pays_its_loss_and_is_not_told_it_even_under_memory() {
    let graph = Graph::directed(3, [(0, 1), (1, 2)]).unwrap().with_blind([1]).unwrap();
    for memory in [1, 3] {
        let setting = Setting::new(&graph).with_horizon(200).unwrap().with_memory(memory).unwrap();
        let losses = Bernoulli::new(vec![1.0, 1.0, 0.0], 1).unwrap();
        let mut losses = sidelong_adversaries::WarmUp::new(losses, memory).unwrap();
        let run = play(Player::new(setting, 0, |_| Ok(Blind(0))).unwrap(), &mut losses, Default::default()).unwrap();
        assert!(run.loss_regret() >= 200.0 - memory as f64, "{}", run.loss_regret());
    }
}

#[test]
fn the_comparator_is_the_best_available_decision_and_a_round_with_none_is_free() {
    let folder = tempfile::tempdir().unwrap();
    let losses = write(folder.path(), "losses.csv", "a,b,c\n0.5,0.1,0.9\n0.1,0.4,0.8\n0.1,0.6,0.7\n0.1,0.5,0.25\n");
    let run_on = |marks: &str| {
        let marks = write(folder.path(), "marks.csv", marks);
        run(&format!(
            "decisions = {{ kind = 'top-m', d = 3, m = 1 }}\nswitching_cost = 0\nlearners = [{{ kind = 'comb-ucb' }}]
             adversary = {{ kind = 'table', path = {losses} }}\navailability = {{ kind = 'table', path = {marks} }}"
        ))
    };
    // The totals order the actions a, b, c, though b is best in the first round and c in the last.
    let results = run_on("c,b,a\n1,1,1\n0,0,0\n1,0,0\n1,1,0\n").unwrap();
    assert!(results.series()[0].runs().iter().all(|run| (run.best_loss() - (0.5 + 0.7 + 0.5)).abs() < 1e-12));
    let forced = run_on("c,b,a\n0,1,0\n0,0,0\n1,0,0\n0,0,1\n").unwrap();
    assert!(regrets(&forced)[0].abs() < 1e-12);
    assert!(run_on("c,b,a\n1,1,1\n0,0.5,0\n1,0,0\n1,1,0\n").unwrap_err().contains("0.5"));
    assert!(run_on("c,b,a\n1,1,1\n0,1,0\n").unwrap_err().contains("end after 2"));
}

#[test]
fn what_cannot_be_played_is_refused_with_the_reason() {
    let (roving, top) = ("graph = { kind = 'roving-hub', size = 2 }", "decisions = { kind = 'top-m', d = 3, m = 1 }");
    let closures = "availability = { kind = 'independent', probability = 0.5 }";
    for (keys, learner, reason) in [
        (roving.into(), "self-tuning", "seen only after the play; these can: exp3-set"),
        (roving.replace('}', ", informed = true }"), "graph-batch", "seen before the play"),
        (roving.replace('}', ", blind = 'all' }"), "exp3-ix", "cannot have blind actions"),
        (roving.replace('2', "0"), "exp3-ix", "vert"),
        ("graph = { kind = 'revealing', vertices = 3 }".into(), "exp3-ix", "do not show their own loss"),
        ("graph = { kind = 'empty', vertices = 3, blind = [2] }".into(), "exp3-g", "no action shows the loss of `2`"),
        ("graph = { kind = 'path', vertices = 3, blind = ['x'] }".into(), "exp3-g", "no action is named `x`"),
        (format!("{top}\n{closures}"), "fpl-gr", "available actions change"),
        (format!("{top}\n{}", closures.replace("0.5", "1.5")), "comb-ucb", "1.5"),
        (format!("{roving}\n{closures}"), "exp3-ix", "needs a decision set"),
    ] {
        let refusal = run(&format!("{LOSSES}\n{keys}\nlearners = [{{ kind = '{learner}' }}]")).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_street_grid_is_refused_until_its_routes_are_efficient() {
    let along = (0..36).filter(|from| from % 6 < 5).map(|from| [from, from + 1]).chain((6..36).map(|to| [to - 6, to]));
    let arcs = Vec::from_iter(along.flat_map(|[from, to]| [[from, to], [to, from]]));
    let text = format!(
        "horizons = [20]\nadversary = {{ kind = 'random-walks', step = 0.01 }}\nlearners = [{{ kind = 'comb-scout' }}]
         repeats = 1\n[decisions]\nkind = 'paths'\nsource = 0\ntarget = 35\narcs = {arcs:?}"
    );
    assert!(run(&text).unwrap_err().contains("routes = \"efficient\""));
    let results = run(&format!("{text}\nroutes = 'efficient'")).unwrap();
    assert_eq!(results.series()[0].best().unwrap().actions().len(), 10);
}

#[test]
fn lengths_from_a_column_or_a_list_decide_which_arcs_lead_nearer() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "roads.csv", "from,to,km\ns,t,5\ns,a,1\na,t,1\na,s,1\n");
    let arcs_of_best = |keys: &str| {
        let results = run(&format!(
            "horizons = [20]\nadversary = {{ kind = 'bernoulli', means = [0.9, 0.1, 0.1, 0.1] }}
             learners = [{{ kind = 'comb-scout' }}]\n[decisions]\nkind = 'paths'\nsource = 's'\ntarget = 't'
             routes = 'efficient'\npath = {path}\n{keys}"
        ));
        results.map(|results| results.series()[0].best().unwrap().actions().len())
    };
    assert_eq!(arcs_of_best(""), Ok(1));
    for length in ["'km'", "3", "[5, 1, 1, 1]"] {
        assert_eq!(arcs_of_best(&format!("length = {length}")), Ok(2));
    }
    for (length, reason) in [("'miles'", "`miles`"), ("[5, 1]", "2 lengths for 4 arcs"), ("[5, -1, 1, 1]", "s->a")] {
        let refusal = arcs_of_best(&format!("length = {length}")).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_ranking_names_the_comparator_of_its_game_and_advises_no_learner_that_it_refuses() {
    let remarks = |game: &str, learner: &str| {
        let text = format!("{LOSSES}\n{game}\nlearners = [{{ kind = 'stay' }}, {{ kind = '{learner}' }}]");
        let results = run(&format!("switching_cost = 100\n{text}").replace("repeats = 3", "repeats = 9")).unwrap();
        sidelong_eval::report::Ranking::all(&results)
            .into_iter()
            .flat_map(|ranking| ranking.remarks())
            .collect::<String>()
    };
    assert!(remarks("graph = { kind = 'path', vertices = 4 }", "exp3-ix").contains("scout"));
    assert!(!remarks("graph = { kind = 'roving-hub', size = 2 }", "exp3-ix").contains("scout"));
    let closures =
        "decisions = { kind = 'top-m', d = 3, m = 1 }\navailability = { kind = 'independent', probability = 0.5 }";
    assert!(remarks(closures, "comb-ucb").contains("best fixed policy"));
}
