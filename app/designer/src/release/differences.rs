//! What differs between two versions: in words, and on their diagrams.

use std::sync::Arc;

use baton_canvas::{Diagram, Marks, Scene, State};
use baton_editor::difference::{Change, Difference, Subject, between};
use baton_engine::flow::Flow;
use baton_kit::prelude::*;

#[component]
pub fn Differences(old: Arc<Flow>, new: Arc<Flow>) -> AnyView {
    let row = |difference: Difference| {
        let (tone, icon) = match difference.change {
            Change::Added => (Tone::Success, icons::LuPlus),
            Change::Removed => (Tone::Danger, icons::LuMinus),
            Change::Changed(_) => (Tone::Warning, icons::LuPencil),
        };
        view! { <li data-tone=tone.name()><Icon icon /><span>{difference.subject(language())}" "<span class="muted">{difference.detail(language())}</span></span></li> }
    };
    let rows: Vec<_> = between(&old, &new).into_iter().map(row).collect();
    match rows.is_empty() {
        true => view! { <p class="muted">{t!("No step, field or setting differs.", "步骤、字段和设置均无差异。")}</p> }
            .into_any(),
        false => view! { <ul class="differences">{rows}</ul> }.into_any(),
    }
}

#[component]
pub fn SideBySide(old: Arc<Flow>, new: Arc<Flow>) -> AnyView {
    let mut marks = Marks::default();
    for difference in between(&old, &new) {
        let state = match difference.change {
            Change::Added => State::Added,
            Change::Removed => State::Removed,
            Change::Changed(_) => State::Changed,
        };
        if let Subject::Node(id, _) = &difference.subject {
            marks.set(id, state, difference.detail(language()));
        }
    }
    view! { <div class="grid-2"><Diagram layout=Scene::of flow=old marks=marks.clone() /><Diagram layout=Scene::of flow=new marks /></div> }.into_any()
}
