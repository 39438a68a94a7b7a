use std::time::Duration;

use leptos::html::Div;
use leptos::prelude::*;

use super::{Icon, Tone, fresh_id};

const MOST_SHOWN: usize = 3;

#[derive(Clone)]
struct Toast {
    id: String,
    tone: Tone,
    text: String,
}

thread_local! {
    static SHOWN: ArcRwSignal<Vec<Toast>> = ArcRwSignal::new(Vec::new());
}

/// Says for a moment that something is done.
pub fn toast(text: impl Into<String>) {
    show(Tone::Success, text.into(), Duration::from_secs(3));
}

pub fn toast_error(text: impl Into<String>) {
    show(Tone::Danger, text.into(), Duration::from_secs(8));
}

fn show(tone: Tone, text: String, time: Duration) {
    let (id, shown) = (fresh_id(), SHOWN.with(Clone::clone));
    shown.update(|shown| {
        shown.retain(|earlier| earlier.text != text);
        shown.push(Toast { id: id.clone(), tone, text });
        shown.drain(..shown.len().saturating_sub(MOST_SHOWN));
    });
    set_timeout(move || shown.update(|shown| shown.retain(|toast| toast.id != id)), time);
}

/// Where toasts appear. The shell mounts it once.
#[component]
pub fn Toasts() -> AnyView {
    let (area, shown) = (NodeRef::<Div>::new(), || SHOWN.with(|shown| shown.get()));
    // Whatever was shown last is on top, so this puts a toast over an open dialog.
    Effect::new(move |_| {
        shown();
        let area = area.get()?;
        area.hide_popover().and_then(|()| area.show_popover()).ok()
    });
    let toast = |Toast { tone, text, .. }| {
        view! { <div class="toast" data-tone=tone.name()><Icon icon=tone.icon() />{text}</div> }
    };
    view! {
        <div class="toasts" popover="manual" aria-live="polite" node_ref=area>
            <For each=shown key=|toast| toast.id.clone() children=toast />
        </div>
    }
    .into_any()
}
