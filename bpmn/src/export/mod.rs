//! A flow as BPMN with a diagram.

mod diagram;
mod tree;

use std::collections::HashMap;

use baton_engine::flow::{Edge, Flow, Kind, Mode, Node, On, Who};
use baton_engine::ids::NodeId;
use baton_engine::phrase;
use baton_engine::phrase::quoted;
use baton_engine::text::{Language, Text};
use serde::Serialize;

use crate::notation::{self, MADE_UP, Notation, REJECTED, Trigger};
use crate::xml::{BATON, MODEL};
use diagram::Drawing;
use tree::Tag;

pub struct Export {
    pub xml: String,
    /// What only Baton will act on.
    pub notes: Vec<Text>,
}

/// Names are written in `language`; the others travel in the extension elements.
pub fn export(flow: &Flow, language: Language) -> Export {
    let mut ids = HashMap::new();
    let node_ids = flow.nodes.iter().enumerate().map(|(at, node)| {
        let is_first = *ids.entry(&node.id).or_insert(at) == at;
        if is_first && is_xml_id(node.id.as_str()) { node.id.to_string() } else { format!("{MADE_UP}node_{at}") }
    });
    let node_ids = node_ids.collect();
    let mut writer = Writer { flow, language, node_ids, places: ids, roots: Vec::new(), drawing: Drawing::of(flow) };
    let is_free = is_xml_id(flow.key.as_str()) && flow.node(&flow.key.as_str().into()).is_none();
    let id = if is_free { flow.key.to_string() } else { format!("{MADE_UP}process") };
    let process = writer.process(&id);
    let roots = writer.roots.iter().enumerate().map(|(at, (tag, name))| {
        let root = Tag::new(tag).with("id", format!("{MADE_UP}{tag}_{at}")).with("name", name);
        if *tag == "error" { root.with("errorCode", name) } else { root }
    });
    let definitions = Tag::new("definitions")
        .with("xmlns", MODEL)
        .with("xmlns:bpmndi", "http://www.omg.org/spec/BPMN/20100524/DI")
        .with("xmlns:dc", "http://www.omg.org/spec/DD/20100524/DC")
        .with("xmlns:di", "http://www.omg.org/spec/DD/20100524/DI")
        .with("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
        .with("xmlns:camunda", "http://camunda.org/schema/1.0/bpmn")
        .with("xmlns:baton", BATON)
        .with("id", format!("{MADE_UP}definitions"))
        .with("targetNamespace", BATON)
        .with("exporter", "Baton")
        .with("exporterVersion", env!("CARGO_PKG_VERSION"))
        .holding(roots)
        .holding([process, writer.drawing.finish(&id)]);
    Export { xml: definitions.document(), notes: notes(flow) }
}

struct Writer<'a> {
    flow: &'a Flow,
    language: Language,
    node_ids: Vec<String>,
    places: HashMap<&'a NodeId, usize>,
    /// Messages and errors, by tag and name.
    roots: Vec<(&'static str, String)>,
    drawing: Drawing,
}

/// An edge's position, with the positions of the nodes at its ends.
type Link = (usize, usize, usize);

impl Writer<'_> {
    fn process(&mut self, id: &str) -> Tag {
        let flow = self.flow;
        let ends = |(at, edge): (usize, &Edge)| Some((at, *self.places.get(&edge.from)?, *self.places.get(&edge.to)?));
        let links: Vec<Link> = flow.edges.iter().enumerate().filter_map(ends).collect();
        let nodes: Vec<_> = (0..flow.nodes.len()).map(|at| self.node(at, &links)).collect();
        let links: Vec<_> = links.into_iter().flat_map(|link| self.link(link)).collect();
        let rest = Flow { nodes: Vec::new(), edges: Vec::new(), ..flow.clone() };
        let process = Tag::new("process").with("id", id).with("isExecutable", "true");
        self.described(process, &flow.name, &flow.guidelines, saved("baton:flow", &rest)).holding(nodes).holding(links)
    }

    fn node(&mut self, at: usize, links: &[Link]) -> Tag {
        let (node, edges) = (&self.flow.nodes[at], &self.flow.edges);
        let Notation { tag, attributes, trigger, in_turn } = Notation::of(node);
        let mut element = Tag::new(tag).with("id", &self.node_ids[at]);
        element = attributes.into_iter().fold(element, |element, (name, value)| element.with(name, value));
        let leaving = links.iter().filter(|(edge, from, _)| *from == at && edges[*edge].on.is_none());
        match &node.kind {
            Kind::Start(_) => element = element.with("camunda:initiator", "initiator"),
            Kind::Choice {} | Kind::Inclusive {} if leaving.clone().count() > 1 => {
                let default = leaving.clone().find(|(edge, ..)| edges[*edge].when.is_none());
                element = element.with("default", default.map(link_id).unwrap_or_default());
            }
            _ => {}
        }
        let centre = self.drawing.node(at, &self.node_ids[at], tag);
        let saved = saved("baton:node", node).with("x", centre.x).with("y", centre.y);
        self.described(element, &node.name, &node.instructions, saved)
            .holding(links.iter().filter(|(.., to)| *to == at).map(|link| Tag::new("incoming").text(link_id(link))))
            .holding(leaving.map(|link| Tag::new("outgoing").text(link_id(link))))
            .holding(trigger.map(|trigger| self.trigger(trigger)))
            .holding(in_turn.map(|in_turn| Tag::new("multiInstanceLoopCharacteristics").with("isSequential", in_turn)))
    }

    /// A sequence flow, after the boundary event that it leaves if it is for an outcome.
    fn link(&mut self, link @ (at, from, to): Link) -> Vec<Tag> {
        let (edge, id) = (&self.flow.edges[at], link_id(&link));
        let (mut tags, mut source) = (Vec::new(), self.node_ids[from].clone());
        let is_activity = |node: &Node| node.kind.is_step() && !matches!(node.kind, Kind::Wait(_));
        let outcome = edge.on.filter(|_| is_activity(&self.flow.nodes[from]));
        if let Some(on) = outcome {
            let after = self.flow.nodes[from].deadline.as_ref().map(|deadline| deadline.after.to_string());
            let trigger = self.trigger(match on {
                On::Timeout => Trigger::Timer("timeDuration", after.unwrap_or_default()),
                On::Reject => Trigger::Error(Some(REJECTED.into())),
                On::Error => Trigger::Error(edge.code.clone()),
            });
            let host = std::mem::replace(&mut source, format!("{MADE_UP}outcome_{at}"));
            let event = Tag::new("boundaryEvent").with("id", &source).with("attachedToRef", host);
            tags.push(event.holding([Tag::new("outgoing").text(&id), trigger]));
        }
        self.drawing.link(link, &id, outcome.map(|_| source.as_str()));
        let condition = edge.when.as_deref().map(notation::expression).map(|text| {
            let language = if text.starts_with("${") { "" } else { BATON };
            formal("conditionExpression", text).with("language", language)
        });
        let element =
            Tag::new("sequenceFlow").with("id", id).with("sourceRef", source).with("targetRef", &self.node_ids[to]);
        tags.push(
            self.described(element, &notation::label(edge), &Text::default(), saved("baton:edge", edge))
                .holding(condition),
        );
        tags
    }

    fn trigger(&mut self, trigger: Trigger) -> Tag {
        let mut root = |tag, name: String| {
            let known = self.roots.iter().position(|root| *root == (tag, name.clone()));
            let at = known.unwrap_or(self.roots.len());
            self.roots.extend(known.is_none().then_some((tag, name)));
            format!("{MADE_UP}{tag}_{at}")
        };
        match trigger {
            Trigger::Timer(kind, text) => Tag::new("timerEventDefinition").holding([formal(kind, text)]),
            Trigger::Message(name) => Tag::new("messageEventDefinition").with("messageRef", root("message", name)),
            Trigger::Error(code) => Tag::new("errorEventDefinition")
                .with("errorRef", code.map(|code| root("error", code)).unwrap_or_default()),
            Trigger::Terminate => Tag::new("terminateEventDefinition"),
        }
    }

    fn described(&self, element: Tag, name: &Text, documentation: &Text, saved: Tag) -> Tag {
        element
            .with("name", name.get(self.language))
            .holding(
                (!documentation.is_empty()).then(|| Tag::new("documentation").text(documentation.get(self.language))),
            )
            .holding([Tag::new("extensionElements").holding([saved])])
    }
}

fn link_id((at, ..): &Link) -> String {
    format!("{MADE_UP}link_{at}")
}

fn formal(tag: &'static str, text: String) -> Tag {
    Tag::new(tag).with("xsi:type", "tFormalExpression").text(text)
}

fn saved(tag: &'static str, value: &impl Serialize) -> Tag {
    let json = serde_json::to_string(value).unwrap_or_default();
    Tag::new(tag).text(json.replace('\u{FFFE}', "\\ufffe").replace('\u{FFFF}', "\\uffff"))
}

/// XML allows more, but bpmn-js does not.
fn is_xml_id(id: &str) -> bool {
    id.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && id.chars().all(|character| character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.'))
        && !id.starts_with(MADE_UP)
}

fn notes(flow: &Flow) -> Vec<Text> {
    let is_special = |node: &&Node| {
        let has_extras = node.when.is_some() || node.ask.is_some() || node.undo.is_some() || node.deadline.is_some();
        has_extras
            || match &node.kind {
                Kind::Task(task) => {
                    let is_plain = |who: &Who| matches!(who, Who::Role(_)) || notation::user(who).is_some();
                    task.mode != Mode::Any || !task.assignees.iter().all(|rule| is_plain(&rule.who))
                }
                Kind::Set(_) | Kind::Notice(_) | Kind::Subflow(_) => true,
                _ => false,
            }
    };
    let is_own =
        |edge: &&Edge| edge.when.as_deref().is_some_and(|source| !notation::expression(source).starts_with("${"));
    let deciding = flow.edges.iter().filter(is_own).filter_map(|edge| flow.node(&edge.from));
    let special: Vec<_> = flow.nodes.iter().filter(is_special).chain(deciding).map(Node::title).collect();
    let nodes = (!special.is_empty()).then(|| {
        phrase!(
            "BPMN has no words for some settings of {names}. They are kept for Baton, and another engine needs them set again.",
            "{names}的部分设置无法用 BPMN 表达。文件已为 Baton 保留这些设置，其他引擎中需重新配置。",
            names = quoted(special)
        )
    });
    let form = (!flow.form.is_empty()).then(|| phrase!("The form is kept for Baton only.", "表单仅供 Baton 读取。"));
    nodes.into_iter().chain(form).collect()
}
