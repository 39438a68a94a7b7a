use leptos::context::Provider;
use leptos::prelude::*;

use super::{Icon, fresh_id};
use crate::icons;

/// A label, help and an error around one input.
#[component]
pub fn Field(
    #[prop(into)] label: String,
    #[prop(optional, into)] help: String,
    #[prop(optional)] required: bool,
    #[prop(optional, into)] error: Signal<Option<String>>,
    children: Children,
) -> AnyView {
    let id = fresh_id();
    let labelled = Labelled { id: Some(id.clone()), error, required };
    let notes = labelled.notes();
    let shown = |error| view! { <p class="field-error" role="alert"><Icon icon=icons::LuCircleAlert />{error}</p> };
    let help = Some(help).filter(|help| !help.is_empty());
    let silent = help.is_none();
    view! {
        <div class="field">
            <label class="field-label" class:required=required for=id>{label}</label>
            <Provider value=labelled>{children()}</Provider>
            <div id=notes hidden=move || silent && error.with(Option::is_none)>
                {move || error.get().map(shown)}
                {help.map(|help| view! { <p class="field-help">{help}</p> })}
            </div>
        </div>
    }
    .into_any()
}

/// How an input is tied to the [`Field`] around it.
#[derive(Clone, Default)]
pub struct Labelled {
    pub id: Option<String>,
    error: Signal<Option<String>>,
    required: bool,
}

impl Labelled {
    /// The field around the caller. An input with a `label` of its own belongs to none.
    pub fn find(label: Option<&String>) -> Self {
        use_context().filter(|_| label.is_none()).unwrap_or_default()
    }

    /// For `aria-describedby`.
    pub fn notes(&self) -> Option<String> {
        self.id.as_ref().map(|id| format!("{id}-notes"))
    }

    /// For `aria-invalid`.
    pub fn invalid(&self) -> impl Fn() -> Option<&'static str> + Send + Sync + use<> {
        let error = self.error;
        move || error.with(Option::is_some).then_some("true")
    }

    /// For `aria-required`.
    pub fn required(&self) -> Option<&'static str> {
        self.required.then_some("true")
    }
}
