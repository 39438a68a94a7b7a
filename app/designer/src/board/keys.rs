//! The canvas by keyboard.

use baton_editor::GRID;
use baton_engine::flow::{EdgeIx, Flow, Kind, Point};
use baton_kit::browser::element;
use baton_kit::prelude::*;
use leptos::ev::KeyboardEvent;

use super::commands;
use crate::studio::{Errand, Selection, Studio};

pub fn press(studio: Studio, event: &KeyboardEvent) {
    let (flow, selection, nodes) =
        (studio.flow.get_untracked(), studio.selection.get_untracked(), studio.selected_nodes());
    let key = event.key();
    let way = match key.as_str() {
        "ArrowUp" => Some((0, -1)),
        "ArrowDown" => Some((0, 1)),
        "ArrowLeft" => Some((-1, 0)),
        "ArrowRight" => Some((1, 0)),
        _ => None,
    };
    let onward = link_from(&flow, &selection);
    match (way, key.to_lowercase().as_str(), event.ctrl_key() || event.meta_key()) {
        (Some(way), ..) if event.alt_key() => shift(studio, way),
        (Some(way), ..) => match (neighbour(studio, way), event.shift_key()) {
            (Some(next), false) => studio.select(next),
            (Some(_), true) => extend(studio, way),
            (None, _) => {}
        },
        (_, "c", true) => _ = commands::copy(studio),
        (_, "x", true) if commands::copy(studio) => commands::delete(studio),
        (_, "v", true) => {
            onward.zip(commands::copied()).into_iter().for_each(|(edge, it)| commands::paste(studio, edge, &it))
        }
        (_, "a", true) => commands::select_all(studio, flow.nodes.iter().map(|node| node.id.clone()).collect()),
        (_, "f", true) | (_, "/", false) => _ = element(".find input").map(|input| input.focus()),
        (.., true) => return,
        (_, "enter" | " ", _) => enter(studio, &flow, selection),
        (_, "+" | "=" | "insert", _) => studio.adding.set(onward),
        (_, "delete" | "backspace", _) => commands::delete(studio),
        (_, "b", _) => commands::add_branch(studio),
        (_, "m", _) if !nodes.is_empty() => studio.errand.set(Some(Errand::Move(nodes))),
        (_, "l", _) => studio.errand.set(nodes.last().cloned().map(Errand::Connect)),
        (_, "0", _) => studio.viewport.fit(),
        (_, "home", _) => start(&flow).into_iter().for_each(|start| studio.select(start)),
        (_, "escape", _) if studio.errand.read_untracked().is_some() => studio.errand.set(None),
        (_, "escape", _) => {
            studio.playing.set(None);
            studio.selection.set(Selection::Nothing);
        }
        _ => return,
    }
    event.prevent_default();
}

fn enter(studio: Studio, flow: &Flow, selection: Selection) {
    let has_errand = studio.errand.read_untracked().is_some();
    match selection {
        Selection::Nodes(ids) if has_errand => ids.into_iter().take(1).for_each(|id| commands::use_node(studio, id)),
        Selection::Link(edge) if has_errand || flow.edges.get(edge).is_some_and(|it| it.when.is_none()) => {
            commands::use_link(studio, edge);
        }
        _ => commands::focus_panel(),
    }
}

/// The selected link, or the one that leads on from the selected node or else from the start.
fn link_from(flow: &Flow, selection: &Selection) -> Option<EdgeIx> {
    match selection {
        Selection::Link(edge) => Some(*edge),
        Selection::Nodes(ids) => flow.edges.iter().position(|edge| Some(&edge.from) == ids.last() && edge.on.is_none()),
        Selection::Nothing => link_from(flow, &start(flow)?),
    }
}

fn start(flow: &Flow) -> Option<Selection> {
    flow.nodes
        .iter()
        .find(|node| matches!(node.kind, Kind::Start(_)))
        .map(|node| Selection::Nodes(vec![node.id.clone()]))
}

/// Up and down follow the flow through nodes and links in turn. Left and right go to the nearest one that way.
fn neighbour(studio: Studio, (x, y): (i32, i32)) -> Option<Selection> {
    let (flow, scene, selection) =
        (studio.flow.get_untracked(), studio.scene.get_untracked(), studio.selection.get_untracked());
    let node = |id: &baton_engine::ids::NodeId| Selection::Nodes(vec![id.clone()]);
    let along = match (&selection, y) {
        (Selection::Nothing, _) => return start(&flow),
        (Selection::Link(edge), 1) => Some(node(&flow.edges.get(*edge)?.to)),
        (Selection::Link(edge), -1) => Some(node(&flow.edges.get(*edge)?.from)),
        (Selection::Nodes(_), 1) => link_from(&flow, &selection).map(Selection::Link),
        (Selection::Nodes(ids), -1) => flow.edges.iter().position(|it| Some(&it.to) == ids.last()).map(Selection::Link),
        _ => None,
    };
    along.or_else(|| {
        let here = untrack(|| studio.frames(&selection)).last()?.centre();
        let nodes = flow.nodes.iter().zip(&scene.shapes).map(|(it, shape)| (node(&it.id), shape.centre()));
        let links = scene.links.iter().enumerate().map(|(edge, link)| (Selection::Link(edge), link.plus));
        let offsets = nodes.chain(links).map(|(it, at)| (it, i64::from(at.x - here.x), i64::from(at.y - here.y)));
        let ahead = offsets.filter(|&(_, right, down)| right * i64::from(x) + down * i64::from(y) > 0);
        let off_course = |right: i64, down: i64| if x == 0 { right.abs() } else { down.abs() };
        ahead.min_by_key(|&(_, right, down)| right.abs() + down.abs() + 4 * off_course(right, down)).map(|(it, ..)| it)
    })
}

/// Adds the next node that way to the selection.
fn extend(studio: Studio, way: (i32, i32)) {
    let mut ids = studio.selected_nodes();
    for _ in 0..2 {
        let Some(next) = neighbour(studio, way) else { break };
        studio.select(next.clone());
        if let Selection::Nodes(more) = next {
            ids.retain(|id| !more.contains(id));
            ids.extend(more);
            break;
        }
    }
    commands::select_all(studio, ids);
}

/// Moves nodes that are arranged by hand, or changes a branch's place.
fn shift(studio: Studio, (x, y): (i32, i32)) {
    match studio.selection.get_untracked() {
        Selection::Nodes(ids) if untrack(|| studio.is_by_hand()) => {
            studio.change(|edit| edit.nudge(&ids, Point { x: x * 2 * GRID, y: y * 2 * GRID }));
        }
        Selection::Link(edge) => {
            studio.edit(|edit| edit.shift_branch(edge, x as isize)).inspect(|&now| studio.select(Selection::Link(now)));
        }
        _ => {}
    }
}
