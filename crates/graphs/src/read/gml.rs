//! GML: keys, each with a number, a quoted string or a bracketed list of further keys.

use sidelong_text::quote;

use super::listing::Findings;
use super::nodes::Nodes;
use super::{ReadError, ReadOptions};
use crate::Graph;

/// Each bracket, string and word, with its offset. A string that is not closed runs to the end.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text.trim_start();
    std::iter::from_fn(move || {
        while rest.starts_with('#') {
            rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        let length = match rest.bytes().next()? {
            b'[' | b']' => Some(1),
            b'"' => rest[1..].find('"').map(|end| end + 2),
            _ => rest.find(|letter: char| letter.is_whitespace() || matches!(letter, '[' | ']' | '"')),
        };
        let (place, (token, after)) = (text.len() - rest.len(), rest.split_at(length.unwrap_or(rest.len())));
        rest = after.trim_start();
        Some((place, token))
    })
}

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, ReadError> {
    let (mut tokens, mut nodes) = (tokens(text), Nodes::new(text, options, ["label", "name"]));
    // The lists that are open, the keys of the node or edge among them, and the latest string of several lines.
    let (mut open, mut keys, mut long_string) = (Vec::<(usize, &str)>::new(), Vec::new(), None);
    let (mut graphs, mut directed) = (0, false);
    while let Some((place, key)) = tokens.next() {
        let is_in = |path: &[&str]| open.iter().map(|list| list.1).eq(path.iter().copied());
        if key == "]" && !open.is_empty() {
            let value = |wanted| keys.iter().find(|(key, _)| *key == wanted).map(|&(_, value)| value);
            if is_in(&["graph", "node"]) {
                nodes.node(open[1].0, value("id"))?;
                for &(key, value) in &keys {
                    // Writers put `&eacute;` or `&amp;` for what ASCII lacks or GML reserves, and some a bare `&`.
                    nodes.describe(key, || html_escape::decode_html_entities(value).into_owned());
                }
            } else if is_in(&["graph", "edge"]) {
                let is_arc = value("directed").map(|word| nodes.direction(open[1].0, word)).transpose()?;
                nodes.edge(open[1].0, [value("source"), value("target")], is_arc)?;
            }
            keys.truncate(if open.len() > 2 { usize::MAX } else { 0 });
            open.pop();
            continue;
        }
        let is_key = key.starts_with(|first: char| first.is_alphabetic() || first == '_');
        match tokens.next().filter(|_| is_key).map(|token| token.1) {
            Some("[") if open.len() > 100 => return Err(nodes.fault(place, "lists are nested more than 100 deep")),
            Some("[") => {
                graphs += usize::from(key == "graph");
                if graphs > 1 {
                    return Err(nodes.fault(place, "a second or nested graph is not read"));
                }
                open.push((place, key));
            }
            None | Some("]") => {
                return Err(match long_string {
                    Some(place) => nodes.fault(place, "a quotation mark opens here and is not closed"),
                    None => nodes.fault(place, format!("expected a key and its value, found {}", quote(key))),
                });
            }
            Some(value) => {
                long_string = value.contains('\n').then_some(place).or(long_string);
                let value = value.trim_matches('"');
                if key == "directed" && is_in(&["graph"]) {
                    directed = nodes.direction(place, value)?;
                }
                keys.extend((open.len() == 2).then_some((key, value)));
            }
        }
    }
    match (open.last(), long_string) {
        (Some(_), Some(place)) => Err(nodes.fault(place, "a quotation mark opens here and is not closed")),
        (Some(&(place, _)), None) => {
            Err(nodes.fault(place, "this list is not closed: the file may have been cut short"))
        }
        (None, _) => nodes.graph(directed, false, options, findings),
    }
}
