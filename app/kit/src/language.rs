//! The language of the page. It is no signal: a change of language mounts the application anew.

use std::cell::Cell;

use baton_engine::text::{Language, Text};
use leptos::prelude::{document, window};

use crate::storage;

/// One of Baton's own sentences, in the page's language. Takes arguments as `format!` does.
#[macro_export]
macro_rules! t {
    ($($sentence:tt)*) => { $crate::say!($crate::language::language(), $($sentence)*) };
}

const KEY: &str = "language";

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
}

pub fn language() -> Language {
    CURRENT.get()
}

/// What a designer wrote, in the page's language.
pub fn tr(text: &Text) -> String {
    text.get(language()).to_owned()
}

/// Names in a sentence: "Ann, Bo, Cy".
pub fn listed(names: impl IntoIterator<Item = String>) -> String {
    names.into_iter().collect::<Vec<_>>().join(&t!(", ", "、"))
}

/// Speaks `chosen`; or else the language last chosen in this browser, or the browser's own.
pub(crate) fn adopt(chosen: Option<Language>) {
    if let Some(language) = chosen {
        storage::set_for_browser(KEY, &language);
    }
    let browsers = || Language::from_tag(&window().navigator().language().unwrap_or_default());
    CURRENT.set(chosen.or_else(|| storage::get_for_browser(KEY)).unwrap_or_else(browsers));
    if let Some(root) = document().document_element() {
        _ = root.set_attribute("lang", &t!("en", "zh-CN"));
    }
}
