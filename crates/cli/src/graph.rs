//! `sidelong graph`.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use sidelong_algorithms::baselines::Exp3Set;
use sidelong_algorithms::{GraphBatch, Setting};
use sidelong_graphs::read::{self, Format};
use sidelong_graphs::{
    Budget, Certificate, FewObservers, Graph, Observability, acyclic_bound, domination, few_observers, independence,
    weak_domination, write,
};
use sidelong_text::printable;

use crate::reading::GraphFlags;
use crate::{Failure, seconds, tell};

/// The most names of a set that are printed for reading. `--json` prints them all.
const NAMES_SHOWN: usize = 40;

#[derive(clap::Args)]
#[command(mut_arg("graph-separator", |flag| flag.visible_alias("separator")))]
#[command(mut_arg("graph-header", |flag| flag.visible_alias("header")))]
pub(crate) struct Arguments {
    /// An edge list, a matrix, or a DIMACS, PACE, METIS, Matrix Market, GraphML or GML file, perhaps gzipped
    #[arg(id = "graph", value_name = "FILE")]
    file: PathBuf,
    /// How long to work on each number, if it is not proved sooner
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Duration,
    /// Find only one of the two numbers, or only the class and the floor under switching costs
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// The number of rounds for the regret bounds and the floor
    #[arg(long, value_name = "T", default_value_t = 1_000_000)]
    horizon: u64,
    /// What a change of action costs, for the regret bounds
    #[arg(long, value_name = "C", default_value_t = 1.0, allow_negative_numbers = true)]
    switching_cost: f64,
    /// Write the graph as read to a new file: DOT with the hubs filled in if it ends in .dot or .gv, and otherwise CSV
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    /// Print JSON, with each set in full
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Reading the file")]
    reading: GraphFlags,
}

impl Arguments {
    fn asks_for(&self, part: Part) -> bool {
        self.only.is_none_or(|only| only == part)
    }

    /// The floor is proved for a switching cost of 1, and so for any that is greater.
    fn floor(&self, found: &FewObservers) -> Option<f64> {
        (self.switching_cost >= 1.0).then(|| found.floor(self.horizon))
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Domination,
    Independence,
    Switching,
}

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Domination,
    Independence,
}

/// γ or α, and what it guarantees a learner.
struct Finding {
    number: Number,
    certificate: Certificate,
    /// The number that enters the regret bound.
    through: usize,
    regret: f64,
}

/// A file as it was read.
struct Subject {
    graph: Graph,
    format: Format,
    notes: Vec<String>,
    /// δ, if `--blind` was given.
    weak_domination: Option<Certificate>,
    /// The floor's set, if it was asked for and the graph is observable.
    few_observers: Option<FewObservers>,
}

pub(crate) fn graph(arguments: &Arguments) -> Result<String, Failure> {
    let file = read::file(&arguments.file, &arguments.reading.options()).map_err(Failure::input)?;
    let (blind, mut graph) = (arguments.reading.blind.as_deref(), file.graph().clone());
    let notes = Vec::from_iter(file.notes().iter().cloned().chain(file.note_on_loops().filter(|_| blind.is_none())));
    notes.iter().for_each(|note| tell(&format!("note: {}: {note}", arguments.file.display())));
    graph.check_room_to_solve().map_err(|error| Failure::input(format!("{}: {error}", arguments.file.display())))?;
    let setting = Setting::new(&graph).with_horizon(arguments.horizon);
    setting.and_then(|setting| setting.with_switching_cost(arguments.switching_cost)).map_err(Failure::input)?;
    let copy = arguments.write.as_deref().map(|path| Ok::<_, Failure>((path, create(path)?))).transpose()?;
    if let Some(which) = blind {
        let is_blind = |vertex: &usize| which == "all" || file.loops().binary_search(vertex).is_err();
        graph = graph.with_blind((0..file.graph().vertex_count()).filter(is_blind)).map_err(Failure::input)?;
    }
    let budget = Budget::time(arguments.time_limit);
    let weak_domination = blind.map(|_| weak_domination(&graph, budget));
    let few_observers = arguments.asks_for(Part::Switching).then(|| few_observers(&graph, budget)).flatten();
    let file = Subject { graph, format: file.format(), notes, weak_domination, few_observers };
    let graph = &file.graph;

    let numbers = [(Part::Domination, Number::Domination), (Part::Independence, Number::Independence)].into_iter();
    let numbers = numbers.filter(|&(part, _)| arguments.asks_for(part));
    let findings: Vec<Finding> = numbers.map(|(_, number)| find(number, graph, arguments)).collect();
    if let Some((path, copy)) = copy {
        let hubs = findings.iter().find(|finding| finding.number == Number::Domination);
        let is_dot =
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("dot") || end.eq_ignore_ascii_case("gv"));
        let written = match is_dot {
            true => write::dot(graph, hubs.map_or(&[], |hubs| hubs.certificate.set()), copy),
            false => write::edges(graph, copy),
        };
        written.map_err(|error| Failure::other(format!("{}: {error}", path.display())))?;
    }
    Ok(if arguments.json { as_json(&file, &findings, arguments) } else { as_text(&file, &findings, arguments) })
}

/// Never replaces a file, which could be the very one that was read.
fn create(path: &Path) -> Result<BufWriter<File>, Failure> {
    File::create_new(path).map(BufWriter::new).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Failure::input(format!("{} exists: --write needs a new file", path.display())),
        _ => Failure::other(format!("{}: {error}", path.display())),
    })
}

fn find(number: Number, graph: &Graph, arguments: &Arguments) -> Finding {
    let (budget, actions) = (Budget::time(arguments.time_limit), graph.vertex_count());
    let (horizon, cost) = (arguments.horizon, arguments.switching_cost);
    match number {
        Number::Domination => {
            let certificate = domination(graph, budget);
            let through = certificate.upper();
            Finding { number, certificate, through, regret: GraphBatch::default_bound(actions, through, horizon, cost) }
        }
        Number::Independence => {
            let certificate = independence(graph, budget);
            let through =
                if graph.is_directed() { acyclic_bound(graph, Budget::default()) } else { certificate.upper() };
            Finding { number, certificate, through, regret: Exp3Set::batched_bound(actions, through, horizon, cost) }
        }
    }
}

fn names<'a>(graph: &'a Graph, set: &'a [usize]) -> impl Iterator<Item = Cow<'a, str>> {
    set.iter().map(|&vertex| graph.name(vertex))
}

fn unobservable(graph: &Graph) -> Vec<usize> {
    graph.blind().filter(|&vertex| graph.observability_of(vertex) == Observability::Unobservable).collect()
}

fn as_json(file: &Subject, findings: &[Finding], arguments: &Arguments) -> String {
    let graph = &file.graph;
    let mut report = json!({
        "format": file.format.to_string(),
        "vertices": graph.vertex_count(),
        "edges": graph.edge_count(),
        "directed": graph.is_directed(),
        "notes": file.notes,
        "horizon": arguments.horizon,
        "switching_cost": arguments.switching_cost,
    });
    let certified = |certificate: &Certificate| {
        let (lower, upper, proved) = (certificate.lower(), certificate.upper(), certificate.is_proved());
        let mut number = json!({ "lower": lower, "upper": upper, "proved": proved });
        number["set"] = Value::from_iter(names(graph, certificate.set()));
        number
    };
    for Finding { number, certificate, through, regret } in findings {
        let key = if *number == Number::Domination { "domination" } else { "independence" };
        report[key] = certified(certificate);
        report[key]["regret_bound"] = json!((!graph.has_blind()).then_some(regret));
        if *number == Number::Independence {
            report[key]["acyclic_bound"] = json!(through);
        }
    }
    if let Some(certificate) = &file.weak_domination {
        report["observability"] = graph.observability().to_string().into();
        report["blind"] = Value::from_iter(graph.blind().map(|vertex| graph.name(vertex)));
        report["unobservable"] = Value::from_iter(names(graph, &unobservable(graph)));
        report["weak_domination"] = certified(certificate);
    }
    if arguments.asks_for(Part::Switching) {
        let class = graph.switching_class();
        report["switching"] =
            json!({ "class": class.to_string(), "witness": Value::from_iter(names(graph, class.witness())) });
    }
    if let Some(found) = &file.few_observers {
        report["switching"]["floor"] = json!(arguments.floor(found));
        report["switching"]["set"] = Value::from_iter(names(graph, found.set()));
        report["switching"]["observers"] = json!(found.observers());
    }
    // JSON itself escapes only the first 32 control characters.
    let mut text = String::new();
    for letter in report.to_string().chars() {
        match letter > '~' && printable(letter.encode_utf8(&mut [0; 4])).is_ascii() {
            true => text += &format!("\\u{:04x}", letter as u32),
            false => text.push(letter),
        }
    }
    text + "\n"
}

/// An indented line with the first names of a set.
fn members(graph: &Graph, what: &str, set: &[usize]) -> String {
    let shown = printable(&names(graph, set).take(NAMES_SHOWN).collect::<Vec<_>>().join(", "));
    match set.len() {
        0 => String::new(),
        1..=NAMES_SHOWN => format!("  {what}: {shown}\n"),
        size => format!("  {what}: {shown} and {} more (--json lists them)\n", size - NAMES_SHOWN),
    }
}

/// The class under switching costs, and the floor with its set.
fn switching(file: &Subject, arguments: &Arguments) -> String {
    let (graph, class) = (&file.graph, file.graph.switching_class());
    let mut text = format!("\nUnder switching costs: {class}, since {}\n", printable(&class.reason(graph, '`')));
    if graph.vertex_count() > 1 {
        text += &format!("  the least worst-case regret grows as {}\n", class.rate());
    }
    if let Some(found) = &file.few_observers {
        let (horizon, size, most) = (arguments.horizon, found.set().len(), found.observers());
        let floor = found.floor(horizon);
        text += &format!("  floor: {floor:.2} over {horizon} rounds, where a switch costs 1 or more\n");
        text +=
            &members(graph, &format!("from {size} actions, of which no action shows more than {most}"), found.set());
    }
    text
}

fn as_text(file: &Subject, findings: &[Finding], arguments: &Arguments) -> String {
    let graph = &file.graph;
    let mut text = format!("{}: {graph} (read as {})\n", arguments.file.display(), file.format);
    let certified = |certificate: &Certificate, title: &str, symbol: char, what: &str| {
        let (lower, upper, set) = (certificate.lower(), certificate.upper(), members(graph, what, certificate.set()));
        match certificate.is_proved() {
            true => format!("\n{title}: {symbol} = {lower}, proved\n{set}"),
            false => format!("\n{title}: {lower} ≤ {symbol} ≤ {upper} (a longer --time-limit may narrow this)\n{set}"),
        }
    };
    if let Some(certificate) = &file.weak_domination {
        text += &format!("\nClass: {}\n", graph.observability());
        text += &members(graph, "blind", &Vec::from_iter(graph.blind()));
        text += &members(graph, "shown by nothing", &unobservable(graph));
        text += &certified(certificate, "Weak domination", 'δ', "showing every weakly observable vertex");
    }
    for Finding { number, certificate, .. } in findings {
        text += &match number {
            Number::Domination => certified(certificate, "Domination", 'γ', "hubs"),
            Number::Independence => certified(certificate, "Independence", 'α', "independent set"),
        };
    }
    if arguments.asks_for(Part::Switching) {
        text += &switching(file, arguments);
    }
    if graph.has_blind() {
        let rate = match graph.observability() {
            Observability::Strong => "√(αT), up to logarithms",
            Observability::Weak => "δ^(1/3) T^(2/3), up to logarithms, once T is large",
            Observability::Unobservable => "T: some loss is never seen",
        };
        return text + &format!("\nWith free switches, the least worst-case regret grows as {rate}.\n");
    }
    if findings.is_empty() {
        return text;
    }
    let (horizon, cost) = (arguments.horizon, arguments.switching_cost);
    text += &format!("\nGuaranteed mean regret over {horizon} rounds, with switches at {cost} each:\n");
    for Finding { number, through, regret, .. } in findings {
        let learner = match number {
            Number::Domination => format!("through γ, by graph-batch ‡ with |R| = {through}"),
            Number::Independence if graph.is_directed() => {
                format!("through α, by batched exp3-set † with {through} for α, to bound the largest acyclic subgraph")
            }
            Number::Independence => format!("through α, by batched exp3-set † with α ≤ {through}"),
        };
        let is_empty = *regret >= horizon as f64 + cost;
        let caveat = if is_empty { " (no better than never moving: try a longer --horizon)" } else { "" };
        text += &format!("  {:>9} {learner}{caveat}\n", regret.ceil());
    }
    text + "‡ derived for this project, with no peer review. † not checked against its paper.\n"
}
