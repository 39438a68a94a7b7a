//! Places a native popover beside the element that opened it.

use leptos::prelude::window;
use web_sys::{Element, HtmlElement};

const GAP: f64 = 4.0;
const MARGIN: f64 = 8.0;
/// With less room than this on either side of its anchor, a popover opens from the window's edge.
const LEAST_WIDTH: f64 = 240.0;

/// Opens towards the roomier side. It is pinned by the edges that touch `anchor`, so it may change size.
pub fn place(popover: &HtmlElement, anchor: &Element, same_width: bool) {
    let size = |length: Result<wasm_bindgen::JsValue, _>| length.ok().and_then(|length| length.as_f64()).unwrap_or(0.0);
    let (width, height) = (size(window().inner_width()), size(window().inner_height()));
    let anchor = anchor.get_bounding_client_rect();
    let (above, below) = (anchor.top() - GAP - MARGIN, height - anchor.bottom() - GAP - MARGIN);
    let downwards = below >= above.min(320.0);
    let rightwards = same_width || anchor.left() < width - anchor.right();
    let cramped = !same_width && (width - anchor.left()).max(anchor.right()) < LEAST_WIDTH;
    let (left, right) = if cramped { (MARGIN, width - MARGIN) } else { (anchor.left(), anchor.right()) };
    let lengths = [
        ("top", downwards.then_some(anchor.bottom() + GAP)),
        ("bottom", (!downwards).then_some(height - anchor.top() + GAP)),
        ("left", rightwards.then_some(left)),
        ("right", (!rightwards).then_some((width - right).max(MARGIN))),
        ("width", same_width.then_some(anchor.width())),
        ("max-width", Some(if rightwards { width - left } else { right } - MARGIN)),
        ("max-height", Some(if downwards { below } else { above })),
    ];
    for (property, length) in lengths {
        _ = popover.style().set_property(property, &length.map(|length| format!("{length}px")).unwrap_or_default());
    }
}
