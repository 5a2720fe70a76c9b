//! Kills, power cuts, damage and a full disk.

use std::fs;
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
    assert_eq!(fs::read_dir(desk.path("out/state")).unwrap().count(), 3, "the manifest, the log and the lock remain");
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
    desk.run("run e.toml --out out --overwrite");
    assert_eq!(desk.results("out"), results);
}

#[test]
fn zeros_at_the_end_of_the_log_are_a_torn_write_and_in_its_middle_are_damage() {
    let desk = Desk::with(&[("e.toml", EXPERIMENT)]);
    desk.run("run e.toml --out out");
    let (results, log) = (desk.results("out"), desk.read("out/state/runs.log"));
    let first = 8 + u32::from_le_bytes(log[..4].try_into().unwrap()) as usize;
    // From between two entries, and from inside a length, a magic number, a record and a checksum.
    for (start, loaded) in [(0, 0), (first, 1), (first + 5, 1), (first + 11, 1), (first + 99, 1), (first - 4, 0)] {
        desk.write("out/state/runs.log", [&log[..start], &vec![0; log.len() - start]].concat());
        assert!(desk.run("run e.toml --out out").contains(&format!("Loaded {loaded} run")), "{start}");
        assert_eq!(desk.results("out"), results);
    }
    desk.write("out/state/runs.log", [&log[..], &[0; 4096]].concat());
    assert!(desk.run("run e.toml --out out").contains("played 0 runs"));
    assert_eq!(desk.read("out/state/runs.log"), log);
    desk.write("out/state/runs.log", [&log[..first], &[0; 4096], &log[first..]].concat());
    desk.refuse("run e.toml --out out", &["runs.log", "Cut it to its first"]);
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
