use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::popover::place;
use super::{Icon, IconData, fresh_id};
use crate::icons;

/// A button that opens a list of [`MenuItem`]s.
#[component]
pub fn Menu(
    #[prop(into)] label: String,
    #[prop(default = icons::LuEllipsis)] icon: IconData,
    /// Shows the label beside the icon.
    #[prop(optional)]
    text: bool,
    /// Takes the place of icon and label in the button.
    #[prop(optional, into)]
    face: Option<ViewFn>,
    #[prop(optional)] class: Option<&'static str>,
    children: Children,
) -> AnyView {
    let (id, list) = (fresh_id(), NodeRef::<Div>::new());
    let open = move |event: MouseEvent| {
        let button = event_target::<Element>(&event).closest("button").ok().flatten();
        if let Some((list, button)) = list.get_untracked().zip(button) {
            place(&list, &button, false);
        }
    };
    let chosen = move |event: MouseEvent| {
        let item = event_target::<Element>(&event).closest(".menu-item:not([aria-disabled])").ok().flatten();
        if let Some((list, _)) = list.try_get_untracked().flatten().zip(item) {
            _ = list.hide_popover();
        }
    };
    let arrows = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => -1,
            _ => return,
        };
        if let Some(list) = list.get_untracked().filter(|list| list.matches(":popover-open") == Ok(true)) {
            event.prevent_default();
            event.stop_propagation();
            move_focus(&list, step);
        }
    };
    let shown = text.then(|| label.clone());
    let face = face.map_or_else(|| view! { <Icon icon />{shown} }.into_any(), |face| face.run());
    view! {
        <button
            type="button"
            class=class.unwrap_or(if text { "button" } else { "button ghost square" })
            popovertarget=id.clone()
            aria-haspopup="menu"
            aria-label=label.clone()
            title=(!text).then(|| label.clone())
            on:click=open
            on:keydown=arrows
        >
            {face}
        </button>
        <div class="popover menu" popover="auto" role="menu" aria-label=label id=id node_ref=list on:click=chosen on:keydown=arrows>
            {children()}
        </div>
    }
    .into_any()
}

fn move_focus(list: &Element, step: i32) -> Option<()> {
    let items = list.query_selector_all(".menu-item").ok()?;
    let focused = document().active_element().map(Into::into);
    let current = (0..items.length()).find(|&index| items.item(index) == focused);
    let next = current.map_or(step.min(0), |index| index as i32 + step).checked_rem_euclid(items.length() as i32)?;
    items.item(next as u32)?.unchecked_into::<HtmlElement>().focus().ok()
}

#[component]
pub fn MenuItem(
    #[prop(optional)] icon: Option<IconData>,
    #[prop(optional)] danger: bool,
    /// Switches the item off, and is shown under it.
    #[prop(optional_no_strip)]
    why_not: Option<String>,
    /// Makes it one of several choices, and says whether it is the chosen one.
    #[prop(optional, into)]
    checked: Option<Signal<bool>>,
    #[prop(into)] on_click: Callback<()>,
    children: Children,
) -> AnyView {
    let off = why_not.is_some();
    let tick = move || checked.is_some_and(|checked| checked.get()).then(|| view! { <Icon icon=icons::LuCheck /> });
    view! {
        <button
            type="button"
            class="menu-item"
            class:danger=danger
            role=if checked.is_some() { "menuitemradio" } else { "menuitem" }
            aria-checked=move || checked.map(|checked| checked.get().to_string())
            aria-disabled=off.then_some("true")
            on:click=move |_| if !off { on_click.run(()) }
        >
            {icon.map(|icon| view! { <Icon icon /> })}
            <span class="grow">{children()}{why_not.map(|why| view! { <small>{why}</small> })}</span>
            {tick}
        </button>
    }
    .into_any()
}
