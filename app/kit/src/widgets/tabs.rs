use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::Bind;

/// Switches between parts of one screen. Each tab is a key and a label.
#[component]
pub fn Tabs(#[prop(into)] value: Bind<String>, tabs: Vec<(&'static str, String)>) -> AnyView {
    let tab = move |(key, label): (&'static str, String)| {
        let chosen = move || value.get() == key;
        view! {
            <button
                type="button"
                class="tab"
                role="tab"
                aria-selected=move || chosen().to_string()
                tabindex=move || if chosen() { "0" } else { "-1" }
                on:click=move |_| value.set(key.into())
            >
                {label}
            </button>
        }
    };
    let arrows = |event: KeyboardEvent| {
        let from = event_target::<HtmlElement>(&event);
        let to = match event.key().as_str() {
            "ArrowLeft" => from.previous_element_sibling(),
            "ArrowRight" => from.next_element_sibling(),
            _ => None,
        };
        if let Some(to) = to.map(JsCast::unchecked_into::<HtmlElement>) {
            _ = to.focus();
            to.click();
        }
    };
    view! { <div class="tabs" role="tablist" on:keydown=arrows>{tabs.into_iter().map(tab).collect_view()}</div> }
        .into_any()
}
