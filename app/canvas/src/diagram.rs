//! A flow to look at.

use std::sync::Arc;

use baton_diagram::Scene;
use baton_engine::flow::{Flow, Point};
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;
use leptos::ev::{KeyboardEvent, MouseEvent};

use crate::{Drawing, Marks, Stage, State, Target, Viewport, ZoomButtons};

/// As tall as its flow, up to the CSS variable `--diagram-height`.
#[component]
pub fn Diagram(
    #[prop(into)] flow: Signal<Arc<Flow>>,
    /// [`Scene::of`]; or, on an everyday screen, [`Scene::of_laid_out`] for a flow that the server has laid out.
    layout: fn(&Flow) -> Scene,
    #[prop(optional, into)] marks: Signal<Marks>,
    /// Called with a node that is clicked.
    #[prop(optional, into)]
    on_select: Option<Callback<NodeId>>,
) -> impl IntoView {
    let scene: Signal<Arc<Scene>> = Signal::from(Memo::new(move |_| Arc::new(layout(&flow.read()))));
    let viewport = Viewport::new(Signal::derive(move || scene.read().bounds));
    let focus = Signal::derive(move || first_of_note(&flow.read(), &scene.read(), &marks.read()));
    let click = move |event: MouseEvent| {
        if let (Some(Target::Node(id)), Some(on_select)) = (Target::of(&event), on_select) {
            on_select.run(id);
        }
    };
    let key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowUp" => viewport.pan(0.0, 64.0),
            "ArrowDown" => viewport.pan(0.0, -64.0),
            "ArrowLeft" => viewport.pan(64.0, 0.0),
            "ArrowRight" => viewport.pan(-64.0, 0.0),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div
            class="diagram"
            class:selectable=on_select.is_some()
            style:height=move || format!("{}px", scene.read().bounds.height() + 66)
            role="group"
            aria-label=t!("Diagram of the flow", "流程图")
            tabindex="0"
            on:click=click
            on:keydown=key
        >
            <Stage viewport focus in_page=true><Drawing flow scene marks /></Stage>
            <ZoomButtons viewport />
        </div>
    }
}

/// The topmost node that is open or has changed, or else the start.
fn first_of_note(flow: &Flow, scene: &Scene, marks: &Marks) -> Point {
    let is_of_note = |id| {
        let state = marks.nodes.get(id).map(|mark| mark.state);
        matches!(state, Some(State::Open | State::Problem | State::Added | State::Removed | State::Changed))
    };
    let shapes = flow.nodes.iter().zip(&scene.shapes);
    shapes.min_by_key(|(node, shape)| (!is_of_note(&node.id), shape.top)).map(|(_, it)| it.centre()).unwrap_or_default()
}
