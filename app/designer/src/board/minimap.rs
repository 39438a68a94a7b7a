//! The whole flow in small, while some of it is out of view.

use baton_engine::flow::Point;
use baton_kit::prelude::*;
use leptos::ev::PointerEvent;

use crate::studio::studio;

const WIDTH: f64 = 120.0;
const HEIGHT: f64 = 144.0;

#[component]
pub fn Minimap() -> AnyView {
    let studio = studio();
    let bounds = Memo::new(move |_| studio.scene.read().bounds.grown(40));
    // A long flow is squeezed, since at its true proportions it would be a line.
    let scale = move || {
        let (across, down) = (WIDTH / f64::from(bounds.get().width()), HEIGHT / f64::from(bounds.get().height()));
        (across.min(down * 8.0), down.min(across * 8.0))
    };
    let transform = move || {
        let ((across, down), centre) = (scale(), bounds.get().centre());
        format!(
            "translate({} {}) scale({across} {down}) translate({} {})",
            WIDTH / 2.0,
            HEIGHT / 2.0,
            -centre.x,
            -centre.y
        )
    };
    let boxed = |it: &baton_diagram::Rect| format!("M{} {}H{}V{}H{0}z", it.left, it.top, it.right, it.bottom);
    let steer = move |event: PointerEvent| {
        if event.buttons() == 1 {
            let ((across, down), centre) = (untrack(scale), bounds.get_untracked().centre());
            let x = centre.x + ((f64::from(event.offset_x()) - WIDTH / 2.0) / across) as i32;
            let y = centre.y + ((f64::from(event.offset_y()) - HEIGHT / 2.0) / down) as i32;
            studio.viewport.centre_on(Point { x, y });
        }
    };
    let shapes = move || studio.scene.read().shapes.iter().map(boxed).collect::<String>();
    let is_needed = Memo::new(move |_| !studio.viewport.shows_all());
    view! {
        <Show when=move || is_needed.get()>
            <div class="minimap desktop-only" aria-hidden="true" on:pointerdown=steer on:pointermove=steer>
                <svg width=WIDTH height=HEIGHT>
                    <g transform=transform>
                        <path d=shapes />
                        <path class="seen" d=move || boxed(&studio.viewport.seen()) />
                    </g>
                </svg>
            </div>
        </Show>
    }
    .into_any()
}
