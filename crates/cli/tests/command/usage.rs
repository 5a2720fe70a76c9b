//! Arguments, streams and exit statuses.

use sidelong::eval::Registry;

use crate::Desk;

#[test]
fn the_built_in_example_runs_with_no_progress_bar_off_a_terminal() {
    let desk = Desk::with(&[]);
    let output = desk.command("run").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("report.html"));
    assert!(desk.path("sidelong-out/example/report.html").exists());
}

#[test]
fn bad_usage_has_status_2() {
    let desk = Desk::with(&[("e.toml", crate::EXPERIMENT), ("empty.toml", "")]);
    desk.refuse("", &["Usage"]);
    desk.refuse("run absent.toml", &["absent.toml"]);
    desk.refuse("run empty.toml", &["empty.toml", "`adversary` is missing"]);
    desk.refuse("run e.toml --losses t.csv", &["cannot be used with"]);
    desk.refuse("run e.toml --repeats 3", &["cannot be used with"]);
    desk.refuse("run --graph g.csv", &["--losses"]);
    desk.refuse("run e.toml --shard 3/3", &["I/N"]);
    desk.refuse("run e.toml --threads 0", &["--threads"]);
    desk.refuse("run e.toml --checkpoint-every nan", &["seconds"]);
    desk.refuse("run --losses t.csv --range 5", &["two numbers"]);
}

#[test]
fn list_has_every_kind_and_parameter() {
    let (listed, registry) = (Desk::with(&[]).run("list"), Registry::standard());
    for kind in registry.kinds().into_iter().flat_map(|(_, kinds)| kinds) {
        let (_, entry) = listed.split_once(kind.about()).unwrap();
        assert!(listed.contains(kind.name()) && kind.parameters().all(|(key, _)| entry.contains(key)));
    }
}
