//! The report and the ranked table.

use std::fs;

use crate::{Desk, EXPERIMENT};

impl Desk {
    /// Runs an experiment, and returns what it printed and its report.
    fn report_on(&self, experiment: &str) -> (String, String) {
        self.write("experiment.toml", experiment);
        let printed = self.run("run experiment.toml --out out --overwrite");
        (printed, String::from_utf8(self.read("out/report.html")).unwrap())
    }

    /// The content of each SVG file in the run folder.
    fn plots(&self) -> Vec<String> {
        let paths = fs::read_dir(self.path("out")).unwrap().map(|entry| entry.unwrap().path());
        let plots = paths.filter(|path| path.extension().is_some_and(|extension| extension == "svg"));
        plots.map(|path| fs::read_to_string(path).unwrap()).collect()
    }
}

fn two_actions(top: &str, means: &str) -> String {
    format!(
        r#"{top}
        adversary = {{ kind = "bernoulli", means = {means} }}
        learners = [{{ kind = "stay", label = "idle" }}, {{ kind = "uniform" }}, {{ kind = "self-tuning" }}]"#
    )
}

#[test]
fn the_report_has_every_part_and_each_plot_is_also_a_file() {
    let desk = Desk::with(&[]);
    let (_, page) = desk.report_on(&format!("seed = 77\n{EXPERIMENT}"));
    for part in [
        "Regret against graph.leaves",
        "Regret so far",
        "self-tuning: exponent 0.",
        "The two parts of regret",
        "Regret in each repeat",
        "difference in regret",
        "What was played when",
        "The feedback graph and its hubs",
        "policy regret",
        "memory = 3",
        concat!("Sidelong ", env!("CARGO_PKG_VERSION"), ", with seed 77"),
    ] {
        assert!(page.contains(part), "{part}");
    }
    let plots = desk.plots();
    assert!(plots.len() == page.matches("<svg").count() && plots.iter().all(|plot| page.contains(plot)));
    assert!(!page.replace("xmlns=\"http://www.w3.org/2000/svg\"", "").contains("http") && !page.contains("src="));

    // The plots of a longer report do not outlive it.
    let (_, page) = desk.report_on(&two_actions("horizons = [10]", "[0.5, 0.5]").replace("uniform", "graph-batch"));
    assert_eq!(desk.plots().len(), page.matches("<svg").count());
    assert!(page.contains("bound, by colour"));
}

#[test]
fn names_from_files_stay_text() {
    let desk = Desk::with(&[
        ("losses.csv", &format!("<script>a,<script>b\n{}", "0.9,0.1\n".repeat(50))),
        ("<script>.txt", "<script>a <script>b\n"),
    ]);
    let (printed, page) = desk.report_on(
        r#"# </pre><script>c
        graph = { kind = "file", format = "edges" }
        adversary = { kind = "table", path = "losses.csv" }
        learners = [{ kind = "stay", label = "../<script>d\u001b[2J" }, { kind = "uniform", label = "=1+1" }]
        sweep = { "graph.path" = ["<script>.txt"], switching_cost = [1, 2] }"#,
    );
    for name in ["&lt;script&gt;a", "&lt;script&gt;b (best)", "../&lt;script&gt;d", "=1+1"] {
        assert!(desk.plots().iter().any(|plot| plot.contains(name)), "{name}");
    }
    assert!(page.contains("&lt;/pre&gt;&lt;script&gt;c") && page.contains("graph.path = &lt;script&gt;.txt"));
    assert!(desk.plots().iter().chain([&page]).all(|text| !text.contains("<script") && !text.contains('\u{1b}')));
    assert!(printed.contains("The best fixed action is <script>b") && !printed.contains('\u{1b}'));
}

#[test]
fn the_table_is_ranked_and_says_when_no_learner_beat_stay() {
    let desk = Desk::with(&[]);
    let order = |printed: &str| {
        let rows = printed.lines().filter(|line| line.contains(" ± ") && !line.contains("standard error"));
        rows.filter_map(|row| row.split(' ').next()).collect::<Vec<_>>().join(" ")
    };
    let (printed, page) = desk.report_on(&two_actions("horizons = [100, 20_000]", "[0.9, 0.1]"));
    assert_eq!(order(&printed), "self-tuning idle uniform");
    assert!(printed.starts_with("20,000 rounds") && !printed.contains("beat") && !page.contains("beat"));

    let (printed, page) = desk.report_on(&two_actions("horizons = [1_000]", "[0.5, 0.5]"));
    assert_eq!(order(&printed), "idle self-tuning uniform");
    assert!(printed.contains("No learner beat idle,") && page.contains("No learner beat idle,"));
}

#[test]
fn the_advice_when_no_learner_beat_stay_is_what_the_runs_show() {
    let desk = Desk::with(&[]);
    let game = |top: &str, means: &str, learner: &str| {
        let learners = format!("learners = [{{ kind = 'stay' }}, {{ kind = '{learner}' }}]");
        format!("horizons = [2_000]\n{top}\nadversary = {{ kind = 'bernoulli', means = {means} }}\n{learners}")
    };
    let sleeping =
        "decisions = { kind = 'top-m', d = 3, m = 1 }\navailability = { kind = 'independent', probability = 0.7 }";
    for (experiment, words, suggests_scout) in [
        (game("", "[0.5, 0.5]", "exp3"), "never moves. In these runs its choice was as good as", false),
        (
            game("repeats = 2\nseed = 1\nswitching_cost = 0", "[0.1, 0.9, 0.9, 0.5]", "exp3"),
            "More repeats may tell",
            true,
        ),
        (game("switching_cost = 100", "[0.1, 0.9]", "exp3"), "The losses of exp3 were lower, but its switches", true),
        (game("switching_cost = 100", "[0.1, 0.9]", "uniform"), "None had clearly lower losses", true),
        (game("switching_cost = 1e6\nrepeats = 2", "[0.1, 0.9, 0.9, 0.5]", "scout"), "No learner beat stay", false),
        (game(sleeping, "[0.5, 0.5, 0.5]", "uniform"), "moves only when it must", false),
    ] {
        let (printed, page) = desk.report_on(&experiment);
        assert!(printed.contains(words) && page.contains(words), "{printed}");
        assert_eq!(printed.contains("was not tried"), suggests_scout, "{printed}");
        assert!(!printed.contains('`') && !page.contains('`'), "{printed}");
    }
}

#[test]
fn the_smallest_experiments_have_reports() {
    let desk = Desk::with(&[]);
    for top in ["horizons = [1]\nrepeats = 1", "horizons = [1, 2]\nrepeats = 2\nswitching_cost = 0"] {
        for means in ["[0]", "[1, 1]"] {
            let (printed, page) = desk.report_on(&two_actions(top, means));
            assert!(!printed.contains("NaN") && !page.contains("NaN") && page.contains("<svg"), "{top} {means}");
        }
    }
}

#[test]
fn a_large_sweep_has_a_short_report_and_a_short_table() {
    let learners: String =
        (0..25).map(|number| format!("{{ kind = 'uniform', label = 'number {number}' }},")).collect();
    let desk = Desk::with(&[]);
    let (printed, page) = desk.report_on(&format!(
        r#"horizons = [30]
        repeats = 2
        adversary = {{ kind = "bernoulli", means = [0.5, 0.5] }}
        learners = [{learners} {{ kind = "stay" }}]
        sweep.switching_cost = {:?}"#,
        Vec::from_iter(1..=120)
    ));
    assert!(printed.lines().count() < 30 && printed.contains("… and 100 more"), "{printed}");
    assert!(printed.contains("No learner beat stay at 120 of the 120 points"), "{printed}");
    assert!(page.len() < 1_000_000 && desk.plots().len() < 40 && page.contains("switching_cost = 120</h2>"));
}
