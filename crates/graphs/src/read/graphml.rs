//! GraphML. No entity is expanded but XML's own five, and nothing that the file refers to is fetched.

use std::borrow::Cow;
use std::collections::HashMap;
use std::error::Error;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::listing::Findings;
use super::nodes::Nodes;
use super::{Located, ReadOptions};
use crate::Graph;

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, Located> {
    let (mut reader, mut nodes) = (Reader::from_str(text), Nodes::new(text, options, ["name", "label"]));
    reader.config_mut().expand_empty_elements = true;
    // Each key's `attr.name`, whether edges are arcs by default, and how many elements are open.
    let (mut keys, mut directed, mut depth, mut is_in_node) = (HashMap::new(), None, 0_usize, false);
    loop {
        let place = reader.buffer_position() as usize;
        let tag = match reader.read_event() {
            Ok(Event::Start(tag)) => tag,
            Ok(Event::End(_)) => {
                (depth, is_in_node) = (depth.saturating_sub(1), is_in_node && depth > 3);
                continue;
            }
            Ok(Event::Eof) if depth > 0 => {
                return Err(nodes.fault(place, "the file ends early: it may have been cut short"));
            }
            Ok(Event::Eof) => break,
            Ok(_) => continue,
            Err(error) => return Err(nodes.fault(reader.error_position() as usize, cause(&error))),
        };
        let [id, source, target, direction, default, key, name] =
            attributes(&tag, ["id", "source", "target", "directed", "edgedefault", "key", "attr.name"])
                .map_err(|error| nodes.fault(place, cause(&error)))?;
        let choice = |value: Option<Cow<str>>, no: [&str; 2], yes: [&str; 2]| match value.as_deref() {
            Some(word) if !no.contains(&word) && !yes.contains(&word) => {
                Err(nodes.fault(place, format!("the direction is {word:?}, and not {:?} or {:?}", no[0], yes[0])))
            }
            word => Ok(word.map(|word| yes.contains(&word))),
        };
        depth += 1;
        match tag.local_name().as_ref() {
            "key" => keys.extend(id.zip(name).map(|(id, name)| (id.into_owned(), name.into_owned()))),
            "graph" if directed.is_some() => return Err(nodes.fault(place, "a second or nested graph is not read")),
            "graph" => directed = Some(choice(default, ["undirected"; 2], ["directed"; 2])?.unwrap_or(false)),
            "hyperedge" => return Err(nodes.fault(place, "a hyperedge is not read")),
            "node" => {
                is_in_node = true;
                nodes.node(place, id.as_deref())?;
            }
            "edge" => {
                let is_arc = choice(direction, ["false", "0"], ["true", "1"])?.or(directed).unwrap_or(false);
                nodes.edge(place, [source.as_deref(), target.as_deref()], is_arc)?;
            }
            "data" => {
                // Its contents are any XML, in which `node` and `edge` mean nothing to us.
                depth -= 1;
                let contents =
                    reader.read_text(tag.name()).map_err(|error| nodes.fault(place, cause(&error)))?.into_inner();
                let contents = contents.trim();
                let value = match contents.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
                    Some(literal) => literal.into(),
                    None if contents.contains('<') || !is_in_node => continue,
                    None => quick_xml::escape::unescape(contents).map_err(|error| nodes.fault(place, error))?,
                };
                if let Some(key) = key.filter(|_| is_in_node) {
                    nodes.describe(keys.get(&*key).map_or(&*key, String::as_str), || value.into_owned());
                }
            }
            _ => {}
        }
    }
    let has_arcs = directed.ok_or_else(|| nodes.fault(0, "there is no <graph> element"))? && !nodes.has_edges();
    nodes.graph(has_arcs, true, options, findings)
}

/// The library's message, with the detail that it keeps in its sources.
fn cause(error: &dyn Error) -> String {
    error.source().map_or(error.to_string(), |source| format!("{error}: {}", cause(source)))
}

/// The values of these attributes.
fn attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    names: [&str; N],
) -> quick_xml::Result<[Option<Cow<'a, str>>; N]> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes() {
        let attribute = attribute?;
        if let Some(place) = names.iter().position(|name| *name == attribute.key.as_ref()) {
            values[place] = Some(attribute.normalized_value(XmlVersion::Implicit1_0)?);
        }
    }
    Ok(values)
}
