//! A flow while it is being read.

use std::collections::{BTreeMap, HashMap, HashSet};

use baton_engine::flow::{Edge, FORMAT, Flow, Kind, Node, NodeIx, On, Point};
use baton_engine::form::FieldKind;
use baton_engine::ids::{FieldKey, NodeId};
use baton_engine::phrase;
use baton_engine::text::Text;

use super::layout::Layout;
use super::scope::is_node;
use super::{own, people};
use crate::xml::Element;

pub struct Draft<'a> {
    pub root: Element<'a>,
    pub process: Element<'a>,
    /// Its edges are in `links` until the end.
    pub flow: Flow,
    pub links: Vec<Link>,
    pub notes: Vec<Text>,
    pub layout: Layout<'a>,
    /// Messages, errors and resources, by id.
    pub definitions: HashMap<&'a str, Element<'a>>,
    /// The node that each element became.
    pub nodes: HashMap<&'a str, NodeIx>,
    /// Where the links that leave an element start instead, and the outcome that they are for.
    pub exits: HashMap<&'a str, Exit>,
    /// The names of boundary events, for their links.
    pub outcome_names: HashMap<&'a str, String>,
    /// The ids of default links.
    pub defaults: HashSet<&'a str>,
    /// The name of each element's lane.
    pub lanes: HashMap<String, String>,
    /// Variables that hold the initiator.
    pub initiators: HashSet<&'a str>,
    /// Nodes that stand for nothing in Baton, and go if their links can be joined up.
    pub scaffolding: HashSet<NodeIx>,
    /// Nodes that come from Baton's own export, unchanged.
    pub own: HashSet<NodeIx>,
    /// Fields that the file has on its start form, or that came with the export.
    pub start_fields: HashSet<FieldKey>,
    /// Variables that are used, each with the kind that its use suggests.
    pub mentioned: Vec<(FieldKey, FieldKind)>,
    /// The fields that were made for those.
    pub guessed: Vec<FieldKey>,
    left_out: BTreeMap<&'a str, usize>,
    ids: HashSet<NodeId>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Exit {
    pub from: NodeIx,
    pub on: Option<On>,
    pub code: Option<String>,
}

#[derive(Default)]
pub struct Link {
    pub exit: Exit,
    pub to: NodeIx,
    pub label: Text,
    pub bends: Vec<Point>,
    /// In the file's language, until it is translated to `when`.
    pub condition: Option<String>,
    pub when: Option<String>,
    /// The fields that a translated condition reads.
    pub reads: Vec<FieldKey>,
    pub is_default: bool,
    pub is_own: bool,
}

impl<'a> Draft<'a> {
    pub fn new(root: Element<'a>, process: Element<'a>, pool: &str) -> Self {
        let saved = own::flow(process);
        let is_key = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_' | '.');
        let foreign = || Flow {
            format: FORMAT,
            key: process.id().replace(|character| !is_key(character), "-").into(),
            name: Some(process.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| pool.into()).into(),
            guidelines: process.documentation().into(),
            ..Flow::default()
        };
        let initiators = process.all("startEvent").filter_map(|start| start.get("initiator"));
        Self {
            layout: Layout::new(root, process, saved.is_some()),
            definitions: root.children().map(|child| (child.id(), child)).collect(),
            defaults: process
                .descendants()
                .filter(|part| is_node(*part))
                .filter_map(|node| node.reference("default"))
                .collect(),
            lanes: people::lanes(process),
            initiators: initiators.chain(["initiator"]).collect(),
            start_fields: saved.iter().flat_map(|flow| &flow.form).map(|field| field.key.clone()).collect(),
            flow: saved.unwrap_or_else(foreign),
            root,
            process,
            links: Vec::new(),
            notes: Vec::new(),
            nodes: HashMap::new(),
            exits: HashMap::new(),
            outcome_names: HashMap::new(),
            mentioned: Vec::new(),
            guessed: Vec::new(),
            scaffolding: HashSet::new(),
            own: HashSet::new(),
            left_out: BTreeMap::new(),
            ids: HashSet::new(),
        }
    }

    /// Adds the node for an element, with its name, documentation and place.
    pub fn add(&mut self, element: Element<'a>, kind: Kind) -> NodeIx {
        let (name, instructions) = (element.name().into(), element.documentation().into());
        self.add_as(element, Node { name, instructions, ..Node::new(element.id(), kind) })
    }

    pub fn add_as(&mut self, element: Element<'a>, mut node: Node) -> NodeIx {
        self.layout.place(element, &mut node);
        self.nodes.entry(element.id()).or_insert(self.flow.nodes.len());
        self.push(node)
    }

    /// Adds a node that BPMN leaves unsaid, under the one that it belongs to.
    pub fn add_beside(&mut self, other: NodeIx, suffix: &str, kind: Kind) -> NodeIx {
        let Node { id, position, .. } = &self.flow.nodes[other];
        let step = if matches!(kind, Kind::Start(_)) { -110 } else { 110 };
        let position = position.map(|at| Point { x: at.x, y: at.y + step });
        self.push(Node { position, ..Node::new(format!("{id}-{suffix}"), kind) })
    }

    pub fn push(&mut self, mut node: Node) -> NodeIx {
        if node.id.as_str().is_empty() {
            node.id = "node".into();
        }
        while !self.ids.insert(node.id.clone()) {
            node.id = format!("{}-{}", node.id, self.flow.nodes.len()).into();
        }
        self.flow.nodes.push(node);
        self.flow.nodes.len() - 1
    }

    pub fn link(&mut self, from: NodeIx, to: NodeIx) {
        self.links.push(Link { exit: Exit { from, ..Exit::default() }, to, ..Link::default() });
    }

    pub fn todo(&mut self, at: NodeIx, text: Text) {
        self.flow.nodes[at].todo.push(text);
    }

    pub fn leave_out(&mut self, what: &'a str) {
        *self.left_out.entry(what).or_default() += 1;
    }

    /// The name of the message or resource that an attribute refers to.
    pub fn name_of(&self, element: Element, attribute: &str) -> Option<String> {
        let id = element.reference(attribute)?;
        Some(
            self.definitions
                .get(id)
                .map(|found| found.name())
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| id.into()),
        )
    }

    pub fn finish(mut self) -> (Flow, Vec<Text>) {
        let id = |at: NodeIx| self.flow.nodes[at].id.clone();
        let edge = |Link { exit: Exit { from, on, code }, to, label, bends, when, .. }| Edge {
            from: id(from),
            to: id(to),
            when,
            on,
            code,
            label,
            bends,
        };
        self.flow.edges = self.links.into_iter().map(edge).collect();
        let mut places = 0..;
        self.flow.nodes.retain(|_| places.next().is_some_and(|at| !self.scaffolding.contains(&at)));
        self.notes.extend(self.layout.finish(&mut self.flow));
        if !self.left_out.is_empty() {
            let list: Vec<_> = self.left_out.iter().take(40).map(|(what, count)| format!("{what} × {count}")).collect();
            let list = list.join(", ");
            self.notes.push(phrase!(
                "Left out, as Baton has no use for them: {list}.",
                "以下内容在 Baton 中没有用途，未导入：{list}。"
            ));
        }
        (self.flow, self.notes)
    }
}

/// Enough of a script or an expression to find it again.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 300;
    let text = crate::xml::tidy(text);
    text.char_indices().nth(LENGTH).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
