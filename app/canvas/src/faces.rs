//! What each card and link shows, ready to draw.

use baton_diagram::{Figure, Names, Rect, Scene, Size, Words, fit};
use baton_engine::flow::{EdgeIx, Flow, NodeIx, Point};
use baton_engine::ids::{DepartmentKey, NodeId, RoleKey, Username};
use baton_kit::prelude::*;

use crate::{Glyph, KindLook};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CardFace {
    pub id: NodeId,
    pub figure: Figure,
    pub size: Size,
    pub look: KindLook,
    pub locked: bool,
    pub title: String,
    pub lines: Vec<String>,
    /// All of it, uncut, for a tooltip and a screen reader.
    pub spoken: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LinkFace {
    pub points: Vec<Point>,
    pub is_outcome: bool,
    pub label: Option<LabelFace>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LabelFace {
    pub frame: Rect,
    pub lines: Vec<String>,
    pub spoken: String,
    pub is_blank: bool,
}

/// Plain words for a flow, in the reader's language and with the names that the browser knows.
pub fn words(flow: &Flow) -> Words<'_> {
    Words { flow, language: language(), names: &KnownNames }
}

pub(crate) fn card(flow: &Flow, scene: &Scene, ix: NodeIx) -> Option<CardFace> {
    let (words, node, shape) = (words(flow), flow.nodes.get(ix)?, scene.shapes.get(ix)?);
    let size = Size { width: shape.width(), height: shape.height() };
    let figure = [Figure::Pill, Figure::Dot].into_iter().find(|figure| figure.size() == size).unwrap_or(Figure::Card);
    let (title, said) = (words.title(node), words.summary(node));
    let room = shape.width() - 24;
    let lines = match &said[..] {
        _ if figure != Figure::Card => vec![],
        [only] => fit(only, room, 12, 2),
        several => several.iter().take(2).flat_map(|line| fit(line, room, 12, 1)).collect(),
    };
    let mut look = KindLook::of(&node.kind);
    let mut spoken = [vec![title.clone()], said].concat().join(" · ");
    if figure == Figure::Dot {
        look.glyph = Glyph::Merge;
        spoken = t!("Branches meet", "分支汇合");
    }
    let title = fit(&title, room - if node.locked { 42 } else { 24 }, 13, 1).concat();
    Some(CardFace { id: node.id.clone(), figure, size, look, locked: node.locked, title, lines, spoken })
}

pub(crate) fn link(flow: &Flow, scene: &Scene, ix: EdgeIx) -> Option<LinkFace> {
    let (words, edge, link) = (words(flow), flow.edges.get(ix)?, scene.links.get(ix)?);
    let label = link.label.map(|frame| {
        let spoken = words.branch(edge);
        let is_blank = edge.when.as_ref().is_some_and(|when| when.trim().is_empty());
        LabelFace { frame, lines: fit(&spoken, frame.width() - 16, 12, frame.height() as usize / 20), spoken, is_blank }
    });
    Some(LinkFace { points: link.points.clone(), is_outcome: edge.on.is_some(), label })
}

struct KnownNames;

impl Names for KnownNames {
    fn person(&self, username: &Username) -> String {
        person_name(username)
    }

    fn role(&self, key: &RoleKey) -> String {
        role_name(key)
    }

    fn department(&self, key: &DepartmentKey) -> String {
        department_name(key)
    }
}
