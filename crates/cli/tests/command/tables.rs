//! `sidelong run --losses`, on tables as people save them.

use std::io::Write;

use crate::Desk;

const GRAPH: &str = "source,target\nlow,mid\nmid,high\n";
const RUN: &str = "run --graph graph.csv --undirected --histories fixed --repeats 3 --overwrite --out out --losses";

/// Sixty rows of three losses, in eighths so that every spelling is exact. `mid` is best.
fn rows() -> impl Iterator<Item = (usize, [f64; 3])> {
    (0..60).map(|row| (row, [3 + row % 5, row % 4, 2 + row % 7].map(|eighths| eighths as f64 / 8.0)))
}

fn table(header: &str, line: impl Fn(usize, [f64; 3]) -> String) -> String {
    rows().fold(header.to_owned(), |text, (row, losses)| text + &line(row, losses))
}

fn clean() -> String {
    table("low,mid,high\n", |_, [a, b, c]| format!("{a},{b},{c}\n"))
}

#[test]
fn every_spelling_gives_the_clean_result() {
    let desk = Desk::with(&[("graph.csv", GRAPH), ("clean.csv", &clean())]);
    assert!(desk.run(&format!("{RUN} clean.csv")).contains("mid"));
    let expected = desk.results("out");
    assert!(desk.rows("out/summary.csv").iter().all(|row| row["best_loss"] == "11.25" && row["horizon"] == "60"));
    for (flags, text) in [
        ("", table(",low,mid,high\n", |row, [a, b, c]| format!("{row},{a},{b},{c}\n"))),
        ("", table("\"\",\"low\",\"mid\",\"high\"\n", |row, [a, b, c]| format!("\"{}\",{a},{b},{c}\n", row + 1))),
        ("", table("", |_, [a, b, c]| format!("{a:.18e} {b:.18e} {c:.18e}\n"))),
        ("", clean().replace(',', "\t")),
        ("", clean().replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        ("", format!("\u{feff}{}", clean())),
        ("", format!("Losses by level,,\n,,\n{}", clean())),
        ("", clean().replace('\n', "\n\n")),
        (
            "",
            table("day,low,mid,high\n", |row, [a, b, c]| {
                format!("{}/{}/2024,{a},{b},{c}\n", 1 + row % 28, 1 + row / 28)
            }),
        ),
        ("", table("high,low,mid\n", |_, [a, b, c]| format!("{c},{a},{b}\n"))),
        (
            "--range -4,4",
            table("low,mid,high\n", |_, row| row.map(|loss| (8.0 * loss - 4.0).to_string()).join(",") + "\n"),
        ),
        ("--rewards", table("low,mid,high\n", |_, [a, b, c]| format!("{},{},{}\n", 1.0 - a, 1.0 - b, 1.0 - c))),
    ] {
        desk.write("saved.csv", &text);
        desk.run(&format!("{RUN} saved.csv {flags}"));
        assert_eq!(desk.results("out"), expected, "{text}");
    }
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(clean().as_bytes()).unwrap();
    desk.write("saved.csv.gz", zipped.finish().unwrap());
    desk.run(&format!("{RUN} saved.csv.gz"));
    assert_eq!(desk.results("out"), expected);
}

#[test]
fn each_flag_and_key_settles_the_refusal_that_names_it() {
    let desk = Desk::with(&[("graph.csv", GRAPH), ("clean.csv", &clean())]);
    desk.run(&format!("{RUN} clean.csv --learner exp3"));
    let expected = desk.results("out");
    let long = |row, [a, b, c]: [f64; 3]| format!("{row},low,{a},1\n{row},mid,{b},0\n{row},high,{c},1\n");
    let summed = |_, [a, b, c]: [f64; 3]| format!("{a},{b},{c},{}\n", (a + b + c) / 3.0);
    let grouped = |_, row: [f64; 3]| row.map(|loss| format!("{}.000", 1.0 + 8.0 * loss)).join(";") + "\n";
    for (flags, keys, text) in [
        ("--separator :", "separator = ':'", clean().replace(',', ":")),
        ("--labels mean", "labels = ['mean']", table("low,mid,high,mean\n", summed)),
        ("--long t,arm,3", "long = ['t', 'arm', 3]", table("t,arm,x,y\n", long)),
        (
            "--rows 60",
            "rows = 60",
            table("t,low,mid,high\n", |t, [a, b, c]| format!("{t},{a},{b},{c}\n")) + "sum,1,1,1",
        ),
        (
            "--decimal comma --range 1000,9000",
            "decimal = 'comma'\nrange = [1e3, 9e3]",
            table("low;mid;high\n", grouped),
        ),
    ] {
        desk.write("saved.csv", &text);
        let (flag, range) = (flags.split(' ').next().unwrap(), flags.find("--range").map_or("", |at| &flags[at..]));
        desk.refuse(&format!("{RUN} saved.csv {range}"), &["saved.csv", flag]);
        desk.run(&format!("{RUN} saved.csv --learner exp3 {flags}"));
        assert_eq!(desk.results("out"), expected, "{flags}");
        let top = "repeats = 3\nlearners = [{ kind = 'exp3' }, { kind = 'stay' }]\ngraph = { kind = 'file', path = 'graph.csv' }";
        desk.write("e.toml", format!("{top}\n[adversary]\nkind = 'table'\npath = 'saved.csv'\n{keys}"));
        desk.run("run e.toml --overwrite --out out");
        assert_eq!(desk.results("out"), expected, "{keys}");
    }
}

#[test]
fn what_is_left_out_is_named_and_flags_can_keep_it() {
    let desk = Desk::with(&[("t.csv", "round,arm,reward\n1,0,1\n2,1,0\n3,1,1\n"), ("n.csv", "0,1\n1,1\n1,0\n")]);
    let told = |flags: &str| {
        let output = desk.command(&format!("run --repeats 1 --overwrite --losses {flags}")).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(told("t.csv").contains("log of plays"));
    let wide = told("t.csv --wide");
    assert!(wide.contains("3 rounds of 2 actions") && wide.contains("column 1 (`round`) was left out"), "{wide}");
    assert!(told("t.csv --labels none --range 0,3").contains("3 rounds of 3 actions"));
    assert!(told("n.csv").contains("--header yes or --header no"));
    assert!(told("n.csv --header yes").contains("2 rounds") && told("n.csv --header no").contains("3 rounds"));
}

#[test]
fn a_bad_cell_or_name_is_refused_with_its_place() {
    let desk = Desk::with(&[("graph.csv", GRAPH)]);
    for cell in ["", "NaN", "1.25", "-0.1", "n/a"] {
        let line =
            |row, [a, b, c]: [f64; 3]| format!("{a},{},{c}\n", if row == 30 { cell.into() } else { b.to_string() });
        desk.write("bad.csv", table("low,mid,high\n", line));
        desk.refuse(&format!("{RUN} bad.csv"), &["bad.csv", "line 32", "column 2"]);
    }
    desk.write("bad.csv", clean().replace("high", "huge"));
    desk.refuse(&format!("{RUN} bad.csv"), &["bad.csv", "huge", "column 3"]);
    desk.refuse(&format!("{RUN} absent.csv"), &["absent.csv"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let experiment = r#"
        repeats = 2
        adversary = { kind = "table", path = "t.csv" }
        learners = [{ kind = "stay", label = "@SUM(A1)" }]
        sweep = { "adversary.range" = [[-1, 1]], "adversary.path" = ["+t.csv"] }
    "#;
    let desk = Desk::with(&[("e.toml", experiment), ("+t.csv", &clean().replace("mid", "=1+1"))]);
    desk.run("run e.toml --out out");
    let row = &desk.rows("out/summary.csv")[0];
    assert_eq!([&row["learner"], &row["best"], &row["adversary.path"]], ["'@SUM(A1)", "'=1+1", "'+t.csv"]);
}

#[test]
fn chosen_learners_are_compared_with_stay() {
    let desk = Desk::with(&[("t.csv", &clean())]);
    desk.run("run --losses t.csv --learner exp3 --learner exp3 --switching-cost 0 --repeats 1");
    let summary = desk.rows("sidelong-out/t/summary.csv");
    assert_eq!(summary.iter().map(|row| &row["learner"]).collect::<Vec<_>>(), ["exp3", "stay"]);
    assert_eq!([&summary[0]["regret_se"], &summary[0]["bound_on"]], ["", "regret"]);
    desk.refuse("run --losses t.csv --learner exp4", &["did you mean `exp3`"]);
    desk.refuse("run --losses t.csv --switching-cost -1", &["switching cost"]);
}

#[test]
fn a_table_that_is_turned_round_takes_its_availability_along_or_is_refused() {
    let dated = |order: [usize; 3], rows: [&str; 3]| {
        order.iter().fold("date,a,b\n".to_owned(), |text, &day| text + &format!("2025-03-0{},{}\n", day + 1, rows[day]))
    };
    let (losses, open) = (["0,0.5", "0.25,1", "1,0.125"], ["0,1", "1,1", "1,0"]);
    let experiment = |keys: &str| {
        format!(
            "repeats = 2\ndecisions = {{ kind = 'top-m', d = 2, m = 1 }}\nlearners = [{{ kind = 'sleeping-cat' }}]\n\
             adversary = {{ kind = 'table', path = 't.csv' }}\navailability = {{ kind = 'table', path = 'open.csv'{keys} }}"
        )
    };
    let played = |order, open: &str, keys| {
        let desk = Desk::with(&[("t.csv", &dated(order, losses)), ("open.csv", open), ("x.toml", &experiment(keys))]);
        desk.run("run x.toml --out out");
        desk.results("out")
    };
    let (rising, falling, undated) = ([0, 1, 2], [2, 1, 0], "a,b\n1,0\n1,1\n0,1\n");
    let expected = played(rising, &dated(rising, open), "");
    assert_eq!(played(falling, &dated(falling, open), ""), expected);
    assert_eq!(played(falling, &dated(rising, open), ""), expected);
    assert_eq!(played(falling, undated, ", order = 'reversed'"), expected);
    assert_ne!(played(falling, undated, ", order = 'written'"), expected);
    let desk = Desk::with(&[("t.csv", &dated(falling, losses)), ("open.csv", undated), ("x.toml", &experiment(""))]);
    desk.refuse("run x.toml --out out", &["newest to oldest", "[availability]", "order = \"reversed\""]);
}

#[cfg(unix)]
#[test]
fn pipes_are_read_as_files_are() {
    let desk = Desk::with(&[("graph.csv", GRAPH), ("clean.csv", &clean())]);
    desk.run(&format!("{RUN} clean.csv"));
    let script = format!("\"$0\" graph <(gzip < graph.csv) && \"$0\" {RUN} <(cat clean.csv)");
    let script = script.replace("--graph graph.csv", "--graph <(gzip < graph.csv)").replace("--out out", "--out piped");
    let mut shell = std::process::Command::new("bash");
    let output =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_sidelong")]).current_dir(desk.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(desk.results("piped"), desk.results("out"));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let desk = Desk::with(&[("t.csv", "a\u{202e}\u{200f}\u{9b}z,b\u{1b}[2J\n0,1\n0,0.5\n")]);
    let output = desk.command("run --losses t.csv --repeats 2 --out out").output().unwrap();
    for text in [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()) {
        assert!(text.contains("a\\u{202e}") && !text.contains(['\u{202e}', '\u{200f}', '\u{9b}', '\u{1b}']), "{text}");
    }
}

#[test]
fn a_stray_row_of_contexts_is_refused() {
    let experiment = "adversary = { kind = 'table', path = 't.csv' }\ncontext = { kind = 'table', path = 'c.csv' }\n\
                      learners = [{ kind = 'stay' }]";
    let desk = Desk::with(&[("t.csv", "a,b\n0,1\n1,0\n0,0\n"), ("x.toml", experiment)]);
    desk.write("c.csv", "Weather\nsky\nsun\nfog\nsun\n");
    desk.refuse("run x.toml --out out", &["4 rows of contexts and 3 of losses"]);
    desk.write("c.csv", "hour\n(local)\n1\n2\n");
    desk.refuse("run x.toml --out out", &["c.csv, line 2", "--header"]);
}
