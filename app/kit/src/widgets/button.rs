use leptos::prelude::*;

use super::{Icon, IconData};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Plain,
    Primary,
    Danger,
    Ghost,
}

impl Look {
    fn class(self) -> &'static str {
        match self {
            Self::Plain => "button",
            Self::Primary => "button primary",
            Self::Danger => "button danger",
            Self::Ghost => "button ghost",
        }
    }
}

#[component]
pub fn Button(
    #[prop(optional)] look: Look,
    #[prop(optional)] icon: Option<IconData>,
    #[prop(optional)] small: bool,
    /// Submits the form that it is in.
    #[prop(optional)]
    submit: bool,
    /// Shows a spinner and takes no click, but keeps the focus.
    #[prop(optional, into)]
    busy: Signal<bool>,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(optional, into)] on_click: Option<Callback<()>>,
    children: Children,
) -> AnyView {
    let click = move |event: leptos::ev::MouseEvent| match on_click {
        _ if busy.get_untracked() => event.prevent_default(),
        Some(on_click) => on_click.run(()),
        None => {}
    };
    let mark = move || match busy.get() {
        true => Some(view! { <span class="spinner"></span> }.into_any()),
        false => icon.map(|icon| view! { <Icon icon /> }.into_any()),
    };
    view! {
        <button
            type=if submit { "submit" } else { "button" }
            class=format!("{}{}", look.class(), if small { " small" } else { "" })
            disabled=move || disabled.get()
            aria-busy=move || busy.get().then_some("true")
            on:click=click
        >
            {mark}
            {children()}
        </button>
    }
    .into_any()
}

#[component]
pub fn IconButton(
    icon: IconData,
    #[prop(into)] label: String,
    #[prop(optional)] small: bool,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(into)] on_click: Callback<()>,
) -> AnyView {
    view! {
        <button
            type="button"
            class=if small { "button ghost square small" } else { "button ghost square" }
            title=label.clone()
            aria-label=label
            disabled=move || disabled.get()
            on:click=move |_| on_click.run(())
        >
            <Icon icon />
        </button>
    }
    .into_any()
}
