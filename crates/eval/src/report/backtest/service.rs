//! The lines of Python that start a `Service` on a backtest's game.

use sidelong_algorithms::catalogue::{self, Options};
use sidelong_algorithms::{AnyLearner, Setting};
use sidelong_graphs::generate;
use toml::{Table, Value};

use super::Answer;
use crate::report::number;
use crate::{Point, Results, Saving};

/// The file `start_service.py`, for the best built-in learner that moves, or else for `scout`.
pub(in crate::report) fn lines(results: &Results) -> String {
    let Some(answer) = Answer::of(results) else { return String::new() };
    let (experiment, backtest) = (results.outline.table(), answer.backtest);
    let part = |key: &str| experiment.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
    let is_served = |saving: &&Saving<'_>| {
        saving.series().kind() != "stay" && catalogue::kinds().any(|kind| kind.name() == saving.series().kind())
    };
    let served = [answer.leader()].into_iter().chain(&answer.ranked).find(is_served);
    let learner = served.and_then(|saving| saving.series().table_in(&experiment)).cloned().unwrap_or_default();
    let (kind, mut losses) = (served.map_or("scout", |saving| saving.series().kind()), part("adversary"));

    let mut text = String::from("import sidelong as sl\n\n");
    if !served.is_some_and(Saving::is_clear) {
        text += "# The backtest does not recommend this learner.\n";
    }
    let (point, mut arguments) = (&results.points()[0], vec![quoted(kind)]);
    // A cost by the pair may go by the order of the table's columns.
    if point.costs_by_pair || !experiment.contains_key("graph") {
        arguments.push(format!("actions={}", literal(&backtest.actions.clone().into())));
    }
    arguments.extend(experiment.contains_key("graph").then(|| graph(part("graph"), point)));
    arguments.push(format!("range=({}, {})", backtest.range[0], backtest.range[1]));
    arguments.extend(losses.get("rewards").map(|rewards| format!("rewards={}", literal(rewards))));
    arguments.push(match without(part("switching_cost"), &["unit"]) {
        cost if cost.is_empty() => {
            format!("switching_cost={}", number::tidied(point.switching_cost * backtest.width()))
        }
        cost => format!("switching_cost={}", literal(&cost.into())),
    });
    if needs_horizon(kind) || learner.contains_key("batch") {
        arguments.push(format!("horizon={}", backtest.rows));
    }
    arguments.extend(keywords(without(learner, &["kind", "label", "cover"])));
    arguments
        .push(format!("# That of the first history. Give each replica its own.\n    seed={}", backtest.first_seed));
    text += &format!("service = sl.Service(\n    {},\n)\n", arguments.join(",\n    "));
    if kind == "scout" {
        let (path, context) = (losses.remove("path"), losses.remove("context"));
        let reading = Some(without(losses, &["kind", "data", "range", "rewards"])).filter(|keys| !keys.is_empty());
        let keys = [("context", context), ("reading", reading.map(Value::from))];
        let keys = keywords(keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect());
        let arguments = Vec::from_iter([path.as_ref().map_or("losses".into(), literal)].into_iter().chain(keys));
        let remark = if path.is_some() { "" } else { "  # the table that you gave to compare" };
        text += &format!("service.observe_table({}){remark}\n", arguments.join(", "));
    }
    text += &match &backtest.last_context {
        Some(context) => format!("ticket = service.choose(context={})  # as in the last row\n", quoted(context)),
        None => "ticket = service.choose()\n".into(),
    };
    text + "# Play ticket.action, and then: service.report(ticket, {action: value for each that you saw})\n"
}

/// The argument for the graph: its file, or else its edges if they are few.
fn graph(mut keys: Table, point: &Point) -> String {
    let (path, drawn) = (keys.remove("path"), point.drawing.as_ref().map(|drawing| &drawing.0));
    let (call, arguments) = match (path, drawn) {
        (Some(path), _) => ("read", [vec![literal(&path)], keywords(without(keys, &["kind"])).collect()].concat()),
        (None, Some(graph)) => {
            let named = |actions: Vec<usize>| {
                Value::from(Vec::from_iter(actions.iter().map(|&at| graph.name(at).into_owned())))
            };
            let edges = Vec::from_iter(graph.edges().map(|(from, to)| named(vec![from, to])));
            let mut keys = Table::new();
            keys.insert("directed".into(), graph.is_directed().into());
            keys.insert("vertices".into(), named((0..graph.vertex_count()).collect()));
            keys.extend(graph.has_blind().then(|| ("blind".into(), named(graph.blind().collect()))));
            ("from_edges", [vec![literal(&edges.into())], keywords(keys).collect()].concat())
        }
        (None, None) => return "# The graph that you gave to compare.\n    graph=graph".into(),
    };
    format!("graph=sl.Graph.{call}({})", arguments.join(", "))
}

fn needs_horizon(kind: &str) -> bool {
    !generate::complete(2).is_ok_and(|graph| AnyLearner::new(kind, &Options::new(), &Setting::new(&graph)).is_ok())
}

fn without(table: Table, keys: &[&str]) -> Table {
    table.into_iter().filter(|(key, _)| !keys.contains(&key.as_str())).collect()
}

/// The keys have been checked against their kind's, so each is a name in Python too.
fn keywords(table: Table) -> impl Iterator<Item = String> {
    table.into_iter().map(|(key, value)| format!("{key}={}", literal(&value)))
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Boolean(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(literal)).join(", ")),
        Value::Table(table) => {
            let entries = table.iter().map(|(key, value)| format!("{}: {}", quoted(key), literal(value)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        number => number.to_string(),
    }
}

/// Whatever a name holds, it stays text.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
