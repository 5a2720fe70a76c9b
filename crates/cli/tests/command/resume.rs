//! Kills, damage, a full disk, and a folder saved in each version of the formats.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::{Desk, EXPERIMENT};

/// Runs long enough to be caught in the middle.
const LONG: &str = r#"
horizons = [250_000]
repeats = 2
graph = { kind = "stars", stars = 2, leaves = 2 }
adversary = { kind = "warm-up", memory = 2, base = { kind = "bernoulli", mean = 0.5, except = { 1 = 0.49 } } }
learners = [{ kind = "exp3-set" }, { kind = "tsallis-inf", batch = 2 }, { kind = "corral", tau = 3 }]
"#;

const EAGER: &str = "run long.toml --out out --checkpoint-every 0";

fn start(desk: &Desk) -> Child {
    desk.command(EAGER).stdout(Stdio::null()).spawn().unwrap()
}

/// The name and bytes of each checkpoint that can be read just now.
fn checkpoints(desk: &Desk) -> Vec<(String, Vec<u8>)> {
    let names = fs::read_dir(desk.path("out/state")).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let names = names.map(|name| format!("out/state/{}", name.display())).filter(|name| name.contains("checkpoint-"));
    names.filter_map(|name| fs::read(desk.path(&name)).ok().map(|bytes| (name, bytes))).collect()
}

/// Waits until the checkpoints have changed `changes` times, and says whether the command is still running.
fn await_checkpoints(desk: &Desk, child: &mut Child, changes: usize) -> bool {
    for _ in 0..changes {
        let before = checkpoints(desk);
        while checkpoints(desk) == before {
            if let Some(status) = child.try_wait().unwrap() {
                assert!(status.success());
                return false;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    true
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn repeated_kills_give_the_same_bytes() {
    let desk = Desk::with(&[("long.toml", LONG)]);
    desk.run("run long.toml --out whole");
    let mut kills_in_a_run = 0;
    for attempt in 0.. {
        let mut child = start(&desk);
        let running = await_checkpoints(&desk, &mut child, 2 + 2 * attempt);
        kill(child);
        kills_in_a_run += usize::from(!checkpoints(&desk).is_empty());
        if !running {
            break;
        }
    }
    assert!(kills_in_a_run >= 2, "only {kills_in_a_run} kills landed inside a run");
    assert_eq!(desk.results("out"), desk.results("whole"));
    assert_eq!(fs::read_dir(desk.path("out/state")).unwrap().count(), 2, "only the manifest and the log remain");
}

#[test]
fn a_folder_in_use_and_a_damaged_checkpoint_are_refused() {
    let desk = Desk::with(&[("long.toml", &LONG.replace("250_000", "1e12"))]);
    let mut child = start(&desk);
    assert!(await_checkpoints(&desk, &mut child, 1));
    let second = desk.command(EAGER).output().unwrap();
    kill(child);
    assert!(second.status.code() == Some(1) && String::from_utf8_lossy(&second.stderr).contains("in use"));

    let (name, mut bytes) = checkpoints(&desk).into_iter().min().unwrap();
    bytes[100] ^= 1;
    desk.write(&name, &bytes);
    desk.refuse(EAGER, &[&name, "damaged", "Delete it"]);
    assert_eq!(desk.read(&name), bytes);
}

#[test]
fn a_log_cut_anywhere_continues_and_a_changed_one_is_refused() {
    let desk = Desk::with(&[("e.toml", EXPERIMENT)]);
    desk.run("run e.toml --out out");
    let (results, log) = (desk.results("out"), desk.read("out/state/runs.log"));
    for length in [0, 3, 9, log.len() / 2, log.len() - 1] {
        desk.write("out/state/runs.log", &log[..length]);
        desk.run("run e.toml --out out");
        assert_eq!(desk.results("out"), results);
    }
    for place in [2, 6, 50, log.len() / 2] {
        let mut changed = log.clone();
        changed[place] ^= 0x40;
        desk.write("out/state/runs.log", &changed);
        desk.refuse("run e.toml --out out", &["runs.log", "Cut it to its first"]);
        assert_eq!(desk.read("out/state/runs.log"), changed);
    }
    desk.write("out/state/manifest.bin", "SDLG");
    desk.refuse("run e.toml --out out", &["manifest.bin", "damaged"]);
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_saved_run() {
    let desk = Desk::with(&[("e.toml", EXPERIMENT)]);
    desk.run("run e.toml --out whole");
    let output = std::process::Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 20; exec "$0" run e.toml --out out"#, env!("CARGO_BIN_EXE_sidelong")])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("runs.log") && message.contains("kept"), "{message}");
    let saved = desk.read("out/state/runs.log");
    desk.run("run e.toml --out out");
    assert!(!saved.is_empty() && desk.read("out/state/runs.log").starts_with(&saved));
    assert_eq!(desk.results("out"), desk.results("whole"));
}

/// Each fixture was killed with finished runs in its log and others at checkpoints. None may ever be regenerated.
#[test]
fn a_folder_of_each_version_continues() {
    for (version, tally, tables) in [
        (1, "Loaded 3 runs and played 1 run.", &["runs.csv"][..]),
        (2, "Loaded 6 runs and played 2 runs.", &["runs.csv", "curves.csv", "trace.csv"]),
    ] {
        let desk = Desk::with(&[]);
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/version-{version}"));
        fs::create_dir_all(desk.path("out/state")).unwrap();
        fs::copy(fixture.join("experiment.toml"), desk.path("experiment.toml")).unwrap();
        for entry in fs::read_dir(fixture.join("state")).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), desk.path("out/state").join(entry.file_name())).unwrap();
        }
        let saved = desk.read("out/state/runs.log");
        assert!(!checkpoints(&desk).is_empty());
        let printed = desk.run("run experiment.toml --out out");
        assert!(printed.contains(tally), "{printed}");
        assert!(desk.read("out/state/runs.log").starts_with(&saved));
        for name in tables {
            // A later release may add columns.
            let (expected, rows) = (desk.rows(fixture.join(name).to_str().unwrap()), desk.rows(&format!("out/{name}")));
            assert_eq!(rows.len(), expected.len());
            for (then, now) in expected.iter().zip(&rows) {
                assert!(then.iter().all(|(column, cell)| now[column] == *cell), "{name}: {now:?} was {then:?}");
            }
        }
    }
}
