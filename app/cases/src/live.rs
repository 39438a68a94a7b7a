//! Hears from the server that something has changed, so that counts, lists and cases load again.

use std::time::Duration;

use baton_api::worklists::{Counts, LiveUpdate};
use baton_engine::ids::CaseId;
use baton_kit::prelude::*;
use leptos::wasm_bindgen::JsCast;
use leptos::wasm_bindgen::closure::Closure;
use leptos::web_sys::{EventSource, MessageEvent};

/// The browser reconnects by itself, except after a refusal such as a lapsed sign-in.
const AFTER_REFUSAL: Duration = Duration::from_secs(15);

#[derive(Clone, Copy)]
pub struct Live {
    pub(crate) counts: Remote<Counts>,
    latest: RwSignal<LiveUpdate>,
    watched: RwSignal<Option<CaseId>>,
}

impl Live {
    /// Listens for as long as the caller is mounted, for the screens inside it.
    pub fn provide() {
        let counts = load(|| http::get("/worklist/counts"));
        let live = Self { counts, latest: RwSignal::default(), watched: RwSignal::default() };
        live.on_change(None, move || counts.reload());
        live.listen();
        provide_context(live);
    }

    pub(crate) fn get() -> Self {
        expect_context()
    }

    /// Calls `then` when `case` may have changed; without one, when anything has.
    pub(crate) fn on_change(self, case: Option<CaseId>, then: impl Fn() + 'static) {
        let concerns = move |cases: &[CaseId]| cases.is_empty() || case.as_ref().is_none_or(|id| cases.contains(id));
        let heard = move |update: &LiveUpdate, _: Option<&LiveUpdate>, _| concerns(&update.cases).then(&then);
        Effect::watch(move || self.latest.get(), heard, false);
    }

    /// Hears of every change to a case, and not only of those that touch my lists, until the caller is unmounted.
    pub(crate) fn watch(self, case: CaseId) {
        self.watched.set(Some(case.clone()));
        on_cleanup(move || _ = self.watched.try_update(|watched| watched.take_if(|watched| *watched == case)));
    }

    fn listen(self) {
        let reconnect = Trigger::new();
        let listener = window_event_listener_untyped("visibilitychange", move |_| reconnect.notify());
        on_cleanup(move || listener.remove());
        // Each run drops the stream of the run before. A hidden tab keeps none, because a browser opens
        // only six connections to one server.
        Effect::new(move |_: Option<Option<Stream>>| {
            reconnect.track();
            let case = self.watched.get().unwrap_or_default();
            let path = format!("/live{}", http::query(&[("case", case.as_str())]));
            (!document().hidden()).then(|| Stream::open(&path, self.latest, reconnect))?
        });
    }
}

struct Stream {
    source: EventSource,
    _handlers: [Closure<dyn Fn(MessageEvent)>; 2],
}

impl Stream {
    fn open(path: &str, latest: RwSignal<LiveUpdate>, reconnect: Trigger) -> Option<Self> {
        let source = EventSource::new(&http::url(path)).ok()?;
        let message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            let update = event.data().as_string().and_then(|json| serde_json::from_str(&json).ok());
            latest.try_set(update.unwrap_or_default());
        });
        let failing = source.clone();
        let error = Closure::<dyn Fn(MessageEvent)>::new(move |_| {
            if failing.ready_state() == EventSource::CLOSED {
                set_timeout(move || reconnect.notify(), AFTER_REFUSAL);
            }
        });
        source.set_onmessage(Some(message.as_ref().unchecked_ref()));
        source.set_onerror(Some(error.as_ref().unchecked_ref()));
        Some(Self { source, _handlers: [message, error] })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.source.close();
    }
}
