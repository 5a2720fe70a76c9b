//! The lines of Python that start a `Service` on a backtest's game.

use sidelong_algorithms::catalogue::{self, Options};
use sidelong_algorithms::{AnyLearner, Setting};
use sidelong_graphs::generate;
use toml::{Table, Value};

use super::Answer;
use crate::report::number;
use crate::{Results, Saving};

/// The file `start_service.py`, for the best built-in learner that moves, or else for `scout`.
pub(in crate::report) fn lines(results: &Results) -> String {
    let Some(answer) = Answer::of(results) else { return String::new() };
    let (experiment, backtest) = (results.outline().table(), answer.backtest);
    let part = |key: &str| experiment.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
    let is_served = |saving: &&Saving<'_>| {
        saving.series().kind() != "stay" && catalogue::kinds().any(|kind| kind.name() == saving.series().kind())
    };
    let served = [answer.leader()].into_iter().chain(&answer.ranked).find(is_served);
    let learner = served.and_then(|saving| experiment.get("learners")?.get(saving.series().learner())?.as_table());
    let learner = learner.cloned().unwrap_or_default();
    let (kind, mut losses) = (served.map_or("scout", |saving| saving.series().kind()), part("adversary"));

    let mut text = String::from("import sidelong as sl\n\n");
    if !served.is_some_and(Saving::is_clear) {
        text += "# The backtest does not recommend this learner.\n";
    }
    let mut arguments = vec![quoted(kind), actions(&answer, part("graph"))];
    arguments.push(format!("range=({}, {})", backtest.range[0], backtest.range[1]));
    arguments.extend(losses.get("rewards").map(|rewards| format!("rewards={}", literal(rewards))));
    arguments.push(match without(part("switching_cost"), &["unit"]) {
        cost if cost.is_empty() => {
            format!("switching_cost={}", number::tidied(results.points()[0].switching_cost * backtest.width()))
        }
        cost => format!("switching_cost={}", literal(&cost.into())),
    });
    if needs_horizon(kind) || learner.contains_key("batch") {
        arguments.push(format!("horizon={}", answer.rows()));
    }
    arguments.extend(keywords(without(learner, &["kind", "label", "cover"])));
    arguments.push(format!("seed={}", backtest.first_seed));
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

/// The argument that names the actions: the graph's file, or the graph itself if it is small, or only the names.
fn actions(answer: &Answer<'_>, mut graph: Table) -> String {
    let names = &answer.backtest.actions;
    let listed = |actions: &mut dyn Iterator<Item = usize>| {
        literal(&Vec::from_iter(actions.map(|action| names[action].as_str())).into())
    };
    match (graph.remove("kind"), graph.remove("path"), &answer.results.points()[0].drawing) {
        (None, ..) => format!("actions={}", listed(&mut (0..names.len()))),
        (_, Some(path), _) => {
            format!(
                "graph=sl.Graph.read({})",
                Vec::from_iter([literal(&path)].into_iter().chain(keywords(graph))).join(", ")
            )
        }
        (.., Some((graph, _))) => format!(
            "graph=sl.Graph.from_edges([{}], directed={}, vertices={}{})",
            Vec::from_iter(graph.edges().map(|(from, to)| listed(&mut [from, to].into_iter()))).join(", "),
            literal(&graph.is_directed().into()),
            listed(&mut (0..names.len())),
            if graph.has_blind() { format!(", blind={}", listed(&mut graph.blind())) } else { String::new() },
        ),
        _ => "# The graph that you gave to compare.\n    graph=graph".into(),
    }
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
