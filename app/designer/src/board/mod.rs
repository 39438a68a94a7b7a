//! The canvas on which a flow is edited.

pub mod additions;
pub mod commands;
pub mod drag;
mod find;
mod keys;
mod minimap;
mod overlay;

use baton_canvas::{Drawing, Stage, Target, ZoomButtons, words};
use baton_engine::flow::{Kind, Point};
use baton_kit::prelude::*;
use leptos::ev::{MouseEvent, PointerEvent};
use leptos::web_sys::{Element, Event};

use self::additions::AddMenu;
use self::drag::{Drag, Grip};
use self::find::Find;
use self::minimap::Minimap;
use self::overlay::{Ghost, Pluses, SelectionFrames};
use crate::problems;
use crate::studio::{Errand, Selection, Studio, studio};

/// Of a flow with more nodes, only the part near the view is drawn.
const DRAWN_WHOLE: usize = 100;

#[component]
pub fn Board() -> AnyView {
    let studio = studio();
    let Studio { flow, scene, viewport, .. } = studio;
    let drag = expect_context::<Drag>();
    let marks = Memo::new(move |_| problems::marks(studio)).into();
    let within = Memo::new(move |_| (flow.read().nodes.len() > DRAWN_WHOLE).then(|| viewport.surroundings()));
    let focus = Signal::derive(move || {
        let start = flow.read().nodes.iter().position(|node| matches!(node.kind, Kind::Start(_)));
        start.and_then(|start| scene.read().shapes.get(start).map(|shape| shape.centre())).unwrap_or(Point::default())
    });
    let pans =
        Callback::new(move |event: PointerEvent| grip(studio, &event).map(|grip| drag.take(grip, &event)).is_none());
    let click = move |event: MouseEvent| {
        if !viewport.was_panned() && !drag.was_dragged() {
            click(studio, &event);
        }
    };
    let is_choosing_link =
        move || drag.wants_link() || matches!(*studio.errand.read(), Some(Errand::Add(_) | Errand::Move(_)));
    view! {
        <div class="board" class:choosing-link=is_choosing_link>
            <div
                class="board-keys"
                tabindex="0"
                role="application"
                aria-label=t!("Canvas. Arrow keys select, Enter opens, plus adds.", "画布。方向键选择，回车打开，加号添加。")
                on:click=click
                on:keydown=move |event| keys::press(studio, &event)
            >
                <Stage viewport focus pans>
                    <Drawing flow scene marks within />
                    <Pluses within />
                    <SelectionFrames />
                    <Ghost drag />
                </Stage>
            </div>
            <div class="sr-only" role="status">{move || spoken(studio)}</div>
            <div class="board-tools"><Find /><Arranging /></div>
            <Hint />
            <Minimap />
            <ZoomButtons viewport />
            {anew(move || studio.adding.get(), |edge| edge.map(|edge| view! { <AddMenu edge /> }).into_any())}
        </div>
    }
    .into_any()
}

#[component]
fn Arranging() -> AnyView {
    let studio = studio();
    let by_hand = Memo::new(move |_| studio.is_by_hand());
    let switch =
        move || studio.change(|edit| if by_hand.get_untracked() { edit.tidy_up() } else { edit.arrange_by_hand() });
    let face = move || match by_hand.get() {
        true => view! { <Icon icon=icons::LuWandSparkles />{t!("Tidy up", "自动整理")} },
        false => view! { <Icon icon=icons::LuMove />{t!("Arrange freely", "自由排列")} },
    };
    view! { <Button on_click=move || _ = switch()>{face}</Button> }.into_any()
}

/// Says what the canvas is waiting for, or showing.
#[component]
fn Hint() -> AnyView {
    let studio = studio();
    let said = move || match (&*studio.errand.read(), &*studio.playing.read()) {
        (Some(Errand::Add(_) | Errand::Move(_)), _) => {
            Some(t!("Choose the plus where it should go.", "请选择要放入的位置（加号）。"))
        }
        (Some(Errand::Connect(_) | Errand::To(_)), _) => {
            Some(t!("Choose the step that the link leads to.", "请选择连线指向的节点。"))
        }
        (Some(Errand::From(_)), _) => Some(t!("Choose the step that the link leaves.", "请选择连线的起点。")),
        (None, playing) => playing.as_ref().map(|(problem, _)| tr(&problem.message)),
    };
    let hint = move |said| {
        let stop = move || {
            studio.errand.set(None);
            studio.playing.set(None);
        };
        view! { <div class="board-hint" role="status">{said}<IconButton icon=icons::LuX label=t!("Stop", "停止") on_click=stop /></div> }
    };
    (move || said().map(hint)).into_any()
}

/// What a press takes hold of. A finger pans, unless it lands on what is selected.
fn grip(studio: Studio, event: &PointerEvent) -> Option<Grip> {
    let selected = studio.selected_nodes();
    let handle = marked(event, "data-handle");
    match (handle.as_deref(), Target::of(event), studio.selection.get_untracked()) {
        _ if event.button() != 0 || !event.is_primary() => None,
        (Some("connect"), ..) => selected.first().cloned().map(|node| Grip::Errand(Errand::Connect(node))),
        (Some("from"), _, Selection::Link(edge)) => Some(Grip::Errand(Errand::From(edge))),
        (Some("to"), _, Selection::Link(edge)) => Some(Grip::Errand(Errand::To(edge))),
        (_, Some(Target::Node(id)), _) if selected.contains(&id) => Some(Grip::Errand(Errand::Move(selected))),
        (_, Some(Target::Node(id)), _) if event.pointer_type() != "touch" => Some(Grip::Errand(Errand::Move(vec![id]))),
        _ => event.shift_key().then_some(Grip::Box),
    }
}

fn click(studio: Studio, event: &MouseEvent) {
    let mut selected = studio.selected_nodes();
    let plus = marked(event, "data-plus").and_then(|edge| edge.parse().ok());
    match (plus, marked(event, "data-handle").as_deref(), Target::of(event)) {
        (Some(edge), ..) => commands::use_link(studio, edge),
        (_, Some("branch"), _) => commands::add_branch(studio),
        (_, Some("connect"), _) => studio.errand.set(selected.pop().map(Errand::Connect)),
        (_, Some(_), _) => {}
        (.., Some(Target::Node(id))) if event.shift_key() || event.ctrl_key() || event.meta_key() => {
            match selected.iter().position(|other| *other == id) {
                Some(place) => drop(selected.remove(place)),
                None => selected.push(id),
            }
            commands::select_all(studio, selected);
        }
        (.., Some(Target::Node(id))) => commands::use_node(studio, id),
        (.., Some(Target::Link(edge))) => studio.selection.set(Selection::Link(edge)),
        (.., None) => {
            commands::use_ground(studio, studio.viewport.place(event.client_x().into(), event.client_y().into()))
        }
    }
}

fn marked(event: &Event, attribute: &str) -> Option<String> {
    event_target::<Element>(event).closest(&format!("[{attribute}]")).ok()??.get_attribute(attribute)
}

/// The selection, for a screen reader.
fn spoken(studio: Studio) -> Option<String> {
    let flow = studio.flow.read();
    match &*studio.selection.read() {
        Selection::Nothing => None,
        Selection::Link(edge) => overlay::place_name(&flow, flow.node(&flow.edges.get(*edge)?.from)?, *edge),
        Selection::Nodes(ids) => {
            let node = flow.node(ids.last()?)?;
            Some([vec![words(&flow).title(node)], words(&flow).summary(node)].concat().join(" · "))
        }
    }
}
