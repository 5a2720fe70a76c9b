//! The layer rules of docs/architecture.md, checked against what Cargo resolves.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The packages that building `package` needs, down to `depth`.
fn dependencies(package: &str, depth: u32) -> BTreeSet<String> {
    let arguments = format!("tree --offline --edges normal,build --prefix none --package {package} --depth {depth}");
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let listing = String::from_utf8(output.stdout).unwrap();
    listing.lines().skip(1).filter_map(|line| line.split(' ').next()).map(String::from).collect()
}

#[test]
fn each_layer_knows_only_those_below_it() {
    let terminal = ["clap", "indicatif", "console"];
    let experiments = [&terminal[..], &["plotters", "rayon", "toml"]].concat();
    let benchmarks = ["criterion", "nexus-stats-regression"];
    for (package, layers, unwanted) in [
        ("sidelong-text", &[][..], &experiments[..]),
        ("sidelong-graphs", &["text"], &experiments),
        ("sidelong-adversaries", &["graphs", "text"], &experiments),
        ("sidelong-algorithms", &["graphs", "text"], &experiments),
        ("sidelong-eval", &["adversaries", "algorithms", "graphs", "text"], &terminal),
        ("sidelong", &["adversaries", "algorithms", "eval", "graphs", "text"], &[]),
    ] {
        let all = dependencies(package, 99);
        assert_eq!(
            all.iter().filter_map(|name| name.strip_prefix("sidelong-")).collect::<Vec<_>>(),
            layers,
            "{package}"
        );
        for name in unwanted.iter().chain(&benchmarks) {
            assert!(!all.contains(*name), "{package} builds {name}");
        }
        assert_eq!(dependencies(package, 1).contains("bincode"), package == "sidelong-algorithms", "{package}");
    }
}

#[test]
fn the_command_line_does_no_mathematics() {
    let direct = dependencies("sidelong", 1);
    assert!(["libm", "nalgebra", "rand", "statrs"].iter().all(|name| !direct.contains(*name)), "{direct:?}");
}

/// The code of each file at or under `path`, without its comments and its unit tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    vec![(path.into(), lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))]
}

/// The first name of each path that follows `prefix`, as `a` and `b` in `crate::{a::c, b}`.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let name =
        |path: &'a str| path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        names.extend(name(rest));
        let mut depth = 0;
        for (place, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (..=0, _) => break,
                (1, '{' | ',') => names.extend(name(&rest[place + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn no_import_in_eval_runs_upward() {
    let floors = "number statistics game description registry results report folder experiment conformance";
    let floors: Vec<&str> = floors.split(' ').collect();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/eval/src");
    let root = sources(&source.join("lib.rs")).remove(0).1;
    assert_eq!(names_after(&root, "mod "), floors);
    let floor_of = |name: &str| {
        let exports = |floor: &str| names_after(&root, &format!("use {floor}::")).contains(&name);
        floors.iter().position(|&floor| floor == name || exports(floor)).unwrap_or_else(|| panic!("what is {name}?"))
    };
    let mut downward = 0;
    for (height, floor) in floors.iter().enumerate() {
        let folder = source.join(floor);
        for (path, code) in sources(&if folder.is_dir() { folder } else { folder.with_extension("rs") }) {
            let depth = path.strip_prefix(&source).unwrap().iter().count() - usize::from(path.ends_with("mod.rs"));
            for name in [names_after(&code, "crate::"), names_after(&code, &"super::".repeat(depth))].concat() {
                assert!(floor_of(name) <= height, "{} imports {name} from {}", path.display(), floors[floor_of(name)]);
                downward += usize::from(floor_of(name) < height);
            }
        }
    }
    assert!(downward > 30, "only {downward} imports were found");
}
