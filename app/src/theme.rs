//! Light or dark. The choice belongs to the browser, not to the person.

use baton_kit::prelude::*;
use serde::{Deserialize, Serialize};

const KEY: &str = "theme";

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

pub fn saved() -> Theme {
    storage::get_for_browser(KEY).unwrap_or_default()
}

pub fn choose(theme: Theme) {
    storage::set_for_browser(KEY, &theme);
    apply(theme);
}

pub fn restore() {
    apply(saved());
}

fn apply(theme: Theme) {
    let name = match theme {
        Theme::System => "system",
        Theme::Light => "light",
        Theme::Dark => "dark",
    };
    if let Some(root) = document().document_element() {
        _ = root.set_attribute("data-theme", name);
    }
}
