//! GraphML. No entity is expanded but XML's own five, and nothing that the file refers to is fetched.

use std::borrow::Cow;
use std::collections::HashMap;
use std::error::Error;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{Namespace, ResolveResult};
use quick_xml::{NsReader, XmlVersion};

use super::listing::Findings;
use super::nodes::Nodes;
use super::{ReadError, ReadOptions};
use crate::Graph;

pub(super) fn read(text: &str, options: &ReadOptions, findings: &mut Findings) -> Result<Graph, ReadError> {
    let (mut reader, mut nodes) = (NsReader::from_str(text), Nodes::new(text, options, ["name", "label"]));
    reader.config_mut().expand_empty_elements = true;
    // Each key's `attr.name`, whether edges are arcs by default, and the root's namespace, which is GraphML's.
    let (mut keys, mut directed, mut ours) = (HashMap::new(), None, None);
    // For each open element, whether it is a node.
    let mut open = Vec::new();
    loop {
        let place = reader.buffer_position() as usize;
        let (is_ours, tag) = match reader.read_resolved_event() {
            Ok((space, Event::Start(tag))) => {
                let space = if let ResolveResult::Bound(Namespace(space)) = space { space } else { "" };
                (
                    ours.get_or_insert_with(|| space.to_owned()) == space
                        || space.is_empty() && tag.name().prefix().is_none(),
                    tag,
                )
            }
            Ok((_, Event::End(_))) => {
                open.pop();
                continue;
            }
            Ok((_, Event::Eof)) if !open.is_empty() => {
                return Err(nodes.fault(place, "the file ends early: it may have been cut short"));
            }
            Ok((_, Event::Eof)) => break,
            Ok(_) => continue,
            Err(error) => return Err(nodes.fault(reader.error_position() as usize, cause(&error))),
        };
        let [id, source, target, direction, default, key, name] =
            attributes(&tag, ["id", "source", "target", "directed", "edgedefault", "key", "attr.name"])
                .map_err(|error| nodes.fault(place, cause(&error)))?;
        let is_arc = |word: Option<Cow<str>>| word.map(|word| nodes.direction(place, &word)).transpose();
        let element = tag.local_name();
        match if is_ours { element.as_ref() } else { "data" } {
            "key" => keys.extend(id.zip(name).map(|(id, name)| (id.into_owned(), name.into_owned()))),
            "graph" if directed.is_some() => return Err(nodes.fault(place, "a second or nested graph is not read")),
            "graph" => directed = Some(is_arc(default)?.unwrap_or(false)),
            "hyperedge" => return Err(nodes.fault(place, "a hyperedge is not read")),
            "node" => nodes.node(place, id.as_deref())?,
            "edge" => nodes.edge(place, [source.as_deref(), target.as_deref()], is_arc(direction)?)?,
            // These hold any XML, in which `node` and `edge` mean nothing to us.
            "data" | "default" => {
                let Some(key) = key.filter(|_| is_ours && open.last() == Some(&true)) else {
                    reader.read_to_end(tag.name()).map_err(|error| nodes.fault(place, cause(&error)))?;
                    continue;
                };
                let [own, drawn] = contents(&mut reader).map_err(|error| nodes.fault(place, error))?;
                let (name, value) = if drawn.is_empty() {
                    (keys.get(&*key).map_or(&*key, String::as_str), own)
                } else {
                    ("label", drawn)
                };
                nodes.describe(name, || value.trim().into());
                continue;
            }
            _ => {}
        }
        open.push(element.as_ref() == "node");
    }
    let are_arcs = directed.ok_or_else(|| nodes.fault(0, "there is no <graph> element"))?;
    nodes.graph(are_arcs, true, options, findings)
}

/// Reads to the end of a `data` element. It gives the element's own text, and the first label that yEd drew in it.
fn contents(reader: &mut NsReader<&[u8]>) -> Result<[String; 2], String> {
    // How many elements are open within it, and how many were when a label began.
    let ([mut own, mut drawn], mut depth, mut label) = (<[String; 2]>::default(), 0, None);
    loop {
        let piece = match reader.read_event().map_err(|error| cause(&error))? {
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(entity) => {
                unescape(&format!("&{};", &*entity)).map_err(|it| cause(&it))?.into_owned().into()
            }
            Event::Start(tag) => {
                depth += 1;
                let is_label =
                    matches!(tag.local_name().as_ref(), "NodeLabel" | "Label.Text") && drawn.trim().is_empty();
                label = if is_label { Some(depth) } else { label };
                continue;
            }
            Event::End(_) if depth == 0 => return Ok([own, drawn.trim().into()]),
            Event::End(_) => {
                (label, depth) = (label.filter(|&label| label < depth), depth - 1);
                continue;
            }
            Event::Eof => return Err("the file ends early: it may have been cut short".into()),
            _ => continue,
        };
        if depth == 0 || label == Some(depth) {
            if depth == 0 { &mut own } else { &mut drawn }.push_str(&piece);
        }
    }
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
    // The reader has looked through them once already, so repeats are sought only if one of ours comes twice.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        if let Some(place) = names.iter().position(|name| *name == attribute.key.as_ref()) {
            if values[place].is_some() {
                tag.attributes().try_for_each(|attribute| attribute.map(drop))?;
            }
            values[place] = Some(attribute.normalized_value(XmlVersion::Implicit1_0)?);
        }
    }
    Ok(values)
}
