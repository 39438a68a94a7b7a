//! Single-key shortcuts.

use baton_kit::browser::element;
use baton_kit::prelude::*;
use leptos::ev;

/// What takes keys for itself while it has the focus.
const TYPING: &str = "input:not([type=checkbox]):focus, textarea:focus, select:focus, [contenteditable]:focus";

/// Offers `handle` each key that is meant for the page, until the caller is unmounted. It says whether
/// the key was its own.
pub fn on_key(handle: impl Fn(&str) -> bool + 'static) {
    let listener = window_event_listener(ev::keydown, move |event| {
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key() || event.default_prevented());
        let is_free = || element(TYPING).or_else(|| element("dialog[open], .menu:popover-open")).is_none();
        if is_plain && is_free() && handle(&event.key()) {
            event.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}
