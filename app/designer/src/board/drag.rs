//! Dragging: a step onto a link or across the canvas, a link's end onto a node, or a box round nodes.
//!
//! Only a ghost follows the pointer. The flow changes once, at the drop.

use baton_diagram::Rect;
use baton_editor::Snap;
use baton_engine::flow::{EdgeIx, Point};
use baton_kit::prelude::*;
use leptos::ev::{PointerEvent, pointercancel, pointermove, pointerup};

use super::commands;
use crate::studio::{Errand, Selection, Studio};

#[derive(Clone, Copy)]
pub struct Drag {
    studio: Studio,
    held: StoredValue<Option<Held>>,
    pub shown: RwSignal<Option<Dragging>>,
    was_dragged: StoredValue<bool>,
}

#[derive(Clone, PartialEq)]
pub enum Grip {
    Errand(Errand),
    Box,
}

#[derive(Clone)]
struct Held {
    grip: Grip,
    pressed: (i32, i32),
    from: Point,
}

#[derive(Clone, PartialEq)]
pub struct Dragging {
    pub grip: Grip,
    pub from: Point,
    pub to: Point,
    /// The link that a drop would go on.
    pub link: Option<EdgeIx>,
    /// How moved nodes line up, in a flow that is arranged by hand.
    pub snap: Option<Snap>,
}

impl Drag {
    /// The one drag of the screen, which the palette shares.
    pub fn provide(studio: Studio) {
        let (held, was_dragged) = (StoredValue::new(None), StoredValue::new(false));
        let drag = Self { studio, held, shown: RwSignal::new(None), was_dragged };
        let listeners = [
            window_event_listener(pointermove, move |event| drag.follow(&event)),
            window_event_listener(pointerup, move |_| drag.let_go().into_iter().for_each(|it| drag.drop_at(it))),
            window_event_listener(pointercancel, move |_| _ = drag.let_go()),
        ];
        on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
        provide_context(drag);
    }

    pub fn take(self, grip: Grip, event: &PointerEvent) {
        self.held.set_value(Some(Held {
            grip,
            pressed: (event.client_x(), event.client_y()),
            from: self.place(event),
        }));
    }

    /// Whether the last press became a drag, and so is not a click.
    pub fn was_dragged(self) -> bool {
        self.was_dragged.get_value()
    }

    pub fn wants_link(self) -> bool {
        let wants =
            |it: &Dragging| it.snap.is_none() && matches!(it.grip, Grip::Errand(Errand::Add(_) | Errand::Move(_)));
        self.shown.read().as_ref().is_some_and(wants)
    }

    fn follow(self, event: &PointerEvent) {
        let Some(Held { grip, pressed, from }) = self.held.get_value().filter(|_| event.is_primary()) else { return };
        let is_far = (event.client_x() - pressed.0).abs() + (event.client_y() - pressed.1).abs() > 6;
        if !is_far && self.shown.read_untracked().is_none() {
            return;
        }
        let (studio, mut to) = (self.studio, self.place(event));
        self.creep(to);
        let (flow, scene, by_hand) =
            (studio.flow.get_untracked(), studio.scene.get_untracked(), untrack(|| studio.is_by_hand()));
        let moved = if let Grip::Errand(Errand::Move(ids)) = &grip { &ids[..] } else { &[] };
        let reach = if by_hand { 24 } else { 96 };
        let links = scene.links.iter().zip(&flow.edges).enumerate();
        let links = links.filter(|(_, (_, edge))| !moved.contains(&edge.from) && !moved.contains(&edge.to));
        let near = links.map(|(edge, (link, _))| ((link.plus.x - to.x).abs() + (link.plus.y - to.y).abs(), edge)).min();
        let takes_link = matches!(grip, Grip::Errand(Errand::Add(_) | Errand::Move(_)));
        let link = near.filter(|&(distance, _)| takes_link && distance <= reach).map(|(_, edge)| edge);
        let held_node = scene.node_at(from).filter(|_| by_hand && !moved.is_empty());
        let snap = held_node.map(|node| {
            let centre = scene.shapes[node].centre();
            let others =
                flow.nodes.iter().zip(&scene.shapes).filter(|(it, _)| !moved.contains(&it.id)).map(|(_, it)| *it);
            let snap = Snap::near(Point { x: centre.x + to.x - from.x, y: centre.y + to.y - from.y }, others);
            to = Point { x: from.x + snap.centre.x - centre.x, y: from.y + snap.centre.y - centre.y };
            snap
        });
        self.shown.set(Some(Dragging { grip, from, to, link, snap }));
    }

    /// Near the edge, the view moves on.
    fn creep(self, at: Point) {
        let seen = untrack(|| self.studio.viewport.seen());
        let inner = seen.grown(-32);
        let push = |at: i32, first: i32, last: i32| f64::from((first - at).max(0) - (at - last).max(0)) / 2.0;
        if seen.contains(at) && !inner.contains(at) {
            self.studio.viewport.pan(push(at.x, inner.left, inner.right), push(at.y, inner.top, inner.bottom));
        }
    }

    fn let_go(self) -> Option<Dragging> {
        self.held.set_value(None);
        let dragging = self.shown.get_untracked();
        self.was_dragged.set_value(dragging.is_some());
        self.shown.maybe_update(|shown| shown.take().is_some());
        dragging
    }

    fn drop_at(self, Dragging { grip, from, to, link, snap }: Dragging) {
        let (studio, flow, scene) = (self.studio, self.studio.flow.get_untracked(), self.studio.scene.get_untracked());
        let Grip::Errand(errand) = grip else {
            let caught =
                flow.nodes.iter().zip(&scene.shapes).filter(|(_, shape)| shape.overlaps(Rect::between(from, to)));
            return commands::select_all(studio, caught.map(|(node, _)| node.id.clone()).collect());
        };
        studio.errand.set(Some(errand.clone()));
        match (errand, link, scene.node_at(to)) {
            (_, Some(edge), _) => commands::use_link(studio, edge),
            (Errand::Move(ids), ..) if snap.is_some() => {
                studio.change(|edit| edit.nudge(&ids, Point { x: to.x - from.x, y: to.y - from.y }));
                studio.selection.set(Selection::Nodes(ids));
            }
            (Errand::Add(_), ..) if untrack(|| studio.viewport.seen()).contains(to) => commands::use_ground(studio, to),
            (Errand::Connect(_) | Errand::From(_) | Errand::To(_), _, Some(node)) => {
                commands::use_node(studio, flow.nodes[node].id.clone());
            }
            _ => {}
        }
        studio.errand.set(None);
    }

    fn place(self, event: &PointerEvent) -> Point {
        self.studio.viewport.place(event.client_x().into(), event.client_y().into())
    }
}
