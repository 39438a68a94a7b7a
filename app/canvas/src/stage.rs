//! The surface that a scene is drawn on: it pans by dragging and scrolling, and zooms by pinching.

use baton_engine::flow::Point;
use baton_kit::prelude::*;
use leptos::ev::{PointerEvent, WheelEvent};
use leptos::wasm_bindgen::JsCast;
use leptos::wasm_bindgen::closure::Closure;
use leptos::web_sys::ResizeObserver;

use crate::Viewport;

#[component]
pub fn Stage(
    viewport: Viewport,
    /// What the first view should show, if it cannot show everything.
    focus: Signal<Point>,
    /// On a page that scrolls, the wheel is left to the page.
    #[prop(optional)]
    in_page: bool,
    /// Whether a press may become a pan. Any may, if this is not given.
    #[prop(optional, into)]
    pans: Option<Callback<PointerEvent, bool>>,
    children: Children,
) -> impl IntoView {
    watch_size(viewport);
    Effect::new(move || {
        let (focus, (width, _)) = (focus.get(), viewport.size.get());
        if width > 0.0 && !viewport.is_moved.get_value() {
            viewport.open(focus);
        }
    });
    // On a phone, the panel of a selected step opens over much of the stage.
    let reveal_again = move || viewport.revealed.get_value().into_iter().for_each(|shape| viewport.reveal(shape));
    Effect::watch(move || viewport.size.track(), move |_, _, _| reveal_again(), false);
    let fingers = Fingers { viewport, down: StoredValue::new(Vec::new()) };
    let press = move |event: PointerEvent| {
        viewport.was_panned.set_value(false);
        if event.button() < 2 && pans.is_none_or(|pans| pans.run(event.clone())) {
            fingers.press(&event);
        }
    };
    let wheel = move |event: WheelEvent| {
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 24.0 };
        let (x, y) = (event.delta_x() * unit, event.delta_y() * unit);
        if event.ctrl_key() || event.meta_key() {
            let about = (f64::from(event.client_x()), f64::from(event.client_y()));
            viewport.zoom((-y.clamp(-30.0, 30.0) / 120.0).exp(), Some(about));
        } else if in_page {
            return;
        } else if event.shift_key() {
            viewport.pan(-x - y, 0.0);
        } else {
            viewport.pan(-x, -y);
        }
        event.prevent_default();
    };
    let lets_page_scroll = Memo::new(move |_| in_page && viewport.shows_all());
    view! {
        <div
            class="stage"
            class:lets-page-scroll=lets_page_scroll
            node_ref=viewport.element
            on:pointerdown=press
            on:pointermove=move |event| fingers.drag(&event)
            on:pointerup=move |event| fingers.lift(&event)
            on:pointercancel=move |event| fingers.lift(&event)
            on:wheel=wheel
        >
            <svg><g transform=move || viewport.transform()>{children()}</g></svg>
        </div>
    }
}

#[component]
pub fn ZoomButtons(viewport: Viewport) -> impl IntoView {
    view! {
        <div class="zoom-buttons">
            <IconButton icon=icons::LuMinus label=t!("Zoom out", "缩小") on_click=move || viewport.zoom(0.8, None) />
            <IconButton icon=icons::LuPlus label=t!("Zoom in", "放大") on_click=move || viewport.zoom(1.25, None) />
            <IconButton icon=icons::LuScan label=t!("Fit to view", "适应窗口") on_click=move || viewport.fit() />
        </div>
    }
}

/// The pointers that are down, each with where it last was.
#[derive(Clone, Copy)]
struct Fingers {
    viewport: Viewport,
    down: StoredValue<Vec<(i32, (f64, f64))>>,
}

impl Fingers {
    fn press(self, event: &PointerEvent) {
        self.down.update_value(|down| {
            down.retain(|_| !event.is_primary());
            down.push((event.pointer_id(), at(event)));
        });
    }

    fn drag(self, event: &PointerEvent) {
        let mut down = self.down.get_value();
        let Some(nth) = down.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
        if event.buttons() == 0 {
            return self.lift(event);
        }
        let (was, now) = (down[nth].1, at(event));
        let apart = |a: (f64, f64), b: (f64, f64)| (a.0 - b.0).hypot(a.1 - b.1);
        if !self.viewport.was_panned() && apart(was, now) < 4.0 {
            return;
        }
        self.viewport.was_panned.set_value(true);
        if let Some(element) = self.viewport.element.get_untracked() {
            let _ = element.set_pointer_capture(event.pointer_id());
        }
        match down[..] {
            [one, two] => {
                let other = if nth == 0 { two.1 } else { one.1 };
                self.viewport.zoom(apart(now, other) / apart(was, other).max(1.0), Some(other));
            }
            _ => self.viewport.pan(now.0 - was.0, now.1 - was.1),
        }
        down[nth].1 = now;
        self.down.set_value(down);
    }

    fn lift(self, event: &PointerEvent) {
        self.down.update_value(|down| down.retain(|(id, _)| *id != event.pointer_id()));
    }
}

fn at(event: &PointerEvent) -> (f64, f64) {
    (event.client_x().into(), event.client_y().into())
}

fn watch_size(viewport: Viewport) {
    Effect::new(move |_| {
        let element = viewport.element.get()?;
        let measure = Closure::<dyn Fn()>::new(move || {
            if let Some(element) = viewport.element.try_get_untracked().flatten() {
                viewport.size.set((element.client_width().into(), element.client_height().into()));
            }
        });
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Watch { observer, _measure: measure })
    });
}

/// Lives as long as the effect that made it.
struct Watch {
    observer: ResizeObserver,
    _measure: Closure<dyn Fn()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
