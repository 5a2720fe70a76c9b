//! The layer rules of docs/architecture.md, checked against what Cargo resolves and what each module imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::iter::Peekable;
use std::path::Path;
use std::process::Command;
use std::str::SplitWhitespace;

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

/// A module's path from its crate's root, or a path as it is written.
type Names = Vec<String>;

/// The paths that a module's code names.
#[derive(Default)]
struct Module {
    children: Names,
    paths: Vec<Names>,
    /// The path behind each name that a `use` brings in.
    uses: BTreeMap<String, Names>,
}

impl Module {
    /// Reads code, without its comments and its unit tests.
    fn parse(text: &str) -> Self {
        let lines = text.lines().take_while(|line| !line.ends_with("mod tests {")).filter(|&line| line != "mod tests;");
        let mut spaced = String::new();
        for letter in lines.flat_map(|line| line.split("//").next().unwrap().chars().chain([' '])) {
            let is_in_word = letter.is_alphanumeric() || "_:".contains(letter);
            spaced.extend(if is_in_word { vec![letter] } else { vec![' ', letter, ' '] });
        }
        let spaced = spaced.replace("::", " @ ").replace(':', " : ").replace('@', "::");
        let (mut module, mut tokens) = (Self::default(), spaced.split_whitespace().peekable());
        while let Some(&token) = tokens.peek() {
            if tokens.next_if_eq(&"mod").is_some() {
                module.children.extend(tokens.next().filter(|_| tokens.peek() == Some(&";")).map(String::from));
            } else {
                tokens.next_if_eq(&"use");
                module.read_tree(&mut tokens, Vec::new(), token == "use");
            }
        }
        module
    }

    /// Reads one path, or each of a tree such as `crate::{a::b, c as d}`.
    fn read_tree(&mut self, tokens: &mut Peekable<SplitWhitespace<'_>>, mut path: Names, is_use: bool) {
        let Some(token) = tokens.next() else { return };
        if is_use && token == "{" {
            while tokens.peek().is_some() && tokens.next_if_eq(&"}").is_none() {
                self.read_tree(tokens, path.clone(), true);
                tokens.next_if_eq(&",");
            }
            return;
        }
        path.push(token.into());
        if tokens.next_if_eq(&"::").is_some() {
            return self.read_tree(tokens, path, is_use);
        }
        if is_use {
            let name = tokens.next_if_eq(&"as").and_then(|_| tokens.next()).unwrap_or(token);
            self.uses.insert(name.into(), path.clone());
        }
        self.paths.extend((path.len() > 1).then_some(path));
    }
}

/// A crate's modules.
#[derive(Default)]
struct Crate(BTreeMap<Names, Module>);

impl Crate {
    /// `source` gives a module's text.
    fn new(source: &dyn Fn(&Names) -> String) -> Self {
        let (mut modules, mut unread) = (BTreeMap::new(), vec![Names::new()]);
        while let Some(path) = unread.pop() {
            let module = Module::parse(&source(&path));
            unread.extend(module.children.iter().map(|child| [&path[..], std::slice::from_ref(child)].concat()));
            modules.insert(path, module);
        }
        Self(modules)
    }

    fn read(folder: &Path) -> Self {
        Self::new(&|module| {
            let path = folder.join("src").join(if module.is_empty() { "lib".into() } else { module.join("/") });
            fs::read_to_string(path.with_extension("rs")).or_else(|_| fs::read_to_string(path.join("mod.rs"))).unwrap()
        })
    }

    /// The module that defines what a path names, past any re-exports. There is none for another crate's item.
    fn home(&self, from: &Names, path: &[String]) -> Option<Names> {
        let mut at = from.clone();
        for (place, name) in path.iter().enumerate() {
            let module = &self.0[&at];
            match &**name {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if module.children.contains(name) && (place + 1 < path.len() || !module.uses.contains_key(name)) => {
                    at.push(name.clone());
                }
                _ if place == 0 => return None,
                _ => return module.uses.get(name).map_or(Some(at.clone()), |used| self.home(&at, used)),
            }
        }
        Some(at)
    }

    /// Each import, as one from a module to its sibling. A module and those inside it may use each other.
    fn imports(&self) -> BTreeSet<(Names, Names)> {
        let mut imports = BTreeSet::new();
        for (from, module) in &self.0 {
            for to in module.paths.iter().filter_map(|path| self.home(from, path)) {
                let fork = from.iter().zip(&to).position(|(one, other)| one != other);
                imports.extend(fork.map(|fork| (from[..=fork].to_vec(), to[..=fork].to_vec())));
            }
        }
        imports
    }

    /// The imports that are part of a cycle.
    fn cycles(&self) -> Vec<String> {
        let imports = self.imports();
        let leads_back = |(from, to): &&(Names, Names)| {
            let (mut reached, mut open) = (BTreeSet::new(), vec![to]);
            while let Some(module) = open.pop() {
                open.extend(imports.iter().filter(|(at, next)| at == module && reached.insert(next)).map(|it| &it.1));
            }
            reached.contains(from)
        };
        imports.iter().filter(leads_back).map(shown).collect()
    }

    /// The imports from a floor to one that the crate's root declares after it.
    fn upward(&self) -> Vec<String> {
        let height = |floor: &Names| self.0[&Names::new()].children.iter().position(|name| *name == floor[0]);
        self.imports().iter().filter(|(from, to)| height(to) > height(from)).map(shown).collect()
    }
}

fn shown((from, to): &(Names, Names)) -> String {
    format!("{} imports {}", from.join("::"), to.join("::"))
}

#[test]
fn in_every_crate_imports_run_down_the_floors_and_make_no_cycle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(root.join("../crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut faults = BTreeSet::new();
    for folder in crates.chain([root.into()]) {
        let (name, found) = (folder.file_name().unwrap().display(), Crate::read(&folder));
        assert!(!found.imports().is_empty(), "no import was found in {name}");
        faults.extend(found.cycles().iter().map(|import| format!("in {name}, {import}, in a cycle")));
        faults.extend(found.upward().iter().map(|import| format!("in {name}, {import}, which lib.rs lists after it")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_cycle_and_an_upward_import_are_found_through_re_exports() {
    let found = Crate::new(&|module| {
        String::from(match &*module.join("::") {
            "" => "mod low;\nmod high;\npub use high::Top as Peak;",
            "low" => "fn climb() -> crate::Peak {}",
            "high" => "mod a;\nmod b;\nmod c;\npub use self::{a::Top, c::Three};\nstruct Shared;",
            "high::a" => "use super::{Shared, b::Two};",
            "high::b" => "use crate::high::Three;",
            _ => "use super::Top;\n// crate::low::climb\nmod tests {\nuse crate::low::climb;\n}",
        })
    });
    assert_eq!(found.upward(), ["low imports high"]);
    assert_eq!(found.cycles(), ["high::a imports high::b", "high::b imports high::c", "high::c imports high::a"]);
}
