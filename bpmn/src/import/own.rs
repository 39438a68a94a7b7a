//! Reads back what Baton's own export saved. What another tool has changed since wins over it.

use baton_engine::flow::{Edge, Flow, Kind, Mode, Node, NodeIx, Point};
use baton_engine::text::{Language, Text};
use serde::de::DeserializeOwned;

use super::draft::{Draft, Link};
use crate::notation::{self, MADE_UP, Notation, Trigger};
use crate::xml::{BATON, Element, local, tidy};

pub fn flow(process: Element) -> Option<Flow> {
    let mut flow = Flow { nodes: Vec::new(), edges: Vec::new(), ..saved(process)? };
    refresh(&mut flow.name, process.name());
    refresh(&mut flow.guidelines, process.documentation());
    if !process.id().starts_with(MADE_UP) {
        flow.key = process.id().into();
    }
    Some(flow)
}

/// Adds the node that was saved in an element, unless the element has been made into something else.
pub fn node<'a>(draft: &mut Draft<'a>, element: Element<'a>) -> Option<NodeIx> {
    let mut node: Node = saved(element)?;
    let Notation { tag, attributes, trigger, in_turn } = Notation::of(&node);
    if tag != element.tag() || !is_same_trigger(draft, element, trigger) {
        return None;
    }
    refresh(&mut node.name, element.name());
    refresh(&mut node.instructions, element.documentation());
    if !element.id().starts_with(MADE_UP) {
        node.id = element.id().into();
    }
    let at = draft.add_as(element, node);
    draft.own.insert(at);

    let mut kind = draft.flow.nodes[at].kind.clone();
    let is_edited =
        attributes.iter().any(|(name, value)| tidy(value) != tidy(element.get(local(name)).unwrap_or_default()));
    let repeats = element.child("multiInstanceLoopCharacteristics").map(|repeats| repeats.is("isSequential"));
    match &mut kind {
        Kind::Task(task) => {
            if is_edited {
                let mut read = task.clone();
                draft.read_people(element, at, &mut read);
                task.assignees = read.assignees;
            }
            if repeats != in_turn {
                (task.pass, task.veto) = (None, false);
                task.mode = repeats.map_or(Mode::Any, |in_turn| if in_turn { Mode::Sequence } else { Mode::All });
            }
        }
        Kind::Service(job) if is_edited => job.topic = draft.read_job(element, at).topic,
        Kind::Subflow(subflow) if is_edited => subflow.flow = element.get("calledElement").unwrap_or_default().into(),
        _ => {}
    }
    draft.flow.nodes[at].kind = kind;
    Some(at)
}

pub fn link(draft: &Draft, element: Element, link: &mut Link) {
    let Some(mut edge) = saved::<Edge>(element) else { return };
    if !says(&notation::label(&edge), &element.name()) {
        edge.label = element.name().into();
    }
    link.label = edge.label;
    if draft.layout.is_untouched {
        link.bends = edge.bends;
    }
    // BPMN has no boundary events on a wait, so its timeout link is drawn as a plain one.
    if link.exit.on.is_none() && draft.flow.nodes[link.exit.from].id == edge.from {
        (link.exit.on, link.exit.code) = (edge.on, edge.code);
    }
    let written = edge.when.as_deref().map(notation::expression).unwrap_or_default();
    link.is_own = tidy(&written) == tidy(link.condition.as_deref().unwrap_or_default());
    if link.is_own {
        (link.condition, link.when) = (None, edge.when);
    } else if element.child("conditionExpression").is_some_and(|condition| condition.get("language") == Some(BATON)) {
        link.when = link.condition.take();
    }
}

/// Where the export drew the element.
pub fn exported_centre(element: Element) -> Option<Point> {
    let saved = extension(element)?;
    Some(Point { x: saved.get("x")?.parse().ok()?, y: saved.get("y")?.parse().ok()? })
}

pub fn is_damaged(element: Element) -> bool {
    extension(element).is_some_and(|extension| match extension.tag() {
        "flow" => saved::<Flow>(element).is_none(),
        "node" => saved::<Node>(element).is_none(),
        _ => saved::<Edge>(element).is_none(),
    })
}

fn extension(element: Element) -> Option<Element> {
    element.extensions().find(|extension| extension.is_in(BATON))
}

fn saved<T: DeserializeOwned>(element: Element) -> Option<T> {
    serde_json::from_str(&extension(element)?.text()).ok()
}

/// Keeps a text with its translations, unless the file now says something else.
fn refresh(text: &mut Text, found: String) {
    if !says(text, &found) {
        *text = found.into();
    }
}

fn says(text: &Text, found: &str) -> bool {
    [Language::English, Language::Chinese].iter().any(|&language| tidy(text.get(language)) == tidy(found))
}

fn is_same_trigger(draft: &Draft, element: Element, written: Option<Trigger>) -> bool {
    match (written, element.triggers().next()) {
        (None, None) => true,
        (Some(Trigger::Timer(kind, text)), Some(found)) => {
            found.child(kind).is_some_and(|found| tidy(&found.text()) == tidy(&text))
        }
        (Some(Trigger::Message(name)), Some(found)) => {
            draft.name_of(found, "messageRef").is_some_and(|found| found == tidy(&name) || name.is_empty())
        }
        (Some(Trigger::Error(_)), Some(found)) => found.tag() == "errorEventDefinition",
        (Some(Trigger::Terminate), Some(found)) => found.tag() == "terminateEventDefinition",
        _ => false,
    }
}
