//! `sidelong graph`.

use serde_json::{Value, json};
use sidelong::algorithms::GraphBatch;
use sidelong::algorithms::baselines::Exp3Set;

use crate::Desk;

const STAR: &str = "source,target\nhub,a\nhub,b\nhub,c\n";

fn report(text: &str, options: &str) -> Value {
    serde_json::from_str(&Desk::with(&[("g.csv", text)]).run(&format!("graph g.csv --json {options}"))).unwrap()
}

#[test]
fn json_holds_the_counts_the_sets_and_the_bounds() {
    let star = report(STAR, "--horizon 5000 --switching-cost 2");
    assert_eq!([&star["vertices"], &star["edges"], &star["directed"]], [&json!(4), &json!(3), &json!(false)]);
    let bounds = [GraphBatch::default_bound(4, 1, 5_000, 2.0), Exp3Set::batched_bound(4, 3, 5_000, 2.0)];
    for (key, size, set, bound) in
        [("domination", 1, json!(["hub"]), bounds[0]), ("independence", 3, json!(["a", "b", "c"]), bounds[1])]
    {
        assert_eq!([&star[key]["lower"], &star[key]["upper"], &star[key]["set"]], [&json!(size), &json!(size), &set]);
        assert!((star[key]["regret_bound"].as_f64().unwrap() - bound).abs() < 1e-6);
    }
    let numbered = report("p ds 3 2\n1 2\n2 3\n", "--only domination");
    assert_eq!((&numbered["domination"]["set"], numbered.get("independence")), (&json!(["2"]), None));
}

#[test]
fn every_graph_gets_its_class_with_a_witness_and_an_observable_one_its_floor() {
    let mut path = report("a b\nb c\nc d\n", "--header no")["switching"].take();
    assert!((path["floor"].take().as_f64().unwrap() - 2.351).abs() < 1e-3);
    let expected =
        json!({ "class": "observable", "witness": ["a", "c"], "floor": null, "set": ["a", "d"], "observers": 1 });
    assert_eq!(path, expected);
    assert_eq!(report("a b\nb c\nc d\n", "--header no --switching-cost 0.5")["switching"], expected);
    let order = report("3 2\n3 1\n2 1\n", "--directed --format edges --only switching");
    assert_eq!(order["switching"], json!({ "class": "strongly-revealing", "witness": [] }));
    assert_eq!(order.get("domination"), None);
    let unseen = report(STAR, "--directed --blind all");
    assert_eq!(unseen["switching"], json!({ "class": "unobservable", "witness": ["hub"] }));

    let text = Desk::with(&[("g.csv", STAR)]).run("graph g.csv --only switching");
    assert!(
        text.contains("observable, since neither `a` nor `b` shows both") && text.contains("floor: 1.87"),
        "{text}"
    );
}

#[test]
fn a_directed_graph_is_bounded_through_its_acyclic_subgraphs() {
    let order = report("3 2\n3 1\n2 1\n1 1\n", "--directed");
    assert_eq!([&order["directed"], &order["domination"]["set"]], [&json!(true), &json!(["3"])]);
    assert_eq!([&order["independence"]["upper"], &order["independence"]["acyclic_bound"]], [1, 3]);
}

#[test]
fn the_text_says_what_was_read_found_and_assumed() {
    let desk = Desk::with(&[("g.csv", "x y\n1 2\n2 3\n"), ("pentagon", "1 2\n2 3\n3 4\n4 5\n5 1\n")]);
    let output = desk.command("graph g.csv").output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    for words in [
        "g.csv: 3 vertices, 2 edges, undirected (read as edges)",
        "γ = 1, proved",
        "α = 2, proved",
        "through γ",
        "through α",
    ] {
        assert!(out.contains(words), "{out}");
    }
    assert!(error.contains("line 1 was taken for a heading"), "{error}");
    let pentagon = desk.run("graph pentagon --time-limit 0 --horizon 2");
    assert!(pentagon.contains("2 ≤ α ≤ 3") && pentagon.contains("no better than never moving"), "{pentagon}");
}

#[test]
fn the_graph_can_be_written_but_not_over_a_file() {
    let desk = Desk::with(&[("g.csv", STAR)]);
    let written = |name: &str| {
        desk.run(&format!("graph g.csv --write {name}"));
        String::from_utf8(desk.read(name)).unwrap()
    };
    assert!(written("star.dot").contains("[label=\"hub\", style=filled]"));
    assert_eq!(report(&written("star.csv"), ""), report(STAR, ""));
    desk.refuse("graph g.csv --write g.csv", &["exists"]);
    assert_eq!(desk.read("g.csv"), STAR.as_bytes());
}

#[test]
fn loops_are_taken_as_listed_when_asked() {
    let revealing = "from,to\nspy,spy\nspy,a\nspy,b\n";
    let plain = report(revealing, "--directed");
    assert!(plain["notes"][0].as_str().unwrap().contains("--blind unlisted") && plain.get("observability").is_none());
    let listed = report(revealing, "--directed --blind unlisted");
    assert_eq!([&listed["observability"], &listed["blind"]], [&json!("weakly observable"), &json!(["a", "b"])]);
    assert_eq!(listed["weak_domination"], json!({ "lower": 1, "upper": 1, "proved": true, "set": ["spy"] }));
    assert_eq!([&listed["notes"], &listed["domination"]["regret_bound"]], [&json!([]), &Value::Null]);
    assert_eq!(report("0 1 1\n1 0 1\n1 1 0\n", "--blind unlisted")["observability"], "strongly observable");

    let text = Desk::with(&[("g.csv", STAR)]).run("graph g.csv --directed --blind all");
    assert!(text.contains("Class: unobservable") && text.contains("shown by nothing: hub"), "{text}");
    assert!(text.contains("δ = 1, proved") && !text.contains("Guaranteed"), "{text}");
}

#[test]
fn each_flag_has_a_key_that_reads_the_same_graph() {
    let (graph, losses) = ("Links\nn:p:q:w\n1:a:a:1\n2:a:b:1\n3:b:c:0\n4:a:c:1\n", "a,b,c\n0.5,0.25,1\n");
    let desk = Desk::with(&[("g.txt", graph), ("t.csv", losses)]);
    let flags = "--graph-separator : --graph-header 2 --ends p,3 --weight w --blind unlisted";
    assert!(desk.run(&format!("graph g.txt {flags}")).contains("3 vertices, 2 edges"));
    let mut run = desk.command(&format!("run --losses t.csv --graph g.txt {flags} --undirected --repeats 2"));
    let said = String::from_utf8(run.output().unwrap().stderr).unwrap();
    assert!(said.contains("3 vertices, 2 edges") && said.contains("2 blind") && !said.contains("error"), "{said}");
    desk.refuse("graph g.txt --separator : --header 2 --ends p,r", &["no column `r`"]);
    desk.refuse("run --losses t.csv --ends 1,2", &["--graph"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let names = "from,to\nhub\u{1b}[2J,a\u{9b}\nhub\u{1b}[2J,b\u{202e}\n";
    let desk = Desk::with(&[("g.csv", names), ("t.csv", "x\u{1b}[2J,y\u{7}\n0.5,0.25\n")]);
    for arguments in ["graph g.csv", "graph g.csv --json", "run --losses t.csv", "run --losses t.csv --graph g.csv"] {
        let output = desk.command(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("[2J") && !text.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']), "{text:?}");
    }
    assert_eq!(report(names, "")["independence"]["set"], json!(["a\u{9b}", "b\u{202e}"]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_graph_that_does_not_fit_in_memory_gets_a_message() {
    let desk = Desk::with(&[("wide.col", "p edge 50000000 1\ne 1 2\n")]);
    let mut capped = std::process::Command::new("sh");
    capped.args(["-c", "ulimit -v 2000000 && exec \"$0\" graph wide.col", env!("CARGO_BIN_EXE_sidelong")]);
    let output = capped.current_dir(desk.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains("does not fit in memory"), "{message}");
}

#[test]
fn bad_input_has_status_2_and_a_cause() {
    let desk = Desk::with(&[("g.csv", STAR), ("past.col", "p edge 2 1\ne 1 3\n"), ("empty", "")]);
    for (arguments, words) in [
        ("past.col", "past.col, line 2: expected a vertex from 1 to 2"),
        ("empty", "at least one vertex"),
        ("missing", "missing"),
        ("g.csv --format metis", "line 1"),
        ("g.csv --format gexf", "edges, matrix"),
        ("g.csv --time-limit -1", "seconds"),
        ("g.csv --time-limit NaN", "seconds"),
        ("g.csv --horizon 0", "horizon"),
        ("g.csv --switching-cost -1", "cost"),
    ] {
        desk.refuse(&format!("graph {arguments}"), &[words]);
    }
}
