//! `sidelong graph`.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use sidelong_algorithms::baselines::Exp3Set;
use sidelong_algorithms::{GraphBatch, Setting};
use sidelong_graphs::read::{self, Format};
use sidelong_graphs::{
    Budget, Certificate, FewObservers, Graph, Observability, SwitchingClass, acyclic_bound, domination, few_observers,
    independence, weak_domination, write,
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Domination,
    Independence,
    Switching,
}

/// A file as it was read, and whatever was asked about it.
struct Report<'a> {
    arguments: &'a Arguments,
    graph: Graph,
    format: Format,
    notes: Vec<String>,
    /// δ, if `--blind` was given.
    weak_domination: Option<Certificate>,
    domination: Option<Finding>,
    independence: Option<Finding>,
    /// The class under switching costs, and the floor's set if the graph is observable.
    switching: Option<(SwitchingClass, Option<FewObservers>)>,
}

/// γ or α, and what it guarantees a learner.
struct Finding {
    certificate: Certificate,
    /// The number that enters the regret bound.
    through: usize,
    regret: f64,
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
    let (budget, actions) = (Budget::time(arguments.time_limit), graph.vertex_count());
    let (horizon, cost) = (arguments.horizon, arguments.switching_cost);
    let asks_for = |part| arguments.only.is_none_or(|only| only == part);
    let weak_domination = blind.map(|_| weak_domination(&graph, budget));
    let switching = asks_for(Part::Switching).then(|| (graph.switching_class(), few_observers(&graph, budget)));
    let domination = asks_for(Part::Domination).then(|| domination(&graph, budget)).map(|certificate| {
        let through = certificate.upper();
        Finding { certificate, through, regret: GraphBatch::default_bound(actions, through, horizon, cost) }
    });
    let independence = asks_for(Part::Independence).then(|| independence(&graph, budget)).map(|certificate| {
        let through = if graph.is_directed() { acyclic_bound(&graph, Budget::default()) } else { certificate.upper() };
        Finding { certificate, through, regret: Exp3Set::batched_bound(actions, through, horizon, cost) }
    });
    if let Some((path, copy)) = copy {
        let hubs = domination.as_ref().map_or(&[][..], |hubs| hubs.certificate.set());
        let is_dot =
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("dot") || end.eq_ignore_ascii_case("gv"));
        let written = if is_dot { write::dot(&graph, hubs, copy) } else { write::edges(&graph, copy) };
        written.map_err(|error| Failure::other(format!("{}: {error}", path.display())))?;
    }
    let format = file.format();
    let report = Report { arguments, graph, format, notes, weak_domination, domination, independence, switching };
    Ok(if arguments.json { report.as_json() } else { report.as_text() })
}

/// Never replaces a file, which could be the very one that was read.
fn create(path: &Path) -> Result<BufWriter<File>, Failure> {
    File::create_new(path).map(BufWriter::new).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Failure::input(format!("{} exists: --write needs a new file", path.display())),
        _ => Failure::other(format!("{}: {error}", path.display())),
    })
}

impl Report<'_> {
    fn names(&self, set: &[usize]) -> Vec<String> {
        set.iter().map(|&vertex| self.graph.name(vertex).into()).collect()
    }

    /// The blind vertices, and those of them that nothing shows.
    fn blind(&self) -> [Vec<usize>; 2] {
        let is_unseen = |&vertex: &usize| self.graph.observability_of(vertex) == Observability::Unobservable;
        [self.graph.blind().collect(), self.graph.blind().filter(is_unseen).collect()]
    }

    fn as_json(&self) -> String {
        let Self { graph, arguments, .. } = self;
        let mut report = json!({
            "format": self.format.to_string(),
            "vertices": graph.vertex_count(),
            "edges": graph.edge_count(),
            "directed": graph.is_directed(),
            "notes": self.notes,
            "horizon": arguments.horizon,
            "switching_cost": arguments.switching_cost,
        });
        let certified = |it: &Certificate| json!({ "lower": it.lower(), "upper": it.upper(), "proved": it.is_proved(), "set": self.names(it.set()) });
        for (key, finding) in [("domination", &self.domination), ("independence", &self.independence)] {
            if let Some(Finding { certificate, regret, .. }) = finding {
                report[key] = certified(certificate);
                report[key]["regret_bound"] = json!((!graph.has_blind()).then_some(regret));
            }
        }
        if let Some(Finding { through, .. }) = self.independence {
            report["independence"]["acyclic_bound"] = json!(through);
        }
        if let Some(certificate) = &self.weak_domination {
            report["observability"] = graph.observability().to_string().into();
            [report["blind"], report["unobservable"]] = self.blind().map(|set| json!(self.names(&set)));
            report["weak_domination"] = certified(certificate);
        }
        if let Some((class, _)) = &self.switching {
            report["switching"] = json!({ "class": class.to_string(), "witness": self.names(class.witness()) });
        }
        if let Some((_, Some(found))) = &self.switching {
            // The floor is proved for a switching cost of 1, and so for any that is greater.
            let floor = (arguments.switching_cost >= 1.0).then(|| found.floor(arguments.horizon));
            report["switching"]["floor"] = json!(floor);
            report["switching"]["set"] = json!(self.names(found.set()));
            report["switching"]["observers"] = json!(found.observers());
        }
        // JSON itself escapes only the first 32 control characters.
        let is_control = |letter: char| letter > '~' && printable(letter.encode_utf8(&mut [0; 4])).is_ascii();
        let spelt = |letter| if is_control(letter) { format!("\\u{:04x}", letter as u32) } else { letter.into() };
        report.to_string().chars().chain(['\n']).map(spelt).collect()
    }

    /// An indented line with the first names of a set.
    fn members(&self, what: &str, set: &[usize]) -> String {
        let shown = printable(&self.names(&set[..set.len().min(NAMES_SHOWN)]).join(", "));
        match set.len() {
            0 => String::new(),
            1..=NAMES_SHOWN => format!("  {what}: {shown}\n"),
            size => format!("  {what}: {shown} and {} more (--json lists them)\n", size - NAMES_SHOWN),
        }
    }

    fn certified(&self, certificate: &Certificate, title: &str, symbol: char, what: &str) -> String {
        let (lower, upper, set) = (certificate.lower(), certificate.upper(), self.members(what, certificate.set()));
        match certificate.is_proved() {
            true => format!("\n{title}: {symbol} = {lower}, proved\n{set}"),
            false => format!("\n{title}: {lower} ≤ {symbol} ≤ {upper} (a longer --time-limit may narrow this)\n{set}"),
        }
    }

    fn as_text(&self) -> String {
        let (graph, horizon, cost) = (&self.graph, self.arguments.horizon, self.arguments.switching_cost);
        let mut text = format!("{}: {graph} (read as {})\n", self.arguments.file.display(), self.format);
        let mut bounds = String::new();
        let mut bound = |regret: f64, learner: String| {
            let is_empty = regret >= horizon as f64 + cost;
            let caveat = if is_empty { " (no better than never moving: try a longer --horizon)" } else { "" };
            bounds += &format!("  {:>9} {learner}{caveat}\n", regret.ceil());
        };
        if let Some(certificate) = &self.weak_domination {
            let [blind, unseen] = self.blind();
            text += &format!("\nClass: {}\n", graph.observability());
            text += &(self.members("blind", &blind) + &self.members("shown by nothing", &unseen));
            text += &self.certified(certificate, "Weak domination", 'δ', "showing every weakly observable vertex");
        }
        if let Some(Finding { certificate, through, regret }) = &self.domination {
            text += &self.certified(certificate, "Domination", 'γ', "hubs");
            bound(*regret, format!("through γ, by graph-batch ‡ with |R| = {through}"));
        }
        if let Some(Finding { certificate, through, regret }) = &self.independence {
            text += &self.certified(certificate, "Independence", 'α', "independent set");
            let with = match graph.is_directed() {
                true => format!("{through} for α, to bound the largest acyclic subgraph"),
                false => format!("α ≤ {through}"),
            };
            bound(*regret, format!("through α, by batched exp3-set † with {with}"));
        }
        if let Some((class, _)) = &self.switching {
            text += &format!("\nUnder switching costs: {class}, since {}\n", printable(&class.reason(graph, '`')));
            if graph.vertex_count() > 1 {
                text += &format!("  the least worst-case regret grows as {}\n", class.rate());
            }
        }
        if let Some((_, Some(found))) = &self.switching {
            let (floor, size, most) = (found.floor(horizon), found.set().len(), found.observers());
            text += &format!("  floor: {floor:.2} over {horizon} rounds, where a switch costs 1 or more\n");
            text +=
                &self.members(&format!("from {size} actions, of which no action shows more than {most}"), found.set());
        }
        if graph.has_blind() {
            let rate = match graph.observability() {
                Observability::Strong => "√(αT), up to logarithms",
                Observability::Weak => "δ^(1/3) T^(2/3), up to logarithms, once T is large",
                Observability::Unobservable => "T: some loss is never seen",
            };
            text += &format!("\nWith free switches, the least worst-case regret grows as {rate}.\n");
        } else if !bounds.is_empty() {
            text += &format!("\nGuaranteed mean regret over {horizon} rounds, with switches at {cost} each:\n{bounds}");
            text += "‡ derived for this project, with no peer review. † not checked against its paper.\n";
        }
        text
    }
}
