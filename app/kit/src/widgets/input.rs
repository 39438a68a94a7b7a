//! Inputs. Each takes its name from the [`Field`](super::Field) around it, or else from `label`.

use std::time::Duration;

use leptos::html::Input;
use leptos::prelude::*;

use super::{Bind, Icon, Labelled};
use crate::{icons, t};

#[component]
pub fn TextInput(
    #[prop(into)] value: Bind<String>,
    #[prop(optional, into)] label: Option<String>,
    #[prop(optional, into)] placeholder: Option<String>,
    /// The input's `type`.
    #[prop(default = "text")]
    kind: &'static str,
    #[prop(default = "off")] autocomplete: &'static str,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(optional)] required: bool,
    #[prop(optional)] autofocus: bool,
) -> AnyView {
    let field = Labelled::find(label.as_ref());
    let input = NodeRef::<Input>::new();
    if autofocus {
        Effect::new(move |_| input.get().map(|input| input.focus()));
    }
    view! {
        <input
            class="input"
            node_ref=input
            type=kind
            id=field.id.clone()
            aria-label=label
            aria-describedby=field.notes()
            aria-invalid=field.invalid()
            aria-required=field.required()
            placeholder=placeholder
            autocomplete=autocomplete
            required=required
            autofocus=autofocus
            disabled=move || disabled.get()
            prop:value=move || value.get()
            on:input=move |event| value.set(event_target_value(&event))
        />
    }
    .into_any()
}

#[component]
pub fn TextArea(
    #[prop(into)] value: Bind<String>,
    #[prop(optional, into)] label: Option<String>,
    #[prop(optional, into)] placeholder: Option<String>,
    #[prop(default = 3)] rows: u32,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(optional)] required: bool,
    #[prop(optional)] autofocus: bool,
) -> AnyView {
    let field = Labelled::find(label.as_ref());
    view! {
        <textarea
            class="input"
            id=field.id.clone()
            aria-label=label
            aria-describedby=field.notes()
            aria-invalid=field.invalid()
            aria-required=field.required()
            placeholder=placeholder
            rows=rows
            required=required
            autofocus=autofocus
            disabled=move || disabled.get()
            prop:value=move || value.get()
            on:input=move |event| value.set(event_target_value(&event))
        ></textarea>
    }
    .into_any()
}

/// Passes on what is typed once the typing pauses.
#[component]
pub fn SearchInput(#[prop(into)] value: Bind<String>, #[prop(optional, into)] placeholder: Option<String>) -> AnyView {
    let placeholder = placeholder.unwrap_or_else(|| t!("Search", "搜索"));
    let mut settle = debounce(Duration::from_millis(150), move |text| value.set(text));
    let shown = Memo::new(move |_| value.get());
    view! {
        <label class="input search-input">
            <Icon icon=icons::LuSearch />
            <input
                type="search"
                aria-label=placeholder.clone()
                placeholder=placeholder
                prop:value=move || shown.get()
                on:input=move |event| settle(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

#[component]
pub fn Select(
    #[prop(into)] value: Bind<String>,
    /// Values with their labels.
    #[prop(into)]
    options: Signal<Vec<(String, String)>>,
    #[prop(optional, into)] label: Option<String>,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(optional)] required: bool,
) -> AnyView {
    let field = Labelled::find(label.as_ref());
    let option = move |(key, text): (String, String)| {
        view! { <option value=key.clone() prop:selected=move || value.get() == key>{text}</option> }
    };
    view! {
        <select
            class="input"
            id=field.id.clone()
            aria-label=label
            aria-describedby=field.notes()
            aria-invalid=field.invalid()
            aria-required=field.required()
            required=required
            disabled=move || disabled.get()
            on:change=move |event| value.set(event_target_value(&event))
        >
            {move || options.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

/// A [`Select`] among values of any type, for use inside a field.
pub fn select_of<T: Clone + PartialEq + Send + Sync + 'static>(
    value: impl Into<Bind<T>>,
    options: Vec<(T, String)>,
) -> AnyView {
    let value = value.into();
    let (values, labels): (Vec<T>, Vec<String>) = options.into_iter().unzip();
    let values = StoredValue::new(values);
    let read = move || values.read_value().iter().position(|known| *known == value.get()).unwrap_or(0).to_string();
    let write = move |index: String| {
        if let Some(chosen) = index.parse().ok().and_then(|index: usize| values.read_value().get(index).cloned()) {
            value.set(chosen);
        }
    };
    let options: Vec<_> = labels.into_iter().enumerate().map(|(index, label)| (index.to_string(), label)).collect();
    view! { <Select value=Bind::new(read, write) options /> }.into_any()
}

#[component]
pub fn Checkbox(
    #[prop(into)] value: Bind<bool>,
    #[prop(into)] label: String,
    /// Leaves the label to screen readers.
    #[prop(optional)]
    bare: bool,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> AnyView {
    check(None, value, label, bare, disabled)
}

#[component]
pub fn Switch(
    #[prop(into)] value: Bind<bool>,
    #[prop(into)] label: String,
    /// Leaves the label to screen readers.
    #[prop(optional)]
    bare: bool,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> AnyView {
    check(Some("switch"), value, label, bare, disabled)
}

fn check(role: Option<&'static str>, value: Bind<bool>, label: String, bare: bool, disabled: Signal<bool>) -> AnyView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                role=role
                disabled=move || disabled.get()
                prop:checked=move || value.get()
                on:change=move |event| value.set(event_target_checked(&event))
            />
            <span class:sr-only=bare>{label}</span>
        </label>
    }
    .into_any()
}
