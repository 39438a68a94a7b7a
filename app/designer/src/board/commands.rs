//! What a click, a tap, a drop and a key all come down to.

use baton_editor::Piece;
use baton_engine::flow::{EdgeIx, Point};
use baton_engine::ids::NodeId;
use baton_kit::browser::element;
use baton_kit::prelude::*;
use leptos::wasm_bindgen::JsCast;
use leptos::web_sys::HtmlInputElement;

use crate::studio::{Errand, Offer, Selection, Studio};

/// Kept in the browser's storage, so that it can be pasted into another flow or tab.
const CLIPBOARD: &str = "designer-clipboard";

/// A link's plus was chosen.
pub fn use_link(studio: Studio, edge: EdgeIx) {
    match studio.errand.get_untracked() {
        Some(Errand::Add(offer)) => add(studio, edge, &offer),
        Some(Errand::Move(ids)) => {
            if studio.edit(|edit| edit.move_to(&ids, edge)).is_some() {
                studio.select(Selection::Nodes(ids));
            }
        }
        _ => studio.adding.set(Some(edge)),
    }
}

pub fn use_node(studio: Studio, id: NodeId) {
    let reconnect = |edge: EdgeIx, is_start: bool| {
        studio.edit(|edit| {
            let link = edit.edge(edge)?.clone();
            let (from, to) = if is_start { (&id, &link.to) } else { (&link.from, &id) };
            edit.reconnect(edge, from, to).map(|()| edge)
        })
    };
    let linked = match studio.errand.get_untracked() {
        Some(Errand::Connect(from)) => studio.edit(|edit| edit.connect(&from, &id)),
        Some(Errand::From(edge)) => reconnect(edge, true),
        Some(Errand::To(edge)) => reconnect(edge, false),
        _ => None,
    };
    let selection = linked.map_or(Selection::Nodes(vec![id]), Selection::Link);
    untrack(|| studio.frames(&selection)).into_iter().for_each(|frame| studio.viewport.keep_in_view(frame));
    studio.selection.set(selection);
}

/// An empty place was chosen.
pub fn use_ground(studio: Studio, at: Point) {
    let placed = match studio.errand.get_untracked() {
        Some(Errand::Add(offer)) if untrack(|| studio.is_by_hand()) => {
            studio.edit(|edit| offer.make(edit, |edit, addition| edit.place(addition, at)))
        }
        _ => None,
    };
    studio.errand.set(None);
    select_all(studio, Vec::from_iter(placed));
}

pub fn add(studio: Studio, edge: EdgeIx, offer: &Offer) {
    if let Some(added) = studio.edit(|edit| offer.make(edit, |edit, addition| edit.insert(edge, addition))) {
        studio.select_node(added);
        focus_panel();
    }
}

pub fn add_branch(studio: Studio) {
    let splits = |id: &&NodeId| {
        studio
            .flow
            .read_untracked()
            .node(id)
            .is_some_and(|it| it.kind.is_gateway() || it.kind == baton_engine::flow::Kind::Race {})
    };
    if let Some(split) = studio.selected_nodes().iter().find(splits) {
        studio.edit(|edit| edit.add_branch(split));
    }
}

pub fn select_all(studio: Studio, ids: Vec<NodeId>) {
    studio.selection.set(if ids.is_empty() { Selection::Nothing } else { Selection::Nodes(ids) });
}

pub fn delete(studio: Studio) {
    let before = studio.flow.get_untracked();
    let (deleted, previous) = match studio.selection.get_untracked() {
        Selection::Nothing => return,
        Selection::Link(edge) => (studio.edit(|edit| edit.delete_link(edge)), before.edges.get(edge)),
        Selection::Nodes(ids) => {
            (studio.edit(|edit| edit.delete(&ids)), before.edges.iter().find(|it| ids.contains(&it.to)))
        }
    };
    if deleted.is_some() {
        let previous = previous.and_then(|edge| Some(studio.flow.read_untracked().node(&edge.from)?.id.clone()));
        select_all(studio, Vec::from_iter(previous));
        focus_canvas();
    }
}

/// Says whether there was something to copy.
pub fn copy(studio: Studio) -> bool {
    let copied = Piece::copy(&studio.flow.read_untracked(), &studio.selected_nodes());
    match &copied {
        Ok(piece) => {
            storage::set(CLIPBOARD, piece);
            toast(t!(
                "Copied. Paste it from the plus on any link, in any flow.",
                "已复制。可在任意流程的加号菜单中粘贴。"
            ));
        }
        Err(refusal) => toast_error(refusal.say(language())),
    }
    copied.is_ok()
}

pub fn copied() -> Option<Piece> {
    storage::get(CLIPBOARD)
}

pub fn paste(studio: Studio, edge: EdgeIx, piece: &Piece) {
    if let Some(first) = studio.edit(|edit| edit.paste(edge, piece)) {
        studio.select_node(first);
        focus_canvas();
    }
}

pub fn begin(studio: Studio, errand: Errand) {
    studio.errand.set(Some(errand));
    focus_canvas();
}

pub fn focus_canvas() {
    element(".board-keys").map(|canvas| canvas.focus());
}

/// Puts the cursor in the panel's first input once it is drawn, unless that would raise a phone's keyboard.
pub fn focus_panel() {
    request_animation_frame(|| {
        let has_keys = window().match_media("(pointer: coarse)").ok().flatten().is_none_or(|coarse| !coarse.matches());
        let first = element(".side-panel fieldset :is(input, select):enabled").filter(|_| has_keys);
        if let Some(first) = first.or_else(|| element(".side-panel")) {
            _ = first.focus();
            first.dyn_ref().inspect(|input: &&HtmlInputElement| input.select());
        }
    });
}
