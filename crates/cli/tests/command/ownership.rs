//! A run replaces and removes only the files that its folder has recorded.

use std::fs;

use crate::{Desk, EXPERIMENT};

#[test]
fn no_command_touches_a_users_file_whatever_it_is_called() {
    let theirs = [
        "plot-2024.svg",
        "plot-40.svg",
        "plot-1.svg",
        ".partial-draft.txt",
        ".partial-AbC123",
        "trace.csv",
        "run-curves.csv",
        "state/.partial-notes",
        "state/checkpoint-model.pt",
        "state/checkpoint-3.bin",
        "state/checkpoint-0123456789abcdef0123456789abcdef-0.bin",
    ];
    let desk = Desk::with(&[("e.toml", EXPERIMENT)]);
    fs::create_dir_all(desk.path("out/state")).unwrap();
    theirs.iter().for_each(|name| desk.write(&format!("out/{name}"), "mine"));
    desk.run("run e.toml --out whole");
    desk.run("merge whole --out out");
    for flags in ["", "--replay stay", "--discard-unused", "--overwrite", "--overwrite --shard 0/2"] {
        desk.run(&format!("run e.toml --out out {flags}"));
        assert!(theirs.iter().all(|name| desk.read(&format!("out/{name}")) == b"mine"), "{flags}");
    }
    assert!(!desk.path("out/summary.csv").exists() && !desk.path("out/plot-01.svg").exists());
}

#[test]
fn each_name_that_is_needed_and_taken_is_refused_before_playing() {
    let desk = Desk::with(&[("e.toml", &format!("{EXPERIMENT}record = {{ trace = true, switches = true }}"))]);
    desk.run("run e.toml --out whole");
    let names =
        fs::read_dir(desk.path("whole")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(|name| name != "state").collect();
    assert!(names.len() > 20);
    names.push("state/runs.log".into());
    fs::create_dir_all(desk.path("out/state")).unwrap();
    for name in names.iter().map(|name| format!("out/{name}")) {
        desk.write(&name, "mine");
        desk.refuse("run e.toml --out out --overwrite", &[&name, "move it away"]);
        assert_eq!(desk.read(&name), b"mine");
        fs::remove_file(desk.path(&name)).unwrap();
    }
    assert_eq!(fs::read_dir(desk.path("out/state")).unwrap().count(), 0);
    desk.write("out/state/manifest.bin", "mine");
    desk.refuse("run e.toml --out out --overwrite", &["manifest.bin"]);
    desk.refuse("run e.toml --out e.toml", &["not a run folder"]);
}

#[test]
fn a_name_that_a_run_has_given_up_is_the_users() {
    let desk = Desk::with(&[("e.toml", EXPERIMENT), ("traced.toml", &format!("{EXPERIMENT}record.trace = true"))]);
    desk.run("run traced.toml --out out");
    desk.run("run e.toml --out out");
    assert!(!desk.path("out/trace.csv").exists());
    desk.write("out/trace.csv", "mine");
    desk.run("run e.toml --out out");
    desk.refuse("run traced.toml --out out", &["trace.csv", "move it away"]);
    assert_eq!(desk.read("out/trace.csv"), b"mine");
}

#[test]
fn what_a_kill_left_half_written_is_cleared() {
    let desk = Desk::with(&[("e.toml", EXPERIMENT)]);
    desk.run("run e.toml --out out");
    let left = ["out/.sidelong-partial-AbC123", "out/state/.sidelong-partial-AbC123"];
    left.iter().for_each(|name| desk.write(name, ""));
    desk.run("run e.toml --out out");
    assert!(left.iter().all(|name| !desk.path(name).exists()));
}

#[test]
fn an_input_is_never_written_over() {
    const TABLE: &str = "a,b\n0.1,0.9\n0.2,0.8\n";
    let desk = Desk::with(&[]);
    fs::create_dir(desk.path("own")).unwrap();
    for name in ["own/runs.csv", "own/ranking.tex", "own/plot-01.svg"] {
        desk.write(name, TABLE);
        desk.refuse(&format!("run --losses {name} --out own --overwrite"), &[name, "written over"]);
        desk.refuse(&format!("run --losses own/../{name} --out ./own/"), &["written over"]);
        assert_eq!(desk.read(name), TABLE.as_bytes());
    }
    #[cfg(unix)]
    {
        desk.write("table.csv", TABLE);
        std::os::unix::fs::symlink("../table.csv", desk.path("own/summary.csv")).unwrap();
        desk.refuse("run --losses table.csv --out own --overwrite", &["written over"]);
    }
    assert!(!desk.path("own/state").exists());
    fs::remove_dir_all(desk.path("own")).and_then(|()| fs::create_dir(desk.path("own"))).unwrap();
    desk.write("own/losses.csv", TABLE);
    desk.run("run --losses own/losses.csv --out own --overwrite --repeats 2");
    assert_eq!(desk.read("own/losses.csv"), TABLE.as_bytes());
}
