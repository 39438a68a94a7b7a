use baton_engine::ids::Username;
use leptos::prelude::*;

use super::person_name;
use crate::widgets::hue;

/// A person's avatar and name.
#[component]
pub fn Person(#[prop(into)] user: Username) -> AnyView {
    view! { <span class="person"><Avatar user=user.clone() /><span class="truncate"><PersonName user /></span></span> }
        .into_any()
}

#[component]
pub fn PersonName(#[prop(into)] user: Username) -> AnyView {
    (move || person_name(&user)).into_any()
}

#[component]
pub fn Avatar(#[prop(into)] user: Username, #[prop(optional)] large: bool) -> AnyView {
    let hue = hue(user.as_str());
    let initial = move || person_name(&user).chars().take(1).flat_map(char::to_uppercase).collect::<String>();
    view! { <span class="avatar" class:large=large data-hue=hue data-initial=initial aria-hidden="true"></span> }
        .into_any()
}
