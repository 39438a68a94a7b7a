//! Components that only show something.

use leptos::prelude::*;

use super::{Icon, IconData};
use crate::{icons, t};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Neutral,
    Accent,
    Success,
    Warning,
    Danger,
}

impl Tone {
    /// The value of `data-tone`, which gives an element the colours `--tone` and `--tone-soft`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Accent => "accent",
            Self::Success => "success",
            Self::Warning => "warning",
            Self::Danger => "danger",
        }
    }

    pub fn icon(self) -> IconData {
        match self {
            Self::Neutral | Self::Accent => icons::LuInfo,
            Self::Success => icons::LuCircleCheck,
            Self::Warning => icons::LuTriangleAlert,
            Self::Danger => icons::LuCircleAlert,
        }
    }
}

#[component]
pub fn Badge(#[prop(optional)] tone: Tone, #[prop(optional)] icon: Option<IconData>, children: Children) -> AnyView {
    view! {
        <span class="badge" data-tone=tone.name()>{icon.map(|icon| view! { <Icon icon /> })}{children()}</span>
    }
    .into_any()
}

/// A remark that stands out from the page.
#[component]
pub fn Note(#[prop(optional)] tone: Tone, #[prop(optional)] icon: Option<IconData>, children: Children) -> AnyView {
    view! {
        <div class="note" data-tone=tone.name()>
            <Icon icon=icon.unwrap_or(tone.icon()) />
            <div class="grow">{children()}</div>
        </div>
    }
    .into_any()
}

/// Stands where there is nothing to list, and says what to do.
#[component]
pub fn Empty(
    #[prop(default = icons::LuInbox)] icon: IconData,
    #[prop(into)] title: String,
    #[prop(optional, into)] hint: String,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    view! {
        <div class="empty">
            <span class="empty-mark"><Icon icon /></span>
            <strong>{title}</strong>
            <p>{hint}</p>
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}

#[component]
pub fn Spinner() -> AnyView {
    view! {
        <div class="loading" role="status" aria-label=t!("Loading", "加载中")><span class="spinner"></span></div>
    }
    .into_any()
}
