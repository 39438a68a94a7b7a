use std::hash::Hash;

use leptos::prelude::*;

use crate::browser::set_title;

/// A screen with a header and a body that scrolls.
#[component]
pub fn Page(
    #[prop(into)] title: String,
    #[prop(optional, into)] subtitle: String,
    /// Uses the window's whole width.
    #[prop(optional)]
    wide: bool,
    /// The path of the screen above this one.
    #[prop(optional, into)]
    back: Option<String>,
    #[prop(optional, into)] actions: ViewFn,
    children: Children,
) -> AnyView {
    set_title(&title);
    view! {
        <div class="page">
            <header class="page-header">
                {back.map(|href| view! { <BackLink href /> })}
                <h1>{title}</h1>
                <p class="muted desktop-only">{subtitle}</p>
                <div class="page-actions">{actions.run()}</div>
            </header>
            <div class="page-scroll"><div class="page-body" class:wide=wide>{children()}</div></div>
        </div>
    }
    .into_any()
}

#[component]
pub fn BackLink(#[prop(into)] href: Signal<String>) -> AnyView {
    view! {
        <a class="button ghost square back-link" href=move || href.get() aria-label=crate::t!("Back", "返回")>
            <super::Icon icon=crate::icons::LuArrowLeft />
        </a>
    }
    .into_any()
}

/// Draws `show` from scratch whenever `key` changes. A plain closure would patch the old elements, and
/// they would keep their focus, scroll position and open state.
pub fn anew<K: Clone + Eq + Hash + Send + 'static>(
    key: impl Fn() -> K + Send + 'static,
    show: impl Fn(K) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    view! { <For each=move || [key()] key=Clone::clone children=move |key| untrack(|| show(key)) /> }.into_any()
}
