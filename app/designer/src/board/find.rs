//! Finds a step by its name, or by who it asks.

use baton_canvas::words;
use baton_kit::prelude::*;
use leptos::ev::KeyboardEvent;

use super::commands;
use crate::studio::studio;

#[component]
pub fn Find() -> AnyView {
    let (studio, typed, shown) = (studio(), RwSignal::new(String::new()), RwSignal::new(0));
    let found = Memo::new(move |_| {
        let wanted = Some(typed.read().trim().to_lowercase()).filter(|wanted| !wanted.is_empty())?;
        let flow = studio.flow.read();
        let says = |node| words(&flow).summary(node).into_iter().chain([words(&flow).title(node)]);
        let nodes = flow.nodes.iter().filter(|node| says(node).any(|said| said.to_lowercase().contains(&wanted)));
        Some(nodes.map(|node| node.id.clone()).collect::<Vec<_>>())
    });
    let show = move |nth: usize| {
        let found = found.get_untracked().unwrap_or_default();
        if let Some(nth) = nth.checked_rem(found.len()) {
            shown.set(nth);
            studio.select_node(found[nth].clone());
        }
    };
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => show(shown.get_untracked() + 1),
        "Escape" => commands::focus_canvas(),
        _ => {}
    };
    let input = move |event| {
        typed.set(event_target_value(&event));
        show(0);
    };
    let count =
        move || found.read().as_ref().map(|found| format!("{}/{}", (shown.get() + 1).min(found.len()), found.len()));
    let label = t!("Find a step", "查找步骤");
    view! {
        <label class="input search-input find">
            <Icon icon=icons::LuSearch />
            <input type="search" aria-label=label.clone() placeholder=label on:input=input on:keydown=key />
            <span class="muted small">{count}</span>
        </label>
    }
    .into_any()
}
